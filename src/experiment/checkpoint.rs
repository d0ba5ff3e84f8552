//! The work that a run has done so far. `docs/files.md` gives the format.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::record::Identity;
use super::{Plan, Shard};
use crate::bounds;
use crate::error::{Error, Result};
use crate::exact::Odds;
use crate::input::{self, digest};
use crate::sample::Tally;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u32,
    /// Of the text of `state`.
    checksum: String,
    #[serde(borrow)]
    state: &'a RawValue,
}

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub(super) identity: Identity,
    /// For each row of the whole run.
    pub(super) games: u64,
    pub(super) shard: Option<Shard>,
    /// Spent on the work, in all sittings.
    pub(super) seconds: u64,
    /// Whether the files beside it are the results of this work.
    #[serde(default)]
    pub(super) is_finished: bool,
    /// By problem, then by policy.
    pub(super) cases: Vec<Vec<Progress>>,
}

/// How far one policy has come on one problem.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Progress {
    pub exact: Exact,
    /// By seed.
    pub played: Vec<Played>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Exact {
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
        let cases = plan.cases.iter().map(|case| {
            let played = vec![
                Played {
                    tally: Tally::empty(&case.problem),
                    wins_after: Vec::new()
                };
                plan.seeds.len()
            ];
            vec![
                Progress {
                    exact: Exact::Unknown,
                    played
                };
                case.policies.len()
            ]
        });
        Self {
            identity: plan.record.identity.clone(),
            games: plan.games,
            shard,
            seconds: 0,
            is_finished: false,
            cases: cases.collect(),
        }
    }

    /// The checkpoint in `folder`, if there is one.
    pub fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            return Ok(None);
        }
        let refuse = |why: String| {
            Error::input(format!("the checkpoint `{}` {why}", path.display()))
                .help("restore it from a copy, or start afresh with --force and without --resume")
        };
        let damaged = |cause: serde_json::Error| refuse(format!("is damaged: {cause}"));
        let bytes = input::read_bytes(&path, bounds::DATA_BYTES)?;
        let Envelope {
            format,
            checksum,
            state,
        } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if format != FORMAT {
            return Err(refuse(format!(
                "has format {format}: it is damaged, or needs a later peglab"
            )));
        } else if checksum != digest([state.get().as_bytes()]) {
            return Err(refuse("is damaged: its checksum is wrong".to_string()));
        }
        serde_json::from_str(state.get()).map(Some).map_err(damaged)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let state = serde_json::value::to_raw_value(self).map_err(Error::failed)?;
        let envelope = Envelope {
            format: FORMAT,
            checksum: digest([state.get().as_bytes()]),
            state: &state,
        };
        Ok((serde_json::to_string(&envelope).map_err(Error::failed)? + "\n").into_bytes())
    }

    /// What keeps `wanted` from going on from this checkpoint, if anything does.
    pub fn obstacle(&self, wanted: &Self) -> Option<String> {
        let part = |shard: Option<Shard>| {
            shard.map_or("a whole run".to_string(), |shard| format!("shard {shard}"))
        };
        let shape = |checkpoint: &Self| {
            checkpoint
                .rows()
                .map(|played| played.tally.0.len())
                .collect::<Vec<_>>()
        };
        wanted.identity.difference(&self.identity).or_else(|| {
            if self.shard != wanted.shard {
                Some(format!(
                    "it was {} and is now {}",
                    part(self.shard),
                    part(wanted.shard)
                ))
            } else if wanted.games < self.games {
                Some(format!(
                    "`games` was {} and is now only {}",
                    self.games, wanted.games
                ))
            } else if wanted.games > self.games && self.shard.is_some() {
                Some(format!(
                    "`games` was {} and is now {}, and only a merged run can be extended",
                    self.games, wanted.games
                ))
            } else {
                (shape(self) != shape(wanted)).then(|| "its rows differ".to_string())
            }
        })
    }

    /// This work, to be carried on as `wanted` asks.
    pub fn resumed_as(self, wanted: &Self) -> Result<Self> {
        match self.obstacle(wanted) {
            None => Ok(Self {
                games: wanted.games,
                ..self
            }),
            Some(obstacle) => Err(Error::input(format!("cannot resume: {obstacle}")).help(
                "undo the change, or leave out --resume to start afresh, or choose another --out",
            )),
        }
    }

    /// Takes the exact odds that an `earlier` run of the same experiment found.
    pub fn keep_odds_of(&mut self, earlier: Self) {
        let both = self
            .cases
            .iter_mut()
            .flatten()
            .zip(earlier.cases.into_iter().flatten());
        both.for_each(|(own, earlier)| own.exact = earlier.exact);
    }

    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    pub fn seconds(&self) -> u64 {
        self.seconds
    }

    /// The indices of the games that each row is to play.
    pub(super) fn range(&self) -> Range<u64> {
        self.shard
            .map_or(0..self.games, |shard| shard.games(self.games))
    }

    fn rows(&self) -> impl Iterator<Item = &Played> {
        self.cases
            .iter()
            .flatten()
            .flat_map(|progress| &progress.played)
    }

    pub fn games_played(&self) -> u64 {
        self.rows().map(|played| played.tally.games()).sum()
    }

    pub(super) fn has_all_games(&self) -> bool {
        self.rows()
            .all(|played| played.tally.games() == self.range().end - self.range().start)
    }
}

impl Played {
    /// Adds the games that came next.
    pub(super) fn append(&mut self, next: &Self) {
        self.wins_after.extend(
            next.wins_after
                .iter()
                .map(|&(games, wins)| (games, self.tally.wins() + wins)),
        );
        self.tally = self.tally.clone().plus(&next.tally);
    }
}
