//! Boards as experiments give them: by name, by game ID, by file, or in a table.

use std::collections::HashSet;
use std::path::Path;

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result, Source};
use peglab_engine::game::{Board, Drawing, Lattice, Marks, Position, read_game_id};
use peglab_engine::input::{self, Given, quote};

use super::listed::{keys_of, read_listed};
use super::paths::{looks_like_path, stem_of};
use crate::settings::{Entry, TomlTable};

const KEYS: [&str; 9] = [
    "name", "lattice", "peg", "empty", "none", "drawing", "lines", "edges", "places",
];
/// The keys of which a board has just one.
pub const SHAPE_KEYS: [&str; 3] = ["drawing", "lines", "edges"];
/// The keys that may stand beside a bare drawing.
const SETTINGS: [&str; 5] = ["name", "lattice", "peg", "empty", "none"];
/// Keys of an experiment that land in its board when they are written below `[board]`.
const STRAY_KEYS: [&str; 6] = ["start", "pegs", "goal", "games", "seed", "policies"];
/// A word with so many different letters before `=` is a key, and no row of marks.
const KEY_LETTERS: usize = 3;

/// A board, with the pegs of its drawing if it was drawn.
#[derive(Clone)]
pub struct GivenBoard {
    pub board: Board,
    pub drawn: Option<Position>,
    /// The refusal to start from those pegs, if they may be meant otherwise.
    doubt_about_pegs: Option<Error>,
}

/// Who wrote a drawing. What peglab has recorded means just what it says, whatever it looks like.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    User,
    Peglab,
}

impl GivenBoard {
    /// A board without a position. Unless it is built in, it counts as drawn full of pegs.
    pub fn new(board: Board) -> Self {
        let drawn = if board.is_built_in() {
            None
        } else {
            Some(board.holes().collect())
        };
        Self {
            board,
            drawn,
            doubt_about_pegs: None,
        }
    }

    fn with_pegs(board: Board, pegs: Position) -> Self {
        Self {
            board,
            drawn: Some(pegs),
            doubt_about_pegs: None,
        }
    }

    fn from_drawing(drawing: &Drawing<'_>, text: &Given, author: Author) -> Result<Self> {
        if author == Author::Peglab {
            let (board, pegs) = text.parse_untrimmed(|text| drawing.read(text))?;
            return Ok(Self::with_pegs(board, pegs));
        }
        let drawn = text.parse_untrimmed(|text| drawing.read_if_plain(text))?;
        Ok(Self {
            board: drawn.board,
            drawn: Some(drawn.pegs),
            doubt_about_pegs: drawn.doubt_about_pegs.map(|error| text.blame(error)),
        })
    }

    /// The position that was drawn, if it has an empty hole; else all but the centre, or hole 1.
    pub fn usual_start(&self) -> Result<Position> {
        if let Some(refusal) = &self.doubt_about_pegs {
            return Err(refusal.clone());
        }
        let board = &self.board;
        Ok(match self.drawn {
            Some(pegs) if pegs.pegs() < board.size() => pegs,
            _ => {
                let empty = board.centre().or(board.holes().next());
                board.complement(empty.into_iter().collect())
            }
        })
    }

    /// The board as a value of the `board` key that needs no other file.
    pub(super) fn to_toml(&self) -> toml::Value {
        let Some(pegs) = self.drawn else {
            return self.board.name().into();
        };
        let mut table = toml::Table::new();
        table.insert("name".into(), self.board.name().into());
        table.extend(keys_of(&self.board));
        if let Some(lattice) = self.board.lattice() {
            table.insert("lattice".into(), lattice.name().into());
            table.insert("drawing".into(), self.board.draw(pegs).into());
        }
        table.into()
    }

    /// The same for a user's experiment, where a drawing is not taken on trust: it states its marks.
    pub fn to_stated_toml(&self) -> toml::Value {
        let mut value = self.to_toml();
        if let Some(table) = value.as_table_mut()
            && table.contains_key("drawing")
        {
            let marks = [("peg", "o"), ("empty", "."), ("none", " ")];
            table.extend(marks.map(|(key, mark)| (key.to_string(), mark.into())));
        }
        value
    }
}

