//! A set of puzzles in words.

use std::ops::RangeInclusive;

use peglab_engine::game::Problem;
use peglab_engine::puzzles::{GAMES_PER_WIN, GRADES, GradedPuzzle, Order, PuzzleSet};

use crate::render::{Document, grouped, plural};

/// Adds what was made for the board and the goal of `problem`.
pub fn describe(document: &mut Document, problem: &Problem, order: &Order, set: &PuzzleSet) {
    let sentence = shortage(problem, order, set).unwrap_or_else(|| {
        let puzzles = plural(set.puzzles.len(), "puzzle");
        format!("Made {puzzles} {}.", kind(problem, order))
    });
    document.headline(&sentence);
    document.text(sentence);
    if !set.puzzles.is_empty() {
        document.table(
            ["grade", "random play wins", "puzzles", "pegs", "par"],
            (1..=GRADES).map(|grade| row(grade, &set.puzzles)),
        );
        document.text("Par is the fewest turns, where a turn is one or more jumps by one peg.");
    }
}

/// Why a `set` has fewer puzzles than were asked for, if it does.
pub fn shortage(problem: &Problem, order: &Order, set: &PuzzleSet) -> Option<String> {
    let found = set.puzzles.len();
    if found == order.count {
        return None;
    }
    let kind = kind(problem, order);
    let puzzles = plural(found, "puzzle");
    let asked = grouped(order.count);
    Some(match (found, set.is_all) {
        (0, true) => format!("No puzzle {kind} exists."),
        (_, true) => format!(
            "Fewer exist than the {asked} asked for: up to symmetry, only {puzzles} {kind}. The set has them all."
        ),
        (_, false) => format!(
            "The search gave up with {puzzles} {kind}, of the {asked} asked for. More may exist; fewer pegs are easier to find."
        ),
    })
}

/// `of 8 to 14 pegs with one solution on english to end in hole 17`.
fn kind(problem: &Problem, order: &Order) -> String {
    let solutions = if order.is_unique {
        " with one solution"
    } else {
        ""
    };
    let mut kind = format!(
        "of {} pegs{solutions} on {}",
        span(&order.sizes),
        problem.board().name()
    );
    if let Some(goal) = problem.goal() {
        kind += &format!(" to end in hole {goal}");
    }
    kind
}

fn row(grade: usize, puzzles: &[GradedPuzzle]) -> [String; 5] {
    let own = || puzzles.iter().filter(|puzzle| puzzle.grade == grade);
    let span_of = |figure: fn(&GradedPuzzle) -> usize| {
        let ends = own().map(figure).min().zip(own().map(figure).max());
        ends.map_or(String::new(), |(least, most)| span(&(least..=most)))
    };
    let chance = match GAMES_PER_WIN.get(grade - 1) {
        Some(games) => format!("at least 1 in {games}"),
        None => "less often".to_string(),
    };
    [
        grade.to_string(),
        chance,
        grouped(own().count()),
        span_of(|puzzle| puzzle.problem.start().pegs()),
        span_of(|puzzle| puzzle.fewest_chains),
    ]
}

fn span(range: &RangeInclusive<usize>) -> String {
    match (range.start(), range.end()) {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    }
}
