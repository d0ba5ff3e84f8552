//! What a policy is built with beside its arguments: the problem, files and shared tables.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::bounds;
use crate::error::Result;
use crate::external::External;
use crate::game::Problem;
use crate::input::{self, quote};
use crate::learn::Model;
use crate::policy::{Purges, Shared};

/// Where policies find their files, and which they have used.
#[derive(Default)]
pub struct Sources {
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
}

pub struct Supplies<'a> {
    pub problem: &'a Problem,
    sources: &'a mut Sources,
    purges: HashMap<usize, Arc<Purges>>,
}

impl<'a> Supplies<'a> {
    pub fn new(problem: &'a Problem, sources: &'a mut Sources) -> Self {
        Self {
            problem,
            sources,
            purges: HashMap::new(),
        }
    }

    pub fn purges(&mut self, longest: usize) -> Arc<Purges> {
        Arc::clone(
            self.purges
                .entry(longest)
                .or_insert_with(|| Arc::new(Purges::new(self.problem.board(), longest))),
        )
    }

    pub fn model(&mut self, name: &str) -> Result<Shared> {
        let Sources {
            base,
            moved,
            models,
            model_paths,
            ..
        } = &mut *self.sources;
        if !models.contains_key(name) {
            let path = moved.get(name).cloned().unwrap_or_else(|| base.join(name));
            models.insert(
                name.to_string(),
                input::read_bytes(&path, bounds::DATA_BYTES)?,
            );
            model_paths.push(path);
        }
        let model = Model::from_bytes(&models[name], self.problem.board());
        Ok(Arc::new(model.map_err(|error| {
            error.context(format!("cannot play the model {}", quote(name)))
        })?))
    }

    pub fn program(&mut self, command: &str, timeout: Duration) -> Result<Shared> {
        let program = External::new(command, self.sources.workdir(), timeout)?;
        for (name, path) in program.files() {
            // A file too large to read is data, not the script.
            let bytes = input::read_bytes(&path, 64 * bounds::TEXT_BYTES).unwrap_or_default();
            self.sources
                .scripts
                .insert(name.to_string(), input::digest([&bytes[..]]));
        }
        Ok(Arc::new(program))
    }
}
