//! Standard output and error, and the progress bar.

use std::io::{self, Write};
use std::sync::{Arc, Weak};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::args::Machine;
use crate::bounds;
use crate::cpu::Cpu;
use crate::error::{Error, Result};
use crate::input::{self, Given};
use crate::limits::{Limits, Observer};

/// Work that ends sooner than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(700);

/// Prints a result. A reader that has gone away is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{}", text.trim_end()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failed(format!("cannot print the results: {cause}")))
        }
        _ => Ok(()),
    }
}

pub fn complain(text: &str) {
    writeln!(io::stderr(), "{text}").ok();
}

struct Console {
    bar: ProgressBar,
    is_quiet: bool,
}

impl Observer for Console {
    fn begin(&self, task: &str, total: u64) {
        self.bar.reset();
        self.bar.set_length(total);
        self.bar.set_message(task.to_string());
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }

    fn pause(&self) {
        self.bar.finish_and_clear();
    }

    fn notice(&self, text: &str) {
        if !self.is_quiet {
            self.bar.suspend(|| complain(&format!("note: {text}")));
        }
    }

    fn wants_to_stop(&self) -> bool {
        super::signals::is_interrupted()
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.pause();
    }
}

impl Machine {
    /// Sets up the threads, and gives the limits that the work is to run under.
    pub fn start(&self) -> Result<Limits> {
        Cpu::chosen()?;
        let threads = self.threads.as_ref().map(|text| {
            Given::flag("--threads", text)
                .parse(|text| input::count("threads", text, 1..=bounds::THREADS))
        });
        let memory = self
            .memory
            .as_ref()
            .map(|text| Given::flag("--memory", text).parse(input::size))
            .transpose()?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads.transpose()?.unwrap_or(0) as usize)
            .build_global();
        pool.map_err(|cause| {
            Error::failed(format!("cannot start the threads: {cause}"))
                .help("ask for fewer with --threads")
        })?;

        let style = ProgressStyle::with_template(
            "{bar:30} {percent:>3} % {elapsed:>4}, about {eta} left  {wide_msg}",
        )
        .map_err(Error::failed)?;
        let console = Arc::new(Console {
            bar: ProgressBar::hidden().with_style(style),
            is_quiet: self.quiet,
        });
        console.pause();
        if !self.quiet {
            show_later(Arc::downgrade(&console));
        }
        Ok(memory
            .into_iter()
            .fold(Limits::default(), Limits::with_memory)
            .observed_by(console))
    }
}

/// Shows the bar once the work has proved long, and keeps its clock going.
fn show_later(console: Weak<Console>) {
    std::thread::spawn(move || {
        std::thread::sleep(PATIENCE);
        console
            .upgrade()?
            .bar
            .set_draw_target(ProgressDrawTarget::stderr());
        while console
            .upgrade()
            .map(|console| console.bar.tick())
            .is_some()
        {
            std::thread::sleep(Duration::from_millis(200));
        }
        Some(())
    });
}
