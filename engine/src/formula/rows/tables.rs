//! Bytes that depend on the jump alone, looked up for every legal move.

use super::row::{ByteTable, Row};
use super::slots::{JUMPS_OF_OCTET, Slots};
use crate::cpu::Cpu;

pub struct JumpTable {
    by_octet: Vec<ByteTable>,
    /// What was last found.
    pub by_slot: Vec<Row<i8>>,
}

impl JumpTable {
    pub fn new(by_jump: &[i8]) -> Self {
        let of_octet =
            |own: &[i8]| std::array::from_fn(|place| own.get(place).map_or(0, |&byte| byte as u8));
        Self {
            by_octet: by_jump.chunks(JUMPS_OF_OCTET).map(of_octet).collect(),
            by_slot: Vec::new(),
        }
    }

    pub fn find(&mut self, cpu: Cpu, slots: &Slots) {
        if self.by_slot.len() < slots.count() {
            self.by_slot.resize(slots.count(), Row::splat(0));
        }
        slots.look_up(cpu, &self.by_octet, &mut self.by_slot);
    }
}
