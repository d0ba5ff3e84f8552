//! Where a job begins: afresh, from the folder's checkpoint, or from merged shards.

use std::path::Path;

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::limits::Limits;

use super::checkpoint::Checkpoint;
use super::job::Job;
use crate::plan::shard::Shard;
use crate::store::folder::Effect;
use crate::store::output::Output;

/// A shard looks for guides in no more checkpoints than this, since there may be thousands.
const MOST_LENDERS: usize = 8;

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
    /// All of `job`, or one `shard` of it.
    pub fn new(job: &dyn Job, shard: Option<Shard>) -> Result<Self> {
        let Some(shard) = shard else {
            return Ok(Self::Whole);
        };
        job.check_shards()?;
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
            Self::Whole | Self::Shard(_) => &[Setting::RESUME],
            Self::Merged(_) => &[],
        }
    }

    /// Looks at what the locked `folder` holds.
    pub fn start(
        self,
        job: &dyn Job,
        folder: &Path,
        output: &Output,
        limits: &Limits,
    ) -> Result<Start> {
        if let Self::Merged(merged) = self {
            return after_merging(job, *merged, folder, limits);
        }
        let fresh = job.no_work(self.shard());
        let mut start = if output.is_resumed {
            resume(job, fresh, folder, output, limits)?
        } else {
            Start::afresh(fresh)
        };
        if self.shard().is_some() && start.checkpoint.walks.lack_designs() {
            borrow_designs(job, &mut start.checkpoint, folder, limits)?;
        }
        Ok(start)
    }
}

impl Start {
    pub fn afresh(checkpoint: Checkpoint) -> Self {
        let effect = Effect::StartAfresh;
        Self { checkpoint, effect }
    }

    fn carrying_on(checkpoint: Checkpoint) -> Self {
        let effect = Effect::CarryOn;
        Self { checkpoint, effect }
    }
}

fn resume(
    job: &dyn Job,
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
    let earlier = earlier.keyed_like(&wanted, job.plan());
    let obstacle = earlier.obstacle(&wanted);
    wanted.take_over(&earlier);
    let changed = job.vetter(limits).vet(std::slice::from_mut(&mut wanted))?;
    let obstacle = obstacle.or(changed.map(|changed| changed.difference));
    if !job.could_follow(&earlier) {
        progress.notice(NOTHING);
        return Ok(Start::afresh(wanted));
    }
    if let Some(obstacle) = &obstacle
        && !(output.is_forced && wanted.has_work())
    {
        return Err(cannot_resume(obstacle, wanted.has_work()));
    }
    match job.amount(wanted.games_played()) {
        Some(played) => progress.notice(format!("resuming after {played}")),
        None => progress.notice("resuming"),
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
        refusal = refusal.or_with("keep only the work that still fits,", Setting::FORCE);
    }
    refusal
        .or("start afresh, without resuming")
        .or_another_folder()
}

fn after_merging(
    job: &dyn Job,
    mut merged: Checkpoint,
    folder: &Path,
    limits: &Limits,
) -> Result<Start> {
    let Ok(Some(earlier)) = Checkpoint::load(folder) else {
        return Ok(Start::afresh(merged));
    };
    let earlier = earlier.keyed_like(&merged, job.plan());
    let obstacle = earlier.obstacle(&merged);
    // Merging again need not find the exact odds again.
    let mut kept = job.no_work(None);
    kept.take_over(&earlier);
    let changed = job.vetter(limits).vet(std::slice::from_mut(&mut kept))?;
    merged.take_over(&kept);
    // An estimate may have been extended to more walks than the shards hold.
    if obstacle.is_none() && changed.is_none() && merged.games_played() >= earlier.games_played() {
        return Ok(Start::carrying_on(merged));
    }
    Ok(Start::afresh(merged))
}

/// Saves a shard from fitting the guides that those beside its `folder` have fitted.
fn borrow_designs(
    job: &dyn Job,
    checkpoint: &mut Checkpoint,
    folder: &Path,
    limits: &Limits,
) -> Result<()> {
    let neighbours = folder.parent().and_then(|out| Shard::folders_in(out).ok());
    let stored = neighbours.iter().flatten().filter(|&other| other != folder);
    // Whatever is wrong with a neighbour is for the merge to report.
    let checkpoints = stored.filter_map(|other| Checkpoint::load(other).ok().flatten());
    for other in checkpoints.take(MOST_LENDERS) {
        let mut lender = job.no_work(other.header.shard);
        lender.header.games = other.header.games;
        lender.take_over(&other.keyed_like(checkpoint, job.plan()));
        job.vetter(limits).vet(std::slice::from_mut(&mut lender))?;
        checkpoint.walks.borrow_designs(&lender.walks);
        if !checkpoint.walks.lack_designs() {
            break;
        }
    }
    Ok(())
}
