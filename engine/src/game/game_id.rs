//! Game IDs of Pegs, in Simon Tatham's puzzle collection: `4x1:PPHP` is the drawing `oo.o`.

use super::lattice::Cell;
use super::{Board, Lattice, Position};
use crate::bounds;
use crate::error::{Error, Result};
use crate::input::{self, quote};

const FORM: &str = "write WIDTHxHEIGHT: and then, row by row, P for a peg, H for an empty hole \
                    and O for no hole";
/// An ID that is too long for a name is known by so many digits of its digest.
const DIGEST_DIGITS: usize = 8;

/// The board and the pegs of a game ID, or `None` if `text` does not begin like one.
pub fn read_game_id(text: &str) -> Option<Result<(Board, Position)>> {
    let (parameters, description) = text.split_once([':', '#'])?;
    let size = parameters.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == ' ');
    let (width, height) = size.split_once(['x', 'X', '×'])?;
    let width = width.parse().ok()?;
    let height = height.parse().ok()?;
    if text[parameters.len()..].starts_with('#') {
        let message = format!("{} is a random seed, which shows no board", quote(text));
        let fix = format!("copy the game ID instead, under Game > Specific in Pegs, or {FORM}");
        return Some(Err(Error::input(message).help(fix)));
    }
    Some(read_grid(width, height, description))
}

fn read_grid(width: usize, height: usize, description: &str) -> Result<(Board, Position)> {
    if width.max(height) > bounds::DRAWING {
        let fix = format!("keep it to {} rows and columns", bounds::DRAWING);
        return Err(Error::input("the game ID's grid is too large").help(fix));
    }
    let letters = description
        .replace(char::is_whitespace, "")
        .to_ascii_uppercase();
    if let Some(other) = letters.chars().find(|&letter| !"PHO".contains(letter)) {
        let message = format!("unknown letter `{}` in the game ID", other.escape_debug());
        return Err(Error::input(message).help(FORM));
    }
    if letters.len() != width * height {
        let message = format!(
            "a game ID of {width}x{height} needs {} letters, but this has {}",
            width * height,
            letters.len()
        );
        return Err(Error::input(message).help(FORM));
    }
    let mut name = format!("{width}x{height}:{letters}");
    if name.len() > bounds::LABEL {
        let digest = input::digest([name.as_bytes()]);
        name = format!("{width}x{height}-{}", &digest[..DIGEST_DIGITS]);
    }
    let holes = letters.char_indices().filter(|&(_, letter)| letter != 'O');
    let cell_of = |(index, _)| Cell::new((index / width) as i32, (index % width) as i32);
    let board = Board::new(&name, Lattice::Square, holes.clone().map(cell_of))?;
    let filled = board.holes().zip(holes);
    let filled = filled.filter(|&(_, (_, letter))| letter == 'P');
    let pegs = filled.map(|(hole, _)| hole).collect();
    Ok((board, pegs))
}
