//! The boards, starts and goal of an experiment, and the problems that they come to.

use std::collections::HashSet;

use peglab_engine::error::{Error, Result};
use peglab_engine::game::{Board, Hole, Notation, Position, Problem, Puzzle};
use peglab_engine::input::{Given, fold, quote, some_of};

use super::boards::GivenBoard;
use super::distinct::{Asked, join_without_policies};
use super::puzzles::{OnBoard, Placed, PuzzleSet};
use crate::settings::check_rows;

const DEFAULT_BOARD: &str = "triangle";

/// Starts and the goal stay text, since what they mean depends on the board.
#[derive(Clone, Default)]
pub struct Problems {
    pub boards: Vec<GivenBoard>,
    pub starts: Vec<Given>,
    /// In place of `starts`: the pegs of a start each; or if each is a single hole, of one start.
    pub pegs: Vec<Given>,
    /// In place of both. It may state its own boards and goals.
    pub set: Option<PuzzleSet>,
    pub goal: Option<Given>,
    /// How all those, and the policies, write holes.
    pub notation: Option<Given>,
}

impl Problems {
    /// Takes whatever `other` gives. New boards also drop the start and the goal, and a new set
    /// drops the boards and the goal in place of which it has its own.
    pub fn override_with(&mut self, other: Self) {
        if other.has_start() {
            self.set = None;
        }
        if let Some(set) = &other.set {
            self.boards.retain(|given| !set.leaves_out(&given.board));
            self.goal.take_if(|_| set.goal().is_some());
        }
        if !other.boards.is_empty() {
            *self = Self {
                set: other.set.or(self.set.take()),
                notation: other.notation.or(self.notation.take()),
                ..other
            };
            return;
        }
        if other.has_start() {
            self.starts = other.starts;
            self.pegs = other.pegs;
            self.set = other.set;
        }
        if other.notation.is_some() {
            self.notation = other.notation;
        }
        if other.goal.is_some() {
            self.goal = other.goal;
        }
    }

    /// Whether any start is given, by its empty holes, by its pegs or in a set.
    pub fn has_start(&self) -> bool {
        !self.starts.is_empty() || !self.pegs.is_empty() || self.set.is_some()
    }

    pub fn boards(&self) -> Result<Vec<GivenBoard>> {
        if let (Some(set), []) = (&self.set, &self.boards[..]) {
            return Ok(self.place(set)?.into_iter().map(|own| own.given).collect());
        }
        if self.boards.is_empty() {
            return Ok(vec![GivenBoard::new(Board::named(DEFAULT_BOARD)?)]);
        }
        Ok(self.boards.clone())
    }

    pub fn notation(&self) -> Result<Notation> {
        let given = self.notation.as_ref();
        given.map_or(Ok(Notation::Standard), |given| given.parse(Notation::parse))
    }

    /// Every goal of every start of every board, in order, where no policy is to play. The goal may
    /// be a pattern or a dead end, and `pegs` may fill the board.
    pub fn puzzles(&self) -> Result<Vec<Puzzle>> {
        let mut plain = self.clone();
        let goal = plain
            .goal
            .take_if(|goal| Puzzle::is_beyond_problems(goal.text()));
        if let (Some(goal), Some(own)) = (&goal, self.set.as_ref().and_then(PuzzleSet::goal)) {
            return Err(clash(own, goal));
        }
        let mut asked = plain.positions()?;
        if let Some(goal) = goal {
            let notation = self.notation()?;
            for Asked { puzzle, .. } in &mut asked {
                *puzzle = goal.parse(|text| {
                    let text = notation.standardize(puzzle.board(), text)?;
                    Puzzle::new(puzzle.problem().clone(), &text)
                })?;
            }
        }
        let rows = join_without_policies(&asked).into_iter();
        Ok(rows.map(|row| row.first.puzzle).collect())
    }

    /// Warnings of the names of holes that mean something else in print. Every front tells the user once.
    pub fn notices(&self) -> Vec<String> {
        let texts = self.starts.iter().chain(&self.pegs).chain(&self.goal);
        let text = texts.map(Given::text).collect::<Vec<_>>().join(" ");
        let boards = self.boards.iter().filter(|_| self.notation.is_none());
        boards
            .filter_map(|given| Notation::Standard.doubt_about_names(&given.board, &text))
            .chain(self.notice_of_repeats())
            .collect()
    }

