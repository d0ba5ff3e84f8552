//! The rows of the measured features against their definitions.

use std::sync::Arc;

use proptest::prelude::*;

use super::chains::Chains;
use super::digits::Digits;
use super::measures::Measures;
use super::planes::{Plane, Planes};
use super::tally::Tally;
use super::{GAMES, Geometry, Positions, Row};
use crate::cpu::Cpu;
use crate::formula::{Candidate, Feature, Purges, Shape};
use crate::game::testing::{any_listed_problem, any_problem, seeded};
use crate::game::{Board, Hole, Position};
use crate::limits::Limits;
use crate::policy::Dice;
use crate::sample::testing::crowded_problem;

fn purges(board: &Board) -> Feature {
    Feature::Purges(Arc::new(Purges::new(board, 3)))
}

/// Any of its pegs, or none.
fn landing(position: Position) -> Option<Hole> {
    position
        .holes()
        .nth(position.digest() as usize % (position.pegs() + 1))
}

fn positions_of(geometry: &Geometry, by_game: &[Position]) -> Positions {
    let mut positions = Positions::new(geometry);
    positions.set(
        by_game
            .iter()
            .map(|&position| (position, landing(position))),
    );
    positions.find_moves(Cpu::chosen().unwrap(), geometry);
    positions
}

/// Checks every legal move with each instruction set, in `Measures` that have been used before.
fn check(board: &Board, features: &[Feature], by_game: &[Position]) {
    let geometry = &Geometry::new(board);
    let rounds = [&by_game[by_game.len() / 2..], by_game];
    let rounds = rounds.map(|games| positions_of(geometry, games));
    let measure_with = |cpu| {
        let mut measures =
            Measures::new(board, geometry, &Vec::from_iter(features.iter().map(Some)));
        for positions in &rounds {
            measures.find(cpu, positions, Limits::none()).unwrap();
        }
        measures
    };
    let by_cpu: Vec<_> = Cpu::available().map(measure_with).collect();
    for (place, feature) in features.iter().enumerate() {
        let range = feature.range(board);
        for (game, &position) in by_game.iter().enumerate() {
            for (slot, index) in board.lines().legal(position).enumerate() {
                let candidate = Candidate::new(position, landing(position), board.jumps()[index]);
                let expected = feature.measure(board, candidate);
                assert!(range.contains(&expected), "{feature:?}");
                for measures in &by_cpu {
                    let found = measures.digits(place).get(slot, game);
                    assert_eq!(found, expected, "{feature:?}: jump {index} in {position}");
                }
            }
        }
    }
}

/// Checks every feature that the board has, in so many random positions, from sparse to full.
fn check_random(board: &Board, games: usize, seed: u64) {
    let mut dice = Dice::new(seed, 0);
    let random = |game: usize| {
        let holes = board.holes();
        holes.filter(|_| dice.below(8) <= game % 7).collect()
    };
    let by_game: Vec<Position> = (0..games).map(random).collect();
    let mut features = vec![
        Feature::Chain,
        purges(board),
        Feature::Groups,
        Feature::Asymmetry,
        Feature::FromLast,
        Feature::SamePeg,
    ];
    for drawing in ["o.o", "oo/.#", "ooo/.oo"] {
        features.push(Feature::Shape(
            Shape::parse(drawing).unwrap().fits(board).into(),
        ));
    }
    if crate::formula::sax::check(board).is_ok() {
        features.push(Feature::Sax);
    }
    check(board, &features, &by_game);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn planes_measure_as_the_definitions_do(
        problem in prop_oneof![any_problem(4, 5), any_listed_problem(7), any_listed_problem(10)],
        seed: u64,
    ) {
        check_random(problem.board(), 14, seed);
    }
}

#[test]
#[ignore = "takes seconds"]
fn full_rounds_and_the_largest_boards_are_measured() {
    check_random(&Board::named("english").unwrap(), GAMES, 0);
    check_random(&Board::named("triangle").unwrap(), GAMES, 0);
    check_random(&Board::named("hexagon19").unwrap(), GAMES, 0);
    check_random(&Board::named("triangle15").unwrap(), 7, 0);
    check_random(crowded_problem(150, 0).board(), 7, 0);
    let drawing = ".oooo\n".repeat(5);
    let (diagonal, _) = Board::from_drawing("dense", "diagonal", &drawing).unwrap();
    check_random(&diagonal, 14, 0);
}

#[test]
fn a_graph_with_too_many_paths_is_searched_move_by_move() {
    let from = |one| (one + 1..=10).map(move |other| [one, other]);
    let edges: Vec<[usize; 2]> = (1..=10).flat_map(from).collect();
    let board = &Board::from_edges("dense", &edges, None).unwrap();
    let by_game = [board.complement(board.hole_set("1").unwrap())];
    let geometry = &Geometry::new(board);
    let mut planes = Planes::new();
    planes.slice(geometry, &positions_of(geometry, &by_game), 0);
    assert!(!Chains::new().count(geometry, &planes, &mut Tally::new()));
    check(board, &[Feature::Chain, Feature::Groups], &by_game);
}

#[test]
fn a_count_can_pass_16_bits() {
    let (board, position) = Board::from_drawing("l", "square", "oo.oo").unwrap();
    let geometry = &Geometry::new(&board);
    let positions = positions_of(geometry, &[position]);
    let mut planes = Planes::new();
    planes.slice(geometry, &positions, 0);
    let mut tally = Tally::new();
    for added in 0..70_000 {
        tally.add(Plane::splat(if added < 5 { 0b11 } else { 0b01 }));
    }
    let mut values = Digits(vec![Row::table(3); 3]);
    planes.unslice(tally.finish(), 0, 2, &mut values);
    assert_eq!([values.get(0, 0), values.get(1, 0)], [70_000, 5]);
}
