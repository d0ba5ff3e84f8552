//! The work that a job has done so far. `docs/files.md` gives the format.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Files, Identity, Plan, Shard};
use crate::bounds;
use crate::error::{Error, Result, Setting};
use crate::exact::Odds;
use crate::input::{self, digest};
use crate::sample::Tally;

/// The format that is written. Format 1 differs only in its identity.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u32,
    /// Of the text of `state`.
    checksum: String,
    #[serde(borrow)]
    state: &'a RawValue,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub identity: Identity,
    /// For each row of the whole run.
    pub games: u64,
    pub shard: Option<Shard>,
    /// Spent on the work, in all sittings.
    pub seconds: u64,
    /// Whether the files beside it are the results of this work.
    #[serde(default)]
    pub is_finished: bool,
    /// By problem, then by policy.
    pub cases: Vec<Vec<PolicyWork>>,
}

/// How far one policy has come on one problem.
#[derive(Clone, Serialize, Deserialize)]
pub struct PolicyWork {
    pub exact: ExactOdds,
    /// By seed.
    pub played: Vec<Played>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExactOdds {
    Unknown,
    TooManyPositions,
    Odds(Odds),
}

/// Consecutive games of one row.
#[derive(Clone, Serialize, Deserialize)]
pub struct Played {
    pub tally: Tally,
    /// For each round number of games that the row passed here: that number, and the wins so far.
    pub wins_after: Vec<(u64, u64)>,
}

impl Checkpoint {
    pub const FILE: &str = "checkpoint.json";

    /// No work done yet.
    pub fn new(plan: &Plan, shard: Option<Shard>) -> Self {
        let mut cases = Vec::new();
        for case in &plan.cases {
            let no_games = Played {
                tally: Tally::empty(&case.problem),
                wins_after: Vec::new(),
            };
            let no_work = PolicyWork {
                exact: ExactOdds::Unknown,
                played: vec![no_games; plan.seeds.len()],
            };
            cases.push(vec![no_work; case.policies.len()]);
        }
        Self {
            identity: plan.identity(),
            games: plan.games,
            shard,
            seconds: 0,
            is_finished: false,
            cases,
        }
    }

    /// The checkpoint in `folder`, if there is one.
    pub fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            return Ok(None);
        }
        match Self::from_bytes(&input::read_bytes(&path, bounds::DATA_BYTES)?) {
            Ok(checkpoint) => Ok(Some(checkpoint)),
            Err(fault) => Err(
                Error::input(format!("the checkpoint `{}` {fault}", path.display()))
                    .help("restore it from a copy")
                    .or_with("start afresh, not resuming,", Setting::Force),
            ),
        }
    }

    /// The checkpoint, or the end of a sentence that says what is wrong with it.
    fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |cause: serde_json::Error| format!("is damaged: {cause}");
        let envelope: Envelope<'_> = serde_json::from_slice(bytes).map_err(damaged)?;
        let format = envelope.format;
        if !(1..=FORMAT).contains(&format) {
            return Err(format!(
                "has format {format}: it is damaged, or needs a later peglab"
            ));
        }
        let state = envelope.state.get();
        if envelope.checksum != digest([state.as_bytes()]) {
            return Err("is damaged: its checksum is wrong".to_string());
        }
        if format == 1 {
            Self::from_format_1(state).map_err(damaged)
        } else {
            serde_json::from_str(state).map_err(damaged)
        }
    }

    fn from_format_1(state: &str) -> serde_json::Result<Self> {
        let mut state: serde_json::Map<String, serde_json::Value> = serde_json::from_str(state)?;
        let phrases = serde_json::from_value(state.remove("identity").unwrap_or_default())?;
        let Some(identity) = Identity::from_format_1(&phrases) else {
            return Err(serde::de::Error::custom("its identity cannot be read"));
        };
        state.insert("identity".to_string(), serde_json::to_value(identity)?);
        serde_json::from_value(state.into())
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let state = serde_json::value::to_raw_value(self).map_err(Error::failed)?;
        let envelope = Envelope {
            format: FORMAT,
            checksum: digest([state.get().as_bytes()]),
            state: &state,
        };
        let mut bytes = serde_json::to_vec(&envelope).map_err(Error::failed)?;
        bytes.push(b'\n');
        Ok(bytes)
    }

    /// What keeps `wanted` from going on from this checkpoint, if anything does.
    pub fn obstacle(&self, wanted: &Self) -> Option<String> {
        if let Some(difference) = wanted.identity.difference(&self.identity) {
            return Some(difference);
        }
        let was = self.games;
        let now = wanted.games;
        if self.shard != wanted.shard {
            Some(format!(
                "it was {} and is now {}",
                self.extent(),
                wanted.extent()
            ))
        } else if now < was {
            Some(format!("`games` was {was} and is now only {now}"))
        } else if now > was && self.shard.is_some() {
            Some(format!(
                "`games` was {was} and is now {now}, and only a merged run can be extended"
            ))
        } else if !self.has_rows_of(wanted) {
            Some("its rows differ".to_string())
        } else {
            None
        }
    }

    fn extent(&self) -> String {
        match self.shard {
            Some(shard) => format!("shard {shard}"),
            None => "a whole run".to_string(),
        }
    }

    fn has_rows_of(&self, other: &Self) -> bool {
        let pegs = |played: &Played| played.tally.start_pegs();
        self.rows().map(pegs).eq(other.rows().map(pegs))
    }

    /// Adds the games of the next shard of the same run.
    pub fn append(&mut self, shard: &Self) {
        let works = self.cases.iter_mut().flatten();
        let rows = works.flat_map(|work| &mut work.played);
        for (row, next) in rows.zip(shard.rows()) {
            row.append(next);
        }
        self.seconds += shard.seconds;
    }

    /// Takes the exact odds that an `earlier` run of the same experiment found.
    pub fn keep_odds_of(&mut self, earlier: Self) {
        let earlier = earlier.cases.into_iter().flatten();
        for (work, earlier) in self.cases.iter_mut().flatten().zip(earlier) {
            work.exact = earlier.exact;
        }
    }

    /// The indices of the games that each row is to play.
    pub fn range(&self) -> Range<u64> {
        Shard::games_of(self.shard, self.games)
    }

    fn rows(&self) -> impl Iterator<Item = &Played> {
        self.cases.iter().flatten().flat_map(|work| &work.played)
    }

    pub fn games_played(&self) -> u64 {
        self.rows().map(|played| played.tally.games()).sum()
    }

    pub fn has_work(&self) -> bool {
        let mut works = self.cases.iter().flatten();
        self.games_played() > 0 || works.any(|work| work.exact.known().is_some())
    }

    /// This work, as it stands beside the `files` of its results.
    pub fn finished_with(&self, _files: &Files) -> Self {
        Self {
            is_finished: true,
            ..self.clone()
        }
    }

    pub fn has_all_games(&self) -> bool {
        let range = self.range();
        self.rows()
            .all(|played| played.tally.games() == range.end - range.start)
    }
}

impl ExactOdds {
    pub fn known(&self) -> Option<&Odds> {
        match self {
            Self::Odds(odds) => Some(odds),
            Self::Unknown | Self::TooManyPositions => None,
        }
    }
}

impl Played {
    /// Adds the games that came next.
    pub fn append(&mut self, next: &Self) {
        let earlier_wins = self.tally.wins();
        for &(games, wins) in &next.wins_after {
            self.wins_after.push((games, earlier_wins + wins));
        }
        self.tally = self.tally.clone().plus(&next.tally);
    }
}
