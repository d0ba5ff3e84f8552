//! `overall.csv`: one score for each policy over all starts.

use std::io::BufRead;

use crate::lab::{Lab, Record, assert_agree, assert_has, column, is_close, number};

fn overall(lab: &Lab, flags: &str) -> Vec<Record> {
    lab.ok(&format!("run {flags} --no-charts --out out"));
    lab.csv("out/overall.csv")
}

#[test]
fn the_distinct_starts_stand_for_all() {
    let lab = Lab::new();
    let flags = "--board triangle --board 3x4 --goal start --games 0 --policy 'switch(at = 2..3)'";
    let all = overall(&lab, &format!("{flags} --start all"));
    assert_agree(&overall(&lab, &format!("{flags} --start distinct")), &all);
    assert!(lab.read("out/overall.csv").starts_with(
        "board,start,goal,policy,spec,mean_win_rate,worst_win_rate,mean_pegs,is_exact,\
         mean_win_low,mean_win_high,param_at\n"
    ));
    assert_eq!(
        column(&all, "board"),
        ["triangle5", "triangle5", "3x4", "3x4"]
    );
    assert_eq!(column(&all, "param_at"), ["2", "3", "2", "3"]);
    assert_eq!(column(&all, "start"), [""; 4]);
    assert_eq!(column(&all, "goal"), ["start"; 4]);
    assert_eq!(column(&all, "is_exact"), ["true"; 4]);
    assert!(number(&all[0], "mean_win_rate") > 0.0);
    for end in ["mean_win_low", "mean_win_high"] {
        assert_eq!(column(&all, end), column(&all, "mean_win_rate"));
    }
}

#[test]
fn listed_starts_count_once_each_and_seeds_are_pooled() {
    let lab = Lab::new();
    let flags = "--start 1,4 --policy random --games 2000 --seed 1..2 --exact never";
    let line = &overall(&lab, flags)[0];
    let rows = lab.csv("out/summary.csv");
    let mean = |rows: &[Record], name: &str| {
        rows.iter().map(|row| number(row, name)).sum::<f64>() / rows.len() as f64
    };
    let worst = mean(&rows[..2], "win_rate").min(mean(&rows[2..], "win_rate"));
    assert!(is_close(
        number(line, "mean_win_rate"),
        mean(&rows, "win_rate")
    ));
    assert!(is_close(
        number(line, "mean_pegs"),
        mean(&rows, "mean_pegs")
    ));
    assert!(is_close(number(line, "worst_win_rate"), worst));
    assert_eq!(line["is_exact"], "false");
    let [low, rate, high] =
        ["low", "rate", "high"].map(|end| number(line, &format!("mean_win_{end}")));
    assert!(mean(&rows, "win_low") < low && low < rate);
    assert!(rate < high && high < mean(&rows, "win_high"));
}

#[test]
fn a_policy_without_figures_has_empty_cells_and_one_start_has_no_file() {
    let lab = Lab::new();
    let lines = overall(
        &lab,
        "--start 1,4 --games 0 --policy random --policy 'mcts(5)'",
    );
    assert_eq!(column(&lines, "is_exact"), ["true", "false"]);
    for name in ["mean_win_rate", "worst_win_rate", "mean_pegs"] {
        assert_eq!(lines[1][name], "");
    }
    lab.ok("run --board triangle --board 3x4 --games 0 --no-charts --out out");
    assert!(!lab.path("out/overall.csv").exists());
}

#[test]
fn the_distinct_pairs_of_start_and_goal_stand_for_all() {
    let lab = Lab::new();
    let flags = "--board triangle4 --board 3x4 --goal all --games 0 --policy random";
    let all = overall(&lab, &format!("{flags} --start all"));
    assert_eq!(lab.csv("out/summary.csv").len(), 10 * 10 + 12 * 12);
    assert_agree(&overall(&lab, &format!("{flags} --start distinct")), &all);
    // By Burnside's lemma: (100 + 3 * 4 + 2 * 1) / 6 and (144 + 16) / 4.
    assert_eq!(lab.csv("out/summary.csv").len(), 19 + 40);
    assert_eq!(column(&all, "goal"), ["all"; 2]);
    assert!(number(&all[0], "mean_win_rate") > 0.0);
}

