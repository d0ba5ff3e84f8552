//! The ways in which people write holes. Whatever is read, peglab writes standard numbers.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use super::{Board, Hole, Lattice};
use crate::error::{Error, Result, Setting};
use crate::input::{self, quote};

/// Wikipedia's letters for the English and French boards, in reading order.
const ENGLISH_LETTERS: &str = "abcdefghijklmnopxPONMLKJIHGFEDCBA";
const FRENCH_LETTERS: &str = "abcydefzghijklmnopxPONMLKJIHGZFEDYCBA";
const MINUS: char = '−';
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// Numbers from 1, and names such as `d4`.
    #[default]
    Standard,
    From0,
    /// A row and a column, each counted from `origin`.
    Coordinates {
        is_row_first: bool,
        origin: Origin,
    },
    /// Names whose letters run down the slant of a triangular lattice, and not along each row.
    Slanted,
    Letters,
}

/// Where coordinates count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The first row and the first column have this number.
    TopLeft(i32),
    Centre,
    /// The centre, with rows that count upwards as on a graph.
    CentreUpwards,
}

/// In the order in which they are preferred.
pub const NOTATIONS: [(&str, Notation); 11] = [
    ("standard", Notation::Standard),
    ("from-0", Notation::From0),
    (
        "row-column",
        Notation::coordinates(true, Origin::TopLeft(1)),
    ),
    (
        "row-column-0",
        Notation::coordinates(true, Origin::TopLeft(0)),
    ),
    (
        "column-row",
        Notation::coordinates(false, Origin::TopLeft(1)),
    ),
    (
        "column-row-0",
        Notation::coordinates(false, Origin::TopLeft(0)),
    ),
    ("x-y", Notation::coordinates(false, Origin::CentreUpwards)),
    (
        "row-column-centre",
        Notation::coordinates(true, Origin::Centre),
    ),
    (
        "column-row-centre",
        Notation::coordinates(false, Origin::Centre),
    ),
    ("slanted", Notation::Slanted),
    ("letters", Notation::Letters),
];

