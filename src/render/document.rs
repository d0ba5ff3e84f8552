//! A text with tables, written once for the terminal and for Markdown. Its details are only in Markdown.

use std::ops::Range;

use comfy_table::{CellAlignment, presets};
use peglab_engine::input::without_bidi_controls;

use super::Picture;
use super::charts::picture_file;
use super::words::plural;

/// Spaces between the columns of a table in the terminal.
const COLUMN_GAP: u16 = 2;

/// The characters in a line of a screen.
pub const SCREEN_WIDTH: usize = 100;
/// A glossary sets no meaning beside a wider term.
const WIDEST_TERM: usize = 24;
/// A table that is cut to fit a screen keeps so many rows, and so many columns of figures.
const FEWEST_ROWS: usize = 6;
const FEWEST_FIGURES: usize = 3;

/// More would make a report long, and slow to write.
const MOST_PICTURES: usize = 8;

/// The names, without an extension, that the pictures of a report can have.
pub fn picture_names() -> impl Iterator<Item = String> {
    (1..=MOST_PICTURES).map(|number| format!("mistakes-{number}"))
}

#[derive(Default)]
pub struct Document {
    blocks: Vec<Block>,
    /// The indices of the blocks that only a report shows.
    details: Vec<Range<usize>>,
    headlines: Vec<String>,
}

enum Block {
    Heading(String),
    Text(String),
    /// Text whose spacing matters.
    Drawing(String),
    Grid(Grid),
    /// Only a page shows it, from a file of this name.
    Picture(String, Picture),
}

/// The cells of a table that is meant for reading.
struct Grid {
    header: Vec<String>,
    body: Vec<Vec<String>>,
}

impl Document {
    pub fn heading(&mut self, text: impl ToString) {
        self.blocks.push(Block::Heading(shown(text)));
    }

    pub fn text(&mut self, text: impl ToString) {
        self.blocks.push(Block::Text(shown(text)));
    }

    pub fn drawing(&mut self, text: impl ToString) {
        self.blocks.push(Block::Drawing(shown(text)));
    }

    /// What a report says here and the terminal leaves out. Only one of the two may have pictures.
    pub fn add_details(&mut self, details: Self) {
        let first = self.blocks.len();
        self.blocks.extend(details.blocks);
        self.details.push(first..self.blocks.len());
    }

    /// Notes a sentence of the text as the main finding of its section.
    pub fn headline(&mut self, sentence: &str) {
        self.headlines.push(shown(sentence));
    }

