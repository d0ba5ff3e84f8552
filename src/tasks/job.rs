//! What a kind of job must say of itself. All that happens around its work is the same for every kind.

use std::path::Path;

use peglab_engine::error::{Error, Result};
use peglab_engine::limits::Limits;

use super::checkpoint::Checkpoint;
use super::findings::Findings;
use super::journal::Journal;
use super::vetting::Vetter;
use crate::plan::Plan;
use crate::plan::shard::Shard;
use crate::render::Document;

/// One kind of work on a checked plan. It is saved in a checkpoint, and so can be resumed.
pub trait Job {
    fn plan(&self) -> &Plan;

    /// Refuses settings that do not suit the plan's problems or policies.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// What it would do and how long that would take, if its results were to go to `out`.
    fn dry_run(&self, _shard: Option<Shard>, _out: &Path, _limits: &Limits) -> Result<Document> {
        Err(Error::input("this kind of job has no dry run"))
    }

    /// The files that it leaves beside its tables, charts, report and record.
    fn own_files(&self, _with_charts: bool) -> Vec<String> {
        Vec::new()
    }

    /// Does what the journal's checkpoint has not done yet.
    fn work(&self, journal: &mut Journal, limits: &Limits) -> Result<Findings>;

    /// Adds to any late `error` what became of the work that is in no checkpoint.
    fn rescue(&self, error: Error) -> Error {
        error
    }

    /// Its checkpoint before any work is done.
    fn no_work(&self, shard: Option<Shard>) -> Checkpoint;

    /// Whether it asks nothing of its policies but a fixed number of games or walks.
    fn only_samples(&self) -> bool {
        false
    }

    fn vetter<'a>(&'a self, limits: &'a Limits) -> Vetter<'a> {
        Vetter {
            plan: self.plan(),
            only_samples: self.only_samples(),
            limits,
        }
    }

    /// So many of its games or walks, in words; `None` if it has no rows of them.
    fn amount(&self, games: u64) -> Option<String>;

    /// Whether `earlier` is of a job that this one could be a change of.
    fn could_follow(&self, earlier: &Checkpoint) -> bool {
        earlier.has_work()
    }

    /// Refuses unless it has a fixed amount of work for shards to share.
    fn check_shards(&self) -> Result<()> {
        Err(Error::input("this kind of job has no shards").help("give a run or an estimate"))
    }

    /// The file that shows that its shards have been merged.
    fn main_table(&self) -> &'static str;
}
