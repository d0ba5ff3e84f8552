//! `--save-games`, and its `games.csv`.

use peglab::Results;

use crate::lab::{Lab, assert_has, column};

const RUN: &str = "run --start 1 --policy 'switch(at = 9..10)' --policy 'mcts(2)' --seed 3..4 \
                   --exact never --no-charts";

#[test]
fn the_saved_games_are_those_that_were_counted_and_replay_reads_them() {
    let lab = Lab::new();
    lab.ok(&format!("{RUN} --games 70 --save-games 1e12 --out out"));
    assert!(
        lab.read("out/games.csv")
            .starts_with("board,start,goal,policy,spec,seed,game,pegs_left,won,moves,param_at\n")
    );
    let games = lab.csv("out/games.csv");
    let summary = lab.csv("out/summary.csv");
    assert_eq!(games.len(), 70 * summary.len());
    for (row, games) in summary.iter().zip(games.chunks(70)) {
        let wins = games.iter().filter(|game| game["won"] == "true").count();
        assert_eq!(row["wins"], wins.to_string());
        let last = &games[69];
        assert_eq!(
            (&last["game"][..], &last["param_at"]),
            ("70", &row["param_at"])
        );
        let replay = format!(
            "replay --policy '{}' --seed {} --game 70",
            last["spec"], last["seed"]
        );
        let moves = format!("Game 70: {}\n", last["moves"].replace(' ', ", "));
        assert_has(&lab.ok(&replay).out, &[&moves]);
        let ending = format!("\n{} peg", last["pegs_left"]);
        assert_has(
            &lab.ok(&format!("replay '{}'", last["moves"])).out,
            &[&ending],
        );
    }
}

#[test]
fn the_file_is_the_same_on_any_threads_after_resuming_and_after_merging() {
    let lab = Lab::new();
    let run = "run --policy random --exact never --no-charts";
    let whole = format!("{run} --games 1500 --save-games 1100");
    lab.ok(&format!("{whole} --threads 1 --out plain"));
    lab.ok(&format!("{run} --games 10 --save-games 1100 --out resumed"));
    lab.ok(
        "run resumed/experiment.toml --games 1500 --resume --threads 3 --no-charts --out resumed",
    );
    lab.ok(&format!("{whole} --shard 1/2 --out merged"));
    lab.ok(&format!("{whole} --shard 2/2 --out merged"));
    assert!(!lab.path("merged/shard-1-of-2/games.csv").exists());
    lab.ok("merge merged --no-charts --out merged");
    assert_eq!(lab.csv("plain/games.csv").len(), 1100);
    assert!(lab.tables("plain") == lab.tables("resumed"));
    assert!(lab.tables("plain") == lab.tables("merged"));
}

#[test]
fn the_file_is_replaced_or_removed_only_while_it_is_peglabs() {
    let lab = Lab::new();
    let run = "run --games 10 --exact never --no-charts --out out";
    lab.ok(&format!("{run} --save-games 2"));
    std::fs::remove_file(lab.path("out/.peglab-files")).unwrap();
    lab.ok(&format!("{run} --save-games 3"));
    assert_eq!(
        column(&lab.csv("out/games.csv"), "game"),
        ["1", "2", "3", "1", "2", "3"]
    );
    let results = Results::load(lab.path("out")).unwrap();
    assert_eq!(results.table("games").unwrap().rows().count(), 6);
    lab.ok(run);
    assert!(!lab.path("out/games.csv").exists());

    lab.write("out/games.csv", "my own games\n");
    lab.ok(run);
    assert_eq!(lab.read("out/games.csv"), "my own games\n");
    // Only a request for the table reads it.
    assert!(
        Results::load(lab.path("out"))
            .unwrap()
            .table("games")
            .is_err()
    );
}

#[test]
fn a_resumed_run_goes_on_saving_its_games_unless_it_is_told_not_to() {
    let lab = Lab::new();
    let run = "run --exact never --no-charts";
    lab.ok(&format!("{run} --games 10 --save-games 15 --out o"));
    let games = lab.read("o/games.csv");
    lab.ok(&format!("{run} --games 10 --resume --top 5 --out o"));
    assert_eq!(lab.read("o/games.csv"), games);

    lab.ok(&format!("{run} --games 20 --resume --out o"));
    lab.ok(&format!("{run} --games 20 --save-games 15 --out plain"));
    assert_eq!(lab.tables("o"), lab.tables("plain"));

    lab.ok(&format!("{run} --games 20 --resume --save-games 0 --out o"));
    assert!(!lab.path("o/games.csv").exists());
    assert_eq!(lab.tables("o/.peglab-replaced/3"), lab.tables("plain"));
}

#[test]
fn an_absurd_number_is_refused() {
    let words = ["at most 500000000 for each row", "--save-games"];
    Lab::new().refuses("run --games 1e12 --save-games 1e9", &words);
}

#[cfg(unix)]
#[test]
fn stopping_while_games_are_saved_loses_no_work() {
    let lab = Lab::new();
    let run = "run --policy random --games 1e6 --exact never --no-charts --out out";
    let running = lab.spawn(&format!("{run} --save-games 1e6"));
    crate::lab::wait_for(|| lab.path("out/.peglab-staging/games.csv").exists());
    assert_eq!(running.interrupt(), Some(1));
    assert_eq!(
        lab.files("out").into_keys().collect::<Vec<_>>(),
        ["checkpoint.json"]
    );
    let resumed = lab.ok(&format!("{run} --save-games 5 --resume"));
    assert_has(&resumed.err, &["resuming after 1,000,000 games"]);
    assert_eq!(lab.csv("out/games.csv").len(), 5);
}
