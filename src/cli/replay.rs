//! `replay`.

use super::args;
use super::console::print;
use super::game::{ending, listed, policy};
use super::signals::catch_interrupts;
use crate::bounds;
use crate::error::{Error, Result};
use crate::exact::odds;
use crate::game::{Jump, Problem};
use crate::input::{self, Given};
use crate::limits::Limits;
use crate::policy::states_weights;
use crate::report::{Document, grouped};
use crate::sample::{Sampler, moves_of_game};
use crate::spec::Compiled;

pub fn replay(args: &args::Replay) -> Result<()> {
    let (limits, problem) = (args.played.machine.start()?, args.played.one_problem()?);
    let mut document = Document::default();
    document.heading(&problem);
    let moves = match args.policy.as_ref().zip(args.game.as_ref()) {
        Some((text, game)) => {
            let (number, moves) =
                sampled_game(args, &problem, &policy(text, &problem)?, game, &limits)?;
            document.text(format!("Game {number}: {}", listed(&moves)));
            moves
        }
        None if args.played.moves.is_empty() => {
            return Err(Error::input("there is no game to replay")
                .help("give MOVES, or `-` to read them, or --policy P --game K"));
        }
        None => args.played.game(&problem)?.moves,
    };
    let (board, mut position) = (problem.board(), problem.start());
    document.drawing(board.draw_numbered(position));
    for (number, jump) in (1..).zip(moves) {
        position = position.after(jump);
        document.text(format!(
            "Move {number}: {} over {} to {}",
            jump.from, jump.over, jump.to
        ));
        document.drawing(board.draw_numbered(position));
    }
    document.text(ending(&problem, position));
    print(&document.terminal())
}

/// The number and the moves of the game of a run that `game` names.
fn sampled_game(
    args: &args::Replay,
    problem: &Problem,
    compiled: &Compiled,
    game: &str,
    limits: &Limits,
) -> Result<(u64, Vec<Jump>)> {
    let count = |flag: &str, text: &str, allowed| {
        Given::named(flag, text).parse(|text| input::count(&flag[2..], text, allowed))
    };
    let policy = &*compiled.policy;
    let seed = count("--seed", args.seed.as_deref().unwrap_or("0"), 0..=u64::MAX)?;
    let most = count(
        "--games",
        args.games
            .as_deref()
            .unwrap_or(if states_weights(policy) { "1e9" } else { "1e5" }),
        1..=bounds::GAMES,
    )?;
    let number =
        (input::fold(game) != "firstwin").then(|| count("--game", game, 1..=bounds::GAMES));
    let number = number
        .transpose()
        .map_err(|error| error.help("give a game's number, counted from 1, or `first-win`"))?;
    catch_interrupts();
    policy.prepare(problem, limits)?;
    let index = match number {
        Some(number) => number - 1,
        None => {
            let cheaply = limits.clone().with_positions(200_000);
            if problem.possible_finishes().pegs() == 0
                || odds(problem, policy, &cheaply).is_ok_and(|odds| odds.win() == 0.0)
            {
                return Err(
                    Error::failed(format!("{} never wins {problem}", compiled.spec))
                        .help("`peglab explain` shows where it loses"),
                );
            }
            (Sampler::new(problem, policy, most.min(100_000), limits)?.first_win(seed, most)?)
                .ok_or_else(|| {
                    Error::failed(format!(
                        "none of the first {} games is a win",
                        grouped(most)
                    ))
                    .help("search further with --games")
                })?
        }
    };
    Ok((index + 1, moves_of_game(problem, policy, seed, index)?))
}
