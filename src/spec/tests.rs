use proptest::prelude::*;

use super::*;
use crate::game::testing::seeded;
use crate::policy::FEATURES;
use crate::{Limits, odds};

fn spec(text: &str) -> Result<String> {
    Ok(compile_one(text, &Problem::parse("triangle", "5", "any")?)?.spec)
}

#[test]
fn equal_policies_have_one_spec() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "max-next-moves",
            &["MAX_NEXT_MOVES", " max next moves ", "Max-Next-Moves()"],
        ),
        (
            "switch(at = 10, before = random, after = max-next-moves)",
            &["switch(10)", "SWITCH( after=max_next_moves, AT=1e1, )"],
        ),
        (
            "maximize(score = moves - 2 * count(1, 11, 15))",
            &[
                "maximize(moves-2*count(15,a1,11))",
                "Maximise(((moves) - (2.0 * COUNT(1 11 15))))",
            ],
        ),
        (
            "softmax(score = -(moves - pegs) / -0.5, temperature = 1)",
            &["softmax(-(moves - pegs) / -(.5))"],
        ),
        (
            "minimize(score = 1 - (out_of(5) - 3))",
            &["minimize(1 - (out of(b3) - 3))"],
        ),
    ];
    for (expected, texts) in cases {
        texts
            .iter()
            .for_each(|text| assert_eq!(spec(text).unwrap(), expected));
    }
}

#[test]
fn sweeps_have_their_columns_and_values() {
    let sweep = |text: &str| {
        let template = Template::parse(text).unwrap();
        (
            template.columns().collect::<Vec<_>>().join(","),
            template.choices().concat(),
        )
    };
    assert_eq!(
        sweep("switch(1..=3)"),
        ("param_at".into(), vec![1.0, 2.0, 3.0])
    );
    assert_eq!(
        sweep("epsilon(0..0.3 by 0.1, random)"),
        ("param_rate".into(), vec![0.0, 0.1, 0.2, 0.3])
    );
    assert_eq!(
        sweep("maximize(moves + -1..1 * pegs)"),
        ("param_1".into(), vec![-1.0, 0.0, 1.0])
    );
    assert_eq!(
        sweep("maximize(moves -1..2 * pegs)"),
        ("param_1".into(), vec![1.0, 2.0])
    );
    assert_eq!(
        sweep("switch([2, 4,], after = switch([7]))"),
        ("param_at,param_2".into(), vec![2.0, 7.0, 4.0, 7.0])
    );
}

#[test]
fn refusals_name_the_fix() {
    let deep = format!("maximize({}1)", "(".repeat(100));
    let cases = [
        ("max-next-move", "did you mean `max-next-moves`"),
        ("switch", "needs its `at`"),
        ("switch(0)", "from 1 to"),
        ("switch(at = 2, at = 3)", "given twice"),
        ("switch(aftr = random)", "did you mean `after`"),
        ("switch(9..1)", "write `1..9`"),
        ("epsilon(0.1..0.5, random)", "needs a step"),
        ("epsilon(0..1 by 1e-9, random)", "at most 10000 rows"),
        ("epsilon(0..1 by 0, random)", "above 0"),
        ("maximize(move)", "did you mean `moves`"),
        ("maximize(count(1..3))", "cannot be swept"),
        ("maximize(count(0))", "count from 1"),
        ("maximize(1e999)", "too large"),
        ("learned(“m”)", "curly quotes"),
        (&deep, "nested too deeply"),
    ];
    for (text, expected) in cases {
        let error = spec(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

fn any_formula() -> impl Strategy<Value = String> {
    let feature = (0..FEATURES.len(), 1..=15).prop_map(|(index, hole)| {
        FEATURES[index].name.to_string()
            + &if FEATURES[index].takes_holes {
                format!("({hole}, a3)")
            } else {
                String::new()
            }
    });
    let number = proptest::sample::select(
        &[
            "0",
            "1",
            "-2",
            "0.1",
            "1e300",
            "1e-300",
            "123456789012345678901",
        ][..],
    )
    .prop_map(String::from);
    prop_oneof![feature, number].prop_recursive(4, 12, 2, |inner| {
        prop_oneof![
            (inner.clone(), "[-+*/]", inner.clone())
                .prop_map(|(a, operator, b)| format!("{a} {operator} {b}")),
            ("-?", inner).prop_map(|(sign, a)| format!("{sign}({a})")),
        ]
    })
}

fn any_policy() -> impl Strategy<Value = String> {
    let plain = "random|sax|optimal|min-next-moves|mcts\\(3\\)|beam\\(2\\)|packages";
    let scored = (
        "maximize\\(|minimize\\(|softmax\\(|lookahead\\(2, ",
        any_formula(),
    )
        .prop_map(|(head, score)| format!("{head}{score})"));
    prop_oneof![1 => plain, 2 => scored].prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            (1..14, inner.clone(), inner.clone())
                .prop_map(|(at, before, after)| format!("switch({at}, {before}, {after})")),
            (0.0..1.0, inner).prop_map(|(rate, policy)| format!("epsilon({rate}, {policy})")),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_spec_reads_back_as_the_same_policy_with_sound_odds(text in any_policy()) {
        let problem = Problem::parse("triangle", "5", "any").unwrap();
        let first = compile_one(&text, &problem).unwrap();
        let second = compile_one(&first.spec, &problem).unwrap();
        prop_assert_eq!(&first.spec, &second.spec);
        let [one, other] = [&first, &second].map(|compiled| crate::play(&problem, &*compiled.policy, 20, 0).unwrap());
        prop_assert_eq!(one, other);
        if first.policy.player().is_none() {
            let total: f64 = odds(&problem, &*first.policy, &Limits::default()).unwrap().0.iter().sum();
            prop_assert!((total - 1.0).abs() < 1e-9);
        }
    }
}
