//! Without `--force`, peglab replaces and removes only files that are as it wrote them.

use std::fs;

use crate::lab::{Lab, assert_has, wait_for};

const RUN: &str = "run --games 10 --no-charts --out o";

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
fn an_edited_file_is_replaced_only_by_force() {
    for lab in each_kind_of_folder() {
        for (name, old, new) in [
            ("report.md", "\n## ", "\nMy notes.\n\n## "),
            ("experiment.toml", "games", "# Try more.\ngames"),
            ("experiment.toml", "games = 200", "games = 300"),
            ("summary.csv", "\n", "\r\n"),
        ] {
            let path = format!("o/{name}");
            let original = lab.read(&path);
            lab.write(&path, original.replace(old, new));
            lab.refuses(RUN, &[name, "in the way", "--force"]);
            lab.write(&path, original);
        }
        lab.write("o/report.md", "mine");
        lab.ok(&format!("{RUN} --force"));
        lab.ok(RUN);
    }
}

#[test]
fn stale_results_go_and_a_users_file_of_the_same_name_stays() {
    for lab in each_kind_of_folder() {
        lab.write("o/starts.csv", "board,start,goal\nmine,1,any\n");
        lab.ok(RUN);
        assert_has(&lab.read("o/starts.csv"), &["mine"]);
        assert!(!lab.path("o/moves.csv").exists());
        lab.refuses("enumerate --out o", &["starts.csv", "in the way"]);
    }
}

#[test]
fn a_copy_has_its_own_charts_replaced_but_not_a_users() {
    let lab = Lab::new();
    let line = "explain --policy random --out o";
    lab.ok(line);
    for lost in [".peglab-files", "checkpoint.json"] {
        let chart = fs::read(lab.path("o/by-move.png")).unwrap();
        fs::remove_file(lab.path("o/.peglab-files")).unwrap();
        fs::remove_file(lab.path(&format!("o/{lost}"))).ok();
        lab.write("o/by-move.png", [&chart[..], b"!"].concat());
        lab.refuses(line, &["by-move.png", "in the way"]);
        lab.refuses("plot o", &["by-move.png", "in the way"]);
        lab.write("o/by-move.png", chart);
        lab.ok(line);
    }
}

#[test]
fn a_record_can_be_edited_and_run_in_place() {
    let lab = Lab::new();
    lab.ok(RUN);
    let record = lab.read("o/experiment.toml");
    lab.write("o/experiment.toml", record.replace("= 10", "= 20"));
    let ran = lab.ok("run o/experiment.toml --resume --no-charts --out o");
    assert_has(&ran.err, &["resuming after 20 games"]);
}

#[test]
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
fn a_shard_is_replaced_only_by_force() {
    let lab = Lab::new();
    lab.ok("run --games 10 --shard 1/1 --out o");
    for command in ["merge o", "run", "enumerate", "train --games 1"] {
        let line = format!("{command} --no-charts --out o/shard-1-of-1");
        lab.refuses(&line, &["holds shard 1/1", "--force"]);
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_is_written_during_the_work_is_spared_and_the_work_is_kept() {
    let lab = Lab::new();
    // The policy's program does not answer until the file is there.
    let wait = "touch started; while [ ! -e o/report.md ]; do sleep 0.02; done";
    lab.write("slow.sh", format!("{wait}\n{}", crate::external::EVEN));
    let policy = "external(\"sh slow.sh 1\")";
    let line = &format!("run --policy '{policy}' --games 5 --exact never --no-charts --out o");
    let mut running = lab.spawn(line);
    wait_for(|| lab.path("started").exists());
    lab.write("o/report.md", "mine");
    assert_eq!(running.0.wait().unwrap().code(), Some(2));
    assert_eq!(lab.read("o/report.md"), "mine");
    let ran = lab.ok(&format!("{line} --resume --force"));
    assert_has(&ran.err, &["resuming after 5 games"]);
}
