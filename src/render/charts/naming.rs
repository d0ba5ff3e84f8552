//! Words for the swept numbers that the CSV files only count, as `param_1`, `param_2`, ….
//!
//! The rows of one sweep have specs that differ in their numbers alone:
//!
//! ```text
//! spec                                     param_1
//! maximize(score = moves - 2 * corners)    2
//! maximize(score = moves - 3 * corners)    3
//! ```
//!
//! The number that equals the parameter in every row is the swept one, and the words beside it
//! name it: here, the weight of `corners`.

use std::ops::Range;

use peglab_engine::policy::Formula;
use peglab_engine::spec::POLICIES;

use crate::plan::policies::{Variant, parameter_name};

const COMPARISONS: [&str; 6] = ["<=", ">=", "==", "!=", "<", ">"];

/// What one swept number is called.
#[derive(Clone)]
pub struct Role {
    /// Before its value, in the caption of a row: `corners`.
    short: String,
    /// On an axis: `weight of corners`.
    pub long: String,
}

/// A number in a `spec`, without its sign.
struct Numeral {
    size: f64,
    span: Range<usize>,
}

/// The role of each parameter of `variants`, which are the rows of one sweep.
pub fn roles(variants: &[&Variant]) -> Vec<Role> {
    let numerals: Vec<Vec<Numeral>> = variants.iter().map(|row| numerals(&row.spec)).collect();
    let mut roles: Vec<Role> = Vec::new();
    for (index, (column, _)) in variants[0].parameters.iter().enumerate() {
        let holds_it = |place: &usize| {
            variants.iter().zip(&numerals).all(|(variant, numerals)| {
                let (_, value) = variant.parameters[index];
                numerals
                    .get(*place)
                    .is_some_and(|numeral| numeral.size == value.abs())
            })
        };
        let name = parameter_name(column);
        let mut role = Role::named(&name);
        if name.starts_with('#') {
            role.long = format!("swept number {name}");
            if let Some(place) = (0..numerals[0].len()).find(holds_it)
                && let Some(found) = Role::at(&variants[0].spec, &numerals[0][place].span)
            {
                role = found;
            }
        }
        if roles.iter().any(|earlier| earlier.short == role.short) {
            role.short += &format!(" ({name})");
            role.long += &format!(" ({name})");
        }
        roles.push(role);
    }
    roles
}

/// What a chart calls a row: its label and swept values, or its `spec` if the label is only the
/// text of the whole sweep.
pub fn caption(variant: &Variant, roles: &[Role]) -> String {
    let label = &variant.label;
    if variant.parameters.is_empty() {
        return label.clone();
    }
    if label.ends_with(')') && (label.contains("..") || label.contains('[')) {
        return shortened(&variant.spec);
    }
    let mut values = Vec::new();
    for (role, (_, value)) in roles.iter().zip(&variant.parameters) {
        values.push(format!(
            "{} = {}",
            role.short,
            Formula::write_number(*value)
        ));
    }
    format!("{label}: {}", values.join(", "))
}

/// A `spec` without what goes without saying: the name of a score, and later arguments at their defaults.
fn shortened(spec: &str) -> String {
    let mut short = spec.replace("(score = ", "(");
    for default in POLICIES.iter().flat_map(|kind| kind.defaults()) {
        for end in [",", ")"] {
            short = short.replace(&format!(", {default}{end}"), end);
        }
    }
    short
}

impl Role {
    fn named(name: &str) -> Self {
        let long = match name {
            "at" => "at: the second policy's first move",
            name => name,
        };
        Self {
            short: name.to_string(),
            long: long.to_string(),
        }
    }

    fn of(kind: &str, term: &str) -> Option<Self> {
        let has_name = term.contains(char::is_alphabetic);
        has_name.then(|| Self {
            short: term.to_string(),
            long: format!("{kind} of {term}"),
        })
    }

