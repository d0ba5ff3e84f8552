//! One program, with the room to rank the moves of 128 positions by it.

use super::changes::{Changes, LARGEST_CHANGE, Needs};
use super::geometry::Geometry;
use super::measures::Measures;
use super::positions::Positions;
use super::registers::{Machine, Registers};
use super::row::{Mask, Row};
use super::stage::Facts;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::features::Count;
use crate::formula::program::{Gap, Program, Step, Width};
use crate::limits::Limits;

pub struct Scorer<'a> {
    cpu: Cpu,
    geometry: &'a Geometry,
    changes: Changes,
    measures: Measures<'a>,
    pub machine: Box<dyn Machine + 'a>,
}

impl Program {
    /// Whether a [`Scorer`] can run it. Its numbers may be too long, or its graph too dense.
    pub fn fits_rows(&self) -> bool {
        let fits_a_byte = |step: &Step<i128>| match step {
            Step::Count(count) => count.reach(&self.board) <= LARGEST_CHANGE,
            _ => true,
        };
        self.width.is_some() && self.steps.iter().all(fits_a_byte)
    }

    /// Whether the exponents of a [`Scorer`] are within a millionth of the truth, but for their
    /// rounding to 32 bits.
    pub fn has_close_exponents(&self) -> bool {
        !matches!(self.gap, Gap::Quotient { is_close: false })
    }
}

impl<'a> Scorer<'a> {
    /// `program` must [fit rows](Program::fits_rows).
    pub fn new(program: &'a Program, geometry: &'a Geometry, cpu: Cpu) -> Self {
        let mut needs = Needs::default();
        let mut measured = vec![None; program.features.len()];
        for step in &program.steps {
            match *step {
                Step::Count(count) => needs.changes[count as usize] = true,
                Step::Base { by_count, .. } => {
                    for count in Count::ALL {
                        needs.values[count as usize] |= by_count[count as usize] != 0;
                    }
                }
                Step::Measure(index) => measured[index] = Some(&program.features[index]),
                _ => {}
            }
        }
        let machine: Box<dyn Machine> = match program.width.expect("it fits rows") {
            Width::I8 => Box::new(Registers::<i8>::new(program, cpu)),
            Width::I16 => Box::new(Registers::<i16>::new(program, cpu)),
            Width::I32 => Box::new(Registers::<i32>::new(program, cpu)),
            Width::F64 => Box::new(Registers::<f64>::new(program, cpu)),
        };
        Self {
            cpu,
            geometry,
            changes: Changes::new(geometry, needs),
            measures: Measures::new(&program.board, geometry, &measured),
            machine,
        }
    }

    /// Sets `best`, by line, to the legal moves of `positions` that have the highest keys.
    pub fn rank(
        &mut self,
        positions: &Positions,
        best: &mut [Row<Mask>],
        limits: &Limits,
    ) -> Result<()> {
        self.changes.find(self.cpu, self.geometry, positions);
        if !self.measures.is_empty() {
            self.measures.find(self.cpu, positions, limits)?;
        }
        let facts = Facts {
            geometry: self.geometry,
            positions,
            changes: &self.changes,
            measures: &self.measures,
        };
        self.machine.rank(facts, best);
        Ok(())
    }
}
