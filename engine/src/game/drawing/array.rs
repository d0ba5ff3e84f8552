//! Drawings as programs print them: with negative numbers, on one line, or below their size.
//!
//! ```text
//! 2 3
//! -1 1 0       is         o .
//! 1 1 -1                o o
//! ```

use super::labels::is_divider;
use super::sheet::{Line, Sheet, Symbol};
use crate::bounds;
use crate::error::{Error, Result};

const MINUS_SIGNS: [char; 2] = ['-', '−'];
/// The numbers from -0 to -9 are one mark each: these characters, which Unicode leaves unassigned.
const NEGATIVES: std::ops::RangeInclusive<char> = '\u{fdd0}'..='\u{fdd9}';
pub const MINUS_ONE: char = '\u{fdd1}';

/// The mark that `text` stands for, if it is a negative number such as `-1`.
pub fn negative_mark(text: &str) -> Option<char> {
    let digit: char = text.strip_prefix(MINUS_SIGNS)?.parse().ok()?;
    NEGATIVES.clone().nth(digit.to_digit(10)? as usize)
}

/// How `mark` is written.
pub fn written(mark: char) -> String {
    match NEGATIVES.clone().position(|negative| negative == mark) {
        Some(digit) => format!("-{digit}"),
        None => mark.to_string(),
    }
}

/// Makes one symbol of each negative number, unless a dash is among the known `marks` or stands
/// elsewhere in a row.
pub fn join_negatives(sheet: &mut Sheet, marks: &[char]) {
    if MINUS_SIGNS.iter().any(|sign| marks.contains(sign)) {
        return;
    }
    let mut lines = Vec::new();
    for line in &sheet.lines {
        let joined: Line = items(line).flat_map(join_negative).collect();
        let has_digit = line.iter().any(|symbol| symbol.mark.is_ascii_digit());
        if has_digit
            && joined
                .iter()
                .any(|symbol| MINUS_SIGNS.contains(&symbol.mark))
        {
            return;
        }
        lines.push(joined);
    }
    sheet.lines = lines;
    let has_negatives = sheet
        .symbols()
        .any(|symbol| NEGATIVES.contains(&symbol.mark));
    sheet.is_array |= has_negatives;
}

/// The runs of symbols that touch. A divider is a run of its own.
fn items(line: &Line) -> impl Iterator<Item = &[Symbol]> {
    line.chunk_by(|one, next| one.touches(next) && !is_divider(one.mark) && !is_divider(next.mark))
}

fn text_of(item: &[Symbol]) -> String {
    item.iter().map(|symbol| symbol.mark).collect()
}

fn join_negative(item: &[Symbol]) -> Line {
    match negative_mark(&text_of(item)) {
        Some(mark) => vec![item[0].joined_to(&item[1], mark)],
        None => item.to_vec(),
    }
}

/// Gives each row of `[[1, 1], [1, 0]]` a line of its own.
pub fn break_nested_rows(sheet: &mut Sheet) {
    let marks: String = sheet.symbols().map(|symbol| symbol.mark).collect();
    let is_nested = ["[[", "{{", "(("]
        .iter()
        .any(|opening| marks.starts_with(opening));
    let is_end = |symbol: &Symbol| "]})".contains(symbol.mark);
    let has_marks = |row: &&[Symbol]| row.iter().any(|symbol| !is_divider(symbol.mark));
    let has_several = |line: &Line| line.split(is_end).filter(has_marks).count() > 1;
    if is_nested && sheet.lines.iter().any(has_several) {
        let rows = sheet.lines.iter().flat_map(|line| line.split(is_end));
        sheet.lines = rows.filter(has_marks).map(<[Symbol]>::to_vec).collect();
        sheet.is_array = true;
    }
}

/// Puts the items of an array in columns by their order, since their widths differ.
pub fn line_up(sheet: &mut Sheet) -> Result<()> {
    if !sheet.is_array {
        return Ok(());
    }
    let longest = sheet.lines.iter().map(Vec::len).max().unwrap_or(0);
    for line in &mut sheet.lines {
        if let Some(last) = line.last().filter(|_| line.len() < longest) {
            return Err(Error::input("this row of the array is shorter than another")
                .help("fill it up with the mark for no hole, or draw each row on a line of its own")
                .at(last.span()));
        }
        for (column, symbol) in (0..).zip(line) {
            symbol.column = column;
        }
    }
    sheet.label_step = Some(1);
    Ok(())
}

/// Takes off a first line such as `3 4`, `3x4` or `5`, if that is the size of the rest.
/// `strip` takes the labels off that.
pub fn strip_size(sheet: &mut Sheet, strip: impl Fn(&Sheet) -> Sheet) -> Result<()> {
    let Some(row) = sheet.lines.iter().position(|line| !line.is_empty()) else {
        return Ok(());
    };
    let Some(size) = size_in(&sheet.lines[row]) else {
        return Ok(());
    };
    let mut rest = sheet.clone();
    let line = rest.lines.remove(row);
    let marks = strip(&rest);
    let lengths = marks
        .lines
        .iter()
        .map(Vec::len)
        .filter(|&length| length > 0);
    let rows = lengths.clone().count();
    let longest = lengths.clone().max().unwrap_or(0);
    let is_ragged = lengths.min() != Some(longest);
    let has_size = |height: usize, width: usize| {
        rows == height && (longest == width || (is_ragged && longest < width))
    };
    let fits = match size[..] {
        [one, other] => has_size(one, other) || has_size(other, one),
        _ => has_size(size[0], size[0]) || has_size(1, size[0]),
    };
    if fits {
        *sheet = rest;
        return Ok(());
    }
    // Otherwise it is a row of marks or of labels, if it can be.
    let is_mark = |own: &Symbol| marks.symbols().any(|symbol| symbol.mark == own.mark);
    let could_be_row = line
        .iter()
        .filter(|own| own.mark.is_ascii_digit())
        .all(is_mark)
        || size.iter().all(|&number| number <= 2)
        || (size.len() == 1 && line.len() > 1);
    if could_be_row || rows == 0 {
        return Ok(());
    }
    let message = format!("this is not the size of the drawing, which is {rows} by {longest}");
    Err(Error::input(message)
        .help("look for a mark that is missing, or take this line out")
        .at(line[0].span().start..line[line.len() - 1].span().end))
}

/// The one or two numbers of `line`, if it has nothing else and they could be a board's size.
fn size_in(line: &Line) -> Option<Vec<usize>> {
    let text = items(line).map(text_of).collect::<Vec<_>>().join(" ");
    let words = text.split([' ', ',', ';', 'x', 'X', '×']);
    let numbers = words
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().ok());
    let size: Vec<usize> = numbers.collect::<Option<_>>()?;
    let is_side = |&number: &usize| (1..=bounds::HOLES).contains(&number);
    (size.len() <= 2 && size.iter().all(is_side) && size.iter().any(|&number| number > 1))
        .then_some(size)
}
