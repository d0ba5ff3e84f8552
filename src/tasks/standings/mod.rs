//! The same policies in one contest or in several, such as a board each: which is best, and one table.

mod best;
mod table;

pub use table::Room;

use peglab_engine::stats::{Interval, are_equal};

use super::score::Score;
use crate::render::merit::{Leaders, Metric};
use crate::table::Variant;

pub struct Standings {
    /// Of the policies, in the experiment's order.
    pub names: Vec<String>,
    /// Whether the first is a baseline.
    pub has_baseline: bool,
    /// What comes before a contest's title in a sentence: `on`.
    pub preposition: &'static str,
    /// There is at least one.
    pub contests: Vec<Contest>,
}

pub struct Contest {
    /// Such as `english`. A lone contest may do without.
    pub title: String,
    /// One for each policy.
    pub scores: Vec<Score>,
    /// For each of [`Metric::BOTH`].
    pub leaders: [Option<Leaders>; 2],
}

impl Standings {
    /// There is at least one of the `variants`.
    pub fn new<'a>(
        variants: impl IntoIterator<Item = &'a Variant>,
        preposition: &'static str,
        contests: Vec<Contest>,
    ) -> Self {
        let variants = Vec::from_iter(variants);
        Self {
            names: variants.iter().map(|variant| variant.name()).collect(),
            has_baseline: variants[0].can_be_baseline(),
            preposition,
            contests,
        }
    }
}

impl Contest {
    /// One policy beats another if their intervals are apart.
    pub fn new(title: String, scores: &[Score]) -> Self {
        Self::by_differences(title, scores, |metric, one, other| {
            let (low, high) = scores[one].estimate(metric)?.interval?;
            let (other_low, other_high) = scores[other].estimate(metric)?.interval?;
            let less = |one, other| {
                if are_equal(one, other) {
                    0.0
                } else {
                    one - other
                }
            };
            Some((less(low, other_high), less(high, other_low)))
        })
    }

    /// One policy beats another if the interval of their `difference` misses 0.
    pub fn by_differences(
        title: String,
        scores: &[Score],
        difference: impl Fn(Metric, usize, usize) -> Option<Interval>,
    ) -> Self {
        let of_metric =
            |metric| leaders(metric, scores, |one, other| difference(metric, one, other));
        Self {
            title,
            scores: scores.to_vec(),
            leaders: Metric::BOTH.map(of_metric),
        }
    }
}

/// Policies without a figure are left out, and there are no leaders if all are such.
fn leaders(
    metric: Metric,
    scores: &[Score],
    difference: impl Fn(usize, usize) -> Option<Interval>,
) -> Option<Leaders> {
    let ranked = metric.rank(scores.iter().map(|own| Some(own.estimate(metric)?.value)));
    let (&top, others) = ranked.split_first()?;
    let mut leaders = Leaders {
        indices: vec![top],
        are_exactly_level: true,
    };
    for &other in others {
        let interval = difference(top, other);
        if interval.is_none_or(|(low, high)| low <= 0.0 && 0.0 <= high) {
            leaders.indices.push(other);
            leaders.are_exactly_level &= interval == Some((0.0, 0.0));
        }
    }
    Some(leaders)
}
