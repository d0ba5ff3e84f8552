//! Finished work can be had after a late failure, or after a change that does not touch the games.

use crate::lab::{Lab, assert_has, column, number};

const EXPERIMENT: &str = "
title = 'A tpyo'
board = { name = 'plank', drawing = 'oo.oooo' }
games = 300
seed = [1, 2]
enumerate = true
explain = true
[policies]
first = 'random'
second = 'switch(2, after = max-next-moves)'
";

const RUN: &str = "run e.toml --no-charts";

/// The command that a late error says will get the results out.
fn advice(err: &str) -> &str {
    let (_, command) = err.split_once("run\n  peglab ").expect(err);
    command.trim_end()
}

#[test]
#[ignore = "takes seconds"]
fn only_what_decides_the_games_must_stay_the_same() {
    let lab = Lab::new();
    lab.write("e.toml", EXPERIMENT);
    lab.ok(&format!("{RUN} --out o"));
    let mut text = EXPERIMENT.to_string();
    for (old, new) in [
        ("tpyo", "typo"),
        ("enumerate = true", ""),
        ("explain = true", "exact = 'never'"),
        ("never", "always"),
        ("plank", "bench"),
        ("second", "late"),
        ("[1, 2]", "[2, 1]"),
        ("switch(2, after", "switch(at=2,after"),
        ("first = 'random'", ""),
    ] {
        text = text.replace(old, new);
        if !text.contains("random") {
            text += "last = 'random'";
        }
        lab.write("e.toml", &text);
        let ran = lab.ok(&format!("{RUN} --resume --out o"));
        assert_has(&ran.err, &["resuming after 1,200 games"]);
        lab.ok(&format!("{RUN} --out plain"));
        assert_eq!(lab.tables("o"), lab.tables("plain"), "{new}");
    }
}

#[test]
fn force_keeps_the_rows_that_still_fit() {
    let lab = Lab::new();
    let run = "run --games 100 --no-charts --policy random";
    lab.ok(&format!("{run} --policy sax --out o"));
    let changed = format!("{run} --policy max-next-moves --seed 0..1");
    lab.refuses(
        &format!("{changed} --resume --out o"),
        &["cannot resume", "still fits", "--force"],
    );
    let ran = lab.ok(&format!("{changed} --resume --force --out o"));
    assert_has(&ran.err, &["resuming after 100 games"]);
    lab.ok(&format!("{changed} --out plain"));
    assert_eq!(lab.tables("o"), lab.tables("plain"));
    lab.refuses(
        &format!("{run} --start 2 --resume --force --out o"),
        &["cannot resume"],
    );
}

#[test]
fn a_run_can_be_cut_back_to_any_length_that_no_row_has_passed() {
    let lab = Lab::new();
    let run = "run --no-charts --resume";
    lab.ok(&format!("{run} --games 100 --out o"));
    lab.edit_checkpoint("o", |state| state["games"] = 1_000_000_000_000_u64.into());
    let ran = lab.ok(&format!("{run} --games 150 --out o"));
    assert_has(&ran.err, &["resuming after 200 games"]);
    lab.ok(&format!("{run} --games 150 --out plain"));
    assert_eq!(lab.tables("o"), lab.tables("plain"));
}

#[test]
fn a_late_failure_names_the_command_that_gets_the_results_out() {
    let lab = Lab::new();
    let run = "run --board english --games 100 --policy random --no-charts --memory 10M";
    lab.ok(&format!("{run} --exact always --shard 1/1 --out shards"));
    let failed = lab.exits(1, "merge shards --no-charts --memory 10M --out merged");
    assert_has(advice(&failed.err), &["--exact never"]);
    lab.ok(advice(&failed.err));

    lab.write("e.toml", "enumerate = true\nexact = 'never'");
    let failed = lab.exits(1, &format!("{run} e.toml --out o"));
    let ran = lab.ok(advice(&failed.err));
    assert_has(&ran.err, &["resuming after 100 games"]);
    assert_eq!(lab.tables("o"), lab.tables("merged"));
}

#[test]
fn enumerate_and_explain_keep_each_problem_that_they_finish() {
    let lab = Lab::new();
    let boards = "--board triangle --board english --no-charts --memory 10M --out o";
    let failed = lab.exits(1, &format!("enumerate {boards}"));
    assert_has(advice(&failed.err), &["--resume"]);
    // A figure that could not be found again shows that the checkpoint was used.
    lab.edit_checkpoint("o", |state| {
        for census in state["censuses"].as_object_mut().unwrap().values_mut() {
            census["shortest_games"] = 77.into();
            census["random_fraction"].take();
        }
    });
    lab.ok("enumerate --no-charts --resume --force --out o");
    assert_eq!(column(&lab.csv("o/starts.csv"), "shortest_games"), ["77"]);
    assert_eq!(column(&lab.csv("o/starts.csv"), "games"), ["568630"]);
    let ran = lab.ok("run --games 5 --no-charts --resume --out o");
    assert_has(&ran.err, &["nothing to resume"]);
    lab.refuses("enumerate --resume --out o", &["cannot resume"]);

    let explain = "explain --policy random --no-charts --resume --out e";
    lab.ok(explain);
    lab.edit_checkpoint("e", |state| {
        state["cases"][0][0]["explanation"]["by_move"][0]["still_winnable"] = 0.25.into();
    });
    lab.ok(explain);
    assert_eq!(number(&lab.csv("e/by-move.csv")[0], "still_winnable"), 0.25);
}

#[test]
fn odds_that_were_given_up_are_tried_again_only_with_more_reach() {
    let lab = Lab::new();
    let run = "run --policy random --no-charts --resume --out o";
    lab.ok(&format!("{run} --games 0"));
    lab.edit_checkpoint("o", |state| {
        state["cases"][0][0]["exact"] = "too-many-positions".into();
        state["cases"][0][0]["positions_allowed"] = 400_000_000.into();
    });
    lab.ok(&format!("{run} --games 0"));
    assert_eq!(lab.csv("o/summary.csv")[0]["exact_win_rate"], "");
    lab.ok(&format!("{run} --games 0 --exact always"));
    assert_has(&lab.csv("o/summary.csv")[0]["exact_win_rate"], &["0.00686"]);
}

#[test]
#[ignore = "walks some 200 million positions"]
fn without_games_auto_goes_further() {
    let lab = Lab::new();
    lab.ok("run --board english --start d2 --policy random --games 0 --no-charts --out o");
    assert_ne!(lab.csv("o/summary.csv")[0]["exact_mean_pegs"], "");
}
