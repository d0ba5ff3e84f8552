//! An experiment, shown round by round as its games accumulate. Costly exact odds come last.

use std::time::Duration;

use peglab::front::{Rounds, Standing};
use peglab::{Error, ErrorKind, Results};
use serde::Deserialize;
use serde_json::{Value, json};
use web_time::Instant;

use crate::fault::{Fault, MOST_PEGS_FOR_EXACT_WORK};
use crate::form::{Form, Setup};
use crate::pace::{Pace, refusal_of};
use crate::report::as_html;
use crate::watcher::{MOST_TIME, limits, tell};

/// The least time between two rounds that are drawn.
const FRAME: Duration = Duration::from_millis(250);
/// Odds within so many positions, as on the triangle, take a moment and come with the first games.
const QUICK_REACH: u64 = 30_000;
/// After the games, `auto` looks for the other odds for so long.
const TIME_FOR_ODDS: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
pub struct Lab {
    setup: Setup,
    policies: Vec<String>,
    slip: String,
    opening: String,
    games: String,
    seed: String,
    exact: String,
}

/// A run that is under way.
struct Run<'a> {
    lab: &'a Lab,
    form: Form,
    rounds: Rounds,
    final_games: u64,
}

impl Lab {
    pub fn run(&self) -> Result<Value, Box<Fault>> {
        let form = self.form(&self.exact);
        let rounds = Rounds::of(&form.experiment()?, &limits(MOST_TIME));
        let rounds = rounds.map_err(|error| form.blame(error))?;
        let mut run = Run {
            lab: self,
            form,
            final_games: rounds.sizes().pop().unwrap_or_default(),
            rounds,
        };
        let results = run.play_games()?;
        run.add_odds(&results).map_err(|error| run.refusal(error))
    }

    fn form(&self, exact: &str) -> Form {
        let mut form = self.form_of_rules(&self.policies);
        form.set("games", &self.games);
        form.set("seed", &self.seed);
        form.set("exact", exact);
        form
    }

    fn form_of_rules(&self, policies: &[String]) -> Form {
        let mut form = Form::of(&self.setup);
        form.set_policies(policies);
        form.set("slip", &self.slip);
        form.set("opening", &self.opening);
        form
    }
}

impl Run<'_> {
    fn play_games(&mut self) -> Result<Results, Box<Fault>> {
        let limits = limits(MOST_TIME);
        let mut pace = Pace::new(self.final_games);
        let mut last_drawn: Option<Instant> = None;
        for games in self.rounds.sizes() {
            pace.begin_round();
            let results = self.rounds.play(games, QUICK_REACH, &limits);
            let results = results.map_err(|error| self.refusal(error))?;
            if games == self.final_games {
                return Ok(results);
            }
            let seconds_left = pace.seconds_after(games);
            if last_drawn.is_none_or(|drawn| drawn.elapsed() >= FRAME) {
                let round = self.show(games, &results);
                tell(&json!({ "round": round.map_err(Fault::of)? }));
                last_drawn = Some(Instant::now());
            }
            if seconds_left > MOST_TIME.as_secs_f64() {
                return Err(refusal_of(seconds_left, &self.command_for_games()));
            }
        }
        Err(Fault::saying("the experiment had no last round"))
    }

    /// The last round: the `results` of all the games, with whatever else exact work can add.
    fn add_odds(&mut self, results: &Results) -> Result<Value, Error> {
        let games = self.final_games;
        let mut round = self.show(games, results)?;
        let lacks_ceiling = |row: &Standing| is_left_to_chance(row) && row.ceiling.is_none();
        let lacks_figure = |row: &Standing| lacks_odds(row) || lacks_ceiling(row);
        if self.lab.exact == "never" || !self.rounds.standings().iter().any(lacks_figure) {
            return Ok(round);
        }
        round["odds"] = json!("sought");
        tell(&json!({ "round": round }));

        let time = match self.lab.exact.as_str() {
            "always" => MOST_TIME,
            _ => TIME_FOR_ODDS,
        };
        let results = match self.rounds.play(games, u64::MAX, &limits(time)) {
            // The rows that were finished in time keep their odds.
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::Interrupted | ErrorKind::OutOfMemory
                ) =>
            {
                self.rounds.play(games, QUICK_REACH, &limits(MOST_TIME))?
            }
            outcome => outcome?,
        };
        let mut round = self.show(games, &results)?;
        if self.rounds.standings().iter().any(lacks_figure) {
            round["odds"] = json!("given-up");
            round["commandForOdds"] = json!(self.command_for_odds());
        }
        Ok(round)
    }

    fn show(&self, games: u64, results: &Results) -> Result<Value, Error> {
        let charts = results.charts()?;
        let charts = charts
            .iter()
            .map(|chart| json!([chart.name(), chart.svg()]));
        let form = self.form_to_offer();
        let files = results.csv_files();
        let files = files.map(|(name, bytes)| json!([name, String::from_utf8_lossy(bytes)]));
        Ok(json!({
            "games": games,
            "finalGames": self.final_games,
            "puzzles": self.rounds.puzzles(),
            "standings": self.rounds.standings(),
            "odds": "settled",
            "report": as_html(results.report().unwrap_or_default()),
            "charts": Value::from_iter(charts),
            "files": Value::from_iter(files),
            "experiment": form.file,
            "command": form.command("run", &[]),
            "commandForOdds": null,
        }))
    }

    /// For the program. It leaves out odds that may be too much for any machine.
    fn form_to_offer(&self) -> Form {
        let is_large = self.rounds.most_pegs() > MOST_PEGS_FOR_EXACT_WORK;
        if is_large && self.final_games > 0 && self.rounds.standings().iter().any(lacks_odds) {
            return self.lab.form("never");
        }
        self.lab.form(&self.lab.exact)
    }

    fn command_for_games(&self) -> String {
        self.form_to_offer().command("run", &[])
    }

    /// What finds the missing odds, or on a large board estimates them.
    fn command_for_odds(&self) -> Option<String> {
        if self.rounds.most_pegs() <= MOST_PEGS_FOR_EXACT_WORK {
            return Some(self.lab.form("always").command("run", &[]));
        }
        let mut rows = self.rounds.standings();
        rows.retain(lacks_odds);
        let first = rows.first()?;
        // An estimate takes no sweep of slips or of openings.
        let is_like_first = |row: &Standing| (row.slip, row.opening) == (first.slip, first.opening);
        let mut labels: Vec<String> = rows.iter().map(|row| row.label.clone()).collect();
        labels.dedup();
        let form = self.lab.form_of_rules(&labels);
        let command = form.command("estimate", &["--exact", "never"]);
        rows.iter().all(is_like_first).then_some(command)
    }

    fn refusal(&self, error: Error) -> Box<Fault> {
        match error.kind() {
            ErrorKind::Input => self.form.blame(error),
            _ => Fault::of_exact_work(error, &self.command_for_games(), self.rounds.most_pegs()),
        }
    }
}

fn lacks_odds(row: &Standing) -> bool {
    row.states_weights && row.exact.is_none()
}

fn is_left_to_chance(row: &Standing) -> bool {
    row.slip > 0.0 || row.opening > 0
}
