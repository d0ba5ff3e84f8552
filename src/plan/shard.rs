//! One of several equal parts of a run's games.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::input::{self, quote};
use serde::{Deserialize, Serialize};

const PREFIX: &str = "shard-";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u64,
    pub of: u64,
}

impl Shard {
    pub fn parse(text: &str) -> Result<Self> {
        let Some((number, of)) = text.split_once('/') else {
            return Err(Error::input(format!("{} is not a shard", quote(text)))
                .help("write K/N, such as 2/8; shards count from 1"));
        };
        let of = input::count("the number of shards", of, 1..=bounds::SHARDS)?;
        Ok(Self {
            number: input::count("the shard", number, 1..=of)?,
            of,
        })
    }

    pub fn folder(self) -> String {
        format!("{PREFIX}{}-of-{}", self.number, self.of)
    }

    /// Whether `path` is named like a shard's folder, as a renamed copy of one may still be.
    pub fn is_folder(path: &Path) -> bool {
        path.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
    }

    /// The folders inside `folder` that are named like a shard's, in order.
    pub fn folders_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
        let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        let mut inside: Vec<PathBuf> = paths
            .filter(|path| path.is_dir() && Self::is_folder(path))
            .collect();
        inside.sort();
        Ok(inside)
    }

    /// The shard whose own folder `path` is.
    pub fn of_folder(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let fraction = name.strip_prefix(PREFIX)?.replace("-of-", "/");
        Self::parse(&fraction).ok()
    }

    /// The indices of the games that a shard plays, or a whole run, out of so many in each row.
    pub fn games_of(shard: Option<Self>, games: u64) -> Range<u64> {
        let Some(Self { number, of }) = shard else {
            return 0..games;
        };
        let end = |number: u64| (u128::from(games) * u128::from(number) / u128::from(of)) as u64;
        end(number - 1)..end(number)
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
