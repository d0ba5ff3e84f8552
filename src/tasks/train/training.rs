//! What `train` finds.

use peglab_engine::game::Problem;
use peglab_engine::learn::{Curve, Evaluation, LearnerKind};
use peglab_engine::policy::Rule;

use crate::render::TrainedModel;

/// The policies that a model is set beside, each with its `spec`.
pub const BASELINES: [(&str, Rule); 2] =
    [("random", Rule::Any), ("max-next-moves", Rule::MostReplies)];

/// One for each of [`BASELINES`].
pub type Baselines = [Evaluation; BASELINES.len()];

/// The training of every kind of learner on one problem, or on several together.
pub struct Training {
    pub problems: Vec<Problem>,
    pub runs: Vec<Run>,
    /// By problem, after the openings of the training.
    pub baselines: Vec<Baselines>,
    /// The problems that are known to have no win.
    pub hopeless: Vec<Problem>,
}

/// That of one kind of learner.
pub struct Run {
    pub kind: LearnerKind,
    /// By problem.
    pub curves: Vec<Curve>,
    pub model: TrainedModel,
    pub scores: Vec<Score>,
}

/// How a model plays one problem after so many random moves.
pub struct Score {
    pub problem: Problem,
    pub opening: usize,
    /// Whether both the start and the opening were among those of its training.
    pub is_trained_on: bool,
    pub own: Evaluation,
    /// Those that its own figures come from; 0 if they are exact.
    pub games: u64,
    pub baselines: Baselines,
    pub ceiling: Option<f64>,
}
