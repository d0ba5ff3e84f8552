//! Finding a win, or proving that there is none.

use super::portfolio::{Attempt, try_beams};
use crate::error::Result;
use crate::exact;
use crate::game::{Game, Jump, Problem};
use crate::limits::Limits;

/// What breaks the beams' ties. It is fixed, so that a problem always gets the same solution.
const SEED: u64 = 0;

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

/// A game that meets `aim`, or the reason why none does. A problem always gets the same answer.
///
/// ```
/// # use peglab::{Aim, Limits, Problem, Proof, Solution, solve};
/// let limits = Limits::default();
///
/// let english = Problem::parse("english", "centre", "centre")?;
/// let Solution::Found(game) = solve(&english, Aim::Win, &limits)? else {
///     panic!("the central game can be won");
/// };
/// assert_eq!(game.moves.len(), 31);
///
/// let french = Problem::parse("french", "centre", "any")?;
/// assert_eq!(solve(&french, Aim::Win, &limits)?, Solution::Impossible(Proof::Class));
/// # Ok::<(), peglab::Error>(())
/// ```
///
/// # Errors
/// If the work passes `limits` or is stopped. Giving up is never reported as a proof.
pub fn solve(problem: &Problem, aim: Aim, limits: &Limits) -> Result<Solution> {
    let needs_win = aim != Aim::ShortestGame;
    if needs_win && problem.possible_finishes().is_empty() {
        return Ok(Solution::Impossible(Proof::Class));
    }
    let moves = match aim {
        Aim::Win => find_win(problem, limits)?,
        Aim::FewestChains => exact::fewest_chains(problem, limits)?,
        Aim::ShortestGame => Some(exact::shortest_game(problem, limits)?),
    };
    Ok(match moves {
        Some(moves) => Solution::Found(Game::new(problem, moves)),
        None => Solution::Impossible(Proof::Search),
    })
}

/// A win, or `None` if there is none. Every position is tried only if the beams cannot tell.
fn find_win(problem: &Problem, limits: &Limits) -> Result<Option<Vec<Jump>>> {
    match try_beams(problem, SEED, limits)? {
        Attempt::Won(moves) => Ok(Some(moves)),
        Attempt::Exhausted => Ok(None),
        Attempt::Undecided => exact::any_win(problem, limits),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::exact::Tablebase;
    use crate::game::testing::{any_problem, seeded};
    use crate::game::{Board, Position};

    /// Where `moves` lead, which must be legal.
    fn end_of(start: Position, moves: impl IntoIterator<Item = Jump>) -> Position {
        let mut position = start;
        for jump in moves {
            assert!(position.allows(jump));
            position = position.after(jump);
        }
        position
    }

    #[test]
    fn class_allows_only_bells_three_starts_of_the_french_board() {
        let board = Board::named("french").unwrap();
        let mut starts = board.starts("distinct").unwrap();
        starts.retain(|&empty| {
            let problem = Problem::new(board.clone(), board.complement(empty), None).unwrap();
            !problem.possible_finishes().is_empty()
        });
        assert_eq!(starts, board.starts("c1 d2 d3").unwrap());
    }

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn a_solution_played_backwards_solves_the_reversed_problem(problem in any_problem(3, 4)) {
            let limits = Limits::default();
            let tablebase = Tablebase::new(&problem, &limits).unwrap();
            let is_winnable = tablebase.is_winnable(problem.start());
            for aim in [Aim::Win, Aim::FewestChains] {
                let solution = solve(&problem, aim, &limits).unwrap();
                prop_assert_eq!(matches!(solution, Solution::Found(_)), is_winnable);
                if let Solution::Found(Game { moves, .. }) = solution {
                    let end = end_of(problem.start(), moves.clone());
                    prop_assert!(problem.is_won(end));
                    let reversed_start = problem.board().complement(end);
                    let reversed_end = end_of(reversed_start, moves.into_iter().rev());
                    prop_assert_eq!(reversed_end, problem.vacancies());
                }
            }
        }
    }
}
