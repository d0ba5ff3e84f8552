//! What the page says when there is no answer.

use std::fmt::Display;
use std::ops::Range;

use peglab::{Error, ErrorKind};
use serde::Serialize;

/// From more pegs than the English board starts with, exact work may be too much for any machine.
pub const MOST_PEGS_FOR_EXACT_WORK: usize = 32;
/// Advice that names one of these is for a terminal or a file.
const NOT_IN_A_PAGE: [&str; 4] = ["`peglab ", "experiment", " --", "`[sets]`"];
/// These need a file or a program. They end the library's list of policies.
const FOREIGN_POLICIES: [&str; 2] = ["learned", "external"];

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
        fault.advice = error
            .advice()
            .iter()
            .filter_map(|line| for_a_page(line))
            .collect();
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

    /// The same for work that may meet every position that follows from so many `pegs`.
    pub fn of_exact_work(error: Error, command: &str, pegs: usize) -> Box<Self> {
        let fault = Self::of_work(error, command);
        if fault.command.is_some() && pegs > MOST_PEGS_FOR_EXACT_WORK {
            return fault.without_command("try a smaller board, fewer pegs or a simpler rule");
        }
        fault
    }

    /// For work that the program could not be trusted to do either.
    pub fn without_command(mut self: Box<Self>, advice: &str) -> Box<Self> {
        self.command = None;
        self.advice.push(advice.to_string());
        self
    }

    pub fn too_large(reason: &str, command: &str) -> Box<Self> {
        let mut fault = Self::saying(format!("this is too large for a browser: {reason}"));
        fault.command = Some(command.to_string());
        fault
    }

    pub fn at(mut self: Box<Self>, field: &str, text: &str, culprit: Range<usize>) -> Box<Self> {
        let is_called = |name: &&str| text.to_lowercase().contains(&format!("{name}("));
        if field.starts_with("policy") && FOREIGN_POLICIES.iter().any(is_called) {
            self.message = "a page has no files or programs for this policy".to_string();
            self.advice = vec!["play it with the `peglab` program".to_string()];
        }
        let start = text.floor_char_boundary(culprit.start);
        let end = text.ceil_char_boundary(culprit.end).max(start);
        self.place = Some(Place {
            field: field.to_string(),
            parts: [&text[..start], &text[start..end], &text[end..]].map(String::from),
        });
        self
    }
}

/// The clauses of some `advice` that a page's reader can follow, if there are any.
fn for_a_page(advice: &str) -> Option<String> {
    let fits = |clause: &&str| !NOT_IN_A_PAGE.iter().any(|words| clause.contains(words));
    let clauses: Vec<&str> = advice.split("; ").filter(fits).collect();
    let foreign = format!(", {}", FOREIGN_POLICIES.join(", "));
    (!clauses.is_empty()).then(|| clauses.join("; ").replace(&foreign, ""))
}
