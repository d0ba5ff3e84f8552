//! Any policy that reaches few positions, as a table of where each of its moves leads.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::kernel::{self, GROUPS, Game, Games, Job};
use super::lanes::Lanes;
use crate::cpu::Cpu;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Position, Problem};
use crate::limits::{Limits, Reserved};
use crate::policy::{Batch, Policy, is_even};

/// A node is `first << 8 | count`: its moves are that many entries of `nodes`, from `first`. A
/// game that is over is `outcome << 8`, and the entry at `outcome` leads back to it.
pub struct Table {
    start: u32,
    nodes: Vec<u32>,
    /// Beside each entry, the sum of its node's weights so far; 0 where the node draws evenly.
    /// Empty if all do.
    sums: Vec<f64>,
    _memory: Vec<Reserved>,
}

/// The moves that a policy plays in one position, with their weights.
type Fork = smallvec::SmallVec<[(Position, f64); 4]>;

impl Table {
    /// `None` if the policy reaches more than `most` positions, or they do not fit in memory.
    pub fn new(
        problem: &Problem,
        policy: &dyn Policy,
        most: usize,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        match Self::build(problem, policy, &limits.clone().with_positions(most as u64)) {
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::TooManyPositions | ErrorKind::OutOfMemory
                ) =>
            {
                Ok(None)
            }
            table => table.map(Some),
        }
    }

    fn build(problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Self> {
        // Until the end, entries hold the numbers of positions, in the order that they were met.
        let (mut entries, mut sums) = (Vec::<u32>::new(), vec![0.0; problem.outcomes()]);
        let (mut node_of, mut level, mut memory) =
            (Vec::<u32>::new(), vec![problem.start()], Vec::new());
        while !level.is_empty() {
            let met = node_of.len() + level.len();
            limits.check_positions(met as u64)?;
            memory.push(limits.reserve(400 * level.len())?);
            let (mut next, mut numbers) = (Vec::new(), FxHashMap::default());
            for (&position, fork) in level
                .iter()
                .zip(forks(problem, policy, &level)?.into_iter().flatten())
            {
                let first = if fork.is_empty() {
                    problem.outcome(position)
                } else {
                    sums.len()
                };
                node_of.push((first << 8 | fork.len()) as u32);
                let mut sum = 0.0;
                for (child, weight) in fork {
                    entries.push(*numbers.entry(child).or_insert_with(|| {
                        next.push(child);
                        (met + next.len() - 1) as u32
                    }));
                    sum += weight;
                    sums.push(sum);
                }
            }
            if sums.len() >= 1 << 24 {
                return Err(Error::new(
                    ErrorKind::TooManyPositions,
                    "a node has 24 bits for its place",
                ));
            }
            level = next;
        }
        let ends = (0..problem.outcomes() as u32).map(|outcome| outcome << 8);
        let mut nodes: Vec<u32> = ends
            .chain(entries.into_iter().map(|number| node_of[number as usize]))
            .collect();
        nodes.resize(nodes.len().next_power_of_two(), 0);
        if sums.iter().all(|&sum| sum == 0.0) {
            sums = Vec::new();
        }
        Ok(Self {
            start: node_of[0],
            nodes,
            sums,
            _memory: memory,
        })
    }

    pub fn play(&self, cpu: Cpu, games: Games<'_>) {
        if self.sums.is_empty() && self.start as u8 != 0 {
            return kernel::dispatch(cpu, (self, games));
        }
        for game in games.indices {
            let (mut dice, mut node) = (games.seed.dice(game), self.start as usize);
            while let (first, count @ 1..) = (node >> 8, node & 0xff) {
                // This repeats `Dice::pick`, with the sums made beforehand.
                let sums = &self.sums[first..first + count];
                let choice = if sums[0] == 0.0 {
                    dice.below(count)
                } else {
                    let target = dice.fraction() * sums[count - 1];
                    sums[..count - 1]
                        .iter()
                        .filter(|&&sum| sum <= target)
                        .count()
                };
                node = self.nodes[first + choice] as usize;
            }
            games.counts[node >> 8] += 1;
        }
    }
}

/// The forks of `positions`, batch by batch. Even weights come back as zeros.
fn forks(problem: &Problem, policy: &dyn Policy, positions: &[Position]) -> Result<Vec<Vec<Fork>>> {
    let of_batch =
        |batch: &mut Batch, positions: &[Position]| {
            let forks = batch.weigh(policy, problem, positions)?.zip(positions).map(
                |(weighed, position)| {
                    let scale = if is_even(weighed.weights) { 0.0 } else { 1.0 };
                    let played = weighed
                        .moves
                        .iter()
                        .zip(weighed.weights)
                        .filter(|(_, weight)| **weight > 0.0);
                    played
                        .map(|(&jump, weight)| (position.after(jump), scale * weight))
                        .collect()
                },
            );
            Ok(forks.collect())
        };
    positions
        .par_chunks(Batch::SIZE)
        .map_init(Batch::default, of_batch)
        .collect()
}

impl Job for (&Table, Games<'_>) {
    fn run<L: Lanes>(self, lanes: L) {
        lanes.run(
            #[inline(always)]
            || self.1.play(lanes, self.0),
        );
    }
}

impl<L: Lanes> Game<L> for Table {
    type State = L::Words;

    #[inline(always)]
    fn start(&self, lanes: L, play: L::Mask) -> L::Words {
        lanes.select(play, lanes.splat(self.start.into()), lanes.splat(0))
    }

    #[inline(always)]
    fn offer(
        &self,
        lanes: L,
        _: usize,
        nodes: &mut [L::Words; GROUPS],
        choices: &mut [L::Words; GROUPS],
    ) {
        for (&node, choices) in nodes.iter().zip(choices) {
            *choices = lanes.and(node, lanes.splat(0xff));
        }
    }

    #[inline(always)]
    fn make(
        &self,
        lanes: L,
        nodes: &mut [L::Words; GROUPS],
        _: &[L::Words; GROUPS],
        draws: &mut [L::Words; GROUPS],
    ) {
        for (node, &draw) in nodes.iter_mut().zip(&*draws) {
            *node = lanes.gather(&self.nodes, lanes.add(lanes.shift_down(*node, 8), draw));
        }
    }

    #[inline(always)]
    fn is_at_goal(&self, lanes: L, node: &L::Words) -> L::Mask {
        lanes.less(lanes.shift_down(*node, 8), lanes.splat(1))
    }
}
