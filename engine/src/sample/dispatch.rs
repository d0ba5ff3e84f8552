//! Choosing the lanes at run time.

use super::lanes::Lanes;
use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Avx512};
use crate::cpu::{Cpu, InstructionSet};

/// Something that can do some work in any lanes. It stands in for a closure, which cannot be generic.
pub trait WorkInLanes<Work> {
    fn work_in<L: Lanes>(&self, lanes: L, work: Work);

    /// Does the `work` in the lanes that `cpu` has.
    fn work_on(&self, cpu: Cpu, work: Work) {
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = Avx512::new(cpu) {
            return self.work_in(lanes, work);
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = Avx2::new(cpu) {
            return self.work_in(lanes, work);
        }
        debug_assert_eq!(cpu.instruction_set(), InstructionSet::Portable);
        self.work_in(Portable, work);
    }
}
