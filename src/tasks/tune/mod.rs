//! The job of `tune`: a search for the best rule on each board.

mod chart;
pub mod checkpoint;
mod dry_run;
pub mod outputs;
mod prose;
mod results;
mod searches;
mod set;
mod settings;
mod tables;

use searches::{check_opening, searches};
pub use settings::Settings;

use checkpoint::Searches;
use outputs::OUTPUTS;
use prose::of_tunings;
use results::Tuned;

use std::cell::OnceCell;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use peglab_engine::error::{Error, ErrorKind, Result};
use peglab_engine::limits::Limits;
use peglab_engine::tune::{Logbook, Scores, Start, Task, Tuning, tune};

use super::ceilings::drop_if_empty;
use super::{Checkpoint, Findings, Job, Journal, Outcome};
use crate::plan::Plan;
use crate::plan::shard::Shard;
use crate::render::{Document, plural};
use crate::settings::Declared;

const STOPPED: &str =
    "interrupted: these are the best rules so far, and `--resume` goes on with the search";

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

    /// The search on the first board alone, as far as it comes from where the `journal` left it.
    pub fn search_on(&self, journal: &mut Journal, limits: &Limits) -> Result<Tuning> {
        let task = searches(self.plan, self.settings)?.swap_remove(0);
        search(task, 0, journal, limits)
    }
}

impl Job for Tune<'_> {
    fn check(&self) -> Result<()> {
        let mut cases = self.plan.cases.iter();
        cases.try_for_each(|case| check_opening(self.settings.search.opening, &case.problem))
    }

    fn dry_run(&self, _: Option<Shard>, out: &Path, limits: &Limits) -> Result<Document> {
        dry_run::of_searches(self.plan, &searches(self.plan, self.settings)?, out, limits)
    }

    fn work(&self, journal: &mut Journal, limits: &Limits) -> Result<Findings> {
        let mut tunings: Vec<Tuned> = Vec::new();
        let mut failures = Vec::new();
        let mut was_stopped = false;
        for (board, task) in searches(self.plan, self.settings)?.into_iter().enumerate() {
            let name = board_of(&task.starts).to_string();
            let tuning = search(task, board, journal, limits);
            match tuning.and_then(|tuning| Tuned::with_ceilings(tuning, limits)) {
                Ok(tuned) => {
                    was_stopped = tuned.tuning.was_stopped;
                    tunings.push(tuned);
                }
                Err(error) if tunings.is_empty() => return Err(error),
                Err(error) if error.kind() == ErrorKind::Interrupted => was_stopped = true,
                Err(error) => {
                    failures.push(error.context(format!("no rule was found for {name}")));
                }
            }
            if was_stopped {
                break;
            }
        }
        self.winners.get_or_init(|| winners(&tunings));
        let mut findings = Findings {
            tables: OUTPUTS.tables(self.plan, &tunings),
            document: of_tunings(self.plan, &tunings),
            ..Findings::default()
        };
        drop_if_empty(&mut findings.tables);
        for failure in &failures {
            let why = failure.message();
            findings.document.text(format!("Unfinished: {why}."));
        }
        if was_stopped || !failures.is_empty() {
            journal.save_now()?;
            findings.outcome = Outcome::Partial(failures);
        }
        if was_stopped {
            findings
                .document
                .text("The search was interrupted, so resuming it may find better rules.");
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

    fn plan(&self) -> &Plan {
        self.plan
    }

    fn no_work(&self, shard: Option<Shard>) -> Checkpoint {
        let mut checkpoint = Checkpoint::empty(self.plan, shard);
        let keys = self.settings.own_table();
        checkpoint.searches = Searches::none(self.plan, &keys, self.plan.boards.len());
        checkpoint
    }

    fn amount(&self, rules: u64) -> Option<String> {
        Some(plural(rules, "rule"))
    }

    fn main_table(&self) -> &'static str {
        tables::TUNING.schema.file
    }
}

/// The part of the journal that is for the board with this index.
struct Pages<'a> {
    journal: Mutex<&'a mut Journal>,
    board: usize,
}

impl<'a> Pages<'a> {
    fn journal(&self) -> MutexGuard<'_, &'a mut Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Logbook for Pages<'_> {
    fn recall(&self, number: u64) -> Option<Scores> {
        let mut journal = self.journal();
        let searches = &mut journal.checkpoint.searches;
        searches.of(self.board)?.get(&number).cloned()
    }

    fn keep(&self, number: u64, scores: Scores) -> Result<()> {
        let mut journal = self.journal();
        if let Some(batches) = journal.checkpoint.searches.of(self.board) {
            batches.insert(number, scores);
        }
        journal.note_progress()
    }
}

/// The search on the `board` with this index.
fn search(task: Task<'_>, board: usize, journal: &mut Journal, limits: &Limits) -> Result<Tuning> {
    let logbook = Pages {
        journal: Mutex::new(journal),
        board,
    };
    let task = Task {
        logbook: Some(&logbook),
        ..task
    };
    tune_within_memory(&task, limits)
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

fn winners(tunings: &[Tuned]) -> String {
    let winner = |Tuned { tuning, .. }: &Tuned| {
        let board = board_of(&tuning.starts);
        format!("the best rule for {board} was {}", tuning.finalists[0].spec)
    };
    tunings.iter().map(winner).collect::<Vec<_>>().join("; ")
}
