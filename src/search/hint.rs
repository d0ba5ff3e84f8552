//! What each legal move leads to, for someone in mid-game.

use crate::error::Result;
use crate::exact::{Tablebase, odds};
use crate::game::{Jump, Problem};
use crate::limits::Limits;
use crate::policy::{Batch, Policy};

/// What one legal move leads to, from [`hint`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The move.
    pub jump: Jump,
    /// Whether a win is still possible after it.
    pub wins: bool,
    /// The fewest pegs that can be left after it, at the goal or not.
    pub fewest_pegs: usize,
    /// The chance that the policy plays it, if there is a policy.
    pub chance: Option<f64>,
    /// The chance that the policy wins after it, if there is a policy.
    pub win_after: Option<f64>,
}

/// Advice on each legal move from the start of `problem`, the best first.
pub fn hint(
    problem: &Problem,
    policy: Option<&dyn Policy>,
    limits: &Limits,
) -> Result<Vec<Advice>> {
    let start = problem.start();
    let mut chances = Vec::new();
    if let Some(policy) = policy {
        policy.prepare(problem, limits)?;
        for weighed in Batch::default().weigh(policy, problem, &[start])? {
            chances.extend(weighed.chances());
        }
    }
    let tablebase = Tablebase::new(problem, limits)?;
    let mut all = Vec::new();
    for (index, jump) in problem.board().moves(start).enumerate() {
        let after = start.after(jump);
        let best = tablebase
            .best(after)
            .expect("the start reaches its children");
        let wins = best == 0;
        let win_after = match policy {
            Some(policy) if wins => {
                Some(odds(&problem.continued_from(after), policy, limits)?.win())
            }
            Some(_) => Some(0.0),
            None => None,
        };
        all.push(Advice {
            jump,
            wins,
            fewest_pegs: best.max(1),
            chance: chances.get(index).copied(),
            win_after,
        });
    }
    all.sort_by(|a, b| {
        let by_result = (!a.wins, a.fewest_pegs).cmp(&(!b.wins, b.fewest_pegs));
        let by_odds = b
            .win_after
            .unwrap_or(0.0)
            .total_cmp(&a.win_after.unwrap_or(0.0));
        by_result.then(by_odds).then(a.jump.cmp(&b.jump))
    });
    Ok(all)
}
