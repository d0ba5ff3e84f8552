//! Filling an experiment from flags.

use std::path::{Path, PathBuf};

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result, Source};
use peglab_engine::input::{self, Given};
use peglab_engine::learn::Settings;
use peglab_engine::limits::Limits;
use peglab_engine::stats::Precision;
use peglab_engine::tune::{self, Objective, Over, Rules};

use super::args::{Design, Estimate, Problem, Reporting, Rows, Skips, Train, Tune, Walks, Work};
use crate::experiment::{
    Exactness, Experiment, ExperimentFile, parse_games, parse_saved_games, parse_top,
};
use crate::plan::boards::{GivenBoard, load_board, read_board_text};
use crate::plan::problems::Problems;
use crate::settings::seeds::parse_seeds;
use crate::store::output::Output;
use crate::tasks::estimate::results::Estimation;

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

/// The command that does `experiment`.
pub fn command_for(experiment: &Experiment) -> &'static str {
    if experiment.train.is_some() {
        "train"
    } else if experiment.tune.is_some() {
        "tune"
    } else if experiment.estimate.is_some() {
        "estimate"
    } else {
        "run"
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
        Ok(Problems {
            boards,
            starts: each_value("--start", &self.start),
            pegs: each_value("--pegs", &self.pegs),
            goal: each_value("--goal", self.goal.as_slice()).pop(),
            notation: each_value("--notation", self.notation.as_slice()).pop(),
        })
    }

    /// The experiment at `path`, or else the default one of a `command`, on this problem.
    pub fn experiment(
        &self,
        path: Option<&Path>,
        command: &str,
        limits: &Limits,
    ) -> Result<Chosen> {
        let mut chosen = match path {
            Some(path) => load(path, limits)?,
            None => Chosen {
                experiment: Experiment::default(),
                usual_folder: Path::new("results").join("scratch").join(command),
            },
        };
        chosen.experiment.problems.override_with(self.problems()?);
        chosen.experiment.give_notices(limits);
        Ok(chosen)
    }

    /// The same for a `command` whose files must have a table of its name.
    fn experiment_with_table(
        &self,
        path: Option<&Path>,
        command: &str,
        limits: &Limits,
    ) -> Result<Chosen> {
        let chosen = self.experiment(path, command, limits)?;
        let its_command = command_for(&chosen.experiment);
        if let Some(path) = path
            && its_command != command
        {
            let message = format!("this experiment has no `[{command}]` table");
            let fix = format!("use `peglab {its_command} {}`, or add one", path.display());
            return Err(Error::input(message).help(fix));
        }
        Ok(chosen)
    }
}

fn load(path: &Path, limits: &Limits) -> Result<Chosen> {
    let file = ExperimentFile::find(path)?;
    let stem = &file.stem;
    if file.folder.is_none() {
        limits.progress.notice(format!(
            "using the built-in experiment `{stem}`; \
             `peglab init FILE --from {stem}` makes a copy to edit"
        ));
    }
    Ok(Chosen {
        usual_folder: Path::new("results").join(stem),
        experiment: Experiment::read(file)?,
    })
}

impl Design {
    pub fn experiment(&self, problem: &Problem, limits: &Limits) -> Result<Chosen> {
        let mut chosen = problem.experiment(self.experiment.as_deref(), "run", limits)?;
        let experiment = &mut chosen.experiment;
        if let Some(path) = &self.experiment
            && experiment.train.is_some()
        {
            return Err(Error::input("this is a training experiment")
                .help(format!("use `peglab train {}`", path.display())));
        }
        if let Some(path) = &self.experiment
            && experiment.tune.is_some()
        {
            return Err(Error::input("this is a tuning experiment")
                .help(format!("use `peglab tune {}`", path.display())));
        }
        experiment.allows_external = self.trust.allow_external;
        if !self.policy.is_empty() {
            experiment.replace_policies(each_value("--policy", &self.policy));
        }
        set_games(experiment, &self.games)?;
        self.rows.apply(experiment)?;
        set_precision(experiment, &self.precision)?;
        self.reporting.apply(experiment)?;
        Ok(chosen)
    }
}

impl Train {
    pub fn experiment(&self, limits: &Limits) -> Result<Chosen> {
        let path = self.experiment.as_deref();
        let mut chosen = self.problem.experiment_with_table(path, "train", limits)?;
        let experiment = &mut chosen.experiment;
        let settings = experiment.train.get_or_insert_default();
        if !self.learner.is_empty() {
            settings.kinds = Settings::parse_kinds(&each_value("--learner", &self.learner))?;
        }
        if let Some(learners) = parse_flag("--learners", &self.learners, Settings::parse_learners)?
        {
            settings.learners = learners;
        }
        if let Some(opening) = parse_flag("--opening", &self.opening, Settings::parse_opening)? {
            settings.opening = opening;
        }
        set_games(experiment, &self.games)?;
        set_seeds(experiment, self.seed.as_slice())?;
        Ok(chosen)
    }
}

