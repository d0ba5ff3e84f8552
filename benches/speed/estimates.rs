//! The thinned walk: how soon it is precise, and how often its intervals hold the truth.

use crate::harness::{Bench, Record, best_of, numbers};

/// Random play's exact chance to win on the French board from c1, to four figures.
const FRENCH_WIN_RATE: f64 = 8.415e-8;
const SEEDS: u64 = 20;

/// The one row of an estimate, and the seconds that it took.
fn estimate(bench: &Bench, arguments: &str) -> (Record, f64) {
    let command = format!("estimate {arguments} --exact never --no-charts --out o");
    let measured = best_of(1, bench.peglab(&command));
    (bench.result("estimates.csv").remove(0), measured.seconds)
}

fn number(row: &Record, column: &str) -> f64 {
    // Walks that found no win have no estimate, but count as 0 in a mean.
    row[column].parse().unwrap_or(0.0)
}

pub fn speed(bench: &Bench) {
    let problems = [
        ("french --start c1 --precision 2%", Some(FRENCH_WIN_RATE)),
        ("wiegleb --goal centre --precision 5%", None),
    ];
    for (problem, truth) in problems {
        let (row, seconds) = estimate(bench, &format!("--board {problem}"));
        let found = number(&row, "estimate");
        let interval = number(&row, "high") - number(&row, "low");
        assert_eq!(row["is_reliable"], "true");
        assert!(truth.is_none_or(|truth| (found - truth).abs() < interval));
        println!(
            "{problem}: {found:.3e} in {seconds:.0} s, from {} walks of width {}",
            row["walks"], row["width"]
        );
    }
}

pub fn coverage(bench: &Bench) {
    let problems = [
        ("--board triangle6 --start 1 --policy random", [16, 64, 256]),
        (
            "--board triangle6 --start 5 --policy 'softmax(same_peg)'",
            [16, 64, 256],
        ),
        (
            "--board triangle6 --start 2 --goal 2 --policy 'epsilon(0.001, min-next-moves)'",
            [64, 200, 512],
        ),
        (
            "--board triangle6 --start 2 --goal 2 --policy 'softmax(-moves, 0.2)'",
            [64, 200, 512],
        ),
        ("--board english --policy random", [256, 1024, 4096]),
    ];
    let mut reliable = 0;
    let mut covering = 0;
    for (problem, widths) in problems {
        let exact = format!("run {problem} --games 0 --no-charts --out o");
        best_of(1, bench.peglab(&exact));
        let truth = numbers(&bench.result("summary.csv"), "exact_win_rate")[0];
        for width in widths {
            let mut ratios = Vec::new();
            for seed in 0..SEEDS {
                let arguments = format!("{problem} --width {width} --walks 100 --seed {seed}");
                let (row, _) = estimate(bench, &arguments);
                ratios.push(number(&row, "estimate") / truth);
                if row["is_reliable"] == "true" {
                    let interval = number(&row, "low")..=number(&row, "high");
                    reliable += 1;
                    covering += u64::from(interval.contains(&truth));
                }
            }
            let size = SEEDS as f64;
            let mean = ratios.iter().sum::<f64>() / size;
            let squares: f64 = ratios.iter().map(|ratio| (ratio - mean).powi(2)).sum();
            let error = (squares / (size - 1.0) / size).sqrt();
            println!("{problem}, width {width}: {mean:.3} ± {error:.3} of the truth");
            assert!((mean - 1.0).abs() <= 5.0 * error);
        }
    }
    println!("{covering} of {reliable} reliable intervals hold the truth");
    assert!(reliable >= SEEDS && 10 * covering >= 9 * reliable);
}
