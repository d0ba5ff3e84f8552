//! Holes as people name them: `17`, `d4`, `centre`, and lists of these.

use super::{Board, Hole, Lattice, Position};
use crate::error::{Error, Result};
use crate::input::{self, quote};

const ALPHABET: usize = 26;

impl Board {
    /// The hole that a number (`17`), a name (`d4`) or `centre` stands for.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let board = peglab::Board::named("english")?;
    /// assert_eq!(board.hole("d4")?, board.hole("17")?);
    /// assert!(board.hole("34").is_err());
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn hole(&self, text: &str) -> Result<Hole> {
        let typed = text.trim().to_lowercase();
        let found = if means_centre(&typed) {
            self.centre()
        } else if let Ok(number) = input::count("hole", &typed, 1..=self.size() as u64) {
            Some(Hole::at(number as usize - 1))
        } else {
            self.holes().find(|&hole| self.hole_name(hole) == typed)
        };
        found.ok_or_else(|| self.no_such_hole(text.trim()))
    }

    fn no_such_hole(&self, text: &str) -> Error {
        let reason = if text == "0" {
            "holes count from 1, not from 0; "
        } else if means_centre(&text.to_lowercase()) {
            "no hole lies at its very centre; "
        } else {
            ""
        };
        let last = self.size();
        let names = match self.lattice() {
            Some(_) => format!(", or names such as {}", self.hole_name(Hole::at(last / 2))),
            None => String::new(),
        };
        Error::input(format!("{} has no hole {}", self.name(), quote(text))).help(format!(
            "{reason}its holes are 1 to {last}{names}; `peglab list boards BOARD` draws them"
        ))
    }

    /// A name such as `d4`: a letter for the column, then the row. On a triangular lattice the
    /// letter gives the place in the row. Without a lattice a hole has only its number.
    #[doc(hidden)]
    pub fn hole_name(&self, hole: Hole) -> String {
        if self.lattice().is_none() {
            return hole.to_string();
        }
        format!(
            "{}{}",
            column_letters(self.place_in_row(hole) as usize),
            self.row(hole) + 1
        )
    }

    /// The same with the letter of its column on the lattice, which differs only on shapes such as hexagons.
    pub(super) fn slanted_name(&self, hole: Hole) -> String {
        format!(
            "{}{}",
            column_letters(self.column(hole) as usize),
            self.row(hole) + 1
        )
    }

    /// From 0: the holes before it in its row on a triangular lattice, and else its column.
    pub(super) fn place_in_row(&self, hole: Hole) -> i32 {
        if self.lattice() != Some(Lattice::Triangular) {
            return self.column(hole);
        }
        let earlier = self.holes().take(hole.index());
        earlier
            .filter(|&other| self.row(other) == self.row(hole))
            .count() as i32
    }

    /// The holes of a list such as `5+8` or `2, 4, 8`.
    #[doc(hidden)]
    pub fn hole_set(&self, text: &str) -> Result<Position> {
        let mut set = Position::EMPTY;
        for word in split_list(text, &['+', ',', ';']) {
            let hole = self.hole(word)?;
            if set.has_peg(hole) {
                let message = format!("{} names hole {hole} twice", quote(text));
                return Err(Error::input(message).help("name each hole once"));
            }
            set = set.union(Position::only(hole));
        }
        if set.is_empty() {
            let message = format!("{} names no hole", quote(text));
            return Err(Error::input(message).help("give a hole's number or name"));
        }
        Ok(set)
    }

    /// The empty holes of each start that `text` names: a list, `all` or `distinct`.
    #[doc(hidden)]
    pub fn starts(&self, text: &str) -> Result<Vec<Position>> {
        match input::fold(text).as_str() {
            "all" => Ok(self.holes().map(Position::only).collect()),
            "distinct" => {
                let holes = self
                    .holes()
                    .filter(|&hole| self.is_first_of_its_images(hole));
                Ok(holes.map(Position::only).collect())
            }
            _ => self.listed_starts(text),
        }
    }

    fn is_first_of_its_images(&self, hole: Hole) -> bool {
        self.orbit(hole).holes().next() == Some(hole)
    }

    /// The starts of a list such as `1, 5 + 8`, in which `+` joins the holes of one start.
    fn listed_starts(&self, text: &str) -> Result<Vec<Position>> {
        // A space parts two starts, unless it stands beside a `+`.
        let parts: Vec<&str> = text.split('+').map(str::trim).collect();
        let tidied = parts.join("+");
        let mut starts = Vec::new();
        for word in split_list(&tidied, &[',', ';', '[', ']']) {
            starts.push(self.hole_set(word)?);
        }
        if starts.is_empty() {
            return Err(
                Error::input("the start is empty").help("give a hole, a list, `all` or `distinct`")
            );
        }
        Ok(starts)
    }
}

pub(super) fn means_centre(lowercase: &str) -> bool {
    matches!(lowercase, "centre" | "center")
}

/// `a` to `z`, then `aa`, `ab` and so on, as in a spreadsheet.
fn column_letters(place: usize) -> String {
    let letter = |index: usize| char::from(b'a' + index as u8);
    let mut letters = String::new();
    if place >= ALPHABET {
        letters.push(letter(place / ALPHABET - 1));
    }
    letters.push(letter(place % ALPHABET));
    letters
}

/// The words between `separators` and white space.
fn split_list<'a>(text: &'a str, separators: &[char]) -> impl Iterator<Item = &'a str> {
    text.split(|c: char| separators.contains(&c) || c.is_whitespace())
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(board: &str, names: &[&str]) -> Vec<usize> {
        let board = Board::named(board).unwrap();
        names
            .iter()
            .map(|name| board.hole(name).unwrap().number())
            .collect()
    }

    #[test]
    fn holes_have_numbers_and_names() {
        assert_eq!(
            numbers("triangle", &["a1", "a2", "A3", "b3", " 15 "]),
            [1, 2, 4, 5, 15]
        );
        assert_eq!(
            numbers("english", &["c1", "d4", "Centre", "center"]),
            [1, 17, 17, 17]
        );
        assert_eq!(numbers("line30", &["z1", "aa1"]), [26, 27]);
        assert_eq!(numbers("line128", &["ba1", "dx1"]), [53, 128]);
        assert_eq!(numbers("hexagon127", &["centre", "g13"]), [64, 127]);
        assert!(Board::named("triangle").unwrap().hole("centre").is_err());
    }
}
