//! Reading an experiment file. `docs/experiments.md` gives its keys.

use std::collections::HashMap;
use std::path::Path;

use peglab_engine::error::{Error, Result};
use peglab_engine::input::{self, Given};
use peglab_engine::spec::NamedSet;

use super::{Experiment, ExperimentFile};
use crate::plan::boards::{SHAPE_KEYS, read_boards};
use crate::plan::design::{Design, ListedPolicy, Paths};
use crate::plan::problems::Problems;
use crate::plan::puzzles::PuzzleSet;
use crate::plan::record::FORMAT;
use crate::settings::{Declaration, Entry, Options, Takes, TomlTable};
use crate::store::migrate::{has_one_position, was_free_for_sets};
use crate::tasks::Kind;

/// The keys that say what is played. Those of the kinds of job are declared with them.
const DESIGN_KEYS: [&str; 9] = [
    "title", "board", "start", "pegs", "puzzles", "goal", "notation", "sets", "policies",
];
/// Those that only a record needs.
pub(super) const RECORD_KEYS: [&str; 4] = ["format", "version", "models", "workdir"];

impl Experiment {
    /// The experiment in the file at `path`, or else the shipped one of that name.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// assert_eq!(results.table("summary")?.rows().count(), 15);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such file, or it is not an experiment.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(ExperimentFile::find(path.as_ref())?)
    }

    /// The experiment that the text of a file describes. Its paths start from the current folder.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::parse("start = 5\ngames = 0\nenumerate = true")?;
    /// let results = experiment.run(&Limits::default())?;
    /// assert_eq!(results.table("finishes")?.rows().count(), 15);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not an experiment.
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(ExperimentFile::from_text("experiment", text))
    }

    pub(crate) fn read(file: ExperimentFile) -> Result<Self> {
        let table = TomlTable::parse(file.source)?;
        let base = file.folder.unwrap_or_default();
        Self::of_table(&table, read_kind(&table)?, &base, &file.stem)
    }

    /// Its paths start from `base`, and a board without a name is called by the `stem` of its file.
    pub(super) fn of_table(table: &TomlTable, kind: Kind, base: &Path, stem: &str) -> Result<Self> {
        let format = read_format(table)?;
        check_keys(table, kind)?;
        let title = table.one("title")?.map(|given| given.parse(input::title));
        let design = Design {
            title: title.transpose()?,
            problems: read_problems(table, format, base, stem)?,
            sets: read_sets(table, format)?,
            policies: read_policies(table)?,
            paths: read_paths(table, base)?,
            allows_external: false,
        };
        Ok(Self {
            kind,
            design,
            options: read_options(table, kind)?,
        })
    }
}

/// The kinds that a table of their name asks for. An experiment without one is a run.
fn kinds_with_tables() -> impl Iterator<Item = Kind> {
    Kind::ALL.into_iter().filter(|&kind| kind != Kind::Run)
}

pub(super) fn read_kind(table: &TomlTable) -> Result<Kind> {
    let mut found = kinds_with_tables()
        .filter(|&kind| kind != Kind::Puzzles || set_of_puzzles(table).is_none())
        .filter_map(|kind| Some((kind, table.get(kind.name())?)));
    match (found.next(), found.next()) {
        (None, _) => Ok(Kind::Run),
        (Some((kind, _)), None) => Ok(kind),
        (Some((kind, _)), Some((_, other))) => Err(beside(other, kind.name())),
    }
}

fn beside(entry: &Entry, rival: &str) -> Error {
    entry.refuse(
        &format!("cannot stand beside `{rival}`"),
        "keep one of the two",
    )
}

/// The settings that may stand at the top of a file. Those of a run are known in any, so that their
/// refusal can say why.
fn settings_at_top(kind: Kind) -> impl Iterator<Item = Declaration> {
    let own = if kind == Kind::Run {
        Vec::new()
    } else {
        kind.keys()
    };
    Kind::Run.keys().into_iter().chain(own)
}

fn keys_at_top(kind: Kind) -> Vec<&'static str> {
    let mut keys = DESIGN_KEYS.to_vec();
    for key in settings_at_top(kind) {
        if !keys.contains(&key.name) {
            keys.push(key.name);
        }
    }
    let tables = kinds_with_tables().map(Kind::name);
    keys.extend(tables.filter(|name| !DESIGN_KEYS.contains(name)));
    keys.extend(RECORD_KEYS);
    keys
}

/// Whether `key` is a setting, such as one that has strayed below `[policies]`.
fn is_setting(key: &str) -> bool {
    keys_at_top(Kind::Run)
        .iter()
        .any(|known| input::fold(known) == input::fold(key))
}

fn read_format(table: &TomlTable) -> Result<u64> {
    let Some(given) = table.one("format")? else {
        return Ok(FORMAT);
    };
    let help = format!("this peglab reads format {FORMAT}; a later format needs a later peglab");
    given
        .parse(|text| input::count("format", text, 1..=FORMAT))
        .map_err(|error| error.help(help))
}

