//! The machine for narrow numbers. It scores every line in every game, and masks out the nonsense.

use super::lines::{LINES, Lines};
use super::machine::{AllGaps, Demands, Facts, Machine, find_gaps};
use super::pass::{Reach, Room};
use super::plan::Plan;
use super::positions::Positions;
use super::row::{Mask, Row, mask};
use super::stage::{Stage, by_slot};
use super::word::Word;
use crate::cpu::Cpu;
use crate::formula::program::{Program, Width};

pub struct ByLine<'a, W> {
    program: &'a Program,
    cpu: Cpu,
    slots: usize,
    /// Each of these two is empty unless `W` is wider.
    bytes: Stage<i8>,
    shorts: Stage<i16>,
    wide: Stage<W>,
    /// By output.
    rooms: Vec<Room>,
    /// By output, and then by line.
    outputs: Vec<Vec<Row<W>>>,
    /// By key.
    highest: Vec<Row<W>>,
}

impl<'a, W: Word> ByLine<'a, W> {
    /// `W` is the word of this `width`.
    pub fn new(program: &'a Program, width: Width, demands: Demands, cpu: Cpu) -> Self {
        let plan = Plan::new(program, false);
        let slots = demands.slots(LINES, program);
        let by_line = |_| Row::table(program.board.lines().count());
        let mut machine = Self {
            program,
            cpu,
            slots,
            bytes: Stage::default(),
            shorts: Stage::default(),
            wide: Stage::new(&plan, width, slots),
            rooms: plan.outputs.clone(),
            outputs: program.outputs.iter().map(by_line).collect(),
            highest: Row::table(program.keys),
        };
        if width > Width::I8 {
            machine.bytes = Stage::new(&plan, Width::I8, slots);
        }
        if width > Width::I16 {
            machine.shorts = Stage::new(&plan, Width::I16, slots);
        }
        machine
    }

    /// As [`Stage::run`], for these `lines`.
    fn run(&mut self, reach: Reach, facts: &Facts<'_>, lines: &[usize]) {
        let cpu = self.cpu;
        let slots = Lines::new(facts, lines, &[]);
        self.bytes.run(cpu, reach, facts, &slots, &[]);
        let slots = Lines::new(facts, lines, &self.bytes.rooms);
        self.shorts.run(cpu, reach, facts, &slots, &[]);
        self.wide.run(cpu, reach, facts, &slots, &self.shorts.rooms);
    }

    /// Keeps the outputs that have just been found for `lines`, and the highest first key so far.
    #[inline(always)]
    fn keep_outputs(&mut self, lines: &[usize], legal: &[Row<Mask>]) {
        let outputs = self.outputs.iter_mut().zip(&self.rooms);
        for (place, (by_line, &room)) in outputs.enumerate() {
            let mut most = self.highest[0];
            let rows = by_slot(&self.wide.rooms[room]);
            for (slot, &line) in lines.iter().enumerate() {
                let (is_legal, row, keys) = (&legal[line], rows(slot), &mut by_line[line]);
                keys.fill(|game| W::either(is_legal[game], row[game], W::LOWEST));
                most.update(|most, game| keys[game].greater(most));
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

impl<W: Word> Machine for ByLine<'_, W> {
    fn rank(&mut self, facts: Facts<'_>, best: &mut [Row<Mask>]) {
        let positions = facts.positions;
        self.highest.fill(Row::splat(W::LOWEST));
        if facts.change == Reach::Move {
            self.run(Reach::Position, &facts, &[]);
        }
        for lines in positions.live.chunks(self.slots) {
            self.run(facts.change, &facts, lines);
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
        let output = |place: usize, line: usize| self.outputs[place][line][game];
        find_gaps(self.program, output, best, jumps, gaps);
    }

    fn all_gaps<'a>(&'a mut self, bits: u32, room: &'a mut [Row<u16>]) -> AllGaps<'a> {
        let (Some(by_line), Some(highest)) = (self.outputs.first(), self.highest.first()) else {
            room.fill(Row::splat(0));
            return AllGaps::Whole(room);
        };
        self.cpu.run(
            #[inline(always)]
            || {
                for (gaps, keys) in room.iter_mut().zip(by_line) {
                    *gaps = Row::of(|game| {
                        let (best, own) = (highest[game].whole(), keys[game].whole());
                        if const { size_of::<W>() <= size_of::<u16>() } {
                            return (best as u16).wrapping_sub(own as u16);
                        }
                        let gap = (best as u32).wrapping_sub(own as u32);
                        gap.wrapping_shr(bits).min(u16::MAX.into()) as u16
                    });
                }
            },
        );
        AllGaps::Whole(room)
    }
}
