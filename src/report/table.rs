//! Reading a CSV file, as peglab wrote it or as a spreadsheet saved it again.

use std::collections::BTreeMap;

use crate::error::{Error, Result, Source};
use crate::game::ProblemKey;
use crate::input::{fold, is_grouped, quote};

/// By file name.
pub type Tables = BTreeMap<String, Table>;

/// One CSV file of some [`Results`](crate::Results).
pub struct Table {
    name: String,
    /// Folded, and as written.
    header: Vec<(String, String)>,
    records: Vec<csv::StringRecord>,
    has_decimal_commas: bool,
}

/// One row of a [`Table`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    record: &'a csv::StringRecord,
}

impl Table {
    pub(crate) fn parse(Source { name, text }: Source) -> Result<Self> {
        let is_header = |record: &csv::StringRecord| {
            ["board", "start", "goal"]
                .iter()
                .all(|key| record.iter().any(|cell| fold(cell) == *key))
        };
        for delimiter in *b",;\t|" {
            let mut reader = csv::ReaderBuilder::new();
            reader
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .trim(csv::Trim::All);
            let mut records = reader
                .from_reader(text.as_bytes())
                .into_records()
                .map_while(Result::ok);
            let Some(header) = records.by_ref().take(50).find(is_header) else {
                continue;
            };
            let records: Vec<_> = records
                .filter(|record| record.iter().any(|cell| !cell.is_empty()) && *record != header)
                .collect();
            let header: Vec<(String, String)> = header
                .iter()
                .map(|cell| (fold(cell), cell.to_lowercase()))
                .collect();
            let is_text = |column: usize| {
                header.get(column).is_none_or(|name| {
                    ["board", "start", "policy", "spec", "baseline"].contains(&name.0.as_str())
                })
            };
            let has_decimal_commas = records
                .iter()
                .flat_map(|record| record.iter().enumerate())
                .any(|(column, cell)| {
                    let digits = cell.trim_end_matches('%').trim_end();
                    digits.contains(',')
                        && !is_text(column)
                        && digits.replace(',', ".").parse::<f64>().is_ok()
                        && (digits.starts_with('0') || !is_grouped(digits, ','))
                });
            return Ok(Self {
                name,
                header,
                records,
                has_decimal_commas,
            });
        }
        Err(Error::input(format!(
            "`{name}` has no header with the columns board, start and goal"
        ))
        .help("restore its first line, or run the experiment again"))
    }

    /// The names of the columns, in order.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.header.iter().map(|(_, written)| written.as_str())
    }

    /// The rows below the header, in order.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.records.iter().map(|record| Row {
            table: self,
            record,
        })
    }

    pub(crate) fn parameter_columns(&self) -> impl Iterator<Item = String> {
        let names = self
            .header
            .iter()
            .filter_map(|(_, written)| written.strip_prefix("param"));
        names.map(|name| format!("param_{}", name.trim_start_matches([' ', '_', '-'])))
    }
}

