//! Holes and moves as the field writes them, and the pipe from `solve`.

use serde_json::{Value, json};

use crate::lab::{Lab, assert_has, finish};

fn first_object(text: &str) -> Value {
    serde_json::from_str(text.lines().next().unwrap()).unwrap()
}

#[test]
fn moves_are_read_as_they_were_meant_and_a_choice_is_told() {
    let lab = Lab::new();
    for (line, moves, notice) in [
        (
            "'Jump 6 to 1. Jump 13 to 6.'",
            json!([[6, 3, 1], [13, 9, 6]]),
            "",
        ),
        ("'6 over 3, 13 over 9'", json!([[6, 3, 1], [13, 9, 6]]), ""),
        (
            "--board english '(-2,0)R, (1,0)L'",
            json!([[15, 16, 17], [18, 17, 16]]),
            "x-y",
        ),
        (
            "--board english --notation x-y --start=-1,-1 '(1,-1)L'",
            json!([[25, 24, 23]]),
            "",
        ),
        (
            "--board english '(4,2) -> (4,4)'",
            json!([[15, 16, 17]]),
            "row-column",
        ),
        (
            "--board english --notation column-row '(4,2) -> (4,4)'",
            json!([[5, 10, 17]]),
            "",
        ),
        (
            "--board english '(2,4) down'",
            json!([[5, 10, 17]]),
            "d2-d4",
        ),
        ("--board english ox", json!([[15, 16, 17]]), "letters"),
        (
            "--notation from-0 --start 4 '13-4 1-8'",
            json!([[14, 9, 5], [2, 5, 9]]),
            "",
        ),
    ] {
        let ran = lab.ok(&format!("replay --json {line}"));
        assert_eq!(first_object(&ran.out)["moves"], moves, "{line}");
        assert_eq!(ran.err.is_empty(), notice.is_empty(), "{line}: {}", ran.err);
        assert_has(&ran.err, &[notice]);
    }
    lab.refuses("replay '6-1 13-6 undo'", &["`undo`", "MOVES:1:10"]);
    for start in [4, 5] {
        lab.refuses(
            &format!("replay --start {start} '13-4 1-8'"),
            &["--notation from-0", "14->5", "written 4"],
        );
    }
}

#[test]
fn a_notation_holds_for_starts_goals_and_policies_and_is_kept_with_the_results() {
    let lab = Lab::new();
    lab.refuses("run --start '[[3,2]]'", &["--notation"]);
    lab.write("e.toml", "start = [[3, 2]]\ngoal = [0, 0]\nnotation = 'row-column-0'\npolicies = ['maximize(into(21))']");
    let flags =
        "--start '[[3,2]]' --goal '(0,0)' --notation row-column-0 --policy 'maximize(into(21))'";
    for source in ["e.toml", flags, "o/experiment.toml"] {
        lab.ok(&format!("run {source} --games 10 --no-charts --out o"));
        let row = lab.csv("o/summary.csv").remove(0);
        assert_eq!(
            [&row["start"], &row["goal"], &row["spec"]],
            ["9", "1", "maximize(score = into(5))"]
        );
    }
    lab.refuses(
        "solve --notation row-column --start '(9,9)'",
        &["no hole", "row-column"],
    );
    lab.refuses(
        "solve --notation letters --start a",
        &["English and French"],
    );
    lab.refuses("solve --notation rows", &["row-column"]);
}

#[test]
fn the_names_of_a_hexagon_come_with_a_warning() {
    let lab = Lab::new();
    let line = "solve --board hexagon19 --pegs b2,c3 --goal d4";
    assert_has(&lab.exits(1, line).err, &["d4 is hole 16", "slanted"]);
    let ran = lab.ok(&format!("{line} --notation slanted"));
    assert!(ran.out.contains("5->15") && ran.err.is_empty());
}

#[test]
fn the_puzzle_travels_through_a_pipe_from_every_form_of_solve() {
    let lab = Lab::new();
    lab.write(
        "english.toml",
        "lattice = 'triangular'\ndrawing = '''\no\n. o\no o o\no o o o\n'''",
    );
    for (puzzle, won) in [
        ("--start 5", true),
        ("--start 4 --goal 9 --fewest-chains", true),
        ("--start 5 --shortest-game", false),
        ("--start 5 --goal 5 --fewest-pegs", false),
        ("--start 1 --goal 13 6-1 13-6", true),
        ("--pegs 2,4,8", true),
        ("--pegs 2", true),
        ("--start 5 --goal '10 pegs'", true),
        ("--board line4 --start 3 --goal 3+4", true),
        ("--board english.toml", true),
    ] {
        let answer = lab.ok(&format!("solve {puzzle} --json")).out;
        for solved in [lab.ok(&format!("solve {puzzle}")).out, answer.clone()] {
            let replayed = first_object(&finish(lab.command("replay --json -"), 0, &solved).out);
            for key in ["board", "start", "goal", "moves"] {
                assert_eq!(replayed[key], first_object(&answer)[key], "{solved}");
            }
            assert_eq!(replayed["won"], won, "{solved}");
        }
    }
    let several = lab.ok("solve --start distinct").out;
    assert_eq!(
        finish(lab.command("replay --json -"), 0, &several)
            .out
            .lines()
            .count(),
        4
    );
    let chosen = finish(lab.command("replay --json --start 4 -"), 0, &several).out;
    assert_eq!(first_object(&chosen)["start"], "4");
    let none = lab.exits(1, "solve --board french").out;
    assert_has(&finish(lab.command("replay -"), 1, &none).err, &["no game"]);
}
