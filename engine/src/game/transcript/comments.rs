//! Comments in a list of moves.

use super::words::ends_with_numbered_noun;

/// What begins a comment, and what ends it.
const COMMENTS: [(&str, &str); 6] = [
    ("#", "\n"),
    ("//", "\n"),
    ("%", "\n"),
    ("/*", "*/"),
    ("<!--", "-->"),
    ("~~", "~~"),
];

/// `text` with spaces for its comments, so that every other byte keeps its place.
pub fn blanked(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    while let Some(mark) = text[kept.len()..].chars().next() {
        let rest = &text[kept.len()..];
        match length_of_comment(&kept, rest) {
            Some(length) => {
                let blank = |byte: u8| if byte == b'\n' { '\n' } else { ' ' };
                kept.extend(rest.bytes().take(length).map(blank));
            }
            None => kept.push(mark),
        }
    }
    kept
}

/// The length of the comment that `rest` begins with, if it does.
fn length_of_comment(before: &str, rest: &str) -> Option<usize> {
    let (opening, closing) = COMMENTS.iter().find(|(own, _)| rest.starts_with(own))?;
    let inside = &rest[opening.len()..];
    if *opening == "#" && is_number_sign(before, inside) {
        return None;
    }
    let end = inside.find(closing);
    Some(end.map_or(rest.len(), |end| opening.len() + end + closing.len()))
}

/// As in `#1` and `peg # 1`.
fn is_number_sign(before: &str, after: &str) -> bool {
    let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    is_number(after)
        || (is_number(after.trim_start_matches(' ')) && ends_with_numbered_noun(before))
}
