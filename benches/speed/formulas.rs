//! Formulas beside the built-in rules, on the English board.

use crate::harness::{Bench, assert_close, best_of, numbers};
use crate::sampler::{kernels, play};

const POLICIES: [&str; 7] = [
    "minimize(isolated)",
    "softmax(moves)",
    "epsilon(0.1, maximize(moves - 2 * corners))",
    "epsilon(0.1, lookahead(2))",
    "epsilon(0.1, prefer(not into(corners), moves, -isolated, pairs))",
    "softmax(0.7 * moves - 1.3 * isolated + 0.4 * pairs - spread / 3)",
    "epsilon(0.1, softmax(0.71234 * moves - 1.31234 * isolated + 0.41234 * pairs - spread / 3))",
];

/// Multiplying by this keeps a formula from being lowered, and changes none of its values.
const DISGUISE: &str = "(pegs > 0)";

pub fn games(bench: &Bench) {
    let seconds_for_each = |policy: &str, games: f64, kernel: &str| {
        let flags = format!("--board english --policy '{policy}'");
        play(bench, &flags, games, kernel).seconds / games
    };
    let counts = || numbers(&bench.result("distribution.csv"), "count");
    for kernel in kernels(bench) {
        let baseline = seconds_for_each("max-next-moves", 2e6, kernel);
        println!("{kernel}: max-next-moves {:.1} M games/s", 1e-6 / baseline);
        for policy in POLICIES {
            let games = if policy.contains("lookahead") {
                5e5
            } else {
                2e6
            };
            let ratio = seconds_for_each(policy, games, kernel) / baseline;
            print!("  {policy}: {ratio:.1}x");

            seconds_for_each(policy, games / 200.0, kernel);
            let fast = counts();
            let plain = seconds_for_each(&disguised(policy), games / 200.0, kernel);
            assert_eq!(counts(), fast, "{policy} plays other games than plain play");
            println!("; plain play {:.0}x", plain / baseline);
        }
    }
}

pub fn odds(bench: &Bench) {
    let seconds = |policy: &str, runs: usize| {
        let line = format!("run --board english --policy '{policy}' --games 0 --no-charts --out o");
        best_of(runs, bench.peglab(&line)).seconds
    };
    let chances = || numbers(&bench.result("distribution.csv"), "exact_probability");
    let random = seconds("random", 5);
    let lowered = seconds("softmax(moves)", 5);
    let found = chances();
    let plain = seconds(&disguised("softmax(moves)"), 1);
    assert_close(&found, &chances());
    println!(
        "softmax(moves): {lowered:.2} s, {:.1}x random; from plain weights {:.1}x",
        lowered / random,
        plain / random
    );
}

fn disguised(policy: &str) -> String {
    policy
        .replace("lookahead(2)", "lookahead(2, moves)")
        .replace("moves", &format!("moves * {DISGUISE}"))
        .replace("isolated", &format!("isolated * {DISGUISE}"))
}
