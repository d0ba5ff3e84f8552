//! A policy compiled for one problem: who makes each move, and the quickest way to play it.
//!
//! This is the only place that looks inside a policy, and every engine goes by what it finds. For
//! `switch(3, after = switch(9, softmax(pairs), epsilon(0.1, optimal)))` that is:
//!
//! | moves | [`Mover`] | [`Way`] |
//! | --- | --- | --- |
//! | 1 and 2 | `random` | a rule |
//! | 3 to 8 | `softmax(pairs)` | a formula |
//! | from 9 | `epsilon(0.1, optimal)` | asking for weights |

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::lookahead::Lookahead;
use super::{Chances, Description, Oracle, Policy, Recall, Recipe, Rubric, Rule, State, Turn};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::Formula;
use crate::game::{Board, Problem, Symmetry};

/// A level with fewer positions does not repay compiling a formula.
const FEWEST_TO_COMPILE: u64 = 64;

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
    /// The rates of the `epsilon`s around its recipe or oracle, the innermost first.
    pub(crate) noises: SmallVec<[f64; 2]>,
    /// What it needs to know of the move before.
    pub(crate) recall: Recall,
    /// If it is one, or one under noise.
    pub(crate) oracle: Option<&'a dyn Oracle>,
    rubric: OnceLock<Option<Arc<Rubric>>>,
}

/// How one thread finds the chance of each move out of a level.
pub enum Way<'a> {
    Rule(Rule),
    Chances(Chances<'a>),
}

impl<'a> Schedule<'a> {
    pub fn new(problem: &'a Problem, policy: &'a dyn Policy) -> Self {
        let mut movers: Vec<Mover<'a>> = Vec::new();
        let mut by_pegs = Vec::new();
        // A walk asks what the next mover recalls even after the last move.
        for pegs in 0..=problem.start().pegs() {
            let mover = Mover::of(policy, problem.move_number(pegs));
            let goes_on = |last: &Mover<'_>| {
                *last == mover
                    && last.recipe == mover.recipe
                    && last.noises == mover.noises
                    && last.recall == mover.recall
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

    /// The oracle that makes every move from a position of so many `pegs` on, if one does.
    pub(crate) fn oracle_from(&self, pegs: usize) -> Option<&'a dyn Oracle> {
        let mover = self.mover(pegs);
        let has_the_rest = || (2..pegs).all(|later| self.mover(later) == mover);
        mover
            .oracle
            .filter(|_| mover.noises.is_empty() && has_the_rest())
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
                recall: recall_if_used(policy, Recall::of_formulas(recipe.criteria)),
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
                    recipe: calm.recipe,
                    noises: calm.noises.into_iter().chain([rate]).collect(),
                    recall: calm.recall,
                    oracle: calm.oracle,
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
            noises: SmallVec::new(),
            recall: recall_if_used(policy, Recall::Move),
            oracle: None,
            rubric: OnceLock::new(),
        }
    }

    pub(crate) fn rule(&self) -> Option<Rule> {
        self.recipe?.rule.filter(|_| self.noises.is_empty())
    }

    /// The chance that one of its `epsilon`s plays any legal move.
    pub(crate) fn noise(&self) -> f64 {
        let then = |noise, rate| rate + (1.0 - rate) * noise;
        self.noises.iter().fold(0.0, then)
    }

    /// Its recipe, compiled, if that can be played in rows. Movers of different noise may share it.
    pub(crate) fn rubric(&self, board: &Board) -> Option<&Arc<Rubric>> {
        let compile = || {
            let rubric = self.recipe?.rubric(board).ok()?;
            rubric.program.fits_rows().then_some(rubric)
        };
        self.rubric.get_or_init(compile).as_ref()
    }

    /// The quickest way to its exact chances in a level of so many `positions`.
    pub(crate) fn way(&self, board: &Board, positions: u64, cpu: Cpu) -> Way<'_> {
        if let Some(rule) = self.rule() {
            Way::Rule(rule)
        } else if positions >= FEWEST_TO_COMPILE
            && let Some(rubric) = self.rubric(board)
        {
            Way::Chances(Chances::by_rubric(rubric, self.noise(), cpu))
        } else {
            Way::Chances(Chances::by_asking(self.policy))
        }
    }

    /// For each of `turn.moves`, what each of its formulas comes to as it was written.
    pub(crate) fn scores(&self, turn: &Turn<'_>) -> Result<Vec<Vec<f64>>> {
        let Some(recipe) = self.recipe else {
            return Ok(vec![Vec::new(); turn.moves.len()]);
        };
        let rubric = recipe.rubric(turn.board())?;
        let mut lookahead = Lookahead::new(&rubric.program, None);
        let mut by_move = Vec::new();
        for &jump in turn.moves {
            let first = turn.candidate(jump);
            let last = lookahead.end_of_best_line(first, recipe.depth - 1, turn.limits)?;
            let as_written = |formula: &Formula| {
                let value = formula.value(turn.board(), last);
                if recipe.is_negated { -value } else { value }.rounded()
            };
            by_move.push(recipe.criteria.iter().map(as_written).collect());
        }
        Ok(by_move)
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
    fn each_move_has_its_way_and_each_run_of_moves_is_compiled_once() {
        let problem = Problem::parse("triangle", "1", "any").unwrap();
        let board = problem.board();
        let text = "switch(3, after = switch(9, softmax(pairs), epsilon(0.1, optimal)))";
        let policy = parse_policy(text, &problem).unwrap();
        let schedule = Schedule::new(&problem, &*policy);
        let letter = |mover: &Mover<'_>| match (mover.rule(), mover.rubric(board)) {
            (Some(_), _) => 'r',
            (None, Some(_)) => 'f',
            (None, None) => 'w',
        };
        let ways: String = schedule.moves().map(letter).collect();
        assert_eq!(ways, "rrffffffwwwww");

        let rubric = |pegs| schedule.mover(pegs).rubric(board).unwrap();
        assert!(Arc::ptr_eq(rubric(12), rubric(7)));
        let first = schedule.mover(12).recipe.unwrap().compiled.unwrap();
        assert!(Arc::ptr_eq(rubric(12), first));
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
                mover.noise(),
                mover.rule(),
            )
        };
        let moves: Vec<_> = schedule.moves().map(summary).collect();
        assert_eq!(moves[..2], [(Recall::Nothing, 0, 0.25, None); 2]);
        assert_eq!(moves[2..], [(Recall::Onward, 1, 0.25, None); 11]);
    }
}
