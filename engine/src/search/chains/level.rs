//! The positions so many jumps from one end of a game, each with the fewest chains that join them.

use rayon::prelude::*;

use super::entry::{Entry, Key, Word};
use crate::error::Result;
use crate::game::Position;
use crate::limits::{Charged, Limits};

/// A bucket is filled by about so many parents, so that sorting it stays in the cache.
const PARENTS_PER_BUCKET: usize = 1 << 13;
const MOST_BUCKETS: usize = 1 << 12;

/// Entries in the order of their keys. Those of one position have as many chains, and different hinges.
pub struct Level<W: Word>(Charged<Vec<Entry<W>>>);

/// The entries that one task has made, split by the high bits of their keys.
pub struct Buckets<W: Word>(Vec<Charged<Vec<Entry<W>>>>);

impl<W: Word> Buckets<W> {
    pub fn for_children_of(parents: usize) -> Self {
        let count = (parents / PARENTS_PER_BUCKET).clamp(1, MOST_BUCKETS);
        Self((0..count).map(|_| Charged::default()).collect())
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<W>, limits: &Limits) -> Result<()> {
        let place = (u128::from(entry.key().hash) * self.0.len() as u128) >> u64::BITS;
        let bucket = &mut self.0[place as usize];
        bucket.make_room(1, limits)?;
        bucket.push(entry);
        Ok(())
    }
}

impl<W: Word> Level<W> {
    /// The best entries for each position, of all that the `tasks` have made.
    pub fn gather(tasks: Vec<Buckets<W>>, limits: &Limits) -> Result<Self> {
        let mut by_bucket: Vec<Vec<Charged<Vec<Entry<W>>>>> = Vec::new();
        for Buckets(buckets) in tasks {
            by_bucket.resize_with(buckets.len(), Vec::new);
            for (parts, part) in by_bucket.iter_mut().zip(buckets) {
                parts.push(part);
            }
        }
        let best_of = |parts| {
            let mut all = joined(parts, limits)?;
            all.sort_unstable_by_key(Entry::key);
            keep_the_best(&mut all);
            joined(vec![all], limits)
        };
        let buckets = by_bucket
            .into_par_iter()
            .map(best_of)
            .collect::<Result<_>>()?;
        Ok(Self(joined(buckets, limits)?))
    }

    pub fn entries(&self) -> &[Entry<W>] {
        &self.0
    }

    /// Those of one `position`.
    pub fn entries_of(&self, position: Position) -> &[Entry<W>] {
        let key = Key::of(position);
        let from_first = &self.0[self.0.partition_point(|entry| entry.key() < key)..];
        let count = from_first
            .iter()
            .take_while(|entry| entry.key() == key)
            .count();
        &from_first[..count]
    }

    /// Keeps so many entries of the least `cost`. Ties go by the keys, which are as good as random.
    pub fn narrow(&mut self, width: usize, costs: &[i32], limits: &Limits) -> Result<()> {
        if self.0.len() <= width {
            return Ok(());
        }
        let mut ranks: Vec<(i32, usize)> = costs.iter().copied().zip(0..).collect();
        let _memory = limits.reserve(size_of_val(&ranks[..]))?;
        let (_, &mut first_dropped, _) = ranks.select_nth_unstable(width);
        let mut kept = Charged::<Vec<Entry<W>>>::default();
        kept.make_room(width, limits)?;
        for (place, &entry) in self.0.iter().enumerate() {
            if (costs[place], place) < first_dropped {
                kept.push(entry);
            }
        }
        self.0 = kept;
        Ok(())
    }
}

fn joined<W: Word>(
    parts: Vec<Charged<Vec<Entry<W>>>>,
    limits: &Limits,
) -> Result<Charged<Vec<Entry<W>>>> {
    let mut all = Charged::<Vec<Entry<W>>>::default();
    all.make_room(parts.iter().map(|part| part.len()).sum(), limits)?;
    for part in parts {
        all.extend_from_slice(&part);
    }
    Ok(all)
}

/// An entry with a chain more is never better, since any peg can begin a chain. Nor is one without
/// a hinge better than one that has a hinge.
fn keep_the_best<W: Word>(sorted: &mut Vec<Entry<W>>) {
    let mut kept = 0;
    let mut first = 0;
    while let Some(position) = sorted.get(first).map(Entry::position) {
        let mut chains = u8::MAX;
        let mut hinges = Position::EMPTY;
        for entry in sorted[first..]
            .iter()
            .take_while(|entry| entry.position() == position)
        {
            if entry.chains < chains {
                chains = entry.chains;
                hinges = Position::EMPTY;
            }
            if let Some(hinge) = entry.hinge.filter(|_| entry.chains == chains) {
                hinges = hinges.union(Position::only(hinge));
            }
            first += 1;
        }
        let without_hinge = hinges.is_empty().then_some(None);
        for hinge in hinges.holes().map(Some).chain(without_hinge) {
            sorted[kept] = Entry::new(position, chains, hinge);
            kept += 1;
        }
    }
    sorted.truncate(kept);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_that_share_a_hash_are_kept_apart() {
        let high = Position::from_bits(1 << 100);
        let low = Position::from_bits(high.digest().into());
        assert_eq!(Key::of(high).hash, Key::of(low).hash);

        let mut buckets = Buckets::<u128>::for_children_of(0);
        for (position, chains) in [(high, 4), (low, 2), (high, 3), (low, 5)] {
            let entry = Entry::new(position, chains, None);
            buckets.push(entry, Limits::none()).unwrap();
        }
        let level = Level::gather(vec![buckets], Limits::none()).unwrap();
        let chains_to = |position| -> Vec<u8> {
            let entries = level.entries_of(position).iter();
            entries.map(|entry| entry.chains).collect()
        };
        assert_eq!((chains_to(high), chains_to(low)), (vec![3], vec![2]));
    }
}
