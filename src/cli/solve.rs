//! `solve`.

use std::process::ExitCode;

use super::args;
use super::console::print;
use super::game::listed;
use crate::error::Result;
use crate::game::{Jump, Position, Problem};
use crate::report::{pegs_left, plural};
use crate::search::{self, Aim, Proof, Solution};

pub fn solve(args: &args::Solve) -> Result<ExitCode> {
    let limits = args.played.machine.start()?;
    let problems = if args.played.moves.is_empty() {
        args.played.problem.problems()?.list()?
    } else {
        vec![args.played.now()?]
    };
    let aim = match (args.fewest_chains, args.shortest_game) {
        (true, _) => Aim::FewestChains,
        (_, true) => Aim::ShortestGame,
        _ => Aim::Win,
    };
    let mut status = ExitCode::SUCCESS;
    for problem in &problems {
        let made = problem.move_number(problem.start().pegs()) - 1;
        let name = if made == 0 {
            problem.to_string()
        } else {
            format!("After {}", plural(made, "move"))
        };
        let solution = search::solve(problem, aim, &limits)
            .map_err(|error| error.context(format!("gave up on {problem} without an answer")))?;
        let text = match &solution {
            Solution::Found(game) => tell(problem, &game.moves, aim),
            Solution::Impossible(Proof::Class) => {
                "no solution. Its position class is not that of any winning position.".to_string()
            }
            Solution::Impossible(Proof::Search) => {
                "no solution. The search is exhausted: no position that it can reach is a win."
                    .to_string()
            }
        };
        if !matches!(solution, Solution::Found(_)) {
            status = ExitCode::FAILURE;
        }
        print(&format!("{name}: {text}"))?;
    }
    Ok(status)
}

fn tell(problem: &Problem, moves: &[Jump], aim: Aim) -> String {
    let end = moves.iter().copied().fold(problem.start(), Position::after);
    let name = |hole| problem.board().hole_name(hole);
    let chain = |chain: &[Jump]| {
        chain.iter().fold(name(chain[0].from), |text, jump| {
            text + "-" + &name(jump.to)
        })
    };
    let chains: Vec<String> = moves.chunk_by(|a, b| a.to == b.from).map(chain).collect();
    let (length, all) = (plural(moves.len(), "move"), listed(moves));
    match aim {
        Aim::ShortestGame => {
            format!(
                "the shortest game has {length}, and ends with {}.\n{all}",
                pegs_left(end.pegs())
            )
        }
        Aim::Win => format!("a win in {length}, with the last peg in hole {end}.\n{all}"),
        Aim::FewestChains => {
            format!(
                "a win in {}, and none has fewer.\n{all}\nAs chains: {}",
                plural(chains.len(), "chain"),
                chains.join(", ")
            )
        }
    }
}
