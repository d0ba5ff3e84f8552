//! The best chance that any policy has, when some of its moves are made at random.
//!
//! Say that one move in ten is a *slip*: any legal move, in place of the one that the policy wants.
//! A position has four moves. After two of them the best chances are 0.8 and 0.4, and after the
//! other two the game is lost. Its own best chance is then
//!
//! ```text
//!   0.9 × 0.8  +  0.1 × (0.8 + 0.4 + 0 + 0) / 4  =  0.75
//! ```
//!
//! Lost positions add nothing, so one pass backwards over the winnable ones gives every chance. The
//! walk that finds them also finds how likely random play is to reach each. So the ceiling after a
//! random opening is a sum over one level: the chance to come to a position, times its best chance.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::layout::{InnerMap, InnerPegs, Layout, SplitJump};
use super::level::{BlockContents, Level, Page};
use super::wins::walk_winnable;
use crate::error::{Error, Result};
use crate::game::{Position, Problem};
use crate::limits::Limits;

/// The moves that are made at random, whatever the policy wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Handicap {
    /// How many of the game's first moves are random.
    pub opening: usize,
    /// The chance, from 0 to 1, that each later move is.
    pub slip: f64,
}

/// The best chance that any policy has to win `problem`, if the first `opening` moves are random and
/// each later one is with the chance `slip`.
///
/// ```
/// # use peglab_engine::{Limits, Problem, ceiling};
/// let problem = Problem::parse("triangle", "1", "any")?;
/// let best = ceiling(&problem, 0.1, 0, &Limits::default())?;
/// assert_eq!(format!("{best:.4}"), "0.8831");
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// If `slip` is not from 0 to 1, or the work passes `limits` or is stopped.
pub fn ceiling(problem: &Problem, slip: f64, opening: usize, limits: &Limits) -> Result<f64> {
    Ok(ceilings(problem, &[Handicap { opening, slip }], limits)?[0])
}

/// The [`ceiling`] under each of `handicaps`. They share one walk, and those with the same slip
/// share the pass backwards.
pub fn ceilings(problem: &Problem, handicaps: &[Handicap], limits: &Limits) -> Result<Vec<f64>> {
    let mut slips: Vec<f64> = handicaps.iter().map(|handicap| handicap.slip).collect();
    if let Some(slip) = slips.iter().find(|slip| !(0.0..=1.0).contains(*slip)) {
        let refusal = Error::input(format!("the slip {slip} is not allowed"));
        return Err(refusal.help("give a chance from 0 to 1"));
    }
    slips.sort_by(f64::total_cmp);
    slips.dedup();

    let mut found = vec![0.0; handicaps.len()];
    let Some(mut table) = Prospects::of_random_arrivals(problem, limits)? else {
        return Ok(found);
    };
    let last_level = table.levels.len() - 1;
    let moves_before = problem.move_number(problem.start().pegs()) - 1;
    let level_of = |handicap: &Handicap| {
        let random_moves = handicap.opening.saturating_sub(moves_before);
        random_moves.min(last_level)
    };
    let mut arrivals = Vec::new();
    for (moves_made, level) in table.levels.iter().enumerate() {
        let ends_opening = handicaps.iter().any(|one| level_of(one) == moves_made);
        arrivals.push(ends_opening.then(|| level.copy(limits)).transpose()?);
    }

    let first_level = handicaps.iter().map(level_of).min().unwrap_or(last_level);
    let steps = slips.len() * (last_level - first_level);
    let task = format!("finding the ceiling, {problem}");
    limits.progress.begin(&task, steps as u64);
    for slip in slips {
        table.back_up(slip, first_level, limits)?;
        for (handicap, ceiling) in handicaps.iter().zip(&mut found) {
            let moves_made = level_of(handicap);
            if let Some(reached) = &arrivals[moves_made]
                && handicap.slip == slip
            {
                let pairs = reached.values().zip(table.levels[moves_made].values());
                let sum: f64 = pairs.map(|(reached, best)| reached * best).sum();
                *ceiling = sum.min(1.0);
            }
        }
    }
    Ok(found)
}

/// The best chance to win from each position that can be reached and won, under one slip.
///
/// A chance depends on the position alone, to the last bit: every image of a position has the same,
/// in every table that holds it.
pub struct Prospects {
    layout: Layout,
    /// By the number of moves made. The last has the wins.
    levels: Vec<Level<f64>>,
}

impl Prospects {
    /// `None` if `problem` cannot be won.
    pub fn new(problem: &Problem, slip: f64, limits: &Limits) -> Result<Option<Self>> {
        let Some(mut table) = Self::of_random_arrivals(problem, limits)? else {
            return Ok(None);
        };
        let task = format!("finding the safest moves, {problem}");
        limits.progress.begin(&task, table.levels.len() as u64 - 1);
        table.back_up(slip, 0, limits)?;
        Ok(Some(table))
    }

