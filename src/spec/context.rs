//! What a policy is built with beside its arguments: the problem, files and shared tables.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Sets;
use crate::bounds;
use crate::error::Result;
use crate::external::External;
use crate::game::Problem;
use crate::input::{self, quote};
use crate::learn::Model;
use crate::policy::{Purges, Shared};

/// A file larger than this that a command names is data, not its script.
const SCRIPT_BYTES: u64 = 64 * bounds::TEXT_BYTES;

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

    pub fn sets(&self) -> &Sets {
        &self.sources.sets
    }

    /// The board's purges of up to `longest` moves, which are found only once.
    pub fn purges(&mut self, longest: usize) -> Arc<Purges> {
        let board = self.problem.board();
        let entry = self.purges.entry(longest);
        Arc::clone(entry.or_insert_with(|| Arc::new(Purges::new(board, longest))))
    }

    pub fn model(&mut self, name: &str) -> Result<Shared> {
        let bytes = self.sources.model_bytes(name)?;
        let model = Model::from_bytes(bytes, self.problem.board())
            .map_err(|error| error.context(format!("cannot play the model {}", quote(name))))?;
        Ok(Arc::new(model))
    }

    pub fn program(
        &mut self,
        command: &str,
        timeout: Duration,
        uses_last_move: bool,
    ) -> Result<Shared> {
        let program = External::new(command, self.sources.workdir(), timeout, uses_last_move)?;
        for (name, path) in program.files() {
            let bytes = input::read_bytes(&path, SCRIPT_BYTES).unwrap_or_default();
            let digest = input::digest([bytes.as_slice()]);
            self.sources.scripts.insert(name.to_string(), digest);
        }
        Ok(Arc::new(program))
    }
}
