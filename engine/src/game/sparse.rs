//! Few pegs on large boards, for property tests that must reach the highest holes and lines.

use std::sync::LazyLock;

use proptest::prelude::*;

use super::{Board, Hole, Jump, Lattice, Position, Problem};

/// The last peg of a game is in one of so many last holes, or else beside hole 64.
const HIGHEST_HOLES: usize = 12;
const TORUS_SIDE: usize = 6;

static BOARDS: LazyLock<[Board; 3]> = LazyLock::new(|| {
    let cells = (0..121).map(|cell| (cell / 11, cell % 11));
    let diagonal = Board::new("diagonal", Lattice::Diagonal, cells).unwrap();
    [Board::named("triangle15").unwrap(), diagonal, torus()]
});

/// It has more symmetries than a group has room for.
fn torus() -> Board {
    let mut rings = Vec::new();
    for first in 0..TORUS_SIDE {
        let places = (0..TORUS_SIDE + 2).map(|place| place % TORUS_SIDE);
        rings.push(
            places
                .clone()
                .map(|at| first * TORUS_SIDE + at + 1)
                .collect(),
        );
        rings.push(places.map(|at| at * TORUS_SIDE + first + 1).collect());
    }
    Board::from_lines("torus", &rings, None).unwrap()
}

/// At most six pegs on `triangle15`, a diagonal `11x11` or a torus. A start can be won, or has a
/// mirror image, or has one peg more than one that can be won.
pub fn any_sparse_problem() -> impl Strategy<Value = Problem> {
    let last_peg = (0..HIGHEST_HOLES, proptest::bool::weighted(0.25));
    let choices = any::<[u16; 5]>();
    let parts = (0..BOARDS.len(), last_peg, 0..3, choices, any::<bool>());
    parts.prop_map(|(board, (back, is_midway), kind, choices, has_goal)| {
        let board = &BOARDS[board];
        let highest = if is_midway {
            board.size().min(70)
        } else {
            board.size()
        };
        let last_peg = Hole::at(highest - 1 - back);
        let [spare, undone @ ..] = choices.map(usize::from);
        let start = match kind {
            0 => unplay(board, last_peg, &undone),
            1 => {
                let half = unplay(board, last_peg, &undone[..2]);
                let mut mirrors: Vec<_> = board.symmetries()[1..].iter().collect();
                mirrors.retain(|symmetry| symmetry.of(symmetry.of(half)) == half);
                half.union(mirrors[spare % mirrors.len()].of(half))
            }
            _ => {
                let pegs = unplay(board, last_peg, &undone[..3]);
                let beside: Vec<Hole> = board.neighbours(last_peg).holes().collect();
                pegs.union(Position::only(beside[spare % beside.len()]))
            }
        };
        Problem::new(board.clone(), start, has_goal.then_some(last_peg)).unwrap()
    })
}

/// A position from which a move for each of the `choices` leaves one peg, in `last_peg`.
fn unplay(board: &Board, last_peg: Hole, choices: &[usize]) -> Position {
    let mut position = Position::only(last_peg);
    for choice in choices {
        let undoable: Vec<Jump> = board.moves(board.complement(position)).collect();
        position = position.after(undoable[choice % undoable.len()]);
    }
    position
}
