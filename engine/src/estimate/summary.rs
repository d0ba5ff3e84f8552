//! What some walks say, how far to trust it, and what to do next. These are pure functions.
//!
//! The values of walks have a long right tail. Until it has been sampled, both the mean and the
//! variance come out too low, and the interval is confidently wrong. So an interval counts as
//! reliable only if the walks are many for their skewness, and the pilots bear them out.

use std::fmt::{self, Display};

use super::{Design, Walk};
use crate::stats::{Interval, Mean};

/// Fewer walks cannot show the shape of their tail.
const FEWEST_WALKS: u64 = 20;
/// Cochran's rule: a mean is near enough to normal from so many values times the squared skewness.
const WALKS_PER_SQUARED_SKEWNESS: f64 = 25.0;
/// Walks that all but agree may yet hide a rare one that does not. The interval allows for one more
/// that is off by this share of the mean.
const UNSEEN_DEVIATION: f64 = 0.5;
/// An exact value refutes an estimate from so many times as far off as the end of its interval,
/// which is about four standard errors.
const REFUTATION: f64 = 2.0;
/// Pilots whose mean is so many standard errors away contradict the walks.
const CONTRADICTION: f64 = 4.0;
/// Wider walks get there sooner than this many narrow ones.
const MOST_WALKS_BEFORE_WIDENING: f64 = 400.0;
/// Walks that cannot be widened are given up if they are still not reliable after so many.
const MOST_DOUBTFUL_WALKS: u64 = 400;

/// An estimate from some walks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The mean of the walks. `None` if they were thinned and none won, which is not a rate of 0.
    pub estimate: Option<f64>,
    /// The 95 % interval, from two walks on. That of an exact value is the value twice.
    pub interval: Option<Interval>,
    pub is_exact: bool,
    /// Why the interval is not to be trusted.
    pub doubt: Option<Doubt>,
}

/// A reason not to trust an interval. It prints as that reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    NoWin,
    FewWalks,
    Unsettled,
    HeavyTail,
    Contradicted,
    NoScout,
    Refuted,
}

/// What is to be done to reach a precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The figure is exact, or reliable and precise enough.
    Done,
    /// So many more walks, and then ask again.
    Walk(u64),
    /// Begin again from walk 0 of [`Design::widened`].
    Widen,
    /// The walks are not reliable, cannot be widened, and are many.
    GiveUp,
}

impl Summary {
    pub fn is_reliable(&self) -> bool {
        self.doubt.is_none()
    }

    /// The same, but not reliable if the `exact` value is further off than chance explains.
    pub fn beside(mut self, exact: Option<f64>) -> Self {
        if let (Some(exact), Some(estimate), Some((_, high))) =
            (exact, self.estimate, self.interval)
            && !self.is_exact
            && libm::log(exact / estimate).abs() > REFUTATION * libm::log(high / estimate)
        {
            self.doubt = self.doubt.or(Some(Doubt::Refuted));
        }
        self
    }

    /// Half the width of the interval, over the estimate.
    pub fn precision(&self) -> Option<f64> {
        if self.is_exact {
            return Some(0.0);
        }
        let (low, high) = self.interval?;
        Some((high - low) / 2.0 / self.estimate?)
    }
}

impl Doubt {
    /// What to try.
    pub fn advice(self) -> &'static str {
        match self {
            Self::NoWin => "try wider walks, or `solve` to see whether there is a win at all",
            Self::FewWalks => "try more walks",
            Self::Unsettled => "try wider walks, with more memory if it is short",
            Self::HeavyTail | Self::Contradicted | Self::Refuted => "try wider walks, or many more",
            Self::NoScout => "estimate it afresh, without resuming",
        }
    }
}

impl Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoWin => "no walk found a win",
            Self::FewWalks => "the walks are too few to judge",
            Self::Unsettled => "the guide had not settled",
            Self::HeavyTail => "a few walks carry much of the estimate",
            Self::Contradicted => "walks of another width found another figure",
            Self::NoScout => {
                "its guide is of an earlier release, whose walks could miss rare moves"
            }
            Self::Refuted => "the exact value is far outside its interval",
        })
    }
}

/// The estimate from `walks`, which are all of this `design`.
pub fn summarize(design: &Design, walks: &[Walk]) -> Summary {
    if let Some(exact) = walks.iter().find(|walk| !walk.is_thinned) {
        return Summary {
            estimate: Some(exact.value),
            interval: Some((exact.value, exact.value)),
            is_exact: true,
            doubt: None,
        };
    }
    let values = values(walks);
    let Some(shape) = Shape::of(&values) else {
        let doubt = if walks.is_empty() {
            Doubt::FewWalks
        } else {
            Doubt::NoWin
        };
        return Summary {
            estimate: None,
            interval: None,
            is_exact: false,
            doubt: Some(doubt),
        };
    };
    let ratios = values.iter().map(|value| (value / shape.mean, 1));
    let interval = Mean::of(ratios).estimate().interval.map(|(low, high)| {
        let margin = libm::hypot((high - low) / 2.0, UNSEEN_DEVIATION / shape.size);
        // On the scale of logarithms the interval leans the way that the tail does.
        let factor = libm::exp(margin);
        (shape.mean / factor, shape.mean * factor)
    });
    Summary {
        estimate: Some(shape.mean),
        interval,
        is_exact: false,
        doubt: doubt(design, &shape),
    }
}

