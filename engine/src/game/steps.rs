//! Distances that need no geometry: the fewest steps from neighbour to neighbour.

use super::{Hole, Position};

/// The steps between every two holes of a board.
#[derive(Debug)]
pub struct Steps {
    rows: Vec<Vec<u8>>,
}

impl Steps {
    pub fn new(neighbours: &[Position]) -> Self {
        let holes = (0..neighbours.len()).map(Hole::at);
        Self {
            rows: holes.map(|hole| steps_from(hole, neighbours)).collect(),
        }
    }

    /// The number of holes.
    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// If no steps lead from one to the other, the number of holes, which is more than any way takes.
    pub fn between(&self, one: Hole, other: Hole) -> usize {
        self.rows[one.index()][other.index()].into()
    }
}

fn steps_from(origin: Hole, neighbours: &[Position]) -> Vec<u8> {
    let mut row = vec![neighbours.len() as u8; neighbours.len()];
    let mut front = Position::only(origin);
    let mut reached = front;
    let mut steps = 0;
    while !front.is_empty() {
        let mut next = Position::EMPTY;
        for hole in front.holes() {
            row[hole.index()] = steps;
            next = next.union(neighbours[hole.index()]);
        }
        front = next.without(reached);
        reached = reached.union(front);
        steps += 1;
    }
    row
}
