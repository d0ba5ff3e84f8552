//! Every method and every kernel against plain play.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use proptest::prelude::*;
use rand::Rng;
use rand_pcg::Pcg32;

use super::formulas::FormulaPolicy;
use super::rules::RulePolicy;
use super::sampler::Method;
use super::successors::SuccessorTable;
use super::testing::{any_large_problem, crowded_problem, hub_problem, opening};
use super::*;
use crate::cpu::{Cpu, InstructionSet};
use crate::game::Board;
use crate::game::testing::{any_listed_problem, any_problem, seeded};
use crate::policy::testing::{LAST_MOVE_POLICIES, with_last_move};
use crate::policy::{Player, Schedule, Seed, Turn};
use crate::stats::contradicts;
use crate::{ErrorKind, Observer, odds, parse_policy};

/// Enough for a table of any policy on the 15-hole triangle.
const TABLE_POSITIONS: u64 = 5000;
/// The words of 32 bits in the widest vector.
const MOST_LANES: u64 = 16;

fn triangle() -> Problem {
    Problem::parse("triangle", "5", "any").unwrap()
}

fn plain_game(problem: &Problem, policy: &dyn Policy, seed: u64, index: u64) -> Game {
    record_game(problem, policy, Dice::new(seed, index), Limits::none()).unwrap()
}

fn plain_tally(problem: &Problem, policy: &dyn Policy, seed: u64, indices: Range<u64>) -> Tally {
    let mut tally = Tally::empty(problem);
    for index in indices {
        tally.add_game(problem.outcome(plain_game(problem, policy, seed, index).end));
    }
    tally
}

