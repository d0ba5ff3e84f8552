//! The lanes of x86-64 processors, and what the two kinds share.
//!
//! Both give a game a lane of 32 bits. A generator's state has 64, so the states of a vector's
//! games fill two vectors: see [`EvenAndOdd`]. Both step PCG32 like this:
//!
//! ```text
//! xorshifted = ((state ^ state >> 18) >> 27) as u32
//! output     = xorshifted.rotate_right(state >> 59)
//! state      = state * MULTIPLIER + increment
//! ```

/// Wraps methods whose bodies are intrinsics: each is always inlined, and is one `unsafe` block.
/// Call it with round brackets, or rustfmt will not format the methods.
macro_rules! with_intrinsics {
    ($(
        $(#[$attribute:meta])*
        fn $name:ident $(<const $constant:ident: usize>)? (
            $this:ident $(, $argument:ident: $type:ty)* $(,)?
        ) $(-> $result:ty)? $body:block
    )*) => {$(
        $(#[$attribute])*
        #[inline(always)]
        fn $name $(<const $constant: usize>)? ($this $(, $argument: $type)*) $(-> $result)? {
            // SAFETY: `self` is only made for a processor with these instructions. The methods
            // that read memory or transmute give their own reasons.
            #[allow(unused_unsafe)]
            unsafe { $body }
        }
    )*};
}

mod avx2;
mod avx512;

pub use avx2::Avx2;
pub use avx512::Avx512;

use crate::policy::{Seed, reject_biased};

/// The generator states of lanes 0, 2, 4, … and those of lanes 1, 3, 5, …
///
/// Each state then lies across its own lane and one neighbour, so the outputs of the two vectors
/// come together with a shift and a blend.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct EvenAndOdd<T> {
    even: T,
    odd: T,
}

/// [`reject_biased`] for one lane after another.
#[cold]
fn reject_biased_in_each<const HALF: usize, const COUNT: usize>(
    states: &mut EvenAndOdd<[u64; HALF]>,
    seed: Seed,
    mut products: [u32; COUNT],
    counts: [u32; COUNT],
) -> [u32; COUNT] {
    for (lane, product) in products.iter_mut().enumerate() {
        let state = if lane.is_multiple_of(2) {
            &mut states.even[lane / 2]
        } else {
            &mut states.odd[lane / 2]
        };
        *product = seed.resume(state, |generator| {
            reject_biased(generator, *product, counts[lane])
        });
    }
    products
}

/// A mask that keeps any index within `table`, and positive as an `i32`. It changes no valid index
/// if the table's length is a power of two.
#[inline(always)]
fn index_mask(table: &[u32]) -> u64 {
    let last = table.len().checked_sub(1).expect("a table has entries");
    last as u64 & i32::MAX as u64
}
