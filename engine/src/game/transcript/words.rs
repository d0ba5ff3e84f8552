//! Cutting a list of moves into the words that matter, and finding what ties each to the one before.

use std::ops::Range;

use crate::bounds;
use crate::error::{Error, Result};

/// What a word of the vocabulary does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It comes before the hole that is landed in.
    Link,
    /// It comes before the peg that is taken.
    Capture,
    /// It may be either, or may begin a sentence.
    Verb,
    Filler,
}

const VOCABULARY: [(Role, &str); 4] = [
    (
        Role::Link,
        "to into onto in on at land lands landed landing",
    ),
    (
        Role::Capture,
        "over across x takes take took taking capture captures captured capturing remove removes removed removing via",
    ),
    (
        Role::Verb,
        "jump jumps jumped jumping hop hops hopped hopping leap leaps leapt leaped leaping vault vaults",
    ),
    (
        Role::Filler,
        "from move moves moved moving then and peg pegs hole holes a an the it its is was with of step steps turn number \
         position pos cell slot space spot square marble ball piece pin empty next first finally last now row col column \
         solution start end src dst source target direction dir st nd rd th go goes going went play plays played \
         vacant open location field point stone counter tee positions cells spaces squares marbles chain chains total as",
    ),
];
/// After one of these, `no` and `#` mean "number".
const NUMBERED_NOUNS: &str = "peg hole move jump step turn position cell space marble";
/// After a number, these make it a count.
const COUNTED_NOUNS: &str = "move moves jump jumps chain chains step steps";
const OPENING_BRACKETS: [char; 3] = ['(', '[', '{'];
const CLOSING_BRACKETS: [char; 3] = [')', ']', '}'];
const MINUS_SIGNS: [char; 2] = ['-', '−'];
/// These link holes by either [`Signs`].
const FIRST_LINK_WORDS: [&str; 7] = ["to", "into", "over", "jump", "jumps", "x", "takes"];
const LINK_MARKS: [char; 9] = ['-', '>', '=', '→', '⇒', '–', '—', '−', '×'];
const MORE_LINK_MARKS: [&str; 14] = [
    "*", "~", "⟶", "⟹", "➔", "➜", "➝", "➞", "➡", "⇨", "⇾", "↦", "⮕", "►",
];
const CLAUSE_ENDS: [char; 4] = [',', ';', '.', '\n'];

/// Each with its step in rows and columns.
const DIRECTIONS: [(&str, (i32, i32)); 8] = [
    ("up upward upwards north u n ↑ ⬆", (-1, 0)),
    ("down downward downwards south d s ↓ ⬇", (1, 0)),
    ("left leftward leftwards west l w ← ⬅", (0, -1)),
    ("right rightward rightwards east r e → ➡", (0, 1)),
    ("upleft northwest ul nw ↖", (-1, -1)),
    ("upright northeast ur ne ↗", (-1, 1)),
    ("downleft southwest dl sw ↙", (1, -1)),
    ("downright southeast dr se ↘", (1, 1)),
];

/// Two ways to take the signs between holes, of which a text may be legal by only one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signs {
    /// Any verb links two holes, so `6 jumps 1 jumps 4` is a chain. Rare marks only part them.
    Few,
    /// A verb begins a sentence, as in `Jump 6 to 1. Jump 13 to 6`, and rare marks link: `1*3*5`.
    Many,
}

/// What lies between a word and the one before, from the loosest to the closest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    None,
    /// It holds the first two holes of a move together, but makes no chain.
    Verb,
    Link,
    /// A link that can also stand before the hole that is jumped over.
    Capture,
}

/// A hole, a direction, the number of a move, or something unknown.
#[derive(Clone)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub tie: Tie,
    /// The text since the word before, with any words of the vocabulary.
    pub gap: &'a str,
    /// It begins a line, or `.`, `)` or `:` follows it.
    pub is_set_off: bool,
    /// If one pair of brackets holds both it and the word before: the inner ones that close between them.
    pub inner_brackets: Option<usize>,
    /// It is the last word, and is written as a count is: `(9)`, `9 moves`, or on a line of its own.
    pub may_be_count: bool,
}

