//! Reading a CSV file, as peglab wrote it or as a spreadsheet saved it again.
//!
//! A spreadsheet may change the separator, add lines above the header, respell the columns' names,
//! and write `0.00125` as `0,125 %` or `100000` as `100.000`. All of these read as they should.
//! A column that the schema does not know is text. So is a cell that does not fit its column, which
//! is an error only when its value is asked for.

use csv::StringRecord;
use peglab_engine::error::{Error, Result, Source};
use peglab_engine::input::{fold, is_grouped};

use super::cells::Cell;
use super::grid::{Heading, Line, Table};
use super::schema::{PARAMETER_PREFIX, PROBLEM_COLUMNS, Schema, Type};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// How far down a file the header is looked for.
const MOST_LINES_TO_HEADER: usize = 50;

/// What may stand between groups of three digits, besides a point or a comma.
const GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

pub fn parse(schema: &Schema, Source { name, text }: Source) -> Result<Table> {
    let columns = PROBLEM_COLUMNS.map(|column| column.name);
    let Some((header, body)) = records_under_header(&text, &columns) else {
        let message = format!("`{name}` has no header with the columns board, start and goal");
        return Err(
            Error::input(message).help("restore its first line, or run the experiment again")
        );
    };
    let headings = header.iter().map(|name| heading(schema, name)).collect();
    parse_body(name, headings, body.collect())
}

/// The header that has these `columns`, and the records below it that hold anything.
pub fn records_under_header<'a>(
    text: &'a str,
    columns: &[&str],
) -> Option<(StringRecord, impl Iterator<Item = StringRecord> + use<'a>)> {
    let is_header = |record: &StringRecord| {
        let has = |name: &&str| record.iter().any(|cell| fold(cell) == *name);
        columns.iter().all(has)
    };
    SEPARATORS.into_iter().find_map(|separator| {
        let mut records = read_records(text, separator);
        let header = records
            .by_ref()
            .take(MOST_LINES_TO_HEADER)
            .find(is_header)?;
        // Files that were joined end to end repeat the header.
        let repeat = header.clone();
        let body =
            records.filter(move |record| !record.iter().all(str::is_empty) && *record != repeat);
        Some((header, body))
    })
}

/// The column that a header's cell names, as peglab spells it.
fn heading(schema: &Schema, name: &str) -> Heading {
    let mut columns = schema.fixed_columns().into_iter();
    if let Some(column) = columns.find(|column| fold(column.name) == fold(name)) {
        return Heading::new(column.name, column.holds);
    }
    let name = name.to_lowercase();
    match name.strip_prefix(&fold(PARAMETER_PREFIX)) {
        Some(rest) if schema.has_sweeps() => {
            let rest = rest.trim_start_matches([' ', '_', '-']);
            Heading::new(&format!("{PARAMETER_PREFIX}{rest}"), Type::Swept)
        }
        _ => Heading::new(&name, Type::Text),
    }
}

fn parse_body(name: String, headings: Vec<Heading>, body: Vec<StringRecord>) -> Result<Table> {
    let is_numeric = |heading: &Heading| !matches!(heading.holds, Type::Text | Type::Holes);
    let has_decimal_commas = body
        .iter()
        .flat_map(|record| headings.iter().zip(record))
        .any(|(heading, text)| is_numeric(heading) && has_decimal_comma(text));
    let mut lines = Vec::new();
    for record in body {
        let number = record.position().map_or(0, csv::Position::line);
        if !record.iter().skip(headings.len()).all(str::is_empty) {
            let message = format!("line {number} of `{name}` has more cells than the header");
            return Err(
                Error::input(message).help("put quotes around a cell that holds the separator")
            );
        }
        let mut cells = Vec::new();
        for (index, heading) in headings.iter().enumerate() {
            let text = record.get(index).unwrap_or_default();
            let cell = parse_cell(text, heading.holds, has_decimal_commas);
            cells.push(cell.unwrap_or_else(|| Cell::text(text)));
        }
        lines.push(Line { number, cells });
    }
    Ok(Table::of_lines(name, headings, lines))
}

