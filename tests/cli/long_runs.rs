//! Checkpoints, extending, shards and several seeds.

use std::sync::Arc;

use peglab::{Dice, Error, Experiment, Limits, Output, Player, Policy, Position, Problem, Turn};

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
    let chart = lab.read("o/seeds.svg");
    assert_has(&chart, &[&count, "misses the exact value"]);
    // Two strokes for each miss, and for the key.
    let crosses = chart.matches(r#"stroke-width="3""#).count() / 2;
    assert_eq!(crosses, 100 - covering() + 1);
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

/// A program whose command never names the file that decides its moves.
#[cfg(unix)]
fn import(lab: &Lab, first_weight: &str) {
    lab.write("p.sh", ". ./module.sh");
    let module = crate::external::EVEN.replace("[&]", &format!("[{first_weight}&]"));
    lab.write("module.sh", module);
}

#[cfg(unix)]
const IMPORTER: &str =
    "--board triangle4 --start 2 --policy random --policy 'external(\"sh p.sh 1\")' --no-charts";

#[test]
#[cfg(unix)]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn a_program_whose_module_has_changed_adds_nothing_to_its_work() {
    for (command, less, more) in [
        ("run", "--games 100", "--games 200"),
        ("run --exact never", "--games 3", "--games 200"),
        ("run", "--games 0", "--games 0"),
        ("explain", "", ""),
        ("estimate --exact never --width 2", "--walks 3", "--walks 5"),
    ] {
        for is_of_release_2 in [false, true] {
            let lab = Lab::new();
            let line = format!("{command} {IMPORTER}");
            import(&lab, "");
            lab.ok(&format!("{line} {less} --out o"));
            if is_of_release_2 {
                crate::stored_2::make_format_2(&lab, "o");
            }
            import(&lab, "9");
            let resume = format!("{line} {more} --resume --out o");
            lab.refuses(&resume, &["p.sh", "does not play as it did"]);
            import(&lab, "");
            assert!(!lab.ok(&resume).err.contains("afresh"));

            import(&lab, "9");
            lab.ok(&format!("{resume} --force"));
            lab.ok(&format!("{line} {more} --out plain"));
            assert_eq!(lab.tables("o"), lab.tables("plain"), "{command}");
        }
    }
}

#[test]
#[cfg(unix)]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn shards_are_merged_only_with_the_program_that_played_them() {
    for line in [
        format!("run {IMPORTER} --games 100"),
        format!("estimate {IMPORTER} --width 2 --walks 4"),
    ] {
        let lab = Lab::new();
        let merge = "merge o --allow-external --no-charts --out o";
        import(&lab, "");
        lab.ok(&format!("{line} --shard 1/2 --out o"));
        import(&lab, "9");
        lab.ok(&format!("{line} --shard 2/2 --out o"));
        lab.refuses(merge, &["-of-2"]);
        lab.refuses(&format!("{merge} --exact never"), &["-of-2"]);

        lab.ok(&format!("{line} --shard 1/2 --out o"));
        lab.ok(merge);
        lab.ok(&format!("{line} --out plain"));
        assert_eq!(lab.tables("o"), lab.tables("plain"));

        // The exact odds of the first merge are not those of the shards that replace its own.
        import(&lab, "");
        lab.refuses(merge, &["shard-1-of-2", "does not play as it did"]);
        for shard in 1..=2 {
            lab.ok(&format!("{line} --shard {shard}/2 --out o"));
        }
        lab.ok(merge);
        lab.ok(&format!("{line} --out plain"));
        assert_eq!(lab.tables("o"), lab.tables("plain"));
    }
}

#[test]
#[cfg(unix)]
#[ignore = "takes seconds"]
fn shards_that_agree_give_up_their_games_without_their_program() {
    let lab = Lab::new();
    import(&lab, "");
    let run = format!("run {IMPORTER} --games 100 --exact never");
    lab.ok(&format!("{run} --out plain"));
    for shard in 1..=2 {
        lab.ok(&format!("{run} --shard {shard}/2 --out o"));
    }
    lab.write("module.sh", "exit 1");
    lab.ok("merge o --allow-external --no-charts --out o");
    assert_eq!(lab.tables("o"), lab.tables("plain"));
}

