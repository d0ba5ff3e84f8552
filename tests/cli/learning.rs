//! `train`, and the policy `learned`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use peglab::{Experiment, Limits, Observer, Output};

use crate::lab::{Lab, Record, assert_has, column, is_close, number, repository, wait_for};

/// A table is trained, and then a network that needs far more than 20 MB.
const TABLE_THEN_HUGE_NETWORK: &str = "games = 20\n[train]\nlearner = ['table', 'network']\nlearners = 1\nhidden = [1024, 1024, 1024]";

/// The files of a finished training, without those that say how long it took.
fn results(lab: &Lab, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let mut files = lab.results(folder);
    files.remove("checkpoint.json");
    files
}

#[test]
fn with_no_flags_a_model_wins_and_is_tested_on_what_it_has_not_met() {
    let lab = Lab::new();
    let ran = lab.ok("train --no-charts --out m");
    assert_has(&ran.out, &["patterns", "leaves 1.000 pegs and wins 100 %"]);
    let scores = lab.csv("m/scores.csv");
    let mut starts = column(&scores, "start");
    starts.dedup();
    assert_eq!(starts, ["1", "2", "4", "5"]);
    for score in &scores {
        assert!(number(score, "win_rate") <= number(score, "ceiling") + 1e-9);
        assert!(score["start"] == "1" || score["is_trained_on"] == "false");
    }
    let longest = scores.iter().rfind(|score| score["start"] == "1").unwrap();
    assert_eq!(longest["is_trained_on"], "false");

    let policies = "--policy 'learned(\"m/model.safetensors\")' --policy random";
    let run = "run --start 4 --opening 2 --games 0 --no-charts --out o";
    lab.ok(&format!("{run} {policies}"));
    let is_the_same = |score: &&Record| score["start"] == "4" && score["opening"] == "2";
    let score = scores.iter().find(is_the_same).unwrap();
    let rows = lab.csv("o/summary.csv");
    let ceiling = number(&lab.csv("o/ceilings.csv")[0], "win_rate");
    for (name, expected) in [
        ("win_rate", number(&rows[0], "exact_win_rate")),
        ("random_win_rate", number(&rows[1], "exact_win_rate")),
        ("ceiling", ceiling),
    ] {
        assert!(is_close(number(score, name), expected), "{name}");
    }
}

#[test]
fn one_model_learns_all_the_starts() {
    let lab = Lab::new();
    let train = "train --start distinct --one-model --no-charts";
    lab.ok(&format!(
        "{train} --learner table --learners 1 --games 8000 --out m"
    ));
    let files = lab.files("m");
    let models = files.keys().filter(|name| name.ends_with(".safetensors"));
    assert!(models.eq(["model.safetensors"]));
    let mut scores = lab.csv("m/scores.csv");
    scores.retain(|score| score["is_trained_on"] == "true");
    assert_eq!(column(&scores, "start"), ["1", "2", "4", "5"]);
    for score in &scores {
        assert!(number(score, "mean_pegs") <= 2.0);
    }
    lab.refuses(&format!("{train} --goal start"), &["one goal"]);
    lab.write(
        "e.toml",
        "board = ['3x4', '4x4']\n[train]\none_model = true",
    );
    lab.refuses("train e.toml", &["one board"]);
}

#[test]
fn a_file_that_tunes_the_network_need_not_name_it() {
    for (keys, learner) in [("hidden = [4]", "network"), ("opening = 1", "patterns")] {
        let experiment = Experiment::parse(&format!("games = 2\n[train]\n{keys}")).unwrap();
        let results = experiment.run(&Limits::default()).unwrap();
        let first = results.table("learning").unwrap().rows().next().unwrap();
        assert_eq!(first.text("learner").unwrap(), learner);
    }
}

#[test]
fn results_in_memory_hold_the_model_that_a_folder_would() {
    let lab = Lab::new();
    lab.ok("train --games 50 --no-charts --out m");
    let limits = Limits::default();
    let results = Experiment::default()
        .games(50)
        .train()
        .run(&limits)
        .unwrap();
    let model = results.model().unwrap();
    assert!(model.bytes() == lab.files("m")[model.name()]);

    let policy = model.policy().unwrap();
    let odds = peglab::odds(model.problem(), &*policy, &limits).unwrap();
    let score = &lab.csv("m/scores.csv")[0];
    assert!(is_close(odds.mean_pegs(), number(score, "mean_pegs")));
    let elsewhere = peglab::Problem::parse("english", "d4", "any").unwrap();
    assert!(peglab::odds(&elsewhere, &*policy, &limits).is_err());
}

