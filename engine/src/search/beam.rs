//! Beam search: a breadth-first search in which each level keeps only its most compact positions.

use rustc_hash::FxHashSet;

use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Board, Hole, Jump, Position, Symmetry};
use crate::limits::{Charged, Limits};
use crate::policy::{Dice, Planner, Player, Policy, Seed, Turn};

/// So many positions are expanded between two looks at whether to stop.
const PARENTS_BETWEEN_CHECKS: usize = 256;
/// A level that is being gathered is cut down to the width once it is so many times as wide.
const WIDTHS_BEFORE_CUT: usize = 4;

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
    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Planner::boxed(|turn: &Turn<'_>, dice: &mut Dice| {
            self.plan(turn, dice)
        }))
    }

    /// A position costs as much as its images, and the salt breaks ties at random.
    fn has_symmetry(&self, _: &Symmetry) -> bool {
        true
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
    /// These two lead to dead ends.
    pub const INDIFFERENT: Self = Self {
        distance: 0.0,
        pairs: 0.0,
    };
    pub const SCATTERED: Self = Self {
        distance: 0.0,
        pairs: -2.0,
    };
    pub const MOSTLY_PAIRS: Self = Self {
        distance: 0.25,
        pairs: 2.0,
    };
}

/// The cost of a position: high if its pegs are far from a focus, or apart from each other.
pub struct Heuristic<'a> {
    board: &'a Board,
    pair_bonus: i32,
    /// By jump.
    effects: Vec<Effect>,
}

/// What one jump does to the cost of a position.
struct Effect {
    /// The change in what the pegs cost where they stand.
    peg_cost: i32,
    /// The other holes where a peg gains a neighbour, loses at least one, and loses two.
    joined: Position,
    parted: Position,
    parted_twice: Position,
}

impl Effect {
    fn new(board: &Board, jump: Jump, peg_costs: &[i32]) -> Self {
        let own = Position::from_bits(jump.flips());
        let holes = [jump.from, jump.over, jump.to];
        let [from, over, to] = holes.map(|hole| board.neighbours(hole).without(own));
        let cost_in = |hole: Hole| peg_costs[hole.index()];
        Self {
            peg_cost: cost_in(jump.to) - cost_in(jump.from) - cost_in(jump.over),
            joined: to,
            parted: from.union(over),
            parted_twice: from.intersection(over),
        }
    }
}

impl<'a> Heuristic<'a> {
    /// Costs are whole numbers of twelfths, so that they add up exactly in any order.
    const SCALE: f64 = 12.0;

    /// Distances are from the centre of gravity of `focus`.
    pub fn new(board: &'a Board, focus: Position, weights: Compactness) -> Self {
        let peg_costs = Self::peg_costs(board, focus, weights);
        let effect = |&jump: &Jump| Effect::new(board, jump, &peg_costs);
        Self {
            board,
            effects: board.jumps().iter().map(effect).collect(),
            pair_bonus: (Self::SCALE * weights.pairs) as i32,
        }
    }

    /// By hole.
    fn peg_costs(board: &Board, focus: Position, weights: Compactness) -> Vec<i32> {
        let cost = |hole| Self::SCALE * weights.distance * board.squared_distance(hole, focus);
        let costs = board.holes().map(|hole| cost(hole).round() as i32);
        costs.collect()
    }

