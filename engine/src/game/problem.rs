//! A board with a start and a goal.

use std::fmt::{self, Display};

use super::{Board, Hole, Jump, Position, Symmetry};
use crate::error::{Error, Result};
use crate::input;

/// A start with more empty holes than this is described by their number.
const MOST_HOLES_LISTED: usize = 5;
/// Or by its pegs, if it has no more than this.
const MOST_PEGS_LISTED: usize = 16;

/// What is to be played: a board, the position to start from, and where the last peg must stand.
#[derive(Clone, Debug)]
pub struct Problem {
    board: Board,
    start: Position,
    goal: Option<Hole>,
    /// The position before move 1. It is `start`, unless the problem was taken up in mid-game.
    origin: Position,
    /// The pegs of `origin`, kept because every move of a `switch` asks.
    origin_pegs: usize,
    /// The move that led to `start`, if the problem was taken up in mid-game.
    last_move: Option<Jump>,
}

impl Problem {
    /// One problem from words: a built-in board, the empty holes of the start, and the goal, which
    /// is `any`, `start` or a hole.
    ///
    /// All the holes in `start` are empty together, so `1,2` means the same as `1+2`. On the
    /// command line `1,2` is two problems; that list, `all` and `distinct` have no place here.
    ///
    /// ```
    /// # use peglab_engine::Problem;
    /// assert_eq!(Problem::parse("english", "d4", "start")?.start().pegs(), 32);
    /// assert_eq!(Problem::parse("triangle", "1,2", "any")?.start().pegs(), 13);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn parse(board: &str, start: &str, goal: &str) -> Result<Self> {
        let board = Board::named(board)?;
        let start = board.complement(board.hole_set(start)?);
        Self::new(board, start, None)?.with_goal(goal)
    }

    /// A problem from any position. Without a goal, one peg anywhere wins.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (board, position) = peglab::Board::from_drawing("row", "square", "oo.o")?;
    /// let goal = board.hole("2")?;
    /// let problem = peglab::Problem::new(board, position, Some(goal))?;
    /// assert_eq!(problem.to_string(), "row from hole 3 to hole 2");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn new(board: Board, start: Position, goal: Option<Hole>) -> Result<Self> {
        let problem = Self::from_position(board, start, goal)?;
        problem.check_vacancy()?;
        Ok(problem)
    }

    /// Like [`Self::new`], but the board may be full: a position with no move.
    #[doc(hidden)]
    pub fn from_position(board: Board, start: Position, goal: Option<Hole>) -> Result<Self> {
        let mut holes = start.holes().chain(goal);
        if holes.any(|hole| hole.index() >= board.size()) {
            let message = format!("the start or the goal is not on {}", board.name());
            return Err(Error::input(message));
        }
        let pegs = start.pegs();
        if pegs == 0 {
            return Err(unplayable(pegs, &board));
        }
        Ok(Self {
            board,
            start,
            goal,
            origin: start,
            origin_pegs: pegs,
            last_move: None,
        })
    }

    /// Refuses a start without an empty hole.
    #[doc(hidden)]
    pub fn check_vacancy(&self) -> Result<()> {
        if self.start.pegs() == self.board.size() {
            return Err(unplayable(self.start.pegs(), &self.board));
        }
        Ok(())
    }

    /// The board.
    ///
    /// ```
    /// # let problem = peglab_engine::Problem::parse("triangle", "1", "any")?;
    /// assert_eq!(problem.board().name(), "triangle5");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The position that play begins from.
    ///
    /// ```
    /// # let problem = peglab_engine::Problem::parse("triangle", "1", "any")?;
    /// assert_eq!(problem.start().pegs(), 14);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn start(&self) -> Position {
        self.start
    }

    /// The hole where the last peg must stand, or `None` for anywhere.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let problem = peglab::Problem::parse("english", "centre", "start")?;
    /// assert_eq!(problem.goal(), Some(problem.board().hole("d4")?));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn goal(&self) -> Option<Hole> {
        self.goal
    }

    /// Whether `position` is one peg, at the goal.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let problem = peglab::Problem::parse("line3", "3", "any")?;
    /// assert!(!problem.is_won(problem.start()));
    /// assert!(problem.is_won(peglab::replay(&problem, "1->3")?.end));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn is_won(&self, position: Position) -> bool {
        position.pegs() == 1 && self.goal.is_none_or(|goal| position.has_peg(goal))
    }

    /// The rest of the game after `moves`. Later moves keep their numbers, and a policy that
    /// [uses the last move](crate::Policy::uses_last_move) is shown the last of these.
    ///
    /// ```
    /// # use peglab_engine::{Limits, Problem, hint, parse_policy, replay};
    /// let problem = Problem::parse("line7", "3+5", "any")?;
    /// let policy = parse_policy("maximize(same_peg)", &problem)?;
    /// let later = problem.after(&replay(&problem, "1->3")?.moves)?;
    ///
    /// for advice in hint(&later, Some(&*policy), &Limits::default())? {
    ///     let goes_on = advice.jump.to_string() == "3->5";
    ///     assert_eq!(advice.chance, Some(if goes_on { 1.0 } else { 0.0 }));
    /// }
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a move is not legal when its turn comes.
    pub fn after(&self, moves: &[Jump]) -> Result<Self> {
        let mut later = self.clone();
        for &jump in moves {
            let position = later.start;
            if !self.board.moves(position).any(|legal| legal == jump) {
                let message = format!("{jump} is not a legal move with pegs in {position}");
                return Err(Error::input(message).help("give the moves from the start, in order"));
            }
            later = later.continued_from(position.after(jump));
            later.last_move = Some(jump);
        }
        Ok(later)
    }

    /// The move that led to the start, if that is known.
    #[doc(hidden)]
    pub fn last_move(&self) -> Option<Jump> {
        self.last_move
    }

    /// The same start with the goal `any`, `start` or a hole.
    #[doc(hidden)]
    pub fn with_goal(self, text: &str) -> Result<Self> {
        let goal = match input::fold(text).as_str() {
            "any" => None,
            "start" => Some(self.only_vacancy()?),
            _ => {
                let hole = self.board.hole(text);
                Some(hole.map_err(|error| error.context("a goal is `any`, `start` or a hole"))?)
            }
        };
        Ok(Self { goal, ..self })
    }

    /// The same start with the goal `any`.
    #[doc(hidden)]
    pub fn without_goal(&self) -> Self {
        Self {
            goal: None,
            ..self.clone()
        }
    }

    /// The hole that the goal `start` stands for.
    fn only_vacancy(&self) -> Result<Hole> {
        let vacancies: Vec<Hole> = self.vacancies().holes().collect();
        if let [hole] = vacancies[..] {
            return Ok(hole);
        }
        let start = if vacancies.is_empty() {
            "a full board".to_string()
        } else {
            self.vacancies().joined("+")
        };
        let message = format!("the goal `start` needs one empty hole, but the start is {start}");
        Err(Error::input(message).help("name the hole where the last peg must stand"))
    }

    /// The holes that were empty before the game's first move, however far it has come.
    pub(crate) fn first_vacancies(&self) -> Position {
        self.board.complement(self.origin)
    }

    /// The holes that the last peg may stand in.
    pub(crate) fn goal_holes(&self) -> Position {
        self.goal.map_or(self.board.full(), Position::only)
    }

    /// The rest of a game that has reached `position`. Its moves keep their numbers, but unlike
    /// [`Self::after`] it has no last move.
    pub(crate) fn continued_from(&self, position: Position) -> Self {
        Self {
            start: position,
            last_move: None,
            ..self.clone()
        }
    }

    /// Whether this is the problem `earlier`, or the same game taken up after more moves.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
        let is_same_game = self.board.has_shape_of(&earlier.board)
            && self.origin == earlier.origin
            && self.goal == earlier.goal;
        is_same_game && (self.start == earlier.start || self.start.pegs() < earlier.start.pegs())
    }

    /// The number of the move that is made from a position of this many pegs.
    #[doc(hidden)]
    pub fn move_number(&self, pegs: usize) -> usize {
        (self.origin_pegs + 1).saturating_sub(pegs)
    }

    /// How a game that stops in `position` has ended: 0 for a win, else the pegs left.
    pub(crate) fn outcome(&self, position: Position) -> usize {
        if self.is_won(position) {
            0
        } else {
            position.pegs()
        }
    }

    /// The number of different outcomes.
    #[doc(hidden)]
    pub fn outcomes(&self) -> usize {
        self.start.pegs() + 1
    }

    /// The empty holes of the start.
    #[doc(hidden)]
    pub fn vacancies(&self) -> Position {
        self.board.complement(self.start)
    }

    /// The holes in which position class allows a win to end.
    #[doc(hidden)]
    pub fn possible_finishes(&self) -> Position {
        let class = self.board.class(self.start);
        let wins_in = |last: Position| self.is_won(last) && self.board.class(last) == class;
        self.board
            .holes()
            .filter(|&hole| wins_in(Position::only(hole)))
            .collect()
    }

    /// Whether `symmetry` takes its start and its goal to those of `other`.
    #[doc(hidden)]
    pub fn has_image(&self, symmetry: &Symmetry, other: &Self) -> bool {
        let goal = self.goal().map(|goal| symmetry.of_hole(goal));
        symmetry.of(self.start()) == other.start() && goal == other.goal()
    }

    /// Whether `symmetry` leaves the goal where it is.
    pub(crate) fn goal_has(&self, symmetry: &Symmetry) -> bool {
        self.goal.is_none_or(|goal| symmetry.of_hole(goal) == goal)
    }

    /// What follows "from" in its name: `hole 5`, `holes 5+8`, `pegs 2+4+8` or `20 empty holes`.
    #[doc(hidden)]
    pub fn start_in_words(&self) -> String {
        let vacancies = self.vacancies();
        if vacancies.pegs() > MOST_HOLES_LISTED && self.start.pegs() <= MOST_PEGS_LISTED {
            return format!("pegs {}", self.start.joined("+"));
        }
        vacancies_in_words(&vacancies.joined("+"))
    }

    #[doc(hidden)]
    pub fn key(&self) -> ProblemKey {
        ProblemKey {
            board: self.board.name().to_string(),
            start: self.vacancies().joined("+"),
            goal: self.goal.map_or("any".to_string(), |hole| hole.to_string()),
        }
    }
}

