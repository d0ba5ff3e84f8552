//! The rows of features against their definitions.

use proptest::prelude::*;

use super::changes::{Changes, Needs};
use super::{Geometry, Jumps, Positions};
use crate::cpu::Cpu;
use crate::formula::features::{Candidate, Count};
use crate::game::testing::{any_listed_problem, seeded};
use crate::game::{Board, Position};
use crate::policy::Dice;
use crate::sample::testing::{any_large_problem, crowded_problem};

/// Checks the counts of every legal move, in random positions from sparse to full.
fn check_counts(board: &Board, seed: u64) {
    let mut dice = Dice::new(seed, 0);
    let random = |game: usize| {
        board
            .holes()
            .filter(|_| dice.below(8) <= game % 7)
            .collect()
    };
    let by_game: Vec<Position> = (0..14).map(random).collect();
    let geometry = &Geometry::new(board);
    let mut positions = Positions::new(geometry);
    positions.set(by_game.iter().map(|&position| (position, None)));
    positions.find_moves(Cpu::chosen().unwrap(), geometry);
    assert_eq!(positions.by_game()[..by_game.len()], by_game);

    let mut jumps = Jumps::new(geometry);
    jumps.find(Cpu::chosen().unwrap(), geometry, &positions);
    let needs = Needs {
        changes: [true; 3],
        values: [true; 3],
    };
    let mut changes = Changes::new(geometry, needs);
    changes.find(Cpu::chosen().unwrap(), geometry, &positions);
    for count in Count::ALL {
        let reach = count.reach(board).into();
        for (game, &position) in by_game.iter().enumerate() {
            for (slot, index) in board.lines().legal(position).enumerate() {
                assert_eq!(jumps.get(slot, game), index);
                let candidate = Candidate::new(position, None, board.jumps()[index]);
                let before = i64::from(changes.before[count as usize][game]);
                let expected = count.feature().measure(board, candidate) - before;
                let found = changes.by_count[count as usize][slot][game];
                assert_eq!(
                    found, expected as i8,
                    "jump {index} with pegs in {position}"
                );
                assert!(expected.abs() <= reach);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_changes_are_those_of_counting_again(
        problem in prop_oneof![any_listed_problem(6), any_listed_problem(30), any_large_problem()],
        seed: u64,
    ) {
        check_counts(problem.board(), seed);
    }
}

#[test]
fn more_moves_than_a_byte_holds_are_counted() {
    check_counts(crowded_problem(600, 0).board(), 0);
}
