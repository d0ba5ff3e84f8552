//! The scores that a policy shows for a move.

use std::fmt;
use std::ops::Deref;

use super::score::Score;
use crate::bounds;

/// What a policy's formulas come to for one move, as they were written. It reads as a slice: one
/// number for each formula of a `prefer`, one for other policies that keep score, and else none.
///
/// ```
/// # use peglab_engine::{Limits, Problem, hint, parse_policy};
/// let problem = Problem::parse("triangle", "1", "any")?;
/// let policy = parse_policy("prefer(not into(corners), moves)", &problem)?;
/// let advice = hint(&problem, Some(&*policy), &Limits::default())?;
/// assert_eq!(*advice[0].scores, [0.0, 4.0]);
/// # Ok::<(), peglab_engine::Error>(())
/// ```
// An array, unlike a vector, lets `Advice` be `Copy`.
#[derive(Clone, Copy, PartialEq)]
pub struct Scores {
    values: [f64; bounds::CRITERIA],
    count: usize,
}

impl Scores {
    pub(crate) const NONE: Self = Self {
        values: [0.0; bounds::CRITERIA],
        count: 0,
    };

    pub(super) fn one(score: Score) -> Self {
        let mut scores = Self::NONE;
        scores.push(score);
        scores
    }

    pub(super) fn push(&mut self, score: Score) {
        self.values[self.count] = score.snapped_to_zero();
        self.count += 1;
    }
}

impl Deref for Scores {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.values[..self.count]
    }
}

impl fmt::Debug for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
