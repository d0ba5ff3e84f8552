//! Rounds of playing and learning, and the state that a later run can go on from.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;

use super::games::{Course, Example, Lessons, PARTS, value};
use super::shapes;
use super::tables::{Layout, PatternTables, Places};
use crate::error::{Error, Result};
use crate::game::{Board, Hole, Position};
use crate::limits::{Limits, Reserved};
use crate::policy::Seed;

const LONGEST_ROUND: u64 = 1000;
/// The games that one thread plays side by side.
const GAMES_PER_TASK: usize = 125;
/// AdaGrad's rate, in logits. Over the second half of the games it falls to a share of that.
const RATE: f32 = 0.07;
const LAST_SHARE_OF_RATE: f32 = 0.1;
/// What an entry's squared errors begin at, so that a small first error makes a small step.
const FIRST_SQUARES: f32 = 0.1;
/// A value that is within this share of its target is left alone.
const NEAR_ENOUGH: f32 = 0.01;

pub struct PatternLearner {
    course: Course,
    total_games: u64,
    played: u64,
    /// The positions from which the next round plays again.
    retries: Vec<Position>,
    /// The games are played with these, so a saved model loses nothing to rounding.
    tables: PatternTables,
    /// One for each of their entries.
    weights: Vec<Weight>,
    _memory: Reserved,
}

#[derive(Clone, Copy)]
struct Weight {
    /// The entry, with its fraction.
    exact: f32,
    /// The sum of the squares of the errors that it has had a part in.
    squares: f32,
}

impl Weight {
    fn entry(self) -> i8 {
        self.exact as i8
    }
}

