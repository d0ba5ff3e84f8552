//! A budget of memory, which every large allocation is counted against before it is made.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result, Setting};
use crate::system;

const MEBIBYTE: u64 = 1 << 20;

/// Clones draw on the same budget.
#[derive(Clone)]
pub struct MemoryBudget {
    allowed: u64,
    used: Arc<AtomicU64>,
}

/// Memory that counts against a budget until this is dropped.
pub struct Reserved {
    budget: MemoryBudget,
    bytes: u64,
}

impl MemoryBudget {
    pub fn new(allowed: u64) -> Self {
        Self {
            allowed,
            used: Arc::default(),
        }
    }

    pub fn most_of_what_is_free() -> Self {
        Self::new(system::free_memory() / 5 * 4)
    }

    pub fn allowed(&self) -> u64 {
        self.allowed
    }

    pub fn reserve(&self, bytes: usize) -> Result<Reserved> {
        let allocator_waste = bytes as u64 / 8;
        let bytes = bytes as u64 + allocator_waste;
        let used = self.used.fetch_add(bytes, Relaxed) + bytes;
        // Made before the check, so that a refusal gives the bytes back too.
        let reserved = Reserved {
            budget: self.clone(),
            bytes,
        };
        if used > self.allowed {
            let allowed = self.allowed.div_ceil(MEBIBYTE);
            let message = format!("this needs more than the {allowed} MiB of memory allowed");
            return Err(Error::new(ErrorKind::OutOfMemory, message)
                .help_with(
                    "if the machine has more, allow it",
                    Setting::key("memory")
                        .rust_item("Limits::with_memory")
                        .python_function("configure"),
                )
                .or("choose a smaller board, a later position or a smaller search"));
        }
        Ok(reserved)
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}
