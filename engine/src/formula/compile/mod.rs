//! The compiler: from formulas to a [`Program`] whose whole keys rank moves exactly as they do.
//!
//! | pass | gives | for `0.5 * moves - 1.5 * corners + 7` |
//! | --- | --- | --- |
//! | `fraction`, on a `graph` | a fraction of two sums | (moves − 3 corners + 14) / 2 |
//! | [`Key::of`] | only what can set two moves apart | moves − 3 corners |
//! | [`width_of`] | the narrowest word that holds every step | 8 bits |
//! | `steps` | the steps | the change of `moves`, plus −3, 0 or 3 by the jump |
//!
//! The keys of a `prefer` are joined where one word holds several. Long weights on a few terms give way
//! to `shorter` ones that rank alike. A key that still no word holds, as with many weights of 17 digits,
//! is cut into *digits* of some 40 bits, which rank one after another. Any other formula that is too long
//! is cut into `pieces`.

mod fraction;
mod graph;
mod key;
mod pieces;
mod scale;
mod shorter;
mod steps;
mod sum;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use super::program::{Binary, Gap, Program, Register, Step, Unary, Width};
use super::tree::Formula;
use crate::error::{Error, Result};
use crate::game::Board;
use crate::input::quote;
use graph::{Graph, Scope};
pub use key::Purpose;
use key::{Key, joined, width_of};
use pieces::Cutter;
use scale::has_terms_far_apart;
use shorter::with_shorter_weights;
use steps::Writer;
use sum::{Range, Sum};

/// The bits of the longest number in a program. The rest of 128 are for the offsets of counts.
const MOST_BITS: u64 = 112;

/// The program that ranks moves by the first of `criteria`, and among equals by the next. It holds
/// only for moves that leave so many `pegs`.
///
/// # Errors
/// If a formula's terms are too far apart to be ranked exactly.
pub fn compile(
    board: &Board,
    criteria: &[Formula],
    purpose: Purpose,
    pegs: RangeInclusive<usize>,
) -> Result<Program> {
    let mut graph = Graph::new(board, pegs);
    match short_keys(&mut graph, criteria, purpose) {
        Some((keys, width)) => Ok(of_keys(&graph, keys, width, purpose)),
        None => of_pieces(&mut graph, criteria, purpose),
    }
}

/// The keys of the `criteria`, and a word that holds them all, if there is one.
fn short_keys(
    graph: &mut Graph<'_>,
    criteria: &[Formula],
    purpose: Purpose,
) -> Option<(Vec<Key>, Width)> {
    let (scope, is_softmax) = (purpose.scope(), matches!(purpose, Purpose::Softmax(_)));
    let (mut keys, mut widest) = (Vec::new(), Width::I8);
    for formula in criteria {
        let mut fraction = graph.fraction(formula)?;
        // A quotient ranks 0 / 0 as 0, but a gap is worked out from its parts.
        if is_softmax {
            fraction = graph.settled(&fraction);
        }
        let mut key = Key::of(fraction, graph, scope, purpose);
        if key.bits(graph, scope) > MOST_BITS {
            return None;
        }
        if key.below.is_none() {
            if key.above.is_constant() {
                continue;
            }
            if !is_softmax && let Some(shorter) = with_shorter_weights(&key.above, graph, scope) {
                key.above = shorter;
            }
        }
        widest = widest.max(width_of(&key, graph, scope, purpose)?);
        keys.push(key);
    }
    Some((keys, widest))
}

fn of_keys(graph: &Graph<'_>, keys: Vec<Key>, width: Width, purpose: Purpose) -> Program {
    let scope = purpose.scope();
    let (mut decay, mut widest_gap, mut key_error) = (1.0, keys.is_empty().then_some(0), None);
    if let (Purpose::Softmax(_), [key]) = (purpose, &keys[..]) {
        let Range { low, high } = graph.range_within(&key.above, scope);
        decay = purpose.decay(&key.unit);
        widest_gap = (high - low)
            .to_u32()
            .filter(|_| width <= Width::I32 && key.below.is_none());
        key_error = key.error(graph, width, purpose);
    }
    let mut writer = Writer::new(graph, width);
    let (mut outputs, mut gap) = (Vec::new(), Gap::Digits { bits: 0 });
    let mut parts_of_quotient = None;
    for key in joined(keys, graph, scope, width) {
        if let Some(below) = &key.below {
            let parts = [&key.above, below].map(|sum| writer.value(sum));
            let quotient = Binary::Quotient(key.bits_after_point(graph) as u32);
            outputs.push(writer.push(Step::Binary(quotient, parts), width));
            gap = Gap::Quotient;
            parts_of_quotient = Some(parts);
        } else if let Some(bits) = key.digit_bits(graph, scope) {
            outputs.extend(write_digits(&mut writer, &key.above, scope, bits));
            gap = Gap::Digits { bits };
        } else {
            outputs.push(writer.sum(&key.above, scope, Vec::new()));
        }
    }
    let keys = outputs.len();
    if let (Purpose::Softmax(_), Some(parts)) = (purpose, parts_of_quotient) {
        outputs.extend(parts);
    }
    Program {
        keys,
        gap,
        decay,
        widest_gap,
        key_error: key_error.filter(|_| keys == 1),
        ..writer.finish(outputs)
    }
}

fn of_pieces(graph: &mut Graph<'_>, criteria: &[Formula], purpose: Purpose) -> Result<Program> {
    if let Some(formula) = criteria.iter().find(|own| has_terms_far_apart(own)) {
        return Err(too_far_apart(formula));
    }
    let mut cutter = Cutter::new(graph);
    let long = criteria.iter().map(|own| cutter.cut(own)).collect();
    let parts = cutter.outputs;
    let mut writer = Writer::new(graph, Width::I32);
    let outputs = parts.iter().map(|sum| writer.value(sum)).collect();
    Ok(Program {
        long,
        gap: Gap::Long,
        decay: purpose.decay(&BigRational::one()),
        ..writer.finish(outputs)
    })
}

fn too_far_apart(formula: &Formula) -> Error {
    let formula = quote(&formula.to_string());
    Error::input(format!(
        "the terms of {formula} are too far apart to be ranked exactly"
    ))
    .help("leave out the smallest, or let one term break the ties of another with `prefer(A, B)`")
}

/// The registers of the digits of `sum`, the highest first. Each weight is cut into digits of so
/// many `bits`, each place is added up by itself, and what overflows it is carried to the next.
fn write_digits(writer: &mut Writer<'_>, sum: &Sum, scope: Scope, bits: u32) -> Vec<Register> {
    let base = BigInt::one() << bits;
    let mut digits = Vec::new();
    let mut rest = sum.clone();
    let mut carried = Vec::new();
    loop {
        let place = writer.sum(&rest.map(|weight| weight % &base), scope, carried);
        rest = rest.map(|weight| weight / &base);
        if rest.is_constant() {
            digits.push(place);
            digits.reverse();
            return digits;
        }
        let carry = writer.push(Step::Unary(Unary::High(bits), place), writer.widest);
        let remainder = vec![(1, place), (-(1 << bits), carry)];
        digits.push(writer.sum(&Sum::default(), scope, remainder));
        carried = vec![(1, carry)];
    }
}
