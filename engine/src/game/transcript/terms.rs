//! From words to holes and directions, by one notation.

use std::ops::Range;

use super::words::{Tie, Word};
use crate::error::{Error, Result};
use crate::game::{Board, Hole, Lattice, Notation};

/// One or two words that mean one thing.
pub struct Term {
    pub meaning: Meaning,
    /// Its value as the number of a move, if it can be one.
    pub number: Option<usize>,
    pub span: Range<usize>,
    pub tie: Tie,
    pub is_set_off: bool,
    /// It is the next item of a list in brackets.
    pub is_listed: bool,
    pub may_be_count: bool,
}

pub enum Meaning {
    Hole(Hole),
    /// A step in rows and columns.
    Direction(i32, i32),
    Unknown(Error),
}

impl Term {
    fn new(word: &Word<'_>, meaning: Meaning) -> Self {
        Self {
            meaning,
            number: word.text.parse().ok(),
            span: word.span.clone(),
            tie: word.tie,
            is_set_off: word.is_set_off,
            is_listed: word.inner_brackets == Some(0),
            may_be_count: word.may_be_count,
        }
    }

    pub fn hole(&self) -> Result<Hole> {
        match &self.meaning {
            Meaning::Hole(hole) => Ok(*hole),
            Meaning::Unknown(error) => Err(error.clone().at(self.span.clone())),
            Meaning::Direction(..) => Err(Error::input("this direction follows no hole")
                .help("write the hole first, as in d2 down")
                .at(self.span.clone())),
        }
    }
}

impl From<Result<Hole>> for Meaning {
    fn from(hole: Result<Hole>) -> Self {
        hole.map_or_else(Self::Unknown, Self::Hole)
    }
}

/// Makes a chain of each list in brackets, and says whether there is any.
pub fn link_lists(terms: &mut [Term]) -> bool {
    for term in terms.iter_mut().filter(|term| term.is_listed) {
        term.tie = term.tie.max(Tie::Link);
    }
    terms.iter().any(|term| term.is_listed)
}

/// With `is_paired`, two numbers side by side are the coordinates of one hole.
pub fn terms(
    board: &Board,
    notation: Notation,
    is_paired: bool,
    mut words: &[Word<'_>],
) -> Vec<Term> {
    let mut terms = Vec::new();
    while let [word, rest @ ..] = words {
        words = rest;
        if let [second, rest @ ..] = rest
            && let Some(meaning) = of_two(board, notation, is_paired, word, second)
        {
            terms.push(Term {
                number: None,
                // Coordinates have brackets of their own.
                is_listed: word.inner_brackets == Some(1),
                span: word.span.start..second.span.end,
                ..Term::new(word, meaning)
            });
            words = rest;
        } else if let Some(holes) = spelt(board, notation, word.text) {
            for (place, hole) in holes.into_iter().enumerate() {
                let tie = if place == 0 { word.tie } else { Tie::Link };
                terms.push(Term {
                    tie,
                    ..Term::new(word, Meaning::Hole(hole))
                });
            }
        } else if let Some((down, right)) = word.direction() {
            terms.push(Term::new(word, Meaning::Direction(down, right)));
        } else if is_paired && word.is_number() {
            let error = Error::input(format!("the coordinate {} has no partner", word.text))
                .help("write each hole as (3,2)");
            terms.push(Term::new(word, Meaning::Unknown(error)));
        } else {
            terms.push(Term::new(word, notation.hole(board, word.text).into()));
        }
    }
    terms
}

/// What two words mean together, as `4,2` or `down left` do.
fn of_two(
    board: &Board,
    notation: Notation,
    is_paired: bool,
    first: &Word<'_>,
    second: &Word<'_>,
) -> Option<Meaning> {
    if is_paired && first.is_number() && second.is_number() && joins_coordinates(second.gap) {
        return Some(notation.at(board, first.text, second.text).into());
    }
    let has_diagonals = board.lattice() != Some(Lattice::Square);
    match (first.direction()?, second.direction()?) {
        ((down, 0), (0, right)) if has_diagonals && !second.begins_clause() => {
            Some(Meaning::Direction(down, right))
        }
        _ => None,
    }
}

/// As in `4,2`, `4 2`, `4:2`, `[4][2]` and `row 4, column 2`; but not `1. 4` or `1: 4`.
fn joins_coordinates(gap: &str) -> bool {
    let marks: String = gap
        .chars()
        .filter(|c| !matches!(c, ' ' | '\t' | '"' | '\'' | '+'))
        .collect();
    let marks = marks.to_ascii_lowercase();
    let before_word = marks
        .trim_end_matches([':', '='])
        .trim_end_matches(char::is_alphabetic);
    let has_axis = ["row", "col"]
        .iter()
        .any(|axis| marks[before_word.len()..].starts_with(axis));
    matches!(gap, ":" | "." | "/" | ";")
        || matches!(marks.as_str(), "" | "," | "][")
        || (has_axis && matches!(before_word, "" | ","))
}

/// The holes of a word in Wikipedia's letters, if it is one letter or a chain of jumps such as `ox`.
pub fn spelt(board: &Board, notation: Notation, word: &str) -> Option<Vec<Hole>> {
    if notation != Notation::Letters || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let hole = |place: usize| notation.hole(board, &word[place..=place]).ok();
    let holes: Vec<Hole> = (0..word.len()).map(hole).collect::<Option<_>>()?;
    let is_jump = |pair: &[Hole]| {
        board
            .jumps()
            .iter()
            .any(|jump| [jump.from, jump.to] == pair)
    };
    holes.windows(2).all(is_jump).then_some(holes)
}
