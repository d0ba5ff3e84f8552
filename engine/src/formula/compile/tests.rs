//! What the compiler makes of some formulas. `policy::scored_tests` holds programs to their trees.

use super::Width::{self, F64, I16, I32};
use crate::policy::{Mover, Rubric};
use crate::{Problem, parse_policy};

/// The word and the number of keys.
fn shape(text: &str) -> (Option<Width>, usize) {
    let problem = Problem::parse("english", "centre", "any").unwrap();
    let policy = parse_policy(text, &problem).unwrap();
    let recipe = Mover::of(&*policy, 1).recipe.unwrap();
    let program = Rubric::new(problem.board(), recipe).unwrap().program;
    (program.width, program.keys)
}

#[test]
fn each_formula_gets_the_narrowest_word_and_the_fewest_keys() {
    for (text, width, keys) in [
        ("maximize(1e300 * moves + 1e-300)", I16, 1),
        ("prefer(not into(corners), isolated == 0, moves)", I16, 1),
        ("maximize(if(pegs > 12, moves, -isolated))", I16, 1),
        ("maximize(pairs / pegs)", I16, 1),
        ("prefer(pairs / moves, moves)", I32, 2),
        ("maximize(if(pegs <= 3, 1e10, 0) + into(13))", F64, 1),
        (
            "maximize(0.3141592653589793 * moves - 2.718281828459045 * pairs)",
            F64,
            2,
        ),
        ("prefer(pegs, 3)", I16, 0),
    ] {
        assert_eq!(shape(text), (Some(width), keys), "{text}");
    }
    assert_eq!(shape("maximize(max(1e20 * moves, pairs))"), (None, 1));
}
