//! The moves that a policy plays out of a page.

use super::layout::Layout;
use super::level::Page;
use super::route::Route;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Lines, Position, Problem, WORDS, bits};
use crate::limits::{Limits, Reserved};
use crate::policy::{Batch, Policy, Rule};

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
        Self {
            layout,
            problem,
            cpu,
            batch: Batch::default(),
            by_jump,
            moves: Vec::new(),
            ended: 0.0,
        }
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
        match (
            policy.rule(),
            self.layout.board.lines().count().div_ceil(64),
        ) {
            (None, _) => self.by_weights(policy, index, page, &mut routes, limits)?,
            (Some(rule), ..=1) => self.by_rule::<1>(rule, index, page, &mut routes),
            (Some(rule), _) => self.by_rule::<WORDS>(rule, index, page, &mut routes),
        }
        let _memory = limits.reserve(size_of_val(&self.moves[..]))?;
        Ok((
            Chosen {
                moves: self.moves.clone(),
                ended: self.ended,
                _memory,
            },
            routes,
        ))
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
            limits.progress.check_running()?;
            for weighed in batch.weigh(policy, self.problem, positions)? {
                let (inner, mass) = (page.inners[at], page.values[at]);
                if weighed.moves.is_empty() {
                    self.ended += mass;
                }
                for (&jump, chance) in weighed
                    .indices
                    .iter()
                    .zip(weighed.chances())
                    .filter(|(_, chance)| *chance > 0.0)
                {
                    self.by_jump[usize::from(jump)].push(Played {
                        inner,
                        chance: mass * chance,
                    });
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
                    for (&inner, &mass) in page.inners[block.span.clone()]
                        .iter()
                        .zip(&page.values[block.span.clone()])
                    {
                        let position = layout.position(block.outer, inner);
                        let kept = kept_lines::<W>(rule, lines, position);
                        let count: u32 = kept.iter().map(|word| word.count_ones()).sum();
                        if count == 0 {
                            self.ended += mass;
                        }
                        let played = Played {
                            inner,
                            chance: mass / f64::from(count),
                        };
                        for (word, &kept) in kept.iter().enumerate() {
                            for bit in bits(kept) {
                                self.by_jump[lines.jump_along(64 * word + bit, position)]
                                    .push(played);
                            }
                        }
                    }
                },
            );
            self.close_block(index, block.outer, routes);
        }
    }

    fn close_block(&mut self, page: usize, outer: u64, routes: &mut Vec<Route>) {
        for (jump, played) in self
            .by_jump
            .iter_mut()
            .enumerate()
            .filter(|(_, played)| !played.is_empty())
        {
            let first = self.moves.len();
            self.moves.append(played);
            routes.push(Route::new(
                self.layout,
                page,
                outer,
                jump,
                first..self.moves.len(),
            ));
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
            let replies: u32 = (0..W)
                .map(|w| (contacts[w] ^ effect[w]).legal().count_ones())
                .sum();
            let score = sign * replies as i32;
            kept = kept.map(|kept| std::hint::select_unpredictable(score > best, 0, kept));
            kept[word] |= u64::from(score >= best) << bit;
            best = best.max(score);
        }
    }
    kept
}
