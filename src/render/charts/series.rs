//! The tables of `run`, read back by problem and by policy.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use peglab_engine::error::Result;
use peglab_engine::game::ProblemKey;

use super::Data;
use super::figure::Figure;
use super::group::{by_problem, group_by};
use super::naming::{Role, caption, roles};
use super::reading::{Reading, total};
use crate::plan::policies::Variant;
use crate::render::words::{grouped, plural};
use crate::table::{Table, TableRow};
use crate::tasks::run::results::Metric;

/// Something for each policy that played one problem.
pub struct Contest<T> {
    pub problem: ProblemKey,
    /// There is at least one.
    pub policies: Vec<T>,
    /// The baseline is first, unless the user has left it out.
    has_baseline: bool,
}

/// One policy's rows of a table, for all seeds.
pub struct Series<'a> {
    pub variant: Variant,
    /// What charts call it.
    pub caption: String,
    /// One for each of the variant's parameters.
    roles: Vec<Role>,
    pub rows: Vec<TableRow<'a>>,
}

/// One policy's rows of `summary.csv`, with its seeds pooled.
pub struct Summary {
    pub variant: Variant,
    pub caption: String,
    pub roles: Vec<Role>,
    pub games: f64,
    win_rate: Reading,
    mean_pegs: Reading,
}

/// For each problem, the names of the policies that are compared with its baseline.
pub type Challengers = HashMap<ProblemKey, HashSet<String>>;

pub fn challengers(comparisons: &Table) -> Result<Challengers> {
    let mut challengers = Challengers::new();
    for contest in all_contests(comparisons)? {
        let names = contest.policies.iter().map(|series| series.variant.name());
        challengers.insert(contest.problem, names.collect());
    }
    Ok(challengers)
}

/// The policies that the user has asked to see.
pub fn contests<'a>(data: &Data<'a>) -> Result<Vec<Contest<Series<'a>>>> {
    let mut contests = all_contests(data.table)?;
    // A spreadsheet may have sorted the rows. The baseline is the one policy that is no challenger.
    for Contest {
        problem,
        policies,
        has_baseline,
    } in &mut contests
    {
        if let Some(challengers) = data.challengers.get(problem)
            && challengers.len() + 1 == policies.len()
        {
            policies.sort_by_cached_key(|series| challengers.contains(&series.variant.name()));
        }
        let is_selected = |series: &Series<'_>| data.selection.has_name(&series.variant.name());
        *has_baseline = policies.first().is_some_and(is_selected);
        policies.retain(is_selected);
    }
    contests.retain(|contest| !contest.policies.is_empty());
    Ok(contests)
}

pub fn summaries(data: &Data<'_>) -> Result<Vec<Contest<Summary>>> {
    let contests = contests(data)?;
    contests
        .iter()
        .map(|contest| contest.try_map(Summary::of))
        .collect()
}

/// Every policy, in the order of the table.
pub fn all_contests(table: &Table) -> Result<Vec<Contest<Series<'_>>>> {
    let columns = table.parameter_columns();
    let mut contests = Vec::new();
    for problem in by_problem(table)? {
        let mut policies = Vec::new();
        for policy in group_by(problem.items, |row| Ok(read_variant(row, &columns)?.name()))? {
            policies.push(Series {
                variant: read_variant(&policy.items[0], &columns)?,
                caption: policy.key,
                roles: Vec::new(),
                rows: policy.items,
            });
        }
        name_sweeps(&mut policies)?;
        contests.push(Contest {
            problem: problem.key,
            policies,
            has_baseline: true,
        });
    }
    Ok(contests)
}

fn name_sweeps(policies: &mut [Series<'_>]) -> Result<()> {
    // In an edited table, rows of one label may differ in how many parameters they have.
    let sweeps = group_by(policies, |series| {
        Ok((
            series.variant.label.clone(),
            series.variant.parameters.len(),
        ))
    })?;
    for sweep in sweeps {
        let variants: Vec<&Variant> = sweep.items.iter().map(|series| &series.variant).collect();
        let roles = roles(&variants);
        for series in sweep.items {
            series.caption = caption(&series.variant, &roles);
            series.roles.clone_from(&roles);
        }
    }
    Ok(())
}

pub fn read_variant(row: &TableRow<'_>, parameter_columns: &[String]) -> Result<Variant> {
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
    pub fn baseline(&self) -> Option<&T> {
        self.has_baseline.then(|| &self.policies[0])
    }

    /// How many policies [`Self::keep_best`] would keep.
    pub fn kept(&self, most: usize) -> usize {
        let with_baseline = most.saturating_add(usize::from(self.has_baseline));
        self.policies.len().min(with_baseline)
    }

    /// Keeps the baseline and the `most` best others, in their own order. If there were more,
    /// `figure` says so, in a sentence that ends with `scope`.
    pub fn keep_best(
        &mut self,
        figure: &mut Figure,
        most: usize,
        scope: &str,
        best_first: impl Fn(&T, &T) -> Ordering,
    ) {
        let first_other = usize::from(self.has_baseline);
        let others = self.policies.len() - first_other;
        if others <= most {
            return;
        }
        let baseline = if self.has_baseline {
            "the baseline and "
        } else {
            ""
        };
        let others = grouped(others);
        figure.add_note(format!(
            "Showing {baseline}the best {most} of {others}{scope}."
        ));

        let mut kept: Vec<(usize, T)> = self.policies.drain(first_other..).enumerate().collect();
        kept.sort_by(|(_, a), (_, b)| best_first(a, b));
        kept.truncate(most);
        kept.sort_by_key(|&(index, _)| index);
        self.policies
            .extend(kept.into_iter().map(|(_, policy)| policy));
    }

    pub fn try_map<U>(&self, convert: impl Fn(&T) -> Result<U>) -> Result<Contest<U>> {
        Ok(Contest {
            problem: self.problem.clone(),
            policies: self.policies.iter().map(convert).collect::<Result<_>>()?,
            has_baseline: self.has_baseline,
        })
    }
}

impl Summary {
    fn of(series: &Series<'_>) -> Result<Self> {
        Ok(Self {
            variant: series.variant.clone(),
            caption: series.caption.clone(),
            roles: series.roles.clone(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_baseline_is_kept_however_poor_and_the_order_stays() {
        let mut figure = Figure::default();
        let mut contest = Contest {
            problem: ProblemKey {
                board: "triangle5".to_string(),
                start: "1".to_string(),
                goal: "any".to_string(),
            },
            policies: vec![0, 5, 1, 9],
            has_baseline: true,
        };
        contest.keep_best(&mut figure, 2, "", |a, b| b.cmp(a));
        assert_eq!(contest.policies, [0, 5, 9]);
        assert_eq!(figure.notes, ["Showing the baseline and the best 2 of 3."]);
    }
}
