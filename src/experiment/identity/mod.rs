//! What tells one experiment from another, so that a checkpoint is never used for the wrong one.

mod format_1;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::boards::GivenBoard;
use super::{Plan, as_ranges};
use crate::input::{digest, quote};

/// Everything but the number of games that decides the results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    title: Option<String>,
    exact: String,
    enumerate: bool,
    explain: bool,
    boards: Vec<BoardIdentity>,
    /// Of each problem, as the CSV files give it.
    starts: Vec<String>,
    goals: Vec<String>,
    seeds: Vec<u64>,
    /// As they were written.
    policies: Vec<String>,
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
        let keys = plan.cases.iter().map(|case| case.problem.key());
        let listed = plan.experiment.policies.iter();
        let mut models = BTreeMap::new();
        for (name, bytes) in &sources.models {
            models.insert(name.clone(), digest([bytes.as_slice()]));
        }
        Self {
            title: plan.title.clone(),
            exact: plan.exact.name().to_string(),
            enumerate: plan.enumerate,
            explain: plan.explain,
            boards: plan.boards.iter().map(BoardIdentity::of).collect(),
            starts: keys.clone().map(|key| key.start).collect(),
            goals: keys.map(|key| key.goal).collect(),
            seeds: plan.seeds.clone(),
            policies: listed
                .map(|policy| policy.text.text().to_string())
                .collect(),
            models,
            scripts: sources.scripts.clone(),
        }
    }

    /// What differs from `earlier`, in words; `None` if nothing does.
    pub fn difference(&self, earlier: &Self) -> Option<String> {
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
        compare("`title`", |identity| {
            identity.title.clone().unwrap_or_default()
        });
        compare("`exact`", |identity| identity.exact.clone());
        compare("`enumerate`", |identity| identity.enumerate.to_string());
        compare("`explain`", |identity| identity.explain.to_string());
        compare("`policies`", |identity| identity.policies.join(", "));
        compare("`seed`", |identity| as_ranges(&identity.seeds).join(", "));
        compare("the board", Self::board_names);
        compare("the start", |identity| identity.starts.join(", "));
        compare("the goal", |identity| identity.goals.join(", "));
        for (now, was) in self.boards.iter().zip(&earlier.boards) {
            if now.shape != was.shape {
                changes.push(format!("the drawing of the board `{}` differs", now.name));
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
