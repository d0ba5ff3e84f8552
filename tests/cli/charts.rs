//! What charts show, and the options of `plot`.

use peglab::{ChartOptions, Experiment, Limits, Output, Results};

use crate::lab::{Lab, assert_has};

const SWEEP: &str = "maximize(1..5 * moves - 0..5 * corners)";

/// The lines of text in an SVG file, in the order of drawing.
fn texts(svg: &str) -> Vec<&str> {
    svg.lines().filter(|line| !line.starts_with('<')).collect()
}

fn count(svg: &str, start: &str) -> usize {
    texts(svg)
        .iter()
        .filter(|text| text.starts_with(start))
        .count()
}

/// The SVG of one chart of the results in `o`.
fn chart(lab: &Lab, name: &str, options: &ChartOptions) -> String {
    let results = Results::load(lab.path("o")).unwrap();
    let results = results.with_chart_options(options).unwrap();
    results.chart(name).unwrap().svg().to_string()
}

fn with_results(arguments: &str) -> Lab {
    let lab = Lab::new();
    lab.ok(&format!("{arguments} --no-charts --out o"));
    lab
}

fn with_sweep(starts: &str) -> Lab {
    with_results(&format!(
        "run --board triangle4 {starts} --games 0 --policy random --policy '{SWEEP}'"
    ))
}

#[test]
fn plot_writes_the_size_asked_for_elsewhere_and_spares_the_users_file() {
    let lab = with_results("run --games 0");
    let before = lab.files("o");
    for (width, height) in [(641_u32, 359_u32), (200, 333)] {
        lab.ok(&format!(
            "plot o --size {width}x{height} --title Mine --out slides"
        ));
        let files = lab.files("slides");
        let size = [width.to_be_bytes(), height.to_be_bytes()].concat();
        for name in ["win-rate.png", "distribution.png"] {
            assert_eq!(files[name][16..24], size, "{name}");
        }
    }
    assert!(lab.files("o") == before);
    let svg = lab.read("slides/win-rate.svg");
    assert_eq!(texts(&svg)[..2], ["Mine", "Win rates, ranked."]);

    lab.write("slides/win-rate.svg", "mine");
    let plotted = lab.ok("plot o --size 200x200 --out slides");
    assert_has(&plotted.err, &["set aside in slides/.peglab-replaced/2"]);
    assert_eq!(lab.read("slides/.peglab-replaced/2/win-rate.svg"), "mine");
}

#[test]
fn plot_refuses_bad_options_and_writes_nothing() {
    let lab = with_results("run --games 0");
    for size in ["big", "1920", "0x0", "1920x", "9000x500", "99999999999x500"] {
        lab.refuses(
            &format!("plot o --size {size} --out p"),
            &[size, "1920x1080"],
        );
    }
    lab.refuses("plot o --top 0 --out p", &["--top", "from 1"]);
    lab.refuses(
        "plot o --only random --only nobody --out p",
        &["nobody", "random, max-next-moves"],
    );
    lab.refuses(
        "plot o --board english --out p",
        &["board `english`", "triangle5"],
    );
    for start in ["5", "99", "nowhere"] {
        lab.refuses(
            &format!("plot o --start {start} --out p"),
            &[start, "choices are: 1"],
        );
    }
    assert!(!lab.path("p").exists());
}

#[test]
fn a_large_sweep_shows_its_best_rules_and_names_its_weights() {
    let lab = with_sweep("--start 2");
    let ranking = chart(&lab, "win-rate", &ChartOptions::default());
    assert_eq!(count(&ranking, "maximize("), 20);
    assert_eq!(count(&ranking, "random"), 1);
    assert_has(&ranking, &["the baseline and the best 20 of 30"]);
    assert!(!ranking.contains('…') && !ranking.contains(".."));

    let top = ChartOptions::default().top(2);
    for name in ["win-rate", "distribution"] {
        assert_eq!(count(&chart(&lab, name, &top), "maximize("), 2, "{name}");
    }

    let sweep = chart(&lab, "sweep", &top);
    assert_has(&sweep, &["weight of moves", "weight of corners"]);
    // The page, the cells of two maps, and the steps of their colour bars.
    assert_eq!(sweep.matches("<rect").count(), 1 + 2 * 30 + 2 * 32);
}

#[test]
fn a_folder_gives_the_tables_and_the_charts_of_the_run_that_wrote_it() {
    let lab = Lab::new();
    let text = "board = 'triangle4'\nstart = [2, 3]\ngames = 30\nseed = '1..2'\n\
                policies = ['random', 'maximize(moves - 0..2 * count(mine))']\n\
                [sets]\nmine = '1, 7'";
    let output = Output::new(lab.path("o")).charts(false);
    let experiment = Experiment::parse(text).unwrap();
    let made = experiment.run_into(&output, &Limits::default()).unwrap();
    let loaded = Results::load(lab.path("o")).unwrap();
    for name in made.table_names().unwrap() {
        let [made, loaded] = [&made, &loaded].map(|results| results.table(&name).unwrap());
        for column in made.columns() {
            assert_eq!(made.values(column).unwrap(), loaded.values(column).unwrap());
        }
    }
    let svgs = |results: &Results| -> Vec<String> {
        let charts = results.charts().unwrap();
        charts.iter().map(|chart| chart.svg().to_string()).collect()
    };
    assert!(svgs(&made) == svgs(&loaded));
    assert_has(
        made.chart("sweep").unwrap().svg(),
        &["weight of count(mine)"],
    );

    std::fs::remove_file(lab.path("o/experiment.toml")).unwrap();
    assert_has(
        &chart(&lab, "sweep", &ChartOptions::default()),
        &["swept number #1"],
    );
}

