//! Standard output and error, and the progress bar.

use std::io::{self, Write};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use peglab_engine::bounds;
use peglab_engine::cpu::Cpu;
use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::input::{self, Given, without_bidi_controls};
use peglab_engine::limits::{Limits, Notice, Observer};

use super::args::Machine;
use super::signals;

/// Work that ends sooner than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(700);
/// How often the bar's clock is drawn again.
const TICK: Duration = Duration::from_millis(200);
const BAR_TEMPLATE: &str = "{bar:30} {percent:>3} % {elapsed:>4}, about {eta} left  {wide_msg}";

/// There is one terminal, and so one bar. It is finished, and shows nothing, between tasks.
static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template(BAR_TEMPLATE).expect("the template is valid");
    let bar = ProgressBar::hidden().with_style(style);
    bar.finish_and_clear();
    bar
});

/// `text` with nothing in it that a terminal would take for an order. A control character is shown
/// as JSON spells it, so that printed JSON keeps its meaning.
fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in without_bidi_controls(text).chars() {
        if c.is_control() && !matches!(c, '\n' | '\t') {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Prints a result. A reader that has gone away is no error.
pub fn print(text: &str) -> Result<()> {
    BAR.finish_and_clear();
    let text = harmless(text);
    let mut stdout = io::stdout().lock();
    let printed = writeln!(stdout, "{}", text.trim_end()).and_then(|()| stdout.flush());
    match printed {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failed(format!("cannot print the results: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints an error or a warning.
pub fn complain(text: &str) {
    BAR.finish_and_clear();
    writeln!(io::stderr(), "{}", harmless(text)).ok();
}

/// Shows progress and notices on standard error, and stops the work on Ctrl-C.
pub struct Console {
    pub is_quiet: bool,
}

impl Observer for Console {
    fn begin(&self, task: &str, total: u64) {
        BAR.reset();
        BAR.set_length(total);
        BAR.set_message(harmless(task));
    }

    fn advance(&self, steps: u64) {
        BAR.inc(steps);
    }

    fn notice(&self, notice: &Notice) {
        if !self.is_quiet {
            let text = harmless(&notice.render(Setting::on_command_line));
            BAR.suspend(|| writeln!(io::stderr(), "note: {text}").ok());
        }
    }

    fn wants_to_stop(&self) -> bool {
        signals::is_interrupted()
    }
}

impl Machine {
    /// Sets up the threads, and gives the limits that the work is to run under.
    pub fn start(&self) -> Result<Limits> {
        Cpu::chosen()?;
        let console = Console {
            is_quiet: self.quiet,
        };
        let mut limits = Limits::default().with_observer(Arc::new(console));
        if let Some(text) = &self.memory {
            limits = limits.with_memory(Given::named("--memory", text).parse(input::size)?);
        }
        self.start_threads()?;
        if !self.quiet {
            thread::spawn(show_bar_later);
        }
        Ok(limits)
    }

    fn start_threads(&self) -> Result<()> {
        let mut pool = rayon::ThreadPoolBuilder::new();
        if let Some(text) = &self.threads {
            let threads = Given::named("--threads", text)
                .parse(|text| input::count("threads", text, 1..=bounds::THREADS))?;
            pool = pool.num_threads(threads as usize);
        }
        pool.build_global().map_err(|cause| {
            Error::failed(format!("cannot start the threads: {cause}"))
                .help("ask for fewer with --threads")
        })
    }
}

/// Shows the bar once the work has proved long, and keeps its clock going.
fn show_bar_later() {
    thread::sleep(PATIENCE);
    BAR.set_draw_target(ProgressDrawTarget::stderr());
    loop {
        BAR.tick();
        thread::sleep(TICK);
    }
}
