//! A target without an operating system.

use std::path::{Path, PathBuf};

/// A quarter of what 32-bit WebAssembly can address, which browsers grant.
pub fn free_memory() -> u64 {
    1 << 30
}

pub fn find_program(_name: &str, _folder: &Path) -> Option<PathBuf> {
    None
}
