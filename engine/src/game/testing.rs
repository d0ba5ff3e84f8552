//! Random boards and naive rules, for the property tests of every module.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;

use super::lattice::Cell;
use super::{Board, Hole, Jump, Lattice, Listing, Position, Problem};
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
    let rolls = vec(0..SIDES, (rows * columns) as usize);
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

/// A random graph or list of lines, of 3 to `most` holes, with any start and goal. It may have
/// triangles, rings, twin jumps and parts that nothing joins. Half have a mirror image.
pub fn any_listed_problem(most: usize) -> impl Strategy<Value = Problem> {
    (3..=most).prop_flat_map(|holes| {
        let list = (vec(0..holes, 2..=5), proptest::bool::weighted(0.2));
        let lists = vec(list, 1..=holes.div_ceil(2));
        let rolls = vec(0..SIDES, holes);
        let goal = proptest::option::of(0..holes);
        let parts = (lists, any::<[bool; 2]>(), rolls, goal);
        parts.prop_filter_map("no jump, peg or empty hole", move |parts| {
            let (lists, [is_graph, is_mirrored], mut rolls, goal) = parts;
            let mut lines: Vec<Vec<usize>> = lists.into_iter().map(as_line).collect();
            if is_mirrored {
                let image = |line: &Vec<usize>| line.iter().map(|at| holes - 1 - at).collect();
                lines.extend(lines.iter().map(image).collect::<Vec<_>>());
            }
            let board = listed_board(lines, is_graph)?;
            rolls.truncate(board.size());
            if is_mirrored {
                mirror(&mut rolls);
            }
            let has_peg = |hole: &Hole| rolls[hole.index()] >= PEG_ROLL - HOLE_ROLL;
            let start = board.holes().filter(has_peg).collect();
            let goal = goal.and_then(|goal| board.holes().nth(goal % board.size()));
            Problem::new(board, start, goal).ok()
        })
    })
}

fn as_line((list, is_ring): (Vec<usize>, bool)) -> Vec<usize> {
    let mut line = Vec::new();
    for hole in list {
        if !line.contains(&hole) {
            line.push(hole);
        }
    }
    if is_ring && line.len() >= 3 {
        line.extend_from_within(..2);
    }
    line
}

/// The board of `lines`, or of their edges, with the holes numbered from 1 in the same order.
fn listed_board(mut lines: Vec<Vec<usize>>, is_graph: bool) -> Option<Board> {
    lines.retain(|line| line.len() > 1);
    let used: BTreeSet<usize> = lines.iter().flatten().copied().collect();
    for hole in lines.iter_mut().flatten() {
        *hole = used.range(..=*hole).count();
    }
    let pairs = lines.iter().flat_map(|line| line.windows(2));
    let edges: Vec<[usize; 2]> = pairs.map(|pair| [pair[0], pair[1]]).collect();
    let board = if is_graph {
        Board::from_edges("graph", &edges, None)
    } else {
        Board::from_lines("lines", &lines, None)
    };
    board.ok().filter(|board| !board.jumps().is_empty())
}

/// The legal moves, sorted, from the coordinates or the listing alone.
pub fn naive_moves(board: &Board, position: Position) -> Vec<Jump> {
    if let Some(lattice) = board.lattice() {
        return naive_moves_on(lattice, board, position);
    }
    let listing = board.listing().unwrap();
    let lists = listing.lists();
    let has_run = |run: &[usize]| {
        let mut runs = lists.iter().flat_map(|list| list.windows(run.len()));
        runs.any(|own| own == run || own.iter().rev().eq(run))
    };
    let is_line = |holes: [Hole; 3]| {
        let numbers = holes.map(Hole::number);
        match listing {
            Listing::Lines(_) => has_run(&numbers),
            Listing::Edges(_) => numbers.windows(2).all(has_run),
        }
    };
    let mut moves = Vec::new();
    for from in position.holes() {
        for over in position.holes() {
            for to in board.complement(position).holes() {
                if is_line([from, over, to]) {
                    let middles = board.holes().filter(|&other| is_line([from, other, to]));
                    moves.push(Jump {
                        has_twin: middles.count() > 1,
                        ..Jump::new(from, over, to)
                    });
                }
            }
        }
    }
    moves
}

fn naive_moves_on(lattice: Lattice, board: &Board, position: Position) -> Vec<Jump> {
    let mut moves = Vec::new();
    for from in position.holes() {
        for over in position.holes() {
            let step = board.cell(over) - board.cell(from);
            if !is_one_step(lattice, step) {
                continue;
            }
            let landing = board.cell(over) + step;
            if let Some(to) = board.holes().find(|&hole| board.cell(hole) == landing)
                && !position.has_peg(to)
            {
                moves.push(Jump::new(from, over, to));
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
