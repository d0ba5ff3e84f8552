//! The win in the fewest chains. A chain is a run of jumps by one peg.
//!
//! From the last level back to the first, each winnable position learns how many chains it needs:
//! one more than the best position at which a chain out of it can stop.

use super::layout::Layout;
use super::level::Level;
use super::{Tablebase, WIN};
use crate::error::Result;
use crate::game::{Hole, Jump, Position, Problem};
use crate::limits::Limits;

/// A winning game in as few chains as can be, if there is any.
pub fn fewest_chains(problem: &Problem, limits: &Limits) -> Result<Option<Vec<Jump>>> {
    let tablebase = Tablebase::new(problem, limits)?;
    if !tablebase.is_winnable(problem.start()) {
        return Ok(None);
    }
    let task = format!("counting chains, {problem}");
    limits.progress.begin(&task, tablebase.levels.len() as u64);
    let table = ChainTable::new(&tablebase, limits)?;
    Ok(Some(table.best_game(problem.start())))
}

/// The chains that each winnable position needs.
struct ChainTable<'a> {
    layout: &'a Layout,
    /// The level of one peg first, then that of two, and so on.
    levels: Vec<Level<u8>>,
}

/// A way to go on to a win. The fewer chains the less, and the jump breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Continuation {
    /// Counting the one that `jump` is part of.
    chains: u8,
    jump: Jump,
}

impl<'a> ChainTable<'a> {
    /// From the tablebase of a problem that can be won.
    fn new(tablebase: &'a Tablebase, limits: &Limits) -> Result<Self> {
        let mut table = Self {
            layout: &tablebase.layout,
            levels: Vec::new(),
        };
        for outcomes in tablebase.levels.iter().rev() {
            debug_assert_eq!(outcomes.pegs, table.levels.len() + 1);
            let level = outcomes.filter_map(table.layout, limits, |position, outcome| {
                if usize::from(outcome) != WIN {
                    return None;
                }
                // A winnable position with no way on is won already.
                let best = table.best_continuation(position, None);
                Some(best.map_or(0, |best| best.chains))
            })?;
            table.levels.push(level);
            limits.progress.advance(1);
        }
        Ok(table)
    }

    /// The best way to win if the next jump is by the peg in the hole `jumper`, or by any peg.
    fn best_continuation(&self, position: Position, jumper: Option<Hole>) -> Option<Continuation> {
        let moves = self.layout.board.moves(position);
        moves
            .filter(|jump| jumper.is_none_or(|hole| jump.from == hole))
            .filter_map(|jump| self.continuation_by(position, jump))
            .min()
    }

    /// The best way to win that begins with `jump`, unless that loses.
    fn continuation_by(&self, position: Position, jump: Jump) -> Option<Continuation> {
        let child = position.after(jump);
        let if_chain_stops = 1 + self.levels[child.pegs() - 1].get(self.layout, child)?;
        let chains = match self.best_continuation(child, Some(jump.to)) {
            Some(same_peg) => same_peg.chains.min(if_chain_stops),
            None => if_chain_stops,
        };
        Some(Continuation { chains, jump })
    }

    fn best_game(&self, start: Position) -> Vec<Jump> {
        let mut moves = Vec::new();
        let mut position = start;
        let mut next = self.best_continuation(position, None);
        while let Some(Continuation { chains, jump }) = next {
            moves.push(jump);
            position = position.after(jump);
            next = match self.best_continuation(position, Some(jump.to)) {
                Some(same_peg) if same_peg.chains == chains => Some(same_peg),
                _ => self.best_continuation(position, None),
            };
        }
        moves
    }
}
