//! Making sure that a policy from outside answers by the position alone.
//!
//! The engines use one answer for every game that reaches a position, and for its images if the
//! policy claims a symmetry. [`Checked`] asks again in other batches, and compares. The `ledger`
//! says which positions, and the `cadence` how often and in batches of what size.

mod cadence;
mod ledger;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use cadence::Cadence;
use ledger::{Answer, Ledger, Repeat, agree};

use super::batch::weigh_checked;
use super::{Player, Policy, Turn, each_turn};
use crate::error::{Error, Result};
use crate::game::{Jump, Position, Problem, Symmetry};
use crate::limits::Limits;
use crate::system::Instant;

/// Plays as another policy does, but refuses it if its weights depend on anything but the turn, or
/// lack a symmetry that it claims. It is for code that may roll dice of its own, count its calls or
/// look at the whole batch, and would so get false odds.
///
/// That takes up to 15,000 more answers, and 2,000 for each symmetry. After those it takes a few
/// for every hundred.
///
/// ```
/// # use std::sync::Arc;
/// # use std::sync::atomic::{AtomicUsize, Ordering};
/// # use peglab_engine::{Checked, Error, Policy, Problem, Turn, play};
/// struct InTurn(AtomicUsize);
///
/// impl Policy for InTurn {
///     fn weigh(&self, _: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
///         weights[self.0.fetch_add(1, Ordering::Relaxed) % weights.len()] = 1.0;
///         Ok(())
///     }
/// }
///
/// let policy = Arc::new(InTurn(AtomicUsize::new(0)));
/// let checked = Checked::new(policy, "`InTurn`", "write it as a `Player`");
/// assert!(play(&Problem::parse("triangle", "1", "any")?, &checked, 100, 0).is_err());
/// # Ok::<(), Error>(())
/// ```
pub struct Checked {
    policy: Arc<dyn Policy>,
    name: String,
    way_out: String,
    cadence: Arc<Cadence>,
    /// Once the policy has been refused, it stays so.
    ledger: Mutex<Result<Ledger>>,
}

/// A position as the policy is shown it again.
struct Question<'a> {
    answer: &'a Answer,
    /// What has made it from the position of the `answer`, if it is an image.
    symmetry: Option<&'a Symmetry>,
    position: Position,
    last_move: Option<Jump>,
    moves: Vec<Jump>,
}

impl Checked {
    /// A refusal is an error of the kind [`Input`](crate::ErrorKind::Input). It calls the policy by
    /// its `name`, and ends with `way_out`: how to play one that chooses at random or remembers.
    pub fn new(policy: Arc<dyn Policy>, name: &str, way_out: &str) -> Self {
        Self {
            policy,
            name: name.to_string(),
            way_out: way_out.to_string(),
            cadence: Arc::default(),
            ledger: Mutex::new(Ok(Ledger::default())),
        }
    }

    /// Copies of one program share a cadence, so that only the first bear the costly part of it.
    pub(crate) fn with_cadence(self, cadence: Arc<Cadence>) -> Self {
        Self { cadence, ..self }
    }

