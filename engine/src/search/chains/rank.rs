//! How a beam ranks the entries of a level, which all have as many pegs.
//!
//! An entry costs what its chains do, and more for all that is likely to take further chains:
//!
//! ```text
//!   o o . . .     the full corner is a region, in which a chain must begin
//!   o o . . o     the peg on the right is alone, and must be fetched
//!   . . . . .     the other four make four pairs, which take something off
//! ```
//!
//! Pegs also cost more the further they are from the middle of the board, and from where the game
//! ends. A search that goes backwards ranks its empty holes as the other does its pegs.

use super::entry::{Entry, Word};
use super::terrain::{Direction, Terrain};
use crate::game::{Hole, Jump, Position};

/// What each thing costs, in hundredths of a chain.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// Each of the regions to be opened that can be chosen without overlap.
    pub region: i32,
    /// Each further chain that the types of the pegs call for.
    pub capture: i32,
    /// A peg without a neighbour.
    pub lone: i32,
    /// Taken off for two pegs side by side.
    pub pair: i32,
    /// A peg whose squared steps to all the holes are those of an average hole.
    pub remote: i32,
    /// A peg that is as many steps from the other end's pegs as an average hole.
    pub astray: i32,
    /// Taken off for a chain that may go on.
    pub hinge: i32,
}

const CHAIN: i32 = 100;

/// What is known of an entry.
pub struct Rating {
    pub cost: i32,
    /// No win by way of it has fewer chains.
    pub bound: u8,
}

pub struct Rank<'a> {
    terrain: &'a Terrain<'a>,
    direction: Direction,
    weights: Weights,
    /// By hole.
    peg_costs: Vec<i32>,
    /// For each byte of a position and each value of it, the neighbours of its pegs.
    beside: Vec<[Position; 256]>,
}

impl<'a> Rank<'a> {
    pub fn new(terrain: &'a Terrain<'a>, direction: Direction, weights: Weights) -> Self {
        let board = terrain.board;
        let targets = terrain.origins(direction.opposite()).iter();
        let target = targets.fold(Position::EMPTY, |all, &one| {
            all.union(terrain.as_played(direction, one))
        });
        let steps = |from: Hole, holes: Position| {
            holes.holes().map(move |to| board.steps().between(from, to))
        };
        let remoteness = |hole| steps(hole, board.full()).map(|steps| steps * steps).sum();
        let distance = |hole| steps(hole, target).min().unwrap_or(0);
        let remote = shares(weights.remote, board.holes().map(remoteness).collect());
        let astray = shares(weights.astray, board.holes().map(distance).collect());

        let beside = |shift: usize| {
            std::array::from_fn(|byte| {
                let pegs = Position::from_bits((byte as u128) << shift).intersection(board.full());
                let neighbours = pegs.holes().map(|hole| board.neighbours(hole));
                neighbours.fold(Position::EMPTY, Position::union)
            })
        };
        let shifts = (0..board.size()).step_by(u8::BITS as usize);
        Self {
            terrain,
            direction,
            weights,
            peg_costs: remote.iter().zip(astray).map(|(a, b)| a + b).collect(),
            beside: shifts.map(beside).collect(),
        }
    }

    /// The part of the cost that comes from where the pegs of a position are, as it is `played`,
    /// and from their pairs.
    #[inline(always)]
    pub fn sprawl(&self, played: Position) -> i32 {
        let mut sprawl = 0;
        let mut others = played;
        for hole in played.holes() {
            others = others.without(Position::only(hole));
            sprawl += self.sprawl_of(hole, others);
        }
        sprawl
    }

    /// What `jump` adds to that.
    #[inline(always)]
    pub fn change_of_sprawl(&self, played: Position, jump: Jump) -> i32 {
        let but_mover = played.without(Position::only(jump.from));
        let bystanders = but_mover.without(Position::only(jump.over));
        self.sprawl_of(jump.to, bystanders)
            - self.sprawl_of(jump.over, bystanders)
            - self.sprawl_of(jump.from, but_mover)
    }

    /// What a peg in `hole` adds to the sprawl of the `others`.
    #[inline(always)]
    fn sprawl_of(&self, hole: Hole, others: Position) -> i32 {
        let pairs = self.terrain.board.neighbours(hole).intersection(others);
        self.peg_costs[hole.index()] - self.weights.pair * pairs.pegs() as i32
    }

    /// Rates an `entry` whose [`Self::sprawl`] is known, unless it costs more than `most_cost`.
    #[inline(always)]
    pub fn rate<W: Word>(&self, entry: &Entry<W>, sprawl: i32, most_cost: i32) -> Option<Rating> {
        let Self {
            terrain,
            direction,
            weights,
            ..
        } = *self;
        let regions = terrain.to_open(direction, entry);
        let packed = terrain.regions.pack_greedily(regions);
        let counted = direction.counted(entry);
        // Backwards, a chain that may go on has yet to begin, and is likely to open a region.
        let uncounted = entry.chains - counted;
        let mut cost = sprawl
            + CHAIN * i32::from(entry.chains)
            + weights.region * (i32::from(packed) - i32::from(uncounted))
            - weights.hinge * i32::from(entry.hinge.is_some());
        if cost > most_cost {
            return None;
        }
        cost += weights.lone * self.lone_pegs(terrain.as_played(direction, entry.position()));
        if cost > most_cost {
            return None;
        }
        let for_captures = terrain.needed_for_captures(direction, entry, direction, regions);
        cost += weights.capture * i32::from(for_captures.saturating_sub(packed));
        (cost <= most_cost).then_some(Rating {
            cost,
            bound: counted + packed.max(for_captures),
        })
    }

    #[inline(always)]
    fn lone_pegs(&self, played: Position) -> i32 {
        let mut lone = played;
        for (table, byte) in self.beside.iter().zip(played.bits().to_le_bytes()) {
            lone = lone.without(table[usize::from(byte)]);
        }
        lone.pegs() as i32
    }
}

/// The `values`, scaled so that their mean is `mean`.
fn shares(mean: i32, values: Vec<usize>) -> Vec<i32> {
    let total = values.iter().sum::<usize>().max(1);
    let scale = f64::from(mean) * values.len() as f64 / total as f64;
    let share = |&value: &usize| (scale * value as f64).round() as i32;
    values.iter().map(share).collect()
}
