//! Filling an experiment from flags.

use std::path::{Path, PathBuf};

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result, Source};
use peglab_engine::input::{self, Given};
use peglab_engine::limits::Limits;

use super::args::{Design, Policies, Problem, Skips, Work};
use crate::experiment::{Experiment, ExperimentFile};
use crate::plan::boards::{GivenBoard, load_board, read_board_text};
use crate::plan::problems::Problems;
use crate::plan::puzzles::PuzzleSet;
use crate::store::output::Output;
use crate::tasks::Kind;

/// An experiment, and where its results go unless the user says otherwise.
pub struct Chosen {
    pub experiment: Experiment,
    pub usual_folder: PathBuf,
}

/// The values of a flag that may be given several times.
pub fn each_value(flag: &str, values: &[String]) -> Vec<Given> {
    values
        .iter()
        .map(|value| Given::named(flag, value))
        .collect()
}

/// The value of a flag, read by `parse`, if the flag was given.
pub fn parse_flag<T>(
    flag: &str,
    value: &Option<String>,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    match value {
        Some(value) => Given::named(flag, value).parse(parse).map(Some),
        None => Ok(None),
    }
}

/// The board that an argument names, where `-` is standard input.
pub fn board_of(argument: &Given) -> Result<GivenBoard> {
    if argument.text() != "-" {
        return load_board(argument, Path::new(""));
    }
    let name = "standard input".to_string();
    let text = input::read_stream(std::io::stdin(), &name, bounds::TEXT_BYTES)?;
    read_board_text(Source { name, text }, "drawing")
}

impl Problem {
    pub fn reads_standard_input(&self) -> bool {
        self.board.iter().any(|board| board == "-")
    }

    pub fn problems(&self) -> Result<Problems> {
        if self.board.iter().filter(|board| *board == "-").count() > 1 {
            return Err(Error::input("standard input holds only one board")
                .help("give `--board -` once, and the other boards as files"));
        }
        let mut boards = Vec::new();
        for board in each_value("--board", &self.board) {
            boards.push(board_of(&board)?);
        }
        let file = each_value("--puzzles", self.puzzles.as_slice()).pop();
        let set = file.map(|file| PuzzleSet::load(&file, Path::new("")));
        Ok(Problems {
            set: set.transpose()?,
            boards,
            starts: each_value("--start", &self.start),
            pegs: each_value("--pegs", &self.pegs),
            goal: each_value("--goal", self.goal.as_slice()).pop(),
            notation: each_value("--notation", self.notation.as_slice()).pop(),
        })
    }

    /// The default experiment of a `command`, or else the one at `path`, on this problem. It must be
    /// of one of these `kinds`.
    pub fn experiment(
        &self,
        path: Option<&Path>,
        command: &str,
        kinds: &[Kind],
        limits: &Limits,
    ) -> Result<Chosen> {
        let mut chosen = match path {
            Some(path) => load(path, kinds, limits)?,
            None => Chosen {
                experiment: Experiment {
                    kind: kinds[0],
                    ..Experiment::default()
                },
                usual_folder: Path::new("results").join("scratch").join(command),
            },
        };
        chosen
            .experiment
            .design
            .problems
            .override_with(self.problems()?);
        chosen.experiment.give_notices(limits);
        Ok(chosen)
    }
}

fn load(path: &Path, kinds: &[Kind], limits: &Limits) -> Result<Chosen> {
    let file = ExperimentFile::find(path)?;
    let stem = &file.stem;
    if file.folder.is_none() {
        limits.progress.notice(format!(
            "using the built-in experiment `{stem}`; \
             `peglab init FILE --from {stem}` makes a copy to edit"
        ));
    }
    let usual_folder = Path::new("results").join(stem);
    let experiment = Experiment::read(file)?;
    if !kinds.contains(&experiment.kind) {
        return Err(wrong_command(path, experiment.kind, kinds[0]));
    }
    Ok(Chosen {
        experiment,
        usual_folder,
    })
}

fn wrong_command(path: &Path, found: Kind, wanted: Kind) -> Error {
    let fix = format!("use `peglab {} {}`", found.name(), path.display());
    let refusal = Error::input(format!("this experiment is for `{}`", found.name())).help(fix);
    match found {
        Kind::Run => refusal.or(format!("add a `[{}]` table", wanted.name())),
        _ => refusal,
    }
}

impl Design {
    /// The experiment of a command that does these `kinds` of job, with the flags' values in it.
    pub fn experiment(&self, kinds: &[Kind], limits: &Limits) -> Result<Chosen> {
        let path = self.experiment.as_deref();
        let mut chosen = self
            .problem
            .experiment(path, kinds[0].name(), kinds, limits)?;
        self.settings.apply(&mut chosen.experiment, kinds);
        Ok(chosen)
    }
}

impl Policies {
    pub fn apply(&self, experiment: &mut Experiment) {
        experiment.design.allows_external = self.trust.allow_external;
        if !self.policy.is_empty() {
            experiment
                .design
                .replace_policies(each_value("--policy", &self.policy));
        }
    }
}

impl Skips {
    pub fn apply(&self, mut experiment: Experiment) -> Experiment {
        if self.no_enumerate {
            experiment = experiment.enumerate(false).wins_only(false);
        }
        if self.no_explain {
            experiment = experiment.explain(false);
        }
        experiment
    }
}

impl Work {
    pub fn output(&self, usual_folder: &Path) -> Output {
        Output::new(self.out.as_deref().unwrap_or(usual_folder))
            .force(self.force)
            .charts(!self.no_charts)
    }
}
