//! A table as two tensors: its positions, and their values.

use super::tensor::{Tensor, Tensors, find};
use crate::error::Result;
use crate::game::{Board, Position};
use crate::learn::model::ValueTable;

pub const POSITIONS: &str = "positions";
pub const VALUES: &str = "values";

pub fn write(table: &ValueTable) -> Tensors {
    // A hash table's order depends on its history, and a file's must not.
    let mut positions: Vec<Position> = table.keys().copied().collect();
    positions.sort_unstable();
    let values: Vec<f32> = positions.iter().map(|position| table[position]).collect();
    let positions = Tensor::of_positions(&positions);
    let values = Tensor::of_floats(&positions.shape, &values);
    Tensors::from([
        (POSITIONS.to_string(), positions),
        (VALUES.to_string(), values),
    ])
}

pub fn read(tensors: &Tensors, board: &Board) -> Result<ValueTable> {
    let positions = find(tensors, POSITIONS)?;
    let [count] = positions.tensor.shape[..] else {
        let why = "an integer for each position, with bit 0 for hole 1";
        return Err(positions.misshapen("one dimension", why));
    };
    let values = find(tensors, VALUES)?.floats(&[count], "a value for each position")?;

    let mut table = ValueTable::default();
    for (key, value) in positions.words()?.into_iter().zip(values) {
        let position = Position::from_bits(key.into());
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
