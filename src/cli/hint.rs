//! `hint`.

use super::args;
use super::console::print;
use super::game::{ending, policy};
use super::signals::catch_interrupts;
use crate::error::{Error, ErrorKind, Result};
use crate::input::Given;
use crate::policy::{has_no_weights, states_weights};
use crate::report::{Document, chance, plural};
use crate::search::{self, Advice};

const HEADER: [&str; 5] = [
    "move",
    "fewest pegs",
    "with best play",
    "chance to play it",
    "chance to win after it",
];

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
        document.text(format!(
            "{verdict} The chances are those of {}.",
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

fn row(advice: &Advice) -> [String; 5] {
    let result = if advice.wins {
        "wins"
    } else if advice.fewest_pegs == 1 {
        "misses the goal"
    } else {
        "loses"
    };
    [
        advice.jump.to_string(),
        advice.fewest_pegs.to_string(),
        result.to_string(),
        advice.chance.map(chance).unwrap_or_default(),
        advice.win_after.map(chance).unwrap_or_default(),
    ]
}
