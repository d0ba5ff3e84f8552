//! From a file and flags to a checked plan; running, resuming and merging it.

mod boards;
mod checkpoint;
mod estimate;
mod folder;
mod merge;
mod plan;
mod record;
mod request;
mod results;
mod run;
mod shard;
mod shipped;
mod slurm;

pub use boards::load_board;
pub use checkpoint::Checkpoint;
pub use estimate::{Forecast, estimate};
pub use folder::Folder;
pub use merge::gather;
pub use plan::{Plan, PlannedPolicy, Variant, parameter_name};
pub use record::{Files, RECORD};
pub use request::{Place, Request};
pub use results::{Metric, PolicyResult, ProblemResult, Row};
pub use run::Run;
pub use shard::Shard;
#[cfg(test)]
pub use shipped::Found;
pub use shipped::{SHIPPED, TEMPLATE, find, shipped};
pub use slurm::Submission;
