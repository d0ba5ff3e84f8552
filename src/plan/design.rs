//! The problems and policies of an experiment, as its author gives them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use peglab_engine::input::Given;
use peglab_engine::policy::Policy;
use peglab_engine::spec::NamedSet;

use super::problems::Problems;

/// All of an experiment but the kind of job and its settings.
#[derive(Clone, Default)]
pub struct Design {
    pub title: Option<String>,
    pub problems: Problems,
    pub sets: Vec<NamedSet>,
    pub policies: Vec<ListedPolicy>,
    pub paths: Paths,
    /// Whether the policies may run other programs.
    pub allows_external: bool,
}

/// One policy of an experiment, which may be a sweep.
#[derive(Clone)]
pub struct ListedPolicy {
    pub label: Option<Given>,
    pub text: Given,
    /// The caller's own policy, for which `text` only stands in.
    pub own: Option<Arc<dyn Policy>>,
    /// Whether its label is the key of a setting, which may have strayed below `[policies]`.
    pub may_be_setting: bool,
}

/// Where the policies find their files.
#[derive(Clone, Default)]
pub struct Paths {
    /// The folder that paths are relative to.
    pub base: PathBuf,
    /// Models that are to be read from another path than a policy gives.
    pub moved_models: HashMap<String, PathBuf>,
    /// The folder that programs run in, if it is not `base`.
    pub workdir: Option<PathBuf>,
}

impl Design {
    /// Puts policies that the user typed in place of a file's.
    pub fn replace_policies(&mut self, texts: Vec<Given>) {
        self.policies = texts.into_iter().map(ListedPolicy::unlabelled).collect();
        self.trust_typed_policies();
    }

    /// The paths of a policy that the user typed start from the current folder, and it needs no
    /// leave to run a program.
    pub fn trust_typed_policies(&mut self) {
        self.paths = Paths::default();
        self.allows_external = true;
    }
}

impl ListedPolicy {
    /// The name that stands in for a policy of the caller's own.
    pub const OWN: &str = "own";

    pub fn unlabelled(text: Given) -> Self {
        Self {
            label: None,
            text,
            own: None,
            may_be_setting: false,
        }
    }

    pub fn labelled(label: Given, text: Given) -> Self {
        Self {
            label: Some(label),
            ..Self::unlabelled(text)
        }
    }
}
