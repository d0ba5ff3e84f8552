//! The steps of the level walk.
//!
//! Each has two halves. First the moves out of every page are found and their routes sorted; then
//! [`gather`] adds them up. The steps differ in what mass a move carries:
//!
//! | step | a move carries | for |
//! | --- | --- | --- |
//! | [`Walk::step_copying`] | all of its position's mass | finding what can be reached |
//! | [`Walk::step_sharing`] | the same share as the position's other moves | random play, counting |
//! | [`Walk::step_by_mover`] | the share that a policy gives it | any other odds |
//!
//! Each takes `positions_met`, the positions before the new level that are to count against the
//! limit on positions.

use rayon::prelude::*;

use super::arrivals::Arrivals;
use super::chosen::{Chooser, Chosen};
use super::columns::{Allowing, Columns, WORD, WORDS_AHEAD};
use super::gather::{gather, gather_by};
use super::level::{Level, Mass, Page};
use super::onward::Onward;
use super::route::{PageRoutes, Route, Routes};
use super::sums::Sums;
use super::walk::Walk;
use crate::cpu::prefetch;
use crate::error::Result;
use crate::game::bits;
use crate::limits::Limits;
use crate::policy::{Chances, Mover, Recall, Rule, Schedule, Way};

/// A level with fewer positions does not repay compiling a formula again for its number of pegs.
const FEWEST_TO_SIMPLIFY: u64 = 1000;

/// What a step leads to.
pub struct Step<T> {
    /// The mass of the positions that had no move.
    pub ended: T,
    pub next: Level<T>,
}

/// The moves out of a level.
pub struct Moves<M> {
    /// What a route out of each page reads its moves from: [`Columns`] or [`Chosen`].
    pub by_page: Vec<M>,
    pub routes: Routes,
}

impl<M> Moves<M> {
    fn new(pages: Vec<(M, PageRoutes)>, limits: &Limits) -> Result<Self> {
        let (by_page, routes) = pages.into_iter().unzip();
        Ok(Self {
            by_page,
            routes: Routes::new(routes, limits)?,
        })
    }
}

impl<T: Mass> Walk<'_, T> {
    /// Every legal move out of `level`.
    pub fn legal_moves<U: Sync>(&self, level: &Level<U>) -> Result<Moves<Columns>> {
        let out_of_page = |(index, page): (usize, &Page<U>)| {
            let columns = Columns::new(&page.inners, self.cpu, self.limits)?;
            let routes = columns.routes(&self.layout, index, page);
            Ok((columns, routes.charged(self.limits)?))
        };
        let pages = level.pages.par_iter().enumerate().map(out_of_page);
        Moves::new(pages.collect::<Result<_>>()?, self.limits)
    }

    /// Makes every legal move, each with the whole mass of its position.
    pub fn step_copying(&self, level: &Level<T>, positions_met: u64) -> Result<Level<T>> {
        let moves = self.legal_moves(level)?;
        let pages = gather(
            self,
            &moves.routes,
            positions_met,
            #[inline(always)]
            |route, sums| {
                let page = route.page();
                self.add_legal_children(route, &level.pages[page], &moves.by_page[page], sums);
            },
        )?;
        Ok(Level {
            pegs: level.pegs - 1,
            pages,
        })
    }

    #[inline(always)]
    fn add_legal_children(
        &self,
        route: &Route,
        page: &Page<T>,
        columns: &Columns,
        sums: &mut Sums<T>,
    ) {
        let jump = route.jump(&self.layout);
        let inner_map = route.inner_map(&self.layout);
        for Allowing { first, mask } in columns.allowing(jump, route.span()) {
            // With one length for both, one bounds check serves both.
            let inners = &page.inners[first..];
            let masses = &page.values[first..page.inners.len()];
            prefetch(inners, WORDS_AHEAD * WORD, WORD);
            prefetch(masses, WORDS_AHEAD * WORD, WORD);
            let child = |at: usize| inners[at] ^ jump.inner_flips;
            match inner_map {
                None => sums.add_all(bits(mask).map(|at| (child(at), masses[at]))),
                Some(map) => sums.add_all(bits(mask).map(|at| (map.of(child(at)), masses[at]))),
            }
        }
    }

    /// Makes every legal move, each with `share(mass, number_of_moves)` of its position's mass.
    /// The shares overwrite the masses, so the level is used up.
    pub fn step_sharing(
        &self,
        mut level: Level<T>,
        positions_met: u64,
        share: impl Fn(T, usize) -> T + Sync,
    ) -> Result<Step<T>> {
        let ended_by_page: Vec<T> = level
            .pages
            .par_iter_mut()
            .map(|page| self.replace_with_shares(page, &share))
            .collect();
        Ok(Step {
            ended: ended_by_page.into_iter().fold(T::default(), T::plus),
            next: self.step_copying(&level, positions_met)?,
        })
    }

    /// Returns the mass of the page's positions that have no move to share it among.
    fn replace_with_shares(&self, page: &mut Page<T>, share: &impl Fn(T, usize) -> T) -> T {
        let layout = &self.layout;
        self.cpu.run(
            #[inline(always)]
            || {
                let mut ended = T::default();
                for block in &page.blocks {
                    let inners = &page.inners[block.span()];
                    let masses = &mut page.values[block.span()];
                    let count_moves = layout.move_counter(block.outer);
                    for (&inner, mass) in inners.iter().zip(masses) {
                        match count_moves(inner) {
                            0 => ended = ended.plus(*mass),
                            moves => *mass = share(*mass, moves),
                        }
                    }
                }
                ended
            },
        )
    }
}