impl Word<'_> {
    pub fn is_number(&self) -> bool {
        let digits = self.text.trim_start_matches(MINUS_SIGNS);
        digits.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn begins_clause(&self) -> bool {
        self.gap.contains(CLAUSE_ENDS)
    }

    pub fn direction(&self) -> Option<(i32, i32)> {
        direction(self.text)
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

fn direction(word: &str) -> Option<(i32, i32)> {
    let found = DIRECTIONS.iter().find(|(names, _)| is_in(names, word));
    found.map(|&(_, step)| step)
}

fn role(word: &str) -> Option<Role> {
    let found = VOCABULARY.iter().find(|(_, words)| is_in(words, word));
    found.map(|&(role, _)| role)
}

/// Whether the line so far ends with a word such as "peg".
pub fn ends_with_numbered_noun(text: &str) -> bool {
    let mut words = text
        .trim_end_matches(' ')
        .rsplit(|c: char| !c.is_alphabetic());
    words.next().is_some_and(|last| is_in(NUMBERED_NOUNS, last))
}

/// The words of `text`. Those for which `is_hole` are kept even if the vocabulary has them.
pub fn split<'a>(
    text: &'a str,
    signs: Signs,
    has_coordinates: bool,
    is_hole: impl Fn(&str) -> bool,
) -> Result<Vec<Word<'a>>> {
    let mut words: Vec<Word<'_>> = Vec::new();
    let mut tie = Tie::None;
    let mut read_up_to = 0;
    // "Take the peg in 6" and "jump the peg at 6" say which peg moves.
    let mut is_before_mover = false;
    let mut depth = 0;
    for (count, span) in pieces(text).enumerate() {
        if count == bounds::WORDS {
            let fix = format!("give one game, in at most {} words", bounds::WORDS);
            return Err(Error::input("this is too long for a list of moves").help(fix));
        }
        let span = with_minus_sign(text, span, has_coordinates);
        let word = &text[span.clone()];
        is_before_mover |= text[read_up_to..span.start].contains(['.', ';', '\n']);
        read_up_to = span.end;
        if word.eq_ignore_ascii_case("no") && ends_with_numbered_noun(&text[..span.start]) {
            continue;
        }
        if let Some(role) = role(word).filter(|_| !is_hole(word)) {
            tie = tie.max(tie_of_word(role, word, is_before_mover, signs));
            is_before_mover |= word.eq_ignore_ascii_case("peg");
            continue;
        }
        let gap = &text[words.last().map_or(0, |last| last.span.end)..span.start];
        words.push(Word {
            text: word,
            tie: if words.is_empty() {
                Tie::None
            } else {
                tie.max(tie_of_marks(gap, signs))
            },
            gap,
            is_set_off: words.is_empty()
                || gap.contains('\n')
                || text[span.end..].starts_with(['.', ')', ':']),
            inner_brackets: inner_brackets(gap, &mut depth),
            may_be_count: false,
            span,
        });
        tie = Tie::None;
        is_before_mover = false;
    }
    if let [.., before, last] = &mut words[..] {
        last.may_be_count = looks_like_count(before, last, &text[last.span.end..]);
    }
    Ok(words)
}

/// `span` with the dash before it, if that can be no link: `(-2,0)`, and among coordinates `-2,0`.
fn with_minus_sign(text: &str, span: Range<usize>, has_coordinates: bool) -> Range<usize> {
    let is_number = text[span.start..].starts_with(|c: char| c.is_ascii_digit());
    let Some(before) = text[..span.start].strip_suffix(MINUS_SIGNS) else {
        return span;
    };
    let is_in_list = before.trim_end_matches(' ').ends_with(['(', '[', ',']);
    let is_apart = before.is_empty() || before.ends_with([' ', '\t', '\n', '>', '→', ':', '=']);
    if is_number && (is_in_list || (has_coordinates && is_apart)) {
        before.len()..span.end
    } else {
        span
    }
}

/// Follows the `depth` of brackets through `gap`. If it stays inside some, says how many it has left.
fn inner_brackets(gap: &str, depth: &mut usize) -> Option<usize> {
    let before = *depth;
    let mut least = before;
    for mark in gap.chars() {
        if OPENING_BRACKETS.contains(&mark) {
            *depth += 1;
        } else if CLOSING_BRACKETS.contains(&mark) {
            *depth = depth.saturating_sub(1);
            least = least.min(*depth);
        }
    }
    (least > 0 && *depth == before).then_some(before - least)
}

