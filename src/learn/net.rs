//! A small network of rectified units, from a position to one number.
//!
//! Its sums have a fixed order and no fused steps, so a model plays the same moves on every
//! machine, which a matrix library does not promise. Units that are off are skipped.

use aligned_vec::{AVec, ConstAlign};

use crate::game::{Position, bits};
use crate::policy::Dice;

/// Numbers that begin on a cache line, so that no load of a row straddles two.
pub type Floats = AVec<f32, ConstAlign<64>>;

#[derive(Clone, Debug)]
pub struct Net {
    /// The holes, the hidden layers, and 1.
    pub widths: Vec<usize>,
    /// Layer after layer: a row of weights for each input, then a row of biases.
    pub parameters: Floats,
}

/// What a pass through a network leaves behind.
#[derive(Default)]
pub struct Pass {
    /// For each layer, the inputs that were not zero.
    active: Vec<Vec<(u32, f32)>>,
    outputs: Vec<f32>,
    errors: Vec<f32>,
}

impl Net {
    pub fn size(widths: &[usize]) -> usize {
        widths.windows(2).map(|pair| (pair[0] + 1) * pair[1]).sum()
    }

    /// Random weights, which are tiny in the last layer, so that its first likings are faint.
    pub fn new(widths: Vec<usize>, dice: &mut Dice) -> Self {
        let mut parameters = Vec::with_capacity(Self::size(&widths));
        for (layer, pair) in widths.windows(2).enumerate() {
            let bound =
                (6.0 / pair[0] as f64).sqrt() * if layer + 2 == widths.len() { 0.01 } else { 1.0 };
            parameters.extend(
                (0..pair[0] * pair[1]).map(|_| ((2.0 * dice.fraction() - 1.0) * bound) as f32),
            );
            parameters.extend(std::iter::repeat_n(0.0, pair[1]));
        }
        Self {
            widths,
            parameters: Floats::from_slice(64, &parameters),
        }
    }

    /// The log-odds of the value of `position`.
    #[inline(always)]
    pub fn forward(&self, position: Position, pass: &mut Pass) -> f32 {
        let Pass {
            active, outputs, ..
        } = pass;
        active.resize(self.widths.len() - 1, Vec::new());
        active[0].clear();
        active[0].extend(bits(position.bits()).map(|hole| (hole as u32, 1.0)));
        let mut parameters = &self.parameters[..];
        for layer in 0..self.widths.len() - 1 {
            let (inputs, width) = (self.widths[layer], self.widths[layer + 1]);
            let (weights, rest) = parameters.split_at(inputs * width);
            let (biases, rest) = rest.split_at(width);
            parameters = rest;
            outputs.clear();
            outputs.extend_from_slice(biases);
            let done = add_rows::<128>(outputs, 0, weights, &active[layer]);
            let done = add_rows::<32>(outputs, done, weights, &active[layer]);
            add_rows::<1>(outputs, done, weights, &active[layer]);
            if let Some(next) = active.get_mut(layer + 1) {
                next.resize(width, (0, 0.0));
                let mut count = 0;
                for (unit, &output) in outputs.iter().enumerate() {
                    next[count] = (unit as u32, output);
                    count += usize::from(output > 0.0);
                }
                next.truncate(count);
            }
        }
        outputs[0]
    }

    /// Adds `error` times the derivative of the last forward pass to `gradient`.
    #[inline(always)]
    pub fn backward(&self, error: f32, pass: &mut Pass, gradient: &mut [f32]) {
        let Pass {
            active,
            outputs: earlier,
            errors,
        } = pass;
        errors.clear();
        errors.push(error);
        let mut end = self.parameters.len();
        for layer in (0..self.widths.len() - 1).rev() {
            let (inputs, width) = (self.widths[layer], self.widths[layer + 1]);
            let first = end - (inputs + 1) * width;
            earlier.clear();
            earlier.resize(inputs, 0.0);
            add_scaled(&mut gradient[end - width..end], 1.0, errors);
            for &(input, value) in &active[layer] {
                let row = first + input as usize * width..first + (input as usize + 1) * width;
                add_scaled(&mut gradient[row.clone()], value, errors);
                if layer > 0 {
                    earlier[input as usize] = dot(&self.parameters[row], errors);
                }
            }
            std::mem::swap(errors, earlier);
            end = first;
        }
    }
}

pub fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-x))
}

/// Adds the active rows to `outputs` from `first` on, `N` at a time so that they stay in
/// registers, and returns how far it came.
#[inline(always)]
fn add_rows<const N: usize>(
    outputs: &mut [f32],
    mut first: usize,
    weights: &[f32],
    active: &[(u32, f32)],
) -> usize {
    let width = outputs.len();
    while let Some(part) = outputs[first..].first_chunk_mut::<N>() {
        let mut sums = *part;
        for &(input, value) in active {
            let row = &weights[input as usize * width + first..][..N];
            for unit in 0..N {
                sums[unit] += value * row[unit];
            }
        }
        *part = sums;
        first += N;
    }
    first
}

#[inline(always)]
pub fn add_scaled(sums: &mut [f32], scale: f32, terms: &[f32]) {
    let ((sums, sums_rest), (terms, terms_rest)) =
        (sums.as_chunks_mut::<16>(), terms.as_chunks::<16>());
    for (sums, terms) in sums.iter_mut().zip(terms) {
        *sums = std::array::from_fn(|lane| sums[lane] + scale * terms[lane]);
    }
    sums_rest
        .iter_mut()
        .zip(terms_rest)
        .for_each(|(sum, term)| *sum += scale * term);
}

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let quarters: [f32; 4] = std::array::from_fn(|lane| {
        (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12])
    });
    a_rest
        .iter()
        .zip(b_rest)
        .fold(quarters.iter().sum(), |sum, (a, b)| sum + a * b)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Seed;

    #[test]
    fn gradients_agree_with_finite_differences() {
        let mut dice = Seed::new(0).dice(0);
        let mut net = Net::new(vec![15, 163, 20, 1], &mut dice);
        net.parameters
            .iter_mut()
            .for_each(|weight| *weight += 0.2 * (dice.fraction() as f32 - 0.5));
        let (position, mut pass, mut gradient) = (
            Position::from_bits(0b101_1011_0110_1110),
            Pass::default(),
            vec![0.0; net.parameters.len()],
        );
        net.forward(position, &mut pass);
        net.backward(1.0, &mut pass, &mut gradient);
        let units = |pass: &Pass| pass.active.iter().map(Vec::len).collect::<Vec<_>>();
        let (on, mut checked) = (units(&pass), 0);
        for (index, derivative) in gradient.into_iter().enumerate() {
            let weight = net.parameters[index];
            let [above, below] = [0.01, -0.01].map(|nudge| {
                net.parameters[index] = weight + nudge;
                let value = net.forward(position, &mut pass);
                // Where a unit turns on or off there is no derivative.
                (units(&pass) == on).then_some(value)
            });
            net.parameters[index] = weight;
            if let Some((above, below)) = above.zip(below) {
                assert!(
                    ((above - below) / 0.02 - derivative).abs() < 1e-3,
                    "parameter {index}"
                );
                checked += usize::from(derivative != 0.0);
            }
        }
        assert!(checked > 1000);
    }
}
