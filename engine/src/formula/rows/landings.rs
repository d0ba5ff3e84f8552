//! The features of the last move: `same_peg` and `from_last`.
//!
//! For the second, each game looks its landing up in a table, which vectors cannot do for it. So an entry has the steps
//! to four holes, and vectors take those apart.

use super::digits::Digits;
use super::geometry::Geometry;
use super::positions::Positions;
use super::row::{Row, either};
use super::tables::JumpTable;
use crate::cpu::Cpu;
use crate::game::{Board, Hole};

const HOLES_AT_ONCE: usize = size_of::<u32>();
/// Every byte has an entry, so that the one for no landing needs no test. Its steps are 0.
const LANDINGS: usize = 1 << u8::BITS;

pub struct Landings {
    /// For each four holes and then by landing, a byte of steps to each.
    tables: Vec<[u32; LANDINGS]>,
    /// By hole, the steps to it in each game.
    steps: Vec<Row<u8>>,
}

/// The hole that each jump is from.
pub struct SamePeg(JumpTable);

impl Landings {
    pub fn new(board: &Board) -> Self {
        let mut tables = vec![[0; LANDINGS]; board.size().div_ceil(HOLES_AT_ONCE)];
        for hole in 0..board.size() {
            let (table, byte) = (&mut tables[hole / HOLES_AT_ONCE], hole % HOLES_AT_ONCE);
            for landing in board.holes() {
                let steps = board.steps().between(landing, Hole::at(hole)) as u32;
                table[landing.index()] |= steps << (u8::BITS * byte as u32);
            }
        }
        Self {
            tables,
            steps: Row::table(board.size()),
        }
    }

    #[inline(always)]
    pub fn find(&mut self, geometry: &Geometry, positions: &Positions, values: &mut Digits) {
        for (table, rows) in self.tables.iter().zip(self.steps.chunks_mut(HOLES_AT_ONCE)) {
            let mut entries = Row::of(|game| table[usize::from(positions.landings[game])]);
            for row in rows {
                row.set(|game| entries[game] as u8);
                entries.update(|entry, _| entry >> u8::BITS);
            }
        }
        for index in positions.live() {
            let line = &geometry.lines[index];
            let (first, last) = (&self.steps[line.first], &self.steps[line.last]);
            let is_backward = &positions.pegs[line.last];
            let steps = Row::of(|game| either(is_backward[game], last[game], first[game]));
            values.set_line(index, &steps);
        }
    }
}

impl SamePeg {
    pub fn new(board: &Board, geometry: &Geometry) -> Self {
        Self(JumpTable::new(geometry, |jump| {
            board.jumps()[jump].from.index() as u8
        }))
    }

    /// This must come before [`Self::find`] whenever more than the landings have changed.
    pub fn find_origins(&mut self, cpu: Cpu, geometry: &Geometry, positions: &Positions) {
        self.0.find(cpu, geometry, positions);
    }

    pub fn find(&self, cpu: Cpu, positions: &Positions, values: &mut Digits) {
        let origins = &self.0.by_slot[..positions.slots.count()];
        cpu.run(
            #[inline(always)]
            || {
                let landings = positions.landings;
                for (row, origins) in values.0[0].iter_mut().zip(origins) {
                    row.fill(|game| (origins[game] as u8 == landings[game]).into());
                }
            },
        );
    }
}
