//! The one game loop that every instruction set runs.

use std::ops::Range;

use super::lanes::Lanes;
use crate::cpu::{Cpu, Tier};
use crate::policy::{Dice, Seed};

/// Vectors played side by side, so that one's latency hides behind the others' work.
pub const GROUPS: usize = 8;

/// A policy compiled to play in lanes. A move is made in stages, each for all groups in turn.
pub trait Game<L: Lanes> {
    type State: Copy;

    /// The start in the lanes that `play`, and a game that is over in the others.
    fn start(&self, lanes: L, play: L::Mask) -> Self::State;

    /// Finds the moves to draw among at the move with this index, from 0, and counts them. A game
    /// that is over has none.
    fn offer(
        &self,
        lanes: L,
        index: usize,
        states: &mut [Self::State; GROUPS],
        choices: &mut [L::Words; GROUPS],
    );

    /// Makes the drawn moves.
    fn make(
        &self,
        lanes: L,
        states: &mut [Self::State; GROUPS],
        choices: &[L::Words; GROUPS],
        draws: &mut [L::Words; GROUPS],
    );

    /// Whether a game that is down to one peg has it at the goal.
    fn is_at_goal(&self, lanes: L, state: &Self::State) -> L::Mask;
}

/// Work that can be done with any lanes.
pub trait Job {
    fn run<L: Lanes>(self, lanes: L);
}

/// Does `job` with the lanes of `cpu`.
pub fn dispatch(cpu: Cpu, job: impl Job) {
    #[cfg(target_arch = "x86_64")]
    if let Some(lanes) = super::avx512::Avx512::new(cpu) {
        return job.run(lanes);
    } else if let Some(lanes) = super::avx2::Avx2::new(cpu) {
        return job.run(lanes);
    }
    debug_assert_eq!(cpu.tier(), Tier::Portable);
    job.run(super::portable::Portable);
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
        let (mut choices, mut draws) = ([zero; GROUPS], [zero; GROUPS]);
        let mut states = [game.start(lanes, lanes.less(zero, zero)); GROUPS];
        let (mut generators, mut outputs) =
            ([lanes.generators(self.seed, 0); GROUPS], [zero; GROUPS]);
        for first in self.indices.clone().step_by(GROUPS * L::COUNT) {
            for group in 0..GROUPS {
                let first = first.saturating_add((group * L::COUNT) as u64);
                let wanted = self.indices.end.saturating_sub(first).min(L::COUNT as u64);
                states[group] = game.start(lanes, lanes.less(lanes.indices(), lanes.splat(wanted)));
                generators[group] = lanes.generators(self.seed, first);
            }
            for (index, made) in made[..=last_move].iter_mut().enumerate() {
                game.offer(lanes, index, &mut states, &mut choices);
                // This repeats `Dice::below`, in which one output serves two draws.
                for (output, generators) in outputs.iter_mut().zip(&mut generators) {
                    *output = if index % 2 == 0 {
                        lanes.next(generators, self.seed)
                    } else {
                        lanes.shift_down(*output, Dice::BITS)
                    };
                }
                let (mut moved, half) = (0, lanes.splat((1 << Dice::BITS) - 1));
                for group in 0..GROUPS {
                    moved += lanes.count(lanes.less(zero, choices[group]));
                    let mut products =
                        lanes.multiply(lanes.and(outputs[group], half), choices[group]);
                    if lanes.count(lanes.less(lanes.and(products, half), choices[group])) != 0 {
                        std::hint::cold_path();
                        products = lanes.settle(
                            &mut generators[group],
                            self.seed,
                            products,
                            choices[group],
                        );
                    }
                    draws[group] = lanes.shift_down(products, Dice::BITS);
                }
                if moved == 0 {
                    break;
                }
                *made += moved;
                game.make(lanes, &mut states, &choices, &mut draws);
            }
            // After an early end there are no choices, and so no wins.
            for (state, &choices) in states.iter().zip(&choices) {
                wins += lanes.count(lanes.less(
                    zero,
                    lanes.select(game.is_at_goal(lanes, state), choices, zero),
                ));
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
