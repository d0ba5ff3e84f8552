//! What tells one experiment from another, so that a checkpoint is never used for the wrong one.
//!
//! Only what decides the games counts. A title, a label, the order of the rows, the spelling of a
//! policy and the name of a drawn board do not. What no text or file can show is in a policy's
//! [`Conduct`].

mod conduct;
mod keys;
mod shape;

pub use conduct::{Conduct, Probe, Sketch};
pub use keys::{CaseKeys, Key};

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use peglab_engine::game::Lattice;
use peglab_engine::input::{digest, quote};
use peglab_engine::spec::Sweep;
use serde::{Deserialize, Serialize};

use crate::plan::Plan;
use crate::plan::boards::GivenBoard;
use crate::settings::as_ranges;

/// Everything but their number that decides the games.
///
/// The `keys` and the `seeds` say whether two experiments are the same. The other fields put a
/// difference into words, and stand in for the keys of format 1, which has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity<M> {
    /// By problem.
    #[serde(default)]
    pub keys: Vec<CaseKeys>,
    pub seeds: Vec<u64>,
    /// The settings of its kind that decide its work. A run has none.
    #[serde(rename = "estimate", skip_serializing_if = "Option::is_none")]
    pub method: Option<M>,
    pub(super) boards: Vec<BoardIdentity>,
    /// Of each problem, as the CSV files give it.
    pub(super) starts: Vec<String>,
    pub(super) goals: Vec<String>,
    /// As they were written.
    pub(super) policies: Vec<String>,
    /// The values of `slip` and of `opening`, where it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) slip: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) opening: Option<String>,
    /// The holes of each named set, as they were written.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) sets: BTreeMap<String, String>,
    /// The digest of each model, under the path that a policy gives.
    pub(super) models: BTreeMap<String, String>,
    /// The digest of each file that a program's command names.
    pub(super) scripts: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BoardIdentity {
    pub(super) name: String,
    /// `None` for a built-in board.
    pub(super) shape: Option<Shape>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Shape {
    pub(super) lattice: String,
    /// With a peg in every hole.
    pub(super) drawing: String,
}

impl<M: Clone + PartialEq + Display> Identity<M> {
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
        let written = |sweep: &Sweep| sweep.written().collect::<Vec<_>>().join(", ");
        Self {
            keys: plan.cases.iter().map(keys_of).collect(),
            seeds: plan.seeds.clone(),
            method: None,
            boards: plan.boards.iter().map(BoardIdentity::of).collect(),
            starts: problems.clone().map(|problem| problem.start).collect(),
            goals: problems.map(|problem| problem.goal).collect(),
            policies: listed
                .map(|policy| policy.text.text().to_string())
                .collect(),
            slip: plan.handicaps.slip.as_ref().map(written),
            opening: plan.handicaps.opening.as_ref().map(written),
            sets,
            models,
            scripts: sources.scripts.clone(),
        }
    }

    /// The same with only the `problems` that have these indices.
    pub fn with_only(&self, problems: &[usize]) -> Self {
        fn kept<T: Clone>(all: &[T], indices: &[usize]) -> Vec<T> {
            let items = indices.iter().filter_map(|&index| all.get(index));
            items.cloned().collect()
        }
        Self {
            keys: kept(&self.keys, problems),
            starts: kept(&self.starts, problems),
            goals: kept(&self.goals, problems),
            ..self.clone()
        }
    }

    /// What differs from `earlier`, in words; `None` if nothing does.
    pub fn difference(&self, earlier: &Self) -> Option<String> {
        if self.method != earlier.method {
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
        let method = self.method.as_ref();
        method.map_or("a run".to_string(), M::to_string)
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
        compare("`slip`", |identity| or_none(identity.slip.as_deref()));
        compare("`opening`", |identity| or_none(identity.opening.as_deref()));
        compare("`seed`", |identity| as_ranges(&identity.seeds).join(", "));
        if !self.shapes_or_names().eq(earlier.shapes_or_names()) {
            compare("the board", Self::board_names);
        }
        compare("the start", |identity| identity.starts.join(", "));
        compare("the goal", |identity| identity.goals.join(", "));
        for (now, was) in self.boards.iter().zip(&earlier.boards) {
            if now.shape != was.shape {
                let name = &now.name;
                changes.push(if now.has_lattice() {
                    format!("the drawing of the board `{name}` differs")
                } else {
                    format!("the lines or edges of the board `{name}` differ")
                });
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
    fn has_lattice(&self) -> bool {
        let shape = self.shape.as_ref();
        shape.is_none_or(|shape| Lattice::parse(&shape.lattice).is_ok())
    }

    fn of(given: &GivenBoard) -> Self {
        let board = &given.board;
        let shape = given.drawn.map(|_| Shape {
            lattice: board.lattice_name().to_string(),
            drawing: shape::drawing_of(board, board.holes().collect()),
        });
        Self {
            name: board.name().to_string(),
            shape,
        }
    }
}

fn or_none(values: Option<&str>) -> String {
    values.unwrap_or("none").to_string()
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
