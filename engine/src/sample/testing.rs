//! Problems that strain the kernels: many holes, many lines, and many moves at once.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;

use super::formulas::FormulaPolicy;
use super::successors::{Extent, Opening};
use crate::bounds;
use crate::game::{Board, Hole, Position, Problem};
use crate::limits::Limits;
use crate::policy::{Dice, Schedule};

/// A small one of the positions that have this chance at least.
pub(super) fn opening(
    schedule: &Schedule<'_>,
    policy: &FormulaPolicy,
    least_chance: f64,
) -> Opening {
    let extent = Extent {
        least_chance,
        most_positions: 100,
        most_moves: policy.moves(),
    };
    Opening::new(schedule, &extent, Limits::none()).unwrap()
}

/// `triangle15` or a diagonal `11x11`. The start is nearly full, or has a few pegs in the highest
/// holes, and the goal is among those.
pub fn any_large_problem() -> impl Strategy<Value = Problem> {
    let drawing = "ooooooooooo\n".repeat(10) + "oooooooooo.";
    let (diagonal, _) = Board::from_drawing("full", "diagonal", &drawing).unwrap();
    let triangle = Problem::parse("triangle15", "1", "any").unwrap();
    let boards = select(vec![diagonal, triangle.board().clone()]);
    (boards, select(&[6, 14, 40, 120][..]), any::<u64>()).prop_map(|(board, highest, seed)| {
        let mut dice = Dice::new(seed, 0);
        let holes: Vec<Hole> = board.holes().skip(board.size() - highest).collect();
        let goal = holes[dice.below(highest)];
        let pegs = holes[1..highest - 1]
            .iter()
            .copied()
            .filter(|_| dice.below(5) > 0);
        let start: Position = pegs.chain([holes[highest - 1]]).collect();
        Problem::new(board, start, Some(goal)).unwrap()
    })
}

/// The most holes, and so many random `lines`. Half of those allow a jump at the start.
pub fn crowded_problem(lines: usize, seed: u64) -> Problem {
    const PEGS: usize = 88;
    let mut dice = Dice::new(seed, 0);
    let mut listed = BTreeSet::new();
    while listed.len() < lines {
        let first = 1 + dice.below(PEGS);
        let middle = 1 + dice.below(PEGS);
        let last = match listed.len() % 2 {
            0 => PEGS + 1 + listed.len() / 2 % (bounds::HOLES - PEGS),
            _ => 1 + listed.len() / 2 % PEGS,
        };
        if first != last && middle != first && middle != last {
            listed.insert(vec![first.min(last), middle, first.max(last)]);
        }
    }
    let listed: Vec<Vec<usize>> = listed.into_iter().collect();
    let board = Board::from_lines("crowded", &listed, None).unwrap();
    let start = board.holes().take(PEGS).collect();
    Problem::new(board, start, None).unwrap()
}

/// A graph whose hole 3 has 35 neighbours. The one move at the start lands there, and has 306 replies.
pub fn hub_problem() -> Problem {
    let mut edges = vec![[1, 2], [2, 3]];
    edges.extend((4..38).map(|leaf| [3, leaf]));
    let board = Board::from_edges("hub", &edges, None).unwrap();
    let has_peg = |hole: &Hole| hole.number() == 1 || hole.number().is_multiple_of(2);
    let start = board.holes().filter(has_peg).collect();
    Problem::new(board, start, None).unwrap()
}
