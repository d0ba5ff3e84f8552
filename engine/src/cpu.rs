//! Choosing the instruction set at run time.

use std::sync::OnceLock;

use fearless_simd::Level;
#[cfg(target_arch = "x86_64")]
use fearless_simd::Simd;

use crate::error::{Error, Result};
use crate::input;

/// The instructions that hot code can be compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// Vectors of 128 bits, which nearly every processor has.
    Portable,
    Avx2,
    Avx512,
}

/// Each set under its name in `PEGLAB_SIMD`, slowest first.
const NAMED_SETS: [(&str, InstructionSet); 3] = [
    ("off", InstructionSet::Portable),
    ("avx2", InstructionSet::Avx2),
    ("avx512", InstructionSet::Avx512),
];

/// An instruction set that this processor has been seen to support.
#[derive(Clone, Copy, Debug)]
pub struct Cpu(Level);

impl Cpu {
    /// `None` if this processor lacks `set`.
    #[cfg(target_arch = "x86_64")]
    pub fn with(set: InstructionSet) -> Option<Self> {
        let best = Level::new();
        let level = match set {
            InstructionSet::Portable => Some(best.as_sse4_2().map_or(best, Simd::level)),
            InstructionSet::Avx2 => best.as_avx2().map(Simd::level),
            InstructionSet::Avx512 => best.as_avx512().map(Simd::level),
        };
        level.map(Self)
    }

    /// `None` if this processor lacks `set`.
    #[cfg(not(target_arch = "x86_64"))]
    pub fn with(set: InstructionSet) -> Option<Self> {
        (set == InstructionSet::Portable).then_some(Self(Level::baseline()))
    }

    /// Every set that this processor supports, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        NAMED_SETS
            .into_iter()
            .filter_map(|(_, set)| Self::with(set))
    }

    /// The set that `PEGLAB_SIMD` names, or else the fastest.
    pub fn chosen() -> Result<Self> {
        static CHOSEN: OnceLock<Result<Cpu>> = OnceLock::new();
        CHOSEN.get_or_init(Self::from_environment).clone()
    }

    fn from_environment() -> Result<Self> {
        let value = std::env::var_os("PEGLAB_SIMD").unwrap_or_default();
        let name = value.to_string_lossy();
        if matches!(input::fold(&name).as_str(), "" | "auto") {
            let fastest = Self::available().last();
            return Ok(fastest.unwrap_or(Self(Level::baseline())));
        }
        let set = input::choose("PEGLAB_SIMD value", &name, &NAMED_SETS)?;
        Self::with(set).ok_or_else(|| {
            let message =
                format!("PEGLAB_SIMD is `{name}`, but this processor lacks those instructions");
            Error::input(message).help("unset PEGLAB_SIMD, and the best that it has will be used")
        })
    }

    /// For [`fearless_simd::dispatch`], in the few loops whose instructions the compiler does not
    /// find by itself.
    #[inline(always)]
    pub fn level(self) -> Level {
        self.0
    }

    /// Runs `work` compiled for this set. Only what is inlined into it gains, so the closure and
    /// the hot functions below it must be `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(simd) => simd.vectorize(work),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(simd) => simd.vectorize(work),
            _ => work(),
        }
    }
}

/// Asks for so `many` of the `values` from the `first` on to be brought into the cache, and does not wait
/// for them. They need not be there.
#[inline(always)]
pub fn prefetch<T>(values: &[T], first: usize, many: usize) {
    const CACHE_LINE: usize = 64;
    let start = values.as_ptr().wrapping_add(first).cast::<i8>();
    for line in 0..(many * size_of::<T>()).div_ceil(CACHE_LINE) {
        let _address = start.wrapping_add(line * CACHE_LINE);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every such processor has the instruction, and it cannot fault at any address.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch(_address, _MM_HINT_T0);
        }
    }
}
