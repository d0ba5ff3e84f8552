//! What the results say, in tables and sentences.

mod census;
mod comparison;
mod dry_run;
mod explanation;
mod training;
mod tuning;

pub use comparison::misfits;
pub use dry_run::of_forecast;
pub use training::of_trainings;
pub use tuning::of_tunings;

use super::Document;
use super::words::{chance_interval, mean_pegs, mean_pegs_with_error};
use crate::experiment::ProblemResult;

/// The report of a run: a section for each problem, then what holds for all of them.
pub fn of_results(results: &[ProblemResult]) -> Document {
    let mut document = Document::default();
    for result in results {
        document.heading(&result.problem);
        if !result.policies.is_empty() {
            comparison::describe(&mut document, &result.policies);
        }
        if let Some(census) = &result.census {
            census::describe(&mut document, census);
            // That table is long, so it is shown only where it crowds out nothing else.
            if results.len() == 1 && result.policies.is_empty() {
                census::list_levels(&mut document, census);
            }
        }
        for (spec, explanation) in &result.explanations {
            explanation::describe(&mut document, &result.problem, spec, explanation);
        }
    }
    if results.len() > 1 && results[0].census.is_some() {
        census::compare_starts(&mut document, results);
    }
    for warning in misfits(results) {
        document.text(warning);
    }
    document
}

/// A cell of a table, which is empty if there is no value.
fn cell<T>(value: Option<T>, write: impl Fn(T) -> String) -> String {
    value.map(write).unwrap_or_default()
}
