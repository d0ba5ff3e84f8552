//! What `train` finds.

use peglab_engine::game::Problem;
use peglab_engine::learn::{Evaluation, LearnerKind, TrainingRun};

/// The training of every kind of learner on one problem, and the policies that it is set beside.
pub struct Training {
    pub problem: Problem,
    pub runs: Vec<(LearnerKind, TrainingRun)>,
    /// By `spec`.
    pub baselines: Vec<(&'static str, Evaluation)>,
}
