//! The `table` learner: temporal-difference learning with a value for each position.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Environment, Learned, Learner};
use crate::error::Result;
use crate::game::Position;
use crate::limits::Reserved;

/// Entries for which memory is reserved at a time, and the most bytes that one takes with its copy.
const GROWTH: (usize, usize) = (1024, 96);

/// A position that it has never met is worth 0.
#[derive(Default)]
pub struct ValueTable {
    values: FxHashMap<Position, f32>,
    memory: Vec<Reserved>,
}

impl Learner for ValueTable {
    fn learn_from(&mut self, environment: &Environment<'_>, games: Range<u64>) -> Result<()> {
        for game in games {
            let value = |child| {
                self.values
                    .get(&environment.view.of(child))
                    .copied()
                    .unwrap_or(0.0)
            };
            let episode = environment.play(game, environment.settings.explore, value);
            // Going backwards carries the news of the end to the start in one game.
            let mut next = episode.reward;
            for visit in episode.visits.iter().rev() {
                let target = visit.best_child.map_or(next, |best| best.max(next));
                let value = self
                    .values
                    .entry(environment.view.of(visit.position))
                    .or_insert(target);
                *value += environment.settings.step as f32 * (target - *value);
                next = *value;
            }
            if self.values.len() > self.memory.len() * GROWTH.0 {
                self.memory
                    .push(environment.limits.reserve(GROWTH.0 * GROWTH.1)?);
            }
            environment.report(1)?;
        }
        Ok(())
    }

    fn learned(&self) -> Learned {
        Learned::Table(self.values.clone())
    }
}
