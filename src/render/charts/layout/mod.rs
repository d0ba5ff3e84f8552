//! Where the parts of a figure go on the page. All lengths are in pixels, and y grows downwards.
//!
//! ```text
//! The user's title
//! What the chart shows. Notes, in grey.
//! ■ key   ◇ key
//! Heading of a strip
//!             panel title            panel title
//!          ┌───────────────┐      ┌───────────────┐
//!   gutter │     plot      │ side │               │
//!          └───────────────┘      └───────────────┘
//!                foot
//! ```
//!
//! A page is as tall as its figure needs, up to one and a half times its width. Beyond that its plots
//! are pressed, and then its last strips are left out. One of a fixed size is filled in the same way,
//! but is laid out small and enlarged, which keeps its text legible.

mod label;
mod plot;

use label::{LINE_GAP, OVERHANG};
pub use label::{Label, Pixel};
pub use plot::{COLOUR_BAR_WIDTH, Plot};
use plot::{gutter, side_width};

use super::figure::{Colour, Figure, GREY, INK, LEAST_ROW_HEIGHT, Strip, Symbol};
use super::options::Size;
use super::text::{fit, fit_apart, width, wrap, wrap_into};

/// `form` knows the charts of format 1 by this width.
const PAGE_WIDTH: i32 = 1100;
/// The most height of a page, in widths, unless its size is fixed.
const TALLEST: f64 = 1.5;
/// How far the plots of such a page may be pressed. One of a fixed size goes down to their least.
const LEAST_STRETCH: Stretch = Stretch(0.3);
/// The least room that a page of fixed size has, with large text and with small.
const ROOM_WITH_LARGE_TEXT: Size = Size {
    width: 960,
    height: 540,
};
const ROOM_WITH_SMALL_TEXT: Size = Size {
    width: 1120,
    height: 630,
};
/// The most height that the text around one list takes, as a rule.
const TEXT_AROUND_A_LIST: i32 = 290;
const MARGIN: i32 = 24;

// Sizes of text, as `plotters` counts them.
const TITLE_SIZE: i32 = 26;
const HEADING_SIZE: i32 = 19;
const NOTE_SIZE: i32 = 17;
const LABEL_SIZE: i32 = 16;
const SMALL_LABEL_SIZE: i32 = 14;

const HEADING_HEIGHT: i32 = 34;
const PANEL_GAP: i32 = 16;
const MOST_TITLE_LINES: usize = 3;

/// The width of a symbol in the legend, and the height of a line of keys.
const KEY_SIZE: i32 = 22;
/// From the left of a key to its text.
const KEY_INDENT: i32 = 28;

/// A figure with every part in its place.
pub struct Page<'a> {
    pub width: i32,
    pub height: i32,
    /// In the order of drawing.
    pub parts: Vec<Part<'a>>,
}

/// How tall the plots of a page are: at 0 the least that they can be, and at 1 as they were designed.
#[derive(Clone, Copy)]
struct Stretch(f64);

/// What a page is made of.
#[derive(Clone, Copy)]
struct Content<'a, 'b> {
    figure: &'a Figure,
    /// The user's.
    title: Option<&'b str>,
}

pub enum Part<'a> {
    Label(Label),
    /// With the place of its centre.
    Symbol(Symbol, Pixel),
    Plot(Plot<'a>),
}

impl<'a> Content<'a, '_> {
    /// A page that is no taller than [`TALLEST`]. It grows wider if even one strip needs that.
    fn on_free_page(self) -> Page<'a> {
        let mut width = PAGE_WIDTH;
        loop {
            let height = (f64::from(width) * TALLEST) as i32;
            let strips = self.strips_in(width, height, LEAST_STRETCH);
            if strips > 0 {
                let Stretch(filling) = self.stretch_to(width, height, strips);
                return self.page(width, strips, Stretch(filling.min(1.0)));
            }
            width += width / 10;
        }
    }

    fn on_page_of(self, size: Size) -> Page<'a> {
        let strips_in =
            |room: Size| self.strips_in(room.width as i32, room.height as i32, Stretch(0.0));
        // The text is small only if that shows more.
        let large = room(size, ROOM_WITH_LARGE_TEXT);
        let small = room(size, ROOM_WITH_SMALL_TEXT);
        let room = if strips_in(large) >= strips_in(small).max(1) {
            large
        } else {
            small
        };
        let (width, height) = (room.width as i32, room.height as i32);
        let strips = strips_in(room).max(1);
        let page = self.page(width, strips, self.stretch_to(width, height, strips));
        Page { height, ..page }
    }

    /// How many strips fit.
    fn strips_in(self, width: i32, height: i32, stretch: Stretch) -> usize {
        let fits = |&strips: &usize| self.page(width, strips, stretch).height <= height;
        (1..=self.figure.strips.len()).take_while(fits).count()
    }

    /// That at which so many `strips` fill the `height`.
    fn stretch_to(self, width: i32, height: i32, strips: usize) -> Stretch {
        let [least, designed] = [0.0, 1.0].map(|at| self.page(width, strips, Stretch(at)).height);
        Stretch(f64::from(height - least) / f64::from(designed - least))
    }

    /// A page with the first so many `strips`.
    fn page(self, width: i32, strips: usize, stretch: Stretch) -> Page<'a> {
        let figure = self.figure;
        let mut page = Page {
            width,
            height: MARGIN,
            parts: Vec::new(),
        };
        let mut notes = figure.notes.clone();
        let (shown, left_out) = figure.strips.split_at(strips);
        if !left_out.is_empty() {
            let count =
                |strips: &[Strip]| strips.iter().map(|strip| strip.panels.len()).sum::<usize>();
            notes.push(format!(
                "The page has room for {} of {} panels; choose others with plot --board, --start or --only.",
                count(shown),
                count(&figure.strips)
            ));
        }
        if self.title.is_some_and(|title| !title.is_empty()) {
            notes.insert(0, format!("{}.", figure.title));
        }
        page.add_paragraph(self.title.unwrap_or(&figure.title), TITLE_SIZE, INK);
        page.add_paragraph(&notes.join(" "), NOTE_SIZE, GREY);
        page.add_legend(figure);
        for strip in shown {
            page.add_strip(strip, stretch);
        }
        page.height += MARGIN / 2;
        page
    }
}

