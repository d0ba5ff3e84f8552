//! Beam search: each level keeps only its most compact positions.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::game::{Board, Hole, Jump, Position, Problem};
use crate::limits::Limits;
use crate::policy::{Dice, Planner, Player, Policy, Seed, Turn};

/// Plays the best line that a beam of this width finds.
pub struct Beam {
    pub width: usize,
}

impl Policy for Beam {
    fn prepare(&self, _: &Problem, limits: &Limits) -> Result<()> {
        limits
            .reserve(self.width * Guide::BYTES * rayon::current_num_threads())
            .map(drop)
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Planner::boxed(|turn: &Turn<'_>, dice: &mut Dice| {
            let problem = turn.problem;
            let towards = problem
                .goal()
                .map_or(problem.board().holes().collect(), |goal| {
                    Position(goal.bit())
                });
            let guide = Guide::new(problem.board(), towards, 1.0, 2.0);
            guide
                .search(turn.position, self.width, dice.bits(), |end| {
                    problem.is_won(end)
                })
                .moves
        }))
    }
}

/// A measure of how scattered a position is, which a move changes by a sum over its three holes.
pub struct Guide<'a> {
    board: &'a Board,
    /// The cost of a peg in each hole, and of each side that it has in common with no other peg.
    of_hole: Vec<i32>,
    of_side: i32,
}

/// The longest line that a search found, which ends as wanted if any does.
pub struct Line {
    pub moves: Vec<Jump>,
    pub is_wanted: bool,
    /// The beam dropped nothing, so that it has seen every position.
    pub is_exhaustive: bool,
}

#[derive(Clone, Copy)]
struct Step {
    position: Position,
    cost: i32,
    parent: u32,
    jump: u16,
}

impl<'a> Guide<'a> {
    /// Bytes that a search takes for each unit of its width, at most.
    pub const BYTES: usize = 3000;

    /// Charges a peg for its squared `distance` from the centre of `towards`, and for its `sides`.
    pub fn new(board: &'a Board, towards: Position, distance: f64, sides: f64) -> Self {
        const UNIT: f64 = 12.0;
        let of_hole = board
            .holes()
            .map(|hole| (UNIT * distance * board.squared_distance(hole, towards)).round() as i32);
        Self {
            board,
            of_hole: of_hole.collect(),
            of_side: (UNIT * sides) as i32,
        }
    }

    fn change(&self, position: Position, jump: Jump) -> i32 {
        let others = position.0 & !jump.takes();
        let of = |hole: Hole| {
            self.of_hole[hole.index()]
                - self.of_side * (self.board.neighbours(hole).0 & others).count_ones() as i32
        };
        of(jump.to) - of(jump.from) - of(jump.over)
    }

    /// Searches from `start`. Ties are broken by a hash with `salt`, never by the order of moves.
    pub fn search(
        &self,
        start: Position,
        width: usize,
        salt: u64,
        is_wanted: impl Fn(Position) -> bool,
    ) -> Line {
        let lines = self.board.lines();
        let rank = |step: &Step| (step.cost, Seed::mix(step.position.0 ^ salt));
        let mut levels = vec![vec![Step {
            position: start,
            cost: 0,
            parent: 0,
            jump: 0,
        }]];
        let (mut seen, mut next, mut is_exhaustive) = (FxHashSet::default(), Vec::new(), true);
        let wanted = loop {
            let level = &levels[levels.len() - 1];
            if let Some(wanted) = level.iter().position(|step| is_wanted(step.position)) {
                break Some(wanted);
            }
            seen.clear();
            next.clear();
            for (parent, &Step { position, cost, .. }) in level.iter().enumerate() {
                lines.legal(position).for_each(|index| {
                    let jump = lines.jumps[index];
                    if seen.insert(position.after(jump)) {
                        let cost = cost + self.change(position, jump);
                        next.push(Step {
                            position: position.after(jump),
                            cost,
                            parent: parent as u32,
                            jump: index as u16,
                        });
                    }
                });
            }
            if next.is_empty() {
                break None;
            }
            if next.len() > width {
                next.select_nth_unstable_by_key(width, rank);
                next.truncate(width);
                is_exhaustive = false;
            }
            // The order decides which parent a position is credited to, so it must not be left
            // to the standard library.
            next.sort_unstable_by_key(rank);
            levels.push(next.clone());
        };
        let mut at = wanted.unwrap_or(0);
        let back = levels[1..].iter().rev().map(|level| {
            let step = level[at];
            at = step.parent as usize;
            lines.jumps[usize::from(step.jump)]
        });
        let mut moves: Vec<Jump> = back.collect();
        moves.reverse();
        Line {
            moves,
            is_wanted: wanted.is_some(),
            is_exhaustive,
        }
    }
}
