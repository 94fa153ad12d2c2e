//! The table over real HTTP, on loopback. What needs a browser is in `tests/browser`.

mod access;
mod api;
mod backups;
mod crowds;
mod play;
mod seats;
mod secrets;

use std::{
    io::{BufRead, BufReader},
    time::Duration,
};

use serde_json::{Value, json};
use spellwright_campaign::{Campaign, Link};
use spellwright_engine::Who;
use spellwright_web::{Options, Server};
use ureq::http::{HeaderMap, Request, Response};

/// A server with the sample casters.
struct Table {
    server: Server,
    folder: tempfile::TempDir,
}

/// Someone with a token, or with none.
#[derive(Clone)]
struct Client {
    origin: String,
    headers: Vec<(&'static str, String)>,
}

struct Reply {
    status: u16,
    headers: HeaderMap,
    text: String,
}

fn open(folder: &tempfile::TempDir) -> spellwright_campaign::Result<Campaign> {
    Campaign::create(&folder.path().join("campaign"), spellwright_systems::rules())
}

impl Table {
    fn new() -> Table {
        Table::with(Options::default())
    }

    fn with(options: Options) -> Table {
        let table = Table::start(tempfile::tempdir().unwrap(), options);
        table.gm().act(&[("action", "demo")]).ok();
        table
    }

    fn start(folder: tempfile::TempDir, options: Options) -> Table {
        let options =
            Options { port: Some(0), lan_address: options.lan_address.or(Some([127, 0, 0, 1].into())), ..options };
        Table { server: Server::start(open(&folder).unwrap(), options).unwrap(), folder }
    }

    /// Another connection to the file, as the terminal has.
    fn terminal(&self) -> Campaign {
        open(&self.folder).unwrap()
    }

    fn id(&self, name: &str) -> String {
        self.terminal().view(Who::Gm).unwrap().scene.table.find(name).unwrap().0.to_string()
    }

    fn stranger(&self) -> Client {
        Client { origin: format!("http://127.0.0.1:{}", self.server.port()), headers: Vec::new() }
    }

    fn gm(&self) -> Client {
        self.stranger().keeping(&self.stranger().get(&format!("/enter/{}", self.terminal().link(Link::Gm).unwrap())))
    }

    fn invite(&self) -> String {
        format!("/join/{}", self.terminal().link(Link::Invite).unwrap())
    }

    fn player(&self, name: &str, caster: &str) -> Client {
        let player = self.stranger().keeping(&self.stranger().post(&self.invite(), &[("name", name)]));
        player.post("/assign", &[("character", &self.id(caster)), ("seat", "me")]).ok();
        player
    }

    fn entries(&self) -> usize {
        self.gm().get("/api/log").json().as_array().unwrap().len()
    }
}

impl Client {
    fn with(&self, name: &'static str, value: &str) -> Client {
        let mut client = self.clone();
        client.headers.push((name, value.into()));
        client
    }

    fn keeping(&self, reply: &Reply) -> Client {
        self.with("cookie", reply.header("set-cookie").split(';').next().unwrap())
    }

    fn open(&self, method: &str, path: &str, body: &str) -> Response<ureq::Body> {
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent: ureq::Agent = config.timeout_global(Some(Duration::from_secs(60))).build().into();
        let request = Request::builder().method(method).uri(format!("{}{path}", self.origin));
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        if method == "GET" { agent.run(request.body(()).unwrap()) } else { agent.run(request.body(body).unwrap()) }
            .unwrap()
    }

    fn send(&self, method: &str, path: &str, body: &str) -> Reply {
        let (head, mut body) = self.open(method, path, body).into_parts();
        Reply { status: head.status.as_u16(), headers: head.headers, text: body.read_to_string().unwrap() }
    }

    fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    /// A form, as the script sends it.
    fn post(&self, path: &str, form: &[(&str, &str)]) -> Reply {
        let client = self.with("content-type", "application/x-www-form-urlencoded").with("accept", "application/json");
        client.send("POST", path, &serde_urlencoded::to_string(form).unwrap())
    }

    fn act(&self, form: &[(&str, &str)]) -> Reply {
        self.post("/act", form)
    }

    fn call(&self, path: &str, body: Value) -> Reply {
        self.with("content-type", "application/json").send("POST", path, &body.to_string())
    }

    /// A screen's patches, which end when the server closes its stream.
    fn watch(&self, screen: &str) -> impl Iterator<Item = String> + use<> {
        let stream = BufReader::new(self.open("GET", &format!("/events?{screen}"), "").into_body().into_reader());
        stream.lines().map(Result::unwrap).filter(|line| line.starts_with("data: <"))
    }
}

impl Reply {
    #[track_caller]
    fn ok(self) -> Reply {
        assert_eq!(self.status, 200, "{}", self.text);
        self
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.ok().text).unwrap()
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

fn deed(character: &str, action: &str, input: Value) -> Value {
    json!({ "character": character.parse::<i64>().ok(), "move": { "type": "act", "action": action, "input": input } })
}
