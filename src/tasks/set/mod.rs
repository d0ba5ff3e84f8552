//! What `run`, `estimate` and `tune` say of a set of puzzles: one table and one chart, however many
//! there are. Each kind gives its figures as a [`SetResult`], in its own `set.rs`.

mod chart;
mod prose;
mod scores;

pub use chart::{CHART, DESIGN};
pub use scores::{SCHEMA, Scored, SetResult};
