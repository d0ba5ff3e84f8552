//! The charts of a run.

pub mod by_move;
mod ceiling;
pub mod census;
pub mod convergence;
pub mod distribution;
pub mod finishes;
mod list;
mod pooling;
pub mod ranking;
pub mod sweep;
