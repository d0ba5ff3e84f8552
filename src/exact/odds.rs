//! The exact chance of each ending under a policy.

use serde::{Deserialize, Serialize};

use super::layout::group;
use super::level::{Level, Page};
use super::walk::{Step, Walk};
use crate::error::{ErrorKind, Result};
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Policy, Rule, policy_for_move};

/// The chance of each ending of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Odds(
    /// By outcome: a win first, then so many pegs left without one.
    pub(crate) Vec<f64>,
);

impl Odds {
    /// The chance of one peg left, at the goal.
    pub fn win(&self) -> f64 {
        self.0[0].min(1.0)
    }

    /// The chance that the game ends with this many pegs, at the goal or not.
    pub fn pegs_left(&self, pegs: usize) -> f64 {
        match pegs {
            0 => 0.0,
            1 => self.0[0] + self.0[1],
            _ => self.0.get(pegs).copied().unwrap_or(0.0),
        }
        .min(1.0)
    }

    /// The expected number of pegs left.
    pub fn mean_pegs(&self) -> f64 {
        (1..self.0.len())
            .map(|pegs| pegs as f64 * self.pegs_left(pegs))
            .sum()
    }
}

/// The chance of each ending when `policy` plays `problem`.
///
/// # Errors
/// If the policy cannot state its weights or gives bad ones, or the work passes `limits`.
pub fn odds(problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Odds> {
    policy.prepare(problem, limits)?;
    let mut found = None;
    odds_of_each(problem, &[policy], limits, &mut |_, odds| {
        found = Some(odds);
        Ok(())
    })?;
    found.expect("every policy is reported")
}

type Report<'a> = dyn FnMut(usize, Result<Odds>) -> Result<()> + 'a;

/// Reports the odds of each prepared policy as they are found, or that it has too many positions.
///
/// Policies share the walk for as long as the same delegate moves for them, so a sweep of `switch`
/// plays its opening once. Each gets the very bits that it would get alone.
pub fn odds_of_each(
    problem: &Problem,
    policies: &[&dyn Policy],
    limits: &Limits,
    report: &mut Report<'_>,
) -> Result<()> {
    let group_of = |&row: &usize| {
        group(problem.board(), problem.start(), |symmetry| {
            policies[row].has_symmetry(symmetry)
        })
    };
    limits.progress.begin(
        &format!("exact odds, {problem}"),
        (policies.len() * problem.start().pegs()) as u64,
    );
    for rows in partition((0..policies.len()).collect(), group_of) {
        // The goal does not matter until the last peg, whose mass `finish` splits among its images.
        let walk = Walk::new(problem, limits, |symmetry| {
            policies[rows[0]].has_symmetry(symmetry)
        })?;
        let branch = Branch {
            rows,
            chances: vec![0.0; problem.outcomes()],
            met: 1,
        };
        Tree {
            walk: &walk,
            policies,
            report,
        }
        .explore(walk.first(1.0)?, branch)?;
    }
    Ok(())
}

/// The rows in sets of equal key.
fn partition<K: PartialEq>(rows: Vec<usize>, key: impl Fn(&usize) -> K) -> Vec<Vec<usize>> {
    let mut sets: Vec<(K, Vec<usize>)> = Vec::new();
    for row in rows {
        let key = key(&row);
        match sets.iter_mut().find(|set| set.0 == key) {
            Some(set) => set.1.push(row),
            None => sets.push((key, vec![row])),
        }
    }
    sets.into_iter().map(|set| set.1).collect()
}

/// Policies that have played alike so far.
struct Branch {
    rows: Vec<usize>,
    chances: Vec<f64>,
    met: u64,
}

struct Tree<'a, 'r> {
    walk: &'a Walk<'a, f64>,
    policies: &'a [&'a dyn Policy],
    report: &'a mut Report<'r>,
}

impl Tree<'_, '_> {
    fn explore(&mut self, level: Level<f64>, branch: Branch) -> Result<()> {
        if level.pegs == 1 || level.is_empty() {
            return self.finish(&level, branch);
        }
        let (walk, policies, pegs) = (self.walk, self.policies, level.pegs);
        let mover = |row: usize| policy_for_move(policies[row], walk.problem.move_number(pegs));
        // Policies of no size can share an address, so the whole pointer is compared.
        let mut sets = partition(branch.rows.clone(), |&row| {
            mover(row).rule().ok_or(std::ptr::from_ref(mover(row)))
        });
        // The last set may use up the level, which random play needs to.
        sets.sort_by_key(|rows| (mover(rows[0]).rule() == Some(Rule::Any), rows.len()));
        let (mut level, count) = (Some(level), sets.len());
        for (index, rows) in sets.into_iter().enumerate() {
            let policy = mover(rows[0]);
            let Some(current) = level.take() else { break };
            let step = if policy.rule() == Some(Rule::Any) {
                walk.spread(current, branch.met, |mass, moves| mass / moves as f64)
            } else {
                let step = walk.follow(&current, branch.met, policy);
                level = (index + 1 < count).then_some(current);
                step
            };
            match step {
                Ok(Step { ended, next }) => {
                    walk.limits.progress.advance(rows.len() as u64);
                    let mut onward = Branch {
                        rows,
                        chances: branch.chances.clone(),
                        met: branch.met + next.len(),
                    };
                    onward.chances[pegs] = ended;
                    self.explore(next, onward)?;
                }
                Err(error) if error.kind() == ErrorKind::TooManyPositions => {
                    rows.into_iter()
                        .try_for_each(|row| (self.report)(row, Err(error.clone())))?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn finish(&mut self, level: &Level<f64>, mut branch: Branch) -> Result<()> {
        let Walk {
            problem,
            layout,
            limits,
            ..
        } = self.walk;
        for (position, mass) in level
            .pages
            .iter()
            .flat_map(|page: &Page<f64>| page.entries(layout))
        {
            let images = layout.symmetries.len();
            let won = layout
                .symmetries
                .iter()
                .filter(|(symmetry, _)| problem.is_won(symmetry.of(position)))
                .count();
            branch.chances[0] += mass * (won as f64 / images as f64);
            branch.chances[1] += mass * ((images - won) as f64 / images as f64);
        }
        limits
            .progress
            .advance((branch.rows.len() * level.pegs) as u64);
        branch
            .rows
            .into_iter()
            .try_for_each(|row| (self.report)(row, Ok(Odds(branch.chances.clone()))))
    }
}
