//! The kernel against plain play, game by game.

use proptest::prelude::*;

use super::*;
use crate::game::testing::{any_listed_problem, any_problem, seeded};
use crate::game::{Position, Problem};
use crate::limits::Limits;
use crate::parse_policy;
use crate::policy::{Dice, PolicyPlayer, Seed, any_policy, play_out};
use crate::sample::testing::{any_large_problem, crowded_problem, hub_problem};

/// Checks that every game of so many `rounds` ends in the very position of plain play, with each
/// instruction set and after an opening. Returns whether the policy could be lowered.
fn check(problem: &Problem, text: &str, seed: u64, rounds: usize) -> bool {
    check_games(problem, text, seed, rounds * GAMES)
}

/// As [`check`], for so many `games`.
fn check_games(problem: &Problem, text: &str, seed: u64, games: usize) -> bool {
    let policy = &*parse_policy(text, problem).unwrap();
    let schedule = &Schedule::new(problem, policy);
    let Some(compiled) = FormulaPolicy::new(schedule) else {
        return false;
    };
    let seed = Seed::new(seed);
    let plain_end = |game: usize| {
        let mut player = PolicyPlayer::new(policy);
        let mut dice = seed.dice(game as u64);
        play_out(problem, &mut player, &mut dice, Limits::none(), |_| {}).unwrap()
    };
    let expected: Vec<Position> = (0..games).map(plain_end).collect();
    let mut referee = Referee::new(schedule, Limits::none());
    let openings = [0, 40].map(|size| Opening::new(schedule, size, Limits::none()).unwrap());
    let each_way = Cpu::available().map(|cpu| (cpu, &openings[0]));
    for (cpu, opening) in each_way.chain([(Cpu::chosen().unwrap(), &openings[1])]) {
        let mut round = Round::new(&compiled, opening, cpu);
        for first in (0..expected.len()).step_by(GAMES) {
            let pegs = round.play(seed, first as u64, &mut referee).unwrap();
            for game in 0..GAMES.min(games - first) {
                let end = round.positions.of_game(game);
                assert_eq!(end, expected[first + game], "{text}, {problem}, {cpu:?}");
                assert_eq!(usize::from(pegs[game]), end.pegs());
            }
        }
    }
    true
}

#[test]
fn the_usual_formulas_are_lowered_and_play_the_same_games() {
    let english = Problem::parse("english", "centre", "any").unwrap();
    for (text, rounds) in [
        ("minimize(isolated)", 8),
        ("softmax(moves)", 30),
        ("softmax(0.7 * moves - 1.3 * isolated + spread / 3, 0.5)", 8),
        ("softmax(0.31415926535 * moves + 0.27182818284 * pairs)", 4),
        (
            "maximize(0.31415926535 * moves - 0.27182818284 * spread)",
            2,
        ),
        ("maximize(10000 * moves - 100 * isolated + pairs)", 2),
        ("epsilon(0.1, maximize(moves - 2 * corners))", 30),
        ("epsilon(0.2, switch(9, softmax(pairs), max-next-moves))", 4),
        ("epsilon(0.1, lookahead(2))", 2),
        ("switch(20, after = lookahead(3, pairs - spread))", 1),
    ] {
        assert!(check(&english, text, 1, rounds), "{text} is not lowered");
    }
    let triangle = Problem::parse("triangle7", "5", "any").unwrap();
    let text = "maximize(0.1 * moves - 0.3 * spread - isolated)";
    assert!(check(&triangle, text, 1, 2));
}

