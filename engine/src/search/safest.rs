//! The best play for a player who sometimes slips.

use std::sync::{OnceLock, PoisonError, RwLock};

use super::optimal::Optimal;
use crate::error::Result;
use crate::exact::{Prospects, WIN};
use crate::game::{Position, Problem, Symmetry};
use crate::limits::Limits;
use crate::policy::{Description, Oracle, Policy, Turn};

/// Chances that differ by less than this part of themselves differ only by rounding.
const ROUNDING: f64 = 1e-13;

/// Plays any move with the best chance to win, if each later move is random with the chance `slip`.
/// Where no move can win, it plays as [`Optimal`] does.
///
/// It is made for one board and goal, and refuses any other.
pub struct Safest {
    slip: f64,
    optimal: Optimal,
    /// Of the first start that it was prepared for and that can be won.
    first: OnceLock<Prospects>,
    /// Of the starts that the first does not reach.
    others: RwLock<Vec<Prospects>>,
}

impl Safest {
    pub fn new(problem: &Problem, slip: f64) -> Self {
        Self {
            slip,
            optimal: Optimal::named("safest", problem),
            first: OnceLock::new(),
            others: RwLock::default(),
        }
    }

    /// Gives `read` a table that holds `position`, if there is one.
    fn with_table_of<T>(
        &self,
        position: Position,
        read: impl FnOnce(&Prospects) -> T,
    ) -> Option<T> {
        let holds = |table: &&Prospects| table.chance(position).is_some();
        if let Some(first) = self.first.get().filter(holds) {
            return Some(read(first));
        }
        let others = self.others.read().unwrap_or_else(PoisonError::into_inner);
        others.iter().find(holds).map(read)
    }
}

/// `table` holds the turn's position, and so all its children that can be won.
fn weigh_by_chances(table: &Prospects, turn: &Turn<'_>, weights: &mut [f64]) {
    // The chances wait in `weights` until the best is known.
    for (weight, child) in weights.iter_mut().zip(turn.children()) {
        *weight = table.chance(child).unwrap_or(0.0);
    }
    let best = weights.iter().copied().fold(0.0, f64::max);
    for weight in weights {
        *weight = f64::from(*weight >= best * (1.0 - ROUNDING));
    }
}

impl Policy for Safest {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.prepare_from(1, problem, limits)
    }

    fn prepare_from(&self, number: usize, problem: &Problem, limits: &Limits) -> Result<()> {
        self.optimal.prepare_from(number, problem, limits)?;
        if self.with_table_of(problem.start(), |_| ()).is_some() {
            return Ok(());
        }
        let table = Prospects::new(problem, self.slip, limits)
            .map_err(|error| error.context("`safest` needs every position that can be won"))?;
        if let Some(table) = table
            && let Err(table) = self.first.set(table)
        {
            let mut others = self.others.write().unwrap_or_else(PoisonError::into_inner);
            others.push(table);
        }
        Ok(())
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.optimal.check_board_and_goal(turn.problem)?;
        let weigh = |table: &Prospects| weigh_by_chances(table, turn, weights);
        if self.with_table_of(turn.position, weigh).is_some() {
            return Ok(());
        }
        // A caller may ask about a position that no start reaches.
        if self.optimal.sure_outcome(turn.position, turn.limits)? == WIN {
            let rest = turn.problem.continued_from(turn.position);
            let limits = turn.limits.without_progress();
            if let Some(table) = Prospects::new(&rest, self.slip, &limits)? {
                weigh_by_chances(&table, turn, weights);
                return Ok(());
            }
        }
        self.optimal.weigh_by_outcomes(turn, weights)
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.optimal.has_symmetry(symmetry)
    }

    /// Without slips its games end as those of `optimal` do.
    fn describe_move(&self, _number: usize) -> Description<'_> {
        Description::Foreseeing(&self.optimal)
    }
}
