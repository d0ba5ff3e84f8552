//! The exact engine and the solver.

use crate::harness::{
    Bench, Measured, assert_close, best_of, measure, numbers, records, repository,
};

fn english(bench: &Bench, policy: &str, runs: usize) -> Measured {
    best_of(
        runs,
        bench.peglab(&format!(
            "run --board english --policy '{policy}' --games 0 --no-charts --out o"
        )),
    )
}

fn assert_sweep(bench: &Bench, column: &str) {
    let expected = records(&repository("tests/reference/english-switch.csv"));
    assert_close(
        &numbers(&bench.result("summary.csv"), "exact_win_rate"),
        &numbers(&expected, column),
    );
}

pub fn against_plain(bench: &Bench) {
    let plain = best_of(
        1,
        bench.baseline("plain-enumerator", "english 17 odds random"),
    );
    let ours = english(bench, "random", 5);
    let expected: Vec<f64> = plain
        .output
        .lines()
        .rev()
        .filter_map(|line| line.split_once(',')?.1.parse().ok())
        .collect();
    let mut found = numbers(&bench.result("distribution.csv"), "exact_probability");
    found.retain(|&chance| chance > 0.0);
    assert_close(&found, &expected);
    println!(
        "plain enumerator: {:.1} s, {:.0} MB",
        plain.seconds, plain.megabytes
    );
    println!(
        "random: {:.2} s, {:.0} MB, {:.0}x",
        ours.seconds,
        ours.megabytes,
        plain.seconds / ours.seconds
    );

    let sweep = english(bench, "switch(1..31)", 3);
    assert_sweep(bench, "win_after_max_next_moves");
    println!(
        "switch(1..31): {:.2} s, {:.0} MB, {:.1}x the time of random",
        sweep.seconds,
        sweep.megabytes,
        sweep.seconds / ours.seconds
    );
}

pub fn optimal_sweep(bench: &Bench) {
    let sweep = english(bench, "switch(1..31, after = optimal)", 1);
    assert_sweep(bench, "win_after_optimal");
    println!(
        "switch(1..31, after = optimal): {:.1} s, {:.0} MB",
        sweep.seconds, sweep.megabytes
    );
}

pub fn ceiling(bench: &Bench) {
    let full = best_of(
        3,
        bench.peglab("enumerate --board english --no-charts --out o"),
    );
    // A policy that can only be sampled leaves the ceiling as the only exact work.
    let run = "run --board english --policy 'mcts(1)' --games 1 --no-charts --out o";
    let ours = best_of(3, bench.peglab(&format!("{run} --slip 0,5% --opening 0,8")));
    let found = numbers(&bench.result("ceilings.csv"), "win_rate");
    assert_eq!(format!("{:.4} {:.4}", found[0], found[1]), "1.0000 0.5030");
    assert!(found[2] < found[0] && found[3] < found[1]);
    println!(
        "the ceiling of the English centre: {:.2} s, {:.0} MB, {:.2}x the time of enumerate",
        ours.seconds,
        ours.megabytes,
        ours.seconds / full.seconds
    );
}

pub fn french(bench: &Bench) {
    let run = best_of(1, bench.peglab("enumerate --board french --out o"));
    let levels = numbers(&bench.result("moves.csv"), "positions_up_to_symmetry");
    // Bell's figures.
    assert_eq!(
        [
            levels.iter().sum(),
            levels.iter().copied().fold(0.0, f64::max)
        ],
        [374_349_517.0, 53_371_113.0]
    );
    println!(
        "enumerate the French centre: {:.1} s, {:.0} MB",
        run.seconds, run.megabytes
    );
}

pub fn solve(bench: &Bench) {
    for (board, holes, solvable) in [
        ("english", 33, 33),
        ("french", 37, 16),
        ("triangle6", 21, 21),
        ("triangle7", 28, 18),
        ("triangle8", 36, 36),
    ] {
        let runs: Vec<Measured> = (1..=holes)
            .map(|start| {
                measure(&mut bench.peglab(&format!("solve --board {board} --start {start}")))
            })
            .collect();
        assert!(runs.iter().all(|run| run.output.contains(if run.succeeded {
            "a win"
        } else {
            "position class"
        })));
        assert_eq!(runs.iter().filter(|run| run.succeeded).count(), solvable);
        println!(
            "{board}: the slowest of {holes} starts takes {:.3} s",
            runs.iter().map(|run| run.seconds).fold(0.0, f64::max)
        );
    }
}
