//! A model as a safetensors file. `docs/files.md` gives the format.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};

use super::mlp::{CACHE_LINE, Floats, Layer, Mlp};
use super::model::ValueTable;
use super::{LearnerKind, Model, StateSpace, ValueFunction};
use crate::cpu::Cpu;
use crate::error::{Error, Result};
use crate::game::{Board, Position};
use crate::input::{digest, quote};

const FORMAT: &str = "1";
/// The `goal` of a model that may leave its last peg anywhere.
const ANY_GOAL: &str = "any";
/// A safetensors file begins with the length of its JSON header, which follows.
const HEADER_START: usize = size_of::<u64>();

/// All that a file holds. Both maps are sorted, so that the checksum has one order.
struct Contents {
    metadata: BTreeMap<String, String>,
    tensors: Tensors,
}

type Tensors = BTreeMap<String, Tensor>;

struct Tensor {
    dtype: Dtype,
    shape: Vec<usize>,
    /// Little-endian.
    bytes: Vec<u8>,
}

impl Model {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let board = &self.states.board;
        let goal = match self.states.goal {
            Some(hole) => hole.to_string(),
            None => ANY_GOAL.to_string(),
        };
        let mut contents = Contents {
            metadata: BTreeMap::new(),
            tensors: tensors_of(&self.function),
        };
        contents.set("format", FORMAT);
        contents.set("learner", self.kind().name());
        contents.set("board", board.name());
        contents.set("lattice", board.lattice().name());
        contents.set("drawing", &board.draw(board.holes().collect()));
        contents.set("goal", &goal);
        contents.set("checksum", &contents.checksum());
        contents
            .serialize()
            .map_err(|cause| Error::failed(format!("cannot save the model: {cause}")))
    }

    /// The model in a file, which must be for a board of the shape of `board`.
    pub fn from_bytes(bytes: &[u8], board: &Board) -> Result<Self> {
        let mut contents = Contents::deserialize(bytes).map_err(damaged)?;
        // Another format may have another checksum, and is not damaged for that.
        contents.check_format()?;
        let stated_checksum = contents.metadata.remove("checksum");
        if stated_checksum != Some(contents.checksum()) {
            return Err(damaged("its checksum is wrong"));
        }
        contents.check_board(board)?;

        let goal = match contents.get("goal")? {
            ANY_GOAL => None,
            name => Some(board.hole(name)?),
        };
        let kind = LearnerKind::parse(contents.get("learner")?)?;
        let cpu = Cpu::chosen()?;
        let function = function_from(&contents.tensors, kind, board.size())
            .ok_or_else(|| damaged("its tensors do not fit its learner"))?;
        Ok(Self {
            states: Arc::new(StateSpace::new(board, goal)),
            function,
            cpu,
        })
    }
}

fn damaged(why: impl Display) -> Error {
    Error::input(format!("it is damaged, or is not a peglab model: {why}"))
        .help("give a file that `peglab train` wrote")
}

impl Contents {
    fn set(&mut self, key: &str, value: &str) {
        self.metadata.insert(key.to_string(), value.to_string());
    }

    fn get(&self, key: &str) -> Result<&str> {
        match self.metadata.get(key) {
            Some(value) => Ok(value),
            None => Err(damaged(format!("it has no `{key}`"))),
        }
    }

    fn check_format(&self) -> Result<()> {
        let format = self.get("format")?;
        if format == FORMAT {
            return Ok(());
        }
        let format = quote(format);
        let message = format!("it has format {format}, and this peglab reads format {FORMAT}");
        Err(Error::input(message).help("open it with the peglab that wrote it, or a later one"))
    }

    fn check_board(&self, board: &Board) -> Result<()> {
        let name = self.get("board")?;
        let lattice = self.get("lattice")?;
        let drawing = self.get("drawing")?;
        let Ok((trained_on, _)) = Board::from_drawing(name, lattice, drawing) else {
            return Err(damaged("its board cannot be read"));
        };
        if trained_on.has_shape_of(board) {
            return Ok(());
        }
        let message = format!(
            "it was trained on the board {}, whose shape is not that of {}",
            quote(trained_on.name()),
            board.name()
        );
        Err(Error::input(message).help("play it on its own board, or train a model on this one"))
    }

    /// The digest of the metadata, which must not hold a checksum yet, and of the tensors.
    fn checksum(&self) -> String {
        let mut parts: Vec<&[u8]> = Vec::new();
        for (key, value) in &self.metadata {
            parts.extend([key.as_bytes(), b"=", value.as_bytes(), b"\n"]);
        }
        for tensor in self.tensors.values() {
            parts.push(&tensor.bytes);
        }
        digest(parts)
    }

    fn serialize(self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let mut views = Vec::new();
        for (name, tensor) in &self.tensors {
            let view = TensorView::new(tensor.dtype, tensor.shape.clone(), &tensor.bytes)?;
            views.push((name, view));
        }
        let metadata = self.metadata.into_iter().collect();
        let mut bytes = safetensors::serialize(views, Some(metadata))?;

        // The library writes metadata in a random order. Sorted, the same model is the same file.
        let (header_length, _) = SafeTensors::read_metadata(&bytes)?;
        let header = &mut bytes[HEADER_START..][..header_length];
        let mut json: serde_json::Value = serde_json::from_slice(header)?;
        json.sort_all_objects();
        let sorted = json.to_string();
        // The spaces that pad the header stay where they are.
        header[..sorted.len()].copy_from_slice(sorted.as_bytes());
        Ok(bytes)
    }

