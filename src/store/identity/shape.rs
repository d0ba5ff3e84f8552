//! A board as a checkpoint knows it.

use peglab_engine::game::{Board, Position};
use peglab_engine::input::digest;

/// A text that tells `pegs` on this board from any other position or board of its lattice.
///
/// Without a lattice a drawing shows only the pegs, so a digest of the jumps and the neighbours
/// follows. Those are the same however the lines were listed, and wherever the holes are placed.
pub fn drawing_of(board: &Board, pegs: Position) -> String {
    if board.lattice().is_some() {
        return board.draw(pegs);
    }
    let mut rules = String::new();
    for hole in board.holes() {
        rules += &format!("{hole}: {}\n", board.neighbours(hole).joined(" "));
    }
    for jump in board.jumps() {
        rules += &format!("{} {} {}\n", jump.from, jump.over, jump.to);
    }
    format!("{} {}", pegs.joined("+"), digest([rules.as_bytes()]))
}
