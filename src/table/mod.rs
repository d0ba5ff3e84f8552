//! Reading a CSV file, as peglab wrote it or as a spreadsheet saved it again.
//!
//! A spreadsheet may change the separator, add lines above the header, respell the columns' names,
//! and write `0.00125` as `0,125 %` or `100000` as `100.000`. All of these read as they should.

pub mod cells;
pub mod export;

use std::collections::BTreeMap;

use csv::StringRecord;
use peglab_engine::error::{Error, Result, Source};
use peglab_engine::game::ProblemKey;
use peglab_engine::input::{fold, is_grouped, quote};

use crate::plan::record::Files;

/// Every table begins with these.
pub const PROBLEM_COLUMNS: [&str; 3] = ["board", "start", "goal"];

/// The columns in which a comma between digits is no decimal comma.
const TEXT_COLUMNS: [&str; 5] = ["board", "start", "policy", "spec", "baseline"];

const SEPARATORS: [u8; 4] = *b",;\t|";

/// How far down a file the header is looked for.
const MOST_LINES_TO_HEADER: usize = 50;

/// What may stand between groups of three digits, besides a point or a comma.
const GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// By file name.
pub type Tables = BTreeMap<String, Table>;

/// One CSV file of some [`Results`](crate::Results).
#[derive(Debug)]
pub struct Table {
    name: String,
    columns: Vec<Column>,
    records: Vec<StringRecord>,
    has_decimal_commas: bool,
}

#[derive(Debug)]
struct Column {
    /// In lower case.
    name: String,
    /// Also without spaces, hyphens and underscores.
    folded: String,
}

/// One row of a [`Table`].
#[derive(Clone, Copy)]
pub struct TableRow<'a> {
    table: &'a Table,
    record: &'a StringRecord,
}

/// Reads the bytes of CSV files.
pub fn parse_all(files: &Files) -> Result<Tables> {
    let mut tables = Tables::new();
    for (name, bytes) in files {
        let source = Source {
            name: name.clone(),
            text: String::from_utf8_lossy(bytes).into_owned(),
        };
        tables.insert(name.clone(), Table::parse(source)?);
    }
    Ok(tables)
}

impl Table {
    pub(crate) fn parse(Source { name, text }: Source) -> Result<Self> {
        for separator in SEPARATORS {
            let mut records = read_records(&text, separator);
            let mut top = records.by_ref().take(MOST_LINES_TO_HEADER);
            if let Some(header) = top.find(is_header) {
                return Ok(Self::new(name, &header, records));
            }
        }
        let message = format!("`{name}` has no header with the columns board, start and goal");
        Err(Error::input(message).help("restore its first line, or run the experiment again"))
    }

    fn new(name: String, header: &StringRecord, below: impl Iterator<Item = StringRecord>) -> Self {
        let columns: Vec<Column> = header.iter().map(Column::named).collect();
        // Files that were joined end to end repeat the header.
        let records: Vec<StringRecord> = below
            .filter(|record| !record.iter().all(str::is_empty) && record != header)
            .collect();
        let has_decimal_commas = records
            .iter()
            .flat_map(|record| columns.iter().zip(record))
            .any(|(column, cell)| !column.is_text() && has_decimal_comma(cell));
        Self {
            name,
            columns,
            records,
            has_decimal_commas,
        }
    }

