//! The kinds of job, and carrying one out.
//!
//! Each kind is a folder, with its settings, its work, its part of a checkpoint, its tables, its prose
//! and its charts. As a `job` it says only how its work is done. What happens around the work is the
//! same for every kind, and is written once, in [`carry_out`]:
//!
//! 1. Lock the folder, and choose the `checkpoint` to begin from (`opening`, `vetting`).
//! 2. Begin a transaction, which refuses now if the results could not be written later.
//! 3. Do the work, which saves itself through a `journal` and ends in `findings`.
//! 4. Commit the tables, the report, the charts, the record and the checkpoint (`publishing`).

mod carrying_out;
pub mod catalog;
pub mod ceilings;
mod checkpoint;
pub mod estimate;
mod findings;
mod job;
mod journal;
mod kind;
mod opening;
mod outputs;
mod publishing;
pub mod puzzles;
pub mod run;
mod score;
mod set;
mod standings;
mod terms;
pub mod train;
pub mod tune;
mod vetting;

pub use carrying_out::{Finished, carry_out, job_of, no_work};
pub use checkpoint::Checkpoint;
pub use findings::{Findings, Outcome};
pub use job::Job;
pub use journal::Journal;
pub use kind::{Kind, Task};
pub use opening::Opening;
