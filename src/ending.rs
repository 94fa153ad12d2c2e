//! Ending cleanly when asked to: by Ctrl-C, a closed window, `kill` or a shutdown. No save is cut short.

use std::{process, sync::OnceLock, thread};

use spellwright_campaign::between_saves;
use spellwright_web::Server;

static SERVER: OnceLock<Server> = OnceLock::new();

/// Keeps a server running until the program is ended, and has it make a backup then.
pub(crate) fn serve_until_the_end(server: Server) -> ! {
    SERVER.get_or_init(|| server);
    loop {
        thread::park();
    }
}

/// Must come before any thread is started, since each inherits what is held back from it.
#[cfg(unix)]
pub(crate) fn watch() {
    use nix::sys::signal::{SigSet, Signal, raise};

    let endings = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT]);
    // A write past a file-size limit then fails with a message, where SIGXFSZ would kill without one.
    (endings | Signal::SIGXFSZ).thread_block().ok();
    thread::spawn(move || {
        while let Ok(signal) = endings.wait() {
            let server = SERVER.get().inspect(|server| server.back_up());
            between_saves(|| {
                if server.is_some() && matches!(signal, Signal::SIGINT | Signal::SIGTERM) {
                    process::exit(0);
                }
                // The signal now does what it would have done, which under `nohup` is nothing.
                let own = SigSet::from(signal);
                own.thread_unblock().and_then(|()| raise(signal)).and_then(|()| own.thread_block()).ok();
            });
        }
    });
}

#[cfg(windows)]
pub(crate) fn watch() {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_logoff, ctrl_shutdown};

    /// `STATUS_CONTROL_C_EXIT`, with which Windows itself ends an interrupted program.
    const INTERRUPTED: i32 = 0xC000_013A_u32 as i32;

    async fn ending() -> std::io::Result<()> {
        let mut interrupt = ctrl_c()?;
        let mut pause = ctrl_break()?;
        let mut close = ctrl_close()?;
        let mut logoff = ctrl_logoff()?;
        let mut shutdown = ctrl_shutdown()?;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause.recv() => {}
            _ = close.recv() => {}
            _ = logoff.recv() => {}
            _ = shutdown.recv() => {}
        }
        Ok(())
    }

    thread::spawn(|| -> std::io::Result<()> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(ending())?;
        let server = SERVER.get().inspect(|server| server.back_up());
        between_saves(|| process::exit(if server.is_some() { 0 } else { INTERRUPTED }))
    });
}
