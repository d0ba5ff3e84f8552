//! What a policy has answered, and which of those positions are to be asked again.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Cadence;
use crate::game::{Jump, Problem};
use crate::policy::{Dice, State, Turn};

/// So many positions are remembered, and each of them is asked again as soon as it is met.
const REMEMBERED: usize = 2000;
/// Of all other answers, one in so many leads to a repeat.
const SPOT_CHECK: usize = 32;
/// Such repeats wait until so many can share a batch.
const SPOT_BATCH: usize = 64;
/// For so many repeats of new positions, one of an old position keeps them company.
const NEW_FOR_ONE_OLD: usize = 8;
/// How far a weight may differ between two answers, when the highest is 1. A network in 32-bit
/// floats rounds by the size of its batch and the place in it, and a softmax magnifies that.
const TOLERANCE: f64 = 1e-3;

/// The weights that a policy gave, scaled so that the highest is 1.
pub struct Answer {
    pub state: State,
    pub moves: Vec<Jump>,
    pub weights: Vec<f64>,
}

/// A position to ask again.
pub struct Repeat {
    pub answer: Arc<Answer>,
    /// The index among the board's of a symmetry, if it is an image that is to be asked.
    pub symmetry: Option<usize>,
}

pub struct Ledger {
    /// The one that all the answers are for.
    problem: Option<Problem>,
    remembered: Vec<Arc<Answer>>,
    /// Where each state is in `remembered`.
    places: FxHashMap<State, usize>,
    /// So many of the last of `remembered` have not been asked again yet.
    new: usize,
    due: Vec<Arc<Answer>>,
    /// The answers since the last spot check.
    unchecked: usize,
    dice: Dice,
}

pub fn agree(weight: f64, other: f64) -> bool {
    (weight - other).abs() <= TOLERANCE
}

impl Default for Ledger {
    fn default() -> Self {
        Self {
            problem: None,
            remembered: Vec::new(),
            places: FxHashMap::default(),
            new: 0,
            due: Vec::new(),
            unchecked: 0,
            dice: Dice::new(0, 0),
        }
    }
}

impl Ledger {
    /// Forgets the answers for any other game, in which a position may well get other weights.
    pub fn turn_to(&mut self, problem: &Problem) {
        let is_same_game = |own: &Problem| problem.continues(own);
        if !self.problem.as_ref().is_some_and(is_same_game) {
            *self = Self {
                problem: Some(problem.clone()),
                ..Self::default()
            };
        }
    }

    /// Takes note of an answer. The error is an earlier one that it contradicts.
    pub fn note(
        &mut self,
        turn: &Turn<'_>,
        weights: &[f64],
        cadence: &Cadence,
    ) -> Result<(), Arc<Answer>> {
        // A forced move has the same chance whatever its weight.
        if turn.moves.len() < 2 {
            return Ok(());
        }
        let state = State {
            position: turn.position,
            last_move: turn.last_move,
        };
        let answer = || {
            Arc::new(Answer {
                state,
                moves: turn.moves.to_vec(),
                weights: weights.to_vec(),
            })
        };
        if let Some(&place) = self.places.get(&state) {
            let earlier = &self.remembered[place];
            let mut pairs = earlier.weights.iter().zip(weights);
            if !pairs.all(|(&first, &second)| agree(first, second)) {
                return Err(Arc::clone(earlier));
            }
        } else if self.remembered.len() < REMEMBERED {
            self.remember(answer(), cadence.next_repeats());
        } else {
            self.unchecked += 1;
            if self.unchecked == SPOT_CHECK {
                self.unchecked = 0;
                self.due.push(answer());
            }
        }
        Ok(())
    }

    fn remember(&mut self, answer: Arc<Answer>, repeats: usize) {
        self.places.insert(answer.state, self.remembered.len());
        self.due
            .extend(std::iter::repeat_n(Arc::clone(&answer), repeats));
        self.remembered.push(answer);
        self.new += 1;
    }

    /// The repeats whose time has come, shuffled. A new position is also asked under each of the
    /// `symmetries` that the policy claims, and any other under one of them.
    pub fn take_due(&mut self, symmetries: impl Iterator<Item = usize>) -> Vec<Repeat> {
        if self.new == 0 && self.due.len() < SPOT_BATCH {
            return Vec::new();
        }
        let symmetries: Vec<usize> = symmetries.collect();
        let repeat = |answer: &Arc<Answer>, symmetry| Repeat {
            answer: Arc::clone(answer),
            symmetry,
        };
        let mut repeats: Vec<Repeat> = self.due.iter().map(|due| repeat(due, None)).collect();
        // Old positions show a policy that has changed since.
        for _ in 0..self.due.len().div_ceil(NEW_FOR_ONE_OLD) {
            let old = &self.remembered[self.dice.below(self.remembered.len())];
            repeats.push(repeat(old, None));
        }
        for new in &self.remembered[self.remembered.len() - self.new..] {
            repeats.extend(symmetries.iter().map(|&index| repeat(new, Some(index))));
        }
        if self.new == 0 && !symmetries.is_empty() {
            for due in &self.due {
                let index = symmetries[self.dice.below(symmetries.len())];
                repeats.push(repeat(due, Some(index)));
            }
        }
        self.due.clear();
        self.new = 0;
        for last in (1..repeats.len()).rev() {
            repeats.swap(last, self.dice.below(last + 1));
        }
        repeats
    }
}
