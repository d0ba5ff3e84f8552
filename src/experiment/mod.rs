//! What is to be done, and the data of what has been done. `job` does it.
//!
//! An [`Experiment`] is filled from a file, from flags or by Rust code. It becomes a [`Plan`] by
//! being checked as a whole, once. A plan has a [`Record`], which is the file that runs it again,
//! and an [`Identity`], which ties a [`Checkpoint`] to it.

mod definition;
pub mod file;
pub mod rounds;
pub mod shipped;

pub use definition::{
    Exactness, Experiment, ListedPolicy, parse_games, parse_saved_games, parse_top,
};

pub use shipped::{ExperimentFile, SHIPPED, TEMPLATE};
