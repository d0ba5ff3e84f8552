//! What only the report says of a search: each start, the finalists, and how much was covered.

use peglab_engine::tune::{Coverage, Covered, Objective, Over, Test, Tuning};

use super::figures::{figure, share_of_ceiling};
use crate::plan::Plan;
use crate::render::Document;
use crate::render::words::{cell, chance, grouped, plural};
use crate::tasks::tune::results::Tuned;

/// Counts of combinations from here on are rounded.
const MOST_WRITTEN_IN_FULL: f64 = 1e15;

pub fn describe(document: &mut Document, plan: &Plan, tuned: &Tuned) {
    let tuning = &tuned.tuning;
    if !plan.is_of_set() {
        document.text("The best rule, start by start:");
        list_starts(document, tuned);
    }
    document.text(introduce_finalists(tuning));
    list_finalists(document, tuned);
    describe_coverage(document, tuning);
}

/// The best rule from each start.
fn list_starts(document: &mut Document, tuned: &Tuned) {
    let tuning = &tuned.tuning;
    let best = &tuning.finalists[0];
    let groups = [
        ("yes", &tuning.starts, &best.figures),
        ("no", &tuning.other_starts, &best.from_other_starts.figures),
    ];
    let mut all_starts = tuning.starts.iter().chain(&tuning.other_starts);
    let first_goal = tuning.starts[0].problem.goal();
    let has_many_goals = all_starts.any(|start| start.problem.goal() != first_goal);
    // The starts that it was tuned on come first.
    let mut ceilings = tuned.ceilings.iter().copied();
    let mut rows = Vec::new();
    for (is_tuned_on, starts, figures) in groups {
        for (start, &own) in starts.iter().zip(figures) {
            let games = if own.is_exact() {
                String::new()
            } else {
                grouped(own.games)
            };
            let key = start.problem.key();
            let remark = if start.weight == 0.0 {
                "cannot be won"
            } else {
                ""
            };
            rows.push([
                key.start,
                if has_many_goals {
                    key.goal
                } else {
                    String::new()
                },
                is_tuned_on.to_string(),
                figure(Objective::Wins, own.win_rate, &[own]),
                cell(ceilings.next(), chance),
                figure(Objective::Pegs, own.mean_pegs, &[own]),
                games,
                remark.to_string(),
            ]);
        }
    }
    let header = [
        "start",
        "goal",
        "tuned on",
        "wins",
        "ceiling",
        "mean pegs",
        "games",
        "note",
    ];
    document.table(header, rows);
}

fn introduce_finalists(tuning: &Tuning) -> String {
    let settings = &tuning.settings;
    let figures = match settings.objective {
        Objective::Wins => "win rates",
        Objective::Pegs => "mean pegs left",
    };
    let over = match settings.over {
        Over::Mean => "a mean over the starts",
        Over::Worst => "that of the worst start",
    };
    let slips = if settings.slip > 0.0 {
        ", with the same slips"
    } else {
        ""
    };
    format!(
        "The finalists' {figures}. No two play alike; among equals the simpler rule is first.\n\
         Beside each score is what the rule was not tuned on{slips}: any other starts, and \
         openings of so many random moves.\n\
         Each figure is {over}. A ~ marks those from sampled games. The rest are exact."
    )
}

fn list_finalists(document: &mut Document, tuned: &Tuned) {
    let tuning = &tuned.tuning;
    let objective = tuning.settings.objective;
    let cell = |test: Option<&Test>| {
        let text = test.and_then(|test| Some(figure(objective, test.score?, &test.figures)));
        text.unwrap_or_default()
    };
    // There are at most three openings, and a column without cells is not shown.
    let titles = [0, 1, 2].map(|index| {
        let opening = tuning.other_openings.get(index);
        opening.map_or(String::new(), |moves| format!("after {moves}"))
    });
    let mut rows = Vec::new();
    for (rank, finalist) in (1usize..).zip(&tuning.finalists) {
        let after = |index: usize| cell(finalist.after_other_openings.get(index));
        rows.push([
            rank.to_string(),
            figure(objective, finalist.score, &finalist.figures),
            share_of_ceiling(tuned, finalist),
            cell(Some(&finalist.from_other_starts)),
            after(0),
            after(1),
            after(2),
            finalist.spec.clone(),
        ]);
    }
    let [first, second, third] = titles.each_ref().map(String::as_str);
    let header = [
        "rank",
        "score",
        "of ceiling",
        "other starts",
        first,
        second,
        third,
        "policy",
    ];
    document.table(header, rows);
}

fn describe_coverage(document: &mut Document, tuning: &Tuning) {
    let rules = plural(tuning.trials, "rule");
    let method = if tuning.has_sampled {
        "by games or exact odds, and then the finalists afresh"
    } else {
        "by exact odds"
    };
    let scored = format!("The search scored {rules} {method}");
    match &tuning.coverage {
        Coverage::Template { combinations } if *combinations == tuning.trials as f64 => {
            document.text(format!("{scored}: every combination of the sweeps."));
        }
        Coverage::Template { combinations } => {
            let count = if *combinations < MOST_WRITTEN_IN_FULL {
                grouped(combinations)
            } else {
                format!("{:.1e}", combinations.min(f64::MAX))
            };
            document.text(format!("{scored}. The sweeps have {count} combinations."));
        }
        Coverage::Sums(covered) => {
            document.text(format!(
                "{scored}.\nIt covered every sum with weights up to:"
            ));
            list_covered(document, covered);
        }
    }
}

fn list_covered(document: &mut Document, covered: &[Covered]) {
    let mut rows = Vec::new();
    for (terms, own) in (1usize..).zip(covered) {
        rows.push([
            terms.to_string(),
            own.board_wide.to_string(),
            own.local.min(own.board_wide).to_string(),
        ]);
    }
    document.table(["terms", "board-wide features", "all features"], rows);
}
