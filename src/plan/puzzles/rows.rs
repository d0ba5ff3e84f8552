//! Puzzles as the rows of a CSV file, which a spreadsheet may have saved again.
//!
//! ```text
//! Board;Goal;Pegs;Grade;Notes
//! triangle5;any;=2+4+8;1,0;from the box
//! ```
//!
//! Only `pegs` must be there. Its cells stay text until the board is known.

use std::ops::Range;
use std::sync::Arc;

use csv::StringRecord;
use peglab_engine::bounds;
use peglab_engine::error::{Error, Result, Source};
use peglab_engine::game::{Board, Notation, Position, Problem};
use peglab_engine::input::{self, Given, fold, quote};

use crate::table::records_under_header;

const HIGHEST_GRADE: u64 = 100;

/// What a spreadsheet puts around a cell, to make it a formula or to keep it text.
const WRAPPING: [char; 5] = ['=', '+', '\'', '"', ' '];

pub struct Rows {
    pub rows: Vec<Row>,
    /// Whether peglab wrote the file, so that its holes are in the standard notation.
    pub is_standard: bool,
}

pub struct Row {
    pub pegs: Given,
    pub board: Option<Given>,
    pub goal: Option<Given>,
    pub grade: Option<u8>,
    /// Whether its `size` is 1, so that a lone number is no sum.
    has_one_peg: bool,
}

/// The rows of `source`, if it has a column `pegs`.
pub fn read_rows(source: &Arc<Source>) -> Result<Option<Rows>> {
    let Some((header, records)) = records_under_header(&source.text, &["pegs"]) else {
        return Ok(None);
    };
    let column = |name: &str| header.iter().position(|cell| fold(cell) == name);
    if header.iter().filter(|cell| fold(cell) == "pegs").count() > 1 {
        let refusal = Error::input("two columns are named `pegs`").help("keep one of the two");
        return Err(refusal.within(source, line_of(&header, source), false));
    }
    let [pegs, board, goal, grade, size] = ["pegs", "board", "goal", "grade", "size"].map(column);
    let mut rows = Vec::new();
    let mut grades = Vec::new();
    for mut record in records.filter(|record| !is_comment(record)) {
        let line = line_of(&record, source);
        let refusal = |message: &str, fix: &str| {
            Error::input(message)
                .help(fix)
                .within(source, line.clone(), false)
        };
        check_count(rows.len() + 1).map_err(|error| error.within(source, line.clone(), false))?;
        check_length(record.as_slice())
            .map_err(|error| error.within(source, line.clone(), false))?;
        if header.len() == 1 {
            // With no other column, `2,4,8` needs no quotes.
            let cells: Vec<&str> = record.iter().filter(|cell| !cell.is_empty()).collect();
            record = StringRecord::from(vec![cells.join(",")]);
        }
        if !record.iter().skip(header.len()).all(str::is_empty) {
            let fix =
                "join the pegs with `+`, or put quotes around a cell that holds the separator";
            return Err(refusal("this line has more cells than the header", fix));
        }
        let cell = |column: Option<usize>, clean: fn(&str) -> &str| {
            let text = clean(record.get(column?)?);
            (!text.is_empty()).then(|| Given::inside(text, source, line.clone()))
        };
        let Some(pegs) = cell(pegs, unwrapped) else {
            let fix = "give its pegs, as in 2+4+8, or remove the line";
            return Err(refusal("this line has nothing for `pegs`", fix));
        };
        grades.push(cell(grade, without_decimals));
        rows.push(Row {
            pegs,
            board: cell(board, str::trim),
            goal: cell(goal, without_decimals),
            grade: None,
            has_one_peg: cell(size, without_decimals).is_some_and(|size| size.text() == "1"),
        });
    }
    set_grades(&mut rows, &grades)?;
    let is_standard = board.and(column("start")).and(goal).is_some();
    Ok(Some(Rows { rows, is_standard }))
}

pub fn check_count(puzzles: usize) -> Result<()> {
    if puzzles > bounds::ROWS {
        let message = format!("there are more than {} puzzles", bounds::ROWS);
        return Err(Error::input(message).help("split them among several files"));
    }
    Ok(())
}

