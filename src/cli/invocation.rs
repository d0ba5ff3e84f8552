//! How this program was started.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

pub static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

/// The path by which a cluster's jobs can start this program again.
pub fn program() -> std::io::Result<PathBuf> {
    let given = ARGUMENTS
        .get()
        .and_then(|all| all.first())
        .map(PathBuf::from);
    // Under Python the running executable is the interpreter.
    given
        .filter(|path| path.is_absolute())
        .map_or_else(std::env::current_exe, Ok)
}
