//! `list`: what there is to choose from.

use std::path::Path;

use super::console::print;
use crate::error::{Error, Result};
use crate::experiment::{Request, SHIPPED, load_board, shipped};
use crate::game::{BUILT_IN, Board};
use crate::input::{self, Given};
use crate::policy::FEATURES;
use crate::report::{Document, plural};
use crate::spec::POLICIES;

type Topic = fn(&mut Document) -> Result<()>;

const TOPICS: [(&str, Topic); 4] = [
    ("boards", boards),
    ("policies", policies),
    ("features", features),
    ("experiments", experiments),
];

pub fn list(topic: Option<&str>, board: Option<&str>) -> Result<()> {
    let mut document = Document::default();
    let chosen = topic
        .map(|topic| input::choose("topic", topic, &TOPICS))
        .transpose()?;
    match board {
        Some(_) if topic.is_some_and(|topic| input::fold(topic) != "boards") => {
            return Err(Error::input("only `list boards` takes a name").help("leave the name out"));
        }
        Some(name) => draw(
            &mut document,
            &load_board(&Given::named("BOARD", name), Path::new(""))?.board,
        ),
        None if let Some(topic) = chosen => topic(&mut document)?,
        None => TOPICS
            .iter()
            .try_for_each(|(_, topic)| topic(&mut document))?,
    }
    print(&document.terminal())
}

fn boards(document: &mut Document) -> Result<()> {
    let line = |&(name, about): &(&str, &str)| {
        Ok([
            name.to_string(),
            Board::named(name)?.size().to_string(),
            about.to_string(),
        ])
    };
    document.heading("Boards");
    document.table(
        ["board", "holes", "shape"],
        BUILT_IN.iter().map(line).collect::<Result<Vec<_>>>()?,
    );
    document.text("A board can also be the path of a board file. `peglab list boards BOARD` draws any of them, as here:");
    draw(document, &Board::named("triangle")?);
    Ok(())
}

fn draw(document: &mut Document, board: &Board) {
    let (holes, symmetries) = (plural(board.size(), "hole"), board.symmetries().len());
    document.text(format!(
        "{}: {holes} on the {} lattice; symmetries: {symmetries}.",
        board.name(),
        board.lattice().name()
    ));
    document.drawing(board.draw_with(|hole| format!("{hole:>2}")));
    document.drawing(board.draw_with(|hole| board.hole_name(hole)));
}

fn policies(document: &mut Document) -> Result<()> {
    document.heading("Policies");
    document.table(
        ["policy", "plays"],
        POLICIES
            .iter()
            .map(|kind| [kind.usage(), kind.about.to_string()]),
    );
    document.text(
        "Ties are broken at random. Any number but a hole can be swept: 1..13, 0..1 by 0.1, [1, 5, 10].",
    );
    Ok(())
}

fn features(document: &mut Document) -> Result<()> {
    document.heading("Features");
    let holes = |takes_holes| if takes_holes { "(HOLES…)" } else { "" };
    document.table(
        ["feature", "measures"],
        FEATURES.iter().map(|kind| {
            [
                kind.name.to_string() + holes(kind.takes_holes),
                kind.about.to_string(),
            ]
        }),
    );
    document.text("They describe the position after the move, or the move itself. Join them with numbers, + - * / and brackets.");
    Ok(())
}

fn experiments(document: &mut Document) -> Result<()> {
    let line = |&(name, _): &(&str, &str)| {
        let request = Request::read(shipped(name)?)?;
        let command = if request.train.is_some() {
            "train"
        } else {
            "run"
        };
        Ok([
            format!("peglab {command} {name}"),
            request.title.unwrap_or_default(),
        ])
    };
    document.heading("Experiments");
    document.table(
        ["command", "title"],
        SHIPPED.iter().map(line).collect::<Result<Vec<_>>>()?,
    );
    Ok(())
}
