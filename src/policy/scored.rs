//! Policies that choose by a formula: `maximize`, `minimize`, `softmax` and `lookahead`.

use super::score::Score;
use super::{Feature, Formula, Policy, Rule, Turn};
use crate::error::Result;
use crate::game::{Board, Jump, Position, Symmetry};

/// Weighs each move by exp(score / temperature); at temperature 0, plays a best one.
pub struct Scored {
    pub formula: Formula,
    pub temperature: f64,
}

impl Policy for Scored {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let scores =
            turn.moves.iter().map(|&jump| self.formula.score(turn.board(), jump, turn.position.after(jump)));
        weigh_scores(scores, self.temperature, weights);
        Ok(())
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.formula.has_symmetry(symmetry)
    }

    fn rule(&self) -> Option<Rule> {
        let is_moves =
            |formula: &Formula| matches!(formula, Formula::Feature { feature: Feature::Moves, .. });
        match &self.formula {
            _ if self.temperature > 0.0 => None,
            Formula::Negated(inner) => is_moves(inner).then_some(Rule::FewestReplies),
            formula => is_moves(formula).then_some(Rule::MostReplies),
        }
    }
}

pub(super) fn weigh_scores(scores: impl Iterator<Item = Score>, temperature: f64, weights: &mut [f64]) {
    let scores: smallvec::SmallVec<[Score; 32]> = scores.collect();
    let best = scores.iter().copied().fold(Score::LOWEST, Score::max);
    for (weight, score) in weights.iter_mut().zip(scores) {
        *weight = match temperature {
            _ if score.ties(best) => 1.0,
            0.0 => 0.0,
            _ => libm::exp((score.value - best.value) / temperature),
        };
    }
}

/// The move with the best line of up to `depth` moves: the longest, then the best final score.
pub struct Lookahead {
    pub depth: usize,
    pub formula: Formula,
}

impl Lookahead {
    /// The length and final score of the best line that begins with `jump`.
    fn best_line(&self, board: &Board, position: Position, jump: Jump, length: usize) -> (usize, Score) {
        let after = position.after(jump);
        let onward = (length < self.depth)
            .then(|| board.moves(after).map(|next| self.best_line(board, after, next, length + 1)));
        let best = onward.and_then(|lines| {
            lines.reduce(|a, b| {
                if a.0 == b.0 { (a.0, a.1.max(b.1)) } else { std::cmp::max_by_key(a, b, |line| line.0) }
            })
        });
        best.unwrap_or_else(|| (length, self.formula.score(board, jump, after)))
    }
}

impl Policy for Lookahead {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let lines: smallvec::SmallVec<[(usize, Score); 32]> =
            turn.moves.iter().map(|&jump| self.best_line(turn.board(), turn.position, jump, 1)).collect();
        let longest = lines.iter().map(|line| line.0).max().unwrap_or(0);
        let best =
            lines.iter().filter(|line| line.0 == longest).fold(Score::LOWEST, |best, line| best.max(line.1));
        for (weight, (length, score)) in weights.iter_mut().zip(lines) {
            *weight = (length == longest && score.ties(best)).into();
        }
        Ok(())
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.formula.has_symmetry(symmetry)
    }
}
