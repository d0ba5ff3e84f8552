//! The names of files that an experiment is given.

use std::path::Path;

/// Whether `name` has a mark that no built-in name has.
pub fn looks_like_path(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

/// A file's stem, fit to name a folder.
pub fn stem_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if stem.trim_matches('.').is_empty() {
        "experiment".to_string()
    } else {
        stem.into_owned()
    }
}
