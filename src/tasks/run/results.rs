//! What a run found, and what follows from it: comparisons, and which policy is best.

use peglab_engine::error::Error;
use peglab_engine::exact::{Census, Explanation, Odds, WinCounts};
use peglab_engine::game::Problem;
use peglab_engine::input::some_of;
use peglab_engine::sample::{PooledSums, Tally};
use peglab_engine::stats::{self, Difference, Estimate, Interval, Precision};

use super::checkpoint::Played;
use crate::render::merit::{Leaders, Metric};
use crate::table::Variant;
use crate::tasks::ceilings::Ceiling;
use crate::tasks::score::Score;

/// The results for one problem.
pub struct ProblemResult {
    pub problem: Problem,
    /// Whether policies played it, and it is proved that it cannot be won.
    pub is_hopeless: bool,
    /// The first is the baseline.
    pub policies: Vec<PolicyResult>,
    /// One for each of the plan's handicaps, or none.
    pub ceilings: Vec<Ceiling>,
    pub census: Option<Census>,
    pub win_counts: Option<WinCounts>,
    /// By `spec`.
    pub explanations: Vec<(String, Explanation)>,
}

/// One policy's results.
pub struct PolicyResult {
    pub variant: Variant,
    pub exact: Option<Odds>,
    /// Whether position class rules a win out, so that the win rate is known even without odds.
    pub is_ruled_out: bool,
    /// By seed.
    pub played: Vec<Played>,
}

/// One row of an experiment: a policy's games beside their exact odds. Either may be missing.
#[derive(Clone)]
pub struct Row<'a> {
    pub tally: Tally,
    pub exact: Option<&'a Odds>,
    is_ruled_out: bool,
    groups: PooledSums<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    /// The games played cannot tell.
    Undecided,
    /// By exact odds.
    Equal,
}

/// One row against a baseline, on one metric.
pub struct Comparison {
    pub sampled: Option<Judged<Estimate>>,
    pub exact: Option<Judged<f64>>,
}

/// A row's value less the baseline's, and what that says of the row.
#[derive(Clone, Copy)]
pub struct Judged<T> {
    pub difference: T,
    pub verdict: Verdict,
}

/// The failure of a run in which some games cannot have come from their exact odds.
pub fn contradiction(results: &[ProblemResult]) -> Option<Error> {
    let policies = results.iter().flat_map(|result| &result.policies);
    let rows = policies.map(|policy| policy.played.len()).sum();
    let mut culprits = Vec::new();
    for result in results {
        for policy in &result.policies {
            let Some(odds) = &policy.exact else {
                continue;
            };
            let mut counts = policy.played.iter().map(|seed| seed.tally.by_outcome());
            if counts.any(|counts| stats::contradicts(counts, odds.by_outcome(), rows)) {
                culprits.push(format!("`{}` on {}", policy.variant.name(), result.problem));
            }
        }
    }
    if culprits.is_empty() {
        return None;
    }
    let message = format!(
        "the games of {} contradict their exact odds, so neither figure can be trusted",
        some_of(&culprits)
    );
    Some(Error::failed(message).help(
        "make the policy's weights depend on the position alone, and claim no symmetry that they lack",
    ))
}

impl ProblemResult {
    /// The ceiling of the policy with this index. The policies go through the handicaps in turn.
    pub fn ceiling(&self, policy: usize) -> Option<f64> {
        let place = policy.checked_rem(self.ceilings.len())?;
        Some(self.ceilings[place].win_rate)
    }

    /// That of the policy with this index: by its exact odds, or failing those by the games of all seeds.
    pub fn score(&self, policy: usize) -> Score {
        let row = self.policies[policy].pooled();
        Score {
            win_rate: row.value(Metric::WinRate),
            win_interval: row.interval(Metric::WinRate),
            mean_pegs: row.value(Metric::MeanPegs),
            pegs_interval: row.interval(Metric::MeanPegs),
            ceiling: self.ceiling(policy),
            is_exact: row.exact.is_some(),
        }
    }
}

impl PolicyResult {
    /// Whether it has won a game, or its odds say that it can.
    pub fn shows_a_win(&self) -> bool {
        self.exact.as_ref().is_some_and(|odds| odds.win() > 0.0)
            || self.played.iter().any(|played| played.tally.wins() > 0)
    }

    /// The games of the seed with this index.
    pub fn row(&self, seed: usize) -> Row<'_> {
        Row {
            tally: self.played[seed].tally.clone(),
            exact: self.exact.as_ref(),
            is_ruled_out: self.is_ruled_out,
            groups: PooledSums(vec![&self.played[seed].groups]),
        }
    }

    /// Whether each seed's games show the win rate so well, or it is known to be 0.
    pub fn is_precise(&self, precision: Precision) -> bool {
        (0..self.played.len()).all(|seed| {
            let row = self.row(seed);
            let is_met = |estimate| precision.is_met_by(estimate);
            row.exactly(Metric::WinRate) == Some(0.0)
                || row.sampled(Metric::WinRate).is_some_and(is_met)
        })
    }

    /// The games of all seeds together.
    pub fn pooled(&self) -> Row<'_> {
        let mut row = self.row(0);
        for played in &self.played[1..] {
            row.tally = row.tally.plus(&played.tally);
            row.groups.0.push(&played.groups);
        }
        row
    }
}

