//! All that exists only to open what earlier releases stored.
//!
//! | stored by | lacks, or has instead | is opened by |
//! | --- | --- | --- |
//! | checkpoint format 1 | an identity in English phrases | `phrases` |
//! | checkpoint format 1 | keys for its rows | `rows` |
//! | checkpoint format 1 | sums in groups | `groups` |
//! | checkpoint formats 1 and 2 | the `conduct` of its policies | `audit` |
//! | checkpoint formats 1 and 2 | keys of specs that name no activation | `spelling` |
//! | experiment format 1 | one position for all the lists under `pegs`; sets named `slip` or `opening` | `spelling` |
//! | the manifest of releases 1 and 2 | `costly` for its seconds | `notes` |
//! | the Slurm ledger of release 1 | the shards of each array | `notes` |
//!
//! A field that a format simply lacks takes its `serde` default. A release that changes how a
//! built-in policy plays must have the formats before its own audited too.

mod audit;
mod groups;
mod notes;
mod phrases;
mod rows;
mod spelling;

pub use audit::{Audit, StoredRow};
pub use groups::append_groups;
pub use notes::{COSTLY_SECONDS, shard_of_unlisted_task};
pub use phrases::current_state;
pub use rows::missing_keys;
pub use spelling::{has_one_position, spec_in_keys, was_free_for_sets};
