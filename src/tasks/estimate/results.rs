//! An experiment that estimates rare wins. `docs/estimating.md` explains its `[estimate]` table.

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::estimate::Summary;
use peglab_engine::input::{self, TomlTable};
use peglab_engine::stats::Precision;
use serde::{Deserialize, Serialize};

use crate::experiment::Experiment;
use crate::plan::Plan;
use crate::plan::policies::Variant;

const KEYS: [&str; 4] = ["count", "precision", "walks", "width"];
const DEFAULT_PRECISION: Precision = Precision::percent(5.0);

/// The `[estimate]` table, but for its precision, which the experiment holds as it does for a run.
#[derive(Clone, Copy, Default)]
pub struct Estimation {
    pub method: Method,
    /// For each row, in place of a precision.
    pub walks: Option<u64>,
}

/// The settings that decide which walks are made, and what each finds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Method {
    /// Whether the winning games are counted, beside the win rate of any policy.
    pub count: bool,
    /// `None` leaves it to the pilot walks.
    pub width: Option<u64>,
}

/// One row of an estimation.
#[derive(Clone, Copy)]
pub struct Estimand {
    /// The index of its problem in the plan.
    pub case: usize,
    /// The index of the policy whose win rate it is. `None` stands for the number of wins.
    pub policy: Option<usize>,
    pub seed: u64,
}

/// What the walks of one row have found.
pub struct Estimated {
    pub estimand: Estimand,
    /// `None` if position class left nothing to walk for.
    pub width: Option<u64>,
    pub last: Standing,
    /// At some numbers of walks, up to the last.
    pub history: Vec<Standing>,
    /// The true value, if that was cheap to find.
    pub exact: Option<f64>,
}

/// The estimate after so many walks.
#[derive(Clone, Copy)]
pub struct Standing {
    pub walks: u64,
    pub summary: Summary,
}

/// What a short trial says of one row.
pub struct WalkForecast {
    pub estimand: Estimand,
    /// `None` if the trial ended before the guide was fitted.
    pub width: Option<u64>,
    /// `None` if the trial's walks were too few to tell.
    pub walks: Option<u64>,
    pub seconds: f64,
    /// Whether the work will take longer, by an unknown time.
    pub is_partial: bool,
}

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
        self.estimation();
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
    pub fn estimate_count(mut self, is_wanted: bool) -> Self {
        self.estimation().method.count = is_wanted;
        self
    }

    /// Makes this an estimate from so many walks for each row, in place of any precision.
    /// [`estimate_width`](Self::estimate_width) has an example.
    #[must_use]
    pub fn estimate_walks(mut self, walks: u64) -> Self {
        self.estimation().walks = Some(walks);
        self.precision = None;
        self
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
    pub fn estimate_width(mut self, width: u64) -> Self {
        self.estimation().method.width = Some(width);
        self
    }

    pub(crate) fn estimation(&mut self) -> &mut Estimation {
        self.estimate.get_or_insert_default()
    }
}

impl Estimation {
    pub fn read(table: &TomlTable) -> Result<Self> {
        table.allow(&KEYS)?;
        if let Some(entry) = table.get("precision").and(table.get("walks")) {
            return Err(entry.refuse("cannot stand beside `precision`", "keep one of the two"));
        }
        let number = |key, parse: fn(&str) -> Result<u64>| -> Result<Option<u64>> {
            table.one(key)?.map(|given| given.parse(parse)).transpose()
        };
        Ok(Self {
            method: Method {
                count: table.is_on("count")?,
                width: number("width", Self::parse_width)?,
            },
            walks: number("walks", Self::parse_walks)?,
        })
    }

    pub fn parse_walks(text: &str) -> Result<u64> {
        input::count("walks", text, 1..=bounds::WALKS)
    }

    pub fn parse_width(text: &str) -> Result<u64> {
        input::count("width", text, 1..=bounds::WIDTH)
    }

    /// Every key that has a value.
    pub fn to_toml(self, precision: Option<Precision>) -> toml::Table {
        let mut table = toml::Table::new();
        if self.method.count {
            table.insert("count".into(), true.into());
        }
        if let Some(precision) = precision {
            table.insert("precision".into(), precision.to_string().into());
        }
        for (key, number) in [("walks", self.walks), ("width", self.method.width)] {
            if let Some(number) = number {
                table.insert(key.into(), (number as i64).into());
            }
        }
        table
    }
}

impl Plan {
    /// Checks the settings of an estimate. Its walks then play the part of a run's games.
    pub fn adopt_estimation(&mut self, estimation: Estimation) -> Result<()> {
        let counts = self.enumerate || self.wins_only;
        if self.train.is_some() || self.tune.is_some() || counts || self.explain {
            let message = "an estimate cannot also train, tune, enumerate or explain";
            return Err(Error::input(message).help("make it an experiment of its own"));
        }
        if self.experiment.games.is_some() || self.saved_games > 0 {
            return Err(Error::input("an estimate plays no games").help(
                "leave out `games` and `save_games`; `walks` or `precision` says how long it works",
            ));
        }
        if let Some(width) = estimation.method.width {
            Estimation::parse_width(&width.to_string())?;
        }
        match estimation.walks {
            Some(_) if self.precision.is_some() => {
                return Err(
                    Error::input("an estimate has both `walks` and a `precision`")
                        .help("keep one of the two"),
                );
            }
            Some(walks) => self.games = Estimation::parse_walks(&walks.to_string())?,
            None => {
                self.games = bounds::WALKS;
                self.precision.get_or_insert(DEFAULT_PRECISION);
            }
        }
        Ok(())
    }

    /// The rows of an estimate, by problem, then by policy, then by seed. Other plans have none.
    pub fn estimands(&self) -> Vec<Estimand> {
        let Some(estimation) = &self.estimate else {
            return Vec::new();
        };
        let mut estimands = Vec::new();
        for (case, planned) in self.cases.iter().enumerate() {
            let mut policies: Vec<_> = (0..planned.policies.len()).map(Some).collect();
            if estimation.method.count {
                policies.push(None);
            }
            for policy in policies {
                for &seed in &self.seeds {
                    estimands.push(Estimand { case, policy, seed });
                }
            }
        }
        estimands
    }

    /// What each of its rows has [`games`](Self::games) of.
    pub fn unit_of_work(&self) -> &'static str {
        if self.estimate.is_some() {
            "walk"
        } else {
            "game"
        }
    }
}

impl Estimated {
    /// Whether it is not reliable, or not as precise as was asked. A number of walks promises neither.
    pub fn falls_short_of(&self, precision: Option<Precision>) -> bool {
        let summary = self.last.summary;
        precision.is_some_and(|wanted| {
            let is_narrow = summary.precision().is_some_and(|own| own <= wanted.share());
            !(is_narrow && summary.is_reliable())
        })
    }
}

impl Estimand {
    pub fn variant(self, plan: &Plan) -> Option<&Variant> {
        Some(&plan.cases[self.case].policies[self.policy?].variant)
    }

    /// The name of its policy, or words for the count.
    pub fn name(self, plan: &Plan) -> String {
        match self.variant(plan) {
            Some(variant) => variant.name(),
            None => "winning games".to_string(),
        }
    }

    /// Whether position class proves it to be 0.
    pub fn is_ruled_out(self, plan: &Plan) -> bool {
        plan.cases[self.case].problem.possible_finishes().is_empty()
    }
}
