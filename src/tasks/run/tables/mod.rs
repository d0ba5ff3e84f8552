//! The tables of a run.

pub mod asked;
pub mod census;
pub mod games;
pub mod policies;
