//! Many games that are stepped together: the engine of the Gymnasium environments.

use numpy::{PyArray1, PyArray2, PyReadonlyArray1};
use peglab::{Board, Dice, Picture, Position, Problem};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::exception;
use crate::function::matrix;
use crate::puzzle::Puzzle;
use crate::rows::Rows;

/// How episodes begin.
#[pyclass(frozen)]
pub struct Beginnings {
    board: Board,
    /// One is drawn for each episode.
    starts: Vec<State>,
    /// The fewest and the most random moves that follow.
    opening: (usize, usize),
}

#[pymethods]
impl Beginnings {
    /// The `puzzles` share a board.
    #[new]
    fn new(puzzles: Vec<PyRef<'_, Puzzle>>, opening: (usize, usize)) -> PyResult<Self> {
        let problems: Vec<&Problem> = puzzles
            .iter()
            .map(|puzzle| puzzle.problem())
            .collect::<PyResult<_>>()?;
        let first = problems
            .first()
            .ok_or_else(|| PyValueError::new_err("an environment needs at least one problem"))?;
        Ok(Self {
            board: first.board().clone(),
            starts: problems.into_iter().map(State::at_start).collect(),
            opening,
        })
    }
}

impl Beginnings {
    /// A start after its opening, or the end of the game if that comes first.
    fn draw(&self, mut dice: Dice) -> State {
        let mut state = self.starts[dice.below(self.starts.len())];
        let (fewest, most) = self.opening;
        for _ in 0..fewest + dice.below(most - fewest + 1) {
            let moves = self.board.count_moves(state.position);
            let choice = dice.below(moves.max(1));
            match self.board.moves(state.position).nth(choice) {
                Some(jump) => state.position = state.position.after(jump),
                None => break,
            }
        }
        state
    }
}

#[derive(Clone, Copy)]
struct State {
    position: Position,
    /// The holes in which a last peg wins.
    goal: Position,
}

impl State {
    fn at_start(problem: &Problem) -> Self {
        let holes = problem.board().holes();
        Self {
            position: problem.start(),
            goal: holes
                .filter(|&hole| problem.is_won(Position::from_iter([hole])))
                .collect(),
        }
    }

    fn is_won(self) -> bool {
        self.position.pegs() == 1 && self.position.holes().all(|hole| self.goal.has_peg(hole))
    }
}

#[pyclass]
pub struct Games {
    board: Board,
    games: Vec<Game>,
    rows: Rows,
}

#[derive(Clone)]
struct Game {
    state: State,
    seed: u64,
    /// Those that have begun since it was seeded.
    episodes: u64,
}

/// A game as it is pickled: the numbers of the holes with pegs and of its goal, its seed and its episodes.
type Saved = (Vec<usize>, Vec<usize>, u64, u64);

/// For each game, whether its action was legal.
type Legality<'py> = Bound<'py, PyArray1<bool>>;

/// For each game: its pegs, its legal actions, the number of its pegs, whether it has a move, and
/// whether it is won.
type View<'py> = (
    Bound<'py, PyArray2<i8>>,
    Bound<'py, PyArray2<i8>>,
    Bound<'py, PyArray1<i64>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
);

#[pymethods]
impl Games {
    #[new]
    fn new(beginnings: &Beginnings, count: usize) -> Self {
        let game = Game {
            state: beginnings.starts[0],
            seed: 0,
            episodes: 0,
        };
        let mut games = Self {
            board: beginnings.board.clone(),
            games: vec![game; count],
            rows: Rows::new(&beginnings.board, count),
        };
        games.set_rows();
        games
    }

    fn seed(&mut self, game: usize, seed: u64) {
        self.games[game].seed = seed;
        self.games[game].episodes = 0;
    }

    fn save(&self) -> Vec<Saved> {
        let numbers = |holes: Position| holes.holes().map(|hole| hole.number()).collect();
        let saved = |game: &Game| {
            let State { position, goal } = game.state;
            (numbers(position), numbers(goal), game.seed, game.episodes)
        };
        self.games.iter().map(saved).collect()
    }

    fn restore(&mut self, saved: Vec<Saved>) {
        let holes = |numbers: Vec<usize>| {
            let all = self.board.holes();
            all.filter(|hole| numbers.contains(&hole.number()))
                .collect()
        };
        let game_of = |(pegs, goal, seed, episodes): Saved| Game {
            state: State {
                position: holes(pegs),
                goal: holes(goal),
            },
            seed,
            episodes,
        };
        self.games = saved.into_iter().map(game_of).collect();
        self.set_rows();
    }

    /// Begins a new episode in each game that is `chosen`. The `beginnings` have the games' board.
    fn reset(
        &mut self,
        chosen: PyReadonlyArray1<'_, bool>,
        beginnings: &Beginnings,
    ) -> PyResult<()> {
        for (index, &is_chosen) in chosen.as_slice()?.iter().enumerate() {
            if !is_chosen {
                continue;
            }
            let game = &mut self.games[index];
            game.state = beginnings.draw(Dice::new(game.seed, game.episodes));
            game.episodes += 1;
            self.rows.set(index, game.state.position);
        }
        Ok(())
    }

    /// Plays each game's action, if it is legal and the game is not `idle`.
    fn step<'py>(
        &mut self,
        actions: PyReadonlyArray1<'py, i64>,
        idle: PyReadonlyArray1<'py, bool>,
    ) -> PyResult<Legality<'py>> {
        let jumps = self.board.jumps();
        let mut are_legal = vec![false; self.games.len()];
        for (index, (&action, &is_idle)) in
            actions.as_slice()?.iter().zip(idle.as_slice()?).enumerate()
        {
            let position = &mut self.games[index].state.position;
            if let Ok(action) = usize::try_from(action)
                && let Some(&jump) = jumps.get(action)
                && position.allows(jump)
                && !is_idle
            {
                *position = position.after(jump);
                self.rows.play(index, action);
                are_legal[index] = true;
            }
        }
        Ok(PyArray1::from_vec(actions.py(), are_legal))
    }

    fn view<'py>(&self, py: Python<'py>) -> PyResult<View<'py>> {
        let games = || self.games.iter();
        let has_move = |game: &Game| self.board.count_moves(game.state.position) > 0;
        let is_won = |game: &Game| game.state.is_won();
        Ok((
            matrix(py, self.rows.pegs(), self.games.len())?,
            matrix(py, self.rows.masks(), self.games.len())?,
            PyArray1::from_iter(py, games().map(|game| game.state.position.pegs() as i64)),
            PyArray1::from_iter(py, games().map(has_move)),
            PyArray1::from_iter(py, games().map(is_won)),
        ))
    }

    fn text(&self, game: usize) -> String {
        self.board.draw(self.games[game].state.position)
    }

    /// The height and the width of a picture, and its red, green and blue.
    fn pixels(&self, game: usize) -> PyResult<(u32, u32, Vec<u8>)> {
        let picture = Picture::of_position(&self.board, self.games[game].state.position);
        let pixels = picture.pixels().map_err(exception)?;
        Ok((pixels.height, pixels.width, pixels.rgb))
    }
}

impl Games {
    fn set_rows(&mut self) {
        for (index, game) in self.games.iter().enumerate() {
            self.rows.set(index, game.state.position);
        }
    }
}
