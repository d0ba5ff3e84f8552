//! Beam search: a breadth-first search in which each level keeps only its most compact positions.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::game::{Board, Hole, Jump, Position, Problem};
use crate::limits::Limits;
use crate::policy::{Dice, Planner, Player, Policy, Seed, Turn};

/// Bytes that a search takes for each unit of its width, at most.
pub const BYTES_PER_WIDTH: usize = 3000;
/// So many positions are expanded between two looks at whether to stop.
const PARENTS_BETWEEN_CHECKS: usize = 256;

/// Plays the best line that a beam of this width finds.
pub struct Beam {
    pub width: usize,
}

impl Beam {
    fn plan(&self, turn: &Turn<'_>, dice: &mut Dice) -> Result<Vec<Jump>> {
        let problem = turn.problem;
        let focus = match problem.goal() {
            Some(goal) => Position::only(goal),
            None => problem.board().holes().collect(),
        };
        let search = BeamSearch {
            heuristic: Heuristic::new(problem.board(), focus, Compactness::BALANCED),
            width: self.width,
            salt: dice.bits(),
            limits: turn.limits,
        };
        let line = search.run(turn.position, |end| problem.is_won(end))?;
        Ok(line.moves)
    }
}

impl Policy for Beam {
    /// Only checks that every thread has room for a search.
    fn prepare(&self, _: &Problem, limits: &Limits) -> Result<()> {
        limits.reserve(self.width * BYTES_PER_WIDTH * rayon::current_num_threads())?;
        Ok(())
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Planner::boxed(|turn: &Turn<'_>, dice: &mut Dice| {
            self.plan(turn, dice)
        }))
    }
}

/// How a [`Heuristic`] weighs the two things that make a position compact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compactness {
    /// What a peg costs for each unit of its squared distance from the focus.
    distance: f64,
    /// What each pair of neighbouring pegs takes off the cost.
    pairs: f64,
}

impl Compactness {
    pub const BALANCED: Self = Self {
        distance: 1.0,
        pairs: 2.0,
    };
    pub const DISTANCE_ONLY: Self = Self {
        distance: 1.0,
        pairs: 0.0,
    };
    pub const MOSTLY_PAIRS: Self = Self {
        distance: 0.25,
        pairs: 2.0,
    };
}

/// The cost of a position: high if its pegs are far from a focus, or apart from each other.
pub struct Heuristic<'a> {
    board: &'a Board,
    /// By hole.
    peg_costs: Vec<i32>,
    pair_bonus: i32,
}

impl<'a> Heuristic<'a> {
    /// Costs are whole numbers of twelfths, so that they add up exactly in any order.
    const SCALE: f64 = 12.0;

    /// Distances are from the centre of gravity of `focus`.
    pub fn new(board: &'a Board, focus: Position, weights: Compactness) -> Self {
        let peg_cost = |hole| Self::SCALE * weights.distance * board.squared_distance(hole, focus);
        Self {
            board,
            peg_costs: board
                .holes()
                .map(|hole| peg_cost(hole).round() as i32)
                .collect(),
            pair_bonus: (Self::SCALE * weights.pairs) as i32,
        }
    }

    /// What `jump` adds to the cost of `position`. The pair that it jumps with is left out: every
    /// jump loses that one, so it changes no ranking within a level.
    #[inline]
    fn change(&self, position: Position, jump: Jump) -> i32 {
        let bystanders = position.without(Position::from_iter([jump.from, jump.over]));
        let cost_in = |hole: Hole| {
            let pairs = self.board.neighbours(hole).intersection(bystanders).pegs();
            self.peg_costs[hole.index()] - self.pair_bonus * pairs as i32
        };
        cost_in(jump.to) - cost_in(jump.from) - cost_in(jump.over)
    }
}

/// The settings of one search.
pub struct BeamSearch<'a> {
    pub heuristic: Heuristic<'a>,
    /// The most positions that a level keeps.
    pub width: usize,
    /// Ties are broken by a hash of the position with this, never by the order of moves.
    pub salt: u64,
    pub limits: &'a Limits,
}

/// What a search found.
pub struct Line {
    /// The moves to a wanted position if there was one, else to the best of the deepest level.
    pub moves: Vec<Jump>,
    /// The moves end in a wanted position.
    pub is_wanted: bool,
    /// The beam dropped nothing, so it has missed no position.
    pub is_exhaustive: bool,
}

/// A position in the beam, and how it was reached.
#[derive(Clone, Copy)]
struct Node {
    position: Position,
    /// Relative to the start's.
    cost: i32,
    /// Its place in the level before.
    parent: u32,
    /// Its place among the board's jumps.
    jump: u16,
}

impl BeamSearch<'_> {
    /// Searches from `start` until a position `is_wanted`, or no position in the beam has a move.
    pub fn run(&self, start: Position, is_wanted: impl Fn(Position) -> bool) -> Result<Line> {
        let root = Node {
            position: start,
            cost: 0,
            parent: 0,
            jump: 0,
        };
        let mut levels = vec![vec![root]];
        let mut is_exhaustive = true;
        let mut seen = FxHashSet::default();
        let mut children = Vec::new();
        let wanted = loop {
            let level = &levels[levels.len() - 1];
            if let Some(place) = level.iter().position(|node| is_wanted(node.position)) {
                break Some(place);
            }
            self.expand(level, &mut seen, &mut children)?;
            if children.is_empty() {
                break None;
            }
            if children.len() > self.width {
                is_exhaustive = false;
            }
            self.keep_best(&mut children);
            levels.push(children.clone());
        };
        Ok(Line {
            moves: self.trace_back(&levels, wanted.unwrap_or(0)),
            is_wanted: wanted.is_some(),
            is_exhaustive,
        })
    }

    /// Fills `children` with each position one move on from `level`, by its first parent.
    fn expand(
        &self,
        level: &[Node],
        seen: &mut FxHashSet<Position>,
        children: &mut Vec<Node>,
    ) -> Result<()> {
        let lines = self.heuristic.board.lines();
        seen.clear();
        children.clear();
        for (place, parent) in level.iter().enumerate() {
            if place.is_multiple_of(PARENTS_BETWEEN_CHECKS) {
                self.limits.progress.check_running()?;
            }
            // `for_each` makes plain nested loops of this iterator, which a `for` loop does not.
            lines.legal(parent.position).for_each(|index| {
                let jump = lines.jumps[index];
                let position = parent.position.after(jump);
                if seen.insert(position) {
                    children.push(Node {
                        position,
                        cost: parent.cost + self.heuristic.change(parent.position, jump),
                        parent: place as u32,
                        jump: index as u16,
                    });
                }
            });
        }
        Ok(())
    }

    /// Cuts `nodes` down to the width, the best first.
    fn keep_best(&self, nodes: &mut Vec<Node>) {
        let rank = |node: &Node| (node.cost, Seed::mix(node.position.bits() ^ self.salt));
        if nodes.len() > self.width {
            nodes.select_nth_unstable_by_key(self.width, rank);
            nodes.truncate(self.width);
        }
        // The order decides which parent a position is credited to, so it must not be left to the
        // standard library.
        nodes.sort_unstable_by_key(rank);
    }

    /// The moves to the node at `place` in the last level.
    fn trace_back(&self, levels: &[Vec<Node>], mut place: usize) -> Vec<Jump> {
        let jumps = &self.heuristic.board.lines().jumps;
        let mut moves = Vec::new();
        for level in levels[1..].iter().rev() {
            let node = level[place];
            moves.push(jumps[usize::from(node.jump)]);
            place = node.parent as usize;
        }
        moves.reverse();
        moves
    }
}
