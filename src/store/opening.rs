//! Where a job begins: afresh, from the folder's checkpoint, or from merged shards.

use std::path::Path;

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::limits::Limits;

use super::checkpoint::Checkpoint;
use super::folder::Effect;
use super::output::Output;
use crate::plan::Plan;
use crate::plan::shard::Shard;
use crate::render::plural;
use crate::tasks::Kind;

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
    pub fn resumed_with(&self) -> &'static [Setting] {
        match self {
            Self::Whole | Self::Shard(_) => &[Setting::Resume],
            Self::Merged(_) => &[],
        }
    }

    /// Looks at what the locked `folder` holds.
    pub fn start(
        self,
        plan: &Plan,
        folder: &Path,
        output: &Output,
        limits: &Limits,
    ) -> Result<Start> {
        if let Self::Merged(merged) = self {
            return after_merging(plan, *merged, folder, limits);
        }
        let fresh = Checkpoint::new(plan, self.shard());
        if output.is_resumed && plan.has_checkpoint() {
            resume(plan, fresh, folder, output, limits)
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

fn resume(
    plan: &Plan,
    mut wanted: Checkpoint,
    folder: &Path,
    output: &Output,
    limits: &Limits,
) -> Result<Start> {
    const NOTHING: &str = "there is nothing to resume; starting afresh";
    let progress = &limits.progress;
    let Some(earlier) = Checkpoint::load(folder)? else {
        progress.notice(NOTHING);
        return Ok(Start::afresh(wanted));
    };
    let obstacle = earlier.obstacle(&wanted);
    wanted.take_over(&earlier);
    let changed = plan.vet(std::slice::from_mut(&mut wanted), limits)?;
    let obstacle = obstacle.or(changed.map(|changed| changed.difference));
    if let Some(obstacle) = &obstacle {
        // What `enumerate` or `explain` left is no run that this one could be a change of.
        if !earlier.has_work() || plan.has_rows() && !earlier.has_figures() {
            progress.notice(NOTHING);
            return Ok(Start::afresh(wanted));
        }
        if !(output.is_forced && wanted.has_work()) {
            return Err(cannot_resume(obstacle, wanted.has_work()));
        }
    }
    if plan.has_rows() || plan.task.kind() == Kind::Estimate {
        let played = plural(wanted.games_played(), plan.unit_of_work());
        progress.notice(format!("resuming after {played}"));
    } else {
        progress.notice("resuming");
    }
    if obstacle.is_some() {
        // The rows that do not fit are in no later checkpoint.
        return Ok(Start::afresh(wanted));
    }
    Ok(Start::carrying_on(wanted))
}

fn cannot_resume(obstacle: &str, fits_in_part: bool) -> Error {
    let mut refusal = Error::input(format!("cannot resume: {obstacle}")).help("undo the change");
    if fits_in_part {
        refusal = refusal.or_with("keep only the work that still fits,", Setting::Force);
    }
    refusal
        .or("start afresh, without resuming")
        .or_another_folder()
}

fn after_merging(
    plan: &Plan,
    mut merged: Checkpoint,
    folder: &Path,
    limits: &Limits,
) -> Result<Start> {
    let Ok(Some(earlier)) = Checkpoint::load(folder) else {
        return Ok(Start::afresh(merged));
    };
    let obstacle = earlier.obstacle(&merged);
    // Merging again need not find the exact odds again.
    let mut kept = Checkpoint::new(plan, None);
    kept.take_over(&earlier);
    let changed = plan.vet(std::slice::from_mut(&mut kept), limits)?;
    merged.take_over(&kept);
    // An estimate may have been extended to more walks than the shards hold.
    if obstacle.is_none() && changed.is_none() && merged.games_played() >= earlier.games_played() {
        return Ok(Start::carrying_on(merged));
    }
    Ok(Start::afresh(merged))
}
