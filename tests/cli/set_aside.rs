//! Whatever a command replaces with something different is set aside, and can be used there.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use peglab::{Experiment, Limits, Observer, Output};

use crate::lab::{Lab, assert_has, column, wait_for};

const RUN: &str = "run --games 10 --policy random --exact never --no-charts --out o";
const ASIDE: &str = "o/.peglab-replaced";

fn set(number: u64) -> String {
    format!("{ASIDE}/{number}")
}

/// The numbers of the sets in `o`.
fn sets(lab: &Lab) -> Vec<u64> {
    let entries = fs::read_dir(lab.path(ASIDE)).into_iter().flatten();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut numbers: Vec<u64> = names.map(|name| name.parse().unwrap()).collect();
    numbers.sort();
    numbers
}

/// The files in a folder, but for the hidden ones.
fn shown(lab: &Lab, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let mut files = lab.files(folder);
    files.retain(|name, _| !name.starts_with('.'));
    files
}

fn rerun(lab: &Lab, seeds: std::ops::RangeInclusive<u64>) {
    for seed in seeds {
        lab.ok(&format!("{RUN} --seed {seed}"));
    }
}

/// The folder `o` as each kind of results can have left it.
fn each_kind_of_folder() -> Vec<Lab> {
    let mut labs = Vec::new();
    for is_format_1 in [false, true] {
        for has_list in [true, false] {
            let lab = Lab::new();
            if is_format_1 {
                lab.copy("tests/fixtures/format-1/run", "o");
            } else {
                lab.write("e.toml", "enumerate = true");
                lab.ok("run e.toml --games 200 --no-charts --out o");
            }
            if !has_list {
                fs::remove_file(lab.path("o/.peglab-files")).unwrap();
            }
            labs.push(lab);
        }
    }
    labs
}

#[test]
fn earlier_results_go_aside_whole_and_can_be_resumed_there() {
    for lab in each_kind_of_folder() {
        lab.write("o/notes.txt", "mine");
        let mut before = shown(&lab, "o");
        before.remove("notes.txt");
        assert_has(&lab.ok(RUN).err, &["set aside in", &set(1)]);
        assert!(shown(&lab, &set(1)) == before);
        assert!(!lab.path("o/moves.csv").exists());
        assert_eq!(lab.read("o/notes.txt"), "mine");

        let set = set(1);
        let line = format!("run {set}/experiment.toml --resume --no-charts --out {set}");
        assert_has(&lab.ok(&line).err, &["resuming after"]);
    }
}

#[test]
#[ignore = "takes seconds"]
fn the_same_again_sets_nothing_aside() {
    for line in [
        RUN,
        "run --games 10 --shard 1/1 --out o",
        "train --learners 1 --games 5 --no-charts --out o",
        "tune --start 1 --policy 'switch(9..10)' --no-charts --out o",
        "estimate --start 1 --width 12 --walks 40 --no-charts --out o",
        "enumerate --board line6 --start 2 --out o",
        "explain --board line6 --start 2 --policy random --no-charts --out o",
    ] {
        let lab = Lab::new();
        lab.ok(line);
        if lab.path("o/checkpoint.json").exists() {
            lab.age("o", 99);
        }
        let again = lab.ok(&format!("{line} --force"));
        assert!(!again.err.contains("set aside"), "{line}");
        assert!(!lab.path(ASIDE).exists(), "{line}");
    }
}

#[test]
fn a_second_training_leaves_the_first_model_playable() {
    let lab = Lab::new();
    let train = "train --learners 1 --games 5 --no-charts --out o";
    lab.ok(train);
    let before = shown(&lab, "o");
    assert_has(&lab.ok(&format!("{train} --seed 1")).err, &[&set(1)]);
    assert!(shown(&lab, &set(1)) == before);
    lab.ok(&format!(
        "hint --policy 'learned(\"{}/model.safetensors\")'",
        set(1)
    ));
}

#[test]
fn the_last_five_sets_are_kept_and_so_are_long_work_and_a_users_file() {
    let lab = Lab::new();
    lab.ok(RUN);
    lab.age("o", 30);
    let long = shown(&lab, "o");
    rerun(&lab, 1..=1);
    lab.write("o/report.md", "mine");
    rerun(&lab, 2..=9);
    assert_eq!(sets(&lab), [1, 2, 5, 6, 7, 8, 9]);
    assert!(shown(&lab, &set(1)) == long);
    assert_eq!(Vec::from_iter(lab.files(&set(2)).keys()), ["report.md"]);
    assert_eq!(lab.read(&format!("{}/report.md", set(2))), "mine");

    for seed in 10..=14 {
        lab.age("o", 20);
        rerun(&lab, seed..=seed);
    }
    assert_eq!(sets(&lab), [2, 10, 11, 12, 13, 14]);
}

