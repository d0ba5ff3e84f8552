//! Boards as experiments and flags give them: by name, by file, or in a table.

use std::path::Path;

use super::shipped::stem_of;
use crate::bounds;
use crate::error::{Error, Result};
use crate::game::{Board, Drawing, Lattice, Position};
use crate::input::{self, Entry, Given, TomlTable, quote};

/// A board, with the pegs of its drawing if it was drawn.
#[derive(Clone)]
pub struct GivenBoard {
    pub board: Board,
    pub drawn: Option<Position>,
}

/// The built-in board of this name, or else the board file at this path from `base`.
pub fn load_board(given: &Given, base: &Path) -> Result<GivenBoard> {
    given.parse(|name| {
        let path = base.join(name);
        let is_path = path.is_file() || name.contains(['.', '/', '\\']);
        if !is_path || Board::built_in(name).is_some() {
            return Ok(GivenBoard {
                board: Board::named(name)?,
                drawn: None,
            });
        }
        let file = TomlTable::parse(input::read_source(&path, bounds::TEXT_BYTES)?)?;
        let wrapped = file
            .get("board")
            .filter(|_| file.entries().len() == 1)
            .and_then(Entry::as_table);
        drawn(wrapped.unwrap_or(&file), &stem_of(&path))
    })
}

/// The boards of an experiment's `board` key.
pub fn read_boards(entry: &Entry, base: &Path, stem: &str) -> Result<Vec<GivenBoard>> {
    let board = |item: &Entry| match item.as_table() {
        Some(table) => drawn(table, stem).map_err(|error| item.key.blame(error)),
        None => load_board(&item.one()?, base),
    };
    let items = entry.items()?;
    if items.len() > bounds::BOARDS {
        return Err(entry.refuse(
            "lists too many boards",
            &format!("give at most {}", bounds::BOARDS),
        ));
    }
    items.iter().map(board).collect()
}

fn drawn(table: &TomlTable, stem: &str) -> Result<GivenBoard> {
    if let Some(entry) = ["start", "pegs", "goal", "games", "seed", "policies"]
        .iter()
        .find_map(|key| table.get(key))
    {
        return Err(entry.refuse(
            "is no key of a board",
            "put it in the experiment file, above any `[board]`",
        ));
    }
    table.allow(&["name", "lattice", "peg", "empty", "drawing"])?;
    let name = match table.one("name")? {
        Some(given) => given.parse(input::label)?,
        None => input::label(stem)
            .map_err(|error| error.help("give the board a name: name = \"my board\""))?,
    };
    let lattice = table
        .one("lattice")?
        .map_or(Ok(Lattice::Square), |given| given.parse(Lattice::parse))?;
    let mut drawing = Drawing::new(&name, lattice);
    for (key, mark) in [("peg", &mut drawing.peg), ("empty", &mut drawing.empty)] {
        if let Some(given) = table.one(key)? {
            let refuse = |text: &str| {
                Error::input(format!("{} is not one mark", quote(text)))
                    .help("give one character, not a space")
            };
            *mark = given.parse(|text| text.parse().map_err(|_| refuse(text)))?;
        }
    }
    if drawing.peg == drawing.empty {
        return Err(Error::input(format!(
            "`{}` marks both a peg and an empty hole",
            drawing.peg
        ))
        .help("set `peg` and `empty` to different marks"));
    }
    let text = table.one("drawing")?.ok_or_else(|| {
        Error::input(format!("the board {} has no `drawing`", quote(&name)))
            .help("add one, such as drawing = \"o o . o\"")
    })?;
    let (board, pegs) = text.parse_untrimmed(|text| drawing.read(text))?;
    Ok(GivenBoard {
        board,
        drawn: Some(pegs),
    })
}

impl GivenBoard {
    /// The board as a value of the `board` key that needs no other file.
    pub(super) fn to_toml(&self) -> toml::Value {
        let Some(pegs) = self.drawn else {
            return self.board.name().into();
        };
        let drawing = self.board.draw(pegs);
        let fields = [
            ("name", self.board.name()),
            ("lattice", self.board.lattice().name()),
            ("drawing", &drawing),
        ];
        toml::Value::Table(
            fields
                .into_iter()
                .map(|(key, value)| (key.to_string(), value.into()))
                .collect(),
        )
    }
}
