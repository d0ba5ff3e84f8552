//! What a job found.

use peglab_engine::error::Error;

use crate::render::{Document, Sheets, TrainedModel};
use crate::table::Tables;

#[derive(Default)]
pub struct Findings {
    pub(super) tables: Tables,
    /// Those of a training.
    pub(super) models: Vec<TrainedModel>,
    /// Those of a set of puzzles.
    pub(super) sheets: Sheets,
    /// The results in words.
    pub document: Document,
    /// Reasons to distrust them.
    pub warnings: Vec<String>,
    pub outcome: Outcome,
}

/// How findings stand to what was asked for.
#[derive(Default)]
pub enum Outcome {
    #[default]
    Done,
    /// They stand, but are less. A warning says how.
    FellShort,
    /// They are of only a part of the work, and so must not replace earlier results. The rest was
    /// stopped, or failed with these errors.
    Partial(Vec<Error>),
    /// They cannot stand. They are written all the same, as evidence.
    Contradicted(Error),
}

impl Outcome {
    /// The parts of the work that failed, and are left out.
    pub fn failures(&self) -> &[Error] {
        match self {
            Self::Partial(failures) => failures,
            Self::Done | Self::FellShort | Self::Contradicted(_) => &[],
        }
    }
}

/// The name that a file has while it may not take its own.
pub fn interrupted_name(name: &str) -> String {
    name.replace('.', "-interrupted.")
}