    /// There is none if several sections have one.
    pub fn only_headline(&self) -> Option<&str> {
        match &self.headlines[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Adds the next of the [`picture_names`], as long as there is one.
    pub fn picture(&mut self, draw: impl FnOnce() -> Picture) {
        if let Some(name) = picture_names().nth(self.pictures().count()) {
            self.blocks.push(Block::Picture(name, draw()));
        }
    }

    pub fn pictures(&self) -> impl Iterator<Item = (&str, &Picture)> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Picture(name, picture) => Some((name.as_str(), picture)),
            _ => None,
        })
    }

    fn without_details(&self) -> impl Iterator<Item = &Block> {
        let is_detail = |index| self.details.iter().any(|range| range.contains(&index));
        let blocks = self.blocks.iter().enumerate();
        blocks.filter_map(move |(index, block)| (!is_detail(index)).then_some(block))
    }

    /// A table, without the columns that are empty in every row.
    pub fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let rows: Vec<Vec<String>> = rows.into_iter().map(Vec::from).collect();
        self.grid(&header, &rows);
    }

    /// The same, for rows that each have as many cells as the `header`.
    pub fn grid(&mut self, header: &[impl AsRef<str>], rows: &[Vec<String>]) {
        let is_used = |column: usize| rows.iter().any(|row| !row[column].is_empty());
        let used: Vec<usize> = (0..header.len())
            .filter(|&column| is_used(column))
            .collect();
        let used_cells =
            |row: &Vec<String>| used.iter().map(|&column| shown(&row[column])).collect();
        self.blocks.push(Block::Grid(Grid {
            header: used
                .iter()
                .map(|&column| shown(header[column].as_ref()))
                .collect(),
            body: rows.iter().map(used_cells).collect(),
        }));
    }

    /// Terms and their meanings, within the width of a screen. A long term has a line to itself.
    pub fn glossary(&mut self, header: [&str; 2], rows: impl IntoIterator<Item = [String; 2]>) {
        let rows = Vec::from_iter([header.map(String::from)].into_iter().chain(rows));
        let widths = rows.iter().map(|[term, _]| term.chars().count());
        let widest = widths.filter(|&width| width <= WIDEST_TERM).max();
        let indent = widest.unwrap_or(0) + usize::from(COLUMN_GAP);
        let new_line = format!("\n{:indent$}", "");
        let entry = |[term, meaning]: &[String; 2]| {
            let meaning = wrapped(meaning, SCREEN_WIDTH - indent).replace('\n', &new_line);
            if term.chars().count() > WIDEST_TERM {
                format!("{term}{new_line}{meaning}")
            } else {
                format!("{term:indent$}{meaning}")
            }
        };
        self.drawing(Vec::from_iter(rows.iter().map(entry)).join("\n"));
    }

    pub fn terminal(&self) -> String {
        let blocks: Vec<String> = self.without_details().filter_map(Block::terminal).collect();
        blocks.join("\n\n")
    }

    /// The same in at most `height` lines, for a text that is also kept as a report. Tables lose their
    /// last columns and rows first, and only then does the text lose its end.
    pub fn screen(&self, height: usize) -> String {
        let mut rows = height;
        loop {
            let cut = |block: &Block| match block {
                Block::Grid(grid) => Some(grid.screen(rows)),
                Block::Text(text) => Some(wrapped(text, SCREEN_WIDTH)),
                _ => block.terminal(),
            };
            let blocks: Vec<String> = self.without_details().filter_map(cut).collect();
            let text = blocks.join("\n\n");
            if height_of(&text) <= height {
                return text;
            }
            if rows <= FEWEST_ROWS {
                return beginning(&blocks, height);
            }
            let longest = blocks.iter().map(|block| block.lines().count()).max();
            rows = rows
                .min(longest.unwrap_or(0))
                .saturating_sub(1)
                .max(FEWEST_ROWS);
        }
    }

    /// The whole as a page, with the named charts at its end. One without charts has no pictures either.
    pub fn markdown<'a>(&self, title: &str, charts: impl Iterator<Item = &'a str>) -> String {
        let mut parts = vec![format!("# {}", escape(&shown(title)))];
        let charts: Vec<&str> = charts.collect();
        for block in &self.blocks {
            if !charts.is_empty() || !matches!(block, Block::Picture(..)) {
                parts.push(block.markdown());
            }
        }
        for name in charts {
            parts.push(format!("![{name}]({})", picture_file(name)));
        }
        parts.join("\n\n") + "\n"
    }
}

impl Block {
    fn terminal(&self) -> Option<String> {
        Some(match self {
            Self::Heading(text) => format!("{text}\n{}", "=".repeat(text.chars().count())),
            Self::Text(text) | Self::Drawing(text) => text.trim_end().to_string(),
            Self::Grid(grid) => grid.terminal(),
            Self::Picture(..) => return None,
        })
    }

    fn markdown(&self) -> String {
        match self {
            Self::Heading(text) => format!("## {}", escape(text)),
            // A backslash keeps a line break.
            Self::Text(text) => escape(text).replace('\n', "\\\n"),
            Self::Drawing(text) => format!("```text\n{}\n```", text.trim_end()),
            Self::Grid(grid) => grid.markdown(),
            Self::Picture(name, _) => format!("![{name}]({})", picture_file(name)),
        }
    }
}

impl Grid {
    fn is_numeric(&self, column: usize) -> bool {
        let mut cells = self.body.iter().map(|row| &row[column]);
        let begins_number = |first: char| first.is_ascii_digit() || "+-~".contains(first);
        cells.all(|cell| cell.is_empty() || cell.starts_with(begins_number))
    }