    fn ledger(&self) -> MutexGuard<'_, Result<Ledger>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes the answers to `turns`, and returns what is to be asked again.
    fn note(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<Vec<Repeat>> {
        let mut guard = self.ledger();
        let ledger = guard.as_mut().map_err(|refusal| refusal.clone())?;
        ledger.turn_to(turns[0].problem);
        for (turn, weights) in each_turn(turns, weights) {
            if let Err(earlier) = ledger.note(turn, weights, &self.cadence) {
                drop(guard);
                return Err(self.refuse(self.wavering(&earlier, weights)));
            }
        }
        let symmetries = turns[0].board().symmetries().iter().enumerate();
        let claimed = symmetries
            .skip(1)
            .filter(|(_, symmetry)| self.policy.has_symmetry(symmetry));
        Ok(ledger.take_due(claimed.map(|(index, _)| index)))
    }

    /// `asker` is any turn of the work that has led to the `repeats`.
    fn ask_again(&self, asker: &Turn<'_>, mut repeats: &[Repeat]) -> Result<()> {
        // A policy that wavers seems lopsided too, so that fault waits for the plain repeats.
        let mut lopsided = None;
        while !repeats.is_empty() {
            asker.check_running()?;
            let size = self.cadence.next_batch_size().min(repeats.len());
            let (batch, later) = repeats.split_at(size);
            repeats = later;

            let pose = |repeat| Question::new(asker.problem, repeat);
            let questions: Vec<Question<'_>> = batch.iter().map(pose).collect();
            let turns: Vec<Turn<'_>> = questions.iter().map(|one| one.turn(asker)).collect();
            let mut weights = vec![0.0; turns.iter().map(|turn| turn.moves.len()).sum()];
            let began = Instant::now();
            weigh_checked(&*self.policy, &turns, &mut weights)?;
            self.cadence.record(began.elapsed());

            for (question, (_, weights)) in questions.iter().zip(each_turn(&turns, &mut weights)) {
                if question.agrees_with(weights) {
                    continue;
                }
                if question.symmetry.is_none() {
                    return Err(self.refuse(self.wavering(question.answer, weights)));
                }
                lopsided.get_or_insert_with(|| self.lopsided(question, weights));
            }
        }
        lopsided.map_or(Ok(()), |refusal| Err(self.refuse(refusal)))
    }

    fn refuse(&self, refusal: Error) -> Error {
        *self.ledger() = Err(refusal.clone());
        refusal
    }

    fn wavering(&self, earlier: &Answer, weights: &[f64]) -> Error {
        let after = match earlier.state.last_move {
            Some(jump) => format!(", after {jump}"),
            None => String::new(),
        };
        Error::input(format!(
            "{} does not answer by the position alone, so its odds and games would be false\n\
             asked twice with pegs in {}{after}, it answered\n  {}\nand then\n  {}",
            self.name,
            earlier.state.position,
            in_words(&earlier.moves, &earlier.weights),
            in_words(&earlier.moves, weights),
        ))
        .help("return the weights of the moves, and let peglab roll the dice")
        .or(&self.way_out)
    }

    fn lopsided(&self, image: &Question<'_>, weights: &[f64]) -> Error {
        let Answer { state, moves, .. } = image.answer;
        Error::input(format!(
            "{} is declared symmetric and is not, so its odds would be false\n\
             with pegs in {} it answered\n  {}\nand for the image with pegs in {}\n  {}",
            self.name,
            state.position,
            in_words(moves, &image.answer.weights),
            image.position,
            in_words(&image.moves, weights),
        ))
        .help("do not declare it symmetric")
        .or("give moves that tie the same weight, which `argmax` does not")
    }
}

fn in_words(moves: &[Jump], weights: &[f64]) -> String {
    let pairs = moves.iter().zip(weights);
    let words: Vec<String> = pairs
        .map(|(jump, weight)| format!("{jump}: {weight:.4}"))
        .collect();
    words.join(", ")
}

impl<'a> Question<'a> {
    fn new(problem: &'a Problem, repeat: &'a Repeat) -> Self {
        let board = problem.board();
        let symmetry = repeat.symmetry.map(|index| &board.symmetries()[index]);
        let mut position = repeat.answer.state.position;
        let mut last_move = repeat.answer.state.last_move;
        if let Some(symmetry) = symmetry {
            position = symmetry.of(position);
            last_move = last_move.map(|jump| symmetry.of_jump(jump));
        }
        Self {
            answer: &repeat.answer,
            symmetry,
            position,
            last_move,
            moves: board.moves(position).collect(),
        }
    }

    fn turn<'t>(&'t self, asker: &Turn<'t>) -> Turn<'t> {
        Turn {
            position: self.position,
            moves: &self.moves,
            last_move: self.last_move,
            ..*asker
        }
    }

    /// Whether each move, or its image, has in `weights` what it had in the first answer.
    fn agrees_with(&self, weights: &[f64]) -> bool {
        let Answer { moves, .. } = self.answer;
        let mut earlier = moves.iter().zip(&self.answer.weights);
        earlier.all(|(&jump, &first)| {
            let image = self.symmetry.map_or(jump, |turned| turned.of_jump(jump));
            let place = self.moves.iter().position(|&own| own == image);
            place.is_some_and(|place| agree(first, weights[place]))
        })
    }
}

impl Policy for Checked {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.weigh_all(std::slice::from_ref(turn), weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        let Some(first) = turns.first() else {
            return Ok(());
        };
        weigh_checked(&*self.policy, turns, weights)?;
        if self.rolls_own_dice() {
            return Ok(());
        }
        let repeats = self.note(turns, weights)?;
        self.ask_again(first, &repeats)
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        self.policy.player()
    }

    fn rolls_own_dice(&self) -> bool {
        self.policy.rolls_own_dice()
    }

    fn uses_last_move(&self) -> bool {
        self.policy.uses_last_move()
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.policy.has_symmetry(symmetry)
    }

    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.policy.prepare(problem, limits)
    }
}
