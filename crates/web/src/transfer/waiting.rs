//! What the server holds between one request and the next, and lets go of before long.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
    time::Duration,
};

use crate::app::locked;

const MOST: usize = 4;

/// The last few of something, each under a number that is never guessed or used again.
pub(super) struct Waiting<T> {
    items: Mutex<VecDeque<(u64, Arc<T>)>>,
    lifetime: Duration,
}

impl<T: Send + Sync + 'static> Waiting<T> {
    pub(super) fn new(lifetime: Duration) -> Arc<Waiting<T>> {
        Arc::new(Waiting { items: Mutex::default(), lifetime })
    }

    pub(super) fn keep(self: Arc<Self>, item: T) -> u64 {
        let ticket = rand::random();
        let mut items = locked(&self.items);
        items.truncate(MOST - 1);
        items.push_front((ticket, Arc::new(item)));
        drop(items);
        tokio::spawn(async move {
            tokio::time::sleep(self.lifetime).await;
            locked(&self.items).retain(|(kept, _)| *kept != ticket);
        });
        ticket
    }

    pub(super) fn get(&self, ticket: u64) -> Option<Arc<T>> {
        locked(&self.items).iter().find(|(kept, _)| *kept == ticket).map(|(_, item)| item.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn what_nobody_comes_back_for_is_let_go() {
        let waiting = Waiting::new(Duration::from_millis(1));
        let (held, let_go) = tokio::sync::oneshot::channel::<()>();
        let ticket = waiting.clone().keep(held);
        assert!(waiting.get(ticket).is_some());
        assert!(tokio::time::timeout(Duration::from_secs(60), let_go).await.is_ok());
        assert!(waiting.get(ticket).is_none());
    }
}
