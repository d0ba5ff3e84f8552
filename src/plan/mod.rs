//! An experiment that has been checked as a whole. Nothing downstream checks it again.

pub mod boards;
mod distinct;
pub mod policies;
pub mod problems;
pub mod record;
#[cfg(test)]
mod set_tests;
pub mod shard;

use boards::GivenBoard;
use distinct::{Asked, Joined};
use policies::{ParsedPolicy, Variant, parameter_columns, parse_policies};
use record::Record;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::game::{Position, Problem, Symmetry};
use peglab_engine::input::{self, quote};
use peglab_engine::learn::Settings;
use peglab_engine::limits::Limits;
use peglab_engine::policy::{Policy, has_no_weights, states_weights};
use peglab_engine::search::is_hopeless;
use peglab_engine::spec::{Compiler, Sets, Sources};
use peglab_engine::stats::Precision;
use peglab_engine::tune;

use crate::experiment::file::is_setting;
use crate::experiment::{Exactness, Experiment, ListedPolicy, parse_games};
use crate::settings::seeds::check_distinct;
use crate::store::identity::Identity;
use crate::tasks::estimate::results::Estimation;

const DEFAULT_GAMES: u64 = 100_000;
/// The most games, by default, of a run that stops at a precision.
const DEFAULT_MOST_GAMES: u64 = 1_000_000_000;
const DEFAULT_TRAINING_GAMES: u64 = 1000;
const DEFAULT_SEED: u64 = 0;
pub const DEFAULT_TOP: usize = 20;
const DEFAULT_POLICIES: [&str; 2] = ["random", "max-next-moves"];

pub struct Plan {
    pub title: Option<String>,
    pub cases: Vec<Case>,
    /// For each row; with a `precision`, at most.
    pub games: u64,
    pub precision: Option<Precision>,
    pub seeds: Vec<u64>,
    pub exact: Exactness,
    pub enumerate: bool,
    /// Whether the wins alone are counted. If so, `enumerate` is off.
    pub wins_only: bool,
    pub explain: bool,
    /// How many of each row's games are kept move by move. It is at most `games`.
    pub saved_games: u64,
    /// How many of the best policies are shown beside the baseline.
    pub top: usize,
    pub train: Option<Settings>,
    pub tune: Option<tune::Settings>,
    pub estimate: Option<Estimation>,
    /// The `param_` columns.
    pub columns: Vec<String>,
    /// What it was made from, with its default policies and its title as checked.
    pub(super) experiment: Experiment,
    pub(super) boards: Vec<GivenBoard>,
    parsed: Vec<ParsedPolicy>,
    /// Whether the rules that it tunes run a program.
    tunes_program: bool,
    /// The files that the policies have read, which are never read again.
    sources: Mutex<Sources>,
}

/// One problem, with every policy that plays it.
pub struct Case {
    pub problem: Problem,
    pub policies: Vec<PlannedPolicy>,
    /// The start of each problem that it counts for in a mean, its own first.
    pub stands_for: Vec<Position>,
    /// Whether `distinct` gives it a row only because the goal or a policy lacks a symmetry of the
    /// board. Checkpoints of releases 1 and 2 have no such rows.
    pub is_split_off: bool,
    is_hopeless: OnceLock<bool>,
}

impl Case {
    /// Whether a short search proves that it cannot be won. That is made only once.
    pub fn is_hopeless(&self, limits: &Limits) -> Result<bool> {
        if let Some(&known) = self.is_hopeless.get() {
            return Ok(known);
        }
        let found = is_hopeless(&self.problem, limits)?;
        Ok(*self.is_hopeless.get_or_init(|| found))
    }
}

/// What is known of a policy before it is made to play.
pub struct PlannedPolicy {
    pub variant: Variant,
    pub states_weights: bool,
    pub runs_program: bool,
}

impl Plan {
    pub fn new(experiment: &Experiment) -> Result<Self> {
        let asked = experiment.problems.list()?;
        let mut plan = Self::without_policies(experiment)?;
        if let Some(estimation) = plan.estimate {
            plan.adopt_estimation(estimation)?;
            if !estimation.method.count && experiment.policies.is_empty() {
                let random = ListedPolicy::unlabelled(DEFAULT_POLICIES[0].into());
                plan.experiment.policies.push(random);
            }
        }
        let needs_policies = plan.has_rows() || plan.explain;
        if !(needs_policies || plan.enumerate || plan.wins_only || !plan.is_run()) {
            return Err(
                Error::input("with 0 games and no exact odds there is nothing to do")
                    .help("play some games, or set `exact` to auto"),
            );
        }
        if needs_policies && experiment.policies.is_empty() {
            let defaults = DEFAULT_POLICIES.map(|text| ListedPolicy::unlabelled(text.into()));
            plan.experiment.policies = defaults.into();
        }
        let fewest_cases = distinct::join_without_policies(&asked).len();
        let repeats = fewest_cases.saturating_mul(plan.seeds.len());
        check_rows(repeats)?;
        let sets = plan.sources().sets.clone();
        plan.parsed = parse_policies(&plan.experiment, &sets, repeats)?;
        plan.columns = parameter_columns(&plan.parsed);
        for of_board in distinct::by_board(&asked) {
            plan.add_cases(of_board)?;
        }
        if let Some(settings) = &plan.tune {
            plan.tunes_program = plan.check_tuning(settings)?;
        }
        plan.check_saved_games()?;
        Ok(plan)
    }

