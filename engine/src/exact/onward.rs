//! Telling the moves after which the same peg can jump again from those after which it cannot.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::layout::{InnerPegs, Layout};
use crate::game::{Jump, Position};

pub struct Onward {
    /// By jump, the indices of those that its peg may make next.
    by_jump: Vec<Vec<usize>>,
}

/// A jump that can follow another, as what it asks of the inner pegs before both.
pub struct Sequel {
    pub holes: InnerPegs,
    pub pegs: InnerPegs,
}

pub type Sequels = SmallVec<[Sequel; 6]>;

impl Onward {
    pub fn new(layout: &Layout) -> Self {
        let board = &layout.board;
        let after = |last: &Jump| {
            let jumps = board.lines().jumps_from(last.to).iter();
            let possible = jumps.filter(|next| next.over != last.over);
            possible
                .filter_map(|&next| board.jump_index(next))
                .collect()
        };
        Self {
            by_jump: board.jumps().iter().map(after).collect(),
        }
    }

    /// Those that the `jump` with this index may have, from these `outer` pegs.
    pub fn sequels(&self, layout: &Layout, jump: usize, outer: Position) -> Sequels {
        let made = &layout.jumps[jump];
        let all = self.by_jump[jump].iter().map(|&next| &layout.jumps[next]);
        let landing = made.inner_flips ^ made.inner_takes;
        let possible = all.filter(|next| {
            let suits_made =
                (next.inner_takes ^ landing) & next.inner_flips & made.inner_flips == 0;
            suits_made && next.suits_outer(made.outer_after(outer))
        });
        Sequels::from_iter(possible.map(|next| Sequel {
            holes: next.inner_flips & !made.inner_flips,
            pegs: next.inner_takes & !made.inner_flips,
        }))
    }
}

/// Copies `moves` to `sorted`, with those first that have one of the `sequels`, and returns their number.
pub fn sort_by_sequels<M: Copy>(
    sequels: &[Sequel],
    moves: &[M],
    sorted: &mut [M],
    parent_of: impl Fn(M) -> InnerPegs,
) -> usize {
    let (mut low, mut high) = (0, moves.len());
    // No branch depends on the pegs, since the processor could not predict it.
    for &own in moves {
        let mut can_go_on = false;
        for sequel in sequels {
            can_go_on |= parent_of(own) & sequel.holes == sequel.pegs;
        }
        high -= usize::from(!can_go_on);
        sorted[select_unpredictable(can_go_on, low, high)] = own;
        low += usize::from(can_go_on);
    }
    low
}
