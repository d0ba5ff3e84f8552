//! The beams that look for a better win, one after another and ever wider.
//!
//! No one ranking suits every board, nor does one direction, so several take turns.

use super::entry::Word;
use super::rank::{Rank, Weights};
use super::sides::Sides;
use super::terrain::Direction::{self, Backwards, Forwards};
use super::terrain::Terrain;
use crate::error::Result;
use crate::game::{Jump, Puzzle};
use crate::pagoda::Pool;

const NARROWEST: usize = 256;
const WIDEST: usize = 1 << 22;

/// Keeps the pegs together, which matters most where they can jump only four ways.
const COMPACT: Weights = Weights {
    region: 25,
    lone: 10,
    pair: 20,
    remote: 30,
    astray: 20,
    hinge: 45,
};
/// The same, and draws them harder to where the game ends.
const HOMING: Weights = Weights {
    astray: 40,
    ..COMPACT
};
/// Opens a region with each chain, which matters most where pegs are easy to gather.
const OPENING: Weights = Weights {
    region: 65,
    lone: 20,
    pair: 4,
    remote: 5,
    astray: 13,
    hinge: 42,
};
/// Counts little but the chains.
const THRIFTY: Weights = Weights {
    region: 45,
    lone: 25,
    pair: 2,
    remote: 5,
    astray: 8,
    hinge: 42,
};

const TURNS: [(Direction, Weights); 4] = [
    (Backwards, HOMING),
    (Forwards, OPENING),
    (Backwards, COMPACT),
    (Forwards, THRIFTY),
];

#[derive(Clone, Copy)]
pub struct Beam {
    /// So many have gone before it.
    turn: usize,
    pub width: usize,
}

impl Beam {
    pub const FIRST: Self = Self {
        turn: 0,
        width: NARROWEST,
    };

    /// The one after it, which is a third wider.
    pub fn next(self) -> Option<Self> {
        let next = Self {
            turn: self.turn + 1,
            width: self.width + self.width / 3,
        };
        (next.width <= WIDEST).then_some(next)
    }

    /// Looks for a win in `most_chains` at most. It aims at all that the other end can reach
    /// within its width.
    pub fn run<W: Word>(
        self,
        puzzle: &Puzzle,
        terrain: &Terrain<'_>,
        most_chains: usize,
        pools: &mut [Pool; 2],
    ) -> Result<Option<Vec<Jump>>> {
        let (mut direction, weights) = TURNS[self.turn % TURNS.len()];
        if terrain.origins(direction).is_empty() {
            direction = direction.opposite();
        }
        let mut sides = Sides::<W>::new(terrain, most_chains)?;
        let other = direction.opposite();
        while !sides.are_done() && (1..self.width).contains(&sides.width(other)) {
            sides.step(other, pools)?;
        }
        let rank = Rank::new(terrain, direction, weights);
        sides.close_by_beam(direction, pools, &rank, self.width)?;
        Ok(sides.best_win(puzzle))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Problem;
    use crate::limits::Limits;

    /// The triangle takes nine chains at the least (OEIS A127500), and from hole 4 it can be done.
    #[test]
    fn every_turn_finds_the_fewest_chains_on_the_triangle_in_either_word() {
        let puzzle = Puzzle::from(Problem::parse("triangle", "4", "any").unwrap());
        let terrain = Terrain::new(&puzzle, Limits::none()).unwrap();
        let mut pools = [Forwards, Backwards].map(|direction| terrain.pool(direction));
        for turn in 0..TURNS.len() {
            let beam = Beam { turn, width: 200 };
            let narrow = beam.run::<u64>(&puzzle, &terrain, 13, &mut pools).unwrap();
            let wide = beam.run::<u128>(&puzzle, &terrain, 13, &mut pools).unwrap();
            assert_eq!(narrow, wide);
            let moves = narrow.unwrap();
            assert!(puzzle.is_won(puzzle.after(&moves).unwrap().start()));
            assert_eq!(puzzle.game(moves).chains().count(), 9);
        }
    }
}
