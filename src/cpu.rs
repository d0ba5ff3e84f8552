//! Choosing the instruction set at run time.

use std::sync::OnceLock;

use crate::error::{Error, Result};
use crate::input;

/// An instruction set that this processor has been seen to support.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(Tier);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Portable,
    Avx2,
    Avx512,
}

const TIERS: [(&str, Tier); 3] = [
    ("off", Tier::Portable),
    ("avx2", Tier::Avx2),
    ("avx512", Tier::Avx512),
];

impl Cpu {
    /// The set that `PEGLAB_SIMD` names, or else the best.
    pub fn chosen() -> Result<Self> {
        static CHOSEN: OnceLock<Result<Cpu>> = OnceLock::new();
        CHOSEN.get_or_init(Self::choose).clone()
    }

    fn choose() -> Result<Self> {
        let name = std::env::var_os("PEGLAB_SIMD")
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if matches!(input::fold(&name).as_str(), "" | "auto") {
            return Ok(Self::available().last().unwrap_or(Self(Tier::Portable)));
        }
        let tier = input::choose("PEGLAB_SIMD value", &name, &TIERS)?;
        Self::available().find(|cpu| cpu.0 == tier).ok_or_else(|| {
            Error::input(format!(
                "PEGLAB_SIMD is `{name}`, but this processor lacks those instructions"
            ))
            .help("unset PEGLAB_SIMD, and the best that it has will be used")
        })
    }

    /// Every set that this processor supports, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        TIERS
            .into_iter()
            .filter(|&(_, tier)| is_supported(tier))
            .map(|(_, tier)| Self(tier))
    }

    pub fn tier(self) -> Tier {
        self.0
    }

    /// Runs `work` compiled for this set. Only what is inlined into it gains, so the closure and
    /// the hot functions below it must be `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            // SAFETY: a `Cpu` is only made for a tier whose features were detected.
            #[cfg(target_arch = "x86_64")]
            Tier::Avx2 => unsafe { avx2::run(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Tier::Avx512 => unsafe { avx512::run(work) },
            _ => work(),
        }
    }
}

fn is_supported(tier: Tier) -> bool {
    match tier {
        #[cfg(target_arch = "x86_64")]
        Tier::Avx2 => avx2::is_detected(),
        #[cfg(target_arch = "x86_64")]
        Tier::Avx512 => avx512::is_detected(),
        _ => tier == Tier::Portable,
    }
}

/// One list of features serves both to detect a tier and to compile for it.
macro_rules! x86_tier {
    ($name:ident: $($feature:tt),+) => {
        #[cfg(target_arch = "x86_64")]
        pub mod $name {
            pub fn is_detected() -> bool {
                $(std::arch::is_x86_feature_detected!($feature))&&+
            }

            $(#[target_feature(enable = $feature)])+
            pub fn run<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
        }
    };
}

x86_tier!(avx2: "avx2", "bmi1", "bmi2", "popcnt");
x86_tier!(avx512: "bmi1", "bmi2", "popcnt", "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vpopcntdq");
