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

use super::beam::{BeamSearch, Compactness, Heuristic, Line};
use crate::error::Result;
use crate::game::{Jump, Position, Problem, Puzzle};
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
/// Towards a goal of many positions, every way is tried for so many last moves.
const LAST_MOVES: usize = 2;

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

/// For a goal of too many positions to search backwards from.
const FOR_MANY_ENDS: [Strategy; 4] = [
    Strategy::new(Focus::Centre, Direction::Forwards, Compactness::INDIFFERENT),
    Strategy::new(Focus::Centre, Direction::Forwards, Compactness::SCATTERED),
    Strategy::new(Focus::Centre, Direction::Forwards, Compactness::BALANCED),
    Strategy::new(
        Focus::Centre,
        Direction::Forwards,
        Compactness::DISTANCE_ONLY,
    ),
];

/// What came of looking for a win with beams.
#[derive(Debug, PartialEq)]
pub enum Attempt {
    Won(Vec<Jump>),
    /// A beam held every position that the start can reach, so there is no win.
    Exhausted,
    /// There may be a win or not.
    Undecided,
}

/// The width of each round that is worth trying.
pub fn widths(puzzle: &Puzzle) -> &'static [usize] {
    if puzzle.start().pegs() <= FEW_PEGS {
        &WIDTHS[..ROUNDS_FOR_FEW_PEGS]
    } else {
        &WIDTHS[..]
    }
}

/// Tries one `round` of beams. The `ends` are the puzzle's, of which there must be some, unless they
/// are too many to list. `seed` breaks ties.
pub fn try_beams(
    puzzle: &Puzzle,
    ends: Option<&[Position]>,
    round: usize,
    seed: u64,
    limits: &Limits,
) -> Result<Attempt> {
    let attempt = |(place, strategy): (usize, &Strategy)| {
        let salt = Seed::new(seed)
            .dice((DICE_PER_ROUND * round + place) as u64)
            .bits();
        let Some(ends) = ends else {
            let search =
                strategy.search(puzzle, puzzle.board().full(), WIDTHS[round], salt, limits);
            return search_widely(&search, puzzle);
        };
        // The strategies take the ends in turn, since some may be out of reach.
        let end = ends[(FINISHES_PER_ROUND * round + place) % ends.len()];
        strategy.attempt(puzzle, end, WIDTHS[round], salt, limits)
    };
    let strategies = if ends.is_some() {
        &STRATEGIES[..]
    } else {
        &FOR_MANY_ENDS[..]
    };
    let attempts = strategies.par_iter().enumerate().map(attempt);
    let answer = attempts.find_first(|result| !matches!(result, Ok(Attempt::Undecided)));
    answer.unwrap_or(Ok(Attempt::Undecided))
}

/// A game that leaves few pegs, whatever the goal.
pub fn longest_line(problem: &Problem, limits: &Limits) -> Result<Vec<Jump>> {
    let puzzle = Puzzle::from(problem.clone());
    let search = STRATEGIES[0].search(&puzzle, problem.board().full(), WIDTHS[1], 0, limits);
    Ok(search.run(problem.start(), |_| false)?.moves)
}

impl Strategy {
    const fn new(focus: Focus, direction: Direction, compactness: Compactness) -> Self {
        Self {
            focus,
            direction,
            compactness,
        }
    }

    /// One beam search. `end` is the position to finish in, if this strategy needs one.
    fn attempt(
        self,
        puzzle: &Puzzle,
        end: Position,
        width: usize,
        salt: u64,
        limits: &Limits,
    ) -> Result<Attempt> {
        let search = self.search(puzzle, end, width, salt, limits);
        match self.direction {
            Direction::Forwards => Ok(search.run(puzzle.start(), |at| puzzle.is_won(at))?.into()),
            Direction::Backwards => search_backwards(&search, puzzle, end),
        }
    }

    fn search<'a>(
        self,
        puzzle: &'a Puzzle,
        end: Position,
        width: usize,
        salt: u64,
        limits: &'a Limits,
    ) -> BeamSearch<'a> {
        let focus = match (self.focus, self.direction) {
            (Focus::Centre, _) => puzzle.board().full(),
            (Focus::End, Direction::Forwards) => end,
            (Focus::End, Direction::Backwards) => puzzle.problem().vacancies(),
        };
        BeamSearch {
            heuristic: Heuristic::new(puzzle.board(), focus, self.compactness),
            width,
            salt,
            limits,
        }
    }
}

impl From<Line> for Attempt {
    fn from(line: Line) -> Self {
        if line.is_wanted {
            Self::Won(line.moves)
        } else if line.is_exhaustive {
            Self::Exhausted
        } else {
            Self::Undecided
        }
    }
}

fn search_backwards(search: &BeamSearch<'_>, puzzle: &Puzzle, end: Position) -> Result<Attempt> {
    let start = puzzle.board().complement(end);
    let wanted = puzzle.problem().vacancies();
    let mut line = search.run(start, |at| at == wanted)?;
    if line.is_wanted {
        line.moves.reverse();
        Ok(Attempt::Won(line.moves))
    } else {
        // Even an exhaustive search has ruled out only one end. Proofs are left to the others.
        Ok(Attempt::Undecided)
    }
}

/// A beam would drop most dead ends as soon as it met them, so it stops short, and tries every way on.
fn search_widely(search: &BeamSearch<'_>, puzzle: &Puzzle) -> Result<Attempt> {
    let is_near = |at: Position| at.pegs() <= puzzle.pegs_at_end() + LAST_MOVES;
    let mut line = search.run(puzzle.start(), |at| {
        is_near(at) && way_on(puzzle, at).is_some()
    })?;
    let reached = line
        .moves
        .iter()
        .copied()
        .fold(puzzle.start(), Position::after);
    if line.is_wanted {
        line.moves
            .extend(way_on(puzzle, reached).into_iter().flatten().rev());
    }
    Ok(line.into())
}

/// The moves of a win from `position`, the last first.
fn way_on(puzzle: &Puzzle, position: Position) -> Option<Vec<Jump>> {
    if position.pegs() <= puzzle.pegs_at_end() {
        return puzzle.is_won(position).then(Vec::new);
    }
    puzzle.board().moves(position).find_map(|jump| {
        let mut moves = way_on(puzzle, position.after(jump))?;
        moves.push(jump);
        Some(moves)
    })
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
                    let puzzle = Puzzle::from(problem.clone());
                    let ends = puzzle.ends();
                    let round =
                        |round| try_beams(&puzzle, ends.as_deref(), round, seed as u64, &limits);
                    let mut attempts = (0..WIDTHS.len()).map(|index| round(index).unwrap());
                    let attempt = attempts.find(|attempt| *attempt != Attempt::Undecided);
                    assert_wins(&problem, attempt.unwrap());
                }
            }
        }
    }

    #[test]
    fn every_strategy_wins_when_wide_enough_but_only_forwards_proves_a_loss() {
        const WIDER_THAN_ANY_LEVEL: usize = 4096;
        let attempt = |strategy: Strategy, problem: &Problem| {
            let goal = Position::only(problem.goal().unwrap());
            strategy
                .attempt(
                    &problem.clone().into(),
                    goal,
                    WIDER_THAN_ANY_LEVEL,
                    0,
                    Limits::none(),
                )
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
