//! Random boards and naive rules, for the property tests of every module.

use proptest::prelude::*;

use super::lattice::Cell;
use super::{Board, Jump, Lattice, Position, Problem};
pub use crate::damage::seeded;

/// Each cell of a random grid rolls a die of so many sides.
const SIDES: u8 = 20;
/// The lowest roll that makes a hole.
const HOLE_ROLL: u8 = 3;
/// The lowest roll that also puts a peg in it.
const PEG_ROLL: u8 = 7;

/// Any lattice, shape, start and goal within a grid. Half are mirrored, so as to have symmetry.
pub fn any_problem(rows: i32, columns: i32) -> impl Strategy<Value = Problem> {
    let lattice = 0..Lattice::ALL.len();
    let rolls = proptest::collection::vec(0..SIDES, (rows * columns) as usize);
    let goal = proptest::option::of(0..crate::bounds::HOLES);
    let parts = (lattice, rolls, any::<bool>(), goal);
    parts.prop_filter_map(
        "no peg or no empty hole",
        move |(lattice, mut rolls, is_mirrored, goal)| {
            if is_mirrored {
                mirror(&mut rolls);
            }
            rolled_problem(Lattice::ALL[lattice], &rolls, columns, goal)
        },
    )
}

/// Makes the second half the reverse of the first.
fn mirror(rolls: &mut [u8]) {
    let last = rolls.len() - 1;
    for index in 0..rolls.len() / 2 {
        rolls[last - index] = rolls[index];
    }
}

fn rolled_problem(
    lattice: Lattice,
    rolls: &[u8],
    columns: i32,
    goal: Option<usize>,
) -> Option<Problem> {
    let mut cells = Vec::new();
    let mut has_peg = Vec::new();
    for (index, &roll) in (0..).zip(rolls) {
        if roll >= HOLE_ROLL {
            cells.push(Cell::new(index / columns, index % columns));
            has_peg.push(roll >= PEG_ROLL);
        }
    }
    let board = Board::new("random", lattice, cells).ok()?;
    let start = board.holes().filter(|hole| has_peg[hole.index()]).collect();
    let goal = goal.and_then(|goal| board.holes().nth(goal % board.size()));
    Problem::new(board, start, goal).ok()
}

/// The legal moves, sorted, from the coordinates alone.
pub fn naive_moves(board: &Board, position: Position) -> Vec<Jump> {
    let mut moves = Vec::new();
    for from in position.holes() {
        for over in position.holes() {
            let step = board.cell(over) - board.cell(from);
            if !is_one_step(board.lattice(), step) {
                continue;
            }
            let landing = board.cell(over) + step;
            if let Some(to) = board.holes().find(|&hole| board.cell(hole) == landing)
                && !position.has_peg(to)
            {
                moves.push(Jump { from, over, to });
            }
        }
    }
    moves
}

fn is_one_step(lattice: Lattice, step: Cell) -> bool {
    let rows = step.row.abs();
    let columns = step.column.abs();
    match lattice {
        Lattice::Square => rows + columns == 1,
        Lattice::Diagonal => rows.max(columns) == 1,
        Lattice::Triangular => rows.max(columns) == 1 && step.row != -step.column,
    }
}