#[test]
fn long_work_of_an_earlier_release_outlasts_quick_reruns() {
    let lab = Lab::new();
    lab.copy("tests/fixtures/format-2/tune", "o");
    let list = lab.read("o/.peglab-files");
    lab.write("o/.peglab-files", list.replace("false", "true"));
    let before = shown(&lab, "o");
    rerun(&lab, 1..=7);
    assert!(shown(&lab, &set(1)) == before);
}

#[test]
fn resuming_pushes_out_no_other_work() {
    let lab = Lab::new();
    rerun(&lab, 0..=1);
    let first = shown(&lab, &set(1));
    for games in 11..=17 {
        let longer = RUN.replace("10", &games.to_string());
        lab.ok(&format!("{longer} --seed 1 --resume"));
    }
    assert_eq!(sets(&lab), [1, 4, 5, 6, 7, 8]);
    assert!(shown(&lab, &set(1)) == first);
}

#[test]
fn going_to_and_fro_pushes_out_no_other_work() {
    let lab = Lab::new();
    for seed in [0, 1, 2, 1, 2, 1, 2, 1] {
        lab.ok(&format!("{RUN} --seed {seed}"));
        lab.age("o", 0);
    }
    assert_eq!(sets(&lab), [1, 6, 7]);
}

#[test]
fn a_set_that_is_worked_in_stays() {
    let lab = Lab::new();
    rerun(&lab, 0..=1);
    let longer = RUN.replace("10", "20").replace("--out o", "--resume --out");
    lab.ok(&format!("{longer} {}", set(1)));
    rerun(&lab, 2..=7);
    let summary = lab.csv(&format!("{}/summary.csv", set(1)));
    assert_eq!(column(&summary, "games"), ["20"]);
}

#[test]
fn results_join_the_checkpoint_that_an_unfinished_run_has_replaced() {
    let lab = Lab::new();
    lab.ok(RUN);
    let before = shown(&lab, "o");
    let other = "run --board triangle --board english --games 10 --no-charts --memory 10M --out o";
    let failed = lab.exits(1, &format!("{other} --exact always"));
    assert_has(&failed.err, &[&set(1)]);
    assert!(shown(&lab, "o")["summary.csv"] == before["summary.csv"]);
    lab.ok(&format!("{other} --resume --exact never"));
    assert_eq!(sets(&lab), [1]);
    assert!(shown(&lab, &set(1)) == before);
}

#[test]
fn a_stale_file_that_the_user_has_changed_stays_in_its_place() {
    let lab = Lab::new();
    lab.ok("enumerate --board line6 --start 2 --no-charts --out o");
    lab.write("o/starts.csv", "mine");
    lab.ok(RUN);
    assert_eq!(lab.read("o/starts.csv"), "mine");
    lab.ok("enumerate --board line6 --start 2 --no-charts --out o");
    assert_eq!(lab.read(&format!("{}/starts.csv", set(2))), "mine");
}

#[test]
fn a_picture_is_set_aside_and_one_of_unknown_origin_for_good() {
    let lab = Lab::new();
    lab.write("o/win.svg", "mine");
    let draw = |hole: u32| lab.ok(&format!("replay --start {hole} '' --picture o/win.svg"));
    assert_has(&draw(1).err, &[&set(1)]);
    assert!(!draw(1).err.contains("set aside"));
    for hole in 2..=8 {
        draw(hole);
    }
    assert_eq!(sets(&lab), [1, 4, 5, 6, 7, 8]);
    assert_eq!(lab.read(&format!("{}/win.svg", set(1))), "mine");
}

#[test]
#[cfg(unix)]
#[ignore = "takes seconds"]
fn a_run_that_is_set_aside_still_finds_its_program() {
    let lab = Lab::new();
    lab.write("even.sh", crate::external::EVEN);
    lab.ok(&RUN.replace("random", "'external(\"sh even.sh 1\")'"));
    lab.ok(RUN);
    let set = set(1);
    let line = format!("run {set}/experiment.toml --allow-external --games 20 --no-charts");
    let resumed = lab.ok(&format!("{line} --resume --out {set}"));
    assert_has(&resumed.err, &["resuming after 10 games"]);
}

const TUNE: &str = "tune --start 1 --policy 'switch(9..10)' --out o";

/// The tuning in a shell whose files may have so many `blocks`.
#[cfg(unix)]
fn tune_with_room_for(blocks: u32, lab: &Lab) -> crate::lab::Ran {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {TUNE}");
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", &script, env!("CARGO_BIN_EXE_peglab")])
        .current_dir(lab.path(""));
    crate::lab::finish(limited, 1, "")
}