impl<'a> Page<'a> {
    /// `title` is the user's. The figure has at least one strip.
    pub fn of(figure: &'a Figure, title: Option<&str>, size: Option<Size>) -> Self {
        let content = Content { figure, title };
        match size {
            Some(size) => content.on_page_of(size),
            None => content.on_free_page(),
        }
    }

    fn inner_width(&self) -> i32 {
        self.width - 2 * MARGIN
    }

    fn add_paragraph(&mut self, text: &str, size: i32, colour: Colour) {
        for line in wrap(text, size, self.inner_width()) {
            let at = (MARGIN, self.height + size / 2 - 4);
            let label = Label::flush_left(line, at, size, colour);
            self.parts.push(Part::Label(label));
            self.height += size + LINE_GAP;
        }
    }

    /// The keys follow one another like words, in as many lines as they need.
    fn add_legend(&mut self, figure: &Figure) {
        if figure.legend.is_empty() {
            return;
        }
        let mut left = MARGIN;
        let meanings: Vec<&str> = figure
            .legend
            .iter()
            .map(|key| key.meaning.as_str())
            .collect();
        let meanings = fit_apart(&meanings, LABEL_SIZE, self.inner_width() - 60);
        for (key, meaning) in figure.legend.iter().zip(meanings) {
            let key_width = KEY_INDENT + width(&meaning, LABEL_SIZE) + KEY_SIZE;
            if left + key_width > MARGIN + self.inner_width() {
                left = MARGIN;
                self.height += KEY_SIZE;
            }
            let middle = self.height + KEY_SIZE / 2;
            let label = Label::flush_left(meaning, (left + KEY_INDENT, middle), LABEL_SIZE, INK);
            self.parts
                .push(Part::Symbol(key.symbol, (left + KEY_SIZE / 2, middle)));
            self.parts.push(Part::Label(label));
            left += key_width;
        }
        self.height += KEY_SIZE + 4;
    }

    fn add_heading(&mut self, heading: &str) {
        let text = fit(heading, HEADING_SIZE, self.inner_width());
        let label = Label::flush_left(text, (MARGIN, self.height + 22), HEADING_SIZE, INK);
        self.parts.push(Part::Label(label));
        self.height += HEADING_HEIGHT;
    }

    fn add_strip(&mut self, strip: &'a Strip, Stretch(stretch): Stretch) {
        if let Some(heading) = &strip.heading {
            self.add_heading(heading);
        }
        let text_size = if strip.columns > 2 {
            SMALL_LABEL_SIZE
        } else {
            LABEL_SIZE
        };
        let plot_width = plot_width(strip, text_size, self.inner_width());
        let titles = titles(strip, text_size, plot_width + OVERHANG);
        // The strip's own height has room for one line of title.
        let title_lines = titles.iter().map(Vec::len).fold(1, usize::max);
        self.height += (title_lines as i32 - 1) * text_size;

        let has_titles = titles.iter().any(|title| !title.is_empty());
        let head = if has_titles { text_size + 16 } else { 10 };
        let is_picture = strip.panels.iter().all(|panel| panel.is_picture);
        let foot = if is_picture { 8 } else { 2 * text_size + 18 };
        let least = strip
            .panels
            .iter()
            .map(|panel| panel.least_height)
            .fold(0, i32::max);
        let slack = (strip.height - head - foot - least).max(1);
        let more = (stretch * f64::from(slack)).floor() as i32;
        let plot_height = (least + more).max(LEAST_ROW_HEIGHT);

        let mut left = MARGIN;
        for (panel, title) in strip.panels.iter().zip(titles) {
            let gutter = gutter(panel, text_size);
            let plot = Plot {
                panel,
                left: left + gutter,
                top: self.height + head,
                width: plot_width,
                height: plot_height,
                gutter,
                foot,
                text_size,
            };
            self.add_panel(title, plot);
            left += gutter + plot_width + side_width(panel, text_size) + PANEL_GAP;
        }
        self.height += head + plot_height + foot;
    }

