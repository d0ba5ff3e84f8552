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
use crate::formula::features::Count;
use crate::formula::program::{Binary, Program, Register, Step, Unary, Width};

/// Lines that a step is done for at once.
pub const LINES: usize = 8;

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

/// The registers of the narrower stages, which have run before.
#[derive(Clone, Copy, Default)]
pub struct Narrower<'a> {
    pub bytes: &'a [Block<i8>],
    pub shorts: &'a [Block<i16>],
}

/// The steps of a program that have one width.
#[derive(Default)]
pub struct Stage<W> {
    shared: Vec<Pass<W>>,
    by_line: Vec<Pass<W>>,
    pub blocks: Vec<Block<W>>,
}

/// What fills one register. A sum takes in its neighbours, which spares a pass over the rows for each.
struct Pass<W> {
    register: Register,
    step: Step<W>,
    /// More terms of a sum, which are read straight from their bytes.
    counts: Vec<(W, Count)>,
    /// And those that are read from the stage of bytes, which spares widening them first.
    bytes: Vec<(W, Register)>,
    /// What is done to a sum before it is stored.
    then: Option<Unary>,
    /// Whether it widens a byte.
    reads_bytes: bool,
    /// Whether it is a product whose second factor is 0 or 1.
    is_by_truth: bool,
}

impl<W: Word> Pass<W> {
    /// For the step with this `register`.
    fn new(program: &Program, register: Register) -> Self {
        let mut pass = Self {
            register,
            step: program.steps[register].map(W::of_long),
            counts: Vec::new(),
            then: None,
            bytes: Vec::new(),
            reads_bytes: false,
            is_by_truth: false,
        };
        if let Step::Binary(Binary::Multiply, factors) = &mut pass.step {
            let is_truth = |&factor: &Register| {
                matches!(
                    program.steps[factor],
                    Step::SamePeg | Step::Unary(Unary::IsPositive | Unary::IsZero, _)
                )
            };
            if is_truth(&factors[0]) {
                factors.reverse();
            }
            pass.is_by_truth = is_truth(&factors[1]);
        }
        if let Step::Widen(operand) = pass.step {
            pass.reads_bytes = program.widths[operand] == Width::I8;
        }
        if let Step::Unary(operation, operand) = pass.step
            && let sum @ Step::Sum { .. } = &program.steps[operand]
        {
            pass.step = sum.map(W::of_long);
            pass.then = Some(operation);
        }
        if let Step::Sum { terms, .. } = &mut pass.step {
            terms.retain(|&(weight, term)| {
                let source = match program.steps[term] {
                    Step::Widen(operand) => operand,
                    _ => term,
                };
                match program.steps[source] {
                    Step::Count(count) => pass.counts.push((weight, count)),
                    _ if source != term && program.widths[source] == Width::I8 => {
                        pass.bytes.push((weight, source));
                    }
                    _ => return true,
                }
                false
            });
        }
        pass
    }

    /// The registers that it reads.
    fn operands(&mut self) -> impl Iterator<Item = Register> {
        let of_step = self.step.operands().into_iter().map(|own| *own);
        of_step.chain(self.bytes.iter().map(|&(_, own)| own))
    }
}

impl<W: Word> Stage<W> {
    /// For the steps of this `width`, and with none for no step.
    pub fn new(program: &Program, width: Option<Width>) -> Self {
        let takes = |register: Register| Some(program.widths[register]) == width;
        if !(0..program.steps.len()).any(takes) {
            return Self::default();
        }
        let mut passes = Vec::new();
        let mut is_shared: Vec<bool> = Vec::new();
        for register in 0..program.steps.len() {
            let mut pass = Pass::<W>::new(program, register);
            let reads_the_line = match &pass.step {
                Step::Count(_) | Step::SamePeg | Step::Measure(_) => true,
                Step::Sum { by_jump, .. } => by_jump.iter().any(|own| *own != by_jump[0]),
                _ => false,
            };
            let reads_shared = pass.operands().all(|own| is_shared[own]);
            is_shared.push(reads_shared && !reads_the_line && pass.counts.is_empty());
            passes.push(pass);
        }
        // Going backwards, a pass is known to be needed before it is met.
        let mut is_read = vec![false; passes.len()];
        program.outputs.iter().for_each(|&own| is_read[own] = true);
        for pass in passes.iter_mut().rev() {
            if is_read[pass.register] {
                pass.operands().for_each(|own| is_read[own] = true);
            }
        }
        passes.retain(|pass| is_read[pass.register] && takes(pass.register));

        let registers = passes.last().map_or(0, |last| last.register + 1);
        let (shared, by_line) = passes.into_iter().partition(|own| is_shared[own.register]);
        Self {
            shared,
            by_line,
            blocks: vec![[Row::splat(W::default()); LINES]; registers],
        }
    }

