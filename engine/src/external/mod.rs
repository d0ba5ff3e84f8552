//! Policies in other programs.
//!
//! `child` runs the process, `protocol` writes and reads its lines, and `session` asks, at the
//! `pace` that the program has shown.

mod child;
mod pace;
mod protocol;
mod session;
mod words;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use child::Child;
use session::Session;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Problem;
use crate::input::quote;
use crate::limits::Limits;
use crate::policy::{Policy, Turn};
use crate::system;

/// What the user says of a program, since work is planned before any program runs.
#[derive(Clone, Copy)]
pub struct Manners {
    pub timeout: Duration,
    pub uses_last_move: bool,
    pub rolls_own_dice: bool,
}

/// A policy whose weights come from another program.
pub struct External {
    command: String,
    program: PathBuf,
    /// Whether the command gives the program by a relative path. Any other program is a tool of
    /// the machine, and may well differ from machine to machine.
    is_users_own: bool,
    arguments: Vec<String>,
    folder: PathBuf,
    manners: Manners,
    /// `None` until the policy is prepared.
    started: Mutex<Option<Started>>,
}

struct Started {
    /// The problem in the greeting.
    problem: Problem,
    /// Once the program has failed, every thread gets that same error.
    session: Result<Session>,
}

impl External {
    /// A policy that will run `command` in `folder`. Nothing runs yet.
    pub fn new(command: &str, folder: &Path, manners: Manners) -> Result<Self> {
        let words = words::split(command).unwrap_or_default();
        let Some((name, arguments)) = words.split_first() else {
            let fix = "give a program and its arguments, with every quote closed: \
                       external(\"python3 my_policy.py\")";
            return Err(Error::input(format!("{} is not a command", quote(command))).help(fix));
        };
        // The `.` makes an empty path the current folder.
        let folder = std::path::absolute(folder.join(".")).unwrap_or_else(|_| folder.into());
        let Some(program) = system::find_program(name, &folder) else {
            let fix = "name a program on the PATH, or the path of an executable file; \
                       no shell is used";
            return Err(
                Error::input(format!("there is no program {} to run", quote(name))).help(fix),
            );
        };
        Ok(Self {
            command: command.into(),
            program,
            is_users_own: Path::new(name).is_relative() && name.contains(std::path::is_separator),
            arguments: arguments.into(),
            folder,
            manners,
            started: Mutex::default(),
        })
    }

    /// The files that the command names, such as its script, each under the words that name it.
    pub fn files(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        let mut candidates = Vec::new();
        if self.is_users_own {
            candidates.push((self.command.as_str(), self.program.clone()));
        }
        for argument in &self.arguments {
            candidates.push((argument.as_str(), self.folder.join(argument)));
        }
        candidates.into_iter().filter(|(_, path)| path.is_file())
    }

    fn lock(&self) -> MutexGuard<'_, Option<Started>> {
        self.started.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start(&self, problem: &Problem) -> Result<Started> {
        let child =
            Child::start(&self.program, &self.arguments, &self.folder).map_err(|cause| {
                Error::failed(format!("cannot run {}: {cause}", quote(&self.command)))
            })?;
        Ok(Started {
            problem: problem.clone(),
            session: Ok(Session::open(
                child,
                problem,
                &self.command,
                self.manners.timeout,
                self.manners.uses_last_move,
            )),
        })
    }
}

impl Policy for External {
    fn prepare(&self, problem: &Problem, _: &Limits) -> Result<()> {
        let mut guard = self.lock();
        let Some(started) = guard.as_ref() else {
            *guard = Some(self.start(problem)?);
            return Ok(());
        };
        // The protocol has only one greeting, so the program would go on playing the old problem.
        if !problem.continues(&started.problem) {
            let message = format!(
                "the program {} was started for {}, and cannot play {problem}",
                quote(&self.command),
                started.problem
            );
            return Err(Error::input(message).help("parse the policy again, for this problem"));
        }
        // Work that was stopped has ended the program, which is not at fault.
        let was_stopped = |error: &Error| error.kind() == ErrorKind::Interrupted;
        if started.session.as_ref().is_err_and(was_stopped) {
            *guard = Some(self.start(&started.problem)?);
        }
        Ok(())
    }

    fn rolls_own_dice(&self) -> bool {
        self.manners.rolls_own_dice
    }

    fn uses_last_move(&self) -> bool {
        self.manners.uses_last_move
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.weigh_all(std::slice::from_ref(turn), weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        let mut guard = self.lock();
        let Some(started) = guard.as_mut() else {
            return Err(Error::failed(
                "an external policy must be prepared before it is asked",
            ));
        };
        let session = started.session.as_mut().map_err(|error| error.clone())?;
        let result = session.weigh_all(turns, weights);
        if let Err(error) = &result {
            started.session = Err(error.clone());
        }
        result
    }
}
