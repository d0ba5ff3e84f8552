//! A rule in words that a person could follow.

use std::collections::BTreeSet;

use super::amounts;
use crate::formula::{Feature, Formula, Function, Operator, Term};
use crate::game::{Board, Position, Problem};
use crate::input::listed;
use crate::policy::{Policy, Recipe, Schedule};

/// What each feature counts. `…` stands for its holes, or its shape.
const COUNTED: [(&str, &str); 18] = [
    ("moves", "each legal move that it leaves"),
    ("pegs", "each peg that it leaves"),
    ("corners", "each peg that it leaves in a corner"),
    ("edges", "each peg that it leaves on an edge"),
    ("interior", "each peg that it leaves in the interior"),
    ("isolated", "each peg that it leaves with no neighbour"),
    ("pairs", "each pair of neighbouring pegs that it leaves"),
    (
        "spread",
        "each unit of spread (the sum of the pegs' squared distances from the centre) that it leaves",
    ),
    ("chain", "each jump of the longest chain that it leaves"),
    ("purges", "each purge that it leaves"),
    ("count", "each peg that it leaves in …"),
    ("shape", "each place where it leaves …"),
    ("groups", "each separate group of pegs that it leaves"),
    (
        "asymmetry",
        "each peg that it leaves facing an empty hole, under the mirror or turn that has the fewest",
    ),
    ("sax", "each unit of the SAX count that it leaves"),
    ("distance", "each step from … to each peg that it leaves"),
    ("towards", "each step that it brings its peg nearer to …"),
    (
        "from_last",
        "each step from where the last move landed to where it begins",
    ),
];

/// What a move does if it passes each yes-or-no feature, and if it does not.
const TESTS: [(&str, &str, &str); 4] = [
    ("into", "lands in …", "does not land in …"),
    ("out_of", "starts from …", "does not start from …"),
    ("over", "takes a peg from …", "takes no peg from …"),
    (
        "same_peg",
        "is made by the peg that moved last",
        "is not made by the peg that moved last",
    ),
];

/// Each comparison, and its opposite.
const COMPARISONS: [(Operator, &str, &str); 6] = [
    (Operator::Less, "below", "of at least"),
    (Operator::AtMost, "of at most", "above"),
    (Operator::Equal, "equal to", "other than"),
    (Operator::Unequal, "other than", "equal to"),
    (Operator::AtLeast, "of at least", "below"),
    (Operator::Greater, "above", "of at most"),
];

/// How `policy` plays `problem`. What has no words is given as its `spec`.
pub fn of(problem: &Problem, policy: &dyn Policy, spec: &str) -> String {
    // The words for each run of moves that are made alike, with the number of its first.
    let mut stages: Vec<(usize, String)> = Vec::new();
    let schedule = Schedule::new(problem, policy);
    // The first is told even if the start has no move.
    let first = schedule.mover(problem.start().pegs());
    for (number, mover) in (1..).zip([first].into_iter().chain(schedule.moves().skip(1))) {
        let Some(recipe) = mover.recipe else {
            return format!("Play as {spec} does; it is no rule to follow by hand.");
        };
        let words = of_recipe(problem.board(), recipe, mover.noise());
        if stages.last().is_none_or(|(_, last)| *last != words) {
            stages.push((number, words));
        }
    }
    if let [(_, words)] = &stages[..] {
        return format!("At each turn, {words}.");
    }
    let sentence = |(number, words): &(usize, String)| match number {
        1 => format!("At first, {words}."),
        _ => format!("From move {number} on, {words}."),
    };
    let sentences: Vec<String> = stages.iter().map(sentence).collect();
    sentences.join(" ")
}

/// How many different things `policy` counts or tests.
pub fn count_terms(problem: &Problem, policy: &dyn Policy) -> usize {
    let schedule = Schedule::new(problem, policy);
    let recipes = schedule.moves().filter_map(|mover| mover.recipe);
    let terms = recipes
        .flat_map(|recipe| recipe.criteria)
        .flat_map(Formula::terms);
    let different: BTreeSet<String> = terms.map(|term| term.formula.to_string()).collect();
    different.len()
}

