//! A rule's score, as the cell of a table.

use peglab_engine::tune::{Figures, Finalist, Objective};

use crate::render::merit::Metric;
use crate::tasks::score::Score;
use crate::tasks::tune::results::{Tuned, score_of};

/// Empty without a ceiling.
pub fn share_of_ceiling(tuned: &Tuned, finalist: &Finalist) -> String {
    let score = Score {
        ceiling: tuned.ceiling(),
        ..as_score(finalist.score, &finalist.figures)
    };
    score.share_cell()
}

/// A `value` of the objective, which comes from these `sources`.
pub fn figure(objective: Objective, value: f64, sources: &[Figures]) -> String {
    let metric = match objective {
        Objective::Wins => Metric::WinRate,
        Objective::Pegs => Metric::MeanPegs,
    };
    as_score(value, sources).cell(metric)
}

/// A `value` of either objective, which is known about as well as the mean of its `sources`.
fn as_score(value: f64, sources: &[Figures]) -> Score {
    Score {
        win_rate: Some(value),
        mean_pegs: Some(value),
        ..Score::mean(&Vec::from_iter(sources.iter().map(score_of)))
    }
}