/// Weighs the first move by `first`, and in the position `quirk` by a tenth more.
struct Leaning {
    first: f64,
    quirk: Option<Position>,
}

impl Policy for Leaning {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
        weights.fill(1.0);
        weights[0] = self.first;
        if self.quirk == Some(turn.position) {
            weights[0] *= 1.1;
        }
        Ok(())
    }
}

/// States no weights, and draws among the first so many moves.
#[derive(Clone, Copy)]
struct Hasty(usize);

impl Policy for Hasty {
    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Box::new(*self))
    }
}

impl Player for Hasty {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize, Error> {
        Ok(dice.below(turn.moves.len().min(self.0)))
    }
}

fn resume_own(lab: &Lab, settings: &str, policy: impl Policy + 'static) -> Result<(), String> {
    let output = Output::new(lab.path("o")).resume(true).charts(false);
    let experiment = Experiment::parse(settings).unwrap();
    let experiment = experiment.own_policy("mine", Arc::new(policy));
    match experiment.run_into(&output, &Limits::default()) {
        Ok(_) => Ok(()),
        Err(error) => Err(error.to_string()),
    }
}

#[test]
fn a_policy_in_code_is_known_by_what_it_does_and_not_by_its_label() {
    let leaning = |first, quirk| Leaning { first, quirk };
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    let lab = Lab::new();
    resume_own(&lab, "games = 10", leaning(50.0, None)).unwrap();
    resume_own(&lab, "games = 20", leaning(50.0001, None)).unwrap();
    // Hardly one game in a million makes the last move every time.
    let mut position = problem.start();
    for _ in 0..6 {
        position = position.after(problem.board().moves(position).last().unwrap());
    }
    assert!(problem.board().moves(position).count() > 1);
    let refusal = resume_own(&lab, "games = 30", leaning(50.0, Some(position))).unwrap_err();
    assert_has(&refusal, &["`mine`", "does not play as it did"]);

    let lab = Lab::new();
    let english = |games| format!("board = 'english'\nexact = 'never'\ngames = {games}");
    resume_own(&lab, &english(20), leaning(2.0, None)).unwrap();
    resume_own(&lab, &english(30), leaning(2.00001, None)).unwrap();
    assert!(resume_own(&lab, &english(40), leaning(2.01, None)).is_err());

    let lab = Lab::new();
    resume_own(&lab, "games = 50", Hasty(3)).unwrap();
    resume_own(&lab, "games = 60", Hasty(3)).unwrap();
    assert!(resume_own(&lab, "games = 70", Hasty(4)).is_err());
}

#[test]
#[cfg(target_os = "linux")]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn a_tuning_works_within_its_memory_and_finds_the_same_rules() {
    use wait4::Wait4;

    const MEBIBYTES: u64 = 64;
    let lab = Lab::new();
    let peak_bytes = |arguments: &str| {
        let mut command = lab.command(&format!("tune --threads 8 --no-charts {arguments}"));
        let running = command.stdout(std::process::Stdio::null()).spawn();
        let usage = running.unwrap().wait4().unwrap();
        assert!(usage.status.success(), "{arguments}");
        usage.rusage.maxrss
    };
    let idle = peak_bytes("--board triangle4 --start 2 --trials 1 --out idle");
    let tune = "--board wiegleb --terms 1 --trials 32 --games 100";
    let tight = peak_bytes(&format!("{tune} --memory {MEBIBYTES}M --out tight"));
    assert!(tight <= idle + (MEBIBYTES << 20), "{tight} beside {idle}");
    lab.ok(&format!("tune --no-charts {tune} --out roomy"));
    assert_eq!(lab.tables("tight"), lab.tables("roomy"));
}
