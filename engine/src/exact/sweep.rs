//! The odds of many policies at once, which share the walk for as long as they play alike.
//!
//! Each policy is a *row*. At each move a row has a [`Mover`]: the policy that really makes that
//! move, which for a `switch` is one of its two parts. Rows that have had the same movers so far
//! have the very same level, so they form one [`Branch`], and its steps are made once. Where their
//! movers differ, the branch forks. So it does one move before a mover that needs more of the last
//! move than another does, since their levels are stored differently.
//!
//! The sweep `switch(2..4, after = sax)` has rows 2, 3 and 4, and this tree:
//!
//! ```text
//!   move 1         move 2         move 3         move 4
//!
//!   random --+---- sax ---------- sax ---------- sax ...         row 2
//!   2, 3, 4  |
//!            +---- random --+---- sax ---------- sax ...         row 3
//!                  3, 4     |
//!                           +---- random ------- sax ...         row 4
//! ```
//!
//! Four moves take 9 steps in place of 12. Branches never join again: from move 4 all rows have
//! one mover, but their levels differ. The tree is explored depth first, so the only levels in
//! memory are the current one and those of the forks above it that still have a branch to go.

use super::layout::symmetry_group;
use super::level::Level;
use super::walk::{Step, Walk};
use super::{Odds, WIN};
use crate::error::{ErrorKind, Result};
use crate::game::{Problem, Symmetry};
use crate::limits::Limits;
use crate::policy::{Policy, Recall, Rule, State, policy_for_move};

/// Takes the place of a row among the policies, and its odds or the lack of them.
type Report<'a> = dyn FnMut(usize, Result<Odds>) -> Result<()> + 'a;

/// Reports the odds of each prepared policy as they are found, or that it has too many positions.
/// Each gets the very bits that it would get alone. Any other error ends the whole sweep.
pub fn odds_of_each(
    problem: &Problem,
    policies: &[&dyn Policy],
    limits: &Limits,
    report: &mut Report<'_>,
) -> Result<()> {
    let total = policies.len() * problem.start().pegs();
    let task = format!("exact odds, {problem}");
    limits.progress.begin(&task, total as u64);

    let start_of = |row: usize| State::first(problem, policies[row]);
    let allows = |row: usize, symmetry: &Symmetry| {
        policies[row].has_symmetry(symmetry) && start_of(row).has_symmetry(symmetry)
    };
    // Rows that differ in these store their levels differently, so each kind has its own tree.
    let kind_of = |row: usize| {
        let allow = |symmetry: &Symmetry| allows(row, symmetry);
        let symmetries = symmetry_group(problem.board(), problem.start(), allow);
        (symmetries, start_of(row))
    };
    for rows in partition(0..policies.len(), kind_of) {
        // A symmetry may move the goal: that matters only for the last peg, which `finish` sees to.
        let walk = Walk::new(problem, limits, |symmetry| allows(rows[0], symmetry))?;
        let level = walk.first_level_after(start_of(rows[0]).last_move, 1.0)?;
        let trunk = Branch {
            rows,
            chances: vec![0.0; problem.outcomes()],
            positions_met: 1,
        };
        let mut tree = Tree {
            walk: &walk,
            policies,
            report,
        };
        tree.explore(level, trunk)?;
    }
    Ok(())
}

/// The rows in sets of equal key, in order of first appearance.
fn partition<K: PartialEq>(
    rows: impl IntoIterator<Item = usize>,
    key_of: impl Fn(usize) -> K,
) -> Vec<Vec<usize>> {
    let mut keys = Vec::new();
    let mut sets: Vec<Vec<usize>> = Vec::new();
    for row in rows {
        let key = key_of(row);
        if let Some(place) = keys.iter().position(|known| *known == key) {
            sets[place].push(row);
        } else {
            keys.push(key);
            sets.push(vec![row]);
        }
    }
    sets
}

/// The policy that makes one move for a row. Equal movers are sure to give the same weights.
///
/// Policies cannot be compared by what they do. So two movers are equal if they are the same
/// built-in [`Rule`], or else if they are *one object* in memory. That is enough for a sweep,
/// because `spec::Compiler` builds equal parts once: all the rows in the example above point to a
/// single `sax`. Two separate objects that play alike are unequal, which only costs time.
#[derive(Clone, Copy)]
pub(super) struct Mover<'a>(&'a dyn Policy);

impl<'a> Mover<'a> {
    pub fn of(policy: &'a dyn Policy, number: usize) -> Self {
        Self(policy_for_move(policy, number))
    }

    /// Whether the quick step of random play will do, if the next mover has this `recall`.
    fn is_quick(self, recall: Recall) -> bool {
        self.0.rule() == Some(Rule::Any) && recall == Recall::Nothing
    }

    /// Its step from a `level` that nothing else needs.
    pub fn step(
        self,
        walk: &Walk<'_, f64>,
        level: Level<f64>,
        positions_met: u64,
        recall: Recall,
    ) -> Result<Step<f64>> {
        if self.is_quick(recall) {
            walk.step_sharing(level, positions_met, |mass, moves| mass / moves as f64)
        } else {
            walk.step_by_policy(&level, positions_met, self.0, recall)
        }
    }
}

impl PartialEq for Mover<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.0.rule(), other.0.rule()) {
            // This compares the tables of methods as well as the addresses, as it must: policies
            // of different types share an address if they have no size, or if one holds the other.
            (None, None) => std::ptr::eq(self.0, other.0),
            (rule, other_rule) => rule == other_rule,
        }
    }
}

