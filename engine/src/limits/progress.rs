//! Telling of progress, and hearing when to stop.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Error, ErrorKind, Fix, Result, Setting, Spelling};
use crate::system::Instant;

/// Hears of the progress of long work, and can stop it. Any thread may call it.
///
/// Every method does nothing unless you implement it. [`Limits::with_observer`] has an example.
///
/// [`Limits::with_observer`]: crate::Limits::with_observer
pub trait Observer: Send + Sync {
    /// A task of `total` steps begins, and ends the one before.
    fn begin(&self, _task: &str, _total: u64) {}

    /// The task is `steps` further on.
    fn advance(&self, _steps: u64) {}

    /// Something that the user should know.
    fn notice(&self, _notice: &Notice) {}

    /// Whether the work should end, with [`ErrorKind::Interrupted`]. It is asked often.
    fn wants_to_stop(&self) -> bool {
        false
    }
}

/// Something worth knowing that does not stop the work. It prints as one line.
#[derive(Clone, Debug)]
pub struct Notice {
    text: String,
    fix: Option<Fix>,
}

impl Notice {
    /// What there is to know, without the setting that would change it.
    pub fn message(&self) -> &str {
        &self.text
    }

    /// The notice, with any setting under the name that `spell` gives it.
    #[doc(hidden)]
    pub fn render(&self, spell: Spelling) -> String {
        match &self.fix {
            Some(fix) => format!("{}; {}", self.text, fix.render(spell)),
            None => self.text.clone(),
        }
    }
}

impl Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Setting::in_rust))
    }
}

/// The engines' end of an [`Observer`]. Without one, nobody hears and the work never stops.
#[derive(Clone, Default)]
pub struct Progress {
    observer: Option<Arc<dyn Observer>>,
    is_muted: bool,
    pub(super) deadline: Option<Instant>,
    /// What [`Self::notice_once`] has told of. Clones share it.
    topics: Arc<Mutex<HashSet<String>>>,
}

impl Progress {
    pub fn new(observer: Arc<dyn Observer>) -> Self {
        Self {
            observer: Some(observer),
            ..Self::default()
        }
    }

    /// Tells nothing, but still stops when asked.
    pub fn muted(&self) -> Self {
        Self {
            is_muted: true,
            ..self.clone()
        }
    }

    /// The same, but it also stops at `deadline`, and tells only of notices.
    pub fn until(&self, deadline: Instant) -> Self {
        let trial = Trial {
            deadline,
            outer: self.clone(),
        };
        Self {
            observer: Some(Arc::new(trial)),
            ..self.clone()
        }
    }

    fn listener(&self) -> Option<&dyn Observer> {
        if self.is_muted {
            return None;
        }
        self.observer.as_deref()
    }

    /// Whether anyone would hear a notice.
    fn is_heard(&self) -> bool {
        self.listener().is_some()
    }

    pub fn begin(&self, task: &str, total: u64) {
        if let Some(listener) = self.listener() {
            listener.begin(task, total);
        }
    }

    pub fn advance(&self, steps: u64) {
        if let Some(listener) = self.listener() {
            listener.advance(steps);
        }
    }

    pub fn notice(&self, text: impl Display) {
        self.tell(text, None);
    }

    /// A notice, unless there has been one on this `topic`.
    pub fn notice_once(&self, topic: String, text: impl Display) {
        let mut topics = self.topics.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = self.is_heard() && topics.insert(topic);
        drop(topics);
        if is_new {
            self.notice(text);
        }
    }

    /// A notice that says what a `setting` would do about it.
    pub fn notice_with(&self, text: impl Display, action: impl Display, setting: Setting) {
        self.tell(text, Some(Fix::new(action, Some(setting))));
    }

    fn tell(&self, text: impl Display, fix: Option<Fix>) {
        if let Some(listener) = self.listener() {
            let text = text.to_string();
            listener.notice(&Notice { text, fix });
        }
    }

    /// Refuses to go on once the observer wants to stop, or the time is up.
    pub fn check_running(&self) -> Result<()> {
        match &self.observer {
            Some(observer) if observer.wants_to_stop() => {
                Err(Error::new(ErrorKind::Interrupted, "interrupted"))
            }
            _ if self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline) =>
            {
                Err(Error::new(ErrorKind::Interrupted, "the time is up"))
            }
            _ => Ok(()),
        }
    }
}

/// Watches work that is only tried for a while.
struct Trial {
    deadline: Instant,
    outer: Progress,
}

impl Observer for Trial {
    fn notice(&self, notice: &Notice) {
        if let Some(listener) = self.outer.listener() {
            listener.notice(notice);
        }
    }

    fn wants_to_stop(&self) -> bool {
        Instant::now() > self.deadline || self.outer.check_running().is_err()
    }
}
