//! Reading text as people save and type it: encodings, numbers, names and TOML.

mod file;
mod given;
mod number;

pub use file::{digest, hexadecimal, read_bytes, read_source, read_stream};
pub use given::Given;
pub use number::{count, is_grouped, real, size, whole_range};

use crate::bounds;
use crate::error::{Error, Result};

/// The most bytes of a text that a message quotes.
const QUOTED_BYTES: usize = 120;
/// The most names that a message lists. Of a longer list it gives one fewer, and counts the rest.
const LISTED_NAMES: usize = 4;
/// The most bytes of a name that are compared with the known ones, which takes quadratic time.
const COMPARED_BYTES: usize = 100;
/// The Jaro-Winkler similarity above which a known name is worth suggesting.
const SUGGESTION_THRESHOLD: f64 = 0.78;
/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A name without the differences that do not matter: case, spaces, and `-` against `_`.
pub fn fold(name: &str) -> String {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, '-' | '_');
    let letters = name.chars().filter(|&c| !is_separator(c));
    letters.flat_map(char::to_lowercase).collect()
}

/// `text` in backticks, cut short if it is too long for a message.
pub fn quote(text: &str) -> String {
    let cut = text.floor_char_boundary(QUOTED_BYTES);
    let shown = without_bidi_controls(&text[..cut]).replace(char::is_control, " ");
    let ellipsis = if cut < text.len() { "…" } else { "" };
    format!("`{shown}{ellipsis}`")
}

/// The first few of `names`, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    if names.len() > LISTED_NAMES {
        let (first, others) = names.split_at(LISTED_NAMES - 1);
        return format!("{} and {} more", first.join(", "), others.len());
    }
    listed(names, "and")
}

/// `a, b and c`.
pub fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// The refusal of a `name` that is not among the `known` ones, with the nearest as a suggestion.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.into_iter().collect();
    let choices = known.join(", ");
    let advice = if known.is_empty() {
        "there are none to give here".to_string()
    } else if let Some(nearest) = nearest(name, &known) {
        format!("did you mean `{nearest}`? The choices are: {choices}")
    } else {
        format!("the choices are: {choices}")
    };
    Error::input(format!("unknown {what} {}", quote(name))).help(advice)
}

/// The `known` name that is most like `name`, if any is like it enough.
fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = fold(&name[..name.floor_char_boundary(COMPARED_BYTES)]);
    let similarity = |candidate: &str| strsim::jaro_winkler(&typed, &fold(candidate));
    known
        .iter()
        .copied()
        .filter(|candidate| similarity(candidate) > SUGGESTION_THRESHOLD)
        .max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
}

/// The value that goes with `name` among the `choices`.
pub fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let wanted = fold(name);
    for &(known, value) in choices {
        if fold(known) == wanted {
            return Ok(value);
        }
    }
    Err(unknown(what, name, choices.iter().map(|&(known, _)| known)))
}

/// Whether `c` can stand in one line of text, in SVG too.
pub fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// `text` without Unicode's bidirectional controls, for showing to people. One in a label would
/// reverse our own words and figures after it. Right-to-left letters need none.
pub fn without_bidi_controls(text: &str) -> String {
    let is_bidi_control = |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_bidi_control, "")
}

/// A title: one line of limited length.
pub fn title(text: &str) -> Result<String> {
    let text = text.trim();
    if text.chars().count() > bounds::LABEL {
        let message = format!("{} is too long", quote(text));
        let advice = format!("keep it to {} characters", bounds::LABEL);
        return Err(Error::input(message).help(advice));
    }
    if !text.chars().all(is_printable) {
        let message = format!("{} holds a line break or a control character", quote(text));
        return Err(Error::input(message).help("write it on one line, in printable characters"));
    }
    Ok(text.to_string())
}

/// A title that is also safe as a CSV cell.
pub fn label(text: &str) -> Result<String> {
    let text = title(text)?;
    if text.is_empty() {
        return Err(Error::input("a name is empty").help("write at least one letter"));
    }
    if text.starts_with(FORMULA_STARTS) {
        let message = format!("a spreadsheet would take {} for a formula", quote(&text));
        return Err(Error::input(message).help("begin it with something other than =, +, - or @"));
    }
    Ok(text)
}
