//! `hint`.

use super::args;
use super::console::print;
use super::game::{ending, policy};
use super::signals::catch_interrupts;
use crate::error::{ErrorKind, Result};
use crate::input::Given;
use crate::policy::{has_no_weights, states_weights};
use crate::report::{Document, chance, plural};
use crate::search;
use crate::spec::Compiled;

pub fn hint(args: &args::Hint) -> Result<()> {
    let (limits, problem) = (args.played.machine.start()?, args.played.now()?);
    let Compiled { policy, spec, .. } = policy(&args.policy, &problem)?;
    if !states_weights(&*policy) {
        return Err(Given::flag("--policy", &args.policy).blame(has_no_weights()));
    }
    catch_interrupts();
    let advice =
        search::advise(&problem, &*policy, &limits).map_err(|error| match error.kind() {
            ErrorKind::OutOfMemory => error.help(
                "ask again later in the game, or raise --memory; `peglab solve` needs far less",
            ),
            _ => error,
        })?;
    let mut document = Document::default();
    document.drawing(problem.board().draw_numbered(problem.start()));
    match advice.first().map(|advice| advice.best) {
        None => document.text(ending(&problem, problem.start())),
        Some(best) => {
            let wins = advice.iter().filter(|advice| advice.best == 0).count();
            let verdict = if best == 0 {
                format!(
                    "A win is still possible, after {wins} of {}.",
                    plural(advice.len(), "legal move")
                )
            } else {
                "No move leads to a win.".to_string()
            };
            document.text(format!("{verdict} The chances are those of {spec}."));
            let line = |advice: &search::Advice| {
                let result = match advice.best {
                    0 => "wins",
                    1 => "misses the goal",
                    _ => "loses",
                };
                [
                    advice.jump.to_string(),
                    advice.best.max(1).to_string(),
                    result.to_string(),
                    chance(advice.played),
                    chance(advice.won),
                ]
            };
            document.table(
                [
                    "move",
                    "fewest pegs",
                    "with best play",
                    "chance to play it",
                    "chance to win after it",
                ],
                advice.iter().map(line),
            );
        }
    }
    print(&document.terminal())
}
