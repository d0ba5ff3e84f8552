//! A policy compiled for one problem: who makes each move, and the quickest way to play it.
//!
//! This is the only place that looks inside a policy, and every engine goes by what it finds. For
//! `switch(3, after = switch(9, softmax(pairs), epsilon(0.1, optimal)))` that is:
//!
//! | moves | [`Mover`] | [`Way`] |
//! | --- | --- | --- |
//! | 1 and 2 | `random` | a rule |
//! | 3 to 8 | `softmax(pairs)` | sums, lowered to whole numbers when they are first needed |
//! | from 9 | `epsilon(0.1, optimal)` | asking for weights |

use std::sync::{Arc, OnceLock};

use super::{
    Batch, Chances, Description, Dice, Lookahead, Lowered, Oracle, Policy, Recall, Recipe, Rule,
    State, Turn, states_weights,
};
use crate::error::Result;
use crate::game::{Board, Position, Problem, Symmetry};

/// A level with fewer positions does not repay lowering a formula.
const FEWEST_TO_LOWER: u64 = 64;

/// How a policy makes each move of one problem.
pub struct Schedule<'a> {
    pub problem: &'a Problem,
    pub policy: &'a dyn Policy,
    /// One for each run of moves that are made alike.
    movers: Vec<Mover<'a>>,
    /// By the pegs before a move, the index of its mover.
    by_pegs: Vec<usize>,
}

/// The policy that really makes a move, which for a `switch` is one of its two parts. It serves
/// one board.
pub struct Mover<'a> {
    pub(crate) policy: &'a dyn Policy,
    /// If it goes by formulas.
    pub(crate) recipe: Option<Recipe<'a>>,
    /// What it needs to know of the move before.
    pub(crate) recall: Recall,
    oracle: Option<&'a dyn Oracle>,
    lowered: OnceLock<Option<Arc<Lowered>>>,
    /// For no last move, and then for a landing in each hole.
    by_landing: OnceLock<Option<Vec<Lowered>>>,
}

/// How one thread finds the chance of each move out of a level.
pub enum Way<'a> {
    Rule(Rule),
    /// With no last move, and then after a landing in each hole if the policy minds.
    Sums(Vec<Chances<'a>>),
    Weights(&'a dyn Policy, Batch),
}

impl<'a> Schedule<'a> {
    pub fn new(problem: &'a Problem, policy: &'a dyn Policy) -> Self {
        let mut movers: Vec<Mover<'a>> = Vec::new();
        let mut by_pegs = Vec::new();
        // A walk asks what the next mover recalls even after the last move.
        for pegs in 0..=problem.start().pegs() {
            let mover = Mover::of(policy, problem.move_number(pegs));
            let goes_on = |last: &Mover<'_>| {
                *last == mover && last.recipe == mover.recipe && last.recall == mover.recall
            };
            if !movers.last().is_some_and(goes_on) {
                movers.push(mover);
            }
            by_pegs.push(movers.len() - 1);
        }
        Self {
            problem,
            policy,
            movers,
            by_pegs,
        }
    }

    /// Who moves in a position of so many `pegs`, which are no more than the start has.
    pub fn mover(&self, pegs: usize) -> &Mover<'a> {
        &self.movers[self.by_pegs[pegs]]
    }

    /// Who makes each move of the longest game, in order.
    pub(crate) fn moves(&self) -> impl Iterator<Item = &Mover<'a>> {
        (2..self.by_pegs.len()).rev().map(|pegs| self.mover(pegs))
    }

    /// What must be kept of a move from a position of so many `pegs`, for the move after it.
    pub(crate) fn recall_after(&self, pegs: usize) -> Recall {
        self.mover(pegs - 1).recall
    }

    /// The start, as far as the policy needs to know it.
    pub fn start(&self) -> State {
        let start = State {
            position: self.problem.start(),
            last_move: self.problem.last_move(),
        };
        let recall = self.mover(start.position.pegs()).recall;
        recall.reduce(self.problem.board(), start)
    }

    /// Whether both the policy and its start have `symmetry`.
    pub(crate) fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.policy.has_symmetry(symmetry) && self.start().has_symmetry(symmetry)
    }
}

impl<'a> Mover<'a> {
    /// Who makes move `number` of `policy`.
    pub(crate) fn of(policy: &'a dyn Policy, number: usize) -> Self {
        match policy.describe_move(number) {
            Description::Opaque => Self::opaque(policy),
            Description::Formulas(recipe) => Self {
                recipe: Some(recipe),
                // Formulas see the last move only through `same_peg`.
                recall: recall_if_used(policy, Recall::Landing),
                ..Self::opaque(policy)
            },
            Description::Foreseeing(oracle) => Self {
                oracle: Some(oracle),
                ..Self::opaque(policy)
            },
            Description::Delegated(other) => Self::of(other, number),
            Description::Noisy { rate, policy: calm } => {
                let calm = Self::of(calm, number);
                Self {
                    recipe: calm.recipe.map(|recipe| recipe.with_noise(rate)),
                    recall: calm.recall,
                    ..Self::opaque(policy)
                }
            }
        }
    }

    /// `policy` as a mover that can only be asked.
    pub(crate) fn opaque(policy: &'a dyn Policy) -> Self {
        Self {
            policy,
            recipe: None,
            recall: recall_if_used(policy, Recall::Move),
            oracle: None,
            lowered: OnceLock::new(),
            by_landing: OnceLock::new(),
        }
    }

    pub(crate) fn rule(&self) -> Option<Rule> {
        self.recipe?.rule
    }

    /// Its recipe in whole numbers, if that needs no last move and can be lowered.
    pub(crate) fn lowered(&self, board: &Board) -> Option<&Arc<Lowered>> {
        let lower = || Lowered::new(board, self.recipe?).map(Arc::new);
        self.lowered.get_or_init(lower).as_ref()
    }

