//! The command line: arguments, printing, progress and exit status.

mod args;
mod console;
mod flags;
mod game;
mod hint;
mod init;
mod list;
mod plot;
mod publish;
mod replay;
mod request;
mod run;
mod signals;
mod solve;
mod submit;
mod train;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};

use crate::error::{ErrorKind, Result};

/// Runs the `peglab` program.
pub fn main() -> ExitCode {
    match dispatch(Cli::parse().command) {
        Ok(status) => status,
        Err(error) => {
            console::complain(&error.render(flags::spell));
            ExitCode::from(if error.kind() == ErrorKind::Input {
                2
            } else {
                1
            })
        }
    }
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Solve(args) => return solve::solve(&args),
        Command::Hint(args) => hint::hint(&args),
        Command::Replay(args) => replay::replay(&args),
        Command::Run(args) => run::run(&args),
        Command::Enumerate(args) => run::enumerate(&args),
        Command::Explain(args) => run::explain(&args),
        Command::Merge(args) => run::merge(&args),
        Command::Train(args) => train::train(&args),
        Command::Submit(args) => submit::submit(&args),
        Command::Plot { dir } => plot::plot(&dir),
        Command::Init { file, from } => init::init(&file, from.as_deref()),
        Command::List { topic, name, board } => {
            list::list(topic.as_deref(), name.or(board).as_deref())
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "peglab", &mut script);
            console::print(&String::from_utf8_lossy(&script))
        }
    }?;
    Ok(ExitCode::SUCCESS)
}