#[test]
fn patterns_and_dead_ends_are_no_goals_of_an_experiment() {
    let lab = Lab::new();
    for command in ["run", "enumerate", "estimate", "tune"] {
        for goal in ["1+5", "'8 pegs'"] {
            lab.refuses(
                &format!("{command} --goal {goal}"),
                &["`solve`", "`replay`"],
            );
        }
    }
}

#[test]
fn the_goals_of_one_start_share_its_games() {
    let lab = Lab::new();
    lab.ok("enumerate --goal all --no-charts --out out");
    let report = lab.read("out/report.md");
    assert!(report.contains("In all: 568,630 games and 29,760 wins."));
}

#[test]
fn the_terminal_has_the_best_and_one_table_and_the_report_goes_on() {
    let lab = Lab::new();
    let ran = lab.ok("run --start distinct --games 0 --no-charts --out out");
    let best = "Best at winning over the starts: [max-next-moves], 8.125 % exactly";
    assert!(ran.out.lines().nth(3).unwrap().starts_with(best));
    assert!(!ran.out.contains("from hole"));
    let report = lab.read("out/report.md");
    assert!(report.find("Best at winning").unwrap() < report.find("from hole 1").unwrap());
    assert!(!report.contains("Differences"));
}

/// The words of the line that begins so.
fn line_of<'a>(text: &'a str, first: &str) -> Vec<&'a str> {
    let line = text.lines().find(|line| line.starts_with(first)).unwrap();
    line.split_whitespace()
        .filter(|&word| word != "%")
        .collect()
}

#[test]
fn boards_stand_against_policies() {
    let lab = Lab::new();
    let flags = "--board 3x4 --board triangle4 --board line4 --start distinct --games 0";
    let ran = lab.ok(&format!(
        "run {flags} --policy random --policy optimal --no-charts --out out"
    ));
    assert_eq!(
        line_of(&ran.out, "policy"),
        ["policy", "3x4", "triangle4", "line4"]
    );
    let lines = lab.csv("out/overall.csv");
    for (board, shown) in line_of(&ran.out, "random")[1..].iter().enumerate() {
        let percent = 100.0 * number(&lines[2 * board], "mean_win_rate");
        assert!((shown.parse::<f64>().unwrap() - percent).abs() <= 5e-4 * percent);
    }
    assert_has(
        &ran.out,
        &["Best at winning on 3x4 and triangle4: [optimal]."],
    );
    assert!(ran.out.lines().count() < 15, "{}", ran.out);
}

#[test]
fn policies_are_rivals_only_under_the_same_slip() {
    let run = "run --board 3x4 --start 1 --games 0 --policy random --policy optimal --no-charts";
    let ran = Lab::new().ok(&format!("{run} --slip '0..1 by 0.1'"));
    assert_eq!(
        line_of(&ran.out, "with"),
        ["with", "random", "optimal", "ceiling"]
    );
    let last = line_of(&ran.out, "slip 1");
    assert_eq!(last[2..], [last[2]; 3]);
    assert_has(
        &ran.out,
        &[
            "and 7 more: [optimal].",
            "with slip 1: [random] and [optimal].",
        ],
    );
}

#[test]
fn a_mean_is_not_the_best_by_luck() {
    let run = "run --start 1,4 --exact never --no-charts --policy random --policy 'epsilon(0.9, optimal)'";
    let ran = Lab::new().ok(&format!("{run} --games 300"));
    assert_has(&ran.out, &["No clear best at winning over the starts", "~"]);
}

const LOPSIDED: &str = "--policy 'prefer(over(4), not into(1), moves)'";

#[test]
fn starts_are_joined_only_by_symmetries_of_the_goal_and_the_policies() {
    let lab = Lab::new();
    for (flags, mean, rows) in [
        (LOPSIDED, 0.1958, 15),
        ("--goal 13 --policy optimal", 0.3333, 9),
        ("--goal start --policy optimal", 0.8, 4),
    ] {
        let line = &overall(&lab, &format!("--games 0 --start distinct {flags}"))[0];
        assert!(
            (number(line, "mean_win_rate") - mean).abs() < 5e-5,
            "{flags}"
        );
        assert_eq!(lab.csv("out/summary.csv").len(), rows, "{flags}");
    }
    for (policy, rows) in [
        ("mcts(2)", 4),
        ("beam(2)", 4),
        ("packages", 4),
        ("packages(into(corners))", 15),
        ("epsilon(0.1, packages)", 15),
    ] {
        overall(
            &lab,
            &format!("--games 1 --start distinct --policy '{policy}'"),
        );
        assert_eq!(lab.csv("out/summary.csv").len(), rows, "{policy}");
    }
}

