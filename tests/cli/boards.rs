//! Boards of every kind, in every command.

use crate::lab::{Lab, assert_has, column};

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
