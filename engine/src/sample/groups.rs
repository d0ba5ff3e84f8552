//! A row's first games summed in groups, from which any two rows can be compared game for game.
//!
//! Game k is in group k mod 1,024. The sums are whole numbers, so they do not depend on how the games
//! were shared among threads, shards or sittings.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Tally;
use crate::stats::{GroupDifference, Pairs};

/// Up to so many games, each is a group of its own. Past that, the width of an interval comes within
/// about 2 % of what single games would give.
const GROUPS: usize = 1024;

/// Only so many games of a row are summed. They show well enough how two rows move together, and
/// the games after them are played at full speed.
const GROUPED_GAMES: u64 = 10_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GroupSums {
    games: u64,
    /// By group, the pegs left. Both lists leave out any zeros at their end.
    pegs: Vec<u32>,
    wins: Vec<u32>,
}

/// The [`GroupSums`] of a row's seeds, each of which is from game 0.
#[derive(Clone, Default)]
pub struct PooledSums<'a>(pub Vec<&'a GroupSums>);

impl GroupSums {
    /// Those of these `indices` that are summed.
    pub fn part_of(indices: Range<u64>) -> Range<u64> {
        indices.start.min(GROUPED_GAMES)..indices.end.min(GROUPED_GAMES)
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn is_empty(&self) -> bool {
        self.games == 0
    }

    /// For each group the indices of its games, and the pegs that they left. The row begins with the
    /// game `first`.
    pub fn pegs_by_group(&self, first: u64) -> impl Iterator<Item = (Vec<u64>, u32)> {
        let end = first + self.games;
        (first..end).take(GROUPS).map(move |leader| {
            let pegs = self.pegs.get((leader % GROUPS as u64) as usize);
            let indices = (leader..end).step_by(GROUPS).collect();
            (indices, pegs.copied().unwrap_or(0))
        })
    }

    /// Adds the `outcomes` of consecutive games, from the one with the index `first`.
    pub(super) fn add_games(&mut self, first: u64, mut outcomes: &[u8]) {
        self.games += outcomes.len() as u64;
        self.pegs.resize(GROUPS, 0);
        self.wins.resize(GROUPS, 0);
        let mut group = (first % GROUPS as u64) as usize;
        while !outcomes.is_empty() {
            let (lap, rest) = outcomes.split_at(outcomes.len().min(GROUPS - group));
            let sums = self.pegs[group..].iter_mut().zip(&mut self.wins[group..]);
            for ((pegs, wins), &outcome) in sums.zip(lap) {
                // No sum can overflow, and a check would keep this from becoming vector code.
                *pegs = pegs.wrapping_add(outcome.max(1).into());
                *wins = wins.wrapping_add((usize::from(outcome) == Tally::WIN).into());
            }
            outcomes = rest;
            group = 0;
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.games += other.games;
        for (own, more) in [(&mut self.pegs, &other.pegs), (&mut self.wins, &other.wins)] {
            own.resize(own.len().max(more.len()), 0);
            for (sum, more) in own.iter_mut().zip(more) {
                *sum += more;
            }
            while own.last() == Some(&0) {
                own.pop();
            }
        }
    }
}

impl PooledSums<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|sums| sums.is_empty())
    }

    /// These wins less those of `other`, which has the same seeds and games.
    pub fn wins_minus(&self, other: &Self) -> Pairs {
        self.minus(other, |sums| &sums.wins)
    }

    /// The same for the pegs left.
    pub fn pegs_minus(&self, other: &Self) -> Pairs {
        self.minus(other, |sums| &sums.pegs)
    }

    fn minus(&self, other: &Self, list_of: fn(&GroupSums) -> &[u32]) -> Pairs {
        let mut groups = Vec::new();
        for (own, other) in self.0.iter().zip(&other.0) {
            debug_assert_eq!(own.games, other.games);
            for group in 0..own.games.min(GROUPS as u64) {
                let sum = |sums| {
                    list_of(sums)
                        .get(group as usize)
                        .map_or(0.0, |&sum| sum.into())
                };
                groups.push(GroupDifference {
                    games: (own.games - group).div_ceil(GROUPS as u64) as f64,
                    difference: sum(own) - sum(other),
                });
            }
        }
        Pairs::new(groups)
    }
}
