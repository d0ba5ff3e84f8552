//! Boards as experiments give them: by name, by file, or in a table.

use std::path::Path;

use super::shipped::{looks_like_path, stem_of};
use crate::bounds;
use crate::error::{Error, Result};
use crate::game::{Board, Drawing, Lattice, Position};
use crate::input::Given;
use crate::input::{self, Entry, TomlTable, quote};

const KEYS: [&str; 5] = ["name", "lattice", "peg", "empty", "drawing"];
/// Keys of an experiment that land in its board when they are written below `[board]`.
const STRAY_KEYS: [&str; 6] = ["start", "pegs", "goal", "games", "seed", "policies"];

/// A board, with the pegs of its drawing if it was drawn.
#[derive(Clone)]
pub struct GivenBoard {
    pub board: Board,
    pub drawn: Option<Position>,
}

impl GivenBoard {
    /// A board without a position. Unless it is built in, it counts as drawn full of pegs.
    pub fn new(board: Board) -> Self {
        let is_built_in = Board::named(board.name())
            .is_ok_and(|named| named.name() == board.name() && named.has_shape_of(&board));
        let drawn = if is_built_in {
            None
        } else {
            Some(board.holes().collect())
        };
        Self { board, drawn }
    }

    /// The position that was drawn, if it has an empty hole; else all but the centre, or hole 1.
    pub fn usual_start(&self) -> Position {
        let board = &self.board;
        match self.drawn {
            Some(pegs) if pegs.pegs() < board.size() => pegs,
            _ => {
                let empty = board.centre().or(board.holes().next());
                board.complement(empty.into_iter().collect())
            }
        }
    }

    /// The board as a value of the `board` key that needs no other file.
    pub(super) fn to_toml(&self) -> toml::Value {
        let Some(pegs) = self.drawn else {
            return self.board.name().into();
        };
        let mut table = toml::Table::new();
        table.insert("name".into(), self.board.name().into());
        table.insert("lattice".into(), self.board.lattice().name().into());
        table.insert("drawing".into(), self.board.draw(pegs).into());
        table.into()
    }
}

/// The built-in board of this name, or else the board file at this path from `base`.
pub fn load_board(given: &Given, base: &Path) -> Result<GivenBoard> {
    given.parse(|name| {
        let path = base.join(name);
        let is_path = path.is_file() || looks_like_path(name);
        if is_path && Board::built_in(name).is_none() {
            read_board_file(&path)
        } else {
            Ok(GivenBoard::new(Board::named(name)?))
        }
    })
}

/// The boards of an experiment's `board` key.
pub fn read_boards(entry: &Entry, base: &Path, stem: &str) -> Result<Vec<GivenBoard>> {
    let items = entry.items()?;
    if items.len() > bounds::BOARDS {
        let fix = format!("give at most {}", bounds::BOARDS);
        return Err(entry.refuse("lists too many boards", &fix));
    }
    let mut boards = Vec::new();
    for item in &items {
        boards.push(match item.as_table() {
            Some(table) => read_drawn(table, stem).map_err(|error| item.key.blame(error))?,
            None => load_board(&item.one()?, base)?,
        });
    }
    Ok(boards)
}

/// A board file holds a board's keys, either bare or under `[board]`.
fn read_board_file(path: &Path) -> Result<GivenBoard> {
    let file = TomlTable::parse(input::read_source(path, bounds::TEXT_BYTES)?)?;
    let table = match file.get("board").and_then(Entry::as_table) {
        Some(inner) if file.entries().len() == 1 => inner,
        _ => &file,
    };
    read_drawn(table, &stem_of(path))
}

fn read_drawn(table: &TomlTable, default_name: &str) -> Result<GivenBoard> {
    if let Some(entry) = STRAY_KEYS.iter().find_map(|key| table.get(key)) {
        let fix = "put it in the experiment file, above any `[board]`";
        return Err(entry.refuse("is no key of a board", fix));
    }
    table.allow(&KEYS)?;
    let name = match table.one("name")? {
        Some(given) => given.parse(input::label)?,
        None => input::label(default_name)
            .map_err(|error| error.help("give the board a name: name = \"my board\""))?,
    };
    let lattice = match table.one("lattice")? {
        Some(given) => given.parse(Lattice::parse)?,
        None => Lattice::Square,
    };
    let mut drawing = Drawing::new(&name, lattice);
    read_marks(table, &mut drawing)?;
    let Some(text) = table.one("drawing")? else {
        let message = format!("the board {} has no `drawing`", quote(&name));
        return Err(Error::input(message).help("add one, such as drawing = \"o o . o\""));
    };
    let (board, pegs) = text.parse_untrimmed(|text| drawing.read(text))?;
    Ok(GivenBoard {
        board,
        drawn: Some(pegs),
    })
}

fn read_marks(table: &TomlTable, drawing: &mut Drawing<'_>) -> Result<()> {
    if let Some(given) = table.one("peg")? {
        drawing.peg = given.parse(parse_mark)?;
    }
    if let Some(given) = table.one("empty")? {
        drawing.empty = given.parse(parse_mark)?;
    }
    if drawing.peg == drawing.empty {
        let message = format!("`{}` marks both a peg and an empty hole", drawing.peg);
        return Err(Error::input(message).help("set `peg` and `empty` to different marks"));
    }
    Ok(())
}

fn parse_mark(text: &str) -> Result<char> {
    text.parse().map_err(|_| {
        Error::input(format!("{} is not one mark", quote(text)))
            .help("give one character, not a space")
    })
}
