//! Boards of lines or edges, and boards of over 64 holes.

use crate::lab::{Lab, assert_has, column, finish, number};

const TRIANGLE: &str = "name = 'triangle5'
lines = [
    [1, 2, 4, 7, 11], [3, 5, 8, 12], [6, 9, 13], [10, 14],
    [1, 3, 6, 10, 15], [2, 5, 9, 14], [4, 8, 13], [7, 12],
    [11, 12, 13, 14, 15], [7, 8, 9, 10], [4, 5, 6], [2, 3],
]";
const RING: &str = "lines = [[1, 2, 3, 4, 5, 6, 1, 2]]";
const SAME_RING: &str = "edges = [[2, 1], [6, 1], [2, 3], [3, 4], [4, 5], [5, 6]]";
const PATH: &str = "lines = [[1, 2, 3, 4, 5, 6]]";

fn lab_with_examples() -> Lab {
    let lab = Lab::new();
    lab.copy("examples/boards", "boards");
    lab
}

#[test]
fn a_triangle_of_lines_has_butlers_counts() {
    let lab = Lab::new();
    lab.write("t.toml", TRIANGLE);
    lab.ok("enumerate --board t.toml --start distinct --no-charts --out listed");
    lab.ok("enumerate --start distinct --no-charts --out named");
    for table in ["starts.csv", "moves.csv", "finishes.csv"] {
        let [listed, named] = ["listed", "named"].map(|out| lab.read(&format!("{out}/{table}")));
        assert_eq!(listed, named, "{table}");
    }
}

#[test]
fn the_pentagram_has_84_wins_from_each_start_and_its_record_needs_no_file() {
    let lab = lab_with_examples();
    lab.ok("enumerate --board boards/pentagram.toml --start all --no-charts --out first");
    assert_eq!(column(&lab.csv("first/starts.csv"), "wins"), ["84"; 10]);
    std::fs::remove_dir_all(lab.path("boards")).unwrap();
    lab.ok("run first/experiment.toml --no-charts --out again");
    assert_eq!(lab.tables("first"), lab.tables("again"));
}

#[test]
#[ignore = "takes seconds"]
fn every_command_takes_the_example_boards() {
    let lab = lab_with_examples();
    for name in ["pentagram", "torus", "petersen"] {
        let board = format!("--board boards/{name}.toml");
        for command in [
            "run --games 100",
            "explain --policy random",
            "estimate --policy random --walks 40 --width 20",
            "tune --terms 1 --trials 5",
            "train --games 2 --learners 1",
        ] {
            let ran = lab.ok(&format!("{command} {board} --no-charts --out o"));
            assert_has(&ran.out, &[name]);
        }
        assert_has(&lab.ok(&format!("hint {board}")).out, &["still possible"]);
        assert_has(
            &lab.ok(&format!("list boards boards/{name}.toml")).out,
            &["no lattice"],
        );
    }
    lab.ok("enumerate --board boards/torus.toml --no-charts --out o");
    lab.ok("plot o");
    assert_has(&lab.read("o/finishes.svg"), &["torus", "16"]);
}

#[test]
fn a_solution_replays_through_a_pipe_without_its_board_file() {
    let lab = lab_with_examples();
    // On these two, `from->to` may name several jumps.
    lab.write(
        "complete.toml",
        "edges = [[1, 2], [1, 3], [1, 4], [1, 5], [2, 3], [2, 4], [2, 5], [3, 4], [3, 5], [4, 5]]",
    );
    for board in ["boards/torus.toml", "complete.toml", "9x9 --pegs 79,80"] {
        for format in ["", "--json"] {
            let solved = lab.ok(&format!("solve --board {board} {format}")).out;
            let replayed = finish(lab.command("replay - --picture game.svg"), 0, &solved);
            assert_has(&replayed.out, &["a win"]);
            let has_tracks = lab.read("game.svg").contains("tracks");
            assert_eq!(has_tracks, board.ends_with(".toml"));
        }
    }
}

