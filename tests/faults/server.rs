//! A `spellwright serve` of the test's own, on loopback.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, ExitStatus},
};

use serde_json::{Value, json};

use crate::folder::spell;

pub(crate) const SERVE: &str = "serve --port 0";

/// Dropping it kills the server.
pub(crate) struct Server {
    child: Child,
    pub(crate) gm: Gm,
}

#[derive(Clone)]
pub(crate) struct Gm {
    address: String,
    token: String,
}

impl Server {
    pub(crate) fn start(mut command: Command) -> Server {
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let link = lines.find_map(|line| Some(line.split_once("http://")?.1.to_owned())).expect("the server starts");
        let (address, token) = link.split_once("/enter/").unwrap();
        Server { gm: Gm { address: address.into(), token: token.into() }, child }
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, signal: nix::sys::signal::Signal) {
        nix::sys::signal::kill(nix::unistd::Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    pub(crate) fn wait(mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

impl Gm {
    /// Connects at once. What it gives sends the request, for the reply's head and as much of its body as comes.
    fn prepare(
        &self,
        request: &str,
        media_type: &str,
        body: &str,
    ) -> impl FnOnce() -> Option<(String, String)> + use<> {
        let Gm { address, token } = self;
        let request = format!(
            "{request} HTTP/1.0\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n\
             Content-Type: {media_type}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let stream = TcpStream::connect(address);
        move || {
            let (mut stream, mut reply) = (stream.ok()?, String::new());
            stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut reply)).ok()?;
            reply.split_once("\r\n\r\n").map(|(head, body)| (head.into(), body.into()))
        }
    }

    /// The status and the reply, or `None` if no whole reply came.
    pub(crate) fn send(&self, request: &str, body: &Value) -> Option<(u16, Value)> {
        let (head, body) = self.prepare(request, "application/json", &body.to_string())()?;
        Some((head.split(' ').nth(1)?.parse().ok()?, serde_json::from_str(&body).ok()?))
    }

    /// Uploads a file as the Files page does. What it gives agrees to the import, and says whether that was acknowledged.
    pub(crate) fn upload(&self, file: &str) -> impl FnOnce() -> bool + use<> {
        let part = format!("--X\r\nContent-Disposition: form-data; name=file; filename=in\r\n\r\n{file}\r\n--X--\r\n");
        let (head, _) = self.prepare("POST /files/import", "multipart/form-data; boundary=X", &part)().unwrap();
        let path = head.lines().find_map(|line| line.strip_prefix("location: ")).unwrap().to_owned();
        let (_, page) = self.prepare(&format!("GET {path}"), "text/plain", "")().unwrap();
        let plan = page.split_once(r#"name="plan" value=""#).unwrap().1.split_once('"').unwrap().0;
        let consent = format!("plan={plan}&replace=true");
        let agree = self.prepare(&format!("POST {path}"), "application/x-www-form-urlencoded", &consent);
        move || agree().inspect(|(head, _)| assert!(head.contains(" 200 "), "{head}")).is_some()
    }

    /// Casts so many times, and gives the entries.
    pub(crate) fn play(&self, numbers: std::ops::Range<u64>) -> Vec<Value> {
        numbers.map(|number| entry(self.cast(number).unwrap())).collect()
    }

    /// Casts as Gothel or Ysolde, with the spell's name as the request's key.
    pub(crate) fn cast(&self, number: u64) -> Option<(u16, Value)> {
        let what = json!({ "type": "act", "action": "cast", "input": { "spell": spell(number) } });
        let deed = json!({ "character": 1 + number % 2, "move": what, "pace": "auto", "waive": true });
        self.send("POST /api/deeds", &json!({ "deed": deed, "key": spell(number) }))
    }
}

#[track_caller]
pub(crate) fn entry((status, reply): (u16, Value)) -> Value {
    assert_eq!(status, 200, "{reply}");
    reply["entry"].clone()
}
