//! Where a policy throws the win away.
//!
//! The walk follows the policy, but drops each position that can no longer be won. What is left of
//! a level is then the chance that the win is still there.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::level::Page;
use super::walk::Walk;
use super::wins::WinnableSet;
use crate::error::Result;
use crate::game::{Hole, Jump, Position, Problem};
use crate::limits::Limits;
use crate::policy::{Batch, Mover, Policy, Recall, Schedule, State};
use crate::sorting::SharedSort;

/// How many of the costliest positions are kept.
const BLUNDERS_KEPT: usize = 5;

/// When and where a policy throws the win away, from [`explain`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// By the number of moves made, from 0.
    pub by_move: Vec<Survival>,
    /// The few costliest, the worst first.
    pub blunders: Vec<Blunder>,
}

/// How the win has fared after some number of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Survival {
    /// The chance that a win is still possible.
    pub still_winnable: f64,
    /// The chance that the last of these moves lost it.
    pub thrown_away: f64,
}

/// A winnable position in which the policy may play a losing move. It stands for its images too.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blunder {
    /// The pegs before the move.
    pub position: Position,
    /// How they were reached, if the policy minds. The chances are of those games alone.
    #[serde(default, skip_serializing_if = "LastMove::is_any")]
    pub last_move: LastMove,
    /// The chance that a game comes here.
    pub reached: f64,
    /// The chance that a game comes here and loses here.
    pub lost: f64,
    /// Every legal move.
    pub moves: Vec<JudgedMove>,
}

impl Blunder {
    /// Of the moves that lose, the one that the policy is likeliest to play.
    pub fn likeliest_loss(&self) -> Option<&JudgedMove> {
        let losing = self.moves.iter().filter(|judged| !judged.keeps_win);
        losing.max_by(|a, b| a.chance.total_cmp(&b.chance))
    }

    /// The moves that keep the win.
    pub fn saving_moves(&self) -> impl Iterator<Item = Jump> {
        let saving = self.moves.iter().filter(|judged| judged.keeps_win);
        saving.map(|judged| judged.jump)
    }
}

/// What a policy knows of the move before a [`Blunder`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LastMove {
    /// It makes no difference, or there was none.
    #[default]
    Any,
    /// The peg that made it cannot jump again.
    CannotGoOn,
    /// The peg that made it is in this hole.
    LandedIn(Hole),
    /// It was this move.
    Was(Jump),
}

impl LastMove {
    /// What the policy of `schedule` knows in `state`.
    fn known(schedule: &Schedule<'_>, state: State) -> Self {
        let problem = schedule.problem;
        let recall = schedule.mover(state.position.pegs()).recall;
        let has_moved = state.position != problem.start() || problem.last_move().is_some();
        match (recall, state.last_move) {
            (Recall::Move, Some(jump)) => Self::Was(jump),
            (Recall::Onward | Recall::Landing, Some(jump)) => Self::LandedIn(jump.to),
            (Recall::Onward, None) if has_moved => Self::CannotGoOn,
            _ => Self::Any,
        }
    }

    fn is_any(&self) -> bool {
        *self == Self::Any
    }
}

/// One legal move of a [`Blunder`]'s position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JudgedMove {
    /// The move.
    pub jump: Jump,
    /// The chance that the policy plays it.
    pub chance: f64,
    /// Whether a win is still possible after it.
    pub keeps_win: bool,
}