    fn notice_of_repeats(&self) -> Option<String> {
        let mut seen = HashSet::new();
        let mut repeats = self.of_set(self.set.as_ref()?).ok()?;
        repeats.retain(|one| !seen.insert(one.puzzle.key()));
        seen.clear();
        repeats.retain(|one| seen.insert(one.puzzle.key()));
        let names: Vec<String> = repeats.iter().map(|one| one.puzzle.to_string()).collect();
        let notice = format!("a puzzle that comes again counts once: {}", some_of(&names));
        (!names.is_empty()).then_some(notice)
    }

    /// Every goal of every start of every board, in order. `distinct` gives all the starts, since
    /// which of them are alike depends on the policies.
    pub fn list(&self) -> Result<Vec<Asked>> {
        let asked = self.positions()?;
        if let Some(pegs) = self.pegs.first() {
            for Asked { puzzle, .. } in &asked {
                let has_vacancy = puzzle.problem().check_vacancy();
                has_vacancy.map_err(|error| pegs.blame(error))?;
            }
        }
        Ok(asked)
    }

    /// Like [`Self::list`], but `pegs` may fill the board.
    fn positions(&self) -> Result<Vec<Asked>> {
        check_names(&self.boards)?;
        if let Some(set) = &self.set {
            let mut seen = HashSet::new();
            let mut asked = self.of_set(set)?;
            asked.retain(|one| seen.insert(one.puzzle.key()));
            return Ok(asked);
        }
        let mut asked: Vec<Asked> = Vec::new();
        let mut fewest_rows = 0;
        for given in self.boards()? {
            let own = self.on_board(&given)?;
            fewest_rows += join_without_policies(&own).len();
            check_rows(fewest_rows)?;
            asked.extend(own);
        }
        Ok(asked)
    }

    fn place(&self, set: &PuzzleSet) -> Result<Vec<OnBoard>> {
        let boards = set.place(&self.boards, DEFAULT_BOARD, self.notation()?)?;
        check_names(&Vec::from_iter(boards.iter().map(|own| own.given.clone())))?;
        Ok(boards)
    }

    /// The puzzles of `set`, board by board, with any that come again. Images stay apart, since a
    /// policy may tell them apart.
    fn of_set(&self, set: &PuzzleSet) -> Result<Vec<Asked>> {
        let notation = set.notation(self.notation()?);
        let mut asked = Vec::new();
        for OnBoard { given, puzzles } in self.place(set)? {
            for placed in &puzzles {
                let problems = self.of_puzzle(&given.board, placed, notation)?;
                asked.extend(problems.into_iter().map(|problem| Asked {
                    puzzle: problem.into(),
                    may_be_joined: false,
                    grade: placed.grade,
                }));
                check_rows(asked.len())?;
            }
        }
        Ok(asked)
    }

    /// A goal of the experiment must agree with that of the puzzle, which is in this `notation`.
    fn of_puzzle(
        &self,
        board: &Board,
        placed: &Placed,
        notation: Notation,
    ) -> Result<Vec<Problem>> {
        let problem = Problem::new(board.clone(), placed.pegs, None);
        let problem = problem.map_err(|error| placed.place.blame(error))?;
        let problems = self.with_start(board, placed.pegs)?;
        let Some(own) = &placed.goal else {
            return Ok(problems);
        };
        let problem = own.parse(|text| read_goal(problem, &notation.standardize(board, text)?))?;
        match &self.goal {
            Some(goal) if problems.iter().any(|other| other.goal() != problem.goal()) => {
                Err(clash(own, goal))
            }
            _ => Ok(vec![problem]),
        }
    }

