//! The features that need the whole position after a move.
//!
//! Each batch of moves is sliced into [`Planes`], measured into a [`Tally`], and unsliced into a row
//! for each line.

use super::chains::Chains;
use super::geometry::Geometry;
use super::planes::Planes;
use super::positions::Positions;
use super::row::Row;
use super::tally::Tally;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::features::{Candidate, Feature};
use crate::formula::purges::Purges;
use crate::game::Board;
use crate::limits::Limits;

/// How a feature is measured on planes.
enum Method<'a> {
    Chains(Chains),
    Purges(&'a Purges),
}

/// One feature of every legal move.
pub struct Measure<'a> {
    board: &'a Board,
    geometry: &'a Geometry,
    feature: &'a Feature,
    method: Method<'a>,
    planes: Planes,
    tally: Tally,
    /// These mean nothing where the line allows no jump.
    pub by_line: Vec<Row<i32>>,
}

impl<'a> Measure<'a> {
    pub fn new(board: &'a Board, geometry: &'a Geometry, feature: &'a Feature) -> Self {
        let method = match feature {
            Feature::Chain => Method::Chains(Chains::new()),
            Feature::Purges(purges) => Method::Purges(purges),
            _ => unreachable!("{feature:?} has a step of its own"),
        };
        Self {
            board,
            geometry,
            feature,
            method,
            planes: Planes::new(geometry),
            tally: Tally::new(),
            by_line: Row::table(geometry.lines.len()),
        }
    }

    pub fn find(&mut self, cpu: Cpu, positions: &Positions, limits: &Limits) -> Result<()> {
        let is_found = cpu.run(
            #[inline(always)]
            || self.find_on_planes(positions, limits),
        )?;
        if !is_found {
            self.find_one_by_one(positions, limits)?;
        }
        Ok(())
    }

    /// Returns false if the method gives up.
    #[inline(always)]
    fn find_on_planes(&mut self, positions: &Positions, limits: &Limits) -> Result<bool> {
        let (planes, tally) = (&mut self.planes, &mut self.tally);
        for batch in 0.. {
            limits.progress.check_running()?;
            planes.slice(self.geometry, positions, batch);
            tally.clear();
            match &mut self.method {
                Method::Chains(chains) => {
                    if !chains.count(self.geometry, planes, tally) {
                        return Ok(false);
                    }
                }
                Method::Purges(purges) => {
                    tally.add_places(purges.places(limits)?, planes, limits)?;
                }
            }
            planes.unslice(tally.finish(), &positions.live, &mut self.by_line);
            if planes.is_last {
                break;
            }
        }
        Ok(true)
    }

    fn find_one_by_one(&mut self, positions: &Positions, limits: &Limits) -> Result<()> {
        let lines = self.board.lines();
        for (game, position) in positions.by_game().into_iter().enumerate() {
            for index in lines.legal(position) {
                limits.progress.check_running()?;
                let candidate =
                    Candidate::new(position, positions.landing(game), lines.jumps[index]);
                self.by_line[index / 2][game] = self.feature.measure(self.board, candidate) as i32;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::formula::rows::GAMES;
    use crate::formula::rows::planes::Plane;
    use crate::game::Position;
    use crate::game::testing::{any_listed_problem, any_problem, seeded};
    use crate::policy::Dice;
    use crate::sample::testing::crowded_problem;

    fn purges(board: &Board) -> Feature {
        Feature::Purges(Arc::new(Purges::new(board, 3)))
    }

    fn positions_of(geometry: &Geometry, by_game: &[Position]) -> Positions {
        let mut positions = Positions::new(geometry);
        positions.set(by_game.iter().map(|&position| (position, None)));
        positions.find_moves(geometry);
        positions
    }

    /// Checks every legal move with each instruction set, in a `Measure` that has been used before.
    fn check(board: &Board, feature: &Feature, by_game: &[Position]) {
        let geometry = &Geometry::new(board);
        let rounds = [&by_game[by_game.len() / 2..], by_game];
        let rounds = rounds.map(|games| positions_of(geometry, games));
        let measure_with = |cpu| {
            let mut measure = Measure::new(board, geometry, feature);
            for positions in &rounds {
                measure.find(cpu, positions, Limits::none()).unwrap();
            }
            measure.by_line
        };
        let by_cpu: Vec<_> = Cpu::available().map(measure_with).collect();
        for (game, &position) in by_game.iter().enumerate() {
            for index in board.lines().legal(position) {
                let candidate = Candidate::new(position, None, board.jumps()[index]);
                let expected = feature.measure(board, candidate);
                for by_line in &by_cpu {
                    let found = i64::from(by_line[index / 2][game]);
                    assert_eq!(found, expected, "{feature:?}: jump {index} in {position}");
                }
            }
        }
    }

    /// Checks both features in so many random positions, from sparse to full.
    fn check_random(board: &Board, games: usize, seed: u64) {
        let mut dice = Dice::new(seed, 0);
        let random = |game: usize| {
            let holes = board.holes();
            holes.filter(|_| dice.below(8) <= game % 7).collect()
        };
        let by_game: Vec<Position> = (0..games).map(random).collect();
        check(board, &Feature::Chain, &by_game);
        check(board, &purges(board), &by_game);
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
        let mut measure = Measure::new(board, geometry, &Feature::Chain);
        let found = measure.find_on_planes(&positions_of(geometry, &by_game), Limits::none());
        assert!(!found.unwrap());
        check(board, &Feature::Chain, &by_game);
    }

    #[test]
    fn a_count_can_pass_16_bits() {
        let (board, position) = Board::from_drawing("l", "square", "oo.oo").unwrap();
        let geometry = &Geometry::new(&board);
        let positions = positions_of(geometry, &[position]);
        let mut planes = Planes::new(geometry);
        planes.slice(geometry, &positions, 0);
        let mut tally = Tally::new();
        for added in 0..70_000 {
            tally.add(Plane::splat(if added < 5 { 0b11 } else { 0b01 }));
        }
        let mut by_line = Row::table(3);
        planes.unslice(tally.finish(), &positions.live, &mut by_line);
        assert_eq!([by_line[0][0], by_line[2][0]], [70_000, 5]);
    }
}