/// Every method that can play a policy that states its weights.
fn methods(problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Vec<Method> {
    let schedule = &Schedule::new(problem, policy);
    let mut methods = vec![Method::Weights];
    if let Some(table) = SuccessorTable::new(schedule, TABLE_POSITIONS, limits).unwrap() {
        methods.push(Method::Table(table));
    }
    if let Some(rules) = RulePolicy::new(schedule) {
        methods.push(Method::Rules(rules));
    }
    if let Some(formulas) = FormulaPolicy::new(schedule) {
        let opening = opening(schedule, &formulas, 0.05);
        methods.push(Method::Formulas(opening, formulas));
    }
    methods
}

/// Checks that each method, on each of `cpus`, tallies each of `ranges` as plain play does.
fn check_ranges(cpus: &[Cpu], problem: &Problem, text: &str, seed: u64, ranges: &[Range<u64>]) {
    let policy = parse_policy(text, problem).unwrap();
    check_policy(cpus, problem, &*policy, text, seed, ranges);
}

/// As [`check_ranges`], for a policy that failures call `text`.
fn check_policy(
    cpus: &[Cpu],
    problem: &Problem,
    policy: &dyn Policy,
    text: &str,
    seed: u64,
    ranges: &[Range<u64>],
) {
    let limits = &Limits::default();
    let expected: Vec<Tally> = ranges
        .iter()
        .map(|range| plain_tally(problem, policy, seed, range.clone()))
        .collect();
    for method in methods(problem, policy, limits) {
        let mut sampler = Sampler {
            schedule: Schedule::new(problem, policy),
            limits,
            method,
            cpu: cpus[0],
        };
        for &cpu in cpus {
            sampler.cpu = cpu;
            for (range, expected) in ranges.iter().zip(&expected) {
                let tally = sampler.play(seed, range.clone()).unwrap();
                assert_eq!(&tally, expected, "{text}, {problem}, {cpu:?}, {range:?}");
            }
        }
    }
}

/// Checks the tally of all the games, and of the first few one by one.
fn check_games(cpus: &[Cpu], problem: &Problem, text: &str, seed: u64, indices: Range<u64>) {
    let mut ranges: Vec<_> = indices
        .clone()
        .take(5)
        .map(|index| index..index + 1)
        .collect();
    ranges.push(indices);
    check_ranges(cpus, problem, text, seed, &ranges);
}

#[test]
fn every_method_sums_each_game_in_its_own_group() {
    let limits = &Limits::default();
    let indices = 1000..2101;
    for (goal, text) in [
        ("any", "switch(8)"),
        ("13", "switch(5, after = softmax(moves))"),
        ("13", "switch(4)"),
    ] {
        let problem = &Problem::parse("triangle", "1", goal).unwrap();
        let policy = &*parse_policy(text, problem).unwrap();
        let mut expected = (Tally::empty(problem), GroupSums::default());
        for index in indices.clone() {
            let outcome = problem.outcome(plain_game(problem, policy, 3, index).end);
            let mut one = GroupSums::default();
            one.add_games(index, &[outcome as u8]);
            expected.0.add_game(outcome);
            expected.1.add(&one);
        }
        assert!(expected.0.wins() > 0, "{text}");
        for cpu in Cpu::available() {
            for method in methods(problem, policy, limits)
                .into_iter()
                .chain([Method::Players])
            {
                let sampler = Sampler {
                    schedule: Schedule::new(problem, policy),
                    limits,
                    method,
                    cpu,
                };
                let (tally, sums) = sampler.play_and_group(3, indices.clone()).unwrap();
                let mut trimmed = GroupSums::default();
                trimmed.add(&sums);
                assert_eq!((tally, trimmed), expected, "{text}, {cpu:?}");
            }
        }
    }
}

#[test]
fn games_past_the_grouped_ones_are_tallied_all_the_same() {
    let problem = &triangle();
    let policy = &*parse_policy("random", problem).unwrap();
    let limits = &Limits::default();
    let sampler = Sampler::new(problem, policy, 100, limits).unwrap();
    let last = GroupSums::part_of(0..u64::MAX).end;
    for (indices, grouped) in [(last - 30..last + 70, 30), (last + 5..last + 105, 0)] {
        let (tally, sums) = sampler.play_and_group(0, indices.clone()).unwrap();
        assert_eq!(tally, plain_tally(problem, policy, 0, indices));
        assert_eq!(sums.games(), grouped);
    }
}

/// Checks the kernels of one instruction set on boards of every number of words.
fn check_instruction_set(set: InstructionSet) {
    let Some(cpu) = Cpu::with(set) else {
        // The test harness would swallow `eprintln!`.
        let warning = format!("\nNOT TESTED: this processor cannot run the {set:?} kernels\n");
        std::io::stderr().write_all(warning.as_bytes()).unwrap();
        return;
    };
    let built_in = crate::game::BUILT_IN.iter().map(|board| board.0);
    let indices = 1_000_000_000_001..1_000_000_000_200;
    for name in built_in.chain(["triangle8", "triangle10", "rhombus8", "8x8"]) {
        let problem = Problem::parse(name, "4", "any").unwrap();
        for text in [
            "random",
            "max-next-moves",
            "switch(4, after = switch(9, min-next-moves))",
        ] {
            check_games(&[cpu], &problem, text, 7, indices.clone());
        }
    }

    // No drawing of 64 holes has more lines than this one.
    let drawing = "oooooooo\n".repeat(7) + "ooo.oooo";
    let (board, start) = Board::from_drawing("full", "diagonal", &drawing).unwrap();
    let problem = Problem::new(board, start, None).unwrap();
    check_games(&[cpu], &problem, "switch(30)", 1, 0..100);

    for name in ["9x9", "11x11", "hexagon127"] {
        let problem = Problem::parse(name, "centre", "any").unwrap();
        check_games(&[cpu], &problem, "switch(70)", 2, 0..20);
    }
}

#[test]
#[ignore = "takes seconds"]
fn portable_kernels_play_the_same_games_as_plain_play() {
    check_instruction_set(InstructionSet::Portable);
}

#[test]
fn avx2_kernels_play_the_same_games_if_they_can_run_here() {
    check_instruction_set(InstructionSet::Avx2);
}

#[test]
#[ignore = "takes seconds"]
fn avx512_kernels_play_the_same_games_if_they_can_run_here() {
    check_instruction_set(InstructionSet::Avx512);
}

/// Plays `random` from the same bits as the dice, but keeps the draws that they reject.
struct NeverRejects {
    generator: Pcg32,
    output: u32,
}

impl Player for NeverRejects {
    fn choose(&mut self, turn: &Turn<'_>, _: &mut Dice) -> Result<usize> {
        if turn.number() % 2 == 1 {
            self.output = self.generator.next_u32();
        } else {
            self.output >>= Dice::BITS;
        }
        let random_bits = (self.output % Dice::RANGE) as usize;
        Ok((random_bits * turn.moves.len()) >> Dice::BITS)
    }
}

/// Of so many `games` of `random`, those that would end otherwise if no draw were rejected.
fn games_that_turn_on_a_rejection(problem: &Problem, seed: u64, games: u64) -> Vec<u64> {
    let random = parse_policy("random", problem).unwrap();
    let mut found = Vec::new();
    for index in 0..games {
        let mut player = NeverRejects {
            generator: Seed::new(seed).generator(index),
            output: 0,
        };
        let mut unused_dice = Dice::new(seed, index);
        let biased_end = play_out(
            problem,
            &mut player,
            &mut unused_dice,
            Limits::none(),
            |_| {},
        )
        .unwrap();
        let true_end = plain_game(problem, &*random, seed, index).end;
        if problem.outcome(biased_end) != problem.outcome(true_end) {
            found.push(index);
        }
    }
    found
}

#[test]
#[ignore = "takes seconds"]
fn every_kernel_makes_a_rejected_draw_again_in_every_lane() {
    let cpus: Vec<Cpu> = Cpu::available().collect();
    // The triangle is small enough for the table's kernel too.
    for (board, start, games) in [("english", "centre", 50_000), ("triangle", "4", 200_000)] {
        let problem = Problem::parse(board, start, "start").unwrap();
        let found = games_that_turn_on_a_rejection(&problem, 0, games);
        assert!(!found.is_empty(), "no draw was rejected on {board}");
        // Rejection is rare, so many more would mean that `NeverRejects` differs in some other way.
        assert!(
            (found.len() as u64) < games / 200,
            "{} on {board}",
            found.len()
        );

        let mut ranges = Vec::new();
        for index in found {
            for lane in 0..MOST_LANES {
                ranges.push(index.saturating_sub(lane)..index + MOST_LANES);
            }
        }
        check_ranges(&cpus, &problem, "random", 0, &ranges);
    }
}

const DRAWN_BOARD_POLICIES: &[&str] = &[
    "random",
    "switch(3)",
    "minimize(moves)",
    "switch(2, after = softmax(pairs))",
];

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_kernel_plays_the_same_games_on_random_boards(
        problem in prop_oneof![any_problem(2, 4), any_problem(4, 4), any_problem(8, 8), any_listed_problem(12), any_listed_problem(50)],
        text in proptest::sample::select(DRAWN_BOARD_POLICIES),
        seed: u64,
    ) {
        let cpus: Vec<Cpu> = Cpu::available().collect();
        check_games(&cpus, &problem, text, seed, 0..70);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_kernel_plays_the_same_games_on_the_highest_holes_and_lines(
        problem in any_large_problem(),
        text in proptest::sample::select(DRAWN_BOARD_POLICIES),
        seed: u64,
    ) {
        let cpus: Vec<Cpu> = Cpu::available().collect();
        check_ranges(&cpus, &problem, text, seed, &[0..1, 1..20]);
    }
}

#[test]
fn every_method_copes_with_the_most_lines_and_hundreds_of_moves() {
    let cpus: Vec<Cpu> = Cpu::available().collect();
    let most_lines = crowded_problem(crate::bounds::LINES, 0);
    for (problem, text) in [
        (&most_lines, "random"),
        (
            &most_lines,
            "switch(4, max-next-moves, switch(60, random, min-next-moves))",
        ),
        (&crowded_problem(256, 1), "random"),
        (&hub_problem(), "random"),
        (&hub_problem(), "softmax(moves, 100)"),
    ] {
        check_ranges(&cpus, problem, text, 3, &[0..1, 1..18]);
    }
}

#[test]
fn replies_that_a_byte_cannot_hold_are_counted_rightly() {
    // Peg 1 jumps over 2 into 30, which ends the game, or into the hub, which has 182 replies.
    let mut edges = vec![[1, 2], [2, 3], [2, 30]];
    edges.extend((4..30).map(|leaf| [3, leaf]));
    let board = Board::from_edges("hub", &edges, None).unwrap();
    let start = board.holes().take(2).chain(board.holes().skip(3).take(13));
    let problem = Problem::new(board.clone(), start.collect(), None).unwrap();
    let cpus: Vec<Cpu> = Cpu::available().collect();
    for text in ["max-next-moves", "min-next-moves"] {
        check_games(&cpus, &problem, text, 0, 0..10);
    }
}

#[test]
fn games_on_the_largest_boards_can_end_at_once_or_be_won_at_the_last_hole() {
    let cpus: Vec<Cpu> = Cpu::available().collect();
    let line = Problem::parse("line128", "128", "any").unwrap();
    let board = line.board();
    let last = board.holes().last();
    check_games(&cpus, &line, "random", 0, 0..40);

    let two_pegs = board.holes().skip(125).take(2).collect();
    let ending = Problem::new(board.clone(), two_pegs, last).unwrap();
    check_games(&cpus, &ending, "random", 0, 0..40);
    let random = parse_policy("random", &ending).unwrap();
    let wins = plain_tally(&ending, &*random, 0, 0..40).wins();
    assert!((1..40).contains(&wins));
}

/// A policy whose players all choose by one function.
#[derive(Clone, Copy)]
struct Chooses(fn(&Turn<'_>, &mut Dice) -> usize);

impl Policy for Chooses {
    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Box::new(*self))
    }
}

impl Player for Chooses {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
        Ok(self.0(turn, dice))
    }
}

