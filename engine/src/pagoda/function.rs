//! The weights of one pagoda function.

use crate::game::{Board, Hole, Position, Symmetry};

/// A whole number for each hole, such that no jump raises the total of the pegs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pagoda {
    weights: Vec<i32>,
}

impl Pagoda {
    /// `None` unless the `weights` are those of a pagoda function.
    pub(super) fn new(board: &Board, weights: Vec<i32>) -> Option<Self> {
        let pagoda = Self { weights };
        let mut jumps = board.jumps().iter();
        let holds = jumps.all(|jump| {
            pagoda.weight(jump.from) + pagoda.weight(jump.over) >= pagoda.weight(jump.to)
        });
        holds.then_some(pagoda)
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

    pub(super) fn image(&self, board: &Board, symmetry: &Symmetry) -> Self {
        let images = board
            .holes()
            .map(|hole| self.weight(symmetry.of_hole(hole)));
        Self {
            weights: images.collect(),
        }
    }
}
