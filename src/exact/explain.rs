//! Where a policy throws the win away.

use rayon::prelude::*;

use super::Tablebase;
use super::level::Page;
use super::walk::Walk;
use crate::error::Result;
use crate::game::{Jump, Position, Problem};
use crate::limits::Limits;
use crate::policy::{Batch, Policy};

/// How many of the costliest positions are kept.
const BLUNDERS: usize = 5;

/// When and where a policy throws the win away, from [`explain`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// By the number of moves made, from 0.
    pub by_move: Vec<Survival>,
    /// The few costliest, the worst first.
    pub blunders: Vec<Blunder>,
}

/// How the win has fared after some number of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Survival {
    /// The chance that a win is still possible.
    pub still_winnable: f64,
    /// The chance that the last of these moves lost it.
    pub thrown_away: f64,
}

/// A winnable position in which the policy may play a losing move. It stands for its images too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Blunder {
    /// The pegs before the move.
    pub position: Position,
    /// The chance that a game comes here.
    pub reached: f64,
    /// The chance that a game comes here and loses here.
    pub lost: f64,
    /// Every legal move.
    pub moves: Vec<JudgedMove>,
}

/// One legal move of a [`Blunder`]'s position.
#[derive(Clone, Copy, Debug, PartialEq)]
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
pub fn explain(problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Explanation> {
    let mut by_move = vec![Survival::default(); problem.start().pegs()];
    let mut blunders = Vec::new();
    if problem.possible_finishes().pegs() == 0 {
        return Ok(Explanation { by_move, blunders });
    }
    policy.prepare(problem, limits)?;
    let tablebase = Tablebase::new(problem, limits)?;
    let walk = Walk::new(problem, limits, |symmetry| {
        problem.goal_has(symmetry) && policy.has_symmetry(symmetry)
    })?;
    limits.progress.begin(
        &format!("following the policy, {problem}"),
        by_move.len() as u64,
    );
    let mut level = walk.first(1.0)?;
    for moves in 0..by_move.len() {
        level = level.filter_map(&walk.layout, limits, |position, mass| {
            tablebase.is_winnable(position).then_some(mass)
        })?;
        by_move[moves].still_winnable = level
            .pages
            .iter()
            .flat_map(|page| &page.values)
            .fold(0.0, |sum, mass| sum + mass)
            .min(1.0);
        if level.pegs == 1 {
            break;
        }
        let losses: Vec<_> = level
            .pages
            .par_iter()
            .map(|page| losses(&walk, &tablebase, policy, page))
            .collect::<Result<_>>()?;
        for (lost, worst) in losses {
            by_move[moves + 1].thrown_away += lost;
            blunders.extend(worst);
        }
        keep_worst(&mut blunders);
        level = walk.follow(&level, 0, policy)?.next;
        limits.progress.advance(1);
    }
    Ok(Explanation { by_move, blunders })
}

/// The chance that is thrown away in a page of winnable positions, and where most of it is.
fn losses(
    walk: &Walk<'_, f64>,
    tablebase: &Tablebase,
    policy: &dyn Policy,
    page: &Page<f64>,
) -> Result<(f64, Vec<Blunder>)> {
    let (mut total, mut worst, mut batch) = (0.0, Vec::new(), Batch::default());
    let positions: Vec<Position> = page.entries(&walk.layout).map(|entry| entry.0).collect();
    for (positions, masses) in positions
        .chunks(Batch::SIZE)
        .zip(page.values.chunks(Batch::SIZE))
    {
        for ((weighed, &position), &reached) in batch
            .weigh(policy, walk.problem, positions)?
            .zip(positions)
            .zip(masses)
        {
            let judge = |(&jump, chance)| JudgedMove {
                jump,
                chance,
                keeps_win: tablebase.is_winnable(position.after(jump)),
            };
            let mut moves: Vec<JudgedMove> = weighed
                .moves
                .iter()
                .zip(weighed.chances())
                .map(judge)
                .collect();
            let lost = reached
                * moves
                    .iter()
                    .filter(|judged| !judged.keeps_win)
                    .map(|judged| judged.chance)
                    .sum::<f64>();
            if lost > 0.0 {
                total += lost;
                moves.sort_by_key(|judged| (judged.jump.from, judged.jump.to));
                worst.push(Blunder {
                    position,
                    reached,
                    lost,
                    moves,
                });
            }
        }
        keep_worst(&mut worst);
    }
    Ok((total, worst))
}

fn keep_worst(blunders: &mut Vec<Blunder>) {
    blunders.sort_by(|a, b| b.lost.total_cmp(&a.lost));
    blunders.truncate(BLUNDERS);
}
