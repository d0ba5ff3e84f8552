//! `hint`.

use super::args;
use super::console::print;
use super::game::{ending, policy};
use super::signals::catch_interrupts;
use crate::error::{Error, ErrorKind, Result};
use crate::input::Given;
use crate::policy::{Formula, has_no_weights, states_weights};
use crate::report::{Document, chance, plural};
use crate::search::{self, Advice};

const HEADER: [&str; 6] = [
    "move",
    "fewest pegs",
    "with best play",
    "score",
    "chance to play it",
    "chance to win after it",
];

/// A score is shown to so many significant digits, unless its whole part has more.
const SCORE_DIGITS: usize = 6;

pub fn hint(args: &args::Hint) -> Result<()> {
    let limits = args.played.machine.start()?;
    let problem = args.played.now()?;
    let compiled = policy(&args.policy, &problem)?;
    if !states_weights(&*compiled.policy) {
        return Err(Given::named("--policy", &args.policy).blame(has_no_weights()));
    }
    catch_interrupts();
    let advice =
        search::hint(&problem, Some(&*compiled.policy), &limits).map_err(point_to_solve)?;

    let mut document = Document::default();
    document.drawing(problem.board().draw_numbered(problem.start()));
    if advice.is_empty() {
        document.text(ending(&problem, problem.start()));
    } else {
        let verdict = verdict(&advice);
        let has_scores = !advice[0].scores.is_empty();
        let figures = if has_scores {
            "scores and chances"
        } else {
            "chances"
        };
        document.text(format!(
            "{verdict} The {figures} are those of {}.",
            compiled.spec
        ));
        document.table(HEADER, advice.iter().map(row));
    }
    print(&document.terminal())
}

fn point_to_solve(error: Error) -> Error {
    if error.kind() != ErrorKind::OutOfMemory {
        return error;
    }
    error.help("ask again later in the game, or raise --memory; `peglab solve` needs far less")
}

fn verdict(advice: &[Advice]) -> String {
    match advice.iter().filter(|advice| advice.wins).count() {
        0 => "No move leads to a win.".to_string(),
        wins => {
            let moves = plural(advice.len(), "legal move");
            format!("A win is still possible, after {wins} of {moves}.")
        }
    }
}

fn row(advice: &Advice) -> [String; 6] {
    let result = if advice.wins {
        "wins"
    } else if advice.fewest_pegs == 1 {
        "misses the goal"
    } else {
        "loses"
    };
    let scores: Vec<String> = advice.scores.iter().copied().map(score).collect();
    [
        advice.jump.to_string(),
        advice.fewest_pegs.to_string(),
        result.to_string(),
        scores.join(", "),
        advice.chance.map(chance).unwrap_or_default(),
        advice.win_after.map(chance).unwrap_or_default(),
    ]
}

fn score(value: f64) -> String {
    let whole_digits = format!("{:.0}", value.abs()).len();
    let decimals = SCORE_DIGITS.max(whole_digits) - 1;
    let rounded = format!("{value:.decimals$e}").parse();
    Formula::write_number(rounded.unwrap_or(value))
}
