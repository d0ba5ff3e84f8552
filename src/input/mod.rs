//! Reading text as people save and type it: encodings, numbers, names and TOML.

mod document;
mod file;
mod given;
mod number;

pub use document::{Entry, TomlTable};
pub use file::{digest, read_bytes, read_source, read_stream};
pub use given::Given;
pub use number::{count, is_grouped, real, size, whole_range};

use crate::bounds;
use crate::error::{Error, Result};

/// A name without the differences that do not matter: case, spaces, and `-` against `_`.
pub fn fold(name: &str) -> String {
    let letters = name
        .chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '-' | '_'));
    letters.flat_map(char::to_lowercase).collect()
}

/// `text` in backticks, cut short if it is too long for a message.
pub fn quote(text: &str) -> String {
    let cut = text.floor_char_boundary(120);
    let shown = without_bidi_controls(&text[..cut]).replace(char::is_control, " ");
    format!("`{shown}{}`", if cut < text.len() { "…" } else { "" })
}

/// The first few of `names`, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    match names {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] if rest.len() < 4 => format!("{} and {last}", rest.join(", ")),
        _ => format!("{} and {} more", names[..3].join(", "), names.len() - 3),
    }
}

/// The refusal of a `name` that is not among the `known` ones, with the nearest as a suggestion.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.into_iter().collect();
    let typed = fold(&name[..name.floor_char_boundary(100)]);
    let nearest = (known.iter())
        .map(|option| (strsim::jaro_winkler(&typed, &fold(option)), option))
        .filter(|(likeness, _)| *likeness > 0.78)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let all = known.join(", ");
    Error::input(format!("unknown {what} {}", quote(name))).help(match nearest {
        Some((_, nearest)) => format!("did you mean `{nearest}`? The choices are: {all}"),
        None if known.is_empty() => "there are none to give here".to_string(),
        None => format!("the choices are: {all}"),
    })
}

/// The option that `name` names.
pub fn choose<T: Copy>(what: &str, name: &str, options: &[(&str, T)]) -> Result<T> {
    let found = options
        .iter()
        .find(|(option, _)| fold(option) == fold(name));
    found
        .map(|option| option.1)
        .ok_or_else(|| unknown(what, name, options.iter().map(|o| o.0)))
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
        return Err(Error::input(format!("{} is too long", quote(text)))
            .help(format!("keep it to {} characters", bounds::LABEL)));
    }
    if !text.chars().all(is_printable) {
        return Err(Error::input(format!(
            "{} holds a line break or a control character",
            quote(text)
        ))
        .help("write it on one line, in printable characters"));
    }
    Ok(text.to_string())
}

/// A title that is also safe as a CSV cell.
pub fn label(text: &str) -> Result<String> {
    let text = title(text)?;
    if text.is_empty() {
        return Err(Error::input("a name is empty").help("write at least one letter"));
    }
    if text.starts_with(['=', '+', '-', '@']) {
        return Err(Error::input(format!(
            "a spreadsheet would take {} for a formula",
            quote(&text)
        ))
        .help("begin it with something other than =, +, - or @"));
    }
    Ok(text)
}
