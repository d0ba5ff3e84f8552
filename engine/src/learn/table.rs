//! The `table` learner: temporal-difference learning with a value for each position.

use std::ops::Range;

use super::environment::Episode;
use super::model::{ValueTable, table_value};
use super::state::{Reader, Writer};
use super::{Environment, Learner, ValueFunction};
use crate::error::Result;
use crate::limits::Reserved;

const ENTRIES_PER_RESERVATION: usize = 1024;
/// The most that an entry takes, with its copy in a model.
const BYTES_PER_ENTRY: usize = 96;

#[derive(Default)]
pub struct TableLearner {
    table: ValueTable,
    reservations: Vec<Reserved>,
}

impl TableLearner {
    /// Moves the value of each position of a game towards that of its best child.
    fn update(&mut self, environment: &Environment<'_>, episode: &Episode) {
        let step_size = environment.settings.step as f32;
        // Going backwards carries the news of the end to the start in one game.
        let mut next_value = episode.reward;
        for visit in episode.visits.iter().rev() {
            // The child that was played may since have overtaken the one that was best.
            let target = match visit.best_value {
                Some(best_value) => best_value.max(next_value),
                None => next_value,
            };
            let state = environment.states.canonical(visit.position);
            let value = self.table.entry(state).or_insert(target);
            *value += step_size * (target - *value);
            next_value = *value;
        }
    }

    /// One reservation is enough, since a game adds far fewer entries than it covers.
    fn reserve_for_growth(&mut self, environment: &Environment<'_>) -> Result<()> {
        if self.table.len() > self.reservations.len() * ENTRIES_PER_RESERVATION {
            let bytes = ENTRIES_PER_RESERVATION * BYTES_PER_ENTRY;
            self.reservations.push(environment.limits.reserve(bytes)?);
        }
        Ok(())
    }
}

impl Learner for TableLearner {
    fn play_round(&mut self, environment: &Environment<'_>, games: Range<u64>) -> Result<()> {
        for game in games {
            let value_of = |child| table_value(&self.table, environment.states.canonical(child));
            let episode = environment.play(game, environment.settings.explore, value_of);
            self.update(environment, &episode);
            self.reserve_for_growth(environment)?;
        }
        Ok(())
    }

    fn value_function(&self) -> ValueFunction {
        ValueFunction::Table(self.table.clone())
    }

    fn save(&self, state: &mut Writer) {
        state.whole(self.table.len() as u64);
        for (&position, &value) in &self.table {
            state.position(position);
            state.float(value);
        }
    }

    fn restore(&mut self, environment: &Environment<'_>, state: &mut Reader<'_>) -> Result<()> {
        for _ in 0..state.whole()? {
            self.table.insert(state.position()?, state.float()?);
            self.reserve_for_growth(environment)?;
        }
        Ok(())
    }
}
