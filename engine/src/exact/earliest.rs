//! Breadth-first search on the level walk: the shortest game, and a goal of too many positions to list.

use rayon::prelude::*;

use super::layout::Layout;
use super::level::Level;
use super::walk::Walk;
use crate::error::Result;
use crate::game::{Jump, Position, Problem, Puzzle};
use crate::limits::Limits;

/// A game that ends as soon as any can.
pub fn shortest_game(problem: &Problem, limits: &Limits) -> Result<Vec<Jump>> {
    let is_over = |position| problem.board().count_moves(position) == 0;
    let moves = moves_to_earliest(problem, limits, 1, is_over)?;
    Ok(moves.expect("every game ends"))
}

/// A winning game, or `None` after every position has been tried. The goal must be no pattern.
pub fn any_win(puzzle: &Puzzle, limits: &Limits) -> Result<Option<Vec<Jump>>> {
    let is_won = |position| puzzle.is_won(position);
    moves_to_earliest(puzzle.problem(), limits, puzzle.pegs_at_end(), is_won)
}

/// The moves to the earliest position that `is_wanted`, which must have the goal's symmetries, and
/// `fewest_pegs` or more.
fn moves_to_earliest(
    problem: &Problem,
    limits: &Limits,
    fewest_pegs: usize,
    is_wanted: impl Fn(Position) -> bool + Sync,
) -> Result<Option<Vec<Jump>>> {
    let walk = Walk::new(problem, limits, |symmetry| problem.goal_has(symmetry))?;
    let layout = &walk.layout;
    let mut level = walk.first_level(())?;
    let task = format!("searching every position, {problem}");
    limits.progress.begin(&task, level.pegs as u64);

    let mut earlier = Vec::new();
    while !level.is_empty() {
        let found = level
            .pages
            .par_iter()
            .find_map_first(|page| page.positions(layout).find(|&position| is_wanted(position)));
        if let Some(end) = found {
            return Ok(Some(trace_back(layout, &earlier, end)));
        }
        if level.pegs <= fewest_pegs {
            break;
        }
        let next = walk.step_copying(&level, 0)?;
        earlier.push(level);
        level = next;
        limits.progress.advance(1);
    }
    Ok(None)
}

/// The moves from the start to `end`, given all the levels before that of `end`.
///
/// No parent is stored: any position one jump back that the level before holds will do. If the
/// level holds only an image of it, it can be reached too, since the symmetries keep the start.
pub fn trace_back(layout: &Layout, earlier: &[Level<()>], end: Position) -> Vec<Jump> {
    let mut moves = Vec::new();
    let mut position = end;
    for level in earlier.iter().rev() {
        // A jump flips three holes, so making it again undoes it.
        let leads_here = |jump: &Jump| {
            let parent = position.after(*jump);
            parent.allows(*jump) && level.contains(layout, parent)
        };
        let mut jumps = layout.board.lines().jumps.iter().copied();
        let jump = jumps.find(leads_here).expect("every position has a parent");
        moves.push(jump);
        position = position.after(jump);
    }
    moves.reverse();
    moves
}
