//! Policies in other programs. `docs/policies.md` gives the protocol.

mod child;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use child::Child;
use serde_json::{Value, json};

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Hole, Jump, Position, Problem};
use crate::input::quote;
use crate::limits::Limits;
use crate::policy::{Policy, Turn, each_turn};
use crate::system;

const PROTOCOL: u32 = 1;
/// So many of the first positions are all asked twice, and after them one in `SPOT_CHECK`.
const FULL_CHECK: usize = 1000;
const SPOT_CHECK: usize = 16;

pub struct External {
    command: String,
    program: PathBuf,
    /// By a relative path. Any other program is a tool of the machine, and may well differ from machine to machine.
    is_named_by_path: bool,
    arguments: Vec<String>,
    folder: PathBuf,
    timeout: Duration,
    /// Once a program has failed, every thread gets that same error.
    conversation: Mutex<Option<Result<Conversation>>>,
}

struct Conversation {
    child: Child,
    asked: usize,
}

impl External {
    /// A policy that will run `command` in `folder`. Nothing runs yet.
    pub fn new(command: &str, folder: &Path, timeout: Duration) -> Result<Self> {
        let words = shlex::split(command).unwrap_or_default();
        let Some((program, arguments)) = words.split_first() else {
            return Err(Error::input(format!("{} is not a command", quote(command)))
                .help("give a program and its arguments, with every quote closed: external(\"python3 my_policy.py\")"));
        };
        let folder = std::path::absolute(folder.join(".")).unwrap_or_else(|_| folder.into());
        let is_named_by_path =
            Path::new(program).is_relative() && program.contains(std::path::is_separator);
        let program = system::find_program(program, &folder).ok_or_else(|| {
            Error::input(format!("there is no program {} to run", quote(program))).help(
                "name a program on the PATH, or the path of an executable file; no shell is used",
            )
        })?;
        Ok(Self {
            command: command.into(),
            program,
            is_named_by_path,
            arguments: arguments.into(),
            folder,
            timeout,
            conversation: Mutex::default(),
        })
    }

    /// The files that the command names, such as its script.
    pub fn files(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        let own = self
            .is_named_by_path
            .then(|| (self.command.as_str(), self.program.clone()));
        let named = self
            .arguments
            .iter()
            .map(|word| (word.as_str(), self.folder.join(word)));
        own.into_iter()
            .chain(named)
            .filter(|(_, path)| path.is_file())
    }

