//! The sums that new ones are bred from: a pool of the best for each number of terms.
//!
//! A sum's *kind* is its features and their signs. A pool holds one sum of a kind, and only if each of
//! its terms is worth having. So it does not fill with small changes to one good sum:
//!
//! | sum | merit | |
//! | --- | --- | --- |
//! | `moves - corners` | 0.5 | in the pool of two terms |
//! | `moves - 2 * corners` | 0.4 | left out: it is of the same kind |
//! | `9 * moves - 9 * corners + edges` | 0.5 | left out: it is no better than a kind within it |

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::ingredients::{Sum, Term};
use crate::policy::{Dice, Seed};
use crate::sorting::SharedSort;
use crate::tune::contest::{Bar, Verdict};

struct Member {
    sum: Sum,
    kind: u64,
    verdict: Verdict,
}

pub struct Pools {
    /// By the number of terms, from 1. The most promising come first.
    by_terms: Vec<Vec<Member>>,
    /// What a sum must reach to enter each.
    bars: Vec<Bar>,
    size: usize,
    /// By kind, the highest merit that a pool has held.
    records: FxHashMap<u64, f64>,
}

/// What `term` adds to the number that stands for a kind.
fn mark(term: &Term) -> u64 {
    Seed::mix(2 * u64::from(term.ingredient) + u64::from(term.weight > 0) + 1)
}

fn kind_of(sum: &Sum) -> u64 {
    sum.iter().fold(0, |kind, term| kind ^ mark(term))
}

fn most_promising_first(one: Verdict, other: Verdict) -> Ordering {
    let by_merit = other.merit.total_cmp(&one.merit);
    by_merit.then(one.mean_pegs.total_cmp(&other.mean_pegs))
}

impl Pools {
    /// Each holds at most `size` sums.
    pub fn new(most_terms: usize, size: usize) -> Self {
        Self {
            by_terms: (0..most_terms).map(|_| Vec::new()).collect(),
            bars: vec![Bar::NONE; most_terms],
            size,
            records: FxHashMap::default(),
        }
    }

    /// What `sum` must reach to enter its pool. Among sums that never win, the pegs decide.
    pub fn bar(&self, sum: &Sum) -> Bar {
        let bar = self.bars[sum.len() - 1];
        let kind = kind_of(sum);
        let kinds = sum.iter().map(|term| kind ^ mark(term)).chain([kind]);
        let records = kinds.filter_map(|own| self.records.get(&own));
        let to_pass = records.filter(|&&record| record > 0.0);
        Bar {
            merit: to_pass.fold(bar.merit, |most, record| record.next_up().max(most)),
            ..bar
        }
    }

    pub fn admit(&mut self, mut passed: Vec<(Sum, Verdict)>) {
        // The shorter sums set records for the longer.
        passed.order_by_key(|(sum, _)| sum.len());
        for (sum, verdict) in passed {
            if verdict.merit >= self.bar(&sum).merit {
                let kind = kind_of(&sum);
                self.insert(Member { sum, kind, verdict });
            }
        }
        // A sum that would not enter the pool of fewer terms is of no use either.
        let mut bar = Bar::NONE;
        for (pool, own) in self.by_terms.iter().zip(&mut self.bars) {
            if let Some(last) = pool.get(self.size - 1) {
                let pegs = pool.iter().map(|member| member.verdict.mean_pegs);
                let mut pegs: Vec<f64> = pegs.collect();
                pegs.sort_by(f64::total_cmp);
                let median = pegs[pegs.len() / 2];
                bar = Bar {
                    merit: bar.merit.max(last.verdict.merit),
                    mean_pegs: Some(bar.mean_pegs.map_or(median, |pegs| pegs.min(median))),
                };
            }
            *own = bar;
        }
    }

    fn insert(&mut self, new: Member) {
        let pool = &mut self.by_terms[new.sum.len() - 1];
        let place =
            pool.partition_point(|own| most_promising_first(own.verdict, new.verdict).is_le());
        if place >= self.size || pool[..place].iter().any(|own| own.kind == new.kind) {
            return;
        }
        self.records.insert(new.kind, new.verdict.merit);
        pool.retain(|own| own.kind != new.kind);
        pool.insert(place, new);
        pool.truncate(self.size);
    }

    /// Whether some sum cannot be bettered.
    pub fn has_perfect(&self) -> bool {
        let mut firsts = self.by_terms.iter().filter_map(|pool| pool.first());
        firsts.any(|first| first.verdict.merit >= 1.0)
    }

    /// A sum of so many `terms`, or of fewer if there is none. The better are the more likely.
    pub fn draw(&self, terms: usize, dice: &mut Dice) -> Option<&Sum> {
        let pool = self.by_terms[..terms]
            .iter()
            .rfind(|pool| !pool.is_empty())?;
        let reach = 1 + dice.below(pool.len());
        Some(&pool[dice.below(reach)].sum)
    }
}
