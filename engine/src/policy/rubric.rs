//! A recipe, compiled for one board. Its noise is left to whoever plays it.

use std::sync::OnceLock;

use super::lookahead::Lookahead;
use super::recipe::Recipe;
use super::turn::{PerMove, Turn};
use crate::error::Result;
use crate::formula::rows::Geometry;
use crate::formula::{Outputs, Program, Purpose, compile};
use crate::game::Board;

pub struct Rubric {
    pub program: Program,
    /// The length of the lines that are scored.
    pub depth: usize,
    pub is_softmax: bool,
    geometry: OnceLock<Geometry>,
}

impl Rubric {
    pub fn new(board: &Board, recipe: Recipe<'_>) -> Result<Self> {
        let is_softmax = recipe.temperature > 0.0;
        let purpose = match recipe.depth {
            _ if is_softmax => Purpose::Softmax(recipe.temperature),
            1 => Purpose::Moves,
            _ => Purpose::Lines,
        };
        Ok(Self {
            program: compile(board, recipe.criteria, purpose)?,
            depth: recipe.depth,
            is_softmax,
            geometry: OnceLock::new(),
        })
    }

    pub fn board(&self) -> &Board {
        self.program.board()
    }

    pub fn geometry(&self) -> &Geometry {
        self.geometry.get_or_init(|| Geometry::new(self.board()))
    }

    /// In a softmax, the weight of a move that is so far behind the best.
    #[inline]
    pub fn weight_at(&self, gap: f64) -> f64 {
        libm::exp(-self.program.decay * gap)
    }

    /// Weighs the moves of one turn, one by one. The best have the weight 1. A [`Judge`](super::Judge)
    /// gives the very same weights for many turns at once.
    pub fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let program = &self.program;
        let lines = self.board().lines();
        let index_of = |&jump| self.board().jump_index(jump);
        let indices: PerMove<usize> = turn.moves.iter().filter_map(index_of).collect();
        if self.depth > 1 {
            let mut best = PerMove::new();
            let mut lookahead = Lookahead::new(program, None);
            let on_best = &mut |_, jump| best.push(jump);
            lookahead.rank(&[turn.state()], self.depth, turn.limits, on_best)?;
            for (weight, index) in weights.iter_mut().zip(&indices) {
                *weight = best.contains(index).into();
            }
            return Ok(());
        }
        let mut outputs: Vec<Outputs> = Vec::with_capacity(indices.len());
        for index in indices {
            turn.check_running()?;
            outputs.push(program.outputs(index, turn.candidate(lines.jumps[index])));
        }
        let Some(best) = outputs.iter().max_by_key(|own| &own[..program.keys]) else {
            return Ok(());
        };
        for (weight, own) in weights.iter_mut().zip(&outputs) {
            *weight = if self.is_softmax {
                self.weight_at(program.gap(|place| own[place], |place| best[place]))
            } else {
                (own == best).into()
            };
        }
        Ok(())
    }
}