impl PatternLearner {
    /// One that is to play `total_games`, each from one of the `starts` after a random `opening`.
    pub fn new(
        board: &Board,
        goal: Option<Hole>,
        starts: &[Position],
        opening: RangeInclusive<usize>,
        total_games: u64,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Self> {
        if starts.is_empty() {
            return Err(Error::input("a learner needs a start to play from"));
        }
        let layout = shapes::choose(board, goal, starts);
        let entries = layout.stages * layout.table_length();
        // There is room for a copy of each to be saved.
        let table_bytes = 2 * entries * (size_of::<Weight>() + size_of::<i8>());
        let round_bytes = 2 * LONGEST_ROUND as usize * board.size() * size_of::<Example>();
        let memory = limits.reserve(table_bytes + round_bytes)?;
        let untrained = Weight {
            exact: 0.0,
            squares: FIRST_SQUARES,
        };
        Ok(Self {
            course: Course {
                goal,
                starts: starts.to_vec(),
                opening,
                seed,
            },
            total_games,
            played: 0,
            retries: Vec::new(),
            tables: PatternTables {
                layout: Arc::new(layout),
                entries: vec![0; entries],
            },
            weights: vec![untrained; entries],
            _memory: memory,
        })
    }

    pub fn played(&self) -> u64 {
        self.played
    }

    /// A copy of what it has learned so far.
    pub fn tables(&self) -> PatternTables {
        self.tables.clone()
    }

    /// Plays the rounds that end within so many `games` from the very first. It stops only between
    /// rounds, and can then go on.
    pub fn learn_until(&mut self, games: u64, limits: &Limits) -> Result<()> {
        // Within the pool, the thread that hands out the work takes part in it.
        rayon::scope(|_| {
            while self.played < self.total_games && self.end_of_round() <= games {
                limits.progress.check_running()?;
                let length = self.end_of_round() - self.played;
                let lessons = self.play_round(length as usize);
                self.learn(&lessons);
                self.played += length;
                limits.progress.advance(length);
            }
            Ok(())
        })
    }

    /// Rounds grow by powers of ten, so that one ends at each of the milestones 1, 2, 5, 10, …
    fn end_of_round(&self) -> u64 {
        let zeros = (self.played / 10).max(1).ilog10();
        let length = 10u64.pow(zeros).min(LONGEST_ROUND);
        self.played.saturating_add(length).min(self.total_games)
    }

    fn play_round(&self, length: usize) -> Vec<Lessons> {
        let play_task = |task: usize| {
            let first = task * GAMES_PER_TASK;
            let end = length.min(first + GAMES_PER_TASK);
            let indices = self.played + first as u64..self.played + end as u64;
            let retries = self.retries.get(first..).unwrap_or_default();
            self.course.play(&self.tables, indices, retries)
        };
        let tasks = 0..length.div_ceil(GAMES_PER_TASK);
        tasks.into_par_iter().map(play_task).collect()
    }

    fn learn(&mut self, lessons: &[Lessons]) {
        let left = 1.0 - self.played as f32 / self.total_games as f32;
        let share = LAST_SHARE_OF_RATE + (1.0 - LAST_SHARE_OF_RATE) * (2.0 * left).min(1.0);
        let rate = RATE * PARTS * share;
        let layout = &*self.tables.layout;
        let entries = self.tables.entries.par_chunks_mut(layout.table_length());
        let weights = self.weights.par_chunks_mut(layout.table_length());
        let stages = entries.zip(weights).enumerate();
        stages.for_each(|(stage, (entries, weights))| {
            for lesson in lessons {
                fit(layout, &lesson.by_stage[stage], rate, entries, weights);
            }
        });
        self.retries.clear();
        for lesson in lessons {
            self.retries.extend(&lesson.retries);
        }
    }

    /// All that has changed since it was made: the games played, the weights and the retries.
    pub fn to_bytes(&self) -> Vec<u8> {
        let lists = size_of_val(&self.weights[..]) + size_of_val(&self.retries[..]);
        let mut bytes = Vec::with_capacity(size_of::<u64>() + lists);
        bytes.extend(self.played.to_le_bytes());
        for weight in &self.weights {
            bytes.extend(weight.exact.to_le_bytes());
            bytes.extend(weight.squares.to_le_bytes());
        }
        for retry in &self.retries {
            bytes.extend(retry.bits().to_le_bytes());
        }
        bytes
    }

    /// Goes on from the `bytes` of a learner that was made as this one was.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        self.try_restore(bytes).ok_or_else(|| {
            Error::input("the stored tables of patterns are damaged, or are another training's")
                .help("begin the training afresh")
        })
    }

    fn try_restore(&mut self, bytes: &[u8]) -> Option<()> {
        let (&played, rest) = bytes.split_first_chunk()?;
        let (weights, retries) = rest.split_at_checked(size_of_val(&self.weights[..]))?;
        let played = u64::from_le_bytes(played);
        let (numbers, _) = weights.as_chunks();
        let weights = numbers.chunks_exact(2).map(|pair| Weight {
            exact: f32::from_le_bytes(pair[0]),
            squares: f32::from_le_bytes(pair[1]),
        });
        let (retries, []) = retries.as_chunks() else {
            return None;
        };
        let position = |&bytes| Position::from_bits(u128::from_le_bytes(bytes));
        let retries: Vec<Position> = retries.iter().map(position).collect();

        let full = self.tables.layout.board.full();
        let is_sound = |weight: Weight| weight.exact.is_finite() && weight.squares >= FIRST_SQUARES;
        let fits = played <= self.total_games
            && weights.clone().all(is_sound)
            && retries.iter().all(|retry| retry.without(full).is_empty());
        if !fits {
            return None;
        }
        self.played = played;
        self.retries = retries;
        for (place, weight) in weights.enumerate() {
            self.weights[place] = weight;
            self.tables.entries[place] = weight.entry();
        }
        Some(())
    }
}

/// A step of AdaGrad on the log loss, for each of the `examples` of one stage.
fn fit(
    layout: &Layout,
    examples: &[Example],
    rate: f32,
    entries: &mut [i8],
    weights: &mut [Weight],
) {
    let mut places = Places::default();
    for example in examples {
        let places = places.of(example.position, layout);
        let entry = |&place: &u32| i32::from(entries[place as usize]);
        let value = value(places.iter().map(entry).sum());
        let error = example.target - value;
        if error.abs() < NEAR_ENOUGH * (example.target + value).min(1.0) {
            continue;
        }
        for place in places.iter().map(|&place| place as usize) {
            let weight = &mut weights[place];
            weight.squares += error * error;
            weight.exact += rate * error / weight.squares.sqrt();
            entries[place] = weight.entry();
        }
    }
}
