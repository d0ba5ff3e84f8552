//! Pagoda functions: weights on the holes whose total over the pegs no jump can raise.
//!
//! A jump takes the pegs from two holes and puts one in a third, so the weights must only meet
//! `from + over ≥ to` for every jump. A position whose total is below that of the goal is then lost.
//! On four holes in a row:
//!
//! ```text
//!   weights    1 0 1 1
//!   start      o o . .    total 1
//!   goal       . . o o    total 2, so it cannot be reached
//! ```
//!
//! `programme` finds such weights, and a [`Pool`] learns many and tests positions against them all.

mod pool;
mod programme;

pub(crate) use pool::Pool;

use crate::game::{Board, Hole, Position, Symmetry};
use programme::Programme;

/// A whole number for each hole, such that no jump raises the total of the pegs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pagoda {
    weights: Vec<i32>,
}

impl Pagoda {
    /// `None` unless the `weights` are those of a pagoda function.
    fn new(board: &Board, weights: Vec<i32>) -> Option<Self> {
        let pagoda = Self { weights };
        let mut jumps = board.jumps().iter();
        let holds = jumps.all(|jump| {
            pagoda.weight(jump.from) + pagoda.weight(jump.over) >= pagoda.weight(jump.to)
        });
        holds.then_some(pagoda)
    }

    /// One with small weights by which `position` has a lower total than each of `ends`, if any has.
    pub(crate) fn separating(board: &Board, position: Position, ends: &[Position]) -> Option<Self> {
        let weights = Programme::new(board, ends).smallest(position)?;
        let mut roundings = programme::roundings(board, &weights);
        roundings.find(|pagoda| pagoda.total(position) < pagoda.least_total(ends))
    }

    /// The weight of each hole, from hole 1 on.
    ///
    /// ```
    /// # use peglab_engine::{Aim, Limits, Problem, Proof, Solution, solve};
    /// let problem = Problem::parse("line7", "3+4+5+6+7", "6")?;
    /// let Solution::Impossible(Proof::Pagoda(pagoda)) = solve(&problem, Aim::Win, &Limits::default())?
    /// else {
    ///     panic!("two pegs cannot go so far");
    /// };
    /// assert!(pagoda.total(problem.start()) < pagoda.weights()[5]);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn weights(&self) -> &[i32] {
        &self.weights
    }

    /// The sum of the weights under the pegs of `position`. [`Self::weights`] has an example.
    pub fn total(&self, position: Position) -> i32 {
        position.holes().map(|hole| self.weight(hole)).sum()
    }

    #[doc(hidden)]
    pub fn weight(&self, hole: Hole) -> i32 {
        self.weights.get(hole.index()).copied().unwrap_or(0)
    }

    #[doc(hidden)]
    pub fn least_total(&self, positions: &[Position]) -> i32 {
        let totals = positions.iter().map(|&position| self.total(position));
        totals.min().unwrap_or(i32::MAX)
    }

    fn image(&self, board: &Board, symmetry: &Symmetry) -> Self {
        let images = board
            .holes()
            .map(|hole| self.weight(symmetry.of_hole(hole)));
        Self {
            weights: images.collect(),
        }
    }
}
