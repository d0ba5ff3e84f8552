//! Finding an experiment's text: in a file, or among those that are built into the program.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use peglab_engine::bounds;
use peglab_engine::error::{Result, Source};
use peglab_engine::input;

use crate::plan::paths::{looks_like_path, stem_of};
use crate::plan::record::RECORD_HEADER;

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
    "fallible",
    "english-fallible",
    "best-rule",
    "best-tests",
    "english-rule",
    "needle",
    "rare",
    "learning",
    "english-patterns"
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
                source: input::read_source(path, size_limit(path))?,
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

/// A record holds its drawn boards, and so may be far larger than the file that it came from.
fn size_limit(path: &Path) -> u64 {
    let mut start = [0; RECORD_HEADER.len()];
    // What is read from a pipe would be lost.
    let is_record = path.is_file()
        && File::open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
        && start == RECORD_HEADER.as_bytes();
    if is_record {
        bounds::DATA_BYTES
    } else {
        bounds::TEXT_BYTES
    }
}
