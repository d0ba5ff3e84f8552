//! The machine for wide numbers. It works out the bytes by line, and all else for the legal moves alone.

use std::ops::Range;

use super::exponents::Ranked;
use super::feed::{Feed, Moves};
use super::lines::LINES;
use super::machine::{AllGaps, Demands, Facts, Machine, PackedGaps, find_gaps};
use super::pass::{Reach, Room};
use super::plan::Plan;
use super::row::{GAMES, Mask, Row, YES, mask};
use super::stage::{Stage, by_slot};
use super::word::Word;
use crate::cpu::Cpu;
use crate::formula::program::{Program, Width};

/// Rows of moves that a pass is made for at once, unless the machine ranks again.
const ROWS: usize = 4;

pub struct Packed<'a> {
    program: &'a Program,
    cpu: Cpu,
    feed: Feed,
    slots: usize,
    shorts: Stage<i16>,
    wide: Stage<f64>,
    /// By output.
    rooms: Vec<Room>,
    /// By output. These and the next two are in rows of moves.
    outputs: Vec<Vec<Row<f64>>>,
    is_best: Vec<Row<Mask>>,
    exponents: Vec<Row<f64>>,
    /// By key, for each game.
    highest: Vec<Row<f64>>,
}

impl<'a> Packed<'a> {
    pub fn new(program: &'a Program, demands: Demands, cpu: Cpu) -> Self {
        let lines = program.board.lines().count();
        let plan = Plan::new(program, true);
        let slots = demands.slots(ROWS, program);
        Self {
            program,
            cpu,
            feed: Feed::new(&plan, lines, demands.slots(LINES, program)),
            slots,
            shorts: Stage::new(&plan, Width::I16, slots),
            wide: Stage::new(&plan, Width::F64, slots),
            rooms: plan.outputs,
            outputs: vec![Vec::new(); program.outputs.len()],
            is_best: Vec::new(),
            exponents: Vec::new(),
            highest: Row::table(program.keys),
        }
    }

    /// As [`Stage::run`], for these `rows` and the wider stages.
    fn run(&mut self, reach: Reach, facts: &Facts<'_>, rows: Range<usize>) {
        let (cpu, feed) = (self.cpu, &self.feed);
        let moves = Moves { feed, rows };
        self.shorts.run(cpu, reach, facts, &moves, &[]);
        self.wide.run(cpu, reach, facts, &moves, &self.shorts.rooms);
    }

    fn find_outputs(&mut self, facts: &Facts<'_>) {
        if facts.change == Reach::Move {
            self.run(Reach::Position, facts, 0..0);
        }
        self.outputs.iter_mut().for_each(Vec::clear);
        let end = self.feed.packing.rows();
        for first in (0..end).step_by(self.slots) {
            let count = self.slots.min(end - first);
            self.run(facts.change, facts, first..first + count);
            for (rows, &room) in self.outputs.iter_mut().zip(&self.rooms) {
                let found = by_slot(&self.wide.rooms[room]);
                rows.extend((0..count).map(|slot| *found(slot)));
            }
        }
    }

    /// Sets `is_best` to all the moves, narrowed by each key in turn.
    fn keep_best(&mut self) {
        let packing = &self.feed.packing;
        self.is_best.clear();
        self.is_best.resize(packing.rows(), Row::splat(YES));
        let mut scratch = Row::splat(f64::LOWEST);
        for (key, (rows, highest)) in self.outputs.iter().zip(&mut self.highest).enumerate() {
            *highest = Row::splat(f64::LOWEST);
            for (row, (mut keys, is_kept)) in rows.iter().zip(&self.is_best).enumerate() {
                if key > 0 {
                    self.cpu.run(
                        #[inline(always)]
                        || scratch.set(|own| f64::either(is_kept[own], keys[own], f64::LOWEST)),
                    );
                    keys = &scratch;
                }
                raise(highest, packing.games(row), keys);
            }
            for (row, (keys, is_kept)) in rows.iter().zip(&mut self.is_best).enumerate() {
                packing.by_game(row, highest, &mut scratch);
                self.cpu.run(
                    #[inline(always)]
                    || {
                        let is_highest = Row::of(|own| mask(keys[own] == scratch[own]));
                        is_kept.update(|is_kept, own| is_kept & is_highest[own]);
                    },
                );
            }
        }
    }
}

/// Raises the `highest` of each of the `games` to the key beside it.
#[inline(never)]
fn raise(highest: &mut Row<f64>, games: &[u8], keys: &Row<f64>) {
    for (&game, &key) in games.iter().zip(&keys.0) {
        let most = &mut highest[usize::from(game) % GAMES];
        *most = key.greater(*most);
    }
}

impl Machine for Packed<'_> {
    fn rank(&mut self, facts: Facts<'_>, best: &mut [Row<Mask>]) {
        self.feed.find(self.cpu, &facts);
        self.find_outputs(&facts);
        self.keep_best();
        best.fill(Row::splat(0));
        let packing = &self.feed.packing;
        packing.each_marked(self.cpu, &self.is_best, |index| {
            let (line, game) = packing.place(index);
            best[line][game] = YES;
        });
    }

    fn highest(&self, key: usize, numbers: &mut Row<i64>) {
        let highest = &self.highest[key];
        numbers.set(|game| highest[game].order());
    }

    fn gaps(&self, game: usize, best: usize, jumps: &[u16], gaps: &mut [f64]) {
        let output = |place: usize, line: usize| {
            let index = self.feed.packing.index(line, game);
            self.outputs[place][index / GAMES][index % GAMES]
        };
        find_gaps(self.program, output, best, jumps, gaps);
    }

    fn all_gaps<'a>(&'a mut self, _: u32, room: &'a mut [Row<u16>]) -> AllGaps<'a> {
        let ranked = Ranked {
            cpu: self.cpu,
            packing: &self.feed.packing,
            outputs: &self.outputs,
            highest: &self.highest,
            is_best: &self.is_best,
        };
        ranked.find_exponents(self.program, &mut self.exponents);
        AllGaps::Packed(PackedGaps {
            packing: &self.feed.packing,
            exponents: &self.exponents,
            is_best: &self.is_best,
            room,
        })
    }
}