impl Row<'_> {
    fn has_games(&self) -> bool {
        self.tally.games() > 0
    }

    pub fn sampled(&self, metric: Metric) -> Option<Estimate> {
        if !self.has_games() {
            return None;
        }
        Some(match metric {
            Metric::WinRate => self.tally.win_rate().estimate(),
            Metric::MeanPegs => self.tally.pegs().estimate(),
        })
    }

    pub fn exactly(&self, metric: Metric) -> Option<f64> {
        if metric == Metric::WinRate && self.is_ruled_out {
            return Some(0.0);
        }
        let odds = self.exact?;
        Some(match metric {
            Metric::WinRate => odds.win(),
            Metric::MeanPegs => odds.mean_pegs(),
        })
    }

    /// The exact value, or failing that the sampled one.
    pub fn value(&self, metric: Metric) -> Option<f64> {
        let sampled = self.sampled(metric).map(|estimate| estimate.value);
        self.exactly(metric).or(sampled)
    }

    /// That of [`Self::value`]. An exact one has no width.
    pub fn interval(&self, metric: Metric) -> Option<Interval> {
        match self.exactly(metric) {
            Some(value) => Some((value, value)),
            None => self.sampled(metric)?.interval,
        }
    }

    /// The p-value of the games against the exact odds.
    pub fn fit(&self) -> Option<f64> {
        let odds = self.exact?;
        if !self.has_games() {
            return None;
        }
        Some(stats::fit(self.tally.by_outcome(), odds.by_outcome()))
    }
}

impl Metric {
    /// As in `comparisons.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::WinRate => "win_rate",
            Self::MeanPegs => "mean_pegs",
        }
    }

    /// The verdict on a row whose value truly differs from the baseline's by so much.
    fn judge(self, difference: f64) -> Verdict {
        let is_better = match self {
            Self::WinRate => difference > 0.0,
            Self::MeanPegs => difference < 0.0,
        };
        if is_better {
            Verdict::Better
        } else {
            Verdict::Worse
        }
    }

    /// Each of `rows` against `baseline`.
    pub fn compare(self, rows: &[Row<'_>], baseline: &Row<'_>) -> Vec<Comparison> {
        let sampled = self.compare_games(rows, baseline);
        let mut comparisons = Vec::new();
        for (row, sampled) in rows.iter().zip(sampled) {
            let exact = self.compare_odds(row, baseline);
            comparisons.push(Comparison { sampled, exact });
        }
        comparisons
    }

    /// The rows are judged together, as one family for Holm's correction.
    fn compare_games(self, rows: &[Row<'_>], baseline: &Row<'_>) -> Vec<Option<Judged<Estimate>>> {
        if baseline.groups.is_empty() {
            return vec![None; rows.len()];
        }
        let difference = |row: &Row<'_>| match self {
            Self::WinRate => {
                let pairs = row.groups.wins_minus(&baseline.groups);
                pairs.of_rates(row.tally.win_rate(), baseline.tally.win_rate())
            }
            Self::MeanPegs => {
                let pairs = row.groups.pegs_minus(&baseline.groups);
                pairs.of_means(row.tally.pegs(), baseline.tally.pegs())
            }
        };
        let family: Vec<Difference> = rows.iter().map(difference).collect();
        let mut judged = Vec::new();
        for (member, is_real) in family.iter().zip(stats::significant(&family)) {
            let difference = member.estimate;
            let verdict = if is_real {
                self.judge(difference.value)
            } else {
                Verdict::Undecided
            };
            judged.push(Some(Judged {
                difference,
                verdict,
            }));
        }
        judged
    }

    fn compare_odds(self, row: &Row<'_>, baseline: &Row<'_>) -> Option<Judged<f64>> {
        Some(self.compare_values(row.exactly(self)?, baseline.exactly(self)?))
    }

    fn compare_values(self, own: f64, baseline: f64) -> Judged<f64> {
        if stats::are_equal(own, baseline) {
            return Judged {
                difference: 0.0,
                verdict: Verdict::Equal,
            };
        }
        let difference = own - baseline;
        Judged {
            difference,
            verdict: self.judge(difference),
        }
    }

    /// Rows with neither games nor odds are left out, and there are no leaders if all are such.
    pub fn leaders(self, rows: &[Row<'_>]) -> Option<Leaders> {
        let top = *self.rank(rows.iter().map(|row| row.value(self))).first()?;
        let mut leaders = Leaders {
            indices: vec![top],
            are_exactly_level: true,
        };
        for (index, comparison) in self.compare(rows, &rows[top]).iter().enumerate() {
            let Some(verdict) = comparison.verdict() else {
                continue;
            };
            if index != top && verdict != Verdict::Worse {
                leaders.indices.push(index);
                leaders.are_exactly_level &= verdict == Verdict::Equal;
            }
        }
        Some(leaders)
    }
}

impl Comparison {
    /// By exact odds if there are any, else by the games.
    pub fn verdict(&self) -> Option<Verdict> {
        let by_odds = self.exact.map(|exact| exact.verdict);
        let by_games = self.sampled.map(|sampled| sampled.verdict);
        by_odds.or(by_games)
    }
}

impl Verdict {
    /// As in `comparisons.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Undecided => "undecided",
            Self::Equal => "equal",
        }
    }
}
