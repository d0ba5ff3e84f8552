//! Settings.

pub mod seeds;
