//! An experiment, shown round by round as its games accumulate.

use std::time::Duration;

use peglab::front::Round;
use peglab::{ErrorKind, Results};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde::Deserialize;
use serde_json::{Value, json};
use web_time::Instant;

use crate::fault::Fault;
use crate::form::{Form, Setup};
use crate::watcher::{MOST_TIME, limits, tell};

/// The least time between two rounds that are drawn.
const FRAME: Duration = Duration::from_millis(250);
/// A round this long tells how long the rest will take.
const TELLING_ROUND: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
pub struct Lab {
    setup: Setup,
    policies: Vec<String>,
    games: String,
    seed: String,
    exact: String,
}

impl Lab {
    fn form(&self, exact: &str) -> Form {
        let mut form = Form::of(&self.setup);
        form.set("games", &self.games);
        form.set("seed", &self.seed);
        form.set("exact", exact);
        form.set_policies(&self.policies);
        form
    }

    pub fn run(&self) -> Result<Value, Box<Fault>> {
        let form = self.form(&self.exact);
        let command = form.command("run", &[]);
        let refusal = |error: peglab::Error| match error.kind() {
            ErrorKind::Input => form.blame(error),
            _ => Fault::of_work(error, &command),
        };
        let experiment = form.experiment()?;
        let limits = limits(MOST_TIME);
        let mut pace = Pace::new();
        let mut last_drawn: Option<Instant> = None;
        for round in experiment.run_in_rounds(&limits).map_err(refusal)? {
            let round = round.map_err(refusal)?;
            if round.games == round.final_games {
                return self.show(&round, &form).map_err(refusal);
            }
            let seconds_left = pace.seconds_after(&round);
            if last_drawn.is_none_or(|drawn| drawn.elapsed() >= FRAME) {
                tell(&json!({ "round": self.show(&round, &form).map_err(refusal)? }));
                last_drawn = Some(Instant::now());
            }
            if seconds_left > MOST_TIME.as_secs_f64() {
                let reason = format!("it would take some {}", roughly(seconds_left));
                return Err(Fault::too_large(&reason, &command));
            }
            pace.began = Instant::now();
        }
        Err(Fault::saying("the experiment had no last round"))
    }

    fn show(&self, round: &Round, form: &Form) -> Result<Value, peglab::Error> {
        let results = &round.results;
        let charts = results.charts()?;
        let charts = charts
            .iter()
            .map(|chart| json!([chart.name(), chart.svg()]));
        let files = results.csv_files();
        let files = files.map(|(name, bytes)| json!([name, String::from_utf8_lossy(bytes)]));
        let wants_odds = self.exact != "never" && lacks_odds(results)?;
        Ok(json!({
            "games": round.games,
            "finalGames": round.final_games,
            "headline": results.headline(),
            "report": as_html(results.report().unwrap_or_default()),
            "charts": Value::from_iter(charts),
            "files": Value::from_iter(files),
            "experiment": form.file,
            "command": form.command("run", &[]),
            "commandForOdds": wants_odds.then(|| self.form("always").command("run", &[])),
        }))
    }
}

fn lacks_odds(results: &Results) -> Result<bool, peglab::Error> {
    for row in results.table("summary")?.rows() {
        if row.number("exact_win_rate")?.is_none() {
            return Ok(true);
        }
    }
    Ok(false)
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

/// Times the rounds.
struct Pace {
    began: Instant,
    games_before: u64,
}

impl Pace {
    fn new() -> Self {
        Self {
            began: Instant::now(),
            games_before: 0,
        }
    }

    /// How long the rounds after this one will take, or 0 if that cannot be told yet.
    fn seconds_after(&mut self, round: &Round) -> f64 {
        let games_before = std::mem::replace(&mut self.games_before, round.games);
        let time = self.began.elapsed();
        // The first round also finds the exact odds.
        if games_before == 0 || time < TELLING_ROUND {
            return 0.0;
        }
        let per_game = time.as_secs_f64() / (round.games - games_before) as f64;
        per_game * (round.final_games - round.games) as f64
    }
}

/// A report without its title. It quotes what a link may have brought, so nothing in it can be
/// markup, a link or an image.
fn as_html(report: &str) -> String {
    let body = report.split_once('\n').map_or("", |(_title, body)| body);
    let events = Parser::new_ext(body, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::Link { .. } | Tag::Image { .. }) => None,
        Event::End(TagEnd::Link | TagEnd::Image) => None,
        other => Some(other),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
