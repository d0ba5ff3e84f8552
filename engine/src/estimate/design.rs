//! What a checkpoint keeps of an estimate: the design of its walks, and what each found.

use serde::{Deserialize, Serialize};

use super::Target;
use super::guide::Guide;
use super::merit::Scout;

/// Walks that are widened become so many times as wide.
const WIDENING: u64 = 4;
/// The memory for an entry of a guide in a checkpoint: the number, and twice its text when it is saved.
const BYTES_PER_STORED_ENTRY: usize = 10;
/// The same for a track.
const BYTES_PER_STORED_TRACK: usize = 96;

/// All that is fixed before the counted walks begin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    /// The most positions that a walk keeps of a level.
    pub width: u64,
    /// How far [`Self::widened`] may go.
    pub(super) widest: u64,
    /// Whether the last pilot walks agreed with each other.
    pub is_settled: bool,
    /// Whether no walk will be thinned, so that one is enough.
    pub is_exact: bool,
    /// What those pilot walks found.
    pub(super) pilots: Vec<f64>,
    pub(super) guide: Guide,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) scout: Option<Scout>,
    /// Whether it was stored without the scout that its target needs.
    #[serde(skip)]
    pub(super) lacks_scout: bool,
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

    pub(super) fn can_widen(&self) -> bool {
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