/// Whether `last` stands out from the holes, so that it is not the beginning of a move that was cut off.
fn looks_like_count(before: &Word<'_>, last: &Word<'_>, after: &str) -> bool {
    let next_word = pieces(after).next().map_or("", |span| &after[span]);
    let is_bracketed = last.gap.trim_end().ends_with(OPENING_BRACKETS)
        && after.trim_start().starts_with(CLOSING_BRACKETS);
    let is_named = is_in(COUNTED_NOUNS, next_word) || last.gap.to_lowercase().contains("total");
    is_bracketed || is_named || last.gap.contains('\n') || !before.is_number()
}

fn tie_of_word(role: Role, word: &str, is_before_mover: bool, signs: Signs) -> Tie {
    let always_links = FIRST_LINK_WORDS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(word));
    match (role, signs) {
        (Role::Filler, _) => Tie::None,
        (Role::Capture, Signs::Few) if always_links => Tie::Capture,
        (_, Signs::Few) if always_links => Tie::Link,
        (_, Signs::Few) => Tie::None,
        (Role::Verb, _) => Tie::Verb,
        _ if is_before_mover && !always_links => Tie::None,
        (Role::Link, _) => Tie::Link,
        (Role::Capture, _) if word.eq_ignore_ascii_case("take") => Tie::Verb,
        (Role::Capture, _) => Tie::Capture,
    }
}

/// A dash on a new line is only a bullet.
fn tie_of_marks(gap: &str, signs: Signs) -> Tie {
    let first_line = gap.lines().next().unwrap_or_default();
    let mark =
        first_line.trim_matches(|c: char| c.is_whitespace() || "()[]\"'\u{fe0f}".contains(c));
    if mark == "×" || (signs == Signs::Many && mark == "*") {
        Tie::Capture
    } else if first_line.contains(LINK_MARKS)
        || gap.contains('>')
        || (signs == Signs::Many && MORE_LINK_MARKS.contains(&mark))
    {
        Tie::Link
    } else {
        Tie::None
    }
}

/// The places of the runs of letters and digits, and of the arrows that are directions.
fn pieces(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut marks = text[at..]
            .char_indices()
            .map(|(offset, mark)| (at + offset, mark));
        let (start, first) = marks
            .find(|&(place, mark)| mark.is_alphanumeric() || is_pointing(&text[place..], mark))?;
        at = start + first.len_utf8();
        let is_glued_x =
            matches!(first, 'x' | 'X') && text[..start].ends_with(|c: char| c.is_ascii_digit());
        if first.is_alphanumeric() && !is_glued_x {
            at = start + length_of_piece(&text[start..]);
        }
        Some(start..at)
    })
}

/// Whether `mark`, which begins `rest`, is an arrow that gives a direction, and no link to a hole.
fn is_pointing(rest: &str, mark: char) -> bool {
    let (arrow, after) = rest.split_at(mark.len_utf8());
    if mark.is_ascii() || direction(arrow).is_none() {
        return false;
    }
    let is_also_link = LINK_MARKS.contains(&mark) || MORE_LINK_MARKS.contains(&arrow);
    let next = after.trim_start_matches([' ', '\u{fe0f}']).chars().next();
    !is_also_link || next.is_none_or(|next| CLAUSE_ENDS.contains(&next) || next == '\r')
}

/// A run is cut where a hole has a word glued to it: `1x3`, `24down`, `1st`.
fn length_of_piece(rest: &str) -> usize {
    // No hole or word of the vocabulary is longer, and the bound keeps a long run from being read often.
    const LONGEST: usize = 64;
    let is_inside = |&(place, mark): &(usize, char)| mark.is_alphanumeric() && place < LONGEST;
    let end = rest.char_indices().find(|one| !is_inside(one));
    let run = &rest[..end.map_or(rest.len(), |(place, _)| place)];
    let digits = run.find(|c: char| c.is_ascii_digit()).unwrap_or(run.len());
    let hole_end = digits
        + run[digits..]
            .find(|c: char| !c.is_ascii_digit())
            .unwrap_or(run.len() - digits);
    let glued = &run[hole_end..];
    if glued.starts_with(['x', 'X']) || role(glued).is_some() || direction(glued).is_some() {
        hole_end
    } else {
        run.len()
    }
}
