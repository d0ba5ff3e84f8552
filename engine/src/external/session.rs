//! Asking a running program for weights.

use std::time::Duration;

use super::child::Child;
use super::pace::Pace;
use super::protocol;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Jump, Problem};
use crate::input::quote;
use crate::policy::{Turn, each_turn};
use crate::system::Instant;

/// A program that has been told of one problem.
pub struct Session {
    child: Child,
    command: String,
    timeout: Duration,
    uses_last_move: bool,
    pace: Pace,
    /// When the current batch should be done. Only from then on does silence count.
    due: Instant,
}

impl Session {
    /// Sends the greeting. `command` is what errors call the program.
    pub fn open(
        child: Child,
        problem: &Problem,
        command: &str,
        timeout: Duration,
        uses_last_move: bool,
    ) -> Self {
        child.send(protocol::greeting(problem));
        Self {
            child,
            command: command.to_string(),
            timeout,
            uses_last_move,
            pace: Pace::default(),
            due: Instant::now(),
        }
    }

    pub fn weigh_all(&mut self, mut turns: &[Turn<'_>], mut weights: &mut [f64]) -> Result<()> {
        while !turns.is_empty() {
            let (batch, later_turns) = turns.split_at(turns.len().min(self.pace.batch_size()));
            let moves = batch.iter().map(|turn| turn.moves.len()).sum();
            let (batch_weights, later_weights) = weights.split_at_mut(moves);
            self.weigh_batch(batch, batch_weights)?;
            turns = later_turns;
            weights = later_weights;
        }
        Ok(())
    }

    fn weigh_batch(&mut self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        let began = Instant::now();
        self.due = began + self.pace.allowance(turns.len());
        let request = protocol::request(turns.iter(), self.uses_last_move);
        self.child.send(request);
        for (turn, weights) in each_turn(turns, weights) {
            weights.copy_from_slice(&self.receive_weights(turn)?);
        }
        self.pace.record(turns.len(), began.elapsed());
        Ok(())
    }

    fn receive_weights(&mut self, turn: &Turn<'_>) -> Result<Vec<f64>> {
        let line = self
            .child
            .receive(self.due, self.timeout, &turn.limits.progress);
        match line.and_then(|line| protocol::read_weights(&line, turn.moves.len())) {
            Err(cause) if cause.kind() != ErrorKind::Interrupted => {
                Err(self.abort(turn, &cause).help(
                    "answer each position with one line, a JSON list of a weight for each move, \
                 and flush; print anything else to standard error",
                ))
            }
            result => result,
        }
    }

    /// Ends the program, and gives an error with all that its author needs to find the fault.
    fn abort(&mut self, turn: &Turn<'_>, cause: &Error) -> Error {
        let moves: Vec<String> = turn.moves.iter().map(Jump::to_string).collect();
        let after = match turn.last_move {
            Some(jump) => format!(", after {jump}"),
            None => String::new(),
        };
        let stderr = self.child.finish();
        let stderr = if stderr.is_empty() {
            " none".to_string()
        } else {
            format!("\n{stderr}")
        };
        Error::failed(format!(
            "the policy {} failed: {cause}\n\
             position: pegs in {}{after}, with the moves {}\n\
             its error output:{stderr}",
            quote(&self.command),
            turn.position,
            moves.join(", "),
        ))
    }
}
