//! What long work may use, and who watches it.

mod charged;
mod memory;
mod progress;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

pub(crate) use charged::Charged;
pub(crate) use memory::MemoryBudget;
pub use memory::Reserved;
pub use progress::Progress;
pub use progress::{Notice, Observer};

use crate::error::{Error, ErrorKind, Result};
use crate::system::Instant;

/// The budgets of long work, and the [`Observer`] that follows it.
///
/// The default allows any number of positions and most of the free memory, and has no observer.
/// Clones draw on one budget of memory.
#[derive(Clone)]
pub struct Limits {
    positions: u64,
    memory: MemoryBudget,
    #[doc(hidden)]
    pub progress: Progress,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            positions: u64::MAX,
            memory: MemoryBudget::most_of_what_is_free(),
            progress: Progress::default(),
        }
    }
}

impl Limits {
    /// Gives up past this many positions, with [`ErrorKind::TooManyPositions`].
    ///
    /// ```
    /// # use peglab_engine::{ErrorKind, Limits, Problem, odds, parse_policy};
    /// let problem = Problem::parse("english", "centre", "any")?;
    /// let random = parse_policy("random", &problem)?;
    /// let limits = Limits::default().with_positions(1000);
    /// let error = odds(&problem, &*random, &limits).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::TooManyPositions);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[must_use]
    pub fn with_positions(self, positions: u64) -> Self {
        Self { positions, ..self }
    }

    /// Gives up before using this many bytes, with [`ErrorKind::OutOfMemory`].
    ///
    /// ```
    /// # use peglab_engine::{ErrorKind, Limits, Problem, odds, parse_policy};
    /// let problem = Problem::parse("english", "centre", "any")?;
    /// let random = parse_policy("random", &problem)?;
    /// let limits = Limits::default().with_memory(1 << 20);
    /// let error = odds(&problem, &*random, &limits).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self {
            memory: MemoryBudget::new(bytes),
            ..self
        }
    }

    /// Gives up once so much `time` has passed from now, with [`ErrorKind::Interrupted`].
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use peglab_engine::{Aim, Limits, Problem, Puzzle};
    /// let puzzle = Puzzle::from(Problem::parse("english", "centre", "centre")?);
    /// let limits = Limits::default().with_time(Duration::ZERO);
    /// assert_eq!(puzzle.solve(Aim::FewestChains, &limits).result(), "gave-up");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.progress.deadline = Instant::now().checked_add(time);
        self
    }

    /// Tells `observer` of the progress of the work, and stops when it asks.
    ///
    /// ```
    /// # use std::sync::Arc;
    /// # use peglab_engine::{ErrorKind, Limits, Observer, Problem, odds, parse_policy};
    /// struct Impatient;
    ///
    /// impl Observer for Impatient {
    ///     fn wants_to_stop(&self) -> bool {
    ///         true
    ///     }
    /// }
    ///
    /// let problem = Problem::parse("english", "centre", "any")?;
    /// let random = parse_policy("random", &problem)?;
    /// let limits = Limits::default().with_observer(Arc::new(Impatient));
    /// let error = odds(&problem, &*random, &limits).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Interrupted);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[must_use]
    pub fn with_observer(self, observer: Arc<dyn Observer>) -> Self {
        let mut progress = Progress::new(observer);
        progress.deadline = self.progress.deadline;
        Self { progress, ..self }
    }

    /// How many positions the work may meet.
    #[doc(hidden)]
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// How many bytes the work may use in all.
    #[doc(hidden)]
    pub fn memory(&self) -> u64 {
        self.memory.allowed()
    }

    /// For work that was given no limits. Unlike the default, this asks the system nothing.
    #[doc(hidden)]
    pub fn none() -> &'static Self {
        static NONE: LazyLock<Limits> = LazyLock::new(|| Limits {
            positions: u64::MAX,
            memory: MemoryBudget::new(u64::MAX),
            progress: Progress::default(),
        });
        &NONE
    }

    /// The same limits, but for no more than this many positions.
    #[doc(hidden)]
    pub fn with_fewer_positions(self, positions: u64) -> Self {
        let positions = positions.min(self.positions);
        self.with_positions(positions)
    }

    /// The same limits for a part of some larger task, whose progress it must not disturb.
    pub(crate) fn without_progress(&self) -> Self {
        Self {
            progress: self.progress.muted(),
            ..self.clone()
        }
    }

    /// The same budgets for tidying up after a stop: nobody hears, and only `deadline` ends the work.
    #[doc(hidden)]
    pub fn only_until(&self, deadline: Instant) -> Self {
        Self {
            progress: Progress::default().until(deadline),
            ..self.clone()
        }
    }

    /// Refuses to go on once the work has `met` more positions than are allowed.
    pub(crate) fn check_positions(&self, met: u64) -> Result<()> {
        if met > self.positions {
            let message = format!("more than {} positions", self.positions);
            return Err(Error::new(ErrorKind::TooManyPositions, message));
        }
        Ok(())
    }

    /// Counts `bytes` against the budget, or refuses if they do not fit. Work that allocates is
    /// long work, so this is also a place to stop when asked.
    #[doc(hidden)]
    pub fn reserve(&self, bytes: usize) -> Result<Reserved> {
        self.progress.check_running()?;
        self.memory.reserve(bytes)
    }
}
