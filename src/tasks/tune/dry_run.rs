//! What a tuning would search, and how long that would take.

use std::path::Path;
use std::time::Duration;

use peglab_engine::error::{ErrorKind, Result};
use peglab_engine::limits::Limits;
use peglab_engine::system::Instant;
use peglab_engine::tune::{Objective, Over, Rules, Task, forecast};

use super::prose::heading;
use super::results::{add_ceilings, handicap_of, is_too_much, wants_ceilings};
use crate::plan::Plan;
use crate::render::Document;
use crate::render::words::plural;
use crate::tasks::ceilings::in_words;
use crate::tasks::run::prose::dry_run::time;

/// For the searches of all boards together, and again for their ceilings.
const TRIALS: Duration = Duration::from_secs(4);

/// It starts no program.
pub fn of_searches(
    plan: &Plan,
    tasks: &[Task<'_>],
    out: &Path,
    limits: &Limits,
) -> Result<Document> {
    let allowed = TRIALS / tasks.len() as u32;
    let mut document = Document::default();
    let mut seconds = 0.0;
    let mut is_lower_bound = plan.runs_program();
    for task in tasks {
        document.heading(heading(&task.starts));
        document.text(aim(task));
        if plan.runs_program() {
            continue;
        }
        let forecast = forecast(task, allowed, limits)?;
        let method = if forecast.is_small {
            "The game is small enough for exact odds"
        } else {
            "The game is large, so games would stand in for most exact odds"
        };
        let rules = plural(forecast.trials, "rule");
        document.text(format!("It would score at most {rules}. {method}."));
        seconds += forecast.seconds;
        is_lower_bound |= forecast.is_lower_bound;
        if wants_ceilings(task.settings) {
            match seconds_for_ceilings(task, allowed, limits)? {
                Some(more) => seconds += more,
                None => {
                    document.text("Its ceilings would take longer than a short trial can time.");
                    seconds += allowed.as_secs_f64();
                    is_lower_bound = true;
                }
            }
        }
    }
    document.text(format!(
        "Estimated time: {}.\nThis was a dry run; the results would go to {}.",
        time(seconds, is_lower_bound),
        out.display()
    ));
    Ok(document)
}

fn aim(task: &Task<'_>) -> String {
    let settings = task.settings;
    let rules = match &settings.rules {
        Rules::Terms(terms) => format!("the sums of at most {}", plural(terms, "term")),
        Rules::Template(template) => format!("the sweeps of {}", template.text().trim()),
    };
    let objective = match settings.objective {
        Objective::Wins => "the most wins",
        Objective::Pegs => "the fewest pegs left",
    };
    let starts = match (task.starts.len(), settings.over) {
        (1, _) => "",
        (_, Over::Mean) => ", as a mean over the starts",
        (_, Over::Worst) => " from the worst start",
    };
    let handicap = in_words(handicap_of(settings));
    format!("It would search {rules} for {objective}{starts}, with {handicap}.")
}

/// By as many of them as are found in the time that is `allowed`, if any are.
fn seconds_for_ceilings(
    task: &Task<'_>,
    allowed: Duration,
    limits: &Limits,
) -> Result<Option<f64>> {
    let began = Instant::now();
    let trial = limits.only_until(began + allowed);
    let mut found = Vec::new();
    let outcome = add_ceilings(&mut found, &task.starts, task.settings, &trial);
    let seconds = began.elapsed().as_secs_f64();
    match outcome {
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            let share = found.len() as f64 / task.starts.len() as f64;
            Ok((share > 0.0).then(|| seconds / share))
        }
        Err(error) if !is_too_much(error.kind()) => Err(error),
        _ => Ok(Some(seconds)),
    }
}
