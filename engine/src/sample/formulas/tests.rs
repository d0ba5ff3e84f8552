//! The kernel against plain play, game by game.

use proptest::prelude::*;

use super::*;
use crate::game::testing::{any_problem, seeded};
use crate::game::{Position, Problem};
use crate::limits::Limits;
use crate::parse_policy;
use crate::policy::{PolicyPlayer, Seed, any_policy, play_out};

/// Checks that every game of so many `rounds` ends in the very position of plain play, with each
/// instruction set and after an opening. Returns whether the policy could be lowered.
fn check(problem: &Problem, text: &str, seed: u64, rounds: usize) -> bool {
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
    let expected: Vec<Position> = (0..rounds * GAMES).map(plain_end).collect();
    let mut referee = Referee::new(schedule, Limits::none());
    let openings = [0, 40].map(|size| Opening::new(schedule, size, Limits::none()).unwrap());
    let each_way = Cpu::available().map(|cpu| (cpu, &openings[0]));
    for (cpu, opening) in each_way.chain([(Cpu::chosen().unwrap(), &openings[1])]) {
        let mut round = Round::new(&compiled, opening, cpu);
        for first in (0..expected.len()).step_by(GAMES) {
            let pegs = round.play(seed, first as u64, &mut referee).unwrap();
            for game in 0..GAMES {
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
