//! The [`Policy`] trait, and the policies that need only the rules.
//!
//! ```text
//! a Policy --describe_move--> a Schedule, with a Mover for each move --> every engine
//! ```

mod batch;
mod chances;
mod checked;
mod contract;
mod dice;
mod flows;
mod judge;
mod lookahead;
mod memo;
mod mixed;
mod packages;
mod planner;
mod play;
mod player;
mod recall;
mod recipe;
mod replies;
mod rubric;
mod rule;
mod sax;
mod schedule;
mod scored;
#[cfg(test)]
mod scored_tests;
mod softmax;
#[cfg(test)]
mod stopping_tests;
#[cfg(test)]
pub(crate) mod testing;
mod turn;
mod weights;

pub use batch::Batch;
pub(crate) use batch::Weighed;
pub(crate) use chances::Chances;
pub(crate) use checked::Cadence;
pub use checked::Checked;
pub(crate) use contract::{Description, Oracle};
pub use contract::{Policy, Shared, cannot_repeat_games, has_no_weights, states_weights};
pub use dice::Dice;
pub use dice::Seed;
pub(crate) use dice::reject_biased;
pub(crate) use flows::{Flows, Visit, Visited};
pub(crate) use judge::Judge;
pub(crate) use mixed::{Epsilon, Switch};
pub(crate) use packages::Packages;
pub(crate) use planner::Planner;
pub(crate) use play::{PolicyPlayer, play_out};
pub use player::Player;
pub(crate) use recall::Recall;
pub use recall::State;
pub(crate) use recipe::Recipe;
pub use recipe::Rule;
pub(crate) use rubric::Rubric;
pub(crate) use sax::Sax;
pub(crate) use schedule::Way;
pub use schedule::{Mover, Schedule};
pub(crate) use scored::Scored;
pub use turn::Turn;
pub(crate) use turn::each_turn;
pub(crate) use weights::{add_noise, is_uniform, scale_to_one, weigh_highest};
