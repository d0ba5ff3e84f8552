//! The beams that look for a better win, one after another and ever wider.
//!
//! No one ranking suits every board, nor does one direction, so several take turns.

use super::entry::Word;
use super::rank::{Rank, Weights};
use super::sides::Sides;
use super::terrain::Direction::{self, Backwards, Forwards};
use super::terrain::Terrain;
use crate::error::Result;
use crate::game::{Jump, Lattice, Puzzle};
use crate::pagoda::Pool;

const NARROWEST: usize = 256;
const WIDEST: usize = 1 << 22;

/// Keeps the pegs together, which matters most where they can jump only four ways.
const COMPACT: Weights = Weights {
    region: 25,
    capture: 0,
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
    capture: 0,
    lone: 20,
    pair: 4,
    remote: 5,
    astray: 13,
    hinge: 42,
};
/// Counts little but the chains.
const THRIFTY: Weights = Weights {
    region: 45,
    capture: 0,
    lone: 25,
    pair: 2,
    remote: 5,
    astray: 8,
    hinge: 42,
};

/// Trusts the lower bound, which in a short game knows of most chains, and keeps the pegs together.
const BOUNDED: Weights = Weights {
    region: 100,
    capture: 100,
    lone: 0,
    pair: 22,
    remote: 29,
    astray: 0,
    hinge: 33,
};
/// The same, where pegs can jump more than four ways and so are easy to gather.
const LOOSELY_BOUNDED: Weights = Weights {
    pair: 5,
    remote: 6,
    ..BOUNDED
};

/// Beams that take turns.
struct Series {
    turns: &'static [(Direction, Weights)],
    /// Each beam is so many twelfths as wide as the one before.
    widening: usize,
    /// The full searches make so many entries for each unit of a beam's width, by how far apart
    /// the bounds are. The further, the less likely a proof is, and the more time the beams get.
    entries_per_width: &'static [u64],
}

/// A game of at most so many jumps is short: its fewest chains can be proved.
const SHORT_GAME: usize = 40;
const SHORT_SQUARE: Series = Series {
    turns: &[(Backwards, BOUNDED), (Forwards, BOUNDED)],
    widening: 21,
    entries_per_width: &[100],
};
const SHORT_OTHER: Series = Series {
    turns: &[(Backwards, LOOSELY_BOUNDED), (Forwards, LOOSELY_BOUNDED)],
    ..SHORT_SQUARE
};
const LONG: Series = Series {
    turns: &[
        (Backwards, HOMING),
        (Forwards, OPENING),
        (Backwards, COMPACT),
        (Forwards, THRIFTY),
    ],
    widening: 16,
    entries_per_width: &[400, 400, 100, 40, 10],
};

#[derive(Clone, Copy)]
pub struct Beam {
    series: &'static Series,
    /// So many have gone before it.
    turn: usize,
    pub width: usize,
}

impl Beam {
    pub fn first(terrain: &Terrain<'_>) -> Self {
        let series = match (terrain.length, terrain.board.lattice()) {
            (..=SHORT_GAME, Some(Lattice::Square)) => &SHORT_SQUARE,
            (..=SHORT_GAME, _) => &SHORT_OTHER,
            _ => &LONG,
        };
        Self {
            series,
            turn: 0,
            width: NARROWEST,
        }
    }

    pub fn next(self) -> Option<Self> {
        let next = Self {
            turn: self.turn + 1,
            width: self.width * self.series.widening / 12,
            ..self
        };
        (next.width <= WIDEST).then_some(next)
    }

    /// The entries that the full searches make before its turn, while the bounds are `gap` apart.
    pub fn price(self, gap: usize) -> u64 {
        let rates = self.series.entries_per_width;
        self.width as u64 * rates[gap.min(rates.len() - 1)]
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
        let turns = self.series.turns;
        let (mut direction, weights) = turns[self.turn % turns.len()];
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
        let turns_of =
            |series: &'static Series| (0..series.turns.len()).map(move |turn| (series, turn));
        for (series, turn) in [&SHORT_OTHER, &LONG].into_iter().flat_map(turns_of) {
            let beam = Beam {
                series,
                turn,
                width: 200,
            };
            let narrow = beam.run::<u64>(&puzzle, &terrain, 13, &mut pools).unwrap();
            let wide = beam.run::<u128>(&puzzle, &terrain, 13, &mut pools).unwrap();
            assert_eq!(narrow, wide);
            let moves = narrow.unwrap();
            assert!(puzzle.is_won(puzzle.after(&moves).unwrap().start()));
            assert_eq!(puzzle.game(moves).chains().count(), 9);
        }
    }
}
