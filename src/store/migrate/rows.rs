//! The keys that a checkpoint of format 1 lacks.
//!
//! It lists its boards, and the start and the goal of each problem, but not which problems are on
//! which board. They come board by board, so each is looked for on the board of the one before, and
//! else on the next. The audit would catch games that this gave to the wrong problem.

use peglab_engine::game::Problem;
use peglab_engine::spec::{Compiler, Sources, Template};

use crate::plan::Plan;
use crate::store::identity::{BoardIdentity, CaseKeys, Identity, Key};

/// Those that format 2 would have given to the `stored` rows, which start with these `pegs`, problem
/// by problem. `None` unless `plan` has all the problems.
pub fn missing_keys<M>(
    stored: &Identity<M>,
    pegs: &[Vec<usize>],
    plan: &Plan,
) -> Option<Vec<CaseKeys>> {
    let mut sources = plan.sources().clone();
    let mut keys = Vec::new();
    for (problem, rows) in problems_of(stored, pegs, plan)?.into_iter().zip(pegs) {
        let own = keys_of(stored, problem, &mut sources)?;
        if own.policies.len() * stored.seeds.len() != rows.len() {
            return None;
        }
        keys.push(own);
    }
    Some(keys)
}

fn problems_of<'a, M>(
    stored: &Identity<M>,
    pegs: &[Vec<usize>],
    plan: &'a Plan,
) -> Option<Vec<&'a Problem>> {
    let mut boards = stored.boards.iter();
    let mut unclaimed = Vec::new();
    let mut found = Vec::new();
    for (index, pegs) in pegs.iter().enumerate() {
        let (start, goal) = (stored.starts.get(index)?, stored.goals.get(index)?);
        let fits = |problem: &&Problem| {
            let key = problem.key();
            let has_pegs = pegs.iter().all(|&pegs| pegs == problem.start().pegs());
            has_pegs && key.start == *start && key.goal == *goal
        };
        // Every board has a problem.
        let is_next_board_due = stored.starts.len() - index == boards.len();
        if is_next_board_due || !unclaimed.iter().any(fits) {
            unclaimed = problems_on(boards.next()?, plan)?;
        }
        let place = unclaimed.iter().position(fits)?;
        found.push(unclaimed.remove(place));
    }
    Some(found)
}

fn problems_on<'a>(board: &BoardIdentity, plan: &'a Plan) -> Option<Vec<&'a Problem>> {
    let mut boards = plan.boards.iter();
    let given =
        boards.find(|given| BoardIdentity::of(given).shape_or_name() == board.shape_or_name())?;
    let problems = plan.cases.iter().map(|case| &case.problem);
    let is_on_it = |problem: &&Problem| problem.board().name() == given.board.name();
    Some(problems.filter(is_on_it).collect())
}

fn keys_of<M>(stored: &Identity<M>, problem: &Problem, sources: &mut Sources) -> Option<CaseKeys> {
    let mut compiler = Compiler::new(problem, sources);
    let problem = Key::of_problem(problem);
    let mut policies = Vec::new();
    for text in &stored.policies {
        let template = Template::parse(text).ok()?;
        for choice in template.choices() {
            let policy = compiler.compile(&template, &choice).ok()?;
            policies.push(stored.key_of_policy(&problem, &policy.spec, policy.runs_program));
        }
    }
    Some(CaseKeys { problem, policies })
}
