//! Puzzles and their solutions on pages to print. Lengths are in pixels, at 96 to the inch.

use peglab_engine::error::Result;
use peglab_engine::game::{Position, Problem};
use peglab_engine::puzzles::GradedPuzzle;
use rayon::prelude::*;

use super::board::{INK, STEP};
use super::card::{card, escape};
use super::plain::PlainBoard;
use crate::render::charts::{Chart, files_of, text};
use crate::table::Files;

// A4.
const WIDTH: f64 = 794.0;
const HEIGHT: f64 = 1123.0;
const MARGIN: f64 = 48.0;
const INNER_WIDTH: f64 = WIDTH - 2.0 * MARGIN;
/// Where the boards begin, below the heading.
const TOP: f64 = 122.0;
const INNER_HEIGHT: f64 = HEIGHT - MARGIN - TOP;

const TITLE_SIZE: u32 = 20;
const TEXT_SIZE: u32 = 12;
const LINE_HEIGHT: f64 = 18.0;
const GAP: f64 = 12.0;

/// A page that begins with a later puzzle is saved only as SVG, since a PNG takes far longer.
const MOST_PUZZLES_AS_PNG: usize = 120;

/// What one of the two sheets shows, and how large.
struct Style {
    name: &'static str,
    /// The side of a board, unless the steps between its holes would be too short or too long.
    side: f64,
    least_step: f64,
    most_step: f64,
    /// Of the room for one board, with its caption.
    least_width: f64,
    legend: fn(&Problem) -> [&'static str; 2],
    blocks: fn(&Layout, &[Numbered<'_>]) -> Vec<Block>,
}

const STYLES: [Style; 2] = [
    Style {
        name: "puzzles",
        side: 196.0,
        least_step: 18.0,
        most_step: 42.0,
        least_width: 210.0,
        legend: rules,
        blocks: puzzle_blocks,
    },
    Style {
        name: "solutions",
        side: 104.0,
        least_step: 14.0,
        most_step: 26.0,
        least_width: 60.0,
        legend: |_| {
            [
                "Read each solution's boards in order, from left to right.",
                "The black peg follows the arrows, and takes each peg that it jumps.",
            ]
        },
        blocks: solution_blocks,
    },
];

/// The pages of some sets of puzzles, which are drawn only when they are asked for.
#[derive(Default)]
pub struct Sheets {
    /// Each has one board and one goal.
    sets: Vec<Vec<GradedPuzzle>>,
}

/// A puzzle with its row in the table, from 1.
type Numbered<'a> = (usize, &'a GradedPuzzle);

/// Rows that stay on one page if they fit one.
type Block = Vec<Row>;

/// Elements across the page, with their top at 0.
struct Row {
    elements: String,
    height: f64,
    /// The number of its first puzzle.
    number: usize,
}

struct Page {
    chart: Chart,
    first_number: usize,
}

/// A board at its size on one sheet.
struct Layout {
    board: PlainBoard,
    scale: f64,
    height: f64,
    columns: usize,
}

impl Sheets {
    pub fn new(mut sets: Vec<Vec<GradedPuzzle>>) -> Self {
        sets.retain(|set| !set.is_empty());
        Self { sets }
    }

    /// The files that the first page of each sheet has.
    pub fn first_files() -> impl Iterator<Item = String> {
        STYLES.iter().flat_map(|style| files_of(style.name))
    }

    /// The names of the first pages, if there are any.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let names = STYLES.iter().map(|style| style.name);
        names.filter(|_| !self.sets.is_empty())
    }

    pub fn charts(&self, title: Option<&str>) -> impl Iterator<Item = Chart> {
        self.pages(title).into_iter().map(|page| page.chart)
    }

    pub fn files(&self, title: Option<&str>) -> Result<Files> {
        let files_of_page = |page: Page| {
            if page.first_number <= MOST_PUZZLES_AS_PNG {
                page.chart.files()
            } else {
                Ok(page.chart.svg_file())
            }
        };
        let pages = self.pages(title).into_par_iter().with_max_len(1);
        let files: Vec<Files> = pages.map(files_of_page).collect::<Result<_>>()?;
        Ok(files.into_iter().flatten().collect())
    }

    fn pages(&self, title: Option<&str>) -> Vec<Page> {
        STYLES
            .iter()
            .flat_map(|style| self.pages_in(style, title))
            .collect()
    }

    /// Each set begins a page.
    fn pages_in(&self, style: &Style, title: Option<&str>) -> Vec<Page> {
        let mut pages = Vec::new();
        let mut first_number = 1;
        for set in &self.sets {
            let problem = &set[0].problem;
            let layout = Layout::new(problem, style);
            let numbered: Vec<Numbered<'_>> = (first_number..).zip(set).collect();
            first_number += set.len();
            let subject = title.unwrap_or(problem.board().name());
            for rows in into_pages((style.blocks)(&layout, &numbered)) {
                let page_number = pages.len() + 1;
                let mut body = layout.board.definition.clone();
                body += &heading(style, subject, problem, page_number);
                body += &stacked(&rows);
                let label = format!("{subject}: {}, page {page_number}", style.name);
                let name = match page_number {
                    1 => style.name.to_string(),
                    _ => format!("{}-{page_number}", style.name),
                };
                pages.push(Page {
                    chart: Chart::new(name, card(WIDTH, HEIGHT, &label, &body)),
                    first_number: rows[0].number,
                });
            }
        }
        pages
    }
}

impl Layout {
    fn new(problem: &Problem, style: &Style) -> Self {
        let board = PlainBoard::of(problem);
        let (width, height) = (board.figure.width, board.figure.height);
        let wanted = style.side / width.max(height);
        let scale = wanted
            .clamp(style.least_step / STEP, style.most_step / STEP)
            .min(INNER_WIDTH / width)
            .min((INNER_HEIGHT - 4.0 * LINE_HEIGHT) / height);
        let pitch = (width * scale).max(style.least_width) + GAP;
        Self {
            board,
            scale,
            height: height * scale,
            columns: ((INNER_WIDTH / pitch) as usize).max(1),
        }
    }

