//! The tokens of the notation. What a token is depends on where it stands: `-` joins the words of
//! a policy's name, but is minus in a formula.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::input::quote;

/// Some of the text, and where it stands.
pub type Token = (String, Range<usize>);

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a str {
        self.text[self.at..].trim_start()
    }

    /// Where the next token begins.
    pub fn place(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    /// From `start` to the end of the last token.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.at.max(start)
    }

    fn take(&mut self, length: usize) -> Token {
        let start = self.place();
        self.at = start + length;
        (self.text[start..self.at].to_string(), start..self.at)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self
            .rest()
            .get(..token.len())
            .is_some_and(|next| next.eq_ignore_ascii_case(token));
        if is_next {
            self.take(token.len());
        }
        is_next
    }

    pub fn eat_minus(&mut self) -> bool {
        ["-", "−", "–"].iter().any(|minus| self.eat(minus))
    }

    pub fn expect(&mut self, token: &str, wanted: &str) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(wanted))
        }
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let found = if self.rest().is_empty() {
            "the end".to_string()
        } else {
            quote(self.rest())
        };
        let error = Error::input(format!("expected {wanted}, but found {found}"))
            .at(self.place()..self.place() + 1);
        if self.rest().starts_with(['“', '”', '‘', '’']) {
            error.help("replace the curly quotes with straight ones: \"")
        } else {
            error.help("`peglab list policies` and `peglab list features` show how to write each")
        }
    }

    /// A name that begins with a letter. It may hold spaces, and any of `joiners`.
    pub fn name(&mut self, joiners: &[char]) -> Option<Token> {
        let rest = self.rest();
        let end = rest
            .find(|c: char| !c.is_alphanumeric() && !c.is_whitespace() && !joiners.contains(&c));
        rest.starts_with(char::is_alphabetic)
            .then(|| self.take(rest[..end.unwrap_or(rest.len())].trim_end().len()))
    }

    /// A hole's number or name.
    pub fn word(&mut self) -> Option<Token> {
        let length = self
            .rest()
            .find(|c: char| !c.is_alphanumeric())
            .unwrap_or(self.rest().len());
        (length > 0).then(|| self.take(length))
    }

    /// A number with its sign, as text that `f64` can read.
    pub fn number(&mut self) -> Option<String> {
        let mut ahead = *self;
        let sign = if ahead.eat_minus() { "-" } else { "" };
        let bytes = ahead.rest().as_bytes();
        let digits = |from: usize| {
            from + bytes
                .iter()
                .skip(from)
                .take_while(|byte| byte.is_ascii_digit() || **byte == b'_')
                .count()
        };
        let mut end = digits(0);
        if bytes.get(end) == Some(&b'.') && bytes.get(end + 1) != Some(&b'.') {
            end = digits(end + 1);
        }
        let power = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if matches!(bytes.get(end), Some(b'e' | b'E')) && digits(power) > power {
            end = digits(power);
        }
        let number = sign.to_string() + &ahead.take(end).0.replace('_', "").to_lowercase();
        number.parse::<f64>().ok()?;
        *self = ahead;
        Some(number)
    }

    /// A text in single or double quotes, within which nothing is special.
    pub fn quoted(&mut self) -> Result<String> {
        let Some(mark) = self
            .rest()
            .chars()
            .next()
            .filter(|mark| matches!(mark, '"' | '\''))
        else {
            return Err(self.expected("a text in quotes"));
        };
        let length = self.rest()[1..].find(mark).ok_or_else(|| {
            Error::input("this quote is never closed")
                .help(format!("end the text with {mark}"))
                .at(self.place()..self.text.len())
        })?;
        Ok(self.take(length + 2).0[1..=length].to_string())
    }
}
