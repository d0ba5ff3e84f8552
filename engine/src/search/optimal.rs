//! Perfect play, from the tablebase.

use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::exact::Tablebase;
use crate::game::{Position, Problem, Symmetry};
use crate::limits::Limits;
use crate::policy::{Description, Oracle, Policy, Turn, weigh_highest};

/// Plays any move that keeps the best outcome that can be reached.
///
/// It is made for one board and goal, and solves the first start that it is prepared for. After
/// that it can play from any position whose children that start reaches, and refuses all else.
pub struct Optimal {
    problem: Problem,
    tablebase: OnceLock<Tablebase>,
}

impl Optimal {
    pub fn new(problem: &Problem) -> Self {
        Self {
            problem: problem.clone(),
            tablebase: OnceLock::new(),
        }
    }

    /// Refuses another board or goal, for which the tablebase would give wrong answers.
    fn check_board_and_goal(&self, problem: &Problem) -> Result<()> {
        let own = &self.problem;
        if problem.board().has_shape_of(own.board()) && problem.goal() == own.goal() {
            return Ok(());
        }
        let message = format!("`optimal` was made for {own}, and cannot play {problem}");
        Err(Error::input(message).help("parse the policy again for each problem"))
    }

    fn tablebase(&self) -> Result<&Tablebase> {
        self.tablebase.get().ok_or_else(|| {
            Error::input("`optimal` has not been prepared").help("call `prepare` before `weigh`")
        })
    }

    /// Weighs a turn whose board and goal have been checked.
    fn weigh_from_table(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let tablebase = self.tablebase()?;
        let mut scores = SmallVec::<[f64; 32]>::new();
        for child in turn.children() {
            let Some(outcome) = tablebase.best(child) else {
                return Err(out_of_reach(turn.position));
            };
            // The lowest outcome is the best.
            scores.push(-(outcome as f64));
        }
        weigh_highest(scores.into_iter(), weights);
        Ok(())
    }
}

fn out_of_reach(position: Position) -> Error {
    Error::input(format!(
        "`optimal` was prepared for a start that cannot reach pegs in {position}"
    ))
    .help("parse the policy again for each problem")
}

impl Policy for Optimal {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.check_board_and_goal(problem)?;
        if self.tablebase.get().is_none() {
            let tablebase = Tablebase::new(problem, limits)
                .map_err(|error| error.context("`optimal` solves every position"))?;
            self.tablebase.get_or_init(|| tablebase);
        }
        // If the table has the children of this start, it has all that follows from them too.
        let tablebase = self.tablebase()?;
        let start = problem.start();
        for jump in problem.board().moves(start) {
            if tablebase.best(start.after(jump)).is_none() {
                return Err(out_of_reach(start));
            }
        }
        Ok(())
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.check_board_and_goal(turn.problem)?;
        self.weigh_from_table(turn, weights)
    }

    /// Checks a problem once for a whole run of its turns.
    fn weigh_all(&self, turns: &[Turn<'_>], mut weights: &mut [f64]) -> Result<()> {
        for run in turns.chunk_by(|a, b| std::ptr::eq(a.problem, b.problem)) {
            self.check_board_and_goal(run[0].problem)?;
            for turn in run {
                let Some(own) = weights.split_off_mut(..turn.moves.len()) else {
                    return Err(Error::input("there are fewer weights than moves")
                        .help("give `weigh_all` a weight for each move of each turn"));
                };
                self.weigh_from_table(turn, own)?;
            }
        }
        Ok(())
    }

    fn describe_move(&self, _number: usize) -> Description<'_> {
        Description::Foreseeing(self)
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.problem.goal_has(symmetry)
    }
}

impl Oracle for Optimal {
    fn sure_outcome(&self, position: Position) -> Option<usize> {
        self.tablebase.get()?.best(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Jump;
    use crate::{ErrorKind, explain, hint, odds, play, replay};

    fn triangle(start: &str, goal: &str) -> Problem {
        Problem::parse("triangle", start, goal).unwrap()
    }

    fn prepared(problem: &Problem) -> Optimal {
        let optimal = Optimal::new(problem);
        optimal.prepare(problem, &Limits::default()).unwrap();
        optimal
    }

    fn weigh_start(optimal: &Optimal, problem: &Problem) -> Result<()> {
        let moves: Vec<Jump> = problem.board().moves(problem.start()).collect();
        let turn = Turn::new(problem, problem.start(), &moves);
        optimal.weigh(&turn, &mut vec![0.0; moves.len()])
    }

    #[track_caller]
    fn assert_refused<T>(result: Result<T>, fix: &str) {
        let error = result.err().expect("it must be refused");
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().contains(fix), "{error}");
    }

    #[test]
    fn another_goal_start_or_board_is_refused_wherever_it_is_used() {
        const FIX: &str = "parse the policy again";
        let limits = Limits::default();
        let optimal = prepared(&triangle("1", "any"));
        for other in [
            triangle("1", "13"),
            triangle("5", "any"),
            Problem::parse("triangle4", "2", "any").unwrap(),
        ] {
            assert_refused(optimal.prepare(&other, &limits), FIX);
            assert_refused(weigh_start(&optimal, &other), FIX);
            assert_refused(odds(&other, &optimal, &limits), FIX);
            assert_refused(explain(&other, &optimal, &limits), FIX);
            assert_refused(hint(&other, Some(&optimal), &limits), FIX);
            assert_refused(play(&other, &optimal, 10, 0), FIX);
        }
    }

    #[test]
    fn a_batch_is_refused_for_one_foreign_turn() {
        let own = triangle("1", "any");
        let other = triangle("1", "13");
        let moves: Vec<Jump> = own.board().moves(own.start()).collect();
        let turns = [&own, &other].map(|problem| Turn::new(problem, own.start(), &moves));
        let mut weights = vec![0.0; 2 * moves.len()];
        let result = prepared(&own).weigh_all(&turns, &mut weights);
        assert_refused(result, "parse the policy again");
    }

    #[test]
    fn it_must_be_prepared_before_it_weighs() {
        let problem = triangle("1", "any");
        assert_refused(weigh_start(&Optimal::new(&problem), &problem), "`prepare`");
    }

    #[test]
    fn it_plays_a_later_position_as_a_fresh_one_would() {
        let limits = Limits::default();
        let problem = triangle("1", "13");
        let position = replay(&problem, "6->1, 13->6").unwrap().end;
        // A board that was built apart, as a caller's would be.
        let board = triangle("1", "any").board().clone();
        let later = Problem::new(board, position, problem.goal()).unwrap();

        let expected = odds(&later, &Optimal::new(&later), &limits).unwrap();
        for optimal in [prepared(&problem), Optimal::new(&problem)] {
            assert_eq!(odds(&later, &optimal, &limits).unwrap(), expected);
        }
        for advice in hint(&problem, Some(&prepared(&problem)), &limits).unwrap() {
            assert!((advice.win_after.unwrap() - 1.0).abs() < 1e-12);
        }
    }
}
