//! The tables of a run.

mod asked;
pub mod census;
pub mod games;
pub mod policies;
