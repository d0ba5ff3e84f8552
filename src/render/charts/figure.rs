//! A chart as plain data.
//!
//! A [`Figure`] is a stack of [`Strip`]s. A strip is some [`Panel`]s side by side, and a panel is
//! two axes with [`Mark`]s between them.

use std::fmt::Display;

use peglab_engine::error::{Error, Setting};
use plotters::style::RGBColor;

use super::axis::{Axis, BEYOND_THE_ENDS};

pub type Colour = RGBColor;
/// An x and a y, in the units of the axes.
pub type Point = (f64, f64);

pub const BLUE: Colour = RGBColor(0, 114, 178);
pub const ORANGE: Colour = RGBColor(230, 159, 0);
pub const GREEN: Colour = RGBColor(0, 158, 115);
pub const PINK: Colour = RGBColor(204, 121, 167);
pub const RED: Colour = RGBColor(213, 94, 0);
pub const INK: Colour = RGBColor(34, 34, 34);
pub const GREY: Colour = RGBColor(120, 120, 120);
pub const SILVER: Colour = RGBColor(190, 190, 190);
pub const PALE: Colour = RGBColor(232, 232, 232);
pub const WHITE: Colour = RGBColor(255, 255, 255);
/// From Okabe and Ito's palette, which people of every colour vision can tell apart.
pub const PALETTE: [Colour; 4] = [BLUE, ORANGE, GREEN, PINK];

/// The most problems, or sweeps, that one figure shows.
pub const MOST_PANELS: usize = 24;

// The least heights, in pixels, at which a plot and one row of a list can be read.
const LEAST_PLOT_HEIGHT: i32 = 70;
pub const LEAST_ROW_HEIGHT: i32 = 15;

#[derive(Default)]
pub struct Figure {
    pub title: String,
    pub notes: Vec<String>,
    pub legend: Vec<Key>,
    pub strips: Vec<Strip>,
}

/// One entry of a legend.
pub struct Key {
    pub symbol: Symbol,
    pub meaning: String,
}

/// How a legend shows a kind of [`Mark`].
#[derive(Clone, Copy)]
pub enum Symbol {
    Bar(Colour),
    Line(Colour),
    Dashes(Colour),
    Band(Colour),
    Dot(Colour),
    Diamond,
}

pub struct Strip {
    pub heading: Option<String>,
    pub height: i32,
    /// The width is divided into this many equal places, of which the panels fill the first.
    pub columns: usize,
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    /// Later ones are drawn over earlier ones.
    pub marks: Vec<Mark>,
    /// The axes are not drawn, and a step is as long on one as on the other.
    pub is_picture: bool,
    /// The y axis is a list of names, none of which may be left out.
    pub is_list: bool,
    pub side: Side,
    /// How low, in pixels, the plot may be pressed to fit a page of fixed size.
    pub least_height: i32,
}

/// What stands to the right of a plot.
pub enum Side {
    Nothing,
    /// Figures beside the rows of a list.
    Values(Vec<ValueColumn>),
    ColourBar(ColourScale),
}

pub struct ValueColumn {
    pub heading: &'static str,
    pub cells: Vec<String>,
}

/// A value's place on the axis gives the depth of its colour.
#[derive(Clone)]
pub struct ColourScale {
    pub axis: Axis,
    pub is_low_dark: bool,
}

/// A shape in a panel.
pub enum Mark {
    /// A rectangle between two opposite corners.
    Bar(Point, Point, Colour),
    Line(Vec<Point>, Colour),
    Dashes(Vec<Point>, Colour),
    /// A see-through area.
    Band(Vec<Span>, Colour),
    Dot(Point, Colour),
    /// An open diamond, which always stands for an exact value.
    Diamond(Point),
    /// A circle whose radius is in the units of the x axis.
    Disc(Point, f64, Colour),
    Text(Point, String, Colour),
}

/// How far a band reaches at one x.
pub struct Span {
    pub x: f64,
    pub low: f64,
    pub high: f64,
}

/// The colour of an area, and one that can be read on it.
pub struct Shade {
    pub fill: Colour,
    pub ink: Colour,
}

