//! A rule in a contest that the ordinary engines score.

use std::ops::Range;

use super::contender::Contender;
use super::contest::{Contest, Entrant};
use super::{Figures, Settings};
use crate::error::Result;
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::Shared;

/// A rule in a contest, which is made to play each start only when that is reached.
pub struct ByEngines<'a, F> {
    contest: &'a Contest<'a>,
    make_policy: F,
    limits: &'a Limits,
    contenders: Vec<Option<Contender<'a>>>,
    /// The games that it has played.
    pub games: u64,
}

impl<'a, F: Fn(&Problem) -> Result<Shared>> ByEngines<'a, F> {
    pub fn new(contest: &'a Contest<'a>, make_policy: F, limits: &'a Limits) -> Self {
        Self {
            contest,
            make_policy,
            limits,
            contenders: contest.starts.iter().map(|_| None).collect(),
            games: 0,
        }
    }

    fn contender(&mut self, start: usize) -> Result<&Contender<'a>> {
        match &mut self.contenders[start] {
            Some(contender) => Ok(contender),
            place @ None => {
                let problem = &self.contest.starts[start].problem;
                let policy = (self.make_policy)(problem)?;
                let Settings { opening, slip, .. } = *self.contest.settings;
                let contender = Contender::new(problem, policy, opening, slip, self.limits)?;
                Ok(place.insert(contender))
            }
        }
    }
}

impl<F: Fn(&Problem) -> Result<Shared>> Entrant for ByEngines<'_, F> {
    fn exact(&mut self, start: usize, most_positions: u64) -> Result<Option<Figures>> {
        self.contender(start)?.exact(most_positions)
    }

    fn play(&mut self, start: usize, games: Range<u64>) -> Result<Figures> {
        self.games += games.end - games.start;
        let seed = self.contest.seed_of(start);
        self.contender(start)?.play(seed, games)
    }
}
