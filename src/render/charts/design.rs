//! What a kind of job says of each of its charts, and what it is given to draw one from.

use std::collections::HashMap;

use peglab_engine::error::Result;
use peglab_engine::game::{Board, ProblemKey};

use super::figure::Figure;
use super::naming::Roles;
use super::selection::{Naming, Selection};
use super::series::{Challengers, Contest, Series, all_contests};
use crate::table::{Table, Tables};

pub struct Design {
    pub name: &'static str,
    /// The file of the table without which there is no such chart.
    pub table: &'static str,
    pub naming: Naming,
    /// Gives a figure without panels if there is nothing to show.
    pub figure: fn(&Data<'_>) -> Result<Figure>,
}

/// What a design reads.
pub struct Data<'a> {
    /// The table that it names.
    pub table: &'a Table,
    pub all_tables: &'a Tables,
    pub boards: &'a [Board],
    pub roles: &'a Roles,
    pub weights: &'a HashMap<ProblemKey, usize>,
    pub selection: &'a Selection,
    /// The most policies to show beside the baseline.
    pub top: usize,
    pub has_fixed_size: bool,
}

impl<'a> Data<'a> {
    /// The policies that the user has asked to see.
    pub fn contests(&self, challengers: &Challengers) -> Result<Vec<Contest<Series<'a>>>> {
        let mut contests = all_contests(self.table, self.roles)?;
        for contest in &mut contests {
            contest.put_baseline_first(challengers);
            contest.retain(|series| self.selection.has_name(&series.variant.name()));
        }
        contests.retain(|contest| !contest.policies.is_empty());
        Ok(contests)
    }
}
