//! Position class: what no jump can change.
//!
//! A jump flips the three holes of a line, so two positions of one game differ by the XOR of some
//! lines. This is the colouring argument of the textbooks, on a board of any shape.
//!
//! Take four holes in a row, and write a set of them with hole 1 on the left. The two lines are
//! `1110` and `0111`. To find a position's class, go through the lines, and XOR in each one whose
//! first hole is still set:
//!
//! ```text
//! position   after 1110   after 0111
//! 1101       0011         0011          the start
//! 0011       0011         0011          after 1->3
//! 0100       0100         0011          after 4->2
//! 1000       0110         0001          another class: no game from this start ends here
//! ```

/// All that XOR can make of some sets of holes: their span over GF(2).
#[derive(Clone, Debug, Default)]
pub struct Span {
    /// In echelon form: no member holds the pivot of an earlier one.
    basis: Vec<u128>,
}

impl Span {
    /// What is left of `set` modulo the span: equal for two sets if their XOR is in the span.
    pub fn reduce(&self, set: u128) -> u128 {
        let mut remainder = set;
        for &member in &self.basis {
            if remainder & pivot(member) != 0 {
                remainder ^= member;
            }
        }
        remainder
    }

    /// Adds `set`, and tells whether the span grew.
    pub fn insert(&mut self, set: u128) -> bool {
        let remainder = self.reduce(set);
        if remainder == 0 {
            return false;
        }
        debug_assert!(
            self.basis
                .iter()
                .all(|&member| remainder & pivot(member) == 0)
        );
        self.basis.push(remainder);
        true
    }
}

/// The lowest bit of `member`.
fn pivot(member: u128) -> u128 {
    member & member.wrapping_neg()
}

#[cfg(test)]
mod tests {
    use crate::game::Board;

    #[test]
    fn the_worked_example_has_its_classes() {
        let board = Board::named("line4").unwrap();
        let cases = [("1+2+4", "3+4"), ("3+4", "3+4"), ("2", "3+4"), ("1", "4")];
        for (pegs, class) in cases {
            let position = board.hole_set(pegs).unwrap();
            assert_eq!(board.class(position), board.hole_set(class).unwrap().bits());
        }
    }
}
