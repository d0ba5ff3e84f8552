//! How long a search would take, judged by its first seconds.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::limits::Observer;
use crate::system::Instant;

pub struct Forecast {
    /// Whether every rule would get exact odds.
    pub is_small: bool,
    /// The most rules that would be scored.
    pub trials: u64,
    /// For the search and its finals. The search may end sooner, if no rule is left that could lead.
    pub seconds: f64,
    /// Whether the trial was too short to time some of that.
    pub is_lower_bound: bool,
}

/// Watches a search, and stops it when its time is up.
pub struct Stopwatch {
    began: Instant,
    allowed: Duration,
    total: AtomicU64,
    done: AtomicU64,
    /// The first report in the second half of the time. The first rules are the slowest, since they
    /// have no bar to fall below.
    halfway: OnceLock<Reading>,
}

struct Reading {
    time: Duration,
    done: u64,
}

impl Stopwatch {
    pub fn start(allowed: Duration) -> Arc<Self> {
        Arc::new(Self {
            began: Instant::now(),
            allowed,
            total: AtomicU64::new(0),
            done: AtomicU64::new(0),
            halfway: OnceLock::new(),
        })
    }

    pub fn seconds(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    /// The steps of the whole search.
    pub fn total(&self) -> u64 {
        self.total.load(Relaxed)
    }

    /// What the rest would take at the latest pace, if it has made any headway.
    pub fn seconds_left(&self) -> Option<f64> {
        let done = self.done.load(Relaxed);
        let (seconds, steps) = match self.halfway.get() {
            Some(half) if done > half.done => {
                (self.seconds() - half.time.as_secs_f64(), done - half.done)
            }
            _ => (self.seconds(), done),
        };
        (steps > 0).then(|| self.total().saturating_sub(done) as f64 * seconds / steps as f64)
    }
}

impl Observer for Stopwatch {
    fn begin(&self, _task: &str, total: u64) {
        self.total.store(total, Relaxed);
    }

    fn advance(&self, steps: u64) {
        let done = self.done.fetch_add(steps, Relaxed) + steps;
        let time = self.began.elapsed();
        if time >= self.allowed / 2 {
            self.halfway.get_or_init(|| Reading { time, done });
        }
    }

    fn wants_to_stop(&self) -> bool {
        self.began.elapsed() >= self.allowed
    }
}
