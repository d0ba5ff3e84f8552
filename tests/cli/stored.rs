//! Files of format 1, which every later release must open, and the games that a seed gives.
//! The fixtures are never regenerated.

use crate::lab::{Lab, assert_has, finish};

/// Format 1 compared rows as if they were independent, and gave no width to the interval of games
/// that all end alike. Its intervals of few hits were too narrow.
const CORRECTED: &[&str] = &[
    "win_low",
    "win_high",
    "share_low",
    "share_high",
    "difference_low",
    "difference_high",
    "verdict",
    "mean_pegs_low",
    "mean_pegs_high",
];

fn with_fixtures() -> Lab {
    let lab = Lab::new();
    lab.copy("tests/fixtures/format-1", ".");
    lab
}

#[test]
fn a_saved_run_runs_again_plots_and_extends() {
    let lab = with_fixtures();
    lab.ok("run run/experiment.toml --no-charts --out again");
    lab.assert_reproduces_but("again", &lab.path("run"), CORRECTED);
    assert_has(&lab.ok("plot run").out, &["sweep.png", "finishes.png"]);
    assert_has(
        &lab.ok("run run/experiment.toml --games 300 --resume --no-charts --out run")
            .err,
        &["resuming"],
    );
    lab.ok("run run/experiment.toml --games 300 --no-charts --out again");
    lab.assert_reproduces("run", &lab.path("again"));
}

#[test]
fn a_saved_checkpoint_resumes() {
    let lab = with_fixtures();
    let line = "run --start 5 --policy random --policy 'softmax(moves)' --games 3e6 --no-charts";
    assert_has(
        &lab.ok(&format!("{line} --resume --out checkpoint")).err,
        &["resuming"],
    );
    lab.ok(&format!("{line} --out plain"));
    lab.assert_reproduces("checkpoint", &lab.path("plain"));
}

#[test]
fn a_saved_shard_merges_with_a_new_one() {
    let lab = with_fixtures();
    lab.ok("run run/experiment.toml --shard 2/2 --out shards");
    lab.ok("merge shards --no-charts --out merged");
    lab.assert_reproduces_but("merged", &lab.path("run"), CORRECTED);
    lab.ok("run run/experiment.toml --no-charts --out plain");
    assert_eq!(lab.tables("merged"), lab.tables("plain"));
}

#[test]
fn saved_models_play_as_they_did() {
    let lab = with_fixtures();
    lab.ok("run models/experiment.toml --no-charts --out again");
    lab.assert_reproduces_but("again", &lab.path("models"), CORRECTED);
}

#[test]
fn a_seed_gives_the_same_games_on_every_path() {
    let lab = with_fixtures();
    lab.ok("run games/experiment.toml --no-charts --out again");
    lab.assert_reproduces_but("again", &lab.path("games"), CORRECTED);
}

#[test]
fn a_saved_solution_that_lacks_its_board_replays_from_its_moves_alone() {
    let lab = Lab::new();
    lab.write("row.toml", "drawing = 'oo.o'");
    let saved = "row from hole 3: a win in 2 moves, with the last peg in hole 2.\n1->3, 4->2\n";
    let replay = || lab.command("replay --board row.toml -");
    assert_has(&finish(replay(), 2, saved).err, &["give its moves alone"]);
    let replayed = finish(replay(), 0, "1->3, 4->2\n");
    assert_has(&replayed.out, &["in hole 2: a win"]);
}

#[test]
#[ignore = "takes seconds"]
fn the_games_that_a_softmax_played_at_random_are_played_again() {
    // Release 1 wrote for this policy just what it wrote for `random`.
    let lab = with_fixtures();
    lab.edit_checkpoint("checkpoint", |state| {
        state["identity"]["`policies`"] = "softmax(moves + 1e10), softmax(moves)".into();
    });
    let line = "run --start 5 --policy 'softmax(moves + 1e10)' --policy 'softmax(moves)' \
                --games 3e6 --no-charts";
    let ran = lab.ok(&format!("{line} --resume --out checkpoint"));
    assert_has(&ran.err, &["1e10", "done again"]);
    assert_eq!(ran.err.matches("done again").count(), 1);
    lab.ok(&format!("{line} --out plain"));
    lab.assert_reproduces("checkpoint", &lab.path("plain"));
}
