//! A game in which a policy comes to one of its blunders.
//!
//! An explanation knows the position, but not the way there, and what a policy plays may depend on
//! the number of the move and on the one before. So a beam follows the policy's own moves and keeps
//! the positions that are most like the blunder's. If it misses, a wider one is tried.

use std::collections::BTreeMap;

use peglab::{Blunder, Error, Jump, LastMove, Limits, Policy, Position, Problem, Turn};

const WIDTHS: [usize; 4] = [64, 1024, 16_384, 131_072];

pub struct Router<'a> {
    pub problem: &'a Problem,
    /// It has been prepared.
    pub policy: &'a dyn Policy,
    pub limits: &'a Limits,
}

/// A game so far.
struct Line {
    position: Position,
    moves: Vec<Jump>,
}

impl Router<'_> {
    /// The moves from the start, unless even the widest beam misses.
    pub fn route(&self, blunder: &Blunder) -> Result<Option<Vec<Jump>>, Error> {
        for width in WIDTHS {
            let mut lines = vec![Line {
                position: self.problem.start(),
                moves: Vec::new(),
            }];
            for _ in blunder.position.pegs()..self.problem.start().pegs() {
                lines.truncate(width);
                lines = self.longer(&lines)?;
                let shared = |line: &Line| line.position.intersection(blunder.position).pegs();
                lines.sort_by_key(|line| std::cmp::Reverse(shared(line)));
            }
            if let Some(line) = lines.into_iter().find(|line| line.ends_in(blunder)) {
                return Ok(Some(line.moves));
            }
        }
        Ok(None)
    }

    /// Each way to go on that the policy may take. Those that it cannot tell apart come once.
    fn longer(&self, lines: &[Line]) -> Result<Vec<Line>, Error> {
        let minds = self.policy.uses_last_move();
        let mut next = BTreeMap::new();
        for line in lines {
            let legal: Vec<Jump> = self.problem.board().moves(line.position).collect();
            if legal.is_empty() {
                continue;
            }
            let mut turn = Turn::new(self.problem, line.position, &legal);
            turn.last_move = line.moves.last().copied().filter(|_| minds);
            turn.limits = self.limits;
            let mut weights = vec![0.0; legal.len()];
            self.policy.weigh(&turn, &mut weights)?;
            for (&jump, _) in legal
                .iter()
                .zip(weights)
                .filter(|&(_, weight)| weight > 0.0)
            {
                let position = line.position.after(jump);
                let line = || Line {
                    position,
                    moves: [&line.moves[..], &[jump]].concat(),
                };
                next.entry((position, minds.then_some(jump)))
                    .or_insert_with(line);
            }
        }
        Ok(next.into_values().collect())
    }
}

impl Line {
    fn ends_in(&self, blunder: &Blunder) -> bool {
        let last = self.moves.last();
        let can_go_on = |last: &Jump| blunder.moves.iter().any(|next| next.jump.from == last.to);
        self.position == blunder.position
            && match blunder.last_move {
                LastMove::Any => true,
                LastMove::CannotGoOn => !last.is_some_and(can_go_on),
                LastMove::LandedIn(hole) => last.is_some_and(|last| last.to == hole),
                LastMove::Was(jump) => last == Some(&jump),
            }
    }
}
