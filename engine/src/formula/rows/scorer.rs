//! One program, with the room to rank the moves of 128 positions by it.

use super::by_line::ByLine;
use super::changes::{Changes, LARGEST_CHANGE, Needs};
use super::geometry::Geometry;
use super::machine::{Demands, Facts, Machine};
use super::measures::Measures;
use super::packed::Packed;
use super::pass::Reach;
use super::positions::Positions;
use super::row::{Mask, Row};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::features::Count;
use crate::formula::program::{Program, Step, Width};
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
        let fits_a_byte = |step: &Step| match step {
            Step::Count(count) => count.reach(&self.board) <= LARGEST_CHANGE,
            _ => true,
        };
        self.width.is_some() && self.steps.iter().all(fits_a_byte)
    }
}

impl<'a> Scorer<'a> {
    /// `program` must [fit rows](Program::fits_rows).
    pub fn new(program: &'a Program, geometry: &'a Geometry, demands: Demands, cpu: Cpu) -> Self {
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
        let width = program.width.expect("it fits rows");
        let needs_floats = demands.has_exact_gaps && program.widest_gap > Some(u16::MAX.into());
        let machine: Box<dyn Machine> = match width {
            Width::I8 => Box::new(ByLine::<i8>::new(program, width, demands, cpu)),
            Width::I16 => Box::new(ByLine::<i16>::new(program, width, demands, cpu)),
            Width::I32 if !needs_floats => {
                Box::new(ByLine::<i32>::new(program, width, demands, cpu))
            }
            Width::I32 | Width::F64 => Box::new(Packed::new(program, demands, cpu)),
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
        self.measures.find(self.cpu, positions, limits)?;
        self.run(positions, Reach::Move, best);
        Ok(())
    }

    /// The same, for the positions that it last ranked with other landings. It must
    /// [be able to](Demands::ranks_again).
    pub fn rank_again(&mut self, positions: &Positions, best: &mut [Row<Mask>]) {
        self.measures.find_landings(self.cpu, positions);
        self.run(positions, Reach::LastMove, best);
    }

    fn run(&mut self, positions: &Positions, change: Reach, best: &mut [Row<Mask>]) {
        let facts = Facts {
            geometry: self.geometry,
            positions,
            changes: &self.changes,
            measures: &self.measures,
            change,
        };
        self.machine.rank(facts, best);
    }
}
