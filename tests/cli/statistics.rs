//! Intervals and verdicts against exact values, over many seeds; and stopping at a precision.

use crate::lab::{Lab, Record, assert_has, column, number};

const SEEDS: f64 = 400.0;

/// The shares of `rows` whose interval lies wholly above the truth, and wholly below it.
fn misses(rows: &[&Record], interval: &str, truth: &str) -> [f64; 2] {
    let mut misses = [0.0; 2];
    for row in rows {
        let truth = number(row, truth);
        misses[0] += f64::from(number(row, &format!("{interval}_low")) > truth + 1e-9);
        misses[1] += f64::from(number(row, &format!("{interval}_high")) < truth - 1e-9);
    }
    assert_eq!(rows.len() as f64, SEEDS);
    misses.map(|count| count / SEEDS)
}

/// Every kind of interval of a run of two policies, with its misses to each side.
fn misses_of_each_kind(policies: &str, games: u32) -> Vec<(&'static str, [f64; 2])> {
    let lab = Lab::new();
    lab.ok(&format!(
        "run {policies} --games {games} --seed 1..{SEEDS} --no-charts --out o"
    ));
    let summary = lab.csv("o/summary.csv");
    let distribution = lab.csv("o/distribution.csv");
    let comparisons = lab.csv("o/comparisons.csv");
    let of_first = |row: &&Record| row["policy"] == summary[0]["policy"];
    let rows: Vec<&Record> = summary.iter().filter(of_first).collect();
    let of_two_pegs = |row: &&Record| of_first(row) && row["pegs_left"] == "2";
    let shares: Vec<&Record> = distribution.iter().filter(of_two_pegs).collect();
    let mut all = vec![
        ("wins", misses(&rows, "win", "exact_win_rate")),
        ("pegs", misses(&rows, "mean_pegs", "exact_mean_pegs")),
        ("share", misses(&shares, "share", "exact_probability")),
    ];
    for metric in ["win_rate", "mean_pegs"] {
        let of_metric = comparisons.iter().filter(|row| row["metric"] == metric);
        let rows: Vec<&Record> = of_metric.collect();
        all.push((metric, misses(&rows, "difference", "exact_difference")));
    }
    all
}

/// Each side should miss 2.5 %. This is four standard deviations more.
const MOST_TO_ONE_SIDE: f64 = 0.056;

#[test]
#[ignore = "takes seconds"]
fn every_interval_misses_about_one_seed_in_twenty() {
    let together =
        "--policy 'epsilon(0.1, max-next-moves)' --policy 'epsilon(0.12, max-next-moves)'";
    let apart = "--policy 'epsilon(0.05, maximize(moves + 0.1 * count(4)))' \
                 --policy 'epsilon(0.05, maximize(moves + 0.1 * count(6)))'";
    // The second has more games than there are groups.
    for (policies, games) in [(together, 1000), (apart, 2500)] {
        for (kind, [above, below]) in misses_of_each_kind(policies, games) {
            let context = format!("{kind} of {policies}: {above}, {below}");
            assert!(above.max(below) < MOST_TO_ONE_SIDE, "{context}");
            // Four standard deviations less than 5 %: the intervals are not too wide either.
            assert!(above + below > 0.006, "{context}");
        }
    }
}

#[test]
fn mirror_images_are_told_apart_only_by_chance() {
    let lab = Lab::new();
    let policies = [4, 6].map(|hole| format!("--policy 'maximize(moves + 0.1 * count({hole}))'"));
    let policies = policies.join(" ");
    lab.ok(&format!(
        "run {policies} --games 1000 --seed 1..{SEEDS} --no-charts --out o"
    ));
    let rows = lab.csv("o/comparisons.csv");
    assert!(rows.iter().all(|row| row["exact_verdict"] == "equal"));
    let is_false = |row: &&Record| row["metric"] == "mean_pegs" && row["verdict"] != "undecided";
    let share = rows.iter().filter(is_false).count() as f64 / SEEDS;
    // 5 %, to within four standard deviations.
    assert!((0.006..0.094).contains(&share), "{share}");
}