    fn deserialize(bytes: &[u8]) -> Result<Self, SafeTensorError> {
        let (_, header) = SafeTensors::read_metadata(bytes)?;
        let metadata = header.metadata().clone().unwrap_or_default();
        let mut tensors = Tensors::new();
        for (name, view) in SafeTensors::deserialize(bytes)?.iter() {
            let tensor = Tensor {
                dtype: view.dtype(),
                shape: view.shape().to_vec(),
                bytes: view.data().to_vec(),
            };
            tensors.insert(name.to_string(), tensor);
        }
        Ok(Self {
            metadata: metadata.into_iter().collect(),
            tensors,
        })
    }
}

impl Tensor {
    fn of_floats(shape: &[usize], values: &[f32]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes());
        Self {
            dtype: Dtype::F32,
            shape: shape.to_vec(),
            bytes: bytes.collect(),
        }
    }

    fn of_positions(positions: &[Position]) -> Self {
        let words = positions.iter().map(|position| position.bits());
        Self {
            dtype: Dtype::U64,
            shape: vec![positions.len()],
            bytes: words.flat_map(u64::to_le_bytes).collect(),
        }
    }

    /// Its numbers, if it has this `shape` and all of them are finite.
    fn to_floats(&self, shape: &[usize]) -> Option<Vec<f32>> {
        if self.dtype != Dtype::F32 || self.shape != shape {
            return None;
        }
        let (words, _) = self.bytes.as_chunks();
        let values: Vec<f32> = words.iter().copied().map(f32::from_le_bytes).collect();
        let are_finite = values.iter().all(|value| value.is_finite());
        are_finite.then_some(values)
    }

    fn to_positions(&self) -> Option<Vec<Position>> {
        if self.dtype != Dtype::U64 {
            return None;
        }
        let (words, _) = self.bytes.as_chunks();
        let bits = words.iter().copied().map(u64::from_le_bytes);
        Some(bits.map(Position::from_bits).collect())
    }
}

fn tensors_of(function: &ValueFunction) -> Tensors {
    match function {
        ValueFunction::Network(mlp) => tensors_of_network(mlp),
        ValueFunction::Table(table) => tensors_of_table(table),
        ValueFunction::Genetic(weights) => {
            let tensor = Tensor::of_floats(&[weights.len()], weights);
            Tensors::from([("weights".to_string(), tensor)])
        }
    }
}

/// The value function of a board with so many `holes`, if the tensors are those of this `kind`.
fn function_from(tensors: &Tensors, kind: LearnerKind, holes: usize) -> Option<ValueFunction> {
    match kind {
        LearnerKind::Network => network_from(tensors, holes).map(ValueFunction::Network),
        LearnerKind::Table => table_from(tensors).map(ValueFunction::Table),
        LearnerKind::Genetic => {
            let weights = tensors.get("weights")?.to_floats(&[holes])?;
            Some(ValueFunction::Genetic(weights))
        }
    }
}

fn tensors_of_table(table: &ValueTable) -> Tensors {
    // A hash table's order depends on its history, and a file's must not.
    let mut positions: Vec<Position> = table.keys().copied().collect();
    positions.sort_unstable();
    let values: Vec<f32> = positions.iter().map(|position| table[position]).collect();
    let positions = Tensor::of_positions(&positions);
    let values = Tensor::of_floats(&positions.shape, &values);
    Tensors::from([
        ("positions".to_string(), positions),
        ("values".to_string(), values),
    ])
}

fn table_from(tensors: &Tensors) -> Option<ValueTable> {
    let positions = tensors.get("positions")?;
    let values = tensors.get("values")?.to_floats(&positions.shape)?;
    Some(positions.to_positions()?.into_iter().zip(values).collect())
}

fn tensors_of_network(mlp: &Mlp) -> Tensors {
    let mut tensors = Tensors::new();
    let mut later_parameters = &mlp.parameters[..];
    for (index, layer) in Layer::between(&mlp.widths).enumerate() {
        let (weights, rest) = later_parameters.split_at(layer.weight_count());
        let (biases, rest) = rest.split_at(layer.outputs);
        later_parameters = rest;

        let weights = Tensor::of_floats(&[layer.inputs, layer.outputs], weights);
        let biases = Tensor::of_floats(&[layer.outputs], biases);
        tensors.insert(weights_name(index), weights);
        tensors.insert(biases_name(index), biases);
    }
    tensors
}

fn network_from(tensors: &Tensors, holes: usize) -> Option<Mlp> {
    let layers = tensors.len() / 2;
    let mut widths = vec![holes];
    let mut parameters = Floats::new(CACHE_LINE);
    for index in 0..layers {
        let weights = tensors.get(&weights_name(index))?;
        let biases = tensors.get(&biases_name(index))?;
        let inputs = widths[index];
        let outputs = *biases.shape.first()?;
        parameters.extend_from_slice(&weights.to_floats(&[inputs, outputs])?);
        parameters.extend_from_slice(&biases.to_floats(&[outputs])?);
        widths.push(outputs);
    }
    if layers == 0 || widths[layers] != 1 {
        return None;
    }
    Some(Mlp { widths, parameters })
}

fn weights_name(layer: usize) -> String {
    format!("layer{layer}.weight")
}

fn biases_name(layer: usize) -> String {
    format!("layer{layer}.bias")
}
