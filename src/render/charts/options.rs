//! What a user can choose about charts.

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::game::{Board, ProblemKey};
use peglab_engine::input::{self, quote};

use super::naming::Roles;
use crate::settings::DEFAULT_TOP;

/// What charts need beyond the tables.
pub struct Context {
    /// An empty one leaves charts without a heading.
    pub title: Option<String>,
    /// Drawn boards; built-in ones are known by name.
    pub boards: Vec<Board>,
    pub roles: Roles,
    /// The problems that `distinct` asked for. Only the record tells, and without it no mean is drawn.
    pub joinable: Option<Vec<ProblemKey>>,
    /// The most policies that a chart shows beside the baseline.
    pub top: usize,
    /// The labels, names or specs of the rows to show. Without any, all are shown.
    pub only: Vec<String>,
    /// The same for boards.
    pub only_boards: Vec<String>,
    /// The starts to show one by one. Without any, each board shows the mean of all.
    pub only_starts: Vec<String>,
    pub size: Option<Size>,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            title: None,
            boards: Vec::new(),
            joinable: None,
            roles: Roles::default(),
            top: DEFAULT_TOP,
            only: Vec::new(),
            only_boards: Vec::new(),
            only_starts: Vec::new(),
            size: None,
        }
    }
}

impl Context {
    /// The drawn or built-in board of this `name`.
    pub fn board(&self, name: &str) -> Option<Board> {
        let drawn = self.boards.iter().find(|board| board.name() == name);
        drawn.cloned().or_else(|| Board::named(name).ok())
    }
}

/// Which policies, boards and starts charts show, at what size, and under what heading.
///
/// ```
/// use peglab::{ChartOptions, Experiment, Limits};
///
/// let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
/// let slide = ChartOptions::default().only("delayed").top(5).size(1920, 1080).title("Wait!");
/// let chart = results.with_chart_options(&slide)?.chart("win-rate")?;
/// assert!(chart.svg().starts_with(r#"<svg width="1920" height="1080""#));
/// assert!(chart.svg().contains("Wait!") && !chart.svg().contains("greedy"));
/// # Ok::<(), peglab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ChartOptions {
    only: Vec<String>,
    boards: Vec<String>,
    starts: Vec<String>,
    top: Option<usize>,
    size: Option<Size>,
    title: Option<String>,
}

/// The pixels of a picture.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl ChartOptions {
    /// Shows only the rows with this label, name or `spec`, and those of any other call.
    #[must_use]
    pub fn only(mut self, label: impl Into<String>) -> Self {
        self.only.push(label.into());
        self
    }

    /// Shows only this board, and those of any other call.
    #[must_use]
    pub fn board(mut self, board: impl Into<String>) -> Self {
        self.boards.push(board.into());
        self
    }

    /// Shows this start, and those of any other call, in place of the mean over the starts. It may
    /// be a list, `all` or `distinct`.
    #[must_use]
    pub fn start(mut self, start: impl Into<String>) -> Self {
        self.starts.push(start.into());
        self
    }

    /// Shows at most so many policies, the best, beside the baseline. The default is 20.
    #[must_use]
    pub fn top(mut self, policies: usize) -> Self {
        self.top = Some(policies);
        self
    }

    /// Gives every chart exactly so many pixels. By default a chart is as tall as it needs, up to one
    /// and a half times its width.
    #[must_use]
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.size = Some(Size { width, height });
        self
    }

    /// Heads every chart with this, in place of the experiment's title. An empty one removes the heading.
    #[must_use]
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Checks the options, and sets in `context` those that were given.
    pub(crate) fn apply(&self, context: &mut Context) -> Result<()> {
        if let Some(top) = self.top {
            if top == 0 {
                return Err(Error::input("a chart cannot show 0 policies").help("give 1 or more"));
            }
            context.top = top;
        }
        if let Some(size) = self.size {
            context.size = Some(size.checked()?);
        }
        if let Some(title) = &self.title {
            context.title = Some(input::title(title)?);
        }
        for (given, own) in [
            (&self.only, &mut context.only),
            (&self.boards, &mut context.only_boards),
            (&self.starts, &mut context.only_starts),
        ] {
            if !given.is_empty() {
                own.clone_from(given);
            }
        }
        Ok(())
    }
}

impl Size {
    /// Reads `1920x1080`.
    pub fn parse(text: &str) -> Result<Self> {
        let side = |text: &str| text.trim().parse().ok();
        if let Some((width, height)) = text.split_once(['x', 'X', '×'])
            && let Some(width) = side(width)
            && let Some(height) = side(height)
        {
            return Self { width, height }.checked();
        }
        Err(Self::refusal(text))
    }

    fn checked(self) -> Result<Self> {
        let Self { width, height } = self;
        if bounds::CHART_SIDE.contains(&width) && bounds::CHART_SIDE.contains(&height) {
            return Ok(self);
        }
        Err(Self::refusal(&format!("{width}x{height}")))
    }

    fn refusal(text: &str) -> Error {
        let (least, most) = bounds::CHART_SIDE.into_inner();
        Error::input(format!("the size {} is not allowed", quote(text))).help(format!(
            "give a width and a height, each from {least} to {most} pixels, such as 1920x1080"
        ))
    }
}
