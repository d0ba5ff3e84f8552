//! A table as two tensors: its positions, and their values.
//!
//! A position is one integer. On a board of over 64 holes it is a row of two, the first for holes 1 to 64.

use super::tensor::{Tensor, Tensors, find};
use crate::error::Result;
use crate::game::{Board, Position};
use crate::learn::model::ValueTable;

pub const POSITIONS: &str = "positions";
pub const VALUES: &str = "values";

fn words_per_position(board: &Board) -> usize {
    board.size().div_ceil(u64::BITS as usize)
}

pub fn write(table: &ValueTable, board: &Board) -> Tensors {
    // A hash table's order depends on its history, and a file's must not.
    let mut positions: Vec<Position> = table.keys().copied().collect();
    positions.sort_unstable();
    let values: Vec<f32> = positions.iter().map(|position| table[position]).collect();
    let count = positions.len();
    let width = words_per_position(board);
    let shape = if width == 1 {
        vec![count]
    } else {
        vec![count, width]
    };
    let words = |position: &Position| position.words().into_iter().take(width);
    let positions = Tensor::of_words(&shape, positions.iter().flat_map(words));
    let values = Tensor::of_floats(&[count], &values);
    Tensors::from([
        (POSITIONS.to_string(), positions),
        (VALUES.to_string(), values),
    ])
}

pub fn read(tensors: &Tensors, board: &Board) -> Result<ValueTable> {
    let positions = find(tensors, POSITIONS)?;
    let width = words_per_position(board);
    let count = match positions.tensor.shape[..] {
        [count] if width == 1 => count,
        [count, 2] if width == 2 => count,
        _ if width == 1 => {
            let why = "an integer for each position, with bit 0 for hole 1";
            return Err(positions.misshapen("one dimension", why));
        }
        _ => {
            let why = "two integers for each position, for holes 1 to 64 and for the rest";
            return Err(positions.misshapen("[positions, 2]", why));
        }
    };
    let values = find(tensors, VALUES)?.floats(&[count], "a value for each position")?;

    let mut table = ValueTable::default();
    for (words, value) in positions.words()?.chunks(width).zip(values) {
        let append = |higher: u128, &word: &u64| higher << u64::BITS | u128::from(word);
        let key = words.iter().rev().fold(0, append);
        let position = Position::from_bits(key);
        if !position.without(board.full()).is_empty() {
            return Err(positions.misfit(format!(
                "holds {key}, which has a peg beyond the {} holes of {}; bit 0 is hole 1",
                board.size(),
                board.name()
            )));
        }
        if table.insert(position, value).is_some() {
            return Err(positions.misfit(format!("holds {key} twice")));
        }
    }
    Ok(table)
}
