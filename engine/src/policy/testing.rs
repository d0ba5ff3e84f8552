//! Policies that look at the last move, for the tests of every engine.

use std::sync::Arc;

use super::{Epsilon, Policy, Rule, Shared, Switch, Turn};
use crate::error::Result;
use crate::game::{Problem, Symmetry};
use crate::parse_policy;

/// Each suits every problem, since every board has holes 1 and 2.
const FORMULAS: [&str; 10] = [
    "maximize(same_peg)",
    "epsilon(0.1, minimize(same_peg))",
    "softmax(2 * same_peg + moves)",
    "softmax(same_peg * pairs - into(2), 0.7)",
    "switch(3, after = maximize(9 * same_peg + moves))",
    "switch(3, softmax(3 * same_peg), max-next-moves)",
    "epsilon(0.3, switch(3, optimal, maximize(same_peg)))",
    "epsilon(0.2, lookahead(2, same_peg))",
    "softmax(-from_last)",
    "epsilon(0.1, switch(3, maximize(same_peg), maximize(from_last)))",
];

/// The number of different policies that [`with_last_move`] gives.
pub const LAST_MOVE_POLICIES: usize = FORMULAS.len() + 4;

/// One of many policies that use the last move, alone and within others.
pub fn with_last_move(index: usize, problem: &Problem) -> Shared {
    if let Some(text) = FORMULAS.get(index) {
        return parse_policy(text, problem).unwrap();
    }
    let switch = |before: Shared, after: Shared| {
        Arc::new(Switch {
            at: 3,
            before,
            after,
        })
    };
    match index - FORMULAS.len() {
        0 => Arc::new(NearBy),
        1 => switch(Arc::new(Rule::Any), Arc::new(NearBy)),
        2 => switch(Arc::new(NearBy), Arc::new(Undeclared)),
        _ => Arc::new(Epsilon {
            rate: 0.1,
            policy: switch(Arc::new(Undeclared), Arc::new(NearBy)),
        }),
    }
}

/// Likes to land where the last move began, or next to the peg that it took.
struct NearBy;

impl Policy for NearBy {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        assert_eq!(turn.last_move.is_none(), turn.number() == 1);
        weights.fill(1.0);
        let Some(last) = turn.last_move else {
            return Ok(());
        };
        assert!(turn.board().jumps().contains(&last));
        for (weight, jump) in weights.iter_mut().zip(turn.moves) {
            if jump.to == last.from {
                *weight += 4.0;
            }
            if turn.board().neighbours(last.over).has_peg(jump.to) {
                *weight += 2.0;
            }
        }
        Ok(())
    }

    fn uses_last_move(&self) -> bool {
        true
    }

    fn has_symmetry(&self, _: &Symmetry) -> bool {
        true
    }
}

/// Plays at random, and fails the test if it is shown a last move.
pub struct Undeclared;

impl Policy for Undeclared {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        assert_eq!(turn.last_move, None);
        weights.fill(1.0);
        Ok(())
    }
}
