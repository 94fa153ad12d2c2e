//! The terminal and the server are killed in the middle of their work.

use std::{
    collections::BTreeMap,
    fs,
    process::{Command, Output},
    sync::{
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use rand::RngExt;
use serde_json::Value;
use spellwright_engine::Roller;

use crate::{
    cases,
    folder::{Folder, cast, times_cast},
    server::{SERVE, Server, entry},
};

/// Homes in on the moment at which a command saves, however fast the machine is.
struct Aim {
    delay: Duration,
    counts: BTreeMap<&'static str, u32>,
}

impl Aim {
    fn after(rehearsal: impl FnOnce() -> String) -> Aim {
        let start = Instant::now();
        rehearsal();
        Aim { delay: start.elapsed(), counts: BTreeMap::new() }
    }

    fn wait(&self, roller: &mut Roller) {
        thread::sleep(self.delay.mul_f64(roller.random_range(0.6..1.2)));
    }

    fn kill(&self, mut command: Command, roller: &mut Roller) -> Output {
        let mut child = command.spawn().unwrap();
        self.wait(roller);
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        output
    }

    fn note(&mut self, acknowledged: bool, saved: bool) {
        let (outcome, change) = match (saved, acknowledged) {
            (false, true) => panic!("it was acknowledged, and is lost"),
            (false, false) => ("killed before saving", 1.1),
            (true, false) => ("killed after saving", 0.95),
            (true, true) => ("finished", 0.8),
        };
        *self.counts.entry(outcome).or_default() += 1;
        self.delay = self.delay.mul_f64(change);
    }
}

#[test]
fn a_killed_cast_is_saved_whole_or_not_at_all() {
    let (folder, mut acknowledged) = (Folder::with_demo(), Vec::new());
    let mut aim = Aim::after(|| folder.run(&cast(u64::MAX)));
    for (case, mut roller) in cases(10) {
        let output = aim.kill(folder.command(&cast(case)), &mut roller);
        acknowledged.extend(serde_json::from_slice::<Value>(&output.stdout).map(|told| told["entry"].clone()));
        let times = times_cast(&folder.audit(&acknowledged), case);
        assert!(times <= 1);
        aim.note(output.status.success(), times == 1);
    }
    println!("casts: {:?}", aim.counts);
}

#[test]
fn a_campaign_killed_while_it_is_made_can_still_be_started() {
    let mut aim = Aim::after(|| Folder::new().run("new common Ansa"));
    for (_, mut roller) in cases(6) {
        let folder = Folder::new();
        let output = aim.kill(folder.command("new common Ansa"), &mut roller);
        folder.run("new common Bede");
        aim.note(output.status.success(), folder.audit(&[]).len() == 2);
    }
    println!("new files: {:?}", aim.counts);
}

/// Imports a campaign's two exports over each other. `import` is cut off once there is an aim, and says if it was acknowledged.
fn swap_exports(name: &str, import: impl Fn(&Folder, &str, Option<(&Aim, &mut Roller)>) -> (bool, Duration)) {
    let folder = Folder::with_demo();
    let mut exports = vec![folder.run("export -")];
    (0..3).for_each(|number| drop(folder.run(&cast(number))));
    exports.push(folder.run("export -"));
    let (mut aim, mut held) = (Aim { delay: import(&folder, &exports[0], None).1, counts: BTreeMap::new() }, 0);
    for (_, mut roller) in cases(6) {
        let (acknowledged, _) = import(&folder, &exports[1 - held], Some((&aim, &mut roller)));
        let export = folder.run("export -");
        let now = exports.iter().position(|known| *known == export).expect("it is one or the other");
        folder.audit(&[]);
        aim.note(acknowledged, now != held);
        held = now;
    }
    println!("{name}: {:?}", aim.counts);
}

#[test]
fn a_killed_import_leaves_the_old_campaign_or_the_new() {
    swap_exports("imports", |folder, export, aim| {
        fs::write(folder.path("in.json"), export).unwrap();
        let (mut command, start) = (folder.command("import in.json --replace"), Instant::now());
        let output = match aim {
            Some((aim, roller)) => aim.kill(command, roller),
            None => command.output().unwrap(),
        };
        (output.status.success(), start.elapsed())
    });
}

#[test]
fn a_server_killed_while_importing_leaves_the_old_campaign_or_the_new() {
    swap_exports("server's imports", |folder, export, aim| {
        let server = Server::start(folder.command(SERVE));
        let (agree, start) = (server.gm.upload(export), Instant::now());
        let agreeing = thread::spawn(agree);
        if let Some((aim, roller)) = aim {
            aim.wait(roller);
            drop(server);
        }
        (agreeing.join().unwrap(), start.elapsed())
    });
}

#[test]
fn a_killed_server_keeps_what_it_acknowledged_and_a_retry_counts_once() {
    const PHONES: u64 = 3;
    let (folder, mut acknowledged, mut unanswered) = (Folder::with_demo(), Vec::new(), Vec::new());
    let (mut kills, mut repeats) = (0, 0);
    for (case, mut roller) in cases(4) {
        let server = Server::start(folder.command(SERVE));
        for number in unanswered.drain(..) {
            let reply = server.gm.cast(number).unwrap();
            repeats += u32::from(reply.1["repeated"] == true);
            acknowledged.push(entry(reply));
        }
        let (gm, dying, (tell, told)) = (server.gm.clone(), AtomicBool::new(false), mpsc::channel());
        thread::scope(|scope| {
            for phone in 0..PHONES {
                let (gm, dying, tell) = (&gm, &dying, tell.clone());
                // Once the server is dead its port may be someone else's, so nothing new is sent.
                let numbers = (case * 1_000_000 + phone..).step_by(PHONES as usize).take_while(|_| !dying.load(SeqCst));
                scope.spawn(move || numbers.for_each(|number| tell.send((number, gm.cast(number))).unwrap()));
            }
            drop(tell);
            let first = told.recv().unwrap();
            thread::sleep(Duration::from_micros(roller.random_range(0..20_000)));
            dying.store(true, SeqCst);
            drop(server);
            for (number, reply) in [first].into_iter().chain(told) {
                match reply {
                    Some(reply) => acknowledged.push(entry(reply)),
                    None => unanswered.push(number),
                }
            }
        });
        let log = folder.audit(&acknowledged);
        let unheard: usize = unanswered.iter().map(|number| times_cast(&log, *number)).sum();
        assert_eq!(log.len(), 1 + acknowledged.len() + unheard);
        kills += 1;
    }
    println!("server: {kills} kills, {} casts acknowledged, {repeats} of them only on a retry", acknowledged.len());
}
