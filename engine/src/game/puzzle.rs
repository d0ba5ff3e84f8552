//! A problem whose goal need not be one peg.

use std::fmt::{self, Display};

use super::{Board, Game, Hole, Jump, Notation, Position, Problem, ProblemKey, read_moves};
use crate::error::{Error, Result};
use crate::input;
use crate::limits::Limits;

/// The most sets of holes that are tried to list the ends of a puzzle.
const MOST_TRIED: usize = 250_000;

/// A [`Problem`] for the solver, whose goal may also be a pattern of pegs, or a dead end with so many.
#[derive(Clone, Debug)]
pub struct Puzzle {
    problem: Problem,
    goal: Goal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The problem's own.
    OnePeg,
    /// Exactly these pegs, whether or not a move is left.
    Pattern(Position),
    /// So many pegs, and no move.
    DeadEnd(usize),
    /// So many pegs, whether or not a move is left.
    Pegs(usize),
}

impl From<Problem> for Puzzle {
    fn from(problem: Problem) -> Self {
        Self {
            problem,
            goal: Goal::OnePeg,
        }
    }
}

impl Puzzle {
    /// The start of `problem` with another goal: `any`, `start`, a hole, a pattern such as `a4+g4`,
    /// or a dead end such as `8 pegs`.
    ///
    /// ```
    /// # use peglab_engine::{Problem, Puzzle};
    /// let problem = Problem::parse("english", "centre", "any")?;
    /// let puzzle = Puzzle::new(problem, "a4+g4")?;
    /// assert_eq!(puzzle.to_string(), "english from hole 17 to holes 14+20");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn new(problem: Problem, goal: &str) -> Result<Self> {
        if !Self::is_beyond_problems(goal) {
            return Ok(problem.with_goal(goal)?.into());
        }
        let board = problem.board();
        let goal = match pegs_counted(goal) {
            Some(number) => match input::count("pegs", number, 1..=board.size() as u64)? {
                1 => Goal::OnePeg,
                pegs => Goal::DeadEnd(pegs as usize),
            },
            None => {
                let pegs = board.hole_set(goal)?;
                if pegs.pegs() == 1 {
                    let message = format!("the pattern {} has one hole", input::quote(goal));
                    return Err(Error::input(message).help("join its holes by `+`, as in a4+g4"));
                }
                Goal::Pattern(pegs)
            }
        };
        let problem = problem.with_goal("any")?;
        Ok(Self { problem, goal })
    }

    /// Whether `goal` is of a kind that only a puzzle can have.
    #[doc(hidden)]
    pub fn is_beyond_problems(goal: &str) -> bool {
        goal.contains('+') || pegs_counted(goal).is_some()
    }

    /// Its board and start. The goal is `any` unless the puzzle's is one hole.
    ///
    /// ```
    /// # use peglab_engine::{Problem, Puzzle};
    /// let puzzle = Puzzle::new(Problem::parse("triangle", "1", "any")?, "8 pegs")?;
    /// assert_eq!(puzzle.problem().start().pegs(), 14);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The same, for work that needs the goal to be one peg and the start to have an empty hole.
    ///
    /// ```
    /// # use peglab_engine::{Problem, Puzzle};
    /// let puzzle = Puzzle::new(Problem::parse("triangle", "1", "any")?, "8 pegs")?;
    /// assert!(puzzle.as_problem().is_err());
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn as_problem(&self) -> Result<&Problem> {
        self.problem.check_vacancy()?;
        match self.goal {
            Goal::OnePeg => Ok(&self.problem),
            _ => Err(Self::refusal_of(&self.key().goal)),
        }
    }

    /// For a `goal` that only a puzzle can have.
    #[doc(hidden)]
    pub fn refusal_of(goal: &str) -> Error {
        let message = format!(
            "a goal such as {} is only for `solve`, `hint`, `replay` and `play`",
            input::quote(goal)
        );
        Error::input(message).help("give `any`, `start`, `all` or one hole")
    }

    /// Whether `position` meets the goal.
    ///
    /// ```
    /// # use peglab_engine::{Problem, Puzzle};
    /// let puzzle = Puzzle::new(Problem::parse("line4", "3", "any")?, "3+4")?;
    /// assert!(puzzle.is_won(puzzle.replay("1->3")?.end));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn is_won(&self, position: Position) -> bool {
        match self.goal {
            Goal::OnePeg => self.problem.is_won(position),
            Goal::Pattern(pattern) => position == pattern,
            Goal::DeadEnd(pegs) => {
                position.pegs() == pegs && self.board().count_moves(position) == 0
            }
            Goal::Pegs(pegs) => position.pegs() == pegs,
        }
    }

    /// As [`Problem::after`].
    ///
    /// ```
    /// # use peglab_engine::{Problem, Puzzle};
    /// let puzzle = Puzzle::new(Problem::parse("triangle", "1", "any")?, "8 pegs")?;
    /// let later = puzzle.after(&puzzle.replay("6->1")?.moves)?;
    /// assert_eq!(later.problem().start().pegs(), 13);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn after(&self, moves: &[Jump]) -> Result<Self> {
        Ok(Self {
            problem: self.problem.after(moves)?,
            goal: self.goal,
        })
    }

    /// As [`replay`](crate::replay()).
    ///
    /// ```
    /// # use peglab_engine::{Problem, Puzzle};
    /// let puzzle = Puzzle::new(Problem::parse("triangle", "5", "any")?, "10 pegs")?;
    /// assert!(puzzle.replay("14->5, 2->9, 12->5, 9->2")?.is_won);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn replay(&self, moves: &str) -> Result<Game> {
        self.replay_in(moves, None, Limits::none())
    }

    /// The same in a `notation` such as `from-0`. Without one, the observer of `limits` hears of any
    /// choice that was made in reading the moves.
    ///
    /// ```
    /// # use peglab_engine::{Limits, Problem, Puzzle};
    /// let puzzle = Puzzle::from(Problem::parse("triangle", "5", "any")?);
    /// let game = puzzle.replay_in("13-4", Some("from-0"), &Limits::default())?;
    /// assert_eq!(game.moves[0].to_string(), "14->5");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn replay_in(&self, moves: &str, notation: Option<&str>, limits: &Limits) -> Result<Game> {
        let notation = notation.map(Notation::parse).transpose()?;
        let read = read_moves(&self.problem, moves, notation)?;
        for notice in read.notices {
            limits.progress.notice(notice);
        }
        Ok(self.game(read.moves))
    }

    /// The game of `moves`, which must be legal.
    #[doc(hidden)]
    pub fn game(&self, moves: Vec<Jump>) -> Game {
        let mut game = Game::new(&self.problem, moves);
        game.is_won = self.is_won(game.end);
        game
    }

    #[doc(hidden)]
    pub fn board(&self) -> &Board {
        self.problem.board()
    }

    #[doc(hidden)]
    pub fn start(&self) -> Position {
        self.problem.start()
    }

    #[doc(hidden)]
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The holes that the goal names.
    #[doc(hidden)]
    pub fn goal_holes(&self) -> Position {
        match self.goal {
            Goal::Pattern(pattern) => pattern,
            _ => self.problem.goal().into_iter().collect(),
        }
    }

    pub(crate) fn is_won_by_any_peg(&self) -> bool {
        self.goal == Goal::OnePeg && self.problem.goal().is_none()
    }

    /// The same start, to be brought down to so many `pegs` anywhere.
    pub(crate) fn down_to(&self, pegs: usize) -> Self {
        Self {
            problem: self.problem.without_goal(),
            goal: Goal::Pegs(pegs),
        }
    }

    /// The same goal from a `position` that the start has led to.
    pub(crate) fn continued_from(&self, position: Position) -> Self {
        Self {
            problem: self.problem.continued_from(position),
            goal: self.goal,
        }
    }

    /// The pegs of a position that meets the goal.
    #[doc(hidden)]
    pub fn pegs_at_end(&self) -> usize {
        match self.goal {
            Goal::OnePeg => 1,
            Goal::Pattern(pattern) => pattern.pegs(),
            Goal::DeadEnd(pegs) | Goal::Pegs(pegs) => pegs,
        }
    }

    /// Every position that meets the goal, unless they are too many to list.
    #[doc(hidden)]
    pub fn wins(&self) -> Option<Vec<Position>> {
        if let Goal::Pattern(pattern) = self.goal {
            return Some(vec![pattern]);
        }
        let mut wins = positions_of(self.board(), self.pegs_at_end())?;
        wins.retain(|&position| self.is_won(position));
        Some(wins)
    }

    /// The *ends*: those of [`Self::wins`] that position class allows.
    #[doc(hidden)]
    pub fn ends(&self) -> Option<Vec<Position>> {
        let board = self.board();
        let class = board.class(self.start());
        let mut ends = self.wins()?;
        ends.retain(|&end| board.class(end) == class);
        Some(ends)
    }

    #[doc(hidden)]
    pub fn key(&self) -> ProblemKey {
        let mut key = self.problem.key();
        match self.goal {
            Goal::OnePeg => {}
            Goal::Pattern(pattern) => key.goal = pattern.joined("+"),
            Goal::DeadEnd(pegs) | Goal::Pegs(pegs) => key.goal = format!("{pegs} pegs"),
        }
        key
    }
}