#[test]
fn intervals_hold_where_nearly_all_games_end_alike() {
    let rule = "prefer(moves, -corners, pairs, -spread, into(13))";
    for (policies, games) in [
        (
            "--policy 'epsilon(0.001, optimal)' --policy 'epsilon(0.002, optimal)'".to_string(),
            100,
        ),
        (
            format!("--policy 'epsilon(0.005, {rule})' --policy '{rule}'"),
            200,
        ),
    ] {
        for (kind, [above, below]) in misses_of_each_kind(&policies, games) {
            assert!(
                above.max(below) < MOST_TO_ONE_SIDE,
                "{kind} of {policies}: {above}, {below}"
            );
        }
    }
}

#[test]
fn a_difference_has_the_interval_of_its_pairs() {
    let lab = Lab::new();
    let texts = [
        "epsilon(0.1, max-next-moves)",
        "epsilon(0.12, max-next-moves)",
    ];
    let [first, second] = texts;
    lab.ok(&format!(
        "run --policy '{first}' --policy '{second}' --games 1000 --no-charts --out o"
    ));

    let problem = peglab::Problem::parse("triangle", "1", "any").unwrap();
    let [first, second] = texts.map(|text| peglab::parse_policy(text, &problem).unwrap());
    let limits = peglab::Limits::default();
    let pegs = |policy, index| {
        let game = peglab::sample_game(&problem, policy, 0, index, &limits).unwrap();
        game.end.pegs() as f64
    };
    let differences: Vec<f64> = (0..1000)
        .map(|index| pegs(&*second, index) - pegs(&*first, index))
        .collect();
    let mean = differences.iter().sum::<f64>() / 1000.0;
    let squares: f64 = differences.iter().map(|own| (own - mean).powi(2)).sum();
    let expected = 1.9623 * (squares / 999.0 / 1000.0).sqrt();

    let row = &lab.csv("o/comparisons.csv")[1];
    let found = number(row, "difference_high") - number(row, "difference");
    // A few odd games more may be granted.
    assert!(
        (0.999..1.05).contains(&(found / expected)),
        "{found} {expected}"
    );
}

#[test]
fn a_run_stops_at_the_first_round_number_that_is_precise_enough() {
    let lab = Lab::new();
    let run = "run --start 1,5 --no-charts";
    let ran = lab.ok(&format!("{run} --precision 20% --out o"));
    assert_has(&ran.out, &["Precision reached", "20 %"]);
    let widest = |folder: &str| {
        let rows = lab.csv(&format!("{folder}/summary.csv"));
        let can_win = rows
            .iter()
            .filter(|row| number(row, "exact_win_rate") > 0.0);
        let share = |row: &Record| {
            (number(row, "win_high") - number(row, "win_low")) / 2.0 / number(row, "win_rate")
        };
        can_win.map(share).fold(0.0, f64::max)
    };
    assert!(widest("o") <= 0.2);
    let games = number(&lab.csv("o/summary.csv")[0], "games");
    lab.ok(&format!("{run} --games {games} --out plain"));
    assert_eq!(lab.tables("o"), lab.tables("plain"));

    let stops = lab.csv("o/convergence.csv");
    let stops = stops.iter().map(|row| number(row, "games"));
    let fewer = stops.filter(|&stop| stop < games).fold(0.0, f64::max);
    let ran = lab.ok(&format!(
        "{run} --precision 20% --games {fewer} --out short"
    ));
    assert_has(&ran.out, &["not reached", "[random] on"]);
    assert!(widest("short") > 0.2);
    lab.ok("run short/experiment.toml --games 1e9 --resume --no-charts --out short");
    assert_eq!(lab.tables("short"), lab.tables("plain"));

    assert_has(
        &lab.ok(&format!("{run} --precision 20% --dry-run")).out,
        &["within 20 %", "55,513", "about 100,000 games"],
    );
    lab.refuses("run --precision 5% --shard 1/2", &["precision", "--games"]);
    lab.refuses("run --precision 5", &["such as 5%"]);
}

#[test]
fn position_class_gives_an_exact_win_rate_on_any_board() {
    let lab = Lab::new();
    let run = "run --board french --policy random --policy 'beam(1)' --exact never --no-charts";
    assert_has(
        &lab.ok(&format!("{run} --precision 5% --out o")).out,
        &["Precision reached"],
    );
    assert_eq!(
        column(&lab.csv("o/summary.csv"), "exact_win_rate"),
        ["0"; 2]
    );
    assert_eq!(
        column(&lab.csv("o/summary.csv"), "exact_mean_pegs"),
        [""; 2]
    );
    assert_eq!(
        column(&lab.csv("o/comparisons.csv"), "exact_verdict"),
        ["equal", ""]
    );
}
