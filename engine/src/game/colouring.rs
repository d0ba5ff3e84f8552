//! Position class as a person would check it: by colouring the holes, and counting pegs.

use super::lattice::Cell;
use super::{Board, Hole, Jump, Position};
use crate::sorting::SharedSort;

/// Sets of holes whose pegs every jump changes alike, as far as odd and even go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Colouring {
    /// Every line of three holes has one of each colour, so a jump changes all three parities.
    Three([Position; 3]),
    /// Every line has two of these holes or none, so no jump changes their parity.
    Marked(Position),
}

impl Colouring {
    /// A few that between them show that `start` leads to none of `wins`, if position class does.
    pub fn against(board: &Board, start: Position, wins: &[Position]) -> Vec<Self> {
        let mut left = wins.to_vec();
        let mut chosen = Vec::new();
        for mut candidates in [Self::diagonals(board), Self::any_others(board)] {
            // One that is enough by itself comes first.
            candidates
                .order_by_key(|own| left.iter().filter(|&&win| own.allows(start, win)).count());
            for colouring in candidates {
                let before = left.len();
                left.retain(|&win| colouring.allows(start, win));
                if left.len() < before {
                    chosen.push(colouring);
                }
            }
        }
        chosen
    }

    pub fn colours(&self) -> &[Position] {
        match self {
            Self::Three(colours) => colours,
            Self::Marked(holes) => std::slice::from_ref(holes),
        }
    }

    /// For each colour, whether it has an odd number of pegs so many `moves` after `position`.
    pub fn parities(&self, position: Position, moves: usize) -> Vec<bool> {
        let changes = if matches!(self, Self::Three(_)) {
            moves
        } else {
            0
        };
        let is_odd = |colour: &Position| (position.intersection(*colour).pegs() + changes) % 2 == 1;
        self.colours().iter().map(is_odd).collect()
    }

    pub fn allows(&self, start: Position, end: Position) -> bool {
        self.parities(start, start.pegs().abs_diff(end.pegs())) == self.parities(end, 0)
    }

    /// The colourings of the textbooks, where they suit the lines.
    fn diagonals(board: &Board) -> Vec<Self> {
        let mut found = Vec::new();
        for slope in [1, -1] {
            let colour_of = |hole: Hole| {
                let Cell { row, column } = board.cell(hole);
                (row + slope * column).rem_euclid(3)
            };
            let has_all_three = |jump: &Jump| {
                let [from, over, to] = [jump.from, jump.over, jump.to].map(colour_of);
                from != over && over != to && to != from
            };
            if board.jumps().iter().all(has_all_three) {
                let holes_of = |colour| {
                    board
                        .holes()
                        .filter(|&hole| colour_of(hole) == colour)
                        .collect()
                };
                found.push(Self::Three([0, 1, 2].map(holes_of)));
            }
        }
        found
    }

    /// Each bit of a class is the parity of some holes, and together they are all that class knows.
    fn any_others(board: &Board) -> Vec<Self> {
        let holes_of = |bit: u32| {
            let is_counted = |&hole: &Hole| board.class(Position::only(hole)) >> bit & 1 == 1;
            board.holes().filter(is_counted).collect()
        };
        (0..u128::BITS).map(holes_of).map(Self::Marked).collect()
    }
}
