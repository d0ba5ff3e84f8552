//! Formulas beside the built-in rules.

use crate::harness::{Bench, assert_close, best_of, numbers};
use crate::sampler::{kernels, play};

/// Twenty steps, with every kind among them.
const LONG: &str =
    "if(pegs > 12, moves * (isolated == 0), -abs(pairs - 5)) + max(same_peg, corners / pegs)";

/// Each is played under `epsilon(0.1, …)`, for so many games.
const POLICIES: [(&str, f64); 19] = [
    ("maximize(moves - 2 * corners)", 2e6),
    ("maximize(moves + 0 * chain)", 2e6),
    ("prefer(isolated == 0, moves)", 2e6),
    ("maximize(if(pegs > 12, moves, -isolated))", 2e6),
    ("maximize(pairs / pegs)", 2e6),
    ("maximize(LONG)", 1e6),
    (
        "softmax(0.7 * moves - 1.3 * isolated + 0.4 * pairs - spread / 3)",
        1e6,
    ),
    (
        "maximize(0.7123456789012345 * moves - 1.3123456789012345 * isolated)",
        1e6,
    ),
    ("maximize(moves - shape(\"o.o\"))", 1e6),
    ("maximize(moves + shape(\"oo/o.\"))", 1e6),
    ("maximize(moves - 2 * groups)", 1e6),
    ("maximize(moves - asymmetry)", 1e6),
    ("maximize(moves - distance(start))", 2e6),
    ("maximize(moves + towards(centre))", 2e6),
    ("maximize(moves - from_last)", 1e6),
    ("maximize(moves + chain)", 2e5),
    ("maximize(moves + purges)", 2e5),
    ("lookahead(2)", 2e5),
    ("lookahead(2, LONG)", 2e5),
];

/// Each hands the last 9 pegs of the French board to `optimal`.
const ENDGAMES: [&str; 3] = [
    "epsilon(0.1, switch(28, maximize(moves - 2 * corners), optimal))",
    "switch(28, maximize(moves - 2 * corners), optimal)",
    "switch(28, random, optimal)",
];

fn with_slips(policy: &str) -> String {
    format!("epsilon(0.1, {})", policy.replace("LONG", LONG))
}

pub fn games(bench: &Bench) {
    let seconds_for_each = |problem: &str, policy: &str, games: f64, kernel: &str| {
        let flags = format!("--board {problem} --policy '{policy}'");
        play(bench, &flags, games, kernel).seconds / games
    };
    let mut counts_by_policy = Vec::new();
    for kernel in kernels(bench) {
        let baseline = seconds_for_each("english", "max-next-moves", 4e6, kernel);
        println!("{kernel}: max-next-moves {:.1} M games/s", 1e-6 / baseline);
        for (index, (policy, games)) in POLICIES.into_iter().enumerate() {
            let seconds = seconds_for_each("english", &with_slips(policy), games, kernel);
            println!("  {policy}: {:.1}x", seconds / baseline);

            let counts = numbers(&bench.result("distribution.csv"), "count");
            counts_by_policy.push(counts.clone());
            assert_eq!(counts, counts_by_policy[index], "{policy} with {kernel}");
        }
        let triangle = seconds_for_each("triangle", &with_slips("max-next-moves"), 4e6, kernel);
        let sax = seconds_for_each(
            "triangle",
            &with_slips("maximize(moves + sax)"),
            4e6,
            kernel,
        );
        println!(
            "  triangle, maximize(moves + sax): {:.1}x its max-next-moves",
            sax / triangle
        );
        for (index, policy) in (POLICIES.len()..).zip(ENDGAMES) {
            let seconds = seconds_for_each("french", policy, 1e6, kernel);
            println!("  French, {policy}: {:.1}x", seconds / baseline);

            let counts = numbers(&bench.result("distribution.csv"), "count");
            counts_by_policy.push(counts.clone());
            assert_eq!(counts, counts_by_policy[index], "{policy} with {kernel}");
        }
    }
}

pub fn odds(bench: &Bench) {
    let seconds = |policy: &str| {
        let line = format!("run --board english --policy '{policy}' --games 0 --no-charts --out o");
        best_of(3, bench.peglab(&line)).seconds
    };
    let chances = || numbers(&bench.result("distribution.csv"), "exact_probability");
    let random = seconds("random");
    let of_random = chances();
    seconds(&with_slips("maximize(moves * (pegs > 40) + (pairs >= 0))"));
    assert_close(&chances(), &of_random);
    for policy in [
        "softmax(moves)",
        "prefer(isolated == 0, moves)",
        "maximize(LONG)",
    ] {
        let own = seconds(&with_slips(policy));
        println!("{policy}: {own:.2} s, {:.1}x random", own / random);
    }
}
