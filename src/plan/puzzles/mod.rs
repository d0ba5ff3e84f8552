//! A set of puzzles, in place of the starts of an experiment.
//!
//! A file is cut into puzzles when it is read. Their holes are read once the boards are known, since
//! those may come from the file, from the experiment or from a flag.

mod drawings;
mod rows;

pub use rows::write_rows;

use std::path::Path;
use std::sync::Arc;

use drawings::Drawings;
use peglab_engine::bounds;
use peglab_engine::error::{Error, Result, Source};
use peglab_engine::game::{Board, Notation, Position};
use peglab_engine::input::{self, Given, fold, listed, quote};
use rows::{Row, Rows, read_rows};

use super::boards::GivenBoard;
use super::paths::stem_of;

/// There is at least one puzzle.
#[derive(Clone)]
pub struct PuzzleSet {
    form: Arc<Form>,
    /// Whether its holes are in the standard notation, whatever that of the experiment.
    is_standard: bool,
}

enum Form {
    Rows(Vec<Row>),
    Drawings(Drawings),
}

/// One board of a set, with its puzzles in the order of the file.
pub struct OnBoard {
    pub given: GivenBoard,
    pub puzzles: Vec<Placed>,
}

/// A puzzle whose pegs have been read.
pub struct Placed {
    pub pegs: Position,
    /// Where it was written.
    pub place: Given,
    pub goal: Option<Given>,
    pub grade: Option<u8>,
}

impl PuzzleSet {
    /// The set in the file that `given` names, from `base`. A text of several lines is the set itself.
    pub fn load(given: &Given, base: &Path) -> Result<Self> {
        given.parse_untrimmed(|text| {
            if text.contains('\n') {
                return Self::of_text(text);
            }
            let path = base.join(text.trim());
            let source = input::read_source(&path, bounds::PUZZLES_BYTES)?;
            Self::read(source, &stem_of(&path))
        })
    }

    pub fn of_text(text: &str) -> Result<Self> {
        let source = Source {
            name: "puzzles".to_string(),
            text: text.to_string(),
        };
        Self::read(source, "drawing")
    }

    fn read(source: Source, default_name: &str) -> Result<Self> {
        let source = Arc::new(source);
        let refusal = |fault: &str| {
            Error::input(format!("{} {fault}", quote(&source.name))).help(
                "give a CSV file with a column `pegs`, whose cells are like 2+4+8, \
                 or drawings with blank lines between them",
            )
        };
        let (form, is_standard) = match read_rows(&source)? {
            Some(Rows { rows, is_standard }) => (Form::Rows(rows), is_standard),
            None if looks_like_table(&source) => return Err(refusal("has no column `pegs`")),
            None => (Form::Drawings(Drawings::read(&source, default_name)?), true),
        };
        let is_empty = match &form {
            Form::Rows(rows) => rows.is_empty(),
            Form::Drawings(drawings) => drawings.texts.is_empty(),
        };
        if is_empty {
            return Err(refusal("holds no puzzle"));
        }
        let form = Arc::new(form);
        Ok(Self { form, is_standard })
    }

    /// The same, for a set that peglab wrote.
    pub fn in_standard_notation(self) -> Self {
        Self {
            is_standard: true,
            ..self
        }
    }

    /// How it writes holes in an experiment with this `notation`.
    pub fn notation(&self, notation: Notation) -> Notation {
        if self.is_standard {
            Notation::Standard
        } else {
            notation
        }
    }

    fn rows(&self) -> &[Row] {
        match &*self.form {
            Form::Rows(rows) => rows,
            Form::Drawings(_) => &[],
        }
    }

    /// The first goal that it states.
    pub fn goal(&self) -> Option<&Given> {
        self.rows().iter().find_map(|row| row.goal.as_ref())
    }

    /// Whether every puzzle names its board, and none this one.
    pub fn leaves_out(&self, board: &Board) -> bool {
        let names: Option<Vec<&Given>> = self.rows().iter().map(|row| row.board.as_ref()).collect();
        let mut names = names.unwrap_or_default();
        names.dedup_by(|one, other| one.text() == other.text());
        !names.is_empty() && !names.iter().any(|name| is_named(board, name.text()))
    }