    /// `None` unless `position` can be reached and won.
    pub fn chance(&self, position: Position) -> Option<f64> {
        let moves_made = self.levels[0].pegs.checked_sub(position.pegs())?;
        self.levels.get(moves_made)?.get(&self.layout, position)
    }

    /// The winnable positions. Each has the chance that random play comes to it or to an image.
    fn of_random_arrivals(problem: &Problem, limits: &Limits) -> Result<Option<Self>> {
        let mut levels = Vec::new();
        let share = |chance: f64, moves| chance / moves as f64;
        let layout = walk_winnable(problem, limits, 1.0, share, |layout, level| {
            levels.push(level.filter(layout, limits, |_| true)?);
            Ok(())
        })?;
        Ok(layout.map(|layout| Self { layout, levels }))
    }

    /// Gives each position its best chance, from the wins back to `first_level`.
    fn back_up(&mut self, slip: f64, first_level: usize, limits: &Limits) -> Result<()> {
        let wins = self.levels.len() - 1;
        // Without slips, whatever can be won is won.
        let first_certain = if slip == 0.0 { first_level } else { wins };
        for level in &mut self.levels[first_certain..] {
            for page in &mut level.pages {
                page.values.fill(1.0);
            }
        }
        limits.progress.advance((wins - first_certain) as u64);
        for moves_made in (first_level..first_certain).rev() {
            let (earlier, later) = self.levels.split_at_mut(moves_made + 1);
            let pages = earlier[moves_made].pages.par_iter_mut();
            pages.try_for_each(|page| {
                limits.progress.check_running()?;
                back_up_page(&self.layout, page, &later[0], slip);
                Ok::<(), Error>(())
            })?;
            limits.progress.advance(1);
        }
        Ok(())
    }
}

fn back_up_page(layout: &Layout, page: &mut Page<f64>, children: &Level<f64>, slip: f64) {
    let mut chances = Vec::new();
    for block in &page.blocks {
        let inners = &page.inners[block.span()];
        let exits = Exit::all(layout, block.outer, inners, children);
        let count_moves = layout.move_counter(block.outer);
        for (&inner, value) in inners.iter().zip(&mut page.values[block.span()]) {
            chances.clear();
            chances.extend(exits.iter().filter_map(|exit| exit.chance_after(inner)));
            // The order of the moves differs among images, and must not reach the sum's rounding.
            chances.sort_unstable_by(f64::total_cmp);
            let best = chances.last().copied().unwrap_or(0.0);
            let mean = chances.iter().sum::<f64>() / count_moves(inner) as f64;
            *value = (1.0 - slip) * best + slip * mean;
        }
    }
}

/// A jump out of one block, and the block of winnable positions that it leads into.
struct Exit<'a> {
    jump: &'a SplitJump,
    /// The symmetry that takes the children into that block.
    inner_map: Option<&'a InnerMap>,
    /// Those that keep them there.
    block_symmetries: Vec<&'a InnerMap>,
    target: BlockContents<'a, f64>,
}

impl<'a> Exit<'a> {
    /// Those of the block that has these `outer` pegs and these `inners`.
    fn all(
        layout: &'a Layout,
        outer: Position,
        inners: &[InnerPegs],
        children: &'a Level<f64>,
    ) -> Vec<Self> {
        let images: Vec<Position> = layout.images(outer).collect();
        let mut exits = Vec::new();
        for (index, jump) in layout.jumps.iter().enumerate() {
            if !jump.suits_outer(outer) || !inners.iter().any(|&inner| jump.suits_inner(inner)) {
                continue;
            }
            let image = layout.canonical_outer_after(&images, index);
            if let Some(target) = children.block(image.position) {
                exits.push(Self {
                    jump,
                    inner_map: layout.inner_map(image.symmetry),
                    block_symmetries: layout.block_symmetries(image.position),
                    target,
                });
            }
        }
        exits
    }

    /// `None` if these inner pegs do not allow the jump, or it loses.
    #[inline]
    fn chance_after(&self, inner: InnerPegs) -> Option<f64> {
        if !self.jump.suits_inner(inner) {
            return None;
        }
        let child = inner ^ self.jump.inner_flips;
        let child = self.inner_map.map_or(child, |map| map.of(child));
        let images = self.block_symmetries.iter().map(|map| map.of(child));
        let canonical = images.fold(child, InnerPegs::min);
        let place = self.target.inners.binary_search(&canonical).ok()?;
        Some(self.target.values[place])
    }
}
