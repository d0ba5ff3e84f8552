//! Puzzles as drawings, with blank lines between them.
//!
//! The keys of a bare drawing, such as `lattice` and `peg`, may stand above them, and hold for all.

use std::sync::Arc;

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result, Source};
use peglab_engine::game::{Board, Drawing, Position};
use peglab_engine::input::{Given, listed};

use super::rows::{check_count, check_length};
use crate::plan::boards::{is_toml, keys_and_rows, read_keys, read_name};
use crate::settings::TomlTable;

/// A drawing with the shape of one of these is beyond doubt.
const USUAL_BOARDS: [&str; 6] = [
    "triangle",
    "english",
    "french",
    "wiegleb",
    "diamond",
    "asymmetric",
];

pub struct Drawings {
    keys: TomlTable,
    /// For a shape that no built-in board has.
    name: String,
    pub texts: Vec<Given>,
}

impl Drawings {
    pub fn read(source: &Arc<Source>, default_name: &str) -> Result<Self> {
        // Telling keys from rows is slow, so a file that is too large is refused before that.
        blocks(source)?;
        let (keys, text) = keys_and_rows(source)?;
        let name = source.name.clone();
        let texts = blocks(&Arc::new(Source { name, text }))?;
        Ok(Self {
            name: read_name(&keys, default_name)?,
            keys,
            texts,
        })
    }

    /// The board and the pegs of each. If any boards are `given`, each must show one of those.
    pub fn positions(&self, given: &[Board]) -> Result<Vec<(Board, Position)>> {
        let drawing = read_keys(&self.keys, &self.name)?;
        let mut known = given.to_vec();
        if given.is_empty() {
            known.extend(USUAL_BOARDS.iter().flat_map(|name| Board::named(name)));
        }
        let usual = known.len();
        let mut positions = Vec::new();
        for text in &self.texts {
            positions.push(text.parse_untrimmed(|text| {
                if let Some((index, pegs)) = find(&drawing, text, &known) {
                    // The next drawing is likely to show the same board.
                    known.swap(0, index);
                    return Ok((known[0].clone(), pegs));
                }
                if !given.is_empty() {
                    return Err(misfit(&drawing, text, given));
                }
                let (board, pegs) = self.new_shape(&drawing, text, known.len() - usual + 1)?;
                known.push(board.clone());
                Ok((board, pegs))
            })?);
        }
        Ok(positions)
    }

    /// Reads the first drawing of the shape with this `number`.
    fn new_shape(
        &self,
        drawing: &Drawing<'_>,
        text: &str,
        number: usize,
    ) -> Result<(Board, Position)> {
        if number > bounds::BOARDS - USUAL_BOARDS.len() {
            let fix = "split them among several files, or draw all on one board, \
                       with `.` for an empty hole";
            return Err(Error::input("the drawings have too many different shapes").help(fix));
        }
        let name = match number {
            1 => self.name.clone(),
            _ => format!("{}-{number}", self.name),
        };
        let named = Drawing {
            name: &name,
            ..drawing.clone()
        };
        let drawn = named.read_if_plain(text)?;
        match drawn.doubt_about_pegs {
            Some(doubt) => Err(doubt),
            None => Ok((built_in_like(drawn.board), drawn.pegs)),
        }
    }
}

/// The runs of lines between blank ones. Those that hold keys do not count against the limit.
fn blocks(source: &Arc<Source>) -> Result<Vec<Given>> {
    let lines: Vec<&str> = source.text.split_inclusive('\n').collect();
    let is_blank = |line: &str| line.trim_matches([',', ';', '"']).trim().is_empty();
    let mut blocks = Vec::new();
    let mut drawings = 0;
    let mut start = 0;
    for block in lines.chunk_by(|one, next| is_blank(one) == is_blank(next)) {
        let text = block.concat();
        if !is_blank(block[0]) {
            let drawing = text.trim_end();
            let given = Given::inside(drawing, source, start..start + drawing.len());
            drawings += usize::from(!is_toml(block[0]));
            let fits = check_count(drawings).and(check_length(drawing));
            fits.map_err(|error| given.blame(error))?;
            blocks.push(given);
        }
        start += text.len();
    }
    Ok(blocks)
}

/// The index of the board that `text` shows, and its pegs. Each is tried on its own lattice.
fn find(drawing: &Drawing<'_>, text: &str, boards: &[Board]) -> Option<(usize, Position)> {
    let mut tried = Vec::new();
    for lattice in boards.iter().filter_map(Board::lattice) {
        if tried.contains(&lattice) || drawing.is_lattice_stated && lattice != drawing.lattice {
            continue;
        }
        tried.push(lattice);
        let on_lattice = Drawing {
            lattice,
            ..drawing.clone()
        };
        if let Ok((shown, pegs)) = on_lattice.read(text)
            && let Some(index) = boards.iter().position(|board| board.has_shape_of(&shown))
        {
            return Some((index, pegs));
        }
    }
    None
}

fn misfit(drawing: &Drawing<'_>, text: &str, boards: &[Board]) -> Error {
    let Some(lattice) = boards[0].lattice() else {
        let message = format!("{} has no lattice to be drawn on", boards[0].name());
        return Error::input(message).help("list the puzzles in a CSV file with a column `pegs`");
    };
    let on_lattice = Drawing {
        lattice,
        ..drawing.clone()
    };
    let shown = match on_lattice.read(text) {
        Ok((shown, _)) => shown,
        Err(error) => return error,
    };
    let names: Vec<String> = boards.iter().map(|own| own.name().to_string()).collect();
    let message = format!(
        "this drawing, of {} holes, does not have the shape of {}",
        shown.size(),
        listed(&names, "or")
    );
    Error::input(message).help("draw every hole, with `.` for an empty one, or give no board")
}

/// The built-in board with the shape of `board`, or else that itself.
fn built_in_like(board: Board) -> Board {
    let size = board.size();
    let rows = board.draw(Position::EMPTY).lines().count().max(1);
    let names = [
        format!("line{size}"),
        format!("{rows}x{}", size / rows),
        format!("triangle{rows}"),
        format!("rhombus{rows}"),
        format!("hexagon{size}"),
    ];
    let mut built_in = names.iter().flat_map(|name| Board::named(name));
    let found = built_in.find(|other| other.has_shape_of(&board));
    found.unwrap_or(board)
}
