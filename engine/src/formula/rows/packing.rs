//! The legal moves of a round laid end to end, line by line, so that no vector works on any other.
//!
//! ```text
//!   game        0  1  2  3        move    0  1  2  3  4
//!   line 0      7  -  4  -        game    0  2  1  2  3
//!   line 1      -  5  6  9        value   7  4  5  6  9
//! ```
//!
//! The *shuffle* that packs each vector of a line is worked out once, and serves all its values.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::game_set::GameSet;
use super::geometry::Geometry;
use super::positions::Positions;
use super::row::{GAMES, Mask, Row};
use crate::cpu::Cpu;

/// Beside a game's number, a byte has this bit to spare.
const BACKWARD: u8 = GAMES as u8;
/// The most vectors in a row of bytes.
const MOST_PARTS: usize = GAMES / 16;

pub struct Packing {
    /// The number of legal moves.
    pub moves: usize,
    /// By move. Both lists go on with nonsense that is within range.
    games: Vec<u8>,
    jumps: Vec<u16>,
    by_line: Vec<Run>,
}

/// The moves along one line.
#[derive(Clone)]
struct Run {
    shuffles: Row<u8>,
    first: usize,
    /// By vector, how far its moves are from the first.
    offsets: [u8; MOST_PARTS],
    players: GameSet,
}

/// A byte for each move.
pub struct Column(Vec<i8>);

impl Packing {
    pub fn new(lines: usize) -> Self {
        let run = Run {
            shuffles: Row::splat(0),
            first: 0,
            offsets: [0; MOST_PARTS],
            players: GameSet::default(),
        };
        Self {
            moves: 0,
            games: vec![0; (lines + 2) * GAMES],
            jumps: vec![0; lines * GAMES],
            by_line: vec![run; lines],
        }
    }

    pub fn column(&self) -> Column {
        Column(vec![0; self.games.len()])
    }

    /// How many rows the moves fill.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.moves.div_ceil(GAMES)
    }

    /// The game of each move in a `row`, without the nonsense.
    #[inline(always)]
    pub fn games(&self, row: usize) -> &[u8] {
        &self.games[row * GAMES..self.moves.min((row + 1) * GAMES)]
    }

    /// The line and the game of the move with this `index`.
    #[inline(always)]
    pub fn place(&self, index: usize) -> (usize, usize) {
        let game = usize::from(self.games[index]) % GAMES;
        (usize::from(self.jumps[index] / 2), game)
    }

    /// The inverse of [`Self::place`].
    #[inline(always)]
    pub fn index(&self, line: usize, game: usize) -> usize {
        let run = &self.by_line[line];
        run.first + run.players.count_before(game)
    }

    pub fn find(&mut self, cpu: Cpu, geometry: &Geometry, positions: &Positions) {
        dispatch!(cpu.level(), simd => {
            self.moves = 0;
            for &line in &positions.live {
                let is_backward = &positions.pegs[geometry.lines[line].last];
                self.add_line(simd, line, &positions.legal[line], is_backward);
            }
            let end = self.rows() * GAMES;
            for (game, jump) in self.games[..end].iter_mut().zip(&mut self.jumps) {
                *jump |= u16::from(*game / BACKWARD);
                *game %= BACKWARD;
            }
        });
    }

    #[inline(always)]
    fn add_line<S: Simd>(
        &mut self,
        simd: S,
        line: usize,
        is_legal: &Row<Mask>,
        is_backward: &Row<Mask>,
    ) {
        let (run, first) = (&mut self.by_line[line], self.moves);
        self.jumps[first..][..GAMES].fill(2 * line as u16);
        let room = &mut self.games[first..][..u8::MAX as usize + S::u8s::LEN];
        let numbers = Row::of(|game| game as u8);
        let lanes = numbers.part(simd, 0);
        let mut offset = 0;
        for part in 0..GAMES / S::u8s::LEN {
            let is_legal = is_legal.mask_part(simd, part);
            let shuffle = lanes.compress(is_legal);
            shuffle.store_slice(&mut run.shuffles.0[part * S::u8s::LEN..][..S::u8s::LEN]);
            run.offsets[part] = offset;
            let games = numbers.part(simd, part) | (is_backward.part(simd, part) & BACKWARD);
            let packed = games.swizzle_dyn(shuffle);
            packed.store_slice(&mut room[offset.into()..][..S::u8s::LEN]);
            offset += is_legal.to_bitmask().count_ones() as u8;
        }
        run.first = first;
        run.players = GameSet::of(simd, is_legal);
        self.moves += usize::from(offset);
    }

    /// Puts the `values` along some live `lines`, by slot, in their places. It spoils those of later lines.
    #[inline(always)]
    pub fn pack<'a, S: Simd>(
        &self,
        simd: S,
        lines: &[usize],
        values: impl Fn(usize) -> &'a [i8; GAMES],
        column: &mut Column,
    ) {
        let (runs, column) = (&self.by_line[..], &mut column.0[..]);
        for (slot, &line) in lines.iter().enumerate() {
            let (run, values) = (&runs[line], values(slot));
            // With a byte for each offset, one check of the length serves them all.
            let room = &mut column[run.first..][..u8::MAX as usize + S::u8s::LEN];
            for part in 0..GAMES / S::u8s::LEN {
                let own = S::i8s::from_slice(simd, &values[part * S::u8s::LEN..][..S::u8s::LEN]);
                let packed = own.swizzle_dyn(run.shuffles.part(simd, part));
                packed.store_slice(&mut room[run.offsets[part].into()..][..S::u8s::LEN]);
            }
        }
    }

    /// Gives each move in a `row` the value of its game. Vectors would do this more slowly.
    #[inline(never)]
    pub fn by_game<T: Copy>(&self, row: usize, values: &Row<T>, packed: &mut Row<T>) {
        let (games, _) = self.games[row * GAMES..][..GAMES].as_chunks::<8>();
        for (packed, games) in packed.0.as_chunks_mut::<8>().0.iter_mut().zip(games) {
            for (value, &game) in packed.iter_mut().zip(games) {
                *value = values[usize::from(game) % GAMES];
            }
        }
    }

    /// Puts the values of the moves in a `row` back in their places, `by_line`.
    #[inline(never)]
    pub fn unpack<T: Copy>(&self, row: usize, packed: &Row<T>, by_line: &mut [Row<T>]) {
        let places = self.games(row).iter().zip(self.jumps(row));
        for ((&game, &jump), &value) in places.zip(&packed.0) {
            by_line[usize::from(jump / 2)][usize::from(game) % GAMES] = value;
        }
    }

    /// Tells `on_move` the index of each move that `is_marked`.
    #[inline(always)]
    pub fn each_marked(&self, cpu: Cpu, is_marked: &[Row<Mask>], mut on_move: impl FnMut(usize)) {
        dispatch!(cpu.level(), simd => for (row, is_marked) in is_marked.iter().enumerate() {
            let moves = GameSet::within(0..self.games(row).len());
            for own in GameSet::of(simd, is_marked).intersection(moves).games() {
                on_move(row * GAMES + own);
            }
        });
    }

    /// The jump of each move in a `row`.
    #[inline(always)]
    pub fn jumps(&self, row: usize) -> &[u16; GAMES] {
        &self.jumps.as_chunks().0[row]
    }
}

impl Column {
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[i8; GAMES] {
        &self.0.as_chunks().0[row]
    }
}
