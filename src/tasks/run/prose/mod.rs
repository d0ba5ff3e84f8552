//! What the results say, in tables and sentences: the answer on one screen, and then the details.

mod board;
mod census;
mod differences;
pub mod dry_run;
mod explanation;
pub mod hopeless;
mod overview;
mod precision;
mod shortlist;
mod start;
mod wins;

pub use dry_run::of_forecast;
pub use precision::of_precision;

use super::overall::{BoardResult, by_board};
use super::results::{ProblemResult, contradiction};
use super::{Settings, set};
use crate::plan::Plan;
use crate::render::Document;
use crate::tasks::ceilings::in_words;
use crate::tasks::estimate::prose as estimates;

pub fn of_results(plan: &Plan, settings: &Settings, results: &[ProblemResult]) -> Document {
    let mut screen = Document::default();
    let mut details = Document::default();
    if let Some(failure) = contradiction(results) {
        screen.text(format!("FAILED: {}.", failure.message()));
    }
    if settings.has_rows() {
        describe_policies(&mut screen, &mut details, plan, results);
        if !plan.handicaps.is_empty() {
            screen.text(of_handicaps(plan, results));
        }
        describe_each_problem(&mut details, settings, results);
        count_all(&mut details, plan, settings, results);
    } else {
        let explained = results.iter().flat_map(|result| &result.explanations);
        let has_several = explained.count() > 1;
        if has_several {
            explanation::compare(&mut screen, results);
        }
        let is_the_answer = results.len() == 1 && !has_several;
        let document = if is_the_answer {
            &mut screen
        } else {
            &mut details
        };
        describe_each_problem(document, settings, results);
        count_all(&mut screen, plan, settings, results);
    }
    if let Some(suggestion) = estimates::suggestion(plan, results) {
        screen.text(suggestion);
    }
    screen.add_details(details);
    screen
}

/// The screen has the one board or set. If there are several boards or handicaps, it has an overview.
fn describe_policies(
    screen: &mut Document,
    details: &mut Document,
    plan: &Plan,
    results: &[ProblemResult],
) {
    let boards = if plan.is_of_set() {
        let weights = vec![1; results.len()];
        vec![BoardResult {
            starts: results,
            weights,
        }]
    } else {
        by_board(plan, results)
    };
    let needs_overview = boards.len() > 1 || plan.handicaps.each().len() > 1;
    if needs_overview {
        overview::describe(screen, plan, &boards);
    }
    for board in &boards {
        let document = if needs_overview {
            &mut *details
        } else {
            &mut *screen
        };
        if plan.is_of_set() {
            return set::describe(document, plan, results);
        }
        board::describe(document, plan, board);
        board::add_details(details, plan, board);
    }
}

/// The census and the explanations of each.
fn describe_each_problem(document: &mut Document, settings: &Settings, results: &[ProblemResult]) {
    for result in results {
        if result.census.is_none() && result.explanations.is_empty() {
            continue;
        }
        if settings.has_rows() {
            document.heading(format!("Every game on {}", result.problem));
        } else {
            document.heading(&result.problem);
        }
        if let Some(census) = &result.census {
            census::describe(document, census);
            // That table is long, so it is shown only where it crowds out nothing else.
            if results.len() == 1 && !settings.has_rows() {
                census::list_levels(document, census);
            }
        }
        for (spec, explanation) in &result.explanations {
            explanation::describe(document, &result.problem, spec, explanation);
        }
    }
}

/// The counts of all the problems, side by side.
fn count_all(document: &mut Document, plan: &Plan, settings: &Settings, results: &[ProblemResult]) {
    if results.len() > 1 && results[0].census.is_some() {
        census::compare_starts(document, &plan.cases, results);
    }
    if settings.wins_only {
        wins::describe(document, results);
    }
}

/// The test that the policies are put to, and what the columns about it mean.
fn of_handicaps(plan: &Plan, results: &[ProblemResult]) -> String {
    let handicaps = plan.handicaps.each();
    let mut sentences = Vec::new();
    if let [only] = handicaps[..] {
        sentences.push(format!("Every policy plays with {}.", in_words(only)));
    } else {
        if handicaps.iter().any(|handicap| handicap.opening > 0) {
            sentences.push("An opening is so many random moves at first.".to_string());
        }
        if handicaps.iter().any(|handicap| handicap.slip > 0.0) {
            sentences.push("A slip is the chance that a move is random.".to_string());
        }
    }
    if results.iter().any(|result| !result.ceilings.is_empty()) {
        sentences.push("The ceiling is the best chance that any policy then has.".to_string());
    }
    sentences.join("\n")
}
