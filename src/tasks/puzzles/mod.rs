//! The job of `puzzles`: a graded set for each board and goal.

pub mod outputs;
mod prose;
mod settings;

pub use settings::Settings;

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::game::Problem;
use peglab_engine::input::fold;
use peglab_engine::limits::Limits;
use peglab_engine::puzzles::make;

use super::checkpoint::Checkpoint;
use super::findings::{Findings, Outcome};
use super::job::Job;
use super::journal::Journal;
use crate::plan::Plan;
use crate::plan::shard::Shard;
use crate::render::{Sheets, grouped};
use outputs::{OUTPUTS, PUZZLES};

pub struct Puzzles<'a> {
    pub plan: &'a Plan,
    pub settings: &'a Settings,
}

impl Puzzles<'_> {
    /// One for each board and goal.
    fn problems(&self) -> Vec<&Problem> {
        let mut problems: Vec<&Problem> = Vec::new();
        for problem in self.plan.cases.iter().map(|case| &case.problem) {
            let is_alike = |other: &&Problem| {
                other.goal() == problem.goal() && other.board().name() == problem.board().name()
            };
            if !problems.iter().any(is_alike) {
                problems.push(problem);
            }
        }
        problems
    }

    fn has_idle_start(&self) -> bool {
        let given = &self.plan.design.problems;
        let goal = given.goal.as_ref();
        given.has_start() && goal.is_none_or(|goal| fold(goal.text()) != "start")
    }
}

impl Job for Puzzles<'_> {
    fn check(&self) -> Result<()> {
        if self.plan.design.problems.set.is_some() {
            return Err(Error::input("`puzzles` makes a set, and reads none")
                .help("give the file to `run`, `tune`, `estimate` or `solve`"));
        }
        let problems = self.problems();
        let puzzles = problems.len() * self.settings.count;
        if puzzles > bounds::ROWS {
            let message = format!(
                "all the boards and goals come to {} puzzles",
                grouped(puzzles)
            );
            let fix = format!(
                "lower `count`, for at most {} in all",
                grouped(bounds::ROWS)
            );
            return Err(Error::input(message).help(fix));
        }
        for problem in problems {
            self.settings.order(problem.board())?;
        }
        Ok(())
    }

    fn own_files(&self, with_charts: bool) -> Vec<String> {
        Sheets::first_files().filter(|_| with_charts).collect()
    }

    fn work(&self, _: &mut Journal, limits: &Limits) -> Result<Findings> {
        if self.has_idle_start() {
            let notice =
                "each puzzle is a start of its own; the one given matters only to the goal `start`";
            limits.progress.notice(notice);
        }
        let mut findings = Findings::default();
        let mut sets = Vec::new();
        let mut has_given_up = false;
        for problem in self.problems() {
            let order = self.settings.order(problem.board())?;
            let set = make(problem, &order, limits)?;
            prose::describe(&mut findings.document, problem, &order, &set);
            findings
                .warnings
                .extend(prose::shortage(problem, &order, &set));
            has_given_up |= set.puzzles.len() < order.count && !set.is_all;
            sets.push(set.puzzles);
        }
        if has_given_up || sets.iter().all(Vec::is_empty) {
            findings.outcome = Outcome::FellShort;
        }
        findings.tables = OUTPUTS.tables(self.plan, &sets);
        findings.sheets = Sheets::new(sets);
        Ok(findings)
    }

    fn plan(&self) -> &Plan {
        self.plan
    }

    /// It saves no work, so it always starts afresh.
    fn no_work(&self, shard: Option<Shard>) -> Checkpoint {
        Checkpoint::empty(self.plan, shard)
    }

    fn amount(&self, _games: u64) -> Option<String> {
        None
    }

    fn main_table(&self) -> &'static str {
        PUZZLES.schema.file
    }
}
