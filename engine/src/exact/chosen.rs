//! The moves that a policy plays out of a page.
//!
//! A policy answers position by position, but a route is one jump's moves out of a whole block.
//! So the answers are sorted into a list for each jump, and at the end of a block each list that
//! is not empty becomes a route. Blocks that differ only in their last move share their routes.

use super::layout::{InnerPegs, Layout};
use super::level::{BlockContents, Page};
use super::route::PageRoutes;
use super::walk::Walk;
use crate::error::Result;
use crate::game::{LINES_PER_WORD, Lines, Position, WORDS, bits};
use crate::limits::Reserved;
use crate::policy::{Batch, Chances, State, Way};

/// Blocks share their routes until they have so many moves, which bounds the memory of the lists.
const MOST_WAITING_MOVES: usize = 1 << 20;

/// The moves that a policy plays out of a page.
pub struct Chosen {
    /// One route's moves after another's.
    pub moves: Vec<ChosenMove>,
    /// The chance that the game ends in this page.
    pub ended: f64,
    _memory: Reserved,
}

/// One move on a route. It is packed, since a wide level has tens of millions.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct ChosenMove {
    /// The inner pegs before the move.
    pub parent: InnerPegs,
    /// The chance that a game comes to the position and then makes this move.
    pub chance: f64,
}

/// Asks a policy about one page after another, in buffers that are used again.
pub struct Chooser<'a> {
    walk: &'a Walk<'a, f64>,
    way: Way<'a>,
    found: Found,
}

impl<'a> Chooser<'a> {
    pub fn new(walk: &'a Walk<'a, f64>, way: Way<'a>) -> Self {
        let found = Found {
            by_jump: vec![Vec::new(); walk.layout.jumps.len()],
            ..Found::default()
        };
        Self { walk, way, found }
    }

    /// The moves out of `page`, and the routes that they lie on.
    pub fn choose(&mut self, page_index: usize, page: &Page<f64>) -> Result<(Chosen, PageRoutes)> {
        self.found.begin_page(page_index);
        match self
            .walk
            .layout
            .board
            .lines()
            .count()
            .div_ceil(LINES_PER_WORD)
        {
            ..=1 => self.find::<1>(page)?,
            2..=3 => self.find::<3>(page)?,
            _ => self.find::<WORDS>(page)?,
        }
        let limits = self.walk.limits;
        let _memory = limits.reserve(size_of_val(&self.found.moves[..]))?;
        let chosen = Chosen {
            moves: self.found.moves.clone(),
            ended: self.found.ended,
            _memory,
        };
        let routes = std::mem::take(&mut self.found.routes);
        Ok((chosen, routes.charged(limits)?))
    }

    /// Finds the moves in its way, on a board whose lines fit `W` words.
    fn find<const W: usize>(&mut self, page: &Page<f64>) -> Result<()> {
        let lines = self.walk.layout.board.lines();
        match &mut self.way {
            &mut Way::Rule(rule) => {
                for index in 0..page.blocks.len() {
                    self.found.add_each(
                        self.walk,
                        page,
                        index,
                        #[inline(always)]
                        |found, position, parent, mass| {
                            let best = rule.best_lines::<W>(lines, position);
                            found.share_equally(lines, position, parent, mass, best);
                        },
                    )?;
                }
            }
            Way::Chances(chances) => self.found.add_by_chances(self.walk, page, chances)?,
        }
        Ok(())
    }
}

/// What has been found in a page so far.
#[derive(Default)]
struct Found {
    /// The moves that have no route yet.
    by_jump: Vec<Vec<ChosenMove>>,
    /// The blocks that those moves come from.
    waiting_blocks: usize,
    /// The moves out of the earlier blocks.
    moves: Vec<ChosenMove>,
    /// The routes of those moves.
    routes: PageRoutes,
    ended: f64,
}

impl Found {
    fn begin_page(&mut self, page_index: usize) {
        self.routes = PageRoutes::new(page_index);
        self.moves.clear();
        // A page that failed may have left some.
        self.by_jump.iter_mut().for_each(Vec::clear);
        self.waiting_blocks = 0;
        self.ended = 0.0;
    }

