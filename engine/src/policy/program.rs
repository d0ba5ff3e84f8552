//! A formula as a flat list of steps, each of which is done for all the moves of a turn at once.
//!
//! The steps work on a stack of columns, with a score in each for every move. At its bottom is a
//! column for each different feature. For three moves, `moves * (moves > 2)` runs as
//!
//! ```text
//! step           the stack
//!                [1 4 3]
//! Feature(0)     [1 4 3] [1 4 3]
//! Feature(0)     [1 4 3] [1 4 3] [1 4 3]
//! Number(2)      [1 4 3] [1 4 3] [1 4 3] [2 2 2]
//! Join(Greater)  [1 4 3] [1 4 3] [0 1 1]
//! Join(Multiply) [1 4 3] [0 4 3]
//! ```
//!
//! The scores are the very same as those of [`Formula::score`], rounding bounds and all.

use std::cell::RefCell;

use super::lowered::{Company, Surroundings, change_of_pairs};
use super::score::Score;
use super::turn::PerMove;
use super::{Feature, Formula, Function, Operator, Turn};
use crate::error::Result;
use crate::game::Jump;

thread_local! {
    /// The columns, end to end. It is kept from turn to turn, so that scoring allocates nothing.
    static STACK: RefCell<Vec<Score>> = const { RefCell::new(Vec::new()) };
}

pub struct Program {
    features: Vec<Feature>,
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Step {
    Number(Score),
    /// Copies the column of the feature with this index.
    Feature(usize),
    Negate,
    /// Makes one column of the top two.
    Join(Operator),
    /// Makes one column of so many.
    Call {
        function: Function,
        count: usize,
    },
}

impl Program {
    pub fn new(formula: &Formula) -> Self {
        let mut program = Self {
            features: Vec::new(),
            steps: Vec::new(),
        };
        program.add(formula, &mut Vec::new());
        program
    }

    /// Adds the steps that put `formula` on the stack. `written` is how each feature so far is written.
    fn add(&mut self, formula: &Formula, written: &mut Vec<String>) {
        match formula {
            Formula::Number(number) => self.steps.push(Step::Number(Score::from(*number))),
            Formula::Feature { feature, .. } => {
                let text = formula.to_string();
                let known = written.iter().position(|known| *known == text);
                self.steps
                    .push(Step::Feature(known.unwrap_or(written.len())));
                if known.is_none() {
                    written.push(text);
                    self.features.push(feature.clone());
                }
            }
            Formula::Negated(inner) => {
                self.add(inner, written);
                self.steps.push(Step::Negate);
            }
            Formula::Terms { first, rest } => {
                self.add(first, written);
                for (operator, term) in rest {
                    self.add(term, written);
                    self.steps.push(Step::Join(*operator));
                }
            }
            Formula::Call {
                function,
                arguments,
            } => {
                for argument in arguments {
                    self.add(argument, written);
                }
                self.steps.push(Step::Call {
                    function: *function,
                    count: arguments.len(),
                });
            }
        }
    }

    /// The score of each of `turn.moves`, which may be any of the legal moves.
    pub fn scores(&self, turn: &Turn<'_>) -> Result<PerMove<Score>> {
        if turn.moves.is_empty() {
            return Ok(PerMove::new());
        }
        // The stack is taken out, since an observer that is asked whether to stop may do anything.
        let mut stack = STACK.take();
        stack.clear();
        for feature in &self.features {
            measure(feature, turn, &mut stack)?;
        }
        let moves = turn.moves.len();
        for &step in &self.steps {
            step.run(&mut stack, moves);
        }
        let scores = PerMove::from_slice(&stack[stack.len() - moves..]);
        STACK.set(stack);
        Ok(scores)
    }
}

impl Step {
    #[inline]
    fn run(self, stack: &mut Vec<Score>, moves: usize) {
        let end = stack.len();
        match self {
            Self::Number(number) => stack.resize(end + moves, number),
            Self::Feature(index) => stack.extend_from_within(index * moves..(index + 1) * moves),
            Self::Negate => {
                for score in &mut stack[end - moves..] {
                    *score = -*score;
                }
            }
            Self::Join(operator) => {
                let (left, right) = stack[end - 2 * moves..].split_at_mut(moves);
                for (left, &right) in left.iter_mut().zip(&*right) {
                    *left = operator.apply(*left, right);
                }
                stack.truncate(end - moves);
            }
            Self::Call { function, count } => {
                let first = end - count * moves;
                for place in first..first + moves {
                    stack[place] = function.apply(count, |index| stack[place + index * moves]);
                }
                stack.truncate(first + moves);
            }
        }
    }
}

/// Puts the column of `feature` on the stack.
fn measure(feature: &Feature, turn: &Turn<'_>, stack: &mut Vec<Score>) -> Result<()> {
    let board = turn.board();
    let score = |jump| feature.score(board, turn.candidate(jump));
    match feature {
        Feature::Isolated => {
            let company = Company::of(board, turn.position);
            let change = |jump| company.change_of_isolated(jump, &Surroundings::of(board, jump));
            push_count(company.isolated(), change, turn, stack);
        }
        Feature::Pairs => {
            let change = |jump| change_of_pairs(board, turn.position, jump);
            let first = turn.moves[0];
            let now = score(first).value as i32 - change(first);
            push_count(now, change, turn, stack);
        }
        _ if feature.is_slow() => {
            for &jump in turn.moves {
                turn.check_running()?;
                stack.push(score(jump));
            }
        }
        _ => stack.extend(turn.moves.iter().map(|&jump| score(jump))),
    }
    Ok(())
}

/// Puts the column of a count on the stack, from its value `now` and how each move changes it.
fn push_count(now: i32, change: impl Fn(Jump) -> i32, turn: &Turn<'_>, stack: &mut Vec<Score>) {
    let counts = turn.moves.iter().map(|&jump| now + change(jump));
    stack.extend(counts.map(|count| Score::from(f64::from(count))));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::testing::seeded;
    use crate::policy::Mover;
    use crate::spec::tests::any_formula;
    use crate::{Board, Dice, Problem, parse_policy};

    /// One of each lattice, with the holes that random formulas name.
    fn boards() -> [Board; 3] {
        let drawing = "oooo\noooo\noooo\noooo";
        let (diagonal, _) = Board::from_drawing("diagonal", "diagonal", drawing).unwrap();
        [
            Board::named("triangle").unwrap(),
            Board::named("4x5").unwrap(),
            diagonal,
        ]
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_program_gives_the_very_scores_of_its_formula(text in any_formula(), board in 0..3usize, seed: u64) {
            let board = &boards()[board];
            let problem = Problem::new(board.clone(), board.holes().skip(1).collect(), None).unwrap();
            let policy = parse_policy(&format!("maximize({text})"), &problem).unwrap();
            let formula = &Mover::of(&*policy, 1).recipe.unwrap().criteria[0];
            let program = Program::new(formula);

            let mut dice = Dice::new(seed, 0);
            let mut position = problem.start();
            let mut last_move = None;
            while board.count_moves(position) > 0 {
                let moves: Vec<Jump> = board.moves(position).collect();
                let turn = Turn { last_move, ..Turn::new(&problem, position, &moves) };
                let score = |&jump| formula.score(board, turn.candidate(jump));
                let expected: PerMove<Score> = moves.iter().map(score).collect();
                prop_assert_eq!(format!("{:?}", program.scores(&turn).unwrap()), format!("{expected:?}"));

                let jump = moves[dice.below(moves.len())];
                position = position.after(jump);
                last_move = Some(jump);
            }
        }
    }
}
