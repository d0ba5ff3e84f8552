//! The tokens of the notation. What a token is depends on where it stands: `-` joins the words of
//! a policy's name, but is minus in a formula.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::input::{fold, quote};

/// A hyphen, a true minus sign, and a dash.
const MINUS_SIGNS: [&str; 3] = ["-", "−", "–"];
const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];

/// Some of the text, and where it stands.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Token {
    pub text: String,
    pub span: Range<usize>,
}

/// A place in the text. To look ahead, read from a copy.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    /// The byte just after the last token.
    read_up_to: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            read_up_to: 0,
        }
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a str {
        self.text[self.read_up_to..].trim_start()
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Where the next token begins.
    pub fn place(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    /// The first byte of the next token, for an error to point at.
    pub fn next_span(&self) -> Range<usize> {
        self.place()..self.place() + 1
    }

    /// From `start` to the end of the last token.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.read_up_to.max(start)
    }

    /// Moves past the next `length` bytes.
    fn take(&mut self, length: usize) -> Token {
        let start = self.place();
        self.read_up_to = start + length;
        let span = start..self.read_up_to;
        let text = self.text[span.clone()].to_string();
        Token { text, span }
    }

    /// Moves past `symbol` if it comes next, in any letter case, and tells whether it did.
    pub fn eat(&mut self, symbol: &str) -> bool {
        let next = self.rest().get(..symbol.len());
        let is_next = next.is_some_and(|next| next.eq_ignore_ascii_case(symbol));
        if is_next {
            self.take(symbol.len());
        }
        is_next
    }

    /// As [`eat`](Self::eat), but only if `keyword` is not the start of a longer word.
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        prefix_while(self.rest(), is_in_word).len() == keyword.len() && self.eat(keyword)
    }

    pub fn eat_minus(&mut self) -> bool {
        MINUS_SIGNS.iter().any(|minus| self.eat(minus))
    }

    /// Moves past `symbol`, or says that `wanted` should have come.
    pub fn expect(&mut self, symbol: &str, wanted: &str) -> Result<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.expected(wanted))
        }
    }

    /// The error for a place where `wanted` should have come.
    pub fn expected(&self, wanted: &str) -> Error {
        let found = if self.is_at_end() {
            "the end".to_string()
        } else {
            quote(self.rest())
        };
        let fix = if self.rest().starts_with(CURLY_QUOTES) {
            "replace the curly quotes with straight ones: \""
        } else {
            "`peglab list policies` and `peglab list features` show how to write each"
        };
        Error::input(format!("expected {wanted}, but found {found}"))
            .help(fix)
            .at(self.next_span())
    }

    /// A name that begins with a letter. It may hold spaces, and any of `joiners`.
    pub fn name(&mut self, joiners: &[char]) -> Option<Token> {
        if !self.rest().starts_with(char::is_alphabetic) {
            return None;
        }
        let is_in_name = |c: char| c.is_alphanumeric() || c.is_whitespace() || joiners.contains(&c);
        let name = prefix_while(self.rest(), is_in_name).trim_end();
        Some(self.take(name.len()))
    }

    /// The longest run of words that spells one of `names`, whatever its spaces and letter case.
    /// So `out of` is one name, and `moves or pairs` begins with one.
    pub fn known_name(&mut self, names: &[&'static str]) -> Option<&'static str> {
        let mut ahead = *self;
        let mut spelling = String::new();
        let mut found = None;
        if !self.rest().starts_with(char::is_alphabetic) {
            return None;
        }
        while names.iter().any(|name| fold(name).starts_with(&spelling)) {
            let word = prefix_while(ahead.rest(), is_in_word);
            if word.is_empty() {
                break;
            }
            spelling.push_str(&fold(&ahead.take(word.len()).text));
            if let Some(&name) = names.iter().find(|name| fold(name) == spelling) {
                found = Some(name);
                *self = ahead;
            }
        }
        found
    }

    /// A hole's number or name, or a set's name. A hyphen between two letters is a part of it.
    pub fn word(&mut self) -> Option<Token> {
        let rest = self.rest();
        let mut word = prefix_while(rest, is_in_word);
        while word.ends_with(char::is_alphabetic)
            && let Some(more) = rest[word.len()..].strip_prefix('-')
            && more.starts_with(char::is_alphabetic)
        {
            word = &rest[..word.len() + '-'.len_utf8() + prefix_while(more, is_in_word).len()];
        }
        if word.is_empty() {
            return None;
        }
        Some(self.take(word.len()))
    }

    /// A number with its sign, as text that `f64` can read.
    pub fn number(&mut self) -> Option<String> {
        let mut ahead = *self;
        let sign = if ahead.eat_minus() { "-" } else { "" };
        let digits = ahead.take(number_length(ahead.rest())).text;
        let number = format!("{sign}{}", digits.replace('_', "").to_lowercase());
        if number.parse::<f64>().is_err() {
            return None;
        }
        *self = ahead;
        Some(number)
    }

    pub fn expect_number(&mut self, wanted: &str) -> Result<String> {
        self.number().ok_or_else(|| self.expected(wanted))
    }

    /// A text in single or double quotes, within which nothing is special.
    pub fn quoted(&mut self) -> Result<String> {
        let mut characters = self.rest().chars();
        let Some(mark @ ('"' | '\'')) = characters.next() else {
            return Err(self.expected("a text in quotes"));
        };
        let Some((inside, _)) = characters.as_str().split_once(mark) else {
            return Err(Error::input("this quote is never closed")
                .help(format!("end the text with {mark}"))
                .at(self.place()..self.text.len()));
        };
        self.take(inside.len() + 2 * mark.len_utf8());
        Ok(inside.to_string())
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn prefix_while(text: &str, is_wanted: impl Fn(char) -> bool) -> &str {
    let end = text.find(|c| !is_wanted(c)).unwrap_or(text.len());
    &text[..end]
}

/// The bytes of the digits, the fraction and the exponent that `text` begins with.
fn number_length(text: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit() || c == '_';
    let mut rest = text.trim_start_matches(is_digit);
    // Two full stops make a range, not a fraction.
    if !rest.starts_with("..")
        && let Some(fraction) = rest.strip_prefix('.')
    {
        rest = fraction.trim_start_matches(is_digit);
    }
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if unsigned.starts_with(is_digit) {
            rest = unsigned.trim_start_matches(is_digit);
        }
    }
    text.len() - rest.len()
}
