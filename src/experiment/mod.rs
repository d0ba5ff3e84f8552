//! An experiment as its author gives it: in a file, by flags or in Rust code. It becomes a plan by
//! being checked as a whole, once.

mod definition;
mod file;
mod kinds;
mod overriding;
mod puzzle_sets;
mod rounds;
mod running;
mod saving;
pub mod shipped;
mod standing;
pub mod stored;

pub use definition::Experiment;
pub use overriding::{overridden, without_policies};
pub use rounds::{FoundRule, Rounds};
pub use saving::{files_of, save_files};
pub use shipped::{ExperimentFile, SHIPPED, TEMPLATE};
pub use standing::Standing;
