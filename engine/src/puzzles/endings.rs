//! Every position that can be won, up to some number of pegs.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::game::{Group, Lines, Position, Problem};
use crate::limits::{Charged, Limits};

/// The chance that random play wins, by least image.
pub type Level = Charged<FxHashMap<Position, f64>>;

pub struct Endings<'a> {
    pub lines: &'a Lines,
    /// The symmetries that keep the goal.
    pub group: Group,
    /// From one peg up.
    levels: Vec<Level>,
}

impl<'a> Endings<'a> {
    /// The wins of `problem`.
    pub fn new(problem: &'a Problem) -> Self {
        let board = problem.board();
        let group = board.group().subgroup(|one| problem.goal_has(one));
        let mut wins = Level::default();
        for hole in problem.goal_holes().holes() {
            wins.insert(group.least_image(Position::only(hole)), 1.0);
        }
        Self {
            lines: board.lines(),
            group,
            levels: vec![wins],
        }
    }

    /// Those of its largest positions.
    pub fn pegs(&self) -> usize {
        self.levels.len()
    }

    pub fn level(&self, pegs: usize) -> &Level {
        &self.levels[pegs - 1]
    }

    /// The chance that random play wins from a `position` of so many `pegs`.
    pub fn chance(&self, position: Position, pegs: usize) -> f64 {
        let least = self.group.least_image(position);
        self.level(pegs).get(&least).copied().unwrap_or(0.0)
    }

    /// The least images of the positions from which one move leads to `position`.
    pub fn before(&self, position: Position) -> impl Iterator<Item = Position> {
        let jumps = position.holes().flat_map(|to| self.lines.jumps_from(to));
        jumps
            .filter(move |back| !position.has_peg(back.over) && !position.has_peg(back.to))
            .map(move |&back| self.group.least_image(position.after(back)))
    }

    /// Adds the levels up to so many `pegs`, as long as each has at `most` so many positions.
    pub fn grow(&mut self, pegs: usize, most: usize, limits: &Limits) -> Result<()> {
        while self.pegs() < pegs
            && let Some(level) = self.next_level(most, limits)?
        {
            self.levels.push(level);
        }
        Ok(())
    }

    fn next_level(&self, most: usize, limits: &Limits) -> Result<Option<Level>> {
        let mut level = Level::default();
        for &position in self.level(self.pegs()).keys() {
            limits.progress.check_running()?;
            for earlier in self.before(position) {
                level.make_room(1, limits)?;
                level.insert(earlier, 0.0);
            }
            if level.len() > most {
                return Ok(None);
            }
        }
        for (&position, chance) in level.iter_mut() {
            limits.progress.check_running()?;
            for jump in self.lines.legal(position) {
                *chance += self.chance(self.lines.after_jump(jump, position), self.pegs());
            }
            *chance /= self.lines.count_legal(position) as f64;
        }
        Ok(Some(level))
    }
}