#[test]
fn a_sampler_that_is_biased_on_purpose_fails_the_fit_test() {
    // Plays at random, but takes the first move once in twenty.
    let biased = Chooses(|turn, dice| {
        if dice.below(20) == 0 {
            0
        } else {
            dice.below(turn.moves.len())
        }
    });
    let problem = triangle();
    let random = parse_policy("random", &problem).unwrap();
    let exact = odds(&problem, &*random, &Limits::default()).unwrap();
    let is_caught = |policy: &dyn Policy| {
        let tally = play(&problem, policy, 500_000, 0).unwrap();
        contradicts(tally.by_outcome(), exact.by_outcome(), 1)
    };
    assert!(is_caught(&biased));
    assert!(!is_caught(&*random));
}

#[test]
fn a_choice_of_a_move_that_there_is_not_is_an_error() {
    for policy in [
        Chooses(|turn, _| turn.moves.len()),
        Chooses(|_, _| usize::MAX),
    ] {
        let error = play(&triangle(), &policy, 10, 0).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Failed);
        assert!(
            error.to_string().contains("the player chose index"),
            "{error}"
        );
    }
}

/// Gives all moves a weight of 1 until the third move. Then the first gets `first`, and the others
/// `rest`.
struct Weighs {
    first: f64,
    rest: f64,
}

