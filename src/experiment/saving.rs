//! Writing results that were made without a folder.

use std::fs;
use std::path::Path;

use peglab_engine::error::Result;
use peglab_engine::limits::Limits;

use crate::render::Results;
use crate::store::folder::{Change, Effect, Folder};
use crate::table::Files;
use crate::tasks::catalog;

/// What a run would have left in a folder, but its checkpoint. Of loaded results, just the tables.
pub fn files_of(results: &Results, has_charts: bool) -> Result<Files> {
    results.files(has_charts)
}

/// Puts the `files` of some results in a folder, and sets aside the results that it held.
pub fn save_files(files: &Files, folder: &Path, limits: &Limits) -> Result<()> {
    let mut folder = Folder::lock(folder, &limits.progress)?;
    let is_there = |(name, bytes): (&String, &Vec<u8>)| {
        fs::read(folder.path().join(name)).is_ok_and(|found| found == *bytes)
    };
    // A folder that holds these very results keeps its checkpoint.
    if files.iter().all(is_there) {
        return Ok(());
    }
    folder.recognize(catalog::file_names());
    let mut transaction = folder.begin(&Change {
        effect: Effect::StartAfresh,
        writes: files.keys().cloned().collect(),
        reads: Vec::new(),
    })?;
    transaction.commit(files, 0, |_| false)
}
