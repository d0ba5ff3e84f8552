//! Positions as the rules' kernel holds them: a bit for each line of three holes, in two sets.
//!
//! A line allows a jump exactly when its middle holds a peg and its ends differ. So the legal moves
//! are `middles & ends`. A jump flips its three holes whichever way it goes, and so changes both
//! sets by an XOR that depends on its line alone: the line's *effect*.
//!
//! The pegs themselves are not kept, so there is one *spare line* after the board's last. Its bit of
//! `middles` says whether the goal holds a peg, and is always 1 if any hole will do. Its bit of `ends`
//! is always 0, so it is never legal.
//!
//! Take a row of four holes with the goal at hole 2. Line 0 is holes 1 to 3, and line 1 is 2 to 4.
//!
//! ```text
//!                          middles       ends         legal
//!                  line:  0 1 spare    0 1 spare    0 1 spare
//! o o . o                 1 0   1      1 0   0      1 0   0
//! effect of line 0        1 1   1      0 1   0
//! . . o o                 0 1   0      1 1   0      0 1   0
//! effect of line 1        1 1   1      1 0   0
//! . o . .                 1 0   1      0 1   0      0 0   0     over, and at the goal
//! ```
//!
//! Each set is cut into bytes, lowest lines first, and each byte has a row.

use fearless_simd::prelude::*;

use crate::cpu::Cpu;
use crate::formula::rows::{ByteTable, Mask, Row, mask};
use crate::game::{Position, Problem, WORDS};

/// The lines in a byte.
pub const BYTE: usize = 8;
/// The lines whose effects one look-up can choose among. Its last entry is for all the others.
const BLOCK: usize = size_of::<ByteTable>() - 1;

/// A value for each byte of `middles` and of `ends`, in that order.
pub type LineSets<T> = Vec<[T; 2]>;

/// A line for each game.
pub struct Lines {
    /// The byte that it is in, or [`Self::NONE`].
    pub bytes: Row<u8>,
    /// Its place in that byte.
    pub places: Row<u8>,
}

impl Lines {
    /// No board has a line in this byte.
    pub const NONE: u8 = u8::MAX;
}

/// A problem's start and effects as line bits.
pub struct LineBits {
    spare_line: usize,
    start: LineSets<u8>,
    /// For each byte, the blocks of lines that can change it. On a lattice those are few.
    flips: LineSets<Vec<Flips>>,
}

/// What each line of a block does to one byte of one set.
struct Flips {
    block: usize,
    by_line: ByteTable,
}

impl LineBits {
    pub fn new(problem: &Problem, effects: &[LineSets<u8>]) -> Self {
        let spare_line = effects.len();
        let mut start = encode(problem, problem.start());
        if problem.goal().is_none() {
            // No effect has this bit, so it stays set.
            start[spare_line / BYTE][0] |= 1 << (spare_line % BYTE);
        }
        let flips_of_byte = |byte| [0, 1].map(|set| flips_of(effects, byte, set));
        Self {
            spare_line,
            flips: (0..start.len()).map(flips_of_byte).collect(),
            start,
        }
    }

    /// How many bytes a set takes, with the spare line.
    pub fn bytes(&self) -> usize {
        self.start.len()
    }
}

/// The effect of each line. Each line bit is an XOR of holes, so that is just the line bits of the
/// three holes that the jump flips.
pub fn effects(problem: &Problem) -> Vec<LineSets<u8>> {
    // The list has two jumps for each line.
    let jumps = problem.board().jumps().iter().step_by(2);
    jumps
        .map(|jump| encode(problem, Position::from_bits(jump.flips())))
        .collect()
}

