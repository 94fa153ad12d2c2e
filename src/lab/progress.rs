//! Shows that long work is still going.

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use indicatif::{HumanCount, ProgressBar};
use spellwright_engine::Budget;

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// Runs `work`, with a spinner on a terminal once it has taken a second.
pub(super) fn with_progress<T>(work: impl FnOnce(&Budget) -> T) -> T {
    let budget = &Budget::default();
    if !io::stderr().is_terminal() {
        return work(budget);
    }
    thread::scope(|scope| {
        // Dropping this when the work ends wakes the watcher.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let (spinner, mut wait) = (ProgressBar::new_spinner(), PATIENCE);
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let (seconds, steps) = (spinner.elapsed().as_secs(), HumanCount(budget.spent()));
                spinner.set_message(format!("Working: {seconds} s, {steps} steps. Ctrl-C stops it."));
                spinner.tick();
                wait = TICK;
            }
            if wait == TICK {
                spinner.finish_and_clear();
            }
        });
        work(budget)
    })
}