/// The built-in board of this name, the board of this game ID, or else the file at this path from `base`.
pub fn load_board(given: &Given, base: &Path) -> Result<GivenBoard> {
    given.parse(|name| {
        let path = base.join(name);
        if !path.is_file()
            && let Some(read) = read_game_id(name)
        {
            let (board, pegs) = read?;
            return Ok(GivenBoard::with_pegs(board, pegs));
        }
        let is_path = path.is_file() || looks_like_path(name);
        if is_path && Board::built_in(name).is_none() {
            let source = input::read_source(&path, bounds::TEXT_BYTES)?;
            read_board_text(source, &stem_of(&path))
        } else {
            Ok(GivenBoard::new(Board::named(name)?))
        }
    })
}

/// The boards of an `experiment`. One that has a `version` is a record.
pub fn read_boards(experiment: &TomlTable, base: &Path, stem: &str) -> Result<Vec<GivenBoard>> {
    let Some(entry) = experiment.get("board") else {
        return Ok(Vec::new());
    };
    let author = match experiment.get("version") {
        Some(_) => Author::Peglab,
        None => Author::User,
    };
    let items = entry.items()?;
    if items.len() > bounds::BOARDS {
        let fix = format!("give at most {}", bounds::BOARDS);
        return Err(entry.refuse("lists too many boards", &fix));
    }
    let mut boards = Vec::new();
    for item in &items {
        boards.push(match item.as_table() {
            Some(table) => {
                read_table(table, stem, author).map_err(|error| item.key.blame(error))?
            }
            None => load_board(&item.one()?, base)?,
        });
    }
    Ok(boards)
}

/// A board file holds a board's keys, at the top or under `[board]`, or else a bare drawing
/// with any other keys on lines of their own.
pub fn read_board_text(source: Source, default_name: &str) -> Result<GivenBoard> {
    let (keys, rows): (Vec<&str>, Vec<&str>) = source.text.lines().partition(|line| is_toml(line));
    let has_rows = rows.iter().any(|row| !row.trim().is_empty());
    if keys.is_empty() || (has_rows && keys.into_iter().all(is_setting)) {
        return read_bare(&source, default_name);
    }
    let file = TomlTable::parse(source)?;
    let table = match file.get("board").and_then(Entry::as_table) {
        Some(inner) if file.entries().len() == 1 => inner,
        _ => &file,
    };
    read_table(table, default_name, Author::User)
}

fn is_setting(line: &str) -> bool {
    let key = line.split_once('=').map(|(key, _)| input::fold(key));
    key.is_some_and(|key| SETTINGS.contains(&key.as_str()))
}

/// Whether `line` was meant as TOML, even if it is broken.
pub(super) fn is_toml(line: &str) -> bool {
    let line = input::fold(line);
    let start = line.trim_start_matches(['[', '{', '"', '\'']);
    let has_known_key = KEYS.iter().any(|key| start.starts_with(key)) || line.starts_with("[board");
    let key = line.split_once('=').map_or("", |(key, _)| key);
    let letters: HashSet<char> = key.chars().filter(|c| c.is_alphabetic()).collect();
    has_known_key || letters.len() >= KEY_LETTERS || line.contains("\"\"\"") || line.contains("'''")
}

fn read_bare(source: &Source, name: &str) -> Result<GivenBoard> {
    let text = &source.text;
    if let Some(read) = read_game_id(text.trim()) {
        let (board, pegs) = read?;
        return Ok(GivenBoard::with_pegs(board, pegs));
    }
    let (table, rows) = keys_and_rows(source)?;
    let name = read_name(&table, name)?;
    if text.trim().is_empty() {
        let message = format!("{} holds no `drawing`", quote(&source.name));
        return Err(Error::input(message).help("draw a board in it, such as: o o . o"));
    }
    let rows = Given::named(&source.name, &rows);
    GivenBoard::from_drawing(&read_keys(&table, &name)?, &rows, Author::User)
}

/// The keys that stand among bare drawings, and the text without them.
pub(super) fn keys_and_rows(source: &Source) -> Result<(TomlTable, String)> {
    // Each part keeps the numbers of its lines, for errors to point at.
    let part = |is_key: bool| {
        let lines = source.text.lines();
        let lines = lines.map(|line| if is_toml(line) == is_key { line } else { "" });
        lines.collect::<Vec<_>>().join("\n")
    };
    let table = TomlTable::parse(Source {
        name: source.name.clone(),
        text: part(true).trim_end().to_string(),
    })?;
    table.allow(&SETTINGS)?;
    Ok((table, part(false)))
}

