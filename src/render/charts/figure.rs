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

/// For lines that share a panel. Red is left for the ceiling.
pub const LINE_COLOURS: [Colour; 8] = [
    BLUE,
    ORANGE,
    GREEN,
    PINK,
    RGBColor(86, 180, 233),
    RGBColor(51, 34, 136),
    RGBColor(153, 153, 51),
    RGBColor(136, 34, 85),
];

// The least heights, in pixels, at which a plot and one row of a list can be read.
const LEAST_PLOT_HEIGHT: i32 = 70;
pub const LEAST_ROW_HEIGHT: i32 = 15;

/// The height of a strip of a grid with one column, two, and so on.
const HEIGHT_BY_COLUMNS: [i32; 5] = [460, 340, 270, 230, 190];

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
    Cross(Colour),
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
    /// How low, in pixels, the plot may be pressed to fit its page.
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
    Cross(Point, Colour),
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
    pub fn add_grid(&mut self, heading: Option<String>, panels: Vec<Panel>) {
        let columns = match panels.len() {
            ..=1 => 1,
            2 | 4 => 2,
            3..=9 => 3,
            _ => HEIGHT_BY_COLUMNS.len(),
        };
        self.add_rows(heading, panels, columns);
    }

    /// Adds a grid under each heading, with panels of one size. Lone panels share one grid.
    pub fn add_grids(&mut self, mut grids: Vec<(String, Vec<Panel>)>) {
        grids.retain(|(_, panels)| !panels.is_empty());
        let largest = grids
            .iter()
            .map(|(_, panels)| panels.len())
            .fold(0, usize::max);
        if grids.len() == 1 {
            let (heading, panels) = grids.remove(0);
            self.add_grid(Some(heading), panels);
        } else if largest == 1 {
            let mut all = Vec::new();
            for (heading, mut panels) in grids {
                panels[0].title = format!("{heading}; {}", panels[0].title);
                all.append(&mut panels);
            }
            self.add_grid(None, all);
        } else {
            for (heading, panels) in grids {
                self.add_rows(Some(heading), panels, largest.min(HEIGHT_BY_COLUMNS.len()));
            }
        }
    }

    fn add_rows(&mut self, mut heading: Option<String>, panels: Vec<Panel>, columns: usize) {
        let mut panels = panels.into_iter().peekable();
        while panels.peek().is_some() {
            self.strips.push(Strip {
                heading: heading.take(),
                height: HEIGHT_BY_COLUMNS[columns - 1],
                columns,
                panels: panels.by_ref().take(columns).collect(),
            });
        }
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