#[test]
#[cfg(unix)]
fn a_tuning_keeps_its_winner_on_a_full_disk() {
    let lab = Lab::new();
    let ran = tune_with_room_for(16, &lab);
    assert_has(&ran.err, &["no charts", "cannot write"]);
    let winner = &lab.csv("o/tuning.csv")[0]["spec"];
    assert_has(&ran.out, &[winner]);
    assert!(!lab.read("o/report.md").contains(".png"));
    assert_has(&tune_with_room_for(0, &lab).err, &["the best rule", winner]);
}

#[test]
fn a_tuning_keeps_its_winner_when_a_later_board_fails() {
    let lab = Lab::new();
    let tune = "tune --board triangle --policy 'beam([1, 1e6])' --games 2 --memory 20M --no-charts --out o";
    let failing = format!("{tune} --board english");
    assert_has(
        &lab.exits(1, &failing).err,
        &["no rule was found for english"],
    );
    let kept = lab.tables("o");
    lab.ok(tune);
    assert_eq!(lab.tables("o"), kept);

    let mut whole = shown(&lab, "o");
    whole.remove("checkpoint.json");
    assert_has(&lab.exits(1, &failing).err, &["report-interrupted.md"]);
    let after = shown(&lab, "o");
    assert!(whole.iter().all(|(name, bytes)| after[name] == *bytes));
    assert!(after["tuning-interrupted.csv"] == whole["tuning.csv"]);
}

/// Presses Ctrl-C once some work is done.
#[derive(Default)]
struct Impatient(AtomicBool);

impl Observer for Impatient {
    fn advance(&self, _steps: u64) {
        self.0.store(true, Relaxed);
    }

    fn wants_to_stop(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[test]
fn an_interrupted_tuning_leaves_complete_results_in_their_place() {
    let lab = Lab::new();
    lab.ok(&format!("{TUNE} --no-charts"));
    let mut before = shown(&lab, "o");
    before.remove("checkpoint.json");
    let limits = Limits::default().with_observer(Arc::new(Impatient::default()));
    let search = Experiment::parse("start = 1\n[tune]\nterms = 3").unwrap();
    search
        .run_into(&Output::new(lab.path("o")), &limits)
        .unwrap();
    let after = shown(&lab, "o");
    assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));
    assert_has(&lab.read("o/report-interrupted.md"), &["interrupted"]);
}

#[test]
#[cfg(unix)]
fn no_control_character_of_a_path_reaches_the_terminal() {
    let lab = Lab::new();
    let path = "'a\u{1b}[2J\u{7}\r\u{9b}b'";
    for (status, line) in [
        (0, format!("run --games 1 --no-charts --out {path}")),
        (0, format!("init {path}/e.toml")),
        (2, format!("plot {path}/none")),
        (2, format!("plot o {path}")),
    ] {
        let ran = lab.exits(status, &line);
        let text = ran.out + &ran.err;
        assert!(
            !text.contains(|c: char| c.is_control() && c != '\n'),
            "{text:?}"
        );
        assert_has(&text, &["\\u009bb"]);
    }
}

#[test]
fn a_record_can_be_edited_and_run_in_place() {
    let lab = Lab::new();
    lab.ok(RUN);
    let record = lab.read("o/experiment.toml");
    lab.write("o/experiment.toml", record.replace("= 10", "= 20"));
    let ran = lab.ok("run o/experiment.toml --resume --no-charts --out o");
    assert_has(&ran.err, &["resuming after 10 games"]);
}

#[test]
#[ignore = "takes seconds"]
fn a_record_of_any_size_runs_again() {
    let lab = Lab::new();
    let policies: Vec<String> = (1..=300)
        .map(|weight| format!("--policy 'maximize({weight} * moves{})'", " ".repeat(4000)))
        .collect();
    let policies = policies.join(" ");
    lab.ok(&format!(
        "run --board line4 --start 2 --games 1 --no-charts {policies} --out o"
    ));
    assert!(lab.read("o/experiment.toml").len() > 1 << 20);
    lab.ok("run o/experiment.toml --no-charts --out again");
}

#[test]
#[cfg(unix)]
#[ignore = "takes seconds"]
fn a_file_that_is_written_during_the_work_is_set_aside() {
    let lab = Lab::new();
    // The policy's program does not answer until the file is there.
    let wait = "touch started; while [ ! -e o/report.md ]; do sleep 0.02; done";
    lab.write("slow.sh", format!("{wait}\n{}", crate::external::EVEN));
    let policy = "external(\"sh slow.sh 1\")";
    let line = &format!("run --policy '{policy}' --games 5 --exact never --no-charts --out o");
    let mut running = lab.spawn(line);
    wait_for(|| lab.path("started").exists());
    lab.write("o/report.md", "mine");
    assert_eq!(running.0.wait().unwrap().code(), Some(0));
    assert_eq!(lab.read(&format!("{}/report.md", set(1))), "mine");
}
