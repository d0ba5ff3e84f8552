//! A board with a start and a goal, and all that can be asked of one.

use std::time::Duration;

use numpy::PyArray1;
use peglab::front::json;
use peglab::{Aim, Draw, Error, Experiment, Game, Picture, Problem};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::{Call, Settings, exception};
use crate::function::{GivenPolicy, Handicapped, mark_pegs};
use crate::keys::to_toml;

#[pyclass(frozen)]
pub struct Puzzle(pub peglab::Puzzle);

/// The pegs of all the positions in one row, and then for each whether it is winnable, its fewest
/// pegs and whether it is for testing.
type Labelled<'py> = (
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<i64>>,
    Bound<'py, PyArray1<bool>>,
);

#[pymethods]
impl Puzzle {
    /// Those of an experiment that has these `keys`.
    #[staticmethod]
    fn all(keys: &Bound<'_, PyAny>, settings: Bound<'_, Settings>) -> PyResult<Vec<Self>> {
        let text = to_toml(keys)?;
        let puzzles =
            Call::new(settings).run(|limits| Experiment::parse(&text)?.puzzles(&limits))?;
        Ok(puzzles.into_iter().map(Self).collect())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn json(&self) -> String {
        json::puzzle(&self.0)
    }

    fn is_built_in(&self) -> bool {
        self.0.problem().board().is_built_in()
    }

    fn holes(&self) -> usize {
        self.0.problem().board().holes().len()
    }

    fn pegs(&self) -> Vec<bool> {
        let mut pegs = vec![false; self.holes()];
        mark_pegs(self.0.problem().start(), &mut pegs, true);
        pegs
    }

    fn jumps(&self) -> Vec<[usize; 3]> {
        let jumps = self.0.problem().board().jumps().iter();
        jumps
            .map(|jump| [jump.from, jump.over, jump.to].map(|hole| hole.number()))
            .collect()
    }

    fn legal(&self) -> Vec<bool> {
        let problem = self.0.problem();
        let jumps = problem.board().jumps().iter();
        jumps.map(|&jump| problem.start().allows(jump)).collect()
    }

    /// For each symmetry, the image of each hole, counted from 0.
    fn symmetries(&self) -> Vec<Vec<usize>> {
        let board = self.0.problem().board();
        let images = |symmetry: &peglab::Symmetry| {
            board
                .holes()
                .map(|hole| symmetry.of_hole(hole).number() - 1)
                .collect()
        };
        board.symmetries().iter().map(images).collect()
    }

    /// The puzzle after some `moves`, and their game as JSON.
    fn after(
        &self,
        moves: &str,
        notation: Option<&str>,
        settings: Bound<'_, Settings>,
    ) -> PyResult<(Self, String)> {
        Call::new(settings).run(|limits| {
            let game = self.0.replay_in(moves, notation, &limits)?;
            Ok((Self(self.0.after(&game.moves)?), json::game(&self.0, &game)))
        })
    }

    /// A picture of the start, or of a game from it.
    fn svg(&self, moves: Option<&str>) -> PyResult<String> {
        let problem = self.0.problem();
        let game: Option<Game> = moves
            .map(|moves| self.0.replay(moves))
            .transpose()
            .map_err(exception)?;
        let picture = match game {
            Some(game) => Picture::of_game(problem.board(), &game),
            None => Picture::of_position(problem.board(), problem.start()),
        };
        Ok(picture.svg().to_string())
    }

    /// The chance of a win, and of each number of pegs from 0 on.
    fn odds(
        &self,
        policy: Handicapped,
        settings: Bound<'_, Settings>,
    ) -> PyResult<(f64, Vec<f64>)> {
        let problem = self.problem()?;
        let call = Call::new(settings);
        let line = call.line.clone();
        let odds = call
            .run(|limits| peglab::odds(problem, &*policy.for_problem(problem, &line)?, &limits))?;
        let chances = (0..=problem.start().pegs()).map(|pegs| odds.pegs_left(pegs));
        Ok((odds.win(), chances.collect()))
    }

    /// The wins, and the games that leave each number of pegs from 0 on.
    fn play(
        &self,
        policy: Handicapped,
        games: u64,
        seed: u64,
        settings: Bound<'_, Settings>,
    ) -> PyResult<(u64, Vec<u64>)> {
        let problem = self.problem()?;
        let call = Call::new(settings);
        let line = call.line.clone();
        let tally = call.run(|limits| {
            let policy = policy.for_problem(problem, &line)?;
            peglab::play_within(problem, &*policy, games, seed, &limits)
        })?;
        let games = (0..=problem.start().pegs()).map(|pegs| tally.pegs_left(pegs));
        Ok((tally.wins(), games.collect()))
    }

    /// One of the games that `play` plays, as JSON.
    fn game(
        &self,
        policy: Handicapped,
        seed: u64,
        index: u64,
        settings: Bound<'_, Settings>,
    ) -> PyResult<String> {
        let problem = self.problem()?;
        let call = Call::new(settings);
        let line = call.line.clone();
        call.run(|limits| {
            let policy = policy.for_problem(problem, &line)?;
            let game = peglab::sample_game(problem, &*policy, seed, index, &limits)?;
            Ok(json::game(&self.0, &game))
        })
    }

    fn ceiling(&self, slip: &str, opening: &str, settings: Bound<'_, Settings>) -> PyResult<f64> {
        let problem = self.problem()?;
        Call::new(settings).run(|limits| {
            let handicap = peglab::front::read_handicap(Some(slip), Some(opening))?;
            peglab::ceiling(problem, handicap.slip, handicap.opening, &limits)
        })
    }

    fn solve(
        &self,
        aim: &str,
        seconds: Option<f64>,
        settings: Bound<'_, Settings>,
    ) -> PyResult<String> {
        let aim = match aim {
            "fewest_chains" => Aim::FewestChains,
            "fewest_pegs" => Aim::FewestPegs,
            "shortest_game" => Aim::ShortestGame,
            _ => Aim::Win,
        };
        let time = seconds.map(Duration::try_from_secs_f64).transpose();
        let time =
            time.map_err(|_| PyValueError::new_err("time must be a number of seconds, 0 or more"))?;
        Call::new(settings).run(|mut limits| {
            if let Some(time) = time {
                limits = limits.with_time(time);
            }
            Ok(json::answer(&self.0, aim, &self.0.solve(aim, &limits)))
        })
    }

    fn hint(&self, policy: Option<GivenPolicy>, settings: Bound<'_, Settings>) -> PyResult<String> {
        let call = Call::new(settings);
        let line = call.line.clone();
        call.run(|limits| {
            let policy = policy
                .map(|given| given.for_problem(self.0.problem(), &line))
                .transpose()?;
            let advice = self.0.hint(policy.as_deref(), &limits)?;
            Ok(json::advice(&self.0, &advice))
        })
    }

    fn positions<'py>(
        &self,
        count: usize,
        seed: u64,
        policy: Option<GivenPolicy>,
        is_balanced: bool,
        test_share: f64,
        settings: Bound<'py, Settings>,
    ) -> PyResult<Labelled<'py>> {
        let py = settings.py();
        let problem = self.problem()?;
        let call = Call::new(settings);
        let line = call.line.clone();
        let drawn = call.run(|limits| -> Result<_, Error> {
            let policy = policy
                .map(|given| given.for_problem(problem, &line))
                .transpose()?;
            let mut draw = Draw::new(count, seed);
            draw.policy = policy.as_deref();
            draw.is_balanced = is_balanced;
            draw.test_share = test_share;
            peglab::positions(problem, &draw, &limits)
        })?;
        let mut pegs = vec![false; drawn.len() * self.holes()];
        for (labelled, row) in drawn.iter().zip(pegs.chunks_mut(self.holes())) {
            mark_pegs(labelled.position, row, true);
        }
        Ok((
            PyArray1::from_vec(py, pegs),
            PyArray1::from_iter(py, drawn.iter().map(|labelled| labelled.is_winnable)),
            PyArray1::from_iter(py, drawn.iter().map(|labelled| labelled.fewest_pegs as i64)),
            PyArray1::from_iter(py, drawn.iter().map(|labelled| labelled.is_test)),
        ))
    }
}

impl Puzzle {
    pub fn problem(&self) -> PyResult<&Problem> {
        self.0.as_problem().map_err(exception)
    }
}
