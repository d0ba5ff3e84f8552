//! How each policy of a run stands, for a front that lays out its own table.

use peglab_engine::exact::Handicap;
use serde::Serialize;

use crate::plan::Plan;
use crate::render::mean::Weighted;
use crate::tasks::Checkpoint;
use crate::tasks::run::checkpoint::PolicyWork;

/// One policy, with a value for each sweep. Its chances are means over the starts.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    /// The rows of one sweep share it.
    pub label: String,
    /// The label, and the values of its sweeps.
    pub name: String,
    /// What plays this row when it is given the `slip` and the `opening`.
    pub rule: String,
    /// The chance that a move after the opening is random.
    pub slip: f64,
    /// The random moves that begin a game.
    pub opening: usize,
    /// Whether it can have exact odds at all.
    pub states_weights: bool,
    /// From all the starts, with all the seeds.
    pub games: u64,
    /// Among those games.
    pub wins: u64,
    /// Its chance to win, by its games.
    pub sampled: Option<f64>,
    /// The same, by its exact odds.
    pub exact: Option<f64>,
    /// The best chance that any policy has.
    pub ceiling: Option<f64>,
}

/// In the experiment's order. The problems must have the same policies.
pub fn standings(plan: &Plan, checkpoint: &Checkpoint) -> Vec<Standing> {
    let handicaps = plan.handicaps.each();
    let cases = &checkpoint.run.cases;
    let indices = Vec::from_iter(0..cases.len());
    let weights = Vec::from_iter(plan.cases.iter().map(|case| case.stands_for.len()));
    let starts = Weighted {
        rows: &indices,
        weights: &weights,
    };
    let mut rows = Vec::new();
    for (index, planned) in plan.cases[0].policies.iter().enumerate() {
        let handicap = handicaps[index % handicaps.len()];
        let works = || cases.iter().map(|works| &works[index]);
        rows.push(Standing {
            label: planned.variant.label.clone(),
            name: planned.variant.name(),
            rule: planned.rule.clone(),
            slip: handicap.slip,
            opening: handicap.opening,
            states_weights: planned.states_weights,
            games: works().map(games).sum(),
            wins: works().map(wins).sum(),
            sampled: starts.mean(|&case| sampled(&cases[case][index])),
            exact: starts.mean(|&case| exact(&cases[case][index])),
            ceiling: starts.mean(|&case| ceiling(plan, checkpoint, case, handicap)),
        });
    }
    rows
}

fn games(work: &PolicyWork) -> u64 {
    work.played.iter().map(|row| row.tally.games()).sum()
}

fn wins(work: &PolicyWork) -> u64 {
    work.played.iter().map(|row| row.tally.wins()).sum()
}

fn sampled(work: &PolicyWork) -> Option<f64> {
    (games(work) > 0).then(|| wins(work) as f64 / games(work) as f64)
}

fn exact(work: &PolicyWork) -> Option<f64> {
    Some(work.exact.known()?.win())
}

/// Where no move is left to chance, one win shows that the best policy always wins.
fn ceiling(plan: &Plan, checkpoint: &Checkpoint, case: usize, handicap: Handicap) -> Option<f64> {
    let run = &checkpoint.run;
    let found = run.ceilings.get(&checkpoint.key_of_problem(case));
    if let Some(own) = found
        .into_iter()
        .flatten()
        .find(|one| one.handicap == handicap)
    {
        return Some(own.win_rate);
    }
    if plan.cases[case].is_known_to_be_hopeless() {
        return Some(0.0);
    }
    let shows_a_win = |work: &PolicyWork| wins(work) > 0 || exact(work) > Some(0.0);
    (handicap == Handicap::default() && run.cases[case].iter().any(shows_a_win)).then_some(1.0)
}
