//! Files that release 2 added or changed, which every later release must open.
//! The fixtures are never regenerated.

use std::path::PathBuf;

use crate::lab::{Lab, assert_has, column, repository};

const FIXTURES: &str = "tests/fixtures/format-2";

/// Too little for any exact work, so that what a checkpoint holds cannot be done again unseen.
const NO_MEMORY: &str = "--memory 1K";

/// Release 2's intervals of few hits were too narrow.
const CORRECTED: &[&str] = &["win_low", "win_high", "share_low", "share_high"];

fn with_fixtures() -> Lab {
    let lab = Lab::new();
    lab.copy(FIXTURES, ".");
    lab
}

fn fixture(folder: &str) -> PathBuf {
    repository(FIXTURES).join(folder)
}

#[test]
fn a_finished_checkpoint_holds_all_of_its_results() {
    let lab = with_fixtures();
    for (command, folder, notice) in [
        ("run", "run", "resuming after 80 games"),
        ("run", "precision", "resuming after 200 games"),
        ("run", "wins", "resuming"),
        ("estimate", "estimate", "resuming after 12 walks"),
    ] {
        let line = format!("{command} {folder}/experiment.toml {NO_MEMORY} --no-charts");
        lab.exits(1, &format!("{line} --exact always --out afresh"));
        let resumed = lab.ok(&format!("{line} --resume --out {folder}"));
        assert_has(&resumed.err, &[notice]);
        lab.assert_reproduces_but(folder, &fixture(folder), CORRECTED);
    }
}

#[test]
fn saved_experiments_and_models_give_their_results_again() {
    let lab = with_fixtures();
    for (command, folder) in [
        ("run", "run"),
        ("run", "precision"),
        ("run", "wins"),
        ("run", "models"),
        ("tune", "template"),
    ] {
        lab.ok(&format!(
            "{command} {folder}/experiment.toml --no-charts --out {folder}"
        ));
        lab.assert_reproduces_but(folder, &fixture(folder), CORRECTED);
    }
    // Which sums get the few trials is the search's own choice, and may improve.
    lab.ok("tune tune/experiment.toml --no-charts --out tune");
}

#[test]
fn the_new_tables_are_plotted() {
    let lab = with_fixtures();
    for (folder, chart) in [
        ("models", "win-rate.png"),
        ("estimate", "walks.png"),
        ("tune", "tuning.png"),
    ] {
        let plotted = lab.ok(&format!("plot {folder} --size 600x400"));
        assert_has(&plotted.out, &[chart]);
    }
}

#[test]
fn a_saved_run_extends() {
    let lab = with_fixtures();
    let line = "run run/experiment.toml --games 50 --no-charts";
    lab.ok(&format!("{line} --resume --out run"));
    lab.ok(&format!("{line} --out plain"));
    lab.assert_reproduces("run", &lab.path("plain"));
}

#[test]
fn an_interrupted_run_resumes() {
    let lab = with_fixtures();
    let line = "run --board triangle4 --start 2 --policy 'epsilon(0.5, mcts(200))' --games 150 \
                --no-charts";
    let resumed = lab.ok(&format!("{line} --resume --out stopped"));
    assert_has(&resumed.err, &["resuming after 100 games"]);
    lab.ok(&format!("{line} --out plain"));
    assert_eq!(lab.tables("stopped"), lab.tables("plain"));
}

#[test]
fn a_saved_estimate_extends_with_its_own_guide() {
    let lab = with_fixtures();
    let extended =
        lab.ok("estimate estimate/experiment.toml --walks 8 --resume --no-charts --out estimate");
    assert_has(&extended.err, &["resuming after 12 walks"]);
    let estimates = lab.csv("estimate/estimates.csv");
    assert_eq!(column(&estimates, "walks"), ["8", "8"]);
}

#[test]
fn saved_shards_merge_with_new_ones() {
    let lab = with_fixtures();
    for (command, shards) in [("run", "shards"), ("estimate", "estimate-shards")] {
        lab.ok(&format!(
            "{command} {shards}/shard-1-of-2/experiment.toml --shard 2/2 --out {shards}"
        ));
        lab.ok(&format!("merge {shards} --no-charts --out {shards}"));
        lab.assert_reproduces_but(shards, &fixture(command), CORRECTED);
    }
}

#[test]
fn a_changed_file_is_known_by_either_list_of_digests() {
    for lost in [".peglab-files", "checkpoint.json"] {
        let lab = with_fixtures();
        std::fs::remove_file(lab.path("run").join(lost)).unwrap();
        let changed = lab.read("run/starts.csv").replace(",93,", ",94,");
        lab.write("run/starts.csv", &changed);
        lab.ok("run --games 1 --exact never --no-charts --out run");
        assert_eq!(lab.read("run/starts.csv"), changed);
        assert!(lab.path("run/.peglab-replaced/1/moves.csv").exists());
    }
}

/// Submits the experiment of `run` to the stand-ins for Slurm, which have taken two jobs before.
/// Gives their calls.
#[cfg(unix)]
fn submit(lab: &Lab, out: &str) -> String {
    lab.write("slurm/calls", "the shards\nthe merge\n");
    lab.write("slurm/config", "");
    for program in ["sbatch", "squeue", "scontrol", "scancel"] {
        let link = lab.path("slurm").join(program);
        std::os::unix::fs::symlink(repository("tests/cli/slurm/mock.sh"), link).unwrap();
    }
    let mut command = lab.command(&format!(
        "submit run/experiment.toml --shards 4 --out {out} -- --clusters=north"
    ));
    let path = format!("{}:/usr/bin:/bin", lab.path("slurm").display());
    command.env_clear().env("PATH", path);
    crate::lab::finish(command, 0, "");
    lab.read("slurm/calls")
}

