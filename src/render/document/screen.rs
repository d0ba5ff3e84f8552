//! Fitting a document to a screen.

use super::{Block, COLUMN_GAP, Document, Grid};
use crate::render::words::plural;

/// The characters in a line of a screen.
pub const SCREEN_WIDTH: usize = 100;
/// A glossary sets no meaning beside a wider term.
const WIDEST_TERM: usize = 24;
/// A table that is cut to fit a screen keeps so many rows, and so many columns of figures.
const FEWEST_ROWS: usize = 6;
const FEWEST_FIGURES: usize = 3;

impl Document {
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

    /// The terminal's text in at most `height` lines, for a text that is also kept as a report. Tables lose their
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
}

impl Grid {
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
}

/// Broken between words. What is to be pasted belongs in a drawing, which stays whole.
fn wrapped(text: &str, width: usize) -> String {
    // A space that cannot break keeps a figure beside its unit.
    const KEPT_UNIT: &str = "\u{a0}%";
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&text.trim_end().replace(" %", KEPT_UNIT), options).replace(KEPT_UNIT, " %")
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
