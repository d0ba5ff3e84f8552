//! A portfolio of beam searches, for finding a win quickly.
//!
//! No one beam suits every problem, but on most problems some narrow beam wins. So each *round*
//! tries all twelve [`STRATEGIES`] at one width, and the next round is four times as wide. The
//! strategies run in parallel, but the answer is always that of the first in the table that has
//! one, so it does not depend on the threads, as long as their beams fit in memory together.
//!
//! Half of them search backwards. With pegs and empty holes exchanged, a jump is undone by the very
//! same jump. So a game and its complement, played in reverse order, use the same moves:
//!
//! ```text
//!   the game         o o . o    1->3    . . o o    4->2    . o . .
//!   its complement   o . o o    4->2    o o . .    1->3    . . o .
//! ```
//!
//! The complement starts with only the game's last hole empty, and must end with pegs in just the
//! holes that the game's start leaves empty.

use rayon::prelude::*;

use super::beam::{BeamSearch, Compactness, Heuristic};
use crate::error::Result;
use crate::game::{Hole, Jump, Position, Problem};
use crate::limits::Limits;
use crate::policy::Seed;

/// The width of each round.
const WIDTHS: [usize; 7] = [64, 256, 1024, 4096, 16_384, 65_536, 262_144];
/// Up to this many pegs, a walk through every position is quicker than the widest beams.
const FEW_PEGS: usize = 33;
/// The rounds that are worth trying with so few.
const ROUNDS_FOR_FEW_PEGS: usize = 5;
/// How far the strategies move along the list of possible finishes from one round to the next. The
/// number is arbitrary, but it decides which solution is found.
const FINISHES_PER_ROUND: usize = 3;
/// Each search breaks ties by dice of its own. A round has this many set aside.
const DICE_PER_ROUND: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Direction {
    /// From the start, to any win.
    Forwards,
    /// From the complement of one finish, to the complement of the start.
    Backwards,
}

/// Where a beam tries to gather its pegs.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Focus {
    /// At the centre of the board.
    Centre,
    /// Where it is to end: forwards at one finish, and backwards at the start's empty holes.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Strategy {
    focus: Focus,
    direction: Direction,
    compactness: Compactness,
}

/// Every combination, in order of preference. Another order would give other solutions.
const STRATEGIES: [Strategy; 12] = {
    use Direction::{Backwards, Forwards};
    use Focus::{Centre, End};
    [
        Strategy::new(Centre, Forwards, Compactness::BALANCED),
        Strategy::new(Centre, Forwards, Compactness::DISTANCE_ONLY),
        Strategy::new(Centre, Forwards, Compactness::MOSTLY_PAIRS),
        Strategy::new(Centre, Backwards, Compactness::BALANCED),
        Strategy::new(Centre, Backwards, Compactness::DISTANCE_ONLY),
        Strategy::new(Centre, Backwards, Compactness::MOSTLY_PAIRS),
        Strategy::new(End, Forwards, Compactness::BALANCED),
        Strategy::new(End, Forwards, Compactness::DISTANCE_ONLY),
        Strategy::new(End, Forwards, Compactness::MOSTLY_PAIRS),
        Strategy::new(End, Backwards, Compactness::BALANCED),
        Strategy::new(End, Backwards, Compactness::DISTANCE_ONLY),
        Strategy::new(End, Backwards, Compactness::MOSTLY_PAIRS),
    ]
};

/// What came of looking for a win with beams.
#[derive(Debug, PartialEq)]
pub enum Attempt {
    Won(Vec<Jump>),
    /// A beam held every position that the start can reach, so there is no win.
    Exhausted,
    /// There may be a win or not.
    Undecided,
}

/// Tries ever wider beams on a problem whose position class allows a win. `seed` breaks ties.
pub fn try_beams(problem: &Problem, seed: u64, limits: &Limits) -> Result<Attempt> {
    let finishes: Vec<Hole> = problem.possible_finishes().holes().collect();
    debug_assert!(!finishes.is_empty());
    let widths = if problem.start().pegs() <= FEW_PEGS {
        &WIDTHS[..ROUNDS_FOR_FEW_PEGS]
    } else {
        &WIDTHS[..]
    };
    let task = format!("searching, {problem}");
    limits.progress.begin(&task, widths.len() as u64);

    for (round, &width) in widths.iter().enumerate() {
        let attempt = |(place, strategy): (usize, &Strategy)| {
            // The strategies take the finishes in turn, since some may be out of reach.
            let finish = finishes[(FINISHES_PER_ROUND * round + place) % finishes.len()];
            let mut dice = Seed::new(seed).dice((DICE_PER_ROUND * round + place) as u64);
            strategy.attempt(problem, finish, width, dice.bits(), limits)
        };
        let attempts = STRATEGIES.par_iter().enumerate().map(attempt);
        if let Some(answer) =
            attempts.find_first(|result| !matches!(result, Ok(Attempt::Undecided)))
        {
            return answer;
        }
        limits.progress.advance(1);
    }
    Ok(Attempt::Undecided)
}