    /// Runs the steps for up to [`LINES`] `lines`, or with none the shared steps.
    #[inline(always)]
    pub fn run(
        &mut self,
        cpu: Cpu,
        facts: &Facts<'_>,
        lines: Option<&[usize]>,
        narrower: &Narrower<'_>,
    ) {
        let steps = match lines {
            Some(_) => &self.by_line,
            None => &self.shared,
        };
        if !steps.is_empty() && !facts.positions.live.is_empty() {
            let lines = lines.unwrap_or(&[0; LINES]);
            Self::run_steps(cpu, steps, &mut self.blocks, narrower, facts, lines);
        }
    }

    #[inline(never)]
    fn run_steps(
        cpu: Cpu,
        steps: &[Pass<W>],
        blocks: &mut [Block<W>],
        narrower: &Narrower<'_>,
        facts: &Facts<'_>,
        lines: &[usize],
    ) {
        cpu.run(
            #[inline(always)]
            || {
                for pass in steps {
                    let (done, rest) = blocks.split_at_mut(pass.register);
                    run(pass, &mut rest[0], done, narrower, *facts, lines);
                }
            },
        );
    }
}

#[inline(always)]
fn run<W: Word>(
    pass: &Pass<W>,
    block: &mut Block<W>,
    done: &[Block<W>],
    narrower: &Narrower<'_>,
    facts: Facts<'_>,
    lines: &[usize],
) {
    let block = &mut block[..lines.len()];
    let slots = block.iter_mut().zip(lines.iter().copied());
    match pass.step {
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
                let mut sum = Row::splat(forward);
                if backward != forward {
                    let is_backward = &facts.positions.pegs[facts.geometry.lines[line].last];
                    sum = Row::of(|game| W::either(is_backward[game], backward, forward));
                }
                for &(weight, term) in terms {
                    let term = &done[term][slot];
                    add_times(&mut sum, weight, |game| term[game]);
                }
                for &(weight, count) in &pass.counts {
                    let changes = &facts.changes.by_count[count as usize][line];
                    add_times(&mut sum, weight, |game| W::from(changes[game] as i8));
                }
                if size_of::<W>() > 1 {
                    for &(weight, term) in &pass.bytes {
                        let term = &narrower.bytes[term][slot];
                        add_times(&mut sum, weight, |game| W::from(term[game]));
                    }
                }
                match pass.then {
                    Some(operation) => unary(row, operation, &sum),
                    None => *row = sum,
                }
            }
        }
        Step::Unary(operation, operand) => {
            for (row, operand) in block.iter_mut().zip(&done[operand]) {
                unary(row, operation, operand);
            }
        }
        Step::Binary(operation, [one, other]) => {
            let operands = [&done[one], &done[other]];
            match operation {
                // Vectors multiply bytes slowly.
                Binary::Multiply if size_of::<W>() == 1 && pass.is_by_truth => {
                    each(block, operands, |[one, truth]| one.times_truth(truth));
                }
                Binary::Multiply => each(block, operands, |[one, other]| one.times(other)),
                Binary::Max => each(block, operands, |[one, other]| one.greater(other)),
                Binary::Quotient(_) => each(block, operands, |[one, other]| one.quotient(other)),
            }
        }
        // As arithmetic, since the compiler would make a choice into a gather.
        Step::Select([test, yes, no]) => {
            let operands = [&done[test], &done[yes], &done[no]];
            each(block, operands, |[test, yes, no]| {
                no.plus(yes.minus(no).times_truth(test))
            });
        }
        Step::Widen(operand) => {
            if pass.reads_bytes {
                each(block, [&narrower.bytes[operand]], |[own]| W::from(own));
            } else if size_of::<W>() > size_of::<i16>() {
                each(block, [&narrower.shorts[operand]], |[own]| {
                    W::of(own.into())
                });
            }
        }
    }
}

/// Vectors multiply bytes slowly, so there the commonest weights are told apart.
#[inline(always)]
fn add_times<W: Word>(sum: &mut Row<W>, weight: W, term: impl Fn(usize) -> W) {
    let is_byte = size_of::<W>() == 1;
    if is_byte && weight == W::of(1) {
        sum.update(|sum, game| sum.plus(term(game)));
    } else if is_byte && weight == W::of(-1) {
        sum.update(|sum, game| sum.minus(term(game)));
    } else {
        sum.update(|sum, game| sum.plus(weight.times(term(game))));
    }
}

#[inline(always)]
fn truth<W: Word>(is_true: bool) -> W {
    W::either(mask(is_true), W::of(1), W::default())
}

#[inline(always)]
fn unary<W: Word>(row: &mut Row<W>, operation: Unary, own: &Row<W>) {
    let zero = W::default();
    *row = match operation {
        Unary::IsPositive => Row::of(|game| truth(own[game] > zero)),
        Unary::IsZero => Row::of(|game| truth(own[game] == zero)),
        Unary::Abs => Row::of(|game| own[game].greater(zero.minus(own[game]))),
        Unary::High(bits) => Row::of(|game| own[game].high(bits)),
    };
}

/// Sets each value of `block` to the `operation` of those in the same place of the `operands`.
#[inline(always)]
fn each<W: Word, V: Word, const N: usize>(
    block: &mut [Row<W>],
    operands: [&Block<V>; N],
    operation: impl Fn([V; N]) -> W,
) {
    for (slot, row) in (0..LINES).zip(block) {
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
