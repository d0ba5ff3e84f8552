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

mod fit;
mod guide;
mod learner;
mod level;
mod merit;
mod primer;
mod step;
mod summary;
#[cfg(test)]
mod tests;
mod tracks;
mod windows;

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use fit::fit;
pub use summary::{Doubt, Next, Summary, next, summarize};

use crate::error::Result;
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Dice, Policy, Rule, Seed};
use guide::Guide;
use level::Level;
use merit::{Scout, merits};
use step::Walker;

/// Walks that are widened become so many times as wide.
const WIDENING: u64 = 4;
/// The memory for an entry of a guide in a checkpoint: the number, and twice its text when it is saved.
const BYTES_PER_STORED_ENTRY: usize = 10;
/// The same for a track.
const BYTES_PER_STORED_TRACK: usize = 96;

/// What is to be estimated.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// The chance that this policy wins. It must be prepared, and state its weights.
    WinRate(&'a dyn Policy),
    /// The number of winning games.
    Wins,
}

impl Target<'_> {
    /// Whether some moves may carry far less weight than others.
    fn needs_scout(self) -> bool {
        matches!(self, Self::WinRate(policy) if policy.rule() != Some(Rule::Any))
    }
}

/// All that is fixed before the counted walks begin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    /// The most positions that a walk keeps of a level.
    pub width: u64,
    /// How far [`Self::widened`] may go.
    widest: u64,
    /// Whether the last pilot walks agreed with each other.
    pub is_settled: bool,
    /// Whether no walk will be thinned, so that one is enough.
    pub is_exact: bool,
    /// What those pilot walks found.
    pilots: Vec<f64>,
    guide: Guide,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scout: Option<Scout>,
    /// Whether it was stored without the scout that its target needs.
    #[serde(skip)]
    lacks_scout: bool,
}

impl Design {
    /// A stored design, as it stands for `target`. Release 2 had no scouts: its walks are unbiased
    /// and can be added to, but all may miss the same wins, so they are never reliable.
    pub fn stored_for(&self, target: Target<'_>) -> Self {
        Self {
            lacks_scout: target.needs_scout() && self.scout.is_none(),
            ..self.clone()
        }
    }

    /// The same guide for wider walks, unless the width was given or is as large as it may be.
    /// Walks of different widths are independent, and are not to be mixed.
    pub fn widened(&self) -> Option<Self> {
        if !self.can_widen() {
            return None;
        }
        Some(Self {
            width: (self.width * WIDENING).min(self.widest),
            ..self.clone()
        })
    }

    /// Whether `other` makes the same walks and judges them alike, however far it could widen them.
    pub fn has_walks_of(&self, other: &Self) -> bool {
        let as_widenable = Self {
            widest: self.widest,
            ..other.clone()
        };
        *self == as_widenable
    }

    /// About the memory that it takes to hold in a checkpoint, and to save.
    pub fn stored_bytes(&self) -> usize {
        let of_guide = |guide: &Guide| guide.entries() * BYTES_PER_STORED_ENTRY;
        let of_scout =
            |scout: &Scout| of_guide(&scout.guide) + scout.tracks.count() * BYTES_PER_STORED_TRACK;
        of_guide(&self.guide) + self.scout.as_ref().map_or(0, of_scout)
    }

    fn can_widen(&self) -> bool {
        self.width < self.widest
    }
}

/// What one walk found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walk {
    /// An unbiased estimate of the target.
    pub value: f64,
    /// If not, the value is exact.
    pub is_thinned: bool,
}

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