/// One puzzle may be as long as a board file.
pub fn check_length(text: &str) -> Result<()> {
    if text.len() as u64 > bounds::TEXT_BYTES {
        let limit = bounds::TEXT_BYTES >> 20;
        return Err(Error::input("a puzzle is too long").help(format!(
            "the limit is {limit} MiB; give each puzzle a line, or put blank lines between drawings"
        )));
    }
    Ok(())
}

/// The text of a file that holds these problems, each with its grade.
pub fn write_rows<'a>(puzzles: impl Iterator<Item = (&'a Problem, Option<u8>)>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: [&str; 5]| writer.write_record(cells).expect("memory takes any row");
    write(["board", "goal", "pegs", "size", "grade"]);
    for (problem, grade) in puzzles {
        let key = problem.key();
        let pegs = problem.start().joined("+");
        let size = problem.start().pegs().to_string();
        let grade = grade.map(|grade| grade.to_string()).unwrap_or_default();
        write([&key.board, &key.goal, &pegs, &size, &grade]);
    }
    let bytes = writer.into_inner().expect("memory takes any row");
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Row {
    pub fn pegs_on(&self, board: &Board, notation: Notation) -> Result<Position> {
        self.pegs.parse(|text| {
            let pegs = notation
                .standardize(board, text)
                .and_then(|holes| board.hole_set(&holes));
            let is_sound = match &pegs {
                Ok(pegs) => pegs.pegs() > 1 || self.has_one_peg,
                Err(_) => false,
            };
            if is_sound {
                return pegs;
            }
            match disguise(text) {
                Some(what) => Err(Error::input(format!(
                    "{} is {what}, which a spreadsheet may have made of a list of holes",
                    quote(text)
                ))
                .help("write the holes again, as in 2+4+8, in a column that is formatted as text")),
                None => pegs,
            }
        })
    }
}

/// What `cell` looks like, if it is no list of holes.
fn disguise(cell: &str) -> Option<&'static str> {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    let cell = cell.to_lowercase();
    if cell.parse::<f64>().is_ok_and(f64::is_finite) {
        return Some("one number");
    }
    let parts: Vec<&str> = cell.split(['/', '-', '.', ':']).collect();
    let is_of_date = |part: &&str| part.parse::<u16>().is_ok() || MONTHS.contains(part);
    ((2..=3).contains(&parts.len()) && parts.iter().all(is_of_date)).then_some("a date or a time")
}

/// A column without any number is the author's own, such as `easy` and `hard`, and is passed over.
fn set_grades(rows: &mut [Row], cells: &[Option<Given>]) -> Result<()> {
    let read = |cell: &Given| cell.parse(|text| input::count("grade", text, 0..=HIGHEST_GRADE));
    if cells.iter().flatten().any(|cell| read(cell).is_ok()) {
        for (row, cell) in rows.iter_mut().zip(cells) {
            let grade = cell.as_ref().map(read).transpose()?;
            row.grade = grade.map(|grade| grade as u8);
        }
    }
    Ok(())
}

fn is_comment(record: &StringRecord) -> bool {
    record[0].starts_with('#') && record.iter().skip(1).all(str::is_empty)
}

/// The bytes of the line on which `record` begins.
fn line_of(record: &StringRecord, source: &Source) -> Range<usize> {
    let byte = record.position().map_or(0, csv::Position::byte) as usize;
    let rest = source.text.get(byte..).unwrap_or_default();
    let rest = rest.trim_start_matches('\n');
    let start = source.text.len() - rest.len();
    start..start + rest.find('\n').unwrap_or(rest.len())
}

fn unwrapped(cell: &str) -> &str {
    cell.trim_matches(WRAPPING)
}

/// `17` for `17.00` or `17,0`.
fn without_decimals(cell: &str) -> &str {
    let cell = unwrapped(cell);
    match cell.split_once(['.', ',']) {
        Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
        _ => cell,
    }
}
