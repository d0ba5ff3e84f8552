//! Perfect play.

mod cache;
mod endgame;
mod solver;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use smallvec::SmallVec;
use solver::Solver;

use crate::error::{Error, Result};
use crate::game::{Position, Problem, Symmetry};
use crate::limits::Limits;
use crate::policy::{Description, Oracle, Policy, Turn, weigh_highest};

/// Plays any move that keeps the best outcome that can be reached.
///
/// It is made for one board and goal, and refuses any other. It is quickest in what can follow
/// from the first start that it is prepared for.
pub struct Optimal {
    /// What errors call it, since it may be a part of another policy.
    name: &'static str,
    problem: Problem,
    solver: OnceLock<Solver>,
}

impl Optimal {
    pub fn new(problem: &Problem) -> Self {
        Self::named("optimal", problem)
    }

    pub(super) fn named(name: &'static str, problem: &Problem) -> Self {
        Self {
            name,
            problem: problem.clone(),
            solver: OnceLock::new(),
        }
    }

    /// Refuses another board or goal, for which the solver would give wrong answers.
    pub(super) fn check_board_and_goal(&self, problem: &Problem) -> Result<()> {
        let own = &self.problem;
        if problem.board().has_shape_of(own.board()) && problem.goal() == own.goal() {
            return Ok(());
        }
        let message = format!(
            "`{}` was made for {own}, and cannot play {problem}",
            self.name
        );
        Err(Error::input(message).help("parse the policy again for each problem"))
    }

    fn solver(&self) -> Result<&Solver> {
        self.solver.get().ok_or_else(|| {
            Error::input(format!("`{}` has not been prepared", self.name))
                .help("call `prepare` before `weigh`")
        })
    }

    /// Weighs a turn whose board and goal have been checked.
    pub(super) fn weigh_by_outcomes(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let solver = self.solver()?;
        if turn.moves.len() == 1 {
            weights.fill(1.0);
            return Ok(());
        }
        let mut scores = SmallVec::<[f64; 32]>::new();
        // The lowest outcome is the best.
        let note = |outcome| scores.push(-(outcome as f64));
        solver.solve(turn.children(), turn.limits, note)?;
        weigh_highest(scores.iter().copied(), weights);
        Ok(())
    }
}

impl Policy for Optimal {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.prepare_from(1, problem, limits)
    }

    fn prepare_from(&self, number: usize, problem: &Problem, limits: &Limits) -> Result<()> {
        self.check_board_and_goal(problem)?;
        let pegs = problem.start().pegs();
        let moves_before = number.saturating_sub(problem.move_number(pegs));
        let solver = self.solver.get_or_init(|| Solver::new(problem));
        solver.prepare(pegs.saturating_sub(moves_before), limits)
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.check_board_and_goal(turn.problem)?;
        self.weigh_by_outcomes(turn, weights)
    }

    /// Checks a problem once for a whole run of its turns.
    fn weigh_all(&self, turns: &[Turn<'_>], mut weights: &mut [f64]) -> Result<()> {
        for run in turns.chunk_by(|a, b| std::ptr::eq(a.problem, b.problem)) {
            self.check_board_and_goal(run[0].problem)?;
            for turn in run {
                let Some(own) = weights.split_off_mut(..turn.moves.len()) else {
                    return Err(Error::input("there are fewer weights than moves")
                        .help("give `weigh_all` a weight for each move of each turn"));
                };
                self.weigh_by_outcomes(turn, own)?;
            }
        }
        Ok(())
    }

    fn describe_move(&self, _number: usize) -> Description<'_> {
        Description::Foreseeing(self)
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.problem.goal_has(symmetry)
    }
}

impl Oracle for Optimal {
    fn sure_outcome(&self, position: Position, limits: &Limits) -> Result<usize> {
        let mut best = 0;
        let note = |outcome| best = outcome;
        self.solver()?.solve([position].into_iter(), limits, note)?;
        Ok(best)
    }

    fn expect_level(&self, positions: u64, limits: &Limits) -> Result<()> {
        self.solver()?.expect_level(positions, limits)
    }
}
