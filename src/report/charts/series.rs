//! The tables of `run`, read back by problem and by policy.

use std::collections::{HashMap, HashSet};

use super::Data;
use super::figure::Figure;
use super::group::{by_problem, group_by};
use super::reading::{Reading, total};
use crate::error::Result;
use crate::experiment::{Metric, Variant};
use crate::report::table::{Table, TableRow};
use crate::report::words::plural;

/// Something for each policy that played one problem.
pub struct Contest<T> {
    /// In words.
    pub problem: String,
    /// The baseline is first.
    pub policies: Vec<T>,
}

/// One policy's rows of a table, for all seeds.
pub struct Series<'a> {
    pub variant: Variant,
    pub rows: Vec<TableRow<'a>>,
}

/// One policy's rows of `summary.csv`, with its seeds pooled.
pub struct Summary {
    pub variant: Variant,
    pub games: f64,
    win_rate: Reading,
    mean_pegs: Reading,
}

/// For each problem in words, the names of the policies that are compared with its baseline.
pub type Challengers = HashMap<String, HashSet<String>>;

pub fn challengers(comparisons: &Table) -> Result<Challengers> {
    let mut challengers = Challengers::new();
    for contest in contests_in_table_order(comparisons)? {
        let names = contest.policies.iter().map(|series| series.variant.name());
        challengers.insert(contest.problem, names.collect());
    }
    Ok(challengers)
}

pub(super) fn contests<'a>(data: &Data<'a>) -> Result<Vec<Contest<Series<'a>>>> {
    let mut contests = contests_in_table_order(data.table)?;
    // A spreadsheet may have sorted the rows. The baseline is the one policy that is no challenger.
    for Contest { problem, policies } in &mut contests {
        if let Some(challengers) = data.challengers.get(problem)
            && challengers.len() + 1 == policies.len()
        {
            policies.sort_by_cached_key(|series| challengers.contains(&series.variant.name()));
        }
    }
    Ok(contests)
}

pub(super) fn summaries(data: &Data<'_>) -> Result<Vec<Contest<Summary>>> {
    let contests = contests(data)?;
    contests
        .iter()
        .map(|contest| contest.try_map(Summary::of))
        .collect()
}

fn contests_in_table_order(table: &Table) -> Result<Vec<Contest<Series<'_>>>> {
    let columns = table.parameter_columns();
    let mut contests = Vec::new();
    for problem in by_problem(table)? {
        let mut policies = Vec::new();
        for policy in group_by(problem.items, |row| Ok(read_variant(row, &columns)?.name()))? {
            policies.push(Series {
                variant: read_variant(&policy.items[0], &columns)?,
                rows: policy.items,
            });
        }
        contests.push(Contest {
            problem: problem.key.to_string(),
            policies,
        });
    }
    Ok(contests)
}

fn read_variant(row: &TableRow<'_>, parameter_columns: &[String]) -> Result<Variant> {
    let mut parameters = Vec::new();
    for column in parameter_columns {
        if let Some(value) = row.number(column)? {
            parameters.push((column.clone(), value));
        }
    }
    Ok(Variant {
        label: row.text("policy")?.to_string(),
        spec: row.text("spec")?.to_string(),
        parameters,
    })
}

impl<T> Contest<T> {
    pub fn baseline(&self) -> &T {
        &self.policies[0]
    }

    pub fn try_map<U>(&self, convert: impl Fn(&T) -> Result<U>) -> Result<Contest<U>> {
        Ok(Contest {
            problem: self.problem.clone(),
            policies: self.policies.iter().map(convert).collect::<Result<_>>()?,
        })
    }
}

impl Summary {
    fn of(series: &Series<'_>) -> Result<Self> {
        Ok(Self {
            variant: series.variant.clone(),
            mean_pegs: Reading::of_mean_pegs(&series.rows)?,
            games: total(&series.rows, "games")?,
            win_rate: Reading::of_wins(&series.rows)?,
        })
    }

    pub fn reading(&self, metric: Metric) -> Reading {
        match metric {
            Metric::WinRate => self.win_rate,
            Metric::MeanPegs => self.mean_pegs,
        }
    }

    /// Its entry in a legend, when it is the baseline.
    pub fn as_baseline(&self) -> String {
        format!("baseline: {}", self.variant.name())
    }
}

/// Says under the title how many games each policy played, if any.
pub fn note_games(figure: &mut Figure, games: f64) {
    if games > 0.0 {
        let games = plural(games.round(), "game");
        figure.add_note(format!("{games} for each policy."));
    }
}
