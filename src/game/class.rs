//! Position class: what no jump can change.
//!
//! A jump flips the three holes of a line, so two positions of one game differ by a sum of lines
//! over GF(2). This is the colouring argument of the textbooks, on a board of any shape.

/// The span of some sets of holes, under XOR.
#[derive(Clone, Debug, Default)]
pub struct Span {
    /// No member holds the lowest bit of an earlier one.
    basis: Vec<u64>,
}

impl Span {
    /// What is left of `set` modulo the span: equal for two sets if their XOR is in the span.
    pub fn reduce(&self, set: u64) -> u64 {
        (self.basis.iter()).fold(set, |rest, &member| {
            if rest >> member.trailing_zeros() & 1 == 1 {
                rest ^ member
            } else {
                rest
            }
        })
    }

    /// Adds `set`, and tells whether the span grew.
    pub fn insert(&mut self, set: u64) -> bool {
        let rest = self.reduce(set);
        self.basis.extend((rest != 0).then_some(rest));
        rest != 0
    }
}