    /// What a jump adds to the cost of `position`. The pair that it jumps with is left out: every
    /// jump loses that one, so it changes no ranking within a level.
    #[inline(always)]
    fn change(&self, position: Position, effect: &Effect) -> i32 {
        let count = |holes: Position| position.intersection(holes).pegs() as i32;
        let lost = count(effect.parted) + count(effect.parted_twice);
        effect.peg_cost - self.pair_bonus * (count(effect.joined) - lost)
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
    step: Step,
}

/// The last move to a node. It is all that is kept of the earlier levels.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(2))]
struct Step {
    /// The place, in the level before, of the node that made it.
    parent: u32,
    /// Its place among the board's jumps.
    jump: u16,
}

/// Positions are ranked by their cost, and then by a hash, which up to 64 holes no two of them share.
type Rank = (i32, u64);

/// The next level as it is gathered, in buffers that are used again.
#[derive(Default)]
struct Candidates {
    nodes: Charged<Vec<Node>>,
    /// The positions of `nodes`.
    seen: Charged<FxHashSet<Position>>,
    /// The best rank that has been dropped from this level. Nothing from there on can make it.
    cutoff: Option<Rank>,
}

impl BeamSearch<'_> {
    /// Searches from `start` until a position `is_wanted`, or no position in the beam has a move.
    pub fn run(&self, start: Position, is_wanted: impl Fn(Position) -> bool) -> Result<Line> {
        let root = Node {
            position: start,
            cost: 0,
            step: Step::default(),
        };
        let mut level = Charged::<Vec<Node>>::default();
        level.make_room(1, self.limits)?;
        level.push(root);
        let mut steps = Vec::new();
        let mut is_exhaustive = true;
        let mut next = Candidates::default();
        let wanted = loop {
            if let Some(place) = level.iter().position(|node| is_wanted(node.position)) {
                break Some(place);
            }
            self.expand(&level, &mut next)?;
            if next.nodes.is_empty() {
                break None;
            }
            self.cut_to_width(&mut next);
            if next.cutoff.is_some() {
                is_exhaustive = false;
            }
            // The order decides which parent a position is credited to, so it must not be left to
            // the standard library.
            next.nodes.sort_unstable_by_key(|node| self.rank(node));
            steps.push(self.steps_to(&next.nodes)?);
            level.clear();
            level.make_room(next.nodes.len(), self.limits)?;
            level.extend_from_slice(&next.nodes);
        };
        Ok(Line {
            moves: self.trace_back(&steps, wanted.unwrap_or(0)),
            is_wanted: wanted.is_some(),
            is_exhaustive,
        })
    }

    fn steps_to(&self, nodes: &[Node]) -> Result<Charged<Vec<Step>>> {
        let mut steps = Charged::<Vec<Step>>::default();
        steps.make_room(nodes.len(), self.limits)?;
        steps.extend(nodes.iter().map(|node| node.step));
        Ok(steps)
    }

    /// Fills `next` with the positions one move on from `level`, each by its first parent, but for
    /// some that are sure to be dropped.
    fn expand(&self, level: &[Node], next: &mut Candidates) -> Result<()> {
        let cpu = Cpu::chosen()?;
        let most_moves = self.heuristic.board.lines().count();
        next.nodes.clear();
        next.seen.clear();
        next.cutoff = None;
        for (place, parent) in level.iter().enumerate() {
            if place.is_multiple_of(PARENTS_BETWEEN_CHECKS) {
                self.limits.progress.check_running()?;
            }
            if next.nodes.len() >= WIDTHS_BEFORE_CUT * self.width {
                // A position costs the same by any way, so the cutoff keeps dropped ones out.
                self.cut_to_width(next);
                next.seen.clear();
                next.seen
                    .extend(next.nodes.iter().map(|node| node.position));
            }
            next.nodes.make_room(most_moves, self.limits)?;
            next.seen.make_room(most_moves, self.limits)?;
            cpu.run(
                #[inline(always)]
                || self.add_children(parent, place, next),
            );
        }
        Ok(())
    }

    #[inline(always)]
    fn add_children(&self, parent: &Node, place: usize, next: &mut Candidates) {
        let lines = self.heuristic.board.lines();
        for index in lines.legal(parent.position) {
            let effect = &self.heuristic.effects[index];
            let child = Node {
                position: lines.after_jump(index, parent.position),
                cost: parent.cost + self.heuristic.change(parent.position, effect),
                step: Step {
                    parent: place as u32,
                    jump: index as u16,
                },
            };
            let has_a_chance = next.cutoff.is_none_or(|cutoff| self.rank(&child) < cutoff);
            if has_a_chance && next.seen.insert(child.position) {
                next.nodes.push(child);
            }
        }
    }

