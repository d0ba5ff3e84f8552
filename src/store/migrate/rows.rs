//! Finding the rows of a stored checkpoint among those that are wanted.
//!
//! Format 1 has no keys, and borrows the wanted ones if it is of the same experiment. Under
//! `distinct`, formats 1 and 2 have no rows for the problems that are split off, and those are
//! simply still to do.

use std::fmt::Display;

use peglab_engine::game::Problem;

use crate::plan::Plan;
use crate::store::identity::{CaseKeys, Identity};

/// By problem, whether `distinct` gives it a row only because the goal or a policy lacks a symmetry
/// of the board. Only a plan knows.
#[derive(Clone, Default)]
pub struct SplitOff(Vec<bool>);

/// Which rows a checkpoint has.
pub struct Outline<'a, M> {
    pub identity: &'a Identity<M>,
    pub split_off: &'a SplitOff,
    /// By problem, the pegs that each of its rows starts with.
    pub start_pegs: Vec<Vec<usize>>,
}

/// How a stored checkpoint stands to the wanted one.
pub struct Comparison {
    /// In words; `None` if it is of the same experiment.
    pub difference: Option<String>,
    /// Those under which its work is to be found. None if they cannot be told.
    pub keys: Vec<CaseKeys>,
}

impl SplitOff {
    pub fn of(plan: &Plan) -> Self {
        let has_all_goals = plan.design.problems.has_all_goals();
        let cases = plan.cases.iter();
        let flags =
            cases.map(|case| case.may_be_joined && has_lower_image(&case.problem, has_all_goals));
        Self(flags.collect())
    }

    fn has(&self, problem: usize) -> bool {
        self.0.get(problem) == Some(&true)
    }
}

pub fn compare<M>(stored: &Outline<'_, M>, wanted: &Outline<'_, M>) -> Comparison
where
    M: Clone + PartialEq + Display,
{
    let mut problems: Vec<usize> = (0..wanted.start_pegs.len()).collect();
    if stored.start_pegs.len() < problems.len() {
        problems.retain(|&problem| !wanted.split_off.has(problem));
    }
    let counterpart = wanted.identity.with_only(&problems);
    let mut difference = counterpart.difference(stored.identity);
    let mut keys = stored.identity.keys.clone();
    if keys.is_empty() && difference.is_none() {
        let wanted_pegs = problems.iter().flat_map(|&index| &wanted.start_pegs[index]);
        if wanted_pegs.eq(stored.start_pegs.iter().flatten()) {
            keys = counterpart.keys;
        } else {
            difference = Some("its rows differ".to_string());
        }
    }
    Comparison { difference, keys }
}

/// Whether the board's symmetries take `problem` to one with a lower empty hole; or, if every hole
/// in turn is the goal, to the same start with a lower goal.
fn has_lower_image(problem: &Problem, has_all_goals: bool) -> bool {
    let vacancies = problem.vacancies();
    let goal = problem.goal().filter(|_| has_all_goals);
    problem.board().symmetries().iter().any(|symmetry| {
        let image_of_goal = goal.map(|hole| symmetry.of_hole(hole));
        (symmetry.of(vacancies), image_of_goal) < (vacancies, goal)
    })
}
