//! Any policy that reaches few positions, as a table of where each of its moves leads.
//!
//! A position is a [`Node`], which names a run of the table's entries: one for each move that the
//! policy may play there, holding the node that the move leads to. So a move is one look-up. The
//! table begins with an entry for each outcome, which is where the node of a finished game points.
//!
//! Here is `random` on the row `. o o .`. Either move leaves one peg, and the goal is hole 1, so
//! the first move ends in outcome 1 (a peg in the wrong hole) and the second in outcome 0 (a win).
//! Nodes are written (first entry, count), and the start is (3, 2).
//!
//! ```text
//! entry     0       1       2       3       4
//! node    (0, 0)  (1, 0)  (2, 0)  (1, 0)  (0, 0)
//!         ------ outcomes ------  - the start's -
//! ```
//!
//! An outcome's entry holds its own node, so a finished game, which always draws 0, stays as it is.
//!
//! For a policy that looks at the last move, a position has a node for each [`State`] that it is in.

mod draw;
mod lockstep;
mod opening;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use opening::Opening;

use super::dispatch::WorkInLanes;
use super::kernel::Games;
use crate::cpu::Cpu;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Jump;
use crate::limits::{Limits, Reserved};
use crate::policy::{Batch, Dice, Schedule, State, Weighed, is_uniform};

/// A packed node has its count in this many low bits, and its first entry above them.
const COUNT_BITS: u32 = 8;
const COUNT_MASK: u32 = (1 << COUNT_BITS) - 1;
const MOST_ENTRIES: usize = 1 << (u32::BITS - COUNT_BITS);

/// The memory that is set aside for each position, for the table and for building it.
const BYTES_PER_POSITION: usize = 400;
/// And for each legal move of a level while that is added: its successor, and a place in the next.
const BYTES_PER_MOVE: usize = 2 * size_of::<Successor>() + 2 * size_of::<State>();

/// The weight of every move of a position whose moves are equally likely. No other move that is
/// played has it.
const UNIFORM: f64 = 0.0;

/// A position, as the run of entries that holds its successors.
#[derive(Clone, Copy)]
struct Node {
    /// The first of those entries. For a game that is over, its outcome.
    first: usize,
    /// How many there are; 0 if the game is over.
    count: usize,
}

impl Node {
    fn ending(outcome: usize) -> Self {
        Self {
            first: outcome,
            count: 0,
        }
    }

    fn pack(self) -> u32 {
        debug_assert!(self.count <= COUNT_MASK as usize);
        (self.first << COUNT_BITS | self.count) as u32
    }

    fn unpack(packed: u32) -> Self {
        Self {
            first: (packed >> COUNT_BITS) as usize,
            count: (packed & COUNT_MASK) as usize,
        }
    }
}

/// Every position that a policy reaches, with the moves between them.
pub struct SuccessorTable {
    start: Node,
    /// Packed nodes, padded to a power of two.
    entries: Vec<u32>,
    /// Beside each entry, the sum of the weights of its run so far. Empty if all are [`UNIFORM`].
    running_weights: Vec<f64>,
    _memory: Vec<Reserved>,
}

impl SuccessorTable {
    /// `None` if the policy reaches more than `most_positions`, or they do not fit in memory.
    pub fn new(
        schedule: &Schedule<'_>,
        most_positions: u64,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        let limits = limits.clone().with_positions(most_positions);
        match Self::build(schedule, &limits) {
            Ok(table) => Ok(Some(table)),
            Err(error) if is_too_large(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn build(schedule: &Schedule<'_>, limits: &Limits) -> Result<Self> {
        let mut builder = Builder::new(schedule);
        let mut level = vec![schedule.start()];
        while !level.is_empty() {
            level = builder.add_level(&level, limits)?;
        }
        Ok(builder.finish())
    }

    pub fn play(&self, cpu: Cpu, mut games: Games<'_>) {
        // The loop in lockstep draws only among equal weights, and needs a start of two pegs or more.
        if self.running_weights.is_empty() && self.start.count > 0 {
            self.work_on(cpu, games);
            return;
        }
        for game in games.indices.clone() {
            let outcome = self.play_one(games.seed.dice(game));
            games.end(game, outcome);
        }
    }

    /// The outcome of one game.
    #[inline]
    fn play_one(&self, mut dice: Dice) -> usize {
        let mut node = self.start;
        while node.count > 0 {
            node = self.after_move(node, &mut dice);
        }
        node.first
    }

    #[inline]
    fn after_move(&self, node: Node, dice: &mut Dice) -> Node {
        let entries = node.first..node.first + node.count;
        let choice = match self.running_weights.get(entries) {
            Some(running_weights) => pick(running_weights, dice),
            None => dice.below(node.count),
        };
        Node::unpack(self.entries[node.first + choice])
    }
}

fn is_too_large(error: &Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::TooManyPositions | ErrorKind::OutOfMemory
    )
}

/// [`Dice::pick`], with the sums made beforehand.
#[inline]
fn pick(running_weights: &[f64], dice: &mut Dice) -> usize {
    if running_weights[0] == UNIFORM {
        return dice.below(running_weights.len());
    }
    let last = running_weights.len() - 1;
    let target = dice.fraction() * running_weights[last];
    running_weights[..last]
        .iter()
        .filter(|&&sum| sum <= target)
        .count()
}

/// A table in the making, level by level from the start.
///
/// A position's node is not known until its own level is added. So positions are numbered in the
/// order that they are met, and entries hold those numbers until the end.
struct Builder<'a> {
    schedule: &'a Schedule<'a>,
    /// The packed node of the position with each number.
    nodes: Vec<u32>,
    /// For each entry after those of the outcomes, the number of its position.
    successor_numbers: Vec<u32>,
    /// For every entry, those of the outcomes too.
    running_weights: Vec<f64>,
    memory: Vec<Reserved>,
}

impl<'a> Builder<'a> {
    fn new(schedule: &'a Schedule<'a>) -> Self {
        Self {
            schedule,
            nodes: Vec::new(),
            successor_numbers: Vec::new(),
            running_weights: vec![UNIFORM; schedule.problem.outcomes()],
            memory: Vec::new(),
        }
    }

