//! `--puzzles`.

use crate::lab::{Lab, assert_has, column, finish, is_close, number};

const GRADED: &str = "board,start,goal,pegs,grade\n\
                      3x4,,any,1+2+4,1\n3x4,,any,2+3+5+8,2\n3x4,,any,1+2+6+7+8,2\n";
const RUN: &str = "run --games 0 --no-charts";

#[test]
fn the_figures_by_grade_are_the_means_of_the_puzzles_run_alone() {
    let lab = Lab::new();
    lab.write("p.csv", GRADED);
    let ran = lab.ok(&format!("{RUN} --puzzles p.csv --out set"));
    assert_has(&ran.out, &["3 puzzles on 3x4", "grade 1", "grade 2"]);
    assert!(ran.out.lines().count() < 20, "{}", ran.out);

    let alone = "board = '3x4'\npegs = ['1,2,4', '2,3,5,8', '1,2,6,7,8']";
    lab.write("alone.toml", alone);
    lab.ok(&format!("{RUN} alone.toml --out alone"));
    assert_eq!(lab.read("set/summary.csv"), lab.read("alone/summary.csv"));
    let summary = lab.csv("alone/summary.csv");
    let set = lab.csv("set/set.csv");
    assert_eq!(column(&set, "grade"), ["", "1", "2", "", "1", "2"]);
    assert_eq!(column(&set, "puzzles")[..3], ["3", "1", "2"]);
    let [one, two, three] = [0, 2, 4].map(|row| number(&summary[row], "exact_mean_pegs"));
    let means = [(one + two + three) / 3.0, one, (two + three) / 2.0];
    for (row, mean) in set.iter().zip(means) {
        assert!(is_close(number(row, "mean_pegs"), mean));
    }

    lab.ok("estimate --puzzles p.csv --no-charts --out walks");
    for (walked, exact) in lab.csv("walks/set.csv").iter().zip(&set) {
        for name in ["mean_win_rate", "mean_win_low", "mean_win_high"] {
            assert!(is_close(
                number(walked, name),
                number(exact, "mean_win_rate")
            ));
        }
    }
}

#[test]
fn the_record_runs_shards_and_plots_without_the_file() {
    let lab = Lab::new();
    lab.write("p.csv", "pegs,grade\n0+1+3,1\n1+2+4+7,2\n");
    lab.ok("run --puzzles p.csv --board 3x4 --notation from-0 --games 50 --exact never --no-charts --out a");
    let (set, rows) = (lab.csv("a/set.csv"), lab.csv("a/summary.csv"));
    let high = (number(&rows[0], "win_high") + number(&rows[2], "win_high")) / 2.0;
    assert!(is_close(number(&set[0], "mean_win_high"), high));
    std::fs::remove_file(lab.path("p.csv")).unwrap();
    for shard in ["1/2", "2/2"] {
        lab.ok(&format!("run a/experiment.toml --shard {shard} --out b"));
    }
    lab.ok("merge b --no-charts --out b");
    assert_eq!(lab.tables("a"), lab.tables("b"));
    assert_eq!(lab.read("a/experiment.toml"), lab.read("b/experiment.toml"));
    assert_has(&lab.ok("plot a").out, &["Drew set.png in"]);
    assert_has(&lab.read("a/set.svg"), &["2 puzzles on 3x4", "grade 2"]);
}

#[test]
fn every_form_of_a_file_gives_the_same_puzzles() {
    let lab = Lab::new();
    let solved = |flags: &str| lab.ok(&format!("solve --json {flags}")).out;
    let expected = solved("--pegs 1,2 --pegs 4,5,10");
    assert_eq!(expected.lines().count(), 2);
    let drawings = "    o\n   o .\n  . . .\n . . . .\n. . . . .\n\n\n\
                    .\n..\noo.\n...o\n.....\n";
    let texts = [
        "pegs\n1,2\n4,5,10\n",
        "\u{feff}sep=;\r\nNote;Pegs;Goal\r\n;;\r\nx;=1+2;Any\r\n;\"+4+5+10\";\r\n",
        "pegs\tboard\n1 2\ttriangle\npegs\tboard\n'4+5+10\tTriangle5\n2+1\ttriangle\n",
        drawings,
    ];
    for text in texts {
        lab.write("p.txt", text);
        assert_eq!(solved("--puzzles p.txt"), expected, "{text}");
    }
}

