//! What a move does to a feature that counts things, in words: `leaves at most 2 legal moves`.

use crate::formula::{Formula, Operator};

/// `_` stands for the amount, `~` for the ending of a plural, and `…` for the feature's holes or shape.
/// None of these features is ever below 0.
const AMOUNTS: [(&str, &str); 16] = [
    ("moves", "leaves _ legal move~"),
    ("pegs", "leaves _ peg~"),
    ("corners", "leaves _ peg~ in the corners"),
    ("edges", "leaves _ peg~ on the edges"),
    ("interior", "leaves _ peg~ in the interior"),
    ("isolated", "leaves _ peg~ without a neighbour"),
    ("pairs", "leaves _ pair~ of neighbouring pegs"),
    (
        "spread",
        "leaves _ unit~ of spread (the sum of the pegs' squared distances from the centre)",
    ),
    ("chain", "leaves _ jump~ for one peg to make in a row"),
    ("purges", "leaves _ purge~"),
    ("count", "leaves _ peg~ in …"),
    ("shape", "leaves _ place~ with …"),
    ("groups", "leaves _ separate group~ of pegs"),
    ("asymmetry", "leaves _ peg~ out of symmetry"),
    ("distance", "leaves _ step~ in all from the pegs to …"),
    (
        "from_last",
        "begins _ step~ from where the last move landed",
    ),
];

/// Each comparison, and its opposite.
const RELATIONS: [(Operator, &str, &str); 6] = [
    (Operator::Less, "fewer than", "at least"),
    (Operator::AtMost, "at most", "more than"),
    (Operator::Equal, "exactly", "other than"),
    (Operator::Unequal, "other than", "exactly"),
    (Operator::AtLeast, "at least", "fewer than"),
    (Operator::Greater, "more than", "at most"),
];

/// What the move does that has the highest or the lowest of the feature with this `name`.
pub fn extreme(name: &str, is_highest: bool) -> Option<String> {
    let amount = if is_highest { "the most" } else { "the fewest" };
    filled(name, amount, "s")
}

/// What a move does if comparing the feature with this `name` to `limit` gives this `answer`.
pub fn compared(name: &str, operator: Operator, limit: f64, answer: bool) -> Option<String> {
    let (_, yes, no) = RELATIONS.iter().find(|(own, ..)| *own == operator)?;
    let relation = if answer { *yes } else { *no };
    match relation {
        "exactly" | "at most" if limit == 0.0 => filled(name, "no", "s"),
        "other than" | "more than" if limit == 0.0 => filled(name, "at least 1", ""),
        _ => {
            let amount = format!("{relation} {}", Formula::write_number(limit));
            filled(name, &amount, if limit == 1.0 { "" } else { "s" })
        }
    }
}

fn filled(name: &str, amount: &str, ending: &str) -> Option<String> {
    let (_, words) = AMOUNTS.iter().find(|(own, _)| *own == name)?;
    Some(words.replace('_', amount).replace('~', ending))
}