#[test]
fn what_might_play_otherwise_is_not_lowered() {
    let english = Problem::parse("english", "centre", "any").unwrap();
    for text in [
        "maximize(1e10 * moves - corners)",
        "maximize(moves + 1e10)",
        "maximize(moves - 1e17)",
        "maximize(corners + 1e-17 * count(17))",
        "softmax(moves - 1e17)",
        "softmax(into(1) + 1e17)",
        "maximize(moves * pairs)",
        "maximize(moves / (1 - 1))",
        "maximize(moves + 1 / into(1))",
        "maximize(moves * into(1))",
        "softmax(moves, 1e20)",
        "lookahead(2, moves + into(1))",
        "maximize(chain)",
    ] {
        let policy = parse_policy(text, &english).unwrap();
        let schedule = Schedule::new(&english, &*policy);
        assert!(FormulaPolicy::new(&schedule).is_none(), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn random_formulas_play_the_same_games_on_drawn_boards(
        problem in prop_oneof![4 => any_problem(4, 4), 2 => any_problem(5, 6), 1 => any_problem(8, 8)],
        text in any_policy(),
        seed: u64,
    ) {
        let is_quick = problem.board().size() < 30 || !text.contains("lookahead");
        prop_assume!(is_quick && check(&problem, &text, seed, 1));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn random_formulas_play_the_same_games_on_graphs_and_listed_lines(
        problem in prop_oneof![2 => any_listed_problem(8), 1 => any_listed_problem(20)],
        text in any_policy(),
        seed: u64,
    ) {
        prop_assume!(parse_policy(&text, &problem).is_ok() && check_games(&problem, &text, seed, 24));
    }

    #[test]
    fn the_changes_are_those_of_counting_again(
        problem in prop_oneof![any_listed_problem(6), any_listed_problem(30), any_large_problem()],
        seed: u64,
    ) {
        check_changes(&problem, seed);
    }
}

/// `moves`, `isolated` and `pairs`.
fn counts(board: &Board, position: Position) -> [usize; 3] {
    let company = || {
        position
            .holes()
            .map(|hole| board.neighbours(hole).intersection(position).pegs())
    };
    let isolated = company().filter(|&pegs| pegs == 0).count();
    [
        board.count_moves(position),
        isolated,
        company().sum::<usize>() / 2,
    ]
}

/// Checks the changes of every legal move, in random positions from sparse to full.
fn check_changes(problem: &Problem, seed: u64) {
    let board = problem.board();
    let policy = parse_policy("maximize(moves + isolated + pairs)", problem).unwrap();
    let compiled = FormulaPolicy::new(&Schedule::new(problem, &*policy));
    // A start of one peg has no moves to compile.
    let Some((geometry, part)) = compiled
        .as_ref()
        .and_then(|own| Some((&own.geometry, own.parts.first()?)))
    else {
        return;
    };
    let mut dice = Dice::new(seed, 0);
    let by_game: [Position; GAMES] = std::array::from_fn(|game| {
        board
            .holes()
            .filter(|_| dice.below(8) <= game % 7)
            .collect()
    });
    let mut positions = Positions::new(geometry);
    positions.set(&by_game);
    let mut changes = changes::Changes::new(geometry);
    changes.find(Cpu::chosen().unwrap(), geometry, &part.lowered, &positions);
    for (game, &position) in by_game.iter().enumerate().take(14) {
        let before = counts(board, position);
        for index in board.lines().legal(position) {
            let after = counts(board, position.after(board.jumps()[index]));
            let expected = [0, 1, 2].map(|count| after[count].wrapping_sub(before[count]) as i8);
            let found = changes
                .by_count
                .each_ref()
                .map(|rows| rows[index / 2][game] as i8);
            assert_eq!(found, expected, "jump {index} with pegs in {position}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn random_formulas_play_the_same_games_on_the_highest_holes_and_lines(
        problem in any_large_problem(),
        text in any_policy(),
        seed: u64,
    ) {
        let is_quick = problem.start().pegs() < 15 || !text.contains("lookahead");
        prop_assume!(is_quick && check_games(&problem, &text, seed, 6));
    }
}

#[test]
fn more_moves_than_a_byte_counts_are_left_to_the_referee() {
    let crowded = crowded_problem(600, 0);
    assert!(crowded.board().count_moves(crowded.start()) > 255);
    check_changes(&crowded, 0);
    assert!(check_games(&crowded, "softmax(moves - isolated, 9)", 0, 4));

    let hub = hub_problem();
    for text in [
        "maximize(count(37))",
        "softmax(isolated + pairs, 20)",
        "lookahead(3, count(37) - count(36))",
    ] {
        assert!(check_games(&hub, text, 0, 20), "{text}");
    }
}

#[test]
fn a_lookahead_that_meets_too_many_replies_is_in_doubt() {
    let hub = hub_problem();
    for (depth, is_in_doubt) in [(2, false), (3, true)] {
        let policy = parse_policy(&format!("lookahead({depth}, pairs)"), &hub).unwrap();
        let schedule = Schedule::new(&hub, &*policy);
        let compiled = FormulaPolicy::new(&schedule).unwrap();
        let opening = Opening::new(&schedule, 0, Limits::none()).unwrap();
        let mut round = Round::new(&compiled, &opening, Cpu::chosen().unwrap());
        round.positions.set(&[hub.start(); GAMES]);
        round.positions.find_moves(&compiled.geometry);
        let seed = Seed::new(0);
        let mut dice = RoundDice::new(seed, &std::array::from_fn(|game| seed.dice(game as u64)));
        let drawn = round.movers[0].draw(&round.positions, &mut dice);
        assert_eq!(drawn.is_in_doubt[0], mask(is_in_doubt));
    }
}

#[test]
fn changes_that_a_byte_cannot_hold_are_not_played_in_rows() {
    assert!(!check(&hub_problem(), "softmax(moves, 100)", 0, 1));
}
