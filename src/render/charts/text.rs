//! The font, and fitting text into the room that it has.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use peglab_engine::input::{is_printable, without_bidi_controls};
use ttf_parser::{Face, GlyphId};

pub const FONT_FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// More characters than fit across a chart.
const MOST_CHARACTERS: usize = 200;
/// More words than fit in a label.
const MOST_WORDS: usize = 20;

/// The font is built in, so that no system font is needed and charts look the same everywhere.
pub fn font_file() -> &'static [u8] {
    dejavu::sans::regular()
}

static FONT: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(font_file(), 0).expect("the built-in font is valid"));

/// Whether the built-in font can draw all of `text`.
#[cfg(feature = "png")]
pub fn is_in_font(text: &str) -> bool {
    let mut characters = text.chars();
    characters.all(|character| character.is_ascii() || FONT.glyph_index(character).is_some())
}

/// The width in pixels of a line of `text` that is `size` high. `plotters` could measure it too, but
/// on WebAssembly it does so by asking a browser's page.
pub fn width(text: &str, size: i32) -> i32 {
    let scale = size as f32 / f32::from(FONT.height());
    let mut width = 0.0;
    let mut previous = None;
    for character in text.chars() {
        let glyph = FONT.glyph_index(character).unwrap_or_default();
        // Another font's character is taken to be square, as those of Chinese are.
        let advance = match glyph {
            GlyphId(0) => FONT.units_per_em(),
            _ => FONT.glyph_hor_advance(glyph).unwrap_or(0),
        };
        width += scale * f32::from(advance);
        if let Some(previous) = previous {
            width += scale * f32::from(kerning(previous, glyph).unwrap_or(0));
        }
        previous = Some(glyph);
    }
    width as i32
}

fn kerning(left: GlyphId, right: GlyphId) -> Option<i16> {
    let mut tables = FONT.tables().kern?.subtables.into_iter();
    tables.find_map(|table| table.glyphs_kerning(left, right))
}

/// `text` in printable characters, with as much of its middle cut out as it takes to fit.
pub fn fit(text: &str, size: i32, room: i32) -> String {
    let whole = without_bidi_controls(text).replace(|character| !is_printable(character), " ");
    if width(&whole, size) <= room {
        return whole;
    }
    let characters: Vec<char> = whole.chars().collect();
    for kept in (0..characters.len().min(MOST_CHARACTERS)).rev() {
        let head = String::from_iter(&characters[..kept / 2]);
        let tail = String::from_iter(&characters[characters.len() - kept.div_ceil(2)..]);
        let shortened = format!("{head}…{tail}");
        if width(&shortened, size) <= room {
            return shortened;
        }
    }
    String::new()
}

/// Fits each of `texts`, keeping the words by which it differs from the others.
pub fn fit_apart(texts: &[&str], size: i32, room: i32) -> Vec<String> {
    let all: Vec<Vec<&str>> = texts.iter().map(|text| text.split(' ').collect()).collect();
    let mut fitted = Vec::new();
    for (text, words) in texts.iter().zip(&all) {
        let mut shortened = text.to_string();
        if width(text, size) > room {
            let telling = telling_places(words, &all);
            let reaches = (0..words.len().min(MOST_WORDS)).rev();
            for reach in reaches.filter(|_| !telling.is_empty()) {
                shortened = words_near(words, &telling, reach);
                if width(&shortened, size) <= room {
                    break;
                }
            }
        }
        fitted.push(fit(&shortened, size, room));
    }
    fitted
}

/// Where `words` first part from each of the others; and from one that has only other numbers,
/// every place where they differ.
fn telling_places(words: &[&str], all: &[Vec<&str>]) -> BTreeSet<usize> {
    fn letters(word: &str) -> impl Iterator<Item = char> {
        word.chars().filter(|character| character.is_alphabetic())
    }
    let mut telling = BTreeSet::new();
    for other in all {
        let mut differing =
            (0..words.len()).filter(|&place| other.get(place) != Some(&words[place]));
        telling.extend(differing.next());
        if words.len() == other.len()
            && words
                .iter()
                .zip(other)
                .all(|(a, b)| letters(a).eq(letters(b)))
        {
            telling.extend(differing);
        }
    }
    telling
}

/// The words within `reach` of a `telling` place, with an ellipsis for each run of others.
fn words_near(words: &[&str], telling: &BTreeSet<usize>, reach: usize) -> String {
    let mut kept = Vec::new();
    for (place, &word) in words.iter().enumerate() {
        let mut near = telling.range(place.saturating_sub(reach)..=place + reach);
        if near.next().is_some() {
            kept.push(word);
        } else if kept.last() != Some(&"…") {
            kept.push("…");
        }
    }
    kept.join(" ")
}

/// `text` broken between words into lines that fit.
pub fn wrap(text: &str, size: i32, room: i32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let word = fit(word, size, room);
        if let Some(line) = lines.last_mut() {
            let longer = format!("{line} {word}");
            if width(&longer, size) <= room {
                *line = longer;
                continue;
            }
        }
        lines.push(word);
    }
    lines
}

/// Like [`wrap`], but in at most so many lines, of which the last is cut to fit.
pub fn wrap_into(most_lines: usize, text: &str, size: i32, room: i32) -> Vec<String> {
    let mut lines = wrap(text, size, room);
    if lines.len() > most_lines {
        let rest = lines.split_off(most_lines - 1).join(" ");
        lines.push(fit(&rest, size, room));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_labels_keep_the_words_that_tell_them_apart() {
        let rule = |middle| {
            format!("maximize(moves + pairs + pegs - {middle} - edges + chain + interior)")
        };
        let rules = ["2 * corners", "3 * corners", "isolated"].map(rule);
        let fitted = fit_apart(&rules.each_ref().map(String::as_str), 14, 200);
        for (label, words) in fitted
            .iter()
            .zip(["2 * corners", "3 * corners", "isolated"])
        {
            assert!(label.contains(words) && width(label, 14) <= 200, "{label}");
        }
    }

    #[test]
    fn text_that_is_too_long_loses_its_middle() {
        let text = "the first words and the last";
        let room = width(text, 14);
        assert_eq!(fit(text, 14, room), text);

        let shortened = fit(text, 14, room / 2);
        assert!(width(&shortened, 14) <= room / 2);
        assert!(shortened.starts_with("the f") && shortened.ends_with("last"));
    }
}
