//! What a policy is built with beside its arguments: the problem, files and shared tables.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Sets;
use crate::bounds;
use crate::error::Result;
use crate::external::{External, Manners};
use crate::formula::Purges;
use crate::game::{Board, Problem};
use crate::input::{self, quote};
use crate::learn::{Activation, Claim, Model};
use crate::policy::{Cadence, Checked, Shared};

/// A file larger than this that a command names is data, not its script.
const SCRIPT_BYTES: u64 = 64 * bounds::TEXT_BYTES;

const WAY_OUT: &str = "say that it rolls its own dice, as in `external(\"…\", random = 1)`, \
                       and do without exact odds";

/// Where policies find their files and their sets of holes, and which files they have used.
#[derive(Clone, Default)]
pub struct Sources {
    pub sets: Sets,
    /// The folder that paths are relative to.
    pub base: PathBuf,
    /// Models that are to be read from another path than a policy gives.
    pub moved: HashMap<String, PathBuf>,
    /// The folder that programs run in, if it is not `base`.
    pub workdir: Option<PathBuf>,
    /// The bytes of each model, under the path that a policy gives.
    pub models: BTreeMap<String, Vec<u8>>,
    /// Where they were read from.
    pub model_paths: Vec<PathBuf>,
    /// A digest of each file that a program's command names.
    pub scripts: BTreeMap<String, String>,
    /// How far each command has been checked, by all the copies of its program.
    pub cadences: HashMap<String, Arc<Cadence>>,
}

impl Sources {
    pub fn workdir(&self) -> &Path {
        self.workdir.as_deref().unwrap_or(&self.base)
    }

    /// The bytes of the model that a policy calls `name`. Each file is read once.
    fn model_bytes(&mut self, name: &str) -> Result<&[u8]> {
        if !self.models.contains_key(name) {
            let path = match self.moved.get(name) {
                Some(path) => path.clone(),
                None => self.base.join(name),
            };
            let bytes = input::read_bytes(&path, bounds::DATA_BYTES)?;
            self.models.insert(name.to_string(), bytes);
            self.model_paths.push(path);
        }
        Ok(&self.models[name])
    }
}

/// What the catalog's rows can draw on as they build policies.
pub struct Context<'a> {
    pub problem: &'a Problem,
    sources: &'a mut Sources,
    /// By the length of the longest.
    purges: HashMap<usize, Arc<Purges>>,
}

impl<'a> Context<'a> {
    pub fn new(problem: &'a Problem, sources: &'a mut Sources) -> Self {
        Self {
            problem,
            sources,
            purges: HashMap::new(),
        }
    }

    pub fn board(&self) -> &Board {
        self.problem.board()
    }

    pub fn sets(&self) -> &Sets {
        &self.sources.sets
    }

    /// The board's purges of up to `longest` moves, which are found only once.
    pub fn purges(&mut self, longest: usize) -> Arc<Purges> {
        let board = self.problem.board();
        let entry = self.purges.entry(longest);
        Arc::clone(entry.or_insert_with(|| Arc::new(Purges::new(board, longest))))
    }

    /// `activation` is empty if the policy names none.
    pub fn model(&mut self, name: &str, activation: &str) -> Result<Shared> {
        let claim = if !activation.is_empty() {
            Claim::Stated(Activation::parse(activation)?)
        } else if self.sources.moved.contains_key(name) {
            Claim::Recorded
        } else {
            Claim::Nothing
        };
        let bytes = self.sources.model_bytes(name)?;
        let model = Model::from_bytes(bytes, self.problem.board(), claim)
            .map_err(|error| error.context(format!("cannot play the model {}", quote(name))))?;
        Ok(Arc::new(model))
    }

    pub fn program(&mut self, command: &str, manners: Manners) -> Result<Shared> {
        let program = External::new(command, self.sources.workdir(), manners)?;
        for (name, path) in program.files() {
            let bytes = input::read_bytes(&path, SCRIPT_BYTES).unwrap_or_default();
            let digest = input::digest([bytes.as_slice()]);
            self.sources.scripts.insert(name.to_string(), digest);
        }
        let name = format!("the program {}", quote(command));
        let cadence = self.sources.cadences.entry(command.into()).or_default();
        let checked = Checked::new(Arc::new(program), &name, WAY_OUT);
        Ok(Arc::new(checked.with_cadence(Arc::clone(cadence))))
    }
}
