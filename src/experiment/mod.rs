//! What is to be done, and the data of what has been done. `job` does it.
//!
//! An [`Experiment`] is filled from a file, from flags or by Rust code. It becomes a [`Plan`] by
//! being checked as a whole, once. A plan has a [`Record`], which is the file that runs it again,
//! and an [`Identity`], which ties a [`Checkpoint`] to it.

mod boards;
mod checkpoint;
mod definition;
mod distinct;
mod estimating;
mod file;
mod forecast;
mod identity;
mod overall;
mod plan;
mod policies;
mod problems;
mod record;
mod results;
mod seeds;
#[cfg(test)]
mod set_tests;
mod shard;
mod shipped;
mod tuning;

pub use boards::{GivenBoard, load_board, read_board_text};
pub use checkpoint::{Checkpoint, ExactOdds, Played, Walked};
pub use definition::{
    Exactness, Experiment, ListedPolicy, parse_games, parse_saved_games, parse_top,
};
pub use estimating::{Estimand, Estimated, Estimation, Standing, WalkForecast};
pub use forecast::{Forecast, forecast};
use identity::Identity;
pub use overall::{BoardResult, Overall};
pub use plan::{Case, DEFAULT_TOP, Plan};
pub use policies::{Variant, parameter_name};
pub use problems::Problems;
use record::Record;
pub use record::{Files, RECORD, RECORD_HEADER};
pub use results::{Comparison, Metric, PolicyResult, ProblemResult, Row, contradiction};
pub use seeds::{as_ranges, parse_seeds};
pub use shard::Shard;
pub use shipped::{ExperimentFile, SHIPPED, TEMPLATE};