#[test]
fn every_command_joins_starts_alike() {
    let lab = Lab::new();
    for (goal, puzzles) in [("any", 4), ("13", 9), ("1+13", 9), ("1+2", 15)] {
        let mut command = lab.command(&format!("solve --start distinct --goal {goal} --json"));
        assert_eq!(command.output().unwrap().stdout.lines().count(), puzzles);
    }
    let ran = lab.ok("enumerate --start distinct --no-charts");
    assert_has(&ran.out, &["7,335,390 games and 438,984 wins"]);
    lab.ok(&format!(
        "estimate --start distinct {LOPSIDED} --no-charts --out e"
    ));
    assert_eq!(lab.csv("e/estimates.csv").len(), 15);
    let template = "--policy 'prefer(over(4), not into(1), [1] * moves)'";
    lab.ok(&format!(
        "tune --start distinct {template} --no-charts --out t"
    ));
    assert!((number(&lab.csv("t/tuning.csv")[0], "score") - 0.1958).abs() < 5e-5);
}

#[test]
fn a_checkpoint_with_only_the_boards_own_distinct_starts_is_completed() {
    let lab = Lab::new();
    let run = format!("run {LOPSIDED} --games 50 --no-charts");
    lab.ok(&format!("{run} --start 1,2,4,5 --out old"));
    let ran = lab.ok(&format!("{run} --start distinct --out old --resume"));
    assert_has(&ran.err, &["resuming after 200 games"]);
    lab.ok(&format!("{run} --start distinct --out new"));
    assert_eq!(lab.tables("old"), lab.tables("new"));
}

#[test]
fn the_report_names_the_starts_that_cannot_be_won() {
    let lab = Lab::new();
    let ran = lab.ok("run --start all --goal 13 --games 10 --exact never --no-charts");
    let names = "10 of these 15 starts cannot be won in hole 13: hole 2, hole 3, hole 4,";
    assert_has(&ran.out, &[names, "above 33.33 %"]);
    // Position class allows this one.
    let ran = lab.ok("run --start 5 --goal 5 --games 10 --exact never --no-charts");
    assert_has(
        &ran.out,
        &["No game can be won on triangle5 from hole 5 to hole 5."],
    );
}

#[test]
fn each_list_of_pegs_is_a_problem() {
    let lab = Lab::new();
    let problems_in = |text: &str| {
        lab.write(
            "e.toml",
            format!("{text}\ngames = 0\npolicies = ['random']"),
        );
        lab.ok("run e.toml --no-charts --out out");
        lab.ok("run out/experiment.toml --no-charts --out again");
        assert_eq!(lab.tables("out"), lab.tables("again"));
        lab.csv("out/summary.csv").len()
    };
    assert_eq!(problems_in("pegs = ['2,4,8', '1,2']"), 2);
    assert_eq!(problems_in("pegs = [[2, 4, 8], [1, 2]]"), 2);
    assert_eq!(problems_in("pegs = [2, 4, 8]"), 1);
    assert_eq!(
        problems_in("pegs = [[2, 1], [3, 1]]\nnotation = 'row-column'"),
        1
    );
    assert_eq!(problems_in("format = 1\npegs = ['2,4,8', '1,3']"), 1);

    let two = "--board english --goal centre --pegs 19,28,29,30,33 --pegs 5,8,10,12,13";
    let ran = lab.ok(&format!("solve {two}"));
    assert_has(
        &ran.out,
        &[
            "pegs 19+28+29+30+33 to hole 17: a win",
            "pegs 5+8+10+12+13 to hole 17: a win",
        ],
    );
    lab.refuses("run --pegs 1,2 --pegs 2,1", &["given twice"]);
}

#[test]
fn a_sampled_figure_beside_an_exact_one_is_marked() {
    let flags = "--games 100 --policy 'mcts(1)' --policy optimal --no-charts";
    let ran = Lab::new().ok(&format!("run {flags}"));
    assert_has(&ran.out, &["1.000 pegs exactly", "against about "]);
}