fn read_table(table: &TomlTable, default_name: &str, author: Author) -> Result<GivenBoard> {
    if let Some(entry) = STRAY_KEYS.iter().find_map(|key| table.get(key)) {
        let fix = "put it in the experiment file, above any `[board]`";
        return Err(entry.refuse("is no key of a board", fix));
    }
    table.allow(&KEYS)?;
    let name = read_name(table, default_name)?;
    if let Some(entry) = table.get("lines").or(table.get("edges")) {
        refuse_keys_beside(table, entry)?;
        return Ok(GivenBoard::new(read_listed(table, entry, &name)?));
    }
    if let Some(entry) = table.get("places") {
        let fix = "add one of those, or take it out: a drawing places its holes itself";
        return Err(entry.refuse("needs `lines` or `edges`", fix));
    }
    let drawing = read_keys(table, &name)?;
    let Some(text) = table.one("drawing")? else {
        let message = format!(
            "the board {} has no `drawing`, `lines` or `edges`",
            quote(&name)
        );
        return Err(Error::input(message).help("add one, such as drawing = \"o o . o\""));
    };
    GivenBoard::from_drawing(&drawing, &text, author)
}

/// Refuses what does not go with the `lines` or `edges` in `listing`.
fn refuse_keys_beside(table: &TomlTable, listing: &Entry) -> Result<()> {
    let own = input::fold(listing.key.text());
    let fitting = ["name", "places", &own];
    let is_misfit = |entry: &&Entry| !fitting.contains(&input::fold(entry.key.text()).as_str());
    match table.entries().iter().find(is_misfit) {
        Some(entry) => Err(entry.refuse(
            &format!("cannot stand beside `{own}`"),
            "describe a board in one way: by a `drawing` on a lattice, by `lines` or by `edges`",
        )),
        None => Ok(()),
    }
}

pub(super) fn read_name(table: &TomlTable, default_name: &str) -> Result<String> {
    match table.one("name")? {
        Some(given) => given.parse(input::label),
        None => input::label(default_name)
            .map_err(|error| error.help("give the board a name: name = \"my board\"")),
    }
}

/// How the keys of `table` say that its drawing is to be read.
pub(super) fn read_keys<'a>(table: &TomlTable, name: &'a str) -> Result<Drawing<'a>> {
    let lattice = table.one("lattice")?;
    let lattice = lattice
        .map(|given| given.parse(Lattice::parse))
        .transpose()?;
    Ok(Drawing {
        name,
        lattice: lattice.unwrap_or(Lattice::Square),
        marks: read_marks(table)?,
        is_lattice_stated: lattice.is_some(),
        is_peg_stated: table.get("peg").or(table.get("empty")).is_some(),
    })
}

fn read_marks(table: &TomlTable) -> Result<Marks> {
    let mut marks = Marks::default();
    if let Some(given) = table.one("peg")? {
        marks.peg = given.parse(parse_mark)?;
    }
    if let Some(given) = table.one("empty")? {
        marks.empty = given.parse_untrimmed(|text| match text {
            " " => Ok(' '),
            _ => parse_mark(text.trim()),
        })?;
    }
    if marks.peg == marks.empty {
        let message = "one mark stands for both a peg and an empty hole";
        return Err(Error::input(message).help("set `peg` and `empty` to different marks"));
    }
    for given in table.list("none")? {
        for mark in given.parse_untrimmed(|text| Ok(Marks::listed_in(text)))? {
            if mark == marks.peg {
                let message = format!("{} marks both a peg and no hole", quote(given.text()));
                let fix = "set `peg` to another mark, or take this one out of `none`";
                return Err(given.blame(Error::input(message).help(fix)));
            }
            if marks.none.len() == bounds::NONE_MARKS {
                let fix = format!("give at most {}", bounds::NONE_MARKS);
                return Err(given.blame(Error::input("`none` has too many marks").help(fix)));
            }
            marks.none.push(mark);
        }
    }
    Ok(marks)
}

fn parse_mark(text: &str) -> Result<char> {
    match Marks::listed_in(text)[..] {
        [mark] => Ok(mark),
        _ => Err(Error::input(format!("{} is not one mark", quote(text)))
            .help("give one character, or a number such as -1")),
    }
}
