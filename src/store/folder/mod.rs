//! Writing a results folder: one writer at a time, only whole files, and nothing lost.
//!
//! Every command writes through the same steps:
//!
//! ```text
//! Folder::lock         no other peglab may write here; the checkpoint can be read in peace
//! Folder::begin        every refusal that can be foreseen, before any work is done
//! Transaction::save    work in progress goes beside the earlier results, any number of times
//! Transaction::stream  a file too large for memory is staged as it is made, for the commit
//! Transaction::commit  the new results take the place of the earlier ones
//! ```
//!
//! Whatever is replaced with something different is set `aside`. The `manifest` says which files
//! make up the results, and whether each is still as peglab wrote it.

mod aside;
mod lock;
mod locked;
mod manifest;
mod stream;
mod transaction;

use aside::{Aside, Worth};
pub use locked::{Change, Effect, Folder};
use stream::digest_of_file;
pub use transaction::Transaction;

use std::fs;
use std::path::Path;

use peglab_engine::error::{Error, Result};
use peglab_engine::input::digest;
use peglab_engine::limits::Progress;

use super::checkpoint::Stamp;

/// Whether the checkpoint in `folder` is of the results beside it, or carries them on.
pub fn has_results_of_checkpoint(folder: &Path) -> bool {
    let Ok(Some(stamp)) = Stamp::load(folder) else {
        return false;
    };
    let waiting = Aside::of(folder, &Progress::default()).waiting();
    stamp.is_finished || waiting.is_some_and(|set| set.worth() == Worth::Derived)
}

/// Writes a picture that belongs to no results, and sets aside any different file at its `path`.
/// It takes no lock, since any number of commands may draw in one folder.
pub fn write_picture(path: &Path, bytes: &[u8], progress: &Progress) -> Result<()> {
    let successor = digest([bytes]);
    if path.is_file() && digest_of_file(path).as_ref() != Some(&successor) {
        let folder = path.parent().unwrap_or(Path::new(""));
        Aside::of(folder, progress).keep_picture(path, successor)?;
    }
    fs::write(path, bytes).map_err(|cause| Error::unwritable(path, cause))
}
