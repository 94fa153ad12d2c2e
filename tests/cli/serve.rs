//! `serve`, as a script starts it.

use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    process::{Child, Stdio},
};

use crate::Shell;

struct Serving(Child);

impl Drop for Serving {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// The server, and the addresses that it printed.
fn serve(shell: &Shell, line: &str) -> (Serving, Vec<String>) {
    let mut server = Serving(shell.command(line).stdout(Stdio::piped()).spawn().unwrap());
    let lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let said: Vec<String> = lines.take_while(|line| !line.contains("Ctrl-C")).collect();
    let links =
        said.iter().flat_map(|line| line.split(' ')).filter(|word| word.contains("://")).map(Into::into).collect();
    (server, links)
}

/// Follows a link to the home page, with the cookie that it gives.
fn follow(link: &str) -> String {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).max_redirects(0).build().into();
    let reply = agent.get(link).call().unwrap();
    let cookie = reply.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    let home = agent.get(link.split("/enter/").next().unwrap()).header("cookie", cookie);
    home.call().unwrap().into_body().read_to_string().unwrap()
}

#[test]
fn the_first_link_is_the_gms_and_can_be_used_again() {
    let shell = Shell::new();
    shell.run("demo");
    let (_server, links) = serve(&shell, "serve --port 0 --public-url http://table.example.org");
    assert!(links[0].starts_with("http://127.0.0.1:") && links[1].starts_with("http://table.example.org/join/"));
    for page in [follow(&links[0]), follow(&links[0])] {
        assert!(page.contains("Gothel") && page.contains("Whispin"));
    }
}

#[test]
fn the_bare_command_serves_an_empty_campaign_even_if_its_port_is_taken() {
    let shells = [Shell::new(), Shell::new()];
    let [(_first, one), (_second, other)] = [&shells[0], &shells[1]].map(|shell| serve(shell, ""));
    assert_ne!(one[0].split("/enter/").next(), other[0].split("/enter/").next());
    assert!(other.len() == 1 && follow(&other[0]).contains("Add the sample casters"));
}

#[test]
fn a_port_in_use_and_a_bad_address_are_explained() {
    let (shell, taken) = (Shell::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    assert!(shell.refused(&format!("serve --port {}", taken.local_addr().unwrap().port())).contains("in use"));
    assert!(shell.refused("serve --public-url table.example.org").contains("https://"));
    assert!(shell.refused("serve --public-url https://example.org/table").contains("no path"));
}
