//! Finding the best rule: `docs/tuning.md` says how, for users.
//!
//! ```text
//! a Space of rules --search--> the 20 leaders --finals--> their figures from the ordinary engines
//! ```
//!
//! | module | its job |
//! | --- | --- |
//! | `contest` | what a rule is scored on, and how a poor one is dropped early |
//! | `space` | what the search asks of a set of rules |
//! | `search` | trying rules in batches, and keeping the best |
//! | `sums`, `template` | the two spaces: all short sums, and the values of a template's sweeps |
//! | `sameness` | telling rules that are multiples of each other |
//! | `finals` | scoring the leaders again, and on what they were not tuned on |
//! | `sentence` | a rule in words |
//!
//! Every choice goes by counts and by the seed, never by the clock or the number of threads.

mod contest;
mod engines;
mod finals;
mod sameness;
mod search;
mod sentence;
mod settings;
mod space;
mod sums;
mod template;
#[cfg(test)]
mod tests;

pub use contest::{Figures, Start};
pub use finals::{Finalist, Test};
pub use settings::{DEFAULT_TERMS, Objective, Over, Rules, Settings};
pub use sums::Covered;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Problem;
use crate::limits::Limits;
use crate::search::is_hopeless;
use crate::spec::{Sources, Template};
use contest::Contest;
use search::Found;

/// What is to be tuned on one board.
#[derive(Clone)]
pub struct Task<'a> {
    pub settings: &'a Settings,
    pub starts: Vec<Start>,
    /// Every start with one empty hole. Those unlike the `starts` test the finalists.
    pub usual_starts: Vec<Problem>,
    /// The games that confirm a finalist, if not as many as suit its speed.
    pub games: Option<u64>,
    pub seed: u64,
    pub sources: Sources,
}

/// The outcome of a [`Task`].
pub struct Tuning {
    /// Those of the task; but if no start can be won, the objective is the pegs.
    pub settings: Settings,
    /// Those that were tuned on.
    pub starts: Vec<Start>,
    /// Those of the task that cannot be won. Unless that is all, they were not tuned on.
    pub hopeless: Vec<Problem>,
    /// The starts that were not tuned on, one of each kind. One that cannot be won has no weight.
    pub other_starts: Vec<Start>,
    /// The lengths of opening that were not tuned on.
    pub other_openings: Vec<usize>,
    /// The best first. There is at least one.
    pub finalists: Vec<Finalist>,
    /// The best rule in words.
    pub sentence: String,
    pub trials: u64,
    pub coverage: Coverage,
    /// Whether any rule was judged by games.
    pub has_sampled: bool,
    pub was_stopped: bool,
}

impl Tuning {
    /// Whether none of the starts that were asked for can be won.
    pub fn is_hopeless(&self) -> bool {
        are_among(&self.starts, &self.hopeless)
    }
}

/// Whether every one of `starts` is among the `problems`.
fn are_among(starts: &[Start], problems: &[Problem]) -> bool {
    let has = |start: &Start| problems.iter().any(|own| own.key() == start.problem.key());
    starts.iter().all(has)
}

/// How much of its space a search has tried.
pub enum Coverage {
    /// By the number of terms, from 1.
    Sums(Vec<Covered>),
    /// A template, which has so many combinations of values. The count may be past any integer.
    Template { combinations: f64 },
}

/// Searches for the best rules. When it is asked to stop, it gives the best so far.
///
/// A start that cannot be won would be every rule's worst, so it only tests the finalists. If no start
/// can be won, only the pegs left tell the rules apart.
pub fn tune(task: &Task<'_>, limits: &Limits) -> Result<Tuning> {
    let mut starts = Vec::new();
    let mut hopeless = Vec::new();
    for start in &task.starts {
        if is_hopeless(&start.problem, limits)? {
            hopeless.push(start.problem.clone());
        } else {
            starts.push(start.clone());
        }
    }
    let mut settings = task.settings.clone();
    if starts.is_empty() {
        starts.clone_from(&task.starts);
        settings.objective = Objective::Pegs;
    }
    let task = Task {
        settings: &settings,
        starts,
        ..task.clone()
    };
    search_and_confirm(&task, hopeless, limits)
}

fn search_and_confirm(task: &Task<'_>, hopeless: Vec<Problem>, limits: &Limits) -> Result<Tuning> {
    let contest = Contest::new(task, limits)?;
    let found = match &task.settings.rules {
        Rules::Terms(terms) => sums::search(task, &contest, *terms, limits)?,
        Rules::Template(text) => text.parse(|text| {
            let template = Template::parse_to_tune(text, &task.sources.sets)?;
            template::search(task, &contest, &template, limits)
        })?,
    };
    if found.specs.is_empty() {
        return Err(stopped_early(&found));
    }
    finals::hold(task, &contest, found, hopeless, limits)
}

/// The error for a search that was stopped before any finalist had its figures.
fn stopped_early(found: &Found) -> Error {
    let error = Error::new(ErrorKind::Interrupted, "interrupted");
    match found.specs.first() {
        Some(spec) => error.with_note(format!("the best so far was {spec}")),
        None => error,
    }
}

/// `None` in place of an error of this `kind`.
fn unless<T>(kind: ErrorKind, result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == kind => Ok(None),
        Err(error) => Err(error),
    }
}
