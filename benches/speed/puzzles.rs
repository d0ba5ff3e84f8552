//! Making graded puzzles, with their sheets.

use crate::harness::{Bench, best_of, numbers};

pub fn english(bench: &Bench) {
    for (wanted, count) in [("8..16", 1000), ("8..16", 10_000), ("14 --unique", 50)] {
        let line = format!("puzzles --board english --size {wanted} --count {count}");
        let run = best_of(3, bench.peglab(&format!("{line} --out o")));
        let grades = numbers(&bench.result("puzzles.csv"), "grade");
        assert_eq!(grades.len(), count);
        assert_eq!([grades[0], grades[count - 1]], [1.0, 5.0]);
        println!("{line}: {:.1} s, {:.0} MB", run.seconds, run.megabytes);
    }
}