    /// The names of the columns, in order.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// let columns: Vec<&str> = results.table("finishes")?.columns().collect();
    /// assert_eq!(columns, ["board", "start", "goal", "hole", "wins"]);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The rows below the header, in order.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// // One for each hole of the triangle.
    /// assert_eq!(results.table("finishes")?.rows().count(), 15);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn rows(&self) -> impl Iterator<Item = TableRow<'_>> {
        self.records.iter().map(|record| TableRow {
            table: self,
            record,
        })
    }

    /// The `param_` columns, as peglab spells them.
    pub(crate) fn parameter_columns(&self) -> Vec<String> {
        self.columns()
            .filter_map(|name| name.strip_prefix("param"))
            .map(|rest| format!("param_{}", rest.trim_start_matches([' ', '_', '-'])))
            .collect()
    }

    /// A column with just this name comes before one that is spelled otherwise.
    fn index_of(&self, name: &str) -> Result<usize> {
        if let Some(index) = self.columns().position(|own| own == name) {
            return Ok(index);
        }
        let folded = fold(name);
        let index = self.columns.iter().position(|own| own.folded == folded);
        index.ok_or_else(|| {
            Error::input(format!("`{}` has no column `{name}`", self.name))
                .help("restore it, or run the experiment again")
        })
    }
}

impl Column {
    fn named(name: &str) -> Self {
        Self {
            name: name.to_lowercase(),
            folded: fold(name),
        }
    }

    fn is_text(&self) -> bool {
        TEXT_COLUMNS.contains(&self.folded.as_str())
    }
}

impl<'a> TableRow<'a> {
    /// The text in a cell.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// let first = results.table("summary")?.rows().next().unwrap();
    /// assert_eq!(first.text("spec")?, "random");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn text(&self, column: &str) -> Result<&'a str> {
        let index = self.table.index_of(column)?;
        let mut beyond_header = self.record.iter().skip(self.table.columns.len());
        if beyond_header.any(|cell| !cell.is_empty()) {
            return Err(self
                .fault("has more cells than the header")
                .help("put quotes around a cell that holds the separator"));
        }
        Ok(self.record.get(index).unwrap_or_default())
    }

    /// The number in a cell, or `None` if it is empty.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// let first = results.table("summary")?.rows().next().unwrap();
    /// assert_eq!(first.number("games")?, Some(0.0));
    /// assert_eq!(first.number("win_rate")?, None);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn number(&self, column: &str) -> Result<Option<f64>> {
        let cell = self.text(column)?;
        if cell.is_empty() {
            return Ok(None);
        }
        match parse_number(cell, self.table.has_decimal_commas) {
            Some(number) => Ok(Some(number)),
            None => Err(self.wrong_cell(column, cell).help("write a number there")),
        }
    }

    /// A number from 0 to `most`, which must be there.
    pub(crate) fn amount(&self, column: &str, most: f64) -> Result<f64> {
        let amount = self.optional_amount(column, most)?;
        amount.ok_or_else(|| self.empty_cell(column))
    }

    /// A number from 0 to `most`, or `None` if the cell is empty.
    pub(crate) fn optional_amount(&self, column: &str, most: f64) -> Result<Option<f64>> {
        let number = self.number(column)?;
        if number.is_some_and(|number| !(0.0..=most).contains(&number)) {
            let error = self.wrong_cell(column, self.text(column)?);
            return Err(error.help(format!("write a number from 0 to {most}")));
        }
        Ok(number)
    }

    /// Whether a cell says `true`, which a spreadsheet writes in capitals.
    pub(crate) fn is_true(&self, column: &str) -> Result<bool> {
        Ok(self.text(column)?.eq_ignore_ascii_case("true"))
    }

    /// The `board`, `start` and `goal` cells.
    pub(crate) fn problem(&self) -> Result<ProblemKey> {
        Ok(ProblemKey {
            board: self.text("board")?.to_string(),
            start: self.holes("start")?,
            goal: self.holes("goal")?,
        })
    }

    /// A spreadsheet may have given a hole's number decimals, or a word a capital.
    fn holes(&self, column: &str) -> Result<String> {
        let cell = self.text(column)?;
        if cell.is_empty() {
            return Err(self.empty_cell(column));
        }
        match parse_number(cell, self.table.has_decimal_commas) {
            Some(hole) => Ok(hole.to_string()),
            None => Ok(cell.to_lowercase()),
        }
    }

    fn empty_cell(&self, column: &str) -> Error {
        self.fault(&format!("has nothing for `{column}`"))
            .help("restore the cell, or remove the line")
    }

    fn wrong_cell(&self, column: &str, cell: &str) -> Error {
        self.fault(&format!("has {} for `{column}`", quote(cell)))
    }

    fn fault(&self, what: &str) -> Error {
        let line = self.record.position().map_or(0, csv::Position::line);
        Error::input(format!("line {line} of `{}` {what}", self.table.name))
    }
}

