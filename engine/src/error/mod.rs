//! The one error type, and the place in a user's input that it points at.

mod fix;
mod setting;

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub(crate) use fix::Fix;
pub use setting::{Setting, Spelling};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input was wrong, and no work was done.
    Input,
    /// The work began and could not finish.
    Failed,
    /// Exact work met more positions than its [`Limits`](crate::Limits) allow.
    TooManyPositions,
    /// The work would have taken more memory than its [`Limits`](crate::Limits) allow.
    OutOfMemory,
    /// The user stopped the work.
    Interrupted,
}

/// A text that a user wrote: a file, or the value of a flag.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// A problem, with the place in the input and the fix where they are known.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    /// Any one of them would do.
    fixes: Vec<Fix>,
    /// What leaves out the part of a job that failed.
    skip: Option<Setting>,
    /// If the job's work is safe: the settings with which the same job gets its results out.
    retry: Option<Vec<Setting>>,
    /// What else the user should know, such as where some work was saved.
    note: Option<String>,
    span: Option<Range<usize>>,
    source: Option<Arc<Source>>,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details {
            kind,
            message,
            fixes: Vec::new(),
            skip: None,
            retry: None,
            note: None,
            span: None,
            source: None,
        }))
    }

    /// Work that could not finish, such as a policy that cannot weigh a position.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let error = peglab::Error::failed("the network has no weights yet");
    /// assert_eq!(error.to_string(), "the network has no weights yet");
    /// ```
    pub fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// What kind of thing went wrong.
    ///
    /// ```
    /// # use peglab_engine::{Board, ErrorKind};
    /// assert_eq!(Board::named("chess").unwrap_err().kind(), ErrorKind::Input);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    #[doc(hidden)]
    pub fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    #[doc(hidden)]
    pub fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::failed(format!("cannot write `{}`: {cause}", path.display()))
    }

    /// Says how to put it right, in place of any earlier advice.
    #[doc(hidden)]
    pub fn help(mut self, action: impl Display) -> Self {
        self.0.fixes.clear();
        self.or(action)
    }

    /// Like [`Self::help`], for an action that takes a setting.
    #[doc(hidden)]
    pub fn help_with(mut self, action: impl Display, setting: Setting) -> Self {
        self.0.fixes.clear();
        self.or_with(action, setting)
    }

    /// Adds another way to put it right.
    #[doc(hidden)]
    pub fn or(mut self, action: impl Display) -> Self {
        self.0.fixes.push(Fix::new(action, None));
        self
    }

    /// Like [`Self::or`], for an action that takes a setting.
    #[doc(hidden)]
    pub fn or_with(mut self, action: impl Display, setting: Setting) -> Self {
        self.0.fixes.push(Fix::new(action, Some(setting)));
        self
    }

    /// Adds that another results folder would do.
    #[doc(hidden)]
    pub fn or_another_folder(mut self) -> Self {
        self.0.fixes.push(Fix::another_folder());
        self
    }

    /// Notes that the part of a job that failed is one that `setting` leaves out.
    #[doc(hidden)]
    pub fn skipped_with(mut self, setting: Setting) -> Self {
        if self.kind() == ErrorKind::Interrupted {
            return self;
        }
        self.0.skip = Some(setting);
        self.or_with("do without that part,", setting)
    }

    /// Notes that the job's work so far is safe, and is taken up again with these settings.
    #[doc(hidden)]
    pub fn with_work_saved(mut self, settings: &[Setting]) -> Self {
        self.0.retry = Some([settings, self.0.skip.as_slice()].concat());
        self
    }

    /// The settings with which the same job gets its results out, if its work is safe.
    #[doc(hidden)]
    pub fn retry(&self) -> Option<&[Setting]> {
        self.0.retry.as_deref()
    }

    /// Adds a line that is no way to put it right, and so leaves the advice as it is.
    #[doc(hidden)]
    pub fn with_note(mut self, note: impl Display) -> Self {
        self.0.note = Some(note.to_string());
        self
    }

    /// What went wrong, without the advice.
    ///
    /// ```
    /// # use peglab_engine::{Problem, parse_policy};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let text = "epsilon(0.1, randon)";
    /// let Err(error) = parse_policy(text, &problem) else { panic!() };
    /// assert_eq!(error.message(), "unknown policy `randon`");
    /// assert!(error.advice()[0].contains("`random`"));
    /// assert_eq!(error.place().map(|place| &text[place]), Some("randon"));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The ways to put it right that need no setting of the caller's, and so suit any front.
    /// [`Self::message`] has an example.
    pub fn advice(&self) -> Vec<String> {
        let fixes = self.0.fixes.iter().filter_map(Fix::without_setting);
        let lines = fixes.chain(self.0.note.as_deref());
        lines.map(String::from).collect()
    }

    /// The bytes at fault, in the text that was being read. [`Self::message`] has an example.
    pub fn place(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// Says what was being done.
    #[doc(hidden)]
    pub fn context(mut self, context: impl Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Points at these bytes of the text being parsed, unless it already points at some.
    #[doc(hidden)]
    pub fn at(mut self, span: Range<usize>) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Ties the error to `source`, where the parsed text fills `whole`. A span inside that text
    /// survives only if the text stands there `verbatim`, without escapes.
    #[doc(hidden)]
    pub fn within(mut self, source: &Arc<Source>, whole: Range<usize>, verbatim: bool) -> Self {
        if self.0.source.is_some() {
            return self;
        }
        self.0.span = match self.0.span.take() {
            Some(inner) if verbatim => Some(whole.start + inner.start..whole.start + inner.end),
            _ => Some(whole),
        };
        self.0.source = Some(Arc::clone(source));
        self
    }

    /// The error in the manner of a compiler's: the line quoted, and the place underlined. Settings
    /// go by the names that `spell` gives them.
    #[doc(hidden)]
    pub fn render(&self, spell: Spelling) -> String {
        let fault = match (&self.0.source, &self.0.span) {
            (Some(source), Some(span)) => underline(self.message(), source, span),
            _ => format!("error: {}", self.message()),
        };
        fault + &self.help_lines(spell)
    }

    /// The advice and the note, each on a line of its own if there is one.
    fn help_lines(&self, spell: Spelling) -> String {
        let mut lines = String::new();
        if !self.0.fixes.is_empty() {
            let fixes: Vec<String> = self.0.fixes.iter().map(|fix| fix.render(spell)).collect();
            lines += &format!("\nhelp: {}", fixes.join(", or "));
        }
        if let Some(note) = &self.0.note {
            lines += &format!("\nhelp: {note}");
        }
        lines
    }

    /// A further line of advice for a caller whose work is safe, or else nothing.
    #[doc(hidden)]
    pub fn retry_line(&self, spell: Spelling) -> String {
        let Some(settings) = self.retry() else {
            return String::new();
        };
        let mut line =
            "\nhelp: the work so far is saved; for its results, run the same again".to_string();
        for (index, &setting) in settings.iter().enumerate() {
            let joint = if index == 0 { "with" } else { "and" };
            line += &format!(" {joint} {}", spell(setting));
        }
        line
    }
}

fn underline(message: &str, source: &Source, span: &Range<usize>) -> String {
    let text = source.text.as_str();
    let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    let snippet = Snippet::source(text)
        .path(source.name.as_str())
        .annotation(AnnotationKind::Primary.span(span));
    Renderer::plain().render(&[Level::ERROR.primary_title(message).element(snippet)])
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let help = self.help_lines(Setting::in_rust);
        let retry = self.retry_line(Setting::in_rust);
        write!(f, "{}{help}{retry}", self.message())
    }
}

impl std::error::Error for Error {}
