//! The [`Policy`] trait, and the policies that need only the rules.
//!
//! ```text
//! a Policy --describe_move--> a Schedule, with a Mover for each move --> every engine
//! ```

mod batch;
mod checked;
mod contract;
mod contrast;
mod dice;
mod features;
mod formula;
#[cfg(test)]
mod listed_tests;
mod lookahead;
mod lowered;
mod mixed;
mod operators;
mod packages;
mod planner;
mod play;
mod player;
mod prefer;
mod program;
mod purges;
mod recall;
mod recipe;
mod rule;
mod sax;
mod schedule;
mod score;
mod scored;
#[cfg(test)]
mod stopping_tests;
mod terms;
#[cfg(test)]
pub(crate) mod testing;
mod turn;
mod weights;

pub use batch::Batch;
pub(crate) use batch::Weighed;
pub(crate) use checked::Cadence;
pub use checked::Checked;
pub(crate) use contract::{Description, Oracle};
pub use contract::{Policy, Shared, cannot_repeat_games, has_no_weights, states_weights};
pub use dice::Dice;
pub use dice::Seed;
pub(crate) use dice::reject_biased;
pub use features::FEATURES;
pub(crate) use features::{Candidate, Feature, FeatureKind, longest_chain};
pub use formula::Formula;
pub(crate) use lookahead::Lookahead;
#[cfg(test)]
pub(crate) use lowered::testing::any_policy;
pub(crate) use lowered::{
    Chances, Company, Count, Lowered, Ranking, Surroundings, UNDERFLOW, change_of_pairs,
    jump_constants,
};
pub(crate) use mixed::{Epsilon, Switch};
pub(crate) use operators::{Function, Operator};
pub(crate) use packages::Packages;
pub(crate) use planner::Planner;
pub(crate) use play::{PolicyPlayer, play_out};
pub use player::Player;
pub(crate) use prefer::Prefer;
pub(crate) use purges::{MOST_PURGE_MOVES, Purges};
pub(crate) use recall::Recall;
pub use recall::State;
pub(crate) use recipe::Recipe;
pub use recipe::Rule;
pub(crate) use sax::Sax;
pub(crate) use schedule::Way;
pub use schedule::{Mover, Schedule};
pub(crate) use scored::Scored;
pub(crate) use terms::Term;
pub use turn::Turn;
pub(crate) use turn::each_turn;
pub(crate) use weights::{is_uniform, weigh_highest};
