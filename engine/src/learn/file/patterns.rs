//! Tables of patterns as two tensors: the windows, and the entries.

use std::sync::Arc;

use safetensors::Dtype;

use super::tensor::{Tensor, Tensors, find};
use crate::error::Result;
use crate::game::{Board, Position, Window};
use crate::learn::patterns::{Layout, PatternTables};

/// By shape, image and bit, a set of holes in two words.
pub const WINDOWS: &str = "windows";
/// By stage, shape and pattern.
const ENTRIES: &str = "entries";

pub fn write(tables: &PatternTables) -> Tensors {
    let layout = &tables.layout;
    let bits = layout.list[0].bits.len();
    let shapes = layout.table_length() >> bits;
    let images = layout.list.len() / shapes;
    let sets = layout.list.iter().flat_map(|window| &window.bits);
    let words = sets.flat_map(|holes| holes.words());
    let windows = Tensor::of_words(&[shapes, images, bits, 2], words);
    let bytes = tables.entries.iter().map(|entry| entry.cast_unsigned());
    let entries = Tensor {
        dtype: Dtype::I8,
        shape: vec![layout.stages, shapes, 1 << bits],
        bytes: bytes.collect(),
    };
    Tensors::from([
        (WINDOWS.to_string(), windows),
        (ENTRIES.to_string(), entries),
    ])
}

pub fn read(tensors: &Tensors, board: &Board) -> Result<PatternTables> {
    let windows = find(tensors, WINDOWS)?;
    let [
        shapes @ (1..),
        images @ (1..),
        bits @ 1..=Window::MOST_BITS,
        2,
    ] = windows.tensor.shape[..]
    else {
        let why = format!("two integers for each of 1 to {} bits", Window::MOST_BITS);
        return Err(windows.misshapen("[shapes, images, bits, 2]", &why));
    };
    if shapes.saturating_mul(images) > Layout::MOST_WINDOWS {
        return Err(windows.misfit(format!("holds over {} windows", Layout::MOST_WINDOWS)));
    }
    let join = |words: &[u64]| u128::from(words[1]) << u64::BITS | u128::from(words[0]);
    let words = windows.words()?;
    let sets: Vec<Position> = words.chunks(2).map(join).map(Position::from_bits).collect();
    if sets
        .iter()
        .any(|holes| !holes.without(board.full()).is_empty())
    {
        let (size, name) = (board.size(), board.name());
        return Err(windows.misfit(format!(
            "has a hole beyond the {size} of {name}; bit 0 is hole 1"
        )));
    }
    let list = sets.chunks(bits).enumerate().map(|(index, sets)| Window {
        bits: sets.to_vec(),
        first: (index / images) << bits,
    });

    let entries = find(tensors, ENTRIES)?;
    let patterns = 1 << bits;
    let stages = match entries.tensor.shape[..] {
        [stages @ (1..), rows, columns] if (rows, columns) == (shapes, patterns) => stages,
        _ => {
            let expected = format!("[stages, {shapes}, {patterns}]");
            return Err(entries.misshapen(expected, "an entry for each pattern of each shape"));
        }
    };
    let dtype = entries.tensor.dtype;
    if dtype != Dtype::I8 {
        return Err(entries.misfit(format!("holds {dtype:?}, and should hold I8")));
    }
    let bytes = entries.tensor.bytes.iter();
    Ok(PatternTables {
        layout: Arc::new(Layout::new(board, list.collect(), stages)),
        entries: bytes.map(|byte| byte.cast_signed()).collect(),
    })
}
