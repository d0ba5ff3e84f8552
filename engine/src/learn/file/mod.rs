//! A model as a safetensors file, ours or one saved from PyTorch or NumPy. `docs/files.md` gives
//! the format.

mod network;
mod patterns;
mod table;
mod tensor;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use safetensors::tensor::TensorView;
use safetensors::{SafeTensorError, SafeTensors};
use serde_json::json;
use tensor::{Tensor, Tensors};

use super::model::ValueTable;
use super::{Activation, LearnerKind, Model, StateSpace, ValueFunction};
use crate::cpu::Cpu;
use crate::error::{Error, Result};
use crate::game::{Board, Lattice, Listing};
use crate::input::{choose, digest, quote};

const FORMAT: &str = "1";
/// The `goal` of a model that may leave its last peg anywhere.
const ANY_GOAL: &str = "any";
/// The `symmetry` of a model that sees each position as its least image, and of one that does not.
const LEAST_IMAGE: &str = "least-image";
const NO_SYMMETRY: &str = "none";
/// The one tensor of a genetic model.
const HOLE_WEIGHTS: &str = "weights";
/// A safetensors file begins with the length of its JSON header, which follows.
const HEADER_START: usize = size_of::<u64>();

/// What is known of a network's activation from outside its file.
#[derive(Clone, Copy)]
pub enum Claim {
    Nothing,
    /// The policy names it.
    Stated(Activation),
    /// The file is the copy in an experiment's record. If nothing names an activation, the record
    /// stems from a release that played every network with ReLU.
    Recorded,
}

/// All that a file holds. Both maps are sorted, so that the checksum has one order.
struct Contents {
    metadata: BTreeMap<String, String>,
    tensors: Tensors,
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
            tensors: tensors_of(&self.function, board),
        };
        contents.set("format", FORMAT);
        contents.set("learner", self.kind().name());
        contents.set("board", board.name());
        match board.listing() {
            Some(listing) => contents.set(listing.key(), &json!(listing.lists()).to_string()),
            None => {
                contents.set("lattice", board.lattice_name());
                contents.set("drawing", &board.draw(board.holes().collect()));
            }
        }
        contents.set("goal", &goal);
        if !self.states.joins_images {
            contents.set("symmetry", NO_SYMMETRY);
        }
        if let ValueFunction::Network(mlp) = &self.function
            && mlp.activation != Activation::Relu
        {
            contents.set("activation", mlp.activation.name());
        }
        contents.set("checksum", &contents.checksum());
        contents
            .serialize()
            .map_err(|cause| Error::failed(format!("cannot save the model: {cause}")))
    }

    /// The model in a file, which must be for a board of the shape of `board`.
    pub fn from_bytes(bytes: &[u8], board: &Board, claim: Claim) -> Result<Self> {
        let mut contents = Contents::deserialize(bytes).map_err(damaged)?;
        // Another format may have another checksum, and is not damaged for that.
        contents.check_format()?;
        let checksum = contents.metadata.remove("checksum");
        let is_ours = checksum.is_some();
        if checksum.is_some_and(|stated| stated != contents.checksum()) {
            let fix = "if you changed it on purpose, save it without `checksum` in its metadata";
            return Err(damaged("its checksum is wrong").help(fix));
        }
        contents.check_board(board)?;

        let goal = match contents.get("goal") {
            None | Some(ANY_GOAL) => None,
            Some(name) => Some(
                board
                    .hole(name)
                    .map_err(|error| error.context("its `goal`"))?,
            ),
        };
        let mut function = contents.function(board)?;
        if let ValueFunction::Network(mlp) = &mut function {
            let has_hidden_layers = mlp.widths.len() > 2;
            if has_hidden_layers {
                mlp.activation = contents.activation(is_ours, claim)?;
            }
        } else if let Claim::Stated(_) = claim {
            return Err(
                Error::input("it is not a network, and so has no activation")
                    .help("leave `activation` out"),
            );
        }
        let mut states = StateSpace::new(board, goal);
        if !contents.joins_images(&function, &states)? {
            states = states.without_symmetries();
        }
        Ok(Self {
            states: Arc::new(states),
            function,
            cpu: Cpu::chosen()?,
        })
    }
}

/// Whether to look positions up by their least image. That would never find a key that is not one,
/// so such a key settles it, unless the file has `stated` otherwise.
fn table_joins_images(
    table: &ValueTable,
    states: &StateSpace,
    stated: Option<bool>,
) -> Result<bool> {
    let others = table.keys().filter(|&&key| states.canonical(key) != key);
    match (stated, others.min()) {
        (Some(true), Some(&key)) => {
            let message = format!(
                "its tensor `{}` holds {}, whose least image is {}",
                table::POSITIONS,
                key.bits(),
                states.canonical(key).bits()
            );
            let fix = format!("store only least images, or set its `symmetry` to `{NO_SYMMETRY}`");
            Err(Error::input(message).help(fix))
        }
        (Some(stated), _) => Ok(stated),
        (None, other) => Ok(other.is_none()),
    }
}

fn damaged(why: impl Display) -> Error {
    Error::input(format!("it is damaged, or is not a peglab model: {why}"))
        .help("give a file that `peglab train` wrote, or that `safetensors` saved")
}

impl Contents {
    fn set(&mut self, key: &str, value: &str) {
        self.metadata.insert(key.to_string(), value.to_string());
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.metadata.get(key).map(String::as_str)
    }

