//! A checkpoint as a file, and the parts of it that every kind of job has. `docs/files.md` gives
//! the format.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::input::{self, digest};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::identity::Identity;
use super::migrate;
use crate::plan::shard::Shard;

/// The name of the checkpoint in a results folder.
pub const CHECKPOINT: &str = "checkpoint.json";

/// The format that is written. [`migrate`] opens the earlier ones.
const FORMAT: u32 = 3;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u32,
    /// Of the text of `state`.
    checksum: String,
    #[serde(borrow)]
    state: &'a RawValue,
}

/// Which work a checkpoint is of. `M` is the [method](Identity::method).
#[derive(Clone, Serialize, Deserialize)]
pub struct Header<M> {
    pub identity: Identity<M>,
    /// For each row of the whole run. In an estimate they are walks.
    pub games: u64,
    pub shard: Option<Shard>,
}

/// What a checkpoint says of the folder that it is in.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stamp {
    /// Spent on the work, in all sittings.
    pub seconds: u64,
    /// Whether the files beside it are the results of this work.
    #[serde(default)]
    pub is_finished: bool,
    /// If so, the digest of each.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
}

impl<M> Header<M> {
    /// The indices of the games that each row is to play.
    pub fn range(&self) -> Range<u64> {
        Shard::games_of(self.shard, self.games)
    }

    /// Which part of its run it is, in words.
    pub fn extent(&self) -> String {
        match self.shard {
            Some(shard) => format!("shard {shard}"),
            None => "a whole run".to_string(),
        }
    }
}

impl Stamp {
    /// That of the checkpoint in `folder`, if there is one.
    pub fn load(folder: &Path) -> Result<Option<Self>> {
        load(folder, |state| serde_json::from_str(state))
    }
}

/// What `read` makes of the checkpoint in `folder`, if there is one. It is given a JSON object.
pub fn load<T>(
    folder: &Path,
    read: impl FnOnce(&str) -> serde_json::Result<T>,
) -> Result<Option<T>> {
    let path = folder.join(CHECKPOINT);
    if !path.exists() {
        return Ok(None);
    }
    match open(&input::read_bytes(&path, bounds::DATA_BYTES)?, read) {
        Ok(checkpoint) => Ok(Some(checkpoint)),
        Err(fault) => Err(
            Error::input(format!("the checkpoint `{}` {fault}", path.display()))
                .help("restore it from a copy")
                .or("start afresh, without resuming"),
        ),
    }
}

/// The checkpoint, or the end of a sentence that says what is wrong with it.
fn open<T>(bytes: &[u8], read: impl FnOnce(&str) -> serde_json::Result<T>) -> Result<T, String> {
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
    let state = migrate::current_state(format, state).map_err(damaged)?;
    read(&state).map_err(damaged)
}

/// The file that holds this `state`.
pub fn to_bytes(state: &impl Serialize) -> Result<Vec<u8>> {
    let state = serde_json::value::to_raw_value(state).map_err(Error::failed)?;
    let envelope = Envelope {
        format: FORMAT,
        checksum: digest([state.get().as_bytes()]),
        state: &state,
    };
    let mut bytes = serde_json::to_vec(&envelope).map_err(Error::failed)?;
    bytes.push(b'\n');
    Ok(bytes)
}
