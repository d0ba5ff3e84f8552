//! What the page says when there is no answer.

use std::fmt::Display;
use std::ops::Range;

use peglab::{Error, ErrorKind};
use serde::Serialize;

#[derive(Clone, Default, Serialize)]
pub struct Fault {
    message: String,
    advice: Vec<String>,
    place: Option<Place>,
    /// For work that is too large: what would do it in a terminal.
    command: Option<String>,
}

/// A field of a form, whose text is cut in three around what is wrong.
#[derive(Clone, Serialize)]
struct Place {
    field: String,
    parts: [String; 3],
}

impl Fault {
    pub fn saying(message: impl Display) -> Box<Self> {
        Box::new(Self {
            message: message.to_string(),
            ..Self::default()
        })
    }

    pub fn of(error: Error) -> Box<Self> {
        let mut fault = Self::saying(error.message());
        fault.advice = error.advice();
        // A page has no other commands to send its reader to.
        fault.advice.retain(|line| !line.contains("`peglab "));
        fault
    }

    /// An `error` in the `text` of a `field`.
    pub fn in_field(error: Error, field: &str, text: &str) -> Box<Self> {
        let culprit = error.place().unwrap_or(0..text.len());
        Self::of(error).at(field, text, culprit)
    }

    /// An `error` from long work, which `command` would do without a browser's limits.
    pub fn of_work(error: Error, command: &str) -> Box<Self> {
        match error.kind() {
            ErrorKind::OutOfMemory => Self::too_large("it needs too much memory", command),
            ErrorKind::TooManyPositions => Self::too_large("it has too many positions", command),
            ErrorKind::Interrupted => Self::too_large("it takes too long", command),
            _ => Self::of(error),
        }
    }

    pub fn too_large(reason: &str, command: &str) -> Box<Self> {
        let mut fault = Self::saying(format!("this is too large for a browser: {reason}"));
        fault.command = Some(command.to_string());
        fault
    }

    pub fn at(mut self: Box<Self>, field: &str, text: &str, culprit: Range<usize>) -> Box<Self> {
        let start = text.floor_char_boundary(culprit.start);
        let end = text.ceil_char_boundary(culprit.end).max(start);
        self.place = Some(Place {
            field: field.to_string(),
            parts: [&text[..start], &text[start..end], &text[end..]].map(String::from),
        });
        self
    }
}
