//! A training's part of a checkpoint. The models and the learners' state are files beside it.

use std::collections::BTreeMap;

use peglab_engine::learn::Curve;
use serde::{Deserialize, Serialize};

use crate::plan::Plan;
use crate::tasks::terms::{self, Terms};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lessons {
    /// Only a training has this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub training: Option<Learned>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Learned {
    /// All that decides its models, beside the shapes of its boards.
    pub settings: Terms,
    /// By the names of their files.
    pub finished: BTreeMap<String, FinishedModel>,
    /// Those of the learners whose state was saved last, unless they have finished since.
    pub games_under_way: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FinishedModel {
    /// Of its file.
    pub digest: String,
    /// Of all its learners.
    pub games: u64,
    pub curves: Vec<Curve>,
}

impl Lessons {
    /// Those of a `plan` with these `keys` in its `[train]` table, before any game is played.
    pub fn none(plan: &Plan, keys: &toml::Table) -> Self {
        let mut settings = terms::of_keys(keys);
        settings.insert("`games`".to_string(), plan.games.to_string());
        settings.insert("`seed`".to_string(), plan.seeds[0].to_string());
        // Their order decides the names of the models, and the games of a single one.
        let problems = plan.cases.iter().map(|case| case.problem.to_string());
        let problems = problems.collect::<Vec<_>>().join(", ");
        settings.insert("the problem".to_string(), problems);
        let learned = Learned {
            settings,
            finished: BTreeMap::new(),
            games_under_way: 0,
        };
        Self {
            training: Some(learned),
        }
    }

    pub fn is_training(&self) -> bool {
        self.training.is_some()
    }

    /// The games that are played.
    pub fn count(&self) -> u64 {
        self.training.as_ref().map_or(0, |learned| {
            let finished = learned.finished.values().map(|model| model.games);
            finished.sum::<u64>() + learned.games_under_way
        })
    }

    /// How `wanted` is another training than this, if it is.
    pub fn clash(&self, wanted: &Self) -> Option<String> {
        match (&self.training, &wanted.training) {
            (None, None) => None,
            (Some(_), None) => Some("it was a training".to_string()),
            (None, Some(_)) => Some("it was no training".to_string()),
            (Some(own), Some(its)) => terms::difference(&own.settings, &its.settings),
        }
    }
}
