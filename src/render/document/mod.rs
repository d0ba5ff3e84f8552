//! A text with tables, written once for the terminal and for Markdown. Its details are only in Markdown.

mod screen;

use std::ops::Range;

use comfy_table::{CellAlignment, presets};
use peglab_engine::input::without_bidi_controls;

pub use screen::SCREEN_WIDTH;

use super::Picture;
use super::charts::picture_file;

/// Spaces between the columns of a table in the terminal.
const COLUMN_GAP: u16 = 2;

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

    pub fn terminal(&self) -> String {
        let blocks: Vec<String> = self.without_details().filter_map(Block::terminal).collect();
        blocks.join("\n\n")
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
