//! Reading the brackets of `count` and the other features of holes, and the lists in `[sets]`.
//!
//! ```text
//! items = { item [ "," ] }
//! item  = words | ( "row" | "column" | "like" ) "(" { words [ "," ] } ")"
//! words = WORD [ ".." [ "=" ] WORD ]
//! ```
//!
//! An [`Item`] knows no board. `holes` finds what it stands for on one.

use std::ops::Range;

use super::cursor::{Cursor, Token};
use crate::error::{Error, Result};
use crate::game::Hole;
use crate::input::fold;

/// One word, or a range from one word to another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Item {
    pub meaning: Meaning,
    pub first: Token,
    pub last: Option<Token>,
}

/// What the words of an item stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// Holes, or the name of a set.
    Plain,
    Row,
    Column,
    Like,
}

/// A set that every problem has.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum BuiltIn {
    Corners,
    Edges,
    Interior,
    /// Counting from 1.
    Row(usize),
    Column(String),
    Like(Hole),
    Start,
    Goal,
}

impl BuiltIn {
    pub fn named(name: &str) -> Option<Self> {
        match fold(name).as_str() {
            "corners" => Some(Self::Corners),
            "edges" => Some(Self::Edges),
            "interior" => Some(Self::Interior),
            "start" => Some(Self::Start),
            "goal" => Some(Self::Goal),
            _ => None,
        }
    }
}

/// Whether `name` is that of a set that every board has.
pub fn is_built_in(name: &str) -> bool {
    BuiltIn::named(name).is_some() || Meaning::named(name).is_some()
}

/// The items of a text that holds nothing else, and at least one.
pub fn parse_list(text: &str) -> Result<Vec<Item>> {
    let mut cursor = Cursor::new(text);
    let items = parse_items(&mut cursor)?;
    if !cursor.is_at_end() {
        return Err(cursor.expected("a hole or a set"));
    }
    if items.is_empty() {
        return Err(Error::input("this set is empty").help("list its holes, as in \"1..3, 5\""));
    }
    Ok(items)
}

/// Reads up to a `)` or the end.
pub fn parse_items(cursor: &mut Cursor<'_>) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    while !is_at_close(cursor) {
        let word = expect_word(cursor)?;
        match Meaning::named(&word.text) {
            Some(meaning) => items.extend(parse_bracketed(cursor, meaning, word.span)?),
            None => items.push(finish_item(cursor, Meaning::Plain, word)?),
        }
        cursor.eat(",");
    }
    Ok(items)
}

/// Reads on from just after `row`, `column` or `like`, which stands at `name`.
fn parse_bracketed(
    cursor: &mut Cursor<'_>,
    meaning: Meaning,
    name: Range<usize>,
) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    if cursor.eat("(") {
        while !cursor.eat(")") {
            let word = expect_word(cursor)?;
            items.push(finish_item(cursor, meaning, word)?);
            cursor.eat(",");
        }
    }
    if items.is_empty() {
        return Err(Error::input("this does not say which")
            .help("write it as row(2), column(c) or like(4)")
            .at(cursor.since(name.start)));
    }
    Ok(items)
}

/// The item that the word `first` begins.
fn finish_item(cursor: &mut Cursor<'_>, meaning: Meaning, first: Token) -> Result<Item> {
    let mut last = None;
    if cursor.eat("..") {
        cursor.eat("=");
        last = Some(expect_word(cursor)?);
    }
    Ok(Item {
        meaning,
        first,
        last,
    })
}

fn is_at_close(cursor: &Cursor<'_>) -> bool {
    cursor.is_at_end() || cursor.rest().starts_with(')')
}

fn expect_word(cursor: &mut Cursor<'_>) -> Result<Token> {
    if let Some(word) = cursor.word() {
        return Ok(word);
    }
    let error = cursor.expected("a hole, a set or `)`");
    Err(match cursor.rest().chars().next() {
        Some('[') => error.help("holes cannot be swept; list them without square brackets"),
        Some('-' | '–' | ':') => error.help("write a range of holes as 1..3"),
        Some('+' | '|' | '&' | ';') => error.help("join holes and sets with commas"),
        Some('"' | '\'') => error.help("write the name without quotes"),
        _ => error,
    })
}

impl Meaning {
    pub fn named(name: &str) -> Option<Self> {
        match fold(name).as_str() {
            "row" => Some(Self::Row),
            "column" => Some(Self::Column),
            "like" => Some(Self::Like),
            _ => None,
        }
    }
}

impl Item {
    pub fn span(&self) -> Range<usize> {
        let last = self.last.as_ref().unwrap_or(&self.first);
        self.first.span.start..last.span.end
    }
}
