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
        return Err(Given::named("--policy", &args.policy).blame(has_no_weights()));
    }
    catch_interrupts();
    let advice =
        search::hint(&problem, Some(&*policy), &limits).map_err(|error| match error.kind() {
            ErrorKind::OutOfMemory => error.help(
                "ask again later in the game, or raise --memory; `peglab solve` needs far less",
            ),
            _ => error,
        })?;
    let mut document = Document::default();
    document.drawing(problem.board().draw_numbered(problem.start()));
    match advice.first().map(|advice| advice.wins) {
        None => document.text(ending(&problem, problem.start())),
        Some(can_win) => {
            let wins = advice.iter().filter(|advice| advice.wins).count();
            let verdict = if can_win {
                format!(
                    "A win is still possible, after {wins} of {}.",
                    plural(advice.len(), "legal move")
                )
            } else {
                "No move leads to a win.".to_string()
            };
            document.text(format!("{verdict} The chances are those of {spec}."));
            let line = |advice: &search::Advice| {
                let result = match advice.fewest_pegs {
                    _ if advice.wins => "wins",
                    1 => "misses the goal",
                    _ => "loses",
                };
                [
                    advice.jump.to_string(),
                    advice.fewest_pegs.to_string(),
                    result.to_string(),
                    advice.chance.map(chance).unwrap_or_default(),
                    advice.win_after.map(chance).unwrap_or_default(),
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
