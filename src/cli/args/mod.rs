//! The commands and their flags. Values stay text here, so that flags and files share parsers.

mod games;
mod help;
mod jobs;
mod settings;
mod shared;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, FromArgMatches, Subcommand};
pub use games::{Hint, Play, Replay, Situation, Solve};
pub use jobs::{Enumerate, Estimate, Explain, Merge, Plot, Puzzles, Run, Submit, Train, Tune};
pub use shared::{Design, LongWork, Machine, Policies, Problem, Skips, Work};

use super::console::complain;

const HELP_WIDTH: usize = 110;
/// What the help calls the values that may be numbers.
const NUMBER_NAMES: [&str; 5] = ["N", "K", "S", "G", "SECONDS"];

macro_rules! examples {
    ($($line:literal),+) => {
        concat!("Examples:", $("\n  peglab ", $line),+)
    };
}

// A new command also needs a place in `help::GROUPS`.
#[derive(Subcommand)]
pub enum Command {
    /// Play seeded games, and set them beside their exact odds
    #[command(after_help = examples!(
        "run keltch",
        "run --start 1 --policy random --policy 'maximize(moves - 0..3 * corners)'",
        "run --start 1 --slip 5%   # beside the ceiling: the best that any policy can then do"
    ))]
    Run(Run),

    /// Show when and where a policy throws the win away
    #[command(after_help = examples!("explain --start 5 --policy max-next-moves"))]
    Explain(Explain),

    /// Find the best rule among sums of features, or a policy's sweeps
    #[command(after_help = examples!(
        "tune --start 1 --terms 2",
        "tune --start 5 --policy 'maximize(moves - 0..3 * corners - 0..3 * isolated)'"
    ))]
    Tune(Tune),

    /// Measure wins too rare to see, on boards too large to enumerate
    #[command(after_help = examples!(
        "estimate --start 1 --width 20 --precision 2%",
        "estimate --start 1 --count"
    ))]
    Estimate(Estimate),

    /// Train learners, and chart how they improve
    #[command(after_help = examples!(
        "train --start 5 --learner network --learners 100 --games 20"
    ))]
    Train(Train),

    /// Count every game and position of a board
    #[command(after_help = examples!("enumerate --start distinct"))]
    Enumerate(Enumerate),

    /// Find a win, or prove that there is none
    #[command(after_help = examples!(
        "solve --board english",
        "solve --start distinct --goal all --fewest-chains",
        "solve --board french --fewest-pegs",
        "solve --start 2 --goal '8 pegs'"
    ))]
    Solve(Solve),

    /// Judge each legal move of a position
    #[command(after_help = examples!("hint --pegs 2,4,8", "hint --start 1 6-1 13-6 --policy sax"))]
    Hint(Hint),

    /// Check and draw a game, move by move
    #[command(after_help = examples!(
        "replay --start 5 '14-5, 2-9, 12-5, 9-2'",
        "replay --start 5 --policy random --seed 1 --game first-win"
    ))]
    Replay(Replay),

    /// Play a game yourself, a move to a line
    #[command(after_help = examples!("play --board english --goal centre --watch"))]
    Play(Play),

    /// Make graded puzzles, with sheets to print
    #[command(after_help = examples!(
        "puzzles --count 12",
        "puzzles --board english --goal centre --size 10..12 --count 12 --unique"
    ))]
    Puzzles(Puzzles),

    /// Write an experiment file to start from
    #[command(after_help = examples!("init mine.toml --from keltch"))]
    Init {
        /// The file to write; it must not exist
        file: PathBuf,
        /// Copy this experiment, a file or a shipped one
        #[arg(long, value_name = "EXPERIMENT")]
        from: Option<PathBuf>,
    },

    /// Draw the charts of a results folder again, from its CSV files
    #[command(after_help = examples!(
        "plot results/keltch",
        "plot results/keltch --only delayed --top 5 --size 1920x1080 --out slides"
    ))]
    Plot(Plot),

    /// Run an experiment as a Slurm job array and a merge job
    #[command(after_help = examples!(
        "submit needle --shards 8 --dry-run -- --cpus-per-task=4 --time=1:00:00"
    ))]
    Submit(Submit),

    /// Join the shards of a run into its results
    #[command(after_help = examples!("merge results/needle --out results/needle"))]
    Merge(Merge),

    /// List the boards, policies, features or shipped experiments
    #[command(after_help = examples!("list policies", "list boards english"))]
    List {
        /// boards, policies, features or experiments [default: all]
        topic: Option<String>,
        /// After `boards`: a board to draw, with its hole numbers and names
        #[arg(value_name = "BOARD")]
        name: Option<String>,
        /// The same as BOARD
        #[arg(long, conflicts_with = "name")]
        board: Option<String>,
    },

    /// Print a script that completes peglab's commands in a shell
    #[command(after_help = examples!("completions bash"))]
    Completions {
        /// The shell that is to read the script
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// The command that `arguments` give. If they ask for help, or give none, this prints and exits.
pub fn parse(arguments: &[OsString]) -> Command {
    let matches = definition().try_get_matches_from(arguments);
    let command = matches.and_then(|matches| Command::from_arg_matches(&matches));
    command.unwrap_or_else(|error| {
        // A refusal may quote anything that was typed.
        if error.use_stderr() {
            complain(error.render().to_string().trim_end());
            std::process::exit(error.exit_code());
        }
        error.exit()
    })
}

/// Every command and flag, as `clap` holds them.
pub fn definition() -> clap::Command {
    let program = Command::augment_subcommands(clap::Command::new("peglab"))
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(HELP_WIDTH)
        .mut_subcommands(|command| command.mut_args(let_negative_numbers_through));
    let template = help::template(&program);
    program.help_template(template)
}

/// To `clap`, `-1` is an unknown flag. Our own refusal says which numbers are allowed.
fn let_negative_numbers_through(flag: Arg) -> Arg {
    let names = flag.get_value_names().unwrap_or_default();
    let takes_number = names
        .iter()
        .any(|name| NUMBER_NAMES.contains(&name.as_str()));
    flag.allow_negative_numbers(takes_number)
}