#[test]
#[cfg(unix)]
fn queued_jobs_are_known_with_their_cluster_and_their_shards() {
    let lab = with_fixtures();
    // Of the two tasks, which play two shards each, the first has ended with nothing done.
    lab.write("slurm/queue-north", "1 2 PENDING\n2 N/A PENDING\n");
    assert_has(
        &submit(&lab, "queued"),
        &["shard.sh 1 1 2\n", "afterany:1:2:3 "],
    );
}

#[test]
#[cfg(unix)]
fn the_jobs_and_results_of_another_version_are_not_submitted_again() {
    for (out, record) in [
        ("queued", "queued/slurm/experiment.toml"),
        ("run", "run/experiment.toml"),
    ] {
        let lab = with_fixtures();
        lab.write(record, lab.read(record).replace("0.1.0", "0.0.1"));
        lab.write(
            "slurm/queue-north",
            "1 1 PENDING\n1 2 PENDING\n2 N/A PENDING\n",
        );
        assert_eq!(submit(&lab, out), "the shards\nthe merge\n");
    }
}

/// Leaves the checkpoint in `folder` as release 2 would have written it.
pub fn make_format_2(lab: &Lab, folder: &str) {
    lab.edit_checkpoint(folder, |state| {
        for case in state["cases"].as_array_mut().unwrap() {
            for work in case.as_array_mut().unwrap() {
                work.as_object_mut().unwrap().remove("conduct").unwrap();
            }
        }
    });
    let name = format!("{folder}/checkpoint.json");
    let mut json: serde_json::Value = serde_json::from_str(&lab.read(&name)).unwrap();
    json["format"] = 2.into();
    lab.write(&name, json.to_string());
}

/// Runs `line` for `policy`, and leaves in `folder` what release 2 would if it played as `actual`.
fn play_in_place_of(lab: &Lab, line: &str, folder: &str, policy: &str, actual: &str) {
    lab.ok(&format!("{line} --policy '{actual}' --out o"));
    let json = lab.read(&format!("{folder}/checkpoint.json"));
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    lab.ok(&format!("{line} --policy '{policy}' --out o"));
    lab.edit_checkpoint(folder, |state| {
        state["cases"] = json["state"]["cases"].clone();
    });
    make_format_2(lab, folder);
}

const DROWNED: &str = "softmax(moves + 1e10)";
/// No sample of a sensible size could tell it from `random`.
const SUBTLE: &str = "softmax(0.001 * moves)";

#[test]
#[ignore = "takes seconds"]
fn what_a_policy_would_not_do_is_done_again_and_the_rest_is_kept() {
    for (command, policy) in [
        ("run --games 300", DROWNED),
        ("run --games 3000 --exact never --policy sax", DROWNED),
        ("run --games 3e5 --exact never", DROWNED),
        ("run --games 0", SUBTLE),
        ("explain", SUBTLE),
    ] {
        for (actual, is_wrong) in [("random", true), (policy, false)] {
            let lab = Lab::new();
            let line = format!("{command} --no-charts");
            play_in_place_of(&lab, &line, "o", policy, actual);
            let line = format!("{line} --policy '{policy}'");
            let ran = lab.ok(&format!("{line} --resume --out o"));
            assert_eq!(ran.err.contains("done again"), is_wrong, "{command}");
            lab.ok(&format!("{line} --out plain"));
            assert_eq!(lab.tables("o"), lab.tables("plain"), "{command}");
            let again = lab.ok(&format!("{line} --resume --out o"));
            assert!(!again.err.contains("earlier release"));
        }
    }
}

#[test]
fn a_merge_plays_again_what_any_shard_has_played_wrongly() {
    // No round number falls among the first games of the second shard of the longer run.
    for (games, wrong, right) in [(300, 1, 2), (300, 2, 1), (250_000, 2, 1)] {
        let lab = Lab::new();
        let line = format!("run --games {games} --no-charts");
        let folder = format!("o/shard-{wrong}-of-2");
        let shard = format!("{line} --shard {wrong}/2");
        play_in_place_of(&lab, &shard, &folder, DROWNED, "random");
        let line = format!("{line} --policy '{DROWNED}'");
        lab.ok(&format!("{line} --shard {right}/2 --out o"));
        assert_has(&lab.ok("merge o --no-charts --out o").err, &["done again"]);
        lab.ok(&format!("{line} --out plain"));
        assert_eq!(lab.tables("o"), lab.tables("plain"));
    }
}

#[test]
fn the_groups_show_one_wrong_game_late_in_a_long_row() {
    let lab = Lab::new();
    let line = "run --games 3e5 --policy random --policy sax --exact never --no-charts --out o";
    lab.ok(line);
    make_format_2(&lab, "o");
    lab.edit_checkpoint("o", |state| {
        let pegs = &mut state["cases"][0][1]["played"][0]["groups"]["pegs"][5];
        *pegs = (pegs.as_u64().unwrap() + 1).into();
    });
    let ran = lab.ok(&format!("{line} --resume"));
    assert_has(&ran.err, &["`sax`", "resuming after 300,000 games"]);
}
