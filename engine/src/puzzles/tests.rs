//! Every figure against plain search, which plays out each game.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::error::ErrorKind;
use crate::game::testing::{any_listed_problem, any_problem, naive_moves, seeded};
use crate::game::{Jump, Position};

#[derive(Default)]
struct Naive {
    wins: Vec<Vec<Jump>>,
    chance: f64,
}

impl Naive {
    fn of(problem: &Problem, position: Position) -> Self {
        let mut naive = Self::default();
        naive.play(problem, position, &mut Vec::new(), 1.0);
        naive
    }

    fn play(&mut self, problem: &Problem, position: Position, line: &mut Vec<Jump>, chance: f64) {
        if problem.is_won(position) {
            self.wins.push(line.clone());
            self.chance += chance;
        }
        let moves = naive_moves(problem.board(), position);
        for &jump in &moves {
            line.push(jump);
            self.play(
                problem,
                position.after(jump),
                line,
                chance / moves.len() as f64,
            );
            line.pop();
        }
    }

    fn solutions(&self) -> usize {
        let sorted = self.wins.iter().cloned().map(|mut line| {
            line.sort();
            line
        });
        sorted.collect::<BTreeSet<_>>().len()
    }
}

fn order(sizes: RangeInclusive<usize>, count: usize, is_unique: bool) -> Order {
    Order {
        sizes,
        count,
        is_unique,
        seed: 0,
    }
}

fn least_image(problem: &Problem, position: Position) -> Position {
    let symmetries = problem.board().symmetries().iter();
    let images = symmetries
        .filter(|one| problem.goal_has(one))
        .map(|one| one.of(position));
    images.min().unwrap()
}

fn assert_true_figures(puzzle: &GradedPuzzle) {
    let (problem, start) = (&puzzle.problem, puzzle.problem.start());
    let naive = Naive::of(problem, start);
    let chains = |line: &Vec<Jump>| line.chunk_by(|jump, next| jump.to == next.from).count();
    let first_moves: BTreeSet<Jump> = naive.wins.iter().map(|line| line[0]).collect();
    assert_eq!(puzzle.wins, naive.wins.len() as u128);
    assert_eq!(
        puzzle.solutions,
        Some(naive.solutions()).filter(|&all| all <= 1000)
    );
    assert_eq!(
        puzzle.first_moves,
        naive_moves(problem.board(), start).len()
    );
    assert_eq!(puzzle.winning_first_moves, first_moves.len());
    assert_eq!(
        Some(puzzle.fewest_chains),
        naive.wins.iter().map(chains).min()
    );
    assert!(naive.wins.contains(&puzzle.solution.moves));
    assert_eq!(chains(&puzzle.solution.moves), puzzle.fewest_chains);
    assert!((puzzle.random_probability / naive.chance - 1.0).abs() < 1e-9);
    let steps_down = 1.0 + (-(20.0 * naive.chance).log(3.0) - 1e-9).ceil();
    assert_eq!(puzzle.grade, steps_down.clamp(1.0, 5.0) as usize);
}

/// Checks the set of an `order` against every position of its one size.
fn assert_true_set(problem: &Problem, order: &Order) {
    let mut all = BTreeSet::new();
    for bits in 0..1 << problem.board().size() {
        let position = Position::from_bits(bits);
        if order.sizes.contains(&position.pegs()) && least_image(problem, position) == position {
            let solutions = Naive::of(problem, position).solutions();
            if solutions == 1 || (solutions > 1 && !order.is_unique) {
                all.insert(position);
            }
        }
    }
    let set = make(problem, order, Limits::none()).unwrap();
    let least = |puzzle: &GradedPuzzle| least_image(problem, puzzle.problem.start());
    let found: BTreeSet<Position> = set.puzzles.iter().map(least).collect();
    assert!(found.is_subset(&all));
    assert_eq!(
        [found.len(), set.puzzles.len()],
        [all.len().min(order.count); 2]
    );
    assert!(set.is_all == (found == all) || all.len() == order.count);
    set.puzzles.iter().for_each(assert_true_figures);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_set_has_true_figures_and_lacks_none_that_it_has_room_for(
        problem in prop_oneof![any_problem(3, 4), any_listed_problem(8)],
        size in 2..=6_usize,
        count in 1..80_usize,
        is_unique: bool,
    ) {
        prop_assume!(size < problem.board().size());
        assert_true_set(&problem, &order(size..=size, count, is_unique));
    }
}

#[test]
fn the_triangle_has_its_known_positions_of_six_pegs() {
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    let set = make(&problem, &order(6..=6, 5000, false), Limits::none()).unwrap();
    let count = |is_counted: fn(&GradedPuzzle) -> bool| {
        let mut images = BTreeSet::new();
        for puzzle in set.puzzles.iter().filter(|puzzle| is_counted(puzzle)) {
            let symmetries = problem.board().symmetries().iter();
            images.extend(symmetries.map(|one| one.of(puzzle.problem.start())));
        }
        images.len()
    };
    assert!(set.is_all);
    assert_eq!(count(|_| true), 1650);
    assert_eq!(count(|puzzle| puzzle.winning_first_moves == 1), 336);
    assert_eq!(count(|puzzle| puzzle.wins == 1), 192);
}

#[test]
fn bred_puzzles_have_true_figures_and_are_spread() {
    for (board, goal, is_unique) in [("english", "centre", true), ("11x11", "any", false)] {
        let problem = Problem::parse(board, "1", goal).unwrap();
        let set = make(&problem, &order(8..=9, 10, is_unique), Limits::none()).unwrap();
        let grades: Vec<usize> = set.puzzles.iter().map(|puzzle| puzzle.grade).collect();
        assert_eq!(grades, [1, 1, 2, 2, 3, 3, 4, 4, 5, 5], "{board}");
        let small = set
            .puzzles
            .iter()
            .filter(|puzzle| puzzle.problem.start().pegs() == 8);
        assert_eq!(small.count(), 5);
        for puzzle in &set.puzzles {
            assert_true_figures(puzzle);
            assert!(!is_unique || puzzle.solutions == Some(1));
        }
    }
}

#[test]
fn a_deal_has_the_grade_that_was_asked_for_or_the_nearest() {
    let problem = Problem::parse("english", "centre", "centre").unwrap();
    for grade in 1..=GRADES {
        let puzzle = deal(&problem, 7..=9, grade, 0, Limits::none()).unwrap();
        assert_eq!(puzzle.grade, grade);
        assert_true_figures(&puzzle);
    }
    assert_eq!(
        deal(&problem, 2..=2, 5, 0, Limits::none()).unwrap().grade,
        1
    );
    for (sizes, grade) in [(1..=5, 1), (33..=35, 1), (8..=8, 0), (8..=8, 6)] {
        let refusal = deal(&problem, sizes, grade, 0, Limits::none()).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Input);
    }
}

#[test]
fn the_work_keeps_to_its_limits() {
    let problem = Problem::parse("english", "centre", "any").unwrap();
    let none = || Limits::none().clone();
    for (limits, kind) in [
        (none().with_memory(1 << 16), ErrorKind::OutOfMemory),
        (none().with_positions(100), ErrorKind::TooManyPositions),
        (
            none().with_time(std::time::Duration::ZERO),
            ErrorKind::Interrupted,
        ),
    ] {
        let outcome = make(&problem, &order(12..=12, 5, false), &limits);
        assert_eq!(outcome.err().map(|error| error.kind()), Some(kind));
    }
}