    fn check_format(&self) -> Result<()> {
        let format = self.get("format").unwrap_or(FORMAT);
        // Other tools name their framework under this key, as in `pt`.
        let is_version = format.starts_with(|c: char| c.is_ascii_digit());
        if format == FORMAT || !is_version {
            return Ok(());
        }
        let format = quote(format);
        let message = format!("it has format {format}, and this peglab reads format {FORMAT}");
        Err(Error::input(message).help("open it with the peglab that wrote it, or a later one"))
    }

    /// The board that the metadata draws, lists or names, if it does. `board` supplies what is left out.
    fn stated_board(&self, board: &Board) -> Result<Option<Board>> {
        let name = self.get("board");
        let stated = if let Some(drawing) = self.get("drawing") {
            let usual = board.lattice().unwrap_or(Lattice::Square);
            let lattice = self.get("lattice").unwrap_or(usual.name());
            let drawn = Board::from_drawing(name.unwrap_or("drawing"), lattice, drawing);
            drawn.map(|(drawn, _)| drawn)
        } else if let Some(listing) = self.stated_listing() {
            Board::from_listing(name.unwrap_or(listing.key()), listing, None)
        } else {
            return name.and_then(Board::built_in).transpose();
        };
        stated
            .map(Some)
            .map_err(|_| damaged("its board cannot be read"))
    }

    /// Another tool may use these keys for something else, which is ignored.
    fn stated_listing(&self) -> Option<Listing> {
        let lines = self
            .get("lines")
            .and_then(|text| serde_json::from_str(text).ok());
        let edges = self
            .get("edges")
            .and_then(|text| serde_json::from_str(text).ok());
        lines.map(Listing::Lines).or(edges.map(Listing::Edges))
    }

    fn check_board(&self, board: &Board) -> Result<()> {
        let Some(trained_on) = self.stated_board(board)? else {
            return Ok(());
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

    fn kind(&self) -> Result<LearnerKind> {
        let has = |name| self.tensors.contains_key(name);
        match self.get("learner") {
            Some(name) => LearnerKind::parse(name),
            None if has(table::POSITIONS) || has(table::VALUES) => Ok(LearnerKind::Table),
            None if has(patterns::WINDOWS) => Ok(LearnerKind::Patterns),
            None if has(HOLE_WEIGHTS) && self.tensors.len() == 1 => Ok(LearnerKind::Genetic),
            None => Ok(LearnerKind::Network),
        }
    }

    fn function(&self, board: &Board) -> Result<ValueFunction> {
        let tensors = &self.tensors;
        Ok(match self.kind()? {
            LearnerKind::Network => ValueFunction::Network(network::read(tensors, board)?),
            LearnerKind::Table => ValueFunction::Table(table::read(tensors, board)?),
            LearnerKind::Patterns => ValueFunction::Patterns(patterns::read(tensors, board)?),
            LearnerKind::Genetic => {
                let tensor = tensor::find(tensors, HOLE_WEIGHTS)?;
                let why = format!("a weight for each hole of {}", board.name());
                ValueFunction::Genetic(tensor.floats(&[board.size()], &why)?)
            }
        })
    }

    /// The activation of a network with hidden layers. It `is_ours` if `peglab train` wrote it.
    fn activation(&self, is_ours: bool, claim: Claim) -> Result<Activation> {
        let own = match self.get("activation") {
            Some(name) => Some(Activation::parse(name)?),
            None => is_ours.then_some(Activation::Relu),
        };
        match (own, claim) {
            (Some(own), Claim::Stated(stated)) if own != stated => {
                let message = format!(
                    "its file has the activation `{}`, and the policy says `{}`",
                    own.name(),
                    stated.name()
                );
                Err(Error::input(message).help("leave `activation` out of the policy"))
            }
            (Some(activation), _) | (None, Claim::Stated(activation)) => Ok(activation),
            (None, Claim::Recorded) => Ok(Activation::Relu),
            (None, Claim::Nothing) => Err(Error::input(
                "it has hidden layers, and does not say which activation follows them",
            )
            .help(
                "name `relu`, `tanh`, `sigmoid` or `none`, as in \
                 `learned(\"…\", activation = \"relu\")`",
            )
            .or("save it with that name as `activation` in its metadata")),
        }
    }

    /// Whether `function` is to see each position as its least image in `states`.
    fn joins_images(&self, function: &ValueFunction, states: &StateSpace) -> Result<bool> {
        let choices = [(LEAST_IMAGE, true), (NO_SYMMETRY, false)];
        let stated = match self.get("symmetry") {
            Some(word) => Some(choose("symmetry", word, &choices)?),
            None => None,
        };
        match function {
            ValueFunction::Network(_) => {
                Ok(stated.unwrap_or(network::has_our_layout(&self.tensors, &states.board)))
            }
            ValueFunction::Table(table) => table_joins_images(table, states, stated),
            ValueFunction::Genetic(_) | ValueFunction::Patterns(_) => Ok(stated.unwrap_or(true)),
        }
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

fn tensors_of(function: &ValueFunction, board: &Board) -> Tensors {
    match function {
        ValueFunction::Network(mlp) => network::write(mlp),
        ValueFunction::Table(values) => table::write(values, board),
        ValueFunction::Patterns(tables) => patterns::write(tables),
        ValueFunction::Genetic(weights) => {
            let tensor = Tensor::of_floats(&[weights.len()], weights);
            Tensors::from([(HOLE_WEIGHTS.to_string(), tensor)])
        }
    }
}
