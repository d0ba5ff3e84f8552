//! The rotations and reflections that map a board onto itself, found from its shape.

use super::lattice::{Cell, Lattice, moved};
use super::{ByteMap, Hole, Position};

/// A rotation or reflection of a board.
#[derive(Clone, Debug)]
pub struct Symmetry {
    holes: Vec<Hole>,
    positions: ByteMap<u64>,
}

impl Symmetry {
    /// The symmetries of `cells`, which are in reading order. The identity is first.
    pub(super) fn all(lattice: Lattice, cells: &[Cell]) -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        for holes in lattice
            .motions()
            .into_iter()
            .filter_map(|motion| permutation(motion, cells))
        {
            if found.iter().all(|known| known.holes != holes) {
                let positions = ByteMap::new(holes.len(), |hole| holes[hole].bit());
                found.push(Self { holes, positions });
            }
        }
        found
    }

    /// Where `hole` goes.
    pub fn of_hole(&self, hole: Hole) -> Hole {
        self.holes[hole.index()]
    }

    /// Where the pegs of `position` go.
    #[inline(always)]
    pub fn of(&self, position: Position) -> Position {
        Position(self.positions.get(position.0))
    }

    /// Whether `position` looks the same afterwards.
    pub fn keeps(&self, position: Position) -> bool {
        self.of(position) == position
    }
}

fn permutation(motion: [Cell; 2], cells: &[Cell]) -> Option<Vec<Hole>> {
    let image: Vec<Cell> = cells.iter().map(|&cell| moved(motion, cell)).collect();
    let (first, &(row, column)) = (cells.first()?, image.iter().min()?);
    let hole =
        |cell: &Cell| cells.binary_search(&(cell.0 - row + first.0, cell.1 - column + first.1));
    image
        .iter()
        .map(|cell| hole(cell).ok().map(Hole::at))
        .collect()
}
