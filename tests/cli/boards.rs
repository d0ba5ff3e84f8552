//! Boards of every kind, in every command.

use crate::lab::{Lab, assert_has, column, finish};

#[test]
fn a_drawn_triangle_gives_the_results_of_the_built_in_one() {
    let lab = Lab::new();
    let drawing = "        x\n       x x\n      x _ x\n     x x x x\n    x x x x x\n";
    lab.write(
        "t.toml",
        format!(
            "Name = 'triangle5'\nlattice = 'Triangular'\npeg = 'x'\nempty = '_'\ndrawing = '''\n{drawing}'''"
        ),
    );
    lab.ok("run keltch --board t.toml --games 1000 --no-charts --out drawn");
    lab.ok("run keltch --games 1000 --no-charts --out named");
    assert_eq!(lab.tables("drawn"), lab.tables("named"));
}

#[test]
fn every_command_takes_a_board_file_of_every_lattice() {
    let lab = Lab::new();
    for (lattice, moves) in [("square", "2"), ("triangular", "3"), ("diagonal", "3")] {
        lab.write(
            "b.toml",
            format!("lattice = '{lattice}'\ndrawing = '''\n.ooo\noooo\noooo\n'''"),
        );
        lab.ok("enumerate --board b.toml --no-charts --out o");
        assert_eq!(lab.csv("o/moves.csv")[1]["positions"], moves);
        for command in [
            "run --games 100",
            "explain --policy random",
            "train --games 2 --learners 1",
        ] {
            assert_has(
                &lab.ok(&format!("{command} --board b.toml --no-charts --out o"))
                    .out,
                &["b from hole 1"],
            );
        }
        assert_has(&lab.ok("hint --board b.toml").out, &["3->1"]);
        assert_has(
            &lab.ok("replay --board b.toml c1-a1").out,
            &["10 pegs left"],
        );
        assert_has(&lab.ok("solve --board b.toml --shortest-game").out, &["->"]);
        assert_has(
            &lab.ok("list boards b.toml").out,
            &["12 holes", lattice, "d3"],
        );
    }
}

#[test]
fn the_start_is_the_centre_if_there_is_one() {
    let lab = Lab::new();
    lab.ok("run --board triangle --board english --board european --board hexagon19 --board 6x6 --policy random --games 1 --exact never --no-charts --out o");
    let rows = lab.csv("o/summary.csv");
    assert_eq!(
        column(&rows, "board"),
        ["triangle5", "english", "french", "hexagon19", "6x6"]
    );
    assert_eq!(column(&rows, "start"), ["1", "17", "19", "10", "1"]);
}

#[test]
fn a_game_may_be_over_before_it_begins() {
    let lab = Lab::new();
    for (pegs, wins) in [("4", "100"), ("1,15", "0")] {
        lab.ok(&format!("run keltch --pegs {pegs} --games 100 --policy random --policy optimal --policy 'softmax(moves)' --out o"));
        assert_eq!(column(&lab.csv("o/summary.csv"), "wins"), [wins; 3]);
        assert_eq!(column(&lab.csv("o/starts.csv"), "games"), ["1"]);
    }
}

const CROSS: &str = "##ooo##\n##ooo##\nooooooo\nooo.ooo\nooooooo\n##ooo##\n##ooo##";

fn in_marks(drawing: &str, marks: &str) -> String {
    let marks: Vec<char> = marks.chars().collect();
    let replaced = |own: char| "o.#".find(own).map_or(own, |index| marks[index]);
    drawing.chars().map(replaced).collect()
}

/// Each board file that a `refusal` describes, given the file's `keys` and its `drawing`: bare, and as TOML.
fn files_after(refusal: &str, keys: &str, drawing: &str) -> Vec<[String; 2]> {
    let mut files = Vec::new();
    let choices = refusal.split("\n\nFor ").skip(1);
    for choice in choices.filter(|choice| !choice.starts_with("several")) {
        let (before, rows) = choice
            .split_once("draw it so:\n")
            .unwrap_or((choice, drawing));
        let lines = before.lines().filter(|line| line.contains(" = "));
        let keys = lines.fold(keys.to_string(), |keys, line| keys + "\n" + line);
        files.push([
            format!("{keys}\n{rows}"),
            format!("{keys}\ndrawing = '''\n{rows}'''"),
        ]);
    }
    files
}

