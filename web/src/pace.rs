//! Telling from the first rounds of games how long the rest will take.

use std::time::Duration;

use web_time::Instant;

use crate::fault::Fault;

/// A round this long tells how long the rest will take.
const TELLING_ROUND: Duration = Duration::from_secs(1);
/// What takes the page longer would keep even the program busy for hours.
const MOST_SECONDS_FOR_A_COMMAND: f64 = 86_400.0;

pub struct Pace {
    began: Instant,
    games_before: u64,
    final_games: u64,
}

impl Pace {
    pub fn new(final_games: u64) -> Self {
        Self {
            began: Instant::now(),
            games_before: 0,
            final_games,
        }
    }

    pub fn begin_round(&mut self) {
        self.began = Instant::now();
    }

    /// How long the rounds after that of so many `games` will take, or 0 if that cannot be told yet.
    pub fn seconds_after(&mut self, games: u64) -> f64 {
        let games_before = std::mem::replace(&mut self.games_before, games);
        let time = self.began.elapsed();
        // The first round also prepares the policies.
        if games_before == 0 || time < TELLING_ROUND {
            return 0.0;
        }
        let per_game = time.as_secs_f64() / (games - games_before) as f64;
        per_game * (self.final_games - games) as f64
    }
}

/// For games that would take so many `seconds`, and that `command` plays.
pub fn refusal_of(seconds: f64, command: &str) -> Box<Fault> {
    let reason = format!("it would take some {}", roughly(seconds));
    let fault = Fault::too_large(&reason, command);
    if seconds > MOST_SECONDS_FOR_A_COMMAND {
        return fault.without_command("ask for fewer games");
    }
    fault
}

fn roughly(seconds: f64) -> String {
    let minutes = seconds / 60.0;
    let hours = minutes / 60.0;
    if hours >= 48.0 {
        format!("{:.0} days", hours / 24.0)
    } else if hours >= 2.0 {
        format!("{hours:.0} hours")
    } else {
        format!("{minutes:.0} minutes")
    }
}
