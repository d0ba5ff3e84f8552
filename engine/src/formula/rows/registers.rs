//! A program's steps as loops over rows, in one kind of word.

use super::changes::Changes;
use super::geometry::Geometry;
use super::measures::Measure;
use super::positions::Positions;
use super::row::{Mask, Row, mask};
use super::word::Word;
use crate::cpu::Cpu;
use crate::formula::program::{Binary, Gap, Program, Step, Unary};

/// All that the steps read.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub geometry: &'a Geometry,
    pub positions: &'a Positions,
    pub changes: &'a Changes,
    /// By feature, for those that are measured.
    pub measures: &'a [Option<Measure<'a>>],
}

/// [`Registers`] of any word.
pub trait Machine {
    /// Scores the legal lines, and sets `best` to those with the highest keys.
    fn rank(&mut self, facts: Facts<'_>, best: &mut [Row<Mask>]);

    /// Numbers in the same order as the highest keys of a game that has a move.
    fn best_keys(&self, game: usize, keys: &mut [i128]);

    /// As [`Program::gap`], for each of the `jumps` of a game beside one along the line `best`.
    fn gaps(&self, game: usize, best: usize, jumps: &[u16], gaps: &mut [f64]);

    /// Roughly, the gap of a line in each game times the program's decay.
    fn exponents(&self, line: usize, exponents: &mut Row<f32>);
}

pub struct Registers<'a, W> {
    program: &'a Program,
    cpu: Cpu,
    steps: Vec<Step<W>>,
    /// One for each step.
    rows: Vec<Row<W>>,
    /// By output, and then by line.
    outputs: Vec<Vec<Row<W>>>,
    /// By key.
    highest: Vec<Row<W>>,
}

impl<'a, W: Word> Registers<'a, W> {
    pub fn new(program: &'a Program, cpu: Cpu) -> Self {
        let steps = program.steps.iter();
        let by_line = |_| Row::table(program.board.lines().count());
        Self {
            program,
            cpu,
            steps: steps.map(|step| step.map(W::of_long)).collect(),
            rows: Row::table(program.steps.len()),
            outputs: program.outputs.iter().map(by_line).collect(),
            highest: Row::table(program.keys),
        }
    }

    /// Runs the steps that are the same for every line.
    #[inline(always)]
    fn find_bases(&mut self, facts: Facts<'_>) {
        let zero = W::default();
        for (step, row) in self.steps.iter().zip(&mut self.rows) {
            let Step::Base { by_hole, by_count } = step else {
                continue;
            };
            let mut sum = Row::splat(zero);
            for (&value, pegs) in by_hole.iter().zip(&facts.positions.pegs) {
                if value != zero {
                    sum.update(|sum, game| sum.minus(value.times(W::from(pegs[game] as i8))));
                }
            }
            for (&weight, offsets) in by_count.iter().zip(&facts.changes.before) {
                if weight != zero {
                    sum.update(|sum, game| sum.plus(weight.times(W::of(offsets[game].into()))));
                }
            }
            *row = sum;
        }
    }

    /// Runs the other steps for the line with this `index`.
    #[inline(always)]
    fn score(&mut self, facts: Facts<'_>, index: usize) {
        let line = &facts.geometry.lines[index];
        let is_backward = &facts.positions.pegs[line.last];
        let zero = W::default();
        for (place, step) in self.steps.iter().enumerate() {
            let (done, rest) = self.rows.split_at_mut(place);
            let row = &mut rest[0];
            match *step {
                Step::Base { .. } => {}
                Step::Count(count) => {
                    let changes = &facts.changes.by_count[count as usize][index];
                    row.set(|game| W::from(changes[game] as i8));
                }
                Step::SamePeg => {
                    // The peg that has landed is at no end of a legal line but the one that jumps.
                    let landings = &facts.positions.landings;
                    let is_in = |hole: usize, game: usize| landings[game] == hole as u8;
                    row.set(|game| {
                        W::from(i8::from(is_in(line.first, game) | is_in(line.last, game)))
                    });
                }
                Step::Measure(feature) => {
                    let measure = facts.measures[feature].as_ref();
                    let values = &measure.expect("it is measured").by_line[index];
                    row.set(|game| W::of(values[game]));
                }
                Step::Sum {
                    ref by_jump,
                    ref terms,
                } => {
                    let [forward, backward] = [by_jump[2 * index], by_jump[2 * index + 1]];
                    if forward == backward {
                        row.set(|_| forward);
                    } else {
                        row.set(|game| either(is_backward[game] != 0, backward, forward));
                    }
                    for &(weight, term) in terms {
                        let term = &done[term];
                        row.update(|sum, game| sum.plus(weight.times(term[game])));
                    }
                }
                Step::Unary(operation, operand) => unary(row, operation, &done[operand]),
                Step::Binary(operation, [one, other]) => {
                    binary(row, operation, &done[one], &done[other]);
                }
                Step::Select([test, yes, no]) => {
                    let (test, yes, no) = (&done[test], &done[yes], &done[no]);
                    row.set(|game| either(test[game] != zero, yes[game], no[game]));
                }
            }
        }
        for (by_line, &register) in self.outputs.iter_mut().zip(&self.program.outputs) {
            let values = &self.rows[register];
            by_line[index].set(|game| values[game]);
        }
    }

