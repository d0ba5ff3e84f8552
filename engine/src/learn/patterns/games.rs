//! The games of one round, and what their positions should have been worth.
//!
//! A game that leaves n pegs is worth 1 / n², and one that misses a goal counts a peg more. Going
//! backwards, a position's target is a mix of the next one's target and its value in the tables, as
//! in TD(λ). A move made at random cannot lower it below the value of the best move.
//!
//! Time goes where there is most to learn: a game that looks won is often broken off, and one that
//! ended worse than it looked is often played again from the same opening.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use super::tables::{PatternTables, Places};
use crate::game::{Hole, Position};
use crate::policy::{Dice, Seed};

/// A sum counts in these parts of a logit.
pub const PARTS: f32 = 32.0;
/// A sum further from 0 has the same value as this one.
const HIGHEST_SUM: i32 = 512;
/// The λ of TD(λ).
const TRACE: f32 = 0.65;
/// One move in so many is made at random.
const EXPLORE_ONE_IN: usize = 40;
/// Above this value a game looks won, and is broken off after one move in so many.
const SURE: f32 = 0.97;
const BREAK_ONE_IN: usize = 5;
/// One game in so many is played out all the same, or a flaw late in a long line would go unseen.
const PLAY_OUT_ONE_IN: u64 = 5;
/// A game that looked so many times better than it ended is played again with this chance.
const DISAPPOINTMENT: f32 = 1.1;
const RETRY_CHANCE: f64 = 0.7;

static LOGISTIC: LazyLock<Vec<f32>> = LazyLock::new(|| {
    // Unlike the standard library's, this exponential is the same on every machine.
    let logistic = |sum: i32| 1.0 / (1.0 + libm::expf(-sum as f32 / PARTS));
    (-HIGHEST_SUM..=HIGHEST_SUM).map(logistic).collect()
});

/// What a position with this `sum` of entries is worth, from 0 to 1.
#[inline(always)]
pub fn value(sum: i32) -> f32 {
    LOGISTIC[(sum.clamp(-HIGHEST_SUM, HIGHEST_SUM) + HIGHEST_SUM) as usize]
}

/// Where games begin and should end.
pub struct Course {
    pub goal: Option<Hole>,
    pub starts: Vec<Position>,
    pub opening: RangeInclusive<usize>,
    pub seed: Seed,
}

pub struct Example {
    pub position: Position,
    pub target: f32,
}

/// What some games have to teach.
pub struct Lessons {
    pub by_stage: Vec<Vec<Example>>,
    /// The positions from which to play again.
    pub retries: Vec<Position>,
}

struct Game {
    dice: Dice,
    position: Position,
    /// The pegs of `position`.
    pegs: usize,
    steps: Vec<Step>,
    may_break_off: bool,
    ending: Option<Ending>,
}

struct Step {
    from: Position,
    /// The value of the position that the move led to.
    value: f32,
    /// The highest value that any move led to.
    best_value: f32,
}

#[derive(Clone, Copy)]
enum Ending {
    NoMove,
    BrokenOff { value: f32 },
}

#[derive(Clone, Copy)]
struct Child {
    line: usize,
    sum: i32,
}

impl Course {
    /// Plays the games with these `indices`. The first begin from `retries`, and the others afresh.
    pub fn play(
        &self,
        tables: &PatternTables,
        indices: Range<u64>,
        retries: &[Position],
    ) -> Lessons {
        let mut retries = retries.iter().copied();
        let begin = |index| self.begin(tables, index, retries.next());
        let mut games: Vec<Game> = indices.map(begin).collect();
        let mut places = Places::default();
        let mut children = Vec::new();
        // Level by level, so that one stage's table stays in the cache.
        for pegs in (0..=tables.layout.board.size()).rev() {
            for game in &mut games {
                if game.pegs == pegs && game.ending.is_none() {
                    children.clear();
                    let note = |line, sum| children.push(Child { line, sum });
                    tables.each_child(game.position, &mut places, note);
                    game.make_move(tables, &children);
                }
            }
        }
        let mut lessons = Lessons {
            by_stage: (0..tables.layout.stages).map(|_| Vec::new()).collect(),
            retries: Vec::new(),
        };
        for game in games {
            self.review(tables, game, &mut lessons);
        }
        lessons
    }

    fn begin(&self, tables: &PatternTables, index: u64, retry: Option<Position>) -> Game {
        let mut dice = self.seed.dice(index);
        let position = retry.unwrap_or_else(|| self.play_opening(tables, &mut dice));
        Game {
            dice,
            position,
            pegs: position.pegs(),
            steps: Vec::with_capacity(position.pegs()),
            may_break_off: !index.is_multiple_of(PLAY_OUT_ONE_IN),
            ending: None,
        }
    }

    fn play_opening(&self, tables: &PatternTables, dice: &mut Dice) -> Position {
        let lines = tables.layout.board.lines();
        let mut position = self.starts[dice.below(self.starts.len())];
        let length = self.opening.start() + dice.below(self.opening.clone().count());
        for _ in 0..length {
            let choice = dice.below(lines.count_legal(position));
            match lines.legal(position).nth(choice) {
                Some(jump) => position = lines.after_jump(jump, position),
                None => break,
            }
        }
        position
    }

    fn review(&self, tables: &PatternTables, mut game: Game, lessons: &mut Lessons) {
        let mut teach = |position, pegs, target| {
            lessons.by_stage[tables.layout.stage(pegs)].push(Example { position, target });
        };
        let mut target = if let Some(Ending::BrokenOff { value }) = game.ending {
            value
        } else {
            let reward = self.reward(game.position);
            teach(game.position, game.pegs, reward);
            if let Some(first) = game.steps.first()
                && first.value > DISAPPOINTMENT * reward
                && game.dice.fraction() < RETRY_CHANCE
            {
                lessons.retries.push(first.from);
            }
            reward
        };
        for (step, pegs) in game.steps.iter().rev().zip(game.pegs + 1..) {
            target = (1.0 - TRACE) * step.value + TRACE * target;
            if step.value < step.best_value {
                target = target.max(step.best_value);
            }
            teach(step.from, pegs, target);
        }
    }

    fn reward(&self, end: Position) -> f32 {
        let misses_goal = self.goal.is_some_and(|goal| end != Position::only(goal));
        let pegs = end.pegs() + usize::from(misses_goal);
        1.0 / (pegs * pegs).max(1) as f32
    }
}

impl Game {
    #[inline(always)]
    fn make_move(&mut self, tables: &PatternTables, children: &[Child]) {
        let Some(&best) = children.iter().max_by_key(|child| child.sum) else {
            self.ending = Some(Ending::NoMove);
            return;
        };
        let chosen = if self.dice.below(EXPLORE_ONE_IN) == 0 {
            children[self.dice.below(children.len())]
        } else {
            best
        };
        let step = Step {
            from: self.position,
            value: value(chosen.sum),
            best_value: value(best.sum),
        };
        if self.may_break_off && step.value > SURE && self.dice.below(BREAK_ONE_IN) == 0 {
            self.ending = Some(Ending::BrokenOff { value: step.value });
        }
        self.steps.push(step);
        self.position = tables
            .layout
            .board
            .lines()
            .after(chosen.line, self.position);
        self.pegs -= 1;
    }
}
