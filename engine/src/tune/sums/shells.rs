//! Listing all sums, a shell at a time.
//!
//! A shell holds the sums of so many terms whose largest weight is just so large. Those of board-wide
//! features have shells of their own, since they are far fewer than the rest and easier to follow. The
//! shell of 2 terms and weight 2 begins, without `2 * moves + 2 * isolated` and other multiples:
//!
//! ```text
//! -moves - 2 * isolated     moves - 2 * isolated     -2 * moves - isolated     2 * moves - isolated
//! ```

use super::ingredients::{Ingredients, Sum, Term};
use crate::sorting::SharedSort;

/// The largest weight.
pub const HEAVIEST: i8 = 9;
/// A shell with local features waits until the board-wide shells of this many times its size are done.
const LOCAL_HANDICAP: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct Shell {
    pub terms: usize,
    pub weight: i8,
    /// Whether its sums have a feature of some set of holes.
    pub is_local: bool,
}

impl Shell {
    /// Those of at most so many terms, the smallest first.
    pub fn all(most_terms: usize, ingredients: &Ingredients) -> Vec<Self> {
        let mut shells = Vec::new();
        for terms in 1..=most_terms {
            for weight in 1..=HEAVIEST {
                for is_local in [false, true] {
                    shells.push(Self {
                        terms,
                        weight,
                        is_local,
                    });
                }
            }
        }
        shells.order_by(|a, b| a.cost(ingredients).total_cmp(&b.cost(ingredients)));
        shells
    }

    /// Its size, with multiples counted, and with its handicap.
    fn cost(self, ingredients: &Ingredients) -> f64 {
        let weightings_up_to =
            |weight: i8| (0..self.terms).fold(1.0, |n, _| n * f64::from(2 * weight));
        let weightings = weightings_up_to(self.weight) - weightings_up_to(self.weight - 1);
        let board_wide = binomial(ingredients.board_wide, self.terms);
        if self.is_local {
            LOCAL_HANDICAP * weightings * (binomial(ingredients.len(), self.terms) - board_wide)
        } else {
            weightings * board_wide
        }
    }

    pub fn sums(self, ingredients: &Ingredients) -> impl Iterator<Item = Sum> + use<> {
        let board_wide = ingredients.board_wide;
        let choices = if self.is_local {
            ingredients.len()
        } else {
            board_wide
        };
        let first = (self.terms <= choices).then(|| (0..self.terms).collect());
        let subsets = std::iter::successors(first, move |subset: &Vec<usize>| {
            next_subset(subset.clone(), choices)
        });
        subsets
            .filter(move |subset| !self.is_local || subset[self.terms - 1] >= board_wide)
            .flat_map(move |subset| self.weightings(&subset))
    }

    /// The sums of the ingredients in `subset`.
    fn weightings(self, subset: &[usize]) -> impl Iterator<Item = Sum> + use<> {
        let lowest = |&ingredient: &usize| Term {
            ingredient: ingredient as u16,
            weight: -self.weight,
        };
        let mut sum: Sum = subset.iter().map(lowest).collect();
        let mut has_more = true;
        std::iter::from_fn(move || {
            while has_more {
                let is_wanted = largest_weight(&sum) == self.weight && common_factor(&sum) == 1;
                let wanted = is_wanted.then(|| Sum::from_slice(&sum));
                has_more = self.count_on(&mut sum);
                if is_wanted {
                    return wanted;
                }
            }
            None
        })
    }

    /// Steps to the next weights, as an odometer does. Returns whether there were any.
    fn count_on(self, sum: &mut [Term]) -> bool {
        for term in sum {
            if term.weight < self.weight {
                term.weight += if term.weight == -1 { 2 } else { 1 };
                return true;
            }
            term.weight = -self.weight;
        }
        false
    }
}

pub fn largest_weight(sum: &[Term]) -> i8 {
    sum.iter().fold(0, |most, term| term.weight.abs().max(most))
}

pub fn common_factor(sum: &[Term]) -> i8 {
    let mut factor = 0;
    for term in sum {
        let mut rest = term.weight.abs();
        while rest != 0 && factor != 1 {
            (factor, rest) = (rest, factor % rest);
        }
    }
    factor
}

fn binomial(count: usize, chosen: usize) -> f64 {
    (0..chosen).fold(1.0, |ways, taken| {
        ways * count.saturating_sub(taken) as f64 / (taken + 1) as f64
    })
}

/// The next set of as many numbers below `count`, in dictionary order.
fn next_subset(mut subset: Vec<usize>, count: usize) -> Option<Vec<usize>> {
    let size = subset.len();
    let movable = (0..size).rfind(|&place| subset[place] + size - place < count)?;
    let first = subset[movable] + 1;
    for (member, number) in subset[movable..].iter_mut().zip(first..) {
        *member = number;
    }
    Some(subset)
}
