use proptest::prelude::*;

use super::*;
use crate::game::testing::{any_problem, seeded};
use crate::policy::Dice;

fn read_as(board: &str, start: &str, text: &str, notation: Option<Notation>) -> Result<String> {
    let read = read_moves(
        &Problem::parse(board, start, "any").unwrap(),
        text,
        notation,
    )?;
    let moves: Vec<String> = read.moves.iter().map(Jump::to_string).collect();
    Ok(moves.join(" "))
}

fn read(board: &str, start: &str, text: &str) -> Result<String> {
    read_as(board, start, text, None)
}

#[track_caller]
fn assert_all_read(board: &str, start: &str, expected: &str, texts: &[&str]) {
    let wrong = |text: &&str| match read(board, start, text) {
        Ok(moves) if moves == expected => None,
        other => Some(format!(
            "{text}: {:?}",
            other.map_err(|error| error.to_string())
        )),
    };
    let wrong: Vec<String> = texts.iter().filter_map(wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn words_and_signs_give_the_same_moves() {
    let texts = [
        "6->1, 13->6, 15->13",
        "6-1 13-6 15-13",
        "6 - 1; 13 → 6; 15 > 13.",
        "6-3-1. 13-9-6. 15-14-13.",
        "6,3,1 13,9,6 15,14,13",
        "6,3,1,13,9,6,15,14,13",
        "6 1 13 6 15 13",
        "6 over 3 to 1, then 13 over 9 to 6 and from 15 to 13",
        "1. 6->1 2. 13->6 3. 15->13",
        "1) 6,3,1\n2) 13,9,6\n3) 15,14,13\n",
        "1 6 1\n2 13 6\n3 15 13",
        "Move 1: c3-a1\nMove 2: C5-C3\nMove 3: e5-c5",
        "- 6-1\n- 13-6\n- 15-13",
        "* **6** -> **1**\n* **13** -> **6**\n* **15** -> **13**",
        "(6, 1), (13, 6), (15, 13)",
        "Jump 6 to 1. Jump 13 to 6. Jump 15 to 13.",
        "1. Jump 6 over 3\n2. Jump 13 over 9\n3. Jump 15 over 14",
        "jump 6 1 jump 13 6 jump 15 13",
        "6 over 3, 13 over 9, 15 over 14",
        "6 jumps 3, 13 takes 9, 15 captures 14",
        "6 jumped over 3 and landed in 1. 13 jumped over 9 and landed in 6. 15 jumped over 14, landing on 13.",
        "Move the peg in hole 6 to hole 1. Take the peg at 13 and jump it into 6, then the peg in 15 to 13",
        "Peg 6 vaults over peg 3 into the vacant hole 1; peg 13 goes to 6; peg 15 goes to 13",
        "From 6 to 1 over 3; from 13 to 6, removing 9; 15 to 13 (capturing 14)",
        "1st: '6' to '1', 2nd: “13” to “6”, 3rd: \"15\" to \"13\"",
        r#"[{"from": 6, "over": 3, "to": 1}, {"from": 13, "over": 9, "to": 6}, {"from": 15, "over": 14, "to": 13}]"#,
        "6x1 13x6 15x13",
        "6x3 13x9 15X14",
        "c3xa1, c5xc3, e5 x c5",
        "6*1, 13*6, 15*13",
        "6 ⟶ 1 13 ➔ 6 15 ➡️ 13",
        "6 up-left, 13 NE, 15 left",
        "(3,3)->(1,1), (5,3)->(3,3), (5,5)->(5,3)",
        "2:2-0:0 4:2-2:2 4:4-4:2",
        "# Butler's game, née 1\n6-1 # not 4-1\n# 4-1\n13-6 // 8-3\n% 8-3\n15-13 /* 12-14\n10-3 */",
        "#6 to #1, peg # 13 to hole # 6, peg no. 15 to space no 13 #done",
        "[6, 1, 13, 6, 15, 13]",
        "As chains: c3-a1, c5-c3, ~~a4-c4,~~ e5-c5",
        "6-1 13-6 15-13 (3)",
        "6-1, 13-6, 15-13: 3 moves",
        "6-1\n13-6\n15-13\nTotal: 3",
        "c3-a1 c5-c3 e5-c5 3",
    ];
    assert_all_read("triangle", "1", "6->1 13->6 15->13", &texts);
}

#[test]
fn coordinates_and_letters_give_the_same_moves() {
    let texts = [
        "(4,2) -> (4,4), (2,3) -> (4,3)",
        "[3,1] [3,3] [1,2] [3,2]",
        "[[[3,1],[3,3]],[[1,2],[3,2]]]",
        "3:1-3:3, 1:2-3:2",
        "42-44, 23-43",
        "1. 31-33 2. 12-32",
        "(4,2) right, (2,3) down",
        "1) 3,1 →\n2) 1,2 ↓",
        "42R 23D",
        "Step 1: row 4, column 2 to row 4, column 4\nStep 2: row 2, column 3 to row 4, column 3",
        "(4, 2) over (4, 3) to (4, 4); (2, 3) over (3, 3)",
        "b4 east c2 south",
        "ox, dp",
        "x:x=ox/dp",
        "o-x, d-p",
        "(-2,0)R, (-1,2)D",
        "(−2, 0) → (0, 0); (−1, +2) → (−1, 0)",
        "-2,0 -> 0,0\n-1,2 -> -1,0",
        "(0,-2) right, (-2,-1) down",
        "[-2,0] right, [-1,-2] down (2)",
    ];
    assert_all_read("english", "d4", "15->17 4->16", &texts);
}

#[test]
fn a_chain_is_several_moves() {
    let moves = read("english", "d4", "d2-d4, f3-d3, e1-e3, e4-e2, c1-e1-e3").unwrap();
    assert_eq!(moves, "5->17 12->10 3->11 18->6 1->3 3->11");
    let texts = [
        "1*3*5",
        "1x3x5",
        "1 over 2 over 4",
        "1 jumps 3 jumps 5",
        "1 right, right",
        "1*3 3*5",
        "[1, 3, 5]",
        "(a1 c1 e1)",
        "[[(1,1), (1,3), (1,5)]]",
        "1-3-5 (1)",
        "1-3-5 [2]",
        "1-3, 3-5 (1 chain)",
    ];
    assert_all_read("line5", "3+5", "1->3 3->5", &texts);
}

#[test]
fn faults_name_the_move_and_the_reason() {
    let faults = [
        ("6-1 6-1", "move 2 (6->1) is illegal: hole 6 has no peg"),
        (
            "6-1 10-3",
            "move 2 (10->3) is illegal: hole 6 has no peg to jump",
        ),
        (
            "1. 6-1 2. 4-1",
            "move 2 (4->1) is illegal: hole 1 is not empty",
        ),
        ("Jump 6 to 1. Jump 4 to 1.", "move 2 (4->1) is illegal"),
        ("6-1 7-3", "move 2: holes 7 and 3 are not two steps apart"),
        ("6-3", "holes 6 and 3 are not two steps apart"),
        ("6 over 3 to 2", "are not in a line"),
        ("0-9", "count from 1"),
        ("5-0", "from-0"),
        ("6-1 13", "move 2: hole 13 stands alone"),
        ("6-1 13-6 2", "move 3: hole 2 stands alone"),
        ("6-1 13-6 (3)", "neither the jumps (2) nor the chains (2)"),
        ("[6, 1] [13, 6] [1, 4, 6]", "move 3 (1->4) is illegal"),
        ("[-6, 1]", "no hole `-6`"),
        (
            "(3,3)->(1,1), (3,1)->(1,1)",
            "row-column: move 2 (4->1) is illegal",
        ),
    ];
    for (text, expected) in faults {
        let error = read("triangle", "1", text).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn an_unknown_word_is_refused_at_its_place() {
    for (text, word) in [
        ("6-1, no 13-6", "no"),
        ("6-1 13-6 undo", "undo"),
        ("6-1, 13-6 instead of 8-3", "instead"),
        ("# é\n6 never over 3", "never"),
        ("6-1 6-1 nicht", "nicht"),
    ] {
        let error = read("triangle", "1", text).unwrap_err();
        assert!(
            error.message().contains(&format!("word `{word}`")),
            "{error}"
        );
        assert_eq!(&text[error.place().unwrap()], word);
    }
}

#[test]
fn lists_in_brackets_and_a_count_leave_the_right_pegs() {
    let bracketed =
        "[6, 1]\n[13, 6]\n[15, 13]\n[12, 14]\n[10, 3]\n[7, 9]\n[1, 6, 13, 15]\n[2, 7]\n[11, 4, 6]";
    let counted = "a4-a2, c5-a3, c3-c5, a2-a4, e5-c3-a3, a1-c3, a4-a2, c5-e5, a5-c5(9)";
    for (start, text, left) in [("1", bracketed, "6, 15"), ("2", counted, "2, 6, 13, 15")] {
        let problem = Problem::parse("triangle", start, "any").unwrap();
        assert_eq!(crate::replay(&problem, text).unwrap().end.to_string(), left);
    }
}

#[test]
fn readings_that_are_different_games_are_not_chosen_between() {
    let error = read("4x4", "3+8", "(1,1)->(1,3)").unwrap_err().to_string();
    assert!(error.contains("row-column and row-column-0"), "{error}");
    let from_0 = Notation::parse("row-column-0").ok();
    assert_eq!(
        read_as("4x4", "3+8", "(1,1)->(1,3)", from_0).unwrap(),
        "6->8"
    );
}

fn random_game(problem: &Problem, seed: u64) -> Vec<Jump> {
    let mut dice = Dice::new(seed, 0);
    let mut position = problem.start();
    let mut moves = Vec::new();
    while problem.board().count_moves(position) > 0 {
        let legal: Vec<Jump> = problem.board().moves(position).collect();
        moves.push(legal[dice.below(legal.len())]);
        position = position.after(moves[moves.len() - 1]);
    }
    moves
}

const FORMS: [&str; 7] = [
    "F->T, ",
    "N. F-T\n",
    "F - O - T; ",
    "Jump F over O. ",
    "F jumped over O and landed in T\n",
    "Move N: from F to T\n",
    "F ⟶ T, ",
];

fn written(board: &Board, moves: &[Jump], notation: Notation, form: &str) -> String {
    let mut text = String::new();
    for (number, jump) in (1..).zip(moves) {
        for mark in form.chars() {
            text += &match mark {
                'F' => notation.write(board, jump.from),
                'O' => notation.write(board, jump.over),
                'T' => notation.write(board, jump.to),
                'N' => format!("{number}"),
                other => other.to_string(),
            };
        }
    }
    text
}

fn any_board_problem() -> impl Strategy<Value = Problem> {
    let named = proptest::sample::select(vec![
        "english",
        "french",
        "hexagon19",
        "triangle10",
        "line30",
    ]);
    prop_oneof![
        any_problem(4, 5),
        named.prop_map(|name| Problem::parse(name, "5", "any").unwrap())
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    #[ignore = "takes seconds"]
    fn games_read_back_from_every_notation(problem in any_board_problem(), seed: u64, form in 0..FORMS.len()) {
        let moves = random_game(&problem, seed);
        for (_, notation) in NOTATIONS {
            let text = written(problem.board(), &moves, notation, FORMS[form]);
            let read = read_moves(&problem, &text, Some(notation));
            prop_assert_eq!(read.map(|read| read.moves).map_err(|error| error.to_string()), Ok(moves.clone()), "{}", text);
        }
    }

    #[test]
    #[ignore = "takes seconds"]
    fn whole_english_games_need_no_notation(seed: u64, form in 0..FORMS.len(), notation in 2..6_usize) {
        let problem = Problem::parse("english", "c2", "any").unwrap();
        let moves = random_game(&problem, seed);
        let text = written(problem.board(), &moves, NOTATIONS[notation].1, FORMS[form]);
        let read = read_moves(&problem, &text, None).unwrap();
        prop_assert_eq!(read.moves, moves);
        prop_assert!(read.notices[0].contains(NOTATIONS[notation].0));
    }

    #[test]
    fn no_text_causes_a_panic(text in "([0-9]{1,3}|[a-fx]|[ ,.:;()*=→↓#/−\n-]|over|jump|to|up|left|é|99999999999){0,30}") {
        for (board, notation) in [("english", None), ("hexagon19", None), ("french", Some(Notation::Letters))] {
            let refusal = read_as(board, "5", &text, notation).err();
            prop_assert!(refusal.is_none_or(|error| error.kind() == crate::ErrorKind::Input));
        }
    }
}

#[test]
fn the_longest_texts_are_refused_without_being_read_through() {
    for piece in ["1 ", "a", "to ", "1x", "↓"] {
        let error = read("english", "d4", &piece.repeat(400_000)).unwrap_err();
        assert!(error.to_string().contains("too long"), "{piece}");
    }
}
