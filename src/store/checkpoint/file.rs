//! A checkpoint as a file. `docs/files.md` gives the format.

use std::path::Path;

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::input::{self, digest};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Checkpoint;
use crate::store::identity::Identity;

/// The format that is written. Formats 1 and 2 have no `conduct`, so their work is audited. A release
/// that changes how a built-in policy plays must have the formats before its own audited too.
/// Format 1 has fewer fields yet, and its identity is in phrases.
const FORMAT: u32 = 3;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u32,
    /// Of the text of `state`.
    checksum: String,
    #[serde(borrow)]
    state: &'a RawValue,
}

impl Checkpoint {
    pub const FILE: &str = "checkpoint.json";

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
                    .or("start afresh, without resuming"),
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
        let mut checkpoint: Self = serde_json::from_value(state.into())?;
        checkpoint.phrases = Some(phrases);
        Ok(checkpoint)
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
}
