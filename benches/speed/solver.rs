//! The solver on the puzzles of the literature.

use serde_json::Value;

use crate::harness::{Bench, Measured, assert_close, best_of, measure, numbers};

fn objects(run: &Measured) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).expect("it is JSON");
    run.output.lines().map(parse).collect()
}

fn wins(run: &Measured) -> Vec<Value> {
    let mut answers = objects(run);
    answers.retain(|answer| answer["result"] == "win");
    answers
}

fn chains(answers: &[Value]) -> impl Iterator<Item = u64> {
    answers
        .iter()
        .filter_map(|answer| answer["chains"].as_u64())
}

fn report(what: &str, run: &Measured) {
    println!("{what}: {:.2} s, {:.0} MB", run.seconds, run.megabytes);
}

/// The counts are from OEIS A130516, and from Barker and Korf.
pub fn pairs(bench: &Bench) {
    for (board, solvable) in [
        ("triangle", 12),
        ("english", 21),
        ("french", 10),
        ("diamond", 4),
        ("triangle8", 80),
    ] {
        let line = format!("solve --board {board} --start distinct --goal all --json");
        let run = best_of(1, bench.peglab(&line));
        assert_eq!(wins(&run).len(), solvable);
        report(&format!("every pair of {board}"), &run);
    }
}

/// The counts are from OEIS A130516.
pub fn large_pairs(bench: &Bench) {
    for (board, solvable) in [("triangle11", 260), ("triangle12", 356)] {
        let line = format!("solve --board {board} --start distinct --goal all --json");
        let run = best_of(1, bench.peglab(&line));
        assert_eq!(wins(&run).len(), solvable);
        report(&format!("every pair of {board}"), &run);
    }
}

pub fn fewest_chains(bench: &Bench) {
    for (board, solvable) in [("english", 21), ("french", 10), ("diamond", 4)] {
        let line =
            format!("solve --board {board} --start distinct --goal all --fewest-chains --json");
        let run = best_of(1, bench.peglab(&line));
        let wins = wins(&run);
        assert_eq!(wins.len(), solvable);
        assert!(wins.iter().all(|win| win["chains"] == win["lower_bound"]));
        if board == "english" {
            // Bergholt's central game is the last.
            assert_eq!(chains(&wins).last(), Some(18));
        }
        report(
            &format!("{board}, {:?}", chains(&wins).collect::<Vec<_>>()),
            &run,
        );
    }
}

/// The fewest over all starts are from OEIS A127500.
pub fn triangles(bench: &Bench) {
    for (side, fewest) in [(7, 12), (8, 13)] {
        let line = format!("solve --board triangle{side} --start distinct --fewest-chains --json");
        let run = measure(&mut bench.peglab(&line));
        let wins = wins(&run);
        assert!(wins.iter().all(|win| win["chains"] == win["lower_bound"]));
        assert_eq!(chains(&wins).min(), Some(fewest));
        report(&format!("triangle{side}, {fewest} chains"), &run);
    }
}

/// Boards too large for a proof. The published lengths are from Bell, and from the V3R1T4S project.
pub fn long_chains(bench: &Bench) {
    for (board, start, goal, published) in [
        ("wiegleb", "centre", "centre", 22),
        ("triangle9", "a2", "i9", 16),
        ("triangle10", "a3", "c6", 18),
        ("triangle11", "a2", "j11", 22),
        ("9x9", "centre", "centre", 31),
    ] {
        let puzzle = format!("--board {board} --start {start} --goal {goal}");
        let line = format!("solve {puzzle} --fewest-chains --time 120 --json");
        let run = measure(&mut bench.peglab(&line));
        let win = wins(&run).pop().expect("it is won");
        let (chains, lower) = (&win["chains"], &win["lower_bound"]);
        assert!(lower.as_u64().is_some_and(|lower| lower <= published));
        let what = format!("{board}, {lower} to {chains} chains, against {published} published");
        report(&what, &run);
    }
}

/// Positions from the first moves of random games, where a verdict is hardest.
pub fn hints(bench: &Bench) {
    let mut seconds = Vec::new();
    for (seed, problem) in [
        "--goal any",
        "--goal centre",
        "--start d1 --goal d1",
        "--start c2",
    ]
    .iter()
    .enumerate()
    {
        let problem = format!("--board english {problem} --json");
        let line = format!("replay {problem} --policy random --seed {seed} --game 1");
        let game = objects(&best_of(1, bench.peglab(&line))).remove(0);
        let moves = game["moves"].as_array().expect("there are moves");
        let mut played = String::new();
        for jump in &moves[..14] {
            let hint = best_of(1, bench.peglab(&format!("hint {problem} {played}")));
            let solved =
                measure(&mut bench.peglab(&format!("solve {problem} --fewest-pegs {played}")));
            let best = &objects(&hint)[0]["moves"][0];
            let answer = objects(&solved).remove(0);
            assert_eq!(best["wins"], answer["result"] == "win");
            assert_eq!(best["fewest_pegs"], answer["pegs_left"]);
            seconds.push(hint.seconds);
            played += &format!(" {}-{}", jump[0], jump[2]);
        }
    }
    seconds.sort_by(f64::total_cmp);
    let count = seconds.len();
    println!(
        "{count} hints: the median takes {:.2} s, the slowest {:.2} s",
        seconds[count / 2],
        seconds[count - 1]
    );
}

pub fn wins_only(bench: &Bench) {
    let line = "enumerate --board english --goal centre --no-charts --out o";
    let full = best_of(2, bench.peglab(line));
    let winnable: f64 = numbers(&bench.result("moves.csv"), "winnable_positions")
        .iter()
        .sum();
    let quick = best_of(5, bench.peglab(&format!("{line} --wins-only")));
    let row = bench.result("wins.csv");
    // OEIS A351286 and A112738.
    assert_eq!(row[0]["wins"], "40861647040079968");
    assert_close(&numbers(&row, "winnable_positions"), &[winnable]);
    report("enumerate", &full);
    report(
        &format!("--wins-only, {:.1}x as fast", full.seconds / quick.seconds),
        &quick,
    );
}