impl Notation {
    const fn coordinates(is_row_first: bool, origin: Origin) -> Self {
        Self::Coordinates {
            is_row_first,
            origin,
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        input::choose("notation", text, &NOTATIONS)
    }

    pub fn has_coordinates(self) -> bool {
        matches!(self, Self::Coordinates { .. })
    }

    pub fn is_from_centre(self) -> bool {
        matches!(self, Self::Coordinates { origin, .. } if !matches!(origin, Origin::TopLeft(_)))
    }

    /// Whether it can name holes that are on no lattice.
    pub(super) fn needs_no_lattice(self) -> bool {
        matches!(self, Self::Standard | Self::From0)
    }

    /// Refuses a notation that needs a lattice, if `board` has none.
    pub(super) fn check(self, board: &Board) -> Result<()> {
        if !self.needs_no_lattice() {
            let fix = "give its holes by their numbers, in the notation standard or from-0";
            board.lattice_for(&format!("the notation {self}"), fix)?;
        }
        Ok(())
    }

    /// The two coordinates of `hole`, in the order in which they are written, if it has any.
    fn coordinates_of(self, board: &Board, hole: Hole) -> Option<[i32; 2]> {
        let Self::Coordinates {
            is_row_first,
            origin,
        } = self
        else {
            return None;
        };
        let from_centre = || Some(board.cell(hole) - board.cell(centre_of_grid(board)?));
        let [row, column] = match origin {
            Origin::TopLeft(first) => [board.row(hole) + first, board.place_in_row(hole) + first],
            Origin::Centre => from_centre().map(|step| [step.row, step.column])?,
            Origin::CentreUpwards => from_centre().map(|step| [-step.row, step.column])?,
        };
        Some(if is_row_first {
            [row, column]
        } else {
            [column, row]
        })
    }

    /// The hole that one `word` stands for. Names and `centre` can be used in any notation.
    pub fn hole(self, board: &Board, word: &str) -> Result<Hole> {
        self.check(board)?;
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        let found = match (self, word.as_bytes()) {
            (Self::From0, _) if is_number => {
                word.parse().ok().and_then(|index| board.holes().nth(index))
            }
            (Self::Coordinates { .. }, [_, _]) if is_number => {
                return self.at(board, &word[..1], &word[1..]);
            }
            (Self::Coordinates { .. }, _) if is_number => None,
            (Self::Slanted, _) if is_name(word) => board
                .holes()
                .find(|&hole| board.slanted_name(hole).eq_ignore_ascii_case(word)),
            (Self::Letters, [letter]) if letter.is_ascii_alphabetic() => {
                letters_of(board)?.find(word).map(Hole::at)
            }
            _ => return board.hole(word),
        };
        found.ok_or_else(|| self.no_such_hole(board, word))
    }

    /// The hole at two coordinates.
    pub fn at(self, board: &Board, first: &str, second: &str) -> Result<Hole> {
        self.check(board)?;
        if self.is_from_centre() && centre_of_grid(board).is_none() {
            let message = format!("{} has no square grid around a central hole", board.name());
            return Err(Error::input(message).help("count from the top left, as row-column does"));
        }
        let number = |text: &str| text.replace(MINUS, "-").parse::<i32>();
        if let (Ok(first), Ok(second)) = (number(first), number(second)) {
            let is_there = |&hole: &Hole| self.coordinates_of(board, hole) == Some([first, second]);
            if let Some(hole) = board.holes().find(is_there) {
                return Ok(hole);
            }
        }
        Err(self.no_such_hole(board, &format!("({first},{second})")))
    }

    /// How it writes `hole`.
    pub fn write(self, board: &Board, hole: Hole) -> String {
        match self {
            Self::Standard => hole.to_string(),
            Self::From0 => hole.index().to_string(),
            Self::Coordinates { .. } => match self.coordinates_of(board, hole) {
                Some([first, second]) => format!("({first},{second})"),
                None => board.hole_name(hole),
            },
            Self::Slanted => board.slanted_name(hole),
            Self::Letters => match letters_of(board) {
                Ok(letters) => letters[hole.index()..][..1].to_string(),
                Err(_) => hole.to_string(),
            },
        }
    }

    fn no_such_hole(self, board: &Board, text: &str) -> Error {
        let ends = [0, board.size() - 1].map(|index| self.write(board, Hole::at(index)));
        Error::input(format!(
            "{} has no hole {} in the notation {self}",
            board.name(),
            quote(text)
        ))
        .help(format!(
            "its first hole is then {}, and its last {}",
            ends[0], ends[1]
        ))
    }

    /// A start, a goal or a list of pegs, with its holes in standard numbers.
    pub fn standardize(self, board: &Board, text: &str) -> Result<String> {
        let text = text.replace(QUOTES, " ").replace(MINUS, "-");
        let folded = input::fold(&text);
        let is_keyword = matches!(folded.trim(), "all" | "distinct" | "any" | "start");
        if is_keyword || folded.trim_end_matches('s').ends_with("peg") {
            return Ok(text);
        }
        if !self.has_coordinates() && looks_like_coordinates(&text) {
            board.lattice_for("a pair of coordinates", "give its holes by their numbers")?;
            return Err(
                Error::input(format!("{} looks like coordinates", quote(text.trim()))).help_with(
                    "say how they count, such as row-column or row-column-0",
                    Setting::key("notation"),
                ),
            );
        }
        if self == Self::Standard {
            return Ok(text);
        }
        let mut parts = Vec::new();
        for part in text.split('+') {
            let holes: Vec<String> = self
                .holes(board, part)?
                .iter()
                .map(Hole::to_string)
                .collect();
            parts.push(holes.join(","));
        }
        Ok(parts.join("+"))
    }

    fn holes(self, board: &Board, list: &str) -> Result<Vec<Hole>> {
        // A minus sign must not pass for a separator.
        let is_separator = |c: char| !c.is_alphanumeric() && c != '-';
        let words: Vec<&str> = list
            .split(is_separator)
            .filter(|word| !word.is_empty())
            .collect();
        let is_number = |word: &&str| word.parse::<i32>().is_ok();
        let is_compact =
            words.iter().all(|word| word.len() == 2) && !list.contains(['(', '[', '-']);
        if !self.has_coordinates() || !words.iter().all(is_number) || is_compact {
            return words.iter().map(|word| self.hole(board, word)).collect();
        }
        let (pairs, []) = words.as_chunks::<2>() else {
            return Err(Error::input("coordinates come in pairs")
                .help("write each hole as (3,2), or in a list of lists as [[3, 2]]"));
        };
        pairs
            .iter()
            .map(|[first, second]| self.at(board, first, second))
            .collect()
    }

    /// A warning, if `text` has a name that published sources give to another hole.
    pub fn doubt_about_names(self, board: &Board, text: &str) -> Option<String> {
        let has_other_names = board.lattice() == Some(Lattice::Triangular)
            && board
                .holes()
                .any(|hole| board.slanted_name(hole) != board.hole_name(hole));
        if self != Self::Standard || !has_other_names {
            return None;
        }
        let words = text.split(|c: char| !c.is_alphanumeric());
        for name in words.filter(|word| is_name(word)) {
            let Ok(own) = board.hole(name) else {
                continue;
            };
            let meaning = match Self::Slanted.hole(board, name) {
                Ok(other) if other == own => continue,
                Ok(other) => format!("hole {other}"),
                Err(_) => "no hole".to_string(),
            };
            return Some(format!(
                "{name} is hole {own} here, by its place in the row, but {meaning} in the \
                 published names of Bell and Scherphuis, which are the notation `slanted`"
            ));
        }
        None
    }
}

impl Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = NOTATIONS.iter().find(|(_, notation)| notation == self);
        f.write_str(named.map_or("", |(name, _)| name))
    }
}

/// The hole that coordinates can count from. A triangular lattice has no agreed axes through it.
fn centre_of_grid(board: &Board) -> Option<Hole> {
    board
        .centre()
        .filter(|_| board.lattice() != Some(Lattice::Triangular))
}

/// Letters and then digits, as in `d4`.
fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.ends_with(|c: char| c.is_ascii_digit())
}

/// Brackets within brackets, or two numbers in round ones.
fn looks_like_coordinates(text: &str) -> bool {
    let is_plain_list = text.matches('[').count() == 1 && !text.contains('(');
    let mut after_brackets = text.split(['(', '[']).skip(1);
    !is_plain_list && after_brackets.any(begins_with_pair)
}

/// As `3, 2) and so on` does.
fn begins_with_pair(text: &str) -> bool {
    let is_number = |word: &str| word.trim().parse::<i32>().is_ok();
    let Some((inside, _)) = text.split_once([')', ']']) else {
        return false;
    };
    let pair = inside.split_once(',');
    pair.is_some_and(|(first, second)| is_number(first) && is_number(second))
}

fn letters_of(board: &Board) -> Result<&'static str> {
    static LETTERED: LazyLock<[(Board, &str); 2]> = LazyLock::new(|| {
        let named = |name| Board::named(name).expect("it is built in");
        [
            (named("english"), ENGLISH_LETTERS),
            (named("french"), FRENCH_LETTERS),
        ]
    });
    for (lettered, letters) in LETTERED.iter() {
        if lettered.has_shape_of(board) {
            return Ok(letters);
        }
    }
    let message = format!("the holes of {} have no letters", board.name());
    Err(Error::input(message).help("the notation `letters` is for the English and French boards"))
}
