//! The searches that a plan asks for.

use peglab_engine::error::{Error, Result};
use peglab_engine::game::Problem;
use peglab_engine::tune::{Start, Task};

use super::Settings;
use crate::plan::Plan;

/// A search for each board.
pub fn searches<'a>(plan: &Plan, settings: &'a Settings) -> Result<Vec<Task<'a>>> {
    let problems = &plan.design.problems;
    let mut tasks = Vec::new();
    for given in &plan.boards {
        let mut starts = Vec::new();
        for case in &plan.cases {
            if case.problem.board().name() == given.board.name() {
                starts.push(Start {
                    problem: case.problem.clone(),
                    weight: case.stands_for.len() as f64,
                });
            }
        }
        // A rule for small puzzles is not meant for a full board.
        let usual_starts = if plan.is_of_set() {
            Vec::new()
        } else {
            problems.for_every_hole(&given.board)?
        };
        tasks.push(Task {
            settings: &settings.search,
            starts,
            usual_starts,
            games: settings.games,
            seed: plan.seeds[0],
            sources: plan.sources().clone(),
            logbook: None,
        });
    }
    Ok(tasks)
}

pub fn check_opening(opening: usize, problem: &Problem) -> Result<()> {
    let most_moves = problem.start().pegs() - 1;
    if most_moves == 0 {
        let message = format!("there is nothing to tune on {problem}, which has one peg");
        return Err(Error::input(message).help("give a start with more pegs"));
    }
    if opening >= most_moves {
        let message = format!("an opening of {opening} leaves a rule no move on {problem}");
        let fix = format!("give an opening of at most {}", most_moves - 1);
        return Err(Error::input(message).help(fix));
    }
    Ok(())
}
