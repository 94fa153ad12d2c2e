//! Limits on how fast anyone may ask, set far above a busy table or a bot at play.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::Mutex,
    time::{Duration, Instant},
};

use axum::http::StatusCode;

use crate::{
    app::locked,
    problem::{Answer, Problem},
};

const MOST_REMEMBERED: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Asker {
    Seat(i64),
    /// Someone whose link or token is no good. A good one is never counted against its address, which may be shared.
    Stranger(IpAddr),
}

impl Asker {
    /// How many requests may come at once, and how many each second after that.
    fn allowance(self) -> (u32, u32) {
        match self {
            Asker::Seat(_) => (2000, 200),
            Asker::Stranger(_) => (600, 5),
        }
    }
}

/// When each asker's allowance will be whole again.
#[derive(Default)]
pub(crate) struct Rates(Mutex<HashMap<Asker, Instant>>);

impl Rates {
    pub(crate) fn admit(&self, asker: Asker, now: Instant) -> Answer<()> {
        let (burst, each_second) = asker.allowance();
        let (mut askers, cost) = (locked(&self.0), Duration::from_secs(1) / each_second);
        if askers.len() >= MOST_REMEMBERED {
            askers.retain(|_, whole| *whole > now);
        }
        let whole = askers.entry(asker).or_insert(now);
        if whole.saturating_duration_since(now) >= cost * burst {
            let why = format!("that is past the limit of {each_second} requests a second; wait a moment");
            return Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, why));
        }
        *whole = now.max(*whole) + cost;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_slowed_to_the_rate_and_nobody_else_is() {
        let (rates, start) = (Rates::default(), Instant::now());
        let admitted = |seat, at| (0..5000).filter(|_| rates.admit(Asker::Seat(seat), at).is_ok()).count();
        assert_eq!(admitted(1, start), 2000);
        assert_eq!(admitted(1, start + Duration::from_secs(1)), 200);
        assert_eq!(admitted(2, start), 2000);
    }
}
