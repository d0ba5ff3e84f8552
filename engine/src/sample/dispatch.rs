//! Choosing the lanes at run time.

use super::kernel::Games;
use super::lanes::Lanes;
use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Avx512};
use crate::cpu::{Cpu, InstructionSet};

/// Something that can play games in any lanes. It stands in for a closure, which cannot be generic.
pub trait PlayInLanes {
    fn play_in<L: Lanes>(&self, lanes: L, games: Games<'_>);

    /// Plays `games` in the lanes that `cpu` has.
    fn play_on(&self, cpu: Cpu, games: Games<'_>) {
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = Avx512::new(cpu) {
            return self.play_in(lanes, games);
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = Avx2::new(cpu) {
            return self.play_in(lanes, games);
        }
        debug_assert_eq!(cpu.instruction_set(), InstructionSet::Portable);
        self.play_in(Portable, games);
    }
}
