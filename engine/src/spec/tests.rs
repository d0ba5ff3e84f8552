use proptest::prelude::*;

use super::*;
use crate::formula::{FEATURES, Takes};
use crate::game::testing::seeded;
use crate::learn::{LearnerKind, Settings, Trainer};
use crate::policy::{Mover, Rule};
use crate::{ErrorKind, Limits, hint, odds, play};

fn spec(text: &str) -> Result<String> {
    Ok(compile_one(text, &Problem::parse("triangle", "5", "any")?)?.spec)
}

#[test]
fn equal_policies_have_one_spec() {
    let cases: [(&str, &[&str]); 8] = [
        (
            "prefer(not into(1) and moves + 1 >= 3 or not not pairs, -corners)",
            &[
                "PREFER(((NOT(into(1))) And ((moves+1)≥3))or not(not pairs), -c or ners,)",
                "prefer(not in to(1)and moves+1>=3or not not pairs,-corners)",
            ],
        ),
        (
            "maximize(score = (moves == 2) == (not pairs))",
            &["maximize((moves==2)==(not pairs))"],
        ),
        (
            "minimize(score = moves == if(pairs, min(1, 2), -abs(max(1, 2, 3))))",
            &["minimize(moves == If(pairs, MIN(1,2,), -abs (max(1,2,3))))"],
        ),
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
        for text in texts {
            assert_eq!(spec(text).unwrap(), expected);
        }
    }
}

