//! Playing games from a table whose moves may have any weights.
//!
//! All the games make one move before any makes the next, in *parties* of 128, so that many look-ups
//! are under way at once. The highest 16 bits of a draw nearly always decide it, and one vector compares them with 16 moves.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use super::table::{COUNT_BITS, Node, SuccessorTable, UNIFORM};
use crate::cpu::Cpu;
use crate::formula::rows::{GAMES, GameSet, Mask, Row, either, high_half, mask};
use crate::policy::{Dice, Seed};
use crate::sample::round_dice::{RoundDice, may_be_biased};

/// Moves that one vector compares. A draw of a later one is made again by itself.
const AT_ONCE: usize = 16;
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
    first_game: u64,
    /// All are full but the last, and none is empty.
    parties: Vec<Party>,
    /// Those that have come to a node with no moves.
    pub stopped: Vec<Stop>,
}

/// Up to a round of games.
struct Party {
    size: usize,
    /// Counted from the first game.
    numbers: Row<u32>,
    nodes: Row<u32>,
    dice: RoundDice,
}

pub struct Stop {
    pub index: u64,
    pub outcome: usize,
    pub dice: Dice,
}

impl<'a> Travellers<'a> {
    /// The games with these `indices`, at the start of `table`.
    pub fn new(table: &'a SuccessorTable, seed: Seed, indices: Range<u64>) -> Self {
        let party = |first: u64| {
            let mut dice = RoundDice::new(seed);
            let size = (indices.end - first).min(GAMES as u64) as usize;
            for game in 0..size {
                dice.set_game(game, &seed.dice(first + game as u64));
            }
            Party {
                size,
                numbers: Row::of(|game| (first - indices.start) as u32 + game as u32),
                nodes: Row::splat(table.start.pack()),
                dice,
            }
        };
        let mut travellers = Self {
            table,
            first_game: indices.start,
            parties: indices.clone().step_by(GAMES).map(party).collect(),
            stopped: Vec::new(),
        };
        if table.start.count == 0 {
            for place in (0..travellers.parties.len()).rev() {
                travellers.stop(place, GameSet::within(0..travellers.parties[place].size));
            }
        }
        travellers
    }

    pub fn is_empty(&self) -> bool {
        self.parties.is_empty() && self.stopped.is_empty()
    }

    /// Makes a move in each game that has not stopped.
    pub fn advance(&mut self, cpu: Cpu) {
        // Backwards, so that a game which takes the place of one that stops has had its move.
        for place in (0..self.parties.len()).rev() {
            let party = &mut self.parties[place];
            let stopping = dispatch!(cpu.level(), simd => party.advance(simd, self.table));
            self.stop(place, stopping);
        }
    }

    /// Takes these `games` out of the party in one `place`, and fills it up from the last.
    fn stop(&mut self, place: usize, games: GameSet) {
        for game in games.games_backwards() {
            let party = &self.parties[place];
            self.stopped.push(Stop {
                index: self.first_game + u64::from(party.numbers[game]),
                outcome: Node::unpack(party.nodes[game]).first,
                dice: party.dice.of_game(game),
            });
            let last = self.parties.last_mut().expect("one has the game");
            last.size -= 1;
            let own = last.size;
            let (number, node, dice) = (last.numbers[own], last.nodes[own], last.dice.of_game(own));
            let party = &mut self.parties[place];
            (party.numbers[game], party.nodes[game]) = (number, node);
            party.dice.set_game(game, &dice);
            if own == 0 {
                self.parties.pop();
            }
        }
    }
}

impl Party {
    /// Makes a move in each game by [`Dice::pick`], and returns those that then have none.
    ///
    /// Each look-up has a loop of its own, so that none waits for another.
    #[inline(always)]
    fn advance(&mut self, simd: impl Simd, table: &SuccessorTable) -> GameSet {
        let firsts = Row::of(|game| self.nodes[game] >> COUNT_BITS);
        let counts = Row::of(|game| self.nodes[game] as u8);
        let mut first_ends = Row::splat(NO_END);
        for (end, &first) in first_ends.0.iter_mut().zip(&firsts.0[..self.size]) {
            *end = table.ends.get(first as usize).map_or(NO_END, |&own| own);
        }
        let is_uniform: Row<Mask> = Row::of(|game| mask(first_ends[game] == NO_END));
        let bits = self.dice.roll(|game| is_uniform[game]);

        let (mut places, mut ends) = (Row::<u16>::splat(0), Row::splat(NO_END));
        if !table.ends.is_empty() {
            for (game, &first) in firsts.0[..self.size].iter().enumerate() {
                let some = &table.ends[first as usize..][..AT_ONCE];
                let reach = u16x16::from_slice(simd, some)
                    .simd_ge(bits[game])
                    .to_bitmask();
                let place = (reach | 1 << (AT_ONCE - 1)).trailing_zeros() as usize;
                (places[game], ends[game]) = (place as u16, some[place]);
            }
        }
        let among_equals = Row::of(|game| high_half(bits[game], counts[game].into()));
        let places = Row::either(&is_uniform, &among_equals, &places);
        let mut entries = Row::of(|game| firsts[game].wrapping_add(places[game].into()));

        let is_in_doubt = Row::of(|game| {
            let is_near_its_end = mask(ends[game].saturating_sub(bits[game]) <= MARGIN);
            either(
                is_uniform[game],
                may_be_biased(bits[game], counts[game]),
                is_near_its_end,
            )
        });
        let all = GameSet::within(0..self.size);
        for game in GameSet::of(simd, &is_in_doubt).intersection(all).games() {
            let mut dice = self.dice.before_roll(game);
            entries[game] = table.draw_exactly(Node::unpack(self.nodes[game]), &mut dice) as u32;
            self.dice.set_game(game, &dice);
        }
        for (node, &entry) in self.nodes.0.iter_mut().zip(&entries.0[..self.size]) {
            *node = table.entries[entry as usize];
        }
        GameSet::of(simd, &Row::of(|game| mask(self.nodes[game] as u8 == 0))).intersection(all)
    }
}

impl SuccessorTable {
    /// The entry that [`Dice::pick`] would draw, with the sums made beforehand.
    #[cold]
    fn draw_exactly(&self, node: Node, dice: &mut Dice) -> usize {
        if self.ends.get(node.first).is_none_or(|&end| end == NO_END) {
            return node.first + dice.below(node.count);
        }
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
