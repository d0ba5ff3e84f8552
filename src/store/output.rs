//! Where a job's results go, and what may become of those that are there.

use std::path::PathBuf;

use crate::plan::shard::Shard;

/// A results folder, for [`Experiment::run_into`](crate::Experiment::run_into).
///
/// ```
/// use peglab::{Experiment, Limits, Output};
///
/// let folder = tempfile::tempdir().unwrap();
/// let output = Output::new(folder.path()).resume(true).charts(false).force(false);
/// let experiment = Experiment::default().games(1000);
/// experiment.run_into(&output, &Limits::default())?;
///
/// // This plays only the second thousand.
/// experiment.games(2000).run_into(&output, &Limits::default())?;
/// assert!(folder.path().join("summary.csv").exists());
/// # Ok::<(), peglab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) folder: PathBuf,
    pub(crate) is_forced: bool,
    pub(crate) is_resumed: bool,
    pub(crate) has_charts: bool,
}

impl Output {
    /// This folder, which is made if need be. Whatever is replaced there is set aside, in
    /// `.peglab-replaced`, and a [`Notice`](crate::Notice) says where.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            is_forced: false,
            is_resumed: false,
            has_charts: true,
        }
    }

    /// Whether to resume even if that drops stored rows.
    #[must_use]
    pub fn force(self, is_forced: bool) -> Self {
        Self { is_forced, ..self }
    }

    /// Whether to carry on from the folder's checkpoint, if it has one.
    #[must_use]
    pub fn resume(self, is_resumed: bool) -> Self {
        Self { is_resumed, ..self }
    }

    /// Whether to write charts, as is the default.
    #[must_use]
    pub fn charts(self, has_charts: bool) -> Self {
        Self { has_charts, ..self }
    }

    /// The folder itself, or a shard's own inside it.
    pub(crate) fn folder_of(&self, shard: Option<Shard>) -> PathBuf {
        match shard {
            Some(shard) => self.folder.join(shard.folder()),
            None => self.folder.clone(),
        }
    }
}
