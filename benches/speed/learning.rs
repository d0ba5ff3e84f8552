//! The learner `patterns`: what it reaches in its time, and how quickly its model plays.

use crate::harness::{Bench, best_of, numbers, repository};

/// Trains with these `flags`, and gives the least chance to win from the `problems` after an `opening`.
fn train_and_test(bench: &Bench, problems: &str, flags: &str, opening: usize) -> f64 {
    let line = format!("train {problems} {flags} --no-charts --out m");
    let seconds = best_of(1, bench.peglab(&line)).seconds;
    let test = format!(
        "run {problems} --opening {opening} --policy 'learned(\"m/model.safetensors\")' \
         --games 20000 --seed 7 --exact never --no-charts --out o"
    );
    best_of(1, bench.peglab(&test));
    let wins = numbers(&bench.result("summary.csv"), "win_rate");
    println!(
        "train {problems} {flags}: {seconds:.0} s; after {opening} random moves wins {wins:?}"
    );
    wins.into_iter().fold(1.0, f64::min)
}

pub fn training(bench: &Bench) {
    for problem in ["english", "french --start c1", "wiegleb"] {
        let wins = train_and_test(bench, &format!("--board {problem}"), "", 0);
        assert!(wins == 1.0);
    }
    let wiegleb = "--board wiegleb --start distinct";
    assert!(train_and_test(bench, wiegleb, "--one-model --opening 0..6", 4) > 0.8);
}

pub fn playing(bench: &Bench) {
    let seconds_for_each = |policy: &str, games: f64| {
        let line = format!(
            "run --board english --policy '{policy}' --games {games} \
             --exact never --no-charts --out o"
        );
        best_of(3, bench.peglab(&line)).seconds / games
    };
    let baseline = seconds_for_each("max-next-moves", 2e7);
    let model = repository("results/english-patterns/model.safetensors");
    // Without slips it reaches so few positions that its games come from a table.
    let seconds = seconds_for_each(&format!("epsilon(0.1, learned({model:?}))"), 1e6);
    assert!(numbers(&bench.result("summary.csv"), "win_rate")[0] > 0.3);
    println!(
        "the English model: {:.0} games/s, {:.0}x the time of max-next-moves",
        1.0 / seconds,
        seconds / baseline
    );
}
