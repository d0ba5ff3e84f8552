//! What a learner has learned, as a policy.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::LearnerKind;
use super::mlp::{Mlp, Workspace};
use super::patterns::PatternTables;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Board, Group, Hole, Position, Symmetry};
use crate::policy::{Policy, Turn, each_turn, weigh_highest};

/// Plays the move that leads to the position of highest learned value.
pub struct Model {
    pub(super) states: Arc<StateSpace>,
    pub(super) function: ValueFunction,
    pub(super) cpu: Cpu,
}

/// What a position is worth, in the form that each kind of learner has for it.
pub enum ValueFunction {
    Network(Mlp),
    Table(ValueTable),
    /// A weight for each hole.
    Genetic(Vec<f32>),
    Patterns(PatternTables),
}

/// Values by canonical position.
pub type ValueTable = FxHashMap<Position, f32>;

/// The positions of a board, as a network or a table sees them: those that a symmetry of the board
/// and the goal joins are one state.
pub struct StateSpace {
    pub board: Board,
    pub goal: Option<Hole>,
    /// False for a model from elsewhere that sees each position as it is.
    pub joins_images: bool,
    /// The symmetries that keep the goal in place.
    group: Group,
}

impl StateSpace {
    pub fn new(board: &Board, goal: Option<Hole>) -> Self {
        Self {
            board: board.clone(),
            goal,
            joins_images: true,
            group: board
                .group()
                .subgroup(|symmetry| keeps_goal(symmetry, goal)),
        }
    }

    pub fn without_symmetries(self) -> Self {
        Self {
            joins_images: false,
            group: self.group.subgroup(|_| false),
            ..self
        }
    }

    /// The least image of `position`, which stands for them all.
    #[inline(always)]
    pub fn canonical(&self, position: Position) -> Position {
        self.group.least_image(position)
    }
}

fn keeps_goal(symmetry: &Symmetry, goal: Option<Hole>) -> bool {
    goal.is_none_or(|goal| symmetry.of_hole(goal) == goal)
}

/// A position that the table has never met is worth 0.
pub fn table_value(table: &ValueTable, canonical: Position) -> f32 {
    table.get(&canonical).copied().unwrap_or(0.0)
}

/// The sum of the weights of the holes that hold a peg.
pub fn linear_value(weights: &[f32], position: Position) -> f32 {
    position.holes().map(|hole| weights[hole.index()]).sum()
}

impl Model {
    pub fn kind(&self) -> LearnerKind {
        match self.function {
            ValueFunction::Network(_) => LearnerKind::Network,
            ValueFunction::Table(_) => LearnerKind::Table,
            ValueFunction::Genetic(_) => LearnerKind::Genetic,
            ValueFunction::Patterns(_) => LearnerKind::Patterns,
        }
    }

    fn value(&self, position: Position, workspace: &mut Workspace) -> f32 {
        match &self.function {
            ValueFunction::Network(mlp) => self.cpu.run(
                #[inline(always)]
                || mlp.forward(self.states.canonical(position), workspace),
            ),
            ValueFunction::Table(table) => table_value(table, self.states.canonical(position)),
            ValueFunction::Genetic(weights) => linear_value(weights, position),
            ValueFunction::Patterns(tables) => tables.sum(position) as f32,
        }
    }
}

impl Policy for Model {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.weigh_all(std::slice::from_ref(turn), weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        if let ValueFunction::Patterns(tables) = &self.function {
            // The same weights, but the patterns are found once for all the moves.
            tables.weigh_all(turns, weights);
            return Ok(());
        }
        let mut workspace = Workspace::default();
        for (turn, weights) in each_turn(turns, weights) {
            let value_of = |child| f64::from(self.value(child, &mut workspace));
            weigh_highest(turn.children().map(value_of), weights);
        }
        Ok(())
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        if let ValueFunction::Patterns(tables) = &self.function {
            return tables.layout.has_symmetry(symmetry);
        }
        // Nothing makes evolution give a hole and its image the same weight.
        self.kind() != LearnerKind::Genetic
            && self.states.joins_images
            && keeps_goal(symmetry, self.states.goal)
    }
}