fn read_records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes())
        .into_records()
        .map_while(Result::ok)
}

fn is_header(record: &StringRecord) -> bool {
    let has = |name: &str| record.iter().any(|cell| fold(cell) == name);
    PROBLEM_COLUMNS.into_iter().all(has)
}

/// Whether `cell` is a number whose comma cannot be one between thousands, as in `1,25` or `0,125`.
fn has_decimal_comma(cell: &str) -> bool {
    let digits = cell.trim_end_matches('%').trim_end();
    digits.contains(',')
        && digits.replace(',', ".").parse::<f64>().is_ok()
        && !has_thousands(digits, ',')
}

fn has_thousands(digits: &str, mark: char) -> bool {
    !digits.starts_with('0') && is_grouped(digits, mark)
}

/// A finite number, in any of a spreadsheet's formats.
fn parse_number(cell: &str, has_decimal_comma: bool) -> Option<f64> {
    let (digits, scale) = match cell.strip_suffix('%') {
        Some(digits) => (digits.trim_end(), 0.01),
        None => (cell, 1.0),
    };
    let decimal_mark = if has_decimal_comma { ',' } else { '.' };
    let whole_part = digits.split(decimal_mark).next().unwrap_or_default();
    let mut marks = ['.', ','].into_iter().chain(GROUP_MARKS);
    let group_mark = marks.find(|&mark| has_thousands(whole_part, mark));
    let plain = digits
        .replace(|character| Some(character) == group_mark, "")
        .replace(decimal_mark, ".")
        .replace('−', "-");
    let number = plain.parse::<f64>().ok()? * scale;
    if number.is_finite() {
        Some(number)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_a_spreadsheet_saved_again_has_the_same_numbers() {
        let texts = [
            "board,start,goal,games,win_rate\nt,5,any,100000,0.00125\n",
            "sep=;\nBoard;Start;Goal;Games;Win Rate\n;;;;\nt;5;any;100.000;1,25E-03\n",
            "Results\n\nboard\tstart\tgoal\tgames\twin_rate\nt\t5\tany\t100 000\t0,125 %\n",
            "board,start,goal,games,win_rate,\nt,5,any,\"100,000\",0.125%,\n",
            "board,start,goal,games,win_rate\nt,5,any,1E+05,\"0,00125\"\n",
        ];
        for text in texts {
            let table = Table::parse(Source {
                name: "s".into(),
                text: text.into(),
            })
            .unwrap();
            let numbers: Vec<_> = table
                .rows()
                .flat_map(|row| ["games", "win_rate"].map(|column| row.number(column).unwrap()))
                .collect();
            assert_eq!(numbers, [Some(100_000.0), Some(0.00125)], "{text}");
        }
    }

    #[test]
    fn a_problem_is_read_through_a_spreadsheets_formats_and_a_line_of_totals_is_refused() {
        let text = "board;start;goal;rate\nt;5,00;Any;0,5\nt;5+8;13,0;0,5\nTotal;;;1\n";
        let table = Table::parse(Source {
            name: "s".into(),
            text: text.into(),
        })
        .unwrap();
        let problems: Vec<_> = table.rows().map(|row| row.problem()).collect();
        assert_eq!(problems[0].as_ref().unwrap().to_string(), "t from hole 5");
        assert_eq!(
            problems[1].as_ref().unwrap().to_string(),
            "t from holes 5+8 to hole 13"
        );
        assert!(
            problems[2]
                .as_ref()
                .unwrap_err()
                .to_string()
                .contains("line 4 of `s` has nothing for `start`")
        );
    }
}
