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

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Display;

use peglab_engine::game::Lattice;
use peglab_engine::input::{digest, quote};
use peglab_engine::spec::Sweep;
use serde::{Deserialize, Serialize};

use crate::plan::boards::GivenBoard;
use crate::plan::{Case, Plan, PlannedPolicy};
use crate::settings::as_ranges;
use crate::store::migrate::spec_in_keys;

/// Everything but their number that decides the games.
///
/// The `keys` and the `seeds` say which rows an experiment has. The other fields put a difference
/// into words, and stand in for the keys of format 1, which has none.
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

/// Whether a list that has only grown counts as a change.
#[derive(Clone, Copy, PartialEq)]
enum Additions {
    Named,
    PassedOver,
}

impl<M: PartialEq + Display> Identity<M> {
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
        let written = |sweep: &Sweep| sweep.written().collect::<Vec<_>>().join(", ");
        let mut identity = Self {
            keys: Vec::new(),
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
        };
        identity.keys = plan
            .cases
            .iter()
            .map(|case| identity.keys_of(case))
            .collect();
        identity
    }

    /// What differs from `earlier`, in words; `None` if nothing does.
    pub fn difference(&self, earlier: &Self) -> Option<String> {
        if self.method != earlier.method {
            let was = earlier.kind();
            let now = self.kind();
            return Some(format!("it was {was} and is now {now}"));
        }
        if self.keys.is_empty() || earlier.keys.is_empty() {
            return self.changes(earlier, Additions::Named);
        }
        if self.has_rows_of(earlier) && earlier.has_rows_of(self) {
            return None;
        }
        let words = self.changes(earlier, Additions::Named);
        Some(words.unwrap_or_else(|| "its rows differ".to_string()))
    }

    /// Why some rows of `earlier` are none of its own, in words; `None` if it has them all.
    pub fn loss(&self, earlier: &Self) -> Option<String> {
        if self.method != earlier.method {
            return self.difference(earlier);
        }
        if self.has_rows_of(earlier) {
            return None;
        }
        let words = self.changes(earlier, Additions::PassedOver);
        let words = words.unwrap_or_else(|| "its rows differ".to_string());
        Some(format!("stored rows would be dropped, since {words}"))
    }

    /// Whether it is known to have every row of `other`, in whatever order.
    pub fn has_rows_of(&self, other: &Self) -> bool {
        !other.keys.is_empty()
            && has_all(&self.all_keys(), &other.all_keys())
            && has_all(&self.seeds, &other.seeds)
    }

    fn kind(&self) -> String {
        let method = self.method.as_ref();
        method.map_or("a run".to_string(), M::to_string)
    }

    fn all_keys(&self) -> Vec<&Key> {
        let cases = self.keys.iter();
        let keys = cases.flat_map(|case| case.policies.iter().chain([&case.problem]));
        keys.collect()
    }

    /// How it is written differently from `earlier`.
    fn changes(&self, earlier: &Self, additions: Additions) -> Option<String> {
        let passes_over = additions == Additions::PassedOver;
        let mut changes = Vec::new();
        let mut compare = |what: &str, list: fn(&Self) -> Vec<String>| {
            let was = list(earlier);
            let now = list(self);
            if was != now && !(passes_over && has_all(&now, &was)) {
                let [was, now] = [was, now].map(|items| quote(&items.join(", ")));
                changes.push(format!("{what} was {was} and is now {now}"));
            }
        };
        compare("`policies`", |identity| identity.policies.clone());
        compare("`slip`", |identity| values_in(identity.slip.as_deref()));
        compare("`opening`", |identity| {
            values_in(identity.opening.as_deref())
        });
        if !(passes_over && has_all(&self.seeds, &earlier.seeds)) {
            compare("`seed`", |identity| as_ranges(&identity.seeds));
        }
        if !self.shapes_or_names().eq(earlier.shapes_or_names()) {
            compare("the board", Self::board_names);
        }
        compare("the start", |identity| identity.starts.clone());
        compare("the goal", |identity| identity.goals.clone());
        for now in &self.boards {
            let name = &now.name;
            let mut stored = earlier.boards.iter();
            if stored.any(|was| was.name == *name && was.shape != now.shape) {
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

    fn shapes_or_names(&self) -> impl Iterator<Item = Result<&Shape, &String>> {
        self.boards.iter().map(BoardIdentity::shape_or_name)
    }

    fn board_names(&self) -> Vec<String> {
        self.boards.iter().map(|board| board.name.clone()).collect()
    }
}

impl<M> Identity<M> {
    fn keys_of(&self, case: &Case) -> CaseKeys {
        let problem = Key::of_problem(&case.problem);
        let key_of = |planned: &PlannedPolicy| {
            self.key_of_policy(&problem, &planned.variant.spec, planned.runs_program)
        };
        let policies = case.policies.iter().map(key_of).collect();
        CaseKeys { problem, policies }
    }

    /// It depends on all the experiment's models if the policy plays one, and likewise on its scripts.
    pub(super) fn key_of_policy(&self, problem: &Key, spec: &str, runs_program: bool) -> Key {
        let spec = spec_in_keys(spec);
        let mut parts = vec![&spec];
        if spec.contains("learned(") {
            parts.extend(self.models.values());
        }
        if runs_program {
            parts.extend(self.scripts.values());
        }
        problem.with(&parts)
    }

    /// Gives the rows that it shares with `plan` the keys that they have in `wanted`, its identity.
    /// Those differ if either reads files that the other does not. A changed file keeps them apart.
    pub fn adopt_keys(&mut self, wanted: &Self, plan: &Plan) {
        let has_changed = |now, earlier| changed_files(now, earlier).next().is_some();
        if has_changed(&wanted.models, &self.models) || has_changed(&wanted.scripts, &self.scripts)
        {
            return;
        }
        // A command may name a file that has come or gone.
        let is_unshared =
            |word: &str| wanted.scripts.contains_key(word) != self.scripts.contains_key(word);
        let mut successors = HashMap::new();
        for (case, keys) in plan.cases.iter().zip(&wanted.keys) {
            for (planned, key) in case.policies.iter().zip(&keys.policies) {
                let spec = &planned.variant.spec;
                if !spec.split([' ', '"', '\'']).any(is_unshared) {
                    let earlier = self.key_of_policy(&keys.problem, spec, planned.runs_program);
                    successors.insert(earlier, key);
                }
            }
        }
        for key in self.keys.iter_mut().flat_map(|case| &mut case.policies) {
            if let Some(&successor) = successors.get(key) {
                key.clone_from(successor);
            }
        }
    }
}

impl BoardIdentity {
    /// A drawn board is known by its shape, and a built-in one by its name.
    pub(super) fn shape_or_name(&self) -> Result<&Shape, &String> {
        self.shape.as_ref().ok_or(&self.name)
    }

    fn has_lattice(&self) -> bool {
        let shape = self.shape.as_ref();
        shape.is_none_or(|shape| Lattice::parse(&shape.lattice).is_ok())
    }

    pub(super) fn of(given: &GivenBoard) -> Self {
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

fn has_all<T: Ord>(items: &[T], others: &[T]) -> bool {
    let items: BTreeSet<&T> = items.iter().collect();
    others.iter().all(|other| items.contains(other))
}

fn values_in(sweep: Option<&str>) -> Vec<String> {
    let values = sweep.unwrap_or("none").split(", ");
    values.map(String::from).collect()
}

/// The names of the files that both read, but with another content.
fn changed_files<'a>(
    now: &'a BTreeMap<String, String>,
    earlier: &'a BTreeMap<String, String>,
) -> impl Iterator<Item = &'a String> {
    let names = earlier.keys().filter(|&name| now.contains_key(name));
    names.filter(|&name| now[name] != earlier[name])
}
