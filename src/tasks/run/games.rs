//! Playing the games of a run's rows, a slice at a time.

use std::ops::Range;
use std::time::Duration;

use peglab_engine::error::Result;
use peglab_engine::limits::Limits;
use peglab_engine::policy::Policy;
use peglab_engine::sample::{GroupSums, Sampler, Tally};
use peglab_engine::stats::milestones;
use peglab_engine::system::Instant;

use super::checkpoint::Played;
use crate::plan::Plan;
use crate::tasks::Journal;

/// Games are played in slices of about this long, between which they can be saved.
const SLICE: Duration = Duration::from_millis(500);
/// A slice has at most so many times the games of the one before, whose time may mislead.
const SLICE_GROWTH: f64 = 64.0;

const REPLAY: &str = "the checkpoint lacks what comparing game for game needs, so up to the first \
                      10 million games of each row are played again";

/// The games of one problem.
pub struct Games<'a> {
    pub plan: &'a Plan,
    /// Its index, in the plan and in the checkpoint.
    pub case: usize,
    pub journal: &'a mut Journal,
    pub limits: &'a Limits,
}

impl Games<'_> {
    /// Plays the games that the `policy` with this `index` has left, seed by seed.
    pub fn play(&mut self, index: usize, policy: &dyn Policy) -> Result<()> {
        let case = &self.plan.cases[self.case];
        let problem = &case.problem;
        let range = self.journal.checkpoint.header.range();
        let is_compared = case.policies.len() > 1;
        let mut games_left = 0;
        for played in &self.journal.checkpoint.run.cases[self.case][index].played {
            games_left += range.end - range.start - played.tally.games();
            if is_compared && !played.ungrouped(range.start).is_empty() {
                let ungrouped = played.ungrouped(range.start);
                games_left += ungrouped.end - ungrouped.start;
                self.limits.progress.notice_once(REPLAY.to_string(), REPLAY);
            }
        }
        if games_left == 0 {
            return Ok(());
        }
        policy.prepare(problem, self.limits)?;
        let name = case.policies[index].variant.name();
        self.limits
            .progress
            .begin(&format!("playing {name}, {problem}"), games_left);
        let sampler = Sampler::new(problem, policy, games_left, self.limits)?;
        let mut slices = Slices {
            sampler: &sampler,
            is_compared,
            may_be_compared: self.journal.transaction().is_some(),
            size: rayon::current_num_threads() as u64,
        };
        for (seed_index, &seed) in self.plan.seeds.iter().enumerate() {
            loop {
                let works = &mut self.journal.checkpoint.run.cases[self.case];
                let played = &mut works[index].played[seed_index];
                let games = slices.go_on(played, seed, &range)?;
                if games == 0 {
                    break;
                }
                self.limits.progress.advance(games);
                self.journal.note_progress()?;
            }
        }
        Ok(())
    }
}

/// Plays games in slices that take about [`SLICE`] each, and that end at every milestone.
struct Slices<'a> {
    sampler: &'a Sampler<'a>,
    /// Whether the games must be summed in groups too.
    is_compared: bool,
    /// Whether they are saved, so that a policy may be added. They are then summed too, unless some
    /// would have to be played again.
    may_be_compared: bool,
    /// The games in the next slice. Every thread gets at least one.
    size: u64,
}

impl Slices<'_> {
    /// Takes a row one slice further through its `range`, and returns the games played.
    fn go_on(&mut self, played: &mut Played, seed: u64, range: &Range<u64>) -> Result<u64> {
        let ungrouped = played.ungrouped(range.start);
        if self.is_compared && !ungrouped.is_empty() {
            let (tally, groups) = self.play(seed, ungrouped, true)?;
            played.groups.add(&groups);
            return Ok(tally.games());
        }
        let first = range.start + played.tally.games();
        if first == range.end {
            return Ok(0);
        }
        let milestone = milestones(u64::MAX).find(|&games| games > first);
        let milestone = milestone.unwrap_or(u64::MAX);
        let is_grouped = self.is_compared || self.may_be_compared && ungrouped.is_empty();
        let (tally, groups) = self.play(seed, first..range.end.min(milestone), is_grouped)?;
        if first + tally.games() == milestone {
            played.append(&tally, &[(milestone, tally.wins())]);
        } else {
            played.append(&tally, &[]);
        }
        played.groups.add(&groups);
        Ok(tally.games())
    }

    /// Plays the first slice of these games.
    fn play(
        &mut self,
        seed: u64,
        indices: Range<u64>,
        is_grouped: bool,
    ) -> Result<(Tally, GroupSums)> {
        let slice = indices.start..indices.end.min(indices.start + self.size);
        let began = Instant::now();
        let (tally, groups) = if is_grouped {
            self.sampler.play_and_group(seed, slice)?
        } else {
            (self.sampler.play(seed, slice)?, GroupSums::default())
        };
        let growth = SLICE.div_duration_f64(began.elapsed()).min(SLICE_GROWTH);
        let size = (tally.games() as f64 * growth) as u64;
        self.size = size.max(rayon::current_num_threads() as u64);
        Ok((tally, groups))
    }
}
