//! What long work may use, and who watches it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};

/// Hears of the progress of long work, and can stop it.
pub(crate) trait Observer: Send + Sync {
    /// A task of `total` steps begins.
    fn begin(&self, _task: &str, _total: u64) {}
    /// The task is `steps` further on.
    fn advance(&self, _steps: u64) {}
    /// No task is under way, so results can be shown.
    fn pause(&self) {}
    /// Something that the user should know.
    fn notice(&self, _text: &str) {}
    fn wants_to_stop(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// Bounds on exact work. The default allows any number of positions, and most of the free memory.
#[derive(Clone)]
pub struct Limits {
    positions: u64,
    memory: Arc<Budget>,
    pub(crate) observer: Arc<dyn Observer>,
}

struct Budget {
    allowed: u64,
    used: AtomicU64,
}

/// Memory counted against a budget until this is dropped.
pub(crate) struct Reserved {
    budget: Arc<Budget>,
    bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            positions: u64::MAX,
            memory: Budget::new(free_memory() / 5 * 4),
            observer: Arc::new(()),
        }
    }
}

impl Limits {
    /// Gives up past this many positions, with [`ErrorKind::TooManyPositions`].
    #[must_use]
    pub fn with_positions(self, positions: u64) -> Self {
        Self { positions, ..self }
    }

    /// Gives up before using this many bytes, with [`ErrorKind::OutOfMemory`].
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self {
            memory: Budget::new(bytes),
            ..self
        }
    }

    pub(crate) fn observed_by(self, observer: Arc<dyn Observer>) -> Self {
        Self { observer, ..self }
    }

    /// The same limits for a part of some larger task, whose progress it must not disturb.
    pub(crate) fn without_progress(&self) -> Self {
        struct OnlyStops(Arc<dyn Observer>);
        impl Observer for OnlyStops {
            fn wants_to_stop(&self) -> bool {
                self.0.wants_to_stop()
            }
        }
        self.clone()
            .observed_by(Arc::new(OnlyStops(Arc::clone(&self.observer))))
    }

    pub(crate) fn check_positions(&self, met: u64) -> Result<()> {
        if met > self.positions {
            return Err(Error::new(
                ErrorKind::TooManyPositions,
                format!("more than {} positions", self.positions),
            ));
        }
        Ok(())
    }

    pub(crate) fn check_running(&self) -> Result<()> {
        if self.observer.wants_to_stop() {
            Err(Error::new(ErrorKind::Interrupted, "interrupted"))
        } else {
            Ok(())
        }
    }

    /// Counts `bytes` against the budget, or refuses if they do not fit.
    pub(crate) fn reserve(&self, bytes: usize) -> Result<Reserved> {
        self.check_running()?;
        // An eighth more stands for what the allocator wastes.
        let bytes = (bytes + bytes / 8) as u64;
        let used = self.memory.used.fetch_add(bytes, Relaxed) + bytes;
        let reserved = Reserved {
            budget: Arc::clone(&self.memory),
            bytes,
        };
        if used > self.memory.allowed {
            let allowed = self.memory.allowed.div_ceil(1 << 20);
            return Err(Error::new(
                ErrorKind::OutOfMemory,
                format!("this needs more than the {allowed} MiB of memory allowed"),
            )
            .help(
                "raise `--memory` if the machine has more, or choose a smaller board, a later position or a smaller search",
            ));
        }
        Ok(reserved)
    }
}

impl Budget {
    fn new(allowed: u64) -> Arc<Self> {
        Arc::new(Self {
            allowed,
            used: AtomicU64::new(0),
        })
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}

/// The bytes that this process could take: the machine's, its container's or its `ulimit`'s.
fn free_memory() -> u64 {
    const IF_UNKNOWN: u64 = 4 << 30;
    let Ok(mut system) = sysinfo::System::new() else {
        return IF_UNKNOWN;
    };
    system.refresh_memory();
    let machine = Some(system.available_memory())
        .filter(|&bytes| bytes > 0)
        .unwrap_or(IF_UNKNOWN);
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let only_us = sysinfo::ProcessesToUpdate::Some(&[pid]);
        system.refresh_processes_specifics(only_us, false, sysinfo::ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    let groups = own_group.into_iter().chain(system.cgroup_limits());
    let in_groups = groups.map(|group| group.total_memory.saturating_sub(group.rss));
    in_groups.chain(address_space()).fold(machine, u64::min)
}

/// Half of a `ulimit -v`, since thread stacks and allocator arenas count against it too.
fn address_space() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let line = limits
        .lines()
        .find_map(|line| line.strip_prefix("Max address space"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 2)
}
