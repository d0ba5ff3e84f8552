//! Odds against naive recursion, and the sharing of a sweep.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;

use super::{naive, sprawling};
use crate::error::Result;
use crate::exact::{Odds, odds, odds_of_each};
use crate::formula::testing::{any_policy, parse_if_allowed};
use crate::game::Problem;
use crate::game::sparse::any_sparse_problem;
use crate::game::testing::{any_listed_problem, any_problem, naive_moves, seeded};
use crate::limits::Limits;
use crate::parse_policy;
use crate::policy::{Policy, Turn};
use crate::stats::are_equal;

/// Each suits every problem, since every board has holes 1 and 2.
const POLICIES: [&str; 7] = [
    "random",
    "max-next-moves",
    "switch(3, after = min-next-moves)",
    "softmax(pairs - count(1), 0.7)",
    "minimize(spread + into(2))",
    "epsilon(0.2, lookahead(2, chain - isolated))",
    "switch(2, after = optimal)",
];

/// A policy that declares no symmetry and no rule, and so takes the plainest paths.
struct Asymmetric<'a>(&'a dyn Policy);

impl Policy for Asymmetric<'_> {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.0.weigh(turn, weights)
    }
}

fn check_odds(problem: &Problem, text: &str) {
    let limits = Limits::default();
    let policy = parse_policy(text, problem).unwrap();
    let with_symmetry = odds(problem, &*policy, &limits).unwrap();
    let without = odds(problem, &Asymmetric(&*policy), &limits).unwrap();

    let mut expected = vec![0.0; problem.outcomes()];
    for (position, chance) in naive::chances(problem, &*policy) {
        if naive_moves(problem.board(), position).is_empty() {
            expected[problem.outcome(position)] += chance;
        }
    }
    for odds in [with_symmetry, without] {
        let found = odds.by_outcome();
        assert_eq!(found.len(), expected.len());
        assert!(
            found.iter().zip(&expected).all(|(&a, &b)| are_equal(a, b)),
            "{text} on {problem}: {found:?} is not {expected:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn odds_are_those_of_naive_recursion_on_small_boards(
        problem in any_problem(4, 4),
        text in proptest::sample::select(&POLICIES[..]),
    ) {
        check_odds(&problem, text);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    #[ignore = "takes seconds"]
    fn random_formulas_have_the_odds_of_their_weights(
        problem in any_problem(4, 4),
        text in any_policy(),
    ) {
        // The naive recursion knows no last move; `last_move` tests those.
        prop_assume!(parse_if_allowed(&text, &problem).is_some_and(|own| !own.uses_last_move()));
        check_odds(&problem, &format!("switch(4, after = {text})"));
    }

    #[test]
    fn odds_are_those_of_naive_recursion_without_a_lattice_and_on_the_highest_holes(
        problem in prop_oneof![any_listed_problem(9), any_sparse_problem()],
        text in proptest::sample::select(&POLICIES[..]),
    ) {
        check_odds(&problem, &text.replace("spread", "isolated"));
    }
}

#[test]
fn odds_are_those_of_naive_recursion_across_blocks() {
    let mut policies = POLICIES.iter().cycle();
    sprawling::for_each_problem(|problem| check_odds(problem, policies.next().unwrap()));
}

#[test]
fn asymmetric_formulas_and_goals_agree_with_symmetry_turned_off() {
    for (start, goal) in [("1", "any"), ("1", "7"), ("5", "13"), ("4", "9")] {
        for text in [
            "maximize(count(7))",
            "random",
            "optimal",
            "switch(5, after = optimal)",
            "maximize(purges - edges)",
        ] {
            check_odds(&Problem::parse("triangle", start, goal).unwrap(), text);
        }
    }
}

/// The odds of each row, which must be reported once.
pub fn sweep(problem: &Problem, policies: &[&dyn Policy]) -> Vec<Odds> {
    let mut by_row = vec![None; policies.len()];
    odds_of_each(problem, policies, &Limits::default(), &mut |row, odds| {
        assert!(by_row[row].replace(odds?).is_none());
        Ok(())
    })
    .unwrap();
    by_row.into_iter().map(Option::unwrap).collect()
}

pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(work)
}

#[test]
fn a_row_of_a_sweep_gets_the_same_bits_as_alone_on_any_threads() {
    let problem = Problem::parse("5x5", "centre", "any").unwrap();
    let limits = Limits::default();
    let parsed = ["switch(6)", "random", "switch(12)", "softmax(moves)"]
        .map(|text| parse_policy(text, &problem).unwrap());
    let policies = parsed.each_ref().map(|policy| &**policy);

    let alone = on_threads(1, || {
        policies.map(|policy| odds(&problem, policy, &limits).unwrap())
    });
    let together = on_threads(5, || sweep(&problem, &policies));
    assert_eq!(together, alone);
}

/// Plays at random, and counts the turns that it is asked about.
#[derive(Default)]
struct Counting(AtomicUsize);

impl Policy for Counting {
    fn weigh(&self, _: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.0.fetch_add(1, Relaxed);
        weights.fill(1.0);
        Ok(())
    }
}

#[test]
fn rows_share_the_walk_if_they_are_one_object() {
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    let in_two_rows = Counting::default();
    let in_one_row = Counting::default();
    sweep(&problem, &[&in_two_rows, &in_one_row, &in_two_rows]);

    let turns_of_one_walk = in_one_row.0.into_inner();
    assert!(turns_of_one_walk > 0);
    assert_eq!(in_two_rows.0.into_inner(), turns_of_one_walk);
}

/// Plays the first legal move, and has the address of the policy that it holds.
#[repr(transparent)]
struct FirstMove(Counting);

impl Policy for FirstMove {
    fn weigh(&self, _: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        weights[0] = 1.0;
        Ok(())
    }
}

#[test]
fn different_policies_at_one_address_do_not_share() {
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    let outer = FirstMove(Counting::default());
    let by_row = sweep(&problem, &[&outer, &outer.0]);
    assert_ne!(by_row[0], by_row[1]);
}