fn of_recipe(board: &Board, recipe: Recipe<'_>, noise: f64) -> String {
    let sums = recipe.criteria.iter().map(Formula::terms);
    let sums: Vec<Vec<Term<'_>>> = sums.filter(|terms| !terms.is_empty()).collect();
    if sums.is_empty() || noise == 1.0 {
        return "play any move, at random".to_string();
    }
    let mut words = String::new();
    if noise > 0.0 {
        let chance = Formula::write_number(noise);
        words += &format!("with a chance of {chance} play any move; otherwise ");
    }
    let points = of_sum(board, &sums[0]);
    if recipe.depth > 1 {
        let depth = recipe.depth;
        words += &format!(
            "look {depth} moves ahead, and play towards the best last move, counting {points}"
        );
        for terms in &sums[1..] {
            words += &format!("; among equals, counting {}", of_sum(board, terms));
        }
    } else if recipe.temperature > 0.0 {
        let temperature = Formula::write_number(recipe.temperature);
        words += &format!(
            "give each move {points}; then draw a move, with chances in proportion to \
             exp(points / {temperature})"
        );
    } else if sums.len() == 1 && as_test(board, &sums[0]).is_none() {
        words += &format!("give each move {points}; then play any move with the most points");
    } else {
        let wishes: Vec<String> = sums.iter().map(|terms| of_wish(board, terms)).collect();
        let wishes = wishes.join("; among those, one ");
        words += &format!("prefer a move {wishes}; then play any that is left");
    }
    words
}

