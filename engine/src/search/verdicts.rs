//! What can still be made of each of several positions, which are one move from a puzzle's start.

use rayon::prelude::*;

use super::portfolio::{self, Attempt};
use super::solve::{MANY_HOLES, SEED, Verdict, find_win, positions_to_walk};
use crate::error::Result;
use crate::exact::Meeting;
use crate::game::{Position, Puzzle};
use crate::limits::Limits;

/// The rounds of beams that are worth trying on a board where a walk is quick.
const USUAL_ROUNDS: usize = 3;

/// So many rounds of beams are tried on each position, before one walk settles all the rest.
pub fn rounds(puzzle: &Puzzle) -> usize {
    if puzzle.board().size() > MANY_HOLES {
        portfolio::widths(puzzle).len()
    } else {
        USUAL_ROUNDS
    }
}

/// Whether each of `positions` can be won.
pub fn can_win(
    puzzle: &Puzzle,
    positions: &[Position],
    rounds: usize,
    limits: &Limits,
) -> Result<Vec<bool>> {
    let Some(ends) = puzzle.ends() else {
        let wins = |&position| {
            let verdict = find_win(&puzzle.continued_from(position), limits)?;
            Ok(matches!(verdict, Verdict::Won(_)))
        };
        return positions.iter().map(wins).collect();
    };
    let mut won = Vec::new();
    let mut undecided = positions.to_vec();
    if ends.is_empty() {
        undecided.clear();
    }
    for round in 0..=rounds {
        let mut most_positions = u64::MAX;
        if round < rounds {
            won.extend(win_by_beams(puzzle, &mut undecided, &ends, round, limits)?);
            let width = portfolio::widths(puzzle)[round];
            most_positions = undecided.len() as u64 * positions_to_walk(puzzle, width);
        }
        if undecided.is_empty() {
            break;
        }
        let length = undecided[0].pegs().saturating_sub(puzzle.pegs_at_end());
        let task = format!("judging moves, {puzzle}");
        limits.progress.begin(&task, length as u64);
        let mut meeting = Meeting::new(puzzle.problem(), &undecided, &ends, limits)?;
        if meeting.advance(most_positions)? {
            if let Some(winnable) = meeting.into_winnable()? {
                undecided.retain(|&position| winnable.has_start(position));
                won.extend(undecided);
            }
            break;
        }
    }
    let is_won = |position| won.contains(position);
    Ok(positions.iter().map(is_won).collect())
}

/// The positions that one round of beams wins. Those, and any that it proves lost, leave `undecided`.
fn win_by_beams(
    puzzle: &Puzzle,
    undecided: &mut Vec<Position>,
    ends: &[Position],
    round: usize,
    limits: &Limits,
) -> Result<Vec<Position>> {
    let tried = std::mem::take(undecided);
    let attempt = |&position: &Position| {
        let later = puzzle.continued_from(position);
        portfolio::try_beams(&later, Some(ends), round, SEED, limits)
    };
    let attempts: Vec<Attempt> = tried.par_iter().map(attempt).collect::<Result<_>>()?;
    let mut won = Vec::new();
    for (position, attempt) in tried.into_iter().zip(attempts) {
        match attempt {
            Attempt::Won(_) => won.push(position),
            Attempt::Undecided => undecided.push(position),
            Attempt::Exhausted => {}
        }
    }
    Ok(won)
}

/// The fewest pegs that each of `positions` can leave, given which of them `wins`.
pub fn fewest_pegs(
    puzzle: &Puzzle,
    positions: &[Position],
    wins: &[bool],
    rounds: usize,
    limits: &Limits,
) -> Result<Vec<usize>> {
    let found_so_far = |(&position, &wins): (&Position, &bool)| {
        if wins && puzzle.pegs_at_end() == 1 {
            return Ok(1);
        }
        let line = portfolio::longest_line(&puzzle.problem().continued_from(position), limits)?;
        Ok(position.pegs() - line.len())
    };
    let mut fewest: Vec<usize> = positions
        .par_iter()
        .zip(wins)
        .map(found_so_far)
        .collect::<Result<_>>()?;

    // Each position tries for one peg less than it has been brought to, until it fails.
    let least_to_try = if puzzle.is_won_by_any_peg() { 2 } else { 1 };
    for pegs in (least_to_try..fewest.iter().copied().max().unwrap_or(0)).rev() {
        let places: Vec<usize> = (0..fewest.len())
            .filter(|&place| fewest[place] == pegs + 1)
            .collect();
        if places.is_empty() {
            continue;
        }
        let trying: Vec<Position> = places.iter().map(|&place| positions[place]).collect();
        let successes = can_win(&puzzle.down_to(pegs), &trying, rounds, limits)?;
        for (place, succeeds) in places.into_iter().zip(successes) {
            if succeeds {
                fewest[place] = pegs;
            }
        }
    }
    Ok(fewest)
}
