//! The built-in boards.

use super::Board;
use super::Lattice::{Square, Triangular};
use super::lattice::Cell;
use crate::bounds;
use crate::error::Result;
use crate::input;

/// A board of each kind, and what `list` says of it.
pub const BUILT_IN: [(&str, &str); 16] = [
    ("triangle", "the default, the same as triangle5"),
    ("triangle6", "triangleN: a triangle of side N, up to 15"),
    ("english", "the cross"),
    ("french", "the cross with four more holes"),
    ("european", "the same as french"),
    ("wiegleb", "the cross on a 9x9 grid"),
    ("diamond", "within four steps of the centre"),
    (
        "asymmetric",
        "english with the top and right arms one step longer",
    ),
    ("rhombus5", "rhombusN: a rhombus of side N, up to 11"),
    ("hexagon19", "a hexagon of side 3"),
    ("hexagon37", "a hexagon of side 4"),
    ("hexagon61", "a hexagon of side 5"),
    ("hexagon91", "a hexagon of side 6"),
    ("hexagon127", "a hexagon of side 7"),
    ("6x6", "RxC: R rows of C holes"),
    ("line9", "lineN: N holes in a row"),
];

/// Words in the field's other names for boards, and our names. `N` stands for a size.
const OTHER_NAMES: [(&[&str], &[&str]); 10] = [
    (&["diamond", "rhomb", "lozenge"], &["rhombusN"]),
    (&["tri", "pyramid"], &["triangleN"]),
    (&["crackerbarrel", "iqtest", "15"], &["triangle"]),
    (&["hex"], &["hexagon19", "hexagon37"]),
    (&["square", "grid", "rectangle", "chess"], &["NxN"]),
    (&["row", "linear", "strip"], &["lineN"]),
    (
        &[
            "cross",
            "hiq",
            "british",
            "standard",
            "classic",
            "brainvita",
            "33",
        ],
        &["english"],
    ),
    (&["octagon", "continental", "37"], &["french"]),
    (&["german", "45"], &["wiegleb"]),
    (&["continental", "41"], &["diamond"]),
];

/// The built-in boards that others call `name`, as words for a message.
fn known_as(name: &str) -> Option<String> {
    let name = input::fold(name);
    let mut numbers = name.split(|c: char| !c.is_ascii_digit());
    let number = numbers.find(|digits| !digits.is_empty()).unwrap_or("5");
    let is_used = |word: &&str| match parse_side(word) {
        Some(_) => number == *word,
        None => name.contains(word),
    };
    let mut ours = Vec::new();
    for (words, boards) in OTHER_NAMES {
        if !words.iter().any(is_used) {
            continue;
        }
        for board in boards {
            let board = board.replace('N', number);
            if matches!(Board::built_in(&board), Some(Ok(_))) {
                ours.push(input::quote(&board));
            }
        }
    }
    (!ours.is_empty()).then(|| ours.join(" or "))
}

impl Board {
    /// Whether its name is enough to make it again.
    ///
    /// ```
    /// # use peglab_engine::Board;
    /// assert!(Board::named("english")?.is_built_in());
    /// assert!(!Board::from_drawing("english", "square", "oo.")?.0.is_built_in());
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn is_built_in(&self) -> bool {
        Self::named(self.name())
            .is_ok_and(|named| named.name() == self.name() && named.has_shape_of(self))
    }

    /// A built-in board, such as `triangle`, `triangle6`, `english`, `french` or `6x6`.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// assert_eq!(peglab::Board::named("triangle6")?.holes().len(), 21);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn named(name: &str) -> Result<Self> {
        Self::built_in(name).unwrap_or_else(|| {
            let names = BUILT_IN.map(|(name, _about)| name);
            let error = input::unknown("board", name, names);
            Err(match known_as(name) {
                Some(ours) => error.with_note(format!("the board meant may be {ours}")),
                None => error,
            })
        })
    }

    /// Like [`Self::named`], but `None` if the name has no built-in form, and so may be a path.
    #[doc(hidden)]
    pub fn built_in(name: &str) -> Option<Result<Self>> {
        let name = match input::fold(name).replace('×', "x").as_str() {
            "triangle" => "triangle5".to_string(),
            "european" => "french".to_string(),
            other => other.to_string(),
        };
        let side_of = |kind: &str| parse_side(name.strip_prefix(kind)?);
        let (lattice, cells) = match name.as_str() {
            "english" => (Square, cross(7, Cell::new(3, 3))),
            "wiegleb" => (Square, cross(9, Cell::new(4, 4))),
            "asymmetric" => (Square, cross(8, Cell::new(4, 3))),
            "french" => (Square, diamond(7, 4)),
            "diamond" => (Square, diamond(9, 4)),
            "hexagon19" => (Triangular, hexagon(3)),
            "hexagon37" => (Triangular, hexagon(4)),
            "hexagon61" => (Triangular, hexagon(5)),
            "hexagon91" => (Triangular, hexagon(6)),
            "hexagon127" => (Triangular, hexagon(7)),
            _ if let Some(side) = side_of("triangle") => (Triangular, triangle(side)),
            _ if let Some(side) = side_of("rhombus") => (Triangular, grid(side, side)),
            _ if let Some(length) = side_of("line") => (Square, grid(1, length)),
            _ => {
                let (rows, columns) = name.split_once('x')?;
                (Square, grid(parse_side(rows)?, parse_side(columns)?))
            }
        };
        Some(Self::new(&name, lattice, cells))
    }
}

