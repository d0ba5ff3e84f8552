//! Telling the moves after which the same peg can jump again from those after which it cannot.

use smallvec::SmallVec;

use super::layout::{InnerPegs, Layout, SplitJump};
use crate::game::{Jump, Position};

pub struct Onward<'a> {
    layout: &'a Layout,
    /// By jump, those that its peg may make next.
    by_jump: Vec<SmallVec<[&'a SplitJump; 4]>>,
}

impl<'a> Onward<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let board = &layout.board;
        let after = |last: &Jump| {
            let jumps = board.lines().jumps_from(last.to).iter();
            let possible = jumps.filter(|next| next.over != last.over);
            let indices = possible.filter_map(|&next| board.jump_index(next));
            indices.map(|index| &layout.jumps[index]).collect()
        };
        Self {
            layout,
            by_jump: board.jumps().iter().map(after).collect(),
        }
    }

    /// Puts those `moves` first whose peg can go on, and returns their number. All are the `jump`
    /// with this index, from these `outer` pegs and the inner pegs that `parent_of` gives.
    pub fn put_first<M>(
        &self,
        jump: usize,
        outer: Position,
        moves: &mut [M],
        parent_of: impl Fn(&M) -> InnerPegs,
    ) -> usize {
        let made = &self.layout.jumps[jump];
        let mut possible = self.by_jump[jump].clone();
        possible.retain(|next| next.suits_outer(made.outer_after(outer)));
        let (possible, flips) = (&possible[..], made.inner_flips);
        let mut count = 0;
        // No branch depends on the pegs, since the processor could not predict it.
        for place in 0..moves.len() {
            let child = parent_of(&moves[place]) ^ flips;
            let mut can_go_on = false;
            for next in possible {
                can_go_on |= next.suits_inner(child);
            }
            moves.swap(count, place);
            count += usize::from(can_go_on);
        }
        count
    }
}
