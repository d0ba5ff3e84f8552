//! What runs a program's passes, and compares the keys that they give.
//!
//! Only a fifth of the lines or so allow a jump. While the numbers fit 32 bits, it is still quickest to
//! score them all, `by_line`. Wider ones repay laying the legal moves end to end first, `packed`.

use super::changes::Changes;
use super::geometry::Geometry;
use super::measures::Measures;
use super::packing::Packing;
use super::pass::Reach;
use super::positions::Positions;
use super::row::{Mask, Row};
use super::word::Word;
use crate::formula::program::Program;

/// All that the passes read.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub geometry: &'a Geometry,
    pub positions: &'a Positions,
    pub changes: &'a Changes,
    pub measures: &'a Measures<'a>,
    /// What has changed since the last ranking: the moves, or only the last move. Only a machine that
    /// [ranks again](Demands::ranks_again) can follow that.
    pub change: Reach,
}

/// What a machine must be able to do, beside ranking. Each makes it slower.
#[derive(Clone, Copy, Default)]
pub struct Demands {
    /// To rank the same moves again after other last moves.
    pub ranks_again: bool,
    /// To give [all the gaps](Machine::all_gaps) without losing a bit of them.
    pub has_exact_gaps: bool,
}

impl Demands {
    /// The slots of a stage. A `few` stay in the first cache, but to rank again it must keep all the moves.
    pub fn slots(self, few: usize, program: &Program) -> usize {
        match self.ranks_again {
            true => program.board.lines().count().max(1),
            false => few,
        }
    }
}

/// All that it tells is of the positions that it last ranked.
pub trait Machine {
    /// Scores the legal lines, and sets `best` to those with the highest keys.
    fn rank(&mut self, facts: Facts<'_>, best: &mut [Row<Mask>]);

    /// For each game that has a move, a number in the same order as this `key` of its best lines.
    fn highest(&self, key: usize, numbers: &mut Row<i64>);

    /// As [`Program::gap`], for each of the `jumps` of a game beside one along the line `best`.
    fn gaps(&self, game: usize, best: usize, jumps: &[u16], gaps: &mut [f64]);

    /// The gaps of a softmax for every move. It may use the `room`, which has a row for each line.
    /// Whole ones are without their lowest so many `bits`.
    fn all_gaps<'a>(&'a mut self, bits: u32, room: &'a mut [Row<u16>]) -> AllGaps<'a>;
}

pub enum AllGaps<'a> {
    /// By line, for a program that has a [widest gap](Program::widest_gap). Any that 16 bits do not hold
    /// is the highest number.
    Whole(&'a mut [Row<u16>]),
    Packed(PackedGaps<'a>),
}

pub struct PackedGaps<'a> {
    pub packing: &'a Packing,
    /// Each gap times the program's decay.
    pub exponents: &'a [Row<f64>],
    pub is_best: &'a [Row<Mask>],
    pub room: &'a mut [Row<u16>],
}

/// [`Machine::gaps`], given the `output` in each place for the move along each line.
#[inline(always)]
pub fn find_gaps<W: Word>(
    program: &Program,
    output: impl Fn(usize, usize) -> W,
    best: usize,
    jumps: &[u16],
    gaps: &mut [f64],
) {
    let lines = jumps.iter().map(|&jump| usize::from(jump / 2));
    if program.outputs.len() == 1 {
        let highest = output(0, best).whole();
        for (gap, line) in gaps.iter_mut().zip(lines) {
            *gap = (highest - output(0, line).whole()) as f64;
        }
        return;
    }
    let output = &output;
    let outputs = |line: usize| move |place: usize| output(place, line).whole().into();
    for (gap, line) in gaps.iter_mut().zip(lines) {
        *gap = program.gap(outputs(line), outputs(best));
    }
}
