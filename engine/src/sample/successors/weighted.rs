//! Playing games from a table whose moves may have any weights.
//!
//! All the games make one move before any makes the next, so that the look-ups of many are under way
//! at once. The highest 16 bits of a draw nearly always decide it, and one vector compares them with 16 moves.

use std::hint::black_box;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};
use rand::Rng;
use rand_pcg::Pcg32;

use super::table::{Node, SuccessorTable, UNIFORM};
use crate::cpu::Cpu;
use crate::policy::{Dice, Seed};

/// Moves that one step of a search compares.
const AT_ONCE: usize = 16;
/// Games whose look-ups are under way at once.
const FETCHED_TOGETHER: usize = 256;
/// The end of every move of a position whose moves are equally likely.
const NO_END: u16 = 0;
/// Bits that are so near below an end may have been rounded across it.
const MARGIN: u16 = 2;

/// Beside each entry of the `nodes`, bits that a draw must pass to be surely past it. The last of a node
/// cannot be passed. It is empty if the `running_weights` are.
pub fn ends(nodes: impl Iterator<Item = Node>, running_weights: &[f64]) -> Vec<u16> {
    if running_weights.is_empty() {
        return Vec::new();
    }
    let mut ends = vec![NO_END; running_weights.len() + AT_ONCE];
    for Node { first, count } in nodes.filter(|node| node.count > 0) {
        let sums = &running_weights[first..first + count];
        if sums[0] != UNIFORM {
            let scale = f64::from(Dice::RANGE) / sums[count - 1];
            for (end, sum) in ends[first..].iter_mut().zip(sums) {
                *end = (sum * scale + 1.0) as u16;
            }
        }
    }
    ends
}

/// Some games that are all at the same move.
pub struct Travellers<'a> {
    table: &'a SuccessorTable,
    seed: Seed,
    first_game: u64,
    games: Vec<Traveller>,
    /// Those that have come to a node with no moves.
    stopped: Vec<Traveller>,
}

struct Traveller {
    /// These two are those of its [`Dice`].
    state: u64,
    spare_half: Option<u32>,
    /// From the first game.
    number: u32,
    node: u32,
}

pub struct Stop {
    pub index: u64,
    pub outcome: usize,
    pub dice: Dice,
}

impl<'a> Travellers<'a> {
    /// The games with these `indices`, at the start of `table`.
    pub fn new(table: &'a SuccessorTable, seed: Seed, indices: Range<u64>) -> Self {
        let first_game = indices.start;
        let at_start = |index| Traveller {
            state: seed.dice(index).state(),
            spare_half: None,
            number: (index - first_game) as u32,
            node: table.start.pack(),
        };
        let (mut games, mut stopped) = (Vec::from_iter(indices.map(at_start)), Vec::new());
        if table.start.count == 0 {
            stopped.append(&mut games);
        }
        Self {
            table,
            seed,
            first_game,
            games,
            stopped,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty() && self.stopped.is_empty()
    }

    /// Takes out one of the games that have no move.
    #[inline]
    pub fn next_stop(&mut self) -> Option<Stop> {
        self.stopped.pop().map(|game| Stop {
            index: self.first_game + u64::from(game.number),
            outcome: Node::unpack(game.node).first,
            dice: self.seed.dice_at(game.state, game.spare_half),
        })
    }

    /// The outcomes of the next stops, up to so `many`.
    pub fn next_outcomes(&self, many: usize) -> impl Iterator<Item = usize> {
        let games = self.stopped.iter().rev().take(many);
        games.map(|game| Node::unpack(game.node).first)
    }

    /// Makes a move in each of the others.
    pub fn advance(&mut self, cpu: Cpu) {
        let (table, seed) = (self.table, self.seed);
        let (entries, ends) = (&table.entries[..], &table.ends[..]);
        // Each loop leaves the next to wait for what it fetches, so that it never waits itself.
        for games in self.games.chunks_mut(FETCHED_TOGETHER) {
            let first_end = |game: &Traveller| ends.get(Node::unpack(game.node).first);
            black_box(
                games
                    .iter()
                    .filter_map(first_end)
                    .fold(0, |all, end| all ^ end),
            );
            dispatch!(cpu.level(), simd => for game in &mut *games {
                game.node = table.draw(simd, ends, seed, game) as u32;
            });
            for game in games {
                game.node = entries[game.node as usize];
            }
        }
        // Backwards, so that a game which takes the place of one that stops is known to go on.
        for place in (0..self.games.len()).rev() {
            if Node::unpack(self.games[place].node).count == 0 {
                self.stopped.push(self.games.swap_remove(place));
            }
        }
    }
}

impl SuccessorTable {
    /// The entry of a `game`'s move: [`Dice::pick`], with the sums made beforehand.
    #[inline(always)]
    fn draw(&self, simd: impl Simd, ends: &[u16], seed: Seed, game: &mut Traveller) -> usize {
        let node = Node::unpack(game.node);
        if ends.get(node.first).is_none_or(|&end| end == NO_END) {
            let mut dice = seed.dice_at(game.state, game.spare_half);
            let choice = dice.below(node.count);
            (game.state, game.spare_half) = (dice.state(), dice.spare_half());
            return node.first + choice;
        }
        let before = game.state;
        let random = seed.resume(&mut game.state, Pcg32::next_u64);
        let bits = (random >> (u64::BITS - Dice::BITS)) as u16;
        let mut first = node.first;
        loop {
            let some = &ends[first..first + AT_ONCE];
            let reach = u16x16::from_slice(simd, some).simd_ge(bits).to_bitmask() as u16;
            if reach != 0 {
                let place = reach.trailing_zeros() as usize;
                if some[place] - bits > MARGIN {
                    return first + place;
                }
                return self.draw_exactly(node, &mut seed.dice_at(before, None));
            }
            first += AT_ONCE;
        }
    }

    #[cold]
    fn draw_exactly(&self, node: Node, dice: &mut Dice) -> usize {
        let sums = &self.running_weights[node.first..][..node.count];
        let target = dice.fraction() * sums[node.count - 1];
        node.first + sums[..node.count - 1].partition_point(|&sum| sum <= target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_bits_within_the_margin_of_an_end_can_fall_on_either_side_of_it() {
        let mut dice = Dice::new(0, 0);
        let mut sums = vec![1e-300];
        // Some ends are whole numbers of 2^-16, and some are past the last of those.
        sums.extend((1..40).map(|step| f64::from(step) / 64.0));
        sums.extend((0..200).map(|_| dice.fraction()));
        sums.extend([1.0 - 1e-5, 1.0 - 1e-9, 1.0]);
        sums.sort_by(f64::total_cmp);
        let count = sums.len();
        let ends = ends([Node { first: 0, count }].into_iter(), &sums);
        let least_fraction = |bits: u32| f64::from(bits) / f64::from(Dice::RANGE);
        for (&end, &sum) in ends.iter().zip(&sums) {
            assert_ne!(end, NO_END);
            assert!(end == u16::MAX || least_fraction(u32::from(end) + 1) > sum);
            assert!(least_fraction(end.saturating_sub(MARGIN).into()) < sum);
        }
        assert_eq!(ends[count - 1], u16::MAX);
    }
}