#[test]
fn checkpoints_shards_and_models_know_a_board_by_its_jumps() {
    let lab = Lab::new();
    let run = "run --board b.toml --start 2 --games 100 --no-charts";
    let play_model = "run --board b.toml --policy 'learned(\"m/model.safetensors\")' --no-charts";
    lab.write("b.toml", RING);
    lab.ok(&format!("{run} --out o"));
    lab.ok(&format!("{run} --shard 1/2 --out one"));
    lab.ok("train --board b.toml --games 2 --learners 1 --no-charts --out m");

    lab.write("b.toml", PATH);
    lab.refuses(&format!("{run} --out o --resume"), &["`b` differ"]);
    lab.refuses(play_model, &["trained on the board `b`"]);
    lab.ok(&format!("{run} --shard 2/2 --out two"));
    lab.refuses("merge one two --out both", &["`b` differ"]);

    lab.write("b.toml", SAME_RING);
    lab.ok(&format!("{run} --out o --resume"));
    lab.ok(&format!("{play_model} --games 10 --out p"));
}

#[test]
fn a_faulty_board_is_refused_at_its_fault() {
    let lab = Lab::new();
    let cases = [
        (
            "lines = [[1, 2, 3],\n[3, 4, 3]]",
            "b.toml:2:1",
            "repeats hole 3",
        ),
        ("lines = [[1, 2, 3], []]", "b.toml:1:21", "names no hole"),
        ("lines = [[0, 1, 2]]", "b.toml:1:11", "counted from 1"),
        ("lines = [[1, 2, 129]]", "b.toml:1:17", "up to 128 holes"),
        ("lines = [[1, 2, [3]]]", "b.toml:1:17", "in place of a hole"),
        ("lines = [1, 2, 3]", "b.toml:1:10", "list of lists"),
        ("lines = [[1, 2, 4]]", "b.toml:1:1", "hole 3"),
        ("edges = [[1, 2, 3]]", "b.toml:1:10", "joins two holes"),
        ("edges = [[1, 2], [2, 2]]", "b.toml:1:18", "to itself"),
        (
            "edges = [[1, 2]]\nplaces = [[0, 0]]",
            "b.toml:2:1",
            "2 holes",
        ),
        (
            "edges = [[1, 2]]\nplaces = [[0, 0], [1]]",
            "b.toml:2:19",
            "two numbers",
        ),
        (
            "edges = [[1, 2]]\nplaces = [[0, 0], [nan, 1]]",
            "b.toml:2:20",
            "nan",
        ),
        (
            "lines = [[1, 2, 3]]\nedges = [[1, 2]]",
            "b.toml:2:1",
            "beside `lines`",
        ),
        (
            "lines = [[1, 2, 3]]\nlattice = 'square'",
            "b.toml:2:1",
            "beside `lines`",
        ),
        (
            "drawing = 'oo.'\nplaces = [[0, 0]]",
            "b.toml:2:1",
            "`lines` or `edges`",
        ),
    ];
    for (text, place, words) in cases {
        lab.write("b.toml", text);
        lab.refuses("solve --board b.toml", &[place, words]);
    }
}

#[test]
fn a_hint_on_the_longest_line_counts_the_pegs_that_must_stay() {
    // From an end every move is forced, and each takes one of two pegs until the far end.
    let advice = Lab::new().ok("hint --board line128 --json").out;
    assert_has(&advice, &[r#""move":[3,2,1]"#, r#""fewest_pegs":64"#]);
}

#[test]
fn each_learner_wins_among_the_highest_holes() {
    let lab = Lab::new();
    let problem = "--board line128 --pegs 123,125,126,127 --no-charts";
    for learner in ["patterns", "network", "table", "genetic"] {
        let train = format!("train --learner {learner} --games 400 --learners 1");
        lab.ok(&format!("{train} {problem} --out m"));
        let policies = "--policy random --policy 'learned(\"m/model.safetensors\")'";
        lab.ok(&format!("run {policies} {problem} --games 0 --out o"));
        let rows = lab.csv("o/summary.csv");
        let [random, learned] = [0, 1].map(|row| number(&rows[row], "exact_mean_pegs"));
        assert!(learned < random, "{learner}: {learned} against {random}");
    }
}
