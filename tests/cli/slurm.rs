//! `submit`.

mod mock;

use std::process::Command;

use mock::Mock;

use crate::lab::{Lab, Ran, assert_has, finish, wait_for};

/// An experiment that takes no time, and its folder.
const SMALL: &str = "butler --games 20 --start 1 --exact never --out o";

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
    let slurm = Mock::new(&lab);
    let before = lab.files("");
    let line = format!(
        "keltch --shards 1003 --out {} --dry-run -- --time=5",
        quoted()
    );
    let printed = slurm.submit(0, &line).out;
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

/// Submits to a mock that runs each job at once.
fn submit_here(lab: &Lab, status: i32, line: &str) -> Ran {
    let slurm = Mock::new(lab);
    lab.write("slurm/is-eager", "");
    slurm.submit(status, &format!("--wait {line}"))
}

#[test]
fn an_estimate_is_submitted_as_a_run_is() {
    let lab = Lab::new();
    lab.write("rare.toml", "start = 1\n[estimate]\nwidth = 12");
    submit_here(&lab, 0, "rare.toml --walks 9 --shards 2 --out o");
    lab.ok("estimate rare.toml --walks 9 --no-charts --out plain");
    assert_eq!(lab.tables("o"), lab.tables("plain"));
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
    std::fs::remove_file(lab.path("o/distribution.csv")).unwrap();
    lab.edit_checkpoint("o", |state| state["is_finished"] = false.into());
    submit_here(&lab, 0, "butler --games 5 --start 1 --shards 1 --out o");
    assert_eq!(lab.tables("o"), merged);
}

#[test]
fn other_shards_are_set_aside_and_can_be_merged_there() {
    let lab = Lab::new();
    for shard in 1..=2 {
        lab.ok(&format!("run keltch --games 9 --shard {shard}/2 --out o"));
    }
    let line = "keltch --games 9 --shards 1 --out o";
    let submitted = submit_here(&lab, 0, &format!("{line} --force"));
    assert_has(&submitted.err, &["set aside", "o/.peglab-replaced/1"]);
    assert!(!lab.path("o/shard-2-of-2").exists());
    lab.ok("merge o/.peglab-replaced/1 --no-charts --out joined");
    assert_eq!(lab.tables("joined"), lab.tables("o"));
}

#[test]
#[ignore = "needs Slurm"]
fn a_killed_task_is_finished_by_submitting_again() {
    let lab = Lab::new();
    // The policy stalls the first task that comes to the second start, which has a peg in hole 1. So
    // it can be killed in mid-run.
    let script = r#"read -r greeting
case $greeting in *'"start":[1,'*)
  if mv stall stalled 2>/dev/null; then echo $SLURM_JOB_ID > job; exec sleep 1000; fi
esac
{ printf '%s\n' "$greeting"; cat; } | python3 p.py"#;
    lab.write("p.sh", script);
    lab.write(
        "p.py",
        std::fs::read(crate::lab::repository("examples/my_policy.py")).unwrap(),
    );
    lab.write("e.toml", "board = 'triangle'\nstart = [1, 5]\ngames = 3e6\n[policies]\n\"it's\" = 'random'\nlate = 'external(\"sh p.sh\", 900)'");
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
    assert_has(&logs.concat(), &["resuming after 2,000,000 games"]);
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

#[test]
fn a_failed_squeue_is_not_an_empty_queue() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    slurm.submit(0, &format!("{SMALL} --shards 2"));
    let before = lab.files("o");
    lab.write("slurm/is-down", "");
    let refusal = slurm.submit(1, &format!("{SMALL} --shards 2 --seed 1")).err;
    assert_has(
        &refusal,
        &["`squeue` failed", "Unable to contact", "jobs.txt"],
    );
    assert!(lab.files("o") == before);
    assert_eq!(slurm.calls().len(), 2);
}

#[test]
fn no_variable_hides_a_job_or_changes_its_shape() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    let submit = |status: i32, more: &str| {
        let mut command = slurm.command(&format!("{SMALL} {more}"));
        command.envs([
            ("SQUEUE_STATES", "R"),
            ("SBATCH_ARRAY_INX", "1-4"),
            ("SBATCH_WAIT", "1"),
            ("SBATCH_ACCOUNT", "pegs"),
        ]);
        finish(command, status, "")
    };
    submit(0, "--shards 2");
    assert_eq!(lab.read("slurm/variables"), "SBATCH_ACCOUNT=pegs\n");
    for change in ["--shards 2 --seed 1", "--shards 3"] {
        assert_has(&submit(2, change).err, &["still queued", "`scancel 1 2`"]);
    }
}

