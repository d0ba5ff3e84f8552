//! A page by its positions, each with all the last moves that led to it.
//!
//! This undoes what [`arrivals`](super::arrivals) does, so that the moves out of a position are
//! found and stored once. Those with equally many visits come together, since rows of them take
//! equally many passes.
//!
//! ```text
//!   block          positions               position    visits
//!   landed in 5    A 0.4                   B           no last move 0.5
//!   landed in 6    A 0.1                   A           landed in 5 0.4, landed in 6 0.1
//!   no last move   B 0.5
//! ```

use std::ops::Range;

use super::layout::InnerPegs;
use super::level::{Block, BlockContents, Page};
use super::walk::Walk;
use crate::error::Result;
use crate::game::Position;
use crate::policy::{Visit, Visited};

/// Its buffers are used again for one page after another.
#[derive(Default)]
pub struct Visits {
    pub groups: Vec<Group>,
    /// By position.
    pub inners: Vec<InnerPegs>,
    positions: Vec<Position>,
    starts: Vec<u32>,
    /// Those of a group are where its blocks are in the page.
    visits: Vec<Visit>,
}

/// The positions that have the same outer pegs.
pub struct Group {
    pub outer: Position,
    /// The place after its last position.
    pub end: usize,
}

impl Visits {
    pub fn read(&mut self, walk: &Walk<'_, f64>, page: &Page<f64>) -> Result<()> {
        self.groups.clear();
        self.inners.clear();
        self.positions.clear();
        self.starts.clear();
        self.starts.push(0);
        self.visits.resize(page.inners.len(), Visit::default());
        for blocks in page.blocks.chunk_by(|a, b| a.outer == b.outer) {
            match blocks {
                [block] => self.copy(page, block),
                _ => self.join(walk, page, blocks)?,
            }
            let outer = blocks[0].outer;
            let new = self.inners[self.positions.len()..].iter();
            self.positions
                .extend(new.map(|&inner| walk.layout.position(outer, inner)));
            let end = self.inners.len();
            self.groups.push(Group { outer, end });
        }
        Ok(())
    }

    /// The positions in these `places`.
    pub fn within(&self, places: Range<usize>) -> Visited<'_> {
        Visited {
            starts: &self.starts[places.start..=places.end],
            positions: &self.positions[places],
            visits: &self.visits,
        }
    }

    fn copy(&mut self, page: &Page<f64>, block: &Block) {
        let BlockContents { inners, values } = page.contents(block);
        let last_move = block.last_move;
        self.inners.extend_from_slice(inners);
        self.starts.extend(block.span().map(|at| at as u32 + 1));
        for (visit, &mass) in self.visits[block.span()].iter_mut().zip(values) {
            *visit = Visit { last_move, mass };
        }
    }

    fn join(&mut self, walk: &Walk<'_, f64>, page: &Page<f64>, blocks: &[Block]) -> Result<()> {
        let first = blocks[0].span().start;
        let inners = &page.inners[first..blocks[blocks.len() - 1].span().end];

        // With a mass of 1 for each visit, the sums count them, and number the positions.
        let mut sums = walk.spare_sums.take(&walk.layout, walk.limits)?;
        sums.add_all(inners.iter().map(|&inner| (inner, 1.0)));
        let numbers: Vec<u32> = inners.iter().map(|&inner| sums.place_of(inner)).collect();
        let (mut distinct, mut counts) = (Vec::new(), Vec::new());
        sums.drain_into(&mut distinct, &mut counts);
        walk.spare_sums.put_back(sums);

        let mut by_count = vec![Vec::new(); blocks.len() + 1];
        for (number, &count) in (0_u32..).zip(&counts) {
            by_count[count as u32 as usize].push(number);
        }
        // By number, the place for the position's next visit.
        let mut places = vec![0; distinct.len()];
        let mut end = first as u32;
        for (count, numbers) in (0_u32..).zip(&by_count) {
            for &number in numbers {
                places[number as usize] = end;
                end += count;
                self.inners.push(distinct[number as usize]);
                self.starts.push(end);
            }
        }

        for block in blocks {
            let last_move = block.last_move;
            let numbers = &numbers[block.span().start - first..];
            for (&number, &mass) in numbers.iter().zip(page.contents(block).values) {
                let place = &mut places[number as usize];
                self.visits[*place as usize] = Visit { last_move, mass };
                *place += 1;
            }
        }
        Ok(())
    }
}
