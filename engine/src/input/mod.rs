//! Reading text as people save and type it: encodings, numbers, names and labels.

mod file;
mod given;
mod label;
mod name;
mod number;
mod wording;

pub use file::{digest, hexadecimal, read_bytes, read_source, read_stream};
pub use given::Given;
pub use label::{is_printable, label, title};
pub use name::{choose, fold, unknown};
pub use number::{count, is_grouped, real, size, whole_range};
pub use wording::{listed, quote, some_of, without_bidi_controls};