impl Tune {
    pub fn experiment(&self, limits: &Limits) -> Result<Chosen> {
        let path = self.experiment.as_deref();
        let mut chosen = self.problem.experiment_with_table(path, "tune", limits)?;
        let experiment = &mut chosen.experiment;
        experiment.allows_external = self.trust.allow_external;
        if let Some(text) = &self.policy {
            experiment.replace_template(Given::named("--policy", text));
        }
        self.override_settings(experiment.tuning())?;
        set_games(experiment, &self.games)?;
        set_seeds(experiment, self.seed.as_slice())?;
        Ok(chosen)
    }

    fn override_settings(&self, settings: &mut tune::Settings) -> Result<()> {
        use tune::Settings;
        if let Some(terms) = parse_flag("--terms", &self.terms, Settings::parse_terms)? {
            settings.rules = Rules::Terms(terms);
        }
        if let Some(objective) = parse_flag("--objective", &self.objective, Objective::parse)? {
            settings.objective = objective;
        }
        if let Some(over) = parse_flag("--over", &self.over, Over::parse)? {
            settings.over = over;
        }
        if let Some(opening) = parse_flag("--opening", &self.opening, Settings::parse_opening)? {
            settings.opening = opening;
        }
        if let Some(trials) = parse_flag("--trials", &self.trials, Settings::parse_trials)? {
            settings.trials = Some(trials);
        }
        Ok(())
    }
}

impl Estimate {
    pub fn experiment(&self, limits: &Limits) -> Result<Chosen> {
        let path = self.experiment.as_deref();
        let mut chosen = self
            .problem
            .experiment_with_table(path, "estimate", limits)?;
        let experiment = &mut chosen.experiment;
        experiment.estimation().method.count |= self.count;
        experiment.allows_external = self.trust.allow_external;
        if !self.policy.is_empty() {
            experiment.replace_policies(each_value("--policy", &self.policy));
        }
        self.rows.apply(experiment)?;
        set_precision(experiment, &self.precision)?;
        self.walks.apply(experiment)?;
        Ok(chosen)
    }
}

impl Walks {
    pub fn apply(&self, experiment: &mut Experiment) -> Result<()> {
        let walks = parse_flag("--walks", &self.walks, Estimation::parse_walks)?;
        let width = parse_flag("--width", &self.width, Estimation::parse_width)?;
        if walks.or(width).is_some() && experiment.estimate.is_none() {
            return Err(Error::input("--walks and --width are for an estimate")
                .help("leave them out, or add an `[estimate]` table to the experiment"));
        }
        if walks.is_some() {
            experiment.estimation().walks = walks;
            experiment.precision = None;
        }
        if width.is_some() {
            experiment.estimation().method.width = width;
        }
        Ok(())
    }
}

/// In an estimate it takes the place of the file's walks.
fn set_precision(experiment: &mut Experiment, precision: &Option<String>) -> Result<()> {
    if let Some(precision) = parse_flag("--precision", precision, Precision::parse)? {
        experiment.precision = Some(Ok(precision));
        if let Some(estimation) = &mut experiment.estimate {
            estimation.walks = None;
        }
    }
    Ok(())
}

fn set_games(experiment: &mut Experiment, games: &Option<String>) -> Result<()> {
    if let Some(games) = parse_flag("--games", games, parse_games)? {
        experiment.games = Some(Ok(games));
    }
    Ok(())
}

fn set_seeds(experiment: &mut Experiment, seeds: &[String]) -> Result<()> {
    if !seeds.is_empty() {
        experiment.seeds = Some(Ok(parse_seeds(&each_value("--seed", seeds))?));
    }
    Ok(())
}

pub fn set_exact(experiment: &mut Experiment, exact: &Option<String>) -> Result<()> {
    if let Some(exact) = parse_flag("--exact", exact, Exactness::parse)? {
        experiment.exact = Some(Ok(exact));
    }
    Ok(())
}

impl Rows {
    fn apply(&self, experiment: &mut Experiment) -> Result<()> {
        set_seeds(experiment, &self.seed)?;
        set_exact(experiment, &self.exact)
    }
}

impl Reporting {
    pub fn apply(&self, experiment: &mut Experiment) -> Result<()> {
        if let Some(games) = parse_flag("--save-games", &self.save_games, parse_saved_games)? {
            experiment.saved_games = Some(Ok(games));
        }
        if let Some(top) = parse_flag("--top", &self.top, parse_top)? {
            experiment.top = Some(Ok(top));
        }
        Ok(())
    }
}

impl Skips {
    pub fn apply(&self, experiment: &mut Experiment) {
        experiment.enumerate &= !self.no_enumerate;
        experiment.wins_only &= !self.no_enumerate;
        experiment.explain &= !self.no_explain;
    }
}

impl Work {
    pub fn output(&self, usual_folder: &Path) -> Output {
        Output::new(self.out.as_deref().unwrap_or(usual_folder))
            .force(self.force)
            .charts(!self.no_charts)
    }
}
