//! Numbers that begin on a cache line, so that no load of a row straddles two.

use std::ops::{Deref, DerefMut};
use std::slice;

const PER_LINE: usize = 16;

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct CacheLine([f32; PER_LINE]);

const _: () = assert!(size_of::<CacheLine>() == PER_LINE * size_of::<f32>());

#[derive(Clone, Debug)]
pub struct Floats {
    /// Enough for `len` numbers.
    lines: Vec<CacheLine>,
    len: usize,
}

impl Floats {
    pub fn zeros(len: usize) -> Self {
        Self {
            lines: vec![CacheLine([0.0; PER_LINE]); len.div_ceil(PER_LINE)],
            len,
        }
    }
}

impl From<&[f32]> for Floats {
    fn from(numbers: &[f32]) -> Self {
        let mut floats = Self::zeros(numbers.len());
        floats.copy_from_slice(numbers);
        floats
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        // SAFETY: the lines are numbers without padding, and hold at least `len` of them.
        unsafe { slice::from_raw_parts(self.lines.as_ptr().cast(), self.len) }
    }
}

impl DerefMut for Floats {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        // SAFETY: as in `deref`.
        unsafe { slice::from_raw_parts_mut(self.lines.as_mut_ptr().cast(), self.len) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_floats_is_kept_whole_from_the_start_of_a_line() {
        for len in [0, 1, 16, 17, 100] {
            let numbers: Vec<f32> = (0..len).map(|number| number as f32).collect();
            let floats = Floats::from(&numbers[..]);
            assert_eq!(floats[..], numbers[..]);
            assert!(floats.as_ptr().addr().is_multiple_of(64));
        }
    }
}
