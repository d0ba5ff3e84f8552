//! Being the only writer of a folder, and leaving nothing of that behind.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::limits::Progress;

use crate::plan::shard::Shard;

const LOCK: &str = ".peglab-lock";
const STAGING: &str = ".peglab-staging";

/// A locked folder, with an empty staging folder in it. The lock dies with its process.
pub struct Lock {
    folder: PathBuf,
    /// The folders that go again if they stay empty, innermost first.
    made: Vec<PathBuf>,
    /// `None` only while the lock is being dropped.
    file: Option<File>,
}

impl Lock {
    pub fn take(folder: &Path, progress: &Progress) -> Result<Self> {
        let folder = if folder.as_os_str().is_empty() {
            Path::new(".")
        } else {
            folder
        };
        let unwritable = |cause: io::Error| {
            Error::input(format!("cannot write in `{}`: {cause}", folder.display()))
                .help_with("choose a folder that you may write,", Setting::FOLDER)
        };
        let made = missing_folders(folder);
        fs::create_dir_all(folder).map_err(unwritable)?;
        let Some(file) = lock_file(&folder.join(LOCK), progress).map_err(unwritable)? else {
            let message = format!("another peglab is writing in `{}`", folder.display());
            return Err(Error::failed(message)
                .help("wait for it to end")
                .or_another_folder());
        };
        let lock = Self {
            folder: folder.into(),
            made,
            file: Some(file),
        };
        // A writer that was killed may have left one.
        fs::remove_dir_all(lock.staging()).ok();
        fs::create_dir(lock.staging()).map_err(unwritable)?;
        Ok(lock)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where files are written before they are renamed into the folder.
    pub fn staging(&self) -> PathBuf {
        self.folder.join(STAGING)
    }

    /// Lets the folder go with the lock, if nothing else is in it then.
    pub fn remove_folder_if_empty(&mut self) {
        self.made = vec![self.folder.clone()];
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        fs::remove_dir_all(self.staging()).ok();
        fs::remove_file(self.folder.join(LOCK)).ok();
        // On NFS a removed file lingers in its folder until it is closed.
        drop(self.file.take());
        for folder in &self.made {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
    }
}

/// `folder` and those above it, as far as they do not exist yet.
fn missing_folders(folder: &Path) -> Vec<PathBuf> {
    let is_missing = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
    let mut missing: Vec<PathBuf> = folder
        .ancestors()
        .take_while(is_missing)
        .map(PathBuf::from)
        .collect();
    // Other shards may be making their own folders in the one above.
    if Shard::is_folder(folder) {
        missing.truncate(1);
    }
    missing
}

/// Locks the file at `path`, or gives `None` if another process has.
fn lock_file(path: &Path, progress: &Progress) -> io::Result<Option<File>> {
    loop {
        // Windows cannot lock a file that is open only for appending.
        let file = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            // Some cluster file systems have no locks. Working unguarded beats not working.
            Err(TryLockError::Error(cause)) => {
                progress.notice(format!(
                    "cannot lock `{}` ({cause}); let no other peglab write in its folder meanwhile",
                    path.display()
                ));
                return Ok(Some(file));
            }
            Ok(()) if is_still_at(&file, path) => return Ok(Some(file)),
            // Its last holder removed the file between the opening and the locking.
            Ok(()) => continue,
        }
    }
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    match (file.metadata(), path.metadata()) {
        (Ok(open), Ok(named)) => open.ino() == named.ino(),
        _ => false,
    }
}

#[cfg(not(unix))]
fn is_still_at(_: &File, path: &Path) -> bool {
    path.exists()
}
