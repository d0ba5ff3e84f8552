//! Bytes that depend on the jump alone, for every legal move.

use fearless_simd::dispatch;

use super::geometry::Geometry;
use super::positions::Positions;
use super::row::{ByteTable, Row, either};
use crate::cpu::Cpu;

/// One byte for each jump.
pub struct JumpTable {
    /// By line: forward, and backward.
    by_line: Vec<[u8; 2]>,
    /// What was last found.
    pub by_slot: Vec<Row<i8>>,
}

/// Several such. Features that keep a board's symmetries tell few *kinds* of jump apart, and then only
/// the kinds need be packed.
pub enum JumpTables {
    Apart(Vec<JumpTable>),
    ByKind {
        kinds: JumpTable,
        tables: Vec<(ByteTable, Vec<Row<i8>>)>,
    },
}

impl JumpTable {
    pub fn new(geometry: &Geometry, byte_of: impl Fn(usize) -> u8) -> Self {
        let of_line = |line: usize| [byte_of(2 * line), byte_of(2 * line + 1)];
        Self {
            by_line: (0..geometry.lines.len()).map(of_line).collect(),
            by_slot: geometry.by_line(),
        }
    }

    pub fn find(&mut self, cpu: Cpu, geometry: &Geometry, positions: &Positions) {
        cpu.run(
            #[inline(always)]
            || {
                let lines = geometry.lines.iter().zip(&self.by_line);
                for ((line, &[forward, backward]), row) in lines.zip(&mut self.by_slot) {
                    let is_backward = &positions.pegs[line.last];
                    row.fill(|game| either(is_backward[game], backward, forward) as i8);
                }
            },
        );
        positions.slots.pack(cpu, &mut self.by_slot);
    }
}

impl JumpTables {
    pub fn new(geometry: &Geometry, tables: &[Vec<i8>]) -> Self {
        let apart = |own: &Vec<i8>| JumpTable::new(geometry, |jump| own[jump] as u8);
        let by_kind = (tables.len() > 1).then(|| Self::by_kind(geometry, tables));
        by_kind
            .flatten()
            .unwrap_or_else(|| Self::Apart(tables.iter().map(apart).collect()))
    }

    /// `None` if there are more kinds than one look-up can choose among.
    fn by_kind(geometry: &Geometry, tables: &[Vec<i8>]) -> Option<Self> {
        let mut by_kind = vec![(ByteTable::default(), geometry.by_line()); tables.len()];
        // The first jump of each kind.
        let mut examples: Vec<usize> = Vec::new();
        let mut kinds = Vec::new();
        for jump in 0..2 * geometry.lines.len() {
            let is_alike = |&other: &usize| tables.iter().all(|own| own[jump] == own[other]);
            let kind = examples.iter().position(is_alike).unwrap_or(examples.len());
            if kind == examples.len() {
                examples.push(jump);
                for ((entries, _), table) in by_kind.iter_mut().zip(tables) {
                    *entries.get_mut(kind)? = table[jump] as u8;
                }
            }
            kinds.push(kind as u8);
        }
        Some(Self::ByKind {
            kinds: JumpTable::new(geometry, |jump| kinds[jump]),
            tables: by_kind,
        })
    }

    pub fn find(&mut self, cpu: Cpu, geometry: &Geometry, positions: &Positions) {
        match self {
            Self::Apart(tables) => {
                for table in tables {
                    table.find(cpu, geometry, positions);
                }
            }
            Self::ByKind { kinds, tables } => {
                kinds.find(cpu, geometry, positions);
                let kinds = &kinds.by_slot[..positions.slots.count()];
                dispatch!(cpu.level(), simd => for (entries, rows) in tables {
                    for (row, kinds) in rows.iter_mut().zip(kinds) {
                        *row = kinds.unsigned().look_up(simd, entries).signed();
                    }
                });
            }
        }
    }

    /// What was last found in the table with this `index`.
    #[inline]
    pub fn by_slot(&self, index: usize) -> &[Row<i8>] {
        match self {
            Self::Apart(tables) => &tables[index].by_slot,
            Self::ByKind { tables, .. } => &tables[index].1,
        }
    }
}
