//! What a run found, and what follows from it: comparisons, and which policy is best.

use super::checkpoint::Played;
use super::plan::Variant;
use crate::exact::{Census, Explanation, Odds};
use crate::game::Problem;
use crate::sample::Tally;
use crate::stats::{self, Difference, Estimate};

/// The results for one problem.
pub struct ProblemResult {
    pub problem: Problem,
    /// The first is the baseline.
    pub policies: Vec<PolicyResult>,
    pub census: Option<Census>,
    /// By `spec`.
    pub explanations: Vec<(String, Explanation)>,
}

/// One policy's results.
pub struct PolicyResult {
    pub variant: Variant,
    pub exact: Option<Odds>,
    /// By seed.
    pub played: Vec<Played>,
}

/// Some games beside their exact odds. Either may be missing.
#[derive(Clone)]
pub struct Row<'a> {
    pub tally: Tally,
    pub exact: Option<&'a Odds>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    WinRate,
    MeanPegs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    Undecided,
    Equal,
}

/// One row against another, on one metric.
pub struct Comparison {
    pub sampled: Option<(Estimate, Verdict)>,
    pub exact: Option<(f64, Verdict)>,
}

impl PolicyResult {
    pub fn row(&self, seed: usize) -> Row<'_> {
        Row {
            tally: self.played[seed].tally.clone(),
            exact: self.exact.as_ref(),
        }
    }

    /// The games of all seeds together.
    pub fn pooled(&self) -> Row<'_> {
        let first = self.row(0);
        Row {
            tally: self.played[1..]
                .iter()
                .fold(first.tally, |sum, played| sum.plus(&played.tally)),
            ..first
        }
    }
}

impl Row<'_> {
    pub fn sampled(&self, metric: Metric) -> Option<Estimate> {
        (self.tally.games() > 0).then(|| match metric {
            Metric::WinRate => self.tally.win_rate().estimate(),
            Metric::MeanPegs => self.tally.pegs().estimate(),
        })
    }

    pub fn exactly(&self, metric: Metric) -> Option<f64> {
        self.exact.map(|odds| {
            if metric == Metric::WinRate {
                odds.win()
            } else {
                odds.mean_pegs()
            }
        })
    }

    /// The exact figure, or failing that the sampled one.
    pub fn figure(&self, metric: Metric) -> Option<f64> {
        self.exactly(metric)
            .or(self.sampled(metric).map(|estimate| estimate.value))
    }

    pub fn fit(&self) -> Option<f64> {
        self.exact
            .filter(|_| self.tally.games() > 0)
            .map(|odds| stats::fit(&self.tally.0, &odds.0))
    }
}

impl Metric {
    pub const BOTH: [Self; 2] = [Self::WinRate, Self::MeanPegs];

    pub fn name(self) -> &'static str {
        if self == Self::WinRate {
            "win_rate"
        } else {
            "mean_pegs"
        }
    }

    /// The figure, turned so that more is better.
    fn merit(self, figure: f64) -> f64 {
        if self == Self::WinRate {
            figure
        } else {
            -figure
        }
    }

    /// Each of `rows` against `base`. The sampled verdicts are one family for Holm's correction.
    pub fn compare(self, rows: &[Row<'_>], base: &Row<'_>) -> Vec<Comparison> {
        let verdict = |difference: f64| {
            if self.merit(difference) > 0.0 {
                Verdict::Better
            } else {
                Verdict::Worse
            }
        };
        let difference = |row: &Row<'_>| match self {
            Self::WinRate => row.tally.win_rate().minus(base.tally.win_rate()),
            Self::MeanPegs => row.tally.pegs().minus(base.tally.pegs()),
        };
        let family: Vec<Difference> = rows
            .iter()
            .filter(|_| base.tally.games() > 0)
            .map(difference)
            .collect();
        let mut sampled = family.iter().zip(stats::significant(&family));
        let against_base = |row: &Row<'_>| Comparison {
            sampled: (sampled.next()).map(|(Difference { estimate, .. }, is_real)| {
                (
                    *estimate,
                    if is_real {
                        verdict(estimate.value)
                    } else {
                        Verdict::Undecided
                    },
                )
            }),
            exact: (row.exactly(self).zip(base.exactly(self))).map(|(own, base)| {
                if stats::are_equal(own, base) {
                    (0.0, Verdict::Equal)
                } else {
                    (own - base, verdict(own - base))
                }
            }),
        };
        rows.iter().map(against_base).collect()
    }

    /// The rows that none is shown to beat, the leading one first, and whether they are level by
    /// exact odds rather than too close to tell. A row without figures is left out.
    pub fn leaders(self, rows: &[Row<'_>]) -> (Vec<usize>, bool) {
        let merits = rows
            .iter()
            .enumerate()
            .filter_map(|(index, row)| Some((index, self.merit(row.figure(self)?))));
        let Some((top, _)) = merits.reduce(|best, next| {
            if next.1 > best.1 && !stats::are_equal(next.1, best.1) {
                next
            } else {
                best
            }
        }) else {
            return (Vec::new(), false);
        };
        let (mut leaders, mut are_level) = (vec![top], true);
        for (index, comparison) in self
            .compare(rows, &rows[top])
            .iter()
            .enumerate()
            .filter(|(index, _)| *index != top)
        {
            if let Some(verdict) = comparison
                .verdict()
                .filter(|&verdict| verdict != Verdict::Worse)
            {
                leaders.push(index);
                are_level &= verdict == Verdict::Equal;
            }
        }
        (leaders, are_level)
    }
}

impl Comparison {
    /// By exact odds if there are any, else by the games.
    pub fn verdict(&self) -> Option<Verdict> {
        self.exact
            .map(|exact| exact.1)
            .or(self.sampled.map(|sampled| sampled.1))
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Undecided => "undecided",
            Self::Equal => "equal",
        }
    }
}