fn grid(rows: i32, columns: i32) -> Vec<Cell> {
    let mut cells = Vec::new();
    for row in 0..rows {
        for column in 0..columns {
            cells.push(Cell { row, column });
        }
    }
    cells
}

/// Two bars, three holes wide and `size` long, that meet at `centre`.
fn cross(size: i32, centre: Cell) -> Vec<Cell> {
    let mut cells = grid(size, size);
    cells.retain(|&cell| {
        let offset = cell - centre;
        offset.row.abs() <= 1 || offset.column.abs() <= 1
    });
    cells
}

/// The cells of a square of odd `size` that lie within so many `steps` of its centre.
fn diamond(size: i32, steps: i32) -> Vec<Cell> {
    let centre = Cell::new(size / 2, size / 2);
    let mut cells = grid(size, size);
    cells.retain(|&cell| {
        let offset = cell - centre;
        offset.row.abs() + offset.column.abs() <= steps
    });
    cells
}

/// A rhombus without its two sharp corners.
fn hexagon(side: i32) -> Vec<Cell> {
    let width = 2 * side - 1;
    let mut cells = grid(width, width);
    cells.retain(|cell| (cell.row - cell.column).abs() < side);
    cells
}

fn triangle(side: i32) -> Vec<Cell> {
    let mut cells = grid(side, side);
    cells.retain(|cell| cell.column <= cell.row);
    cells
}

/// A length in a board's name. Any that is too long comes back as just too long.
fn parse_side(digits: &str) -> Option<i32> {
    const TOO_LONG: i32 = bounds::HOLES as i32 + 1;
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let side: i32 = digits.parse().unwrap_or(TOO_LONG);
    Some(side.min(TOO_LONG))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_boards_have_their_holes_and_symmetries() {
        let expected = [
            ("triangle", 15, 6),
            ("Triangle 10", 55, 6),
            ("english", 33, 8),
            ("european", 37, 8),
            ("wiegleb", 45, 8),
            ("diamond", 41, 8),
            ("asymmetric", 39, 2),
            ("rhombus4", 16, 4),
            ("hexagon19", 19, 12),
            ("hexagon37", 37, 12),
            ("hexagon61", 61, 12),
            ("hexagon91", 91, 12),
            ("hexagon127", 127, 12),
            ("triangle15", 120, 6),
            ("rhombus11", 121, 4),
            ("8x16", 128, 4),
            ("line128", 128, 2),
            ("8x8", 64, 8),
            ("3x5", 15, 4),
            ("line7", 7, 2),
        ];
        for (name, holes, symmetries) in expected {
            let board = Board::named(name).unwrap();
            assert_eq!(
                (board.size(), board.symmetries().len()),
                (holes, symmetries),
                "{name}"
            );
        }
    }

    #[test]
    fn other_names_for_a_board_lead_to_ours() {
        for (theirs, ours) in [
            ("diamond4", "`rhombus4`"),
            ("Hi-Q", "`english`"),
            ("7x7cross", "`english`"),
            ("Cracker Barrel", "`triangle`"),
            ("square6", "`6x6`"),
            ("german", "`wiegleb`"),
        ] {
            let error = Board::named(theirs).unwrap_err().to_string();
            assert!(error.contains(&format!("may be {ours}")), "{error}");
        }
    }

    #[test]
    fn impossible_sizes_are_refused() {
        for name in [
            "triangle0",
            "triangle16",
            "12x11",
            "line129",
            "0x4",
            "line99999999999999999999",
            "hexagon20",
        ] {
            assert!(Board::named(name).is_err(), "{name}");
        }
    }
}
