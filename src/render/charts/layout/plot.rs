//! One plot on a page: the ticks and labels that it has room for, and the room that it needs.

use plotters::style::text_anchor::HPos;

use super::label::{LINE_GAP, Label, OVERHANG};
use crate::render::charts::axis::{Axis, Tick};
use crate::render::charts::figure::{GREY, INK, Panel, Side, ValueColumn};
use crate::render::charts::text::{fit, fit_apart, width};

const COLUMN_GAP: i32 = 12;
pub const COLOUR_BAR_WIDTH: i32 = 12;
const WIDEST_TICK_LABEL: i32 = 400;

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

impl Plot<'_> {
    pub(super) fn make_square(&mut self) {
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

    /// The y axis, with its labels cut to fit, and with only as many numbers as have room.
    pub fn y_axis(&self) -> Axis {
        let mut axis = self.panel.y.clone();
        let room = self.height + self.foot;
        if width(&axis.label, self.text_size) > room {
            axis.label = axis.label.replace("(log scale)", "(log)");
        }
        axis.label = fit(&axis.label, self.text_size, room);
        for (tick, label) in axis
            .ticks
            .iter_mut()
            .zip(tick_labels(self.panel, self.text_size))
        {
            tick.label = label;
        }
        if !self.panel.is_list {
            axis.ticks = self.spaced_upwards(&axis);
        }
        axis
    }

    /// Every tick, or every second, third, …: the first that leaves each label a line of its own.
    fn spaced_upwards(&self, axis: &Axis) -> Vec<Tick> {
        let are_apart = |[a, b]: &[Tick; 2]| {
            (self.level(axis, a.value) - self.level(axis, b.value)).abs() >= self.text_size - 3
        };
        let steps = 1..=axis.ticks.len();
        let mut choices = steps.map(|step| axis.ticks.iter().step_by(step).cloned().collect());
        let spaced = choices.find(|ticks: &Vec<Tick>| ticks.array_windows().all(are_apart));
        spaced.unwrap_or_default()
    }

    /// The y of `value` on an upright `axis`.
    fn level(&self, axis: &Axis, value: f64) -> i32 {
        self.top + ((1.0 - axis.place(value)) * f64::from(self.height - 1)).round() as i32
    }

    /// Where the things at its side begin.
    pub fn side_left(&self) -> i32 {
        self.left + self.width + COLUMN_GAP
    }

    pub(super) fn side_labels(&self) -> Vec<Label> {
        let mut labels = Vec::new();
        match &self.panel.side {
            Side::Nothing => {}
            Side::Values(columns) => {
                let y = &self.panel.y;
                let mut right = self.left + self.width;
                for column in columns {
                    right += column_width(column, self.text_size);
                    let mut add = |text: &str, level, colour| {
                        labels.push(Label {
                            anchor: HPos::Right,
                            ..Label::centred(
                                text.to_string(),
                                (right, level),
                                self.text_size,
                                colour,
                            )
                        });
                    };
                    add(column.heading, self.top - self.text_size / 2, GREY);
                    for (cell, tick) in column.cells.iter().zip(&y.ticks) {
                        add(cell, self.level(y, tick.value), INK);
                    }
                }
            }
            Side::ColourBar(scale) => {
                let left = self.side_left() + COLOUR_BAR_WIDTH + LINE_GAP;
                for tick in self.spaced_upwards(&scale.axis) {
                    let at = (left, self.level(&scale.axis, tick.value));
                    labels.push(Label::flush_left(tick.label, at, self.text_size, INK));
                }
            }
        }
        labels
    }

    pub fn x_label(&self) -> Label {
        let text = fit(&self.panel.x.label, self.text_size, self.width + OVERHANG);
        let centre = self.left + self.width / 2;
        let middle = self.top + self.height + self.text_size + 17;
        Label::centred(text, (centre, middle), self.text_size, INK)
    }
}

fn tick_labels(panel: &Panel, text_size: i32) -> Vec<String> {
    let whole: Vec<&str> = panel
        .y
        .ticks
        .iter()
        .map(|tick| tick.label.as_str())
        .collect();
    fit_apart(&whole, text_size, WIDEST_TICK_LABEL)
}

fn widest<'a>(texts: impl Iterator<Item = &'a String>, text_size: i32) -> i32 {
    texts.map(|text| width(text, text_size)).fold(0, i32::max)
}

/// With the gap before it.
fn column_width(column: &ValueColumn, text_size: i32) -> i32 {
    COLUMN_GAP + widest(column.cells.iter(), text_size).max(width(column.heading, text_size))
}

pub fn side_width(panel: &Panel, text_size: i32) -> i32 {
    match &panel.side {
        Side::Nothing => 0,
        Side::Values(columns) => columns
            .iter()
            .map(|column| column_width(column, text_size))
            .sum(),
        Side::ColourBar(scale) => {
            let labels = scale.axis.ticks.iter().map(|tick| &tick.label);
            COLUMN_GAP + COLOUR_BAR_WIDTH + LINE_GAP + widest(labels, text_size)
        }
    }
}

/// The room that a panel's y axis needs.
pub fn gutter(panel: &Panel, text_size: i32) -> i32 {
    if panel.is_picture {
        return 0;
    }
    let labels = panel.y.ticks.iter().map(|tick| &tick.label);
    let for_ticks = widest(labels, text_size).min(WIDEST_TICK_LABEL) + 10;
    if panel.y.label.is_empty() {
        for_ticks
    } else {
        for_ticks + text_size + 6
    }
}
