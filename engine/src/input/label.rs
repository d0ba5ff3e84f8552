//! Titles and labels that are safe to print, to draw and to put in a CSV file.

use super::quote;
use crate::bounds;
use crate::error::{Error, Result};

/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// Whether `c` can stand in one line of text, in SVG too.
pub fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}')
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
