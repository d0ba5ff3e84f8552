//! Reading an experiment file. `docs/experiments.md` gives its keys.

use std::collections::HashMap;
use std::path::Path;

use peglab_engine::error::Result;
use peglab_engine::input::{self, Entry, Given, TomlTable};
use peglab_engine::learn::Settings;
use peglab_engine::spec::NamedSet;
use peglab_engine::stats::Precision;
use peglab_engine::tune;

use super::definition::{Overridable, Paths};
use super::{
    Exactness, Experiment, ExperimentFile, ListedPolicy, parse_games, parse_saved_games, parse_top,
};
use crate::plan::boards::read_boards;
use crate::plan::problems::Problems;
use crate::settings::seeds::parse_seeds;
use crate::tasks::estimate::results::Estimation;

/// The format of the experiment files that this program writes, and the latest that it reads.
/// In format 1, all the lists under `pegs` are one position.
pub const FORMAT: u64 = 2;

const KEYS: &[&str] = &[
    "title",
    "board",
    "start",
    "pegs",
    "goal",
    "notation",
    "games",
    "precision",
    "seed",
    "exact",
    "enumerate",
    "wins_only",
    "explain",
    "save_games",
    "top",
    "sets",
    "policies",
    "train",
    "tune",
    "estimate",
    "format",
    "version",
    "models",
    "workdir",
];

/// Pairs of keys of which a file may have only one.
const RIVAL_KEYS: [(&str, &str); 6] = [
    ("start", "pegs"),
    ("policies", "train"),
    ("policies", "tune"),
    ("train", "tune"),
    ("train", "estimate"),
    ("tune", "estimate"),
];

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
        let format = read_format(&table)?;
        check_keys(&table)?;
        let base = file.folder.unwrap_or_default();
        let train = table.get("train").map(Entry::table).transpose()?;
        let tune = table.get("tune").map(Entry::table).transpose()?;
        let estimate = table.get("estimate").map(Entry::table).transpose()?;
        let table_of_precision = match estimate {
            Some(inner) if inner.get("precision").is_some() => inner,
            _ => &table,
        };
        let table_of_games = match train.or(tune) {
            Some(inner) if inner.get("games").is_some() => inner,
            _ => &table,
        };
        Ok(Self {
            title: read_value(&table, "title", input::title)?.transpose()?,
            problems: read_problems(&table, format, &base, &file.stem)?,
            games: read_value(table_of_games, "games", parse_games)?,
            precision: read_value(table_of_precision, "precision", Precision::parse)?,
            seeds: read_seeds(&table)?,
            exact: read_value(&table, "exact", Exactness::parse)?,
            enumerate: table.is_on("enumerate")?,
            wins_only: table.is_on("wins_only")?,
            explain: table.is_on("explain")?,
            saved_games: read_value(&table, "save_games", parse_saved_games)?,
            top: read_value(&table, "top", parse_top)?,
            sets: read_sets(&table)?,
            policies: read_policies(&table)?,
            train: train.map(Settings::read).transpose()?,
            tune: tune.map(tune::Settings::read).transpose()?,
            estimate: estimate.map(Estimation::read).transpose()?,
            paths: read_paths(&table, &base)?,
            allows_external: false,
        })
    }
}

/// Whether `key` is a setting, such as one that has strayed below `[policies]`.
pub fn is_setting(key: &str) -> bool {
    KEYS.iter()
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
fn check_keys(table: &TomlTable) -> Result<()> {
    if let Some(entry) = table.get("drawing") {
        let fix = "give a board file as the board, or put the drawing under `[board]`";
        return Err(entry.refuse("belongs to a board", fix));
    }
    table.allow(KEYS)?;
    for (one, other) in RIVAL_KEYS {
        if let Some(entry) = table.get(one).and(table.get(other)) {
            let why = format!("cannot stand beside `{one}`");
            return Err(entry.refuse(&why, "keep one of the two"));
        }
    }
    let mut commands = ["train", "tune"].into_iter();
    if let Some(command) = commands.find(|key| table.get(key).is_some()) {
        for key in [
            "enumerate",
            "wins_only",
            "explain",
            "exact",
            "precision",
            "save_games",
            "top",
        ] {
            if let Some(entry) = table.get(key)
                && !has_default_value(table, key)
            {
                let fix = "move it to an experiment for `run`";
                return Err(entry.refuse(&format!("cannot stand beside `{command}`"), fix));
            }
        }
    }
    Ok(())
}

/// Whether `key` is off or `auto`, as the template leaves it.
fn has_default_value(table: &TomlTable, key: &str) -> bool {
    let is_off = matches!(table.is_on(key), Ok(false));
    let is_auto = matches!(table.one(key), Ok(Some(given)) if input::fold(given.text()) == "auto");
    is_off || is_auto
}

fn read_value<T>(
    table: &TomlTable,
    key: &str,
    parse: fn(&str) -> Result<T>,
) -> Result<Option<Overridable<T>>> {
    Ok(table.one(key)?.map(|given| given.parse(parse)))
}

fn read_seeds(table: &TomlTable) -> Result<Option<Overridable<Vec<u64>>>> {
    let given = table.list("seed")?;
    if given.is_empty() {
        return Ok(None);
    }
    Ok(Some(parse_seeds(&given)))
}

fn read_problems(table: &TomlTable, format: u64, base: &Path, stem: &str) -> Result<Problems> {
    let boards = read_boards(table, base, stem)?;
    Ok(Problems {
        boards,
        starts: table.list_with_pairs("start")?,
        pegs: read_pegs(table, format)?,
        goal: table.get("goal").map(Entry::one_or_pair).transpose()?,
        notation: table.one("notation")?,
    })
}

fn read_pegs(table: &TomlTable, format: u64) -> Result<Vec<Given>> {
    let Some(entry) = table.get("pegs") else {
        return Ok(Vec::new());
    };
    let items = entry.items()?;
    if format == 1 && items.len() > 1 {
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

fn read_sets(table: &TomlTable) -> Result<Vec<NamedSet>> {
    let Some(entry) = table.get("sets") else {
        return Ok(Vec::new());
    };
    let mut sets = Vec::new();
    for entry in entry.table()?.entries() {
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
            label: Some(entry.key.clone()),
            text: entry.one()?,
            own: None,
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
