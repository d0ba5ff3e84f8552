//! A small multilayer perceptron, from a position to one number.
//!
//! Its sums have a fixed order and no fused steps, so a model plays the same moves on every
//! machine, which a matrix library does not promise.
//!
//! Empty holes and units that are off add nothing, and are skipped. With pegs in holes 0 and 2, a
//! first layer of 3 inputs and 2 outputs is a sum of three of its rows:
//!
//! ```text
//! hole 0   0.5  -1.0   added
//! hole 1   0.3   0.8   skipped
//! hole 2   0.2   0.4   added
//! biases   0.1   0.1   added
//! outputs  0.8  -0.5   so the next layer adds 0.8 times its row 0, and skips its row 1
//! ```
//!
//! The loops are inlined so that `Cpu::run` compiles them for each instruction set.

use super::floats::Floats;
use crate::error::Result;
use crate::game::{Hole, Position};
use crate::input::choose;
use crate::policy::Dice;

/// The numbers in the widest vector register.
const LANES: usize = 16;
/// Outputs that are summed at a time: as many as the registers hold, and fewer for narrow layers.
const WIDE_TILE: usize = 8 * LANES;
const NARROW_TILE: usize = 2 * LANES;
/// The last layer begins with tiny weights, so that an untrained network barely prefers any move.
const LAST_LAYER_SCALE: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct Mlp {
    /// The holes, the hidden layers, and 1.
    pub widths: Vec<usize>,
    /// Layer after layer: a row of weights for each input, then a row of biases.
    pub parameters: Floats,
    pub activation: Activation,
}

/// What follows every layer but the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    Relu,
    Tanh,
    Sigmoid,
    None,
}

/// The shape of a fully connected layer.
#[derive(Clone, Copy)]
pub struct Layer {
    pub inputs: usize,
    pub outputs: usize,
}

/// An input of a layer that is not zero.
#[derive(Clone, Copy, Default)]
struct Input {
    unit: u32,
    value: f32,
}

/// Buffers that passes share. A backward pass reads the activations of the last forward one.
#[derive(Default)]
pub struct Workspace {
    /// By layer.
    activations: Vec<Vec<Input>>,
    outputs: Vec<f32>,
    output_errors: Vec<f32>,
    input_errors: Vec<f32>,
}

impl Activation {
    pub fn parse(text: &str) -> Result<Self> {
        let all = [Self::Relu, Self::Tanh, Self::Sigmoid, Self::None];
        choose("activation", text, &all.map(|one| (one.name(), one)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Relu => "relu",
            Self::Tanh => "tanh",
            Self::Sigmoid => "sigmoid",
            Self::None => "none",
        }
    }

    /// Makes a layer's `outputs` the `inputs` of the next.
    #[inline(always)]
    fn apply(self, outputs: &[f32], inputs: &mut Vec<Input>) {
        let function: fn(f32) -> f32 = match self {
            Self::Relu => return rectify(outputs, inputs),
            Self::Tanh => libm::tanhf,
            Self::Sigmoid => logistic,
            Self::None => std::convert::identity,
        };
        inputs.clear();
        inputs.extend((0..).zip(outputs).map(|(unit, &output)| Input {
            unit,
            value: function(output),
        }));
    }
}

impl Layer {
    /// The layers between these `widths`, from the input on.
    #[inline(always)]
    pub fn between(widths: &[usize]) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        widths.windows(2).map(|pair| Self {
            inputs: pair[0],
            outputs: pair[1],
        })
    }

    pub fn weight_count(self) -> usize {
        self.inputs * self.outputs
    }

    pub fn parameter_count(self) -> usize {
        self.weight_count() + self.outputs
    }
}

impl Mlp {
    pub fn parameter_count(widths: &[usize]) -> usize {
        Layer::between(widths).map(Layer::parameter_count).sum()
    }

