//! Features on random graphs and lists of lines, against their plain definitions.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::chain::longest_chain;
use super::purges::Purges;
use crate::game::testing::{any_listed_problem, seeded};
use crate::game::{Board, Colouring, Hole, Position};

fn plain_chain(board: &Board, position: Position, peg: Option<Hole>) -> u32 {
    let moves = board.moves(position);
    let own = moves.filter(|jump| peg.is_none_or(|peg| jump.from == peg));
    let lengths = own.map(|jump| 1 + plain_chain(board, position.after(jump), Some(jump.to)));
    lengths.max().unwrap_or(0)
}

/// Where runs of up to so many `moves` from `now` first hold only pegs of `start`.
fn plain_purges(board: &Board, start: Position, now: Position, moves: usize) -> BTreeSet<Position> {
    let mut ends = BTreeSet::new();
    for after in board.moves(now).map(|jump| now.after(jump)) {
        if after.without(start).is_empty() {
            ends.insert(after);
        } else if moves > 1 {
            ends.extend(plain_purges(board, start, after, moves - 1));
        }
    }
    ends
}

#[test]
fn the_longest_chain_of_a_dense_graph_is_found_though_a_peg_is_out_of_reach() {
    let from = |one| (one + 1..=12).map(move |other| [one, other]);
    let edges: Vec<[usize; 2]> = (1..=12).flat_map(from).chain([[13, 14]]).collect();
    let board = Board::from_edges("dense", &edges, None).unwrap();
    let position = board.complement(board.hole_set("1, 14").unwrap());
    assert_eq!(longest_chain(&board, position), 10);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn chains_and_purges_are_those_of_plain_search(problem in any_listed_problem(8)) {
        let (board, position) = (problem.board(), problem.start());
        prop_assert_eq!(longest_chain(board, position), plain_chain(board, position, None));

        let purges = Purges::new(board, 3);
        let mut ends = Vec::new();
        for purge in purges.available(board, position) {
            let mut moves = purge.moves().iter();
            ends.push(moves.try_fold(position, |now, &jump| board.after(now, jump)).unwrap());
        }
        ends.sort();
        prop_assert_eq!(ends, Vec::from_iter(plain_purges(board, position, position, 3)));
    }

    #[test]
    fn colourings_hold_for_every_jump_and_show_all_that_class_does(problem in any_listed_problem(9)) {
        let (board, start) = (problem.board(), problem.start());
        let wins: Vec<Position> = board.holes().map(Position::only).collect();
        let colourings = Colouring::against(board, start, &wins);
        for jump in board.jumps() {
            let before = Position::from_iter([jump.from, jump.over]);
            prop_assert!(colourings.iter().all(|one| one.allows(before, Position::only(jump.to))));
        }
        for win in wins {
            let is_allowed = colourings.iter().all(|one| one.allows(start, win));
            prop_assert!(!is_allowed || board.class(win) == board.class(start));
        }
    }
}
