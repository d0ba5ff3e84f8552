//! A model among the results of a training.

use std::sync::Arc;

use peglab_engine::error::Result;
use peglab_engine::game::Problem;
use peglab_engine::learn::{Claim, Model};
use peglab_engine::policy::Policy;
use peglab_engine::spec::only_on_board;

/// What the best learner of one kind has learned. [`Results::model`](crate::Results::model) has an
/// example.
#[derive(Clone)]
pub struct TrainedModel {
    name: String,
    bytes: Arc<Vec<u8>>,
    problem: Problem,
}

impl TrainedModel {
    pub(crate) fn new(name: String, bytes: Vec<u8>, problem: Problem) -> Self {
        Self {
            name,
            bytes: Arc::new(bytes),
            problem,
        }
    }

    /// The name of its file in a results folder, and in the table `scores`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The content of that file, which `learned("FILE")` plays.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The problem that it was trained on, or the first of them.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The model as a policy, for any start of its board. Each call reads the bytes anew.
    pub fn policy(&self) -> Result<Arc<dyn Policy>> {
        let model = Model::from_bytes(&self.bytes, self.problem.board(), Claim::Nothing)?;
        let spec = format!("learned({:?})", self.name);
        Ok(only_on_board(Arc::new(model), spec, &self.problem))
    }
}
