//! The flags that several commands have.

use std::path::PathBuf;

use clap::Args;

use super::help::{PROBLEM, RESULTS, WORK};
use super::settings::Settings;

#[derive(Args)]
pub struct Problem {
    /// A built-in board, a board file (a drawing, lines or edges; `-` reads one), or a game ID of Tatham's Pegs;
    /// give it again for more [default: triangle]
    #[arg(long, value_name = "B", help_heading = PROBLEM)]
    pub board: Vec<String>,
    /// The empty hole (5, d4, centre), several (5+8), a list (1,2), `all` or `distinct`
    /// [default: the centre, else 1]
    #[arg(long, value_name = "S", help_heading = PROBLEM)]
    pub start: Vec<String>,
    /// The holes that hold pegs, in place of --start; give it again for more positions
    #[arg(long, value_name = "HOLES", conflicts_with = "start", help_heading = PROBLEM)]
    pub pegs: Vec<String>,
    /// A problem for each puzzle in a CSV file with a column `pegs`, or in a text of drawings
    #[arg(long, value_name = "FILE", conflicts_with_all = ["start", "pegs"], help_heading = PROBLEM)]
    pub puzzles: Option<String>,
    /// Where the last peg must stand: `any`, `start`, a hole, or `all` for each in turn
    /// [default: any]
    #[arg(long, value_name = "G", help_heading = PROBLEM)]
    pub goal: Option<String>,
    /// How holes are written: standard, from-0, row-column, row-column-0, column-row, column-row-0,
    /// x-y, row-column-centre, column-row-centre, slanted or letters
    #[arg(long, value_name = "NAME", help_heading = PROBLEM)]
    pub notation: Option<String>,
}

#[derive(Args)]
pub struct Machine {
    /// Worker threads; results do not depend on them [default: all cores]
    #[arg(long, value_name = "N", help_heading = WORK)]
    pub threads: Option<String>,
    /// Stop before using more memory than this, such as 300M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", help_heading = WORK)]
    pub memory: Option<String>,
    /// Show no progress and no notices
    #[arg(long, short, help_heading = WORK)]
    pub quiet: bool,
}

/// The flags of any command that writes a results folder.
#[derive(Args)]
pub struct Work {
    /// The results folder [default: results/EXPERIMENT, or results/scratch/COMMAND]
    #[arg(long, value_name = "DIR", help_heading = RESULTS)]
    pub out: Option<PathBuf>,
    /// Write no charts
    #[arg(long, help_heading = RESULTS)]
    pub no_charts: bool,
    /// With --resume: drop the stored rows that a changed experiment lacks
    #[arg(long, help_heading = RESULTS)]
    pub force: bool,
    #[command(flatten)]
    pub machine: Machine,
}

/// The flags of `run` and `estimate` for work that is too long to do at one go.
#[derive(Args)]
pub struct LongWork {
    /// Show the rows and estimate the time; write nothing
    #[arg(long, help_heading = WORK)]
    pub dry_run: bool,
    /// Carry on from the checkpoint, and do only what is new: more games or walks, or more rows
    #[arg(long, help_heading = WORK)]
    pub resume: bool,
    /// Do only the K-th of N parts of the games or walks, for `merge`
    #[arg(long, value_name = "K/N", help_heading = WORK)]
    pub shard: Option<String>,
}

#[derive(Args)]
pub struct Trust {
    /// Let the experiment file run other programs, with `external`
    #[arg(long, help_heading = WORK)]
    pub allow_external: bool,
}

/// An experiment, and the flags that override it.
#[derive(Args)]
pub struct Design {
    /// An experiment: a file, or the name of a shipped one; flags override it
    #[arg(index = 1)]
    pub experiment: Option<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub problem: Problem,
}

/// The policies that give an experiment its rows.
#[derive(Args)]
pub struct Policies {
    /// A policy; give it again for more. The first is the baseline
    /// [default: random, max-next-moves]
    #[arg(long, value_name = "P")]
    pub policy: Vec<String>,
    #[command(flatten)]
    pub trust: Trust,
}

/// The flags that leave out parts of an experiment, such as one that has run out of memory.
#[derive(Args)]
pub struct Skips {
    /// Leave out the experiment's `enumerate`
    #[arg(long, help_heading = RESULTS)]
    pub no_enumerate: bool,
    /// Leave out the experiment's `explain`
    #[arg(long, help_heading = RESULTS)]
    pub no_explain: bool,
}
