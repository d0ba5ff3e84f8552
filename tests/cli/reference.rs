//! The reference tables and the published figures.

use std::collections::{BTreeMap, BTreeSet};

use peglab::{Limits, Problem, odds, parse_policy};

use crate::lab::{
    Lab, Record, assert_agree, assert_has, column, csv, is_close, number, repository,
};

fn reference(name: &str) -> Vec<Record> {
    csv(&repository(&format!("tests/reference/{name}.csv")))
}

fn total(records: &[Record], name: &str) -> u128 {
    column(records, name)
        .iter()
        .map(|cell| cell.parse::<u128>().unwrap())
        .sum()
}

fn check_odds(board: &str, table: &str) {
    let mut rows: BTreeMap<(String, String), BTreeMap<usize, f64>> = BTreeMap::new();
    for line in reference(table) {
        let key = (
            line.get("start")
                .map_or("centre", String::as_str)
                .to_string(),
            line["spec"].clone(),
        );
        rows.entry(key).or_default().insert(
            number(&line, "pegs_left") as usize,
            number(&line, "probability"),
        );
    }
    for ((start, spec), expected) in rows {
        let problem = Problem::parse(board, &start, "any").unwrap();
        let found = odds(
            &problem,
            &*parse_policy(&spec, &problem).unwrap(),
            &Limits::default(),
        )
        .unwrap();
        for pegs in 0..40 {
            assert!(
                is_close(
                    found.pegs_left(pegs),
                    expected.get(&pegs).copied().unwrap_or(0.0)
                ),
                "{spec} from {start}: {pegs} pegs"
            );
        }
    }
}

