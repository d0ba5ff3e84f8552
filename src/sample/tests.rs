//! Every method and every kernel against plain play.

use proptest::prelude::*;

use super::*;
use crate::game::testing::{any_problem, seeded};
use crate::game::{BUILT_IN, Board};
use crate::policy::{Player, Turn};
use crate::stats::{fit, is_misfit};
use crate::{odds, parse_policy};

fn plainly(problem: &Problem, policy: &dyn Policy, seed: u64, games: Range<u64>) -> Tally {
    let mut tally = Tally::empty(problem);
    for game in games {
        let moves = moves_of_game(problem, policy, seed, game).unwrap();
        tally.0[problem.outcome(moves.into_iter().fold(problem.start(), Position::after))] += 1;
    }
    tally
}

/// Checks the tally of all the games, and of a few of them one by one.
fn check_every_way(problem: &Problem, text: &str, seed: u64, games: Range<u64>) {
    let (policy, limits) = (&*parse_policy(text, problem).unwrap(), &Limits::default());
    let singles = games.clone().take(5).map(|game| game..game + 1);
    let expected: Vec<_> = singles
        .chain([games])
        .map(|games| (games.clone(), plainly(problem, policy, seed, games)))
        .collect();
    let table = Table::new(problem, policy, 5000, limits)
        .unwrap()
        .map(Method::Table);
    for method in table
        .into_iter()
        .chain(Rules::new(problem, policy).map(Method::Rules))
        .chain([Method::Weights])
    {
        let mut sampler = Sampler {
            problem,
            policy,
            limits,
            method,
            cpu: Cpu::chosen().unwrap(),
        };
        for cpu in Cpu::available() {
            sampler.cpu = cpu;
            for (games, tally) in &expected {
                assert_eq!(
                    &sampler.play(seed, games.clone()).unwrap(),
                    tally,
                    "{text}, {problem}, {cpu:?}"
                );
            }
        }
    }
}

#[test]
fn every_kernel_plays_the_same_games_on_every_built_in_board() {
    for name in
        BUILT_IN
            .iter()
            .map(|board| board.0)
            .chain(["triangle8", "triangle10", "rhombus8", "8x8"])
    {
        for text in [
            "random",
            "max-next-moves",
            "switch(4, after = switch(9, min-next-moves))",
        ] {
            check_every_way(
                &Problem::parse(name, "4", "any").unwrap(),
                text,
                7,
                1_000_000_000_001..1_000_000_000_200,
            );
        }
    }
}

#[test]
fn every_kernel_holds_the_most_lines_that_a_board_can_have() {
    let drawing = "oooooooo\n".repeat(7) + "ooo.oooo";
    let (board, start) = Board::from_drawing("full", "diagonal", &drawing).unwrap();
    check_every_way(
        &Problem::new(board, start, None).unwrap(),
        "switch(30)",
        1,
        0..100,
    );
}

#[test]
fn every_kernel_makes_a_rejected_draw_again() {
    // About one English game in 1,000 has a draw rejected.
    check_every_way(
        &Problem::parse("english", "centre", "start").unwrap(),
        "random",
        0,
        0..50_000,
    );
    check_every_way(
        &Problem::parse("triangle", "4", "start").unwrap(),
        "random",
        0,
        0..200_000,
    );
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_kernel_plays_the_same_games_on_drawn_boards(
        problem in prop_oneof![any_problem(2, 4), any_problem(4, 4), any_problem(8, 8)],
        text in proptest::sample::select(&["random", "switch(3)", "minimize(moves)", "switch(2, after = softmax(pairs))"][..]),
        seed: u64,
    ) {
        check_every_way(&problem, text, seed, 0..70);
    }
}

#[test]
fn a_sampler_that_is_biased_on_purpose_fails_the_fit_test() {
    /// Plays at random, but takes the first move once in twenty.
    struct Biased;
    impl Policy for Biased {
        fn player(&self) -> Option<Box<dyn Player + '_>> {
            Some(Box::new(Biased))
        }
    }
    impl Player for Biased {
        fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
            Ok(if dice.below(20) == 0 {
                0
            } else {
                dice.below(turn.moves.len())
            })
        }
    }
    let problem = Problem::parse("triangle", "5", "any").unwrap();
    let random = parse_policy("random", &problem).unwrap();
    let exact = odds(&problem, &*random, &Limits::default()).unwrap();
    let p = |policy: &dyn Policy| fit(&play(&problem, policy, 500_000, 0).unwrap().0, &exact.0);
    assert!(is_misfit(p(&Biased), 1));
    assert!(!is_misfit(p(&*random), 1));
}