    /// Its puzzles by board. A row that names none is played on each that is `given`, or else on the `usual` one.
    pub fn place(
        &self,
        given: &[GivenBoard],
        usual: &str,
        notation: Notation,
    ) -> Result<Vec<OnBoard>> {
        let mut boards = Boards {
            all: given.iter().cloned().map(OnBoard::new).collect(),
            are_given: !given.is_empty(),
        };
        match &*self.form {
            Form::Rows(rows) => {
                for row in rows {
                    boards.add_row(row, usual, self.notation(notation))?;
                }
            }
            Form::Drawings(drawings) => boards.add_drawings(drawings)?,
        }
        if let Some(unused) = boards.all.iter().find(|own| own.puzzles.is_empty()) {
            let name = unused.given.board.name();
            return Err(Error::input(format!("none of the puzzles is on {name}"))
                .help("leave that board out"));
        }
        Ok(boards.all)
    }
}

impl OnBoard {
    fn new(given: GivenBoard) -> Self {
        Self {
            given,
            puzzles: Vec::new(),
        }
    }
}

/// The boards of a set, while its puzzles are dealt to them.
struct Boards {
    all: Vec<OnBoard>,
    /// If so, the set may bring no others.
    are_given: bool,
}

impl Boards {
    fn add_row(&mut self, row: &Row, usual: &str, notation: Notation) -> Result<()> {
        let index = match &row.board {
            Some(name) => Some(name.parse(|name| self.index_of(name))?),
            None if self.are_given => None,
            None if self.all.iter().all(|own| is_named(&own.given.board, usual)) => {
                Some(self.index_of(usual)?)
            }
            None => {
                let refusal = Error::input("this puzzle names no board, though others do");
                return Err(row.pegs.blame(refusal.help("fill in its `board`")));
            }
        };
        let indices = index.map_or(0..self.all.len(), |index| index..index + 1);
        for own in &mut self.all[indices] {
            own.puzzles.push(Placed {
                pegs: row.pegs_on(&own.given.board, notation)?,
                place: row.pegs.clone(),
                goal: row.goal.clone(),
                grade: row.grade,
            });
        }
        Ok(())
    }

    fn add_drawings(&mut self, drawings: &Drawings) -> Result<()> {
        let given: Vec<Board> = self.all.iter().map(|own| own.given.board.clone()).collect();
        for ((board, pegs), place) in drawings.positions(&given)?.into_iter().zip(&drawings.texts) {
            let is_its = |own: &OnBoard| own.given.board.has_shape_of(&board);
            let index = self.all.iter().position(is_its);
            let index = index.unwrap_or_else(|| self.add(board));
            self.all[index].puzzles.push(Placed {
                pegs,
                place: place.clone(),
                goal: None,
                grade: None,
            });
        }
        Ok(())
    }

    fn index_of(&mut self, name: &str) -> Result<usize> {
        let boards = || self.all.iter().map(|own| &own.given.board);
        let exact = boards().position(|board| board.name() == name);
        if let Some(index) = exact.or_else(|| boards().position(|board| is_named(board, name))) {
            return Ok(index);
        }
        if self.are_given {
            let names: Vec<String> = boards().map(|board| board.name().to_string()).collect();
            let message = format!(
                "this puzzle is on {}, not on {}",
                quote(name),
                listed(&names, "or")
            );
            return Err(Error::input(message).help("give that board too, or give none"));
        }
        if self.all.len() == bounds::BOARDS {
            let fix = format!("give at most {}", bounds::BOARDS);
            return Err(Error::input("the puzzles are on too many boards").help(fix));
        }
        let board = Board::named(name).map_err(|error| {
            error.or("if it is a board of your own, give its file as the board")
        })?;
        Ok(self.add(board))
    }

    fn add(&mut self, board: Board) -> usize {
        self.all.push(OnBoard::new(GivenBoard::new(board)));
        self.all.len() - 1
    }
}

/// A built-in board may have several names, as `triangle` is `triangle5`.
fn is_named(board: &Board, name: &str) -> bool {
    fold(board.name()) == fold(name)
        || Board::named(name).is_ok_and(|named| named.name() == board.name())
}

/// Whether a text without a column `pegs` was meant to have one.
fn looks_like_table(source: &Source) -> bool {
    let name = source.name.to_lowercase();
    let first_line = source.text.trim_start().lines().next().unwrap_or_default();
    let is_sum =
        first_line.starts_with(|first: char| first.is_ascii_digit()) && first_line.contains('+');
    name.ends_with(".csv") || name.ends_with(".tsv") || is_sum
}
