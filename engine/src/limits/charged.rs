//! Collections that count against the budget of memory as they grow.

use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Limits, Reserved};
use crate::error::Result;

/// A list, a set or a map, with the memory that it holds. Make room before adding to it.
#[derive(Default)]
pub struct Charged<C> {
    items: C,
    _memory: Option<Reserved>,
}

impl<T> Charged<Vec<T>> {
    /// Makes sure that `more` items can be added without allocating.
    #[inline]
    pub fn make_room(&mut self, more: usize, limits: &Limits) -> Result<()> {
        let length = self.items.len();
        if length + more > self.items.capacity() {
            let capacity = (length + more).max(length + length / 2);
            // The old memory counts until the items have moved out of it.
            let memory = limits.reserve(capacity * size_of::<T>())?;
            self.items.reserve_exact(capacity - length);
            self._memory = Some(memory);
        }
        Ok(())
    }
}

impl<T: Eq + Hash> Charged<FxHashSet<T>> {
    /// Makes sure that `more` items can be added without allocating.
    #[inline]
    pub fn make_room(&mut self, more: usize, limits: &Limits) -> Result<()> {
        let needed = self.items.len() + more;
        if needed > self.items.capacity() {
            let memory = limits.reserve(table_bytes(needed, size_of::<T>()))?;
            self.items.reserve(more);
            self._memory = Some(memory);
        }
        Ok(())
    }
}

impl<K: Eq + Hash, V> Charged<FxHashMap<K, V>> {
    /// Makes sure that `more` keys can be added without allocating.
    #[inline]
    pub fn make_room(&mut self, more: usize, limits: &Limits) -> Result<()> {
        let needed = self.items.len() + more;
        if needed > self.items.capacity() {
            let memory = limits.reserve(table_bytes(needed, size_of::<(K, V)>()))?;
            self.items.reserve(more);
            self._memory = Some(memory);
        }
        Ok(())
    }
}

/// A hash table has a power of two of slots, fills 7 in 8, and adds a byte to each.
fn table_bytes(entries: usize, entry_bytes: usize) -> usize {
    (entries * 8).div_ceil(7).next_power_of_two() * (entry_bytes + 1)
}

impl<C> Deref for Charged<C> {
    type Target = C;

    fn deref(&self) -> &C {
        &self.items
    }
}

impl<C> DerefMut for Charged<C> {
    fn deref_mut(&mut self) -> &mut C {
        &mut self.items
    }
}