    fn terminal(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING);
        table.add_row(&self.header);
        table.add_rows(&self.body);
        for (index, column) in table.column_iter_mut().enumerate() {
            let alignment = if self.is_numeric(index) {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            };
            column.set_cell_alignment(alignment);
            column.set_padding((0, COLUMN_GAP));
        }
        table.trim_fmt()
    }

    /// At most so many `rows`, and the columns of figures that fit. It says what is left out.
    fn screen(&self, rows: usize) -> String {
        let mut cut = Self {
            header: self.header.clone(),
            body: self.body.iter().take(rows).cloned().collect(),
        };
        let mut left_out = Vec::new();
        if rows < self.body.len() {
            left_out.push(plural(self.body.len() - rows, "more row"));
        }
        let mut figures: Vec<usize> = (1..self.header.len()).collect();
        figures.retain(|&column| self.is_numeric(column));
        let is_too_wide = |line: &str| line.chars().count() > SCREEN_WIDTH;
        for &column in figures.iter().skip(FEWEST_FIGURES).rev() {
            if !cut.terminal().lines().any(is_too_wide) {
                break;
            }
            for row in cut.body.iter_mut().chain([&mut cut.header]) {
                row.remove(column);
            }
        }
        if cut.header.len() < self.header.len() {
            left_out.push(plural(self.header.len() - cut.header.len(), "more column"));
        }
        if left_out.is_empty() {
            return cut.terminal();
        }
        format!(
            "{}\nThe report has {}.",
            cut.terminal(),
            left_out.join(" and ")
        )
    }

    fn markdown(&self) -> String {
        let alignments: Vec<&str> = (0..self.header.len())
            .map(|column| {
                if self.is_numeric(column) {
                    "--:"
                } else {
                    "---"
                }
            })
            .collect();
        let mut lines = vec![markdown_row(&self.header), markdown_row(&alignments)];
        for row in &self.body {
            lines.push(markdown_row(row));
        }
        lines.join("\n")
    }
}

/// Broken between words. What is to be pasted belongs in a drawing, which stays whole.
fn wrapped(text: &str, width: usize) -> String {
    let mut lines = Vec::new();
    for mut rest in text.trim_end().lines() {
        while let Some((end, _)) = rest.char_indices().nth(width)
            && let Some(space) = last_break(rest, end)
        {
            lines.push(&rest[..space]);
            rest = &rest[space + 1..];
        }
        lines.push(rest);
    }
    lines.join("\n")
}

/// The last space up to `end` that does not part a figure from its `%`.
fn last_break(line: &str, end: usize) -> Option<usize> {
    let spaces = line.match_indices(' ').map(|(space, _)| space);
    spaces
        .take_while(|&space| space <= end)
        .filter(|&space| !line[space..].starts_with(" %"))
        .last()
}

/// The lines that `text` takes on a screen, which wraps the long ones.
fn height_of(text: &str) -> usize {
    let height = |line: &str| line.chars().count().div_ceil(SCREEN_WIDTH).max(1);
    text.lines().map(height).sum()
}

/// The first of the `blocks`, as far as they fit.
fn beginning(blocks: &[String], height: usize) -> String {
    const ENDING: &str = "The report goes on from here.";
    let mut text = String::new();
    for block in blocks {
        let longer = format!("{text}{block}\n\n");
        if height_of(&longer) >= height {
            break;
        }
        text = longer;
    }
    text + ENDING
}

/// Any text may hold a name that the user gave.
fn shown(text: impl ToString) -> String {
    without_bidi_controls(&text.to_string())
}

fn markdown_row(cells: &[impl AsRef<str>]) -> String {
    let cells: Vec<String> = cells.iter().map(|cell| escape(cell.as_ref())).collect();
    format!("| {} |", cells.join(" | "))
}

/// Text that Markdown will show as it is.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => {
                escaped.push('\\');
                escaped.push(character);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_table(rows: usize, columns: usize) -> Document {
        let mut document = Document::default();
        let row = vec!["12345678".to_string(); columns];
        document.grid(&row, &vec![row.clone(); rows]);
        document.text("The last word.");
        document
    }

    #[test]
    fn a_table_gives_way_before_the_text_and_says_so() {
        let short = with_table(7, 10);
        assert_eq!(short.screen(10), short.terminal());
        let screen = with_table(50, 12).screen(20);
        assert_eq!(screen.lines().count(), 20);
        assert!(screen.ends_with("has 34 more rows and 2 more columns.\n\nThe last word."));
    }

    #[test]
    fn prose_breaks_between_words_but_not_before_a_unit() {
        let long = "é".repeat(SCREEN_WIDTH - 2);
        assert_eq!(
            wrapped(&format!("{long} 5 %"), SCREEN_WIDTH),
            format!("{long}\n5 %")
        );
    }

    #[test]
    fn a_long_text_ends_between_blocks_and_wrapped_lines_count() {
        let mut document = Document::default();
        for _ in 0..9 {
            document.text("x".repeat(SCREEN_WIDTH + 1));
        }
        let screen = document.screen(10);
        assert_eq!(height_of(&screen), 10);
        assert!(screen.ends_with("x\n\nThe report goes on from here."));
    }
}
