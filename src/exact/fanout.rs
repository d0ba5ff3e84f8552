//! The moves out of one page of a level, gathered by block and jump.

use std::ops::Range;

use super::layout::{INNER_BITS, Layout, SplitJump};
use super::level::Page;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Lines, Position, Problem, WORDS, bits};
use crate::limits::{Limits, Reserved};
use crate::policy::{Batch, Policy, Rule};

/// All moves by one jump out of one block. They lead into one block of the next level.
#[derive(Clone)]
pub struct Route {
    /// The outer pegs of the block that it leads to.
    pub target: u64,
    pub page: u32,
    /// Its positions in the page, or its entries in the page's [`Chosen`].
    pub span: Range<u32>,
    pub jump: u16,
    /// The symmetry that makes its children's outer pegs canonical.
    pub symmetry: u8,
}

impl Route {
    fn new(layout: &Layout, page: usize, outer: u64, jump: usize, span: Range<usize>) -> Self {
        let flips = layout.jumps[jump].outer_flips;
        let (target, symmetry) = if flips == 0 { (outer, 0) } else { layout.least_outer(outer ^ flips) };
        Self {
            target,
            page: page as u32,
            span: span.start as u32..span.end as u32,
            jump: jump as u16,
            symmetry: symmetry as u8,
        }
    }

    pub fn range(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }
}

/// Every legal move of a page, unlisted: for each inner hole, a bit for each position. Three of
/// these columns test a jump in 64 positions at once.
pub struct Columns {
    /// Column by column, and last a column of ones that stands in for outer holes.
    words: Vec<u64>,
    height: usize,
    _memory: Reserved,
}

impl Columns {
    pub fn new(inners: &[u32], cpu: Cpu, limits: &Limits) -> Result<Self> {
        let height = inners.len().div_ceil(64);
        let _memory = limits.reserve(8 * height * (INNER_BITS + 1))?;
        let mut words = vec![u64::MAX; height * (INNER_BITS + 1)];
        cpu.run(
            #[inline(always)]
            || {
                for (row, inners) in inners.chunks(64).enumerate() {
                    for (hole, word) in transpose(inners).into_iter().take(INNER_BITS).enumerate() {
                        words[hole * height + row] = word;
                    }
                }
            },
        );
        Ok(Self { words, height, _memory })
    }

    /// For each 64 positions that meet `span`: the first one's place, and which allow `jump`.
    #[inline(always)]
    pub fn allowing(&self, jump: &SplitJump, span: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        let column = |holes: u32| {
            &self.words[(holes.trailing_zeros() as usize).min(INNER_BITS) * self.height..][..self.height]
        };
        let (takes, fills) = (jump.inner_takes, jump.inner_flips ^ jump.inner_takes);
        let (first, second, third) = (column(takes), column(takes & takes.wrapping_sub(1)), column(fills));
        let invert = if fills == 0 { 0 } else { u64::MAX };
        (span.start / 64..span.end.div_ceil(64)).map(move |row| {
            let inside = u64::MAX << span.start.saturating_sub(64 * row)
                & u64::MAX >> (64 * row + 64).saturating_sub(span.end);
            (64 * row, first[row] & second[row] & (third[row] ^ invert) & inside)
        })
    }

    pub fn routes<T>(&self, layout: &Layout, index: usize, page: &Page<T>) -> Vec<Route> {
        let mut routes = Vec::new();
        for block in &page.blocks {
            for (jump, split) in layout.jumps.iter().enumerate() {
                if block.outer & split.outer_flips == split.outer_takes
                    && self.allowing(split, block.span.clone()).any(|(_, some)| some != 0)
                {
                    routes.push(Route::new(layout, index, block.outer, jump, block.span.clone()));
                }
            }
        }
        routes
    }
}

/// Bit `i` of word `b` is bit `b` of `values[i]`, for up to 64 values.
#[inline(always)]
fn transpose(values: &[u32]) -> [u64; 32] {
    let mut padded = [0; 64];
    padded[..values.len()].copy_from_slice(values);
    let mut words: [u64; 32] =
        std::array::from_fn(|i| u64::from(padded[i]) | u64::from(padded[i + 32]) << 32);
    for width in [16, 8, 4, 2, 1] {
        let mask = u64::MAX / ((1 << width) + 1);
        for pair in 0..16 {
            let i = pair / width * 2 * width + pair % width;
            let swapped = (words[i] >> width ^ words[i + width]) & mask;
            words[i] ^= swapped << width;
            words[i + width] ^= swapped;
        }
    }
    words
}

/// The moves that a policy plays out of a page: each one's inner pegs beforehand, and its chance.
pub struct Chosen {
    pub moves: Vec<Played>,
    /// The chance that the game ends in this page.
    pub ended: f64,
    _memory: Reserved,
}

/// Packed, since a wide level has tens of millions.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Played {
    pub inner: u32,
    pub chance: f64,
}

