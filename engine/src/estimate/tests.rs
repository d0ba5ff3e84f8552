//! The thinned walk beside the exact engine.

use std::sync::Arc;

use proptest::prelude::*;

use super::guide::Guide;
use super::*;
use crate::error::ErrorKind;
use crate::exact::{enumerate, odds};
use crate::game::sparse::any_sparse_problem;
use crate::game::testing::{any_listed_problem, seeded};
use crate::limits::Observer;
use crate::policy::testing::{LAST_MOVE_POLICIES, with_last_move};
use crate::spec::parse_policy;
use crate::stats::are_equal;

const RANDOM: Target<'static> = Target::WinRate(&crate::policy::Rule::Any);

fn truth(problem: &Problem, target: Target<'_>) -> f64 {
    match target {
        Target::WinRate(policy) => odds(problem, policy, Limits::none()).unwrap().win(),
        Target::Wins => enumerate(problem, Limits::none()).unwrap().wins as f64,
    }
}

fn assert_exact(problem: &Problem, target: Target<'_>) {
    if let Target::WinRate(policy) = target {
        policy.prepare(problem, Limits::none()).unwrap();
    }
    let design = fit(problem, target, 0, None, Limits::none()).unwrap();
    assert_eq!(next(&design, &[], 0.05), Next::Walk(1));
    let done = walks(problem, target, &design, 0, 0..1, Limits::none()).unwrap();
    assert_eq!(next(&design, &done, 0.05), Next::Done);
    let summary = summarize(&design, &done);
    assert!(summary.is_exact && summary.is_reliable());
    let found = summary.estimate.unwrap();
    assert!(are_equal(found, truth(problem, target)), "{problem}");
}

