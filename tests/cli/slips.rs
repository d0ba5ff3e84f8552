//! `--slip`, `--opening` and the ceiling.

use crate::lab::{Lab, assert_has, column, is_close, number};

#[test]
fn a_row_is_that_of_the_policy_written_out_and_keeps_its_label() {
    let lab = Lab::new();
    let cases = [
        ("--slip 10%", "epsilon(0.1, P)"),
        ("--opening 3", "switch(4, after = P)"),
        (
            "--slip 0.1 --opening 3",
            "switch(4, after = epsilon(0.1, P))",
        ),
    ];
    for (flags, written_out) in cases {
        for policy in ["max-next-moves", "mcts(3)"] {
            let run = "run --games 200 --save-games 20 --no-charts";
            let written_out = written_out.replace('P', policy);
            lab.ok(&format!("{run} --policy '{policy}' {flags} --out a"));
            lab.ok(&format!("{run} --policy '{written_out}' --out b"));
            for table in ["summary.csv", "games.csv"] {
                let [mut flagged, mut plain] =
                    ["a", "b"].map(|out| lab.csv(&format!("{out}/{table}")));
                assert_eq!(flagged[0]["policy"], policy);
                for row in flagged.iter_mut().chain(&mut plain) {
                    row.remove("policy");
                }
                assert_eq!(flagged, plain);
            }
            assert!(!lab.path("b/ceilings.csv").exists());
        }
    }
}

#[test]
fn the_report_and_the_chart_give_each_policy_its_share_of_the_ceiling_over_all_starts() {
    let lab = Lab::new();
    let policies = "--policy optimal --policy 'safest(0.1)'";
    let ran = lab.ok(&format!(
        "run --start distinct --slip 10% {policies} --games 0 --out o"
    ));
    let ceilings = lab.csv("o/ceilings.csv");
    let found: Vec<String> = (ceilings.iter())
        .map(|row| format!("{:.6}", number(row, "win_rate")))
        .collect();
    assert_eq!(found, ["0.883100", "0.838945", "0.914055", "0.761463"]);
    // Hole 2 has six images, and the others three. `optimal` wins 63.9 % of all their games.
    let overall = ["84.73 %", "75.4 %", "100 %"];
    assert_has(&ran.out, &overall);
    assert_has(&lab.read("o/report.md"), &["10 % slips", "88.31 %"]);
    let chart = lab.read("o/win-rate.svg");
    assert_has(&chart, &overall);
    lab.ok("plot o --out again");
    assert_eq!(lab.read("again/win-rate.svg"), chart);
}

#[test]
fn both_may_be_swept_beside_a_sweep_of_the_same_name() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "games = 0\nslip = ['5%', 0.2]\nopening = '1..2'\npolicies = ['safest([0.05, 0.2])']",
    );
    lab.ok("run e.toml --no-charts --out o");
    let header = lab.read("o/summary.csv");
    assert_has(&header, &["fit_p,param_1,param_slip,param_opening\n"]);
    let rows = lab.csv("o/summary.csv");
    let ceilings = lab.csv("o/ceilings.csv");
    assert_eq!(column(&ceilings, "opening"), ["1", "2", "1", "2"]);
    assert_eq!(rows.len(), 8);
    for (row, ceiling) in rows.iter().zip(ceilings.iter().cycle()) {
        assert_eq!(number(row, "param_slip"), number(ceiling, "slip"));
        assert_eq!(row["param_opening"], ceiling["opening"]);
        let reaches_it = is_close(number(row, "exact_win_rate"), number(ceiling, "win_rate"));
        assert!(reaches_it || row["param_1"] != row["param_slip"]);
    }
    lab.ok("run o/experiment.toml --no-charts --out again");
    assert_eq!(lab.tables("again"), lab.tables("o"));
}

#[test]
fn shards_and_a_resumed_run_give_the_same_tables_and_another_slip_is_noticed() {
    let lab = Lab::new();
    let run = "run --slip 5%,10% --opening 2 --no-charts";
    lab.ok(&format!("{run} --games 3000 --out whole"));
    for shard in ["1/2", "2/2"] {
        lab.ok(&format!("{run} --games 3000 --shard {shard} --out parts"));
    }
    lab.ok("merge parts --no-charts --out merged");
    lab.ok(&format!("{run} --games 1000 --out resumed"));
    lab.ok(&format!("{run} --games 3000 --resume --out resumed"));
    assert_eq!(lab.csv("whole/ceilings.csv").len(), 2);
    assert_eq!(lab.tables("merged"), lab.tables("whole"));
    assert_eq!(lab.tables("resumed"), lab.tables("whole"));
    lab.refuses(
        "run --slip 5% --opening 2 --resume --out resumed",
        &["`slip` was"],
    );
}

#[test]
fn explain_and_estimate_put_a_policy_to_the_same_test() {
    let lab = Lab::new();
    let flags = "--policy max-next-moves --slip 20% --opening 2 --no-charts";
    lab.ok(&format!("run {flags} --games 0 --out run"));
    lab.ok(&format!("explain {flags} --out explain"));
    lab.ok(&format!("estimate {flags} --out estimate"));
    let row = &lab.csv("run/summary.csv")[0];
    let last_move = lab.csv("explain/by-move.csv").pop().unwrap();
    let estimate = lab.csv("estimate/estimates.csv").remove(0);
    for (other, figure) in [(last_move, "still_winnable"), (estimate, "estimate")] {
        assert_eq!(other["spec"], row["spec"]);
        assert!(is_close(
            number(&other, figure),
            number(row, "exact_win_rate")
        ));
    }
}

#[test]
fn a_ceiling_is_left_out_where_exact_work_is_not_wanted_or_not_possible() {
    let lab = Lab::new();
    let run = "run --slip 5% --games 100 --no-charts";
    lab.ok(&format!("{run} --exact never --out never"));
    // Only `auto` may do without it, or without the odds of `random`. The other row's need little.
    let english = "run --board english --opening 1 --policy random --policy 'maximize(spread)' \
                   --games 100 --memory 4M --no-charts";
    let ran = lab.ok(&format!("{english} --out auto"));
    let notices = ["no ceiling for english", "no exact odds for `random` on"];
    assert_has(&ran.err, &notices);
    let rows = lab.csv("auto/summary.csv");
    assert_eq!(column(&rows, "games"), ["100", "100"]);
    assert!(rows[0]["exact_win_rate"].is_empty() && !rows[1]["exact_win_rate"].is_empty());
    for out in ["never", "auto"] {
        assert!(!lab.path(out).join("ceilings.csv").exists());
    }
    lab.exits(1, &format!("{english} --exact always --out always"));
}

#[test]
fn what_is_no_chance_or_no_number_of_moves_is_refused() {
    let lab = Lab::new();
    lab.refuses("run --slip 5", &["slip `5`", "5%"]);
    lab.refuses("run --slip 0..1%", &["by 5%"]);
    lab.refuses("run --opening 1.5", &["whole number"]);
    lab.refuses("run --opening 129", &["128"]);
    lab.refuses("run --slip 5% --slip 0.05", &["twice"]);
    lab.refuses("run --slip '0..1 by 0.001' --opening 0..12", &["rows"]);
    lab.refuses("estimate --count --slip 5%", &["needs a policy"]);
}
