//! The job of `tune`: a search for the best rule on each board.

mod chart;
pub mod outputs;
mod prose;
mod searches;
mod settings;
mod tables;

use searches::{check_opening, searches};
pub use settings::Settings;

use outputs::OUTPUTS;
use prose::of_tunings;

use std::cell::OnceCell;

use peglab_engine::error::{Error, ErrorKind, Result};
use peglab_engine::limits::Limits;
use peglab_engine::tune::{Start, Task, Tuning, tune};

use super::{Findings, Job, Journal, Outcome};
use crate::plan::Plan;

const STOPPED: &str =
    "interrupted: these are the best rules so far, and a whole search may find better";

/// What one thread may need for the rule that it scores. The allocator keeps that much for the
/// thread afterwards, where no budget can see it.
const BYTES_PER_THREAD: u64 = 64 << 20;

pub struct Tune<'a> {
    plan: &'a Plan,
    settings: &'a Settings,
    /// The best rule on each board, in words.
    winners: OnceCell<String>,
}

impl<'a> Tune<'a> {
    pub fn new(plan: &'a Plan, settings: &'a Settings) -> Self {
        Self {
            plan,
            settings,
            winners: OnceCell::new(),
        }
    }
}

impl Job for Tune<'_> {
    fn check(&self) -> Result<()> {
        let mut cases = self.plan.cases.iter();
        cases.try_for_each(|case| check_opening(self.settings.search.opening, &case.problem))
    }

    fn work(&self, _journal: &mut Journal, limits: &Limits) -> Result<Findings> {
        let mut tunings: Vec<Tuning> = Vec::new();
        let mut failures = Vec::new();
        let mut was_stopped = false;
        for task in searches(self.plan, self.settings)? {
            match tune_within_memory(&task, limits) {
                Ok(tuning) => {
                    was_stopped = tuning.was_stopped;
                    tunings.push(tuning);
                }
                Err(error) if tunings.is_empty() => return Err(error),
                Err(error) if error.kind() == ErrorKind::Interrupted => was_stopped = true,
                Err(error) => {
                    let board = board_of(&task.starts);
                    failures.push(error.context(format!("no rule was found for {board}")));
                }
            }
            if was_stopped {
                break;
            }
        }
        self.winners.get_or_init(|| winners(&tunings));
        let mut findings = Findings {
            tables: OUTPUTS.tables(self.plan, &tunings),
            document: of_tunings(&tunings),
            ..Findings::default()
        };
        for failure in &failures {
            let why = failure.message();
            findings.document.text(format!("Unfinished: {why}."));
        }
        if was_stopped || !failures.is_empty() {
            findings.outcome = Outcome::Partial(failures);
        }
        if was_stopped {
            findings.document.text(
                "The search was interrupted, so running its experiment again may find better rules.",
            );
            findings.warnings.push(STOPPED.to_string());
        }
        Ok(findings)
    }

    fn rescue(&self, error: Error) -> Error {
        match self.winners.get() {
            Some(winners) => error.with_note(winners),
            None => error,
        }
    }
}

/// Searches on no more threads than the memory has room for.
fn tune_within_memory(task: &Task<'_>, limits: &Limits) -> Result<Tuning> {
    let threads = (limits.memory() / BYTES_PER_THREAD).max(1);
    if threads >= rayon::current_num_threads() as u64 {
        return tune(task, limits);
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads as usize)
        .build();
    pool.map_err(Error::failed)?.install(|| tune(task, limits))
}

fn board_of(starts: &[Start]) -> &str {
    starts[0].problem.board().name()
}

fn winners(tunings: &[Tuning]) -> String {
    let winner = |tuning: &Tuning| {
        let board = board_of(&tuning.starts);
        format!("the best rule for {board} was {}", tuning.finalists[0].spec)
    };
    tunings.iter().map(winner).collect::<Vec<_>>().join("; ")
}
