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
    room: Room,
}

/// For joining the blocks of one group.
#[derive(Default)]
struct Room {
    /// By visit, the number of its position.
    numbers: Vec<u32>,
    /// By number: the position, how many visits it has, and the place for the next of them.
    distinct: Vec<InnerPegs>,
    counts: Vec<u32>,
    places: Vec<u32>,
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

        let Room {
            numbers,
            distinct,
            counts,
            places,
        } = &mut self.room;
        let mut sums = walk.spare_sums.take(&walk.layout, walk.limits)?;
        sums.number(inners, numbers, distinct);
        walk.spare_sums.put_back(sums);
        counts.clear();
        counts.resize(distinct.len(), 0);
        numbers.iter().for_each(|&own| counts[own as usize] += 1);

        // By count, the next place for a position and for its visits.
        let mut next = vec![(0, 0); blocks.len() + 1];
        counts.iter().for_each(|&count| next[count as usize].0 += 1);
        let mut end = (self.inners.len(), first as u32);
        for (count, own) in (0..).zip(&mut next) {
            let positions = own.0;
            *own = end;
            end = (end.0 + positions, end.1 + count * positions as u32);
        }
        self.inners.resize(end.0, 0);
        self.starts.resize(end.0 + 1, 0);
        places.clear();
        places.extend(distinct.iter().zip(&*counts).map(|(&inner, &count)| {
            let (position, visit) = next[count as usize];
            next[count as usize] = (position + 1, visit + count);
            self.inners[position] = inner;
            self.starts[position + 1] = visit + count;
            visit
        }));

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
