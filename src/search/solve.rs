//! Finding a win, or proving that there is none.

use rayon::prelude::*;

use super::beam::Guide;
use crate::error::Result;
use crate::exact;
use crate::game::{Game, Jump, Position, Problem};
use crate::limits::Limits;
use crate::policy::Seed;

/// What [`solve`] looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// Any win.
    Win,
    /// A win in as few chains as can be.
    FewestChains,
    /// The quickest dead end.
    ShortestGame,
}

/// The answer of [`solve`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solution {
    /// A game that meets the aim.
    Found(Game),
    /// There is no win, for this reason.
    Impossible(Proof),
}

/// Why a problem has no win.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proof {
    /// No winning position is in the position class of the start.
    Class,
    /// Every position that can be reached has been tried.
    Search,
}

/// A game that meets `aim`, or the reason why none does. Giving up is an error.
pub fn solve(problem: &Problem, aim: Aim, limits: &Limits) -> Result<Solution> {
    let game = match aim {
        Aim::ShortestGame => Some(exact::shortest_game(problem, limits)?),
        _ if problem.possible_finishes().pegs() == 0 => {
            return Ok(Solution::Impossible(Proof::Class));
        }
        Aim::FewestChains => exact::fewest_chains(problem, limits)?,
        Aim::Win => match by_beams(problem, 0, limits)? {
            Some(answer) => answer,
            None => exact::any_win(problem, limits)?,
        },
    };
    Ok(match game {
        Some(moves) => Solution::Found(Game::new(problem, moves)),
        None => Solution::Impossible(Proof::Search),
    })
}

/// Tries ever wider beams, under several guides and from both ends. `Some(None)` is a proof that
/// there is no win; `None` is no answer.
fn by_beams(problem: &Problem, salt: u64, limits: &Limits) -> Result<Option<Option<Vec<Jump>>>> {
    let board = problem.board();
    let all: Position = board.holes().collect();
    // Up to 33 pegs, a walk through every position is quicker than a very wide beam.
    let widths = [1 << 6, 1 << 8, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18];
    let widths = &widths[..if problem.start().pegs() <= 33 { 5 } else { 7 }];
    let finishes: Vec<Position> = problem
        .possible_finishes()
        .holes()
        .map(|hole| Position(hole.bit()))
        .collect();
    limits
        .progress
        .begin(&format!("searching, {problem}"), widths.len() as u64);
    for (round, &width) in widths.iter().enumerate() {
        let attempt = |index: usize| {
            let (distance, sides) = [(1.0, 2.0), (1.0, 0.0), (0.25, 2.0)][index % 3];
            let finish = finishes[(3 * round + index) % finishes.len()];
            let salt = Seed::new(salt).dice((100 * round + index) as u64).bits();
            let guide = |towards| Guide::new(board, towards, distance, sides);
            let _memory = limits.reserve(width * Guide::BYTES)?;
            if index % 6 < 3 {
                let towards = if index < 6 { all } else { finish };
                let line =
                    guide(towards).search(problem.start(), width, salt, |end| problem.is_won(end));
                Ok((line.is_wanted || line.is_exhaustive)
                    .then(|| line.is_wanted.then_some(line.moves)))
            } else {
                // With pegs and holes exchanged, the same jumps in reverse order undo a game.
                let towards = if index < 6 { all } else { problem.vacancies() };
                let line = guide(towards).search(board.complement(finish), width, salt, |end| {
                    end == problem.vacancies()
                });
                Ok(line
                    .is_wanted
                    .then(|| Some(line.moves.into_iter().rev().collect())))
            }
        };
        if let Some(answer) = (0..12)
            .into_par_iter()
            .find_map_first(|index| attempt(index).transpose())
        {
            return answer.map(Some);
        }
        limits.progress.advance(1);
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::exact::Tablebase;
    use crate::game::Board;
    use crate::game::testing::{any_problem, seeded};

    fn end_of(start: Position, moves: impl IntoIterator<Item = Jump>) -> Position {
        moves.into_iter().fold(start, |position, jump| {
            assert!(position.allows(jump));
            position.after(jump)
        })
    }

    /// No exhaustive walk could finish the larger boards, so the beams must, however ties fall.
    #[test]
    fn beams_solve_every_start_that_class_allows_whatever_the_salt() {
        let limits = Limits::default();
        for name in [
            "english",
            "french",
            "triangle5",
            "triangle6",
            "triangle7",
            "triangle8",
        ] {
            let board = Board::named(name).unwrap();
            for (salt, empty) in board.starts("all").unwrap().into_iter().enumerate() {
                let problem = Problem::new(board.clone(), board.complement(empty), None).unwrap();
                if problem.possible_finishes().pegs() > 0 {
                    let moves = by_beams(&problem, salt as u64, &limits)
                        .unwrap()
                        .flatten()
                        .unwrap();
                    assert!(problem.is_won(end_of(problem.start(), moves)));
                }
            }
        }
    }

    #[test]
    fn class_allows_only_bells_three_starts_of_the_french_board() {
        let board = Board::named("french").unwrap();
        let mut starts = board.starts("distinct").unwrap();
        starts.retain(|&empty| {
            Problem::new(board.clone(), board.complement(empty), None)
                .unwrap()
                .possible_finishes()
                .pegs()
                > 0
        });
        assert_eq!(starts, board.starts("c1 d2 d3").unwrap());
    }

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn a_solution_played_backwards_solves_the_reversed_problem(problem in any_problem(3, 4)) {
            let limits = Limits::default();
            let is_winnable = Tablebase::new(&problem, &limits).unwrap().is_winnable(problem.start());
            for aim in [Aim::Win, Aim::FewestChains] {
                let solution = solve(&problem, aim, &limits).unwrap();
                prop_assert_eq!(matches!(solution, Solution::Found(_)), is_winnable);
                if let Solution::Found(Game { moves, .. }) = solution {
                    let end = end_of(problem.start(), moves.clone());
                    prop_assert!(problem.is_won(end));
                    prop_assert_eq!(end_of(problem.board().complement(end), moves.into_iter().rev()), problem.vacancies());
                }
            }
        }
    }
}
