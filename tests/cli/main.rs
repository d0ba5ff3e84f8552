//! Tests from outside: of the real program, and of the public API. They are one crate, so that an
//! edit links them once. Those that need Python, Slurm or a release build are ignored by a plain
//! `cargo test`; `.ci/run` runs them all.

mod bad_input;
mod boards;
#[cfg(unix)]
mod changes_of_mind;
mod charts;
mod estimating;
#[cfg(unix)]
mod external;
mod games;
mod growing;
mod lab;
mod learning;
mod library;
mod listed_boards;
mod long_runs;
mod making_puzzles;
mod manual;
mod notations;
mod overall;
mod playing;
mod puzzle_sets;
mod reference;
mod run;
mod saved_games;
mod set_aside;
mod shortlists;
mod slips;
#[cfg(unix)]
mod slurm;
mod solving;
mod statistics;
mod stored;
mod stored_2;
mod stored_3;
mod tuning;
mod wins_only;