/// Finds when and where `policy` throws away the win of `problem`.
///
/// ```
/// # use peglab_engine::{Limits, Problem, explain, parse_policy};
/// let problem = Problem::parse("triangle", "1", "any")?;
/// let random = parse_policy("random", &problem)?;
/// let explanation = explain(&problem, &*random, &Limits::default())?;
///
/// // The first two moves cannot go wrong, but the third loses a third of all games.
/// assert_eq!(explanation.by_move[2].still_winnable, 1.0);
/// assert_eq!(format!("{:.2}", explanation.by_move[3].thrown_away), "0.35");
/// assert_eq!(format!("{:.2}", explanation.blunders[0].lost), "0.15");
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// If the policy cannot state its weights, gives bad ones or was made for another problem, or if
/// the work passes `limits` or is stopped. The policy is not asked if there is no win to lose.
pub fn explain(problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Explanation> {
    let level_count = problem.start().pegs();
    let mut by_move = vec![Survival::default(); level_count];
    let mut blunders = Vec::new();
    if problem.possible_finishes().is_empty() {
        return Ok(Explanation { by_move, blunders });
    }
    policy.prepare(problem, limits)?;
    let winnable = WinnableSet::new(problem, limits)?;
    let schedule = Schedule::new(problem, policy);
    let walk = Walk::new(problem, limits, |symmetry| {
        problem.goal_has(symmetry) && schedule.has_symmetry(symmetry)
    })?;
    let task = format!("following the policy, {problem}");
    limits.progress.begin(&task, level_count as u64);

    let mut level = walk.first_level_after(schedule.start().last_move, 1.0)?;
    for moves_made in 0..level_count {
        level = level.filter(&walk.layout, limits, |position| winnable.contains(position))?;
        by_move[moves_made].still_winnable = level.total().min(1.0);
        if level.pegs == 1 {
            break;
        }
        let by_page: Vec<Losses> = level
            .pages
            .par_iter()
            .map(|page| losses_in(page, &walk, &winnable, &schedule))
            .collect::<Result<_>>()?;
        for losses in by_page {
            by_move[moves_made + 1].thrown_away += losses.total;
            blunders.extend(losses.worst);
        }
        keep_worst(&mut blunders);
        // The parts of a policy are followed by their weights. A quicker way rounds otherwise, and
        // the last bits decide the order of blunders that cost the same.
        let whole = Mover::opaque(policy);
        let mover = schedule.mover(level.pegs);
        let is_part = !std::ptr::eq(mover.policy, policy);
        let mover = if is_part { &whole } else { mover };
        let recall = schedule.recall_after(level.pegs);
        level = walk.step_by_mover(&level, 0, mover, recall)?.next;
        limits.progress.advance(1);
    }
    Ok(Explanation { by_move, blunders })
}

/// The chance that is thrown away in one page, and where most of it is.
#[derive(Default)]
struct Losses {
    total: f64,
    worst: Vec<Blunder>,
}

/// What a policy loses by its next move from a page of winnable positions.
fn losses_in(
    page: &Page<f64>,
    walk: &Walk<'_, f64>,
    winnable: &WinnableSet,
    schedule: &Schedule<'_>,
) -> Result<Losses> {
    let mut losses = Losses::default();
    let mut batch = Batch::for_odds();
    let states: Vec<State> = page.states(&walk.layout).collect();
    let masses = page.values.chunks(Batch::SIZE);
    for (states, masses) in states.chunks(Batch::SIZE).zip(masses) {
        let answers = batch.weigh(schedule.policy, walk.problem, states, walk.limits)?;
        for (place, weighed) in answers.enumerate() {
            let position = states[place].position;
            let mut moves = Vec::with_capacity(weighed.moves.len());
            for (&jump, chance) in weighed.moves.iter().zip(weighed.chances()) {
                moves.push(JudgedMove {
                    jump,
                    chance,
                    keeps_win: winnable.contains(position.after(jump)),
                });
            }
            if let Some(mut blunder) = blunder_in(position, masses[place], moves) {
                blunder.last_move = LastMove::known(schedule, states[place]);
                losses.total += blunder.lost;
                losses.worst.push(blunder);
            }
        }
        keep_worst(&mut losses.worst);
    }
    Ok(losses)
}

/// The blunder in a position that is `reached` with some chance, if a losing move may be played.
fn blunder_in(position: Position, reached: f64, mut moves: Vec<JudgedMove>) -> Option<Blunder> {
    let losing = moves.iter().filter(|judged| !judged.keeps_win);
    let lost = reached * losing.map(|judged| judged.chance).sum::<f64>();
    if lost == 0.0 {
        return None;
    }
    moves.order_by_key(|judged| (judged.jump.from, judged.jump.to));
    Some(Blunder {
        position,
        last_move: LastMove::Any,
        reached,
        lost,
        moves,
    })
}

fn keep_worst(blunders: &mut Vec<Blunder>) {
    blunders.order_by(|a, b| b.lost.total_cmp(&a.lost));
    blunders.truncate(BLUNDERS_KEPT);
}