    #[inline]
    fn rank(&self, node: &Node) -> Rank {
        (node.cost, Seed::mix(node.position.digest() ^ self.salt))
    }

    fn cut_to_width(&self, next: &mut Candidates) {
        if next.nodes.len() > self.width {
            next.nodes
                .select_nth_unstable_by_key(self.width, |node| self.rank(node));
            next.cutoff = Some(self.rank(&next.nodes[self.width]));
            next.nodes.truncate(self.width);
        }
    }

    /// The moves to the node at `place` in the last level.
    fn trace_back(&self, steps: &[Charged<Vec<Step>>], mut place: usize) -> Vec<Jump> {
        let jumps = &self.heuristic.board.lines().jumps;
        let mut moves = Vec::new();
        for level in steps.iter().rev() {
            let step = level[place];
            moves.push(jumps[usize::from(step.jump)]);
            place = step.parent as usize;
        }
        moves.reverse();
        moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ErrorKind, Problem, play_within};

    #[test]
    fn a_beam_is_charged_for_the_positions_that_it_holds() {
        let limits = Limits::default().with_memory(1 << 20);
        let one_game = |board| {
            let problem = Problem::parse(board, "1", "any").unwrap();
            play_within(&problem, &Beam { width: 1_000_000 }, 1, 0, &limits)
        };
        assert_eq!(one_game("triangle").unwrap().wins(), 1);
        let error = one_game("english").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    }

    fn plain_cost(heuristic: &Heuristic<'_>, peg_costs: &[i32], position: Position) -> i32 {
        let mut cost = 0;
        let mut ends_of_pairs = 0;
        for hole in position.holes() {
            cost += peg_costs[hole.index()];
            let neighbours = heuristic.board.neighbours(hole);
            ends_of_pairs += neighbours.intersection(position).pegs() as i32;
        }
        cost - heuristic.pair_bonus * ends_of_pairs / 2
    }

    /// The line of a search that gathers each level whole, and only then cuts it. Its heuristic is
    /// balanced, with the focus on `start`.
    fn plain_line(search: &BeamSearch<'_>, start: Position) -> Vec<Jump> {
        let peg_costs = Heuristic::peg_costs(search.heuristic.board, start, Compactness::BALANCED);
        let mut level = vec![(0, start, Vec::new())];
        loop {
            let mut seen = FxHashSet::default();
            let mut next = Vec::new();
            for (_, position, moves) in &level {
                for jump in search.heuristic.board.moves(*position) {
                    if seen.insert(position.after(jump)) {
                        let cost = plain_cost(&search.heuristic, &peg_costs, position.after(jump));
                        next.push((cost, position.after(jump), [moves, &[jump][..]].concat()));
                    }
                }
            }
            if next.is_empty() {
                return level.swap_remove(0).2;
            }
            next.sort_by_key(|(cost, end, _)| (*cost, Seed::mix(end.digest() ^ search.salt)));
            next.truncate(search.width);
            level = next;
        }
    }

    #[test]
    fn cutting_a_level_early_changes_no_line() {
        let (diagonal, _) = Board::from_drawing("d", "diagonal", &"ooooo\n".repeat(5)).unwrap();
        let named = ["english", "triangle7"].map(|name| Board::named(name).unwrap());
        for board in named.iter().chain([&diagonal]) {
            let start = board.complement(board.hole_set("5").unwrap());
            for width in [1, 2, 7, 40] {
                let search = BeamSearch {
                    heuristic: Heuristic::new(board, start, Compactness::BALANCED),
                    width,
                    salt: width as u64,
                    limits: Limits::none(),
                };
                let line = search.run(start, |_| false).unwrap();
                assert_eq!(line.moves, plain_line(&search, start), "{width}");
            }
        }
    }
}
