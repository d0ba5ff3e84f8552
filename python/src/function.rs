//! A Python function over NumPy batches, as a policy.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, SyncSender};

use numpy::{Element, PyArray1, PyArray2, PyArrayMethods};
use peglab::front::{Checked, handicapped, model_policy};
use peglab::{
    Board, Dice, Error, Jump, Player, Policy, Position, Problem, Symmetry, Turn, parse_policy,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::call::{Line, Message};

const WAY_OUT: &str = "play it as `peglab.agent(act)`, where `act(pegs, legal)` returns the action \
                       for one position, and do without exact odds";

/// A policy as `peglab._policy` hands it over.
#[derive(FromPyObject)]
pub enum GivenPolicy {
    Notation(String),
    Function(GivenFunction),
    Model { name: String, data: PyBackedBytes },
}

/// A policy, and the slip and the opening that it is to play under.
#[derive(FromPyObject)]
pub struct Handicapped(GivenPolicy, Option<String>, Option<String>);

impl Handicapped {
    pub fn for_problem(
        self,
        problem: &Problem,
        line: &Arc<Line>,
    ) -> Result<Arc<dyn Policy>, Error> {
        let Self(policy, slip, opening) = self;
        handicapped(
            policy.for_problem(problem, line)?,
            slip.as_deref(),
            opening.as_deref(),
        )
    }
}

#[derive(FromPyObject)]
pub struct GivenFunction {
    /// It takes `pegs`, `legal` and the board's jumps, and returns a float array of the right shape.
    weigh: Py<PyAny>,
    name: String,
    /// Whether it claims the board's symmetries.
    is_symmetric: bool,
    /// Whether it may be random or remember. It then gives a weight to just one move.
    is_agent: bool,
}

impl GivenPolicy {
    pub fn for_problem(
        self,
        problem: &Problem,
        line: &Arc<Line>,
    ) -> Result<Arc<dyn Policy>, Error> {
        match self {
            Self::Notation(text) => parse_policy(&text, problem),
            Self::Function(given) => Ok(given.into_policy(line)),
            Self::Model { name, data } => model_policy(name, data.to_vec(), problem),
        }
    }
}

impl GivenFunction {
    pub fn into_policy(self, line: &Arc<Line>) -> Arc<dyn Policy> {
        let function = Function {
            function: Arc::new(self.weigh),
            is_symmetric: self.is_symmetric,
            line: Arc::clone(line),
        };
        if self.is_agent {
            return Arc::new(Agent(function));
        }
        let name = format!("the function `{}`", self.name);
        Arc::new(Checked::new(Arc::new(function), &name, WAY_OUT))
    }
}

/// A function that is asked about one position at a time, game after game.
struct Agent(Function);

impl Policy for Agent {
    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Box::new(self))
    }

    fn rolls_own_dice(&self) -> bool {
        true
    }
}

impl Player for &Agent {
    fn choose(&mut self, turn: &Turn<'_>, _: &mut Dice) -> Result<usize, Error> {
        let mut weights = vec![0.0; turn.moves.len()];
        self.0.weigh(turn, &mut weights)?;
        let chosen = weights.iter().position(|&weight| weight > 0.0);
        chosen.ok_or_else(|| Error::failed("the agent has chosen no legal move"))
    }
}

struct Function {
    function: Arc<Py<PyAny>>,
    is_symmetric: bool,
    line: Arc<Line>,
}

