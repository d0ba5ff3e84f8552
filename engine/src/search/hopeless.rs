//! Telling quickly that a problem cannot be won.

use super::portfolio::{self, Attempt};
use super::solve::SEED;
use crate::error::{ErrorKind, Result};
use crate::exact::Meeting;
use crate::game::{Position, Problem, Puzzle};
use crate::limits::Limits;
use crate::pagoda::Pagoda;

/// With more pegs than this, a walk is too seldom short to be worth trying.
const MOST_PEGS_WALKED: usize = 32;
/// The rounds of beams that come before a walk, and the positions that it may meet.
const ROUNDS: usize = 2;
const POSITIONS: u64 = 1_000_000;

/// Whether position class, a pagoda function or a short search proves that `problem` has no win.
/// A search that is out of positions or of memory proves nothing.
pub fn is_hopeless(problem: &Problem, limits: &Limits) -> Result<bool> {
    let finishes = problem.possible_finishes();
    if finishes.is_empty() {
        return Ok(true);
    }
    let ends: Vec<Position> = finishes.holes().map(Position::only).collect();
    match search(problem, &ends, &limits.without_progress()) {
        Err(error) if error.kind() != ErrorKind::Interrupted => Ok(false),
        outcome => outcome,
    }
}

fn search(problem: &Problem, ends: &[Position], limits: &Limits) -> Result<bool> {
    let puzzle = Puzzle::from(problem.clone());
    let start = problem.start();
    for round in 0..ROUNDS {
        match portfolio::try_beams(&puzzle, Some(ends), round, SEED, limits)? {
            Attempt::Won(_) => return Ok(false),
            Attempt::Exhausted => return Ok(true),
            Attempt::Undecided => {}
        }
    }
    if Pagoda::separating(problem.board(), start, ends).is_some() {
        return Ok(true);
    }
    if start.pegs() > MOST_PEGS_WALKED {
        return Ok(false);
    }
    let mut meeting = Meeting::new(problem, &[start], ends, limits)?;
    Ok(meeting.advance(POSITIONS)? && meeting.line()?.is_none())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::exact::{Tablebase, WIN};
    use crate::game::testing::{any_problem, seeded};

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_small_problem_is_hopeless_exactly_if_it_has_no_win(problem in any_problem(4, 4)) {
            let limits = Limits::default();
            let best = Tablebase::new(&problem, &limits).unwrap().best(problem.start());
            prop_assert_eq!(is_hopeless(&problem, &limits).unwrap(), best != Some(WIN));
        }
    }
}