    fn ask(
        &self,
        conversation: &mut Conversation,
        turns: &[Turn<'_>],
        weights: &mut [f64],
    ) -> Result<()> {
        let is_checked = |index: usize| index < FULL_CHECK || index.is_multiple_of(SPOT_CHECK);
        let again: Vec<usize> = (0..turns.len())
            .filter(|index| is_checked(conversation.asked + index))
            .collect();
        conversation.asked += turns.len();
        let questions: Vec<Value> = turns
            .iter()
            .chain(again.iter().map(|&index| &turns[index]))
            .map(question)
            .collect();
        let child = &mut conversation.child;
        child.send(json!({ "positions": questions }).to_string());

        let mut answers: Vec<&[f64]> = Vec::new();
        for (turn, weights) in each_turn(turns, weights) {
            weights.copy_from_slice(&self.hear(child, turn)?);
            answers.push(weights);
        }
        for index in again {
            let (first, second) = (answers[index], self.hear(child, &turns[index])?);
            if first.iter().zip(&second).any(|(a, b)| (a - b).abs() > 1e-6) {
                let fault = Error::failed(format!(
                    "it was asked twice and answered {first:?}, then {second:?}"
                ));
                return Err(self.blame(child, &turns[index], &fault).help(
                    "return the weights of the moves, and let peglab roll the dice; \
                     a program that chooses at random would get false exact odds",
                ));
            }
        }
        Ok(())
    }

    fn hear(&self, child: &mut Child, turn: &Turn<'_>) -> Result<Vec<f64>> {
        let weights = child
            .receive(self.timeout)
            .and_then(|line| read_weights(&line, turn.moves.len()));
        weights.map_err(|fault| match fault.kind() {
            ErrorKind::Interrupted => fault,
            _ => self.blame(child, turn, &fault).help(
                "answer each position with one line, a JSON list of a weight for each move, and flush; \
                 print anything else to standard error",
            ),
        })
    }

    fn blame(&self, child: &mut Child, turn: &Turn<'_>, fault: &Error) -> Error {
        let moves: Vec<String> = turn.moves.iter().map(Jump::to_string).collect();
        let errors = child.finish();
        Error::failed(format!(
            "the policy {} failed: {fault}\nposition: pegs in {}, with the moves {}\nits error output:{}",
            quote(&self.command),
            turn.position,
            moves.join(", "),
            if errors.is_empty() {
                " none".to_string()
            } else {
                format!("\n{errors}")
            },
        ))
    }
}

impl Policy for External {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        let mut conversation = self
            .conversation
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if conversation.is_none() {
            let child = Child::start(&self.program, &self.arguments, &self.folder, limits.clone())
                .map_err(|cause| {
                    Error::failed(format!("cannot run {}: {cause}", quote(&self.command)))
                })?;
            child.send(greeting(problem).to_string());
            *conversation = Some(Ok(Conversation { child, asked: 0 }));
        }
        Ok(())
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.weigh_all(std::slice::from_ref(turn), weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        let mut conversation = self
            .conversation
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let result = match &mut *conversation {
            Some(Ok(conversation)) => self.ask(conversation, turns, weights),
            Some(Err(error)) => Err(error.clone()),
            None => Err(Error::failed(
                "an external policy must be prepared before it is asked",
            )),
        };
        result.inspect_err(|error| *conversation = Some(Err(error.clone())))
    }
}

fn numbers(position: Position) -> Vec<usize> {
    position.holes().map(Hole::number).collect()
}

fn triples(jumps: &[Jump]) -> Vec<[usize; 3]> {
    jumps
        .iter()
        .map(|jump| [jump.from, jump.over, jump.to].map(Hole::number))
        .collect()
}

fn greeting(problem: &Problem) -> Value {
    let board = problem.board();
    let describe = |hole: Hole| {
        json!({
            "hole": hole.number(),
            "name": board.hole_name(hole),
            "row": board.row(hole) + 1,
            "column": board.column(hole) + 1,
            "neighbours": numbers(board.neighbours(hole)),
        })
    };
    json!({
        "protocol": PROTOCOL,
        "board": board.name(),
        "lattice": board.lattice().name(),
        "holes": board.holes().map(describe).collect::<Vec<_>>(),
        "jumps": triples(&board.lines().jumps),
        "start": numbers(problem.start()),
        "goal": problem.goal().map(Hole::number),
    })
}

fn question(turn: &Turn<'_>) -> Value {
    json!({ "move": turn.number(), "pegs": numbers(turn.position), "moves": triples(turn.moves) })
}

/// The weights in an answer, scaled so that the highest is 1.
fn read_weights(line: &str, moves: usize) -> Result<Vec<f64>> {
    let refuse = |why: &str| Error::failed(format!("its answer {} {why}", quote(line.trim())));
    let weights: Vec<f64> =
        serde_json::from_str(line).map_err(|_| refuse("is not a list of finite numbers"))?;
    let highest = weights.iter().copied().fold(0.0, f64::max);
    if weights.len() != moves {
        Err(refuse(&format!(
            "has {} weights for {moves} moves",
            weights.len()
        )))
    } else if weights.iter().any(|&weight| weight < 0.0) {
        Err(refuse("has a negative weight"))
    } else if highest == 0.0 {
        Err(refuse("has no weight above zero"))
    } else {
        Ok(weights.iter().map(|weight| weight / highest).collect())
    }
}
