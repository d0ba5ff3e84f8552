//! What a learner has learned, as a policy.

use rustc_hash::FxHashMap;

use super::LearnerKind;
use super::net::{Net, Pass};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Board, Hole, Position, Symmetry};
use crate::policy::{Policy, Turn, each_turn, weigh_highest};

/// Plays the move that leads to the position of highest learned value.
pub struct Model {
    pub(super) view: View,
    pub(super) learned: Learned,
}

pub enum Learned {
    Network(Net),
    Table(FxHashMap<Position, f32>),
    /// A weight for each hole.
    Genetic(Vec<f32>),
}

/// How a network or a table sees positions: those that a symmetry of the board and the goal joins
/// are one.
#[derive(Clone)]
pub struct View {
    pub board: Board,
    pub goal: Option<Hole>,
    pub cpu: Cpu,
    symmetries: Vec<Symmetry>,
}

impl View {
    pub fn new(board: &Board, goal: Option<Hole>) -> Result<Self> {
        let mut view = Self {
            board: board.clone(),
            goal,
            cpu: Cpu::chosen()?,
            symmetries: Vec::new(),
        };
        view.symmetries = board.symmetries()[1..]
            .iter()
            .filter(|symmetry| view.has(symmetry))
            .cloned()
            .collect();
        Ok(view)
    }

    fn has(&self, symmetry: &Symmetry) -> bool {
        self.goal.is_none_or(|goal| symmetry.of_hole(goal) == goal)
    }

    #[inline(always)]
    pub fn of(&self, position: Position) -> Position {
        self.symmetries
            .iter()
            .map(|symmetry| symmetry.of(position))
            .fold(position, Ord::min)
    }
}

pub fn weigh_holes(weights: &[f32], position: Position) -> f32 {
    position.holes().map(|hole| weights[hole.index()]).sum()
}

impl Model {
    pub fn kind(&self) -> LearnerKind {
        match self.learned {
            Learned::Network(_) => LearnerKind::Network,
            Learned::Table(_) => LearnerKind::Table,
            Learned::Genetic(_) => LearnerKind::Genetic,
        }
    }

    fn value(&self, position: Position, pass: &mut Pass) -> f32 {
        match &self.learned {
            Learned::Network(net) => self.view.cpu.run(
                #[inline(always)]
                || net.forward(self.view.of(position), pass),
            ),
            Learned::Table(values) => values.get(&self.view.of(position)).copied().unwrap_or(0.0),
            Learned::Genetic(weights) => weigh_holes(weights, position),
        }
    }
}

impl Policy for Model {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.weigh_all(std::slice::from_ref(turn), weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        let mut pass = Pass::default();
        for (turn, weights) in each_turn(turns, weights) {
            weigh_highest(
                turn.children()
                    .map(|child| self.value(child, &mut pass).into()),
                weights,
            );
        }
        Ok(())
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.kind() != LearnerKind::Genetic && self.view.has(symmetry)
    }
}