    /// Narrows `best` by each key in turn, among the `live` lines.
    #[inline(always)]
    fn keep_best(&mut self, live: &[usize], best: &mut [Row<Mask>]) {
        for (by_line, highest) in self.outputs.iter().zip(&mut self.highest) {
            let mut most = Row::splat(W::LOWEST);
            for &line in live {
                let (keys, is_kept) = (&by_line[line], &best[line]);
                let key = |game: usize| either(is_kept[game] != 0, keys[game], W::LOWEST);
                most.update(|most, game| key(game).greater(most));
            }
            for &line in live {
                let keys = &by_line[line];
                best[line].update(|is_kept, game| is_kept & mask(keys[game] == most[game]));
            }
            *highest = most;
        }
    }
}

impl<W: Word> Machine for Registers<'_, W> {
    fn rank(&mut self, facts: Facts<'_>, best: &mut [Row<Mask>]) {
        let positions = facts.positions;
        best.copy_from_slice(&positions.legal);
        self.cpu.run(
            #[inline(always)]
            || {
                self.find_bases(facts);
                for &line in &positions.live {
                    self.score(facts, line);
                }
                self.keep_best(&positions.live, best);
            },
        );
    }

    fn best_keys(&self, game: usize, keys: &mut [i128]) {
        for (key, highest) in keys.iter_mut().zip(&self.highest) {
            *key = highest[game].order().into();
        }
    }

    fn gaps(&self, game: usize, best: usize, jumps: &[u16], gaps: &mut [f64]) {
        let outputs =
            |line: usize| move |place: usize| self.outputs[place][line][game].whole().into();
        for (gap, &jump) in gaps.iter_mut().zip(jumps) {
            *gap = self
                .program
                .gap(outputs(usize::from(jump / 2)), outputs(best));
        }
    }

    fn exponents(&self, line: usize, exponents: &mut Row<f32>) {
        let base = match self.program.gap {
            Gap::Digits { bits } => W::of_long(1 << bits),
            Gap::Quotient { .. } => W::default(),
        };
        let decay = self.program.decay;
        self.cpu.run(
            #[inline(always)]
            || {
                let mut gaps = Row::splat(W::default());
                for (by_line, highest) in self.outputs.iter().zip(&self.highest) {
                    let keys = &by_line[line];
                    gaps.update(|gap, game| {
                        // Equal infinities are no way apart.
                        let (own, best) = (keys[game], highest[game]);
                        gap.times(base)
                            .plus(either(own == best, W::default(), best.minus(own)))
                    });
                }
                exponents.set(|game| gaps[game].scaled(decay));
            },
        );
    }
}

#[inline(always)]
fn either<W>(condition: bool, yes: W, no: W) -> W {
    if condition { yes } else { no }
}

#[inline(always)]
fn unary<W: Word>(row: &mut Row<W>, operation: Unary, operand: &Row<W>) {
    let zero = W::default();
    let truth = |is_true: bool| either(is_true, W::of(1), zero);
    match operation {
        Unary::IsPositive => row.set(|game| truth(operand[game] > zero)),
        Unary::IsZero => row.set(|game| truth(operand[game] == zero)),
        Unary::Abs => row.set(|game| operand[game].greater(zero.minus(operand[game]))),
        Unary::High(bits) => row.set(|game| operand[game].high(bits)),
    }
}

#[inline(always)]
fn binary<W: Word>(row: &mut Row<W>, operation: Binary, one: &Row<W>, other: &Row<W>) {
    match operation {
        Binary::Multiply => row.set(|game| one[game].times(other[game])),
        Binary::Max => row.set(|game| one[game].greater(other[game])),
        Binary::Quotient(_) => row.set(|game| one[game].quotient(other[game])),
    }
}