    /// The problems from each empty hole of `board`, with the goals of these.
    pub fn for_every_hole(&self, board: &Board) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        for hole in board.holes() {
            problems.extend(self.with_start(board, board.complement(Position::only(hole)))?);
        }
        Ok(problems)
    }

    /// Whether each hole in turn is the goal.
    fn has_all_goals(&self) -> bool {
        let goal = self.goal.as_ref();
        goal.is_some_and(|goal| fold(goal.text()) == "all")
    }

    fn on_board(&self, given: &GivenBoard) -> Result<Vec<Asked>> {
        let board = &given.board;
        let mut asked = Vec::new();
        if !self.has_start() {
            self.add(board, given.usual_start()?, false, &mut asked)?;
        }
        self.add_pegs(board, &mut asked)?;
        let notation = self.notation()?;
        for starts in &self.starts {
            starts.parse(|text| {
                self.add_starts(board, &notation.standardize(board, text)?, &mut asked)
            })?;
        }
        Ok(asked)
    }

    fn add_pegs(&self, board: &Board, asked: &mut Vec<Asked>) -> Result<()> {
        let Some(first) = self.pegs.first() else {
            return Ok(());
        };
        let notation = self.notation()?;
        let read = |text: &str| board.hole_set(&notation.standardize(board, text)?);
        let is_list = |given: &Given| read(given.text()).is_ok_and(|pegs| pegs.pegs() > 1);
        if self.pegs.iter().any(is_list) {
            for list in &self.pegs {
                list.parse(|text| self.add(board, read(text)?, false, asked))?;
            }
            return Ok(());
        }
        let holes: Vec<&str> = self.pegs.iter().map(Given::text).collect();
        read(&holes.join(","))
            .and_then(|pegs| self.add(board, pegs, false, asked))
            .map_err(|error| first.blame(error))
    }

    fn add_starts(&self, board: &Board, text: &str, asked: &mut Vec<Asked>) -> Result<()> {
        let is_distinct = fold(text) == "distinct";
        for vacancies in board.starts(if is_distinct { "all" } else { text })? {
            self.add(board, board.complement(vacancies), is_distinct, asked)?;
        }
        Ok(())
    }

    /// Adds `start` with each goal. One that is named beside `distinct` gets a row of its own.
    fn add(
        &self,
        board: &Board,
        start: Position,
        may_be_joined: bool,
        asked: &mut Vec<Asked>,
    ) -> Result<()> {
        let problems = self.with_start(board, start)?;
        match asked.iter().find(|other| other.puzzle.start() == start) {
            Some(other) if other.may_be_joined == may_be_joined => {
                let name = problems[0].start_in_words();
                let message = format!("the start from {name} is given twice");
                return Err(Error::input(message).help("give each start once"));
            }
            Some(_) if may_be_joined => return Ok(()),
            Some(_) => asked.retain(|other| other.puzzle.start() != start),
            None => {}
        }
        asked.extend(problems.into_iter().map(|problem| Asked {
            puzzle: problem.into(),
            may_be_joined,
            grade: None,
        }));
        if may_be_joined {
            return Ok(());
        }
        check_rows(asked.len())
    }

    /// A problem for each goal.
    fn with_start(&self, board: &Board, start: Position) -> Result<Vec<Problem>> {
        let ending_in = |goal: Option<Hole>| Problem::from_position(board.clone(), start, goal);
        if self.has_all_goals() {
            return board.holes().map(Some).map(ending_in).collect();
        }
        let problem = ending_in(None)?;
        let notation = self.notation()?;
        match &self.goal {
            Some(goal) => {
                Ok(vec![goal.parse(|text| {
                    read_goal(problem, &notation.standardize(board, text)?)
                })?])
            }
            None => Ok(vec![problem]),
        }
    }
}

fn check_names(boards: &[GivenBoard]) -> Result<()> {
    let mut seen = HashSet::new();
    let mut names = boards.iter().map(|given| given.board.name());
    match names.find(|&name| !seen.insert(name)) {
        Some(name) => Err(
            Error::input(format!("two boards are named {}", quote(name)))
                .help("give each board once, under a name of its own"),
        ),
        None => Ok(()),
    }
}

/// The refusal of a `goal` beside a puzzle that has its `own`.
fn clash(own: &Given, goal: &Given) -> Error {
    let [its, other] = [own, goal].map(|given| quote(given.text()));
    let message = format!("this puzzle has the goal {its}, not {other}");
    own.blame(Error::input(message).help("give no goal, or take the column `goal` out of the file"))
}

fn read_goal(problem: Problem, text: &str) -> Result<Problem> {
    match problem.with_goal(text) {
        Err(_) if Puzzle::is_beyond_problems(text) => Err(Puzzle::refusal_of(text)),
        read => read,
    }
}
