//! Finding an experiment's text: in a file, or among those that are built into the program.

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
pub struct ExperimentFile {
    pub source: Source,
    pub stem: String,
    /// The folder of its file; `None` if it is in no file.
    pub folder: Option<PathBuf>,
}

impl ExperimentFile {
    /// The file at `path`, or else the shipped experiment of that name.
    pub fn find(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        let is_file = path.exists() && !path.is_dir();
        if is_file || looks_like_path(&name) {
            return Ok(Self {
                source: input::read_source(path, bounds::TEXT_BYTES)?,
                stem: stem_of(path),
                folder: Some(path.parent().unwrap_or(path).into()),
            });
        }
        let with_ending = path.with_extension("toml");
        match Self::shipped(&name) {
            Err(error) if with_ending.is_file() => {
                Err(error.help(format!("did you mean `{}`?", with_ending.display())))
            }
            found => found,
        }
    }

    pub fn shipped(name: &str) -> Result<Self> {
        for (stem, text) in SHIPPED {
            if input::fold(stem) == input::fold(name) {
                let mut file = Self::from_text(stem, text);
                file.source.name = format!("{stem} (built in)");
                return Ok(file);
            }
        }
        let names = SHIPPED.iter().map(|(stem, _)| *stem);
        Err(input::unknown("file or shipped experiment", name, names))
    }

    pub fn from_text(name: &str, text: &str) -> Self {
        Self {
            source: Source {
                name: name.to_string(),
                text: text.to_string(),
            },
            stem: name.to_string(),
            folder: None,
        }
    }
}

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
