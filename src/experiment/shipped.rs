//! The experiments that are built into the program.

use std::path::{Path, PathBuf};

use crate::bounds;
use crate::error::{Result, Source};
use crate::input;

macro_rules! shipped {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../experiments/", $name, ".toml")))),+]
    };
}

/// Each one's name and text.
pub const SHIPPED: &[(&str, &str)] = shipped![
    "keltch",
    "starts",
    "butler",
    "english",
    "heuristics",
    "patterns",
    "english-heuristics",
    "needle",
    "learning",
    "english-network"
];

/// What `init` writes.
pub const TEMPLATE: &str = include_str!("template.toml");

/// The text of an experiment, and where it came from.
pub struct Found {
    pub source: Source,
    pub stem: String,
    /// The folder of its file; `None` for a shipped one.
    pub folder: Option<PathBuf>,
}

/// The file at `path`, or else the shipped experiment of that name.
pub fn find(path: &Path) -> Result<Found> {
    let name = path.to_string_lossy();
    let is_bare = !name.contains(['.', '/', '\\']);
    if is_bare && (path.is_dir() || !path.exists()) {
        let file = path.with_extension("toml");
        return shipped(&name).map_err(|error| {
            if file.is_file() {
                error.help(format!("did you mean `{}`?", file.display()))
            } else {
                error
            }
        });
    }
    Ok(Found {
        source: input::read_source(path, bounds::TEXT_BYTES)?,
        stem: stem_of(path),
        folder: Some(path.parent().unwrap_or(path).into()),
    })
}

pub fn shipped(name: &str) -> Result<Found> {
    let (stem, text) = (SHIPPED
        .iter()
        .find(|(stem, _)| input::fold(stem) == input::fold(name)))
    .ok_or_else(|| {
        input::unknown(
            "file or shipped experiment",
            name,
            SHIPPED.iter().map(|shipped| shipped.0),
        )
    })?;
    let source = Source {
        name: format!("{stem} (built in)"),
        text: text.to_string(),
    };
    Ok(Found {
        source,
        stem: stem.to_string(),
        folder: None,
    })
}

/// A file's stem, fit to name a folder.
pub(super) fn stem_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if stem.trim_matches('.').is_empty() {
        "experiment".to_string()
    } else {
        stem.into_owned()
    }
}
