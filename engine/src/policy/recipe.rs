//! What a policy tells the engines of itself, so that they can play it without asking it.

use std::sync::Arc;

use super::rubric::Rubric;
use crate::error::Result;
use crate::formula::Formula;
use crate::game::Board;

/// Which of the legal moves to draw among.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// All of them.
    Any,
    /// Those that leave the most legal moves.
    MostReplies,
    /// Those that leave the fewest.
    FewestReplies,
}

/// How a policy that goes by formulas weighs the moves of one turn.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    /// Each keeps the best of the moves that the one before has kept. With none, all are kept.
    pub(crate) criteria: &'a [Formula],
    /// The length of the lines that are scored: 1, or more for a lookahead.
    pub(crate) depth: usize,
    /// Above 0, the only criterion gives a softmax and not its best moves.
    pub(crate) temperature: f64,
    /// Whether the only criterion is minus the formula that was written.
    pub(crate) is_negated: bool,
    /// The rule that all this comes to, if it is one that the kernels know.
    pub(crate) rule: Option<Rule>,
    /// If its policy has compiled it already, for some board.
    pub(crate) compiled: Option<&'a Arc<Rubric>>,
}

impl<'a> Recipe<'a> {
    /// Any of the moves that are best by `criteria`.
    pub(crate) fn best_by(criteria: &'a [Formula]) -> Self {
        Self {
            criteria,
            depth: 1,
            temperature: 0.0,
            is_negated: false,
            rule: None,
            compiled: None,
        }
    }

    /// Itself, compiled for `board`. A formula that names no hole suits any board.
    pub(crate) fn rubric(self, board: &Board) -> Result<Arc<Rubric>> {
        if let Some(own) = self.compiled.filter(|own| board.has_shape_of(own.board())) {
            return Ok(Arc::clone(own));
        }
        Rubric::new(board, self.criteria.to_vec(), self.depth, self.temperature).map(Arc::new)
    }
}

/// Formulas cannot be compared by what they do, so equal recipes share theirs.
impl PartialEq for Recipe<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.criteria, other.criteria)
            && self.depth == other.depth
            && self.temperature == other.temperature
            && self.rule == other.rule
    }
}
