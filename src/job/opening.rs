//! Where a job begins: afresh, from the folder's checkpoint, or from merged shards.

use std::path::Path;

use super::Output;
use super::folder::Effect;
use crate::error::{Error, Result, Setting};
use crate::experiment::{Checkpoint, Plan, Shard};
use crate::limits::Progress;
use crate::report::plural;

pub enum Opening {
    /// All of the plan.
    Whole,
    /// One part of its games.
    Shard(Shard),
    /// What is left of it once shards have played these games.
    Merged(Box<Checkpoint>),
}

/// The work that is done already, and what going on from it does to the folder.
pub struct Start {
    pub checkpoint: Checkpoint,
    pub effect: Effect,
}

impl Opening {
    /// All of `plan`, or one `shard` of it.
    pub fn new(plan: &Plan, shard: Option<Shard>) -> Result<Self> {
        let Some(shard) = shard else {
            return Ok(Self::Whole);
        };
        plan.needs_games()?;
        Ok(Self::Shard(shard))
    }

    pub fn shard(&self) -> Option<Shard> {
        match self {
            Self::Shard(shard) => Some(*shard),
            Self::Whole | Self::Merged(_) => None,
        }
    }

    /// What the same job needs to take up its saved work. A merge needs nothing: it has its shards.
    pub(super) fn resumed_with(&self) -> &'static [Setting] {
        match self {
            Self::Whole | Self::Shard(_) => &[Setting::Resume],
            Self::Merged(_) => &[],
        }
    }

    /// Looks at what the locked `folder` holds.
    pub(super) fn start(
        self,
        plan: &Plan,
        folder: &Path,
        output: &Output,
        progress: &Progress,
    ) -> Result<Start> {
        if let Self::Merged(merged) = self {
            return after_merging(*merged, folder, output);
        }
        let fresh = Checkpoint::new(plan, self.shard());
        if output.is_resumed && plan.has_rows() {
            resume(fresh, folder, progress)
        } else {
            Ok(Start::afresh(fresh))
        }
    }
}

impl Start {
    fn afresh(checkpoint: Checkpoint) -> Self {
        let effect = Effect::StartAfresh;
        Self { checkpoint, effect }
    }

    fn carrying_on(checkpoint: Checkpoint) -> Self {
        let effect = Effect::CarryOn;
        Self { checkpoint, effect }
    }
}

fn resume(wanted: Checkpoint, folder: &Path, progress: &Progress) -> Result<Start> {
    let Some(mut earlier) = Checkpoint::load(folder)? else {
        progress.notice("there is nothing to resume; starting afresh");
        return Ok(Start::afresh(wanted));
    };
    if let Some(obstacle) = earlier.obstacle(&wanted) {
        return Err(Error::input(format!("cannot resume: {obstacle}"))
            .help("undo the change")
            .or("start afresh, without resuming")
            .or_another_folder());
    }
    let played = plural(earlier.games_played(), "game");
    progress.notice(format!("resuming after {played}"));
    earlier.games = wanted.games;
    Ok(Start::carrying_on(earlier))
}

fn after_merging(mut merged: Checkpoint, folder: &Path, output: &Output) -> Result<Start> {
    // A damaged checkpoint is the transaction's to report, since force may replace it.
    let Ok(Some(earlier)) = Checkpoint::load(folder) else {
        return Ok(Start::afresh(merged));
    };
    if earlier.obstacle(&merged).is_none() {
        // Merging again loses nothing, and need not find the exact odds again.
        merged.keep_odds_of(earlier);
        return Ok(Start::carrying_on(merged));
    }
    if merged.obstacle(&earlier).is_none() && !output.is_forced {
        let message = format!(
            "`{}` holds this run, extended to more games",
            folder.display()
        );
        return Err(Error::input(message)
            .help_with("replace it", Setting::Force)
            .or_another_folder());
    }
    Ok(Start::afresh(merged))
}
