//! An experiment as its author gives it: in a file, by flags or in Rust code. It becomes a plan by
//! being checked as a whole, once.

mod definition;
mod file;
mod kinds;
mod puzzle_sets;
mod rounds;
mod running;
pub mod shipped;
pub mod stored;

pub use definition::Experiment;
pub use rounds::Round;
pub use shipped::{ExperimentFile, SHIPPED, TEMPLATE};
