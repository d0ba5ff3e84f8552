//! The fields of a form, written as an experiment file and as flags.
//!
//! The library reads the very file that the page offers for download, so the two cannot disagree.
//! A form remembers where in it each field stands, and so takes an error back to its field.

use std::ops::Range;

use peglab::{Error, Experiment, Limits, Puzzle};
use serde::Deserialize;

use crate::fault::Fault;

/// An address must hold a pasted board.
const MOST_DRAWING_BYTES: usize = 20_000;

/// A board with its start and goal, in the command line's words. What is empty has its default.
#[derive(Deserialize)]
pub struct Setup {
    board: String,
    /// The text of a drawing or of a board file, in place of `board`.
    drawing: String,
    start: String,
    pegs: String,
    goal: String,
}

impl Setup {
    pub fn is_pasted(&self) -> bool {
        !self.drawing.is_empty()
    }
}

#[derive(Default)]
pub struct Form {
    pub file: String,
    flags: Vec<String>,
    fields: Vec<Field>,
    /// The board that a command reads from a pipe.
    drawing: Option<String>,
    /// What is wrong with it.
    fault: Option<Box<Fault>>,
}

struct Field {
    name: String,
    text: String,
    /// Of its value in the file, with the quotes.
    span: Range<usize>,
}

impl Form {
    pub fn of(setup: &Setup) -> Self {
        let mut form = Self::default();
        if setup.is_pasted() {
            form.fault = form.set_drawing(setup).err();
        } else {
            form.set("board", &setup.board);
        }
        if setup.pegs.is_empty() {
            form.set("start", &setup.start);
        }
        form.set("pegs", &setup.pegs);
        form.set("goal", &setup.goal);
        form
    }

    fn set_drawing(&mut self, setup: &Setup) -> Result<(), Box<Fault>> {
        let text = &setup.drawing;
        if text.len() > MOST_DRAWING_BYTES {
            let message = format!("a pasted board may have at most {MOST_DRAWING_BYTES} bytes");
            return Err(Fault::saying(message).at("drawing", "", 0..0));
        }
        let has_start = !(setup.start.is_empty() && setup.pegs.is_empty());
        let board = peglab::front::pasted_board(text, has_start)
            .map_err(|error| Fault::in_field(error, "drawing", text))?;
        self.file += &format!("board = {board}\n");
        self.add_flag("board", "-");
        self.drawing = Some(text.clone());
        Ok(())
    }

    /// Sets a key of the file, and the flag of the same name.
    pub fn set(&mut self, key: &str, text: &str) {
        if !text.trim().is_empty() {
            self.file += &format!("{key} = ");
            self.write(key, text);
            self.file += "\n";
            self.add_flag(key, text);
        }
    }

    /// Their fields are `policy-0`, `policy-1` and so on. Blank ones are passed over.
    pub fn set_policies(&mut self, policies: &[String]) {
        self.file += "policies = [\n";
        for (index, policy) in policies.iter().enumerate() {
            if !policy.trim().is_empty() {
                self.file += "    ";
                self.write(&format!("policy-{index}"), policy);
                self.file += ",\n";
                self.add_flag("policy", policy);
            }
        }
        self.file += "]\n";
    }

    fn write(&mut self, field: &str, text: &str) {
        let start = self.file.len();
        let value = match text.parse::<i64>() {
            Ok(number) if number.to_string() == text => toml::Value::from(number),
            _ => toml::Value::from(text),
        };
        self.file += &value.to_string();
        self.fields.push(Field {
            name: field.to_string(),
            text: text.to_string(),
            span: start..self.file.len(),
        });
    }

    fn add_flag(&mut self, name: &str, text: &str) {
        self.flags.extend([format!("--{name}"), text.to_string()]);
    }

    /// The line that gives these fields to a command, and then some `more` words.
    pub fn command(&self, name: &str, more: &[&str]) -> String {
        let flags = self.flags.iter().map(String::as_str);
        let words = flags.chain(more.iter().copied());
        let line = shlex::try_join(words.filter(|word| !word.is_empty()));
        let line = format!("peglab {name} {}", line.unwrap_or_default());
        match self.drawing.as_deref().map(shlex::try_quote) {
            Some(Ok(drawing)) => format!("printf '%s\\n' {drawing} | {line}"),
            _ => line,
        }
    }

    pub fn experiment(&self) -> Result<Experiment, Box<Fault>> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        Experiment::parse(&self.file).map_err(|error| self.blame(error))
    }

    /// Its puzzle and the name of it. If it has several, as the Lab's may, that is the first.
    pub fn puzzle(&self) -> Result<(Puzzle, String), Box<Fault>> {
        let puzzles = self.experiment()?.puzzles(&Limits::default());
        let puzzles = puzzles.map_err(|error| self.blame(error))?;
        let name = match &puzzles[..] {
            [] => return Err(Fault::saying("choose one start and one goal")),
            [only] => only.to_string(),
            [first, ..] => format!("{first}, the first of {} puzzles", puzzles.len()),
        };
        Ok((puzzles[0].clone(), name))
    }

    /// Takes an `error` about the file to the field that it points at.
    pub fn blame(&self, error: Error) -> Box<Fault> {
        let place = error.place().unwrap_or_default();
        let fault = Fault::of(error);
        let is_meant = |field: &&Field| field.span.contains(&place.start);
        let Some(Field { name, text, span }) = self.fields.iter().find(is_meant) else {
            return fault;
        };
        // Where escapes have changed the text, all of it is marked.
        let culprit = match self.file[span.clone()].find(text.as_str()) {
            Some(quotes) => {
                let first = span.start + quotes;
                place.start.saturating_sub(first)..place.end.saturating_sub(first)
            }
            None => 0..text.len(),
        };
        fault.at(name, text, culprit)
    }
}
