use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;
use crate::error::ErrorKind;
use crate::policy::{Dice, Epsilon, Rule, Switch};
use crate::{hint, odds, play};

/// What a policy might go by, and should not.
struct Call {
    number: usize,
    size: usize,
    /// One draw for the whole batch.
    coin: f64,
    dice: Dice,
}

struct Mock<F> {
    weigh: F,
    seed: u64,
    is_symmetric: bool,
    rolls_own_dice: bool,
    calls: AtomicUsize,
    answers: AtomicUsize,
}

fn mock<F: Fn(&mut Call, &Turn<'_>, &mut [f64])>(weigh: F) -> Mock<F> {
    Mock {
        weigh,
        seed: 0,
        is_symmetric: false,
        rolls_own_dice: false,
        calls: AtomicUsize::new(0),
        answers: AtomicUsize::new(0),
    }
}

impl<F: Fn(&mut Call, &Turn<'_>, &mut [f64]) + Send + Sync> Policy for Mock<F> {
    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        self.answers.fetch_add(turns.len(), Relaxed);
        let number = self.calls.fetch_add(1, Relaxed);
        let mut dice = Dice::new(self.seed, number as u64);
        let mut call = Call {
            number,
            size: turns.len(),
            coin: dice.fraction(),
            dice,
        };
        for (turn, weights) in each_turn(turns, weights) {
            (self.weigh)(&mut call, turn, weights);
        }
        Ok(())
    }

    fn has_symmetry(&self, _: &Symmetry) -> bool {
        self.is_symmetric
    }

    fn rolls_own_dice(&self) -> bool {
        self.rolls_own_dice
    }
}

fn checked(policy: impl Policy + 'static) -> Checked {
    Checked::new(Arc::new(policy), "the mock", "take the way out")
}

fn triangle() -> Problem {
    Problem::parse("triangle", "1", "any").unwrap()
}

fn assert_refused<T>(outcome: Result<T>, words: &str) {
    let error = outcome.err().expect("it should be refused");
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn one_random_answer_in_200_is_caught_in_a_single_game() {
    for seed in 0..100 {
        let by_answer = mock(|call, _, weights| {
            let is_random = call.dice.below(200) == 0;
            let any = call.dice.below(weights.len());
            weights[if is_random { any } else { 0 }] = 1.0;
        });
        let policy = checked(Mock { seed, ..by_answer });
        assert_refused(play(&triangle(), &policy, 1, 0), "take the way out");

        let by_batch = mock(|call, _, weights| {
            weights.fill(f64::from(call.coin < 1.0 / 200.0));
            weights[0] = 1.0;
        });
        let policy = checked(Mock { seed, ..by_batch });
        assert_refused(play(&triangle(), &policy, 1, 0), "take the way out");
    }
}

#[test]
fn calls_batches_and_late_ties_are_caught_in_every_use() {
    let faults: [fn(&mut Call, &Turn<'_>) -> bool; 4] = [
        |call, _| call.number > 20,
        |call, _| call.size == 1,
        |call, _| call.size > 30,
        |call, turn| turn.number() >= 6 && call.dice.below(2) == 0,
    ];
    let problem = triangle();
    let limits = Limits::default();
    for is_other in faults {
        let make = || {
            checked(mock(move |call, turn, weights| {
                weights[usize::from(is_other(call, turn)) % weights.len()] = 1.0;
            }))
        };
        let nested = Epsilon {
            rate: 0.1,
            policy: Arc::new(make()),
        };
        assert_refused(odds(&problem, &make(), &limits), "asked twice");
        assert_refused(play(&problem, &make(), 1000, 0), "asked twice");
        assert_refused(hint(&problem, Some(&make()), &limits), "asked twice");
        assert_refused(odds(&problem, &nested, &limits), "asked twice");
        assert_refused(play(&problem, &nested, 1, 0), "asked twice");
    }
}

#[test]
fn rounding_and_scale_are_no_faults_and_the_cost_is_bounded() {
    let honest = Arc::new(mock(|call, _, weights| {
        for weight in weights {
            *weight = call.size as f64 * (1.0 + 1e-5 * call.dice.fraction());
        }
    }));
    let policy = Checked::new(honest.clone(), "the mock", "");
    let limits = Limits::default();
    let found = odds(&triangle(), &policy, &limits).unwrap().win();
    let random = odds(&triangle(), &Rule::Any, &limits).unwrap().win();
    assert!((found / random - 1.0).abs() < 1e-4);
    assert!(honest.answers.load(Relaxed) < 18_000);
    assert!(honest.calls.load(Relaxed) < 3000);
}

#[test]
fn a_policy_may_answer_otherwise_for_another_goal() {
    let policy = checked(mock(|_, turn, weights| {
        weights[usize::from(turn.problem.goal().is_some()) % weights.len()] = 1.0;
    }));
    for goal in ["any", "1"] {
        let problem = Problem::parse("triangle", "1", goal).unwrap();
        assert_eq!(play(&problem, &policy, 1, 0).unwrap().games(), 1);
    }
}

#[test]
fn a_claim_of_symmetry_is_checked() {
    let claiming = |weigh: fn(&mut Call, &Turn<'_>, &mut [f64])| {
        let policy = checked(Mock {
            is_symmetric: true,
            ..mock(weigh)
        });
        odds(&triangle(), &policy, &Limits::default())
    };
    assert_refused(claiming(|_, _, weights| weights[0] = 1.0), "symmetric");
    let only_late = claiming(|_, turn, weights| {
        weights.fill(1.0);
        weights[0] += f64::from(turn.number() == 10);
    });
    assert_refused(only_late, "symmetric");
    let by_neighbours = claiming(|_, turn, weights| {
        for (weight, jump) in weights.iter_mut().zip(turn.moves) {
            *weight = turn.board().neighbours(jump.to).pegs() as f64;
        }
    });
    assert!(by_neighbours.unwrap().win() > 0.0);
}

#[test]
fn own_dice_are_rolled_for_each_move_of_each_game_and_give_no_odds() {
    let random = Arc::new(Mock {
        rolls_own_dice: true,
        ..mock(|call, _, weights| weights[call.dice.below(weights.len())] = 1.0)
    });
    let policy = Switch {
        at: 3,
        before: Arc::new(Rule::Any),
        after: Arc::new(Checked::new(random.clone(), "the mock", "")),
    };
    let tally = play(&triangle(), &policy, 2000, 0).unwrap();
    let moves_after_two = (1..=12).map(|pegs| tally.pegs_left(pegs) * (12 - pegs as u64));
    let answers = random.answers.load(Relaxed) as u64;
    assert_eq!(answers, moves_after_two.sum::<u64>());
    assert!(random.calls.load(Relaxed) < 50);

    let limits = Limits::default();
    assert_refused(odds(&triangle(), &policy, &limits), "no exact odds");
}
