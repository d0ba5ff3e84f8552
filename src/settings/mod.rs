//! Settings, each declared once.
//!
//! A kind of job lists its settings as [`Key`]s. This one line gives the key `trials` of an
//! experiment file, the flag `--trials` with its help, the Python keyword `trials`, the refusal of a
//! bad value, and what the record of a run stores:
//!
//! ```text
//! Key::count("trials", &mut self.trials, 1..=bounds::TRIALS).flag("N", "The most rules to score")
//! ```
//!
//! Every front gathers values as text, in [`Options`]. A job reads those once, when it is checked.

mod document;
pub mod handicaps;
mod key;
mod options;
mod outline;
mod rows;
mod seeds;
pub mod shared;
mod stored;

pub use document::{Entry, TomlTable};
pub use handicaps::Handicaps;
pub use key::{Declaration, Declared, Field, Key, Takes, read_switch};
pub use options::Options;
pub use outline::{Outline, Settled};
pub use rows::check_rows;
pub use seeds::{Seeds, as_ranges};
pub use shared::{DEFAULT_TOP, Exactness};
pub use stored::{Stored, number_or_text, one_or_list};