#[test]
fn a_job_is_followed_to_its_cluster() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    slurm.submit(0, &format!("{SMALL} --shards 2 -- -M west"));
    assert_eq!(lab.read("o/slurm/jobs.txt"), "1;west 2;west");
    let refusal = slurm.submit(2, &format!("{SMALL} --shards 3")).err;
    assert_has(&refusal, &["`scancel --clusters=west 1 2`"]);
    let refusal = slurm
        .submit(2, &format!("{SMALL} --shards 2 -- --cluster=east"))
        .err;
    assert_has(&refusal, &["on another cluster"]);

    lab.write("slurm/queue-west", "1 1 RUNNING\n1 2 FAILED\n");
    slurm.submit(0, &format!("{SMALL} --shards 2"));
    assert_has(&slurm.calls()[2], &["--clusters=west", "--array=2 "]);
    assert_has(&slurm.calls()[3], &["--clusters=west", "afterany:1:3 "]);
}

#[test]
fn a_queued_shard_is_not_queued_again() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    let line = format!("{SMALL} --shards 4");
    slurm.submit(0, &line);
    assert_has(&slurm.submit(0, &line).out, &["queued already", "job 2"]);
    assert_eq!(slurm.calls().len(), 2);

    let queue = "1 1 TIMEOUT\n1 2 RUNNING\n1 3 COMPLETING\n1 4 PENDING\n2 N/A PENDING\n";
    lab.write("slurm/queue", queue);
    slurm.submit(0, &line);
    assert_has(&slurm.calls()[2], &["--array=1,3 ", "afterany:1_3 "]);
    assert_has(&slurm.calls()[3], &["afterany:1:2:3 "]);
}

#[test]
fn the_jobs_of_release_1_are_known() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    let line = format!("{SMALL} --shards 3");
    slurm.submit(0, &line);
    std::fs::remove_file(lab.path("o/slurm/arrays.txt")).unwrap();
    let script = "#!/bin/sh\n#SBATCH --job-name=peglab-shard\n#SBATCH --open-mode=append\n\
                  #SBATCH --requeue\nshard=$((${1:-0} + SLURM_ARRAY_TASK_ID))\n\
                  exec peglab run experiment.toml --shard \"$shard/3\" --resume\n";
    lab.write("o/slurm/shard.sh", script);
    let list = "costly = false\nfiles = ['experiment.toml', 'merge.sh', 'shard.sh']";
    lab.write("o/slurm/.peglab-files", list);
    lab.write("o/slurm/jobs.txt", "70 71");
    lab.write("slurm/queue", "70 2 RUNNING\n71 N/A PENDING\n");
    let refusal = slurm.submit(2, &format!("{line} --seed 1")).err;
    assert_has(&refusal, &["`scancel 70 71`"]);
    slurm.submit(0, &line);
    assert_has(&slurm.calls()[2], &["--array=1,3 "]);
    assert_has(&slurm.calls()[3], &["afterany:70:71:3 "]);
}

#[test]
fn arrays_fit_the_limits_of_the_cluster() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    lab.write("slurm/config", "MaxArraySize = 1000\nMaxJobCount = 10000\n");
    let printed = slurm
        .submit(0, &format!("{SMALL} --shards 1000 --dry-run"))
        .out;
    assert_has(&printed, &["'--array=1-999'", "shard.sh 1 1000\n"]);
    let printed = slurm.submit(0, &format!("{SMALL} --shards 10000 --dry-run"));
    assert_has(
        &printed.out,
        &["shard.sh 2 1-1998\n", "shard.sh 2 9991-10000\n"],
    );
    assert_has(&printed.err, &["up to 2"]);

    lab.write("slurm/config", "MaxArraySize = 0\nMaxJobCount = 4\n");
    let printed = slurm
        .submit(0, &format!("{SMALL} --shards 2 --dry-run"))
        .out;
    assert!(!printed.contains("--array") && printed.contains("ARRAY1:ARRAY2"));
    lab.write("slurm/queue", "8 N/A RUNNING\n9 N/A COMPLETED\n");
    assert_has(
        &slurm.submit(1, &format!("{SMALL} --shards 2")).err,
        &["is full"],
    );
    assert!(slurm.calls().is_empty());
}

#[test]
fn tasks_share_the_shards_on_a_small_cluster() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    lab.write("slurm/config", "MaxArraySize = 3\nMaxJobCount = 5\n");
    lab.ok(&format!("run {SMALL} --shard 2/8"));
    submit_here(&lab, 0, &format!("{SMALL} --shards 8"));
    assert_eq!(slurm.calls().len(), 3);
    assert_eq!(lab.read("slurm/log").matches("has played").count(), 7);
    lab.ok("run butler --games 20 --start 1 --exact never --no-charts --out plain");
    assert_eq!(lab.tables("o"), lab.tables("plain"));
}