impl<'a> Row<'a> {
    /// The text in a cell.
    pub fn text(&self, column: &str) -> Result<&'a str> {
        let is_named = |(folded, written): &(String, String)| {
            written == column || *folded == column.replace('_', "")
        };
        let index = (self
            .table
            .header
            .iter()
            .position(|name| name.1 == column)
            .or_else(|| self.table.header.iter().position(is_named)))
        .ok_or_else(|| {
            Error::input(format!("`{}` has no column `{column}`", self.table.name))
                .help("restore it, or run the experiment again")
        })?;
        if self
            .record
            .iter()
            .skip(self.table.header.len())
            .any(|cell| !cell.is_empty())
        {
            return Err(self.refuse(
                "has more cells than the header".to_string(),
                "put quotes around a cell that holds the separator",
            ));
        }
        Ok(self.record.get(index).unwrap_or_default())
    }

    /// The number in a cell, or `None` if it is empty.
    pub fn number(&self, column: &str) -> Result<Option<f64>> {
        let cell = self.text(column)?;
        if cell.is_empty() {
            return Ok(None);
        }
        let (digits, scale) = cell
            .strip_suffix('%')
            .map_or((cell, 1.0), |digits| (digits.trim_end(), 0.01));
        let (point, other) = if self.table.has_decimal_commas {
            (',', '.')
        } else {
            ('.', ',')
        };
        let whole = digits.split(point).next().unwrap_or_default();
        let mark = [other, ' ', '\u{a0}', '\u{202f}', '\'', '’']
            .into_iter()
            .find(|&mark| !whole.starts_with('0') && is_grouped(whole, mark));
        let value = digits
            .replace(|c| Some(c) == mark, "")
            .replace(point, ".")
            .replace('−', "-")
            .parse::<f64>()
            .ok();
        let value = value
            .map(|value| value * scale)
            .filter(|value| value.is_finite());
        value.map(Some).ok_or_else(|| {
            self.refuse(
                format!("has {} for `{column}`", quote(cell)),
                "write a number there",
            )
        })
    }

    /// A number that must be there, from 0 to `most`.
    pub(crate) fn amount(&self, column: &str, most: f64) -> Result<f64> {
        self.bounded(column, most)?
            .ok_or_else(|| self.lacks(column))
    }

    /// A number from 0 to `most`, if the cell has any.
    pub(crate) fn bounded(&self, column: &str, most: f64) -> Result<Option<f64>> {
        match self.number(column)? {
            Some(value) if !(0.0..=most).contains(&value) => Err(self.refuse(
                format!("has {} for `{column}`", quote(self.text(column)?)),
                &format!("write a number from 0 to {most}"),
            )),
            value => Ok(value),
        }
    }

    /// The `board`, `start` and `goal` cells.
    pub(crate) fn problem(&self) -> Result<ProblemKey> {
        let holes = |column: &str| match self.text(column)? {
            "" => Err(self.lacks(column)),
            // A spreadsheet may have given a hole's number decimals, or a word a capital.
            cell => Ok(self
                .number(column)
                .ok()
                .flatten()
                .map_or(cell.to_lowercase(), |hole| hole.to_string())),
        };
        Ok(ProblemKey {
            board: self.text("board")?.to_string(),
            start: holes("start")?,
            goal: holes("goal")?,
        })
    }

    fn lacks(&self, column: &str) -> Error {
        self.refuse(
            format!("has nothing for `{column}`"),
            "restore the cell, or remove the line",
        )
    }

    fn refuse(&self, why: String, fix: &str) -> Error {
        let line = self.record.position().map_or(0, csv::Position::line);
        Error::input(format!("line {line} of `{}` {why}", self.table.name)).help(fix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_that_a_spreadsheet_saved_again_has_the_same_numbers() {
        let texts = [
            "board,start,goal,games,win_rate\nt,5,any,100000,0.00125\n",
            "sep=;\nBoard;Start;Goal;Games;Win Rate\n;;;;\nt;5;any;100.000;1,25E-03\n",
            "Results\n\nboard\tstart\tgoal\tgames\twin_rate\nt\t5\tany\t100 000\t0,125 %\n",
            "board,start,goal,games,win_rate,\nt,5,any,\"100,000\",0.125%,\n",
            "board,start,goal,games,win_rate\nt,5,any,1E+05,\"0,00125\"\n",
        ];
        for text in texts {
            let sheet = Table::parse(Source {
                name: "s".into(),
                text: text.into(),
            })
            .unwrap();
            let numbers: Vec<_> = sheet
                .rows()
                .flat_map(|line| ["games", "win_rate"].map(|column| line.number(column).unwrap()))
                .collect();
            assert_eq!(numbers, [Some(100_000.0), Some(0.00125)], "{text}");
        }
    }

    #[test]
    fn a_problem_is_read_through_a_spreadsheets_formats_and_a_line_of_totals_is_refused() {
        let text = "board;start;goal;rate\nt;5,00;Any;0,5\nt;5+8;13,0;0,5\nTotal;;;1\n";
        let sheet = Table::parse(Source {
            name: "s".into(),
            text: text.into(),
        })
        .unwrap();
        let problems: Vec<_> = sheet.rows().map(|line| line.problem()).collect();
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
