//! Files that may be too large for memory, and so are digested as they pass.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use peglab_engine::error::{Error, Result};
use peglab_engine::input::hexadecimal;
use sha2::{Digest, Sha256};

const BUFFER_BYTES: usize = 1 << 16;

/// The SHA-256 of files, by name.
pub type Digests = BTreeMap<String, String>;

/// A file that is being written in the staging folder. Unless it is finished, it is removed at
/// once, since the checkpoint may need its room.
pub struct Stream {
    file: File,
    hasher: Sha256,
    staged: PathBuf,
    /// Where it is to go.
    destination: PathBuf,
    is_finished: bool,
}

impl Stream {
    pub(super) fn create(staged: PathBuf, destination: PathBuf) -> Result<Self> {
        let file = File::create(&staged).map_err(|cause| no_room(&destination, cause))?;
        Ok(Self {
            file,
            hasher: Sha256::new(),
            staged,
            destination,
            is_finished: false,
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.hasher.update(bytes);
        let written = self.file.write_all(bytes);
        written.map_err(|cause| no_room(&self.destination, cause))
    }

    /// Waits until the disk has it all, and gives its digest.
    pub(super) fn finish(mut self) -> Result<String> {
        let synced = self.file.sync_all();
        synced.map_err(|cause| no_room(&self.destination, cause))?;
        self.is_finished = true;
        Ok(hexadecimal(&self.hasher.finalize_reset()))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if !self.is_finished {
            fs::remove_file(&self.staged).ok();
        }
    }
}

pub fn no_room(path: &Path, cause: io::Error) -> Error {
    Error::unwritable(path, cause).help("make room there; no file has been left half written")
}

/// The digest of a plain file. Reading a pipe could wait for ever.
pub fn digest_of_file(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    let mut file = File::open(path).ok()?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; BUFFER_BYTES];
    loop {
        match file.read(&mut buffer) {
            Ok(0) => return Some(hexadecimal(&hasher.finalize())),
            Ok(length) => hasher.update(&buffer[..length]),
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(_) => return None,
        }
    }
}

pub fn write_whole(path: &Path, bytes: &[u8], waits_for_disk: bool) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    if waits_for_disk {
        file.sync_all()?;
    }
    Ok(())
}
