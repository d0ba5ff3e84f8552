//! A line of text at its place on the page.

use plotters::style::text_anchor::HPos;

use crate::render::charts::figure::Colour;

pub type Pixel = (i32, i32);

pub const LINE_GAP: i32 = 5;
/// How much wider than its plot a panel's title or x label may be.
pub const OVERHANG: i32 = 14;

/// One line of text.
pub struct Label {
    pub text: String,
    /// The point at half its height that `anchor` names.
    pub at: Pixel,
    pub anchor: HPos,
    pub size: i32,
    pub colour: Colour,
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

    pub fn flush_left(text: String, at: Pixel, size: i32, colour: Colour) -> Self {
        Self {
            anchor: HPos::Left,
            ..Self::centred(text, at, size, colour)
        }
    }
}
