//! Games that only a whole walk can find: the shortest, and the win in the fewest chains.

use rayon::prelude::*;

use super::Tablebase;
use super::layout::Layout;
use super::level::Level;
use super::walk::Walk;
use crate::error::Result;
use crate::game::{Board, Hole, Jump, Position, Problem};
use crate::limits::Limits;

/// A game that ends as soon as any can.
pub fn shortest_game(problem: &Problem, limits: &Limits) -> Result<Vec<Jump>> {
    let is_over = |position| problem.board().count_moves(position) == 0;
    Ok(first_game(problem, limits, is_over)?.unwrap_or_default())
}

/// A winning game, or `None` after every position has been tried.
pub fn any_win(problem: &Problem, limits: &Limits) -> Result<Option<Vec<Jump>>> {
    first_game(problem, limits, |position| problem.is_won(position))
}

/// The moves to the earliest position that `is_wanted`, which must have the goal's symmetries.
fn first_game(
    problem: &Problem,
    limits: &Limits,
    is_wanted: impl Fn(Position) -> bool + Sync,
) -> Result<Option<Vec<Jump>>> {
    let walk = Walk::<()>::new(problem, limits, |symmetry| problem.goal_has(symmetry))?;
    let (layout, mut earlier, mut level) = (&walk.layout, Vec::new(), walk.first(())?);
    limits.progress.begin(
        &format!("searching every position, {problem}"),
        level.pegs as u64,
    );
    let mut position = loop {
        let found = (level.pages.par_iter())
            .find_map_first(|page| page.entries(layout).find(|entry| is_wanted(entry.0)));
        match found {
            Some((position, ())) => break position,
            None if level.is_empty() => return Ok(None),
            None => {
                let next = walk.copy_onward(&level, 0)?;
                earlier.push(std::mem::replace(&mut level, next));
                limits.progress.advance(1);
            }
        }
    };
    let mut moves = Vec::new();
    for level in earlier.iter().rev() {
        let is_reached = |before: Position| {
            let (outer, inner) = layout.canonical(before);
            level
                .block(outer)
                .is_some_and(|(page, span)| page.inners[span].contains(&inner))
        };
        let leads_here = |jump: &&Jump| {
            position.after(**jump).allows(**jump) && is_reached(position.after(**jump))
        };
        let jump = *problem
            .board()
            .lines()
            .jumps
            .iter()
            .find(leads_here)
            .expect("every position has a parent");
        moves.insert(0, jump);
        position = position.after(jump);
    }
    Ok(Some(moves))
}

/// A winning game in as few chains as can be, if there is any.
pub fn fewest_chains(problem: &Problem, limits: &Limits) -> Result<Option<Vec<Jump>>> {
    let tablebase = Tablebase::new(problem, limits)?;
    if !tablebase.is_winnable(problem.start()) {
        return Ok(None);
    }
    limits.progress.begin(
        &format!("counting chains, {problem}"),
        tablebase.levels.len() as u64,
    );
    let mut needed = Needed {
        board: problem.board(),
        layout: &tablebase.layout,
        by_pegs: Vec::new(),
    };
    for level in tablebase.levels.iter().rev() {
        let chains = |position, best| {
            (best == 0).then(|| {
                needed
                    .best_chain(position, None)
                    .map_or(0, |(chains, _)| chains)
            })
        };
        let level = level.filter_map(needed.layout, limits, chains)?;
        needed.by_pegs.push(level);
        limits.progress.advance(1);
    }
    let (mut position, mut moves, mut peg) = (problem.start(), Vec::new(), None);
    while let Some((chains, jump)) = needed.best_chain(position, peg) {
        moves.push(jump);
        position = position.after(jump);
        let goes_on = needed
            .best_chain(position, Some(jump.to))
            .is_some_and(|(onward, _)| onward == chains);
        peg = goes_on.then_some(jump.to);
    }
    Ok(Some(moves))
}

/// The chains that each winnable position needs, by its pegs less one.
struct Needed<'a> {
    board: &'a Board,
    layout: &'a Layout,
    by_pegs: Vec<Level<u8>>,
}

impl Needed<'_> {
    /// The fewest chains that win if the next is made by `peg`, or by any, and its first jump.
    fn best_chain(&self, position: Position, peg: Option<Hole>) -> Option<(u8, Jump)> {
        let chains_with = |jump: Jump| {
            let after = position.after(jump);
            let stopping = 1 + self.by_pegs[after.pegs() - 1].get(self.layout, after)?;
            Some((
                self.best_chain(after, Some(jump.to))
                    .map_or(stopping, |(onward, _)| onward.min(stopping)),
                jump,
            ))
        };
        self.board
            .moves(position)
            .filter(|jump| peg.is_none_or(|peg| jump.from == peg))
            .filter_map(chains_with)
            .min()
    }
}