/// Refuses keys that are unknown, misplaced, or at odds with each other.
fn check_keys(table: &TomlTable, kind: Kind) -> Result<()> {
    if let Some(entry) = SHAPE_KEYS.iter().find_map(|key| table.get(key)) {
        let fix = format!(
            "give a board file as the board, or put the {} under `[board]`",
            input::fold(entry.key.text())
        );
        return Err(entry.refuse("belongs to a board", &fix));
    }
    table.allow(&keys_at_top(kind))?;
    let mut starts = ["start", "pegs"]
        .into_iter()
        .filter_map(|key| table.get(key))
        .chain(set_of_puzzles(table));
    match (starts.next(), starts.next()) {
        (Some(first), Some(second)) => Err(beside(second, &input::fold(first.key.text()))),
        _ => Ok(()),
    }
}

/// The key `puzzles`, unless it is the table of the job that makes them.
fn set_of_puzzles(table: &TomlTable) -> Option<&Entry> {
    table
        .get("puzzles")
        .filter(|entry| entry.as_table().is_none())
}

/// A setting in the table of its kind takes the place of one at the top.
fn read_options(table: &TomlTable, kind: Kind) -> Result<Options> {
    let mut options = Options::default();
    let mut read = |table: &TomlTable, key: Declaration| -> Result<()> {
        let values = match key.takes {
            Takes::List => table.list(key.name)?,
            Takes::One | Takes::YesOrNo => Vec::from_iter(table.one(key.name)?),
        };
        if !values.is_empty() {
            options.put(key.name, values);
        }
        Ok(())
    };
    for key in settings_at_top(kind) {
        read(table, key)?;
    }
    if let Some(entry) = table.get(kind.name()) {
        let own = entry.table()?;
        own.allow(&Vec::from_iter(kind.keys().iter().map(|key| key.name)))?;
        for key in kind.keys() {
            read(own, key)?;
        }
    }
    Ok(options)
}

fn read_problems(table: &TomlTable, format: u64, base: &Path, stem: &str) -> Result<Problems> {
    let boards = read_boards(table, base, stem)?;
    Ok(Problems {
        boards,
        starts: table.list_with_pairs("start")?,
        pegs: read_pegs(table, format)?,
        set: read_set(table, base)?,
        goal: table.get("goal").map(Entry::one_or_pair).transpose()?,
        notation: table.one("notation")?,
    })
}

fn read_set(table: &TomlTable, base: &Path) -> Result<Option<PuzzleSet>> {
    let Some(entry) = set_of_puzzles(table) else {
        return Ok(None);
    };
    let set = PuzzleSet::load(&entry.one()?, base)?;
    let is_record = table.get("version").is_some();
    Ok(Some(if is_record {
        set.in_standard_notation()
    } else {
        set
    }))
}

fn read_pegs(table: &TomlTable, format: u64) -> Result<Vec<Given>> {
    let Some(entry) = table.get("pegs") else {
        return Ok(Vec::new());
    };
    let items = entry.items()?;
    if has_one_position(format) && items.len() > 1 {
        return Ok(vec![one_position(entry)?]);
    }
    // A list of two is a pair of coordinates, unless another list shows that each is a position.
    let holes_or_texts: Result<Vec<Given>> = items.iter().map(Entry::one_or_pair).collect();
    holes_or_texts.or_else(|_| items.iter().map(one_position).collect())
}

/// The holes of a list, in one text.
fn one_position(list: &Entry) -> Result<Given> {
    let mut holes = Vec::new();
    for item in list.items()? {
        holes.push(item.one_or_pair()?.text().to_string());
    }
    Ok(Given::named("pegs", &holes.join(",")))
}

fn read_sets(table: &TomlTable, format: u64) -> Result<Vec<NamedSet>> {
    let Some(entry) = table.get("sets") else {
        return Ok(Vec::new());
    };
    let mut sets = Vec::new();
    for entry in entry.table()?.entries() {
        let name = entry.key.text();
        // In TOML every key after `[sets]` belongs to it, and a setting there would be lost unseen.
        // On a board, `top` is too natural a name to forbid.
        if is_setting(name) && input::fold(name) != "top" && !was_free_for_sets(name, format) {
            let fix = "move it above `[sets]`, or give the set another name";
            return Err(entry.refuse("is a setting, not a set", fix));
        }
        let items = entry.items()?;
        sets.push(NamedSet {
            name: entry.key.clone(),
            parts: items.iter().map(Entry::one).collect::<Result<_>>()?,
        });
    }
    Ok(sets)
}

fn read_policies(table: &TomlTable) -> Result<Vec<ListedPolicy>> {
    let Some(entry) = table.get("policies") else {
        return Ok(Vec::new());
    };
    let Some(labelled) = entry.as_table() else {
        let texts = table.list("policies")?;
        return Ok(texts.into_iter().map(ListedPolicy::unlabelled).collect());
    };
    if labelled.entries().is_empty() {
        let fix = "add a line such as random = \"random\"";
        return Err(entry.refuse("holds no policy", fix));
    }
    let mut policies = Vec::new();
    for entry in labelled.entries() {
        policies.push(ListedPolicy {
            may_be_setting: is_setting(entry.key.text()),
            ..ListedPolicy::labelled(entry.key.clone(), entry.one()?)
        });
    }
    Ok(policies)
}

fn read_paths(table: &TomlTable, base: &Path) -> Result<Paths> {
    let mut moved_models = HashMap::new();
    if let Some(models) = table.get("models") {
        for entry in models.table()?.entries() {
            let copy = base.join(entry.one()?.text());
            moved_models.insert(entry.key.text().to_string(), copy);
        }
    }
    Ok(Paths {
        base: base.into(),
        moved_models,
        workdir: table.one("workdir")?.map(|given| base.join(given.text())),
    })
}