fn unplayable(pegs: usize, board: &Board) -> Error {
    let message = format!("this start has {pegs} pegs in {} holes", board.size());
    Error::input(message).help("a start needs at least one peg and one empty hole")
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} from {}", self.board.name(), self.start_in_words())?;
        match self.goal {
            Some(goal) => write!(f, " to hole {goal}"),
            None => Ok(()),
        }
    }
}

/// A problem as the first three cells of every CSV file give it. It prints in words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProblemKey {
    pub board: String,
    /// The empty holes, joined by `+`.
    pub start: String,
    /// `any`, or a hole's number.
    pub goal: String,
}

impl Display for ProblemKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { board, start, goal } = self;
        write!(f, "{board} from {}", vacancies_in_words(start))?;
        if goal != "any" {
            write!(f, " to hole {goal}")?;
        }
        Ok(())
    }
}

/// The empty `holes` are joined by `+`.
fn vacancies_in_words(holes: &str) -> String {
    match holes.split('+').count() {
        _ if holes.is_empty() => "no empty hole".to_string(),
        1 => format!("hole {holes}"),
        2..=MOST_HOLES_LISTED => format!("holes {holes}"),
        many => format!("{many} empty holes"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_one_start_with_several_empty_holes() {
        for start in ["1+2", "1,2", "1 2"] {
            let problem = Problem::parse("triangle", start, "any").unwrap();
            assert_eq!(problem.vacancies().to_string(), "1, 2");
        }
    }
}
