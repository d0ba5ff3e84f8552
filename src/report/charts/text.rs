//! The font, and fitting text into the room that it has.

use std::sync::{Arc, LazyLock};

use plotters::style::{FontDesc, FontStyle};
use resvg::usvg;

pub const FONT: &str = "DejaVu Sans, Verdana, sans-serif";

/// The font is built in, so that no system font is needed and charts look the same everywhere.
pub static FONTS: LazyLock<usvg::FontdbResolver> = LazyLock::new(|| {
    plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular()).ok();
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(
        dejavu::sans::regular(),
    )));
    usvg::FontdbResolver::new(|| fonts)
});

pub fn width(text: &str, size: i32) -> i32 {
    FontDesc::from((FONT, size))
        .box_size(text)
        .map_or(0, |size| size.0 as i32)
}

/// `text` in printable characters, with as much of its middle cut out as it takes to fit.
pub fn fit(text: &str, size: i32, room: i32) -> String {
    let letters: Vec<char> = text
        .chars()
        .map(|c| {
            if crate::input::is_printable(c) {
                c
            } else {
                ' '
            }
        })
        .collect();
    let cut = |keep: usize| {
        letters[..keep / 2]
            .iter()
            .chain(&['…'])
            .chain(&letters[letters.len() - keep.div_ceil(2)..])
            .collect()
    };
    let shorter = (0..letters.len().min(200)).rev().map(cut);
    std::iter::once(letters.iter().collect())
        .chain(shorter)
        .find(|text: &String| width(text, size) <= room)
        .unwrap_or_default()
}

pub fn wrap(text: &str, size: i32, room: i32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(|word| fit(word, size, room)) {
        match lines.last_mut() {
            Some(line) if width(&format!("{line} {word}"), size) <= room => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word),
        }
    }
    lines
}

/// At most so many lines, of which the last is cut to fit.
pub fn wrap_into(most: usize, text: &str, size: i32, room: i32) -> Vec<String> {
    let mut lines = wrap(text, size, room);
    if lines.len() > most {
        let rest = lines.split_off(most - 1).join(" ");
        lines.push(fit(&rest, size, room));
    }
    lines
}
