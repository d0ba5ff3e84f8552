//! One long call: the work runs on threads of its own, while the thread that called waits without
//! the GIL. That one wakes to look for Ctrl-C, to show progress, and to run policies that are Python
//! functions. So those run where the caller would expect, and may call peglab themselves.
//!
//! The threads end with the call, since a process that is forked later would wait for them for ever.
//! So all that may use `rayon` must be a [`Call`], or it would start the global pool, which never ends.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use peglab::front::Setting;
use peglab::{Error, ErrorKind, Limits, Notice, Observer};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;
use rayon::ThreadBuilder;

use crate::function::Question;

/// How often progress is shown and signals are looked for.
const TICK: Duration = Duration::from_millis(50);

/// How a call is to be run.
#[pyclass(frozen)]
pub struct Settings {
    threads: usize,
    memory: Option<u64>,
    /// It has the methods `progress(task, done, total)` and `notice(text)`.
    listener: Py<PyAny>,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(threads: usize, memory: Option<u64>, listener: Py<PyAny>) -> Self {
        Self {
            threads,
            memory,
            listener,
        }
    }
}

pub enum Message {
    Question(Question),
    Notice(String),
    Finished,
}

/// The workers' end of a call.
pub struct Line {
    sender: Sender<Message>,
    task: Mutex<Task>,
    is_stopped: AtomicBool,
    /// Whether a function has given weights that the library will refuse.
    pub has_bad_weights: AtomicBool,
}

#[derive(Clone, Default)]
struct Task {
    name: String,
    done: u64,
    total: u64,
}

impl Line {
    /// A message that nobody hears is dropped, and its sender learns of that by getting no reply.
    pub fn send(&self, message: Message) {
        self.sender.send(message).ok();
    }

    fn task(&self) -> MutexGuard<'_, Task> {
        self.task.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Line {
    fn begin(&self, task: &str, total: u64) {
        *self.task() = Task {
            name: task.to_string(),
            done: 0,
            total,
        };
    }

    fn advance(&self, steps: u64) {
        self.task().done += steps;
    }

    fn notice(&self, notice: &Notice) {
        self.send(Message::Notice(notice.render(Setting::in_python)));
    }

    fn wants_to_stop(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }
}

pub struct Call<'py> {
    settings: Bound<'py, Settings>,
    pub line: Arc<Line>,
    receiver: Receiver<Message>,
}

impl<'py> Call<'py> {
    pub fn new(settings: Bound<'py, Settings>) -> Self {
        let (sender, receiver) = mpsc::channel();
        let line = Line {
            sender,
            task: Mutex::default(),
            is_stopped: AtomicBool::new(false),
            has_bad_weights: AtomicBool::new(false),
        };
        Self {
            settings,
            line: Arc::new(line),
            receiver,
        }
    }

    /// Does `work`. Whatever Python raises meanwhile stops it, and is raised in its place.
    pub fn run<T: Send>(
        mut self,
        work: impl FnOnce(Limits) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let Settings {
            threads, memory, ..
        } = *self.settings.get();
        let mut limits = Limits::default().with_observer(self.line.clone());
        if let Some(bytes) = memory {
            limits = limits.with_memory(bytes);
        }
        let farewell = Farewell(self.line.clone());
        let (raised, outcome) = std::thread::scope(|scope| {
            let worker = scope.spawn(|| {
                let _farewell = farewell;
                rayon::ThreadPoolBuilder::new()
                    .num_threads(threads)
                    .build_scoped(ThreadBuilder::run, |pool| pool.install(|| work(limits)))
            });
            (self.attend(), worker.join())
        });
        raised?;
        let outcome = outcome
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .map_err(|cause| {
                PyRuntimeError::new_err(format!("cannot start the threads: {cause}"))
            })?;
        match outcome {
            Err(error) if self.line.has_bad_weights.load(Relaxed) => {
                Err(PyValueError::new_err(message_of(&error)))
            }
            outcome => outcome.map_err(exception),
        }
    }

    /// Serves the workers until they have finished.
    #[expect(clippy::disallowed_methods)]
    fn attend(&mut self) -> PyResult<()> {
        let py = self.settings.py();
        let mut outcome = Ok(());
        let mut last_tick = Instant::now();
        loop {
            let receiver = &mut self.receiver;
            let message = py.detach(move || receiver.recv_timeout(TICK).ok());
            if matches!(message, Some(Message::Finished)) {
                return outcome;
            }
            if outcome.is_err() {
                continue;
            }
            outcome = message.map_or(Ok(()), |message| self.handle(message));
            if outcome.is_ok() && last_tick.elapsed() >= TICK {
                last_tick = Instant::now();
                outcome = self.tick();
            }
            self.line.is_stopped.store(outcome.is_err(), Relaxed);
        }
    }

    fn handle(&self, message: Message) -> PyResult<()> {
        match message {
            Message::Question(question) => question.answer(self.settings.py()),
            Message::Notice(text) => self.listener().call_method1("notice", (text,)).map(drop),
            Message::Finished => Ok(()),
        }
    }

    fn tick(&self) -> PyResult<()> {
        self.settings.py().check_signals()?;
        let Task { name, done, total } = self.line.task().clone();
        self.listener()
            .call_method1("progress", (name, done, total))
            .map(drop)
    }

    fn listener(&self) -> &Bound<'py, PyAny> {
        self.settings.get().listener.bind(self.settings.py())
    }
}

/// Says that the work has ended, even if that was by a panic.
struct Farewell(Arc<Line>);

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.send(Message::Finished);
    }
}

/// What went wrong and the advice, which names settings by their keywords.
fn message_of(error: &Error) -> String {
    let rendered = error.render(Setting::in_python) + &error.retry_line(Setting::in_python);
    rendered.trim_start_matches("error: ").to_string()
}

pub fn exception(error: Error) -> PyErr {
    let message = message_of(&error);
    match error.kind() {
        ErrorKind::Input => PyValueError::new_err(message),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        ErrorKind::Interrupted => PyTimeoutError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}
