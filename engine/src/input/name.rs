//! Names as people type them, and the nearest known one to a name that is misspelt.

use super::quote;
use crate::error::{Error, Result};

/// The most bytes of a name that are compared with the known ones, which takes quadratic time.
const COMPARED_BYTES: usize = 100;
/// The Jaro-Winkler similarity above which a known name is worth suggesting.
const SUGGESTION_THRESHOLD: f64 = 0.78;

/// A name without the differences that do not matter: case, spaces, and `-` against `_`.
pub fn fold(name: &str) -> String {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, '-' | '_');
    let letters = name.chars().filter(|&c| !is_separator(c));
    letters.flat_map(char::to_lowercase).collect()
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
