//! `random`, `max-next-moves` and `min-next-moves`: the policies that the kernels know.

use std::sync::LazyLock;

use super::{Formula, Policy, Recipe, Scored, Scores, Turn, weigh_highest};
use crate::error::Result;
use crate::game::Symmetry;

static MOVES: LazyLock<[Formula; 1]> = LazyLock::new(|| [Formula::moves()]);
static MINUS_MOVES: LazyLock<[Formula; 1]> = LazyLock::new(|| [Formula::moves().negated()]);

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

    fn scores(&self, turn: &Turn<'_>) -> Result<Vec<Scores>> {
        match self {
            Self::Any => Ok(Vec::new()),
            Self::MostReplies | Self::FewestReplies => {
                Scored::maximize(Formula::moves()).scores(turn)
            }
        }
    }

    fn recipe(&self, _number: usize) -> Option<Recipe<'_>> {
        Some(Recipe::best_by(match self {
            Self::Any => &[],
            Self::MostReplies => &*MOVES,
            Self::FewestReplies => &*MINUS_MOVES,
        }))
    }

    fn rule(&self) -> Option<Rule> {
        Some(*self)
    }
}
