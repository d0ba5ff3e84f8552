//! `estimate`, and what it shares with `run`: resuming, shards and merging.

use crate::lab::{Lab, Record, assert_has, column, is_close, number};

/// A problem with an exact answer, at a width that has to thin it.
const THINNED: &str = "estimate --start 1 --width 12 --no-charts";

/// The lines of `estimates.csv` from a command.
fn estimates(lab: &Lab, command: &str) -> Vec<Record> {
    lab.ok(&format!("{command} --out o"));
    lab.csv("o/estimates.csv")
}

#[test]
fn what_needs_no_thinning_is_exact_and_agrees_with_run_and_enumerate() {
    let lab = Lab::new();
    let rows = "--start 1,5 --policy random --policy 'switch(at = 9..10)' --no-charts";
    let found = estimates(&lab, &format!("estimate {rows} --count"));
    lab.ok(&format!("run {rows} --games 0 --out r"));
    lab.ok("enumerate --start 1,5 --no-charts --out e");

    let header = "board,start,goal,policy,spec,seed,quantity,walks,width,estimate,low,high,\
                  is_exact,is_reliable,param_at\n";
    assert!(lab.read("o/estimates.csv").starts_with(header));
    assert_eq!(column(&found, "is_exact"), ["true"; 8]);
    let (counts, rates): (Vec<_>, Vec<_>) = found
        .into_iter()
        .partition(|line| line["quantity"] == "wins");
    for (rate, line) in rates.iter().zip(lab.csv("r/summary.csv")) {
        assert_eq!(rate["spec"], line["spec"]);
        assert_eq!(rate["param_at"], line["param_at"]);
        let exact = number(&line, "exact_win_rate");
        assert!(is_close(number(rate, "estimate"), exact));
    }
    let starts = lab.csv("e/starts.csv");
    assert_eq!(column(&counts, "estimate"), column(&starts, "wins"));
    assert_eq!(column(&counts, "policy"), ["", ""]);
}