/// One criterion of a `prefer`.
fn of_wish(board: &Board, terms: &[Term<'_>]) -> String {
    match as_test(board, terms) {
        Some(test) => format!("that {test}"),
        None => format!("with the most points, counting {}", of_sum(board, terms)),
    }
}

/// What the best moves do, if the sum is a single yes-or-no test or a single count.
fn as_test(board: &Board, terms: &[Term<'_>]) -> Option<String> {
    match terms {
        [Term { weight, formula }] => of_test(board, formula, *weight > 0.0)
            .or_else(|| of_amount(board, formula, |name| amounts::extreme(name, *weight > 0.0))),
        _ => None,
    }
}

/// `2 points for each …, and -1 point if it …`.
fn of_sum(board: &Board, terms: &[Term<'_>]) -> String {
    let mut parts = Vec::new();
    for Term { weight, formula } in terms {
        let sign = if *weight < 0.0 { "minus " } else { "" };
        let size = Formula::write_number(weight.abs());
        let noun = if size == "1" { "point" } else { "points" };
        let reason = match (of_test(board, formula, true), of_count(board, formula)) {
            (Some(test), _) => format!("if it {test}"),
            (None, Some(counted)) => format!("for {counted}"),
            (None, None) => format!("times {formula}"),
        };
        parts.push(format!("{sign}{size} {noun} {reason}"));
    }
    listed(&parts, "and")
}

fn of_count(board: &Board, formula: &Formula) -> Option<String> {
    of_amount(board, formula, |name| {
        let (_, words) = COUNTED.iter().find(|(own, _)| *own == name)?;
        Some((*words).to_owned())
    })
}

/// What a move does to the count that is `formula`, in the words that `phrase` has for its name.
fn of_amount(
    board: &Board,
    formula: &Formula,
    phrase: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let Formula::Feature {
        kind,
        subject,
        feature,
    } = formula
    else {
        return None;
    };
    Some(phrase(kind.name)?.replace('…', &of_subject(board, subject, feature)))
}

/// What a move does if the yes-or-no `formula` has this `answer`.
fn of_test(board: &Board, formula: &Formula, answer: bool) -> Option<String> {
    match formula {
        Formula::Feature {
            kind,
            subject,
            feature,
        } => {
            let (_, yes, no) = TESTS.iter().find(|(name, ..)| *name == kind.name)?;
            let words = if answer { yes } else { no };
            Some(words.replace('…', &of_subject(board, subject, feature)))
        }
        Formula::Call {
            function: Function::Not,
            arguments,
        } => of_test(board, &arguments[0], !answer).or_else(|| {
            let is_zero = |name: &str| amounts::compared(name, Operator::Equal, 0.0, answer);
            if let Some(words) = of_amount(board, &arguments[0], is_zero) {
                return Some(words);
            }
            let relation = if answer { "of 0" } else { "other than 0" };
            Some(format!("has {} {relation}", of_quantity(&arguments[0])))
        }),
        Formula::Terms { first, rest } => match rest[0].0 {
            operator @ (Operator::And | Operator::Or) => {
                let parts = [&**first]
                    .into_iter()
                    .chain(rest.iter().map(|(_, part)| part));
                let parts = parts.map(|part| of_part(board, part, answer));
                // To fail `a and b` is to fail `a` or to fail `b`.
                let needs_all = (operator == Operator::And) == answer;
                let conjunction = if needs_all { " and " } else { " or " };
                Some(parts.collect::<Option<Vec<_>>>()?.join(conjunction))
            }
            operator => {
                if let Formula::Number(limit) = rest[0].1 {
                    let compared = |name: &str| amounts::compared(name, operator, limit, answer);
                    if let Some(words) = of_amount(board, first, compared) {
                        return Some(words);
                    }
                }
                let (_, yes, no) = COMPARISONS.iter().find(|(own, ..)| *own == operator)?;
                let relation = if answer { yes } else { no };
                let limit = of_quantity(&rest[0].1);
                Some(format!("has {} {relation} {limit}", of_quantity(first)))
            }
        },
        _ => None,
    }
}

/// A test inside `and` or `or`, in brackets if it has parts of its own.
fn of_part(board: &Board, formula: &Formula, answer: bool) -> Option<String> {
    let words = of_test(board, formula, answer)?;
    let mut inner = formula;
    while let Formula::Call { arguments, .. } = inner {
        inner = &arguments[0];
    }
    match inner {
        Formula::Terms { rest, .. } if matches!(rest[0].0, Operator::And | Operator::Or) => {
            Some(format!("({words})"))
        }
        _ => Some(words),
    }
}

fn of_quantity(formula: &Formula) -> String {
    match formula {
        Formula::Number(_) => formula.to_string(),
        _ => format!("`{formula}`"),
    }
}

/// What stands in the brackets of `feature`, which a `spec` writes as `subject`.
fn of_subject(board: &Board, subject: &str, feature: &Feature) -> String {
    match feature {
        Feature::PegsIn(holes)
        | Feature::Into(holes)
        | Feature::OutOf(holes)
        | Feature::Over(holes) => of_holes(board, subject, *holes),
        Feature::Distance(steps) | Feature::Towards(steps) => {
            let holes: Position = board
                .holes()
                .filter(|hole| steps[hole.index()] == 0)
                .collect();
            let words = of_holes(board, subject, holes);
            match words.strip_prefix("a ") {
                Some(noun) => format!("the nearest {noun}"),
                None if holes.pegs() > 1 && words.starts_with("hole") => {
                    format!("the nearest of {words}")
                }
                None => words,
            }
        }
        Feature::Shape(_) => of_shape(subject.trim_matches('"')),
        _ => String::new(),
    }
}

fn of_holes(board: &Board, subject: &str, holes: Position) -> String {
    // These are other holes in each problem.
    let mut items = subject.split(", ");
    match subject {
        "start" => return "the hole that began empty".to_string(),
        "goal" => return "the goal".to_string(),
        _ if items.any(|item| ["start", "goal"].contains(&item)) => {
            return format!("a hole of `{subject}`");
        }
        _ => {}
    }
    if holes == board.corners() {
        return "a corner".to_string();
    }
    if holes == board.interior() {
        return "the interior".to_string();
    }
    let numbers: Vec<String> = holes.holes().map(|hole| hole.to_string()).collect();
    format!("hole {}", listed(&numbers, "or"))
}

/// `a peg, a gap and a peg in a line`, or else the drawing with its key.
fn of_shape(drawing: &str) -> String {
    const MARKS: [(char, &str); 5] = [
        ('o', "a peg"),
        ('.', "a gap"),
        ('#', "the board's edge"),
        ('?', "anything"),
        ('/', "a new row"),
    ];
    if drawing.contains('/') {
        let used = MARKS.iter().filter(|(mark, _)| drawing.contains(*mark));
        let key: Vec<String> = used
            .map(|(mark, noun)| format!("`{mark}` {noun}"))
            .collect();
        return format!("the shape `{drawing}` any way round ({})", key.join(", "));
    }
    let noun_of = |mark| MARKS.iter().find(|(own, _)| *own == mark);
    let nouns = drawing
        .chars()
        .filter_map(noun_of)
        .map(|(_, noun)| noun.to_string());
    format!("{} in a line", listed(&Vec::from_iter(nouns), "and"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::FEATURES;

    #[test]
    fn every_feature_has_words() {
        for kind in &FEATURES {
            let mut names = COUNTED
                .map(|(name, _)| name)
                .into_iter()
                .chain(TESTS.map(|(name, ..)| name));
            assert!(names.any(|name| name == kind.name), "{}", kind.name);
        }
    }
}
