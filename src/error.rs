//! The one error type, and the place in a user's input that it points at.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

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
pub(crate) struct Source {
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
    help: Option<String>,
    span: Option<Range<usize>>,
    source: Option<Arc<Source>>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details {
            kind,
            message,
            help: None,
            span: None,
            source: None,
        }))
    }

    /// Work that could not finish, such as a policy that cannot weigh a position.
    pub fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::failed(format!("cannot write `{}`: {cause}", path.display()))
    }

    /// Says how to put it right.
    pub(crate) fn help(mut self, help: impl Display) -> Self {
        self.0.help = Some(help.to_string());
        self
    }

    /// Says what was being done.
    pub(crate) fn context(mut self, context: impl Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Points at these bytes of the text being parsed, unless it already points at some.
    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Ties the error to `source`, where the parsed text fills `whole`. A span inside that text
    /// survives only if the text stands there `verbatim`, without escapes.
    pub(crate) fn within(
        mut self,
        source: &Arc<Source>,
        whole: Range<usize>,
        verbatim: bool,
    ) -> Self {
        if self.0.source.is_none() {
            let inner = self.0.span.take().filter(|_| verbatim);
            let shift = |span: Range<usize>| whole.start + span.start..whole.start + span.end;
            self.0.span = Some(inner.map_or(whole.clone(), shift));
            self.0.source = Some(Arc::clone(source));
        }
        self
    }

    /// The error in the manner of a compiler's: the line quoted, and the place underlined.
    pub(crate) fn render(&self) -> String {
        let Details {
            message,
            help,
            span,
            source,
            ..
        } = &*self.0;
        let (Some(source), Some(span)) = (source, span) else {
            return format!("error: {self}");
        };
        let text = source.text.as_str();
        let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
        let snippet = Snippet::source(text)
            .path(source.name.as_str())
            .annotation(AnnotationKind::Primary.span(span));
        let quoted =
            Renderer::plain().render(&[Level::ERROR.primary_title(message).element(snippet)]);
        match help {
            Some(help) => format!("{quoted}\nhelp: {help}"),
            None => quoted,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        self.0
            .help
            .iter()
            .try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {}
