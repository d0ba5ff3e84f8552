//! The search for a rule that never loses.

use crate::harness::{Bench, assert_close, best_of, numbers};

pub fn never_losing(bench: &Bench) {
    for problem in ["--start distinct --over worst", "--board english"] {
        let run = best_of(3, bench.peglab(&format!("tune {problem} --force --out o")));
        assert_close(&numbers(&bench.result("tuning.csv")[..1], "score"), &[1.0]);
        println!(
            "tune {problem}: {:.1} s, {:.0} MB",
            run.seconds, run.megabytes
        );
    }
}
