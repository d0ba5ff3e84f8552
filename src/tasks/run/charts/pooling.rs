//! The tables about policies, with the rows of each policy's seeds taken together.

use peglab_engine::error::Result;

use crate::render::charts::Data;
use crate::render::charts::figure::Figure;
use crate::render::charts::naming::SweepName;
use crate::render::charts::reading::{MOST_GAMES, MOST_PEGS, Reading};
use crate::render::charts::series::{Challengers, Contest, Series, all_contests};
use crate::render::merit::{Merit, Metric};
use crate::render::words::plural;
use crate::table::{TableRow, Variant};
use crate::tasks::ceilings::Stored;
use crate::tasks::run::tables::policies::COMPARISONS;

/// One policy's rows of `summary.csv`, with its seeds pooled.
pub struct Summary {
    pub variant: Variant,
    pub caption: String,
    pub sweeps: Vec<SweepName>,
    pub games: f64,
    ceiling: Option<f64>,
    win_rate: Reading,
    mean_pegs: Reading,
}

/// The policies that the user has asked to see, with the baseline first.
pub fn contests<'a>(data: &Data<'a>) -> Result<Vec<Contest<Series<'a>>>> {
    let mut challengers = Challengers::new();
    if let Some(comparisons) = data.all_tables.get(COMPARISONS.schema.file) {
        for contest in all_contests(comparisons, data.roles)? {
            let names = contest.policies.iter().map(|series| series.variant.name());
            challengers.insert(contest.problem, names.collect());
        }
    }
    data.contests(&challengers)
}

pub fn summaries(data: &Data<'_>) -> Result<Vec<Contest<Summary>>> {
    let ceilings = Stored::read(data.all_tables)?;
    let of_contest = |contest: &Contest<Series<'_>>| {
        contest.try_map(|series| {
            let ceiling = ceilings.of_row(&contest.problem, &series.variant);
            Summary::of(series, ceiling.map(|ceiling| ceiling.win_rate))
        })
    };
    contests(data)?.iter().map(of_contest).collect()
}

impl Summary {
    fn of(series: &Series<'_>, ceiling: Option<f64>) -> Result<Self> {
        Ok(Self {
            variant: series.variant.clone(),
            caption: series.caption.clone(),
            sweeps: series.sweeps.clone(),
            ceiling,
            mean_pegs: pooled_pegs(&series.rows)?,
            games: total(&series.rows, "games")?,
            win_rate: pooled_wins(&series.rows)?,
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

/// Says under the title how many games each policy played, if any.
pub fn note_games(figure: &mut Figure, games: f64) {
    if games > 0.0 {
        let games = plural(games.round(), "game");
        figure.add_note(format!("{games} for each policy."));
    }
}

/// The sum of a column that counts games.
pub fn total(rows: &[TableRow<'_>], column: &str) -> Result<f64> {
    rows.iter().map(|row| row.amount(column, MOST_GAMES)).sum()
}

/// The win rate of some rows together.
pub fn pooled_wins(rows: &[TableRow<'_>]) -> Result<Reading> {
    let wins = total(rows, "wins")?;
    let games = total(rows, "games")?;
    let exact = rows[0].optional_amount("exact_win_rate", 1.0)?;
    Ok(Reading::of_rate(wins, games, exact))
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
