//! What each legal move leads to, for someone in mid-game.

use crate::error::Result;
use crate::exact::{Tablebase, odds};
use crate::game::{Jump, Problem};
use crate::limits::Limits;
use crate::policy::{Batch, Policy};

pub struct Advice {
    pub jump: Jump,
    /// The best outcome after it: 0 for a win, else the fewest pegs.
    pub best: usize,
    /// The policy's chance to play it, and to win after it.
    pub played: f64,
    pub won: f64,
}

/// Advice on each legal move from the start of `problem`, the best first.
pub fn advise(problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Vec<Advice>> {
    policy.prepare(problem, limits)?;
    let start = problem.start();
    let mut batch = Batch::default();
    let chances: Vec<f64> = batch
        .weigh(policy, problem, &[start])?
        .flat_map(|weighed| weighed.chances().collect::<Vec<_>>())
        .collect();
    let tablebase = Tablebase::new(problem, limits)?;
    let mut all = Vec::new();
    for (jump, played) in problem.board().moves(start).zip(chances) {
        let after = start.after(jump);
        let best = tablebase
            .best(after)
            .expect("the start reaches its children");
        let won = if best == 0 {
            odds(&problem.continued_from(after), policy, limits)?.win()
        } else {
            0.0
        };
        all.push(Advice {
            jump,
            best,
            played,
            won,
        });
    }
    all.sort_by(|a, b| {
        a.best
            .cmp(&b.best)
            .then(b.won.total_cmp(&a.won))
            .then(a.jump.cmp(&b.jump))
    });
    Ok(all)
}
