//! The rows of a table, by place and by policy.

use std::collections::HashSet;

use peglab_engine::error::Result;

use super::figure::Figure;
use super::group::group_by;
use super::naming::{Roles, SweepName, caption};
use crate::render::merit::{Merit, shortlisted};
use crate::render::words::grouped;
use crate::table::{TableRow, Variant};

/// Something for each policy that played one problem, or the problems of one mean.
pub struct Contest<T> {
    pub heading: String,
    /// There is at least one.
    pub policies: Vec<T>,
    /// The baseline is first, unless there is none or the user has left it out.
    has_baseline: bool,
}

/// One policy's rows of a table, for all seeds and for all the starts of a mean.
pub struct Series<'a> {
    pub variant: Variant,
    /// What charts call it.
    pub caption: String,
    /// One for each of the variant's parameters.
    pub sweeps: Vec<SweepName>,
    pub rows: Vec<TableRow<'a>>,
}

/// The names of the policies that are compared with the baseline.
pub type Challengers = HashSet<String>;

/// Every policy, in the order of the `rows`.
pub fn all_series<'a>(
    rows: impl IntoIterator<Item = TableRow<'a>>,
    roles: &Roles,
) -> Result<Vec<Series<'a>>> {
    let mut policies = Vec::new();
    for policy in group_by(rows, |row| Ok(row.variant()?.name()))? {
        let variant = policy.items[0].variant()?;
        let sweeps = roles.names(&variant);
        policies.push(Series {
            caption: caption(&variant, &sweeps),
            variant,
            sweeps,
            rows: policy.items,
        });
    }
    Ok(policies)
}

impl<'a> Contest<Series<'a>> {
    /// A spreadsheet may have sorted the rows, so the baseline is the one policy that is no challenger.
    /// The first value of a sweep is none.
    pub(super) fn new(
        heading: String,
        mut policies: Vec<Series<'a>>,
        challengers: &Challengers,
    ) -> Self {
        if challengers.len() + 1 == policies.len() {
            policies.sort_by_cached_key(|series| challengers.contains(&series.variant.name()));
        }
        Self {
            heading,
            has_baseline: policies[0].variant.parameters.is_empty(),
            policies,
        }
    }
}

impl<T> Contest<T> {
    pub fn baseline(&self) -> Option<&T> {
        self.has_baseline.then(|| &self.policies[0])
    }

    pub(super) fn retain(&mut self, is_kept: impl Fn(&T) -> bool) {
        self.has_baseline &= self.policies.first().is_some_and(&is_kept);
        self.policies.retain(is_kept);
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
        merit: impl Fn(&T) -> Merit,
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

        let best = shortlisted(self.policies.iter().map(merit), most, self.has_baseline);
        let mut is_kept = (0..).map(|index| best.iter().any(|placed| placed.index == index));
        self.policies.retain(|_| is_kept.next() == Some(true));
    }

    pub fn try_map<U>(&self, convert: impl Fn(&T) -> Result<U>) -> Result<Contest<U>> {
        Ok(Contest {
            heading: self.heading.clone(),
            policies: self.policies.iter().map(convert).collect::<Result<_>>()?,
            has_baseline: self.has_baseline,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_baseline_is_kept_however_poor_and_the_order_stays() {
        let mut figure = Figure::default();
        let mut contest = Contest {
            heading: String::new(),
            policies: vec![0, 5, 1, 9],
            has_baseline: true,
        };
        contest.keep_best(&mut figure, 2, "", |&wins| {
            Merit::of_wins(Some(f64::from(wins)))
        });
        assert_eq!(contest.policies, [0, 5, 9]);
        assert_eq!(figure.notes, ["Showing the baseline and the best 2 of 3."]);
    }
}
