//! Making a table, level by level from the start.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::table::{COUNT_MASK, MOST_ENTRIES, Node, SuccessorTable, UNIFORM};
use super::weighted;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Jump;
use crate::limits::{Limits, Reserved};
use crate::policy::{Batch, Schedule, State, Weighed, is_uniform};

/// The memory that is set aside for each position, for the table and for building it.
const BYTES_PER_POSITION: usize = 400;
/// And for each legal move of a level while that is added: its successor, and a place in the next.
const BYTES_PER_MOVE: usize = 2 * size_of::<Successor>() + 2 * size_of::<Met>();

/// A state that games come to.
#[derive(Clone, Copy)]
pub struct Met {
    pub state: State,
    number: u32,
    /// That a game does so by way of positions in the table.
    pub chance: f64,
}

impl From<Met> for State {
    fn from(met: Met) -> Self {
        met.state
    }
}

pub fn is_too_large(error: &Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::TooManyPositions | ErrorKind::OutOfMemory
    )
}

/// A position's node is not known until its own level is added. So positions are numbered in the
/// order that they are met, and entries hold those numbers until the end.
pub struct Builder<'a> {
    schedule: &'a Schedule<'a>,
    /// The packed node of the position with each number.
    nodes: Vec<u32>,
    /// How many of those have been added.
    positions: usize,
    /// For each entry after those of the outcomes, the number of its position.
    successor_numbers: Vec<u32>,
    /// For every entry, those of the outcomes too.
    running_weights: Vec<f64>,
    memory: Vec<Reserved>,
}

impl<'a> Builder<'a> {
    pub fn new(schedule: &'a Schedule<'a>) -> Self {
        Self {
            schedule,
            nodes: vec![0],
            positions: 0,
            successor_numbers: Vec::new(),
            running_weights: vec![UNIFORM; schedule.problem.outcomes()],
            memory: Vec::new(),
        }
    }

    pub fn first_level(&self) -> Vec<Met> {
        vec![Met {
            state: self.schedule.start(),
            number: 0,
            chance: 1.0,
        }]
    }

    /// Makes the games that come to `met` stop there, as if they had ended in this `outcome`.
    pub fn stop_at(&mut self, met: &Met, outcome: usize) {
        self.nodes[met.number as usize] = Node::ending(outcome).pack();
    }

    /// Adds the positions of `level`, and returns those of the next. If it fails, it adds none.
    pub fn add_level(&mut self, level: &[Met], limits: &Limits) -> Result<Vec<Met>> {
        limits.check_positions((self.positions + level.len()) as u64)?;
        self.memory
            .push(limits.reserve(BYTES_PER_POSITION * level.len())?);
        let board = self.schedule.problem.board();
        let moves = level
            .iter()
            .map(|met| board.count_moves(met.state.position));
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
            first_number: self.nodes.len(),
            states: Vec::new(),
            places: FxHashMap::default(),
        };
        for (met, successors) in level.iter().zip(batches.iter().flatten()) {
            self.add_state(met, successors, &mut next);
        }
        self.positions += level.len();
        self.nodes.resize(self.nodes.len() + next.states.len(), 0);
        Ok(next.states)
    }

    fn add_state(&mut self, met: &Met, successors: &[Successor], next: &mut NextLevel) {
        let node = if successors.is_empty() {
            Node::ending(self.schedule.problem.outcome(met.state.position))
        } else {
            Node {
                first: self.running_weights.len(),
                count: successors.len(),
            }
        };
        self.nodes[met.number as usize] = node.pack();

        let mut running_weight = 0.0;
        for successor in successors {
            running_weight += successor.weight;
            self.running_weights.push(running_weight);
            let number = next.add(successor.state, met.chance * successor.chance);
            self.successor_numbers.push(number);
        }
    }

    pub fn finish(mut self) -> SuccessorTable {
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
        let nodes = self.nodes.iter().map(|&packed| Node::unpack(packed));
        SuccessorTable {
            ends: weighted::ends(nodes, &self.running_weights),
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
    states: Vec<Met>,
    places: FxHashMap<State, u32>,
}

impl NextLevel {
    /// Adds a `chance` of coming to `state`, and returns its number: the next free one if it is new.
    fn add(&mut self, state: State, chance: f64) -> u32 {
        let place = *self.places.entry(state).or_insert_with(|| {
            self.states.push(Met {
                state,
                number: (self.first_number + self.states.len()) as u32,
                chance: 0.0,
            });
            self.states.len() as u32 - 1
        });
        let met = &mut self.states[place as usize];
        met.chance += chance;
        met.number
    }
}

/// Where a move that the policy may play leads.
struct Successor {
    state: State,
    weight: f64,
    chance: f64,
}

type Successors = Vec<Successor>;

fn successors_of_each(
    batch: &mut Batch,
    schedule: &Schedule<'_>,
    states: &[Met],
    limits: &Limits,
) -> Result<Vec<Successors>> {
    let problem = schedule.problem;
    // The states are of one level, and so are all their successors.
    let pegs = states[0].state.position.pegs();
    let weighed = batch.weigh(schedule.mover(pegs).policy, problem, states, limits)?;
    let recall = schedule.recall_after(pegs);
    Ok(states
        .iter()
        .zip(weighed)
        .map(|(met, weighed)| {
            successors_of(&weighed, |jump| {
                recall.reduce(problem.board(), met.state.after(jump))
            })
        })
        .collect())
}

fn successors_of(weighed: &Weighed<'_>, state_after: impl Fn(Jump) -> State) -> Successors {
    let is_uniform = is_uniform(weighed.weights);
    let mut successors = Successors::with_capacity(weighed.moves.len());
    let moves = weighed.moves.iter().zip(weighed.weights);
    for ((&jump, &weight), chance) in moves.zip(weighed.chances()) {
        if weight > 0.0 {
            successors.push(Successor {
                state: state_after(jump),
                weight: if is_uniform { UNIFORM } else { weight },
                chance,
            });
        }
    }
    successors
}
