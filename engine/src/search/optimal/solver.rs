//! The best outcome of any position: by searching, until a tablebase would have cost no more.
//!
//! Both give the same answers, so the choice only decides the time. Costs are in positions of a table.
//! On the French board a table from the centre has some 400 million:
//!
//! | pegs that `optimal` is handed | what happens |
//! | --- | --- |
//! | 9 | every position is searched, which is as quick as a table |
//! | 16 | positions are searched, and once 200 million have been, the table is built |
//! | 22 | a few games would cost more than the table, so it is built first |
//! | 25 | the same, and if it does not fit the memory, that is an error |

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::endgame::{Endgames, Notes};
use crate::error::{ErrorKind, Result};
use crate::exact::Tablebase;
use crate::game::{Position, Problem};
use crate::limits::Limits;

/// With more pegs than this, even a few searches would take too long.
const MOST_PEGS_SEARCHED: usize = 24;
/// The search of n pegs meets very roughly 2^n positions, and so many searches are to be expected.
const EXPECTED_SEARCHES: u64 = 256;
/// A position costs a search about so many times what it costs a table.
const COST_OF_SEARCHING: u64 = 2;
/// Searches from all the positions of a level overlap, so that each costs only about so many.
const COST_IN_A_LEVEL: u64 = 64;
/// A table is given up once it has so many times the positions that it was worth.
const OVERRUN: u64 = 4;

pub struct Solver {
    problem: Problem,
    endgames: Endgames,
    /// One for each thread.
    notes: Vec<Desk>,
    /// What the costly searches of all threads have cost.
    searched: AtomicU64,
    tablebase: OnceLock<Tablebase>,
    /// The positions that the table is thought to have, or 0 before that is foretold.
    price: AtomicU64,
    /// Held while a table is built in mid-game.
    building: Mutex<()>,
}

/// Aligned so that no two threads write to one line of the processor's cache.
#[derive(Default)]
#[repr(align(128))]
struct Desk(Mutex<Option<Notes>>);

impl Solver {
    /// Its table, if it comes to that, is of what the start of `problem` can reach.
    pub fn new(problem: &Problem) -> Self {
        let threads = rayon::current_num_threads();
        Self {
            problem: problem.clone(),
            endgames: Endgames::new(problem),
            notes: (0..threads).map(|_| Desk::default()).collect(),
            searched: AtomicU64::new(0),
            tablebase: OnceLock::new(),
            price: AtomicU64::new(0),
            building: Mutex::new(()),
        }
    }

    /// Gets ready for positions of up to so many `pegs`.
    pub fn prepare(&self, pegs: usize, limits: &Limits) -> Result<()> {
        if self.has_table() {
            return Ok(());
        }
        if pegs > MOST_PEGS_SEARCHED {
            let tablebase = Tablebase::new(&self.problem, limits).map_err(|error| {
                let context = format!("with more than {MOST_PEGS_SEARCHED} pegs");
                error.context(format!("{context}, `optimal` solves every position"))
            })?;
            self.tablebase.get_or_init(|| tablebase);
            return Ok(());
        }
        if self.price.load(Relaxed) == 0 {
            let price = if_it_fits(Tablebase::foretell_positions(&self.problem, limits))?;
            self.price.store(price.unwrap_or(u64::MAX), Relaxed);
        }
        self.build_if_worth(EXPECTED_SEARCHES << pegs, limits)
    }

    /// Gets ready for a level of so many `positions`.
    pub fn expect_level(&self, positions: u64, limits: &Limits) -> Result<()> {
        self.build_if_worth(COST_IN_A_LEVEL * positions, &limits.without_progress())
    }

    pub fn has_table(&self) -> bool {
        self.tablebase.get().is_some()
    }

    /// Tells the best outcome of each of `positions` in turn.
    pub fn solve(
        &self,
        positions: impl Iterator<Item = Position>,
        limits: &Limits,
        mut tell: impl FnMut(usize),
    ) -> Result<()> {
        let tablebase = self.tablebase.get();
        let mut desk = None;
        let mut costly = 0;
        for position in positions {
            if let Some(outcome) = tablebase.and_then(|table| table.best(position)) {
                tell(outcome);
                continue;
            }
            let desk = desk.get_or_insert_with(|| self.own_desk());
            let notes = desk.get_or_insert_with(Notes::new);
            let costly_before = notes.costly;
            tell(self.endgames.best(position, notes, limits)?);
            costly += notes.costly - costly_before;
        }
        drop(desk);
        if costly > 0 {
            self.count_searched(COST_OF_SEARCHING * costly, limits)?;
        }
        Ok(())
    }

    fn own_desk(&self) -> MutexGuard<'_, Option<Notes>> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        lock(&self.notes[thread % self.notes.len()].0)
    }

    /// Counts a `cost`, and builds the table if the searches have paid for it.
    fn count_searched(&self, cost: u64, limits: &Limits) -> Result<()> {
        let searched = self.searched.fetch_add(cost, Relaxed) + cost;
        if !self.is_worth(searched) {
            return Ok(());
        }
        let _building = lock(&self.building);
        let limits = limits.without_progress();
        on_fresh_threads(&|| self.build_if_worth(searched, &limits))
    }

    fn is_worth(&self, positions: u64) -> bool {
        !self.has_table() && positions >= self.price.load(Relaxed)
    }

    /// Tries for the table, if it is thought to have no more than so many `positions`.
    fn build_if_worth(&self, positions: u64, limits: &Limits) -> Result<()> {
        if !self.is_worth(positions) {
            return Ok(());
        }
        let most = positions.saturating_mul(OVERRUN);
        let limits = limits.clone().with_positions(most);
        match Tablebase::new(&self.problem, &limits) {
            Ok(tablebase) => {
                self.tablebase.get_or_init(|| tablebase);
                self.notes.iter().for_each(|desk| *lock(&desk.0) = None);
            }
            Err(error) => match error.kind() {
                ErrorKind::TooManyPositions => self.price.store(most, Relaxed),
                ErrorKind::OutOfMemory => self.price.store(u64::MAX, Relaxed),
                _ => return Err(error),
            },
        }
        Ok(())
    }
}

/// `None` in place of an error for too many positions or too little memory.
fn if_it_fits<T>(result: Result<T>) -> Result<Option<T>> {
    const TOO_LARGE: [ErrorKind; 2] = [ErrorKind::TooManyPositions, ErrorKind::OutOfMemory];
    match result {
        Err(error) if TOO_LARGE.contains(&error.kind()) => Ok(None),
        other => other.map(Some),
    }
}

/// No lock here guards anything that a panic could leave half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does parallel `work` for which the usual threads are waiting. If the caller joined in, it might
/// take up one of their tasks, and so wait for itself.
fn on_fresh_threads(work: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
    let threads = rayon::current_num_threads();
    let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(threads).build() else {
        // A browser has only the one thread, which nobody waits for. Elsewhere, search on.
        return if threads == 1 { work() } else { Ok(()) };
    };
    let finished = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    finished.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