/// Whether the quick step of random play will do for `schedule`, from a level of so many `pegs`.
pub fn is_quick(schedule: &Schedule<'_>, pegs: usize) -> bool {
    schedule.mover(pegs).rule() == Some(Rule::Any) && schedule.recall_after(pegs) == Recall::Nothing
}

impl Walk<'_, f64> {
    /// The step of `schedule` from a `level` that nothing else needs.
    pub fn step_by_schedule(
        &self,
        level: Level<f64>,
        positions_met: u64,
        schedule: &Schedule<'_>,
    ) -> Result<Step<f64>> {
        let pegs = level.pegs;
        if is_quick(schedule, pegs) {
            return self.step_sharing(level, positions_met, |mass, moves| mass / moves as f64);
        }
        let recall = schedule.recall_after(pegs);
        let moves = self.chosen_moves(&level, schedule.mover(pegs), recall)?;
        drop(level);
        self.make_chosen(&moves, pegs, positions_met, recall)
    }

    /// Makes each move with the chance that `mover` gives it. The new level keeps as much of the
    /// moves as the next mover will `recall`.
    pub fn step_by_mover(
        &self,
        level: &Level<f64>,
        positions_met: u64,
        mover: &Mover<'_>,
        recall: Recall,
    ) -> Result<Step<f64>> {
        let moves = self.chosen_moves(level, mover, recall)?;
        self.make_chosen(&moves, level.pegs, positions_met, recall)
    }

    /// Makes the `moves` out of a level of so many `pegs`.
    fn make_chosen(
        &self,
        moves: &Moves<Chosen>,
        pegs: usize,
        positions_met: u64,
        recall: Recall,
    ) -> Result<Step<f64>> {
        let pages = if recall == Recall::Nothing {
            gather(self, &moves.routes, positions_met, |route, sums| {
                moves.by_page[route.page()].add_children(&self.layout, route, None, sums);
            })?
        } else {
            let arrivals = Arrivals {
                layout: &self.layout,
                recall,
                chosen: &moves.by_page,
            };
            gather_by(
                self,
                &moves.routes,
                positions_met,
                |outer, routes, sums, draft| {
                    arrivals.add_blocks(outer, routes, sums, draft);
                },
            )?
        };
        let ended_by_page = moves.by_page.iter().map(|chosen| chosen.ended);
        Ok(Step {
            ended: ended_by_page.fold(0.0, f64::plus),
            next: Level {
                pegs: pegs - 1,
                pages,
            },
        })
    }

    /// The moves that `mover` plays out of `level`, of which the next mover will `recall` so much.
    fn chosen_moves(
        &self,
        level: &Level<f64>,
        mover: &Mover<'_>,
        recall: Recall,
    ) -> Result<Moves<Chosen>> {
        let (board, positions) = (self.problem.board(), level.len());
        let mut simpler = None;
        if positions >= FEWEST_TO_SIMPLIFY && mover.rule().is_none() {
            simpler = mover
                .rubric(board)
                .and_then(|own| own.for_level(level.pegs));
        }
        let way = || match &simpler {
            Some(rubric) => Way::Chances(Chances::by_rubric(rubric, mover.noise(), self.cpu)),
            None => mover.way(board, positions, self.cpu),
        };
        let onward = (recall == Recall::Onward).then(|| Onward::new(&self.layout));
        let pages = level.pages.par_iter().enumerate().map_init(
            || Chooser::new(self, way(), onward.as_ref()),
            |chooser, (index, page)| chooser.choose(index, page),
        );
        Moves::new(pages.collect::<Result<_>>()?, self.limits)
    }
}
