//! The walks that an estimate has made.
//!
//! They are only a store. Which of them count is decided anew from the settings each time, so an
//! estimate that is resumed, lengthened or shortened gives what a fresh one would.

use std::collections::BTreeMap;

use peglab_engine::estimate::{Design, Walk};
use serde::{Deserialize, Serialize};

use super::results::Estimand;
use crate::store::checkpoint::Checkpoint;

/// The work on one row.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Walked {
    /// As it was fitted, before any widening.
    pub design: Option<Design>,
    /// Consecutive walks from the first of the checkpoint's range, under their width.
    by_width: BTreeMap<u64, Vec<Walk>>,
}

impl Walked {
    pub fn at(&self, width: u64) -> &[Walk] {
        self.by_width.get(&width).map_or(&[], Vec::as_slice)
    }

    /// Adds the walks that came next.
    pub fn append(&mut self, width: u64, walks: &[Walk]) {
        self.by_width.entry(width).or_default().extend(walks);
    }

    pub fn count(&self) -> u64 {
        self.by_width.values().map(Vec::len).sum::<usize>() as u64
    }

    /// Whether it has so many walks of its first width. Shards leave an exact one to their merge.
    pub fn has(&self, walks: u64) -> bool {
        let has_all = |design: &Design| self.at(design.width).len() as u64 >= walks;
        let design = self.design.as_ref();
        design.is_some_and(|design| design.is_exact || has_all(design))
    }

    fn is_at_odds_with(&self, other: &Self) -> bool {
        match (&self.design, &other.design) {
            (Some(own), Some(its)) => !own.has_walks_of(its),
            _ => false,
        }
    }
}

impl Checkpoint {
    /// The work on a row of its plan that position class does not settle.
    pub fn walked(&mut self, estimand: Estimand) -> &mut Walked {
        let key = self.identity.key_of_walks(estimand);
        self.walks.entry(key).or_default()
    }

    /// Whether any row of an estimate has yet to fit its guide.
    pub fn lacks_designs(&self) -> bool {
        self.walks.values().any(|walked| walked.design.is_none())
    }

    /// Takes the designs that it lacks from `other`, which may be another shard.
    pub fn borrow_designs(&mut self, other: &Self) {
        for (key, walked) in &mut self.walks {
            if walked.design.is_none() {
                walked.design = other.walks.get(key).and_then(|its| its.design.clone());
            }
        }
    }

    /// Why the walks of `other` must not be mixed with its own, if they must not.
    pub fn clash_of_designs(&self, other: &Self) -> Option<String> {
        for (key, own) in &self.walks {
            if other
                .walks
                .get(key)
                .is_some_and(|its| own.is_at_odds_with(its))
            {
                let clash = "its walks have another guide or width, as when its memory differed; \
                             delete it, and walk it again beside the others";
                return Some(clash.to_string());
            }
        }
        None
    }

    /// Adds the walks of the next shard.
    pub fn append_walks(&mut self, shard: &Self) {
        self.borrow_designs(shard);
        for (key, walked) in &mut self.walks {
            for (&width, walks) in shard.walks.get(key).iter().flat_map(|its| &its.by_width) {
                walked.append(width, walks);
            }
        }
    }

    /// Takes the walks of `earlier`, whose range begins where its own does, wherever it has more.
    pub fn take_over_walks(&mut self, earlier: &Self) {
        // What lies beyond a shard's range is the next shard's.
        let most = match self.shard {
            Some(_) => self.range().count(),
            None => usize::MAX,
        };
        for (key, walked) in &mut self.walks {
            let Some(done) = earlier.walks.get(key) else {
                continue;
            };
            if walked.is_at_odds_with(done) {
                continue;
            }
            for (&width, walks) in &done.by_width {
                let walks = &walks[..walks.len().min(most)];
                if let Some(more) = walks.get(walked.at(width).len()..) {
                    walked.append(width, more);
                }
            }
        }
    }
}