/// The lattice and the drawing of the start, as peglab has read `file`.
fn as_read(lab: &Lab, file: &str) -> String {
    lab.write("b.txt", file);
    let ran = lab.ok("replay --board b.txt --policy random --game 1 --json");
    assert_eq!(ran.err, "");
    let game: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    let [lattice, drawing] = ["lattice", "drawing"].map(|key| game[key].as_str().unwrap());
    format!("{lattice} {}", drawing.trim_end().replace('\n', "/"))
}

#[test]
#[ignore = "takes seconds"]
fn the_suggested_keys_give_the_board_that_was_meant() {
    let lab = Lab::new();
    let labelled = "  1 2 3 4\n1 # o o #\n2 o o . o\n3 o o o o\n4 # o o #";
    let triangle = ".####\noo###\nooo##\noooo#\nooooo";
    for plain in [CROSS, labelled, triangle] {
        let meant = as_read(&lab, &format!("none = ['#']\nlattice = 'square'\n{plain}"));
        for marks in [
            "XO ", "102", "120", "Xo.", "*_#", "●○ ", "+- ", "#. ", "o.#",
        ] {
            let drawing = in_marks(plain, marks);
            lab.write("b.txt", &drawing);
            let refusal = lab.exits(2, "hint --board b.txt").err;
            let [bare, _] = files_after(&refusal, "", &drawing).pop().expect(&refusal);
            assert_eq!(as_read(&lab, &bare), meant, "{bare}");
        }
    }
}

#[test]
fn an_unknown_mark_brings_the_keys_to_add() {
    let lab = Lab::new();
    let drawing = "drawing = '''\n#o#\n#o#\no..\n'''";
    lab.write("b.toml", drawing);
    lab.refuses("solve --board b.toml", &["drawing:\nnone = \"#\"\n"]);
    lab.write("b.toml", format!("none = \"#\"\n{drawing}"));
    assert_has(&lab.ok("solve --board b.toml").out, &["1->4, 3->5"]);
    lab.write("b.toml", format!("none = \"#.\"\n{drawing}"));
    lab.refuses("solve --board b.toml", &["both a hole and no hole"]);
}

#[test]
fn a_board_may_be_bare_labelled_or_a_game_id() {
    let lab = Lab::new();
    lab.write("bare.txt", "oo.o\n");
    lab.write("axes.toml", "drawing = '''\n  1 2 3 4\n1 o o . o\n'''");
    for board in ["bare.txt", "axes.toml", "4x1:PPHP", "5x1cross:OPPHP", "-"] {
        let ran = finish(lab.command(&format!("solve --board {board}")), 0, "oo.o");
        assert_has(&ran.out, &["1->3, 4->2"]);
        assert_eq!(ran.err, "");
    }
    lab.refuses("replay --board - -", &["both come from standard input"]);
    lab.refuses("solve --board 7x7cross#123", &["random seed"]);
    lab.refuses("solve --board 4x2:PPHP", &["needs 8 letters"]);
    for broken in ["drawing = oo.o", "drawing: 'oo.o'", "[board\noo.o"] {
        lab.write("b.toml", broken);
        lab.refuses("solve --board b.toml", &["not valid TOML"]);
    }
}

#[test]
fn a_game_id_is_saved_with_its_experiment() {
    let lab = Lab::new();
    lab.write("e.toml", "board = ['4x1:PPHP', '4x1:HPPP']\ngames = 10");
    lab.ok("run e.toml --no-charts --out first");
    lab.ok("run first/experiment.toml --no-charts --out again");
    assert_eq!(lab.tables("first"), lab.tables("again"));
}

