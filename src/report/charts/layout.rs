//! Where the parts of a figure go on the page. All lengths are in pixels, and y grows downwards.
//!
//! ```text
//! Title
//! Notes, in grey.
//! ■ key   ◇ key
//! Heading of a strip
//!             panel title            panel title
//!          ┌───────────────┐      ┌───────────────┐
//!   gutter │     plot      │      │               │
//!          └───────────────┘      └───────────────┘
//!                foot
//! ```

use plotters::style::text_anchor::HPos;

use super::axis::{Axis, Tick};
use super::figure::{Colour, Figure, GREY, INK, Panel, Strip, Symbol};
use super::text::{fit, width, wrap, wrap_into};

pub type Pixel = (i32, i32);

pub const PAGE_WIDTH: i32 = 1100;
const MARGIN: i32 = 24;
const INNER_WIDTH: i32 = PAGE_WIDTH - 2 * MARGIN;

// Sizes of text, as `plotters` counts them.
const TITLE_SIZE: i32 = 26;
const HEADING_SIZE: i32 = 19;
const NOTE_SIZE: i32 = 17;
const LABEL_SIZE: i32 = 16;
const SMALL_LABEL_SIZE: i32 = 14;

const LINE_GAP: i32 = 5;
const HEADING_HEIGHT: i32 = 34;
const PANEL_GAP: i32 = 16;
const MOST_TITLE_LINES: usize = 3;
const WIDEST_TICK_LABEL: i32 = 380;
/// How much wider than its plot a panel's title or x label may be.
const OVERHANG: i32 = 14;

/// The width of a symbol in the legend, and the height of a line of keys.
const KEY_SIZE: i32 = 22;
/// From the left of a key to its text.
const KEY_INDENT: i32 = 28;

/// A figure with every part in its place.
pub struct Page<'a> {
    pub height: i32,
    /// In the order of drawing.
    pub parts: Vec<Part<'a>>,
}

pub enum Part<'a> {
    Label(Label),
    /// With the place of its centre.
    Symbol(Symbol, Pixel),
    Plot(Plot<'a>),
}

/// One line of text.
pub struct Label {
    pub text: String,
    /// The point at half its height that `anchor` names.
    pub at: Pixel,
    pub anchor: HPos,
    pub size: i32,
    pub colour: Colour,
}

/// The area between a panel's axes, and the room around it.
pub struct Plot<'a> {
    pub panel: &'a Panel,
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
    /// The room to the left, for the y axis.
    pub gutter: i32,
    /// The room below, for the x axis.
    pub foot: i32,
    pub text_size: i32,
}

impl Label {
    pub fn centred(text: String, at: Pixel, size: i32, colour: Colour) -> Self {
        Self {
            text,
            at,
            anchor: HPos::Center,
            size,
            colour,
        }
    }

    fn flush_left(text: String, at: Pixel, size: i32, colour: Colour) -> Self {
        Self {
            anchor: HPos::Left,
            ..Self::centred(text, at, size, colour)
        }
    }
}

impl<'a> Page<'a> {
    /// `subject` is the experiment's title, which begins the notes.
    pub fn of(figure: &'a Figure, subject: Option<&str>) -> Self {
        let mut page = Self {
            height: MARGIN,
            parts: Vec::new(),
        };
        page.add_paragraph(&figure.title, TITLE_SIZE, INK);
        page.add_paragraph(&notes(figure, subject), NOTE_SIZE, GREY);
        page.add_legend(figure);
        for strip in &figure.strips {
            page.add_strip(strip);
        }
        page.height += MARGIN / 2;
        page
    }