    /// Rectified linear units, with random weights by He's uniform initialisation, and biases of 0.
    pub fn new(widths: Vec<usize>, dice: &mut Dice) -> Self {
        let mut parameters = Vec::with_capacity(Self::parameter_count(&widths));
        let last_index = Layer::between(&widths).len() - 1;
        for (index, layer) in Layer::between(&widths).enumerate() {
            let mut bound = (6.0 / layer.inputs as f64).sqrt();
            if index == last_index {
                bound *= LAST_LAYER_SCALE;
            }
            for _ in 0..layer.weight_count() {
                let weight = (2.0 * dice.fraction() - 1.0) * bound;
                parameters.push(weight as f32);
            }
            parameters.extend(std::iter::repeat_n(0.0, layer.outputs));
        }
        Self {
            widths,
            parameters: Floats::from(&parameters[..]),
            activation: Activation::Relu,
        }
    }

    /// The log-odds of the value of `position`.
    #[inline(always)]
    pub fn forward(&self, position: Position, workspace: &mut Workspace) -> f32 {
        let activations = &mut workspace.activations;
        let outputs = &mut workspace.outputs;
        let layers = Layer::between(&self.widths);
        activations.resize(layers.len(), Vec::new());
        activations[0].clear();
        activations[0].extend(position.holes().map(Hole::index).map(|hole| Input {
            unit: hole as u32,
            value: 1.0,
        }));

        let mut later_parameters = &self.parameters[..];
        for (index, layer) in layers.enumerate() {
            let (weights, rest) = later_parameters.split_at(layer.weight_count());
            let (biases, rest) = rest.split_at(layer.outputs);
            later_parameters = rest;

            outputs.clear();
            outputs.extend_from_slice(biases);
            let inputs = &activations[index];
            let done = add_rows::<WIDE_TILE>(outputs, 0, weights, inputs);
            let done = add_rows::<NARROW_TILE>(outputs, done, weights, inputs);
            add_rows::<1>(outputs, done, weights, inputs);
            if let Some(next_inputs) = activations.get_mut(index + 1) {
                self.activation.apply(outputs, next_inputs);
            }
        }
        outputs[0]
    }

    /// Adds `error` times the derivative of the last forward pass to `gradient`. Only networks of
    /// rectified linear units are trained.
    #[inline(always)]
    pub fn backward(&self, error: f32, workspace: &mut Workspace, gradient: &mut [f32]) {
        let output_errors = &mut workspace.output_errors;
        let input_errors = &mut workspace.input_errors;
        output_errors.clear();
        output_errors.push(error);

        let mut layer_end = self.parameters.len();
        for (index, layer) in Layer::between(&self.widths).enumerate().rev() {
            let layer_start = layer_end - layer.parameter_count();
            let biases = layer_end - layer.outputs..layer_end;
            add_scaled(&mut gradient[biases], 1.0, output_errors);

            // A unit that was off passes no error back.
            input_errors.clear();
            input_errors.resize(layer.inputs, 0.0);
            for &Input { unit, value } in &workspace.activations[index] {
                let row_start = layer_start + unit as usize * layer.outputs;
                let row = row_start..row_start + layer.outputs;
                add_scaled(&mut gradient[row.clone()], value, output_errors);
                // The holes have no layer before them that would need their errors.
                if index > 0 {
                    input_errors[unit as usize] = dot(&self.parameters[row], output_errors);
                }
            }
            std::mem::swap(output_errors, input_errors);
            layer_end = layer_start;
        }
    }
}

pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}

/// Lists the positive `outputs`. Each is written and only those are kept, since a branch on the
/// sign would be mispredicted half the time.
#[inline(always)]
fn rectify(outputs: &[f32], activations: &mut Vec<Input>) {
    activations.resize(outputs.len(), Input::default());
    let mut kept = 0;
    for (unit, &value) in outputs.iter().enumerate() {
        let unit = unit as u32;
        activations[kept] = Input { unit, value };
        kept += usize::from(value > 0.0);
    }
    activations.truncate(kept);
}

