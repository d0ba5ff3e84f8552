//! Learners and their models.
//!
//! A learner sees only the games that it plays, in its `environment`. The `trainer` has the exact
//! engine evaluate its work, and nothing flows back.
//!
//! Each of `network`, `table` and `genetic` learns a value function: a number for any position. A
//! [`Model`] is such a function as a policy, which moves to the child of highest value.

mod adam;
mod agent;
mod environment;
mod evaluation;
mod file;
mod floats;
mod genetic;
mod mlp;
mod model;
mod network;
pub mod patterns;
mod positions;
mod settings;
mod state;
mod table;
mod trainer;

use std::ops::Range;

use environment::Environment;
pub use evaluation::{Effort, Evaluation};
pub use file::Claim;
pub use mlp::Activation;
pub use model::Model;
use model::{StateSpace, ValueFunction};
pub use positions::{Draw, Labelled, positions};
pub use settings::{LearnerKind, Settings, Target};
use state::{Reader, Writer};
pub use trainer::{Curve, CurvePoint, Trainer, TrainingRun, in_words};

use crate::error::Result;

/// Something that gets better by playing.
trait Learner: Send + Sync {
    /// Plays the games with these indices, and learns from them.
    fn play_round(&mut self, environment: &Environment<'_>, games: Range<u64>) -> Result<()>;

    /// A copy of what it has learned so far.
    fn value_function(&self) -> ValueFunction;

    /// Writes all that its later rounds depend on.
    fn save(&self, state: &mut Writer);

    /// Takes up what was saved in the same environment. It must not have played yet.
    fn restore(&mut self, environment: &Environment<'_>, state: &mut Reader<'_>) -> Result<()>;
}