#[test]
fn it_stops_at_the_precision_and_sets_the_exact_value_beside_it() {
    let lab = Lab::new();
    let command = "estimate --start 1 --width 24 --policy random --count --precision 4%";
    for line in estimates(&lab, command) {
        assert_eq!([&line["is_exact"], &line["is_reliable"]], ["false", "true"]);
        let half_width = (number(&line, "high") - number(&line, "low")) / 2.0;
        assert!(half_width <= 0.04 * number(&line, "estimate"));

        let mut history = lab.csv("o/walks.csv").into_iter();
        let last = history.rfind(|other| other["quantity"] == line["quantity"]);
        let last = last.unwrap();
        assert_eq!(last["walks"], line["walks"]);
        // Twice the interval is four standard errors.
        assert!((number(&last, "exact") - number(&line, "estimate")).abs() < 2.0 * half_width);
    }
    assert_has(&lab.read("o/report.md"), &["plain games", "29,760"]);

    let drawn = lab.read("o/walks.svg");
    assert_has(&drawn, &["exact", "winning games", "win rate"]);
    std::fs::remove_file(lab.path("o/walks.svg")).unwrap();
    lab.ok("plot o");
    assert_eq!(lab.read("o/walks.svg"), drawn);

    lab.ok("estimate o/experiment.toml --no-charts --threads 1 --out again");
    assert_eq!(lab.tables("again"), lab.tables("o"));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn wins_that_need_rare_moves_are_measured() {
    let lab = Lab::new();
    let command = "estimate --board triangle6 --start 2 --goal 2 --width 200 --seed 3 \
                   --policy 'epsilon(0.001, min-next-moves)' --exact never --no-charts";
    let line = &estimates(&lab, command)[0];
    assert_eq!(line["is_reliable"], "true");
    // Twice the precision is four standard errors.
    assert!((number(line, "estimate") / 1.13e-15 - 1.0).abs() < 0.1);
}

#[test]
fn an_estimate_short_of_its_precision_fails_but_is_written() {
    let lab = Lab::new();
    let ran = lab.exits(
        1,
        "estimate --start 5 --goal 5 --width 1 --no-charts --out o",
    );
    assert_has(&ran.err, &["1 estimate is not reliable to within 5 %"]);
    assert_eq!(lab.csv("o/estimates.csv")[0]["is_reliable"], "false");
}

#[test]
fn the_guides_of_all_rows_count_against_the_memory() {
    let lab = Lab::new();
    let command = "estimate --start 1 --width 1 --walks 1 --memory 200K --exact never --no-charts";
    lab.ok(&format!("{command} --out one"));
    let many = lab.exits(1, &format!("{command} --seed 1..1000 --out many"));
    assert_has(&many.err, &["memory allowed"]);
}

#[test]
fn only_a_proof_gives_zero() {
    let lab = Lab::new();
    let by_class = &estimates(&lab, "estimate --board french --no-charts")[0];
    assert_eq!(
        [&by_class["estimate"], &by_class["is_exact"]],
        ["0", "true"]
    );
    assert_has(&lab.read("o/report.md"), &["class"]);

    // Class allows this finish, but no game has it, which a walk that is thinned cannot know.
    let unseen = &estimates(&lab, "estimate --start 5 --goal 5 --width 1 --walks 3")[0];
    assert_eq!([&unseen["estimate"], &unseen["is_reliable"]], ["", "false"]);
    assert_has(&lab.read("o/report.md"), &["no win found", "try"]);
}

#[test]
fn resuming_to_any_length_gives_what_a_fresh_estimate_does() {
    let lab = Lab::new();
    lab.ok(&format!("{THINNED} --walks 7 --out o"));
    for length in ["--walks 40", "--precision 10%", "--walks 5"] {
        let resumed = lab.ok(&format!("{THINNED} {length} --resume --out o"));
        assert_has(&resumed.err, &["resuming after", "walks"]);
        lab.ok(&format!("{THINNED} {length} --out fresh"));
        assert_eq!(lab.tables("o"), lab.tables("fresh"));
    }
    let other_width = "estimate --start 1 --width 13 --resume --out o";
    lab.refuses(other_width, &["cannot resume", "`width` of 12"]);
    lab.refuses("run --start 1 --resume --out o", &["now a run"]);
}

#[test]
fn stored_walks_are_not_made_again() {
    let lab = Lab::new();
    lab.ok(&format!("{THINNED} --walks 1 --out o"));
    lab.edit_checkpoint("o", |state| {
        for walked in state["walks"].as_object_mut().unwrap().values_mut() {
            walked["by_width"]["12"][0]["value"] = 0.5.into();
        }
    });
    let resumed = estimates(&lab, &format!("{THINNED} --walks 1 --resume"));
    assert_eq!(number(&resumed[0], "estimate"), 0.5);
}

#[test]
#[ignore = "takes seconds"]
fn merged_shards_give_the_same_bytes() {
    let lab = Lab::new();
    // The second board is walked exactly, and the third cannot be won.
    let command = "estimate --board triangle --board line4 --board triangle3 --start 2 \
                   --policy random --count --seed 3..4 --width 12 --walks 10 --no-charts";
    lab.ok(&format!("{command} --out whole"));
    for shard in ["3/3 --out a", "1/3 --out a", "2/3 --out b"] {
        lab.ok(&format!("{command} --shard {shard}"));
    }
    lab.refuses("merge a --out o", &["missing: shard 2"]);
    lab.ok("merge a b --no-charts --out o");
    assert_eq!(lab.tables("o"), lab.tables("whole"));
    assert_eq!(lab.read("o/report.md"), lab.read("whole/report.md"));
}

#[test]
fn shards_of_one_folder_share_a_design_and_others_must_agree() {
    let lab = Lab::new();
    let command = format!("{THINNED} --walks 4");
    lab.ok(&format!("{command} --shard 1/2 --out a"));
    lab.edit_checkpoint("a/shard-1-of-2", |state| {
        for walked in state["walks"].as_object_mut().unwrap().values_mut() {
            walked["design"]["pilots"][0] = 0.5.into();
        }
    });
    lab.ok(&format!("{command} --shard 2/2 --out b"));
    lab.refuses("merge a b --out o", &["another guide or width"]);
    lab.ok(&format!("{command} --shard 2/2 --out a"));
    lab.ok("merge a --no-charts --out o");
}

#[test]
fn a_dry_run_names_the_walks_and_writes_nothing() {
    let lab = Lab::new();
    let printed = lab
        .ok(&format!("{THINNED} --count --walks 33 --dry-run"))
        .out;
    assert_has(&printed, &["winning games", "1 row of 33 walks", "dry run"]);
    assert!(lab.files("").is_empty());
}

#[test]
fn settings_at_odds_are_refused_with_their_fix() {
    let lab = Lab::new();
    lab.write("both.toml", "[estimate]\nprecision = '5%'\nwalks = 9");
    lab.write("games.toml", "games = 9\n[estimate]");
    for (line, words) in [
        ("estimate --policy mcts(5)", ["weight", "`run`"]),
        ("estimate --shard 1/2", ["precision", "--walks"]),
        (
            "submit rare --shards 2 --precision 5%",
            ["precision", "--walks"],
        ),
        (
            "submit keltch --shards 2 --walks 9",
            ["--walks", "not a setting of `run`"],
        ),
        (
            "estimate --walks 9 --precision 5%",
            ["--walks", "--precision"],
        ),
        ("estimate --walks 0", ["--walks", "0"]),
        ("estimate --width -1", ["--width", "-1"]),
        ("estimate both.toml", ["walks", "one of the two"]),
        (
            "estimate games.toml",
            ["`games` is not a setting", "`walks`"],
        ),
        ("estimate keltch", ["[estimate]", "peglab run keltch"]),
        ("run rare", ["is for `estimate`", "peglab estimate rare"]),
    ] {
        lab.refuses(line, &words);
    }
}

#[test]
fn a_run_points_here_only_if_its_wins_are_unmeasured() {
    let lab = Lab::new();
    for (flags, is_pointed_to) in [
        ("--games 100 --exact never", true),
        ("--games 100", false),
        ("--games 10000 --exact never", false),
        ("--games 100 --exact never --board french", false),
    ] {
        let ran = lab.ok(&format!("run --policy random --no-charts {flags}"));
        assert_eq!(
            ran.out.contains("peglab estimate"),
            is_pointed_to,
            "{flags}"
        );
    }
}
