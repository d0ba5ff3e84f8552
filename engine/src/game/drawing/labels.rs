//! Taking off what surrounds the marks of a drawing: labels, rules and dividers.
//!
//! ```text
//!   | a b c
//! --+------      becomes     1 1 0
//! 1 | 1 1 0                  1 0 1
//! 2 | 1 0 1
//! ```
//!
//! Labels count up or down by ones, from or to 0, 1 or `a`. Marks may be digits or letters too, and
//! count by chance. So a run that could be all marks is taken for labels only where its place shows
//! it: a row's label stands outside the labelled columns.

use std::ops::RangeInclusive;

use super::sheet::{Line, Sheet, Symbol};

/// What stands between the cells of a table, or the items of an array.
const DIVIDERS: &str = "|,;[]{}()'\"";
/// What a horizontal rule is drawn with.
const STROKES: &str = "-+=_";
const BOX_DRAWING: RangeInclusive<char> = '\u{2500}'..='\u{257f}';
/// With no mark known, fewer labels than this could well be marks.
const SURE_RUN: usize = 3;

/// A number, or a letter as its place in the alphabet.
struct Label {
    value: u32,
    is_letter: bool,
    /// How many symbols it is written with.
    length: usize,
    column: i32,
}

/// Whether digits that touch are one number, or each a label or a mark.
#[derive(Clone, Copy)]
enum Digits {
    Joined,
    Single,
}

#[derive(Clone, Copy)]
enum End {
    First,
    Last,
}

/// `sheet` with only its marks, as far as they can be told apart. `marks` are the known ones.
pub fn strip(sheet: &Sheet, marks: &[char]) -> Sheet {
    let mut stripper = Stripper {
        sheet: sheet.clone(),
        marks,
        labelled_columns: None,
    };
    stripper.strip_column_labels(End::First);
    stripper.strip_column_labels(End::Last);
    let has_dividers = sheet.symbols().any(|symbol| stripper.is_divider(symbol));
    let has_left_labels = stripper.strip_row_labels(End::First);
    let has_right_labels = stripper.strip_row_labels(End::Last);
    // In a drawing that is otherwise plain, a line of dashes is a row of marks.
    let is_table = has_dividers || stripper.labelled_columns.is_some();
    if is_table && !has_left_labels && !has_right_labels {
        stripper.strip_rules();
    }
    stripper.strip_dividers();
    stripper.sheet
}

struct Stripper<'a> {
    sheet: Sheet,
    marks: &'a [char],
    labelled_columns: Option<RangeInclusive<i32>>,
}

impl Stripper<'_> {
    fn is_mark(&self, symbol: &Symbol) -> bool {
        self.marks.contains(&symbol.mark)
    }

    fn is_divider(&self, symbol: &Symbol) -> bool {
        is_divider(symbol.mark) && !self.is_mark(symbol)
    }

    fn is_punctuation(&self, symbol: &Symbol) -> bool {
        self.is_divider(symbol) || (symbol.mark == ':' && !self.is_mark(symbol))
    }

    fn strip_column_labels(&mut self, end: End) {
        let lines = &self.sheet.lines;
        let mut written = (0..lines.len()).filter(|&row| !is_rule_or_blank(&lines[row]));
        let outermost = match end {
            End::First => written.next(),
            End::Last => written.next_back(),
        };
        let Some(row) = outermost else {
            return;
        };
        let mut line = lines[row].clone();
        line.retain(|symbol| symbol.mark.is_alphanumeric() || !self.is_corner(symbol));
        let Some(labels) = column_labels(&line) else {
            return;
        };
        let [first, second, ..] = &labels[..] else {
            return;
        };
        let could_be_marks = line.iter().all(|symbol| self.is_mark(symbol))
            || (self.marks.is_empty() && labels.len() < SURE_RUN);
        if could_be_marks && !self.others_have_labels(row) {
            return;
        }
        self.sheet.label_step = Some(second.column - first.column);
        self.labelled_columns = Some(line[0].column..=line[line.len() - 1].column);
        self.sheet.lines.remove(row);
    }

    /// Whether `symbol` may stand in a line of column labels without being one.
    fn is_corner(&self, symbol: &Symbol) -> bool {
        let is_stroke = STROKES.contains(symbol.mark) && !self.is_mark(symbol);
        is_stroke || self.is_punctuation(symbol)
    }

    /// Whether the lines but `row` begin with labels, to the left of where `row` begins.
    fn others_have_labels(&self, row: usize) -> bool {
        let mut others = self.sheet.lines.clone();
        let line = others.remove(row);
        others.retain(|other| !is_rule_or_blank(other));
        let Some(labels) = row_labels(&others, End::First) else {
            return false;
        };
        labels.len() > 1 && labels.iter().all(|label| label.column < line[0].column)
    }

    /// Says whether there were any. Labelled rows are all the rows, so the other lines go too.
    fn strip_row_labels(&mut self, end: End) -> bool {
        let mut rows = self.sheet.lines.clone();
        rows.retain(|line| !is_rule_or_blank(line));
        for row in &mut rows {
            end.turn(row);
            let frame = row.iter().take_while(|symbol| self.is_divider(symbol));
            row.drain(..frame.count());
        }
        let Some(labels) = row_labels(&rows, end) else {
            return false;
        };
        if !self.are_row_labels(&rows, &labels) {
            return false;
        }
        let has_full_stops = matches!(end, End::First)
            && (rows.iter().zip(&labels)).all(|(row, label)| has_full_stop(row, label));
        for (row, label) in rows.iter_mut().zip(&labels) {
            row.drain(..label.length + usize::from(has_full_stops));
            let after = row.iter().take_while(|symbol| self.is_punctuation(symbol));
            row.drain(..after.count());
            end.turn(row);
        }
        self.sheet.lines = rows;
        true
    }

    /// Whether a run at the heads of `rows` is there to label them, and not by chance.
    fn are_row_labels(&self, rows: &[Line], labels: &[Label]) -> bool {
        let mut has_other_symbol = false;
        let mut are_set_off = true;
        for (row, label) in rows.iter().zip(labels) {
            let (written, rest) = row.split_at(label.length);
            has_other_symbol |= written.iter().any(|symbol| !self.is_mark(symbol));
            are_set_off &= match &self.labelled_columns {
                Some(columns) => !columns.contains(&label.column),
                None => rest.first().is_some_and(|next| next.mark == ':'),
            };
        }
        let shortest_run = if self.marks.is_empty() { SURE_RUN } else { 2 };
        are_set_off || (has_other_symbol && labels.len() >= shortest_run)
    }

    fn strip_rules(&mut self) {
        let mut lines = std::mem::take(&mut self.sheet.lines);
        lines.retain(|line| !is_rule(line) || line.iter().any(|symbol| self.is_mark(symbol)));
        self.sheet.lines = lines;
    }

    fn strip_dividers(&mut self) {
        let mut lines = std::mem::take(&mut self.sheet.lines);
        for line in &mut lines {
            let cells = line.split(|symbol| self.is_divider(symbol));
            let filled_cells = cells.filter(|cell| !cell.is_empty()).count();
            self.sheet.is_divided |= filled_cells > 1;
            line.retain(|symbol| !self.is_divider(symbol));
        }
        self.sheet.lines = lines;
    }
}

