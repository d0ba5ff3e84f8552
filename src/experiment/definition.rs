//! An experiment as its author gives it, before it is checked as a whole.

use std::fmt::Display;
use std::sync::Arc;

use peglab_engine::bounds;
use peglab_engine::game::Board;
use peglab_engine::input::{self, Given};
use peglab_engine::policy::Policy;
use peglab_engine::spec::NamedSet;

use crate::plan::boards::GivenBoard;
use crate::plan::design::{Design, ListedPolicy};
use crate::plan::problems::Problems;
use crate::settings::{Exactness, Options, as_ranges};
use crate::tasks::Kind;

/// Some problems, the policies that play them, and how many games they play.
///
/// Read one from a file with [`load`](Self::load), or begin with the default, which plays `random`
/// and `max-next-moves` on the triangle. Each method sets the key of the same name in an experiment
/// file. Nothing is checked until the experiment is [`run`](Self::run).
///
/// ```
/// use peglab::{Experiment, Limits};
///
/// let results = Experiment::default()
///     .start("5")
///     .games(1000)
///     .policy("random", "random")
///     .policy("late", "switch(at = 9..10)")
///     .run(&Limits::default())?;
///
/// assert_eq!(results.table("summary")?.rows().count(), 3);
/// # Ok::<(), peglab::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Experiment {
    pub(crate) kind: Kind,
    pub(crate) design: Design,
    pub(crate) options: Options,
}

