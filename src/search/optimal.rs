//! Perfect play, from the tablebase.

use std::sync::OnceLock;

use crate::error::{Error, Result};
use crate::exact::Tablebase;
use crate::game::{Problem, Symmetry};
use crate::limits::Limits;
use crate::policy::{Policy, Turn, weigh_highest};

/// A move that keeps the best reachable result.
pub struct Optimal {
    problem: Problem,
    tablebase: OnceLock<Tablebase>,
}

impl Optimal {
    pub fn new(problem: &Problem) -> Self {
        Self {
            problem: problem.clone(),
            tablebase: OnceLock::new(),
        }
    }
}

impl Policy for Optimal {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        if self.tablebase.get().is_none() {
            let tablebase = Tablebase::new(problem, limits)
                .map_err(|error| error.context("`optimal` solves every position"))?;
            self.tablebase.get_or_init(|| tablebase);
        }
        Ok(())
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let score = |child| Some(-(self.tablebase.get()?.best(child)? as f64));
        let scores: smallvec::SmallVec<[f64; 32]> =
            (turn.children().map(score).collect::<Option<_>>()).ok_or_else(|| {
                Error::failed(format!(
                    "`optimal` was not prepared for pegs in {}",
                    turn.position
                ))
            })?;
        weigh_highest(scores.into_iter(), weights);
        Ok(())
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.problem.goal_has(symmetry)
    }
}
