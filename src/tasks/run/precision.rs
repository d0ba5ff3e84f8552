//! Playing until every win rate is known well enough.
//!
//! All rows play the same number of games: the least of 1, 2, 5, 10, … at which each is precise. A
//! problem goes on to the next number only if one of its rows is not, so the run ends at the same
//! number however often it is interrupted.

use peglab_engine::error::Result;
use peglab_engine::stats::{Precision, milestones};

use super::case::CaseRun;
use super::settings::Settings;
use crate::settings::Exactness;
use crate::tasks::Journal;
use crate::tasks::vetting::Vetter;

/// Plays every row, and leaves the number of games in the checkpoint.
pub fn play_until(
    precision: Precision,
    vetter: Vetter<'_>,
    settings: &Settings,
    journal: &mut Journal,
) -> Result<()> {
    let plan = vetter.plan;
    let at_least = |games: u64| milestones(plan.games).find(|&stop| stop >= games);
    let most_played = journal.checkpoint.run.most_games_in_a_row();
    journal.checkpoint.header.games = at_least(most_played).unwrap_or(plan.games);
    // When one problem needs more games, those before it must catch up.
    loop {
        for index in 0..plan.cases.len() {
            let mut run = CaseRun::new(vetter, settings, index, journal)?;
            if plan.exact != Exactness::Never {
                run.find_all_odds()?;
            }
            loop {
                run.play_all()?;
                match at_least(run.journal.checkpoint.header.games + 1) {
                    Some(more) if !is_precise(&run, precision) => {
                        run.journal.checkpoint.header.games = more
                    }
                    _ => break,
                }
            }
        }
        if journal.checkpoint.has_all_games() {
            return Ok(());
        }
    }
}

fn is_precise(run: &CaseRun<'_>, precision: Precision) -> bool {
    let results = run.policy_results();
    results.iter().all(|policy| policy.is_precise(precision))
}
