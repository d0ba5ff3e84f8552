//! A text with tables, written once for the terminal and for Markdown.

use comfy_table::{CellAlignment, Table, presets};

#[derive(Default)]
pub struct Document(Vec<Block>);

enum Block {
    Heading(String),
    Text(String),
    Drawing(String),
    /// The header, then the rows.
    Table(Vec<Vec<String>>),
}

impl Document {
    pub fn heading(&mut self, text: impl ToString) {
        self.0.push(Block::Heading(text.to_string()));
    }

    pub fn text(&mut self, text: impl ToString) {
        self.0.push(Block::Text(text.to_string()));
    }

    pub fn drawing(&mut self, text: impl ToString) {
        self.0.push(Block::Drawing(text.to_string()));
    }

    /// A table, without the columns that are empty in every row.
    pub fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let rows: Vec<[String; N]> = rows.into_iter().collect();
        let used: Vec<usize> = (0..N)
            .filter(|&column| rows.iter().any(|row| !row[column].is_empty()))
            .collect();
        let lines = [header.map(str::to_string)].into_iter().chain(rows);
        self.0.push(Block::Table(
            lines
                .map(|line| used.iter().map(|&column| line[column].clone()).collect())
                .collect(),
        ));
    }

    pub fn terminal(&self) -> String {
        let block = |block: &Block| match block {
            Block::Heading(text) => format!("{text}\n{}", "=".repeat(text.chars().count())),
            Block::Text(text) | Block::Drawing(text) => text.trim_end().to_string(),
            Block::Table(lines) => {
                let mut table = Table::new();
                table.load_style(presets::NOTHING).add_rows(lines);
                for (index, column) in table.column_iter_mut().enumerate() {
                    column.set_padding((0, 2));
                    column.set_cell_alignment(if is_numeric(lines, index) {
                        CellAlignment::Right
                    } else {
                        CellAlignment::Left
                    });
                }
                table.trim_fmt()
            }
        };
        self.0.iter().map(block).collect::<Vec<_>>().join("\n\n")
    }

    /// The whole as a page, with the named charts at its end.
    pub fn markdown<'a>(&self, title: &str, charts: impl Iterator<Item = &'a str>) -> String {
        let block = |block: &Block| match block {
            Block::Heading(text) => format!("## {}", escape(text)),
            Block::Text(text) => escape(text).replace('\n', "\\\n"),
            Block::Drawing(text) => format!("```text\n{}\n```", text.trim_end()),
            Block::Table(lines) => {
                let mut rows: Vec<Vec<String>> = lines
                    .iter()
                    .map(|line| line.iter().map(|cell| escape(cell)).collect())
                    .collect();
                rows.insert(
                    1,
                    (0..lines[0].len())
                        .map(|column| {
                            if is_numeric(lines, column) {
                                "--:"
                            } else {
                                "---"
                            }
                            .to_string()
                        })
                        .collect(),
                );
                rows.iter()
                    .map(|row| format!("| {} |", row.join(" | ")))
                    .collect::<Vec<_>>()
                    .join("\n")
            }
        };
        let pictures = charts.map(|name| format!("![{name}]({name}.png)"));
        let parts: Vec<String> = [format!("# {}", escape(title))]
            .into_iter()
            .chain(self.0.iter().map(block))
            .chain(pictures)
            .collect();
        parts.join("\n\n") + "\n"
    }
}

fn is_numeric(lines: &[Vec<String>], column: usize) -> bool {
    lines[1..].iter().all(|line| {
        line[column]
            .chars()
            .next()
            .is_none_or(|first| first.is_ascii_digit())
    })
}

/// Text that Markdown will show as it is.
fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '<' => "&lt;".to_string(),
        '&' => "&amp;".to_string(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}
