//! A drawing as characters on squared paper.

use std::ops::Range;

use crate::bounds;
use crate::error::{Error, Result};
use crate::game::lattice::Cell;

/// Asks for the character before it to be shown as an emoji, and takes no room itself.
const EMOJI_SELECTOR: char = '\u{fe0f}';

/// A character that is not white space.
#[derive(Clone, Copy)]
pub struct Symbol {
    pub mark: char,
    /// Its character in the line, not counting the shared indent.
    pub column: i32,
    /// Its first byte in the text.
    offset: usize,
    bytes: usize,
}

impl Symbol {
    pub fn span(&self) -> Range<usize> {
        self.offset..self.offset + self.bytes
    }

    /// One `mark` that is written as this symbol and the `next`.
    pub fn joined_to(&self, next: &Self, mark: char) -> Self {
        Self {
            mark,
            column: next.column,
            offset: self.offset,
            bytes: next.span().end - self.offset,
        }
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.column.abs_diff(other.column) == 1
    }
}

pub type Line = Vec<Symbol>;

#[derive(Clone)]
pub struct Sheet {
    pub lines: Vec<Line>,
    /// The characters from one column label to the next, if there were such labels.
    pub label_step: Option<i32>,
    /// Whether bars or commas stood between the marks of a row.
    pub is_divided: bool,
    /// Whether a mark's column is its place in the row, and not its place on paper.
    pub is_array: bool,
}

impl Sheet {
    pub fn new(text: &str) -> Result<Self> {
        let indent = shared_indent(text);
        let mut lines = Vec::new();
        let mut line_start = 0;
        for (row, written) in text.split_inclusive('\n').enumerate() {
            let characters = written.trim_end().char_indices().skip(indent);
            let visible = characters.filter(|&(_, mark)| mark != EMOJI_SELECTOR);
            let mut line = Line::new();
            for (column, (offset, mark)) in visible.enumerate() {
                let symbol = Symbol {
                    mark,
                    column: column as i32,
                    offset: line_start + offset,
                    bytes: mark.len_utf8(),
                };
                if row.max(column) >= bounds::DRAWING {
                    let fix = format!("keep it to {} rows and columns", bounds::DRAWING);
                    let error = Error::input("the drawing is too large").help(fix);
                    return Err(error.at(symbol.span()));
                }
                if mark == '\t' {
                    return Err(Error::input("a tab has no fixed width in a drawing")
                        .help("line the holes up with spaces")
                        .at(symbol.span()));
                }
                if !mark.is_whitespace() {
                    line.push(symbol);
                }
            }
            if row < bounds::DRAWING {
                lines.push(line);
            }
            line_start += written.len();
        }
        Ok(Self {
            lines,
            label_step: None,
            is_divided: false,
            is_array: false,
        })
    }

    /// All symbols, in reading order.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.lines.iter().flatten()
    }

    /// The symbols whose marks are wanted, in reading order, each with its line and column.
    pub fn placed(&self, is_wanted: impl Fn(char) -> bool) -> Vec<Placed> {
        let mut placed = Vec::new();
        for (row, line) in (0..).zip(&self.lines) {
            for &symbol in line.iter().filter(|symbol| is_wanted(symbol.mark)) {
                let place = Cell::new(row, symbol.column);
                placed.push(Placed { place, symbol });
            }
        }
        placed
    }
}

pub struct Placed {
    pub place: Cell,
    pub symbol: Symbol,
}

/// How many characters of white space all rows begin with alike.
fn shared_indent(text: &str) -> usize {
    let mut rows = text.lines().filter(|line| !line.trim().is_empty());
    let first = rows.next().unwrap_or_default();
    let mut indent: Vec<char> = first.chars().take_while(|c| c.is_whitespace()).collect();
    for row in rows {
        let pairs = row.chars().zip(&indent);
        let shared = pairs.take_while(|(own, other)| own == *other).count();
        indent.truncate(shared);
    }
    indent.len()
}