#[test]
fn exact_odds_on_the_triangle_are_the_reference() {
    check_odds("triangle", "triangle-odds");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build")]
fn exact_odds_on_the_english_board_are_the_reference() {
    check_odds("english", "english-odds");
    let lab = Lab::new();
    lab.ok("run --board english --policy 'switch(1..31)' --games 0 --no-charts --out o");
    let found = lab.csv("o/summary.csv");
    let expected = reference("english-switch");
    assert_eq!(column(&found, "param_at"), column(&expected, "at"));
    assert!(found.iter().zip(&expected).all(|(a, b)| is_close(
        number(a, "exact_win_rate"),
        number(b, "win_after_max_next_moves")
    )));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build")]
fn simulated_games_fit_the_exact_odds_for_every_family() {
    let mut specs: BTreeSet<String> = reference("triangle-odds")
        .into_iter()
        .map(|line| line["spec"].clone())
        .collect();
    specs.insert("maximize(purges + chain - spread / 10 - isolated + pairs * over(5))".into());
    let lab = Lab::new();
    let policies: String = specs
        .iter()
        .map(|spec| format!(" --policy '{spec}'"))
        .collect();
    let ran = lab.ok(&format!(
        "run --start 1,2,4,5 --no-charts --out o {policies}"
    ));
    let rows = lab.csv("o/summary.csv");
    assert_eq!(rows.len(), 4 * specs.len());
    assert!(
        rows.iter()
            .all(|row| number(row, "fit_p") * rows.len() as f64 > 0.001)
            && !ran.err.contains("WARNING")
    );
}

#[test]
fn butlers_and_keltchs_tables_are_reproduced() {
    let lab = Lab::new();
    let ran = lab.ok("enumerate --start all --no-charts --out all");
    assert_agree(&lab.csv("all/starts.csv"), &reference("triangle-starts"));
    assert_has(&ran.out, &["7,335,390 games"]);
    assert_has(&lab.read("all/report.md"), &["3069653093/1778112000000"]);
    lab.ok("enumerate --start distinct --no-charts --out some");
    let moves = lab.csv("some/moves.csv");
    assert_agree(&moves, &reference("triangle-moves"));
    let eleventh = moves
        .iter()
        .find(|line| line["start"] == "5" && line["move"] == "11")
        .unwrap();
    assert_eq!(eleventh["positions_up_to_symmetry"], "26");
    let finishes = lab.csv("some/finishes.csv");
    let wins = |start: &str, hole: &str| {
        &finishes
            .iter()
            .find(|line| line["start"] == start && line["hole"] == hole)
            .unwrap()["wins"]
    };
    assert_eq!([wins("5", "13"), wins("4", "9")], ["1550", "1550"]);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build")]
fn the_english_central_game_has_its_published_counts() {
    let lab = Lab::new();
    lab.ok("enumerate --board english --no-charts --out any");
    let moves = lab.csv("any/moves.csv");
    let starts = lab.csv("any/starts.csv");
    assert_agree(&moves, &reference("english-moves"));
    // Butler; OEIS A335656, A112737, A351286 and A112738.
    assert_eq!(total(&starts, "games"), 577_116_156_815_309_849_672);
    assert_eq!(
        [
            total(&moves, "positions"),
            total(&moves, "positions_up_to_symmetry")
        ],
        [187_636_299, 23_475_688]
    );
    assert_eq!(
        [total(&starts, "wins"), 2 * total(&starts, "wins_at_start")],
        [81_723_294_080_159_936; 2]
    );
    lab.ok("enumerate --board english --goal centre --no-charts --out centre");
    assert_eq!(
        total(&lab.csv("centre/moves.csv"), "winnable_positions"),
        13_428_122
    );
    // Bergholt and Beasley.
    assert_has(
        &lab.ok("solve --board english --goal centre --fewest-chains")
            .out,
        &["18 chains"],
    );
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build")]
fn the_french_centre_has_bells_counts() {
    let lab = Lab::new();
    lab.ok("enumerate --board french --memory 4G --no-charts --out o");
    let moves = lab.csv("o/moves.csv");
    assert_eq!(total(&moves, "positions_up_to_symmetry"), 374_349_517);
    assert_eq!(
        moves
            .iter()
            .map(|line| number(line, "positions_up_to_symmetry") as u64)
            .max(),
        Some(53_371_113)
    );
    assert_eq!(moves.last().unwrap()["pegs"], "2");
}

#[test]
#[ignore = "takes seconds"]
fn small_triangles_have_their_published_figures() {
    // OEIS A127500 and A130516.
    for (side, fewest_chains, pairs) in [(4, 5, 1), (5, 9, 12), (6, 9, 29)] {
        let lab = Lab::new();
        let solved = lab
            .command(&format!(
                "solve --board triangle{side} --start distinct --fewest-chains"
            ))
            .output()
            .unwrap();
        let text = String::from_utf8(solved.stdout).unwrap();
        let chains = text.lines().filter_map(|line| {
            line.split_once(" chains,")?
                .0
                .rsplit(' ')
                .next()?
                .parse::<u32>()
                .ok()
        });
        assert_eq!(chains.min(), Some(fewest_chains));

        lab.ok(&format!(
            "enumerate --board triangle{side} --start distinct --no-charts --out o"
        ));
        let holes: Vec<[usize; 3]> = (0..side)
            .flat_map(|row| (0..=row).map(move |place| [place, row - place, side - 1 - row]))
            .collect();
        let mut distinct = BTreeSet::new();
        for line in lab
            .csv("o/finishes.csv")
            .iter()
            .filter(|line| line["wins"] != "0")
        {
            // A symmetry permutes the distances to the three sides, of both holes alike.
            let [start, finish] =
                ["start", "hole"].map(|name| holes[number(line, name) as usize - 1]);
            let mut pair = [0, 1, 2].map(|axis| (start[axis], finish[axis]));
            pair.sort();
            distinct.insert(pair);
        }
        assert_eq!(distinct.len(), pairs);
    }
}

#[test]
fn max_next_moves_loses_from_hole_5_at_moves_5_to_7() {
    let lab = Lab::new();
    let ran = lab.ok("explain --start 5 --policy max-next-moves --out o");
    let lines = lab.csv("o/by-move.csv");
    let lost: Vec<f64> = lines
        .iter()
        .map(|line| number(line, "thrown_away"))
        .collect();
    assert_eq!(
        lost[..9],
        [0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 0.1875, 0.3125, 0.0]
    );
    assert_eq!(
        [4, 5, 7].map(|made| number(&lines[made], "still_winnable")),
        [1.0, 0.5, 0.0]
    );
    assert_has(&ran.out, &["At move 5", "keeps it", "loses it"]);
    assert!(lab.path("o/by-move.png").exists());
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build")]
fn a_beam_of_200_wins_nine_english_games_in_ten() {
    let problem = Problem::parse("english", "centre", "any").unwrap();
    assert!(
        peglab::play(
            &problem,
            &*parse_policy("beam(200)", &problem).unwrap(),
            1000,
            0
        )
        .unwrap()
        .wins()
            >= 900
    );
}
