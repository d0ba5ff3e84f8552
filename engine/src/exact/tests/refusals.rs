//! What must end in an error, and never in a panic or a figure.

use crate::error::{Error, ErrorKind, Result};
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Policy, Turn};
use crate::{explain, hint, odds, parse_policy};

fn triangle() -> Problem {
    Problem::parse("triangle", "1", "any").unwrap()
}

/// The errors of all the exact functions that take a policy.
fn errors_of(policy: &dyn Policy) -> [Error; 3] {
    let problem = triangle();
    let limits = Limits::default();
    [
        odds(&problem, policy, &limits).unwrap_err(),
        explain(&problem, policy, &limits).unwrap_err(),
        hint(&problem, Some(policy), &limits).unwrap_err(),
    ]
}

/// Plays at random, except that at one move it gives these weights.
struct Faulty {
    at_move: usize,
    first_weight: f64,
    other_weights: f64,
}

impl Policy for Faulty {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        if turn.number() == self.at_move {
            weights.fill(self.other_weights);
            weights[0] = self.first_weight;
        } else {
            weights.fill(1.0);
        }
        Ok(())
    }
}

#[test]
fn bad_weights_are_refused_early_or_late_in_the_game() {
    for (first_weight, other_weights) in [
        (f64::NAN, 1.0),
        (f64::INFINITY, 1.0),
        (-1.0, 2.0),
        (0.0, 0.0),
    ] {
        for at_move in [1, 7, 13] {
            let policy = Faulty {
                at_move,
                first_weight,
                other_weights,
            };
            for error in errors_of(&policy) {
                assert_eq!(error.kind(), ErrorKind::Failed);
                assert!(error.to_string().contains("must be finite"), "{error}");
            }
        }
    }
}

#[test]
fn a_policy_without_weights_is_refused() {
    struct Blank;
    impl Policy for Blank {}

    let mut errors = Vec::from(errors_of(&Blank));
    for text in ["mcts(10)", "beam(4)", "switch(5, after = mcts(10))"] {
        errors.extend(errors_of(&*parse_policy(text, &triangle()).unwrap()));
    }
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().contains("no exact odds"), "{error}");
    }
}

#[test]
fn limits_stop_the_walk() {
    let problem = Problem::parse("english", "centre", "any").unwrap();
    let random = parse_policy("random", &problem).unwrap();
    let stopped_by = |limits| odds(&problem, &*random, &limits).unwrap_err().kind();
    assert_eq!(
        stopped_by(Limits::default().with_positions(10_000)),
        ErrorKind::TooManyPositions
    );
    assert_eq!(
        stopped_by(Limits::default().with_memory(8 << 20)),
        ErrorKind::OutOfMemory
    );
}

#[test]
fn a_walk_on_course_for_far_too_many_positions_gives_up_in_little_memory() {
    let problem = Problem::parse("11x11", "centre", "centre").unwrap();
    let limits = Limits::default().with_positions(crate::exact::AUTO_POSITIONS);
    let error = odds(
        &problem,
        &crate::policy::Rule::Any,
        &limits.with_memory(200 << 20),
    );
    assert_eq!(error.unwrap_err().kind(), ErrorKind::TooManyPositions);
}
