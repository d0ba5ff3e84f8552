//! `run`, `plot`, `init` and `list`.

use std::process::Stdio;

use crate::lab::{Lab, assert_has, column, finish, number, repository};

#[test]
fn the_quick_shipped_experiments_give_their_committed_results() {
    let lab = Lab::new();
    for name in ["keltch", "starts", "butler", "fallible"] {
        assert_has(
            &lab.ok(&format!("run {name} --no-charts")).err,
            &["built-in"],
        );
        lab.assert_reproduces(
            &format!("results/{name}"),
            &repository(&format!("results/{name}")),
        );
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build")]
fn the_longer_shipped_experiments_give_their_committed_results() {
    let lab = Lab::new();
    for (command, name) in [
        ("run", "patterns"),
        ("run", "heuristics"),
        ("run", "english"),
        ("train", "learning"),
    ] {
        lab.ok(&format!("{command} {name} --no-charts"));
        lab.assert_reproduces(
            &format!("results/{name}"),
            &repository(&format!("results/{name}")),
        );
    }
}

#[test]
fn files_have_the_columns_of_the_interface() {
    let lab = Lab::new();
    let ran = lab.ok("run keltch --out o");
    assert_has(
        &ran.out,
        &[
            "Best at winning: [delayed: at = 10]",
            "2.680 pegs exactly,\nagainst 4.217",
        ],
    );
    let rows = [
        (
            "summary",
            "games,wins,win_rate,win_low,win_high,exact_win_rate,mean_pegs,mean_pegs_low,mean_pegs_high,exact_mean_pegs,fit_p",
        ),
        (
            "distribution",
            "pegs_left,count,share,share_low,share_high,exact_probability",
        ),
        (
            "comparisons",
            "baseline,metric,difference,difference_low,difference_high,verdict,exact_difference,exact_verdict",
        ),
        (
            "convergence",
            "games,wins,win_rate,win_low,win_high,exact_win_rate",
        ),
    ];
    let others = [
        (
            "starts",
            "games,wins,interior_wins,wins_at_start,shortest_game,shortest_games",
        ),
        (
            "moves",
            "move,pegs,positions,positions_up_to_symmetry,sequences,games_ending,winnable_positions",
        ),
        (
            "outcomes",
            "pegs_left,games,sequence_share,random_probability",
        ),
        ("finishes", "hole,wins"),
    ];
    let rows = rows.map(|(name, columns)| (name, format!("policy,spec,seed,{columns},param_at")));
    for (name, columns) in rows
        .into_iter()
        .chain(others.map(|(name, columns)| (name, columns.to_string())))
    {
        assert_eq!(
            lab.read(&format!("o/{name}.csv")).lines().next().unwrap(),
            format!("board,start,goal,{columns}")
        );
    }
    let files = lab.files("o");
    for chart in [
        "distribution",
        "win-rate",
        "sweep",
        "convergence",
        "outcomes",
        "moves",
        "finishes",
    ] {
        assert!(
            files[&format!("{chart}.png")].starts_with(b"\x89PNG")
                && files[&format!("{chart}.svg")].starts_with(b"<svg")
        );
    }
    let comparisons = lab.csv("o/comparisons.csv");
    for verdict in ["verdict", "exact_verdict"] {
        assert_eq!(column(&comparisons[..2], verdict), ["worse", "better"]);
    }
    assert_eq!(
        [
            &comparisons[27]["verdict"],
            &comparisons[27]["exact_verdict"]
        ],
        ["undecided", "equal"]
    );
}

#[test]
fn threads_and_kernels_change_no_byte() {
    let lab = Lab::new();
    let line = "run --board triangle --board 5x5 --games 5000 --seed 3 --no-charts --policy random --policy 'switch(9)' \
                --policy 'switch(12, after = softmax(moves))' --policy 'switch(11, after = epsilon(0.1, mcts(3)))'";
    lab.ok(&format!("{line} --threads 1 --out one"));
    let mut portable = lab.command(&format!("{line} --threads 5 --out five"));
    portable.env("PEGLAB_SIMD", "off");
    finish(portable, 0, "");
    assert_eq!(lab.tables("one"), lab.tables("five"));
}

#[test]
fn a_row_does_not_change_when_others_are_added() {
    let lab = Lab::new();
    lab.ok("run --start 5 --policy 'switch(10)' --seed 4 --no-charts --out alone");
    lab.ok(
        "run --start 1,5 --policy sax --policy 'switch(10)' --seed 3..4 --no-charts --out among",
    );
    assert_eq!(
        lab.csv("alone/summary.csv")[0],
        lab.csv("among/summary.csv")[7]
    );
}

#[test]
fn the_record_runs_again_without_the_files_that_it_came_from() {
    let lab = Lab::new();
    lab.write(
        "in/plank.toml",
        "drawing = \"\"\"\n    o o o\no o o . o o o\n    o o o\n\"\"\"",
    );
    lab.ok("train --board in/plank.toml --games 5 --learners 1 --no-charts --out in");
    lab.write("in/mine.toml", "board = ['plank.toml']\nseed = [1, 2, 3, 7]\ngames = 500\n[policies]\n'a, b' = 'learned(\"model.safetensors\")'");
    lab.ok("run in/mine.toml --no-charts --out first");
    std::fs::remove_dir_all(lab.path("in")).unwrap();
    lab.ok("run first/experiment.toml --no-charts --out second");
    assert_eq!(lab.tables("first"), lab.tables("second"));
    for command in [
        "enumerate --board line6 --start all",
        "explain --pegs 2,4,8 --goal 9 --policy random",
    ] {
        lab.ok(&format!("{command} --no-charts --out first"));
        lab.ok("run first/experiment.toml --no-charts --out second");
        assert_eq!(lab.tables("first"), lab.tables("second"));
    }
}

#[test]
fn unknown_figures_are_empty_cells() {
    let lab = Lab::new();
    let ran = lab.ok("run --games 0 --policy random --policy 'beam(2)' --out o");
    assert_has(&ran.err, &["can only be sampled"]);
    let rows = lab.csv("o/summary.csv");
    assert_eq!(
        [
            column(&rows, "win_rate"),
            column(&rows, "mean_pegs"),
            column(&rows, "fit_p")
        ]
        .concat(),
        [""; 6]
    );
    assert_eq!(column(&rows, "exact_win_rate"), ["0.00686175588768", ""]);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build")]
fn auto_gives_up_on_too_many_positions_and_class_is_noticed() {
    let lab = Lab::new();
    let ran = lab.ok("run --board french --policy random --games 1000 --no-charts --out o");
    assert_has(&ran.err, &["position class", "too many positions"]);
    assert_eq!(column(&lab.csv("o/summary.csv"), "exact_mean_pegs"), [""]);
}

#[test]
fn a_goal_is_one_of_the_single_pegs() {
    let lab = Lab::new();
    lab.ok("run --start 4 --goal start --policy random --no-charts --out o");
    let summary = &lab.csv("o/summary.csv")[0];
    let one_peg = &lab.csv("o/distribution.csv")[0];
    assert_eq!(summary["goal"], "4");
    assert!(0.0 < number(summary, "wins") && number(summary, "wins") < number(one_peg, "count"));
    assert!(
        number(summary, "exact_win_rate") < number(one_peg, "exact_probability")
            && number(summary, "fit_p") > 0.001
    );
}

#[test]
fn stale_files_go_and_no_other_file_is_touched() {
    let lab = Lab::new();
    lab.write("o/notes.csv", "mine");
    lab.ok("run --policy 'switch(1..2)' --games 10 --out o");
    assert!(lab.path("o/sweep.png").exists());
    lab.ok("run --games 10 --out o");
    assert!(!lab.path("o/sweep.png").exists());
    lab.write("o/sweep.png", "mine too");
    lab.ok("enumerate --no-charts --out o");
    assert!(!lab.path("o/summary.csv").exists());
    assert_eq!(
        [lab.read("o/notes.csv"), lab.read("o/sweep.png")],
        ["mine", "mine too"]
    );
}

#[test]
fn a_copy_without_the_hidden_manifest_is_still_a_results_folder() {
    let lab = Lab::new();
    lab.ok("run --games 10 --no-charts --out o");
    std::fs::remove_file(lab.path("o/.peglab-files")).unwrap();
    lab.ok("plot o");
    lab.ok("run --games 20 --no-charts --out o");
    assert!(!lab.path("o/win-rate.png").exists());
    lab.write("mine/experiment.toml", "games = 5");
    lab.ok("run mine/experiment.toml --no-charts --out mine");
    let kept = lab.read("mine/.peglab-replaced/1/experiment.toml");
    assert_eq!(kept, "games = 5");
}

#[test]
fn work_that_passes_the_memory_stops_and_leaves_the_earlier_results() {
    let lab = Lab::new();
    lab.ok("enumerate --no-charts --out o");
    let before = lab.files("o");
    assert_has(
        &lab.exits(1, "enumerate --board english --memory 10M --out o")
            .err,
        &["10 MiB", "--memory"],
    );
    assert_has(
        &lab.exits(
            1,
            "run --board english --policy 'beam(1e6)' --memory 2M --out o",
        )
        .err,
        &["2 MiB"],
    );
    assert!(lab.files("o") == before);
}

#[test]
fn plot_draws_the_same_charts_even_from_a_spreadsheets_files() {
    let lab = Lab::new();
    lab.ok("run --policy 'epsilon([0.1, 0.5], sax)' --games 2000 --seed 1..3 --out o");
    let charts = || {
        lab.files("o")
            .into_iter()
            .filter(|(name, _)| name.ends_with(".png"))
            .collect::<Vec<_>>()
    };
    let before = charts();
    assert_eq!(before.len(), 5);
    for (name, _) in &before {
        std::fs::remove_file(lab.path(&format!("o/{name}"))).unwrap();
    }
    for (name, text) in lab.tables("o") {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(b';')
            .terminator(csv::Terminator::CRLF)
            .from_writer(b"\xef\xbb\xbf".to_vec());
        for record in csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(text.as_bytes())
            .records()
        {
            let european = |cell: &str| {
                if cell.parse::<f64>().is_ok() {
                    cell.replace('.', ",")
                } else {
                    cell.to_string()
                }
            };
            writer
                .write_record(record.unwrap().iter().map(european))
                .unwrap();
        }
        lab.write(&format!("o/{name}"), writer.into_inner().unwrap());
    }
    lab.ok("plot o");
    assert!(charts() == before);
}

#[test]
fn titles_and_labels_stay_text() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "title = '<script> & *x*'\ngames = 10\n[policies]\n'../a|b, \"c\" <d>' = 'random'",
    );
    lab.ok("run e.toml --out o");
    assert_eq!(
        column(&lab.csv("o/summary.csv"), "policy"),
        ["../a|b, \"c\" <d>"]
    );
    assert_has(
        &lab.read("o/win-rate.svg"),
        &["&lt;script&gt; &amp;", "&lt;d&gt;"],
    );
    assert_has(
        &lab.read("o/report.md"),
        &["# &lt;script> &amp; \\*x\\*", "a\\|b"],
    );
}

#[test]
fn a_dry_run_tells_the_games_needed_and_writes_nothing() {
    let lab = Lab::new();
    assert_has(
        &lab.ok("run keltch --dry-run").out,
        &["15 rows", "222,050", "never wins", "Estimated time"],
    );
    assert_has(
        &lab.ok("enumerate --start distinct --dry-run").out,
        &["hole 5", "Time to enumerate", "4 problems. Estimated time"],
    );
    assert_has(
        &lab.ok("enumerate --board english --memory 10M --dry-run")
            .out,
        &["1 problem. Estimated time: "],
    );
    assert!(lab.files("").is_empty());
}

#[test]
#[ignore = "its trials take seconds"]
fn a_dry_run_of_games_too_slow_to_finish_gives_a_lower_bound() {
    let lab = Lab::new();
    let ran = lab.ok("run --board english --policy 'lookahead(16)' --dry-run");
    assert_has(&ran.out, &["Estimated time: at least "]);
}

#[test]
fn init_writes_a_file_that_runs_and_replaces_nothing() {
    let lab = Lab::new();
    lab.ok("init mine.toml");
    lab.ok("run mine.toml --games 10 --no-charts");
    assert_eq!(lab.csv("results/mine/summary.csv").len(), 6);
    lab.refuses("init mine.toml --from keltch", &["replaces nothing"]);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let lab = Lab::new();
    for line in [
        "list",
        "completions bash",
        "run --games 10 --no-charts --quiet",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = lab
            .command(line)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
    }
    assert!(lab.path("results/scratch/run/summary.csv").exists());
}

#[test]
fn plot_keeps_the_baseline_of_sorted_lines_and_spares_the_users_file() {
    let lab = Lab::new();
    lab.ok("run --games 10 --no-charts --out o");
    let summary = lab.read("o/summary.csv");
    let lines: Vec<&str> = summary.lines().collect();
    lab.write("o/summary.csv", [lines[0], lines[2], lines[1]].join("\n"));
    lab.write("o/win-rate.png", "mine");
    lab.ok("plot o");
    assert_eq!(lab.read("o/.peglab-replaced/1/win-rate.png"), "mine");
    assert_has(&lab.read("o/win-rate.svg"), &["baseline: random"]);
}

#[test]
fn two_sweeps_make_a_heat_map_of_the_exact_figures() {
    let lab = Lab::new();
    lab.ok("run --start 1 --games 0 --policy 'epsilon([0, 1], maximize(moves - [0, 2] * corners))' --out o");
    assert_has(
        &lab.read("o/sweep.svg"),
        &["Darker cells", "\n13.5\n", "\n50.0\n", "\n0.69\n"],
    );
}

#[test]
fn verdicts_leave_out_a_policy_without_figures_and_say_so() {
    let lab = Lab::new();
    let run = "run --games 0 --start 5 --no-charts --policy max-next-moves --policy 'beam(50)'";
    assert!(!lab.ok(run).out.contains("Best at"));
    assert_has(
        &lab.ok(&format!("{run} --policy random")).out,
        &["leave out the policies", "Best at"],
    );
}

#[test]
fn a_heat_map_marks_its_sampled_cells() {
    let text = "start = 1\ngames = 40\nexact = 'never'\npolicies = ['softmax(moves - 2..3 * corners, [0.01, 1])']";
    let results = peglab::Experiment::parse(text)
        .unwrap()
        .run(&peglab::Limits::default());
    let chart = results.unwrap().chart("sweep").unwrap();
    assert_eq!(chart.svg().matches(">\n~").count(), 8);
}

#[test]
fn vanishing_odds_do_not_flatten_a_heat_maps_shades() {
    let lab = Lab::new();
    lab.ok(
        "run --start 5 --games 0 --policy 'softmax(moves - [0, 1] * corners, [0.01, 1])' --out o",
    );
    // Text is light on a dark cell. Of 2e-86, 1e-43, 0.55 and 0.93 %, only the last two are dark.
    let svg = lab.read("o/sweep.svg");
    let is_dark = |figure: &str| {
        let before = svg.split_once(&format!(">\n{figure}\n")).unwrap().0;
        before.rsplit_once("<text").unwrap().1.contains("#FFFFFF")
    };
    assert_eq!(
        ["2e-86", "1e-43", "0.55", "0.93"].map(is_dark),
        [false, false, true, true]
    );
    let fills = svg
        .lines()
        .filter(|line| line.starts_with("<rect"))
        .skip(1)
        .take(4);
    let fills: std::collections::BTreeSet<_> = fills
        .map(|line| &line.split_once("fill=").unwrap().1[..9])
        .collect();
    assert_eq!(
        fills.len(),
        3,
        "the two vanishing odds share the palest shade"
    );
}
