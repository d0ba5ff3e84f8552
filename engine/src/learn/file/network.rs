//! A network as tensors: a matrix of weights and a row of biases for each layer.
//!
//! Ours are `layer0.weight`, `layer1.weight` and so on, with a row for each input. PyTorch's have a
//! row for each output, and may have those names too. Then the first matrix that is not square tells
//! which it is, since it still has an input for each hole.

use super::tensor::{Named, Tensor, Tensors, find, misfit};
use crate::bounds;
use crate::error::Result;
use crate::game::Board;
use crate::input::quote;
use crate::learn::floats::Floats;
use crate::learn::mlp::{Activation, Layer, Mlp};
use crate::sorting::SharedSort;

const WEIGHT: &str = "weight";
const BIAS: &str = "bias";

/// What the names of a layer's tensors begin with.
fn our_prefix(layer: usize) -> String {
    format!("layer{layer}.")
}

/// Whether the tensors have both our names and our layout.
pub fn has_our_layout(tensors: &Tensors, board: &Board) -> bool {
    let matrices = (0..).map_while(|layer| tensors.get(&(our_prefix(layer) + WEIGHT)));
    let mut shapes = matrices.map(|matrix| &matrix.shape[..]);
    let telling = shapes.find(|shape| shape.first() != shape.last());
    telling.is_some_and(|shape| shape[0] == board.size())
}

pub fn write(mlp: &Mlp) -> Tensors {
    let mut tensors = Tensors::new();
    let mut later_parameters = &mlp.parameters[..];
    for (index, layer) in Layer::between(&mlp.widths).enumerate() {
        let (weights, rest) = later_parameters.split_at(layer.weight_count());
        let (biases, rest) = rest.split_at(layer.outputs);
        later_parameters = rest;

        let weights = Tensor::of_floats(&[layer.inputs, layer.outputs], weights);
        let biases = Tensor::of_floats(&[layer.outputs], biases);
        tensors.insert(our_prefix(index) + WEIGHT, weights);
        tensors.insert(our_prefix(index) + BIAS, biases);
    }
    tensors
}

/// The network, with rectified linear units: tensors do not show an activation.
pub fn read(tensors: &Tensors, board: &Board) -> Result<Mlp> {
    let prefixes = layer_prefixes(tensors)?;
    let has_row_for_each_input = has_our_layout(tensors, board);
    let mut widths = vec![board.size()];
    let mut parameters = Vec::new();
    let mut source = format!("holes of {}", board.name());
    for (index, prefix) in prefixes.iter().enumerate() {
        let weights = find(tensors, &format!("{prefix}{WEIGHT}"))?;
        let wanted = Wanted {
            inputs: widths[index],
            source: &source,
            is_last: index + 1 == prefixes.len(),
            has_row_for_each_input,
        };
        let rows = wanted.rows_of(weights)?;
        let outputs = rows.len() / wanted.inputs;
        source = format!("outputs of {}", quote(weights.name));
        let biases = match find(tensors, &format!("{prefix}{BIAS}")) {
            Ok(biases) => biases.floats(&[outputs], &format!("one for each of the {source}"))?,
            Err(_) => vec![0.0; outputs],
        };
        parameters.extend_from_slice(&rows);
        parameters.extend_from_slice(&biases);
        widths.push(outputs);
    }
    Ok(Mlp {
        widths,
        parameters: Floats::from(&parameters[..]),
        activation: Activation::Relu,
    })
}

/// What a layer's weights have to be like.
struct Wanted<'a> {
    inputs: usize,
    /// What the inputs are, in words.
    source: &'a str,
    is_last: bool,
    has_row_for_each_input: bool,
}

impl Wanted<'_> {
    /// The weights with a row for each input, as [`Mlp`] keeps them.
    fn rows_of(&self, weights: Named<'_>) -> Result<Vec<f32>> {
        let inputs = self.inputs;
        let shape = &weights.tensor.shape[..];
        let outputs = match *shape {
            [rows, columns] if self.has_row_for_each_input && rows == inputs => columns,
            [rows, columns] if !self.has_row_for_each_input && columns == inputs => rows,
            _ => 0,
        };
        if outputs == 0 || (self.is_last && outputs != 1) {
            let (expected, why) = self.in_words();
            return Err(weights.misshapen(expected, &why));
        }
        let values = weights.floats(shape, "")?;
        if self.has_row_for_each_input {
            return Ok(values);
        }
        let columns = (0..inputs).flat_map(|input| values[input..].iter().step_by(inputs));
        Ok(columns.copied().collect())
    }

    /// The shape, and the reason for it.
    fn in_words(&self) -> (String, String) {
        let Self { inputs, source, .. } = self;
        let outputs = if self.is_last { "1" } else { "outputs" };
        let (shape, line) = if self.has_row_for_each_input {
            (format!("[{inputs}, {outputs}]"), "row")
        } else {
            (format!("[{outputs}, {inputs}]"), "column")
        };
        let mut why = format!("a {line} for each of the {inputs} {source}");
        if self.is_last {
            why += ", and one output, the value of a position";
        }
        (shape, why)
    }
}

/// What the names of each layer's tensors begin with, from the input on: `0.`, `2.`, … `10.`.
fn layer_prefixes(tensors: &Tensors) -> Result<Vec<&str>> {
    let mut prefixes = Vec::new();
    for (name, tensor) in tensors {
        let Some(prefix) = name.strip_suffix(WEIGHT).or(name.strip_suffix(BIAS)) else {
            let fault = "is not part of a linear layer, whose names end in `.weight` and `.bias`";
            return Err(Named { name, tensor }.misfit(fault));
        };
        if !prefixes.contains(&prefix) {
            prefixes.push(prefix);
        }
        if prefixes.len() > bounds::LAYERS {
            return Err(misfit(format!(
                "it has more than {} layers",
                bounds::LAYERS
            )));
        }
    }
    let Some(&first) = prefixes.first() else {
        return Err(misfit("it has no tensors"));
    };
    if let Some(other) = prefixes.iter().find(|other| stem(other) != stem(first)) {
        return Err(misfit(format!(
            "the order of its layers {} and {} is unknown: their names should differ only in a \
             final number, as in `0.weight` and `2.weight`",
            quote(first.trim_end_matches('.')),
            quote(other.trim_end_matches('.'))
        )));
    }
    // After equal stems, the shorter number is the smaller.
    prefixes.order_by_key(|&prefix| (prefix.len(), prefix));
    Ok(prefixes)
}

/// A layer's name without its number.
fn stem(prefix: &str) -> &str {
    let name = prefix.trim_end_matches('.');
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}
