//! Which jump each slot holds, for engines that follow every move.

use fearless_simd::prelude::*;

use super::game_set::GameSet;
use super::geometry::{Geometry, OCTET};
use super::positions::Positions;
use super::row::{ByteTable, Mask, Row, mask};
use super::tables::JumpTable;
use crate::cpu::Cpu;

/// The jumps along the lines of an octet.
const IN_OCTET: usize = 2 * OCTET;

/// All that it tells is of the positions that it last found them in.
pub struct Jumps {
    /// The octet of each one's line, and its place among the jumps of that octet.
    octets: JumpTable,
    places: JumpTable,
}

impl Jumps {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            octets: JumpTable::new(geometry, |jump| (jump / IN_OCTET) as u8),
            places: JumpTable::new(geometry, |jump| (jump % IN_OCTET) as u8),
        }
    }

    pub fn find(&mut self, cpu: Cpu, geometry: &Geometry, positions: &Positions) {
        self.octets.find(cpu, geometry, positions);
        self.places.find(cpu, geometry, positions);
    }

    /// The index of the jump in a `slot` that a `game` fills.
    #[inline(always)]
    pub fn get(&self, slot: usize, game: usize) -> usize {
        let byte = |table: &JumpTable| usize::from(table.by_slot[slot][game] as u8);
        byte(&self.octets) * IN_OCTET + byte(&self.places)
    }

    /// Sets `by_line` to the games that have a move along it among the `marked` slots.
    #[inline(always)]
    pub fn unpack(&self, simd: impl Simd, marked: &[Row<Mask>], by_line: &mut [GameSet]) {
        let bit_of_line: ByteTable = std::array::from_fn(|jump| 1 << (jump / 2));
        for (octet, sets) in (0..i8::MAX).zip(by_line.chunks_mut(OCTET)) {
            let mut lines = Row::<u8>::splat(0);
            let jumps = self.octets.by_slot.iter().zip(&self.places.by_slot);
            for (is_marked, (octets, places)) in marked.iter().zip(jumps) {
                let bits = places.unsigned().look_up(simd, &bit_of_line);
                let is_here = |game: usize| is_marked[game] & mask(octets[game] == octet);
                lines.update(|own, game| own | (bits[game] & is_here(game)));
            }
            for (line, set) in sets.iter_mut().enumerate() {
                *set = GameSet::of(simd, &Row::of(|game| mask(lines[game] & (1 << line) != 0)));
            }
        }
    }
}
