//! How much to ask of a program at once, and how long to wait for it.
//!
//! A program may hold back every answer until the end of its batch, so silence alone does not show
//! that it hangs. Batches therefore begin with one position and at most double, and each is given
//! the time that the earlier ones suggest, on top of the `timeout`. Their sizes never depend on the
//! clock, because a program's rounding may depend on them.

use std::time::Duration;

/// A batch may take so many times as long as expected.
const SLACK: f64 = 4.0;

#[derive(Default)]
pub struct Pace {
    answers: usize,
    /// What all of them took.
    seconds: f64,
    /// What each answer of the latest batch took.
    latest_seconds_each: f64,
}

impl Pace {
    /// The most positions for the next batch.
    pub fn batch_size(&self) -> usize {
        self.answers.max(1)
    }

    /// The time that so many `answers` may take, beside the timeout.
    pub fn allowance(&self, answers: usize) -> Duration {
        let mean = self.seconds / self.answers.max(1) as f64;
        let seconds_each = mean.max(self.latest_seconds_each);
        Duration::from_secs_f64(SLACK * seconds_each * answers as f64)
    }

    pub fn record(&mut self, answers: usize, took: Duration) {
        self.answers += answers;
        self.seconds += took.as_secs_f64();
        self.latest_seconds_each = took.as_secs_f64() / answers as f64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_program_gets_the_time_that_it_needs_and_a_quick_one_little_more() {
        let timeout = Duration::from_secs(20);
        for each in [
            Duration::from_micros(10),
            Duration::from_millis(100),
            timeout / 3,
        ] {
            let mut pace = Pace::default();
            for _ in 0..12 {
                let answers = pace.batch_size().min(512);
                let took = each * answers as u32;
                assert!(took < timeout + pace.allowance(answers));
                assert!(pace.allowance(answers) < 5 * took);
                pace.record(answers, took);
            }
            assert!(pace.batch_size() >= 512);
        }
    }
}
