//! The command line: arguments, printing, progress and exit status.

mod args;
mod console;
mod experiment;
mod flags;
mod game;
mod hint;
mod init;
mod invocation;
mod jobs;
mod list;
mod picture;
mod piped;
mod play;
mod plot;
mod replay;
mod sbatch;
mod signals;
mod solve;
mod submit;

use args::Command;
use invocation::ARGUMENTS;

use std::ffi::OsString;
use std::process::ExitCode;

use peglab_engine::error::{ErrorKind, Result, Setting};

/// The exit status for bad input. Work that failed, and an answer of no, have 1.
const BAD_INPUT: u8 = 2;
const FAILURE: u8 = 1;

/// Runs the `peglab` program.
pub fn main() -> ExitCode {
    main_with(std::env::args_os().collect()).into()
}

/// The same as a part of another program, once. The first of `arguments` is the path that starts it.
pub fn main_with(arguments: Vec<OsString>) -> u8 {
    let arguments = ARGUMENTS.get_or_init(|| arguments);
    let error = match dispatch(args::parse(arguments)) {
        Ok(status) => {
            return if status == ExitCode::SUCCESS {
                0
            } else {
                FAILURE
            };
        }
        Err(error) => error,
    };
    console::complain(&error.render(Setting::on_command_line));
    if let Some(command) = error.retry().and_then(this_command_with) {
        console::complain(&format!(
            "help: the work so far is saved; for its results, run\n  {command}"
        ));
    }
    if error.kind() == ErrorKind::Input {
        BAD_INPUT
    } else {
        FAILURE
    }
}

/// The command that the user typed, with `settings` added.
fn this_command_with(settings: &[Setting]) -> Option<String> {
    let typed = ARGUMENTS.get()?.iter().skip(1);
    let arguments: Vec<String> = typed.map(|word| word.to_string_lossy().into()).collect();
    let program = args::definition();
    let subcommand = program.find_subcommand(arguments.first()?)?;
    Some(flags::command_with(&arguments, subcommand, settings))
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Solve(args) => return solve::solve(&args),
        Command::Tune(args) => return jobs::tune(&args),
        Command::Hint(args) => hint::hint(&args)?,
        Command::Replay(args) => replay::replay(&args)?,
        Command::Play(args) => play::play(&args)?,
        Command::Run(args) => return jobs::run(&args),
        Command::Enumerate(args) => return jobs::enumerate(&args),
        Command::Estimate(args) => return jobs::estimate(&args),
        Command::Explain(args) => return jobs::explain(&args),
        Command::Merge(args) => return jobs::merge(&args),
        Command::Train(args) => return jobs::train(&args),
        Command::Puzzles(args) => return jobs::puzzles(&args),
        Command::Submit(args) => submit::submit(&args)?,
        Command::Plot(args) => plot::plot(&args)?,
        Command::Init { file, from } => init::init(&file, from.as_deref())?,
        Command::List { topic, name, board } => {
            list::list(topic.as_deref(), name.or(board).as_deref())?
        }
        Command::Completions { shell } => completions(shell)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut args::definition(), "peglab", &mut script);
    console::print(&String::from_utf8_lossy(&script))
}
