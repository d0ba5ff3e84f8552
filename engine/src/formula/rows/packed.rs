//! The machine for wide numbers. It works out the bytes by line, and all else for the legal moves alone.

use std::ops::Range;

use fearless_simd::dispatch;

use super::game_set::GameSet;
use super::lines::{LINES, Lines};
use super::machine::{AllGaps, Facts, Machine, Memory, PackedGaps, find_gaps};
use super::packing::{Column, Packing};
use super::pass::{Input, Reach, Room};
use super::plan::Plan;
use super::row::{GAMES, Mask, Row, YES, mask};
use super::stage::{Slots, Stage, by_slot};
use super::word::Word;
use crate::cpu::Cpu;
use crate::formula::program::{Gap, Program, Width};

/// Rows of moves that a pass is made for at once, where memory is small.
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

/// The inputs of the wider stages.
struct Feed {
    bytes: Stage<i8>,
    slots: usize,
    packing: Packing,
    columns: Vec<(Input, Column)>,
    /// The inputs that a change of the last move can change.
    by_landing: Vec<Input>,
}

/// Some rows of moves.
struct Moves<'a> {
    feed: &'a Feed,
    rows: Range<usize>,
}

impl<'a> Packed<'a> {
    pub fn new(program: &'a Program, memory: Memory, cpu: Cpu) -> Self {
        let lines = program.board.lines().count();
        let plan = Plan::new(program, true);
        let [by_line, slots] = [LINES, ROWS].map(|few| memory.slots(few, program));
        let bytes = Stage::new(&plan, Width::I8, by_line);
        let shorts = Stage::new(&plan, Width::I16, slots);
        let wide = Stage::new(&plan, Width::F64, slots);
        let inputs = Vec::from_iter(shorts.inputs().chain(wide.inputs()));
        Self {
            program,
            cpu,
            feed: Feed::new(bytes, by_line, &inputs, plan.by_landing, lines),
            slots,
            shorts,
            wide,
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

impl Packed<'_> {
    /// Sets the `exponents`, for keys that are the digits of one number in this `base`.
    fn find_gaps_of_digits(&mut self, base: f64) {
        let (packing, decay) = (&self.feed.packing, self.program.decay);
        self.cpu.run(
            #[inline(always)]
            || {
                let mut best = Row::splat(0.0);
                for (row, gaps) in self.exponents.iter_mut().enumerate() {
                    *gaps = Row::splat(0.0);
                    for (rows, highest) in self.outputs.iter().zip(&self.highest) {
                        packing.by_game(row, highest, &mut best);
                        let keys = &rows[row];
                        gaps.update(|gap, own| gap * base + (best[own] - keys[own]));
                    }
                    gaps.update(|gap, _| gap * decay);
                }
            },
        );
    }

    /// The same for a key that is followed by its numerator and its denominator.
    fn find_gaps_of_quotients(&mut self) {
        let (packing, decay) = (&self.feed.packing, self.program.decay);
        let (above, below) = (&self.outputs[1], &self.outputs[2]);
        let mut by_game = [Row::splat(0.0); 2];
        each_best(self.cpu, packing, &self.is_best, |index| {
            let (game, row, own) = (packing.place(index).1, index / GAMES, index % GAMES);
            (by_game[0][game], by_game[1][game]) = (above[row][own], below[row][own]);
        });
        self.cpu.run(
            #[inline(always)]
            || {
                let [mut best_above, mut best_below] = [Row::splat(0.0); 2];
                for (row, exponents) in self.exponents.iter_mut().enumerate() {
                    packing.by_game(row, &by_game[0], &mut best_above);
                    packing.by_game(row, &by_game[1], &mut best_below);
                    let (above, below, is_best) = (&above[row], &below[row], &self.is_best[row]);
                    exponents.set(|own| {
                        let lead = best_above[own] * below[own] - above[own] * best_below[own];
                        let gap = lead / (best_below[own] * below[own]);
                        // Between infinities that is 0 / 0, and they are equal if both are the best.
                        let gap = if gap >= 0.0 { gap } else { f64::INFINITY };
                        f64::either(is_best[own], 0.0, gap * decay)
                    });
                }
            },
        );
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

/// Tells `on_move` the index of each move that `is_best`.
#[inline(always)]
fn each_best(cpu: Cpu, packing: &Packing, is_best: &[Row<Mask>], mut on_move: impl FnMut(usize)) {
    dispatch!(cpu.level(), simd => for (row, is_best) in is_best.iter().enumerate() {
        let moves = GameSet::within(0..packing.games(row).len());
        for own in GameSet::of(simd, is_best).intersection(moves).games() {
            on_move(row * GAMES + own);
        }
    });
}

impl Machine for Packed<'_> {
    fn rank(&mut self, facts: Facts<'_>, best: &mut [Row<Mask>]) {
        self.feed.find(self.cpu, &facts);
        self.find_outputs(&facts);
        self.keep_best();
        best.fill(Row::splat(0));
        let packing = &self.feed.packing;
        each_best(self.cpu, packing, &self.is_best, |index| {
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

    fn all_gaps<'a>(&'a mut self, room: &'a mut [Row<u16>]) -> AllGaps<'a> {
        self.exponents
            .resize(self.feed.packing.rows(), Row::splat(0.0));
        match self.program.gap {
            Gap::Digits { bits } => self.find_gaps_of_digits((1_u64 << bits) as f64),
            Gap::Quotient => self.find_gaps_of_quotients(),
        }
        AllGaps::Packed(PackedGaps {
            packing: &self.feed.packing,
            exponents: &self.exponents,
            is_best: &self.is_best,
            room,
        })
    }
}

impl Feed {
    /// Some of the `inputs` may be the same.
    fn new(
        bytes: Stage<i8>,
        slots: usize,
        inputs: &[Input],
        by_landing: Vec<Input>,
        lines: usize,
    ) -> Self {
        let packing = Packing::new(lines);
        let mut columns = Vec::new();
        for (place, input) in inputs.iter().enumerate() {
            if !inputs[..place].contains(input) {
                columns.push((*input, packing.column()));
            }
        }
        Self {
            bytes,
            slots,
            packing,
            columns,
            by_landing,
        }
    }

    fn find(&mut self, cpu: Cpu, facts: &Facts<'_>) {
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
        self.feed
            .packing
            .by_game(self.rows.start + slot, values, row);
    }

    #[inline(never)]
    fn add_by_jump<W: Word>(&self, slot: usize, to: &Row<W>, values: &[i64], row: &mut Row<W>) {
        let jumps = self.feed.packing.jumps(self.rows.start + slot);
        row.set(|own| to[own].plus(W::of_long(values[usize::from(jumps[own])])));
    }
}