    /// Lets `add_moves` add the moves of each position of the block at `index` in `page`, with its
    /// inner pegs and its mass.
    #[inline(always)]
    fn add_each(
        &mut self,
        walk: &Walk<'_, f64>,
        page: &Page<f64>,
        index: usize,
        mut add_moves: impl FnMut(&mut Self, Position, InnerPegs, f64),
    ) -> Result<()> {
        let block = &page.blocks[index];
        let BlockContents { inners, values } = page.contents(block);
        walk.cpu.run(
            #[inline(always)]
            || {
                for (&inner, &mass) in inners.iter().zip(values) {
                    add_moves(self, walk.layout.position(block.outer, inner), inner, mass);
                }
            },
        );
        self.end_block(walk, page, index)
    }

    /// The way for any policy: finds its chances, in batches that run across blocks.
    fn add_by_chances(
        &mut self,
        walk: &Walk<'_, f64>,
        page: &Page<f64>,
        chances: &mut Chances<'_>,
    ) -> Result<()> {
        let states: Vec<State> = page.states(&walk.layout).collect();
        let mut block = 0;
        let mut place = 0;
        for states in states.chunks(Batch::SIZE) {
            chances.each(walk.problem, states, walk.limits, |_, jumps, chances| {
                let parent = page.inners[place];
                let mass = page.values[place];
                if jumps.is_empty() {
                    self.ended += mass;
                }
                for (&jump, &chance) in jumps.iter().zip(chances) {
                    if chance > 0.0 {
                        let chance = mass * chance;
                        self.by_jump[usize::from(jump)].push(ChosenMove { parent, chance });
                    }
                }
                place += 1;
                if page.blocks[block].span().end == place {
                    self.end_block(walk, page, block)?;
                    block += 1;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Shares the `mass` of a position among its moves along the lines in `best`.
    #[inline(always)]
    fn share_equally<const W: usize>(
        &mut self,
        lines: &Lines,
        position: Position,
        parent: InnerPegs,
        mass: f64,
        best: [u64; W],
    ) {
        let count: u32 = best.iter().map(|word| word.count_ones()).sum();
        if count == 0 {
            self.ended += mass;
            return;
        }
        let chance = mass / f64::from(count);
        for (word, &best) in best.iter().enumerate() {
            for bit in bits(best) {
                let jump = lines.jump_along(LINES_PER_WORD * word + bit, position);
                self.by_jump[jump].push(ChosenMove { parent, chance });
            }
        }
    }

    /// Makes the routes out of the block at `index` in `page`, unless they can wait for the next.
    fn end_block(&mut self, walk: &Walk<'_, f64>, page: &Page<f64>, index: usize) -> Result<()> {
        let outer = page.blocks[index].outer;
        self.waiting_blocks += 1;
        let next = page.blocks.get(index + 1);
        if next.is_some_and(|next| next.outer == outer)
            && self.by_jump.iter().map(Vec::len).sum::<usize>() < MOST_WAITING_MOVES
        {
            return Ok(());
        }
        if std::mem::take(&mut self.waiting_blocks) > 1 {
            self.join_equal_moves(walk)?;
        }
        self.make_routes(&walk.layout, outer);
        Ok(())
    }

    /// Adds up the chances of each move that is played from one position in several blocks.
    fn join_equal_moves(&mut self, walk: &Walk<'_, f64>) -> Result<()> {
        let mut sums = walk.spare_sums.take(&walk.layout, walk.limits)?;
        let mut parents = Vec::new();
        let mut chances = Vec::new();
        for moves in self.by_jump.iter_mut().filter(|moves| moves.len() > 1) {
            sums.add_all(moves.drain(..).map(|played| (played.parent, played.chance)));
            sums.drain_into(&mut parents, &mut chances);
            let joined = parents.drain(..).zip(chances.drain(..));
            moves.extend(joined.map(|(parent, chance)| ChosenMove { parent, chance }));
        }
        walk.spare_sums.put_back(sums);
        Ok(())
    }

    /// Makes a route of each jump that was played from positions with these outer pegs.
    fn make_routes(&mut self, layout: &Layout, outer: Position) {
        self.routes.begin_block(layout, outer);
        for (jump, played) in self.by_jump.iter_mut().enumerate() {
            if played.is_empty() {
                continue;
            }
            let first = self.moves.len();
            self.moves.append(played);
            self.routes.add(layout, jump, first..self.moves.len());
        }
    }
}
