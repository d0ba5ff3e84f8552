//! Ceilings and `safest`, against naive recursion and known figures.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::sprawling;
use crate::error::ErrorKind;
use crate::exact::{Handicap, Prospects, ceiling, ceilings, odds};
use crate::game::sparse::any_sparse_problem;
use crate::game::testing::{any_listed_problem, any_problem, naive_moves, seeded};
use crate::game::{Position, Problem};
use crate::limits::Limits;
use crate::parse_policy;
use crate::policy::{Policy, Turn};
use crate::stats::are_equal;

const HANDICAPS: [Handicap; 6] = [
    handicap(0, 0.1),
    handicap(2, 0.0),
    handicap(1, 0.35),
    handicap(3, 0.1),
    handicap(0, 1.0),
    handicap(100, 0.5),
];

const fn handicap(opening: usize, slip: f64) -> Handicap {
    Handicap { opening, slip }
}

/// The definition, over all positions and with no symmetry.
struct Naive<'a> {
    problem: &'a Problem,
    handicap: Handicap,
    known: BTreeMap<Position, f64>,
}

impl<'a> Naive<'a> {
    fn new(problem: &'a Problem, handicap: Handicap) -> Self {
        Self {
            problem,
            handicap,
            known: BTreeMap::new(),
        }
    }

    fn chance(&mut self, position: Position) -> f64 {
        let moves = naive_moves(self.problem.board(), position);
        if moves.is_empty() {
            return f64::from(self.problem.is_won(position));
        }
        if let Some(&known) = self.known.get(&position) {
            return known;
        }
        let children = moves.iter().map(|&jump| self.chance(position.after(jump)));
        let chances: Vec<f64> = children.collect();
        let best = chances.iter().copied().fold(0.0, f64::max);
        let mean = chances.iter().sum::<f64>() / chances.len() as f64;
        let is_opening = self.problem.move_number(position.pegs()) <= self.handicap.opening;
        let slip = if is_opening { 1.0 } else { self.handicap.slip };
        let chance = (1.0 - slip) * best + slip * mean;
        self.known.insert(position, chance);
        chance
    }
}

