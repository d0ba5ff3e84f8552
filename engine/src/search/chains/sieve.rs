//! Which children a beam makes at all.
//!
//! Most children cost too much to be kept. A sample of the parents tells how much that is, so the
//! rest are dropped as they are made, before the dear work of finding their images and sorting them.

use std::convert::Infallible;

use super::entry::{Entry, Word};
use super::rank::Rank;
use super::terrain::{Direction, Terrain};
use crate::pagoda::Pool;

const SAMPLED_PARENTS: usize = 1 << 9;
/// But no more than one in so many.
const LEAST_STRIDE: usize = 8;

pub struct Sieve<'a> {
    pub terrain: &'a Terrain<'a>,
    pub direction: Direction,
    pub rank: &'a Rank<'a>,
    pub pool: &'a Pool,
    pub most_chains: u8,
    pub most_cost: i32,
}

impl Sieve<'_> {
    /// Lowers the cost that passes, so that these `parents` have about so many `children`.
    pub fn tighten<W: Word>(&mut self, parents: &[Entry<W>], children: usize) {
        let stride = (parents.len() / SAMPLED_PARENTS).max(LEAST_STRIDE);
        let mut costs = Vec::new();
        for parent in parents.iter().step_by(stride) {
            let Ok(()) = self.for_children(parent, |_, cost| {
                costs.push(cost);
                Ok::<(), Infallible>(())
            });
        }
        if children / stride < costs.len() {
            self.most_cost = *costs.select_nth_unstable(children / stride).1;
        }
    }

    /// Calls `visit` with each child of `parent` that passes, and its cost.
    #[inline(always)]
    pub fn for_children<W: Word, E>(
        &self,
        parent: &Entry<W>,
        mut visit: impl FnMut(Entry<W>, i32) -> Result<(), E>,
    ) -> Result<(), E> {
        let played = W::fitted(self.terrain.as_played(self.direction, parent.position()));
        let sprawl = self.rank.sprawl(played);
        let lines = self.terrain.board.lines();
        for index in lines.legal(played) {
            let child = self.terrain.child(self.direction, parent, index);
            let sprawl = sprawl + self.rank.change_of_sprawl(played, lines.jumps[index]);
            if let Some(rating) = self.rank.rate(&child, sprawl, self.most_cost)
                && rating.bound <= self.most_chains
                && self.pool.allows(W::fitted(lines.after_jump(index, played)))
            {
                visit(child, rating.cost)?;
            }
        }
        Ok(())
    }

    /// Works out the cost of each of the `entries`.
    pub fn write_costs<W: Word>(&self, entries: &[Entry<W>], costs: &mut [i32]) {
        self.terrain.cpu.run(
            #[inline(always)]
            || {
                for (entry, cost) in entries.iter().zip(costs) {
                    let played = self.terrain.as_played(self.direction, entry.position());
                    let sprawl = self.rank.sprawl(W::fitted(played));
                    let rating = self.rank.rate(entry, sprawl, i32::MAX);
                    *cost = rating.map_or(i32::MAX, |rating| rating.cost);
                }
            },
        );
    }
}
