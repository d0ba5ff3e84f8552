//! `list`: what there is to choose from.

use peglab_engine::error::{Error, Result};
use peglab_engine::formula::FEATURES;
use peglab_engine::game::{BUILT_IN, Board, Hole, Listing};
use peglab_engine::input::{self, Given};
use peglab_engine::spec::{BUILT_IN_SETS, FUNCTIONS, POLICIES};

use super::console::print;
use super::experiment::board_of;
use crate::experiment::{Experiment, ExperimentFile, SHIPPED};
use crate::render::{Document, plural};

type Topic = fn(&mut Document) -> Result<()>;

const TOPICS: [(&str, Topic); 4] = [
    ("boards", boards),
    ("policies", policies),
    ("features", features),
    ("experiments", experiments),
];

/// How each level of precedence is written, and what it gives.
const OPERATORS: [[&str; 2]; 6] = [
    ["A * B, A / B", "the product and the quotient"],
    ["A + B, A - B", "the sum and the difference"],
    ["<, <=, ==, !=, >=, >", "1 if the comparison holds, else 0"],
    ["not A", "1 if A is false, else 0. Any number but 0 is true"],
    ["A and B", "1 if both are true, else 0"],
    ["A or B", "1 if either is true, else 0"],
];

pub fn list(topic: Option<&str>, board: Option<&str>) -> Result<()> {
    let topics = match topic {
        Some(name) => vec![input::choose("topic", name, &TOPICS)?],
        None => TOPICS.iter().map(|(_, topic)| *topic).collect(),
    };
    let mut document = Document::default();
    if let Some(name) = board {
        if topic.is_some_and(|topic| input::fold(topic) != "boards") {
            return Err(Error::input("only `list boards` takes a name").help("leave the name out"));
        }
        let given = board_of(&Given::named("BOARD", name))?;
        draw(&mut document, &given.board);
    } else {
        for topic in topics {
            topic(&mut document)?;
        }
    }
    print(&document.screen(usize::MAX))
}

fn boards(document: &mut Document) -> Result<()> {
    let mut rows = Vec::new();
    for (name, about) in BUILT_IN {
        let holes = Board::named(name)?.size();
        rows.push([name.to_string(), holes.to_string(), about.to_string()]);
    }
    document.heading("Boards");
    document.table(["board", "holes", "shape"], rows);
    document.text(
        "A board can also be the path of a board file. \
         `peglab list boards BOARD` draws any of them, as here:",
    );
    draw(document, &Board::named("triangle")?);
    Ok(())
}

fn draw(document: &mut Document, board: &Board) {
    if let Some(listing) = board.listing() {
        return list_holes(document, board, listing);
    }
    let width = board.size().to_string().len().max(2);
    document.text(format!(
        "{}: {} on the {} lattice; symmetries: {}.",
        board.name(),
        plural(board.size(), "hole"),
        board.lattice_name(),
        board.symmetries().len()
    ));
    document.drawing(board.draw_with(|hole| format!("{hole:>width$}")));
    document.drawing(board.draw_with(|hole| board.hole_name(hole)));
}

/// A board without a lattice: its lines, or each hole's neighbours.
fn list_holes(document: &mut Document, board: &Board, listing: &Listing) {
    document.text(format!(
        "{}: {} and {}, on no lattice; symmetries in use: {}.",
        board.name(),
        plural(board.size(), "hole"),
        plural(board.jumps().len(), "jump"),
        board.symmetries().len()
    ));
    match listing {
        Listing::Lines(lines) => {
            let row = |(index, line): (usize, &Vec<usize>)| {
                let holes: Vec<String> = line.iter().map(usize::to_string).collect();
                [(index + 1).to_string(), holes.join(" - ")]
            };
            document.table(["line", "holes"], lines.iter().enumerate().map(row));
        }
        Listing::Edges(_) => {
            let row = |hole: Hole| [hole.to_string(), board.neighbours(hole).to_string()];
            document.table(["hole", "neighbours"], board.holes().map(row));
        }
    }
}

fn policies(document: &mut Document) -> Result<()> {
    let rows = POLICIES
        .iter()
        .map(|kind| [kind.usage(), kind.about.to_string()]);
    document.heading("Policies");
    document.glossary(["policy", "plays"], rows);
    document.text(
        "Ties are broken at random. \
         Any number but a hole can be swept: 1..13, 0..1 by 0.1, [1, 5, 10].",
    );
    Ok(())
}

fn features(document: &mut Document) -> Result<()> {
    let mut rows = Vec::new();
    for kind in &FEATURES {
        rows.push([kind.usage(), kind.about.to_string()]);
    }
    document.heading("Features");
    document.glossary(["feature", "measures"], rows);
    document.text(
        "They describe the position after the move, or the move itself. HOLES is a list of holes (5, b3), \
         ranges (1..3), the names under [sets] in an experiment, and these:",
    );
    document.table(
        ["set", "holes"],
        BUILT_IN_SETS.map(|row| row.map(String::from)),
    );
    document.text("A formula joins features with numbers, brackets and these, the tightest first:");
    let functions = FUNCTIONS.iter().map(|kind| [kind.usage, kind.about]);
    let rows = functions.chain(OPERATORS).map(|row| row.map(String::from));
    document.table(["notation", "value"], rows);
    document.text("For example: prefer(not into(corners), moves)");
    Ok(())
}

fn experiments(document: &mut Document) -> Result<()> {
    let mut rows = Vec::new();
    for (name, _) in SHIPPED {
        let experiment = Experiment::read(ExperimentFile::shipped(name)?)?;
        let command = format!("peglab {} {name}", experiment.kind.name());
        rows.push([command, experiment.design.title.unwrap_or_default()]);
    }
    document.heading("Experiments");
    document.table(["command", "title"], rows);
    Ok(())
}
