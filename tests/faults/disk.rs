//! A disk that is full, and a campaign that may not be written.

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
    process::Command,
};

use rand::RngExt;
use serde_json::Value;

use crate::{
    cases,
    folder::{Folder, PROGRAM, cast, fails, succeeds, times_cast},
    server::{SERVE, Server, entry},
};

/// A command whose files cannot grow past a size.
fn cramped(folder: &Folder, kilobytes: u64, line: &str) -> Command {
    folder.under(&format!("ulimit -f {}", 2 * kilobytes), line)
}

#[test]
fn on_a_full_disk_the_terminal_saves_or_says_that_it_has_not() {
    let (folder, mut saved) = (Folder::with_demo(), 0);
    fails(cramped(&folder, 0, &cast(u64::MAX)), 1, "disk");
    for (case, mut roller) in cases(6) {
        let line = format!("{} {}", cast(2 * case), format_args!("--rolls {}", roller.random_range(1..40)));
        let size = folder.path("campaign").metadata().unwrap().len() / 1024;
        let output = cramped(&folder, roller.random_range(size - 16..size + 32), &line).output().unwrap();
        let (message, times) = (String::from_utf8_lossy(&output.stderr), times_cast(&folder.audit(&[]), 2 * case));
        match output.status.code() {
            Some(0) => assert_eq!(times, 1),
            Some(1) => assert!(times == 0 && message.contains("disk") && message.contains("Nothing was changed")),
            _ => panic!("{}: {message}", output.status),
        }
        saved += times;
    }
    println!("full disks: {saved} of {} casts were saved", cases(6).count());
}

#[test]
fn a_full_disk_spoils_no_export_import_or_new_campaign() {
    let folder = Folder::with_demo();
    folder.run("export kept.json");
    let kept = fs::read_to_string(folder.path("kept.json")).unwrap();
    folder.run(&format!("{} --rolls 200", cast(0)));
    let before = folder.run("export -");
    fails(cramped(&folder, 40, "export kept.json"), 1, "too large");
    fails(cramped(&folder, 40, "import kept.json --replace"), 1, "too large");
    assert_eq!(folder.files(), ["campaign", "kept.json"]);
    assert_eq!((fs::read_to_string(folder.path("kept.json")).unwrap(), folder.run("export -")), (kept, before));

    for kilobytes in [0, 36] {
        let folder = Folder::new();
        fails(cramped(&folder, kilobytes, "demo"), 1, "disk");
        folder.run("demo");
        assert_eq!(folder.audit(&[]).len(), 1);
    }
}

#[test]
fn on_a_full_disk_the_server_says_so_and_carries_on() {
    let (folder, mut acknowledged) = (Folder::with_demo(), Vec::new());
    let server = Server::start(cramped(&folder, 160, SERVE));
    let (refused, why) = (0..100)
        .find_map(|number| match server.gm.cast(number).unwrap() {
            (507, why) => Some((number, why.to_string())),
            reply => {
                acknowledged.push(entry(reply));
                None
            }
        })
        .expect("the disk fills up");
    assert!(why.contains("disk") && why.contains("Nothing was changed"), "{why}");
    let (status, shown) = server.gm.send("GET /api/log", &Value::Null).unwrap();
    assert_eq!((status, &shown.as_array().unwrap()[1..]), (200, acknowledged.as_slice()));
    drop(server);
    assert_eq!(times_cast(&folder.audit(&acknowledged), refused), 0);
}

/// Permissions do not bind root, so then the commands run as `nobody`.
struct User {
    folder: Folder,
    nobody: Option<Folder>,
}

impl User {
    const NOBODY: u32 = 65534;

    fn with_demo() -> User {
        let folder = Folder::new();
        let nobody = (folder.0.path().metadata().unwrap().uid() == 0).then(|| {
            let home = Folder::new();
            // The build folder may be out of their reach. `cp`, as a handle of ours would leak into other tests' forks.
            assert!(Command::new("cp").arg(PROGRAM).arg(home.path("spellwright")).status().unwrap().success());
            for path in [folder.path("."), home.path("."), home.path("spellwright")] {
                chown(path, Some(User::NOBODY), Some(User::NOBODY)).unwrap();
            }
            home
        });
        let user = User { folder, nobody };
        succeeds(user.command("demo"));
        user
    }

    fn command(&self, line: &str) -> Command {
        let Some(home) = &self.nobody else { return self.folder.command(line) };
        let mut command = Command::new(home.path("spellwright"));
        command.uid(User::NOBODY).gid(User::NOBODY);
        self.folder.through(command, line)
    }

    fn allow(&self, file: u32, folder: u32) {
        fs::set_permissions(self.folder.path("campaign"), Permissions::from_mode(file)).unwrap();
        fs::set_permissions(self.folder.path("."), Permissions::from_mode(folder)).unwrap();
    }
}

#[test]
fn a_read_only_campaign_can_be_read_and_is_none_the_worse() {
    let user = User::with_demo();
    for (number, (file, folder)) in (0..).zip([(0o400, 0o700), (0o600, 0o500), (0o400, 0o500)]) {
        let export = succeeds(user.command("export -"));
        user.allow(file, folder);
        assert_eq!(succeeds(user.command("export -")), export);
        fails(user.command(&cast(number)), 1, "read-only");
        fails(user.command("export campaign"), 2, "holds a campaign");
        assert_eq!(user.folder.files(), ["campaign"]);
        user.allow(0o600, 0o700);
        succeeds(user.command(&cast(number)));
        assert_eq!(times_cast(&user.folder.audit(&[]), number), 1);
    }
}

#[test]
fn a_campaign_made_read_only_after_a_kill_still_shows_its_last_cast() {
    let user = User::with_demo();
    let last = entry(Server::start(user.command(SERVE)).gm.cast(0).unwrap());
    user.allow(0o400, 0o500);
    let server = Server::start(user.command(SERVE));
    assert_eq!(server.gm.send("GET /api/log", &Value::Null).unwrap().1[1], last);
    let (status, why) = server.gm.cast(1).unwrap();
    assert!(status == 507 && why.to_string().contains("read-only"), "{why}");
    drop(server);
    user.allow(0o600, 0o700);
    succeeds(user.command(&cast(1)));
    assert_eq!(user.folder.audit(&[last]).len(), 3);
}

#[test]
fn a_server_on_a_read_only_campaign_follows_it_and_saves_once_it_may() {
    let user = User::with_demo();
    drop(Server::start(user.command(SERVE)));
    user.allow(0o400, 0o700);
    let server = Server::start(user.command(SERVE));
    assert_eq!(server.gm.cast(0).unwrap().0, 507);
    user.allow(0o600, 0o700);
    (1..20).for_each(|number| drop(succeeds(user.command(&cast(number)))));
    let (status, log) = server.gm.send("GET /api/log?limit=100", &Value::Null).unwrap();
    assert_eq!((status, log.as_array().unwrap().len()), (200, 20));
    assert_eq!(user.folder.audit(&server.gm.play(20..21)).len(), 21);
}
