//! What each legal move leads to, for someone in mid-game.

use std::cmp::Ordering;

use super::verdicts;
use crate::error::Result;
use crate::exact::odds;
use crate::game::{Goal, Jump, Position, Problem, Puzzle};
use crate::limits::Limits;
use crate::policy::{Batch, Policy, Schedule, Turn};
use crate::sorting::SharedSort;

/// What one legal move leads to, from [`hint`].
#[derive(Clone, Debug, PartialEq)]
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
    /// The chance that the policy wins after it, if there is a policy and the goal is no pattern.
    pub win_after: Option<f64>,
    /// What the policy's formulas come to for it, as they were written: one number for each formula
    /// of a `prefer`, one for other policies that keep score, and else none. For `lookahead`, that
    /// is at the end of its best line.
    ///
    /// ```
    /// # use peglab_engine::{Limits, Problem, hint, parse_policy};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let policy = parse_policy("prefer(not into(corners), moves)", &problem)?;
    /// let advice = hint(&problem, Some(&*policy), &Limits::default())?;
    /// assert_eq!(advice[0].scores, [0.0, 4.0]);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub scores: Vec<f64>,
}

/// Advice on each legal move from the start of `problem`, the best first.
///
/// Moves that keep the win come first, then those that can leave the fewest pegs. Among equals,
/// those come first after which `policy` is likeliest to win. For advice in mid-game, pass
/// [`Problem::after`] the moves so far.
///
/// ```
/// # use peglab_engine::{Limits, Position, Problem, hint, parse_policy};
/// let triangle = Problem::parse("triangle", "1", "any")?;
/// let board = triangle.board();
/// let pegs: Position = board.holes().filter(|hole| [2, 4, 8].contains(&hole.number())).collect();
/// let problem = Problem::new(board.clone(), pegs, None)?;
/// let random = parse_policy("random", &problem)?;
///
/// let advice = hint(&problem, Some(&*random), &Limits::default())?;
/// assert_eq!(advice[0].jump.to_string(), "2->7");
/// assert!(advice[0].wins);
/// assert!(!advice[1].wins);
/// assert_eq!(advice[0].chance, Some(1.0 / 3.0));
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// If the policy cannot state its weights, gives bad ones or was made for another problem, or if
/// the work passes `limits` or is stopped.
pub fn hint(
    problem: &Problem,
    policy: Option<&dyn Policy>,
    limits: &Limits,
) -> Result<Vec<Advice>> {
    Puzzle::from(problem.clone()).hint(policy, limits)
}

impl Puzzle {
    /// As [`hint`], for any goal.
    ///
    /// ```
    /// # use peglab_engine::{Limits, Problem, Puzzle};
    /// let puzzle = Puzzle::new(Problem::parse("line5", "1+4+5", "any")?, "1")?;
    /// let advice = puzzle.hint(None, &Limits::default())?;
    /// assert_eq!(advice[0].jump.to_string(), "3->1");
    /// assert_eq!((advice[0].wins, advice[1].wins), (true, false));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn hint(&self, policy: Option<&dyn Policy>, limits: &Limits) -> Result<Vec<Advice>> {
        let problem = self.problem();
        let mut chances = Vec::new();
        let mut scores = Vec::new();
        if let Some(policy) = policy {
            policy.prepare(problem, limits)?;
            let schedule = Schedule::new(problem, policy);
            chances = chances_at_start(&schedule, limits)?;
            scores = scores_at_start(&schedule, limits)?;
        }
        let moves: Vec<Jump> = self.board().moves(self.start()).collect();
        let children: Vec<Position> = moves.iter().map(|&jump| self.start().after(jump)).collect();
        let rounds = verdicts::rounds(self);
        let wins = verdicts::can_win(self, &children, rounds, limits)?;
        let fewest_pegs = verdicts::fewest_pegs(self, &children, &wins, rounds, limits)?;

        let mut advice = Vec::new();
        for (index, jump) in moves.into_iter().enumerate() {
            let win_after = match policy {
                Some(policy) if wins[index] => {
                    self.after(&[jump])?.chance_to_win(policy, limits)?
                }
                Some(_) => Some(0.0),
                None => None,
            };
            advice.push(Advice {
                jump,
                wins: wins[index],
                fewest_pegs: fewest_pegs[index],
                chance: chances.get(index).copied(),
                win_after,
                scores: scores.get(index).cloned().unwrap_or_default(),
            });
        }
        advice.order_by(better_first);
        Ok(advice)
    }

    /// Odds tell only how games end, and a pattern may lie on the way.
    fn chance_to_win(&self, policy: &dyn Policy, limits: &Limits) -> Result<Option<f64>> {
        Ok(match self.goal() {
            Goal::OnePeg => Some(odds(self.problem(), policy, limits)?.win()),
            Goal::DeadEnd(pegs) => Some(odds(self.problem(), policy, limits)?.pegs_left(pegs)),
            Goal::Pattern(_) | Goal::Pegs(_) => None,
        })
    }
}

/// The chance that a prepared policy plays each legal move from the start.
fn chances_at_start(schedule: &Schedule<'_>, limits: &Limits) -> Result<Vec<f64>> {
    let mut batch = Batch::for_odds();
    let start = [schedule.start()];
    let mut chances = Vec::new();
    for weighed in batch.weigh(schedule.policy, schedule.problem, &start, limits)? {
        chances.extend(weighed.chances());
    }
    Ok(chances)
}

/// The scores that a prepared policy gives each legal move from the start.
fn scores_at_start(schedule: &Schedule<'_>, limits: &Limits) -> Result<Vec<Vec<f64>>> {
    let problem = schedule.problem;
    let moves: Vec<Jump> = problem.board().moves(problem.start()).collect();
    schedule.mover(problem.start().pegs()).scores(&Turn {
        last_move: problem.last_move(),
        limits,
        ..Turn::new(problem, problem.start(), &moves)
    })
}

fn better_first(a: &Advice, b: &Advice) -> Ordering {
    let win_after = |advice: &Advice| advice.win_after.unwrap_or(0.0);
    let winners_first = b.wins.cmp(&a.wins);
    winners_first
        .then(a.fewest_pegs.cmp(&b.fewest_pegs))
        .then(win_after(b).total_cmp(&win_after(a)))
        .then(a.jump.cmp(&b.jump))
}
