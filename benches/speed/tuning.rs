//! The default searches: for a rule that never loses, and for the best under slips.

use crate::harness::{Bench, assert_close, best_of, numbers};

pub fn never_losing(bench: &Bench) {
    for problem in ["--start distinct --over worst", "--board english"] {
        let run = best_of(3, bench.peglab(&format!("tune {problem} --out o")));
        assert_close(&numbers(&bench.result("tuning.csv")[..1], "score"), &[1.0]);
        println!(
            "tune {problem}: {:.1} s, {:.0} MB",
            run.seconds, run.megabytes
        );
    }
}

pub fn under_slips(bench: &Bench) {
    for board in ["triangle", "english"] {
        let line = format!("tune --board {board} --start distinct --slip 5%");
        let run = best_of(1, bench.peglab(&format!("{line} --out o")));
        let score = numbers(&bench.result("tuning.csv")[..1], "score")[0];
        println!(
            "{line}: {:.1} s, {:.0} MB, wins {:.1} %",
            run.seconds,
            run.megabytes,
            100.0 * score
        );
    }
}
