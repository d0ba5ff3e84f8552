//! The odds of many policies at once, which share the walk for as long as they play alike.
//!
//! Each policy is a *row*. At each move a row has a *mover*: the policy that really makes that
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

use super::growth::Growth;
use super::layout::symmetry_group;
use super::level::Level;
use super::step::{Step, is_quick};
use super::walk::Walk;
use super::{Odds, WIN};
use crate::error::{ErrorKind, Result};
use crate::game::{Problem, Symmetry};
use crate::limits::Limits;
use crate::policy::{Policy, Schedule};
use crate::sorting::SharedSort;

/// Takes the place of a row among the policies, and its odds or the lack of them.
type Report<'a> = dyn FnMut(usize, Result<Odds>) -> Result<()> + 'a;

/// The chance of each ending when `policy` plays `problem`.
///
/// ```
/// # use peglab_engine::{Limits, Problem, odds, parse_policy};
/// let problem = Problem::parse("triangle", "1", "any")?;
/// let policy = parse_policy("maximize(moves - 2 * corners)", &problem)?;
/// let odds = odds(&problem, &*policy, &Limits::default())?;
/// assert!((odds.win() - 0.5).abs() < 1e-9);
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// If the policy cannot state its weights, gives bad ones or was made for another problem, or if
/// the work passes `limits` or is stopped.
pub fn odds(problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Odds> {
    policy.prepare(problem, limits)?;
    let mut found = None;
    odds_of_each(problem, &[policy], limits, &mut |_, odds| {
        found = Some(odds);
        Ok(())
    })?;
    found.expect("a sweep that ends without an error has reported every row")
}

/// Reports the odds of each prepared policy as they are found, or that it has too many positions.
/// Each gets the very bits that it would get alone. Any other error ends the whole sweep.
pub fn odds_of_each<'p>(
    problem: &'p Problem,
    policies: &[&'p dyn Policy],
    limits: &Limits,
    report: &mut Report<'_>,
) -> Result<()> {
    let total = policies.len() * problem.start().pegs();
    let task = format!("exact odds, {problem}");
    limits.progress.begin(&task, total as u64);

    let rows = policies.iter().enumerate().map(|(place, &policy)| Row {
        place,
        schedule: Schedule::new(problem, policy),
    });
    // Rows that differ in these store their levels differently, so each kind has its own tree.
    let with_kind = |row: Row<'p>| {
        let allow = |symmetry: &Symmetry| row.schedule.has_symmetry(symmetry);
        let symmetries = symmetry_group(problem.board(), problem.start(), allow);
        ((symmetries, row.schedule.start()), row)
    };
    for kind in partition(rows.map(with_kind), |(a, _), (b, _)| a == b) {
        let rows: Vec<Row<'p>> = kind.into_iter().map(|(_, row)| row).collect();
        let first = &rows[0].schedule;
        // A symmetry may move the goal: that matters only for the last peg, which `finish` sees to.
        let walk = Walk::new(problem, limits, |symmetry| first.has_symmetry(symmetry))?;
        let level = walk.first_level_after(first.start().last_move, 1.0)?;
        let trunk = Branch {
            rows,
            chances: vec![0.0; problem.outcomes()],
            positions_met: 1,
            growth: Growth::default(),
        };
        let mut tree = Tree {
            walk: &walk,
            report,
        };
        tree.explore(level, trunk)?;
    }
    Ok(())
}

/// The `items` in sets of those that `are_alike`, in order of first appearance.
fn partition<T>(
    items: impl IntoIterator<Item = T>,
    are_alike: impl Fn(&T, &T) -> bool,
) -> Vec<Vec<T>> {
    let mut sets: Vec<Vec<T>> = Vec::new();
    for item in items {
        match sets.iter_mut().find(|set| are_alike(&set[0], &item)) {
            Some(set) => set.push(item),
            None => sets.push(vec![item]),
        }
    }
    sets
}

struct Row<'a> {
    /// Among the policies.
    place: usize,
    schedule: Schedule<'a>,
}

/// Rows that have played alike so far, and what they have found together.
struct Branch<'a> {
    rows: Vec<Row<'a>>,
    /// By outcome, the chance of the games that have ended already.
    chances: Vec<f64>,
    positions_met: u64,
    growth: Growth,
}