/// Lists the moves of pages, in buffers that are used again.
pub struct Chooser<'a> {
    layout: &'a Layout,
    problem: &'a Problem,
    cpu: Cpu,
    batch: Batch,
    by_jump: Vec<Vec<Played>>,
    moves: Vec<Played>,
    ended: f64,
}

impl<'a> Chooser<'a> {
    pub fn new(layout: &'a Layout, problem: &'a Problem, cpu: Cpu) -> Self {
        let by_jump = vec![Vec::new(); layout.jumps.len()];
        Self { layout, problem, cpu, batch: Batch::default(), by_jump, moves: Vec::new(), ended: 0.0 }
    }

    pub fn choose(
        &mut self,
        policy: &dyn Policy,
        index: usize,
        page: &Page<f64>,
        limits: &Limits,
    ) -> Result<(Chosen, Vec<Route>)> {
        let mut routes = Vec::new();
        self.moves.clear();
        self.ended = 0.0;
        match (policy.rule(), self.layout.board.lines().count().div_ceil(64)) {
            (None, _) => self.by_weights(policy, index, page, &mut routes, limits)?,
            (Some(rule), ..=1) => self.by_rule::<1>(rule, index, page, &mut routes),
            (Some(rule), _) => self.by_rule::<WORDS>(rule, index, page, &mut routes),
        }
        let _memory = limits.reserve(size_of_val(&self.moves[..]))?;
        Ok((Chosen { moves: self.moves.clone(), ended: self.ended, _memory }, routes))
    }

    fn by_weights(
        &mut self,
        policy: &dyn Policy,
        index: usize,
        page: &Page<f64>,
        routes: &mut Vec<Route>,
        limits: &Limits,
    ) -> Result<()> {
        let positions: Vec<Position> = page.entries(self.layout).map(|entry| entry.0).collect();
        let mut batch = std::mem::take(&mut self.batch);
        let (mut blocks, mut at) = (page.blocks.iter().peekable(), 0);
        for positions in positions.chunks(Batch::SIZE) {
            limits.check_running()?;
            for weighed in batch.weigh(policy, self.problem, positions)? {
                let (inner, mass) = (page.inners[at], page.values[at]);
                if weighed.moves.is_empty() {
                    self.ended += mass;
                }
                for (&jump, chance) in
                    weighed.indices.iter().zip(weighed.chances()).filter(|(_, chance)| *chance > 0.0)
                {
                    self.by_jump[usize::from(jump)].push(Played { inner, chance: mass * chance });
                }
                at += 1;
                if let Some(block) = blocks.next_if(|block| block.span.end == at) {
                    self.close_block(index, block.outer, routes);
                }
            }
        }
        self.batch = batch;
        Ok(())
    }

    fn by_rule<const W: usize>(
        &mut self,
        rule: Rule,
        index: usize,
        page: &Page<f64>,
        routes: &mut Vec<Route>,
    ) {
        let layout = self.layout;
        let lines = layout.board.lines();
        for block in &page.blocks {
            self.cpu.run(
                #[inline(always)]
                || {
                    for (&inner, &mass) in
                        page.inners[block.span.clone()].iter().zip(&page.values[block.span.clone()])
                    {
                        let position = layout.position(block.outer, inner);
                        let kept = kept_lines::<W>(rule, lines, position);
                        let count: u32 = kept.iter().map(|word| word.count_ones()).sum();
                        if count == 0 {
                            self.ended += mass;
                        }
                        let played = Played { inner, chance: mass / f64::from(count) };
                        for (word, &kept) in kept.iter().enumerate() {
                            for bit in bits(kept) {
                                self.by_jump[lines.jump_along(64 * word + bit, position)].push(played);
                            }
                        }
                    }
                },
            );
            self.close_block(index, block.outer, routes);
        }
    }

    fn close_block(&mut self, page: usize, outer: u64, routes: &mut Vec<Route>) {
        for (jump, played) in self.by_jump.iter_mut().enumerate().filter(|(_, played)| !played.is_empty()) {
            let first = self.moves.len();
            self.moves.append(played);
            routes.push(Route::new(self.layout, page, outer, jump, first..self.moves.len()));
        }
    }
}

/// The lines of the legal moves that `rule` draws among.
#[inline(always)]
fn kept_lines<const W: usize>(rule: Rule, lines: &Lines, position: Position) -> [u64; W] {
    let contacts = lines.contacts::<W>(position);
    let sign = match rule {
        Rule::Any => 0,
        Rule::MostReplies => 1,
        Rule::FewestReplies => -1,
    };
    let (mut best, mut kept) = (i32::MIN, [0; W]);
    for word in 0..W {
        for bit in bits(contacts[word].legal()) {
            let effect = &lines.effects[64 * word + bit];
            let replies: u32 = (0..W).map(|w| (contacts[w] ^ effect[w]).legal().count_ones()).sum();
            let score = sign * replies as i32;
            kept = kept.map(|kept| std::hint::select_unpredictable(score > best, 0, kept));
            kept[word] |= u64::from(score >= best) << bit;
            best = best.max(score);
        }
    }
    kept
}
