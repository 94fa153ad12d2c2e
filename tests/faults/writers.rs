//! Many writers at once.

use std::{process::Child, thread};

use serde_json::Value;

use crate::{
    cases,
    folder::{Folder, cast, times_cast},
    server::{SERVE, Server, entry},
};

fn printed(child: Child) -> Value {
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["entry"].clone()
}

#[test]
fn terminals_and_servers_casting_on_the_same_sheets_each_count_once() {
    let (folder, numbers) = (Folder::with_demo(), cases(6).map(|(case, _)| 2 * case + case % 2).collect::<Vec<_>>());
    let servers = [(); 2].map(|()| Server::start(folder.command(SERVE)));
    let terminals: Vec<Child> = numbers.iter().map(|number| folder.command(&cast(*number)).spawn().unwrap()).collect();
    let mut acknowledged: Vec<Value> = thread::scope(|scope| {
        // Each tap is sent to both servers.
        let taps = numbers.iter().flat_map(|number| servers.iter().map(move |server| (&server.gm, number ^ 1)));
        let taps: Vec<_> = taps.map(|(gm, number)| scope.spawn(move || entry(gm.cast(number).unwrap()))).collect();
        taps.into_iter().map(|tap| tap.join().unwrap()).collect()
    });
    acknowledged.extend(terminals.into_iter().map(printed));
    let log = folder.audit(&acknowledged);
    assert!(numbers.iter().all(|number| (times_cast(&log, *number), times_cast(&log, number ^ 1)) == (1, 1)));
    assert_eq!(log.len(), 1 + 2 * numbers.len());
    println!("writers: {} terminals and {} requests at once", numbers.len(), 2 * numbers.len());
}

#[test]
fn many_can_start_the_same_campaign_at_once() {
    let folder = Folder::new();
    let start = |(case, _)| folder.command(&format!("new common 'Guest {case}' --json")).spawn().unwrap();
    let terminals: Vec<Child> = cases(6).map(start).collect();
    let acknowledged: Vec<Value> = terminals.into_iter().map(printed).collect();
    assert_eq!(folder.audit(&acknowledged).len(), acknowledged.len());
}
