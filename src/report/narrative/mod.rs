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
use super::words::chance;
use crate::experiment::ProblemResult;
use crate::stats::{Estimate, Interval};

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

/// `3.664`.
fn mean_pegs(mean: f64) -> String {
    format!("{mean:.3}")
}

/// `3.710 ±0.147`.
fn mean_pegs_with_error(estimate: Estimate) -> String {
    let mean = mean_pegs(estimate.value);
    match estimate.interval {
        Some((_, high)) => format!("{mean} ±{}", mean_pegs(high - estimate.value)),
        None => mean,
    }
}

/// `0.1650 % to 0.1810 %`.
fn chance_interval((low, high): Interval) -> String {
    format!("{} to {}", chance(low.max(0.0)), chance(high.min(1.0)))
}

/// A cell of a table, which is empty if there is no value.
fn cell<T>(value: Option<T>, write: impl Fn(T) -> String) -> String {
    value.map(write).unwrap_or_default()
}
