//! Running a program's stages, the narrowest first, and comparing the keys that they give.

use super::positions::Positions;
use super::row::{Mask, Row, mask};
use super::stage::{Facts, LINES, Narrower, Stage};
use super::word::Word;
use crate::cpu::Cpu;
use crate::formula::program::{Gap, Program, Width};

/// [`Registers`] of any word.
pub trait Machine {
    /// Scores the legal lines, and sets `best` to those with the highest keys.
    fn rank(&mut self, facts: Facts<'_>, best: &mut [Row<Mask>]);

    /// For each game that has a move, a number in the same order as this `key` of its best lines.
    fn highest(&self, key: usize, numbers: &mut Row<i64>);

    /// As [`Program::gap`], for each of the `jumps` of a game beside one along the line `best`.
    fn gaps(&self, game: usize, best: usize, jumps: &[u16], gaps: &mut [f64]);

    /// By line, the gap in each game, for a program that has a [widest](Program::widest_gap).
    fn whole_gaps(&self, gaps: &mut [Row<u16>]);

    /// Roughly, the gap of a line in each game times the program's decay.
    fn exponents(&self, line: usize, exponents: &mut Row<f32>);
}

pub struct Registers<'a, W> {
    program: &'a Program,
    cpu: Cpu,
    /// Each of these two is empty unless `W` is wider.
    bytes: Stage<i8>,
    shorts: Stage<i16>,
    wide: Stage<W>,
    /// By output, and then by line.
    outputs: Vec<Vec<Row<W>>>,
    /// By key.
    highest: Vec<Row<W>>,
}

impl<'a, W: Word> Registers<'a, W> {
    pub fn new(program: &'a Program, cpu: Cpu) -> Self {
        let by_line = |_| Row::table(program.board.lines().count());
        let if_narrower = |width| Some(width).filter(|&own| Some(own) < program.width);
        Self {
            program,
            cpu,
            bytes: Stage::new(program, if_narrower(Width::I8)),
            shorts: Stage::new(program, if_narrower(Width::I16)),
            wide: Stage::new(program, program.width),
            outputs: program.outputs.iter().map(by_line).collect(),
            highest: Row::table(program.keys),
        }
    }

    /// Runs the steps for these `lines`, or with none the steps that all lines share.
    #[inline(always)]
    fn run(&mut self, facts: &Facts<'_>, lines: Option<&[usize]>) {
        let mut narrower = Narrower::default();
        self.bytes.run(self.cpu, facts, lines, &narrower);
        narrower.bytes = &self.bytes.blocks;
        self.shorts.run(self.cpu, facts, lines, &narrower);
        narrower.shorts = &self.shorts.blocks;
        self.wide.run(self.cpu, facts, lines, &narrower);
    }

    /// Keeps the outputs that have just been found for `lines`, and the highest first key so far.
    #[inline(always)]
    fn keep_outputs(&mut self, lines: &[usize], legal: &[Row<Mask>]) {
        let outputs = self.outputs.iter_mut().zip(&self.program.outputs);
        for (place, (by_line, &register)) in outputs.enumerate() {
            let mut most = self.highest[0];
            for (&line, row) in lines.iter().zip(&self.wide.blocks[register]) {
                let is_legal = &legal[line];
                let keys = Row::of(|game| W::either(is_legal[game], row[game], W::LOWEST));
                most.update(|most, game| keys[game].greater(most));
                by_line[line] = keys;
            }
            if place == 0 {
                self.highest[0] = most;
            }
        }
    }

    /// Sets `best` to the legal lines, narrowed by each key in turn.
    #[inline(always)]
    fn keep_best(&mut self, positions: &Positions, best: &mut [Row<Mask>]) {
        let mut by_key = self.outputs.iter().zip(&mut self.highest);
        let Some((by_line, &mut most)) = by_key.next() else {
            return best.copy_from_slice(&positions.legal);
        };
        for ((best, is_legal), keys) in best.iter_mut().zip(&positions.legal).zip(by_line) {
            *best = Row::of(|game| is_legal[game] & mask(keys[game] == most[game]));
        }
        let live = &positions.live;
        for (by_line, highest) in by_key {
            let mut most = Row::splat(W::LOWEST);
            for &line in live {
                let (keys, is_kept) = (&by_line[line], &best[line]);
                let key = |game: usize| W::either(is_kept[game], keys[game], W::LOWEST);
                most.update(|most, game| key(game).greater(most));
            }
            for &line in live {
                let keys = &by_line[line];
                let is_highest = Row::of(|game| mask(keys[game] == most[game]));
                best[line].update(|is_kept, game| is_kept & is_highest[game]);
            }
            *highest = most;
        }
    }
}

impl<W: Word> Machine for Registers<'_, W> {
    fn rank(&mut self, facts: Facts<'_>, best: &mut [Row<Mask>]) {
        let positions = facts.positions;
        self.highest.fill(Row::splat(W::LOWEST));
        self.run(&facts, None);
        for lines in positions.live.chunks(LINES) {
            self.run(&facts, Some(lines));
            self.cpu.run(
                #[inline(always)]
                || self.keep_outputs(lines, &positions.legal),
            );
        }
        self.cpu.run(
            #[inline(always)]
            || self.keep_best(positions, best),
        );
    }

    fn highest(&self, key: usize, numbers: &mut Row<i64>) {
        let highest = &self.highest[key];
        numbers.set(|game| highest[game].order());
    }

    fn gaps(&self, game: usize, best: usize, jumps: &[u16], gaps: &mut [f64]) {
        let lines = jumps.iter().map(|&jump| usize::from(jump / 2));
        if let [by_line] = &self.outputs[..] {
            let highest = by_line[best][game].whole();
            for (gap, line) in gaps.iter_mut().zip(lines) {
                *gap = (highest - by_line[line][game].whole()) as f64;
            }
            return;
        }
        let outputs =
            |line: usize| move |place: usize| self.outputs[place][line][game].whole().into();
        for (gap, line) in gaps.iter_mut().zip(lines) {
            *gap = self.program.gap(outputs(line), outputs(best));
        }
    }

    fn whole_gaps(&self, gaps: &mut [Row<u16>]) {
        let highest = &self.highest[0];
        self.cpu.run(
            #[inline(always)]
            || {
                for (gaps, keys) in gaps.iter_mut().zip(&self.outputs[0]) {
                    let low_bits = |key: W| key.whole() as u16;
                    *gaps =
                        Row::of(|game| low_bits(highest[game]).wrapping_sub(low_bits(keys[game])));
                }
            },
        );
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
                        gap.times(base).plus(W::either(
                            mask(own == best),
                            W::default(),
                            best.minus(own),
                        ))
                    });
                }
                exponents.set(|game| gaps[game].scaled(decay));
            },
        );
    }
}
