//! The tables about policies, with the rows of each policy's seeds and starts taken together.

use peglab_engine::error::Result;

use crate::render::charts::Data;
use crate::render::charts::axis::Extent;
use crate::render::charts::figure::Figure;
use crate::render::charts::naming::SweepName;
use crate::render::charts::reading::{MOST_PEGS, Reading, total};
use crate::render::charts::scope::{Place, Start, mean_over};
use crate::render::charts::series::{Challengers, Contest, Series};
use crate::render::merit::{Merit, Metric, ranked};
use crate::render::words::{grouped, plural};
use crate::table::{TableRow, Variant};
use crate::tasks::ceilings::Stored;
use crate::tasks::run::tables::policies::COMPARISONS;

/// One policy's rows of `summary.csv`, with its seeds pooled, as a mean over its starts.
pub struct Summary {
    pub variant: Variant,
    pub caption: String,
    pub sweeps: Vec<SweepName>,
    pub games: Games,
    /// The win rate from its worst start, if it has several.
    pub worst: Option<Reading>,
    ceiling: Option<f64>,
    win_rate: Reading,
    mean_pegs: Reading,
}

/// How many games a policy played from each of its starts.
pub struct Games(Vec<f64>);

/// The policies that the user has asked to see, with the baseline first.
pub fn contests<'a>(data: &Data<'a>, places: Vec<Place<'a>>) -> Result<Vec<Contest<Series<'a>>>> {
    let mut challengers = Challengers::new();
    if let Some(comparisons) = data.all_tables.get(COMPARISONS.schema.file) {
        for row in comparisons.rows() {
            challengers.insert(row.variant()?.name());
        }
    }
    data.contests(places, &challengers)
}

pub fn summaries(data: &Data<'_>) -> Result<Vec<Contest<Summary>>> {
    let ceilings = Stored::read(data.all_tables)?;
    let summary =
        |series: &Series<'_>| Summary::of(series, &data.scope.by_start(&series.rows)?, &ceilings);
    let contests = contests(data, data.places()?)?;
    contests
        .iter()
        .map(|contest| contest.try_map(summary))
        .collect()
}

impl Summary {
    fn of(series: &Series<'_>, starts: &[Start<'_>], ceilings: &Stored) -> Result<Self> {
        let wins = |start: &Start<'_>| Reading::of_wins(&start.rows);
        let ceiling = mean_over(starts, |start| {
            let own = ceilings.of_row(&start.problem, &series.variant);
            Ok(Reading::only_exact(own.map(|ceiling| ceiling.win_rate)))
        })?;
        let win_rate = mean_over(starts, wins)?;
        let each: Vec<Reading> = starts.iter().map(wins).collect::<Result<_>>()?;
        let ranked = ranked(&each, |own| Merit::of_wins(own.value()));
        let has_worst = starts.len() > 1 && win_rate.value().is_some();
        Ok(Self {
            variant: series.variant.clone(),
            caption: series.caption.clone(),
            sweeps: series.sweeps.clone(),
            games: Games::of(starts, "games")?,
            worst: has_worst.then(|| *ranked[starts.len() - 1]),
            ceiling: ceiling.exact,
            win_rate,
            mean_pegs: mean_over(starts, |start| pooled_pegs(&start.rows))?,
        })
    }

    pub fn reading(&self, metric: Metric) -> Reading {
        match metric {
            Metric::WinRate => self.win_rate,
            Metric::MeanPegs => self.mean_pegs,
        }
    }

    /// Its ceiling, if `metric` has one.
    pub fn ceiling_of(&self, metric: Metric) -> Option<f64> {
        self.ceiling.filter(|_| metric == Metric::WinRate)
    }

    /// What an axis must hold for it.
    pub fn on_axis(&self, metric: Metric) -> [Reading; 2] {
        [
            self.reading(metric),
            Reading::only_exact(self.ceiling_of(metric)),
        ]
    }

    pub fn merit(&self) -> Merit {
        Merit {
            win_rate: self.win_rate.value(),
            mean_pegs: self.mean_pegs.value(),
        }
    }

    /// Its entry in a legend, when it is the baseline.
    pub fn as_baseline(&self) -> String {
        format!("baseline: {}", self.caption)
    }
}

impl Games {
    /// The sums of a `column`.
    pub fn of(starts: &[Start<'_>], column: &str) -> Result<Self> {
        let sums = starts.iter().map(|start| total(&start.rows, column));
        Ok(Self(sums.collect::<Result<_>>()?))
    }
}

/// Says under the title how many games the policies played, if any.
pub fn note_games<'a>(figure: &mut Figure, mut all: impl Iterator<Item = &'a Games> + Clone) {
    let counts = all.clone().flat_map(|games| &games.0);
    let Extent { low, high } = Extent::of(
        counts
            .map(|count| count.round())
            .filter(|&count| count > 0.0),
    );
    let mut games = plural(high, "game");
    if low < high {
        games = format!("{} to {games}", grouped(low));
    }
    let is_of_means = all.any(|games| games.0.len() > 1);
    let subject = if is_of_means {
        "policy and start"
    } else {
        "policy"
    };
    if high > 0.0 {
        figure.add_note(format!("{games} for each {subject}."));
    }
}

/// The mean pegs of some rows together. Each is one seed's, and all played equally many games.
fn pooled_pegs(rows: &[TableRow<'_>]) -> Result<Reading> {
    let means = full_column(rows, "mean_pegs")?;
    let highs = full_column(rows, "mean_pegs_high")?;
    let exact = rows[0].optional_amount("exact_mean_pegs", MOST_PEGS)?;
    let mut reading = Reading::only_exact(exact);
    let Some(means) = means else {
        return Ok(reading);
    };
    let seeds = rows.len() as f64;
    let mean = means.iter().sum::<f64>() / seeds;
    reading.sampled = Some(mean);
    if let Some(highs) = highs {
        // Independent errors add in squares.
        let squares = means
            .iter()
            .zip(highs)
            .map(|(mean, high)| (high - mean).powi(2));
        let error = squares.sum::<f64>().sqrt() / seeds;
        reading.interval = Some(((mean - error).max(1.0), (mean + error).min(MOST_PEGS)));
    }
    Ok(reading)
}

/// The numbers of a column, or `None` if a cell is empty.
fn full_column(rows: &[TableRow<'_>], column: &str) -> Result<Option<Vec<f64>>> {
    rows.iter().map(|row| row.number(column)).collect()
}
