//! The bytes that the wider stages of a packed machine read. They are worked out by line, and then packed.

use std::ops::Range;

use fearless_simd::dispatch;

use super::lines::Lines;
use super::machine::Facts;
use super::packing::{Column, Packing};
use super::pass::{Input, Reach};
use super::plan::Plan;
use super::row::{GAMES, Row};
use super::stage::{Slots, Stage, by_slot};
use super::word::Word;
use crate::cpu::Cpu;
use crate::formula::program::Width;

pub struct Feed {
    bytes: Stage<i8>,
    slots: usize,
    pub packing: Packing,
    columns: Vec<(Input, Column)>,
    /// The inputs that must be there again after a change of the last move.
    by_landing: Vec<Input>,
}

/// Slots that are rows of packed moves.
pub struct Moves<'a> {
    pub feed: &'a Feed,
    pub rows: Range<usize>,
}

impl Feed {
    /// For a board of so many `lines`, of which it takes so many `slots` at once.
    pub fn new(plan: &Plan, lines: usize, slots: usize) -> Self {
        let packing = Packing::new(lines);
        let mut columns: Vec<(Input, Column)> = Vec::new();
        let mut by_landing = Vec::new();
        for (_, pass) in plan.passes.iter().filter(|own| own.1.width > Width::I8) {
            let Some(input) = pass.work.input() else {
                continue;
            };
            if columns.iter().all(|own| own.0 != input) {
                columns.push((input, packing.column()));
            }
            if pass.reach == Reach::LastMove {
                by_landing.push(input);
            }
        }
        Self {
            bytes: Stage::new(plan, Width::I8, slots),
            slots,
            packing,
            columns,
            by_landing,
        }
    }

    pub fn find(&mut self, cpu: Cpu, facts: &Facts<'_>) {
        if facts.change == Reach::Move {
            self.packing.find(cpu, facts.geometry, facts.positions);
            let slots = Lines::new(facts, &[], &[]);
            self.bytes.run(cpu, Reach::Position, facts, &slots, &[]);
        }
        for lines in facts.positions.live.chunks(self.slots) {
            let slots = Lines::new(facts, lines, &[]);
            self.bytes.run(cpu, facts.change, facts, &slots, &[]);
            let slots = Lines::new(facts, lines, &self.bytes.rooms);
            dispatch!(cpu.level(), simd => {
                for (input, column) in &mut self.columns {
                    if facts.change == Reach::Move || self.by_landing.contains(input) {
                        self.packing.pack(simd, lines, slots.input(*input), column);
                    }
                }
            });
        }
    }
}

impl Slots for Moves<'_> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    fn input<'a>(&'a self, input: Input) -> impl Fn(usize) -> &'a [i8; GAMES] {
        let mut columns = self.feed.columns.iter();
        let (_, column) = columns.find(|own| own.0 == input).expect("it is fed");
        #[inline(always)]
        |slot| column.row(self.rows.start + slot)
    }

    #[inline(always)]
    fn spread<W: Word>(&self, slot: usize, values: &Row<W>, row: &mut Row<W>) {
        let packing = &self.feed.packing;
        packing.by_game(self.rows.start + slot, values, row);
    }

    #[inline(never)]
    fn add_by_jump<W: Word>(&self, to: &[Row<W>], values: &[i64], rows: &mut [Row<W>]) {
        let to = by_slot(to);
        for (slot, row) in rows.iter_mut().enumerate() {
            let (to, jumps) = (to(slot), self.feed.packing.jumps(self.rows.start + slot));
            row.set(|own| to[own].plus(W::of_long(values[usize::from(jumps[own])])));
        }
    }
}