impl Strategy {
    const fn new(focus: Focus, direction: Direction, compactness: Compactness) -> Self {
        Self {
            focus,
            direction,
            compactness,
        }
    }

    /// One beam search. `finish` is the hole for the last peg, if this strategy needs one.
    fn attempt(
        self,
        problem: &Problem,
        finish: Hole,
        width: usize,
        salt: u64,
        limits: &Limits,
    ) -> Result<Attempt> {
        let finish = Position::only(finish);
        let focus = match (self.focus, self.direction) {
            (Focus::Centre, _) => problem.board().holes().collect(),
            (Focus::End, Direction::Forwards) => finish,
            (Focus::End, Direction::Backwards) => problem.vacancies(),
        };
        let search = BeamSearch {
            heuristic: Heuristic::new(problem.board(), focus, self.compactness),
            width,
            salt,
            limits,
        };
        match self.direction {
            Direction::Forwards => search_forwards(&search, problem),
            Direction::Backwards => search_backwards(&search, problem, finish),
        }
    }
}

fn search_forwards(search: &BeamSearch<'_>, problem: &Problem) -> Result<Attempt> {
    let line = search.run(problem.start(), |end| problem.is_won(end))?;
    if line.is_wanted {
        Ok(Attempt::Won(line.moves))
    } else if line.is_exhaustive {
        Ok(Attempt::Exhausted)
    } else {
        Ok(Attempt::Undecided)
    }
}

fn search_backwards(
    search: &BeamSearch<'_>,
    problem: &Problem,
    finish: Position,
) -> Result<Attempt> {
    let start = problem.board().complement(finish);
    let wanted = problem.vacancies();
    let mut line = search.run(start, |end| end == wanted)?;
    if line.is_wanted {
        line.moves.reverse();
        Ok(Attempt::Won(line.moves))
    } else {
        // Even an exhaustive search has ruled out only one finish. Proofs are left to the others.
        Ok(Attempt::Undecided)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Board;

    fn assert_wins(problem: &Problem, attempt: Attempt) {
        let Attempt::Won(moves) = attempt else {
            panic!("{problem}: {attempt:?}");
        };
        let mut position = problem.start();
        for jump in moves {
            assert!(position.allows(jump));
            position = position.after(jump);
        }
        assert!(problem.is_won(position));
    }

    /// No exhaustive walk could finish the larger boards, so the beams must, however ties fall.
    #[test]
    fn beams_solve_every_start_that_class_allows_whatever_the_seed() {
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
            for (seed, empty) in board.starts("all").unwrap().into_iter().enumerate() {
                let problem = Problem::new(board.clone(), board.complement(empty), None).unwrap();
                if !problem.possible_finishes().is_empty() {
                    assert_wins(&problem, try_beams(&problem, seed as u64, &limits).unwrap());
                }
            }
        }
    }

    #[test]
    fn every_strategy_wins_when_wide_enough_but_only_forwards_proves_a_loss() {
        const WIDER_THAN_ANY_LEVEL: usize = 4096;
        let attempt = |strategy: Strategy, problem: &Problem| {
            let goal = problem.goal().unwrap();
            strategy
                .attempt(problem, goal, WIDER_THAN_ANY_LEVEL, 0, Limits::none())
                .unwrap()
        };
        let winnable = Problem::parse("triangle", "1", "13").unwrap();
        // Position class allows this finish, but no game reaches it.
        let hopeless = Problem::parse("triangle", "1", "5").unwrap();
        for strategy in STRATEGIES {
            assert_wins(&winnable, attempt(strategy, &winnable));
            let expected = match strategy.direction {
                Direction::Forwards => Attempt::Exhausted,
                Direction::Backwards => Attempt::Undecided,
            };
            assert_eq!(attempt(strategy, &hopeless), expected, "{strategy:?}");
        }
    }
}