#[test]
fn sweeps_have_their_columns_and_values() {
    let cases: [(&str, &str, &[f64]); 5] = [
        ("switch(1..=3)", "param_at", &[1.0, 2.0, 3.0]),
        (
            "epsilon(0..0.3 by 0.1, random)",
            "param_rate",
            &[0.0, 0.1, 0.2, 0.3],
        ),
        (
            "maximize(moves + -1..1 * pegs)",
            "param_1",
            &[-1.0, 0.0, 1.0],
        ),
        ("maximize(moves -1..2 * pegs)", "param_1", &[1.0, 2.0]),
        (
            "switch([2, 4,], after = switch([7]))",
            "param_at,param_2",
            &[2.0, 7.0, 4.0, 7.0],
        ),
    ];
    for (text, columns, values) in cases {
        let template = Template::parse(text).unwrap();
        assert_eq!(template.columns().collect::<Vec<_>>().join(","), columns);
        assert_eq!(template.choices().concat(), values);
    }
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
        ("maximize(count([1, 3]))", "cannot be swept"),
        ("maximize(count(0))", "count from 1"),
        ("maximize(1e999)", "too large"),
        ("learned(“m”)", "curly quotes"),
        ("maximize(moves, -corners)", "write `prefer(A, B)`"),
        ("minimize(corners) then maximize(moves)", "`prefer(A, B)`"),
        ("prefer(moves then pairs)", "`prefer(A, B)`"),
        ("prefer()", "write it as prefer(A, B, …)"),
        ("prefer(score = moves)", "have no names"),
        ("prefer(max-next-moves, pairs)", "is a policy"),
        ("prefer(maximize(moves))", "is a policy"),
        ("prefer(max(moves))", "fewest `-moves`"),
        ("prefer(into(1) && pairs)", "write `and`"),
        ("prefer(into(1) || pairs)", "write `or`"),
        ("prefer(!into(1))", "write `not`"),
        ("prefer(2 * not into(1))", "needs brackets"),
        ("maximize(moves = 3)", "write `==`"),
        ("maximize(not pairs or moves = 3)", "write `==`"),
        ("maximize(moves <> 3)", "write `!=`"),
        ("maximize(1 < moves < 5)", "`1 < moves and moves < 5`"),
        ("maximize(pairs ? 1 : 2)", "if(CONDITION, A, B)"),
        ("maximize(1 if pairs else 2)", "if(CONDITION, A, B)"),
        ("maximize(if pairs then 1 else 2)", "if(C, A, B)"),
        ("maximize(if(pairs, 1))", "if(C, A, B)"),
        ("maximize(2 moves)", "`2 * moves`"),
        ("maximize(moves^2)", "`A * A`"),
        ("maximize(corner and pairs)", "did you mean `corners`"),
        ("maximize(from(1))", "out_of(HOLES)"),
        ("moves - 2 * corners", "inside `maximize(…)`"),
        ("epsilon(0.1, not into(1))", "inside `maximize(…)`"),
        ("min(corners)", "write `minimize(…)`"),
        ("maximize(corners(1))", "takes no holes"),
        ("maximize(into corners)", "into(corners)"),
        ("maximize(row(1))", "inside count(…)"),
        ("maximize(into(corner))", "did you mean `corners`"),
        ("maximize(into(not corners))", "`not into(corners)`"),
        ("maximize(into(3..1))", "write `1..3`"),
        ("maximize(into(a1..a5))", "column(LETTER)"),
        ("maximize(into(row(6)))", "rows are 1 to 5"),
        ("maximize(into(row))", "row(2)"),
        ("maximize(into(column(2)))", "columns are a, b, c, d, e"),
        (&deep, "nested too deeply"),
    ];
    for (text, expected) in cases {
        let error = spec(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

fn problem(board: &str, start: &str, goal: &str) -> Problem {
    Problem::parse(board, start, goal).unwrap()
}

/// Checks that every engine refuses `policy` on `other`, and names the fix.
fn assert_refused(policy: &dyn Policy, other: &Problem) {
    let limits = Limits::default();
    let errors = [
        odds(other, policy, &limits).unwrap_err(),
        play(other, policy, 10, 0).unwrap_err(),
        hint(other, Some(policy), &limits).unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(
            error.to_string().contains("parse the policy again"),
            "{error}"
        );
    }
}

/// Checks that the policy made for `own` plays `other` as one made for `other` does.
fn assert_carries_over(text: &str, own: &Problem, other: &Problem) {
    let carried = parse_policy(text, own).unwrap();
    let fresh = parse_policy(text, other).unwrap();
    let tally = play(other, &*carried, 100, 0).unwrap();
    assert_eq!(tally, play(other, &*fresh, 100, 0).unwrap(), "{text}");
}

#[test]
fn a_policy_that_knows_its_board_plays_any_start_there_and_no_other_board() {
    let own = problem("triangle", "1", "any");
    let texts = [
        "maximize(corners)",
        "minimize(moves + 2 * -spread)",
        "softmax(into(1, 11, 15))",
        "lookahead(2, edges)",
        "sax",
        "packages",
        "switch(3, after = sax)",
        "epsilon(0.5, maximize(purges))",
    ];
    for text in texts {
        assert_carries_over(text, &own, &problem("triangle", "5", "13"));
        let policy = parse_policy(text, &own).unwrap();
        assert_refused(&*policy, &problem("english", "centre", "any"));
        // The same number of holes is not enough.
        assert_refused(&*policy, &problem("3x5", "1", "any"));
    }
}

#[test]
fn a_policy_that_needs_only_the_rules_plays_any_board() {
    let texts = [
        "random",
        "switch(3)",
        "epsilon(0.5, min-next-moves)",
        "maximize(moves - isolated + pairs * chain)",
        "lookahead(2)",
        "mcts(3)",
        "beam(2)",
    ];
    for text in texts {
        assert_carries_over(
            text,
            &problem("triangle", "1", "any"),
            &problem("4x5", "2", "any"),
        );
    }
}

#[test]
fn a_model_plays_any_start_of_its_board_and_no_other_board() {
    let own = problem("triangle", "5", "any");
    let settings = Settings {
        learners: 1,
        ..Settings::default()
    };
    let folder = tempfile::tempdir().unwrap();
    for kind in LearnerKind::ALL {
        let run = Trainer::new(
            std::slice::from_ref(&own),
            kind,
            &settings,
            5,
            0,
            &Limits::default(),
        )
        .and_then(Trainer::finish)
        .unwrap();
        let path = folder.path().join(kind.name());
        std::fs::write(&path, run.model.to_bytes().unwrap()).unwrap();
        let text = format!("learned('{}')", path.display());
        assert_carries_over(&text, &own, &problem("triangle", "1", "any"));
        let policy = parse_policy(&text, &own).unwrap();
        assert_refused(&*policy, &problem("english", "centre", "any"));
    }
}

#[cfg(unix)]
#[test]
fn a_program_keeps_to_the_game_that_it_was_told_of() {
    // Each position of this game has one legal move, and each question has the key `pegs`.
    let script =
        "while read line; do for word in $(echo $line | grep -o pegs); do echo [1]; done; done";
    let own = problem("line4", "3", "any");
    let policy = parse_policy(&format!("external(\"sh -c '{script}'\")"), &own).unwrap();
    let limits = Limits::default();
    assert_eq!(odds(&own, &*policy, &limits).unwrap().win(), 1.0);

    assert_refused(&*policy, &problem("line5", "3", "any"));
    assert_refused(&*policy, &problem("line4", "2", "any"));
    assert_refused(&*policy, &problem("line4", "3", "2"));
    // This position is reached in the game, but as a start it numbers its moves from 1.
    assert_refused(&*policy, &problem("line4", "1+2", "any"));

    let advice = hint(&own, Some(&*policy), &limits).unwrap();
    assert_eq!(advice[0].win_after, Some(1.0));
}

#[cfg(unix)]
#[test]
fn a_program_stops_with_the_work_that_asks_it_and_plays_again_later() {
    struct Impatient;

    impl crate::Observer for Impatient {
        fn wants_to_stop(&self) -> bool {
            true
        }
    }

    let script =
        "while read line; do for word in $(echo $line | grep -o pegs); do echo [1]; done; done";
    let problem = problem("line4", "3", "any");
    let policy = parse_policy(&format!("external(\"sh -c '{script}'\")"), &problem).unwrap();
    policy.prepare(&problem, &Limits::default()).unwrap();

    let moves: Vec<_> = problem.board().moves(problem.start()).collect();
    let turn = crate::Turn {
        limits: &Limits::default().with_observer(Arc::new(Impatient)),
        ..crate::Turn::new(&problem, problem.start(), &moves)
    };
    let error = policy.weigh(&turn, &mut [0.0]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
    assert_eq!(play(&problem, &*policy, 3, 0).unwrap().wins(), 3);
}

#[test]
fn the_rows_of_a_sweep_share_their_parts_and_show_their_rules() {
    let problem = problem("triangle", "1", "any");
    let template = Template::parse("switch(3..4, maximize(corners), maximize(moves))").unwrap();
    let mut sources = Sources::default();
    let mut compiler = Compiler::new(&problem, &mut sources);
    let early = compiler.compile(&template, &[3.0]).unwrap().policy;
    let late = compiler.compile(&template, &[4.0]).unwrap().policy;
    assert!(std::ptr::addr_eq(
        Mover::of(&*early, 1).policy,
        Mover::of(&*late, 1).policy
    ));
    assert_eq!(Mover::of(&*early, 3).rule(), Some(Rule::MostReplies));
}

fn any_formula() -> impl Strategy<Value = String> {
    const NUMBERS: &[&str] = &[
        "0",
        "1",
        "-2",
        "0.1",
        "1e300",
        "1e-300",
        "123456789012345678901",
    ];
    let feature = (0..FEATURES.len(), 1..=15).prop_map(|(index, hole)| {
        let kind = &FEATURES[index];
        match kind.takes {
            Takes::Nothing => kind.name.to_string(),
            Takes::Holes => format!("{}({hole}, a3)", kind.name),
            Takes::Drawing => format!("{}('o./#?o')", kind.name),
        }
    });
    let number = proptest::sample::select(NUMBERS).prop_map(String::from);
    prop_oneof![feature, number].prop_recursive(4, 12, 2, |inner| {
        prop_oneof![
            (inner.clone(), "[-+*/]", inner.clone())
                .prop_map(|(a, operator, b)| format!("{a} {operator} {b}")),
            (inner.clone(), "<|<=|==|!=|>=|>|and|or", inner.clone())
                .prop_map(|(a, operator, b)| format!("({a} {operator} {b})")),
            ("if|min|max", inner.clone(), inner.clone(), inner.clone())
                .prop_map(|(name, a, b, c)| format!("{name}({a}, {b}, {c})")),
            inner.clone().prop_map(|a| format!("(not {a})")),
            ("-?|abs", inner).prop_map(|(sign, a)| format!("{sign}({a})")),
        ]
    })
}

fn any_policy() -> impl Strategy<Value = String> {
    let plain = "random|sax|optimal|min-next-moves|mcts\\(3\\)|beam\\(2\\)|packages";
    let scored = (
        "prefer\\(|prefer\\(pairs > 3, |maximize\\(|minimize\\(|softmax\\(|lookahead\\(2, ",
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
    #[ignore = "takes seconds"]
    fn a_spec_reads_back_as_the_same_policy_with_sound_odds(text in any_policy()) {
        let problem = Problem::parse("triangle", "5", "any").unwrap();
        prop_assume!(crate::formula::testing::parse_if_allowed(&text, &problem).is_some());
        let first = compile_one(&text, &problem).unwrap();
        let second = compile_one(&first.spec, &problem).unwrap();
        prop_assert_eq!(&first.spec, &second.spec);
        let tally = play(&problem, &*first.policy, 20, 0).unwrap();
        prop_assert_eq!(tally, play(&problem, &*second.policy, 20, 0).unwrap());
        if first.policy.player().is_none() {
            let odds = odds(&problem, &*first.policy, &Limits::default()).unwrap();
            let total: f64 = (1..=problem.start().pegs()).map(|pegs| odds.pegs_left(pegs)).sum();
            prop_assert!((total - 1.0).abs() < 1e-9);
        }
    }
}

#[test]
#[ignore = "takes seconds"]
fn a_template_of_too_many_values_in_all_is_refused() {
    let template = format!("prefer({}moves)", "1..1e6 * pairs, ".repeat(60));
    let error = Template::parse_to_tune(&template, &Default::default()).err();
    assert!(
        error
            .unwrap()
            .to_string()
            .contains("at most 5000000 values")
    );
}