impl Policy for Weighs {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        if turn.number() < 3 {
            weights.fill(1.0);
        } else {
            weights.fill(self.rest);
            weights[0] = self.first;
        }
        Ok(())
    }
}

#[test]
fn bad_weights_are_an_error_however_the_games_are_played() {
    let problem = triangle();
    for (first, rest) in [
        (f64::NAN, 1.0),
        (f64::INFINITY, 1.0),
        (-1.0, 1.0),
        (0.0, 0.0),
    ] {
        let policy = Weighs { first, rest };
        let errors = [
            // One game is played by weights, and many by a table.
            play(&problem, &policy, 1, 0).unwrap_err(),
            play(&problem, &policy, 100_000, 0).unwrap_err(),
            sample_game(&problem, &policy, 0, 0, &Limits::default()).unwrap_err(),
        ];
        for error in errors {
            assert_eq!(error.kind(), ErrorKind::Failed);
            let expected = format!("the policy gave the weights [{first:?}");
            assert!(error.to_string().contains(&expected), "{error}");
        }
    }
}

#[test]
fn only_the_proportions_of_weights_matter() {
    let tally = |scale: f64| {
        let policy = Weighs {
            first: scale,
            rest: scale / 2.0,
        };
        play(&triangle(), &policy, 1000, 0).unwrap()
    };
    assert_eq!(tally(f64::MAX), tally(1.0));
    assert_eq!(tally(f64::MIN_POSITIVE), tally(1.0));
}

