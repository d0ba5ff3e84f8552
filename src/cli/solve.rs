//! `solve`.

use std::process::ExitCode;

use super::args;
use super::console::print;
use super::game::listed;
use crate::error::Result;
use crate::game::{Board, Game, Jump, Problem};
use crate::report::{pegs_left, plural};
use crate::search::{self, Aim, Proof, Solution};

pub fn solve(args: &args::Solve) -> Result<ExitCode> {
    let limits = args.played.machine.start()?;
    let problems = if args.played.moves.is_empty() {
        args.played.problem.problems()?.list()?
    } else {
        vec![args.played.now()?]
    };
    let aim = if args.fewest_chains {
        Aim::FewestChains
    } else if args.shortest_game {
        Aim::ShortestGame
    } else {
        Aim::Win
    };
    let mut status = ExitCode::SUCCESS;
    for problem in &problems {
        let solution = search::solve(problem, aim, &limits)
            .map_err(|error| error.context(format!("gave up on {problem} without an answer")))?;
        let answer = match solution {
            Solution::Found(game) => describe(problem.board(), &game, aim),
            Solution::Impossible(proof) => {
                status = ExitCode::FAILURE;
                format!("no solution. {}", reason(&proof))
            }
        };
        print(&format!("{}: {answer}", name(problem)))?;
    }
    Ok(status)
}

fn name(problem: &Problem) -> String {
    match problem.move_number(problem.start().pegs()) - 1 {
        0 => problem.to_string(),
        made => format!("After {}", plural(made, "move")),
    }
}

fn reason(proof: &Proof) -> &'static str {
    match proof {
        Proof::Class => "Its position class is not that of any winning position.",
        Proof::Search => "The search is exhausted: no position that it can reach is a win.",
    }
}

fn describe(board: &Board, game: &Game, aim: Aim) -> String {
    let length = plural(game.moves.len(), "move");
    let moves = listed(&game.moves);
    match aim {
        Aim::Win => format!(
            "a win in {length}, with the last peg in hole {}.\n{moves}",
            game.end
        ),
        Aim::ShortestGame => {
            let left = pegs_left(game.end.pegs());
            format!("the shortest game has {length}, and ends with {left}.\n{moves}")
        }
        Aim::FewestChains => {
            let chains: Vec<String> = game.chains().map(|chain| by_name(board, chain)).collect();
            format!(
                "a win in {}, and none has fewer.\n{moves}\nAs chains: {}",
                plural(chains.len(), "chain"),
                chains.join(", ")
            )
        }
    }
}

/// A chain by the names of its holes: `d2-d4-f4`.
fn by_name(board: &Board, chain: &[Jump]) -> String {
    let mut names = vec![board.hole_name(chain[0].from)];
    names.extend(chain.iter().map(|jump| board.hole_name(jump.to)));
    names.join("-")
}