impl End {
    /// Brings this end of `line` to the front, or back again.
    fn turn(self, line: &mut Line) {
        if matches!(self, Self::Last) {
            line.reverse();
        }
    }
}

pub fn is_divider(mark: char) -> bool {
    DIVIDERS.contains(mark) || BOX_DRAWING.contains(&mark)
}

fn is_rule(line: &Line) -> bool {
    let is_stroke = |symbol: &Symbol| STROKES.contains(symbol.mark) || is_divider(symbol.mark);
    line.iter().all(is_stroke) && line.windows(2).any(|pair| pair[0].touches(&pair[1]))
}

fn is_rule_or_blank(line: &Line) -> bool {
    is_rule(line) || line.iter().all(|symbol| is_divider(symbol.mark))
}

/// As in `1. o o`, where the full stop is no empty hole.
fn has_full_stop(row: &Line, label: &Label) -> bool {
    let [last, stop, next, ..] = &row[label.length - 1..] else {
        return false;
    };
    stop.mark == '.' && stop.touches(last) && !stop.touches(next)
}

/// The label that `symbols` begin with. They are reversed if `end` is the last.
fn label(symbols: &[Symbol], digits: Digits, end: End) -> Option<Label> {
    let first = symbols.first()?;
    if first.mark.is_ascii_alphabetic() {
        return Some(Label {
            value: u32::from(first.mark.to_ascii_lowercase()) - u32::from('a') + 1,
            is_letter: true,
            length: 1,
            column: first.column,
        });
    }
    let goes_on = |pair: &&[Symbol]| pair[0].touches(&pair[1]) && pair[1].mark.is_ascii_digit();
    let length = match digits {
        Digits::Joined => 1 + symbols.windows(2).take_while(goes_on).count(),
        Digits::Single => 1,
    };
    let mut written = symbols[..length].to_vec();
    end.turn(&mut written);
    if !first.mark.is_ascii_digit() {
        return None;
    }
    let number: String = written.iter().map(|symbol| symbol.mark).collect();
    Some(Label {
        value: number.parse().ok()?,
        is_letter: false,
        length,
        column: written[length - 1].column,
    })
}

/// The labels of `line`, if it holds a run of them and nothing else.
fn column_labels(line: &Line) -> Option<Vec<Label>> {
    [Digits::Joined, Digits::Single].iter().find_map(|&digits| {
        let mut labels = Vec::new();
        let mut rest = &line[..];
        while !rest.is_empty() {
            let label = label(rest, digits, End::First)?;
            rest = &rest[label.length..];
            labels.push(label);
        }
        (labels.len() > 1 && is_run(&labels)).then_some(labels)
    })
}

/// The labels that `rows` begin with, if they make a run.
fn row_labels(rows: &[Line], end: End) -> Option<Vec<Label>> {
    [Digits::Joined, Digits::Single].iter().find_map(|&digits| {
        let labels = rows.iter().map(|row| label(row, digits, end));
        let labels: Vec<Label> = labels.collect::<Option<_>>()?;
        is_run(&labels).then_some(labels)
    })
}

fn is_run(labels: &[Label]) -> bool {
    let (Some(first), Some(last)) = (labels.first(), labels.last()) else {
        return false;
    };
    let counts_up = |from: &Label, labels: &mut dyn Iterator<Item = &Label>| {
        let is_next = |(wanted, label): (u32, &Label)| {
            label.value == wanted && label.is_letter == from.is_letter
        };
        from.value <= 1 && (from.value..).zip(labels).all(is_next)
    };
    counts_up(first, &mut labels.iter()) || counts_up(last, &mut labels.iter().rev())
}
