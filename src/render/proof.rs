//! Why a puzzle has no win, in a form that a reader can check by hand.

use peglab_engine::game::{Colouring, Position, Puzzle};
use peglab_engine::pagoda::Pagoda;
use peglab_engine::search::Proof;

use super::document::Document;
use super::words::plural;

const COLOURS: [&str; 3] = ["A", "B", "C"];

/// The proof in a sentence.
pub fn reason(proof: &Proof) -> &'static str {
    match proof {
        Proof::Class => "Its position class is not that of any winning position.",
        Proof::Pagoda(_) => "A pagoda function rules it out.",
        Proof::Search => "The search is exhausted: no position that it can reach is a win.",
    }
}

/// Adds the drawings and the figures behind [`reason`].
pub fn show_proof(document: &mut Document, puzzle: &Puzzle, proof: &Proof) {
    let wins = puzzle.wins().unwrap_or_default();
    match proof {
        Proof::Class => show_class(document, puzzle, &wins),
        Proof::Pagoda(pagoda) => show_pagoda(document, puzzle, pagoda, &wins),
        Proof::Search => {}
    }
}

fn show_class(document: &mut Document, puzzle: &Puzzle, wins: &[Position]) {
    let start = puzzle.start();
    let mut left = wins.to_vec();
    for colouring in Colouring::against(puzzle.board(), start, wins) {
        show_colours(document, puzzle, &colouring);
        show_counts(document, puzzle, &colouring, wins);
        left.retain(|&win| colouring.allows(start, win));
        if wins.len() > 1 {
            document.text(what_is_left(&left));
        }
    }
}

fn show_colours(document: &mut Document, puzzle: &Puzzle, colouring: &Colouring) {
    document.text(match colouring {
        Colouring::Three(_) => {
            "Every jump touches one hole of each colour, and so turns each count of pegs \
             from odd to even, or back."
        }
        Colouring::Marked(_) => {
            "Every jump touches two holes of colour A or none, so the count of pegs there \
             stays odd or stays even."
        }
    });
    let colours = colouring.colours();
    document.drawing(puzzle.board().draw_with(|hole| {
        let colour = colours.iter().position(|colour| colour.has_peg(hole));
        colour.map_or("-", |colour| COLOURS[colour]).to_string()
    }));
}

/// The pegs of each colour at the start, and whether they will be odd or even at the end.
fn show_counts(document: &mut Document, puzzle: &Puzzle, colouring: &Colouring, wins: &[Position]) {
    let colours = colouring.colours();
    let counts = |label: &str, position: Position| {
        let mut row = vec![label.to_string()];
        for &colour in colours {
            let count = position.intersection(colour).pegs();
            row.push(format!("{count}, {}", parity(count % 2 == 1)));
        }
        row
    };
    let start = puzzle.start();
    let moves = start.pegs().abs_diff(puzzle.pegs_at_end());
    let mut at_end = vec![format!("after {}", plural(moves, "move"))];
    for is_odd in colouring.parities(start, moves) {
        at_end.push(parity(is_odd).to_string());
    }
    let mut rows = vec![counts("at the start", start), at_end];
    if let [goal] = wins {
        rows.push(counts("in the goal", *goal));
    }
    let mut header = vec!["pegs"];
    header.extend(&COLOURS[..colours.len()]);
    document.grid(&header, &rows);
}

fn parity(is_odd: bool) -> &'static str {
    if is_odd { "odd" } else { "even" }
}

fn what_is_left(wins: &[Position]) -> String {
    match wins {
        [] => "That leaves no winning position.".to_string(),
        [first, ..] if first.pegs() == 1 => {
            format!("That leaves for the last peg only {}.", holes_of(wins))
        }
        _ => format!("That leaves {}.", plural(wins.len(), "winning position")),
    }
}

fn holes_of(single_pegs: &[Position]) -> String {
    let holes = single_pegs
        .iter()
        .copied()
        .fold(Position::EMPTY, Position::union);
    let noun = if holes.pegs() == 1 { "hole" } else { "holes" };
    format!("{noun} {holes}")
}

fn show_pagoda(document: &mut Document, puzzle: &Puzzle, pagoda: &Pagoda, wins: &[Position]) {
    document.text(
        "By these weights, no peg lands in a hole worth more than the two that its jump empties. \
         So the total of the pegs never rises.",
    );
    let weight_of = |hole| pagoda.weight(hole).to_string();
    document.drawing(puzzle.board().draw_with(weight_of));
    let total = pagoda.total(puzzle.start());
    let least = pagoda.least_total(wins);
    let ends = puzzle.ends().unwrap_or_default();
    let least_of_class = pagoda.least_total(&ends);
    let goal = if wins.len() == 1 {
        format!("the goal has {least}")
    } else if least > total {
        format!("every winning position has {least} or more")
    } else if puzzle.pegs_at_end() == 1 {
        format!(
            "position class lets the last peg end only in {}, with {least_of_class} or more",
            holes_of(&ends)
        )
    } else {
        format!("every winning position of its class has {least_of_class} or more")
    };
    document.text(format!("The start has a total of {total}, and {goal}."));
}
