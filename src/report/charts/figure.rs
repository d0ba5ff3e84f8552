//! A chart as plain data: rows of panels, each with two axes and some marks.

use plotters::style::RGBColor;

use super::axis::Axis;

pub type Colour = RGBColor;
pub type Point = (f64, f64);

/// Okabe and Ito's palette, which people of every colour vision can tell apart.
pub const PALETTE: [Colour; 4] = [BLUE, ORANGE, RGBColor(0, 158, 115), RGBColor(204, 121, 167)];
pub const BLUE: Colour = RGBColor(0, 114, 178);
pub const ORANGE: Colour = RGBColor(230, 159, 0);
pub const RED: Colour = RGBColor(213, 94, 0);
pub const INK: Colour = RGBColor(34, 34, 34);
pub const GREY: Colour = RGBColor(120, 120, 120);
pub const PALE: Colour = RGBColor(232, 232, 232);
pub const WHITE: Colour = RGBColor(255, 255, 255);

/// The most problems, or sweeps, that one figure shows.
pub const MOST_PANELS: usize = 24;

#[derive(Default)]
pub struct Figure {
    pub title: String,
    pub notes: Vec<String>,
    /// A sample of each kind of mark, and what it means.
    pub legend: Vec<(Mark, String)>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub heading: Option<String>,
    pub height: u32,
    /// The row is divided into this many equal places, of which the panels fill the first.
    pub columns: usize,
    pub panels: Vec<Panel>,
}

#[derive(Default)]
pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
    /// The axes are not drawn, and a step is as long on one as on the other.
    pub is_picture: bool,
}

#[derive(Clone)]
pub enum Mark {
    Bar(Point, Point, Colour),
    Line(Vec<Point>, Colour),
    Dashes(Vec<Point>, Colour),
    /// A see-through area, from each x with its low and high y.
    Band(Vec<(f64, f64, f64)>, Colour),
    Dot(Point, Colour),
    /// An open diamond, which always stands for an exact value.
    Exact(Point),
    /// A circle whose radius is in the units of the x axis.
    Disc(Point, f64, Colour),
    Text(Point, String, Colour),
}

impl Figure {
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_string(),
            ..Self::default()
        }
    }

    /// Adds a key to the legend, unless it is there.
    pub fn key(&mut self, sample: Mark, meaning: &str) {
        if self.legend.iter().all(|key| key.1 != meaning) {
            self.legend.push((sample, meaning.to_string()));
        }
    }

    /// Adds `panels` side by side.
    pub fn row(&mut self, heading: &str, height: u32, panels: Vec<Panel>) {
        self.rows.push(Row {
            heading: Some(heading.to_string()),
            height,
            columns: panels.len(),
            panels,
        });
    }

    /// Adds `panels` in as many rows as they need; the more there are, the smaller.
    pub fn grid(&mut self, mut heading: Option<String>, panels: Vec<Panel>) {
        let (columns, height) = match panels.len() {
            ..=1 => (1, 460),
            2 | 4 => (2, 340),
            3..=9 => (3, 270),
            _ => (5, 190),
        };
        let mut panels = panels.into_iter().peekable();
        while panels.peek().is_some() {
            self.rows.push(Row {
                heading: heading.take(),
                height,
                columns,
                panels: panels.by_ref().take(columns).collect(),
            });
        }
    }

    /// Keeps the first `most` of `items`, and says so if there were more.
    pub fn first_of<T>(&mut self, mut items: Vec<T>, most: usize, what: &str) -> Vec<T> {
        if items.len() > most {
            self.note(format!(
                "Only the first {most} {what} are drawn; the CSV file has all."
            ));
            items.truncate(most);
        }
        items
    }

    pub fn note(&mut self, note: impl ToString) {
        if !self.notes.contains(&note.to_string()) {
            self.notes.push(note.to_string());
        }
    }
}

/// The origin, for a sample in the legend.
pub const KEY: Point = (0.0, 0.0);

/// A colour from pale (0) to deep blue (1), and one for text on it.
pub fn shade(fraction: f64) -> (Colour, Colour) {
    let mix = |pale: f64, deep: f64| (pale + (deep - pale) * fraction.clamp(0.0, 1.0)) as u8;
    (
        RGBColor(mix(226.0, 0.0), mix(238.0, 68.0), mix(248.0, 130.0)),
        if fraction > 0.5 { WHITE } else { INK },
    )
}
