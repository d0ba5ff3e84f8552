//! `train`, and the policy `learned`.

use crate::lab::{Lab, assert_has, column, is_close, number, repository};

#[test]
fn a_hundred_networks_leave_at_most_2_6_pegs_after_20_games() {
    let lab = Lab::new();
    lab.ok("train --start 5 --learners 100 --games 20 --out o");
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
    lab.write("e.toml", "games = 60\n[train]\nlearner = ['network', 'table', 'genetic']\nlearners = 2\nopening = '1..3'\nround = 8\nbatch = 300");
    lab.ok("train e.toml --threads 1 --no-charts --out one");
    lab.ok("train one/experiment.toml --threads 5 --no-charts --out five");
    assert!(lab.files("one") == lab.files("five"));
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
fn the_shipped_english_network_wins_most_games_that_are_still_winnable() {
    let problem = peglab::Problem::parse("english", "centre", "any").unwrap();
    let model = repository("results/english-network/model.safetensors");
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
    lab.refuses("train t.toml", &["cannot stand beside `train`"]);
}
