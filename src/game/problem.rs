//! A board with a start and a goal.

use super::{Board, Hole, Position, Symmetry};
use crate::error::{Error, Result};
use crate::input::{self, quote};

/// What is to be played: a board, the position to start from, and where the last peg must stand.
#[derive(Clone, Debug)]
pub struct Problem {
    board: Board,
    start: Position,
    goal: Option<Hole>,
    /// The pegs before move 1, which a problem taken up in mid-game remembers.
    first_pegs: usize,
}

impl Problem {
    /// A problem from the words that the command line takes, such as `("english", "d4", "any")`.
    pub fn parse(board: &str, start: &str, goal: &str) -> Result<Self> {
        let board = Board::named(board)?;
        let start = board.complement(board.hole_set(start)?);
        Self::new(board, start, None)?.with_goal(goal)
    }

    /// A problem from any position. Without a goal, one peg anywhere wins.
    pub fn new(board: Board, start: Position, goal: Option<Hole>) -> Result<Self> {
        if start
            .holes()
            .chain(goal)
            .any(|hole| hole.index() >= board.size())
        {
            return Err(Error::input(format!(
                "the start or the goal is not on {}",
                board.name()
            )));
        }
        if start.pegs() == 0 || start.pegs() == board.size() {
            return Err(Error::input(format!(
                "this start has {} pegs in {} holes",
                start.pegs(),
                board.size()
            ))
            .help("a start needs at least one peg and one empty hole"));
        }
        Ok(Self {
            board,
            start,
            goal,
            first_pegs: start.pegs(),
        })
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The position that play begins from.
    pub fn start(&self) -> Position {
        self.start
    }

    /// The hole where the last peg must stand, or `None` for anywhere.
    pub fn goal(&self) -> Option<Hole> {
        self.goal
    }

    /// Whether `position` is one peg, at the goal.
    pub fn is_won(&self, position: Position) -> bool {
        position.pegs() == 1 && self.goal.is_none_or(|goal| position.has_peg(goal))
    }

    /// The same start with the goal `any`, `start` or a hole.
    pub(crate) fn with_goal(self, text: &str) -> Result<Self> {
        let goal = match input::fold(text).as_str() {
            "any" => None,
            "start" if self.vacancies().pegs() == 1 => self.vacancies().holes().next(),
            "start" => {
                let empty = self.vacancies().joined("+");
                return Err(Error::input(format!(
                    "the goal `start` needs one empty hole, but the start is {empty}"
                ))
                .help("name the hole where the last peg must stand"));
            }
            _ => Some(
                self.board
                    .hole(text)
                    .map_err(|error| error.context("a goal is `any`, `start` or a hole"))?,
            ),
        };
        Ok(Self { goal, ..self })
    }

    /// The rest of a game that has reached `position`. Its moves keep their numbers.
    pub(crate) fn continued_from(&self, position: Position) -> Self {
        Self {
            start: position,
            ..self.clone()
        }
    }

    /// The number of the move that is made from a position of this many pegs.
    pub(crate) fn move_number(&self, pegs: usize) -> usize {
        (self.first_pegs + 1).saturating_sub(pegs)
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
    pub(crate) fn outcomes(&self) -> usize {
        self.start.pegs() + 1
    }

    /// The empty holes of the start.
    pub(crate) fn vacancies(&self) -> Position {
        self.board.complement(self.start)
    }

    /// The holes in which position class allows a win to end.
    pub(crate) fn possible_finishes(&self) -> Position {
        let class = self.board.class(self.start);
        let wins_in = |last: Position| self.is_won(last) && self.board.class(last) == class;
        self.board
            .holes()
            .filter(|hole| wins_in(Position(hole.bit())))
            .collect()
    }

    pub(crate) fn goal_has(&self, symmetry: &Symmetry) -> bool {
        self.goal.is_none_or(|goal| symmetry.of_hole(goal) == goal)
    }

    pub(crate) fn key(&self) -> ProblemKey {
        ProblemKey {
            board: self.board.name().to_string(),
            start: self.vacancies().joined("+"),
            goal: self.goal.map_or("any".to_string(), |hole| hole.to_string()),
        }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.key().fmt(f)
    }
}

/// A problem as the first three cells of every CSV file give it. It prints in words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ProblemKey {
    pub board: String,
    /// The empty holes, joined by `+`.
    pub start: String,
    /// `any`, or a hole's number.
    pub goal: String,
}

impl std::fmt::Display for ProblemKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { board, start, goal } = self;
        match start.split('+').count() {
            1 => write!(f, "{board} from hole {start}")?,
            2..=5 => write!(f, "{board} from holes {start}")?,
            many => write!(f, "{board} from {many} empty holes")?,
        }
        if goal != "any" {
            write!(f, " to hole {goal}")?;
        }
        Ok(())
    }
}

impl Board {
    /// The holes of a list such as `5+8` or `2, 4, 8`.
    pub(crate) fn hole_set(&self, text: &str) -> Result<Position> {
        let mut set = Position(0);
        let words = text.split(|c: char| matches!(c, '+' | ',' | ';') || c.is_whitespace());
        for word in words.filter(|word| !word.is_empty()) {
            let hole = self.hole(word)?;
            if set.has_peg(hole) {
                return Err(
                    Error::input(format!("{} names hole {hole} twice", quote(text)))
                        .help("name each hole once"),
                );
            }
            set.0 |= hole.bit();
        }
        if set.pegs() == 0 {
            return Err(Error::input(format!("{} names no hole", quote(text)))
                .help("give a hole's number or name"));
        }
        Ok(set)
    }

    /// The empty holes of each start that `text` names: a list, `all` or `distinct`.
    pub(crate) fn starts(&self, text: &str) -> Result<Vec<Position>> {
        let alone = |hole: Hole| Position(hole.bit());
        let is_lowest = |&hole: &Hole| {
            self.symmetries()
                .iter()
                .all(|symmetry| symmetry.of_hole(hole) >= hole)
        };
        match input::fold(text).as_str() {
            "all" => Ok(self.holes().map(alone).collect()),
            "distinct" => Ok(self.holes().filter(is_lowest).map(alone).collect()),
            _ => {
                let joined = text.split('+').map(str::trim).collect::<Vec<_>>().join("+");
                let words =
                    joined.split(|c: char| matches!(c, ',' | ';' | '[' | ']') || c.is_whitespace());
                let starts: Vec<Position> = words
                    .filter(|word| !word.is_empty())
                    .map(|word| self.hole_set(word))
                    .collect::<Result<_>>()?;
                if starts.is_empty() {
                    return Err(Error::input("the start is empty")
                        .help("give a hole, a list, `all` or `distinct`"));
                }
                Ok(starts)
            }
        }
    }
}
