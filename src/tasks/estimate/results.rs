//! The rows of an estimate, and what their walks find.

use peglab_engine::estimate::Summary;
use peglab_engine::stats::Precision;

use super::settings::Method;
use crate::plan::Plan;
use crate::table::Variant;

/// One row of an estimation.
#[derive(Clone, Copy)]
pub struct Estimand {
    /// The index of its problem in the plan.
    pub case: usize,
    /// The index of the policy whose win rate it is. `None` stands for the number of wins.
    pub policy: Option<usize>,
    pub seed: u64,
}

/// What the walks of one row have found.
pub struct Estimated {
    pub estimand: Estimand,
    /// `None` if position class left nothing to walk for.
    pub width: Option<u64>,
    pub last: Standing,
    /// At some numbers of walks, up to the last.
    pub history: Vec<Standing>,
    /// The true value, if that was cheap to find.
    pub exact: Option<f64>,
}

/// The estimate after so many walks.
#[derive(Clone, Copy)]
pub struct Standing {
    pub walks: u64,
    pub summary: Summary,
}

/// What a short trial says of one row.
pub struct WalkForecast {
    pub estimand: Estimand,
    /// `None` if the trial ended before the guide was fitted.
    pub width: Option<u64>,
    /// `None` if the trial's walks were too few to tell.
    pub walks: Option<u64>,
    pub seconds: f64,
    /// Whether the work will take longer, by an unknown time.
    pub is_partial: bool,
}

impl Estimated {
    /// Whether it is not reliable, or not as precise as was asked. A number of walks promises neither.
    pub fn falls_short_of(&self, precision: Option<Precision>) -> bool {
        let summary = self.last.summary;
        precision.is_some_and(|wanted| {
            let is_narrow = summary.precision().is_some_and(|own| own <= wanted.share());
            !(is_narrow && summary.is_reliable())
        })
    }
}

impl Estimand {
    /// The rows of `plan`, by problem, then by policy, then by seed.
    pub fn all(plan: &Plan, method: Method) -> Vec<Self> {
        let mut estimands = Vec::new();
        for (case, planned) in plan.cases.iter().enumerate() {
            let mut policies: Vec<_> = (0..planned.policies.len()).map(Some).collect();
            if method.count {
                policies.push(None);
            }
            for policy in policies {
                for &seed in &plan.seeds {
                    estimands.push(Self { case, policy, seed });
                }
            }
        }
        estimands
    }

    pub fn variant(self, plan: &Plan) -> Option<&Variant> {
        Some(&plan.cases[self.case].policies[self.policy?].variant)
    }

    /// The name of its policy, or words for the count.
    pub fn name(self, plan: &Plan) -> String {
        match self.variant(plan) {
            Some(variant) => variant.name(),
            None => "winning games".to_string(),
        }
    }

    /// Whether position class proves it to be 0.
    pub fn is_ruled_out(self, plan: &Plan) -> bool {
        plan.cases[self.case].problem.possible_finishes().is_empty()
    }
}
