//! Games a second.

use crate::harness::{
    Bench, Measured, assert_close, best_of, measure, numbers, records, repository,
};

pub fn play(bench: &Bench, flags: &str, games: f64, kernel: &str) -> Measured {
    let mut command = bench.peglab(&format!(
        "run {flags} --games {games} --exact never --no-charts --out o"
    ));
    command.env("PEGLAB_SIMD", kernel);
    best_of(3, command)
}

pub fn kernels(bench: &Bench) -> Vec<&'static str> {
    let runs = |kernel: &&str| measure(bench.peglab("solve").env("PEGLAB_SIMD", kernel)).succeeded;
    ["avx512", "avx2", "off"].into_iter().filter(runs).collect()
}

/// Checks that the last run's mean pegs are within five standard errors of the exact value.
fn assert_mean(bench: &Bench, exact: f64) {
    let summary = bench.result("summary.csv");
    let [mean, high] = ["mean_pegs", "mean_pegs_high"].map(|column| numbers(&summary, column)[0]);
    assert!(
        (mean - exact).abs() < 5.0 * (high - mean) / 1.96,
        "{mean} is not {exact}"
    );
}

pub fn against_textbook(bench: &Bench) {
    let cases = [
        ("triangle", "5", "random", 6e6),
        ("triangle", "5", "max-next-moves", 2e6),
        ("english", "17", "random", 1e6),
        ("english", "17", "max-next-moves", 2e5),
    ];
    for (board, start, policy, games) in cases {
        let mut lines = records(&repository(&format!("tests/reference/{board}-odds.csv")));
        lines.retain(|line| {
            line["spec"] == policy && line.get("start").is_none_or(|own| own == start)
        });
        let exact: f64 = numbers(&lines, "pegs_left")
            .iter()
            .zip(numbers(&lines, "probability"))
            .map(|(pegs, p)| pegs * p)
            .sum();

        let arguments = format!(
            "{} {start} {} {games} 2",
            board.replace("triangle", "tri5"),
            policy.replace("-next-moves", "")
        );
        let textbook = best_of(3, bench.baseline("textbook-sampler", &arguments));
        let counts: Vec<f64> = serde_json::from_str(&textbook.output).expect("it prints a list");
        assert!(
            ((0..)
                .zip(counts)
                .map(|(pegs, count)| f64::from(pegs) * count / games)
                .sum::<f64>()
                - exact)
                .abs()
                < 0.02
        );
        print!(
            "{board} {policy}: textbook {:.2} M games/s",
            games / textbook.seconds / 1e6
        );
        for kernel in kernels(bench) {
            let ours = play(
                bench,
                &format!("--board {board} --start {start} --policy {policy}"),
                30.0 * games,
                kernel,
            );
            assert_mean(bench, exact);
            print!(
                "; {kernel} {:.1} M/s, {:.1}x",
                30.0 * games / ours.seconds / 1e6,
                30.0 * textbook.seconds / ours.seconds
            );
        }
        println!();
    }
}

pub fn scaling(bench: &Bench) {
    let run = |threads: u32, games: f64| {
        let measured = play(
            bench,
            &format!("--board english --policy random --threads {threads}"),
            games,
            "",
        );
        (measured, bench.result("distribution.csv"))
    };
    let (one, alone) = run(1, 5e7);
    let (two, together) = run(2, 5e7);
    let (long, _) = run(2, 5e8);
    assert_eq!(alone, together);
    println!("two threads: {:.2}x one", one.seconds / two.seconds);
    println!(
        "ten times the games: {:.2}x the time, in {:.1} MB against {:.1} MB",
        long.seconds / two.seconds,
        long.megabytes,
        two.megabytes
    );
}

pub fn other_boards(bench: &Bench) {
    for (board, policy) in [
        ("english", "switch(15)"),
        ("french", "random"),
        ("triangle8", "random"),
        ("8x8", "random"),
    ] {
        let flags = format!("--board {board} --policy '{policy}'");
        let mut tallies = Vec::new();
        print!("{board} {policy}");
        for kernel in kernels(bench) {
            print!(
                "; {kernel} {:.1} M games/s",
                4.0 / play(bench, &flags, 4e6, kernel).seconds
            );
            tallies.push(bench.result("distribution.csv"));
        }
        assert!(tallies.iter().all(|tally| *tally == tallies[0]));
        println!();
    }
    large_boards(bench);
}

/// Boards past 64 holes against `8x8`, move for move.
fn large_boards(bench: &Bench) {
    const GAMES: f64 = 4e6;
    for (board, holes) in [
        ("8x8", 64.0),
        ("9x9", 81.0),
        ("11x11", 121.0),
        ("triangle15", 120.0),
    ] {
        let flags = format!("--board {board} --start 4 --policy random --threads 1");
        let mut tallies = Vec::new();
        print!("{board} random");
        for kernel in kernels(bench) {
            let seconds = play(bench, &flags, GAMES, kernel).seconds;
            let pegs_left = numbers(&bench.result("summary.csv"), "mean_pegs")[0];
            let moves = GAMES * (holes - 1.0 - pegs_left);
            print!("; {kernel} {:.0} M moves/s", moves / seconds / 1e6);
            tallies.push(bench.result("distribution.csv"));
        }
        assert!(tallies.iter().all(|tally| *tally == tallies[0]));
        println!();
    }
}

pub fn keltch(bench: &Bench) {
    let run = best_of(5, bench.peglab("run keltch --out o"));
    let committed = records(&repository("results/keltch/summary.csv"));
    assert_close(
        &numbers(&bench.result("summary.csv"), "mean_pegs"),
        &numbers(&committed, "mean_pegs"),
    );
    println!("run keltch, with charts: {:.3} s", run.seconds);
}
