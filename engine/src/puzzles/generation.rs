//! The candidates of one size, by grade.

use super::grade::{GRADES, grade_of};
use crate::error::Result;
use crate::game::Position;
use crate::limits::{Charged, Limits};

/// A grade that has room tries so many positions at once: enough for the threads, and few enough
/// that a size which is too large is found out soon.
const LEAST_BATCH: usize = 4;
const MOST_BATCH: usize = 32;

/// Positions that are yet to be measured, by the grade of the one that they lead to.
pub type Offspring = [Charged<Vec<Position>>; GRADES];

/// A position that can be won, as its least image.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub position: Position,
    /// That random play wins.
    pub chance: f64,
}

#[derive(Default)]
pub struct Generation {
    /// From the easiest grade, each in a random order.
    pub by_grade: [Charged<Vec<Candidate>>; GRADES],
    /// The easiest that were met, from which easy ones are bred.
    pub easiest: Vec<Candidate>,
    /// Whether there may be others.
    pub is_partial: bool,
}

impl Generation {
    pub fn count(&self) -> usize {
        self.by_grade.iter().map(|grade| grade.len()).sum()
    }

    /// How many more the grade with this index has room for.
    pub fn room(&self, index: usize, width: usize) -> usize {
        width - self.by_grade[index].len()
    }

    pub fn add(&mut self, candidate: Candidate, width: usize, limits: &Limits) -> Result<()> {
        let grade = &mut self.by_grade[grade_of(candidate.chance) - 1];
        if grade.len() < width {
            grade.make_room(1, limits)?;
            grade.push(candidate);
        } else {
            self.is_partial = true;
        }
        Ok(())
    }

    /// Takes from the `untried` offspring of each grade that has room, or that is just below one
    /// with room and no offspring left.
    pub fn next_batch(&self, untried: &mut Offspring, width: usize) -> Vec<Position> {
        let mut batch = Vec::new();
        for index in 0..GRADES {
            let mut room = self.room(index, width);
            if untried
                .get(index + 1)
                .is_some_and(|harder| harder.is_empty())
            {
                room += self.room(index + 1, width);
            }
            if room > 0 {
                let wanted = room.clamp(LEAST_BATCH, MOST_BATCH);
                let kept = untried[index].len().saturating_sub(wanted);
                batch.extend(untried[index].drain(kept..));
            }
        }
        batch
    }
}