#[test]
fn a_drawing_with_several_readings_is_refused_and_each_can_be_had() {
    let lab = Lab::new();
    let cases: [(&str, &str, &[&str]); 12] = [
        (
            "",
            "o\n. o\no o o",
            &["triangular   o/ . o/o o o", "square o/. o/o o o"],
        ),
        ("", "  o\n . o\no o o", &["triangular   o/ . o/o o o"]),
        (
            "lattice = 'triangular'",
            "o.o\noo\no",
            &["triangular o . o/ o o/  o", "triangular   o . o/ o o/o"],
        ),
        (
            "lattice = 'triangular'",
            "oo\no.o\noo",
            &["triangular  o o/o . o/ o o", "triangular   o o/ o . o/o o"],
        ),
        (
            "",
            ".ooo.\noo.oo\n.ooo.",
            &[
                "square   o o o/o o . o o/  o o o",
                "square . o o o ./o o . o o/. o o o .",
            ],
        ),
        (
            "lattice = 'triangular'",
            "....\noo..\nooo.\noooo",
            &[
                "triangular    ./  o o/ o o o/o o o o",
                "triangular    . . . ./  o o . ./ o o o ./o o o o",
            ],
        ),
        (
            "",
            "...o...\n....o..\n.o.o.o.\no.o.o.o",
            &[
                "triangular    o/  . o/ o o o/o o o o",
                "square . . . o . . ./. . . . o . ./. o . o . o ./o . o . o . o",
            ],
        ),
        (
            "",
            "oo.o\n\n.oo",
            &["square o o . o//. o o", "square o o . o/. o o"],
        ),
        ("", ". o . .", &["square o . o o", "square . o . ."]),
        ("", "o o   o", &["square o o . o", "square . o   o"]),
        ("", "o   o   .", &["square o o .", "square o   o   ."]),
        ("", "-1 0 −1\n1 1 0", &["square   ./o o ."]),
    ];
    for (keys, drawing, meant) in cases {
        lab.write("b.txt", format!("{keys}\n{drawing}"));
        let refusal = lab.exits(2, "solve --board b.txt").err;
        let files = files_after(&refusal, keys, drawing);
        assert_eq!(files.len(), meant.len(), "{refusal}");
        for (forms, meant) in files.iter().zip(meant) {
            for file in forms {
                assert_eq!(as_read(&lab, file), *meant, "{file}");
            }
        }
    }
    lab.write("b.txt", format!("{0}\n\n{0}", in_marks(CROSS, "o. ")));
    lab.refuses("solve --board b.txt", &["several puzzles", "--puzzles"]);
}

#[test]
fn a_start_settles_what_the_pegs_of_a_drawing_mean() {
    let lab = Lab::new();
    lab.write("ring.txt", "ooo\no o\nooo");
    lab.refuses("hint --board ring.txt", &["more than one way"]);
    assert_eq!(lab.ok("hint --board ring.txt --start 1").err, "");
    assert_has(&lab.ok("list boards ring.txt").out, &["8 holes"]);
}

#[test]
fn a_record_keeps_its_board_whatever_that_looks_like() {
    let lab = Lab::new();
    for (keys, drawing) in [
        ("none = ' '", ". o o o .\no o . o o\n. o o o ."),
        ("none = ' '", "o o . o\n\n. o o"),
        ("none = ' '", "o   o   ."),
        ("none = ' '", "o o   o"),
        ("peg = 'o'", ". o . ."),
    ] {
        lab.write("b.txt", format!("{keys}\n{drawing}"));
        lab.ok("run --board b.txt --games 10 --no-charts --out first");
        let record = lab.read("first/experiment.toml");
        assert!(
            record.contains(drawing) && !record.contains("none"),
            "{record}"
        );
        lab.ok("run first/experiment.toml --no-charts --out again");
        assert_eq!(lab.tables("first"), lab.tables("again"));
    }
}

#[test]
fn a_full_board_is_a_position_with_no_move() {
    let lab = Lab::new();
    let full = "--board line6 --pegs 1,2,3,4,5,6";
    let hint = lab.ok(&format!("hint {full} --policy random"));
    assert_has(&hint.out, &["6 pegs left, and no legal move"]);
    for flags in ["", "--fewest-chains", "--json", "--goal 1+2", "--goal all"] {
        assert_eq!(lab.exits(1, &format!("solve {full} {flags}")).err, "");
    }
    lab.ok(&format!("solve {full} --goal '6 pegs'"));
    lab.refuses(&format!("run {full}"), &["one empty hole"]);
}