impl Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problem.fmt(f)?;
        match self.goal {
            Goal::OnePeg => Ok(()),
            Goal::Pattern(_) => write!(f, " to holes {}", self.key().goal),
            Goal::DeadEnd(_) | Goal::Pegs(_) => write!(f, " to {}", self.key().goal),
        }
    }
}

/// The `8` of `8 pegs`.
fn pegs_counted(goal: &str) -> Option<&str> {
    let goal = goal.trim();
    let lowercase = goal.to_ascii_lowercase();
    let number = lowercase
        .strip_suffix("pegs")
        .or(lowercase.strip_suffix("peg"))?;
    Some(goal[..number.len()].trim_end_matches([' ', '-', '_']))
}

/// Every position of so many `pegs`, unless they are too many.
fn positions_of(board: &Board, pegs: usize) -> Option<Vec<Position>> {
    let holes = board.size();
    let chosen = pegs.min(holes - pegs);
    let mut count = 1;
    for placed in 0..chosen {
        count = count * (holes - placed) / (placed + 1);
        if count > MOST_TRIED {
            return None;
        }
    }
    let mut sets = vec![Position::EMPTY];
    for _ in 0..chosen {
        let mut larger = Vec::new();
        for set in sets {
            let first_free = set.holes().last().map_or(0, Hole::number);
            let later = board.holes().skip(first_free);
            larger.extend(later.map(|hole| set.union(Position::only(hole))));
        }
        sets = larger;
    }
    if chosen < pegs {
        for set in &mut sets {
            *set = board.complement(*set);
        }
    }
    Some(sets)
}