/// Adds each input's row of `weights`, times its value, to the `outputs` after the first `done`. It
/// takes `TILE` at a time, so that their sums stay in registers, and returns how many are done then.
#[inline(always)]
fn add_rows<const TILE: usize>(
    outputs: &mut [f32],
    mut done: usize,
    weights: &[f32],
    inputs: &[Input],
) -> usize {
    let row_length = outputs.len();
    while let Some(tile) = outputs[done..].first_chunk_mut::<TILE>() {
        let mut sums = *tile;
        for &Input { unit, value } in inputs {
            let row = &weights[unit as usize * row_length + done..][..TILE];
            for column in 0..TILE {
                sums[column] += value * row[column];
            }
        }
        *tile = sums;
        done += TILE;
    }
    done
}

/// Adds `scale` times each of `terms` to its sum.
#[inline(always)]
pub fn add_scaled(sums: &mut [f32], scale: f32, terms: &[f32]) {
    let (sum_vectors, last_sums) = sums.as_chunks_mut::<LANES>();
    let (term_vectors, last_terms) = terms.as_chunks::<LANES>();
    for (sums, terms) in sum_vectors.iter_mut().zip(term_vectors) {
        *sums = std::array::from_fn(|lane| sums[lane] + scale * terms[lane]);
    }
    for (sum, term) in last_sums.iter_mut().zip(last_terms) {
        *sum += scale * term;
    }
}

/// The dot product, with a sum for each lane so that it is the same in registers of any width.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    const QUARTER: usize = LANES / 4;

    let (a_vectors, a_rest) = a.as_chunks::<LANES>();
    let (b_vectors, b_rest) = b.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (a, b) in a_vectors.iter().zip(b_vectors) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    // Adding the upper half to the lower, twice, is what vector registers do quickly.
    let folded: [f32; QUARTER] = std::array::from_fn(|lane| {
        let quarter = |index: usize| sums[index * QUARTER + lane];
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
    });
    let mut total: f32 = folded.iter().sum();
    for (a, b) in a_rest.iter().zip(b_rest) {
        total += a * b;
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Seed;

    #[test]
    fn gradients_agree_with_finite_differences() {
        const NUDGE: f32 = 0.01;

        // A layer of 163 has a tile of each size.
        let mut dice = Seed::new(0).dice(0);
        let mut mlp = Mlp::new(vec![15, 163, 20, 1], &mut dice);
        for parameter in mlp.parameters.iter_mut() {
            *parameter += 0.2 * (dice.fraction() as f32 - 0.5);
        }
        let position = Position::from_bits(0b101_1011_0110_1110);
        let mut workspace = Workspace::default();
        let mut gradient = vec![0.0; mlp.parameters.len()];
        mlp.forward(position, &mut workspace);
        mlp.backward(1.0, &mut workspace, &mut gradient);

        let units_on = |workspace: &Workspace| -> Vec<usize> {
            workspace.activations.iter().map(Vec::len).collect()
        };
        let units_on_at_first = units_on(&workspace);
        let mut checked = 0;
        for (index, derivative) in gradient.into_iter().enumerate() {
            let parameter = mlp.parameters[index];
            let [above, below] = [NUDGE, -NUDGE].map(|nudge| {
                mlp.parameters[index] = parameter + nudge;
                let value = mlp.forward(position, &mut workspace);
                // Where a unit turns on or off there is no derivative.
                (units_on(&workspace) == units_on_at_first).then_some(value)
            });
            mlp.parameters[index] = parameter;
            if let Some((above, below)) = above.zip(below) {
                let slope = (above - below) / (2.0 * NUDGE);
                assert!((slope - derivative).abs() < 1e-3, "parameter {index}");
                checked += usize::from(derivative != 0.0);
            }
        }
        assert!(checked > 1000);
    }
}
