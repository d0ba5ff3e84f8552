//! A target with an operating system.

use std::path::{Path, PathBuf};

use sysinfo::{CGroupLimits, ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes taken to be free on a system that does not say.
const ASSUMED_FREE: u64 = 4 << 30;

/// The program of this name on the PATH, or at this path from `folder`.
pub fn find_program(name: &str, folder: &Path) -> Option<PathBuf> {
    which::which_in(name, std::env::var_os("PATH"), folder).ok()
}

/// The bytes that this process could take: the least that its machine, its container and its
/// `ulimit` allow.
pub fn free_memory() -> u64 {
    let Ok(mut system) = System::new() else {
        return ASSUMED_FREE;
    };
    system.refresh_memory();
    // On macOS, `available_memory` includes the active pages of other programs.
    let mut free = match system.total_memory() {
        0 => ASSUMED_FREE,
        total => total.saturating_sub(system.used_memory()),
    };
    let groups = [own_control_group(&mut system), system.cgroup_limits()];
    for group in groups.into_iter().flatten() {
        free = free.min(group.total_memory.saturating_sub(group.rss));
    }
    if let Some(address_space) = address_space_limit() {
        // Thread stacks and allocator arenas count against it too.
        free = free.min(address_space / 2);
    }
    free
}

fn own_control_group(system: &mut System) -> Option<CGroupLimits> {
    let pid = sysinfo::get_current_pid().ok()?;
    let only_this = ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(only_this, false, ProcessRefreshKind::nothing());
    system.process(pid)?.cgroup_limits()
}

/// The bytes of a `ulimit -v`.
#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}
