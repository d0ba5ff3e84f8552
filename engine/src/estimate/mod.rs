//! Wins too rare to see, on boards too large to enumerate: the thinned walk.
//!
//! The walk goes level by level, as the exact engine does, and joins the games that reach one
//! position. A level that holds more than `width` positions is thinned: each is kept with a chance
//! in proportion to its weight times a *guide*, and its weight is divided by that chance. With a
//! width of 2:
//!
//! ```text
//! position   weight   guide   product   chance to be kept   weight if kept
//! A          0.2      8       1.6       1                   0.2
//! B          0.6      1       0.6       0.75                0.8
//! C          0.2      1       0.2       0.25                0.8
//! ```
//!
//! On average every weight stays as it was, so the weight that reaches the goal is an unbiased
//! estimate whatever the guide. A good guide, one near the chance of winning from each position,
//! only makes it steadier. [`fit`] learns one, [`walks`] uses it, and [`summarize`] makes an
//! interval of independent walks.

mod design;
mod fit;
mod guide;
mod learner;
mod level;
mod merit;
mod patches;
mod primer;
mod step;
mod summary;
mod target;
#[cfg(test)]
mod tests;
mod tracks;

use std::ops::Range;

use rayon::prelude::*;

pub use design::{Design, Walk};
pub use fit::fit;
pub use summary::{Doubt, Next, Summary, next, summarize};
pub use target::Target;

use crate::error::Result;
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Dice, Seed};
use level::Level;
use merit::merits;
use step::Walker;

/// The walks with these `indices`, as many at once as the threads and the memory allow. Each
/// depends on nothing but the design, the seed and its index.
pub fn walks(
    problem: &Problem,
    target: Target<'_>,
    design: &Design,
    seed: u64,
    indices: Range<u64>,
    limits: &Limits,
) -> Result<Vec<Walk>> {
    let walker = Walker::new(problem, target, limits)?;
    design.guide.check_fits(&walker)?;
    if let Some(scout) = &design.scout {
        scout.guide.check_fits(&walker)?;
    }
    let indices: Vec<u64> = indices.collect();
    let mut done = Vec::new();
    for group in indices.chunks(walks_at_once(problem, design, limits)) {
        let walk = |&index: &u64| walk_with(&walker, design, seed, index);
        done.extend(group.par_iter().map(walk).collect::<Result<Vec<_>>>()?);
    }
    Ok(done)
}

/// How many walks the memory has room for; at least one.
pub fn walks_at_once(problem: &Problem, design: &Design, limits: &Limits) -> usize {
    let room = fit::room_for_width(problem, limits) / design.width.max(1);
    usize::try_from(room).unwrap_or(usize::MAX).max(1)
}

fn walk_with(walker: &Walker<'_>, design: &Design, seed: u64, index: u64) -> Result<Walk> {
    let mut dice = Dice::new(Seed::mix(seed) ^ design.width, index);
    let mut level = walker.first_level()?;
    let mut next = Level::default();
    let mut is_thinned = false;
    while level.goes_on() {
        let width = walker.width_at(design.width, level.pegs);
        if !design.is_exact && level.len() as u64 > width {
            let merits = || merits(walker, &level, &design.guide, design.scout.as_ref());
            let kept = level.choose(width, merits, &mut dice, walker.limits)?;
            level.keep(&kept);
            is_thinned = true;
        }
        walker.step(&level, &mut next, None)?;
        std::mem::swap(&mut level, &mut next);
    }
    Ok(Walk {
        value: level.won(walker.problem),
        is_thinned,
    })
}
