//! The boards, starts and goal of an experiment, and the problems that they come to.

use super::boards::GivenBoard;
use super::plan::check_rows;
use crate::error::{Error, Result};
use crate::game::{Board, Position, Problem};
use crate::input::{Given, fold, quote};

const DEFAULT_BOARD: &str = "triangle";

/// Starts and the goal stay text, since what they mean depends on the board.
#[derive(Clone, Default)]
pub struct Problems {
    pub boards: Vec<GivenBoard>,
    pub starts: Vec<Given>,
    /// The pegs of one start, in place of `starts`.
    pub pegs: Vec<Given>,
    pub goal: Option<Given>,
}

impl Problems {
    /// Takes whatever `other` gives. New boards also drop the start and the goal.
    pub fn override_with(&mut self, other: Self) {
        if !other.boards.is_empty() {
            *self = other;
            return;
        }
        if !other.starts.is_empty() || !other.pegs.is_empty() {
            self.starts = other.starts;
            self.pegs = other.pegs;
        }
        if other.goal.is_some() {
            self.goal = other.goal;
        }
    }

    pub fn boards(&self) -> Result<Vec<GivenBoard>> {
        if self.boards.is_empty() {
            return Ok(vec![GivenBoard::new(Board::named(DEFAULT_BOARD)?)]);
        }
        Ok(self.boards.clone())
    }

    /// Every start of every board, in order.
    pub fn list(&self) -> Result<Vec<Problem>> {
        let mut problems: Vec<Problem> = Vec::new();
        for given in self.boards()? {
            let name = given.board.name();
            if problems.iter().any(|other| other.board().name() == name) {
                let message = format!("two boards are named {}", quote(name));
                let fix = "give each board once, under a name of its own";
                return Err(Error::input(message).help(fix));
            }
            problems.extend(self.on_board(&given)?);
            check_rows(problems.len())?;
        }
        Ok(problems)
    }

    /// The problem from each empty hole of `board`, with the goal of these.
    pub(super) fn for_every_hole(&self, board: &Board) -> Result<Vec<Problem>> {
        let starts = board
            .holes()
            .map(|hole| board.complement(Position::only(hole)));
        starts.map(|start| self.problem(board, start)).collect()
    }

    /// How many starts `problem` counts for in a mean: all its images if it is one of the `distinct`
    /// starts, and otherwise itself alone.
    pub(super) fn weight_of(&self, problem: &Problem) -> usize {
        let board = problem.board();
        let vacancies = problem.vacancies();
        let has_it_as_distinct = |given: &Given| {
            let starts = board.starts(given.text()).unwrap_or_default();
            fold(given.text()) == "distinct" && starts.contains(&vacancies)
        };
        if !self.starts.iter().any(has_it_as_distinct) {
            return 1;
        }
        let images = board
            .symmetries()
            .iter()
            .map(|symmetry| symmetry.of(vacancies));
        images.fold(Position::EMPTY, Position::union).pegs()
    }

    fn on_board(&self, given: &GivenBoard) -> Result<Vec<Problem>> {
        let board = &given.board;
        if let Some(first) = self.pegs.first() {
            let lists: Vec<&str> = self.pegs.iter().map(Given::text).collect();
            let problem = board
                .hole_set(&lists.join(","))
                .and_then(|pegs| self.problem(board, pegs))
                .map_err(|error| first.blame(error))?;
            return Ok(vec![problem]);
        }
        if self.starts.is_empty() {
            return Ok(vec![self.problem(board, given.usual_start())?]);
        }
        let mut problems = Vec::new();
        for starts in &self.starts {
            starts.parse(|text| self.add_starts(board, text, &mut problems))?;
        }
        Ok(problems)
    }

    fn add_starts(&self, board: &Board, text: &str, problems: &mut Vec<Problem>) -> Result<()> {
        for vacancies in board.starts(text)? {
            let problem = self.problem(board, board.complement(vacancies))?;
            if problems
                .iter()
                .any(|other| other.start() == problem.start())
            {
                let message = format!("the start {} is given twice", vacancies.joined("+"));
                return Err(Error::input(message).help("give each start once"));
            }
            problems.push(problem);
            check_rows(problems.len())?;
        }
        Ok(())
    }

    fn problem(&self, board: &Board, start: Position) -> Result<Problem> {
        let problem = Problem::new(board.clone(), start, None)?;
        match &self.goal {
            Some(goal) => goal.parse(|text| problem.with_goal(text)),
            None => Ok(problem),
        }
    }
}
