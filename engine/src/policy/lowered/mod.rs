//! Formulas lowered to whole numbers, which the sampler and the exact walk play at full speed.
//!
//! A policy compares the moves of one position, so it needs only how much each move *changes* a
//! formula. For most features that is a constant of the jump. For `moves`, `isolated` and `pairs`,
//! the three [`Count`]s, it depends on the pegs nearby. So any sum of features comes to
//!
//! ```text
//! points = a constant of the jump + a weight times the change of each count
//! ```
//!
//! Take `0.5 * moves - 1.5 * corners`. In units of 0.5 it is `moves - 3 * corners`. A jump into a
//! corner then has the constant −3, one out of a corner +3, and any other 0; and `moves` has the
//! weight 1. Whole points tie exactly when the scores do, so the games stay the same.
//!
//! | module | its job |
//! | --- | --- |
//! | `linear` | from a formula to its constants and weights, if it is a sum |
//! | `ranking` | from those to whole numbers |
//! | `counts` | how a jump changes the three counts |
//! | `chances` | the chance of each move of one position, for the exact walk |
//!
//! Whatever cannot be shown to play the same is not lowered, and is played from its weights.

mod chances;
mod counts;
mod linear;
mod ranking;
#[cfg(test)]
pub mod testing;

pub use chances::Chances;
pub use counts::{Company, Count, Surroundings, change_of_pairs};
pub use linear::jump_constants;
pub use ranking::Ranking;

use super::Recipe;
use crate::game::{Board, Position};
use linear::Linear;

/// The deepest lookahead that is lowered. Deeper ones must be able to stop within a turn.
const DEEPEST: usize = 3;
/// `exp(-x)` is 0 in floating point for some `x` between these, and beyond.
pub const UNDERFLOW: [f64; 2] = [745.1, 745.2];
/// Weights that differ by less than this part might round to the same number.
const LEAST_CONTRAST: f64 = 1e-9;
/// The most that rounding may move the exponent of a softmax's weight.
const MOST_DRIFT: f64 = 1e-4;
/// Scores may be so many times the temperature before their own rounding matters.
const MOST_SIZE_PER_DEGREE: f64 = 1e5;
/// The same where only ties matter. Beyond it, a term that is lost in rounding could have weight.
const MOST_SIZE_PER_COLD_DEGREE: f64 = 1e8;

/// A [`Recipe`] in whole numbers, for one board.
pub struct Lowered {
    /// Each keeps the best of the moves that the one before has kept.
    pub rankings: Vec<Ranking>,
    pub depth: usize,
    /// For a softmax, which has one ranking: a move so many points behind the best has the weight
    /// `exp(-decay * points)`.
    pub decay: Option<f64>,
    pub noise: f64,
    /// By jump.
    pub surroundings: Vec<Surroundings>,
    /// By `Count`, the most that one jump can change it.
    reach: [i32; 3],
}

impl Lowered {
    /// `None` if the recipe is not made of sums, or its numbers are too fine or too far apart.
    pub fn new(board: &Board, recipe: Recipe<'_>) -> Option<Self> {
        Self::with_landing(board, recipe, None)
    }

    /// As [`Self::new`], for the turns at which the peg that moved last is in `landing`: one hole,
    /// or none. There `same_peg` is a constant of the jump, but not further along a line.
    pub fn after_landing(board: &Board, recipe: Recipe<'_>, landing: Position) -> Option<Self> {
        Self::with_landing(board, recipe, Some(landing).filter(|_| recipe.depth == 1))
    }

    fn with_landing(board: &Board, recipe: Recipe<'_>, landing: Option<Position>) -> Option<Self> {
        let surroundings = Surroundings::of_each_jump(board);
        let reach = counts::largest_changes(board, &surroundings);
        let mut lowered = Self {
            rankings: Vec::new(),
            depth: recipe.depth,
            decay: None,
            noise: recipe.noise,
            surroundings,
            reach,
        };
        if recipe.noise == 1.0 {
            lowered.depth = 1;
            lowered.noise = 0.0;
            return Some(lowered);
        }
        let is_noise_clear =
            recipe.noise == 0.0 || (LEAST_CONTRAST..1.0 - LEAST_CONTRAST).contains(&recipe.noise);
        if recipe.depth > DEEPEST || !is_noise_clear {
            return None;
        }
        for formula in recipe.criteria {
            let linear = Linear::of(board, formula, landing)?;
            let ranking = Ranking::new(board, &linear, reach)?;
            if recipe.depth > 1 && (linear.looks_at_the_jump() || !ranking.can_add(recipe.depth)) {
                return None;
            }
            if recipe.temperature > 0.0 {
                lowered.soften(&ranking, linear.size, recipe.temperature)?;
            }
            lowered.push(ranking);
        }
        Some(lowered)
    }

    /// Sets the decay of a softmax. `None` if its weights cannot be followed closely enough.
    fn soften(&mut self, ranking: &Ranking, size: f64, temperature: f64) -> Option<()> {
        let least_exponent = ranking.least_gap / temperature;
        // Only the best moves have any weight at all.
        if least_exponent > 2.0 * UNDERFLOW[1] && size < MOST_SIZE_PER_COLD_DEGREE * temperature {
            return Some(());
        }
        let decay = ranking.unit / temperature;
        let is_clear = least_exponent.min(1.0) * (1.0 - self.noise) > LEAST_CONTRAST;
        let is_precise = f64::from(ranking.slack) * decay < MOST_DRIFT
            && size < MOST_SIZE_PER_DEGREE * temperature;
        if !(is_clear && is_precise) {
            return None;
        }
        self.decay = Some(decay);
        Some(())
    }

    /// Adds a ranking, as a part of the one before if they fit in one.
    fn push(&mut self, ranking: Ranking) {
        if let Some(last) = self.rankings.last_mut()
            && let Some(both) = last.then(&ranking)
        {
            *last = both;
        } else {
            self.rankings.push(ranking);
        }
    }

    /// How far the rounding of its points can move the exponent of a softmax's weight.
    pub fn drift(&self) -> f64 {
        let slack = self.rankings.first().map_or(0, |ranking| ranking.slack);
        f64::from(slack) * self.decay.unwrap_or(0.0)
    }

    /// Whether any ranking needs the changes of `count`.
    pub fn uses(&self, count: Count) -> bool {
        let mut rankings = self.rankings.iter();
        rankings.any(|ranking| ranking.weights[count as usize] != 0)
    }

    /// The most that one jump can change a count that it uses.
    pub fn largest_change(&self) -> i32 {
        let used = Count::ALL.into_iter().filter(|&count| self.uses(count));
        used.map(|count| self.reach[count as usize])
            .fold(0, i32::max)
    }

    /// Whether the moves that it may play are always equally likely.
    pub fn is_uniform(&self) -> bool {
        self.decay.is_none() && self.noise == 0.0
    }
}
