//! The policies that choose by formulas: `maximize`, `minimize`, `prefer`, `softmax` and `lookahead`.

use std::sync::Arc;

use super::{Description, Judge, Policy, Recipe, Rubric, Rule, Shared, State, Turn, each_turn};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::Formula;
use crate::formula::rows::Positions;
use crate::game::{Board, Problem, Symmetry};
use crate::limits::Limits;

/// Fewer turns than this are weighed one by one, unless they look ahead.
const FEWEST_FOR_ROWS: usize = 8;

pub struct Scored {
    /// With no criteria, since it cannot refer to those beside it.
    manner: Recipe<'static>,
    /// For the board that it was made for.
    rubric: Arc<Rubric>,
}

impl Scored {
    /// The first move of a best line of up to `depth` moves, by each of `criteria` in turn.
    pub fn best_by(board: &Board, criteria: Vec<Formula>, depth: usize) -> Result<Shared> {
        let manner = Recipe {
            depth,
            ..Recipe::best_by(&[])
        };
        Self::shared(board, criteria, manner)
    }

    pub fn minimize(board: &Board, formula: Formula) -> Result<Shared> {
        let manner = Recipe {
            is_negated: true,
            ..Recipe::best_by(&[])
        };
        Self::shared(board, vec![formula.negated()], manner)
    }

    /// Each move in proportion to exp(score / temperature).
    pub fn softmax(board: &Board, formula: Formula, temperature: f64) -> Result<Shared> {
        let manner = Recipe {
            temperature,
            ..Recipe::best_by(&[])
        };
        Self::shared(board, vec![formula], manner)
    }

    fn shared(
        board: &Board,
        criteria: Vec<Formula>,
        mut manner: Recipe<'static>,
    ) -> Result<Shared> {
        let rubric = Arc::new(Rubric::new(
            board,
            criteria,
            manner.depth,
            manner.temperature,
        )?);
        if rubric.depth == 1 && !rubric.is_softmax {
            manner.rule = match rubric.program.weight_of_moves_alone() {
                Some(1..) => Some(Rule::MostReplies),
                Some(_) => Some(Rule::FewestReplies),
                None => None,
            };
        }
        Ok(Arc::new(Self { manner, rubric }))
    }

    fn recipe(&self) -> Recipe<'_> {
        Recipe {
            criteria: &self.rubric.criteria,
            compiled: Some(&self.rubric),
            ..self.manner
        }
    }
}

impl Policy for Scored {
    fn prepare(&self, _problem: &Problem, limits: &Limits) -> Result<()> {
        self.rubric.program.prepare(limits)
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.weigh_all(std::slice::from_ref(turn), weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], mut weights: &mut [f64]) -> Result<()> {
        let Some(first) = turns.first() else {
            return Ok(());
        };
        // Threads would contend for the count of a shared rubric.
        let elsewhere;
        let mut rubric = &*self.rubric;
        if !first.board().has_shape_of(rubric.board()) {
            elsewhere = self.recipe().rubric(first.board())?;
            rubric = &elsewhere;
        }
        let is_worth_rows = turns.len() >= FEWEST_FOR_ROWS || rubric.depth > 1;
        if !(is_worth_rows && rubric.program.fits_rows()) {
            let mut each = each_turn(turns, weights);
            return each.try_for_each(|(turn, weights)| rubric.weigh(turn, weights));
        }
        let states: Vec<State> = turns.iter().map(Turn::state).collect();
        let positions = &mut Positions::new(rubric.geometry());
        let mut judge = Judge::new(rubric, Cpu::chosen()?);
        let all_jumps = rubric.board().jumps();
        judge.weigh_each(
            &states,
            positions,
            None,
            first.limits,
            |index, jumps, found| {
                let moves = turns[index].moves;
                let own = weights.split_off_mut(..moves.len()).unwrap_or_default();
                // The search for each move begins where a turn should have it.
                for (place, (weight, wanted)) in own.iter_mut().zip(moves).enumerate() {
                    let mut places = (place..jumps.len()).chain(0..place.min(jumps.len()));
                    let place = places.find(|&at| all_jumps[usize::from(jumps[at])] == *wanted);
                    *weight = place.map_or(0.0, |place| found[place]);
                }
                Ok(())
            },
        )
    }

    fn uses_last_move(&self) -> bool {
        self.rubric.program.uses_last_move()
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.rubric.program.has_symmetry(symmetry)
    }

    fn describe_move(&self, _number: usize) -> Description<'_> {
        Description::Formulas(self.recipe())
    }
}
