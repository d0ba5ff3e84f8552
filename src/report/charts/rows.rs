//! The rows of `run`'s sheets, read back with their seeds pooled.

use std::collections::{HashMap, HashSet};

use super::axis::{Axis, Unit};
use super::figure::{BLUE, Figure, KEY, Mark, Point};
use super::{Data, by_problem, grouped_by};
use crate::error::Result;
use crate::experiment::{Metric, Variant};
use crate::report::Sheet;
use crate::report::table::Row as Line;
use crate::report::words::plural;
use crate::stats::Rate;

/// One policy's lines of a sheet, of all seeds.
pub struct Series<'a> {
    pub variant: Variant,
    pub lines: Vec<Line<'a>>,
}

/// A figure that may be sampled, with its interval, and may be exact.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub sampled: Option<f64>,
    pub interval: Option<(f64, f64)>,
    pub exact: Option<f64>,
}

/// One policy's line of `summary.csv`.
#[derive(Clone)]
pub struct Summary {
    pub variant: Variant,
    pub games: f64,
    wins: Reading,
    pegs: Reading,
}

/// Each problem in words, with its policies, the baseline first.
pub(super) fn series<'a>(data: &Data<'a>) -> Result<Vec<(String, Vec<Series<'a>>)>> {
    let mut all = in_order_of_lines(data.sheet)?;
    // The lines may have been sorted since. The baseline is the one policy that is not compared.
    for (problem, policies) in &mut all {
        if let Some(others) = data
            .compared
            .get(problem)
            .filter(|others| others.len() + 1 == policies.len())
        {
            policies.sort_by_cached_key(|series| others.contains(&series.variant.name()));
        }
    }
    Ok(all)
}

/// For each problem in words, the names of the policies that are compared with its baseline.
pub type Compared = HashMap<String, HashSet<String>>;

pub fn compared(comparisons: &Sheet) -> Result<Compared> {
    let names = |policies: Vec<Series<'_>>| {
        policies
            .iter()
            .map(|series| series.variant.name())
            .collect()
    };
    Ok(in_order_of_lines(comparisons)?
        .into_iter()
        .map(|(problem, policies)| (problem, names(policies)))
        .collect())
}

fn in_order_of_lines(sheet: &Sheet) -> Result<Vec<(String, Vec<Series<'_>>)>> {
    let columns: Vec<String> = sheet.parameter_columns().collect();
    let variant = |line: &Line<'_>| -> Result<Variant> {
        let values = columns
            .iter()
            .map(|column| Ok(line.number(column)?.map(|value| (column.clone(), value))));
        let parameters = values
            .filter_map(Result::transpose)
            .collect::<Result<_>>()?;
        Ok(Variant {
            label: line.text("policy")?.to_string(),
            spec: line.text("spec")?.to_string(),
            parameters,
        })
    };
    let mut all = Vec::new();
    for (problem, lines) in by_problem(sheet)? {
        let policies = grouped_by(lines, |line| Ok(variant(line)?.name()))?.into_iter();
        let policies = policies.map(|(_, lines)| {
            Ok(Series {
                variant: variant(&lines[0])?,
                lines,
            })
        });
        all.push((problem.to_string(), policies.collect::<Result<_>>()?));
    }
    Ok(all)
}

pub(super) fn summaries(data: &Data<'_>) -> Result<Vec<(String, Vec<Summary>)>> {
    let summarise = |(problem, policies): (String, Vec<Series<'_>>)| {
        Ok((
            problem,
            policies.iter().map(Summary::of).collect::<Result<_>>()?,
        ))
    };
    series(data)?.into_iter().map(summarise).collect()
}