#[test]
fn a_start_that_cannot_be_won_is_named_with_one_that_can() {
    let ran = Lab::new().ok("train --board triangle4 --start 1 --games 5 --no-charts");
    assert_has(&ran.err, &["No game can be won", "try the start 2"]);
    assert_has(&ran.out, &["No game can be won"]);
}

/// Stops the work once it has made so many steps.
struct StopsAfter(AtomicI64);

impl Observer for StopsAfter {
    fn advance(&self, steps: u64) {
        self.0.fetch_sub(steps as i64, Ordering::Relaxed);
    }

    fn wants_to_stop(&self) -> bool {
        self.0.load(Ordering::Relaxed) <= 0
    }
}

#[test]
fn a_stopped_training_resumes_to_the_same_files() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "games = 300\n[train]\nlearner = ['table', 'patterns', 'genetic']\nlearners = 2",
    );
    lab.ok("train e.toml --no-charts --out whole");
    lab.ok("train --games 5 --no-charts --out used");
    let experiment = Experiment::load(lab.path("e.toml")).unwrap();
    for folder in ["new", "used"] {
        let output = Output::new(lab.path(folder)).charts(false).resume(true);
        let stopped = |output: &Output, steps: i64| {
            let limits = Limits::default().with_observer(Arc::new(StopsAfter(steps.into())));
            experiment.run_into(output, &limits).is_err()
        };
        assert!(stopped(&output.clone().resume(false), 150));
        assert!(stopped(&output, 800));
        let resume = format!("train e.toml --no-charts --resume --out {folder}");
        lab.refuses(&format!("{resume} --games 301"), &["`games` was"]);
        assert_has(&lab.ok(&resume).err, &["resuming after"]);
        assert_has(&lab.ok(&resume).err, &["resuming after 1,800 games"]);

        let mut files = results(&lab, folder);
        // Only the earlier results are set aside.
        files.retain(|name, _| folder == "new" || !name.starts_with(".peglab-replaced/1/"));
        assert!(files == results(&lab, "whole"), "{:?}", files.keys());
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn a_hundred_networks_leave_at_most_2_6_pegs_after_20_games() {
    let lab = Lab::new();
    lab.ok("train --start 5 --learner network --learners 100 --games 20 --out o");
    let curve = lab.csv("o/learning.csv");
    assert!(lab.read("o/learning.csv").starts_with(
        "board,start,goal,learner,games_played,mean_pegs,mean_pegs_low,mean_pegs_high,win_rate\n"
    ));
    assert_eq!(
        column(&curve, "games_played"),
        ["0", "1", "2", "5", "10", "20"]
    );
    assert!(number(&curve[5], "mean_pegs") <= 2.6 && number(&curve[0], "mean_pegs") > 3.5);
    assert!(lab.path("o/learning.png").exists());
}

#[test]
fn training_gives_the_same_files_on_any_threads_and_from_its_record() {
    let lab = Lab::new();
    lab.write("e.toml", "games = 60\n[train]\nlearner = ['network', 'table', 'genetic', 'patterns']\nlearners = 2\nopening = '1..3'\nround = 8\nbatch = 300");
    lab.ok("train e.toml --threads 1 --no-charts --out one");
    lab.ok("train one/experiment.toml --threads 5 --no-charts --out five");
    assert!(results(&lab, "one") == results(&lab, "five"));
    assert!(
        lab.path("one/model-table.safetensors").exists()
            && lab.path("one/model-genetic.safetensors").exists()
    );
}

#[test]
fn a_model_scores_as_its_curve_says_and_only_on_its_own_board() {
    let lab = Lab::new();
    lab.ok("train --start 4 --goal 4 --learners 1 --games 30 --opening 2 --no-charts --out m");
    let policy = "--policy 'switch(3, after = learned(\"m/model.safetensors\"))'";
    lab.ok(&format!(
        "run --start 4 --goal 4 {policy} --no-charts --out o"
    ));
    let row = &lab.csv("o/summary.csv")[0];
    assert!(is_close(
        number(row, "exact_mean_pegs"),
        number(lab.csv("m/learning.csv").last().unwrap(), "mean_pegs")
    ));
    assert!(number(row, "fit_p") > 0.001);
    assert_has(
        &lab.ok(&format!("explain {policy} --no-charts")).out,
        &["still winnable"],
    );

    lab.refuses(
        &format!("run --board 3x5 {policy}"),
        &["trained on the board `triangle5`"],
    );
    lab.write("m/model.safetensors", "not a model");
    lab.refuses(&format!("run {policy}"), &["damaged"]);
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_saves_the_model() {
    let lab = Lab::new();
    let running = lab.spawn("train --learners 1 --games 1e12 --out m");
    running.let_work();
    // One request may arrive twice.
    running.signal(rustix::process::Signal::TERM);
    assert_eq!(running.interrupt(), Some(1));
    assert_has(
        &lab.ok("hint --policy 'learned(\"m/model.safetensors\")'")
            .out,
        &["4->1"],
    );
}

#[test]
fn the_english_network_of_release_2_wins_most_games_that_are_still_winnable() {
    let problem = peglab::Problem::parse("english", "centre", "any").unwrap();
    let model = repository("tests/fixtures/format-2/english-network/model.safetensors");
    let policy = peglab::parse_policy(
        &format!("switch(9, after = learned('{}'))", model.display()),
        &problem,
    )
    .unwrap();
    let optimal = number(
        &crate::lab::csv(&repository("tests/reference/english-switch.csv"))[8],
        "win_after_optimal",
    );
    assert!(
        peglab::odds(&problem, &*policy, &Default::default())
            .unwrap()
            .win()
            >= 0.7 * optimal
    );
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_leaves_finished_results_their_models() {
    let lab = Lab::new();
    lab.ok("train --learners 1 --games 5 --no-charts --out m");
    let before = lab.files("m");
    let running = lab.spawn("train --learners 1 --games 1e12 --out m");
    running.let_work();
    assert_eq!(running.interrupt(), Some(1));
    assert!(lab.files("m")["model.safetensors"] == before["model.safetensors"]);
    lab.ok("hint --policy 'learned(\"m/model-interrupted.safetensors\")'");
}

#[test]
fn a_finished_model_outlasts_the_failure_of_a_later_learner() {
    let lab = Lab::new();
    lab.ok("train --learner table --learners 1 --games 20 --no-charts --out alone");
    lab.write("e.toml", TABLE_THEN_HUGE_NETWORK);
    let failed = lab.exits(1, "train e.toml --memory 20M --out m");
    assert_has(
        &failed.err,
        &["--memory", "saved in m as model.safetensors\n"],
    );
    assert!(lab.files("m")["model.safetensors"] == lab.files("alone")["model.safetensors"]);
}

#[test]
fn a_failed_training_saves_its_models_beside_earlier_results_until_one_succeeds() {
    let lab = Lab::new();
    let earlier = "train --learner table --learners 1 --games 5 --no-charts --out m";
    lab.ok(earlier);
    let before = lab.files("m");
    lab.write("e.toml", TABLE_THEN_HUGE_NETWORK);
    let failed = lab.exits(1, "train e.toml --memory 20M --out m");
    assert_has(
        &failed.err,
        &["saved in m as model-interrupted.safetensors\n"],
    );
    let after = lab.files("m");
    for name in ["model.safetensors", "learning.csv", "experiment.toml"] {
        assert!(after[name] == before[name], "{name}");
    }
    lab.ok("hint --policy 'learned(\"m/model-interrupted.safetensors\")'");

    lab.ok(earlier);
    let mut last = lab.files("m");
    let stopped = &after["model-interrupted.safetensors"];
    assert!(last.values().any(|kept| kept == stopped));
    last.retain(|name, _| !name.starts_with(".peglab-replaced"));
    assert!(last.keys().eq(before.keys()));
    assert!(last["model.safetensors"] == before["model.safetensors"]);
}

/// Puts a folder where a file is to go, once it is too late to refuse that.
struct Obstructs(PathBuf);

impl Observer for Obstructs {
    fn begin(&self, _task: &str, _total: u64) {
        std::fs::create_dir_all(&self.0).unwrap();
    }
}

#[test]
fn models_and_curves_outlast_a_report_that_cannot_be_written() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "games = 5\n[train]\nlearner = ['table', 'genetic']\nlearners = 1",
    );
    lab.ok("train e.toml --no-charts --out whole");
    let limits = Limits::default().with_observer(Arc::new(Obstructs(lab.path("m/report.md"))));
    let output = Output::new(lab.path("m")).charts(false);
    let experiment = Experiment::load(lab.path("e.toml")).unwrap();
    let error = experiment.run_into(&output, &limits).err().unwrap();
    for name in ["model.safetensors", "model-genetic.safetensors"] {
        assert_has(&error.to_string(), &["report.md", "is saved in", name]);
    }
    std::fs::remove_dir(lab.path("m/report.md")).unwrap();
    let resumed = lab.ok("train m/experiment.toml --resume --no-charts --out m");
    assert_has(&resumed.err, &["resuming after 10 games"]);
    assert!(results(&lab, "m") == results(&lab, "whole"));
}

#[test]
fn a_users_own_file_is_not_taken_for_a_snapshot() {
    let lab = Lab::new();
    lab.write("m/model-interrupted.safetensors", "mine");
    lab.ok("train --learners 1 --games 5 --no-charts --out m");
    assert_eq!(lab.read("m/model-interrupted.safetensors"), "mine");
}

#[test]
#[ignore = "takes seconds"]
fn a_long_training_outlasts_being_killed() {
    let lab = Lab::new();
    let train = "train --games 1e12 --threads 1 --out m";
    let running = lab.spawn(train);
    wait_for(|| lab.path("m/checkpoint.json").exists());
    drop(running);
    lab.ok("hint --policy 'learned(\"m/model.safetensors\")'");
    let refused = lab.exits(2, &format!("{train} --resume --seed 1"));
    assert_has(&refused.err, &["`seed` was"]);
    let again = lab.ok("train --games 5 --no-charts --out m");
    assert_has(&again.err, &["set aside"]);
}

#[test]
fn a_run_neither_removes_its_model_nor_resumes_with_another() {
    let lab = Lab::new();
    let run = "run --games 10 --policy 'learned(\"m/model.safetensors\")' --no-charts";
    lab.ok("train --learners 1 --games 5 --no-charts --out m");
    lab.refuses(
        &format!("{run} --out m"),
        &["would replace it", "another --out"],
    );
    lab.ok(&format!("{run} --out o"));
    lab.ok("train --learners 1 --games 5 --seed 1 --no-charts --out m");
    lab.refuses(
        &format!("{run} --out o --resume"),
        &["the content of the model"],
    );
    lab.write("t.toml", "enumerate = true\n[train]");
    lab.refuses("train t.toml", &["not a setting of `train`"]);
}

#[test]
fn a_foreign_network_needs_its_activation_except_in_a_stored_record() {
    let lab = Lab::new();
    let stored = |name: &str| repository(&format!("tests/fixtures/format-2/models/{name}"));
    lab.write(
        "net.safetensors",
        std::fs::read(stored("learned-3.safetensors")).unwrap(),
    );
    let run = "run --start 2 --games 0 --no-charts";
    lab.refuses(
        &format!("{run} --policy 'learned(\"net.safetensors\")'"),
        &["hidden layers", "activation = \"relu\""],
    );
    lab.ok(&format!(
        "{run} --out o --policy 'learned(\"net.safetensors\", activation = \"relu\")' \
         --policy 'learned(\"net.safetensors\", activation = \"tanh\")'"
    ));
    let rows = lab.csv("o/summary.csv");
    assert_eq!(number(&rows[0], "exact_mean_pegs"), 4.0);
    assert_eq!(
        rows[1]["spec"],
        "learned(file = \"net.safetensors\", activation = \"tanh\")"
    );
    lab.ok("run o/experiment.toml --no-charts --out again");
    assert_eq!(lab.tables("o"), lab.tables("again"));

    let record = stored("experiment.toml");
    lab.ok(&format!("run '{}' --no-charts --out old", record.display()));
    let old = lab.csv("old/summary.csv");
    assert_eq!(old[0]["spec"], "learned(file = \"pytorch.safetensors\")");
    assert_eq!(old[0]["exact_mean_pegs"], rows[0]["exact_mean_pegs"]);
}

#[test]
fn a_training_says_how_to_play_its_model() {
    let lab = Lab::new();
    let trained = lab.ok("train --board 3x4 --start 2 --goal 2 --games 5 --no-charts --out m");
    let (_, command) = trained
        .err
        .split_once("to play the model: peglab ")
        .unwrap();
    let played = lab.ok(&format!("{} --games 0 --no-charts", command.trim_end()));
    assert_has(&played.out, &["3x4 from hole 2 to hole 2"]);
}
