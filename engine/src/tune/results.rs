//! What a tuning has found.

use super::search::Coverage;
use super::settings::Settings;
use super::task::{Figures, Start};
use crate::game::Problem;

/// The outcome of a [`Task`](super::Task).
pub struct Tuning {
    /// Those of the task; but if no start can be won, the objective is the pegs.
    pub settings: Settings,
    /// Those that were tuned on.
    pub starts: Vec<Start>,
    /// Those of the task that cannot be won. Unless that is all, they were not tuned on.
    pub hopeless: Vec<Problem>,
    /// The starts that were not tuned on, one of each kind. One that cannot be won has no weight.
    pub other_starts: Vec<Start>,
    /// The lengths of opening that were not tuned on.
    pub other_openings: Vec<usize>,
    /// The best first. There is at least one.
    pub finalists: Vec<Finalist>,
    pub trials: u64,
    pub coverage: Coverage,
    /// Whether any rule was judged by games.
    pub has_sampled: bool,
    pub was_stopped: bool,
}

impl Tuning {
    /// Whether none of the starts that were asked for can be won.
    pub fn is_hopeless(&self) -> bool {
        are_among(&self.starts, &self.hopeless)
    }

    /// The finalists that are better than every other of as few terms, the shortest first.
    pub fn best_by_terms(&self) -> Vec<&Finalist> {
        let mut best: Vec<&Finalist> = Vec::new();
        for finalist in &self.finalists {
            if best.last().is_none_or(|last| finalist.terms < last.terms) {
                best.push(finalist);
            }
        }
        best.reverse();
        best
    }
}

/// Whether every one of `starts` is among the `problems`.
pub fn are_among(starts: &[Start], problems: &[Problem]) -> bool {
    let has = |start: &Start| problems.iter().any(|own| own.key() == start.problem.key());
    starts.iter().all(has)
}

pub struct Finalist {
    pub spec: String,
    /// The rule in words.
    pub sentence: String,
    /// How many things it counts or tests.
    pub terms: usize,
    /// The objective over the starts that it was tuned on.
    pub score: f64,
    /// By those starts.
    pub figures: Vec<Figures>,
    pub from_other_starts: Test,
    /// By the other openings. Each is from the starts that it was tuned on.
    pub after_other_openings: Vec<Test>,
}

/// How a finalist does on something that it was not tuned on.
pub struct Test {
    /// By start.
    pub figures: Vec<Figures>,
    /// The objective over those that can be won, if any can: their mean or their worst, as in the
    /// finalist's own score.
    pub score: Option<f64>,
}
