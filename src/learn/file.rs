//! A model as a safetensors file. `docs/files.md` gives the format.

use std::collections::BTreeMap;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::net::{Floats, Net};
use super::{Learned, LearnerKind, Model, View};
use crate::error::{Error, Result};
use crate::game::{Board, Position};
use crate::input::{digest, quote};

const FORMAT: &str = "1";

/// By name: the type, the shape and the bytes.
type Tensors = BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>;
type Metadata = BTreeMap<String, String>;

impl Model {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (board, tensors) = (&self.view.board, tensors_of(&self.learned));
        let mut metadata: Metadata = [
            ("format", FORMAT.to_string()),
            ("learner", self.kind().name().to_string()),
            ("board", board.name().to_string()),
            ("lattice", board.lattice().name().to_string()),
            ("drawing", board.draw(board.holes().collect())),
            (
                "goal",
                self.view
                    .goal
                    .map_or("any".to_string(), |hole| hole.to_string()),
            ),
        ]
        .map(|(key, value)| (key.to_string(), value))
        .into();
        metadata.insert("checksum".to_string(), checksum(&metadata, &tensors));
        serialize(&tensors, metadata)
            .map_err(|cause| Error::failed(format!("cannot save the model: {cause}")))
    }

    /// The model in a file, which must be for a board of the shape of `board`.
    pub fn from_bytes(bytes: &[u8], board: &Board) -> Result<Self> {
        let damaged = |why: &str| {
            Error::input(format!("it is damaged, or is not a peglab model: {why}"))
                .help("give a file that `peglab train` wrote")
        };
        let (tensors, mut metadata) =
            deserialize(bytes).map_err(|cause| damaged(&cause.to_string()))?;
        let stated = metadata.remove("checksum");
        let field = |key: &str| {
            metadata
                .get(key)
                .map(String::as_str)
                .ok_or_else(|| damaged(&format!("it has no `{key}`")))
        };
        if field("format")? != FORMAT {
            return Err(Error::input(format!(
                "it has format {}, and this peglab reads format {FORMAT}",
                quote(field("format")?)
            ))
            .help("open it with the peglab that wrote it, or a later one"));
        }
        if stated != Some(checksum(&metadata, &tensors)) {
            return Err(damaged("its checksum is wrong"));
        }
        let (own, _) = Board::from_drawing(field("board")?, field("lattice")?, field("drawing")?)
            .map_err(|_| damaged("its board cannot be read"))?;
        if !own.has_shape_of(board) {
            return Err(Error::input(format!(
                "it was trained on the board {}, whose shape is not that of {}",
                quote(own.name()),
                board.name()
            ))
            .help("play it on its own board, or train a model on this one"));
        }
        let goal = Some(field("goal")?)
            .filter(|&goal| goal != "any")
            .map(|goal| board.hole(goal))
            .transpose()?;
        let learned = learned_from(
            LearnerKind::parse(field("learner")?)?,
            &tensors,
            board.size(),
        );
        Ok(Self {
            view: View::new(board, goal)?,
            learned: learned.ok_or_else(|| damaged("its tensors do not fit its learner"))?,
        })
    }
}

fn tensors_of(learned: &Learned) -> Tensors {
    let floats = |shape: Vec<usize>, values: &[f32]| {
        (
            Dtype::F32,
            shape,
            values
                .iter()
                .flat_map(|value| value.to_le_bytes())
                .collect(),
        )
    };
    match learned {
        Learned::Genetic(weights) => {
            [("weights".to_string(), floats(vec![weights.len()], weights))].into()
        }
        Learned::Table(table) => {
            let sorted: BTreeMap<Position, f32> = table
                .iter()
                .map(|(&position, &value)| (position, value))
                .collect();
            let positions = sorted
                .keys()
                .flat_map(|position| position.bits().to_le_bytes())
                .collect();
            let values: Vec<f32> = sorted.into_values().collect();
            let positions = (Dtype::U64, vec![values.len()], positions);
            [
                ("positions".to_string(), positions),
                ("values".to_string(), floats(vec![values.len()], &values)),
            ]
            .into()
        }
        Learned::Network(net) => {
            let (mut tensors, mut rest) = (Tensors::new(), &net.parameters[..]);
            for (layer, pair) in net.widths.windows(2).enumerate() {
                for (part, shape) in [("weight", pair), ("bias", &pair[1..])] {
                    let (values, others) = rest.split_at(shape.iter().product());
                    tensors.insert(
                        format!("layer{layer}.{part}"),
                        floats(shape.to_vec(), values),
                    );
                    rest = others;
                }
            }
            tensors
        }
    }
}

