//! What people type from other languages or from habit, and the way to say it here.

use super::catalog::POLICIES;
use super::cursor::Cursor;
use super::vocabulary::begins_formula;
use crate::error::{Error, Result};
use crate::input::{fold, quote};

pub const USE_PREFER: &str = "to break ties by a second formula, write `prefer(A, B)`: the highest A, \
                              then the highest B; a minus sign asks for the lowest";
const USE_IF: &str = "write `if(CONDITION, A, B)`";
const USE_NOT: &str = "write `not`, as in `not into(corners)`";

/// Symbols that are put where an operator belongs. Each comes before any that it begins with.
const FALSE_OPERATORS: [(&[&str], &str); 11] = [
    (&["&&", "&"], "write `and`"),
    (&["||", "|"], "write `or`"),
    (&["<>", "~=", "/=", "!==", "=!"], "write `!=`"),
    (&["=<"], "write `<=`"),
    (&["=>"], "write `>=`"),
    (&["===", "="], "to compare, write `==`"),
    (&["?"], USE_IF),
    (
        &["**", "^", "²"],
        "there are no powers; write `A * A` for a square",
    ),
    (
        &["%"],
        "there are no remainders or percentages; write 0.1 for 10 %",
    ),
    (&["->"], "for one move, write `out_of(4) and into(1)`"),
    (&[";"], "separate formulas with commas"),
];

/// Words that are put where an operator belongs.
const FALSE_KEYWORDS: [(&[&str], &str); 5] = [
    (&["if", "else", "unless"], USE_IF),
    (
        &["then"],
        "write `prefer(A, B)` for A and then B, or `if(CONDITION, A, B)`",
    ),
    (&["is", "equals"], "to compare, write `==` or `!=`"),
    (&["xor"], "write `A != B`, where each is 1 or 0"),
    (&["x", "times"], "write `*`"),
];

/// Words that are put where a feature belongs.
const FALSE_FEATURES: [(&[&str], &str); 5] = [
    (&["true", "false"], "write 1 for true and 0 for false"),
    (
        &["from", "leaves"],
        "for the hole that a move starts from, write `out_of(HOLES)`",
    ),
    (
        &["to", "lands"],
        "for the hole that a move lands in, write `into(HOLES)`",
    ),
    (
        &["and", "or"],
        "put it between two conditions, as in `into(1) or into(2)`",
    ),
    (&["never", "avoid", "no"], USE_NOT),
];

/// Refuses what comes after an operand, if it is a known mistake.
pub fn check_after_operand(cursor: Cursor<'_>) -> Result<()> {
    let start = cursor.place();
    let rest = cursor.rest();
    if rest.starts_with("==") && !rest.starts_with("===") {
        return Ok(());
    }
    let mut ahead = cursor;
    let fix = find_fix(&FALSE_OPERATORS, |symbol| ahead.eat(symbol))
        .or_else(|| find_fix(&FALSE_KEYWORDS, |word| ahead.eat_keyword(word)));
    if let Some(fix) = fix {
        let span = ahead.since(start);
        let message = format!("{} is not an operator", quote(&rest[..span.len()]));
        return Err(Error::input(message).help(fix).at(span));
    }
    if begins_formula(cursor) || rest.starts_with(|c: char| c == '(' || c.is_ascii_digit()) {
        return Err(Error::input("an operator is missing before this")
            .help("put in `*`, `+`, `and` or a comma, as in `2 * moves`")
            .at(cursor.next_span()));
    }
    Ok(())
}

/// Refuses what comes where a feature belongs and is none, if it is a known mistake.
pub fn check_operand(cursor: Cursor<'_>) -> Result<()> {
    let start = cursor.place();
    let mut ahead = cursor;
    let error = if ["!", "~", "¬"].iter().any(|symbol| ahead.eat(symbol)) {
        Error::input("this is not an operator").help(USE_NOT)
    } else if ahead.eat_keyword("not") {
        Error::input("`not` needs brackets here")
            .help("it binds less tightly than arithmetic and comparisons; write `2 * (not A)`")
    } else if let Some(fix) = find_fix(&FALSE_FEATURES, |word| ahead.eat_keyword(word)) {
        Error::input("this is not a feature").help(fix)
    } else if let Some(name) = ahead.name(&['-', '_'])
        && POLICIES
            .iter()
            .any(|kind| fold(kind.name) == fold(&name.text))
    {
        Error::input(format!("{} is a policy, but a formula belongs here", quote(&name.text)))
            .help("write the formulas alone, as in `prefer(moves, -corners)`; `switch` and `epsilon` mix policies")
    } else {
        return Ok(());
    };
    Err(error.at(ahead.since(start)))
}

/// The fix for the first spelling that `eat` finds next.
fn find_fix(
    table: &[(&[&str], &'static str)],
    mut eat: impl FnMut(&str) -> bool,
) -> Option<&'static str> {
    let mut rows = table.iter();
    let found = rows.find(|(spellings, _)| spellings.iter().any(|spelling| eat(spelling)));
    found.map(|&(_, fix)| fix)
}