/// The sum of a column of counts.
pub fn total(lines: &[Line<'_>], column: &str) -> Result<f64> {
    lines.iter().map(|line| line.amount(column, 1e15)).sum()
}

impl Reading {
    pub fn of_rate(hits: f64, trials: f64, exact: Option<f64>) -> Self {
        let estimate = (trials >= 1.0).then(|| {
            Rate {
                hits: hits.min(trials) as u64,
                trials: trials as u64,
            }
            .estimate()
        });
        Self {
            sampled: estimate.map(|estimate| estimate.value),
            interval: estimate.and_then(|estimate| estimate.interval),
            exact,
        }
    }

    /// The win rate of some lines together.
    pub fn of_wins(lines: &[Line<'_>]) -> Result<Self> {
        Ok(Self::of_rate(
            total(lines, "wins")?,
            total(lines, "games")?,
            lines[0].bounded("exact_win_rate", 1.0)?,
        ))
    }

    /// The exact figure, or failing that the sampled one.
    pub fn value(self) -> Option<f64> {
        self.exact.or(self.sampled)
    }

    pub fn values(self) -> impl Iterator<Item = f64> {
        self.exact.into_iter().chain(self.sampled)
    }

    pub fn bounds(self) -> impl Iterator<Item = f64> {
        self.interval
            .into_iter()
            .flat_map(|(low, high)| [low, high])
    }

    /// The sampled figure as a dot on its interval. `at` gives the point for a value.
    pub fn dot(self, figure: &mut Figure, at: impl Fn(f64) -> Point) -> Vec<Mark> {
        if self.sampled.is_some() {
            figure.key(Mark::Dot(KEY, BLUE), "simulated, with 95 % interval");
        }
        let whisker = self
            .interval
            .map(|(low, high)| Mark::Line(vec![at(low), at(high)], BLUE));
        whisker
            .into_iter()
            .chain(self.sampled.map(|value| Mark::Dot(at(value), BLUE)))
            .collect()
    }

    /// The exact figure as a diamond.
    pub fn diamond(self, figure: &mut Figure, at: impl Fn(f64) -> Point) -> Option<Mark> {
        self.exact
            .inspect(|_| figure.key(Mark::Exact(KEY), "exact"))
            .map(|exact| Mark::Exact(at(exact)))
    }
}

impl Summary {
    fn of(Series { variant, lines }: &Series<'_>) -> Result<Self> {
        let column = |name: &str| {
            lines
                .iter()
                .map(|line| line.number(name))
                .collect::<Result<Option<Vec<f64>>>>()
        };
        let (means, highs, seeds) = (
            column("mean_pegs")?,
            column("mean_pegs_high")?,
            lines.len() as f64,
        );
        let sampled = means
            .as_ref()
            .map(|means| means.iter().sum::<f64>() / seeds);
        // The seeds play equally many games, and their errors add in squares.
        let half = means.zip(highs).map(|(means, highs)| {
            means
                .iter()
                .zip(highs)
                .map(|(mean, high)| (high - mean).powi(2))
                .sum::<f64>()
                .sqrt()
                / seeds
        });
        let interval = sampled
            .zip(half)
            .map(|(mean, half)| ((mean - half).max(1.0), (mean + half).min(64.0)));
        let pegs = Reading {
            sampled,
            interval,
            exact: lines[0].bounded("exact_mean_pegs", 64.0)?,
        };
        Ok(Self {
            variant: variant.clone(),
            games: total(lines, "games")?,
            wins: Reading::of_wins(lines)?,
            pegs,
        })
    }

    pub fn reading(&self, metric: Metric) -> Reading {
        if metric == Metric::WinRate {
            self.wins
        } else {
            self.pegs
        }
    }
}

pub fn note_games(figure: &mut Figure, games: f64) {
    if games > 0.0 {
        figure.note(format!(
            "{} for each policy.",
            plural(games.round(), "game")
        ));
    }
}

/// The axis that holds `readings` of a metric.
pub fn metric_axis(metric: Metric, readings: &[Reading], most_ticks: usize) -> Axis {
    let values: Vec<f64> = readings
        .iter()
        .flat_map(|reading| reading.values())
        .collect();
    let bounds: Vec<f64> = readings
        .iter()
        .flat_map(|reading| reading.bounds())
        .collect();
    match metric {
        Metric::WinRate => Axis::of_rates("win rate", &values, &bounds, most_ticks),
        Metric::MeanPegs => Axis::linear(
            "mean pegs left",
            values.into_iter().chain(bounds),
            Unit::Plain,
            most_ticks,
        ),
    }
}

/// The baseline and the items of highest `merit`, `most` in all, in their own order.
pub fn baseline_and_best<T>(
    figure: &mut Figure,
    items: Vec<T>,
    most: usize,
    merit: impl Fn(&T) -> f64,
) -> Vec<T> {
    let mut order: Vec<usize> = (1..items.len()).collect();
    order.sort_by(|&a, &b| merit(&items[b]).total_cmp(&merit(&items[a])));
    if items.len() > most {
        figure.note(format!(
            "Only the baseline and the {} best others are drawn.",
            most - 1
        ));
        order.truncate(most - 1);
    }
    items
        .into_iter()
        .enumerate()
        .filter(|(index, _)| *index == 0 || order.contains(index))
        .map(|(_, item)| item)
        .collect()
}
