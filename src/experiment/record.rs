//! The experiment as it was run: a file that runs it again, and what tells it from any other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::request::{EXACTNESS, Exactness, FORMAT, Request};
use crate::error::{Error, Result};
use crate::game::Problem;
use crate::input::{Given, digest, quote};

/// The name of the record in a results folder.
pub const RECORD: &str = "experiment.toml";

/// The first line of every record.
pub(super) const HEADER: &str =
    "# The experiment as it was run. Running this file gives the same results.";

/// The bytes of files, by name.
pub type Files = BTreeMap<String, Vec<u8>>;

/// What a request comes to, once it is checked and has its defaults.
pub struct Settled<'a> {
    pub problems: &'a [Problem],
    pub games: u64,
    pub seeds: &'a [u64],
    pub exact: Exactness,
    pub runs_program: bool,
}

pub struct Record {
    table: Table,
    models: BTreeMap<String, Vec<u8>>,
    model_paths: Vec<PathBuf>,
    /// Where its programs run, if it has any.
    workdir: Option<PathBuf>,
    pub identity: Identity,
}

/// Everything but the number of games that decides the results, by the name that a user knows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity(BTreeMap<String, String>);

impl Record {
    pub fn new(request: Request, settled: &Settled<'_>) -> Result<Self> {
        let (place, boards) = (&request.place, request.place.boards()?);
        let texts = |given: &[Given]| {
            given
                .iter()
                .map(|given| number_or_text(given.text()))
                .collect()
        };
        let exact = EXACTNESS
            .iter()
            .find(|(_, exact)| *exact == settled.exact)
            .map_or("", |found| found.0);
        let mut table = Table::new();
        let mut set = |key: &str, value: Option<Value>| {
            table.extend(value.map(|value| (key.to_string(), value)))
        };
        set("format", Some((FORMAT as i64).into()));
        set("version", Some(env!("CARGO_PKG_VERSION").into()));
        set("title", request.title.as_deref().map(Value::from));
        set(
            "board",
            one_or_list(boards.iter().map(|board| board.to_toml()).collect()),
        );
        set("start", one_or_list(texts(&place.starts)));
        set("pegs", one_or_list(texts(&place.pegs)));
        set("goal", one_or_list(texts(place.goal.as_slice())));
        set("games", Some((settled.games as i64).into()));
        set(
            "seed",
            one_or_list(
                runs(settled.seeds)
                    .iter()
                    .map(|run| number_or_text(run))
                    .collect(),
            ),
        );
        set("exact", request.train.is_none().then(|| exact.into()));
        set("enumerate", request.enumerate.then(|| true.into()));
        set("explain", request.explain.then(|| true.into()));
        set("policies", policies(&request.policies));
        let train = request.train.iter().flat_map(|settings| settings.lines());
        let train: Table = train
            .map(|(key, value)| Ok((key.to_string(), value.parse().map_err(Error::failed)?)))
            .collect::<Result<_>>()?;
        set("train", request.train.is_some().then(|| train.into()));

        let sources = request.sources;
        let cells = |column: usize| {
            settled
                .problems
                .iter()
                .map(|problem| {
                    if column == 1 {
                        problem.key().start
                    } else {
                        problem.key().goal
                    }
                })
                .collect::<Vec<_>>()
                .join(", ")
        };
        let mut identity = BTreeMap::from([
            ("the start".to_string(), cells(1)),
            ("the goal".to_string(), cells(2)),
        ]);
        for key in ["title", "seed", "exact", "enumerate", "explain", "policies"] {
            identity.extend(
                table
                    .get(key)
                    .map(|value| (format!("`{key}`"), plain(value))),
            );
        }
        identity.insert(
            "the board".to_string(),
            boards
                .iter()
                .map(|given| given.board.name())
                .collect::<Vec<_>>()
                .join(", "),
        );
        for given in boards.iter().filter(|given| given.drawn.is_some()) {
            identity.insert(
                format!("the drawing of the board `{}`", given.board.name()),
                plain(&given.to_toml()),
            );
        }
        identity.extend(sources.models.iter().map(|(name, bytes)| {
            (
                format!("the content of the model `{name}`"),
                digest([&bytes[..]]),
            )
        }));
        identity.extend(
            sources
                .scripts
                .iter()
                .map(|(name, digest)| (format!("the content of `{name}`"), digest.clone())),
        );
        let workdir = settled
            .runs_program
            .then(|| sources.workdir().to_path_buf());
        Ok(Self {
            table,
            models: sources.models,
            model_paths: sources.model_paths,
            workdir,
            identity: Identity(identity),
        })
    }

