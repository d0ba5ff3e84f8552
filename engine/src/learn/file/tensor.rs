//! Tensors, and the numbers in them.

use std::collections::BTreeMap;
use std::fmt::Display;

use safetensors::Dtype;

use crate::error::{Error, Result};
use crate::input::{quote, some_of};

pub type Tensors = BTreeMap<String, Tensor>;

pub struct Tensor {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    /// Little-endian.
    pub bytes: Vec<u8>,
}

/// A tensor with the name by which errors call it.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub name: &'a str,
    pub tensor: &'a Tensor,
}

impl Tensor {
    pub fn of_floats(shape: &[usize], values: &[f32]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes());
        Self {
            dtype: Dtype::F32,
            shape: shape.to_vec(),
            bytes: bytes.collect(),
        }
    }

    pub fn of_words(shape: &[usize], words: impl Iterator<Item = u64>) -> Self {
        Self {
            dtype: Dtype::U64,
            shape: shape.to_vec(),
            bytes: words.flat_map(u64::to_le_bytes).collect(),
        }
    }
}

pub fn find<'a>(tensors: &'a Tensors, name: &str) -> Result<Named<'a>> {
    if let Some((name, tensor)) = tensors.get_key_value(name) {
        return Ok(Named { name, tensor });
    }
    let mut message = format!("it has no tensor {}", quote(name));
    if !tensors.is_empty() {
        let names: Vec<String> = tensors.keys().map(|name| quote(name)).collect();
        message += &format!(", only {}", some_of(&names));
    }
    Err(misfit(message))
}

/// The error for a sound file whose tensors are not those of a model.
pub fn misfit(message: impl Display) -> Error {
    Error::input(message).help("see \"Model files\" in docs/files.md for the layout")
}

impl Named<'_> {
    /// An error about this tensor. `fault` is the rest of the sentence.
    pub fn misfit(self, fault: impl Display) -> Error {
        misfit(format!("its tensor {} {fault}", quote(self.name)))
    }

    pub fn misshapen(self, expected: impl Display, why: &str) -> Error {
        let shape = &self.tensor.shape;
        self.misfit(format!(
            "has shape {shape:?}, and should have {expected}: {why}"
        ))
    }

    /// Its numbers, which must be finite. `why` is the reason that it must have this `shape`.
    pub fn floats(self, shape: &[usize], why: &str) -> Result<Vec<f32>> {
        if self.tensor.shape != shape {
            return Err(self.misshapen(format!("{shape:?}"), why));
        }
        let values = match self.tensor.dtype {
            Dtype::F16 => self.decode(|bytes| from_half(u16::from_le_bytes(bytes))),
            // A bfloat16 is the upper half of a float32.
            Dtype::BF16 => self.decode(|[low, high]| f32::from_le_bytes([0, 0, low, high])),
            Dtype::F32 => self.decode(f32::from_le_bytes),
            Dtype::F64 => self.decode(|bytes| f64::from_le_bytes(bytes) as f32),
            other => {
                let fault = format!("holds {other:?}, and should hold F16, BF16, F32 or F64");
                return Err(self.misfit(fault));
            }
        };
        if values.iter().any(|value| !value.is_finite()) {
            return Err(self.misfit("holds a number that is NaN, infinite or too large for F32"));
        }
        Ok(values)
    }

    /// Its integers as sets of bits. PyTorch's are signed, so there the top bit is the sign.
    pub fn words(self) -> Result<Vec<u64>> {
        match self.tensor.dtype {
            Dtype::U64 | Dtype::I64 => Ok(self.decode(u64::from_le_bytes)),
            Dtype::U32 | Dtype::I32 => Ok(self.decode(|bytes| u32::from_le_bytes(bytes).into())),
            other => {
                let fault = format!("holds {other:?}, and should hold U64, I64, U32 or I32");
                Err(self.misfit(fault))
            }
        }
    }

    fn decode<const WIDTH: usize, T>(self, number: impl Fn([u8; WIDTH]) -> T) -> Vec<T> {
        let (chunks, _) = self.tensor.bytes.as_chunks();
        chunks.iter().copied().map(number).collect()
    }
}

/// An IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction. Infinities become NaN.
pub fn from_half(bits: u16) -> f32 {
    const FRACTION_BITS: i32 = 10;
    const LEADING_ONE: i32 = 1 << FRACTION_BITS;
    const HIGHEST_EXPONENT: i32 = 31;
    const BIAS: i32 = 15;

    let fraction = i32::from(bits) % LEADING_ONE;
    let exponent = (i32::from(bits) >> FRACTION_BITS) & HIGHEST_EXPONENT;
    let magnitude = match exponent {
        0 => libm::ldexpf(fraction as f32, 1 - BIAS - FRACTION_BITS),
        HIGHEST_EXPONENT => f32::NAN,
        _ => libm::ldexpf(
            (LEADING_ONE + fraction) as f32,
            exponent - BIAS - FRACTION_BITS,
        ),
    };
    if bits.cast_signed() < 0 {
        -magnitude
    } else {
        magnitude
    }
}