    /// Adds the cases of one board.
    fn add_cases(&mut self, asked: &[Asked]) -> Result<()> {
        let symmetries = match asked.iter().find(|one| one.may_be_joined) {
            Some(one) => self.symmetries_of_policies(one.puzzle.problem())?,
            None => Vec::new(),
        };
        let has_all_goals = self.experiment.problems.has_all_goals();
        for Joined { first, stands_for } in distinct::join(asked, &symmetries) {
            let problem = first.puzzle.problem().clone();
            let policies = self.check_policies(&problem)?;
            let rows_of_case = policies.len().max(1) * self.seeds.len();
            check_rows(rows_of_case.saturating_mul(self.cases.len() + 1))?;
            self.cases.push(Case {
                is_split_off: first.may_be_joined
                    && distinct::has_lower_image(&problem, has_all_goals),
                problem,
                policies,
                stands_for,
                is_hopeless: OnceLock::new(),
            });
        }
        Ok(())
    }

    /// The symmetries of the board of `problem` that every policy says it has.
    ///
    /// They are asked without a goal. One that is made for its goal, as `optimal` is, is made
    /// afresh for the image of that goal, and problems are joined only if their goals are images.
    fn symmetries_of_policies(&self, problem: &Problem) -> Result<Vec<Symmetry>> {
        let problem = problem.without_goal();
        let mut policies = self.policies_for(&problem)?;
        policies.extend(self.rule_of_template(&problem)?);
        let mut symmetries = problem.board().symmetries().to_vec();
        symmetries.retain(|symmetry| policies.iter().all(|policy| policy.has_symmetry(symmetry)));
        Ok(symmetries)
    }

    fn check_saved_games(&self) -> Result<()> {
        let most = bounds::SAVED_GAMES / self.rows().max(1) as u64;
        if self.saved_games > most {
            let message = format!(
                "this would save more than {} games in all",
                bounds::SAVED_GAMES
            );
            return Err(Error::input(message).help_with(
                format!("save at most {most} for each row"),
                Setting::SaveGames,
            ));
        }
        Ok(())
    }

    /// The plain settings, checked and with their defaults.
    fn without_policies(experiment: &Experiment) -> Result<Self> {
        let games = match experiment.games.clone() {
            Some(games) => parse_games(&games?.to_string())?,
            None if experiment.train.is_some() => DEFAULT_TRAINING_GAMES,
            None if experiment.precision.is_some() => DEFAULT_MOST_GAMES,
            None => DEFAULT_GAMES,
        };
        let saved_games = experiment.saved_games.clone().transpose()?;
        let boards = experiment.problems.boards()?;
        for given in &boards {
            input::label(given.board.name())?;
        }
        let paths = experiment.paths.clone();
        let sources = Sources {
            sets: checked_sets(experiment)?,
            base: paths.base,
            moved: paths.moved_models,
            workdir: paths.workdir,
            ..Sources::default()
        };
        Ok(Self {
            title: experiment.title.as_deref().map(input::title).transpose()?,
            cases: Vec::new(),
            games,
            precision: experiment.precision.clone().transpose()?,
            seeds: checked_seeds(experiment)?,
            exact: experiment.exact.clone().transpose()?.unwrap_or_default(),
            enumerate: experiment.enumerate && !experiment.wins_only,
            wins_only: experiment.wins_only,
            explain: experiment.explain,
            saved_games: saved_games.unwrap_or(0).min(games),
            top: experiment.top.clone().transpose()?.unwrap_or(DEFAULT_TOP),
            train: experiment.train.clone(),
            tune: experiment.tune.clone(),
            estimate: experiment.estimate,
            columns: Vec::new(),
            experiment: experiment.clone(),
            boards,
            parsed: Vec::new(),
            tunes_program: false,
            sources: Mutex::new(sources),
        })
    }