#[test]
fn a_walk_that_thins_nothing_is_exact() {
    for (start, goal) in [("1", "any"), ("1", "7"), ("4", "start"), ("5", "13")] {
        let problem = Problem::parse("triangle", start, goal).unwrap();
        assert_exact(&problem, Target::Wins);
        for text in ["random", "max-next-moves", "softmax(moves - corners)"] {
            let policy = parse_policy(text, &problem).unwrap();
            assert_exact(&problem, Target::WinRate(&*policy));
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn so_it_is_without_a_lattice_and_on_the_highest_holes(
        problem in prop_oneof![any_listed_problem(9), any_sparse_problem()],
    ) {
        assert_exact(&problem, Target::Wins);
        for text in ["max-next-moves", "softmax(same_peg + pairs - isolated)"] {
            let policy = parse_policy(text, &problem).unwrap();
            assert_exact(&problem, Target::WinRate(&*policy));
        }
    }
}

#[test]
fn so_it_is_for_policies_that_use_the_last_move() {
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    for index in 0..LAST_MOVE_POLICIES {
        assert_exact(&problem, Target::WinRate(&*with_last_move(index, &problem)));
    }
    // Only wide levels are scored in rows.
    let problem = Problem::parse("4x5", "2", "any").unwrap();
    let policy = parse_policy("softmax(2 * same_peg + moves)", &problem).unwrap();
    assert_exact(&problem, Target::WinRate(&*policy));
}

#[test]
fn class_gives_an_exact_zero_at_any_width() {
    let problem = Problem::parse("french", "centre", "any").unwrap();
    let design = fit(&problem, RANDOM, 0, Some(1), Limits::none()).unwrap();
    let done = walks(&problem, RANDOM, &design, 0, 0..1, Limits::none()).unwrap();
    let summary = summarize(&design, &done);
    assert!(summary.is_exact);
    assert_eq!(summary.estimate, Some(0.0));
}

/// Works towards `precision` as a job does, with a width that cannot change.
fn walk_until(
    problem: &Problem,
    target: Target<'_>,
    design: &Design,
    seed: u64,
    precision: f64,
) -> Vec<Walk> {
    let mut done = Vec::new();
    while let Next::Walk(more) = next(design, &done, precision) {
        let first = done.len() as u64;
        let indices = first..first + more;
        done.extend(walks(problem, target, design, seed, indices, Limits::none()).unwrap());
    }
    done
}

#[test]
#[ignore = "takes seconds"]
fn narrow_walks_are_right_on_average_and_reliable_intervals_cover_the_truth() {
    const SEEDS: u64 = 15;
    let triangle = Problem::parse("triangle", "1", "start").unwrap();
    let onward = parse_policy("softmax(same_peg)", &triangle).unwrap();
    let cases = [
        (&triangle, RANDOM, 4),
        (&triangle, RANDOM, 16),
        (&triangle, Target::Wins, 8),
        (&triangle, Target::WinRate(&*onward), 24),
    ];
    let mut reliable = 0;
    let mut covering = 0;
    for (problem, target, width) in cases {
        let truth = truth(problem, target);
        let design = fit(problem, target, 0, Some(width), Limits::none()).unwrap();
        for seed in 0..SEEDS {
            let done = walk_until(problem, target, &design, seed, 0.2);
            let summary = summarize(&design, &done);
            assert!(!summary.is_exact);
            if summary.is_reliable() {
                let (low, high) = summary.interval.unwrap();
                reliable += 1;
                covering += u64::from((low..=high).contains(&truth));
            }
        }
        let many = walks(
            problem,
            target,
            &design,
            SEEDS,
            0..16_000 / width,
            Limits::none(),
        );
        let all: Vec<f64> = many
            .unwrap()
            .iter()
            .map(|walk| walk.value / truth)
            .collect();
        let mean = all.iter().sum::<f64>() / all.len() as f64;
        let error = mean * summary::spread(&all).unwrap() / (all.len() as f64).sqrt();
        assert!(error < 0.05, "{problem} at {width}: {error}");
        assert!((mean - 1.0).abs() < 4.0 * error, "{problem}: {mean}");
    }
    assert!(reliable >= 2 * SEEDS, "{reliable}");
    assert!(10 * covering >= 9 * reliable, "{covering} of {reliable}");
}

#[test]
#[ignore = "takes seconds"]
fn wins_that_need_rare_moves_are_found_and_covered() {
    const SEEDS: u64 = 5;
    let problem = Problem::parse("triangle", "1", "start").unwrap();
    let policies = [
        "epsilon(0.001, min-next-moves)",
        "epsilon(0.000001, max-next-moves)",
        "softmax(-moves, 0.2)",
        "switch(at = 4, after = softmax(-moves, 0.1))",
    ];
    let mut covering = 0;
    for text in policies {
        let policy = parse_policy(text, &problem).unwrap();
        let target = Target::WinRate(&*policy);
        let truth = truth(&problem, target);
        let design = fit(&problem, target, 0, Some(16), Limits::none()).unwrap();
        for seed in 0..SEEDS {
            let summary = summarize(&design, &walk_until(&problem, target, &design, seed, 0.1));
            assert!(!summary.is_exact, "{text}");
            assert!(
                summary.beside(Some(truth)).is_reliable(),
                "{text}: {summary:?}, {truth}"
            );
            let (low, high) = summary.interval.unwrap();
            covering += u64::from((low..=high).contains(&truth));
        }
    }
    let intervals = SEEDS * policies.len() as u64;
    assert!(
        100 * covering >= 85 * intervals,
        "{covering} of {intervals}"
    );
}

#[test]
fn a_design_with_a_scout_is_stored_whole_and_one_without_is_doubted() {
    let problem = Problem::parse("triangle4", "2", "any").unwrap();
    let policy = parse_policy("softmax(-moves, 0.2)", &problem).unwrap();
    let target = Target::WinRate(&*policy);
    let design = fit(&problem, target, 0, Some(2), Limits::none()).unwrap();
    let stored: Design = serde_json::from_str(&serde_json::to_string(&design).unwrap()).unwrap();
    assert!(stored.scout.is_some());
    assert_eq!(stored.stored_for(target), design);

    let steady = thinned(&[0.9, 1.1].repeat(15));
    let doubt = |target| summarize(&design_up_to(100).stored_for(target), &steady).doubt;
    assert_eq!(doubt(target), Some(Doubt::NoScout));
    assert_eq!([doubt(RANDOM), doubt(Target::Wins)], [None; 2]);
}

#[test]
fn an_exact_value_far_from_the_interval_refutes_it() {
    let summary = summarize(&design_up_to(100), &thinned(&[0.9, 1.1].repeat(15)));
    for exact in [0.0, 0.8, 1.2, 1100.0] {
        assert_eq!(summary.beside(Some(exact)).doubt, Some(Doubt::Refuted));
    }
    assert!(summary.beside(Some(1.03)).is_reliable());
}

#[test]
fn walks_depend_on_neither_the_threads_nor_storage_nor_each_other() {
    let problem = Problem::parse("triangle", "2", "any").unwrap();
    let limits = Limits::none();
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| {
            let design = fit(&problem, RANDOM, 7, Some(5), limits).unwrap();
            let done = walks(&problem, RANDOM, &design, 7, 0..6, limits).unwrap();
            (design, done)
        })
    };
    let (design, done) = on_threads(1);
    assert_eq!(on_threads(3), (design.clone(), done.clone()));

    let stored: Design = serde_json::from_str(&serde_json::to_string(&design).unwrap()).unwrap();
    assert_eq!(stored, design);
    let later = |seed| walks(&problem, RANDOM, &stored, seed, 4..6, limits).unwrap();
    assert_eq!(later(7), done[4..]);
    assert_ne!(later(8), done[4..]);

    let other = Problem::parse("6x6", "8", "any").unwrap();
    assert!(walks(&other, RANDOM, &design, 7, 0..1, limits).is_err());
}

