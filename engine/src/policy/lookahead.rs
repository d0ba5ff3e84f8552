//! `lookahead`: the policy that tries every way to play the next few moves.

use std::cmp::Ordering;

use super::contrast::{Rivals, break_false_ties, may_drown};
use super::program::Program;
use super::score::Score;
use super::turn::PerMove;
use super::{Candidate, Description, Dice, Formula, Policy, Recipe, Turn};
use crate::error::Result;
use crate::game::{Jump, Problem, Symmetry};
use crate::limits::Limits;
use crate::system::Instant;

/// A search with this many moves still to go is long enough to ask whether it should stop.
const DEEP: usize = 2;
/// To guess the time of a search, so many of its last moves are searched in earnest.
const TIMED_MOVES: usize = 2;

/// The move with the best continuation of up to `depth` moves.
pub struct Lookahead {
    depth: usize,
    formula: Formula,
    program: Program,
    has_slow_formula: bool,
    may_drown: bool,
}

/// How good a sequence of moves is. A longer one is better, and then one with a higher score.
#[derive(Clone, Copy)]
struct Continuation {
    length: usize,
    /// The score of its last move.
    score: Score,
}

impl Continuation {
    /// Worse than any that has a move.
    const NONE: Self = Self {
        length: 0,
        score: Score::LOWEST,
    };

    #[inline]
    fn max(self, other: Self) -> Self {
        match self.length.cmp(&other.length) {
            Ordering::Less => other,
            Ordering::Greater => self,
            Ordering::Equal => Self {
                length: self.length,
                score: self.score.max(other.score),
            },
        }
    }

    fn ties(self, other: Self) -> bool {
        self.length == other.length && self.score.ties(other.score)
    }
}

/// A part of a search: all that follows from one move, as its move number `length`.
struct Branch {
    candidate: Candidate,
    length: usize,
    /// The product of the choices on the way to it. By Knuth's estimator, the work of the branch
    /// times this is on average that of the whole search.
    stands_for: f64,
}

impl Lookahead {
    pub fn new(depth: usize, formula: Formula) -> Self {
        Self {
            depth,
            program: Program::new(&formula),
            has_slow_formula: formula.is_slow(),
            may_drown: may_drown(&formula),
            formula,
        }
    }

    /// The score at the end of the best line through each move of `turn`.
    pub(super) fn scores(&self, turn: &Turn<'_>) -> Result<PerMove<Score>> {
        let mut scores = PerMove::new();
        self.for_each_best(turn, 1, |best| scores.push(best.score))?;
        Ok(scores)
    }

    /// A guess at the seconds that weighing `turn` takes, from one branch that `dice` choose.
    pub(super) fn guess_seconds(&self, turn: &Turn<'_>, dice: &mut Dice) -> Result<f64> {
        let Some(branch) = self.random_branch(turn, dice) else {
            return Ok(0.0);
        };
        let began = Instant::now();
        let best = self.best_through(turn, branch.candidate, branch.length)?;
        std::hint::black_box(best);
        Ok(branch.stands_for * began.elapsed().as_secs_f64())
    }

    /// A branch near the end of the search, by random moves. `None` if the game ends before.
    fn random_branch(&self, turn: &Turn<'_>, dice: &mut Dice) -> Option<Branch> {
        let mut position = turn.position;
        let mut last_move = turn.last_move;
        let mut stands_for = 1.0;
        let mut length = 1;
        loop {
            let moves: PerMove<Jump> = turn.board().moves(position).collect();
            if moves.is_empty() {
                return None;
            }
            let jump = moves[dice.below(moves.len())];
            stands_for *= moves.len() as f64;
            if self.depth - length <= TIMED_MOVES {
                return Some(Branch {
                    candidate: Candidate::new(position, last_move, jump),
                    length,
                    stands_for,
                });
            }
            position = position.after(jump);
            last_move = Some(jump);
            length += 1;
        }
    }

    /// Shows `visit` the best continuation through each move of `turn`, as its move number `length`.
    fn for_each_best(
        &self,
        turn: &Turn<'_>,
        length: usize,
        mut visit: impl FnMut(Continuation),
    ) -> Result<()> {
        if length == self.depth {
            for &score in &self.program.scores(turn)? {
                visit(Continuation { length, score });
            }
        } else {
            for &jump in turn.moves {
                visit(self.best_through(turn, turn.candidate(jump), length)?);
            }
        }
        Ok(())
    }

