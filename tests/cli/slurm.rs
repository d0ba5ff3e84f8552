//! `submit`.

use std::process::Command;

use crate::lab::{Lab, Ran, assert_has, finish, wait_for};

/// A folder name that would do harm if a script took it for anything but text.
const OUT: &str = "it's \"100%j\" $(touch oops) `x`";

fn quoted() -> String {
    shlex::try_quote(OUT).unwrap().into_owned()
}

#[test]
fn a_dry_run_prints_the_scripts_for_what_is_unfinished() {
    let lab = Lab::new();
    for shard in [2, 1001] {
        lab.ok(&format!(
            "run keltch --shard {shard}/1003 --out {}",
            quoted()
        ));
    }
    let before = lab.files("");
    let printed = lab
        .ok(&format!(
            "submit keltch --shards 1003 --out {} --dry-run -- --time=5",
            quoted()
        ))
        .out;
    assert_has(
        &printed,
        &[
            "--array=1,3-1000",
            "--array=2,3",
            "$shard/1003",
            "--resume",
            "afterany:ARRAY1:ARRAY2",
            "--time=5",
            "100%%j",
            "SLURM_CPUS_PER_TASK",
        ],
    );
    lab.refuses(r"submit keltch --shards 2 --out 'a\b'", &["no backslash"]);
    assert!(lab.files("") == before);
}

/// Submits under a stand-in for `sbatch` that runs each script at once.
fn submit_here(lab: &Lab, status: i32, line: &str) -> Ran {
    let sbatch = r#"#!/bin/sh
tasks=0
while [ "${1#--}" != "$1" ]; do case $1 in --array=*) tasks=$(echo "${1#*=}" | tr , ' ');; esac; shift; done
for task in $tasks; do SLURM_ARRAY_TASK_ID=$task sh "$@" >&2; done
echo 7"#;
    lab.write("bin/sbatch", sbatch);
    std::fs::set_permissions(
        lab.path("bin/sbatch"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let mut submit = lab.command(&format!("submit --wait {line}"));
    submit.env(
        "PATH",
        format!("{}:/usr/bin:/bin", lab.path("bin").display()),
    );
    finish(submit, status, "")
}

#[test]
fn the_scripts_do_the_work_under_a_stand_in_for_sbatch() {
    let lab = Lab::new();
    submit_here(
        &lab,
        0,
        &format!("keltch --games 500 --shards 2 --out {}", quoted()),
    );
    lab.ok("run keltch --games 500 --no-charts --out plain");
    assert_eq!(lab.tables(OUT), lab.tables("plain"));
    assert!(!lab.path("oops").exists());
}

#[test]
fn a_merge_that_was_cut_short_is_submitted_again() {
    let lab = Lab::new();
    submit_here(&lab, 0, "butler --games 5 --start 1 --shards 1 --out o");
    let merged = lab.tables("o");
    lab.write("o/summary.csv", "of an earlier run");
    lab.edit_checkpoint("o", |state| state["is_finished"] = false.into());
    submit_here(&lab, 0, "butler --games 5 --start 1 --shards 1 --out o");
    assert_eq!(lab.tables("o"), merged);
}

#[test]
fn other_shards_that_are_costly_together_go_only_by_force() {
    let lab = Lab::new();
    for shard in 1..=2 {
        lab.ok(&format!("run keltch --games 9 --shard {shard}/2 --out o"));
        lab.age(&format!("o/shard-{shard}-of-2"), 40);
    }
    let line = "keltch --games 9 --shards 1 --out o";
    assert_has(
        &submit_here(&lab, 2, line).err,
        &["together took more than a minute"],
    );
    assert!(lab.path("o/shard-2-of-2/checkpoint.json").exists());
    submit_here(&lab, 0, &format!("{line} --force"));
    assert!(!lab.path("o/shard-2-of-2").exists());
}

#[test]
#[ignore = "needs Slurm"]
fn a_killed_task_is_finished_by_submitting_again() {
    let lab = Lab::new();
    // The policy stalls the first task that meets the file `stall`, so that it can be killed in mid-run.
    let script = "if mv stall stalled 2>/dev/null; then echo $SLURM_JOB_ID > job; exec sleep 1000; fi\nexec python3 p.py";
    lab.write("p.sh", script);
    lab.write(
        "p.py",
        std::fs::read(crate::lab::repository("examples/my_policy.py")).unwrap(),
    );
    lab.write("e.toml", "board = 'triangle'\ngames = 3e6\n[policies]\n\"it's\" = 'random'\nlate = 'external(\"sh p.sh\", 900)'");
    lab.ok("run e.toml --allow-external --no-charts --out plain");

    lab.write("stall", "");
    let submit = format!(
        "submit e.toml --allow-external --shards 3 --wait --out {} -- --time=10",
        quoted()
    );
    let mut first = lab.spawn(&submit);
    wait_for(|| lab.path("job").exists() && lab.read("job").ends_with('\n'));
    let task = Command::new("squeue")
        .args(["-h", "-t", "R", "-o", "%A %i"])
        .output()
        .unwrap()
        .stdout;
    let task = String::from_utf8(task).unwrap().lines().find_map(|line| {
        line.strip_prefix(&format!("{} ", lab.read("job").trim()))
            .map(String::from)
    });
    assert!(
        Command::new("scancel")
            .arg(task.unwrap())
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(first.0.wait().unwrap().code(), Some(1));
    assert!(!lab.path(OUT).join("summary.csv").exists());

    assert_has(&lab.ok(&submit).out, &["The results are in"]);
    assert_eq!(lab.tables(OUT), lab.tables("plain"));
    let logs: Vec<String> = lab
        .files(&format!("{OUT}/slurm"))
        .into_iter()
        .filter(|(name, _)| name.starts_with("shard-"))
        .map(|(_, log)| String::from_utf8_lossy(&log).into_owned())
        .collect();
    assert_eq!(logs.len(), 4, "only the killed shard runs again");
    assert_has(&logs.concat(), &["resuming after 1,000,000 games"]);
}

#[test]
fn a_merge_may_be_given_its_experiment_but_not_another() {
    let lab = Lab::new();
    lab.write("e.toml", "board = 'triangle'\ngames = 10\nexact = 'never'");
    lab.write("other.toml", "board = 'triangle'\ngames = 10\nseed = 1");
    lab.ok("run e.toml --shard 1/1 --out o");
    lab.refuses("merge o --out o --experiment other.toml", &["has changed"]);
    lab.ok("merge o --out o --no-charts --experiment e.toml");
}

#[test]
fn an_abandoned_shard_folder_does_not_stop_a_merge() {
    let lab = Lab::new();
    lab.ok("run --games 10 --exact never --shard 1/1 --out o");
    std::fs::create_dir(lab.path("o/shard-1-of-3")).unwrap();
    lab.write("o/shard-2-of-3/.peglab-lock", "");
    lab.write("o/shard-3-of-3/.nfs0001", "what is left of an open file");
    lab.ok("merge o --out o --no-charts");
    lab.ok("run --games 10 --exact never --no-charts --out plain");
    assert_eq!(lab.tables("o"), lab.tables("plain"));
}
