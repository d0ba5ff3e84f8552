//! Choosing the instruction set at run time.

use std::sync::OnceLock;

use crate::error::{Error, Result};
use crate::input;

/// The instructions that hot code can be compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// Only those that every processor of the target has.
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

impl InstructionSet {
    fn is_supported(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => avx2::is_detected(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => avx512::is_detected(),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx2 | Self::Avx512 => false,
        }
    }
}

/// An instruction set that this processor has been seen to support. Unsafe code relies on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(InstructionSet);

impl Cpu {
    /// `None` if this processor lacks `set`.
    pub fn with(set: InstructionSet) -> Option<Self> {
        if set.is_supported() {
            Some(Self(set))
        } else {
            None
        }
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
            return Ok(fastest.unwrap_or(Self(InstructionSet::Portable)));
        }
        let set = input::choose("PEGLAB_SIMD value", &name, &NAMED_SETS)?;
        Self::with(set).ok_or_else(|| {
            let message =
                format!("PEGLAB_SIMD is `{name}`, but this processor lacks those instructions");
            Error::input(message).help("unset PEGLAB_SIMD, and the best that it has will be used")
        })
    }

    pub fn instruction_set(self) -> InstructionSet {
        self.0
    }

    /// Runs `work` compiled for this set. Only what is inlined into it gains, so the closure and
    /// the hot functions below it must be `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            // SAFETY: a `Cpu` is only made for a set whose features were detected.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { avx2::run(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { avx512::run(work) },
            _ => work(),
        }
    }
}

/// Makes a module that detects an instruction set and runs code compiled for it. One list of
/// features serves both, so that they cannot disagree.
macro_rules! x86_instruction_set {
    ($name:ident: $($feature:tt),+) => {
        #[cfg(target_arch = "x86_64")]
        pub(crate) mod $name {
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

x86_instruction_set!(avx2: "avx2", "bmi1", "bmi2", "popcnt");
x86_instruction_set!(
    avx512: "bmi1", "bmi2", "popcnt",
    "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vpopcntdq"
);
