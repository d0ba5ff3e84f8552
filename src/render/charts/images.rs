//! Problems that are mirror images, and how many starts each played one stands for.
//!
//! `distinct` joins starts by the symmetries that all the policies have. No table says which those
//! were, and `plot` must not need the policies. But such a symmetry never takes one played problem to
//! another, and so the others can be ruled out.

use std::collections::{HashMap, HashSet};

use peglab_engine::game::{Board, Position, ProblemKey, Symmetry};

/// What a symmetry moves of a problem.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    vacancies: Position,
    goal: Option<Position>,
}

impl Shape {
    /// There is none if an edited table names holes that the board lacks.
    pub fn of(board: &Board, problem: &ProblemKey) -> Option<Self> {
        let goal = match problem.goal.as_str() {
            "any" => None,
            hole => Some(board.hole_set(hole).ok()?),
        };
        let vacancies = board.hole_set(&problem.start).ok()?;
        Some(Self { vacancies, goal })
    }

    pub fn under(self, symmetry: &Symmetry) -> Self {
        Self {
            vacancies: symmetry.of(self.vacancies),
            goal: self.goal.map(|goal| symmetry.of(goal)),
        }
    }
}

/// One for each of the `played` problems of a board, given all that `distinct` asked for. There are
/// none if it is in doubt which of them stands for some start.
pub fn weights(
    board: &Board,
    played: &[ProblemKey],
    joinable: &[ProblemKey],
) -> Option<Vec<usize>> {
    let own = joinable
        .iter()
        .filter(|problem| problem.board == board.name());
    let asked: HashSet<Shape> = own
        .filter_map(|problem| Shape::of(board, problem))
        .collect();
    let mut row_of = HashMap::new();
    for (row, problem) in played.iter().enumerate() {
        let shape = Shape::of(board, problem).filter(|shape| asked.contains(shape));
        row_of.extend(shape.map(|shape| (shape, row)));
    }
    let row_of_image = |shape: &Shape, symmetry: &Symmetry| row_of.get(&shape.under(symmetry));
    let mut symmetries = board.symmetries().to_vec();
    symmetries.retain(|symmetry| {
        let mut rows = row_of.iter();
        rows.all(|(shape, row)| row_of_image(shape, symmetry).is_none_or(|other| other == row))
    });

    let mut weights = vec![1; played.len()];
    for shape in asked.iter().filter(|shape| !row_of.contains_key(shape)) {
        let mut rows = symmetries
            .iter()
            .filter_map(|symmetry| row_of_image(shape, symmetry));
        if let Some(row) = rows.next() {
            if rows.any(|other| other != row) {
                return None;
            }
            weights[*row] += 1;
        }
    }
    Some(weights)
}
