//! An estimate's part of a checkpoint: the walks that it has made.
//!
//! They are only a store. Which of them count is decided anew from the settings each time, so an
//! estimate that is resumed, lengthened or shortened gives what a fresh one would.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use peglab_engine::error::Result;
use peglab_engine::estimate::{Design, Walk};
use serde::{Deserialize, Serialize};

use super::results::Estimand;
use super::settings::Method;
use crate::store::checkpoint::Header;
use crate::store::identity::{Identity, Key};
use crate::store::migrate::Audit;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Walks {
    /// For each row that has anything to walk for.
    #[serde(rename = "walks", default, skip_serializing_if = "BTreeMap::is_empty")]
    by_row: BTreeMap<Key, Walked>,
}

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

    fn count(&self) -> u64 {
        self.by_width.values().map(Vec::len).sum::<usize>() as u64
    }

    /// Whether it has so many walks of its first width. Shards leave an exact one to their merge.
    fn has(&self, walks: u64) -> bool {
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

impl Walks {
    /// None yet, of the rows with these `keys`.
    pub fn none(keys: impl Iterator<Item = Key>) -> Self {
        let by_row = keys.map(|key| (key, Walked::default())).collect();
        Self { by_row }
    }

    /// The work on a row that position class does not settle.
    pub fn of(&mut self, identity: &Identity<Method>, estimand: Estimand) -> &mut Walked {
        self.by_row.entry(key_of(identity, estimand)).or_default()
    }

    pub fn count(&self) -> u64 {
        self.by_row.values().map(Walked::count).sum()
    }

    /// Whether every row has so many `walks`.
    pub fn have(&self, walks: u64) -> bool {
        self.by_row.values().all(|walked| walked.has(walks))
    }

    pub fn has_work(&self) -> bool {
        let mut rows = self.by_row.values();
        rows.any(|walked| walked.design.is_some() || walked.count() > 0)
    }

    /// Whether the row with this `key` has fitted its guide.
    pub fn is_begun(&self, key: &Key) -> bool {
        let walked = self.by_row.get(key);
        walked.is_some_and(|walked| walked.design.is_some())
    }

    pub fn forget(&mut self, key: &Key) {
        if let Some(walked) = self.by_row.get_mut(key) {
            *walked = Walked::default();
        }
    }

    /// Moves the walks of each policy from the key that it had `before` to the one that it has `now`.
    pub fn rekey(&mut self, before: &Identity<Method>, now: &Identity<Method>) {
        if before.keys == now.keys {
            return;
        }
        for (case, keys) in now.keys.iter().enumerate() {
            for index in 0..keys.policies.len() {
                let [old, new] =
                    [before, now].map(|identity| keys_of_policy(identity, case, index));
                for (old, new) in old.iter().zip(new) {
                    if let Some(walked) = self.by_row.remove(old) {
                        self.by_row.insert(new, walked);
                    }
                }
            }
        }
    }

    /// Whether any row has yet to fit its guide.
    pub fn lack_designs(&self) -> bool {
        self.by_row.values().any(|walked| walked.design.is_none())
    }

    /// Takes the designs that it lacks from `other`, which may be of another shard.
    pub fn borrow_designs(&mut self, other: &Self) {
        for (key, walked) in &mut self.by_row {
            if walked.design.is_none() {
                walked.design = other.by_row.get(key).and_then(|its| its.design.clone());
            }
        }
    }

    /// Why the walks of `other` must not be mixed with these, if they must not.
    pub fn clash(&self, other: &Self) -> Option<String> {
        for (key, own) in &self.by_row {
            let its = other.by_row.get(key);
            if its.is_some_and(|its| own.is_at_odds_with(its)) {
                let clash = "its walks have another guide or width, as when its memory differed; \
                             delete it, and walk it again beside the others";
                return Some(clash.to_string());
            }
        }
        None
    }

    /// Adds the walks of the next shard.
    pub fn append(&mut self, shard: &Self) {
        self.borrow_designs(shard);
        for (key, walked) in &mut self.by_row {
            for (&width, walks) in shard.by_row.get(key).iter().flat_map(|its| &its.by_width) {
                walked.append(width, walks);
            }
        }
    }

    /// Takes the walks of `earlier`, whose range begins where that of `header` does, wherever it has
    /// more.
    pub fn take_over(&mut self, header: &Header<Method>, earlier: &Self) {
        // What lies beyond a shard's range is the next shard's.
        let most = match header.shard {
            Some(_) => header.range().count(),
            None => usize::MAX,
        };
        for (key, walked) in &mut self.by_row {
            let Some(done) = earlier.by_row.get(key) else {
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

    /// Whether the audited policy would have made the walks of the rows with these `keys`, which are
    /// by seed.
    pub fn pass(&self, audit: &Audit<'_>, header: &Header<Method>, keys: &[Key]) -> Result<bool> {
        let first = header.range().start;
        for (key, &seed) in keys.iter().zip(&header.identity.seeds) {
            let Some(walked) = self.by_row.get(key) else {
                continue;
            };
            for design in std::iter::successors(walked.design.clone(), Design::widened) {
                if !audit.are_its_walks(walked.at(design.width), &design, seed, first)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// The key of the walks of one row.
pub fn key_of(identity: &Identity<Method>, estimand: Estimand) -> Key {
    let case = &identity.keys[estimand.case];
    let subject = match estimand.policy {
        Some(index) => &case.policies[index],
        None => &case.problem,
    };
    let width = identity.method.and_then(|method| method.width);
    let width = width.map(|width| width.to_string()).unwrap_or_default();
    subject.with(&[&estimand.seed.to_string(), &width])
}

/// By seed, the keys of the walks of the policy with this `index`.
pub fn keys_of_policy(identity: &Identity<Method>, case: usize, index: usize) -> Vec<Key> {
    let policy = Some(index);
    let of_seed = |&seed: &u64| key_of(identity, Estimand { case, policy, seed });
    identity.seeds.iter().map(of_seed).collect()
}

impl Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = if self.count { "with" } else { "without" };
        write!(f, "an estimate {count} `count` at a `width` ")?;
        match self.width {
            Some(width) => write!(f, "of {width}"),
            None => write!(f, "of its own"),
        }
    }
}
