//! The starts that cannot be won.

use peglab_engine::game::Problem;
use peglab_engine::input::listed;

use crate::render::words::grouped;

/// Of more than this, the rest are only counted.
const MOST_NAMED: usize = 64;

/// Says which `problems` of one board cannot be won, of the `total` that it has. It lacks a full stop.
pub fn name_hopeless(problems: &[&Problem], total: usize) -> String {
    let first = problems[0];
    let board = first.board().name();
    if total == 1 {
        return format!("No game can be won on {first}");
    }
    if problems.len() == total {
        return format!("None of these {total} starts of {board} can be won");
    }
    let has_one_goal = problems.iter().all(|own| own.goal() == first.goal());
    let mut names = Vec::new();
    for problem in problems.iter().take(MOST_NAMED) {
        let mut name = problem.start_in_words();
        if let Some(goal) = problem.goal().filter(|_| !has_one_goal) {
            name += &format!(" to hole {goal}");
        }
        names.push(name);
    }
    if problems.len() > MOST_NAMED {
        names.push(format!("{} more", grouped(problems.len() - MOST_NAMED)));
    }
    let shared_goal = match first.goal() {
        Some(goal) if has_one_goal => format!(" in hole {goal}"),
        _ => String::new(),
    };
    format!(
        "On {board}, {} of these {} starts cannot be won{shared_goal}: {}",
        grouped(problems.len()),
        grouped(total),
        listed(&names, "and")
    )
}
