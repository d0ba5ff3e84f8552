//! The same answers by plain maps and recursion, with no blocks and no symmetry.

use std::collections::{BTreeMap, BTreeSet};

use crate::game::testing::naive_moves;
use crate::game::{Hole, Jump, Position, Problem};
use crate::policy::{Policy, Turn};

/// The chance of reaching each position that legal moves lead to.
pub fn chances(problem: &Problem, policy: &dyn Policy) -> BTreeMap<Position, f64> {
    let mut all = BTreeMap::new();
    let mut level = BTreeMap::from([(problem.start(), 1.0)]);
    while !level.is_empty() {
        let mut next = BTreeMap::new();
        for (&position, &chance) in &level {
            let moves = naive_moves(problem.board(), position);
            if moves.is_empty() {
                continue;
            }
            let mut weights = vec![0.0; moves.len()];
            let turn = Turn::new(problem, position, &moves);
            policy.weigh(&turn, &mut weights).unwrap();
            let total: f64 = weights.iter().sum();
            for (jump, weight) in moves.into_iter().zip(weights) {
                *next.entry(position.after(jump)).or_default() += chance * weight / total;
            }
        }
        all.append(&mut level);
        level = next;
    }
    all
}

pub fn count_chains(moves: &[Jump]) -> usize {
    moves.chunk_by(|a, b| a.to == b.from).count()
}

/// What is found by playing out every sequence of moves.
#[derive(Default)]
pub struct Survey {
    /// By the number of moves made.
    pub levels: Vec<SurveyedLevel>,
    pub best_outcomes: BTreeMap<Position, usize>,
    pub wins_by_hole: BTreeMap<Hole, u128>,
    pub fewest_chains: Option<usize>,
}

#[derive(Default)]
pub struct SurveyedLevel {
    pub positions: BTreeSet<Position>,
    pub sequences: u128,
    pub ending: u128,
}

impl Survey {
    pub fn new(problem: &Problem) -> Self {
        let mut survey = Self::default();
        survey.visit(problem, problem.start(), &mut Vec::new());
        survey
    }

    /// Returns the best outcome from `position`, which `moves` have led to.
    fn visit(&mut self, problem: &Problem, position: Position, moves: &mut Vec<Jump>) -> usize {
        let legal = naive_moves(problem.board(), position);
        if self.levels.len() == moves.len() {
            self.levels.push(SurveyedLevel::default());
        }
        let level = &mut self.levels[moves.len()];
        level.positions.insert(position);
        level.sequences += 1;
        level.ending += u128::from(legal.is_empty());
        if problem.is_won(position) {
            let hole = position.holes().next().unwrap();
            *self.wins_by_hole.entry(hole).or_default() += 1;
            let chains = count_chains(moves);
            self.fewest_chains = Some(self.fewest_chains.unwrap_or(chains).min(chains));
        }

        let mut best = problem.outcome(position);
        for jump in legal {
            moves.push(jump);
            best = best.min(self.visit(problem, position.after(jump), moves));
            moves.pop();
        }
        self.best_outcomes.insert(position, best);
        best
    }
}
