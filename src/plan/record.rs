//! The experiment as it was run: a file, and copies of its models, that run it again.

use std::fs;
use std::path::{Path, PathBuf};

use peglab_engine::input::Given;
use toml::{Table, Value};

use super::Plan;
use super::boards::GivenBoard;
use super::puzzles::write_rows;
use crate::settings::{number_or_text, one_or_list};
pub use crate::table::Files;

/// The format of the experiment files that this program writes, and the latest that it reads.
pub const FORMAT: u64 = 2;

/// The name of the record in a results folder.
pub const RECORD: &str = "experiment.toml";

/// The first line of every record.
pub const RECORD_HEADER: &str =
    "# The experiment as it was run. Running this file gives the same results.";

pub struct Record<'a> {
    plan: &'a Plan,
}

impl<'a> Record<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        Self { plan }
    }

    /// Where its models were read from.
    pub fn model_paths(&self) -> Vec<PathBuf> {
        self.plan.sources().model_paths.clone()
    }

    /// The record and its models, as they are to stand in the folder `out`.
    pub fn files(&self, out: &Path) -> Files {
        self.files_with(|workdir| relative_path(workdir, out))
    }

    /// The same, for a folder that is not known yet.
    pub fn files_for_any_folder(&self) -> Files {
        self.files_with(resolved)
    }

    fn files_with(&self, way_to: impl FnOnce(&Path) -> PathBuf) -> Files {
        let mut table = self.settings();
        let mut files = Files::new();
        let mut copies = Table::new();
        let sources = self.plan.sources();
        for (index, (name, bytes)) in sources.models.iter().enumerate() {
            let copy = format!("learned-{}.safetensors", index + 1);
            copies.insert(name.clone(), copy.as_str().into());
            files.insert(copy, bytes.clone());
        }
        if !copies.is_empty() {
            set(&mut table, "models", copies);
        }
        if self.plan.runs_program() {
            let workdir = way_to(sources.workdir());
            set(&mut table, "workdir", workdir.to_string_lossy().as_ref());
        }
        let text = format!("{RECORD_HEADER}\n{table}");
        files.insert(RECORD.to_string(), text.into_bytes());
        files
    }

    /// Whether `folder` holds this record and its models, as any release wrote them.
    pub fn is_in(&self, folder: &Path) -> bool {
        self.files(folder).iter().all(|(name, bytes)| {
            let Ok(found) = fs::read(folder.join(name)) else {
                return false;
            };
            if name == RECORD {
                without_version(&found) == without_version(bytes)
            } else {
                found == *bytes
            }
        })
    }

    /// The keys that do not depend on where the record stands.
    fn settings(&self) -> Table {
        let plan = self.plan;
        let mut table = Table::new();
        set(&mut table, "format", FORMAT as i64);
        set(&mut table, "version", env!("CARGO_PKG_VERSION"));
        if let Some(title) = &plan.title {
            set(&mut table, "title", title.as_str());
        }
        self.set_problems(&mut table);
        if !plan.design.sets.is_empty() {
            set(&mut table, "sets", self.sets());
        }
        table.extend(plan.task.stored());
        if !plan.design.policies.is_empty() {
            set(&mut table, "policies", self.policies());
        }
        table
    }

    fn set_problems(&self, table: &mut Table) {
        let boards = self.plan.boards.iter().map(GivenBoard::to_toml);
        set_list(table, "board", boards);
        let problems = &self.plan.design.problems;
        set_list(table, "start", problems.starts.iter().map(as_given));
        set_list(table, "pegs", problems.pegs.iter().map(as_given));
        if self.plan.is_of_set() {
            let cases = self.plan.cases.iter();
            let rows = write_rows(cases.map(|case| (&case.problem, case.grade)));
            set(table, "puzzles", rows);
        } else {
            set_list(table, "goal", problems.goal.iter().map(as_given));
        }
        set_list(table, "notation", problems.notation.iter().map(as_given));
    }

    fn sets(&self) -> Table {
        let mut table = Table::new();
        for named in &self.plan.design.sets {
            set(&mut table, named.name.text(), named.text());
        }
        table
    }

    /// A plain list, or a table if any policy has a label.
    fn policies(&self) -> Value {
        let listed = &self.plan.design.policies;
        let texts = listed.iter().map(|policy| Value::from(policy.text.text()));
        if listed.iter().all(|policy| policy.label.is_none()) {
            return Value::Array(texts.collect());
        }
        let labels = self.plan.labels().map(str::to_string);
        Value::Table(labels.zip(texts).collect())
    }
}

/// The lines of a record but its `format` and `version`. Later ones that look alike may be labels of
/// policies.
fn without_version(record: &[u8]) -> Vec<&[u8]> {
    let mut lines: Vec<&[u8]> = record.split(|&byte| byte == b'\n').collect();
    for key in ["format = ", "version = "] {
        let found = lines
            .iter()
            .position(|line| line.starts_with(key.as_bytes()));
        if let Some(index) = found {
            lines.remove(index);
        }
    }
    lines
}

fn set(table: &mut Table, key: &str, value: impl Into<Value>) {
    table.insert(key.to_string(), value.into());
}

/// Sets `key` to a list, to its only value, or not at all.
fn set_list(table: &mut Table, key: &str, values: impl Iterator<Item = Value>) {
    let values: Vec<Value> = values.collect();
    if !values.is_empty() {
        set(table, key, one_or_list(values));
    }
}

fn as_given(given: &Given) -> Value {
    number_or_text(given.text())
}

/// The way to `target` from the folder `base`, which need not exist yet.
fn relative_path(target: &Path, base: &Path) -> PathBuf {
    let target = resolved(target);
    pathdiff::diff_paths(&target, resolved(base)).unwrap_or(target)
}

fn resolved(path: &Path) -> PathBuf {
    // The empty path is the current folder only once something is joined to it.
    path.join(".")
        .canonicalize()
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_else(|_| path.into())
}
