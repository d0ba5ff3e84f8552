//! The keys under which a checkpoint files its work, so that it is found again in any order.

use peglab_engine::game::Problem;
use peglab_engine::input::digest;
use serde::{Deserialize, Serialize};

use super::shape::drawing_of;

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

impl Key {
    pub(in crate::store) fn of_problem(problem: &Problem) -> Self {
        let board = problem.board();
        let lattice = board.lattice_name().to_string();
        let drawing = drawing_of(board, problem.start());
        Self::of(&[&lattice, &drawing, &problem.key().goal])
    }

    /// Of some work for the policy or the problem with this key, which `details` tell from other such.
    pub fn with(&self, details: &[&String]) -> Self {
        Self::of(&[&[&self.0], details].concat())
    }

    fn of(parts: &[&String]) -> Self {
        let separated = parts.iter().flat_map(|part| [part.as_bytes(), b"\0"]);
        let mut digits = digest(separated);
        digits.truncate(KEY_DIGITS);
        Self(digits)
    }
}
