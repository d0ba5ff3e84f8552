//! What rules are tuned on, and how one does there.

use super::logbook::Logbook;
use super::settings::Settings;
use crate::game::Problem;
use crate::spec::Sources;

/// What is to be tuned on one board.
#[derive(Clone)]
pub struct Task<'a> {
    pub settings: &'a Settings,
    pub starts: Vec<Start>,
    /// Every start with one empty hole. Those unlike the `starts` test the finalists.
    pub usual_starts: Vec<Problem>,
    /// The games that confirm a finalist, if not as many as suit its speed.
    pub games: Option<u64>,
    pub seed: u64,
    pub sources: Sources,
    /// Where the search keeps its work, and finds that of an earlier sitting.
    pub logbook: Option<&'a dyn Logbook>,
}

/// A start, and how many starts it stands for in a mean.
#[derive(Clone)]
pub struct Start {
    pub problem: Problem,
    pub weight: f64,
}

/// How a rule does from one start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    pub win_rate: f64,
    pub mean_pegs: f64,
    /// The games that they come from, or 0 if they are exact.
    pub games: u64,
}
