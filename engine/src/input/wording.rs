//! What the user wrote, as a message shows it.

/// The most bytes of a text that a message quotes.
const QUOTED_BYTES: usize = 120;
/// The most names that a message lists. Of a longer list it gives one fewer, and counts the rest.
const LISTED_NAMES: usize = 4;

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

/// `text` without Unicode's bidirectional controls, for showing to people. One in a label would
/// reverse our own words and figures after it. Right-to-left letters need none.
pub fn without_bidi_controls(text: &str) -> String {
    let is_bidi_control = |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_bidi_control, "")
}
