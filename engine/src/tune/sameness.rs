//! Telling rules that differ only in how they are written.
//!
//! A rule compares the moves of one position, so it does not change when its formula is multiplied by
//! a positive number, or gains anything that is the same for all those moves. These four are one:
//!
//! ```text
//! moves - corners      2 * moves - 2 * corners      moves + edges + interior      moves - corners + pegs
//! ```
//!
//! Each comes to the same weight for `moves`, and the same constant for each jump, once the first
//! jump's constant is taken off them all and the largest number is scaled to 1.

use std::collections::BTreeMap;

use super::contest::rounded;
use crate::formula::Formula;
use crate::game::{Board, Problem};
use crate::policy::{Policy, Recipe, Schedule};

/// A constant that is less than this part of the largest weight is what rounding has left of 0.
const RESIDUE: f64 = 1e-12;

/// Rules for which this is equal play alike.
#[derive(PartialEq)]
pub enum Sameness {
    /// Each with the number of the move from which it holds. No two in a row are equal.
    Recipes(Vec<(usize, PlainRecipe)>),
    /// That of a policy that is not made of formulas.
    Spec(String),
}

#[derive(Default, PartialEq)]
pub struct PlainRecipe {
    criteria: Vec<PlainSum>,
    depth: usize,
    temperature: f64,
    noise: f64,
}

#[derive(PartialEq)]
struct PlainSum {
    by_jump: Vec<f64>,
    /// The weights of the terms that depend on more than the jump, by their text.
    others: BTreeMap<String, f64>,
}

impl Sameness {
    pub fn of(problem: &Problem, policy: &dyn Policy, spec: &str) -> Self {
        let mut recipes: Vec<(usize, PlainRecipe)> = Vec::new();
        let mut previous = None;
        let schedule = Schedule::new(problem, policy);
        for (number, mover) in (1..).zip(schedule.moves()) {
            let Some(recipe) = mover.recipe else {
                return Self::Spec(spec.to_string());
            };
            if previous != Some(recipe) {
                let plain = PlainRecipe::of(problem.board(), recipe);
                if recipes.last().is_none_or(|(_, last)| *last != plain) {
                    recipes.push((number, plain));
                }
            }
            previous = Some(recipe);
        }
        Self::Recipes(recipes)
    }
}

impl PlainRecipe {
    fn of(board: &Board, recipe: Recipe<'_>) -> Self {
        let mut plain = Self::default();
        for formula in recipe.criteria {
            let mut sum = PlainSum::of(board, formula, recipe.depth);
            let size = sum.numbers().fold(0.0, |most, own| own.abs().max(most));
            if size == 0.0 {
                continue;
            }
            for number in sum.numbers() {
                *number = rounded(*number / size);
            }
            plain.temperature = rounded(recipe.temperature / size);
            if !plain.criteria.contains(&sum) {
                plain.criteria.push(sum);
            }
        }
        if plain.criteria.is_empty() || recipe.noise == 1.0 {
            return Self::default();
        }
        Self {
            depth: recipe.depth,
            noise: recipe.noise,
            ..plain
        }
    }
}

impl PlainSum {
    fn of(board: &Board, formula: &Formula, depth: usize) -> Self {
        let mut by_jump = vec![0.0; board.jumps().len()];
        let mut others = BTreeMap::new();
        let mut largest_weight = 0.0;
        for term in formula.terms() {
            let constants = match term.formula {
                // The lines of a lookahead differ in length, so nothing is the same for them all.
                Formula::Feature { feature, .. } if depth == 1 => feature.jump_constants(board),
                _ => None,
            };
            let Some(constants) = constants else {
                *others.entry(term.formula.to_string()).or_default() += term.weight;
                continue;
            };
            largest_weight = term.weight.abs().max(largest_weight);
            for (sum, constant) in by_jump.iter_mut().zip(constants) {
                *sum += term.weight * constant;
            }
        }
        for constant in &mut by_jump {
            if constant.abs() < RESIDUE * largest_weight {
                *constant = 0.0;
            }
        }
        others.retain(|_, weight| *weight != 0.0);
        Self { by_jump, others }
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        self.by_jump.iter_mut().chain(self.others.values_mut())
    }
}