#[test]
fn limits_narrow_the_walks_or_end_them() {
    struct Impatient;
    impl Observer for Impatient {
        fn wants_to_stop(&self) -> bool {
            true
        }
    }

    let problem = Problem::parse("english", "centre", "any").unwrap();
    let tight = Limits::default().with_memory(1 << 20);
    let design = fit(&problem, RANDOM, 0, None, &tight).unwrap();
    assert!(walks(&problem, RANDOM, &design, 0, 0..4, &tight).is_ok());

    let too_wide = fit(&problem, RANDOM, 0, Some(1 << 20), &tight);
    assert_eq!(too_wide.unwrap_err().kind(), ErrorKind::OutOfMemory);
    let impatient = Limits::default().with_observer(Arc::new(Impatient));
    let stopped = walks(&problem, RANDOM, &design, 0, 0..1, &impatient);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
}

/// A settled design whose pilots found about 1.
fn design_up_to(widest: u64) -> Design {
    Design {
        width: 100,
        widest,
        is_settled: true,
        is_exact: false,
        pilots: [0.9, 1.1].repeat(8),
        guide: Guide::default(),
        scout: None,
        lacks_scout: false,
    }
}

fn thinned(values: &[f64]) -> Vec<Walk> {
    let walk = |&value| Walk {
        value,
        is_thinned: true,
    };
    values.iter().map(walk).collect()
}

#[test]
fn each_doubt_is_raised() {
    let design = design_up_to(100);
    let doubt = |values: &[f64]| summarize(&design, &thinned(values)).doubt;
    let steady = [0.9, 1.1].repeat(15);
    assert_eq!(doubt(&steady), None);
    assert_eq!(doubt(&steady[..10]), Some(Doubt::FewWalks));
    assert_eq!(doubt(&[0.0; 30]), Some(Doubt::NoWin));
    let with_outlier = [&steady[..], &[5.0]].concat();
    assert_eq!(doubt(&with_outlier), Some(Doubt::HeavyTail));
    assert_eq!(doubt(&[0.45, 0.55].repeat(15)), Some(Doubt::Contradicted));

    let unsettled = Design {
        is_settled: false,
        ..design.clone()
    };
    let summary = summarize(&unsettled, &thinned(&steady));
    assert_eq!(summary.doubt, Some(Doubt::Unsettled));
}

#[test]
fn no_win_is_no_rate_and_walks_that_agree_still_have_an_interval() {
    let design = design_up_to(100);
    assert_eq!(summarize(&design, &thinned(&[0.0; 30])).estimate, None);
    let (low, high) = summarize(&design, &thinned(&[1.0; 20])).interval.unwrap();
    assert!(low < 0.99 && 1.01 < high);
}

#[test]
fn walks_go_on_or_are_widened_or_given_up() {
    let fixed = design_up_to(100);
    let free = design_up_to(200);
    let steady = thinned(&[0.9, 1.1].repeat(10));
    assert_eq!(next(&free, &steady[..4], 0.1), Next::Walk(16));
    assert_eq!(next(&free, &steady, 0.1), Next::Done);
    assert_eq!(next(&free, &steady, 0.02), Next::Walk(20));
    assert_eq!(next(&free, &steady, 0.001), Next::Widen);
    assert_eq!(next(&fixed, &steady, 0.001), Next::Walk(20));
    assert_eq!(next(&fixed, &thinned(&[0.0; 20]), 0.1), Next::GiveUp);
    assert_eq!(free.widened().unwrap().width, 200);
    assert_eq!(fixed.widened(), None);
}

#[test]
fn the_walker_of_a_scout_plays_the_moves_that_the_policy_does_not() {
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    let policy = parse_policy("maximize(out_of(6))", &problem).unwrap();
    let first_weights = |walker: &Walker<'_>| -> Vec<f64> {
        let mut next = Level::default();
        let start = walker.first_level().unwrap();
        walker.step(&start, &mut next, None).unwrap();
        next.nodes.iter().map(|node| node.weight).collect()
    };
    let walker = Walker::new(&problem, Target::WinRate(&*policy), Limits::none()).unwrap();
    assert_eq!(first_weights(&walker), [1.0]);
    assert_eq!(first_weights(&walker.playing_at_random()), [0.5, 0.5]);
}
