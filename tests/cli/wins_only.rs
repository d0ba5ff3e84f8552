//! `enumerate --wins-only`, held to a full `enumerate`.

use crate::lab::{Lab, Record, column, is_close, number};

/// The sum of a column over the `records` of the same problem as `line`.
fn total(records: &[Record], line: &Record, name: &str) -> f64 {
    let is_same = |record: &&Record| {
        let keys = ["board", "start", "goal"];
        keys.iter().all(|&key| record[key] == line[key])
    };
    let same = records.iter().filter(is_same);
    same.map(|record| number(record, name)).sum()
}

#[test]
fn the_counts_are_those_of_a_full_walk() {
    for problems in [
        "--start distinct",
        "--board triangle4 --board 3x4 --start distinct --goal all",
    ] {
        let lab = Lab::new();
        let flags = format!("{problems} --no-charts");
        lab.ok(&format!("enumerate {flags} --wins-only --out wins"));
        lab.ok(&format!("enumerate {flags} --out full"));
        lab.ok(&format!("run {flags} --policy random --games 0 --out odds"));
        let wins = lab.csv("wins/wins.csv");
        let starts = lab.csv("full/starts.csv");
        let moves = lab.csv("full/moves.csv");
        let odds = lab.csv("odds/summary.csv");
        assert_eq!(column(&wins, "wins"), column(&starts, "wins"));
        for line in &wins {
            let positions = total(&moves, line, "winnable_positions");
            assert_eq!(number(line, "winnable_positions"), positions);
            let chance = total(&odds, line, "exact_win_rate");
            assert!(is_close(number(line, "random_probability"), chance));
        }
    }
}

#[test]
fn the_record_repeats_the_work() {
    let lab = Lab::new();
    lab.ok("enumerate --wins-only --start 1,5 --dry-run --out out");
    assert!(!lab.path("out").exists());
    lab.ok("enumerate --wins-only --start 1,5 --out out");
    lab.ok("run out/experiment.toml --out again");
    assert_eq!(lab.tables("again"), lab.tables("out"));
    assert_eq!(column(&lab.csv("out/wins.csv"), "wins"), ["29760", "1550"]);
    assert!(!lab.path("out/starts.csv").exists());
}

#[test]
fn resuming_keeps_the_counts() {
    let lab = Lab::new();
    lab.ok("enumerate --wins-only --out out");
    lab.edit_checkpoint("out", |state| {
        for counts in state["win_counts"].as_object_mut().unwrap().values_mut() {
            counts["wins"] = 7.into();
        }
    });
    lab.ok("enumerate --wins-only --resume --out out");
    assert_eq!(column(&lab.csv("out/wins.csv"), "wins"), ["7"]);
}

#[test]
fn a_finished_estimate_gains_exact_values_from_one_count() {
    let lab = Lab::new();
    let estimate = "estimate --policy random --count --width 8 --walks 20 --no-charts --out out";
    lab.ok(&format!("{estimate} --exact never"));
    let before = lab.read("out/estimates.csv");
    lab.ok(&format!("{estimate} --exact always --resume"));
    assert_eq!(lab.read("out/estimates.csv"), before);

    lab.ok("enumerate --wins-only --out wins");
    let counts = &lab.csv("wins/wins.csv")[0];
    let lines = lab.csv("out/walks.csv");
    for (quantity, name) in [("wins", "wins"), ("win_rate", "random_probability")] {
        let line = lines.iter().find(|line| line["quantity"] == quantity);
        assert_eq!(number(line.unwrap(), "exact"), number(counts, name));
    }
}

#[test]
fn the_problems_that_class_rules_out_share_one_note() {
    let ran = Lab::new().ok("enumerate --wins-only --start 5 --goal all --no-charts");
    assert_eq!(ran.err.matches("position class").count(), 1);
    // From hole 5 the class allows holes 1, 5, 7, 10 and 13.
    assert!(ran.err.contains("and 7 more cannot be won"));
}
