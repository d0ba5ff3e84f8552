//! How long exact odds will take, from their first levels.

use super::growth::{self, Growth};
use super::walk::Walk;
use crate::error::{ErrorKind, Result};
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Policy, Schedule};
use crate::system::Instant;

/// One step of a walk, made or foretold.
#[derive(Clone, Copy)]
struct StepCost {
    positions_before: f64,
    positions_after: f64,
    seconds: f64,
}

/// The seconds that the odds of a prepared `policy` would add to a sweep that has the `others`,
/// if it gives up after `most_positions`. The trial goes on until `limits` stop it, and there is no
/// answer if that is before its first step is done.
pub fn seconds_for_odds(
    problem: &Problem,
    policy: &dyn Policy,
    others: &[&dyn Policy],
    most_positions: u64,
    limits: &Limits,
) -> Result<Option<f64>> {
    let moves = problem.start().pegs() - 1;
    let schedule = Schedule::new(problem, policy);
    let mut steps = Vec::new();
    if let Err(error) = time_steps(&schedule, limits, &mut steps) {
        if ![ErrorKind::Interrupted, ErrorKind::OutOfMemory].contains(&error.kind()) {
            return Err(error);
        }
        let Some(&last) = steps.last() else {
            return Ok(None);
        };
        steps.extend(foretell(last, moves - steps.len()));
    }
    let moves_alike = |&other: &&dyn Policy| {
        let other = Schedule::new(problem, other);
        let pairs = schedule.moves().zip(other.moves());
        pairs.take_while(|(own, other)| own == other).count()
    };
    let shared = others.iter().map(moves_alike).max().unwrap_or(0);

    let mut seconds = 0.0;
    let mut positions_left = most_positions as f64;
    let mut growth = Growth::default();
    for (index, step) in steps.iter().enumerate() {
        let pegs = problem.start().pegs() - index;
        if growth.check_play(&schedule, pegs, most_positions).is_err() {
            break;
        }
        growth = growth.then(step.positions_after);
        if index >= shared {
            seconds += step.seconds * (positions_left / step.positions_after.max(1.0)).min(1.0);
        }
        positions_left = (positions_left - step.positions_after).max(0.0);
    }
    Ok(Some(seconds))
}

fn time_steps(schedule: &Schedule<'_>, limits: &Limits, steps: &mut Vec<StepCost>) -> Result<()> {
    let walk = Walk::new(schedule.problem, limits, |symmetry| {
        schedule.has_symmetry(symmetry)
    })?;
    let mut level = walk.first_level_after(schedule.start().last_move, 1.0)?;
    while level.pegs > 1 && !level.is_empty() {
        let began = Instant::now();
        let positions_before = level.len() as f64;
        level = walk.step_by_schedule(level, 0, schedule)?.next;
        steps.push(StepCost {
            positions_before,
            positions_after: level.len() as f64,
            seconds: began.elapsed().as_secs_f64(),
        });
    }
    Ok(())
}

/// The `count` steps that follow `last` and end the game.
fn foretell(last: StepCost, count: usize) -> impl Iterator<Item = StepCost> {
    let factor = last.positions_after / last.positions_before;
    let size = growth::foretell(last.positions_after, factor, count);
    (0..count).map(move |step| StepCost {
        positions_before: size(step),
        positions_after: size(step + 1),
        seconds: last.seconds * size(step) / last.positions_before,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse_policy;

    #[test]
    fn the_early_levels_of_english_play_foretell_all_its_positions() {
        // Levels 10 and 11, and the sum of all later ones, up to symmetry (OEIS A112737).
        let last = StepCost {
            positions_before: 89_927.0,
            positions_after: 229_614.0,
            seconds: 1.0,
        };
        let later: f64 = foretell(last, 20).map(|step| step.positions_after).sum();
        assert!((later / 23_111_386.0 - 1.0).abs() < 0.1, "{later}");
    }

    #[test]
    fn steps_that_another_row_makes_or_that_lie_past_the_limit_cost_nothing() {
        let problem = Problem::parse("triangle", "1", "any").unwrap();
        let random = parse_policy("random", &problem).unwrap();
        let seconds = |others: &[&dyn Policy], most| {
            seconds_for_odds(&problem, &*random, others, most, Limits::none()).unwrap()
        };
        assert!(seconds(&[], u64::MAX) > Some(0.0));
        assert_eq!(seconds(&[&*random], u64::MAX), Some(0.0));
        assert_eq!(seconds(&[], 0), Some(0.0));
    }
}
