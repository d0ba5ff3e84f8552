//! The flags of the commands that write a results folder.

use std::path::PathBuf;

use clap::Args;

use super::help::{RESULTS, WORK};
use super::shared::{Design, LongWork, Problem, Reporting, Rows, Skips, Trust, Walks, Work};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    pub long_work: LongWork,
    #[command(flatten)]
    pub design: Design,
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
pub struct Explain {
    /// The policy to explain; give it again for more
    #[arg(long, value_name = "P", required = true)]
    pub policy: Vec<String>,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub work: Work,
    /// Keep the explanations that an earlier run has found
    #[arg(long, help_heading = WORK)]
    pub resume: bool,
}

#[derive(Args)]
pub struct Train {
    /// A training experiment: a file, or the name of a shipped one; flags override it
    pub experiment: Option<PathBuf>,
    /// network, table or genetic; give it again for more [default: network]
    #[arg(long, value_name = "L", value_delimiter = ',')]
    pub learner: Vec<String>,
    /// Games that each learner plays [default: 1000]
    #[arg(long, value_name = "N")]
    pub games: Option<String>,
    /// Independent learners of each kind [default: 10]
    #[arg(long, value_name = "K")]
    pub learners: Option<String>,
    /// Random moves that begin each game: a number, or a range such as 4..10 [default: 0]
    #[arg(long, value_name = "N")]
    pub opening: Option<String>,
    /// The seed [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<String>,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub work: Work,
}

#[derive(Args)]
pub struct Tune {
    /// A tuning experiment: a file, or the name of a shipped one; flags override it
    pub experiment: Option<PathBuf>,
    /// A policy with sweeps, which give the values to search
    #[arg(long, value_name = "TEMPLATE", conflicts_with = "terms")]
    pub policy: Option<String>,
    /// Search the sums of at most K features, with whole weights from -9 to 9 [default: 4]
    #[arg(long, value_name = "K")]
    pub terms: Option<String>,
    /// What a rule is to be good at: wins or pegs [default: wins]
    #[arg(long, value_name = "WHAT")]
    pub objective: Option<String>,
    /// How several starts come to one score: mean or worst [default: mean]
    #[arg(long, value_name = "HOW")]
    pub over: Option<String>,
    /// Random moves that begin each game [default: 0]
    #[arg(long, value_name = "N")]
    pub opening: Option<String>,
    /// The most rules to score [default: as many as suit the board and the policy]
    #[arg(long, value_name = "N")]
    pub trials: Option<String>,
    /// Games that confirm a finalist where exact odds are costly
    /// [default: 1000 to 100000, by its speed]
    #[arg(long, value_name = "N")]
    pub games: Option<String>,
    /// The seed [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<String>,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    pub trust: Trust,
}

#[derive(Args)]
pub struct Estimate {
    /// An experiment with an [estimate] table: a file, or the name of a shipped one; flags
    /// override it
    pub experiment: Option<PathBuf>,
    /// A policy whose win rate is wanted; give it again for more [default: random, unless --count]
    #[arg(long, value_name = "P")]
    pub policy: Vec<String>,
    /// Estimate the number of winning games
    #[arg(long)]
    pub count: bool,
    /// Work until every figure is known to within this part of itself [default: 5%]
    #[arg(long, value_name = "5%", allow_hyphen_values = true)]
    pub precision: Option<String>,
    #[command(flatten)]
    pub walks: Walks,
    #[command(flatten)]
    pub rows: Rows,
    #[command(flatten)]
    pub problem: Problem,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    pub long_work: LongWork,
    #[command(flatten)]
    pub trust: Trust,
}

#[derive(Args)]
#[command(mut_arg("experiment", |experiment| experiment.required(true)))]
pub struct Submit {
    /// Tasks to split the games among
    #[arg(long, value_name = "N")]
    pub shards: String,
    /// Run at most so many tasks at once
    #[arg(long, value_name = "N")]
    pub throttle: Option<String>,
    #[command(flatten)]
    pub problem: Problem,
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
    pub design: Design,
    #[command(flatten)]
    pub walks: Walks,
    /// Options to pass to `sbatch`
    #[arg(index = 2, last = true, value_name = "SBATCH OPTIONS")]
    pub sbatch: Vec<String>,
}

#[derive(Args)]
#[command(mut_arg("out", |out| out.required(true).help("The results folder")))]
pub struct Merge {
    /// Shard folders, or folders that hold them, in any order
    #[arg(required = true, value_name = "DIR")]
    pub dirs: Vec<PathBuf>,
    /// Report by this experiment file, which must play the same games [default: the shards' own]
    #[arg(long, value_name = "FILE")]
    pub experiment: Option<PathBuf>,
    /// When to compute exact odds: auto, always or never [default: as in the shards' experiment]
    #[arg(long, value_name = "WHEN")]
    pub exact: Option<String>,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    pub reporting: Reporting,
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
    /// Show at most the best N policies, and the baseline [default: as in the run, or 20]
    #[arg(long, value_name = "N")]
    pub top: Option<String>,
    /// Give every chart exactly so many pixels, such as 1920x1080, with text for a slide
    #[arg(long, value_name = "WIDTHxHEIGHT")]
    pub size: Option<String>,
    /// The heading of every chart [default: the experiment's title]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Where to write the charts [default: beside the results]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}
