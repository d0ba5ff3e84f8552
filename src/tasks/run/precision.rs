//! Playing until every win rate is known well enough.
//!
//! All rows play the same number of games: the least of 1, 2, 5, 10, … at which each is precise. A
//! problem goes on to the next number only if one of its rows is not, so the run ends at the same
//! number however often it is interrupted.

use peglab_engine::error::Result;
use peglab_engine::limits::Limits;
use peglab_engine::stats::{Precision, milestones};

use super::{CaseRun, Run};
use crate::settings::Exactness;
use crate::store::journal::Journal;

/// Plays every row, and leaves the number of games in the checkpoint.
pub fn play_until(
    precision: Precision,
    job: &Run<'_>,
    journal: &mut Journal,
    limits: &Limits,
) -> Result<()> {
    let plan = job.plan;
    let at_least = |games: u64| milestones(plan.games).find(|&stop| stop >= games);
    let most_played = journal.checkpoint.most_games_in_a_row();
    journal.checkpoint.games = at_least(most_played).unwrap_or(plan.games);
    // When one problem needs more games, those before it must catch up.
    loop {
        for index in 0..plan.cases.len() {
            let mut run = CaseRun::new(job, index, journal, limits)?;
            if plan.exact != Exactness::Never {
                run.find_all_odds()?;
            }
            loop {
                for policy in 0..run.policies.len() {
                    run.play(policy)?;
                }
                match at_least(run.journal.checkpoint.games + 1) {
                    Some(more) if !run.is_precise(precision) => run.journal.checkpoint.games = more,
                    _ => break,
                }
            }
        }
        if journal.checkpoint.has_all_games() {
            return Ok(());
        }
    }
}

impl CaseRun<'_> {
    fn is_precise(&self, precision: Precision) -> bool {
        let results = self.policy_results();
        results.iter().all(|policy| policy.is_precise(precision))
    }
}
