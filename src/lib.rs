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
//! | see where a policy loses | [`explain`] |
//! | check a game, or see one that a policy played | [`replay`], [`sample_game`] |
//! | set many policies side by side, your own among them | [`Experiment`] |
//! | measure wins too rare to see | [`Experiment::estimate`], [`Experiment::estimate_count`] |
//! | search for the best rule | [`Experiment::tune_terms`], [`Experiment::tune_policy`] |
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

mod bounds;
#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod error;
mod estimate;
mod exact;
mod experiment;
mod external;
#[cfg(test)]
mod fuzz;
mod game;
mod input;
mod job;
mod learn;
mod limits;
mod pagoda;
mod policy;
mod report;
mod sample;
mod search;
mod spec;
mod stats;
mod system;
mod tune;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{main as command_line, main_with as command_line_with};
pub use error::{Error, ErrorKind};
pub use exact::{
    Blunder, Census, Explanation, Finish, JudgedMove, LastMove, LevelCounts, Odds, Survival,
    enumerate, explain, odds,
};
pub use experiment::{Exactness, Experiment};
pub use game::{Board, Game, Hole, Jump, Position, Problem, Puzzle, Symmetry, replay};
pub use job::{Output, Round};
pub use learn::{Draw, Labelled, positions};
pub use limits::{Limits, Notice, Observer};
pub use pagoda::Pagoda;
pub use policy::{Checked, Dice, Player, Policy, Scores, Turn};
#[cfg(feature = "png")]
pub use report::Pixels;
pub use report::{Chart, ChartOptions, Picture, Results, Table, TableRow, json};
pub use sample::{Tally, play, play_within, sample_game};
pub use search::{Advice, Aim, Answer, Mistake, Proof, Solution, hint, solve};
pub use spec::parse_policy;
