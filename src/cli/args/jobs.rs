//! The flags of the commands that write a results folder.

use std::path::PathBuf;

use clap::Args;

use super::help::{RESULTS, WORK};
use super::settings::{
    Settings, flags_of, flags_of_handicaps, flags_of_shards, flags_that_keep_games,
};
use super::shared::{Design, LongWork, Policies, Problem, Skips, Trust, Work};
use crate::tasks::Kind;

#[derive(Args)]
#[command(args = flags_of(Kind::Run))]
pub struct Run {
    #[command(flatten)]
    pub design: Design,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    pub policies: Policies,
    #[command(flatten)]
    pub long_work: LongWork,
    #[command(flatten)]
    pub skips: Skips,
}

#[derive(Args)]
pub struct Enumerate {
    /// Count only the wins and the positions on the way to them, which on most boards is much quicker
    #[arg(long)]
    pub wins_only: bool,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub work: Work,
    /// Show the problems and estimate the time; write nothing
    #[arg(long, help_heading = WORK)]
    pub dry_run: bool,
    /// Keep the starts that an earlier run has counted
    #[arg(long, help_heading = WORK)]
    pub resume: bool,
}

#[derive(Args)]
#[command(args = flags_of_handicaps())]
pub struct Explain {
    /// The policy to explain; give it again for more
    #[arg(long, value_name = "P", required = true)]
    pub policy: Vec<String>,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub work: Work,
    /// Keep the explanations that an earlier run has found
    #[arg(long, help_heading = WORK)]
    pub resume: bool,
}

#[derive(Args)]
#[command(args = flags_of(Kind::Train))]
pub struct Train {
    #[command(flatten)]
    pub design: Design,
    #[command(flatten)]
    pub work: Work,
    /// Carry on from the checkpoint of a training that was stopped
    #[arg(long, help_heading = WORK)]
    pub resume: bool,
}

#[derive(Args)]
#[command(args = flags_of(Kind::Puzzles), mut_arg("puzzles", |file| file.hide(true)))]
pub struct Puzzles {
    #[command(flatten)]
    pub design: Design,
    #[command(flatten)]
    pub work: Work,
}

#[derive(Args)]
#[command(args = flags_of(Kind::Tune))]
pub struct Tune {
    #[command(flatten)]
    pub design: Design,
    #[command(flatten)]
    pub work: Work,
    /// Show what would be searched and estimate the time; write nothing
    #[arg(long, help_heading = WORK)]
    pub dry_run: bool,
    /// Carry on from the checkpoint of a search that was stopped
    #[arg(long, help_heading = WORK)]
    pub resume: bool,
    #[command(flatten)]
    pub trust: Trust,
}

#[derive(Args)]
#[command(args = flags_of(Kind::Estimate), mut_arg("policy", |policy| policy.help(ESTIMATED)))]
pub struct Estimate {
    #[command(flatten)]
    pub design: Design,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    pub policies: Policies,
    #[command(flatten)]
    pub long_work: LongWork,
}

const ESTIMATED: &str =
    "A policy whose win rate is wanted; give it again for more [default: random, unless --count]";

#[derive(Args)]
#[command(args = flags_of_shards(), mut_arg("experiment", |experiment| experiment.required(true)))]
pub struct Submit {
    /// Tasks to split the games among
    #[arg(long, value_name = "N")]
    pub shards: String,
    /// Run at most so many tasks at once
    #[arg(long, value_name = "N")]
    pub throttle: Option<String>,
    #[command(flatten)]
    pub design: Design,
    /// The results folder, which every node must see [default: results/EXPERIMENT]
    #[arg(long, value_name = "DIR", help_heading = RESULTS)]
    pub out: Option<PathBuf>,
    /// Changes nothing, since whatever is replaced is set aside
    #[arg(long, hide = true)]
    pub force: bool,
    /// Return only when the results are there, or the jobs have ended without them
    #[arg(long, help_heading = WORK)]
    pub wait: bool,
    /// Print the scripts; submit and write nothing
    #[arg(long, help_heading = WORK)]
    pub dry_run: bool,
    #[command(flatten)]
    pub policies: Policies,
    /// Options to pass to `sbatch`
    #[arg(index = 2, last = true, value_name = "SBATCH OPTIONS")]
    pub sbatch: Vec<String>,
}

#[derive(Args)]
#[command(args = flags_that_keep_games(), mut_arg("out", |out| out.required(true).help("The results folder")))]
pub struct Merge {
    /// Shard folders, or folders that hold them, in any order
    #[arg(required = true, value_name = "DIR")]
    pub dirs: Vec<PathBuf>,
    /// Report by this experiment file, which must play the same games [default: the shards' own]
    #[arg(long, value_name = "FILE")]
    pub experiment: Option<PathBuf>,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub skips: Skips,
    #[command(flatten)]
    pub trust: Trust,
}

#[derive(Args)]
pub struct Plot {
    /// A folder that peglab wrote
    pub dir: PathBuf,
    /// Show only the rows with this label, name or spec; give it again for more
    #[arg(long, value_name = "LABEL")]
    pub only: Vec<String>,
    /// Show only this board; give it again for more
    #[arg(long, value_name = "B")]
    pub board: Vec<String>,
    /// Show this start, a list, all or distinct [default: the mean over each board's starts]
    #[arg(long, value_name = "S")]
    pub start: Vec<String>,
    /// Show at most the best N policies, and the baseline [default: as in the run, or 20]
    #[arg(long, value_name = "N")]
    pub top: Option<String>,
    /// Give every chart exactly so many pixels, such as 1920x1080, with text for a slide
    #[arg(long, value_name = "WIDTHxHEIGHT")]
    pub size: Option<String>,
    /// The heading of every chart, or '' for none [default: the experiment's title]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Where to write the charts [default: beside the results]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}
