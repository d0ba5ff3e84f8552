//! What each legal move leads to, for someone in mid-game.

use std::cmp::Ordering;

use crate::error::Result;
use crate::exact::{Tablebase, WIN, odds};
use crate::game::{Jump, Problem};
use crate::limits::Limits;
use crate::policy::{Batch, Policy, Scores, State, Turn};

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
    /// What the policy's formulas come to for it. For `lookahead`, that is at the end of its best line.
    pub scores: Scores,
}

/// Advice on each legal move from the start of `problem`, the best first.
///
/// Moves that keep the win come first, then those that can leave the fewest pegs. Among equals,
/// those come first after which `policy` is likeliest to win. For advice in mid-game, pass
/// [`Problem::after`] the moves so far.
///
/// ```
/// # use peglab::{Limits, Position, Problem, hint, parse_policy};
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
/// # Ok::<(), peglab::Error>(())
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
    let start = problem.start();
    let chances = match policy {
        Some(policy) => Some(chances_at_start(problem, policy, limits)?),
        None => None,
    };
    let scores = match policy {
        Some(policy) => scores_at_start(problem, policy, limits)?,
        None => Vec::new(),
    };
    let tablebase = Tablebase::new(problem, limits)?;

    let mut advice = Vec::new();
    for (index, jump) in problem.board().moves(start).enumerate() {
        let child = start.after(jump);
        let best = tablebase
            .best(child)
            .expect("the start reaches its children");
        let wins = best == WIN;
        let win_after = match policy {
            Some(policy) if wins => Some(odds(&problem.after(&[jump])?, policy, limits)?.win()),
            Some(_) => Some(0.0),
            None => None,
        };
        advice.push(Advice {
            jump,
            wins,
            fewest_pegs: if wins { 1 } else { best },
            chance: chances.as_ref().map(|chances| chances[index]),
            win_after,
            scores: scores.get(index).copied().unwrap_or(Scores::NONE),
        });
    }
    advice.sort_by(better_first);
    Ok(advice)
}

/// The chance that `policy` plays each legal move from the start.
fn chances_at_start(problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Vec<f64>> {
    policy.prepare(problem, limits)?;
    let start = State::first(problem, policy);
    let mut chances = Vec::new();
    for weighed in Batch::default().weigh(policy, problem, &[start], limits)? {
        chances.extend(weighed.chances());
    }
    Ok(chances)
}

/// The scores that a prepared `policy` gives each legal move from the start, if it keeps any.
fn scores_at_start(problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Vec<Scores>> {
    let moves: Vec<Jump> = problem.board().moves(problem.start()).collect();
    policy.scores(&Turn {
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