    /// Adds the positions of `level`, and returns those of the next. If it fails, it adds none.
    fn add_level(&mut self, level: &[State], limits: &Limits) -> Result<Vec<State>> {
        let positions_met = self.nodes.len() + level.len();
        limits.check_positions(positions_met as u64)?;
        self.memory
            .push(limits.reserve(BYTES_PER_POSITION * level.len())?);
        let board = self.schedule.problem.board();
        let moves = level.iter().map(|state| board.count_moves(state.position));
        let _for_moves = limits.reserve(BYTES_PER_MOVE * moves.sum::<usize>())?;

        let batches: Vec<Vec<Successors>> = level
            .par_chunks(Batch::SIZE)
            .map_init(Batch::default, |batch, states| {
                successors_of_each(batch, self.schedule, states, limits)
            })
            .collect::<Result<_>>()?;
        let counts = || batches.iter().flatten().map(Successors::len);
        let entries = self.running_weights.len() + counts().sum::<usize>();
        if entries >= MOST_ENTRIES || counts().any(|count| count > COUNT_MASK as usize) {
            let message = "the table has more entries than a node can point to";
            return Err(Error::new(ErrorKind::TooManyPositions, message));
        }
        let mut next = NextLevel {
            first_number: positions_met,
            states: Vec::new(),
            numbers: FxHashMap::default(),
        };
        for (&state, successors) in level.iter().zip(batches.iter().flatten()) {
            self.add_state(state, successors, &mut next);
        }
        Ok(next.states)
    }

    fn add_state(&mut self, state: State, successors: &[Successor], next: &mut NextLevel) {
        let node = if successors.is_empty() {
            Node::ending(self.schedule.problem.outcome(state.position))
        } else {
            Node {
                first: self.running_weights.len(),
                count: successors.len(),
            }
        };
        self.nodes.push(node.pack());

        let mut running_weight = 0.0;
        for successor in successors {
            running_weight += successor.weight;
            self.running_weights.push(running_weight);
            self.successor_numbers.push(next.number_of(successor.state));
        }
    }

    fn finish(mut self) -> SuccessorTable {
        let endings =
            (0..self.schedule.problem.outcomes()).map(|outcome| Node::ending(outcome).pack());
        let successors = self
            .successor_numbers
            .iter()
            .map(|&number| self.nodes[number as usize]);
        let mut entries: Vec<u32> = endings.chain(successors).collect();
        debug_assert_eq!(entries.len(), self.running_weights.len());
        entries.resize(entries.len().next_power_of_two(), 0);

        if self.running_weights.iter().all(|&sum| sum == UNIFORM) {
            self.running_weights = Vec::new();
        }
        SuccessorTable {
            start: Node::unpack(self.nodes[0]),
            entries,
            running_weights: self.running_weights,
            _memory: self.memory,
        }
    }
}

/// The different states that one level leads to, in the order that they are met.
struct NextLevel {
    first_number: usize,
    states: Vec<State>,
    numbers: FxHashMap<State, u32>,
}

impl NextLevel {
    /// The number of `state`, which gets the next free one if it is new.
    fn number_of(&mut self, state: State) -> u32 {
        *self.numbers.entry(state).or_insert_with(|| {
            let number = self.first_number + self.states.len();
            self.states.push(state);
            number as u32
        })
    }
}

/// Where a move that the policy may play leads.
struct Successor {
    state: State,
    weight: f64,
}

type Successors = SmallVec<[Successor; 4]>;

fn successors_of_each(
    batch: &mut Batch,
    schedule: &Schedule<'_>,
    states: &[State],
    limits: &Limits,
) -> Result<Vec<Successors>> {
    let problem = schedule.problem;
    // The states are of one level, and so are all their successors.
    let pegs = states[0].position.pegs();
    let weighed = batch.weigh(schedule.mover(pegs).policy, problem, states, limits)?;
    let recall = schedule.recall_after(pegs);
    Ok(states
        .iter()
        .zip(weighed)
        .map(|(&state, weighed)| {
            successors_of(&weighed, |jump| {
                recall.reduce(problem.board(), state.after(jump))
            })
        })
        .collect())
}

fn successors_of(weighed: &Weighed<'_>, state_after: impl Fn(Jump) -> State) -> Successors {
    let is_uniform = is_uniform(weighed.weights);
    let mut successors = Successors::new();
    for (&jump, &weight) in weighed.moves.iter().zip(weighed.weights) {
        if weight > 0.0 {
            successors.push(Successor {
                state: state_after(jump),
                weight: if is_uniform { UNIFORM } else { weight },
            });
        }
    }
    successors
}
