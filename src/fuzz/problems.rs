//! Boards, holes, goals and moves.

use peglab_engine::error::Source;
use peglab_engine::game::{Board, Problem, read_moves};
use proptest::prelude::*;

use crate::damage::{check, damaged, seeded};
use crate::plan::boards::{GivenBoard, read_board_text};
use crate::plan::problems::Problems;
use crate::plan::puzzles::PuzzleSet;
use crate::render::Picture;

const BOARDS_AND_HOLES: &[&str] = &["triangle7", "6x6", "5+8, d4", " o\n. o"];

const MOVES: &[&str] = &[
    "1. 6->1 2. 13-9-6; 15 over 14 to 13",
    "6,3,1,13,9,6",
    "c3-a1, c5-c3-a3",
    "(3,1) to (1,1); row 3, col 3 left",
    "Jump the peg in 4 over 2 into 1. Then 6x5",
];

/// Each may be a start, a list of pegs or a goal.
const HOLES: &[&str] = &[
    "a2+b3+c5",
    "8 pegs",
    "all",
    "2, 4, 8",
    "(3,2)+(4,1)",
    "[[3, 2], [2, 1]]",
    "32+41",
    "x+E",
];

const NOTATIONS: &[&str] = &[
    "standard",
    "from-0",
    "row-column",
    "column-row-0",
    "slanted",
    "letters",
];

const BOARD_FILES: &[&str] = &[
    "  o\no . o\n  o",
    "  a b c\n1 o o .\n2 o o o",
    "+---+---+\n| X | _ |\n+---+---+",
    "[[1, 1, 0],\n [2, 1, 1]]",
    "4x2cross:PPHPOPPO",
    "lines = [[1, 2, 3, 4, 1, 2], [2, 5, 6]]",
    "edges = [[1, 2], [2, 3]]\nplaces = [[0, 0], [1, -0.5], [2e1, 0]]",
    "[board]\npeg = 'X'\nempty = '_'\nnone = '#,'\ndrawing = '''\n#X#\nX_X\n'''",
];

const PUZZLE_FILES: &[&str] = &[
    "board,start,goal,pegs,size,grade\n3x4,,any,1+2+4,3,1\nline5,,3,\"1,2\",2,5",
    "sep=;\nPegs;Grade\n=2+4+8;1,0\n;\n4-Feb;",
    "pegs\n2,4,8\n# more\n1 2",
    "peg = 'x'\nxx.x\n\n x\nx.x\n x",
];

/// Reads `text` as a start, as the pegs and as a goal.
fn check_holes(notation: &str, text: &str) {
    let mut problems: [Problems; 3] = Default::default();
    problems[0].starts.push(text.into());
    problems[1].pegs.push(text.into());
    problems[2].goal = Some(text.into());
    for mut problems in problems {
        problems.notation = Some(notation.into());
        if notation == "letters" {
            let english = Board::named("english").unwrap();
            problems.boards.push(GivenBoard::new(english));
        }
        check("", |_| problems.list());
        check("", |_| problems.puzzles());
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn boards_and_holes(text in damaged(BOARDS_AND_HOLES)) {
        check(&text, Board::named);
        check(&text, |text| Board::named("english")?.starts(text));
        check(&text, |text| Problem::parse("english", "17", text));
        check(&text, |text| Board::from_drawing("drawn", "triangular", text));
    }

    #[test]
    fn moves(text in damaged(MOVES)) {
        check(&text, |text| read_moves(&Problem::parse("triangle", "1", "any")?, text, None));
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn starts_pegs_and_goals(notation in prop::sample::select(NOTATIONS), text in damaged(HOLES)) {
        check_holes(notation, &text);
    }

    #[test]
    fn board_files(text in damaged(BOARD_FILES)) {
        let name = "board.txt".to_string();
        check("", |_| {
            let board = read_board_text(Source { name, text }, "board")?.board;
            Ok(Picture::of_position(&board, board.holes().collect()))
        });
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn puzzle_files(text in damaged(PUZZLE_FILES)) {
        check("", |_| {
            let set = Some(PuzzleSet::of_text(&text)?);
            Problems { set, ..Problems::default() }.list()
        });
    }
}
