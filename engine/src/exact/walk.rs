//! What a level walk is set up with, and its first level.

use super::layout::Layout;
use super::level::{Block, Level, Mass, Page};
use super::sums::SpareSums;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Jump, Position, Problem, Symmetry};
use crate::limits::Limits;

/// What all the steps from the start of a problem have in common. The caller keeps the levels.
pub struct Walk<'a, T> {
    pub problem: &'a Problem,
    pub layout: Layout,
    pub limits: &'a Limits,
    pub cpu: Cpu,
    pub spare_sums: SpareSums<T>,
}

impl<'a, T: Mass> Walk<'a, T> {
    /// A walk that joins positions under the symmetries that keep the start and that `allow` accepts.
    pub fn new(
        problem: &'a Problem,
        limits: &'a Limits,
        allow: impl Fn(&Symmetry) -> bool,
    ) -> Result<Self> {
        let layout = Layout::new(problem.board(), problem.start(), allow);
        Self::with_layout(problem, layout, limits)
    }

    pub fn with_layout(problem: &'a Problem, layout: Layout, limits: &'a Limits) -> Result<Self> {
        Ok(Self {
            problem,
            layout,
            limits,
            cpu: Cpu::chosen()?,
            spare_sums: SpareSums::default(),
        })
    }

    /// Whether the positions that it joins are all as near to the goal.
    pub fn keeps_goal(&self) -> bool {
        let Some(goal) = self.problem.goal().map(Position::only) else {
            return true;
        };
        self.layout.images(goal).all(|image| image == goal)
    }

    /// The level that holds the start alone, with this mass.
    pub fn first_level(&self, mass: T) -> Result<Level<T>> {
        self.first_level_after(None, mass)
    }

    /// The same, with a last move that every symmetry of the walk must keep.
    pub fn first_level_after(&self, last_move: Option<Jump>, mass: T) -> Result<Level<T>> {
        let start = self.layout.canonical(self.problem.start());
        let block = Block::new(start.outer, last_move, 0..1);
        Ok(Level {
            pegs: self.problem.start().pegs(),
            pages: vec![Page::new(&[block], &[start.inner], &[mass], self.limits)?],
        })
    }
}
