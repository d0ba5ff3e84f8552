use proptest::prelude::*;

use super::*;
use crate::game::read_game_id;
use crate::game::testing::{any_problem, seeded};

#[test]
fn every_way_to_draw_a_triangle_gives_the_same_board() {
    let triangle = Board::named("triangle3").unwrap();
    for text in [
        "  .\n o o\no o o",
        "\n\t   .\n\t  o o \n\t o o o\n",
        ".\noo\nooo",
        " .\n o o\n o o o",
    ] {
        let (board, pegs) = Board::from_drawing("t", "triangular", text).unwrap();
        assert!(board.has_shape_of(&triangle), "{text}");
        assert_eq!(pegs.to_string(), "2, 3, 4, 5, 6");
    }
}

#[test]
fn doubtful_drawings_are_refused() {
    for text in ["  .\n o o\no o o", "o x .", "o\to .", "", &"o".repeat(129)] {
        assert!(Board::from_drawing("t", "square", text).is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_drawing_reads_back(problem in any_problem(6, 6)) {
        let board = problem.board();
        let text = board.draw(problem.start());
        let (read, pegs) = Drawing::new("b", board.lattice().unwrap()).read(&text).unwrap();
        prop_assert!(read.has_shape_of(board));
        prop_assert_eq!(pegs, problem.start());
    }
}

fn marks(peg: char, empty: char, none: &str) -> Drawing<'static> {
    let mut drawing = Drawing::new("b", Lattice::Square);
    let none = none.chars().collect();
    drawing.marks = Marks { peg, empty, none };
    drawing
}

#[track_caller]
fn assert_reads(drawing: &Drawing<'_>, text: &str, plain: &str) {
    let (board, pegs) = drawing.read(text).unwrap();
    assert_eq!(board.draw(pegs).trim_end(), plain, "{text}");
}

#[test]
fn tables_and_arrays_lose_their_frames() {
    for text in [
        "+---+---+---+\n| o | o | . |\n+---+---+---+\n|   | o | o |\n+---+---+---+",
        "┌───────┐\n│ o o . │\n│   o o │\n└───────┘",
        "[['o', 'o', '.'],\n [' ', 'o', 'o']]",
        "    A   B   C\n\n1   o   o   .\n\n2       o   o",
        "1. o o .\n2.   o o",
        "o  o  .\n   o  o",
    ] {
        assert_reads(&marks('o', '.', ""), text, "o o .\n  o o");
    }
}

#[test]
fn marks_that_count_by_chance_are_no_labels() {
    let digits = marks('1', '0', "2");
    assert_reads(&digits, "0 1 2\n1 1 1\n2 1 0", ". o\no o o\n  o .");
    assert_reads(&digits, "a b c\n0 1 1\n1 1 0", ". o o\no o .");
    assert_reads(&digits, "  a b c\n0 0 1 1\n1 1 1 0", ". o o\no o .");
    for text in ["0 o o o", "o o .\n- - -", "| | . |"] {
        assert!(marks('o', '.', "").read(text).is_err(), "{text}");
    }
}

#[test]
fn a_centred_triangle_may_be_labelled_or_padded() {
    let mut drawing = marks('o', '.', "_");
    drawing.lattice = Lattice::Triangular;
    for text in [
        "1   .\n2  o o\n3 o o o\n  a b c",
        "__.__\n_o_o_\no_o_o",
        ". _ _\no o _\no o o",
    ] {
        assert_reads(&drawing, text, "  .\n o o\no o o");
    }
}

#[test]
fn arrays_and_sizes_are_read() {
    let mut numbers = marks('1', '0', "");
    numbers.marks.none = Marks::listed_in("-1");
    for text in [
        "1 1 0\n-1 1 1",
        "[[ 1  1  0]\n [−1  1  1]]",
        "[[1, 1, 0], [-1, 1, 1]]",
        "2 3\n1,1,0\n-1,1,1",
        "3x2\n\n1 1 0\n-1 1 1",
        "  a b c\n1 1 1 0\n2 -1 1 1",
    ] {
        assert_reads(&numbers, text, "o o .\n  o o");
    }
    assert_reads(
        &marks('o', '.', ""),
        "3\n  .\no o\no o o",
        "  .\no o\no o o",
    );
    assert_reads(&marks('1', '0', "-"), "-1\n10", "  o\no .");
    for (text, fault) in [("3 4\n1 1 0\n0 1 1", "2 by 3"), ("-1 1\n1 1 0", "shorter")] {
        let error = numbers.read(text).unwrap_err();
        assert!(error.message().contains(fault), "{error}");
    }
}

#[test]
fn no_digit_of_a_size_is_taken_for_a_mark() {
    let refusal = marks('o', '.', "").read_if_plain("3 4\nP P . .\n. . P .\n. . . .");
    let refusal = refusal.err().unwrap().to_string();
    assert!(refusal.ends_with("drawing:\npeg = \"P\""), "{refusal}");
}

#[test]
fn plain_drawings_need_no_keys() {
    for text in [
        "oo.o",
        "oooo",
        "o . . o .",
        ".o.\nooo\n.o.",
        ".oo.\noo.o\n.oo.",
        ".ooo\noooo\noooo\nooo.",
        "..o..\n..o..\nooooo\n..o..\n.....",
        ".......\n...o...\n..ooo..\n.ooooo.\nooooooo\n.......\n.......",
        "  ooo\n  ooo\nooooooo\nooo.ooo\nooooooo\n  ooo\n  ooo",
    ] {
        let drawn = marks('o', '.', "").read_if_plain(text).unwrap();
        assert_eq!(drawn.board.size(), text.matches(['o', '.']).count());
        assert!(drawn.doubt_about_pegs.is_none(), "{text}");
    }
}

/// Labels for so many rows or columns: from 0, from 1 or from `A`, rising or falling.
fn axis(count: usize, style: u8) -> Vec<char> {
    let first = [b'0', b'1', b'A'][usize::from(style % 3)];
    let mut labels: Vec<char> = (first..).take(count).map(char::from).collect();
    if style >= 3 {
        labels.reverse();
    }
    labels
}

/// The rows of a board's grid, in the marks for a peg, an empty hole and no hole.
fn grid(board: &Board, pegs: Position, [peg, empty, none]: [char; 3]) -> Vec<Vec<char>> {
    let rows = board.holes().map(|hole| board.row(hole)).max().unwrap();
    let columns = board.holes().map(|hole| board.column(hole)).max().unwrap();
    let mut grid = vec![vec![none; columns as usize + 1]; rows as usize + 1];
    for hole in board.holes() {
        let mark = if pegs.has_peg(hole) { peg } else { empty };
        grid[board.row(hole) as usize][board.column(hole) as usize] = mark;
    }
    grid
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_labelled_drawing_reads_back(
        problem in any_problem(5, 6),
        set in prop::sample::select(vec![['o', '.', ' '], ['X', 'O', '#'], ['1', '0', '2']]),
        pitch in 1..=3usize,
        [above, below, left, right, is_ruled] in any::<[bool; 5]>(),
        [row_style, column_style] in [0..6u8, 0..6u8],
        bar in prop::sample::select(vec![" ", " | ", ":"]),
    ) {
        let board = problem.board();
        let rows = grid(board, problem.start(), set);
        let spread = |row: &[char]| -> String {
            row.iter().map(|mark| format!("{mark:<pitch$}")).collect()
        };
        let margin = if left { " ".repeat(1 + bar.len()) } else { String::new() };
        let header = margin + &spread(&axis(rows[0].len(), column_style));
        let mut lines = Vec::new();
        for (row, label) in rows.iter().zip(axis(rows.len(), row_style)) {
            let before = if left { format!("{label}{bar}") } else { String::new() };
            let after = if right { format!("{bar}{label}") } else { String::new() };
            lines.push(before + &spread(row) + &after);
        }
        if above {
            if is_ruled {
                lines.insert(0, "-".repeat(header.len()));
            }
            lines.insert(0, header.clone());
        }
        if below {
            lines.push(header);
        }
        let text = lines.join("\n");
        let mut drawing = marks(set[0], set[1], set[2].to_string().trim());
        drawing.lattice = board.lattice().unwrap();
        let (read, pegs) = drawing.read(&text).unwrap();
        prop_assert!(read.has_shape_of(board), "{}", text);
        prop_assert_eq!(pegs, problem.start());
    }

    #[test]
    fn a_game_id_reads_back(problem in any_problem(5, 7)) {
        let marks = ['P', 'H', 'O'];
        let rows = grid(problem.board(), problem.start(), marks);
        let letters: String = rows.iter().flatten().collect();
        let id = format!("{}x{}random:{letters}", rows[0].len(), rows.len());
        let (read, pegs) = read_game_id(&id).unwrap().unwrap();
        prop_assert_eq!(grid(&read, pegs, marks), rows);
    }

    #[test]
    fn any_text_is_read_or_refused(
        characters in prop::collection::vec(
            prop::sample::select("oo..  \n\n0112abx#:|-−+,[]●PH".chars().collect::<Vec<_>>()),
            0..40,
        ),
    ) {
        let text: String = characters.into_iter().collect();
        for lattice in Lattice::ALL {
            match Drawing::new("b", lattice).read_if_plain(&text) {
                Ok(drawn) => prop_assert_eq!(drawn.pegs.pegs(), text.matches('o').count()),
                Err(error) => prop_assert!(error.to_string().contains("help: ")),
            }
        }
        let id = format!("2x2:{text}");
        prop_assert!(read_game_id(&id).is_some());
    }
}