fn check(problem: &Problem) {
    let limits = Limits::none();
    let found = ceilings(problem, &HANDICAPS, limits).unwrap();
    for (&handicap, &found) in HANDICAPS.iter().zip(&found) {
        let expected = Naive::new(problem, handicap).chance(problem.start());
        assert!(are_equal(found, expected), "{handicap:?}: {found}");
    }
    let Handicap { opening, slip } = HANDICAPS[2];
    let at = opening + 1;
    let text = format!("switch({at}, after = epsilon({slip}, safest({slip})))");
    let safest = parse_policy(&text, problem).unwrap();
    let reached = odds(problem, &*safest, limits).unwrap().win();
    assert!(are_equal(reached, found[2]), "{reached}, {}", found[2]);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn ceilings_are_those_of_recursion_on_any_lattice(problem in any_problem(3, 4)) {
        check(&problem);
    }

    #[test]
    fn ceilings_are_those_of_recursion_on_any_graph(problem in any_listed_problem(8)) {
        check(&problem);
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn ceilings_are_those_of_recursion_on_the_highest_holes(problem in any_sparse_problem()) {
        check(&problem);
    }
}

#[test]
fn ceilings_are_those_of_recursion_across_blocks() {
    sprawling::for_each_problem(check);
}

fn triangle(start: usize) -> Problem {
    Problem::parse("triangle", &start.to_string(), "any").unwrap()
}

#[test]
fn an_opening_counts_the_moves_that_are_already_made() {
    let problem = triangle(1);
    let first = problem.board().moves(problem.start()).next().unwrap();
    check(&problem.after(&[first]).unwrap());
}

#[test]
fn the_triangle_has_the_ceilings_of_brute_force() {
    let of =
        |start, slip, opening| ceiling(&triangle(start), slip, opening, Limits::none()).unwrap();
    let with_slips = [1, 2, 4, 5].map(|start| format!("{:.6}", of(start, 0.1, 0)));
    assert_eq!(with_slips, ["0.883100", "0.838945", "0.914055", "0.761463"]);
    let after_opening: f64 = (1..=15).map(|start| of(start, 0.0, 4)).sum();
    assert_eq!(format!("{:.6}", after_opening / 15.0), "0.345899");
}

#[test]
#[ignore = "takes a minute"]
fn the_english_board_has_its_ceilings_after_eight_random_moves() {
    // From c1 and c2, which have no symmetry, it is 86.53 and 91.81 %. They take the longest.
    let found = ["d1", "d2", "c3", "d3", "d4"].map(|start| {
        let problem = Problem::parse("english", start, "any").unwrap();
        let best = ceiling(&problem, 0.0, 8, &Limits::default()).unwrap();
        format!("{:.2}", 100.0 * best)
    });
    let expected = ["50.30", "72.80", "95.80", "79.46", "50.30"];
    assert_eq!(found, expected);
}

#[test]
fn every_image_of_a_position_has_the_same_bits() {
    // No symmetry keeps hole 2, so its table joins no images.
    let problem = triangle(2);
    let table_of = |problem: &Problem| {
        Prospects::new(problem, 0.13, Limits::none())
            .unwrap()
            .unwrap()
    };
    let table = table_of(&problem);
    let mut naive = Naive::new(&problem, handicap(0, 0.13));
    naive.chance(problem.start());
    for symmetry in problem.board().symmetries() {
        let of_image = table_of(&problem.continued_from(symmetry.of(problem.start())));
        for (&position, &chance) in &naive.known {
            assert_eq!(table.chance(position).is_some(), chance > 0.0);
            assert_eq!(
                table.chance(position),
                of_image.chance(symmetry.of(position))
            );
        }
    }
}

fn weights(policy: &dyn Policy, problem: &Problem, position: Position) -> Vec<f64> {
    let moves = naive_moves(problem.board(), position);
    let mut weights = vec![0.0; moves.len()];
    let turn = Turn::new(problem, position, &moves);
    policy.weigh(&turn, &mut weights).unwrap();
    weights
}

#[test]
fn safest_plays_all_the_best_moves_and_else_as_optimal_even_where_its_start_does_not_lead() {
    let problem = triangle(5);
    let [safest, optimal] = ["safest(0.2)", "optimal"].map(|text| {
        let policy = parse_policy(text, &problem).unwrap();
        policy.prepare(&problem, Limits::none()).unwrap();
        policy
    });
    let mut naive = Naive::new(&problem, handicap(0, 0.2));
    naive.chance(problem.start());
    let mut positions: Vec<Position> = naive.known.keys().copied().collect();
    positions.extend([1, 2, 4].map(|start| triangle(start).start()));
    for position in positions {
        let moves = naive_moves(problem.board(), position).into_iter();
        let chances: Vec<f64> = moves
            .map(|jump| naive.chance(position.after(jump)))
            .collect();
        let best = chances.iter().copied().fold(0.0, f64::max);
        let expected = if best > 0.0 {
            let weight = |&chance: &f64| f64::from(are_equal(chance, best));
            chances.iter().map(weight).collect()
        } else {
            weights(&*optimal, &problem, position)
        };
        assert_eq!(
            weights(&*safest, &problem, position),
            expected,
            "{position}"
        );
    }
}

#[test]
fn the_bits_do_not_depend_on_the_threads() {
    let problem = Problem::parse("triangle6", "2", "any").unwrap();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let find = || ceilings(&problem, &HANDICAPS[..3], Limits::none()).unwrap();
        pool.unwrap().install(find)
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_ceiling_keeps_to_its_limits_and_refuses_what_is_no_chance() {
    let english = Problem::parse("english", "centre", "any").unwrap();
    let failure = |slip, limits: Limits| ceiling(&english, slip, 0, &limits).unwrap_err().kind();
    let limits = Limits::default;
    assert_eq!(
        failure(0.1, limits().with_positions(1000)),
        ErrorKind::TooManyPositions
    );
    assert_eq!(
        failure(0.1, limits().with_memory(1 << 20)),
        ErrorKind::OutOfMemory
    );
    assert_eq!(failure(1.5, limits()), ErrorKind::Input);
    assert_eq!(failure(f64::NAN, limits()), ErrorKind::Input);
}