    /// A `drawing` of the board in this `column`, with a `caption` below it.
    fn cell(&self, column: usize, top: f64, drawing: &str, caption: &str) -> String {
        let middle = MARGIN + (column as f64 + 0.5) * INNER_WIDTH / self.columns as f64;
        let left = middle - self.board.figure.width * self.scale / 2.0;
        let transform = format!("translate({left:.1} {top:.1}) scale({:.4})", self.scale);
        let baseline = top + self.height + f64::from(TEXT_SIZE);
        let caption = write(caption, TEXT_SIZE, "middle", middle, baseline);
        format!("<g transform=\"{transform}\">{drawing}</g>{caption}")
    }
}

fn rules(problem: &Problem) -> [&'static str; 2] {
    let aim = match problem.goal() {
        Some(_) => {
            "Jump a peg over a neighbour into an empty hole, and take that neighbour. Leave one peg, in the square."
        }
        None => {
            "Jump a peg over a neighbour into an empty hole, and take that neighbour. Leave one peg, anywhere."
        }
    };
    [
        aim,
        "Par is the fewest turns, where a turn is one or more jumps by one peg. Grades run from 1 (easy) to 5.",
    ]
}

fn caption(&(number, puzzle): &Numbered<'_>) -> String {
    format!(
        "No. {number} · grade {} · par {}",
        puzzle.grade, puzzle.fewest_chains
    )
}

fn puzzle_blocks(layout: &Layout, puzzles: &[Numbered<'_>]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for row in puzzles.chunks(layout.columns) {
        let mut elements = String::new();
        for (column, numbered) in row.iter().enumerate() {
            let drawing = layout.board.draw(numbered.1.problem.start(), &[]);
            elements += &layout.cell(column, 0.0, &drawing, &caption(numbered));
        }
        blocks.push(vec![Row {
            elements,
            height: layout.height + LINE_HEIGHT + 2.0 * GAP,
            number: row[0].0,
        }]);
    }
    blocks
}

fn solution_blocks(layout: &Layout, puzzles: &[Numbered<'_>]) -> Vec<Block> {
    puzzles
        .iter()
        .map(|numbered| solution(layout, numbered))
        .collect()
}

/// A board for each chain, under the puzzle's caption.
fn solution(layout: &Layout, numbered: &Numbered<'_>) -> Block {
    let &(number, puzzle) = numbered;
    let rule = format!(r#"<path d="M{MARGIN} 0h{INNER_WIDTH}" stroke="{INK}" stroke-width=".5"/>"#);
    let mut elements = rule
        + &write(
            &caption(numbered),
            TEXT_SIZE,
            "start",
            MARGIN,
            LINE_HEIGHT - 3.0,
        );
    let mut top = LINE_HEIGHT;
    let mut position = puzzle.solution.start;
    let mut rows = Vec::new();
    for (index, chain) in puzzle.solution.chains().enumerate() {
        let column = index % layout.columns;
        let drawing = layout.board.draw(position, chain);
        elements += &layout.cell(column, top, &drawing, &(index + 1).to_string());
        position = chain.iter().copied().fold(position, Position::after);
        if column + 1 == layout.columns || index + 1 == puzzle.fewest_chains {
            rows.push(Row {
                elements: std::mem::take(&mut elements),
                height: top + layout.height + LINE_HEIGHT,
                number,
            });
            top = 0.0;
        }
    }
    rows
}

fn into_pages(blocks: Vec<Block>) -> Vec<Vec<Row>> {
    let mut pages: Vec<Vec<Row>> = Vec::new();
    let mut page = Vec::new();
    let mut used = 0.0;
    for block in blocks {
        let whole: f64 = block.iter().map(|row| row.height).sum();
        for (index, row) in block.into_iter().enumerate() {
            let needed = if index == 0 { whole } else { row.height };
            if used + needed > INNER_HEIGHT && !page.is_empty() {
                pages.push(std::mem::take(&mut page));
                used = 0.0;
            }
            used += row.height;
            page.push(row);
        }
    }
    pages.push(page);
    pages
}

fn stacked(rows: &[Row]) -> String {
    let mut svg = String::new();
    let mut top = TOP;
    for row in rows {
        svg += &format!(
            "<g transform=\"translate(0 {top:.0})\">{}</g>\n",
            row.elements
        );
        top += row.height;
    }
    svg
}

fn heading(style: &Style, subject: &str, problem: &Problem, page_number: usize) -> String {
    const ROOM_FOR_SUBJECT: i32 = 440;

    let subject = text::fit(subject, TITLE_SIZE as i32 * 5 / 4, ROOM_FOR_SUBJECT);
    let mut baseline = MARGIN + f64::from(TITLE_SIZE);
    let mut svg = write(
        &format!("{subject}: {}", style.name),
        TITLE_SIZE,
        "start",
        MARGIN,
        baseline,
    );
    svg += &write(
        &format!("page {page_number}"),
        TEXT_SIZE,
        "end",
        WIDTH - MARGIN,
        baseline,
    );
    for line in (style.legend)(problem) {
        baseline += LINE_HEIGHT;
        svg += &write(line, TEXT_SIZE, "start", MARGIN, baseline);
    }
    svg
}

fn write(text: &str, size: u32, anchor: &str, x: f64, baseline: f64) -> String {
    let place = format!(r#"x="{x:.0}" y="{baseline:.0}" text-anchor="{anchor}""#);
    format!(
        r#"<text {place} font-size="{size}" fill="{INK}">{}</text>"#,
        escape(text)
    )
}
