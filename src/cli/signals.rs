//! Ctrl-C and its kin.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// One request to stop may arrive twice, as when `timeout` signals a process and then its group.
const ECHO: Duration = Duration::from_secs(1);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// From now on Ctrl-C, or a scheduler's signal, asks the work to stop. A later Ctrl-C does not ask.
pub fn catch_interrupts() {
    let was_asked = Arc::new(AtomicBool::new(false));
    flag::register_conditional_shutdown(SIGINT, 1, Arc::clone(&was_asked)).ok();
    for signal in [SIGINT, SIGTERM] {
        flag::register(signal, Arc::clone(&INTERRUPTED)).ok();
    }
    // Under `nohup`, which takes the terminal away, a hang-up must stay ignored.
    #[cfg(unix)]
    if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        flag::register(signal_hook::consts::SIGHUP, Arc::clone(&INTERRUPTED)).ok();
    }
    thread::spawn(move || {
        while !is_interrupted() {
            thread::sleep(ECHO / 10);
        }
        thread::sleep(ECHO);
        was_asked.store(true, Relaxed);
    });
}
