//! Reading a user's drawing without a guess. If it can be meant in several ways, or its marks are
//! unknown, the refusal shows what to write for each reading.

use super::doubts::Reading;
use super::{Drawing, written};
use crate::error::{Error, Result};
use crate::game::{Board, Position};
use crate::input::quote;

const SEVERAL_PUZZLES: &str =
    "For several puzzles, give the file with --puzzles, or as `puzzles` in an experiment.";
/// No drawing needs more choices than this to become plain.
const MOST_CHOICES: usize = 8;

/// A board whose shape is beyond doubt.
pub struct Drawn {
    pub board: Board,
    pub pegs: Position,
    /// The refusal to take `pegs` for the start, if they may be meant otherwise.
    pub doubt_about_pegs: Option<Error>,
}

impl Drawing<'_> {
    /// As [`Self::read`], for a text that a person wrote.
    pub fn read_if_plain(&self, text: &str) -> Result<Drawn> {
        let given = Reading {
            drawing: self.clone(),
            text: text.to_string(),
            traits: Vec::new(),
        };
        match given.of_shape() {
            Err(error) => return Err(given.with_guess(error)),
            Ok(readings) if !readings.is_empty() => return Err(given.refusal()),
            Ok(_) => {}
        }
        let (board, pegs) = self.read(text)?;
        let is_in_doubt = !given.of_position(&board, pegs).is_empty();
        Ok(Drawn {
            board,
            pegs,
            doubt_about_pegs: is_in_doubt.then(|| given.refusal()),
        })
    }

    /// The lines of a board file that turn `given` into this.
    fn keys_beyond(&self, given: &Self) -> Vec<String> {
        // A text, or a list of texts, is written in TOML as it is in JSON.
        let line = |key: &str, value: serde_json::Value| format!("{key} = {value}");
        let (marks, old) = (&self.marks, &given.marks);
        let mut lines = Vec::new();
        if (self.lattice, self.is_lattice_stated) != (given.lattice, given.is_lattice_stated) {
            lines.push(line("lattice", self.lattice.name().into()));
        }
        if (marks.peg, self.is_peg_stated) != (old.peg, given.is_peg_stated) {
            lines.push(line("peg", written(marks.peg).into()));
        }
        if marks.empty != old.empty {
            lines.push(line("empty", written(marks.empty).into()));
        }
        if marks.none != old.none {
            let none: Vec<String> = marks.none.iter().copied().map(written).collect();
            lines.push(match &none[..] {
                [] => line("none", "".into()),
                [only] => line("none", only.as_str().into()),
                _ => line("none", none.into()),
            });
        }
        lines
    }
}

impl Reading<'_> {
    fn refusal(&self) -> Error {
        let name = quote(self.drawing.name);
        let mut choices = self.choices();
        let sheet = self.drawing.sheet(&self.text);
        if sheet.is_ok_and(|sheet| self.has_blank_line(&sheet)) {
            choices.insert(0, SEVERAL_PUZZLES.to_string());
        }
        let message = format!("the drawing of {name} can be read in more than one way");
        Error::input(message).help(format!("say which is meant.\n\n{}", choices.join("\n\n")))
    }

    fn with_guess(&self, error: Error) -> Error {
        let choices = self.choices();
        if choices.is_empty() {
            return error;
        }
        error.with_note(format!(
            "this may be what is meant.\n\n{}",
            choices.join("\n\n")
        ))
    }

    /// What to write for each plain reading.
    fn choices(&self) -> Vec<String> {
        let readings = self.plain_readings(MOST_CHOICES);
        let choices = readings.iter().filter_map(|reading| reading.choice(self));
        choices.collect()
    }

    /// The readings that are left once every doubt is settled, in at most so many `choices`.
    fn plain_readings(&self, choices: usize) -> Vec<Self> {
        let Some(choices) = choices.checked_sub(1) else {
            return Vec::new();
        };
        let next = match (self.of_shape(), self.drawing.read(&self.text)) {
            (Ok(readings), _) if !readings.is_empty() => readings,
            (Ok(_), Ok((board, pegs))) => match self.of_position(&board, pegs) {
                readings if readings.is_empty() => return vec![self.clone()],
                readings => readings,
            },
            _ => Vec::from_iter(self.mended()),
        };
        let plain = next
            .iter()
            .flat_map(|reading| reading.plain_readings(choices));
        plain.collect()
    }

    /// What this reading is, and how to change the `given` one into it.
    fn choice(&self, given: &Self) -> Option<String> {
        let (board, pegs) = self.drawing.read(&self.text).ok()?;
        let empty = board.size() - pegs.pegs();
        let mut choice = format!("For {} holes, {empty} empty", board.size());
        if !self.traits.is_empty() {
            choice += &format!(", with {}", self.traits.join(" and "));
        }
        let mut steps = Vec::new();
        let keys = self.drawing.keys_beyond(&given.drawing);
        if !keys.is_empty() {
            steps.push(format!("set above the drawing:\n{}", keys.join("\n")));
        }
        if self.text != given.text {
            steps.push(format!("draw it so:\n{}", self.text.trim_end()));
        }
        Some(format!("{choice}, {}", steps.join("\nand ")))
    }
}