impl Policy for Function {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
        self.weigh_all(std::slice::from_ref(turn), weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<(), Error> {
        let Some(first) = turns.first() else {
            return Ok(());
        };
        let actions = Actions::new(first.board());
        let holes = first.board().holes().len();
        let jumps = first.board().jumps().len();
        let mut pegs = vec![false; turns.len() * holes];
        let mut legal = vec![false; turns.len() * jumps];
        let mut places = Vec::with_capacity(weights.len());
        for (row, turn) in turns.iter().enumerate() {
            mark_pegs(turn.position, &mut pegs[row * holes..][..holes], true);
            for &jump in turn.moves {
                let place = row * jumps + actions.of(jump);
                legal[place] = true;
                places.push(place);
            }
        }
        let (reply, replies) = mpsc::sync_channel(1);
        self.line.send(Message::Question(Question {
            function: Arc::clone(&self.function),
            board: first.board().clone(),
            rows: turns.len(),
            pegs,
            legal,
            places,
            reply,
        }));
        let answer = replies
            .recv()
            .map_err(|_| Error::failed("the policy has raised an exception"))?;
        weights.copy_from_slice(&answer);
        if !are_allowed(turns, weights) {
            self.line.has_bad_weights.store(true, Relaxed);
        }
        Ok(())
    }

    fn has_symmetry(&self, _: &Symmetry) -> bool {
        self.is_symmetric
    }
}

fn are_allowed(turns: &[Turn<'_>], mut weights: &[f64]) -> bool {
    let are_finite = weights
        .iter()
        .all(|weight| (0.0..f64::INFINITY).contains(weight));
    let has_a_move = |turn: &Turn<'_>| {
        let own = weights.split_off(..turn.moves.len()).unwrap_or_default();
        own.iter().any(|&weight| weight > 0.0)
    };
    are_finite && turns.iter().all(has_a_move)
}

/// One batch, for the thread that may call Python.
pub struct Question {
    function: Arc<Py<PyAny>>,
    board: Board,
    rows: usize,
    pegs: Vec<bool>,
    legal: Vec<bool>,
    /// Where the legal moves are among the weights, row after row.
    places: Vec<usize>,
    reply: SyncSender<Vec<f64>>,
}

impl Question {
    pub fn answer(self, py: Python<'_>) -> PyResult<()> {
        let jumps = self.board.jumps();
        let holes = jumps
            .iter()
            .flat_map(|jump| [jump.from, jump.over, jump.to]);
        let columns = holes.map(|hole| hole.number() as i64 - 1).collect();
        let arguments = (
            matrix(py, self.pegs, self.rows)?,
            matrix(py, self.legal, self.rows)?,
            matrix(py, columns, jumps.len())?,
        );
        let weights = self.function.bind(py).call1(arguments)?;
        let picked = match weights.cast::<PyArray2<f32>>() {
            Ok(narrow) => pick(narrow, &self.places)?,
            Err(_) => pick(weights.cast::<PyArray2<f64>>()?, &self.places)?,
        };
        self.reply.send(picked).ok();
        Ok(())
    }
}

fn pick<T: Element + Copy + Into<f64>>(
    weights: &Bound<'_, PyArray2<T>>,
    places: &[usize],
) -> PyResult<Vec<f64>> {
    let weights = weights.try_readonly()?;
    let weights = weights.as_slice()?;
    Ok(places.iter().map(|&place| weights[place].into()).collect())
}

/// The `values` of so many `rows`, of which there must be some, as an array.
pub fn matrix<T: Element>(
    py: Python<'_>,
    values: Vec<T>,
    rows: usize,
) -> PyResult<Bound<'_, PyArray2<T>>> {
    let columns = values.len() / rows;
    PyArray1::from_vec(py, values).reshape([rows, columns])
}

pub fn mark_pegs<T: Copy>(position: Position, row: &mut [T], mark: T) {
    for hole in position.holes() {
        row[hole.number() - 1] = mark;
    }
}

/// The index of each jump among the board's.
struct Actions {
    holes: usize,
    /// For each pair of ends, the first jump that has them. On a graph, others may follow it.
    first_by_ends: Vec<u16>,
    board: Board,
}

impl Actions {
    fn new(board: &Board) -> Self {
        let holes = board.holes().len();
        let mut actions = Self {
            holes,
            first_by_ends: vec![0; holes * holes],
            board: board.clone(),
        };
        for (index, &jump) in board.jumps().iter().enumerate().rev() {
            let place = actions.place(jump);
            actions.first_by_ends[place] = index as u16;
        }
        actions
    }

    fn place(&self, jump: Jump) -> usize {
        (jump.from.number() - 1) * self.holes + jump.to.number() - 1
    }

    fn of(&self, jump: Jump) -> usize {
        let first = usize::from(self.first_by_ends[self.place(jump)]);
        let mut later = self.board.jumps()[first..].iter();
        let offset = later.position(|&own| own == jump);
        first + offset.expect("a legal move is one of the board's jumps")
    }
}