impl Experiment {
    /// Sets the title of the report and the charts.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().title("Greed").run(&Limits::default())?;
    /// assert!(results.chart("win-rate")?.svg().contains("Greed"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn title(mut self, title: &str) -> Self {
        self.design.title = Some(title.to_string());
        self
    }

    /// Plays on this board alone, from its usual start and with any goal until others are set.
    /// [`Board::from_drawing`], [`Board::from_lines`] and [`Board::from_edges`] make one of your own.
    ///
    /// ```
    /// # use peglab::{Board, Experiment, Limits};
    /// let experiment = Experiment::default().board(Board::named("triangle4")?);
    /// let results = experiment.run(&Limits::default())?;
    /// assert!(results.chart("win-rate")?.svg().contains("triangle4"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn board(mut self, board: Board) -> Self {
        self.design.problems.override_with(Problems {
            boards: vec![GivenBoard::new(board)],
            ..Problems::default()
        });
        self
    }

    /// Sets the empty hole (`5`, `d4`), several (`5+8`), a list (`1, 2`), `all` or `distinct`.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::default().start("distinct").policy("any", "random");
    /// let results = experiment.run(&Limits::default())?;
    /// assert_eq!(results.table("summary")?.rows().count(), 4);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn start(mut self, start: &str) -> Self {
        self.design.problems.override_with(Problems {
            starts: vec![start.into()],
            ..Problems::default()
        });
        self
    }

    /// Sets where the last peg must stand: `any`, `start`, a hole, or `all` for each hole in turn.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().goal("13").run(&Limits::default())?;
    /// assert!(results.chart("win-rate")?.svg().contains("to hole 13"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn goal(mut self, goal: &str) -> Self {
        self.design.problems.goal = Some(goal.into());
        self
    }

    /// Sets how the starts, the goal and the policies write holes, such as `from-0` or `row-column`.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::default().notation("row-column").goal("(5,3)");
    /// let results = experiment.run(&Limits::default())?;
    /// assert!(results.chart("win-rate")?.svg().contains("to hole 13"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn notation(mut self, notation: &str) -> Self {
        self.design.problems.notation = Some(notation.into());
        self
    }

    /// Sets the games for each row; 0 for exact odds alone. The default is 100,000.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().games(0).run(&Limits::default())?;
    /// assert_eq!(results.table("convergence")?.rows().count(), 0);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn games(self, games: u64) -> Self {
        self.with("games", games)
    }

    /// Stops at the first of 1, 2, 5, 10, … games at which every win rate that is not 0 is known to
    /// within this `share` of itself. [`games`](Self::games) is then the most, by default a billion.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().precision(0.2).run(&Limits::default())?;
    /// let random = results.table("summary")?.rows().next().unwrap();
    /// assert_eq!(random.text("games")?, "20000");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn precision(self, share: f64) -> Self {
        self.with("precision", format!("{}%", 100.0 * share))
    }

    /// Repeats every row for each of these seeds. The default is 0 alone.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::default().games(100).seeds(1..=5);
    /// let results = experiment.run(&Limits::default())?;
    /// assert_eq!(results.table("summary")?.rows().count(), 10);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn seeds(mut self, seeds: impl IntoIterator<Item = u64>) -> Self {
        // One too many is enough for the plan to refuse.
        let seeds: Vec<u64> = seeds.into_iter().take(bounds::ROWS + 1).collect();
        let given = |range: &String| Given::named("seeds", range);
        self.options
            .put("seed", as_ranges(&seeds).iter().map(given).collect());
        self
    }

    /// Sets when exact odds are computed.
    ///
    /// ```
    /// # use peglab::{Exactness, Experiment, Limits};
    /// let nothing_to_do = Experiment::default().games(0).exact(Exactness::Never);
    /// assert!(nothing_to_do.run(&Limits::default()).is_err());
    /// ```
    #[must_use]
    pub fn exact(self, exact: Exactness) -> Self {
        self.with("exact", exact.name())
    }

    /// Sets whether to count every game and position too.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().enumerate(true).run(&Limits::default())?;
    /// assert_eq!(results.table("starts")?.rows().count(), 1);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn enumerate(self, is_wanted: bool) -> Self {
        self.with("enumerate", is_wanted)
    }

    /// Sets whether to count the wins alone, in place of every game. That needs far less memory.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().wins_only(true).run(&Limits::default())?;
    /// let row = results.table("wins")?.rows().next().unwrap();
    /// assert_eq!(row.text("wins")?, "29760");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn wins_only(self, is_wanted: bool) -> Self {
        self.with("wins_only", is_wanted)
    }

    /// Sets whether to find where each policy throws the win away too.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().explain(true).run(&Limits::default())?;
    /// assert_eq!(results.table("by-move")?.rows().count(), 2 * 14);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn explain(self, is_wanted: bool) -> Self {
        self.with("explain", is_wanted)
    }

    /// Makes each move of every policy random with this chance: `5%`, `0.05`, or a sweep such as
    /// `0..0.2 by 0.05`. The table `ceilings` then has the best chance that any policy has.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().slip("10%").opening("2").run(&Limits::default())?;
    /// assert_eq!(results.table("ceilings")?.rows().count(), 1);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn slip(self, rate: &str) -> Self {
        self.with("slip", rate)
    }

    /// Makes the first moves of every game random: `4`, or a sweep such as `0..8`.
    /// [`slip`](Self::slip) has an example.
    #[must_use]
    pub fn opening(self, moves: &str) -> Self {
        self.with("opening", moves)
    }

    /// Keeps each row's first games, move by move, in the table `games`. The default is none.
    /// [`run_into`](Self::run_into) streams them to the folder; [`run`](Self::run) holds them all.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits, Problem, replay};
    /// let results = Experiment::default().save_games(3).run(&Limits::default())?;
    /// let games = results.table("games")?;
    /// assert_eq!(games.rows().count(), 2 * 3);
    ///
    /// let first = games.rows().next().unwrap();
    /// let game = replay(&Problem::parse("triangle", "1", "any")?, first.text("moves")?)?;
    /// assert_eq!(first.number("pegs_left")?, Some(game.end.pegs() as f64));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn save_games(self, games: u64) -> Self {
        self.with("save_games", games)
    }

    /// Sets how many of the best policies the report and the charts show beside the baseline. The
    /// default is 20. The tables hold them all.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits, Output};
    /// let folder = tempfile::tempdir().unwrap();
    /// let output = Output::new(folder.path()).charts(false);
    /// Experiment::load("keltch")?.games(0).top(3).run_into(&output, &Limits::default())?;
    ///
    /// let report = std::fs::read_to_string(folder.path().join("report.md")).unwrap();
    /// assert!(report.contains("11 more are in summary.csv"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn top(self, policies: usize) -> Self {
        self.with("top", policies)
    }

    /// Names a set of holes for the policies to use, in place of any set of that name.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default()
    ///     .set("top", "1..3")
    ///     .policy("top last", "maximize(count(top))")
    ///     .games(0)
    ///     .run(&Limits::default())?;
    /// let row = results.table("summary")?.rows().next().unwrap();
    /// assert_eq!(row.text("spec")?, "maximize(score = count(1, 2, 3))");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn set(mut self, name: &str, holes: &str) -> Self {
        self.design
            .sets
            .retain(|set| input::fold(set.name.text()) != input::fold(name));
        self.design.sets.push(NamedSet {
            name: name.into(),
            parts: vec![holes.into()],
        });
        self
    }

    /// Adds a policy in the notation, which may be a sweep. The first is the baseline.
    /// [`Experiment`] has an example.
    #[must_use]
    pub fn policy(mut self, label: &str, policy: &str) -> Self {
        let listed = ListedPolicy::labelled(label.into(), policy.into());
        self.design.policies.push(listed);
        self
    }

    /// Adds a policy of your own. Its `spec` is `own("LABEL")`, and a checkpoint knows it by that
    /// alone, so give it a new label when its play changes.
    ///
    /// ```
    /// # use std::sync::Arc;
    /// # use peglab::{Error, Experiment, Limits, Policy, Turn};
    /// struct FirstMove;
    ///
    /// impl Policy for FirstMove {
    ///     fn weigh(&self, _: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
    ///         weights[0] = 1.0;
    ///         Ok(())
    ///     }
    /// }
    ///
    /// let results = Experiment::default()
    ///     .policy("random", "random")
    ///     .own_policy("mine", Arc::new(FirstMove))
    ///     .run(&Limits::default())?;
    /// assert!(results.chart("win-rate")?.svg().contains("mine"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn own_policy(mut self, label: &str, policy: Arc<dyn Policy>) -> Self {
        let text = format!("{}({label:?})", ListedPolicy::OWN);
        self.design.policies.push(ListedPolicy {
            own: Some(policy),
            ..ListedPolicy::labelled(label.into(), text.as_str().into())
        });
        self
    }

    /// Lets `external` policies run their programs, which they otherwise may not.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::default().policy("mine", "external('no-such-program')");
    /// let refusal = experiment.run(&Limits::default()).err().unwrap();
    /// assert!(refusal.to_string().contains("allow_external"));
    ///
    /// let failure = experiment.allow_external(true).run(&Limits::default()).err().unwrap();
    /// assert!(failure.to_string().contains("no program"));
    /// ```
    #[must_use]
    pub fn allow_external(mut self, is_allowed: bool) -> Self {
        self.design.allows_external = is_allowed;
        self
    }

    /// Sets a key as a file would.
    pub(super) fn with(mut self, key: &'static str, value: impl Display) -> Self {
        self.options
            .put(key, vec![Given::named(key, &value.to_string())]);
        self
    }

    /// Makes this another kind of job, with a key in place of its rival.
    pub(super) fn of_kind_with(mut self, kind: Kind, key: &str, value: impl Display) -> Self {
        self.kind = kind;
        let declared = kind.keys().into_iter().find(|known| known.name == key);
        let declared = declared.expect("each method sets a key of its kind");
        self.options
            .set(&declared, vec![Given::named(key, &value.to_string())]);
        self
    }
}
