//! How long a tap takes to reach every screen, what the first page weighs, and the server's memory.
//!
//!     cargo bench -p spellwright-web --bench table -- --screens 500 --characters 200 --entries 100000
//!
//! The server is a second process on loopback, so that its memory is its own. The screens share its cores.

mod campaign;

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::mpsc,
    time::{Duration, Instant},
};

use clap::Parser;
use serde_json::{Value, json};
use spellwright_web::{Options, Server};
use ureq::Agent;

const PATIENCE: Duration = Duration::from_secs(20);
/// Between taps. Far quicker than any table plays.
const PAUSE: Duration = Duration::from_millis(20);
const ASSETS: [&str; 8] =
    ["base.css", "base.js", "icon.svg", "table.css", "table.js", "live.js", "morph.js", "forms.js"];

#[derive(Parser)]
struct Size {
    /// One is the GM's. Players watch their own caster, or else the table.
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(2..=900))]
    screens: u32,
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u32).range(..=1000))]
    characters: u32,
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    entries: u32,
    /// How many times each kind of tap is made.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// How many exports of the whole campaign are being downloaded throughout.
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=100))]
    downloads: u32,
    #[arg(long, hide = true)]
    serve: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

/// Serves until the benchmark closes its input, however it ends.
fn serve(path: &Path) {
    let server = Server::start(campaign::open(path).unwrap(), Options { port: Some(0), ..Options::default() }).unwrap();
    println!("{}", server.port());
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
}

struct Table {
    agent: Agent,
    origin: String,
    gm: String,
    screens: u32,
    arrivals: mpsc::Receiver<Instant>,
    times: BTreeMap<String, Vec<Duration>>,
}

impl Table {
    fn get(&self, path: &str, token: &str, encoding: &str) -> impl Read + use<> {
        let request = self.agent.get(format!("{}{path}", self.origin)).header("accept-encoding", encoding);
        request.header("authorization", format!("Bearer {token}")).call().unwrap().into_body().into_reader()
    }

    /// Reports each patch that brings a new log entry, and returns once the screen is drawn.
    fn watch(&self, screen: &str, token: &str, arrived: mpsc::Sender<Instant>) {
        let lines =
            BufReader::new(self.get(&format!("/events?{screen}"), token, "identity")).lines().map_while(Result::ok);
        let mut news = lines.filter(|line| line.contains(r#"<article class="entry"#));
        news.next().unwrap();
        std::thread::spawn(move || news.try_for_each(|_| arrived.send(Instant::now())));
    }

    /// Downloads the campaign again and again, until the server stops.
    fn keep_downloading(&self) {
        let agent = self.agent.clone();
        let address = format!("{}/files/campaign?secrets=true", self.origin);
        let bearer = format!("Bearer {}", self.gm);
        let download = move || {
            let reply = agent.get(&address).header("authorization", &bearer).call().ok()?;
            std::io::copy(&mut reply.into_body().into_reader(), &mut std::io::sink()).ok()
        };
        std::thread::spawn(move || while download().is_some() {});
    }

    fn tap(&mut self, kind: &str, path: &str, body: &Value) -> Value {
        std::thread::sleep(PAUSE);
        let request = self.agent.post(format!("{}{path}", self.origin)).content_type("application/json");
        let start = Instant::now();
        let reply = request.header("authorization", format!("Bearer {}", self.gm)).send(body.to_string()).expect(kind);
        let outcome: Value = serde_json::from_reader(reply.into_body().into_reader()).unwrap();
        let last = (0..self.screens).map(|_| self.arrivals.recv_timeout(PATIENCE).expect(kind)).max().unwrap();
        self.times.entry(kind.into()).or_default().push(last - start);
        outcome["entry"].clone()
    }

    fn deed(&mut self, kind: &str, deed: Value) -> Value {
        self.tap(kind, "/api/deeds", &json!({ "deed": deed }))
    }

    /// Casts are undone, so that every round starts from the same sheets.
    fn play_round(&mut self, casts: &[(String, spellwright_kit::Deed)]) {
        for (system, begin) in casts {
            self.deed(&format!("{system}: begin a cast"), json!(begin));
            let rolled = self
                .deed(&format!("{system}: roll"), json!({ "character": begin.character, "move": { "type": "roll" } }));
            if rolled["finished"].is_null() {
                self.deed(&format!("{system}: finish"), json!({ "character": begin.character, "pace": "auto" }));
            }
            self.tap("undo", "/api/undo", &json!({}));
        }
        let act = |action: &str, input: Value| json!({ "move": { "type": "act", "action": action, "input": input } });
        self.deed("ordinary roll", act("roll", json!({ "dice": "2d10+3" })));
        self.deed("the clock", act("clock", json!({ "span": "round" })));
        self.deed("a change to every sheet", act("flip", json!({ "side": "light" })));
        self.tap("undo", "/api/undo", &json!({}));
    }

    fn first_page(&self, token: &str, encoding: &str) -> u64 {
        let paths = ASSETS.iter().map(|name| format!("/assets/{name}")).chain(["/".into()]);
        paths.map(|path| std::io::copy(&mut self.get(&path, token, encoding), &mut std::io::sink()).unwrap()).sum()
    }
}

fn report(kind: &str, times: &mut [Duration]) {
    times.sort();
    let at = |share: f64| times[(times.len() as f64 * share).ceil() as usize - 1].as_secs_f64() * 1e3;
    println!("{kind:<28} {:>6} {:>8.1} {:>8.1} {:>8.1}", times.len(), at(0.5), at(0.99), at(1.0));
}

fn main() {
    let size = Size::parse();
    if let Some(path) = &size.serve {
        return serve(path);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("campaign");
    let seated = campaign::fill(&path, &size);
    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut server = command.arg("--serve").arg(&path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let port = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let (arrived, arrivals) = mpsc::channel();
    let agent = Agent::config_builder().proxy(None).build().into();
    let origin = format!("http://127.0.0.1:{port}");
    let mut table = Table { agent, origin, gm: seated.gm, screens: size.screens, arrivals, times: BTreeMap::new() };
    table.watch("", &table.gm, arrived.clone());
    for (token, has_caster) in &seated.players {
        table.watch(if *has_caster { "" } else { "place=table" }, token, arrived.clone());
    }
    (0..size.downloads).for_each(|_| table.keep_downloading());
    (0..size.rounds).for_each(|_| table.play_round(&seated.casts));

    println!("{} screens, {} characters, {} entries", size.screens, seated.characters, size.entries);
    println!("{:<28} {:>6} {:>8} {:>8} {:>8}", "tap to the last screen, ms", "taps", "median", "p99", "worst");
    table.times.iter_mut().for_each(|(kind, times)| report(kind, times));
    report("all", &mut table.times.values().flatten().copied().collect::<Vec<_>>());
    for (whose, token) in [("the GM's", &table.gm), ("a player's", &seated.players[0].0)] {
        let [sent, plain] = ["gzip", "identity"].map(|encoding| table.first_page(token, encoding) / 1000);
        println!("{whose} first page: {sent} KB as sent, {plain} KB uncompressed");
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("the server's peak memory: {}", peak.map_or("known only on Linux", str::trim));
    server.wait().unwrap();
}