/// The line bits of `position`.
fn encode(problem: &Problem, position: Position) -> LineSets<u8> {
    let lines = problem.board().lines();
    let spare_line = lines.count();
    let mut words = lines.contacts::<WORDS>(position);
    if problem.goal().is_some_and(|goal| position.has_peg(goal)) {
        words[spare_line / 64].middles |= 1 << (spare_line % 64);
    }
    let bytes_from = |line: usize| {
        let word = words[line / 64];
        [word.middles, word.ends].map(|set| (set >> (line % 64)) as u8)
    };
    (0..=spare_line).step_by(BYTE).map(bytes_from).collect()
}

/// What the lines with these `effects` do to one `byte` of one `set`.
fn flips_of(effects: &[LineSets<u8>], byte: usize, set: usize) -> Vec<Flips> {
    let mut all = Vec::new();
    for (block, effects) in effects.chunks(BLOCK).enumerate() {
        let mut by_line = ByteTable::default();
        for (flips, effect) in by_line.iter_mut().zip(effects) {
            *flips = effect[byte][set];
        }
        if by_line != ByteTable::default() {
            all.push(Flips { block, by_line });
        }
    }
    all
}

/// The positions of a round.
pub struct Positions<'a> {
    tables: &'a LineBits,
    pub sets: LineSets<Row<u8>>,
    /// By block, the index in it of the line that each game jumps along, or [`BLOCK`].
    indices: Vec<Row<u8>>,
}

impl<'a> Positions<'a> {
    pub fn new(tables: &'a LineBits) -> Self {
        Self {
            tables,
            sets: vec![[Row::splat(0); 2]; tables.bytes()],
            indices: Row::table(tables.spare_line.div_ceil(BLOCK)),
        }
    }

    /// Puts the first so many `games` at the start. The others get no bits, and so no legal move.
    #[inline(always)]
    pub fn start(&mut self, games: usize) {
        let is_used = Row::of(|game| mask((game as u8) < games as u8));
        let start = self.tables.start.as_flattened();
        for (row, &bits) in self.sets.as_flattened_mut().iter_mut().zip(start) {
            row.set(|game| bits & is_used[game]);
        }
    }

    /// Sets `legal` to the lines that allow a jump.
    #[inline(always)]
    pub fn find_legal(&self, legal: &mut [Row<u8>]) {
        for (legal, [middles, ends]) in legal.iter_mut().zip(&self.sets) {
            *legal = Row::of(|game| middles[game] & ends[game]);
        }
    }

    /// Makes each game jump along its own line, if it has one.
    #[inline(always)]
    pub fn jump(&mut self, cpu: Cpu, lines: &Lines) {
        for (first, indices) in (0..).step_by(BLOCK).zip(&mut self.indices) {
            let (first_byte, first_place) = ((first / BYTE) as u8, (first % BYTE) as u8);
            *indices = Row::of(|game| {
                // A block lies in three bytes at most.
                let byte = lines.bytes[game].wrapping_sub(first_byte).min(3);
                let index = (byte << BYTE.ilog2() | lines.places[game]).wrapping_sub(first_place);
                index.min(BLOCK as u8)
            });
        }
        fearless_simd::dispatch!(cpu.level(), simd => self.flip(simd));
    }

    #[inline(always)]
    fn flip<S: Simd>(&mut self, simd: S) {
        let rows = self.sets.as_flattened_mut();
        for (row, all_flips) in rows.iter_mut().zip(self.tables.flips.as_flattened()) {
            // A copy can stay in registers.
            let mut flipped = *row;
            for flips in all_flips {
                let effects = self.indices[flips.block].look_up(simd, &flips.by_line);
                flipped.update(|bits, game| bits ^ effects[game]);
            }
            *row = flipped;
        }
    }

    /// Whether the goal holds a peg, or there is no goal.
    #[inline(always)]
    pub fn is_goal_filled(&self) -> Row<Mask> {
        let [middles, _] = &self.sets[self.tables.spare_line / BYTE];
        let spare_bit = 1 << (self.tables.spare_line % BYTE);
        Row::of(|game| mask(middles[game] & spare_bit != 0))
    }
}
