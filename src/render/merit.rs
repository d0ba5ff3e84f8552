//! How well policies play, and the one order in which reports and charts rank them.

use crate::table::rounded;

/// Figures that agree to so many digits after the first differ only by rounding.
const DECIDING_DIGITS: usize = 9;

/// A measure of how well a policy plays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    WinRate,
    MeanPegs,
}

/// What a policy is ranked by: its wins, and among equals its pegs.
#[derive(Clone, Copy)]
pub struct Merit {
    pub win_rate: Option<f64>,
    pub mean_pegs: Option<f64>,
}

/// A policy's place among all.
#[derive(Clone, Copy)]
pub struct Placed {
    /// In the experiment's order.
    pub index: usize,
    /// From 1.
    pub rank: usize,
}

/// The policies that no other is shown to beat.
pub struct Leaders {
    /// That of the one with the best value is first.
    pub indices: Vec<usize>,
    /// If not, some are only too close to tell apart.
    pub are_exactly_level: bool,
}

impl Metric {
    pub const BOTH: [Self; 2] = [Self::WinRate, Self::MeanPegs];

    /// The indices of those of its `values` that are known, best first.
    pub fn rank(self, values: impl IntoIterator<Item = Option<f64>>) -> Vec<usize> {
        let values = Vec::from_iter(values);
        let merit = |value: &Option<f64>| Merit {
            win_rate: value.filter(|_| self == Self::WinRate),
            mean_pegs: value.filter(|_| self == Self::MeanPegs),
        };
        let mut ranked = best_first(values.iter().map(merit));
        ranked.retain(|&index| values[index].is_some());
        ranked
    }
}

impl Merit {
    /// For a table that says nothing of pegs.
    pub fn of_wins(win_rate: Option<f64>) -> Self {
        Self {
            win_rate,
            mean_pegs: None,
        }
    }
}

/// The indices of `merits`. Equals keep their order, and those without figures come last.
pub fn best_first(merits: impl IntoIterator<Item = Merit>) -> Vec<usize> {
    let fault = |figure: Option<f64>| {
        figure.map_or(f64::INFINITY, |figure| rounded(figure, DECIDING_DIGITS))
    };
    let mut faults = Vec::new();
    for merit in merits {
        let lack_of_wins = merit.win_rate.map(|rate| -rate);
        faults.push([fault(lack_of_wins), fault(merit.mean_pegs)]);
    }
    let mut indices: Vec<usize> = (0..faults.len()).collect();
    indices.sort_by(|&one, &other| {
        let [wins, pegs] = [0, 1].map(|key| faults[one][key].total_cmp(&faults[other][key]));
        wins.then(pegs)
    });
    indices
}

/// The baseline, if the first of `merits` is one, and the `top` best of the others. The best is first.
pub fn shortlisted(
    merits: impl IntoIterator<Item = Merit>,
    top: usize,
    has_baseline: bool,
) -> Vec<Placed> {
    let mut shown = Vec::new();
    let mut others = 0;
    for (rank, index) in (1..).zip(best_first(merits)) {
        let is_baseline = has_baseline && index == 0;
        others += usize::from(!is_baseline);
        if is_baseline || others <= top {
            shown.push(Placed { index, rank });
        }
    }
    shown
}

/// The `items`, best first.
pub fn ranked<T>(items: &[T], merit: impl Fn(&T) -> Merit) -> Vec<&T> {
    let indices = best_first(items.iter().map(merit));
    indices.into_iter().map(|index| &items[index]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wins_decide_then_pegs_and_rounding_decides_nothing() {
        let figures = [
            (None, None),
            (Some(0.0), Some(4.0)),
            (Some(0.1 + 0.2), Some(3.0)),
            (Some(0.3), Some(2.0)),
            (Some(0.3), Some(2.0)),
            (Some(0.300_000_01), Some(9.0)),
        ];
        let merits = figures.map(|(win_rate, mean_pegs)| Merit {
            win_rate,
            mean_pegs,
        });
        assert_eq!(best_first(merits), [5, 3, 4, 2, 1, 0]);
    }
}
