//! What the results say, in tables and sentences.

mod census;
mod comparison;
pub mod dry_run;
mod explanation;
pub mod hopeless;
mod overall;
mod precision;
mod shortlist;
mod wins;

pub use dry_run::of_forecast;
pub use precision::of_precision;

use super::overall::by_board;
use super::results::{ProblemResult, contradiction};
use super::{Settings, set};
use crate::plan::Plan;
use crate::render::Document;
use crate::tasks::ceilings::in_words;
use crate::tasks::estimate::prose as estimates;

/// The report of a run: the scores over each board's starts, a section for each problem that has
/// more to say, and then what holds for all of them.
pub fn of_results(plan: &Plan, settings: &Settings, results: &[ProblemResult]) -> Document {
    let mut document = Document::default();
    if let Some(failure) = contradiction(results) {
        document.text(format!("FAILED: {}.", failure.message()));
    }
    if settings.has_rows() && !plan.handicaps.is_empty() {
        document.text(of_handicaps(plan, results));
    }
    if settings.has_rows() && plan.is_of_set() {
        set::describe(&mut document, plan, results);
    }
    let has_starts = settings.has_rows() && !plan.is_of_set();
    let boards = by_board(plan, results);
    for board in &boards {
        if has_starts && board.starts.len() > 1 {
            overall::describe(&mut document, board, plan.top);
        }
    }
    for board in &boards {
        let shows_policies = has_starts && overall::shows_each_start(board, plan.top);
        for result in board.starts {
            if shows_policies || settings.enumerate || settings.explain {
                document.heading(&result.problem);
            }
            if shows_policies {
                comparison::describe(&mut document, result, plan.top);
                if result.is_hopeless {
                    document.text(hopeless::name_hopeless(&[&result.problem], 1) + ".");
                }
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
    }
    if results.len() > 1 && results[0].census.is_some() {
        census::compare_starts(&mut document, &plan.cases, results);
    }
    if settings.wins_only {
        wins::describe(&mut document, results);
    }
    for board in &boards {
        if has_starts && board.starts.len() > 1 && overall::shows_each_start(board, plan.top) {
            overall::recap(&mut document, board);
        }
    }
    if let Some(suggestion) = estimates::suggestion(plan, results) {
        document.text(suggestion);
    }
    document
}

/// The test that the policies are put to, and what the columns about it mean.
fn of_handicaps(plan: &Plan, results: &[ProblemResult]) -> String {
    let mut text = match plan.handicaps.each()[..] {
        [only] => format!("Every policy plays with {}.", in_words(only)),
        _ => "Every policy plays with each slip and opening.".to_string(),
    };
    if results.iter().any(|result| !result.ceilings.is_empty()) {
        text += "\nThe ceiling is the best chance that any policy then has, \
                 and a share is a policy's wins over that.";
    }
    text
}
