//! Every slow policy asks, within a single turn, whether it should stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Batch, Dice, Player, Policy, PolicyPlayer, Turn};
use crate::error::Result;
use crate::game::Jump;
use crate::{ErrorKind, Limits, Observer, Problem, parse_policy};

/// Wants to stop once it has been asked so many times.
struct Countdown(AtomicUsize);

impl Observer for Countdown {
    fn wants_to_stop(&self) -> bool {
        let one_fewer = |left: usize| left.checked_sub(1);
        self.0.fetch_update(Relaxed, Relaxed, one_fewer).is_err()
    }
}

fn stopping_after(questions: usize) -> Limits {
    Limits::default().with_observer(Arc::new(Countdown(questions.into())))
}

#[test]
fn a_slow_policy_stops_in_the_middle_of_a_turn() {
    let problem = Problem::parse("english", "centre", "any").unwrap();
    let moves: Vec<Jump> = problem.board().moves(problem.start()).collect();
    for (text, questions) in [
        ("maximize(chain)", 3),
        ("softmax(moves + purges)", 3),
        ("packages(chain)", 3),
        ("lookahead(6, -chain)", 10),
        ("lookahead(5)", 50),
        ("epsilon(0, switch(1, after = lookahead(5)))", 50),
        ("mcts(100)", 50),
        ("beam(1000)", 20),
    ] {
        let policy = parse_policy(text, &problem).unwrap();
        // It is the limits of the turn that count, and not those that the policy has met before.
        policy.prepare(&problem, &Limits::default()).unwrap();
        let turn = Turn {
            limits: &stopping_after(questions),
            ..Turn::new(&problem, problem.start(), &moves)
        };
        let choice = PolicyPlayer::new(&*policy).choose(&turn, &mut Dice::new(0, 0));
        let kind = choice.map_err(|error| error.kind());
        assert_eq!(kind, Err(ErrorKind::Interrupted), "{text}");
    }
}

#[test]
fn any_policy_stops_between_the_turns_of_a_batch() {
    struct Counting(AtomicUsize);

    impl Policy for Counting {
        fn weigh(&self, _: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
            self.0.fetch_add(1, Relaxed);
            weights.fill(1.0);
            Ok(())
        }
    }

    let problem = Problem::parse("triangle", "1", "any").unwrap();
    let policy = Counting(0.into());
    let positions = [problem.start(); Batch::SIZE];
    let mut batch = Batch::default();
    let limits = stopping_after(10);
    assert!(batch.weigh(&policy, &problem, &positions, &limits).is_err());
    assert!((1..=10).contains(&policy.0.into_inner()));
}