fn learned_from(kind: LearnerKind, tensors: &Tensors, holes: usize) -> Option<Learned> {
    let floats = |name: &str, wanted: &[usize]| {
        let (_, _, bytes) = tensors
            .get(name)
            .filter(|(kind, shape, _)| *kind == Dtype::F32 && shape == wanted)?;
        let values: Vec<f32> = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&value| f32::from_le_bytes(value))
            .collect();
        values
            .iter()
            .all(|value| value.is_finite())
            .then_some(values)
    };
    match kind {
        LearnerKind::Genetic => floats("weights", &[holes]).map(Learned::Genetic),
        LearnerKind::Table => {
            let (_, shape, bytes) = tensors
                .get("positions")
                .filter(|tensor| tensor.0 == Dtype::U64)?;
            let positions = bytes
                .as_chunks()
                .0
                .iter()
                .map(|&position| Position::from_bits(u64::from_le_bytes(position)));
            Some(Learned::Table(
                positions.zip(floats("values", shape)?).collect(),
            ))
        }
        LearnerKind::Network => {
            let mut net = Net {
                widths: vec![holes],
                parameters: Floats::new(64),
            };
            for layer in 0..tensors.len() / 2 {
                let width = *tensors.get(&format!("layer{layer}.bias"))?.1.first()?;
                net.parameters.extend_from_slice(&floats(
                    &format!("layer{layer}.weight"),
                    &[net.widths[layer], width],
                )?);
                net.parameters
                    .extend_from_slice(&floats(&format!("layer{layer}.bias"), &[width])?);
                net.widths.push(width);
            }
            (net.widths.len() > 1 && net.widths.last() == Some(&1)).then_some(Learned::Network(net))
        }
    }
}

fn checksum(metadata: &Metadata, tensors: &Tensors) -> String {
    let texts = metadata
        .iter()
        .flat_map(|(key, value)| [key.as_bytes(), b"=", value.as_bytes(), b"\n"]);
    digest(texts.chain(tensors.values().map(|tensor| &tensor.2[..])))
}

fn serialize(tensors: &Tensors, metadata: Metadata) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let views = tensors.iter().map(|(name, (kind, shape, bytes))| {
        TensorView::new(*kind, shape.clone(), bytes).map(|view| (name, view))
    });
    let mut bytes = safetensors::serialize(
        views.collect::<Result<Vec<_>, _>>()?,
        Some(metadata.into_iter().collect()),
    )?;
    // The library writes metadata in a random order. Sorted, the same model is the same file.
    let (length, _) = SafeTensors::read_metadata(&bytes)?;
    let mut header: serde_json::Value = serde_json::from_slice(&bytes[8..8 + length])?;
    header.sort_all_objects();
    let header = header.to_string();
    bytes[8..8 + header.len()].copy_from_slice(header.as_bytes());
    Ok(bytes)
}

fn deserialize(bytes: &[u8]) -> Result<(Tensors, Metadata), safetensors::SafeTensorError> {
    let metadata = SafeTensors::read_metadata(bytes)?
        .1
        .metadata()
        .clone()
        .unwrap_or_default();
    let file = SafeTensors::deserialize(bytes)?;
    let tensors = file.iter().map(|(name, view)| {
        (
            name.to_string(),
            (view.dtype(), view.shape().to_vec(), view.data().to_vec()),
        )
    });
    Ok((tensors.collect(), metadata.into_iter().collect()))
}
