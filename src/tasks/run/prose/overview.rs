//! The policies against the boards, and against the slips and openings of a sweep.

use peglab_engine::formula::Formula;
use peglab_engine::input::some_of;

use super::board::heading;
use crate::plan::Plan;
use crate::render::Document;
use crate::table::{Variant, parameter_name};
use crate::tasks::run::overall::BoardResult;
use crate::tasks::standings::{Room, Standings};

pub fn describe(document: &mut Document, plan: &Plan, boards: &[BoardResult<'_>]) {
    let standings = standings(plan, boards);
    let has_starts = boards.iter().any(|board| board.starts.len() > 1);
    let (scope, file) = match (plan.is_of_set(), has_starts) {
        (true, _) => (", as means over the puzzles".to_string(), "set.csv"),
        (false, true) => (", as means over the starts".to_string(), "overall.csv"),
        (false, false) if boards.len() == 1 => (String::new(), "summary.csv"),
        (false, false) => {
            let problems: Vec<String> = boards.iter().map(heading).collect();
            (format!(" on {}", some_of(&problems)), "summary.csv")
        }
    };
    let subject = if boards.len() > 1 { "board" } else { "with" };
    if let [only] = boards
        && !plan.is_of_set()
    {
        document.heading(heading(only));
    }
    standings.name_the_best(document);
    document.text(format!("Win rates{scope}:"));
    standings.tabulate(document, Room::on_screen(subject, plan.top, file));
}

/// A contest for each board and handicap. The rows of a policy go through the handicaps in turn.
fn standings(plan: &Plan, boards: &[BoardResult<'_>]) -> Standings {
    let handicaps = plan.handicaps.each();
    let rows = boards[0].variants().count();
    let mut contests = Vec::new();
    for board in boards {
        for (first, &handicap) in handicaps.iter().enumerate() {
            let mut title = Vec::new();
            if boards.len() > 1 {
                title.push(board.key().board);
            }
            if handicaps.len() > 1 {
                title.push(in_words(&plan.handicaps.parameters(handicap)));
            }
            let policies: Vec<usize> = (first..rows).step_by(handicaps.len()).collect();
            contests.push(board.contest(title.join(" with "), &policies));
        }
    }
    let swept = plan.handicaps.columns();
    let plain = |variant: &Variant| {
        let mut plain = variant.clone();
        plain
            .parameters
            .retain(|(column, _)| !swept.contains(column));
        plain
    };
    let variants = boards[0].variants().step_by(handicaps.len());
    let variants: Vec<Variant> = variants.map(plain).collect();
    let preposition = if boards.len() > 1 { "on" } else { "with" };
    Standings::new(&variants, preposition, contests)
}

/// `slip 0.05`, `slip 0.05 & opening 2`.
fn in_words(parameters: &[(String, f64)]) -> String {
    let write = |(column, value): &(String, f64)| {
        format!(
            "{} {}",
            parameter_name(column),
            Formula::write_number(*value)
        )
    };
    Vec::from_iter(parameters.iter().map(write)).join(" & ")
}
