//! `puzzles`.

use crate::lab::{Lab, assert_has, column, is_close, number};

#[test]
fn a_set_depends_on_its_seed_alone_and_agrees_with_enumerate() {
    let lab = Lab::new();
    let line = "puzzles --size 8..11 --count 10 --no-charts";
    lab.ok(&format!("{line} --threads 1 --out one"));
    lab.ok(&format!("{line} --seed 1 --out other"));
    lab.ok("puzzles one/experiment.toml --no-charts --threads 3 --out again");
    assert_eq!(lab.tables("one"), lab.tables("again"));
    assert_ne!(lab.tables("one"), lab.tables("other"));

    let puzzles = lab.csv("one/puzzles.csv");
    assert_eq!(column(&puzzles, "grade").concat(), "1122334455");
    let pegs = column(&puzzles, "pegs")[9];
    lab.ok(&format!(
        "enumerate --pegs {pegs} --wins-only --no-charts --out counted"
    ));
    let counted = &lab.csv("counted/wins.csv")[0];
    assert_eq!(counted["start"], puzzles[9]["start"]);
    for figure in ["wins", "random_probability"] {
        assert!(is_close(
            number(counted, figure),
            number(&puzzles[9], figure)
        ));
    }
}

#[test]
fn a_short_set_is_whole_and_has_its_sheets() {
    let lab = Lab::new();
    let ran = lab.ok("puzzles --board line4 --size 2..3 --out o");
    assert_has(&ran.out, &["only 3 puzzles", "50 asked for"]);
    assert_has(&lab.read("o/puzzles.svg"), &["No. 3", "par 2"]);
    assert_eq!(
        lab.read("o/solutions.svg")
            .matches("class=\"arrow\"")
            .count(),
        4
    );
    assert_has(&lab.read("o/report.md"), &["puzzles.png", "solutions.png"]);
    assert!(lab.path("o/solutions.png").is_file());
    lab.refuses("plot o", &["peglab puzzles"]);

    let ran = lab.exits(1, "puzzles --board line5 --size 4 --out none");
    assert_has(&ran.out, &["No puzzle"]);
}

#[test]
fn bad_orders_are_refused() {
    let lab = Lab::new();
    lab.refuses("puzzles --size 15", &["15 pegs", "2..14"]);
    lab.refuses("puzzles --size 1", &["size"]);
    lab.refuses("puzzles --count 10001", &["count"]);
    lab.refuses("puzzles --goal all --count 1000", &["15,000"]);
    lab.refuses("puzzles --seed 1..2", &["one seed"]);
}
