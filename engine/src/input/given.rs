//! A value together with the place where the user gave it.

use std::ops::Range;
use std::sync::Arc;

use crate::error::{Error, Result, Source};

/// One value from a file or a flag, still as text, so that both share their parsers.
#[derive(Clone, Debug)]
pub struct Given {
    text: String,
    source: Arc<Source>,
    span: Range<usize>,
}

/// A value that Rust code gave, and that so has no better name.
impl From<&str> for Given {
    fn from(value: &str) -> Self {
        Self::named("text", value)
    }
}

impl Given {
    /// A value that stands alone. An error that quotes it calls it `name`.
    pub fn named(name: &str, value: &str) -> Self {
        let source = Source {
            name: name.to_string(),
            text: value.to_string(),
        };
        Self::inside(value, &Arc::new(source), 0..value.len())
    }

    /// `text`, which the user wrote, perhaps quoted, at `span` of `source`.
    pub fn inside(text: &str, source: &Arc<Source>, mut span: Range<usize>) -> Self {
        // The span shrinks to leave out the quotes, unless escapes have changed the text.
        if !text.is_empty()
            && let Some(written) = source.text.get(span.clone())
            && let Some(offset) = written.find(text)
        {
            let start = span.start + offset;
            span = start..start + text.len();
        }
        Self {
            text: text.to_string(),
            source: Arc::clone(source),
            span,
        }
    }

    /// Another text for what was written in this place.
    pub fn reworded(&self, text: &str) -> Self {
        Self::inside(text, &self.source, self.span.clone())
    }

    /// The value without stray spaces around it.
    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// Reads the value, without stray spaces, and points any refusal at it.
    pub fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let trimmed = Self::inside(self.text(), &self.source, self.span.clone());
        trimmed.parse_untrimmed(parse)
    }

    /// Reads a value whose indentation matters.
    pub fn parse_untrimmed<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(&self.text).map_err(|error| self.blame(error))
    }

    /// Points `error` at this value.
    pub fn blame(&self, error: Error) -> Error {
        let written = self.source.text.get(self.span.clone());
        let is_verbatim = written == Some(&self.text);
        error.within(&self.source, self.span.clone(), is_verbatim)
    }
}
