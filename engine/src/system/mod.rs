//! All that the engines ask of the machine: the time, free memory, and where a program is.
//!
//! A browser has no memory to probe and no programs, and `bare` answers for it.

#[cfg(target_family = "wasm")]
mod bare;
#[cfg(not(target_family = "wasm"))]
mod hosted;

#[cfg(target_family = "wasm")]
pub use bare::{find_program, free_memory};
#[cfg(not(target_family = "wasm"))]
pub use hosted::{find_program, free_memory};
/// The standard library's `Instant`, except in a browser, where that one panics.
pub use web_time::Instant;
