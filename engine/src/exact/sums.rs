//! Adding up the masses that reach one block.
//!
//! A block uses few of its indices, so the sums are kept close together, in *slots* that are
//! handed out as positions first come. After 0.2 at index 6, 0.3 at index 4 and 0.1 at index 6:
//!
//! ```text
//!   index    0 1 2 3 4 5 6 7        slot    0        1      2
//!   slot     0 0 0 0 2 0 1 0        mass    unused   0.3    0.3
//! ```
//!
//! Reading the block out, and clearing up for the next, then touch only what was used.

use std::sync::Mutex;

use super::layout::{InnerPegs, Layout};
use super::level::Mass;
use crate::cpu::prefetch;
use crate::error::Result;
use crate::limits::{Limits, Reserved};

/// The slot of an index that no position has come to yet.
const NO_SLOT: u32 = 0;
/// A slot is fetched so many positions before it is numbered.
const NUMBERED_AHEAD: usize = 48;

/// The running sums of one block, in the order in which its positions first came.
pub struct Sums<T> {
    /// By index.
    slots: Vec<u32>,
    /// By slot: the whole inner pegs, of which the index is only a part.
    inners: Vec<InnerPegs>,
    /// By slot.
    masses: Vec<T>,
    last_slot: u32,
    _memory: Reserved,
}

impl<T: Mass> Sums<T> {
    pub fn new(layout: &Layout, limits: &Limits) -> Result<Self> {
        let count = layout.index_count();
        let bytes_each = size_of::<u32>() + size_of::<InnerPegs>() + size_of::<T>();
        let _memory = limits.reserve(count * bytes_each)?;
        Ok(Self {
            slots: vec![NO_SLOT; count],
            inners: vec![0; count + 1],
            masses: vec![T::default(); count + 1],
            last_slot: NO_SLOT,
            _memory,
        })
    }

    /// Adds each mass to the sum of the position with those inner pegs.
    /// This is the walk's hottest loop.
    #[inline(always)]
    pub fn add_all(&mut self, children: impl Iterator<Item = (InnerPegs, T)>) {
        // Taking the mask and one length from the others lets the compiler drop bounds checks.
        let slots = &mut self.slots[..];
        let masses = &mut self.masses[..];
        let inners = &mut self.inners[..masses.len()];
        let Some(index_mask) = slots.len().checked_sub(1) else {
            return;
        };
        let mut last_slot = self.last_slot;
        for (inner, mass) in children {
            let known = last_slot;
            let slot = claim(&mut slots[inner as usize & index_mask], &mut last_slot) as usize;
            debug_assert!(
                last_slot > known || inners[slot] == inner,
                "position class determines the inner pegs that the index leaves out"
            );
            masses[slot] = masses[slot].plus(mass);
            inners[slot] = inner;
        }
        self.last_slot = last_slot;
    }

    /// Numbers the different `inners` from 0, in the order in which they come. It sets `numbers` to that of
    /// each, and `distinct` to the pegs of each number. The sums must be empty, and are left so.
    pub fn number(
        &mut self,
        inners: &[InnerPegs],
        numbers: &mut Vec<u32>,
        distinct: &mut Vec<InnerPegs>,
    ) {
        let (slots, by_slot) = (&mut self.slots[..], &mut self.inners[..]);
        let Some(index_mask) = slots.len().checked_sub(1) else {
            return;
        };
        let mut last_slot = NO_SLOT;
        numbers.resize(inners.len(), 0);
        for (place, (number, &inner)) in numbers.iter_mut().zip(inners).enumerate() {
            let later = inners.get(place + NUMBERED_AHEAD).unwrap_or(&inner);
            prefetch(slots, *later as usize & index_mask, 1);
            let slot = claim(&mut slots[inner as usize & index_mask], &mut last_slot);
            by_slot[slot as usize] = inner;
            *number = slot - 1;
        }
        distinct.clear();
        distinct.extend_from_slice(&by_slot[1..=last_slot as usize]);
        for &inner in &*distinct {
            slots[inner as usize & index_mask] = NO_SLOT;
        }
    }

    /// Appends the block's positions and their sums, and makes ready for another block.
    pub fn drain_into(&mut self, inners: &mut Vec<InnerPegs>, masses: &mut Vec<T>) {
        let used = 1..self.last_slot as usize + 1;
        let index_mask = self.slots.len() - 1;
        for &inner in &self.inners[used.clone()] {
            self.slots[inner as usize & index_mask] = NO_SLOT;
        }
        inners.extend_from_slice(&self.inners[used.clone()]);
        masses.extend_from_slice(&self.masses[used.clone()]);
        self.masses[used].fill(T::default());
        self.last_slot = NO_SLOT;
    }
}

/// The `slot` of an index, which is the one after the `last` if it has none yet. It has no branch on
/// that, since the processor could not predict it.
#[inline(always)]
fn claim(slot: &mut u32, last: &mut u32) -> u32 {
    let is_new = *slot == NO_SLOT;
    *last += u32::from(is_new);
    *slot = std::hint::select_unpredictable(is_new, *last, *slot);
    *slot
}

/// Empty [`Sums`] that no task is using. They are too large to make anew for each.
#[derive(Default)]
pub struct SpareSums<T>(Mutex<Vec<Sums<T>>>);

impl<T: Mass> SpareSums<T> {
    pub fn take(&self, layout: &Layout, limits: &Limits) -> Result<Sums<T>> {
        let spare = self.0.lock().ok().and_then(|mut spares| spares.pop());
        match spare {
            Some(sums) => Ok(sums),
            None => Sums::new(layout, limits),
        }
    }

    pub fn put_back(&self, sums: Sums<T>) {
        if let Ok(mut spares) = self.0.lock() {
            spares.push(sums);
        }
    }
}
