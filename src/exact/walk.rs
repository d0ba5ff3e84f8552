//! One step of the level walk: from the moves out of a level to the next level.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::chosen::{Chooser, Chosen};
use super::columns::Columns;
use super::layout::{InnerMap, Layout};
use super::level::{Block, Level, Mass, Page};
use super::route::{Route, Routes, into_blocks};
use super::sums::Sums;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Problem, Symmetry, bits};
use crate::limits::Limits;
use crate::policy::Policy;

/// A walk from the start of a problem.
pub struct Walk<'a, T> {
    pub problem: &'a Problem,
    pub layout: Layout,
    pub limits: &'a Limits,
    pub cpu: Cpu,
    idle: Mutex<Vec<Sums<T>>>,
}

/// The level after a move, and the mass of the games that had no move to make.
pub struct Step<T> {
    pub ended: T,
    pub next: Level<T>,
}

impl<'a, T: Mass> Walk<'a, T> {
    /// A walk that joins positions under the symmetries that keep the start and that `allow` accepts.
    pub fn new(
        problem: &'a Problem,
        limits: &'a Limits,
        allow: impl Fn(&Symmetry) -> bool,
    ) -> Result<Self> {
        let layout = Layout::new(problem.board(), problem.start(), allow);
        Ok(Self {
            problem,
            layout,
            limits,
            cpu: Cpu::chosen()?,
            idle: Mutex::default(),
        })
    }

    pub fn first(&self, mass: T) -> Result<Level<T>> {
        let (outer, inner) = self.layout.canonical(self.problem.start());
        let page = Page::new(
            &[Block { outer, span: 0..1 }],
            &[inner],
            &[mass],
            self.limits,
        )?;
        Ok(Level {
            pegs: self.problem.start().pegs(),
            pages: vec![page],
        })
    }

    /// Makes every legal move. Each gets `share(mass, moves)` of its position's mass. The walk has
    /// `met` so many positions so far.
    pub fn spread(
        &self,
        mut level: Level<T>,
        met: u64,
        share: impl Fn(T, usize) -> T + Sync,
    ) -> Result<Step<T>> {
        let divide = |page: &mut Page<T>| {
            self.cpu.run(
                #[inline(always)]
                || {
                    let mut ended = T::default();
                    for block in &page.blocks {
                        for (&inner, mass) in page.inners[block.span.clone()]
                            .iter()
                            .zip(&mut page.values[block.span.clone()])
                        {
                            match self
                                .layout
                                .board
                                .count_moves(self.layout.position(block.outer, inner))
                            {
                                0 => ended = ended.plus(*mass),
                                moves => *mass = share(*mass, moves),
                            }
                        }
                    }
                    ended
                },
            )
        };
        let ended: Vec<T> = level.pages.par_iter_mut().map(divide).collect();
        let next = self.copy_onward(&level, met)?;
        Ok(Step {
            ended: ended.into_iter().fold(T::default(), T::plus),
            next,
        })
    }

    /// Makes every legal move, each with the whole mass of its position.
    pub fn copy_onward(&self, level: &Level<T>, met: u64) -> Result<Level<T>> {
        let (columns, routes) = self.all_moves(level)?;
        self.gather(
            level.pegs,
            &routes,
            met,
            #[inline(always)]
            |route, sums, map| {
                let (page, jump) = (
                    &level.pages[route.page as usize],
                    &self.layout.jumps[usize::from(route.jump)],
                );
                for (first, allowing) in columns[route.page as usize].allowing(jump, route.range())
                {
                    let (inners, values) = (
                        &page.inners[first..],
                        &page.values[first..page.inners.len()],
                    );
                    match map {
                        None => sums.add_all(
                            bits(allowing).map(|at| (inners[at] ^ jump.inner_flips, values[at])),
                        ),
                        Some(map) => sums.add_all(
                            bits(allowing)
                                .map(|at| (map.of(inners[at] ^ jump.inner_flips), values[at])),
                        ),
                    }
                }
            },
        )
    }

    /// Every legal move out of `level`.
    pub fn all_moves<U: Sync>(&self, level: &Level<U>) -> Result<(Vec<Columns>, Routes)> {
        self.fan_out(
            level,
            || (),
            |(), index, page| {
                let columns = Columns::new(&page.inners, self.cpu, self.limits)?;
                let routes = columns.routes(&self.layout, index, page);
                Ok((columns, routes))
            },
        )
    }