    /// Where its models were read from.
    pub fn model_paths(&self) -> &[PathBuf] {
        &self.model_paths
    }

    /// The record and its models, as they are to stand in the folder `out`.
    pub fn files(&self, out: &Path) -> Files {
        let (mut table, mut files, mut moved) = (self.table.clone(), Files::new(), Table::new());
        for (index, (name, bytes)) in self.models.iter().enumerate() {
            let copy = format!("learned-{}.safetensors", index + 1);
            moved.insert(name.clone(), copy.as_str().into());
            files.insert(copy, bytes.clone());
        }
        table.extend((!moved.is_empty()).then(|| ("models".to_string(), moved.into())));
        if let Some(workdir) = &self.workdir {
            let real = |path: &Path| {
                path.join(".")
                    .canonicalize()
                    .or_else(|_| std::path::absolute(path))
                    .unwrap_or_else(|_| path.into())
            };
            let path =
                pathdiff::diff_paths(real(workdir), real(out)).unwrap_or_else(|| real(workdir));
            table.insert(
                "workdir".to_string(),
                path.to_string_lossy().as_ref().into(),
            );
        }
        files.insert(RECORD.to_string(), format!("{HEADER}\n{table}").into());
        files
    }
}

impl Identity {
    /// What differs from `earlier`, in words; `None` if nothing does.
    pub fn difference(&self, earlier: &Self) -> Option<String> {
        let mut keys: Vec<&String> = self.0.keys().chain(earlier.0.keys()).collect();
        keys.sort();
        keys.dedup();
        let show =
            |value: Option<&String>| value.map_or("not set".to_string(), |value| quote(value));
        let changes = keys
            .into_iter()
            .filter(|&key| self.0.get(key) != earlier.0.get(key))
            .map(|key| {
                if key.contains(" of ") {
                    format!("{key} differs")
                } else {
                    format!(
                        "{key} was {} and is now {}",
                        show(earlier.0.get(key)),
                        show(self.0.get(key))
                    )
                }
            });
        Some(changes.collect::<Vec<_>>().join("; ")).filter(|changes| !changes.is_empty())
    }
}

/// A value as text that no change in the TOML library can alter, since checkpoints hold it.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        Value::Table(table) => table
            .iter()
            .map(|(key, value)| format!("{key} = {}", plain(value)))
            .collect::<Vec<_>>()
            .join(", "),
        other => other.to_string(),
    }
}

fn policies(policies: &[(Option<Given>, Given)]) -> Option<Value> {
    let labelled = policies
        .iter()
        .map(|(label, policy)| Some((label.as_ref()?.text().to_string(), policy.text().into())));
    let plain = || {
        policies
            .iter()
            .map(|(_, policy)| policy.text())
            .collect::<Vec<_>>()
            .into()
    };
    (!policies.is_empty()).then(|| {
        labelled
            .collect::<Option<Table>>()
            .map_or_else(plain, Value::Table)
    })
}

fn number_or_text(text: &str) -> Value {
    text.parse().map_or_else(|_| text.into(), Value::Integer)
}

fn one_or_list(mut values: Vec<Value>) -> Option<Value> {
    if values.len() > 1 {
        Some(values.into())
    } else {
        values.pop()
    }
}

/// The numbers, with each run of three or more as a range: `1..4`, `7`.
pub(super) fn runs(numbers: &[u64]) -> Vec<String> {
    let write = |run: &[u64]| match run {
        [first, _, .., last] => vec![format!("{first}..{last}")],
        _ => run.iter().map(u64::to_string).collect(),
    };
    numbers
        .chunk_by(|a, b| a.checked_add(1) == Some(*b))
        .flat_map(write)
        .collect()
}