    fn add_panel(&mut self, title: Vec<String>, mut plot: Plot<'a>) {
        let centre = plot.left + plot.width / 2;
        // The lines of the title are stacked upwards from the plot.
        let mut middle = plot.top - plot.text_size / 2 - LINE_GAP;
        for line in title.into_iter().rev() {
            let label = Label::centred(line, (centre, middle), plot.text_size, INK);
            self.parts.push(Part::Label(label));
            middle -= plot.text_size;
        }
        if plot.panel.is_picture {
            plot.make_square();
        }
        self.parts
            .extend(plot.side_labels().into_iter().map(Part::Label));
        self.parts.push(Part::Plot(plot));
    }
}

/// The smallest page in the shape of `size` that is as wide and as tall as `least`.
fn room(size: Size, least: Size) -> Size {
    if size.width * least.height >= least.width * size.height {
        let width = size.width * least.height / size.height;
        Size { width, ..least }
    } else {
        let height = size.height * least.width / size.width;
        Size { height, ..least }
    }
}

/// How many rows of a list, beside the baseline, a page of this size has room for.
pub fn most_rows(size: Size) -> usize {
    let height = room(size, ROOM_WITH_SMALL_TEXT).height as i32;
    ((height - TEXT_AROUND_A_LIST) / LEAST_ROW_HEIGHT - 1) as usize
}

/// The lines of each panel's title.
fn titles(strip: &Strip, text_size: i32, room: i32) -> Vec<Vec<String>> {
    let whole: Vec<&str> = strip
        .panels
        .iter()
        .map(|panel| panel.title.as_str())
        .collect();
    // Breaking between words wastes the end of each line.
    let in_all_lines = MOST_TITLE_LINES as i32 * room * 5 / 6;
    let titles = fit_apart(&whole, text_size, in_all_lines);
    let lines = |title: &String| wrap_into(MOST_TITLE_LINES, title, text_size, room);
    titles.iter().map(lines).collect()
}

/// The plots of a strip are equally wide, however long the labels beside them.
fn plot_width(strip: &Strip, text_size: i32, inner_width: i32) -> i32 {
    let columns = strip.columns as i32;
    // Empty places are counted as if the panels were repeated in them.
    let places = strip.panels.iter().cycle().take(strip.columns);
    let margins: i32 = places
        .map(|panel| gutter(panel, text_size) + side_width(panel, text_size))
        .sum();
    (inner_width - margins + PANEL_GAP) / columns - PANEL_GAP
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::charts::axis::{Axis, Unit};
    use crate::render::charts::figure::Panel;

    fn figure(grids: usize, panels: usize, rows: usize) -> Figure {
        let axis = Axis::linear("x", [0.0, 1.0], Unit::Plain, 2);
        let panel = |_| match rows {
            0 => Panel::new(axis.clone(), axis.clone(), Vec::new()),
            _ => Panel::of_list(
                axis.clone(),
                vec![String::new(); rows].into_iter(),
                Vec::new(),
            ),
        };
        let grid = |_| (String::new(), (0..panels).map(panel).collect());
        let mut figure = Figure::new("");
        figure.add_grids((0..grids).map(grid).collect());
        figure
    }

    #[test]
    fn no_page_is_too_tall_and_no_plot_too_low() {
        for (grids, panels) in [(1, 1), (1, 4), (1, 70), (3, 2), (5, 4), (30, 1), (30, 6)] {
            for rows in [0, 3, 21, 300] {
                let figure = figure(grids, panels, rows);
                let page = Page::of(&figure, None, None);
                assert!(2 * page.height <= 3 * page.width, "{grids} {panels} {rows}");
                let mut drawn = 0;
                let mut is_admitted = false;
                for part in &page.parts {
                    match part {
                        Part::Plot(plot) => {
                            assert!(plot.height >= plot.panel.least_height);
                            assert!(plot.top + plot.height + plot.foot <= page.height);
                            drawn += 1;
                        }
                        Part::Label(label) => is_admitted |= label.text.contains("has room for"),
                        Part::Symbol(..) => {}
                    }
                }
                assert!(drawn > 0);
                assert_eq!(is_admitted, drawn < grids * panels);
            }
        }
    }
}
