//! Checkpoints, extending, shards and several seeds.

use crate::lab::{Lab, assert_has, column, number, wait_for};

const RUN: &str = "run --start 1,5 --policy random --policy 'switch(9..10)' --policy 'beam(1)' --seed 1..2 --no-charts";

#[test]
fn an_extended_run_has_the_bytes_of_a_plain_one() {
    let lab = Lab::new();
    lab.ok(&format!("{RUN} --games 2345 --out plain"));
    assert_has(
        &lab.ok(&format!("{RUN} --games 123 --resume --out o")).err,
        &["nothing to resume"],
    );
    assert_has(
        &lab.ok(&format!("{RUN} --games 1000 --resume --out o")).err,
        &["resuming after 1,968 games"],
    );
    lab.ok(&format!("{RUN} --games 2345 --resume --out o"));
    assert_eq!(lab.tables("o"), lab.tables("plain"));
    let stops = [
        "1", "2", "5", "10", "20", "50", "100", "200", "500", "1000", "2000", "2345", "1",
    ];
    assert_eq!(column(&lab.csv("o/convergence.csv")[..13], "games"), stops);
}

#[test]
fn resume_names_what_has_changed_and_trusts_no_damage() {
    let lab = Lab::new();
    lab.write("b.toml", "drawing = 'oo.oo'");
    let run = "run --board b.toml --no-charts --out o";
    lab.ok(&format!("{run} --games 100"));
    for (change, name) in [
        ("--seed 1", "`seed` was `0`"),
        ("--start 1", "start"),
        ("--policy random", "policies"),
        ("--games 99", "at least the 100"),
    ] {
        lab.refuses(
            &format!("{run} --resume {change}"),
            &["cannot resume", name],
        );
    }
    lab.write("b.toml", "drawing = 'oo.ooo'");
    lab.refuses(&format!("{run} --resume"), &["drawing of the board"]);
    lab.ok(&format!("{run} --games 100"));

    let whole = lab.read("o/checkpoint.json");
    for damaged in [
        whole.replace("\"games\":100", "\"games\":101"),
        whole[..200].to_string(),
        String::new(),
    ] {
        lab.write("o/checkpoint.json", damaged);
        lab.refuses(&format!("{run} --resume"), &["damaged", "afresh"]);
    }
    assert_has(&lab.ok(run).err, &["set aside"]);
}

#[test]
#[cfg(unix)]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn a_run_survives_a_kill_and_ctrl_c_and_admits_no_second_writer() {
    let lab = Lab::new();
    let line = "run --start 5 --policy random --games 1e14 --threads 1 --resume --out o";
    let tally = || -> Option<Vec<u64>> {
        let json: serde_json::Value =
            serde_json::from_slice(&std::fs::read(lab.path("o/checkpoint.json")).ok()?).unwrap();
        Some(
            serde_json::from_value(json["state"]["cases"][0][0]["played"][0]["tally"].clone())
                .unwrap(),
        )
    };
    let running = lab.spawn(line);
    wait_for(|| tally().is_some());
    assert_has(&lab.exits(1, line).err, &["another peglab"]);
    drop(running);

    let killed = tally().unwrap();
    let running = lab.spawn(line);
    wait_for(|| tally().unwrap() != killed);
    assert_eq!(running.interrupt(), Some(1));
    let kept = tally().unwrap();
    assert!(kept[4] > killed[4] && !lab.path("o/summary.csv").exists());
    let problem = peglab::Problem::parse("triangle", "5", "any").unwrap();
    let plain = peglab::play(
        &problem,
        &*peglab::parse_policy("random", &problem).unwrap(),
        kept.iter().sum(),
        0,
    )
    .unwrap();
    assert_eq!((plain.wins(), plain.pegs_left(4)), (kept[0], kept[4]));
}

#[test]
#[cfg(unix)]
fn a_full_disk_loses_nothing() {
    let lab = Lab::new();
    lab.ok(&format!("{RUN} --games 100 --out o"));
    let before = lab.files("o");
    let mut limited = std::process::Command::new("sh");
    let script =
        format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" {RUN} --games 300 --resume --out o");
    limited
        .args(["-c", &script, env!("CARGO_BIN_EXE_peglab")])
        .current_dir(lab.path(""));
    assert_has(&crate::lab::finish(limited, 1, "").err, &["cannot write"]);
    assert!(lab.files("o") == before);
    lab.ok(&format!("{RUN} --games 300 --resume --out o"));
    lab.ok(&format!("{RUN} --games 300 --out plain"));
    assert_eq!(lab.tables("o"), lab.tables("plain"));
}

