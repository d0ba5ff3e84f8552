//! Random boards and naive rules, for the property tests of every module.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Board, Jump, Lattice, Position, Problem};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Any lattice, shape, start and goal within a grid. Half are mirrored, so as to have symmetry.
pub fn any_problem(rows: i32, columns: i32) -> impl Strategy<Value = Problem> {
    let grid = proptest::collection::vec(0..20u8, (rows * columns) as usize);
    let parts = (
        0..3usize,
        grid,
        any::<bool>(),
        proptest::option::of(0..64usize),
    );
    parts.prop_filter_map(
        "no peg or no empty hole",
        move |(lattice, grid, mirrored, goal)| {
            let kind = |cell: i32| {
                grid[if mirrored {
                    cell.min(rows * columns - 1 - cell)
                } else {
                    cell
                } as usize]
            };
            let cells: Vec<i32> = (0..rows * columns)
                .filter(|&cell| kind(cell) >= 3)
                .collect();
            let board = Board::new(
                "random",
                Lattice::ALL[lattice],
                cells.iter().map(|cell| (cell / columns, cell % columns)),
            )
            .ok()?;
            let start = board
                .holes()
                .filter(|hole| kind(cells[hole.index()]) >= 7)
                .collect();
            let goal = goal.and_then(|goal| board.holes().nth(goal % board.size()));
            Problem::new(board, start, goal).ok()
        },
    )
}

/// The legal moves, sorted, from the coordinates alone.
pub fn naive_moves(board: &Board, position: Position) -> Vec<Jump> {
    let mut moves = Vec::new();
    for from in position.holes() {
        for over in position.holes() {
            let (a, b) = (board.cell(from), board.cell(over));
            let step = (b.0 - a.0, b.1 - a.1);
            let is_step = match board.lattice() {
                Lattice::Square => step.0.abs() + step.1.abs() == 1,
                Lattice::Diagonal => step.0.abs().max(step.1.abs()) == 1,
                Lattice::Triangular => step.0.abs().max(step.1.abs()) == 1 && step.0 != -step.1,
            };
            let lands =
                |&to: &_| board.cell(to) == (b.0 + step.0, b.1 + step.1) && !position.has_peg(to);
            if is_step {
                moves.extend(board.holes().find(lands).map(|to| Jump { from, over, to }));
            }
        }
    }
    moves
}
