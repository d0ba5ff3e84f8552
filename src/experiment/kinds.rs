//! The methods that make an experiment an estimate, a tuning, a training or a set of puzzles.

use std::ops::RangeInclusive;

use super::Experiment;
use crate::tasks::Kind;

impl Experiment {
    /// Estimates each policy's win rate by thinned walks, as `peglab estimate` does, and plays no
    /// games. It works to the [`precision`](Self::precision), which is 5 % by default.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().start("1").estimate().run(&Limits::default())?;
    /// let random = results.table("estimates")?.rows().next().unwrap();
    /// assert_eq!(random.text("is_exact")?, "true");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn estimate(mut self) -> Self {
        self.kind = Kind::Estimate;
        self
    }

    /// Makes this an estimate, and sets whether it counts the winning games. If so, only the
    /// policies that were added have their win rates estimated too.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().start("1").estimate_count(true).run(&Limits::default())?;
    /// let wins = results.table("estimates")?.rows().next().unwrap();
    /// assert_eq!(wins.text("estimate")?, "29760");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn estimate_count(self, is_wanted: bool) -> Self {
        self.of_kind_with(Kind::Estimate, "count", is_wanted)
    }

    /// Makes this an estimate from so many walks for each row, in place of any precision.
    /// [`estimate_width`](Self::estimate_width) has an example.
    #[must_use]
    pub fn estimate_walks(self, walks: u64) -> Self {
        self.of_kind_with(Kind::Estimate, "walks", walks)
    }

    /// Makes this an estimate whose walks keep at most so many positions after each move.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::default().estimate_width(16).estimate_walks(30);
    /// let results = experiment.run(&Limits::default())?;
    /// let random = results.table("estimates")?.rows().next().unwrap();
    /// assert_eq!([random.text("width")?, random.text("walks")?], ["16", "30"]);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn estimate_width(self, width: u64) -> Self {
        self.of_kind_with(Kind::Estimate, "width", width)
    }

    /// Makes this a search among the sums of at most so many features, as `peglab tune` is.
    /// The other keys of `[tune]` come from a file or a text, as those of `[train]` do.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::parse("start = 1\n[tune]\ntrials = 5000")?;
    /// let results = experiment.tune_terms(2).run(&Limits::default())?;
    /// let best = results.table("tuning")?.rows().next().unwrap();
    /// assert!(best.number("score")? >= Some(0.5));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn tune_terms(self, terms: usize) -> Self {
        self.of_kind_with(Kind::Tune, "terms", terms)
    }

    /// Makes this a search among the values of the sweeps in `template`.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::default().start("5").tune_policy("switch(at = 1..13)");
    /// let results = experiment.run(&Limits::default())?;
    /// let best = results.table("tuning")?.rows().next().unwrap();
    /// assert!(best.text("spec")?.starts_with("switch(at = 10,"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn tune_policy(self, template: &str) -> Self {
        self.of_kind_with(Kind::Tune, "policy", template)
    }

    /// Trains a model, as `peglab train` does. [`Results::model`](crate::Results::model) has an
    /// example.
    #[must_use]
    pub fn train(mut self) -> Self {
        self.kind = Kind::Train;
        self
    }

    /// Makes so many graded puzzles for each board and goal, as `peglab puzzles` does. The pages of
    /// their sheets are the charts `puzzles`, `puzzles-2` and so on, and `solutions`.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::default().make_puzzles(5).puzzle_size(8..=9).unique_puzzles(true);
    /// let results = experiment.run(&Limits::default())?;
    /// assert_eq!(results.table("puzzles")?.rows().count(), 5);
    /// assert!(results.chart("solutions")?.svg().contains("No. 5"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn make_puzzles(self, count: usize) -> Self {
        self.of_kind_with(Kind::Puzzles, "count", count)
    }

    /// Makes this a set of puzzles with so many `pegs`.
    #[must_use]
    pub fn puzzle_size(self, pegs: RangeInclusive<usize>) -> Self {
        let range = format!("{}..{}", pegs.start(), pegs.end());
        self.of_kind_with(Kind::Puzzles, "size", range)
    }

    /// Makes this a set of puzzles, and sets whether each must have just one solution.
    #[must_use]
    pub fn unique_puzzles(self, is_wanted: bool) -> Self {
        self.of_kind_with(Kind::Puzzles, "unique", is_wanted)
    }
}
