//! What a kind of job says of each of its charts, and what it is given to draw one from.

use peglab_engine::error::Result;

use super::figure::Figure;
use super::options::Context;
use super::scope::{Place, Scope};
use super::selection::{Naming, Selection};
use super::series::{Challengers, Contest, Series, all_series};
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
    pub context: &'a Context,
    pub scope: &'a Scope,
    pub selection: &'a Selection,
    /// The most policies to show beside the baseline.
    pub top: usize,
}

impl<'a> Data<'a> {
    /// A place for each board, as the mean over its starts, or for each start that the user names.
    pub fn places(&self) -> Result<Vec<Place<'a>>> {
        self.scope.together(self.table)
    }

    /// The policies of each of `places` that the user has asked to see.
    pub fn contests(
        &self,
        places: Vec<Place<'a>>,
        challengers: &Challengers,
    ) -> Result<Vec<Contest<Series<'a>>>> {
        let mut contests = Vec::new();
        for Place { heading, rows } in places {
            let policies = all_series(rows, &self.context.roles)?;
            let mut contest = Contest::new(heading, policies, challengers);
            contest.retain(|series| self.selection.has_name(&series.variant.name()));
            if !contest.policies.is_empty() {
                contests.push(contest);
            }
        }
        Ok(contests)
    }
}