#[test]
fn a_policy_with_neither_weights_nor_a_player_is_an_error() {
    struct Empty;
    impl Policy for Empty {}
    let error = play(&triangle(), &Empty, 10, 0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
}

/// Counts steps, and asks to stop once there have been `patience` of them.
#[derive(Default)]
struct StepCounter {
    total: AtomicU64,
    steps: AtomicU64,
    patience: u64,
}

impl Observer for StepCounter {
    fn begin(&self, _task: &str, total: u64) {
        self.total.store(total, Ordering::Relaxed);
    }

    fn advance(&self, steps: u64) {
        self.steps.fetch_add(steps, Ordering::Relaxed);
    }

    fn wants_to_stop(&self) -> bool {
        self.steps.load(Ordering::Relaxed) >= self.patience
    }
}

#[test]
fn an_observer_hears_of_every_game() {
    let problem = triangle();
    let random = parse_policy("random", &problem).unwrap();
    let counter = Arc::new(StepCounter {
        patience: u64::MAX,
        ..StepCounter::default()
    });
    let limits = Limits::default().with_observer(counter.clone());
    play_within(&problem, &*random, 50_001, 0, &limits).unwrap();
    assert_eq!(counter.total.load(Ordering::Relaxed), 50_001);
    assert_eq!(counter.steps.load(Ordering::Relaxed), 50_001);
}

#[test]
fn an_observer_stops_games_that_would_never_end() {
    let problem = triangle();
    let random = parse_policy("random", &problem).unwrap();
    let counter = Arc::new(StepCounter {
        patience: 1,
        ..StepCounter::default()
    });
    let limits = Limits::default().with_observer(counter);
    let error = play_within(&problem, &*random, u64::MAX, 0, &limits).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
}

#[test]
fn the_first_win_is_the_first_that_plain_play_finds() {
    let problem = triangle();
    let random = parse_policy("random", &problem).unwrap();
    let limits = Limits::default();
    for seed in 0..5 {
        let is_won = |&index: &u64| plain_game(&problem, &*random, seed, index).is_won;
        let index = (0..100_000).find(is_won).unwrap();
        let search = |games| first_win(&problem, &*random, seed, games, &limits).unwrap();
        assert_eq!(search(1_000_000), FirstWin::Found(index));
        assert_eq!(search(index + 1), FirstWin::Found(index));
        assert_eq!(search(index), FirstWin::NotAmongThem);
    }
}

#[test]
fn position_class_or_exact_odds_can_show_that_there_is_no_first_win() {
    let search = |problem: &Problem| {
        let random = parse_policy("random", problem).unwrap();
        first_win(problem, &*random, 0, 10, &Limits::default()).unwrap()
    };
    // Too large for cheap odds, so only position class can tell.
    let french = Problem::parse("french", "centre", "any").unwrap();
    assert_eq!(search(&french), FirstWin::Impossible);

    let allowed_by_class = Problem::parse("triangle", "5", "start").unwrap();
    assert!(!allowed_by_class.possible_finishes().is_empty());
    assert_eq!(search(&allowed_by_class), FirstWin::Impossible);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_method_shows_the_last_move_as_plain_play_does(
        problem in any_problem(3, 4),
        index in 0..LAST_MOVE_POLICIES,
        moves_made in 0..2_usize,
    ) {
        let policy = with_last_move(index, &problem);
        policy.prepare(&problem, Limits::none()).unwrap();
        let moves: Vec<_> = problem.board().moves(problem.start()).take(moves_made).collect();
        let problem = problem.after(&moves).unwrap();
        let cpus = [Cpu::chosen().unwrap()];
        check_policy(&cpus, &problem, &*policy, "last move", 7, &[0..1, 1..100]);
    }
}

#[test]
fn same_peg_jumps_on_whenever_it_can() {
    let problem = Problem::parse("english", "centre", "any").unwrap();
    let policy = parse_policy("maximize(same_peg)", &problem).unwrap();
    let mut chances_to_go_on = 0;
    for index in 0..20 {
        let game = plain_game(&problem, &*policy, 0, index);
        let mut position = problem.start();
        for pair in game.moves.windows(2) {
            position = position.after(pair[0]);
            let mut moves = problem.board().moves(position);
            let can_go_on = moves.any(|jump| jump.from == pair[0].to);
            assert_eq!(pair[1].from == pair[0].to, can_go_on);
            chances_to_go_on += usize::from(can_go_on);
        }
    }
    assert!(chances_to_go_on > 0);
}
