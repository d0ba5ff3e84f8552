//! Sorting where its speed does not matter.
//!
//! The standard library compiles a whole sort for each comparison that it is given, which slows the
//! build. These sort the items' places instead, so they all share one.

use std::cmp::Ordering;

/// As `sort_by` and `sort_by_key`: equal items stay in their order.
pub trait SharedSort<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }
}

impl<T> SharedSort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for [one, other] in swaps(self.len(), &|one, other| compare(&self[one], &self[other])) {
            self.swap(one, other);
        }
    }
}

/// The swaps that put so many items in order.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<[usize; 2]> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&one, &other| compare(one, other));
    let mut swaps = Vec::new();
    for first in 0..count {
        // The first item of each cycle is handed on until it comes to its own place.
        let mut place = first;
        while sources[place] != first {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push([place, source]);
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Dice;

    #[test]
    fn it_gives_the_order_of_a_stable_sort() {
        let mut dice = Dice::new(0, 0);
        for count in 0..100 {
            let mut items = Vec::from_iter((0..count).map(|place| (dice.below(20), place)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.order_by_key(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}
