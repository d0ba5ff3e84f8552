//! Choosing the windows for a board, from its distances and symmetries alone.
//!
//! A shape is a window with all its images, which share one table. Each shape is grown hole by hole,
//! so as to bring together holes that are near each other and that earlier shapes have kept apart.
//!
//! No sum over small windows can tell the position class, though that decides where the last peg can
//! end. So if the starts differ in class, half the shapes give a few of their bits to it.

use std::collections::BTreeSet;

use super::tables::Layout;
use crate::game::{Board, Group, Hole, Position, Window};

/// A board gets so many windows, or one for each hole if that is more.
const LEAST_WINDOWS: usize = 48;
/// A board of few symmetries gets fewer windows, since each shape has a table to fill.
const MOST_SHAPES: usize = 16;
/// Those of a hexagon. A graph may have so many that one shape would use up all the windows.
const MOST_SYMMETRIES: usize = 12;
const HOLES_PER_STAGE: usize = 10;
const LEAST_STAGES: usize = 4;
const MOST_STAGES: usize = 8;

pub fn choose(board: &Board, goal: Option<Hole>, starts: &[Position]) -> Layout {
    let group = symmetries(board, goal);
    // A window on all of a small board would learn each position by itself.
    let bits = (2 * board.size()).div_ceil(3).min(Window::MOST_BITS);
    let class_bits = class_bits(board, &group, starts, bits / 4);
    let count = count_shapes(board, &group);
    let with_class = if class_bits.is_empty() { 0 } else { count / 2 };

    let mut shapes = Vec::new();
    for (count, last_bits) in [(count - with_class, &[][..]), (with_class, &class_bits)] {
        let mut pairs = Pairs::new(board);
        for _ in 0..count {
            let holes = pairs.best_shape(board, bits - last_bits.len());
            pairs.note_joined(&holes, &group);
            let own_bits = holes.into_iter().map(Position::only);
            shapes.push(Window {
                bits: own_bits.chain(last_bits.iter().copied()).collect(),
                first: shapes.len() << bits,
            });
        }
    }
    let mut windows = Vec::new();
    for shape in &shapes {
        windows.extend(group.members().iter().map(|symmetry| shape.image(symmetry)));
    }
    let stages = (board.size() / HOLES_PER_STAGE).clamp(LEAST_STAGES, MOST_STAGES);
    Layout::new(board, windows, stages)
}

pub fn count_windows(board: &Board, goal: Option<Hole>) -> usize {
    let group = symmetries(board, goal);
    count_shapes(board, &group) * group.members().len()
}

fn count_shapes(board: &Board, group: &Group) -> usize {
    let windows = board.size().max(LEAST_WINDOWS);
    windows.div_ceil(group.members().len()).min(MOST_SHAPES)
}

/// Those that keep the goal in place, and as many other holes as it takes to leave few enough.
fn symmetries(board: &Board, goal: Option<Hole>) -> Group {
    let keeping = |group: &Group, hole| group.subgroup(|symmetry| symmetry.of_hole(hole) == hole);
    let mut group = match goal {
        Some(goal) => keeping(board.group(), goal),
        None => board.group().clone(),
    };
    for hole in board.holes() {
        if group.members().len() > MOST_SYMMETRIES {
            group = keeping(&group, hole);
        }
    }
    group
}

/// At most `most` sets of holes whose parities no jump changes, and which tell apart the classes of
/// the `starts` and their images.
fn class_bits(board: &Board, group: &Group, starts: &[Position], most: usize) -> Vec<Position> {
    let mut classes = BTreeSet::new();
    for symmetry in group.members() {
        classes.extend(starts.iter().map(|&start| board.class(symmetry.of(start))));
    }
    let count_told_apart = |mask: u128| {
        let seen: BTreeSet<u128> = classes.iter().map(|class| class & mask).collect();
        seen.len()
    };
    let mut mask = 0;
    let mut chosen = Vec::new();
    for bit in board.holes().map(Hole::bit) {
        if chosen.len() < most && count_told_apart(mask | bit) > count_told_apart(mask) {
            mask |= bit;
            // The class of a position is the XOR of those of its pegs.
            let flips_bit = |&hole: &Hole| board.class(Position::only(hole)) & bit != 0;
            chosen.push(board.holes().filter(flips_bit).collect());
        }
    }
    chosen
}

/// For every two holes, what it is worth to have them in one more window.
struct Pairs {
    squared_distances: Vec<Vec<f64>>,
    /// The windows that hold both.
    joined: Vec<Vec<u32>>,
}

impl Pairs {
    fn new(board: &Board) -> Self {
        let distances_from = |hole| {
            let distance = |other| board.squared_distance(other, Position::only(hole));
            board.holes().map(distance).collect()
        };
        Self {
            squared_distances: board.holes().map(distances_from).collect(),
            joined: vec![vec![0; board.size()]; board.size()],
        }
    }

    fn worth(&self, one: Hole, other: Hole) -> f64 {
        let (one, other) = (one.index(), other.index());
        1.0 / (self.squared_distances[one][other] * f64::from(1 + self.joined[one][other]))
    }

    fn best_shape(&self, board: &Board, size: usize) -> Vec<Hole> {
        let grown = board.holes().map(|seed| self.grow(board, seed, size));
        let best = grown.max_by(|one, other| one.worth.total_cmp(&other.worth));
        best.map_or_else(Vec::new, |shape| shape.holes)
    }

    /// Adds to `seed` whichever hole gains most, until there are `size`.
    fn grow(&self, board: &Board, seed: Hole, size: usize) -> Grown {
        let mut shape = Grown {
            holes: vec![seed],
            worth: 0.0,
        };
        let others = board.holes().filter(|&hole| hole != seed);
        let mut gains: Vec<(Hole, f64)> =
            others.map(|hole| (hole, self.worth(seed, hole))).collect();
        while shape.holes.len() < size {
            let best =
                (0..gains.len()).max_by(|&one, &other| gains[one].1.total_cmp(&gains[other].1));
            let Some(best) = best else { break };
            let (added, gain) = gains.swap_remove(best);
            shape.holes.push(added);
            shape.worth += gain;
            for (hole, gain) in &mut gains {
                *gain += self.worth(added, *hole);
            }
        }
        shape
    }

    fn note_joined(&mut self, holes: &[Hole], group: &Group) {
        for symmetry in group.members() {
            let images = || holes.iter().map(|&hole| symmetry.of_hole(hole).index());
            for one in images() {
                images().for_each(|other| self.joined[one][other] += 1);
            }
        }
    }
}

struct Grown {
    holes: Vec<Hole>,
    worth: f64,
}
