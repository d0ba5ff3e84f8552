//! A job in memory that is done bit by bit, so that a front can show its results as they grow.

use peglab_engine::error::{Error, Result};
use peglab_engine::limits::Limits;
use peglab_engine::stats::milestones;
use peglab_engine::tune::{Figures, Objective};

use super::definition::Experiment;
use super::standing::{Standing, standings};
use crate::plan::Plan;
use crate::render::Results;
use crate::tasks::run::Run;
use crate::tasks::tune::Tune;
use crate::tasks::{Job, Journal, Task, no_work};

/// Fewer games would show little.
const FIRST_ROUND: u64 = 1000;

/// The work so far on an experiment. No round repeats what an earlier one did, even if that failed.
///
/// ```
/// # use peglab::{Experiment, Limits, front::Rounds};
/// let experiment = Experiment::default().games(3000).slip("5%");
/// let limits = Limits::default();
/// let mut rounds = Rounds::of(&experiment, &limits)?;
/// assert_eq!(rounds.sizes(), [1000, 2000, 3000]);
///
/// rounds.play(1000, 10, &limits)?;
/// assert_eq!(rounds.standings()[0].exact, None);
/// let results = rounds.play(3000, u64::MAX, &limits)?;
/// assert!(results.csv_files().eq(experiment.run(&limits)?.csv_files()));
/// assert!(rounds.standings()[0].exact < rounds.standings()[0].ceiling);
/// # Ok::<(), peglab::Error>(())
/// ```
pub struct Rounds {
    plan: Plan,
    journal: Journal,
    final_games: u64,
}

/// The best rule of a search so far.
pub struct FoundRule {
    /// In the notation, without the slip and the opening.
    pub spec: String,
    /// In words.
    pub sentence: String,
    /// None if no start can be won, so that the rule is to leave few pegs.
    pub win_rate: Option<f64>,
    /// Whether that is from exact odds, and not from games.
    pub is_exact: bool,
    /// The rules that have been scored.
    pub trials: u64,
    /// Whether the search is at its end.
    pub is_final: bool,
}

impl Rounds {
    /// # Errors
    /// If the experiment is not sound.
    pub fn of(experiment: &Experiment, limits: &Limits) -> Result<Self> {
        experiment.give_notices(limits);
        let plan = experiment.plan()?;
        Ok(Self {
            journal: Journal::in_memory(no_work(&plan)),
            final_games: plan.games,
            plan,
        })
    }

    /// The games after each round of a run: 1,000, 2,000, 5,000, 10,000 and so on, and then all.
    pub fn sizes(&self) -> Vec<u64> {
        let is_early = |games: &u64| (FIRST_ROUND..self.final_games).contains(games);
        let early = milestones(self.final_games).filter(is_early);
        early.chain([self.final_games]).collect()
    }

    /// The results of a run of so many `games`, whose exact work gives up in silence past `reach`
    /// positions, if it does not sooner.
    ///
    /// # Errors
    /// If the experiment is no run, and as [`Experiment::run`].
    pub fn play(&mut self, games: u64, reach: u64, limits: &Limits) -> Result<Results> {
        self.plan.games = games;
        self.plan.reach = Some(reach);
        self.journal.checkpoint.header.games = games;
        let plan = &self.plan;
        let Task::Run(settings) = &plan.task else {
            return Err(Error::input("only a run plays rounds of games"));
        };
        let findings = Run { plan, settings }.work(&mut self.journal, limits)?;
        findings.into_results(plan, limits)
    }

    /// Each policy's figures so far.
    pub fn standings(&self) -> Vec<Standing> {
        standings(&self.plan, &self.journal.checkpoint)
    }

    /// Its problem in words, or the board and how many there are.
    pub fn puzzles(&self) -> String {
        match &self.plan.cases[..] {
            [only] => only.problem.to_string(),
            all => format!(
                "{}, as a mean over {} puzzles",
                all[0].problem.board().name(),
                all.len()
            ),
        }
    }

    /// The most pegs that any of its problems starts with.
    pub fn most_pegs(&self) -> usize {
        let pegs = self
            .plan
            .cases
            .iter()
            .map(|case| case.problem.start().pegs());
        pegs.max().unwrap_or(0)
    }

    /// Goes on with the search of a tuning, until it ends or `limits` stop it.
    ///
    /// # Errors
    /// If the experiment is no tuning, or is stopped before it has scored a rule.
    pub fn search(&mut self, limits: &Limits) -> Result<FoundRule> {
        let Task::Tune(settings) = &self.plan.task else {
            return Err(Error::input("only a tuning searches for rules"));
        };
        let tuning = Tune::new(&self.plan, settings).search_on(&mut self.journal, limits)?;
        let best = &tuning.finalists[0];
        Ok(FoundRule {
            spec: best.spec.clone(),
            sentence: best.sentence.clone(),
            win_rate: (tuning.settings.objective == Objective::Wins).then_some(best.score),
            is_exact: best.figures.iter().copied().all(Figures::is_exact),
            trials: tuning.trials,
            is_final: !tuning.was_stopped,
        })
    }
}