#[test]
fn merged_shards_have_the_bytes_of_a_plain_run() {
    let lab = Lab::new();
    for games in [2, 1500] {
        lab.ok(&format!("{RUN} --games {games} --out plain"));
        for shard in 1..=3 {
            lab.ok(&format!("{RUN} --games {games} --shard {shard}/3 --out o"));
        }
        lab.ok("merge o/shard-3-of-3 o/shard-1-of-3 o/shard-2-of-3 --no-charts --out joined");
        lab.ok("merge o --no-charts --out o");
        assert_eq!(lab.tables("joined"), lab.tables("plain"));
        assert_eq!(lab.tables("o"), lab.tables("plain"));
    }
    assert!(!lab.read("o/shard-1-of-3/checkpoint.json").contains("odds"));
    assert_has(
        &lab.ok(&format!("{RUN} --games 2000 --resume --out o")).err,
        &["resuming after 24,000 games"],
    );
    let extended = lab.tables("o");
    let merged = lab.ok("merge o --no-charts --out o");
    let (_, set) = merged.err.split_once("set aside in ").unwrap();
    assert_eq!(lab.tables(set.lines().next().unwrap()), extended);
}

#[test]
fn merge_names_the_shards_that_are_wrong() {
    let lab = Lab::new();
    for flags in [
        "1/5 --out o",
        "2/5 --out o",
        "2/5 --out twin",
        "3/5 --out o --seed 9",
        "4/5 --out o",
    ] {
        lab.ok(&format!("run --games 100 --shard {flags}"));
    }
    std::fs::remove_file(lab.path("o/shard-4-of-5/experiment.toml")).unwrap();
    let faults = [
        "missing: shard 3, 5 of 5",
        "doubled: shard 2/5",
        "unfinished: shard 4/5",
        "another experiment: `o/shard-3-of-5` (`seed`",
    ];
    lab.refuses("merge o twin --out joined", &faults);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn about_95_in_100_seeds_cover_the_exact_value() {
    let lab = Lab::new();
    let run = "run --policy max-next-moves --games 1000 --out o";
    let covering = || {
        let covers = |row: &&_| {
            let interval = number(row, "win_low")..=number(row, "win_high");
            interval.contains(&number(row, "exact_win_rate"))
        };
        lab.csv("o/summary.csv").iter().filter(covers).count()
    };
    lab.ok(&format!("{run} --seed 1..2000 --no-charts"));
    // Four standard deviations to either side of 1,900.
    assert!((1861..=1939).contains(&covering()), "{}", covering());

    let ran = lab.ok(&format!("{run} --seed 1..100"));
    let count = format!("{} of 100", covering());
    assert_has(&ran.out, &[&count, "100,000 games for each policy, pooled"]);
    assert_has(&lab.read("o/seeds.svg"), &[&count]);
}

#[test]
fn finished_exact_rows_are_not_computed_again() {
    let lab = Lab::new();
    let run = "run --policy random --games 0 --no-charts --resume --out o";
    lab.ok(run);
    lab.edit_checkpoint("o", |state| {
        state["cases"][0][0]["exact"]["odds"][0] = 0.25.into()
    });
    lab.ok(run);
    assert_eq!(number(&lab.csv("o/summary.csv")[0], "exact_win_rate"), 0.25);
}

#[test]
#[cfg(target_os = "linux")]
fn a_deep_search_outlives_its_terminal_under_nohup_and_stops_when_asked() {
    let lab = Lab::new();
    let mut nohup = std::process::Command::new("nohup");
    nohup.args([
        env!("CARGO_BIN_EXE_peglab"),
        "run",
        "--board",
        "english",
        "--policy",
        "lookahead(16)",
    ]);
    nohup
        .current_dir(lab.path(""))
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null());
    let running = crate::lab::Running(nohup.spawn().unwrap());
    running.let_work();
    running.signal(rustix::process::Signal::HUP);
    running.let_work();
    assert_eq!(running.interrupt(), Some(1));
}
