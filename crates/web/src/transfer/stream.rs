//! Sending a long export as it is read, so that it takes no memory and stops when its reader leaves.

use std::{
    future::ready,
    io::{self, BufWriter, Write},
    sync::Arc,
    time::Duration,
};

use axum::body::Body;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use spellwright_campaign::{Campaign, Fault, Result};
use tokio::{
    runtime::Handle,
    sync::{OwnedSemaphorePermit, Semaphore, mpsc},
};

use crate::{app::App, problem::Answer};

const CHUNK: usize = 64 * 1024;
/// A reader who takes nothing for this long has gone, and must give up their turn.
const LONGEST_STALL: Duration = Duration::from_secs(60);

/// The writing end. It has a turn on a core while it fills a chunk, and gives that up while the chunk is sent.
struct Pipe {
    chunks: mpsc::Sender<Vec<u8>>,
    cores: Arc<Semaphore>,
    turn: Option<OwnedSemaphorePermit>,
}

impl Pipe {
    fn wait_for_a_core(&mut self) {
        self.turn = Handle::current().block_on(self.cores.clone().acquire_owned()).ok();
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.turn = None;
        let sent = Handle::current().block_on(self.chunks.send_timeout(bytes.to_vec(), LONGEST_STALL));
        sent.map_err(|_| io::ErrorKind::BrokenPipe)?;
        self.wait_for_a_core();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A failure before the first bytes is the answer. A later one breaks the download off, so that it never looks whole.
pub(super) async fn body(
    app: App,
    seat: i64,
    write: impl FnOnce(&Campaign, &mut dyn Write) -> Result<()> + Send + 'static,
) -> Answer<Body> {
    let (sender, mut chunks) = mpsc::channel(2);
    let mut pipe = Pipe { chunks: sender, cores: app.cores_for_downloads.clone(), turn: None };
    let export = move |campaign: &Campaign| {
        pipe.wait_for_a_core();
        let mut out = BufWriter::with_capacity(CHUNK, pipe);
        let written = write(campaign, &mut out).and_then(|()| out.flush().map_err(|it| Fault::Storage(it.to_string())));
        // Dropping it whole would send what is left of a failed export.
        drop(out.into_parts());
        written
    };
    let reading = async move { app.read_at_length(seat, export).await };
    let failure = reading.into_stream().filter_map(|outcome| ready(outcome.err().map(Err)));
    let mut parts = stream::select(stream::poll_fn(move |waker| chunks.poll_recv(waker)).map(Ok), failure).boxed();
    let first = parts.try_next().await?;
    Ok(Body::from_stream(stream::iter(first.map(Ok)).chain(parts).map_err(|problem| problem.refusal.message)))
}
