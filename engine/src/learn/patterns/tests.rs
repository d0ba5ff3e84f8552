use proptest::prelude::*;

use super::tables::Places;
use super::*;
use crate::game::testing::{any_listed_problem, any_problem, seeded};
use crate::game::{Position, Problem};
use crate::limits::Limits;
use crate::policy::{Dice, Policy, Seed, Turn};
use crate::{Error, ErrorKind};

struct Greedy(PatternTables);

impl Policy for Greedy {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
        self.0.weigh_all(std::slice::from_ref(turn), weights);
        Ok(())
    }
}

fn vacating_each(board: &Board) -> Vec<Position> {
    let start = |hole| board.complement(Position::only(hole));
    board.holes().map(start).collect()
}

fn try_learner(problem: &Problem, games: u64, limits: &Limits) -> Result<PatternLearner, Error> {
    let (board, goal) = (problem.board(), problem.goal());
    let starts = vacating_each(board);
    PatternLearner::new(board, goal, &starts, 0..=2, games, Seed::new(0), limits)
}

fn learner(problem: &Problem, games: u64) -> PatternLearner {
    try_learner(problem, games, Limits::none()).unwrap()
}

fn trained(problem: &Problem, games: u64) -> PatternLearner {
    let mut learner = learner(problem, games);
    learner.learn_until(games, Limits::none()).unwrap();
    learner
}

fn triangle(start: &str, goal: &str) -> Problem {
    Problem::parse("triangle", start, goal).unwrap()
}

#[test]
fn one_model_learns_to_win_from_every_start_and_another_to_reach_a_goal() {
    let win = |problem: &Problem, model: &Greedy| {
        crate::odds(problem, model, Limits::none()).unwrap().win()
    };
    let model = Greedy(trained(&triangle("1", "any"), 10_000).tables());
    for start in 1..=15 {
        assert_eq!(win(&triangle(&start.to_string(), "any"), &model), 1.0);
    }
    // Of the 85,258 wins from hole 4, only 1,550 end in hole 9.
    let problem = triangle("4", "9");
    let model = Greedy(trained(&problem, 20_000).tables());
    assert_eq!(win(&problem, &model), 1.0);
}

#[test]
fn neither_threads_nor_a_pause_change_what_is_learned() {
    const GAMES: u64 = 11_500;
    let problem = Problem::parse("triangle4", "2", "any").unwrap();
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let whole = pool(1).unwrap().install(|| trained(&problem, GAMES));

    let mut first = learner(&problem, GAMES);
    first.learn_until(1234, Limits::none()).unwrap();
    assert_eq!(first.played(), 1200);
    let mut second = learner(&problem, GAMES);
    second.restore(&first.to_bytes()).unwrap();
    let go_on = || second.learn_until(GAMES, Limits::none());
    pool(3).unwrap().install(go_on).unwrap();
    assert_eq!(second.played(), GAMES);
    assert!(second.to_bytes() == whole.to_bytes());
    assert!(second.tables().entries == whole.tables().entries);
}

#[test]
fn a_state_that_does_not_fit_is_refused() {
    let problem = triangle("1", "any");
    let bytes = trained(&problem, 20).to_bytes();
    assert!(learner(&problem, 10).restore(&bytes).is_err());
    let mut fresh = learner(&problem, 20);
    assert!(fresh.restore(&bytes[..bytes.len() - 1]).is_err());
    assert!(fresh.restore(&[&bytes[..], &[0xff; 16]].concat()).is_err());
    assert_eq!(fresh.played(), 0);
    fresh.restore(&bytes).unwrap();
}

#[test]
fn the_tables_are_charged_to_the_limits() {
    let english = Problem::parse("english", "centre", "any").unwrap();
    let limits = Limits::default().with_memory(1 << 20);
    let refusal = try_learner(&english, 1, &limits).err().unwrap();
    assert_eq!(refusal.kind(), ErrorKind::OutOfMemory);
}

/// With entries at random, plays a random game and checks every look-up on the way.
fn check_look_ups(problem: &Problem) {
    let board = problem.board();
    let layout = shapes::choose(board, problem.goal(), &vacating_each(board));
    let mut dice = Dice::new(0, 0);
    let noise: Vec<i8> = (0..1009).map(|_| dice.below(256) as i8).collect();
    let tables = PatternTables {
        entries: noise.repeat((layout.stages * layout.table_length()).div_ceil(noise.len())),
        layout: layout.into(),
    };
    let mut symmetries = board.symmetries().to_vec();
    symmetries.retain(|symmetry| tables.layout.has_symmetry(symmetry));
    let mut position = problem.start();
    loop {
        for symmetry in &symmetries {
            assert_eq!(tables.sum(symmetry.of(position)), tables.sum(position));
        }
        let children: Vec<Position> = board
            .moves(position)
            .map(|jump| position.after(jump))
            .collect();
        let mut sums = Vec::new();
        tables.each_child(position, &mut Places::default(), |_, sum| sums.push(sum));
        assert!(
            sums.into_iter()
                .eq(children.iter().map(|&child| tables.sum(child)))
        );
        match children.get(dice.below(children.len())) {
            Some(&child) => position = child,
            None => return,
        }
    }
}

#[test]
fn look_ups_are_right_past_64_holes() {
    check_look_ups(&Problem::parse("9x9", "centre", "any").unwrap());
}

#[test]
fn the_english_windows_have_every_symmetry_and_see_the_class_only_if_the_starts_differ_in_it() {
    let centre = Problem::parse("english", "centre", "any").unwrap();
    let board = centre.board();
    let wide_bits = |starts: &[Position]| {
        let layout = shapes::choose(board, None, starts);
        assert!(
            board
                .symmetries()
                .iter()
                .all(|one| layout.has_symmetry(one))
        );
        let bits = layout.list.into_iter().flat_map(|window| window.bits);
        bits.filter(|holes| holes.pegs() > 1).collect::<Vec<_>>()
    };
    assert!(wide_bits(&[centre.start()]).is_empty());
    let class_bits = wide_bits(&vacating_each(board));
    assert!(!class_bits.is_empty());
    for holes in class_bits {
        let keeps_parity = |jump: &crate::Jump| (jump.flips() & holes.bits()).count_ones() == 2;
        let mut touching = board
            .jumps()
            .iter()
            .filter(|jump| jump.flips() & holes.bits() != 0);
        assert!(touching.all(keeps_parity));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_board_is_looked_up_rightly_and_can_be_trained_on(
        problem in prop_oneof![any_problem(4, 4), any_listed_problem(10)],
    ) {
        check_look_ups(&problem);
        prop_assert_eq!(trained(&problem, 30).played(), 30);
        prop_assert!(default_games(problem.board(), problem.goal()) >= 1000);
    }
}