fn doubt(design: &Design, shape: &Shape) -> Option<Doubt> {
    if design.lacks_scout {
        Some(Doubt::NoScout)
    } else if !design.is_settled {
        Some(Doubt::Unsettled)
    } else if shape.size < FEWEST_WALKS as f64 {
        Some(Doubt::FewWalks)
    } else if shape.size < shape.walks_for_tail() {
        Some(Doubt::HeavyTail)
    } else if Shape::of(&design.pilots).is_some_and(|pilots| pilots.is_far_above(shape)) {
        Some(Doubt::Contradicted)
    } else {
        None
    }
}

/// What to do after `walks` so that the interval's half-width is at most `precision` of the estimate.
/// The answer depends on nothing else, so work that is resumed ends where unbroken work does.
pub fn next(design: &Design, walks: &[Walk], precision: f64) -> Next {
    let summary = summarize(design, walks);
    let done = walks.len() as u64;
    if summary.is_exact {
        return Next::Done;
    }
    if design.is_exact {
        return Next::Walk(1);
    }
    if done < FEWEST_WALKS {
        return Next::Walk(FEWEST_WALKS - done);
    }
    let excess = summary.precision().unwrap_or(f64::INFINITY) / precision;
    if excess <= 1.0 && summary.is_reliable() {
        return Next::Done;
    }
    if excess <= 1.0 && design.lacks_scout {
        return Next::GiveUp;
    }
    let for_tail = Shape::of(&values(walks)).map_or(0.0, |shape| shape.walks_for_tail());
    let needed = for_tail.max(done as f64 * excess * excess);
    let is_hopeless = matches!(summary.doubt, Some(Doubt::NoWin | Doubt::Unsettled));
    let is_slow = needed > MOST_WALKS_BEFORE_WIDENING.max(2.0 * done as f64);
    let is_contradicted = summary.doubt == Some(Doubt::Contradicted);
    if design.can_widen() && design.is_settled && (is_slow || is_contradicted) {
        return Next::Widen;
    }
    if is_hopeless || (!summary.is_reliable() && done >= MOST_DOUBTFUL_WALKS) {
        return Next::GiveUp;
    }
    // Steps of some size, since each look is a chance to stop on a variance that is low by luck.
    let more = (needed.ceil() as u64).saturating_sub(done);
    Next::Walk(more.clamp(done / 4, done).next_multiple_of(2))
}

/// The standard deviation of `values` over their mean, unless all are 0.
pub fn spread(values: &[f64]) -> Option<f64> {
    Shape::of(values).map(|shape| shape.spread)
}

fn values(walks: &[Walk]) -> Vec<f64> {
    walks.iter().map(|walk| walk.value).collect()
}

/// The first moments of a sample.
struct Shape {
    size: f64,
    mean: f64,
    /// The standard deviation over the mean.
    spread: f64,
    /// The third central moment over the cube of the mean.
    third_moment: f64,
}

impl Shape {
    /// `None` unless some value is above 0.
    fn of(values: &[f64]) -> Option<Self> {
        if !values.iter().any(|&value| value > 0.0) {
            return None;
        }
        let size = values.len() as f64;
        let mean = values.iter().sum::<f64>() / size;
        let mut squares = 0.0;
        let mut cubes = 0.0;
        for value in values {
            let deviation = value / mean - 1.0;
            squares += deviation * deviation;
            cubes += deviation * deviation * deviation;
        }
        Some(Self {
            size,
            mean,
            spread: (squares / (size - 1.0).max(1.0)).sqrt(),
            third_moment: cubes / size,
        })
    }

    /// How many values Cochran's rule asks for. A sample that has missed its tail shows too little
    /// skewness, so that is taken to be at least what a lognormal of the same spread has.
    fn walks_for_tail(&self) -> f64 {
        let of_lognormal = self.spread * (3.0 + self.spread * self.spread);
        // The variance is the one that the interval goes by.
        let unseen = UNSEEN_DEVIATION / 2.0 / self.size.sqrt();
        let spread = libm::hypot(self.spread, unseen);
        let skewness = of_lognormal.max(self.third_moment / (spread * spread * spread));
        WALKS_PER_SQUARED_SKEWNESS * skewness * skewness
    }

    /// Whether its mean is above that of `other` by more than chance explains.
    fn is_far_above(&self, other: &Self) -> bool {
        let error = |shape: &Self| {
            let seen = shape.spread / shape.size.sqrt();
            shape.mean * libm::hypot(seen, UNSEEN_DEVIATION / 2.0 / shape.size)
        };
        self.mean - other.mean > CONTRADICTION * libm::hypot(error(self), error(other))
    }
}
