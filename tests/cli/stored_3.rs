//! Files that release 3 added or changed, which every later release must open.
//! The fixtures are never regenerated.

use crate::lab::{Lab, assert_has, column, is_close, number, repository};

const FIXTURES: &str = "tests/fixtures/format-3";

#[test]
#[cfg(unix)]
#[ignore = "takes seconds"]
fn a_stored_sketch_tells_its_program_from_another() {
    let lab = Lab::new();
    lab.copy("tests/fixtures/format-3/sketched", ".");
    let line = "run --board triangle4 --start 2 --policy random --policy 'external(\"sh p.sh\")' \
                --games 50 --no-charts";
    let resume = format!("{line} --resume --out o");
    lab.write("lead", "8");
    lab.refuses(&resume, &["does not play as it did"]);
    lab.write("lead", "9");
    assert_has(&lab.ok(&resume).err, &["resuming after 40 games"]);
    lab.ok(&format!("{line} --out plain"));
    assert_eq!(lab.tables("o"), lab.tables("plain"));
}

#[test]
fn a_stored_search_is_resumed() {
    let lab = Lab::new();
    lab.copy("tests/fixtures/format-3/tuning", "o");
    let line = "tune o/experiment.toml --no-charts";
    lab.ok(&format!("{line} --out plain"));
    let resumed = lab.ok(&format!("{line} --resume --out o"));
    assert_has(&resumed.err, &["resuming after 3 rules"]);
    assert_eq!(lab.tables("o"), lab.tables("plain"));
}

fn with_fixtures() -> Lab {
    let lab = Lab::new();
    lab.copy(FIXTURES, ".");
    lab
}

#[test]
fn runs_on_a_graph_a_large_board_and_a_set_are_extended() {
    let lab = with_fixtures();
    for (folder, kept) in [("graph", 40), ("wide", 20), ("set", 40)] {
        let line = format!("run {folder}/experiment.toml --games 15 --no-charts");
        let resumed = lab.ok(&format!("{line} --resume --out {folder}"));
        assert_has(&resumed.err, &[&format!("resuming after {kept} games")]);
        lab.ok(&format!("{line} --out plain"));
        lab.assert_reproduces(folder, &lab.path("plain"));
    }
}

#[test]
fn a_stored_estimate_is_extended() {
    let lab = with_fixtures();
    let resumed =
        lab.ok("estimate estimate/experiment.toml --walks 4 --resume --no-charts --out estimate");
    assert_has(&resumed.err, &["resuming after 3 walks"]);
    assert_eq!(column(&lab.csv("estimate/estimates.csv"), "walks"), ["4"]);
}

#[test]
fn a_stored_training_is_resumed_and_its_patterns_play_as_they_did() {
    let lab = with_fixtures();
    let resumed = lab.ok("train training/experiment.toml --resume --no-charts --out training");
    assert_has(&resumed.err, &["resuming after 40 games"]);
    // The scores are found anew, by playing the stored model.
    lab.assert_reproduces("training", &repository(FIXTURES).join("training"));
}

#[test]
fn stored_learners_go_on_to_the_model_of_a_plain_training() {
    let lab = with_fixtures();
    let line = "train unfinished/experiment.toml --no-charts";
    lab.ok(&format!("{line} --out plain"));
    let resumed = lab.ok(&format!("{line} --resume --out unfinished"));
    assert_has(&resumed.err, &["resuming after 26,000 games"]);
    assert_eq!(lab.tables("unfinished"), lab.tables("plain"));
    let model = |folder| std::fs::read(lab.path(folder).join("model.safetensors")).unwrap();
    assert_eq!(model("unfinished"), model("plain"));
}

#[test]
fn stored_puzzles_are_played_and_their_record_runs() {
    let lab = with_fixtures();
    lab.ok("run --puzzles puzzles/puzzles.csv --policy random --games 0 --no-charts --out o");
    let puzzles = lab.csv("puzzles/puzzles.csv");
    let summary = lab.csv("o/summary.csv");
    assert_eq!(column(&summary, "start"), column(&puzzles, "start"));
    for (row, puzzle) in summary.iter().zip(&puzzles) {
        let stored = number(puzzle, "random_probability");
        assert!(is_close(number(row, "exact_win_rate"), stored));
    }
    // Which puzzles a seed gives is the search's own choice, and may improve.
    lab.ok("puzzles puzzles/experiment.toml --no-charts --out puzzles");
    assert_eq!(lab.csv("puzzles/puzzles.csv").len(), puzzles.len());
}
