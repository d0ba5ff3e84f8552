//! `random`, `max-next-moves` and `min-next-moves`: the policies that the kernels know.

use std::sync::LazyLock;

use super::{Description, Policy, Recipe, Rule, Turn, weigh_highest};
use crate::error::Result;
use crate::formula::Formula;
use crate::game::{LINES_PER_WORD, Lines, Position, Symmetry, bits};

static MOVES: LazyLock<[Formula; 1]> = LazyLock::new(|| [Formula::moves()]);
static MINUS_MOVES: LazyLock<[Formula; 1]> = LazyLock::new(|| [Formula::moves().negated()]);

impl Rule {
    /// The rule that `policy` itself is, if it is one. A `switch` between rules is none.
    pub(crate) fn of(policy: &dyn Policy) -> Option<Self> {
        match policy.describe_move(1) {
            Description::Formulas(recipe) => recipe.rule,
            _ => None,
        }
    }

    /// A bit for the line of each legal move that it draws among.
    #[inline(always)]
    pub(crate) fn best_lines<const W: usize>(self, lines: &Lines, position: Position) -> [u64; W] {
        let score_per_reply = match self {
            Self::Any => 0,
            Self::MostReplies => 1,
            Self::FewestReplies => -1,
        };
        let contacts = lines.contacts::<W>(position);
        let mut best_score = i32::MIN;
        let mut best = [0; W];
        for word in 0..lines.words::<W>() {
            for bit in bits(contacts[word].legal()) {
                let replies = lines.count_replies(&contacts, LINES_PER_WORD * word + bit);
                let score = score_per_reply * replies as i32;
                // A better move clears the set, and one as good joins it. Neither can be predicted,
                // so neither is a branch.
                for set in &mut best[..=word] {
                    *set = std::hint::select_unpredictable(score > best_score, 0, *set);
                }
                best[word] |= u64::from(score >= best_score) << bit;
                best_score = best_score.max(score);
            }
        }
        best
    }
}

impl Policy for Rule {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let replies = turn
            .children()
            .map(|child| turn.board().count_moves(child) as f64);
        match self {
            Self::Any => weights.fill(1.0),
            Self::MostReplies => weigh_highest(replies, weights),
            Self::FewestReplies => weigh_highest(replies.map(|count| -count), weights),
        }
        Ok(())
    }

    fn has_symmetry(&self, _: &Symmetry) -> bool {
        true
    }

    fn describe_move(&self, _number: usize) -> Description<'_> {
        let criteria: &[Formula] = match self {
            Self::Any => &[],
            Self::MostReplies => &*MOVES,
            Self::FewestReplies => &*MINUS_MOVES,
        };
        Description::Formulas(Recipe {
            rule: Some(*self),
            is_negated: *self == Self::FewestReplies,
            ..Recipe::best_by(criteria)
        })
    }
}