    /// Adds the last moves of the lines that tie with `best` and have `candidate` as their move
    /// number `length`. Of those that are alike in every term, one is enough.
    fn gather_ends(
        &self,
        turn: &Turn<'_>,
        candidate: Candidate,
        length: usize,
        best: Continuation,
        ends: &mut Vec<Candidate>,
    ) -> Result<()> {
        let board = turn.board();
        if length < best.length {
            turn.check_running()?;
            for jump in board.moves(candidate.after) {
                self.gather_ends(turn, candidate.then(jump), length + 1, best, ends)?;
            }
            return Ok(());
        }
        let is_alike = |&second: &Candidate| {
            Rivals {
                board,
                first: candidate,
                second,
            }
            .are_alike(&self.formula)
        };
        if self.formula.score(board, candidate).ties(best.score) && !ends.iter().any(is_alike) {
            ends.push(candidate);
        }
        Ok(())
    }

    /// The best continuation that has `candidate` as its move number `length`.
    fn best_through(
        &self,
        turn: &Turn<'_>,
        candidate: Candidate,
        length: usize,
    ) -> Result<Continuation> {
        let moves_to_go = self.depth - length;
        if moves_to_go >= DEEP || self.has_slow_formula {
            turn.check_running()?;
        }
        let board = turn.board();
        let mut best = Continuation::NONE;
        if moves_to_go > 0 {
            let moves: PerMove<Jump> = board.moves(candidate.after).collect();
            let next_turn = Turn {
                position: candidate.after,
                moves: &moves,
                last_move: Some(candidate.jump),
                ..*turn
            };
            self.for_each_best(&next_turn, length + 1, |next| best = best.max(next))?;
        }
        if best.length > length {
            return Ok(best);
        }
        // The search or the game ends with this move.
        Ok(Continuation {
            length,
            score: self.formula.score(board, candidate),
        })
    }
}

impl Policy for Lookahead {
    fn prepare(&self, _problem: &Problem, limits: &Limits) -> Result<()> {
        self.formula.prepare(limits)
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let mut continuations = PerMove::new();
        self.for_each_best(turn, 1, |best| continuations.push(best))?;
        let best = continuations
            .iter()
            .copied()
            .fold(Continuation::NONE, Continuation::max);
        for (weight, continuation) in weights.iter_mut().zip(continuations) {
            *weight = f64::from(continuation.ties(best));
        }
        if self.may_drown {
            let mut all_ends = Vec::new();
            for (index, &jump) in turn.moves.iter().enumerate() {
                if weights[index] > 0.0 {
                    let mut ends = Vec::new();
                    self.gather_ends(turn, turn.candidate(jump), 1, best, &mut ends)?;
                    all_ends.extend(ends.into_iter().map(|end| (index, end)));
                }
            }
            break_false_ties(&self.formula, turn.board(), all_ends, weights);
        }
        Ok(())
    }

    fn describe_move(&self, _number: usize) -> Description<'_> {
        Description::Formulas(Recipe {
            depth: self.depth,
            ..Recipe::best_by(std::slice::from_ref(&self.formula))
        })
    }

    fn uses_last_move(&self) -> bool {
        self.formula.uses_last_move()
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.formula.has_symmetry(symmetry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse_policy;

    #[test]
    fn same_peg_looks_at_the_move_before_in_the_line() {
        // 1->3 can go on with 3->5. After 9->7 there is a move too, but by another peg.
        let problem = Problem::parse("line9", "3+5+6+7", "any").unwrap();
        let moves: Vec<Jump> = problem.board().moves(problem.start()).collect();
        let turn = Turn::new(&problem, problem.start(), &moves);
        let policy = parse_policy("lookahead(2, same_peg)", &problem).unwrap();
        let mut weights = [0.0; 2];
        policy.weigh(&turn, &mut weights).unwrap();
        assert_eq!(moves[0].to_string(), "1->3");
        assert_eq!(weights, [1.0, 0.0]);
    }

    #[test]
    fn random_branches_stand_for_the_whole_search() {
        const GUESSES: u64 = 4000;
        /// The ways to play the first six moves of the central game.
        const LINES: f64 = 24_600.0;
        let problem = Problem::parse("english", "centre", "any").unwrap();
        let moves: Vec<Jump> = problem.board().moves(problem.start()).collect();
        let turn = Turn::new(&problem, problem.start(), &moves);
        let lookahead = Lookahead::new(6 + TIMED_MOVES, Formula::Number(0.0));
        let mut sum = 0.0;
        for index in 0..GUESSES {
            let branch = lookahead.random_branch(&turn, &mut Dice::new(0, index));
            sum += branch.map_or(0.0, |branch| branch.stands_for);
        }
        // One guess is off by less than the mean, so this is over three standard errors.
        let mean = sum / GUESSES as f64;
        assert!((mean / LINES - 1.0).abs() < 0.05, "{mean}");
    }
}
