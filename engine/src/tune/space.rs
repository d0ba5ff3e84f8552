//! What the search asks of a set of rules.

use std::cmp::Ordering;
use std::hash::Hash;

use super::contest::{Bar, Verdict};
use crate::error::Result;
use crate::policy::Dice;

/// A set of rules to search.
pub trait Space: Sync {
    type Rule: Clone + Eq + Hash + Ord + Send + Sync;

    /// Judges each rule against its bar, and gives each outcome to `on_outcome`, in order.
    fn judge_each(
        &self,
        entries: &[Entry<'_, Self::Rule>],
        on_outcome: &mut dyn FnMut(Outcome),
    ) -> Result<()>;

    fn complexity(&self, rule: &Self::Rule) -> Complexity;

    /// The rule in the policy notation.
    fn spec(&self, rule: &Self::Rule) -> Result<String>;

    /// Any rule.
    fn draw(&self, dice: &mut Dice) -> Self::Rule;

    /// A rule like `parent`, perhaps with a part of `other`.
    fn breed(&self, parent: &Self::Rule, other: &Self::Rule, dice: &mut Dice) -> Self::Rule;
}

pub struct Entry<'a, R> {
    pub rule: &'a R,
    pub bar: Bar,
}

#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// `None` if the rule fell below its bar.
    pub verdict: Option<Verdict>,
    /// The positions that it took, if its space counts them.
    pub work: u64,
    pub has_sampled: bool,
}

/// Among rules of equal merit the least is best. The fields count in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Complexity {
    pub terms: usize,
    pub largest_weight: f64,
    pub total_weight: f64,
}

impl Complexity {
    /// Weights of 0 leave their terms out.
    pub fn of(weights: impl Iterator<Item = f64>) -> Self {
        let mut complexity = Self::default();
        for weight in weights.filter(|&weight| weight != 0.0) {
            complexity.terms += 1;
            complexity.largest_weight = complexity.largest_weight.max(weight.abs());
            complexity.total_weight += weight.abs();
        }
        complexity
    }

    pub fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}
