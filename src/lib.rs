//! A lab for peg solitaire strategies: seeded games beside their exact odds.
//!
//! A [`Problem`] is a board, a start and a goal. A [`Policy`] weighs the legal moves of a position;
//! get a built-in one from [`parse_policy`], or write your own. [`play`] samples its games, and
//! [`odds`] computes the chance of each ending exactly.
//!
//! ```
//! use peglab::{Limits, Problem, odds, parse_policy, play};
//!
//! let problem = Problem::parse("triangle", "1", "any")?;
//! let policy = parse_policy("maximize(moves - 2 * corners)", &problem)?;
//!
//! let exact = odds(&problem, &*policy, &Limits::default())?;
//! let tally = play(&problem, &*policy, 100_000, 2001)?;
//!
//! assert!((exact.win() - 0.5).abs() < 1e-9);
//! assert!((49_000..51_000).contains(&tally.wins()));
//! # Ok::<(), peglab::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | count every game and position | [`enumerate`] |
//! | find a win, or prove that there is none | [`solve`] |
//! | judge each legal move | [`hint`] |
//! | know the best chance that any policy has under slips | [`ceiling`] |
//! | see where a policy loses | [`explain`] |
//! | check a game, or see one that a policy played | [`replay()`], [`sample_game`] |
//! | set many policies side by side, your own among them | [`Experiment`] |
//! | measure wins too rare to see | [`Experiment::estimate`], [`Experiment::estimate_count`] |
//! | search for the best rule | [`Experiment::tune_terms`], [`Experiment::tune_policy`] |
//! | train a model, and play it | [`Experiment::train`], [`Results::model`] |
//! | make graded puzzles, or one | [`Experiment::make_puzzles`], [`deal`] |
//! | read tables and draw charts | [`Results`] |
//! | draw a position or a game | [`Picture`] |
//! | bound long work, follow it and stop it | [`Limits`], [`Observer`] |
//!
//! All work runs on the current `rayon` thread pool, and gives the same result on any number of
//! threads.
//!
//! # Features
//!
//! `cli` is the `peglab` program, and `png` renders charts and pictures as PNG as well as SVG. Both are on by
//! default. Without them the library also builds for `wasm32-unknown-unknown`.

// Merging shards, submitting to Slurm and the like are not public, so only the program calls them.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
mod cluster;
#[cfg(test)]
#[path = "../engine/src/damage.rs"]
mod damage;
mod experiment;
#[doc(hidden)]
pub mod front;
#[cfg(test)]
mod fuzz;
mod plan;
mod render;
mod settings;
mod store;
mod table;
mod tasks;

pub use experiment::Experiment;
pub use peglab_engine::error::{Error, ErrorKind};
pub use peglab_engine::exact::{
    Blunder, Census, Explanation, Finish, JudgedMove, LastMove, LevelCounts, Odds, Survival,
    ceiling, enumerate, explain, odds,
};
pub use peglab_engine::game::{
    Board, Game, Hole, Jump, Position, Problem, Puzzle, Symmetry, replay,
};
pub use peglab_engine::learn::{Draw, Labelled, positions};
pub use peglab_engine::limits::{Limits, Notice, Observer};
pub use peglab_engine::pagoda::Pagoda;
pub use peglab_engine::policy::{Dice, Player, Policy, Turn};
pub use peglab_engine::puzzles::{GradedPuzzle, deal};
pub use peglab_engine::sample::{Tally, play, play_within, sample_game};
pub use peglab_engine::search::{Advice, Aim, Answer, Mistake, Proof, Solution, hint, solve};
pub use peglab_engine::spec::parse_policy;
pub use render::{Chart, ChartOptions, Picture, Results, TrainedModel};
pub use settings::Exactness;
pub use store::output::Output;
pub use table::{Table, TableRow, Values};
