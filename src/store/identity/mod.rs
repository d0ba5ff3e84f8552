//! What tells one experiment from another, so that a checkpoint is never used for the wrong one.
//!
//! Only what decides the games counts. A title, a label, the order of the rows, the spelling of a
//! policy and the name of a drawn board do not. What no text or file can show is in a policy's
//! [`Conduct`].

mod conduct;
mod format_1;
mod keys;

pub use conduct::{Conduct, Probe, Sketch};
pub use format_1::Phrases;
pub use keys::{CaseKeys, Key};

use std::collections::{BTreeMap, BTreeSet};

use peglab_engine::input::{digest, quote};
use serde::{Deserialize, Serialize};

use crate::plan::Plan;
use crate::plan::boards::GivenBoard;
use crate::settings::as_ranges;
use crate::tasks::Task;
use crate::tasks::estimate::results::Estimand;
use crate::tasks::estimate::settings::Method;

/// Everything but their number that decides the games.
///
/// The `keys` and the `seeds` say whether two experiments are the same. The other fields put a
/// difference into words, and stand in for the keys of format 1, which has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// By problem.
    #[serde(default)]
    pub keys: Vec<CaseKeys>,
    /// By problem, whether it [is split off](super::Case::is_split_off). Only a plan knows.
    #[serde(skip)]
    pub split_off: Vec<bool>,
    pub seeds: Vec<u64>,
    /// `None` unless it is an estimate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Method>,
    boards: Vec<BoardIdentity>,
    /// Of each problem, as the CSV files give it.
    starts: Vec<String>,
    goals: Vec<String>,
    /// As they were written.
    policies: Vec<String>,
    /// The holes of each named set, as they were written.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sets: BTreeMap<String, String>,
    /// The digest of each model, under the path that a policy gives.
    models: BTreeMap<String, String>,
    /// The digest of each file that a program's command names.
    scripts: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct BoardIdentity {
    name: String,
    /// `None` for a built-in board.
    shape: Option<Shape>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Shape {
    lattice: String,
    /// With a peg in every hole.
    drawing: String,
}

impl Identity {
    pub fn of(plan: &Plan) -> Self {
        let sources = plan.sources();
        let problems = plan.cases.iter().map(|case| case.problem.key());
        let listed = plan.design.policies.iter();
        let mut models = BTreeMap::new();
        for (name, bytes) in &sources.models {
            models.insert(name.clone(), digest([bytes.as_slice()]));
        }
        let mut sets = BTreeMap::new();
        for set in &plan.design.sets {
            sets.insert(set.name.text().to_string(), set.text());
        }
        let keys_of = |case| CaseKeys::of(case, &models, &sources.scripts);
        Self {
            keys: plan.cases.iter().map(keys_of).collect(),
            split_off: plan.cases.iter().map(|case| case.is_split_off).collect(),
            seeds: plan.seeds.clone(),
            estimate: match &plan.task {
                Task::Estimate(settings) => Some(settings.method),
                _ => None,
            },
            boards: plan.boards.iter().map(BoardIdentity::of).collect(),
            starts: problems.clone().map(|problem| problem.start).collect(),
            goals: problems.map(|problem| problem.goal).collect(),
            policies: listed
                .map(|policy| policy.text.text().to_string())
                .collect(),
            sets,
            models,
            scripts: sources.scripts.clone(),
        }
    }

    /// The same without the problems that are split off.
    pub fn unsplit(&self) -> Self {
        Self {
            keys: self.not_split_off(&self.keys),
            split_off: Vec::new(),
            starts: self.not_split_off(&self.starts),
            goals: self.not_split_off(&self.goals),
            ..self.clone()
        }
    }

    /// Of something for each problem, those of the problems that are not split off.
    pub fn not_split_off<T: Clone>(&self, by_problem: &[T]) -> Vec<T> {
        let pairs = by_problem.iter().zip(&self.split_off);
        let kept = pairs.filter(|&(_, &is_split_off)| !is_split_off);
        kept.map(|(item, _)| item.clone()).collect()
    }

    /// The key of the walks of one row of an estimate.
    pub fn key_of_walks(&self, estimand: Estimand) -> Key {
        let case = &self.keys[estimand.case];
        let subject = match estimand.policy {
            Some(index) => &case.policies[index],
            None => &case.problem,
        };
        subject.of_walks(estimand.seed, self.estimate.and_then(|method| method.width))
    }

    /// What differs from `earlier`, in words; `None` if nothing does.
    pub fn difference(&self, earlier: &Self) -> Option<String> {
        if self.estimate != earlier.estimate {
            let was = earlier.kind();
            let now = self.kind();
            return Some(format!("it was {was} and is now {now}"));
        }
        if self.keys.is_empty() || earlier.keys.is_empty() {
            return self.difference_as_written(earlier);
        }
        if self.unordered() == earlier.unordered() {
            return None;
        }
        let words = self.difference_as_written(earlier);
        Some(words.unwrap_or_else(|| "its rows differ".to_string()))
    }

    fn kind(&self) -> String {
        let Some(Method { count, width }) = self.estimate else {
            return "a run".to_string();
        };
        let count = if count { "with" } else { "without" };
        let width = width.map_or("of its own".to_string(), |width| format!("of {width}"));
        format!("an estimate {count} `count` at a `width` {width}")
    }

    /// The keys of its problems and policies, and its seeds, whatever their order.
    fn unordered(&self) -> (BTreeSet<&Key>, BTreeSet<&u64>) {
        let mut keys = BTreeSet::new();
        for case in &self.keys {
            keys.insert(&case.problem);
            keys.extend(&case.policies);
        }
        (keys, self.seeds.iter().collect())
    }

    fn difference_as_written(&self, earlier: &Self) -> Option<String> {
        let mut changes = Vec::new();
        let mut compare = |what: &str, show: fn(&Self) -> String| {
            let was = show(earlier);
            let now = show(self);
            if was != now {
                changes.push(format!(
                    "{what} was {} and is now {}",
                    quote(&was),
                    quote(&now)
                ));
            }
        };
        compare("`policies`", |identity| identity.policies.join(", "));
        compare("`seed`", |identity| as_ranges(&identity.seeds).join(", "));
        if !self.shapes_or_names().eq(earlier.shapes_or_names()) {
            compare("the board", Self::board_names);
        }
        compare("the start", |identity| identity.starts.join(", "));
        compare("the goal", |identity| identity.goals.join(", "));
        for (now, was) in self.boards.iter().zip(&earlier.boards) {
            if now.shape != was.shape {
                changes.push(format!("the drawing of the board `{}` differs", now.name));
            }
        }
        for (name, now) in &self.sets {
            if let Some(was) = earlier.sets.get(name).filter(|&was| was != now) {
                changes.push(format!(
                    "the set `{name}` was {} and is now {}",
                    quote(was),
                    quote(now)
                ));
            }
        }
        for name in changed_files(&self.models, &earlier.models) {
            changes.push(format!("the content of the model `{name}` differs"));
        }
        for name in changed_files(&self.scripts, &earlier.scripts) {
            changes.push(format!("the content of `{name}` differs"));
        }
        if changes.is_empty() {
            None
        } else {
            Some(changes.join("; "))
        }
    }

    /// A drawn board is known by its shape, and a built-in one by its name.
    fn shapes_or_names(&self) -> impl Iterator<Item = Result<&Shape, &String>> {
        let boards = self.boards.iter();
        boards.map(|board| board.shape.as_ref().ok_or(&board.name))
    }

    fn board_names(&self) -> String {
        let names: Vec<&str> = self
            .boards
            .iter()
            .map(|board| board.name.as_str())
            .collect();
        names.join(", ")
    }
}

impl BoardIdentity {
    fn of(given: &GivenBoard) -> Self {
        let board = &given.board;
        let shape = given.drawn.map(|_| Shape {
            lattice: board.lattice().name().to_string(),
            drawing: board.draw(board.holes().collect()),
        });
        Self {
            name: board.name().to_string(),
            shape,
        }
    }
}

/// The names whose digest is not the same in both.
fn changed_files<'a>(
    now: &'a BTreeMap<String, String>,
    earlier: &'a BTreeMap<String, String>,
) -> BTreeSet<&'a String> {
    let names = now.keys().chain(earlier.keys());
    names
        .filter(|&name| now.get(name) != earlier.get(name))
        .collect()
}