    /// The quickest way to its exact chances in a level of so many `positions`.
    pub(crate) fn way<'b>(&'b self, board: &'b Board, positions: u64) -> Way<'b> {
        if let Some(rule) = self.rule() {
            Way::Rule(rule)
        } else if let Some(sums) = self.exact_sums(board, positions) {
            Way::Sums(sums)
        } else {
            Way::Weights(self.policy, Batch::for_odds())
        }
    }

    fn exact_sums<'b>(&'b self, board: &'b Board, positions: u64) -> Option<Vec<Chances<'b>>> {
        let recipe = self.recipe?;
        let uses_last_move = self.policy.uses_last_move();
        let landings = if uses_last_move { 1 + board.size() } else { 1 };
        if positions < FEWEST_TO_LOWER * landings as u64 {
            return None;
        }
        let lower_each = || {
            let holes = board.holes().map(Position::only);
            let landings = [Position::EMPTY].into_iter().chain(holes);
            let lower = |landing| Lowered::after_landing(board, recipe, landing);
            landings.map(lower).collect()
        };
        let lowered: &[Lowered] = if uses_last_move {
            self.by_landing.get_or_init(lower_each).as_ref()?
        } else {
            std::slice::from_ref(self.lowered(board)?)
        };
        let chances =
            |lowered: &'b Lowered| Chances::new(board, lowered).filter(|_| lowered.drift() == 0.0);
        lowered.iter().map(chances).collect()
    }

    /// As [`Oracle::sure_outcome`], if it makes all the moves that are left.
    pub(crate) fn sure_outcome(&self, position: Position) -> Option<usize> {
        self.oracle?.sure_outcome(position)
    }

    /// For each of `turn.moves`, what each of its formulas comes to as it was written.
    pub(crate) fn scores(&self, turn: &Turn<'_>) -> Result<Vec<Vec<f64>>> {
        let mut by_move = vec![Vec::new(); turn.moves.len()];
        let Some(recipe) = self.recipe else {
            return Ok(by_move);
        };
        for formula in recipe.criteria {
            let scores = Lookahead::new(recipe.depth, formula.clone()).scores(turn)?;
            for (own, score) in by_move.iter_mut().zip(scores) {
                let as_written = if recipe.is_negated { -score } else { score };
                own.push(as_written.snapped_to_zero());
            }
        }
        Ok(by_move)
    }

    /// A guess at the seconds that weighing `turn` takes, from a small part of the work that `dice`
    /// choose. The mean of many guesses is about right. It is 0 for all but a lookahead.
    pub fn guess_seconds(&self, turn: &Turn<'_>, dice: &mut Dice) -> Result<f64> {
        match self.recipe {
            // A player, unlike weights, need not search at every move.
            Some(Recipe {
                criteria: [formula],
                depth: depth @ 2..,
                ..
            }) if states_weights(self.policy) => {
                Lookahead::new(depth, formula.clone()).guess_seconds(turn, dice)
            }
            _ => Ok(0.0),
        }
    }
}

fn recall_if_used(policy: &dyn Policy, recall: Recall) -> Recall {
    if policy.uses_last_move() {
        recall
    } else {
        Recall::Nothing
    }
}

/// Equal movers are sure to give the same weights.
///
/// Policies cannot be compared by what they do. So two movers are equal if they are the same
/// built-in [`Rule`], or else if they are *one object* in memory. That is enough for a sweep,
/// because `spec::Compiler` builds equal parts once. Two separate objects that play alike are
/// unequal, which only costs time.
impl PartialEq for Mover<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.rule(), other.rule()) {
            // This compares the tables of methods as well as the addresses, as it must: policies
            // of different types share an address if they have no size, or if one holds the other.
            (None, None) => std::ptr::eq(self.policy, other.policy),
            (rule, other_rule) => rule == other_rule,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse_policy;

    #[test]
    fn each_move_has_its_way_and_each_run_of_moves_is_lowered_once() {
        let problem = Problem::parse("triangle", "1", "any").unwrap();
        let board = problem.board();
        let text = "switch(3, after = switch(9, softmax(pairs), epsilon(0.1, optimal)))";
        let policy = parse_policy(text, &problem).unwrap();
        let schedule = Schedule::new(&problem, &*policy);
        let letter = |mover: &Mover<'_>| match mover.way(board, FEWEST_TO_LOWER) {
            Way::Rule(_) => 'r',
            Way::Sums(_) => 's',
            Way::Weights(..) => 'w',
        };
        let ways: String = schedule.moves().map(letter).collect();
        assert_eq!(ways, "rrsssssswwwww");

        let lowered = |pegs| schedule.mover(pegs).lowered(board).unwrap();
        assert!(Arc::ptr_eq(lowered(12), lowered(7)));
    }

    #[test]
    fn noise_follows_the_switch_inside_it() {
        let problem = Problem::parse("triangle", "1", "any").unwrap();
        let text = "epsilon(0.25, switch(3, after = maximize(same_peg)))";
        let policy = parse_policy(text, &problem).unwrap();
        let schedule = Schedule::new(&problem, &*policy);
        let summary = |mover: &Mover<'_>| {
            let recipe = mover.recipe.unwrap();
            (
                mover.recall,
                recipe.criteria.len(),
                recipe.noise,
                recipe.rule,
            )
        };
        let moves: Vec<_> = schedule.moves().map(summary).collect();
        assert_eq!(moves[..2], [(Recall::Nothing, 0, 0.25, None); 2]);
        assert_eq!(moves[2..], [(Recall::Landing, 1, 0.25, None); 11]);
    }
}
