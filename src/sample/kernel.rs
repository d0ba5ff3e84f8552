//! The one game loop that every instruction set runs.

use std::ops::Range;

use super::lanes::{Lanes, Scalar};
use crate::cpu::Cpu;
use crate::policy::Seed;

/// Vectors played side by side, so that one's latency hides behind the others' work.
const GROUPS: usize = 4;

/// A policy compiled to play in lanes.
pub trait Game<L: Lanes> {
    type State: Copy;

    /// The start in the lanes that `play`, and a game that is over in the others.
    fn start(&self, lanes: L, play: L::Mask) -> Self::State;

    /// Makes the move with this index, from 0, in every game. Returns how many moves each had to
    /// choose from, which is 0 where the game is over.
    fn step(&self, lanes: L, index: usize, state: &mut Self::State, dice: &mut L::Dice) -> L::Words;

    /// Whether a game that is down to one peg has it at the goal.
    fn is_at_goal(&self, lanes: L, state: &Self::State) -> L::Mask;
}

/// Work that can be done with any lanes.
pub trait Job {
    fn run<L: Lanes>(self, lanes: L, cpu: Cpu);
}

/// Does `job` with the widest lanes of `cpu`.
pub fn dispatch(cpu: Cpu, job: impl Job) {
    #[cfg(target_arch = "x86_64")]
    if let Some(lanes) = super::avx512::Avx512::new(cpu) {
        return job.run(lanes, cpu);
    } else if let Some(lanes) = Scalar::<true>::new(cpu) {
        return job.run(lanes, cpu);
    }
    job.run(Scalar::PORTABLE, cpu);
}

/// Some games to play, and the counts to add their outcomes to.
pub struct Games<'a> {
    pub seed: Seed,
    pub indices: Range<u64>,
    pub counts: &'a mut [u64],
}

impl Games<'_> {
    /// Plays them all from a start of at least two pegs.
    #[inline(always)]
    pub fn play<L: Lanes, G: Game<L>>(self, lanes: L, game: &G) {
        let last_move = self.counts.len() - 3;
        // How many games made each move; the tally follows without looking at single games.
        let (mut made, mut wins) = ([0; 64], 0);
        let zero = lanes.splat(0);
        for first in self.indices.clone().step_by(GROUPS * L::COUNT) {
            let group = |group: u64| first.wrapping_add(group * L::COUNT as u64);
            let mut dice = [
                lanes.dice(self.seed, group(0)),
                lanes.dice(self.seed, group(1)),
                lanes.dice(self.seed, group(2)),
                lanes.dice(self.seed, group(3)),
            ];
            let mut states = [game.start(lanes, lanes.less(zero, zero)); GROUPS];
            for (index, state) in states.iter_mut().enumerate() {
                let wanted = self.indices.end.saturating_sub(group(index as u64)).min(L::COUNT as u64);
                *state = game.start(lanes, lanes.less(lanes.indices(), lanes.splat(wanted)));
            }
            for (index, made) in made[..=last_move].iter_mut().enumerate() {
                let mut moved = 0;
                for (state, dice) in states.iter_mut().zip(&mut dice) {
                    let choices = game.step(lanes, index, state, dice);
                    moved += lanes.count(lanes.less(zero, choices));
                    if index == last_move {
                        wins += lanes.count(
                            lanes.less(zero, lanes.select(game.is_at_goal(lanes, state), choices, zero)),
                        );
                    }
                }
                *made += moved;
                if moved == 0 {
                    break;
                }
            }
        }
        let mut playing = self.indices.end - self.indices.start;
        for (count, made) in self.counts[2..].iter_mut().rev().zip(made) {
            *count += playing - made;
            playing = made;
        }
        self.counts[1] += playing - wins;
        self.counts[0] += wins;
    }
}
