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
//! | `search` | trying rules in batches |
//! | `batch` | scoring one batch on all threads, unless the logbook has it |
//! | `sums`, `template` | the two spaces: all short sums, and the values of a template's sweeps |
//! | `leaders` | the best rules so far, and the best for each number of terms |
//! | `course`, `graph`, `race` | scoring a rule of formulas from many starts at once: exactly, or by games |
//! | `shortcut`, `engines` | scoring a template's rules in that way, or else by the ordinary engines |
//! | `sameness` | knowing a rule by what it does |
//! | `logbook` | the outcomes of the batches, from which a search is resumed |
//! | `finals` | scoring the leaders again, and on what they were not tuned on |
//! | `forecast` | timing the first seconds of a search, for a dry run |
//! | `sentence`, `amounts` | a rule in words |
//!
//! Every choice goes by counts and by the seed, never by the clock or the number of threads.

mod amounts;
mod batch;
mod contender;
mod contest;
mod course;
mod engines;
mod finals;
mod forecast;
mod graph;
mod leaders;
mod logbook;
mod race;
mod results;
mod sameness;
mod search;
mod sentence;
mod settings;
mod shortcut;
mod space;
mod sums;
mod task;
mod template;
#[cfg(test)]
mod tests;
mod unless;

pub use forecast::Forecast;
pub use logbook::{Logbook, Scores};
pub use results::{Finalist, Test, Tuning};
pub use search::{Coverage, Covered};
pub use settings::{DEFAULT_TERMS, Objective, Over, Rules, Settings};
pub use task::{Figures, Start, Task};

use std::time::Duration;

use crate::error::{ErrorKind, Result};
use crate::game::Problem;
use crate::limits::Limits;
use crate::search::is_hopeless;
use crate::spec::Template;
use contest::Contest;
use forecast::Stopwatch;
use search::Found;
use unless::unless;

/// Searches for the best rules. When it is asked to stop, it gives the best so far.
///
/// A start that cannot be won would be every rule's worst, so it only tests the finalists. If no start
/// can be won, only the pegs left tell the rules apart.
pub fn tune(task: &Task<'_>, limits: &Limits) -> Result<Tuning> {
    let field = Field::of(task, limits)?;
    let task = field.task(task);
    let contest = Contest::new(&task, limits)?;
    let found = search(&task, &contest, limits)?;
    if found.leaders.is_empty() {
        return Err(found.stopped_early());
    }
    finals::hold(&task, &contest, found, field.hopeless.clone(), limits)
}

/// How long [`tune`] would take. It searches for the time that is `allowed`, and then scores one rule.
pub fn forecast(task: &Task<'_>, allowed: Duration, limits: &Limits) -> Result<Forecast> {
    let field = Field::of(task, limits)?;
    let task = field.task(task);
    let contest = Contest::new(&task, limits)?;
    let stopwatch = Stopwatch::start(allowed);
    let trial = limits.clone().with_observer(stopwatch.clone());
    let found = unless(ErrorKind::Interrupted, search(&task, &contest, &trial))?;
    let searched = stopwatch.seconds();
    let rest = match &found {
        Some(found) if !found.was_stopped => Some(0.0),
        _ => stopwatch.seconds_left(),
    };
    let finals = match found {
        Some(found) => finals::seconds(&task, &contest, &found, &field.hopeless, limits)?,
        None => None,
    };
    Ok(Forecast {
        is_small: contest.is_small,
        trials: stopwatch.total(),
        seconds: searched + rest.unwrap_or_default() + finals.unwrap_or_default(),
        is_lower_bound: rest.is_none() || finals.is_none(),
    })
}

/// What a task comes to, once the starts that cannot be won are set apart.
struct Field {
    settings: Settings,
    starts: Vec<Start>,
    hopeless: Vec<Problem>,
}

impl Field {
    fn of(task: &Task<'_>, limits: &Limits) -> Result<Self> {
        let mut field = Self {
            settings: task.settings.clone(),
            starts: Vec::new(),
            hopeless: Vec::new(),
        };
        for start in &task.starts {
            if is_hopeless(&start.problem, limits)? {
                field.hopeless.push(start.problem.clone());
            } else {
                field.starts.push(start.clone());
            }
        }
        if field.starts.is_empty() {
            field.starts.clone_from(&task.starts);
            field.settings.objective = Objective::Pegs;
        }
        Ok(field)
    }

    fn task<'a>(&'a self, given: &Task<'a>) -> Task<'a> {
        Task {
            settings: &self.settings,
            starts: self.starts.clone(),
            ..given.clone()
        }
    }
}

fn search(task: &Task<'_>, contest: &Contest<'_>, limits: &Limits) -> Result<Found> {
    match &task.settings.rules {
        Rules::Terms(terms) => sums::search(task, contest, *terms, limits),
        Rules::Template(text) => text.parse(|text| {
            let template = Template::parse_to_tune(text, &task.sources.sets)?;
            template::search(task, contest, &template, limits)
        }),
    }
}