#[test]
fn solve_answers_each_in_two_lines_that_replay_can_read() {
    let lab = Lab::new();
    lab.write(
        "p.csv",
        "board,goal,pegs\nenglish,17,15+16\nenglish,any,1+2\n",
    );
    let solved = lab.ok("solve --puzzles p.csv");
    assert_eq!(solved.out.lines().count(), 4, "{}", solved.out);
    assert_has(&solved.err, &["2 of 2 puzzles"]);
    let replayed = finish(lab.command("replay - --json"), 0, &solved.out);
    assert_has(
        &replayed.out,
        &[r#""goal":"17""#, r#""pegs":[3],"won":true"#],
    );
}

#[test]
fn a_rule_is_tuned_over_the_whole_set() {
    let lab = Lab::new();
    lab.write("p.csv", "pegs,grade\n1+2,1\n4+5+10,2\n1+15,2\n");
    let tune = "tune --policy 'maximize(-1..1 * moves)' --no-charts --out t";
    let ran = lab.ok(&format!("{tune} --puzzles p.csv"));
    assert_has(&ran.out, &["2 puzzles on triangle5", "grade 2", "1 of"]);
    let score = number(&lab.csv("t/tuning.csv")[0], "score");
    let mean = number(&lab.csv("t/set.csv")[0], "mean_win_rate");
    assert!(score > 0.0 && is_close(score, mean));
}

#[test]
fn a_fault_is_named_by_its_place() {
    let lab = Lab::new();
    let too_many = format!("pegs\n{}", "1+2\n".repeat(10_001));
    let long_row = format!("pegs\n1+2\n{}", "1".repeat((1 << 20) + 1));
    let long_drawing = format!("oo.\n\n{}", format!("{:999}.\n", "o").repeat(1100));
    let cases: [(&str, &str, &[&str]); 13] = [
        (&long_row, "", &["p.txt:3", "too long", "1 MiB"]),
        (&long_drawing, "", &["p.txt:3", "too long"]),
        ("pegs\n1+2\n\n1+99\n", "", &["p.txt:4", "no hole `99`"]),
        ("pegs\n1+2\n14\n", "", &["p.txt:3", "spreadsheet"]),
        ("pegs\n4-Feb\n", "", &["p.txt:2", "a date"]),
        ("pegs,grade\n1,2,4,1\n", "", &["p.txt:2", "more cells"]),
        ("pegs,grade\n1+2,1\n1+3,x\n", "", &["p.txt:3", "grade"]),
        ("pegs\n", "", &["holds no puzzle"]),
        (&too_many, "", &["p.txt:10002", "more than 10000"]),
        (GRADED, "--board english", &["p.txt:2", "not on english"]),
        (GRADED, "--goal 3", &["p.txt:2", "goal"]),
        ("oo.o\n\noo?o\n", "", &["p.txt:3", "`?`"]),
        ("oo.o\n\noo.\n", "--board line4", &["p.txt:3", "shape"]),
    ];
    for (text, flags, words) in cases {
        lab.write("p.txt", text);
        lab.refuses(&format!("run --puzzles p.txt {flags}"), words);
    }
}

#[test]
fn a_puzzle_that_comes_many_times_is_named_once() {
    let lab = Lab::new();
    lab.write("p.csv", "pegs\n1+2\n1+2\n1+2\n");
    let ran = lab.ok(&format!("{RUN} --puzzles p.csv"));
    assert_has(&ran.err, &["counts once: triangle5 from pegs 1+2\n"]);
}
