//! What `solve`, `hint`, `replay` and `play` share: one problem, and the moves made in it.

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::game::{Game, Jump, Notation, Position, Problem, Puzzle};
use peglab_engine::input::{self, Given};
use peglab_engine::limits::Limits;
use peglab_engine::spec::{Compiled, compile_in};

use super::args::Situation;
use super::piped::{self, Solved};
use crate::plan::boards::GivenBoard;
use crate::plan::problems::Problems;
use crate::render::{pegs_left, plural};

const STANDARD_INPUT: &str = "standard input";

impl Situation {
    pub fn puzzles(&self, limits: &Limits) -> Result<Vec<Puzzle>> {
        puzzles_of(&self.problem.problems()?, limits)
    }

    pub fn one_puzzle(&self, limits: &Limits) -> Result<Puzzle> {
        only(self.puzzles(limits)?)
    }

    /// The puzzle and its moves; or several, if they come from `solve`.
    pub fn games(&self, limits: &Limits) -> Result<Vec<(Puzzle, Game)>> {
        if self.moves == ["-"] && self.problem.reads_standard_input() {
            return Err(Error::input(
                "the board and the moves cannot both come from standard input",
            )
            .help("give the board as a file, or the moves as arguments"));
        }
        let problems = self.problem.problems()?;
        let mut text = Given::named("MOVES", &self.moves.join(" "));
        if self.moves == ["-"] {
            let input = input::read_stream(std::io::stdin(), STANDARD_INPUT, bounds::TEXT_BYTES)?;
            if let Some(solved) = piped::read(&input) {
                return games_of(solved?, &problems, limits);
            }
            text = Given::named(STANDARD_INPUT, &input);
        }
        let puzzle = only(puzzles_of(&problems, limits)?)?;
        // Unquoted, `6->1` sends the output to a file named 1 and leaves only `6-`.
        let has_lost_arrow = self
            .moves
            .iter()
            .any(|word| word.len() > 1 && word.ends_with('-'));
        let notation = self.problem.notation.as_deref();
        match text.parse(|text| puzzle.replay_in(text, notation, limits)) {
            Err(error) if has_lost_arrow => {
                Err(error.help("put moves with `->` in quotes, or the shell takes the `>`"))
            }
            game => Ok(vec![(puzzle, game?)]),
        }
    }

    pub fn one_game(&self, limits: &Limits) -> Result<(Puzzle, Game)> {
        only(self.games(limits)?)
    }

    /// The puzzle after the moves.
    pub fn now(&self, limits: &Limits) -> Result<Puzzle> {
        let (puzzle, game) = self.one_game(limits)?;
        puzzle.after(&game.moves)
    }

    pub fn notation(&self) -> Result<Option<Notation>> {
        self.problem
            .notation
            .as_deref()
            .map(Notation::parse)
            .transpose()
    }

    pub fn policy(&self, text: &str, puzzle: &Puzzle) -> Result<Compiled> {
        let notation = self.notation()?.unwrap_or_default();
        Given::named("--policy", text).parse(|text| compile_in(notation, text, puzzle.problem()))
    }
}

fn puzzles_of(problems: &Problems, limits: &Limits) -> Result<Vec<Puzzle>> {
    let puzzles = problems.puzzles()?;
    for notice in problems.notices() {
        limits.progress.notice(notice);
    }
    Ok(puzzles)
}

fn only<T>(mut all: Vec<T>) -> Result<T> {
    if all.len() != 1 {
        let message = format!(
            "one board, one start and one goal are wanted here, not {}",
            plural(all.len(), "problem")
        );
        let fix =
            "give --board, --start and --goal one value each; join the holes of one start as 5+8";
        return Err(Error::input(message).help(fix));
    }
    Ok(all.remove(0))
}

/// The games that came through a pipe. A start that is `given` picks out its own game.
fn games_of(solved: Vec<Solved>, given: &Problems, limits: &Limits) -> Result<Vec<(Puzzle, Game)>> {
    let mut puzzles = Vec::new();
    for one in &solved {
        puzzles.push(overridden(&one.puzzle, given)?);
    }
    let mut pairs: Vec<(Puzzle, Solved)> = puzzles.into_iter().zip(solved).collect();
    let has_own_start =
        |(puzzle, solved): &(Puzzle, Solved)| puzzle.start() == solved.puzzle.start();
    if pairs.iter().any(has_own_start) {
        pairs.retain(has_own_start);
    }
    let mut games = Vec::new();
    for (puzzle, solved) in pairs {
        let text = Given::named(STANDARD_INPUT, &solved.moves);
        let game = text.parse(|text| puzzle.replay_in(text, Some("standard"), limits))?;
        games.push((puzzle, game));
    }
    Ok(games)
}

/// A `piped` puzzle, with whatever board, start and goal are `given` in place of its own.
fn overridden(piped: &Puzzle, given: &Problems) -> Result<Puzzle> {
    let mut problems = given.clone();
    if problems.boards.is_empty() {
        problems.boards = vec![GivenBoard::new(piped.board().clone())];
    }
    let flagged = only(problems.puzzles()?)?;
    let start = if given.has_start() {
        flagged.start()
    } else {
        piped.start()
    };
    let goal = match given.goal {
        Some(_) => flagged.key().goal,
        None => piped.key().goal,
    };
    let problem = Problem::new(flagged.board().clone(), start, None)?;
    Puzzle::new(problem, &goal)
}

pub fn listed(moves: &[Jump]) -> String {
    let moves: Vec<String> = moves.iter().map(Jump::to_string).collect();
    moves.join(", ")
}

/// Whether its start is a win, or has no move.
pub fn is_over(puzzle: &Puzzle) -> bool {
    puzzle.is_won(puzzle.start()) || puzzle.board().count_moves(puzzle.start()) == 0
}

/// How the game stands in `position`, as a sentence.
pub fn ending(puzzle: &Puzzle, position: Position) -> String {
    let left = pegs_left(position.pegs());
    let moves = puzzle.board().count_moves(position);
    if puzzle.is_won(position) {
        let holes = if position.pegs() == 1 {
            "hole"
        } else {
            "holes"
        };
        format!("{left}, in {holes} {position}: a win.")
    } else if position.pegs() == 1 {
        format!("{left}, in hole {position}, which is not the goal.")
    } else if moves == 0 {
        format!("{left}, and no legal move.")
    } else {
        format!("{left}, and {}.", plural(moves, "legal move"))
    }
}
