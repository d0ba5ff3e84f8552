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
//! | `sums`, `template` | the two spaces: all short sums, and the values of a template's sweeps |
//! | `leaders` | the best rules so far, and the best for each number of terms |
//! | `sameness` | knowing a rule by what it does |
//! | `logbook` | the outcomes of the batches, from which a search is resumed |
//! | `finals` | scoring the leaders again, and on what they were not tuned on |
//! | `sentence` | a rule in words |
//!
//! Every choice goes by counts and by the seed, never by the clock or the number of threads.

mod contender;
mod contest;
mod engines;
mod finals;
mod leaders;
mod logbook;
mod sameness;
mod search;
mod sentence;
mod settings;
mod space;
mod sums;
mod task;
mod template;
#[cfg(test)]
mod tests;
mod unless;

pub use finals::{Finalist, Test, Tuning};
pub use logbook::{Logbook, Scores};
pub use search::{Coverage, Covered};
pub use settings::{DEFAULT_TERMS, Objective, Over, Rules, Settings};
pub use task::{Figures, Start, Task};

use crate::error::Result;
use crate::game::Problem;
use crate::limits::Limits;
use crate::search::is_hopeless;
use crate::spec::Template;
use contest::Contest;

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
    if found.leaders.is_empty() {
        return Err(found.stopped_early());
    }
    finals::hold(task, &contest, found, hopeless, limits)
}
