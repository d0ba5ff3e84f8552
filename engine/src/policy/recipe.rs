//! What a policy tells the engines of itself, so that they can play it without asking it.

use crate::formula::Formula;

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
    /// The chance that any legal move is played instead.
    pub(crate) noise: f64,
    /// Whether the only criterion is minus the formula that was written.
    pub(crate) is_negated: bool,
    /// The rule that all this comes to, if it is one that the kernels know.
    pub(crate) rule: Option<Rule>,
}

impl<'a> Recipe<'a> {
    /// Any of the moves that are best by `criteria`.
    pub(crate) fn best_by(criteria: &'a [Formula]) -> Self {
        Self {
            criteria,
            depth: 1,
            temperature: 0.0,
            noise: 0.0,
            is_negated: false,
            rule: None,
        }
    }

    /// The same, but that a move is made at random with chance `rate`.
    pub(crate) fn with_noise(self, rate: f64) -> Self {
        Self {
            noise: rate + (1.0 - rate) * self.noise,
            rule: None,
            ..self
        }
    }
}

/// Formulas cannot be compared by what they do, so equal recipes share theirs.
impl PartialEq for Recipe<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.criteria, other.criteria)
            && self.depth == other.depth
            && self.temperature == other.temperature
            && self.noise == other.noise
            && self.rule == other.rule
    }
}
