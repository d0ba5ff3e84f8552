//! The rotations and reflections that map a board onto itself, found from its shape.

use super::lattice::{Cell, Lattice, Transform, hole_at};
use super::{ByteMap, Hole, Jump, Position};

/// A rotation or reflection of a board, or another way to renumber its holes that keeps its rules.
#[derive(Clone, Debug)]
pub struct Symmetry {
    /// The image of each hole.
    holes: Vec<Hole>,
    /// The same map, for all the pegs of a position at once.
    positions: ByteMap<u128>,
}

impl Symmetry {
    /// `holes` has the image of each hole.
    pub(super) fn new(holes: Vec<Hole>) -> Self {
        let positions = ByteMap::new(holes.len(), |index| holes[index].bit());
        Self { holes, positions }
    }

    /// The symmetries of `cells`, which are in reading order. The identity is first.
    pub(super) fn all(lattice: Lattice, cells: &[Cell]) -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        for isometry in lattice.isometries() {
            let Some(holes) = permutation(isometry, cells) else {
                continue;
            };
            // On a board that is one row, two isometries can move the holes alike.
            if found.iter().all(|known| known.holes != holes) {
                found.push(Self::new(holes));
            }
        }
        found
    }

    /// The image of each hole, which tells one symmetry from another.
    pub(super) fn images(&self) -> &[Hole] {
        &self.holes
    }

    /// Where `hole` goes.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (board, _) = peglab::Board::from_drawing("row", "square", "oo.")?;
    /// let mirror = &board.symmetries()[1];
    /// assert_eq!(mirror.of_hole(board.hole("1")?).number(), 3);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn of_hole(&self, hole: Hole) -> Hole {
        self.holes[hole.index()]
    }

    /// Where the three holes of `jump` go.
    pub(crate) fn of_jump(&self, jump: Jump) -> Jump {
        Jump {
            from: self.of_hole(jump.from),
            over: self.of_hole(jump.over),
            to: self.of_hole(jump.to),
            ..jump
        }
    }

    /// Where the pegs of `position` go.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (board, position) = peglab::Board::from_drawing("row", "square", "oo.")?;
    /// let mirror = &board.symmetries()[1];
    /// assert_eq!(mirror.of(position).to_string(), "2, 3");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline(always)]
    pub fn of(&self, position: Position) -> Position {
        Position::from_bits(self.positions.get(position.bits()))
    }

    /// Whether `position` looks the same afterwards.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (board, position) = peglab::Board::from_drawing("row", "square", "oo.")?;
    /// let mirror = &board.symmetries()[1];
    /// assert!(!mirror.keeps(position));
    /// assert!(mirror.keeps(board.holes().collect()));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn keeps(&self, position: Position) -> bool {
        self.of(position) == position
    }
}

/// Where `isometry` takes each hole, if the board's image can be slid back onto the board.
fn permutation(isometry: Transform, cells: &[Cell]) -> Option<Vec<Hole>> {
    let image: Vec<Cell> = cells.iter().map(|&cell| isometry.apply(cell)).collect();
    // If the two match at all, their first cells in reading order do.
    let shift = *cells.first()? - *image.iter().min()?;
    image
        .iter()
        .map(|&cell| hole_at(cells, cell + shift))
        .collect()
}