#[test]
fn the_headline_is_the_reports_only_sentence_on_who_wins_most() {
    let run = |text| {
        Experiment::parse(text)
            .unwrap()
            .run(&Limits::default())
            .unwrap()
    };
    let one = run("games = 0");
    let headline = one.headline().unwrap();
    assert!(
        headline.starts_with("Best at winning: [max-next-moves], "),
        "{headline}"
    );
    assert_eq!(
        run("games = 9\nexact = 'never'\nstart = [1, 2]").headline(),
        None
    );
    assert_eq!(run("games = 0\npolicies = ['random']").headline(), None);
}

#[test]
fn only_takes_a_label_a_name_or_a_spec() {
    let lab = with_results("run keltch --games 0");
    let ranking = |only: &str| chart(&lab, "win-rate", &ChartOptions::default().only(only));
    let sweep = ranking("delayed");
    assert_eq!(count(&sweep, "delayed: at = "), 13);
    assert!(!sweep.contains("greedy") && !sweep.contains("baseline"));
    assert_eq!(count(&ranking("delayed: at=10"), "delayed"), 1);
    // The ranking prints its values: random play wins 0.1726 % of its games.
    assert_has(&ranking("random"), &["\n0.1726 %\n"]);
    assert_eq!(count(&ranking("max-next-moves"), "greedy"), 1);

    let lab = with_results("run --start 1 --games 0 --policy 'maximize(moves - 1..2 * corners)'");
    let name = "maximize(moves - 1..2 * corners): corners = 2";
    for only in [name, "corners = 2"] {
        let ranking = chart(&lab, "win-rate", &ChartOptions::default().only(only));
        assert!(ranking.contains("50.00 %") && !ranking.contains("18.75 %"));
    }
}

#[test]
fn a_board_is_drawn_as_its_mean_unless_starts_are_named() {
    let lab = with_sweep("--board 3x4 --start 2 --start 3 --start 4");
    let ranking = |options: ChartOptions| chart(&lab, "win-rate", &options);
    let means = ranking(ChartOptions::default());
    assert_has(&means, &["triangle4, mean of 3 starts", "3x4, mean of 3"]);
    assert!(!means.contains("from hole"));

    let named = ranking(
        ChartOptions::default()
            .board("triangle4")
            .start("2, 4")
            .title(""),
    );
    assert_eq!(count(&named, "triangle4 from hole"), 2);
    assert!(!named.contains("3x4") && !named.contains("mean of") && !named.contains("ranked"));

    let slide = ChartOptions::default().start("all").size(1920, 1080);
    let slide = chart(&lab, "sweep", &slide);
    assert_has(&texts(&slide).join(" "), &["of 12 panels"]);
}

#[test]
fn the_means_over_distinct_are_drawn_as_those_over_all() {
    // With every symmetry, with one mirror, and with none.
    for policy in ["random", "softmax(over(6))", "softmax(over(2))"] {
        let [all, distinct] = ["all", "distinct"].map(|start| {
            let text = format!(
                "board = '3x4'
start = '{start}'
games = 0
policies = ['{policy}']"
            );
            let results = Experiment::parse(&text).unwrap().run(&Limits::default());
            results
                .unwrap()
                .chart("win-rate")
                .unwrap()
                .svg()
                .to_string()
        });
        assert_has(&distinct, &["mean of 12 starts"]);
        assert_eq!(texts(&all), texts(&distinct), "{policy}");
    }
}

#[test]
fn rules_against_a_slip_share_a_panel_and_counts_skip_mirror_images() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "board = 'triangle4'\nstart = 'all'\ngames = 0\nslip = [0, 0.1, 0.2]\nenumerate = true\n\
         policies = ['random', 'max-next-moves', 'optimal']",
    );
    lab.ok("run e.toml --no-charts --out o");
    let sweep = chart(&lab, "sweep", &ChartOptions::default());
    assert_eq!(count(&sweep, "win rate"), 1);
    assert_has(
        &sweep,
        &[
            "
random
",
            "
max-next-moves
",
            "
optimal
",
            "ceiling",
        ],
    );
    assert!(!sweep.contains("baseline"));
    let moves = chart(&lab, "moves", &ChartOptions::default());
    assert_eq!(count(&moves, "triangle4 from hole"), 3);
}

#[test]
fn panels_that_are_compared_share_their_scale() {
    let lab = with_results(
        "run --start 1 --start 5 --games 100 --policy 'epsilon([0, 1], max-next-moves)'",
    );
    for (name, panels) in [("sweep", 2), ("convergence", 4)] {
        let svg = chart(&lab, name, &ChartOptions::default().start("1, 5"));
        let mut rates = texts(&svg);
        rates.retain(|text| text.ends_with('%'));
        assert!(rates.len() > panels);
        assert_eq!(
            rates,
            rates[..rates.len() / panels].repeat(panels),
            "{name}"
        );
    }
}

#[test]
fn people_are_shown_only_on_their_board_and_without_an_opening() {
    for (board, opening, has_people) in [
        ("triangle5", 0, true),
        ("triangle5", 2, false),
        ("triangle4", 0, false),
    ] {
        let lab = with_results(&format!(
            "train --board {board} --start 2 --opening {opening} --learner table --learners 1 --games 5"
        ));
        let svg = chart(&lab, "learning", &ChartOptions::default());
        assert_eq!(svg.contains("people"), has_people, "{board}");
        assert_eq!(svg.contains("up to 2 random moves"), opening == 2);
        assert!(!svg.contains("intervals"), "one learner has none");
    }
}