    fn fan_out<U: Sync, S, F: Send>(
        &self,
        level: &Level<U>,
        scratch: impl Fn() -> S + Sync + Send,
        list: impl Fn(&mut S, usize, &Page<U>) -> Result<(F, Vec<Route>)> + Sync,
    ) -> Result<(Vec<F>, Routes)> {
        let listed =
            level
                .pages
                .par_iter()
                .enumerate()
                .map_init(scratch, |scratch, (index, page)| {
                    let (moves, routes) = list(scratch, index, page)?;
                    let memory = self
                        .limits
                        .reserve(routes.capacity() * size_of::<Route>())?;
                    Ok((moves, (routes, memory)))
                });
        let (moves, routes) = listed.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        Ok((moves, Routes::new(routes, self.limits)?))
    }

    /// Builds the next level. One thread adds up each block, in the order of its routes.
    fn gather(
        &self,
        pegs: usize,
        routes: &Routes,
        met: u64,
        add: impl Fn(&Route, &mut Sums<T>, Option<&InnerMap>) + Sync,
    ) -> Result<Level<T>> {
        let met = AtomicU64::new(met);
        let build = |routes: &[Route]| {
            let idle = self.idle.lock().ok().and_then(|mut idle| idle.pop());
            let mut sums = idle.map_or_else(|| Sums::new(&self.layout, self.limits), Ok)?;
            let (mut blocks, mut inners, mut values) = (Vec::new(), Vec::new(), Vec::new());
            for routes in into_blocks(routes) {
                self.cpu.run(
                    #[inline(always)]
                    || {
                        for route in routes {
                            add(route, &mut sums, self.map_of(route));
                        }
                    },
                );
                let (outer, first) = (routes[0].target, inners.len());
                sums.drain(&mut inners, &mut values);
                // Where a symmetry keeps the block, images of one position are still apart in it.
                let keeping: Vec<&InnerMap> = self.layout.keeping(outer).collect();
                if !keeping.is_empty() {
                    let least = |inner: u32| {
                        keeping
                            .iter()
                            .map(|map| map.of(inner))
                            .fold(inner, u32::min)
                    };
                    sums.add_all(inners.drain(first..).map(least).zip(values.drain(first..)));
                    sums.drain(&mut inners, &mut values);
                }
                blocks.push(Block {
                    outer,
                    span: first..inners.len(),
                });
            }
            if let Ok(mut idle) = self.idle.lock() {
                idle.push(sums);
            }
            self.limits.check_positions(
                met.fetch_add(inners.len() as u64, Relaxed) + inners.len() as u64,
            )?;
            Page::new(&blocks, &inners, &values, self.limits)
        };
        let pages = routes
            .tasks()
            .into_par_iter()
            .map(build)
            .collect::<Result<_>>()?;
        Ok(Level {
            pegs: pegs - 1,
            pages,
        })
    }

    /// The symmetry to apply to the children on `route`, unless it is the identity.
    #[inline(always)]
    pub fn map_of(&self, route: &Route) -> Option<&InnerMap> {
        (route.symmetry != 0).then(|| &self.layout.symmetries[usize::from(route.symmetry)].1)
    }
}

impl Walk<'_, f64> {
    /// Makes each move with the chance that `policy` gives it.
    pub fn follow(&self, level: &Level<f64>, met: u64, policy: &dyn Policy) -> Result<Step<f64>> {
        let chooser = || Chooser::new(&self.layout, self.problem, self.cpu);
        let (chosen, routes): (Vec<Chosen>, _) =
            self.fan_out(level, chooser, |chooser, index, page| {
                chooser.choose(policy, index, page, self.limits)
            })?;
        let next = self.gather(
            level.pegs,
            &routes,
            met,
            #[inline(always)]
            |route, sums, map| {
                let flips = self.layout.jumps[usize::from(route.jump)].inner_flips;
                let moves = chosen[route.page as usize].moves[route.range()].iter();
                sums.add_all(moves.map(|played| {
                    (
                        map.map_or(played.inner ^ flips, |map| map.of(played.inner ^ flips)),
                        played.chance,
                    )
                }));
            },
        )?;
        Ok(Step {
            ended: chosen.iter().fold(0.0, |sum, page| sum + page.ended),
            next,
        })
    }
}
