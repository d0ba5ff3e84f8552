//! x
mod bounds;
mod cpu;
mod error;
mod exact;
mod external;
mod game;
mod input;
mod learn;
mod limits;
mod policy;
mod sample;
mod search;
mod spec;
mod stats;

pub use error::{Error, ErrorKind};
pub use exact::{Odds, odds};
pub use game::{Board, Hole, Jump, Position, Problem, Symmetry};
pub use limits::Limits;
pub use policy::{Dice, Player, Policy, Turn};
pub use sample::{Tally, play};
pub use spec::parse_policy;
