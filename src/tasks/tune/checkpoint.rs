//! A tuning's part of a checkpoint: the scores of the batches of rules that it has tried.

use std::collections::BTreeMap;

use peglab_engine::input::digest;
use peglab_engine::tune::Scores;
use serde::{Deserialize, Serialize};

use crate::plan::Plan;
use crate::tasks::terms::{self, Terms};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Searches {
    /// Only a tuning has this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tuning: Option<Searched>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Searched {
    /// All that decides its rules and their scores, beside its problems and its seed.
    settings: Terms,
    /// By board, and then by number.
    batches: Vec<BTreeMap<u64, Scores>>,
}

impl Searches {
    /// Those of a `plan` with these `keys` in its `[tune]` table, before any rule is scored.
    pub fn none(plan: &Plan, keys: &toml::Table, boards: usize) -> Self {
        let mut settings = terms::of_keys(keys);
        for set in &plan.design.sets {
            settings.insert(format!("the set `{}`", set.name.text()), set.text());
        }
        let sources = plan.sources();
        for (name, bytes) in &sources.models {
            settings.insert(format!("the digest of `{name}`"), digest([&bytes[..]]));
        }
        for (name, digest) in &sources.scripts {
            settings.insert(format!("the digest of `{name}`"), digest.clone());
        }
        // Their order decides their games, and `distinct` gives them weights.
        let mut starts = Vec::new();
        for case in &plan.cases {
            let start = case.problem.key().start;
            starts.push(match case.stands_for.len() {
                1 => start,
                images => format!("{start} (for {images})"),
            });
        }
        settings.insert("the start".to_string(), starts.join(", "));
        let batches = vec![BTreeMap::new(); boards];
        Self {
            tuning: Some(Searched { settings, batches }),
        }
    }

    pub fn is_tuning(&self) -> bool {
        self.tuning.is_some()
    }

    /// The rules that are scored.
    pub fn count(&self) -> u64 {
        let boards = self.tuning.iter().flat_map(|tuning| &tuning.batches);
        let batches = boards.flat_map(BTreeMap::values);
        batches.map(|scores| scores.trials).sum()
    }

    /// The batches of the board with this index.
    pub fn of(&mut self, board: usize) -> Option<&mut BTreeMap<u64, Scores>> {
        self.tuning.as_mut()?.batches.get_mut(board)
    }

    /// How `wanted` is another search than this, if it is.
    pub fn clash(&self, wanted: &Self) -> Option<String> {
        match (&self.tuning, &wanted.tuning) {
            (None, None) => None,
            (Some(_), None) => Some("it was a tuning".to_string()),
            (None, Some(_)) => Some("it was no tuning".to_string()),
            (Some(own), Some(its)) => terms::difference(&own.settings, &its.settings),
        }
    }
}