/// The `rows` by their step from a position of so many pegs, in the order to explore them. Random
/// play is last, since its quick step uses up the level. Otherwise the fork with the most rows is
/// last, so that the level is not kept during the longest work.
fn forks(rows: Vec<Row<'_>>, pegs: usize) -> Vec<Vec<Row<'_>>> {
    let mut forks = partition(rows, |a, b| {
        a.schedule.mover(pegs) == b.schedule.mover(pegs)
            && a.schedule.recall_after(pegs) == b.schedule.recall_after(pegs)
    });
    forks.order_by_key(|rows| (is_quick(&rows[0].schedule, pegs), rows.len()));
    forks
}

struct Tree<'a, 'r> {
    walk: &'a Walk<'a, f64>,
    report: &'a mut Report<'r>,
}

impl Tree<'_, '_> {
    /// Reports every row of `branch`, which has come as far as `level`.
    fn explore(&mut self, level: Level<f64>, mut branch: Branch<'_>) -> Result<()> {
        let pegs = level.pegs;
        if pegs == 1 || level.is_empty() {
            return self.finish(&level, branch);
        }
        for row in &branch.rows {
            if let Some(oracle) = row.schedule.mover(pegs).oracle {
                oracle.expect_level(level.len(), self.walk.limits)?;
            }
        }
        self.finish_foregone(&level, &mut branch)?;
        self.give_up_hopeless(pegs, &mut branch)?;
        let walk = self.walk;
        let met = branch.positions_met;
        let mut forks = forks(std::mem::take(&mut branch.rows), pegs);
        let Some(last) = forks.pop() else {
            return Ok(());
        };
        for rows in forks {
            let schedule = &rows[0].schedule;
            let recall = schedule.recall_after(pegs);
            let step = walk.step_by_mover(&level, met, schedule.mover(pegs), recall);
            self.descend(&branch, rows, pegs, step)?;
        }

        // No other fork needs the level now, so it is freed before going deeper.
        let step = walk.step_by_schedule(level, met, &last[0].schedule);
        self.descend(&branch, last, pegs, step)
    }

    /// Reports the rows whose games from `level` on are all made by a policy that knows how they end,
    /// as `optimal` does, and takes them out of `branch`.
    fn finish_foregone(&mut self, level: &Level<f64>, branch: &mut Branch<'_>) -> Result<()> {
        let walk = self.walk;
        let mut undecided = Vec::new();
        for row in std::mem::take(&mut branch.rows) {
            // A symmetry that moves the goal would join positions that end differently.
            let mut outcomes = None;
            if let Some(oracle) = row.schedule.oracle_from(level.pegs)
                && walk.keeps_goal()
            {
                // If the oracle is stopped, so is the next step.
                let outcome = |position| oracle.sure_outcome(position, walk.limits).ok();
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
            (self.report)(row.place, Ok(Odds(chances)))?;
        }
        branch.rows = undecided;
        Ok(())
    }

    /// Reports the rows that will have too many positions, and takes them out of `branch`.
    fn give_up_hopeless(&mut self, pegs: usize, branch: &mut Branch<'_>) -> Result<()> {
        let most_positions = self.walk.limits.positions();
        for row in std::mem::take(&mut branch.rows) {
            match branch
                .growth
                .check_play(&row.schedule, pegs, most_positions)
            {
                Ok(()) => branch.rows.push(row),
                Err(error) => (self.report)(row.place, Err(error))?,
            }
        }
        Ok(())
    }

    /// Goes on with some `rows` of `parent`, after their `step` from the level of so many pegs.
    fn descend(
        &mut self,
        parent: &Branch<'_>,
        rows: Vec<Row<'_>>,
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
            growth: parent.growth.then(step.next.len() as f64),
        };
        branch.chances[pegs] = step.ended;
        self.explore(step.next, branch)
    }

    /// Reports a branch whose `level` is empty or has one peg left.
    fn finish(&mut self, level: &Level<f64>, mut branch: Branch<'_>) -> Result<()> {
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

    fn report_all(&mut self, rows: &[Row<'_>], odds: &Result<Odds>) -> Result<()> {
        for row in rows {
            (self.report)(row.place, odds.clone())?;
        }
        Ok(())
    }
}
