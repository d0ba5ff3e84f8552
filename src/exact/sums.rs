//! Adding up the moves into one block.

use super::layout::Layout;
use super::level::Mass;
use crate::error::Result;
use crate::limits::{Limits, Reserved};

/// The running sums of one block, in the order in which its positions first came.
pub struct Sums<T> {
    /// For each index, its place in `inners` and `values`; 0 until it has one.
    places: Vec<u32>,
    inners: Vec<u32>,
    values: Vec<T>,
    last: u32,
    _memory: Reserved,
}

impl<T: Mass> Sums<T> {
    pub fn new(layout: &Layout, limits: &Limits) -> Result<Self> {
        let size = layout.index_mask as usize + 1;
        let _memory = limits.reserve(size * (8 + size_of::<T>()))?;
        Ok(Self {
            places: vec![0; size],
            inners: vec![0; size + 1],
            values: vec![T::default(); size + 1],
            last: 0,
            _memory,
        })
    }

    /// Has no branch, since whether a position is new cannot be predicted.
    #[inline(always)]
    pub fn add_all(&mut self, entries: impl Iterator<Item = (u32, T)>) {
        let (places, mut last) = (&mut self.places[..], self.last);
        let values = &mut self.values[..];
        let inners = &mut self.inners[..values.len()];
        let Some(mask) = places.len().checked_sub(1) else {
            return;
        };
        for (inner, mass) in entries {
            let place = &mut places[inner as usize & mask];
            last += u32::from(*place == 0);
            *place = std::hint::select_unpredictable(*place == 0, last, *place);
            let at = *place as usize;
            values[at] = values[at].plus(mass);
            inners[at] = inner;
        }
        self.last = last;
    }

    pub fn drain(&mut self, inners: &mut Vec<u32>, values: &mut Vec<T>) {
        let used = 1..std::mem::take(&mut self.last) as usize + 1;
        let mask = self.places.len() - 1;
        self.inners[used.clone()]
            .iter()
            .for_each(|&inner| self.places[inner as usize & mask] = 0);
        inners.extend_from_slice(&self.inners[used.clone()]);
        values.extend_from_slice(&self.values[used.clone()]);
        self.values[used].fill(T::default());
    }
}