#[test]
fn a_submission_that_is_cut_short_is_carried_on() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    lab.write("slurm/config", "MaxArraySize = 3\n");
    lab.write("slurm/refuses-2", "");
    let line = format!("{SMALL} --shards 4");
    assert_has(&slurm.submit(1, &line).err, &["only some", "`scancel 1`"]);
    std::fs::remove_file(lab.path("slurm/refuses-2")).unwrap();
    slurm.submit(0, &line);
    let calls = slurm.calls();
    assert_eq!(calls.len(), 3);
    assert!(calls[1].ends_with("shard.sh 1 3 4"), "{calls:?}");
    assert_has(&calls[2], &["afterany:1:2 ", "merge.sh"]);
}

#[test]
fn a_job_that_cannot_be_noted_is_cancelled() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    lab.write("slurm/meanwhile", "mkdir o/slurm/jobs.txt");
    let refusal = slurm
        .submit(1, &format!("{SMALL} --shards 2 -- -Mwest"))
        .err;
    assert_has(&refusal, &["has been cancelled"]);
    assert_eq!(lab.read("slurm/cancelled"), "--clusters=west 1\n");
}

#[test]
fn options_that_would_break_the_jobs_are_refused_in_any_spelling() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    for (options, words) in [
        ("--array=1-4%1", "`--throttle 1`"),
        ("--time 5 --arr 1-4%2", "`--throttle 2`"),
        ("-a1-4%3", "`--throttle 3`"),
        ("-Ha 1", "`--throttle N`"),
        ("--wrap true", "own scripts"),
        ("--test", "--dry-run"),
        ("-V", "queues nothing"),
        ("-M a,b", "name one"),
        ("--hold job.sh", "`job.sh` is not an option"),
        ("-n1 : -n2", "`:` is not an option"),
        ("-d", "no value"),
        ("-d afterok:8?afterok:9", "without `?`"),
    ] {
        let line = format!("{SMALL} --shards 2000 --throttle 5 -- {options}");
        assert_has(&slurm.submit(2, &line).err, &[words]);
    }
    assert!(slurm.calls().is_empty() && !lab.path("o").exists());
}

#[test]
fn other_options_are_honoured() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    lab.write("slurm/config", "MaxArraySize = 3\n");
    let options = "--qui -HQW -J all -Ada --dep 90 --wait-all-nodes=1";
    let line = format!("{SMALL} --shards 4 --throttle 1 -- {options}");
    // It waits, and finds that this mock has run nothing.
    assert_has(&slurm.submit(1, &line).err, &["did not finish"]);
    let passed = ".log -H -J all -Ada --wait-all-nodes=1 --parsable --dependency=";
    let expected = [
        "afterany:90 --array=1,2%1 /",
        "afterany:90,afterany:1 --array=1,2%1 /",
        "afterany:1:2 --wait /",
    ];
    assert_eq!(slurm.calls().len(), expected.len());
    for (call, rest) in slurm.calls().iter().zip(expected) {
        assert_has(call, &[&format!("{passed}{rest}")]);
    }
}

#[test]
fn finished_results_are_written_again_only_if_their_record_differs() {
    let lab = Lab::new();
    let slurm = Mock::new(&lab);
    let line = format!("{SMALL} --shards 1");
    submit_here(&lab, 0, &line);
    submit_here(&lab, 0, &line);
    assert_eq!(slurm.calls().len(), 2);

    std::fs::remove_dir_all(lab.path("o/shard-1-of-1")).unwrap();
    std::fs::remove_file(lab.path("o/experiment.toml")).unwrap();
    submit_here(&lab, 0, &line);
    assert_eq!(slurm.calls().len(), 3, "no game is played again");
    assert!(lab.path("o/experiment.toml").exists());
}

#[test]
#[ignore = "needs Slurm"]
fn held_jobs_are_seen_and_not_queued_twice() {
    let lab = Lab::new();
    let submit = |status: i32, more: &str| {
        let mut command = lab.command(&format!("submit {SMALL} --shards 3 {more}"));
        command.env("SQUEUE_STATES", "RUNNING");
        finish(command, status, "")
    };
    submit(0, "--throttle 1 -- --hold --quiet");
    let jobs = lab.read("o/slurm/jobs.txt");
    assert_has(&submit(2, "--seed 1").err, &["still queued"]);
    assert_has(&submit(0, "").out, &["queued already"]);

    let mut release = Command::new("scontrol");
    release.arg("release").arg(jobs.replace(' ', ","));
    finish(release, 0, "");
    submit(0, "--wait");
    let logs = lab.files("o/slurm").into_keys();
    assert_eq!(logs.filter(|name| name.starts_with("shard-")).count(), 3);
}

#[test]
fn a_new_title_needs_only_the_merge() {
    let lab = Lab::new();
    for title in ["Frist", "First"] {
        let experiment = "board = 'triangle'\ngames = 5\nexact = 'never'";
        lab.write("e.toml", format!("title = '{title}'\n{experiment}"));
        submit_here(&lab, 0, "e.toml --shards 1 --out o");
        assert_has(&lab.read("o/report.md"), &[title]);
    }
    assert_eq!(Mock::new(&lab).calls().len(), 3);
}