    fn add_paragraph(&mut self, text: &str, size: i32, colour: Colour) {
        for line in wrap(text, size, INNER_WIDTH) {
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
        for key in &figure.legend {
            let meaning = fit(&key.meaning, LABEL_SIZE, INNER_WIDTH - 60);
            let key_width = KEY_INDENT + width(&meaning, LABEL_SIZE) + KEY_SIZE;
            if left + key_width > MARGIN + INNER_WIDTH {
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
        let text = fit(heading, HEADING_SIZE, INNER_WIDTH);
        let label = Label::flush_left(text, (MARGIN, self.height + 22), HEADING_SIZE, INK);
        self.parts.push(Part::Label(label));
        self.height += HEADING_HEIGHT;
    }

    fn add_strip(&mut self, strip: &'a Strip) {
        if let Some(heading) = &strip.heading {
            self.add_heading(heading);
        }
        let text_size = if strip.columns > 2 {
            SMALL_LABEL_SIZE
        } else {
            LABEL_SIZE
        };
        let plot_width = plot_width(strip, text_size);
        let title_of = |panel: &Panel| {
            wrap_into(
                MOST_TITLE_LINES,
                &panel.title,
                text_size,
                plot_width + OVERHANG,
            )
        };
        let titles: Vec<Vec<String>> = strip.panels.iter().map(title_of).collect();
        // The strip's own height has room for one line of title.
        let title_lines = titles.iter().map(Vec::len).fold(1, usize::max);
        self.height += (title_lines as i32 - 1) * text_size;

        let mut left = MARGIN;
        for (panel, title) in strip.panels.iter().zip(titles) {
            let gutter = gutter(panel, text_size);
            let head = if title.is_empty() { 10 } else { text_size + 16 };
            let foot = if panel.is_picture {
                8
            } else {
                2 * text_size + 18
            };
            let plot = Plot {
                panel,
                left: left + gutter,
                top: self.height + head,
                width: plot_width,
                height: strip.height - head - foot,
                gutter,
                foot,
                text_size,
            };
            self.add_panel(title, plot);
            left += gutter + plot_width + PANEL_GAP;
        }
        self.height += strip.height;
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
        self.parts.push(Part::Plot(plot));
    }
}

impl Plot<'_> {
    fn make_square(&mut self) {
        let side = self.width.min(self.height);
        self.left += (self.width - side) / 2;
        self.width = side;
        self.height = side;
    }

    /// The x axis with every tick, or every second, third, …: the first that leaves room between
    /// the labels.
    pub fn x_axis(&self) -> Axis {
        let ticks = &self.panel.x.ticks;
        let mut axis = self.panel.x.clone();
        for step in 1..=ticks.len() {
            axis.ticks = ticks.iter().step_by(step).cloned().collect();
            if axis
                .ticks
                .array_windows()
                .all(|[a, b]| self.are_apart(a, b))
            {
                break;
            }
        }
        axis
    }

    fn are_apart(&self, a: &Tick, b: &Tick) -> bool {
        let axis = &self.panel.x;
        let distance = (axis.place(a.value) - axis.place(b.value)).abs() * f64::from(self.width);
        let widths = width(&a.label, self.text_size) + width(&b.label, self.text_size);
        distance >= f64::from(widths / 2 + 4)
    }

    /// The y axis, with its labels cut to fit.
    pub fn y_axis(&self) -> Axis {
        let mut axis = self.panel.y.clone();
        axis.label = fit(&axis.label, self.text_size, self.height + 60);
        for tick in &mut axis.ticks {
            tick.label = fit(&tick.label, self.text_size, WIDEST_TICK_LABEL);
        }
        axis
    }

    pub fn x_label(&self) -> Label {
        let text = fit(&self.panel.x.label, self.text_size, self.width + OVERHANG);
        let centre = self.left + self.width / 2;
        let middle = self.top + self.height + self.text_size + 17;
        Label::centred(text, (centre, middle), self.text_size, INK)
    }
}

fn notes(figure: &Figure, subject: Option<&str>) -> String {
    let notes = figure.notes.join(" ");
    match subject {
        None => notes,
        Some(subject) if subject.ends_with(['.', '?', '!']) => format!("{subject} {notes}"),
        Some(subject) => format!("{subject}. {notes}"),
    }
}

/// The plots of a strip are equally wide, however long the labels beside them.
fn plot_width(strip: &Strip, text_size: i32) -> i32 {
    let columns = strip.columns as i32;
    // Empty places are counted as if the panels were repeated in them.
    let places = strip.panels.iter().cycle().take(strip.columns);
    let gutters: i32 = places.map(|panel| gutter(panel, text_size)).sum();
    (INNER_WIDTH - gutters + PANEL_GAP) / columns - PANEL_GAP
}

/// The room that a panel's y axis needs.
fn gutter(panel: &Panel, text_size: i32) -> i32 {
    if panel.is_picture {
        return 0;
    }
    let tick_widths = panel
        .y
        .ticks
        .iter()
        .map(|tick| width(&tick.label, text_size));
    let for_ticks = tick_widths.max().unwrap_or(0).min(WIDEST_TICK_LABEL) + 10;
    if panel.y.label.is_empty() {
        for_ticks
    } else {
        for_ticks + text_size + 6
    }
}
