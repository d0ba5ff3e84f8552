//! Putting keys in place of an experiment's own, as flags do.

use peglab_engine::error::Result;
use peglab_engine::input::fold;
use peglab_engine::spec::NamedSet;

use super::file::{RECORD_KEYS, read_kind};
use super::{Experiment, ExperimentFile};
use crate::plan::design::Paths;
use crate::settings::TomlTable;
use crate::tasks::Kind;

/// The `experiment` with the keys in the text of another file. The table of a kind of job makes it
/// one of that kind.
pub fn overridden(mut experiment: Experiment, keys: &str) -> Result<Experiment> {
    let file = ExperimentFile::from_text("keywords", keys);
    let table = TomlTable::parse(file.source)?;
    if let Some(entry) = RECORD_KEYS.iter().find_map(|key| table.get(key)) {
        return Err(entry.refuse("belongs to a stored experiment", "leave it out"));
    }
    let kind = read_kind(&table)?;
    if kind != Kind::Run {
        experiment.kind = kind;
    }
    let later = Experiment::of_table(&table, experiment.kind, "".as_ref(), "experiment")?;

    if !later.design.policies.is_empty() || later.options.has("policy") {
        experiment = without_policies(experiment);
    }
    let design = &mut experiment.design;
    design.title = later.design.title.or(design.title.take());
    design.problems.override_with(later.design.problems);
    design.policies.extend(later.design.policies);
    let name_of = |set: &NamedSet| fold(set.name.text());
    let names: Vec<String> = later.design.sets.iter().map(name_of).collect();
    design.sets.retain(|set| !names.contains(&name_of(set)));
    design.sets.extend(later.design.sets);

    let declared = experiment.kind.keys();
    experiment.options.override_with(later.options, &declared);
    Ok(experiment)
}

/// The `experiment`, ready for other policies. Their paths will start from the current folder.
pub fn without_policies(mut experiment: Experiment) -> Experiment {
    experiment.design.policies.clear();
    experiment.design.paths = Paths::default();
    experiment
}
