//! What is printed of many policies, and of many starts.

use crate::lab::{Lab, assert_has, number};

const SWEEP: &str = "--policy random --policy 'maximize(0..2 * moves - 0..2 * corners)'";

/// The cells of each line of the first table in a report.
fn first_table(report: &str) -> Vec<Vec<String>> {
    let lines = report.lines().skip_while(|line| !line.starts_with('|'));
    let lines = lines.take_while(|line| line.starts_with('|')).skip(2);
    let cells = |line: &str| {
        let line = line.trim_matches(['|', ' ']).replace('\\', "");
        line.split(" | ").map(String::from).collect()
    };
    lines.map(cells).collect()
}

#[test]
fn a_sweep_shows_its_best_and_the_baseline_as_policies_to_paste() {
    let lab = Lab::new();
    let line = format!("run {SWEEP} --start 1,4 --games 0 --no-charts --out out");
    let ran = lab.ok(&format!("{line} --top 3"));
    assert_has(&ran.out, &["from 2 starts", "6 more are in overall.csv"]);
    assert!(!ran.out.contains("from hole"));

    let mut scores = lab.csv("out/overall.csv").split_off(1);
    let wins = |score: &_| number(score, "mean_win_rate");
    scores.sort_by(|one, other| wins(other).total_cmp(&wins(one)));
    let mut specs = Vec::new();
    for mut cells in first_table(&lab.read("out/report.md")) {
        specs.extend(cells.pop());
    }
    assert_eq!(specs.len(), 4);
    specs.retain(|spec| spec != "random");
    for (spec, expected) in specs.iter().zip(&scores) {
        let score = scores.iter().find(|score| score["spec"] == *spec).unwrap();
        assert_eq!(wins(score), wins(expected));
    }

    let ran = lab.ok(&format!("{line} --top 9 --resume"));
    assert_has(&ran.err, &["resuming"]);
    assert_has(&ran.out, &["moves = 2, corners = 1"]);
    assert_has(&lab.read("out/report.md"), &["from hole 4"]);
    assert_eq!(first_table(&lab.read("out/report.md"))[0][0], "random");
    lab.refuses(&format!("{line} --top 0"), &["--top", "from 1"]);
}

#[test]
fn top_outlasts_a_merge() {
    let lab = Lab::new();
    lab.ok(&format!(
        "run {SWEEP} --games 50 --exact never --top 2 --shard 1/1 --out out"
    ));
    let merge = "merge out --no-charts --out out";
    assert_has(&lab.ok(merge).out, &["7 more are in summary.csv"]);
    assert_has(&lab.ok(&format!("{merge} --top 8")).out, &["1 more is in"]);
}

#[test]
fn many_starts_get_a_line_each_in_the_report() {
    let lab = Lab::new();
    let ran = lab.ok("run --start all --games 100 --exact never --no-charts --out out");
    assert!(ran.out.starts_with("triangle5 from 15 starts"));
    assert!(ran.out.lines().count() < 20, "{}", ran.out);
    assert_eq!(
        lab.read("out/report.md")
            .matches(
                "
| hole "
            )
            .count(),
        15
    );
}

#[test]
fn the_first_value_of_a_sweep_is_no_baseline() {
    let lab = Lab::new();
    let sweep = "--policy 'maximize(moves - 0..3 * corners)' --start 1 --games 200 --exact never";
    let ran = lab.ok(&format!("run {sweep} --top 2 --no-charts --out out"));
    assert_has(&ran.out, &["2 more are in summary.csv"]);
    let report = lab.read("out/report.md");
    assert!(!report.contains("baseline") && !report.contains("Differences"));
    assert!(lab.csv("out/comparisons.csv")[0]["baseline"].ends_with("#1 = 0"));
}

#[test]
fn differences_have_their_intervals_and_the_table_fits_a_terminal() {
    let lab = Lab::new();
    let ran = lab.ok("run --start 5 --games 10000 --exact never --no-charts --out out");
    let pegs = &lab.csv("out/comparisons.csv")[1];
    let difference = number(pegs, "difference");
    let margin = f64::max(
        difference - number(pegs, "difference_low"),
        number(pegs, "difference_high") - difference,
    );
    assert_has(
        &lab.read("out/report.md"),
        &[
            "| worse |",
            &format!("{difference:+.3} ±{margin:.3} | better |"),
        ],
    );
    let tables = ran.out.lines().filter(|line| !line.ends_with('.'));
    assert!(tables.map(|line| line.chars().count()).max() <= Some(100));
}

#[test]
fn every_job_fits_a_screen_and_its_report_has_the_rest() {
    let jobs = [
        "train --start all --learners 1 --games 5",
        "explain --start all --policy random --policy max-next-moves",
        "run --board line6 --start 2 --games 0 --slip 0,0.1,0.2,0.3,0.4 --opening 0..2 --policy 'switch(1..8)'",
        "run --start 2 --games 20 --slip 5% --seed 0..1 --policy 'epsilon(0.5, max-next-moves)'",
    ];
    for job in jobs {
        let lab = Lab::new();
        let ran = lab.ok(&format!("{job} --board triangle4 --no-charts --out o"));
        let widths = ran.out.lines().map(|line| line.chars().count());
        assert!(widths.clone().count() <= 36, "{}", ran.out);
        assert!(widths.max() <= Some(100), "{}", ran.out);
        assert!(lab.read("o/report.md").len() > ran.out.len());
    }
}