    /// The role of the number at `span` of `spec`.
    fn at(spec: &str, span: &Range<usize>) -> Option<Self> {
        let mut before = &spec[..span.start];
        let mut after = &spec[span.end..];
        if let Some(outside) = before.strip_suffix("(-")
            && let Some(rest) = after.strip_prefix(')')
        {
            before = outside;
            after = rest;
        }
        let before = before.trim_end_matches('-').trim_end();
        let after = after.trim_start();

        if let Some(rest) = after.strip_prefix('*') {
            return Self::of("weight", first_term(rest));
        }
        if let Some(rest) = before.strip_suffix('*') {
            return Self::of("weight", last_term(rest));
        }
        if let Some(rest) = before.strip_suffix('/') {
            return Self::of("divisor", last_term(rest));
        }
        for sign in COMPARISONS {
            if let Some(rest) = before.strip_suffix(sign) {
                return Self::of("threshold", last_term(rest));
            }
            if let Some(rest) = after.strip_prefix(sign) {
                return Self::of("threshold", first_term(rest));
            }
        }
        let keyword = last_term(before.strip_suffix('=')?);
        Some(Self::named(keyword))
    }
}

fn numerals(spec: &str) -> Vec<Numeral> {
    let mut numerals = Vec::new();
    let mut start = 0;
    for word in spec.split([' ', '(', ')', ',']) {
        let end = start + word.len();
        let digits = word.trim_start_matches('-');
        if let Ok(size) = digits.parse() {
            let span = end - digits.len()..end;
            numerals.push(Numeral { size, span });
        }
        start = end + 1;
    }
    numerals
}

/// A word with its brackets, such as `count(1, 2)`, at the start of `text`.
fn first_term(text: &str) -> &str {
    let text = text.trim_start();
    &text[..term_length(text.chars(), '(', ')')]
}

fn last_term(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.len() - term_length(text.chars().rev(), ')', '(')..]
}

/// In bytes.
fn term_length(characters: impl Iterator<Item = char>, opening: char, closing: char) -> usize {
    let mut depth = 0;
    let mut length = 0;
    for character in characters {
        if depth == 0 && [' ', ',', closing].contains(&character) {
            break;
        }
        if character == opening {
            depth += 1;
        } else if character == closing {
            depth -= 1;
        }
        length += character.len_utf8();
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::Experiment;

    fn axis_labels(sweep: &str) -> Vec<String> {
        let plan = Experiment::default().policy("swept", sweep).plan().unwrap();
        let policies = &plan.cases[0].policies;
        let variants: Vec<&Variant> = policies.iter().map(|policy| &policy.variant).collect();
        roles(&variants).into_iter().map(|role| role.long).collect()
    }

    #[test]
    fn a_caption_leaves_out_defaults() {
        let spec = "switch(at = 9, before = random, after = max-next-moves)";
        assert_eq!(shortened(spec), "switch(at = 9)");
        let spec =
            "switch(at = 9, before = random, after = softmax(score = moves, temperature = 10))";
        let short = "switch(at = 9, after = softmax(moves, temperature = 10))";
        assert_eq!(shortened(spec), short);
    }

    #[test]
    fn a_swept_number_is_named_by_what_it_does() {
        let cases: [(&str, &[&str]); 7] = [
            (
                "maximize(0..2 * moves - 0..2 * corners)",
                &["weight of moves", "weight of corners"],
            ),
            ("maximize(2 * moves + -1..1 * pairs)", &["weight of pairs"]),
            (
                "maximize(count(1, 2) * [-1, 0.5])",
                &["weight of count(1, 2)"],
            ),
            (
                "maximize(moves + [1, 2] * (pairs - pegs))",
                &["weight of (pairs - pegs)"],
            ),
            ("maximize(pairs + moves / [1, 2])", &["divisor of moves"]),
            (
                "prefer(isolated <= 1..2, moves)",
                &["threshold of isolated"],
            ),
            (
                "epsilon([0, 1], epsilon([0, 0.5], random))",
                &["rate", "rate (#2)"],
            ),
        ];
        for (sweep, expected) in cases {
            assert_eq!(axis_labels(sweep), expected, "{sweep}");
        }
    }
}
