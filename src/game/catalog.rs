//! The built-in boards.

use super::lattice::Cell;
use super::{Board, Lattice};
use crate::bounds;
use crate::error::Result;
use crate::input;

/// A board of each kind, and what `list` says of it.
pub const BUILT_IN: [(&str, &str); 13] = [
    ("triangle", "the default, the same as triangle5"),
    ("triangle6", "triangleN: a triangle of side N, up to 10"),
    ("english", "the cross"),
    ("french", "the cross with four more holes"),
    ("european", "the same as french"),
    ("wiegleb", "the cross on a 9x9 grid"),
    ("diamond", "within four steps of the centre"),
    (
        "asymmetric",
        "english with the top and right arms one step longer",
    ),
    ("rhombus5", "rhombusN: a rhombus of side N, up to 8"),
    ("hexagon19", "a hexagon of side 3"),
    ("hexagon37", "a hexagon of side 4"),
    ("6x6", "RxC: R rows of C holes"),
    ("line9", "lineN: N holes in a row"),
];

impl Board {
    /// A built-in board, such as `triangle`, `triangle6`, `english`, `french` or `6x6`.
    pub fn named(name: &str) -> Result<Self> {
        Self::built_in(name).unwrap_or_else(|| {
            let names = BUILT_IN.iter().map(|board| board.0);
            Err(input::unknown("board", name, names))
        })
    }

    /// Like [`Self::named`], but `None` if the name has no built-in form, and so may be a path.
    pub(crate) fn built_in(name: &str) -> Option<Result<Self>> {
        use Lattice::{Square, Triangular};
        let name = match input::fold(name).replace('×', "x").as_str() {
            "triangle" => "triangle5".to_string(),
            "european" => "french".to_string(),
            other => other.to_string(),
        };
        let cut = |lattice, (rows, columns): Cell, keep: &dyn Fn(i32, i32) -> bool| {
            let grid = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
            Self::new(
                &name,
                lattice,
                grid.filter(|&(row, column)| keep(row, column)),
            )
        };
        let cross = |size, row: i32, column: i32| {
            cut(Square, (size, size), &|r, c| {
                (r - row).abs() <= 1 || (c - column).abs() <= 1
            })
        };
        let within = |radius: i32, steps: i32| {
            cut(Square, (2 * radius + 1, 2 * radius + 1), &|r, c| {
                (r - radius).abs() + (c - radius).abs() <= steps
            })
        };
        let hexagon = |radius: i32| {
            cut(Triangular, (2 * radius + 1, 2 * radius + 1), &|r, c| {
                (r - c).abs() <= radius
            })
        };
        let sized = |kind: &str| side(name.strip_prefix(kind)?);
        Some(match name.as_str() {
            "english" => cross(7, 3, 3),
            "wiegleb" => cross(9, 4, 4),
            "asymmetric" => cross(8, 4, 3),
            "french" => within(3, 4),
            "diamond" => within(4, 4),
            "hexagon19" => hexagon(2),
            "hexagon37" => hexagon(3),
            _ if let Some(n) = sized("triangle") => cut(Triangular, (n, n), &|r, c| c <= r),
            _ if let Some(n) = sized("rhombus") => cut(Triangular, (n, n), &|_, _| true),
            _ if let Some(n) = sized("line") => cut(Square, (1, n), &|_, _| true),
            _ => {
                let (rows, columns) = name.split_once('x')?;
                cut(Square, (side(rows)?, side(columns)?), &|_, _| true)
            }
        })
    }
}

/// A length in a board's name. Any that is too long comes back as just too long.
fn side(digits: &str) -> Option<i32> {
    let too_long = bounds::HOLES as i32 + 1;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| {
        digits
            .parse()
            .map_or(too_long, |side: i32| side.min(too_long))
    })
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
    fn impossible_sizes_are_refused() {
        for name in [
            "triangle0",
            "triangle11",
            "9x9",
            "0x4",
            "line99999999999999999999",
            "hexagon20",
        ] {
            assert!(Board::named(name).is_err(), "{name}");
        }
    }
}