impl Figure {
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_string(),
            ..Self::default()
        }
    }

    /// Adds a sentence under the title, unless it is there.
    pub fn add_note(&mut self, note: impl ToString) {
        let note = note.to_string();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Adds a key to the legend, unless one has this meaning.
    pub fn add_key(&mut self, symbol: Symbol, meaning: &str) {
        if self.legend.iter().all(|key| key.meaning != meaning) {
            let meaning = meaning.to_string();
            self.legend.push(Key { symbol, meaning });
        }
    }

    /// Adds `panels` side by side.
    pub fn add_strip(&mut self, heading: &str, height: i32, panels: Vec<Panel>) {
        self.strips.push(Strip {
            heading: Some(heading.to_string()),
            height,
            columns: panels.len(),
            panels,
        });
    }

    /// Adds `panels` in as many strips as they need; the more there are, the smaller.
    pub fn add_grid(&mut self, mut heading: Option<String>, mut panels: Vec<Panel>) {
        let (columns, height) = match panels.len() {
            ..=1 => (1, 460),
            2 | 4 => (2, 340),
            3..=9 => (3, 270),
            _ => (5, 190),
        };
        while !panels.is_empty() {
            let count = columns.min(panels.len());
            self.strips.push(Strip {
                heading: heading.take(),
                height,
                columns,
                panels: panels.drain(..count).collect(),
            });
        }
    }

    /// Keeps the first `most` of `items`, and says so if there were more.
    pub fn keep_first<T>(&mut self, mut items: Vec<T>, most: usize, what: &str) -> Vec<T> {
        if items.len() > most {
            self.add_note(format!(
                "Only the first {most} {what} are drawn; the CSV file has all."
            ));
            items.truncate(most);
        }
        items
    }
}

impl Panel {
    pub fn new(x: Axis, y: Axis, marks: Vec<Mark>) -> Self {
        Self {
            title: String::new(),
            x,
            y,
            marks,
            is_picture: false,
            is_list: false,
            side: Side::Nothing,
            least_height: LEAST_PLOT_HEIGHT,
        }
    }

    /// A panel with a row for each of `names`, the first at the top.
    pub fn of_list(x: Axis, names: impl Iterator<Item = String>, marks: Vec<Mark>) -> Self {
        let y = Axis::of_list(names);
        Self {
            is_list: true,
            least_height: LEAST_ROW_HEIGHT * y.ticks.len() as i32,
            ..Self::new(x, y, marks)
        }
    }

    pub fn titled(mut self, title: impl ToString) -> Self {
        self.title = title.to_string();
        self
    }
}

impl Mark {
    /// Dashes across the whole panel.
    pub fn horizontal_rule(y: f64, colour: Colour) -> Self {
        Self::Dashes(BEYOND_THE_ENDS.map(|x| (x, y)).into(), colour)
    }

    /// Dashes up the whole panel.
    pub fn vertical_rule(x: f64, colour: Colour) -> Self {
        Self::Dashes(BEYOND_THE_ENDS.map(|y| (x, y)).into(), colour)
    }

    /// A line with a dot at each of its points.
    pub fn line_with_dots(points: &[Point], colour: Colour) -> Vec<Self> {
        let mut marks = vec![Self::Line(points.to_vec(), colour)];
        for &point in points {
            marks.push(Self::Dot(point, colour));
        }
        marks
    }
}

impl ColourScale {
    pub fn shade(&self, value: f64) -> Shade {
        self.shade_at(self.axis.place(value))
    }

    /// `place` is from 0 at the low end to 1 at the high one.
    pub fn shade_at(&self, place: f64) -> Shade {
        Shade::at(if self.is_low_dark { 1.0 - place } else { place })
    }
}

impl Shade {
    const LIGHTEST: Colour = RGBColor(226, 238, 248);
    const DARKEST: Colour = RGBColor(0, 68, 130);

    /// From pale blue at 0 to deep blue at 1.
    pub fn at(depth: f64) -> Self {
        let mix = |light: u8, dark: u8| {
            let change = f64::from(dark) - f64::from(light);
            (f64::from(light) + change * depth.clamp(0.0, 1.0)) as u8
        };
        let red = mix(Self::LIGHTEST.0, Self::DARKEST.0);
        let green = mix(Self::LIGHTEST.1, Self::DARKEST.1);
        let blue = mix(Self::LIGHTEST.2, Self::DARKEST.2);
        Self {
            fill: RGBColor(red, green, blue),
            ink: if depth > 0.5 { WHITE } else { INK },
        }
    }
}

pub fn undrawable(cause: impl Display) -> Error {
    Error::failed(format!("cannot draw a chart: {cause}"))
        .skipped_with(Setting::off("charts").rust_item("Output::charts"))
}
