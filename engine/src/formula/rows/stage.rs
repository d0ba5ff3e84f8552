//! A program's steps as loops over rows, in one kind of word.
//!
//! Each step is done for a few lines at once, so that choosing it costs little beside doing it, and
//! all the registers still stay in the first cache. Steps that are the same for every line, as those
//! of `pegs > 12` are, are done only once.

use super::changes::Changes;
use super::geometry::Geometry;
use super::measures::Measures;
use super::positions::Positions;
use super::row::{Row, mask};
use super::word::Word;
use crate::cpu::Cpu;
use crate::formula::program::{Binary, Program, Register, Step, Unary};

/// Lines that a step is done for at once.
pub const LINES: usize = 4;

/// One register.
pub type Block<W> = [Row<W>; LINES];

/// All that the steps read.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub geometry: &'a Geometry,
    pub positions: &'a Positions,
    pub changes: &'a Changes,
    pub measures: &'a Measures<'a>,
}

/// Some of a program's steps, each with the register that it fills.
pub struct Stage<W> {
    shared: Vec<(Register, Step<W>)>,
    by_line: Vec<(Register, Step<W>)>,
    pub blocks: Vec<Block<W>>,
}

impl<W: Word> Stage<W> {
    /// For the steps whose places it `takes`.
    pub fn new(program: &Program, takes: impl Fn(Register) -> bool) -> Self {
        let mut stage = Self {
            shared: Vec::new(),
            by_line: Vec::new(),
            blocks: Vec::new(),
        };
        let mut is_shared: Vec<bool> = Vec::new();
        for (place, step) in program.steps.iter().enumerate() {
            let mut own = step.map(W::of_long);
            let reads_the_line = match step {
                Step::Count(_) | Step::SamePeg | Step::Measure(_) => true,
                Step::Sum { by_jump, .. } => by_jump.iter().any(|own| *own != by_jump[0]),
                _ => false,
            };
            let reads_shared = own.operands().iter().all(|operand| is_shared[**operand]);
            is_shared.push(reads_shared && !reads_the_line);
            if takes(place) {
                stage
                    .blocks
                    .resize(place + 1, [Row::splat(W::default()); LINES]);
                match is_shared[place] {
                    true => stage.shared.push((place, own)),
                    false => stage.by_line.push((place, own)),
                }
            }
        }
        stage
    }

    /// Runs the steps for these `lines`, or with none the shared steps. `narrow` is the stage before.
    pub fn run(
        &mut self,
        cpu: Cpu,
        facts: Facts<'_>,
        lines: Option<[usize; LINES]>,
        narrow: &[Block<i16>],
    ) {
        let steps = if lines.is_some() {
            &self.by_line
        } else {
            &self.shared
        };
        if steps.is_empty() || facts.positions.live.is_empty() {
            return;
        }
        let lines = lines.unwrap_or_default();
        let blocks = &mut self.blocks[..];
        cpu.run(
            #[inline(always)]
            || {
                for (place, step) in steps {
                    let (done, rest) = blocks.split_at_mut(*place);
                    run(step, &mut rest[0], done, narrow, facts, lines);
                }
            },
        );
    }
}

#[inline(always)]
fn run<W: Word>(
    step: &Step<W>,
    block: &mut Block<W>,
    done: &[Block<W>],
    narrow: &[Block<i16>],
    facts: Facts<'_>,
    lines: [usize; LINES],
) {
    let zero = W::default();
    let truth = |is_true: bool| W::either(mask(is_true), W::of(1), zero);
    let slots = block.iter_mut().zip(lines);
    match *step {
        Step::Base {
            ref by_hole,
            by_count,
        } => block.fill(base(by_hole, by_count, facts)),
        Step::Count(count) => {
            let by_line = &facts.changes.by_count[count as usize];
            for (row, line) in slots {
                let changes = &by_line[line];
                *row = Row::of(|game| W::from(changes[game] as i8));
            }
        }
        Step::SamePeg => {
            // If the peg that has landed is at an end of a legal line, it is the one that jumps.
            let landings = &facts.positions.landings;
            for (row, line) in slots {
                let line = &facts.geometry.lines[line];
                let (first, last) = (line.first as u8, line.last as u8);
                *row = Row::of(|game| truth((landings[game] == first) | (landings[game] == last)));
            }
        }
        Step::Measure(feature) => {
            let by_line = facts.measures.by_line(feature);
            for (row, line) in slots {
                let values = &by_line[line];
                *row = Row::of(|game| W::of(values[game]));
            }
        }
        Step::Sum {
            ref by_jump,
            ref terms,
        } => {
            for (slot, (row, line)) in slots.enumerate() {
                let [forward, backward] = [by_jump[2 * line], by_jump[2 * line + 1]];
                let is_backward = &facts.positions.pegs[facts.geometry.lines[line].last];
                let mut sum = Row::splat(forward);
                if backward != forward {
                    sum = Row::of(|game| W::either(is_backward[game], backward, forward));
                }
                for &(weight, term) in terms {
                    let term = &done[term][slot];
                    sum.update(|sum, game| sum.plus(weight.times(term[game])));
                }
                *row = sum;
            }
        }
        Step::Unary(operation, operand) => {
            let operand = [&done[operand]];
            match operation {
                Unary::IsPositive => each(block, operand, |[own]| truth(own > zero)),
                Unary::IsZero => each(block, operand, |[own]| truth(own == zero)),
                Unary::Abs => each(block, operand, |[own]| own.greater(zero.minus(own))),
                Unary::High(bits) => each(block, operand, |[own]| own.high(bits)),
            }
        }
        Step::Binary(operation, [one, other]) => {
            let operands = [&done[one], &done[other]];
            match operation {
                Binary::Multiply => each(block, operands, |[one, other]| one.times(other)),
                Binary::Max => each(block, operands, |[one, other]| one.greater(other)),
                Binary::Quotient(_) => each(block, operands, |[one, other]| one.quotient(other)),
            }
        }
        // As arithmetic, since the compiler would make a choice into a gather.
        Step::Select([test, yes, no]) => {
            let operands = [&done[test], &done[yes], &done[no]];
            each(block, operands, |[test, yes, no]| {
                no.plus(test.times(yes.minus(no)))
            });
        }
        Step::Widen(operand) => each(block, [&narrow[operand]], |[own]| W::of(own.into())),
    }
}

/// Sets each value of `block` to the `operation` of those in the same place of the `operands`.
#[inline(always)]
fn each<W: Word, V: Word, const N: usize>(
    block: &mut Block<W>,
    operands: [&Block<V>; N],
    operation: impl Fn([V; N]) -> W,
) {
    for (slot, row) in block.iter_mut().enumerate() {
        row.set(
            #[inline(always)]
            |game| {
                let mut values = [V::default(); N];
                for index in 0..N {
                    values[index] = operands[index][slot][game];
                }
                operation(values)
            },
        );
    }
}

#[inline(always)]
fn base<W: Word>(by_hole: &[W], by_count: [W; 3], facts: Facts<'_>) -> Row<W> {
    let zero = W::default();
    let mut sum = Row::splat(zero);
    for (&value, pegs) in by_hole.iter().zip(&facts.positions.pegs) {
        if value != zero {
            sum.update(|sum, game| sum.plus(W::either(pegs[game], value, zero)));
        }
    }
    for (&weight, offsets) in by_count.iter().zip(&facts.changes.before) {
        if weight != zero {
            sum.update(|sum, game| sum.plus(weight.times(W::of(offsets[game].into()))));
        }
    }
    sum
}
