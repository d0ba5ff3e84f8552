//! The keys under which a checkpoint files its work, so that it is found again in any order.

use std::collections::BTreeMap;

use peglab_engine::game::Problem;
use peglab_engine::input::digest;
use serde::{Deserialize, Serialize};

use crate::plan::Case;

/// Hexadecimal digits in a key: ample for the rows of one experiment.
const KEY_DIGITS: usize = 20;

/// The start of a digest of all that decides some work.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseKeys {
    pub problem: Key,
    /// Of each policy on that problem.
    pub policies: Vec<Key>,
}

impl CaseKeys {
    /// `models` and `scripts` hold the digests of the files that the experiment's policies read.
    pub(super) fn of(
        case: &Case,
        models: &BTreeMap<String, String>,
        scripts: &BTreeMap<String, String>,
    ) -> Self {
        let problem = Key::of_problem(&case.problem);
        let mut policies = Vec::new();
        for planned in &case.policies {
            // To name ReLU changes no move, and stored keys are of specs that could not name it.
            let spec = &planned.variant.spec.replace(", activation = \"relu\"", "");
            let mut parts = vec![&problem.0, spec];
            if spec.contains("learned(") {
                parts.extend(models.values());
            }
            if planned.runs_program {
                parts.extend(scripts.values());
            }
            policies.push(Key::of(&parts));
        }
        Self { problem, policies }
    }
}

impl Key {
    fn of_problem(problem: &Problem) -> Self {
        let board = problem.board();
        let lattice = board.lattice().name().to_string();
        Self::of(&[&lattice, &board.draw(problem.start()), &problem.key().goal])
    }

    /// Of the walks for the policy or the problem with this key.
    pub(super) fn of_walks(&self, seed: u64, width: Option<u64>) -> Self {
        let width = width.map(|width| width.to_string()).unwrap_or_default();
        Self::of(&[&self.0, &seed.to_string(), &width])
    }

    fn of(parts: &[&String]) -> Self {
        let separated = parts.iter().flat_map(|part| [part.as_bytes(), b"\0"]);
        let mut digits = digest(separated);
        digits.truncate(KEY_DIGITS);
        Self(digits)
    }
}