    /// Makes every policy once, to find what would stop it from playing `problem`.
    fn check_policies(&self, problem: &Problem) -> Result<Vec<PlannedPolicy>> {
        let mut sources = self.sources();
        let mut compiler = Compiler::new(problem, &mut sources);
        let mut planned = Vec::new();
        for parsed in &self.parsed {
            for choice in parsed.choices() {
                let compiled = parsed.compile(&mut compiler, &choice)?;
                let states_weights = states_weights(&*compiled.policy);
                if self.explain && !states_weights {
                    return Err(parsed.text.blame(has_no_weights()));
                }
                if self.estimate.is_some() && !states_weights {
                    let refusal = has_no_weights().context("walks need the weight of each move");
                    return Err(parsed.text.blame(refusal));
                }
                planned.push(PlannedPolicy {
                    variant: Variant {
                        label: parsed.label.clone(),
                        spec: compiled.spec,
                        parameters: parsed.columns().into_iter().zip(choice).collect(),
                    },
                    states_weights,
                    runs_program: compiled.runs_program,
                });
            }
        }
        Ok(planned)
    }

    /// Makes the policies of a case, in its order. The plan does not keep them, since one that has
    /// played may hold a large table or a running program.
    pub fn make_policies(&self, case: &Case) -> Result<Vec<Arc<dyn Policy>>> {
        self.policies_for(&case.problem)
    }

    fn policies_for(&self, problem: &Problem) -> Result<Vec<Arc<dyn Policy>>> {
        let mut sources = self.sources();
        let mut compiler = Compiler::new(problem, &mut sources);
        let mut policies = Vec::new();
        for parsed in &self.parsed {
            for choice in parsed.choices() {
                policies.push(parsed.compile(&mut compiler, &choice)?.policy);
            }
        }
        Ok(policies)
    }

    pub(super) fn sources(&self) -> MutexGuard<'_, Sources> {
        self.sources.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = &str> {
        self.parsed.iter().map(|parsed| parsed.label.as_str())
    }

    pub(super) fn identity(&self) -> Identity {
        Identity::of(self)
    }

    pub fn record(&self) -> Record<'_> {
        Record::of(self)
    }

    /// Whether it does not train, tune or estimate.
    pub fn is_run(&self) -> bool {
        self.train.is_none() && self.tune.is_none() && self.estimate.is_none()
    }

    /// Whether there are games to play or odds to find, and so the files of `run` to write.
    pub fn has_rows(&self) -> bool {
        self.is_run() && (self.games > 0 || self.exact != Exactness::Never)
    }

    /// Whether its work is saved in a checkpoint. A training saves its models instead, and a tuning
    /// that is stopped gives its best so far.
    pub fn has_checkpoint(&self) -> bool {
        self.is_run() || self.estimate.is_some()
    }

    pub fn runs_program(&self) -> bool {
        self.tunes_program || self.parsed.iter().any(ParsedPolicy::runs_program)
    }

    /// Refuses a plan that has no fixed number of games for shards to share.
    pub fn needs_games(&self) -> Result<()> {
        if self.precision.is_some() && self.estimate.is_some() {
            let message = "shards cannot stop at a precision, since none sees all the walks";
            let fix = "set the walks in its place, which a dry run can suggest,";
            return Err(Error::input(message).help_with(fix, Setting::Walks));
        }
        if self.precision.is_some() {
            return Err(Error::input(
                "shards cannot stop at a precision, since none sees all the games",
            )
            .help_with(
                "leave it out and set the games, which a dry run can suggest,",
                Setting::Games,
            ));
        }
        if self.games == 0 {
            return Err(Error::input("there are no games to share among shards")
                .help("use a plain `run`")
                .or_with("ask for some", Setting::Games));
        }
        Ok(())
    }

    pub fn rows(&self) -> usize {
        let policies: usize = self.cases.iter().map(|case| case.policies.len()).sum();
        policies * self.seeds.len()
    }
}

pub fn check_rows(rows: usize) -> Result<()> {
    if rows > bounds::ROWS {
        let message = format!("this experiment has more than {} rows", bounds::ROWS);
        return Err(Error::input(message).help(
            "the rows are starts × policies × sweep values × seeds; \
             cut one of them, or split the experiment",
        ));
    }
    Ok(())
}

fn checked_sets(experiment: &Experiment) -> Result<Sets> {
    // In TOML every key after `[sets]` belongs to it, and a setting there would be lost unseen.
    for set in &experiment.sets {
        let name = set.name.text();
        // On a board, `top` is too natural a name to forbid.
        if is_setting(name) && input::fold(name) != "top" {
            let refusal = Error::input(format!("{} is a setting, not a set", quote(name)))
                .help("move it above `[sets]`, or give the set another name");
            return Err(set.name.blame(refusal));
        }
    }
    Sets::new(&experiment.sets, experiment.problems.notation()?)
}

fn checked_seeds(experiment: &Experiment) -> Result<Vec<u64>> {
    let mut seeds = experiment.seeds.clone().transpose()?.unwrap_or_default();
    if seeds.is_empty() {
        seeds.push(DEFAULT_SEED);
    }
    check_rows(seeds.len())?;
    check_distinct(&seeds)?;
    if experiment.train.is_some() && seeds.len() > 1 {
        return Err(Error::input("training takes one seed")
            .help("for several independent learners, set `learners`"));
    }
    Ok(seeds)
}