/// `None` if the text is not of this type.
fn parse_cell(text: &str, holds: Type, has_decimal_commas: bool) -> Option<Cell> {
    let number = || parse_number(text, has_decimal_commas);
    // A count may have more digits than a real number holds.
    let in_full = || text.parse().ok().map(Cell::Whole);
    match holds {
        Type::Text => Some(Cell::text(text)),
        // A spreadsheet may have given a hole's number decimals, or a word a capital.
        Type::Holes => Some(match number() {
            Some(hole) => Cell::text(&hole.to_string()),
            None => Cell::text(&text.to_lowercase()),
        }),
        Type::Whole => in_full().or_else(|| {
            let number = number()?;
            let count = number as u128;
            (count as f64 == number).then_some(Cell::Whole(count))
        }),
        Type::Real => in_full().or_else(|| number().map(Cell::Real)),
        Type::Swept => number().map(Cell::Swept),
        Type::Truth => text.to_lowercase().parse().ok().map(Cell::Truth),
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
    use peglab_engine::game::ProblemKey;

    use super::*;
    use crate::table::{Cells, Column, Subject, Values, Variant};

    const SCHEMA: Schema = Schema {
        file: "s",
        subject: Subject::Policy,
        columns: &[
            Column::whole("games"),
            Column::real("win_rate"),
            Column::truth("is_exact"),
        ],
    };

    fn parsed(text: &str) -> Table {
        let source = Source {
            name: "s".into(),
            text: text.into(),
        };
        parse(&SCHEMA, source).unwrap()
    }

    #[test]
    fn a_table_has_the_same_values_and_types_after_it_is_stored() {
        let problem = ProblemKey {
            board: "7".to_string(),
            start: "5".to_string(),
            goal: "any".to_string(),
        };
        let variant = Variant {
            label: "true".to_string(),
            spec: "f(1, 2)".to_string(),
            parameters: vec![("param_at".to_string(), 0.1)],
            sweep_names: Vec::new(),
        };
        let mut made = Table::new(&SCHEMA, &["param_1".into(), "param_at".into()]);
        let rows = [
            Cells::new().whole(u128::MAX).real(2.0 / 3.0).truth(true),
            Cells::new().empty().real(0.0).truth(false),
        ];
        made.add_of_policy(&problem, &variant, None, rows);
        let stored = parsed(std::str::from_utf8(&made.csv()).unwrap());
        assert_eq!(stored.csv(), made.csv());
        for column in made.columns() {
            assert_eq!(stored.values(column).unwrap(), made.values(column).unwrap());
        }
        let values = |column| stored.values(column).unwrap();
        assert_eq!(values("games"), Values::Whole(vec![Some(u128::MAX), None]));
        assert_eq!(values("policy"), Values::Text(vec!["true"; 2]));
        assert_eq!(values("param_1"), Values::Real(vec![None; 2]));
    }

    #[test]
    fn a_cell_that_does_not_fit_is_refused_only_when_it_is_asked_for() {
        let table = parsed("board,start,goal,games,is_exact,notes\nt,5,any,NA,TRUE,12\n");
        assert_eq!(
            table.values("is_exact").unwrap(),
            Values::Truth(vec![Some(true)])
        );
        assert_eq!(table.values("notes").unwrap(), Values::Text(vec!["12"]));
        let refusal = table.values("games").unwrap_err().to_string();
        assert!(refusal.contains("line 2 of `s` has `NA` for `games`"));
    }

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
            let table = parsed(text);
            let numbers: Vec<_> = table
                .rows()
                .flat_map(|row| ["games", "win_rate"].map(|column| row.number(column).unwrap()))
                .collect();
            assert_eq!(numbers, [Some(100_000.0), Some(0.00125)], "{text}");
        }
    }

    #[test]
    fn a_problem_is_read_through_a_spreadsheets_formats_and_a_line_of_totals_is_refused() {
        let text = "board;start;goal;win_rate\nt;5,00;Any;0,5\nt;5+8;13,0;0,5\nTotal;;;1\n";
        let table = parsed(text);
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