/// Rows that have played alike so far, and what they have found together.
struct Branch {
    rows: Vec<usize>,
    /// By outcome, the chance of the games that have ended already.
    chances: Vec<f64>,
    positions_met: u64,
}

/// The rows of a branch that have the same mover for the next move.
struct Fork<'a> {
    mover: Mover<'a>,
    /// What their movers after that need to know of it.
    recall: Recall,
    rows: Vec<usize>,
}

struct Tree<'a, 'r> {
    walk: &'a Walk<'a, f64>,
    policies: &'a [&'a dyn Policy],
    report: &'a mut Report<'r>,
}

impl<'a> Tree<'a, '_> {
    /// Reports every row of `branch`, which has come as far as `level`.
    fn explore(&mut self, level: Level<f64>, mut branch: Branch) -> Result<()> {
        let pegs = level.pegs;
        if pegs == 1 || level.is_empty() {
            return self.finish(&level, branch);
        }
        self.finish_foregone(&level, &mut branch)?;
        if branch.rows.is_empty() {
            return Ok(());
        }
        let walk = self.walk;
        let met = branch.positions_met;
        let mut forks = self.forks(&branch, pegs);
        let last = forks.pop().expect("a branch has a row");
        for fork in forks {
            let step = walk.step_by_policy(&level, met, fork.mover.0, fork.recall);
            self.descend(&branch, fork.rows, pegs, step)?;
        }

        // No other fork needs the level now, so it is freed before going deeper.
        let step = last.mover.step(walk, level, met, last.recall);
        self.descend(&branch, last.rows, pegs, step)
    }

    /// Reports the rows whose games from `level` on are all made by a policy that knows how they end,
    /// as `optimal` does, and takes them out of `branch`.
    fn finish_foregone(&mut self, level: &Level<f64>, branch: &mut Branch) -> Result<()> {
        let walk = self.walk;
        let mut undecided = Vec::new();
        for row in std::mem::take(&mut branch.rows) {
            let mover_at = |pegs| Mover::of(self.policies[row], walk.problem.move_number(pegs));
            let mover = mover_at(level.pegs);
            let has_the_rest = (2..level.pegs).all(|pegs| mover_at(pegs) == mover);
            // A symmetry that moves the goal would join positions that end differently.
            let mut outcomes = None;
            if has_the_rest && walk.keeps_goal() {
                let outcome = |position| mover.0.sure_outcome(position);
                outcomes = level.mass_by(&walk.layout, branch.chances.len(), outcome);
            }
            let Some(mut chances) = outcomes else {
                undecided.push(row);
                continue;
            };
            for (chance, earlier) in chances.iter_mut().zip(&branch.chances) {
                *chance += earlier;
            }
            walk.limits.progress.advance(level.pegs as u64);
            (self.report)(row, Ok(Odds(chances)))?;
        }
        branch.rows = undecided;
        Ok(())
    }

    /// The rows of `branch` by their mover from a position of so many pegs, in the order to
    /// explore them. Random play is last, since its quick step uses up the level. Otherwise the
    /// fork with the most rows is last, so that the level is not kept during the longest work.
    fn forks(&self, branch: &Branch, pegs: usize) -> Vec<Fork<'a>> {
        let number = self.walk.problem.move_number(pegs);
        let step_of = |row: usize| {
            let policy = self.policies[row];
            (Mover::of(policy, number), Recall::of(policy, number + 1))
        };
        let mut forks = Vec::new();
        for rows in partition(branch.rows.iter().copied(), step_of) {
            let (mover, recall) = step_of(rows[0]);
            forks.push(Fork {
                mover,
                recall,
                rows,
            });
        }
        forks.sort_by_key(|fork| (fork.mover.is_quick(fork.recall), fork.rows.len()));
        forks
    }

    /// Goes on with some `rows` of `parent`, after their `step` from the level of so many pegs.
    fn descend(
        &mut self,
        parent: &Branch,
        rows: Vec<usize>,
        pegs: usize,
        step: Result<Step<f64>>,
    ) -> Result<()> {
        let step = match step {
            Ok(step) => step,
            Err(error) if error.kind() == ErrorKind::TooManyPositions => {
                return self.report_all(&rows, &Err(error));
            }
            Err(error) => return Err(error),
        };
        self.walk.limits.progress.advance(rows.len() as u64);
        let mut branch = Branch {
            rows,
            chances: parent.chances.clone(),
            positions_met: parent.positions_met + step.next.len(),
        };
        branch.chances[pegs] = step.ended;
        self.explore(step.next, branch)
    }

    /// Reports a branch whose `level` is empty or has one peg left.
    fn finish(&mut self, level: &Level<f64>, mut branch: Branch) -> Result<()> {
        const ONE_PEG_OFF_THE_GOAL: usize = 1;
        let walk = self.walk;
        for (position, mass) in level.entries(&walk.layout) {
            // The mass belongs to all the images equally, and only some may be at the goal.
            let images = walk.layout.images(position);
            let all = images.len();
            let won = images.filter(|&image| walk.problem.is_won(image)).count();
            branch.chances[WIN] += mass * (won as f64 / all as f64);
            branch.chances[ONE_PEG_OFF_THE_GOAL] += mass * ((all - won) as f64 / all as f64);
        }
        let steps_not_needed = branch.rows.len() * level.pegs;
        walk.limits.progress.advance(steps_not_needed as u64);
        self.report_all(&branch.rows, &Ok(Odds(branch.chances)))
    }

    fn report_all(&mut self, rows: &[usize], odds: &Result<Odds>) -> Result<()> {
        for &row in rows {
            (self.report)(row, odds.clone())?;
        }
        Ok(())
    }
}
