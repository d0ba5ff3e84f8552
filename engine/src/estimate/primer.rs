//! A first guide, from games played backwards from the goal.
//!
//! A pilot that goes forwards learns only of the wins that it meets, and may settle on one narrow way
//! to win. Undoing jumps from the goal meets all the ways, and comes to each position about in
//! proportion to its worth. The guide learns to prefer such a position to the same with one peg
//! moved at random, which fits it to their distribution by pseudo-likelihood.

use super::guide::{Guide, rough_exp2, stage};
use super::step::Walker;
use crate::error::Result;
use crate::game::{Board, Position};
use crate::policy::Dice;

/// How often the games go back from the goal.
const PASSES: usize = 8;
/// The altered positions that each true one is compared with.
const COMPARISONS: usize = 2;
/// The size of AdaGrad's steps.
const LEARNING_RATE: f32 = 0.2;

/// A guide that has learnt from so many `games` in each pass.
pub fn first_guide(walker: &Walker<'_>, games: u64, dice: &mut Dice) -> Result<Guide> {
    let board = walker.problem.board();
    let windows = &walker.windows;
    let mut guide = Guide::blank(walker);
    let mut squares = guide.tables.clone();
    let mut entries = Vec::new();
    for _ in 0..PASSES {
        let mut positions: Vec<Position> = walker.finishes.holes().map(Position::only).collect();
        for pegs in 2..walker.problem.start().pegs() {
            walker.limits.progress.check_running()?;
            positions = earlier(walker, &positions, games, dice);
            let table = &mut guide.tables[stage(pegs)];
            let squares = &mut squares[stage(pegs)];
            for &position in positions.iter().flat_map(|at| [at; COMPARISONS]) {
                let other = with_peg_moved(board, position, dice);
                let lead = windows.sum(table, position) - windows.sum(table, other);
                let surprise = (1.0 / (1.0 + rough_exp2(lead))) as f32;

                entries.clear();
                windows.each_entry(position, |entry| entries.push(entry));
                windows.each_entry(other, |entry| entries.push(entry));
                let (ours, others) = entries.split_at(entries.len() / 2);
                for (&ours, &others) in ours.iter().zip(others).filter(|(a, b)| a != b) {
                    for (entry, gradient) in [(ours, surprise), (others, -surprise)] {
                        squares[entry] += gradient * gradient;
                        table[entry] += LEARNING_RATE * gradient / (1.0 + squares[entry]).sqrt();
                    }
                }
            }
        }
    }
    Ok(guide)
}

/// About so many `games`, one jump before `positions`, in a random order.
fn earlier(
    walker: &Walker<'_>,
    positions: &[Position],
    games: u64,
    dice: &mut Dice,
) -> Vec<Position> {
    let board = walker.problem.board();
    let mut parents = Vec::new();
    for &position in positions {
        // A jump can be undone where it could be made with pegs and gaps exchanged.
        let gaps = board.complement(position);
        for jump in board.moves(gaps) {
            let parent = board.complement(gaps.after(jump));
            let share = if walker.counts_games() {
                1.0
            } else {
                // Random play stands in for the policy, which may know only its own games.
                1.0 / board.count_moves(parent) as f64
            };
            parents.push((parent, share));
        }
    }
    let total: f64 = parents.iter().map(|&(_, share)| share).sum();
    let mut chosen = Vec::new();
    let mut since_tooth = dice.fraction();
    for (parent, share) in parents {
        since_tooth += share * games as f64 / total;
        while since_tooth >= 1.0 {
            since_tooth -= 1.0;
            chosen.push(parent);
        }
    }
    shuffle(&mut chosen, dice);
    chosen
}

fn with_peg_moved(board: &Board, position: Position, dice: &mut Dice) -> Position {
    let mut one_of = |holes: Position| -> Position {
        let skipped = dice.below(holes.pegs());
        holes.holes().skip(skipped).take(1).collect()
    };
    let peg = one_of(position);
    let gap = one_of(board.complement(position));
    position.without(peg).union(gap)
}

pub fn shuffle<T>(items: &mut [T], dice: &mut Dice) {
    for last in (1..items.len()).rev() {
        items.swap(last, dice.below(last + 1));
    }
}
