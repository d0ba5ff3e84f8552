//! One score for each policy over all the starts of a board.

use peglab_engine::game::{Position, Problem, ProblemKey};
use peglab_engine::stats::{Estimate, are_equal};

use super::results::{ProblemResult, Row};
use crate::plan::Plan;
use crate::render::mean::Weighted;
use crate::render::merit::Metric;
use crate::table::Variant;
use crate::tasks::score::Score;
use crate::tasks::standings::Contest;

/// The results from every start of one board.
pub struct BoardResult<'a> {
    /// There is at least one, and all have the same policies.
    pub starts: &'a [ProblemResult],
    /// The number of starts that each stands for.
    pub weights: Vec<usize>,
}

/// Whether any board is played from more than one start.
pub fn has_several_starts(plan: &Plan) -> bool {
    let mut neighbours = plan.cases.windows(2);
    neighbours.any(|pair| share_board(&pair[0].problem, &pair[1].problem))
}

/// The `results` of the cases of `plan`, board by board.
pub fn by_board<'a>(plan: &Plan, results: &'a [ProblemResult]) -> Vec<BoardResult<'a>> {
    let mut all_weights = plan.cases.iter().map(|case| case.stands_for.len());
    let mut boards = Vec::new();
    for starts in results.chunk_by(|one, next| share_board(&one.problem, &next.problem)) {
        let weights = all_weights.by_ref().take(starts.len()).collect();
        boards.push(BoardResult { starts, weights });
    }
    boards
}

fn share_board(one: &Problem, other: &Problem) -> bool {
    one.board().name() == other.board().name()
}

impl<'a> BoardResult<'a> {
    /// The board, no start, and the goal: the one that the starts share, else `start` or `all`.
    pub fn key(&self) -> ProblemKey {
        let first = &self.starts[0].problem;
        let problems = || self.starts.iter().map(|start| &start.problem);
        let ends_at_start =
            |problem: &Problem| problem.goal().map(Position::only) == Some(problem.vacancies());
        let mut key = first.key();
        key.start.clear();
        if problems().any(|problem| problem.goal() != first.goal()) {
            let is_start = problems().all(ends_at_start);
            key.goal = if is_start { "start" } else { "all" }.to_string();
        }
        key
    }

    /// In the experiment's order.
    pub fn variants(&self) -> impl Iterator<Item = &'a Variant> + use<'a> {
        let policies = self.starts[0].policies.iter();
        policies.map(|policy| &policy.variant)
    }

    /// The mean over the starts of the policy with this index.
    pub fn score(&self, policy: usize) -> Score {
        let scores: Vec<Score> = self
            .starts
            .iter()
            .map(|start| start.score(policy))
            .collect();
        Score::weighted_mean(&scores, &self.weights)
    }

    /// Its score from the start where it wins least. There is none if any start lacks a win rate.
    pub fn worst(&self, policy: usize) -> Option<Score> {
        let scores = self.starts.iter().map(|start| start.score(policy));
        let rated = scores.map(|score| Some((score.win_rate?, score)));
        let rated: Vec<(f64, Score)> = rated.collect::<Option<_>>()?;
        let worst = rated
            .into_iter()
            .min_by(|one, other| one.0.total_cmp(&other.0));
        worst.map(|(_, score)| score)
    }

    /// The mean of one policy's figure less an `other`'s.
    pub fn difference(&self, policy: usize, other: usize, metric: Metric) -> Option<Estimate> {
        let of_start = |start: &ProblemResult| {
            let [own, other] = [policy, other].map(|index| start.policies[index].pooled());
            difference(&own, &other, metric)
        };
        let rows: Vec<Estimate> = self.starts.iter().map(of_start).collect::<Option<_>>()?;
        let all = Weighted {
            rows: &rows,
            weights: &self.weights,
        };
        let (low, high) = all.interval(|own| own.interval)?;
        // Gains from some starts may cancel losses from others, but for rounding.
        let other = self.score(other).estimate(metric)?.value;
        let tidy = |mean: f64| {
            if are_equal(other + mean, other) {
                0.0
            } else {
                mean
            }
        };
        Some(Estimate {
            value: tidy(all.mean(|own| Some(own.value))?),
            interval: Some((tidy(low), tidy(high))),
        })
    }

    /// Among the `policies` with these indices.
    pub fn contest(&self, title: String, policies: &[usize]) -> Contest {
        let scores: Vec<Score> = policies.iter().map(|&policy| self.score(policy)).collect();
        let [only] = self.starts else {
            return Contest::by_differences(title, &scores, |metric, one, other| {
                self.difference(policies[one], policies[other], metric)?
                    .interval
            });
        };
        let rows = policies
            .iter()
            .map(|&policy| only.policies[policy].pooled());
        let rows: Vec<Row<'_>> = rows.collect();
        Contest {
            title,
            scores,
            leaders: Metric::BOTH.map(|metric| metric.leaders(&rows)),
        }
    }
}

/// The difference between the figures that the means are made of. An exact one has no width.
fn difference(row: &Row<'_>, other: &Row<'_>, metric: Metric) -> Option<Estimate> {
    if row.exactly(metric).is_none() && other.exactly(metric).is_none() {
        let comparison = metric.compare(std::slice::from_ref(row), other).pop()?;
        return Some(comparison.sampled?.difference);
    }
    let (low, high) = row.interval(metric)?;
    let (other_low, other_high) = other.interval(metric)?;
    Some(Estimate {
        value: row.value(metric)? - other.value(metric)?,
        interval: Some((low - other_high, high - other_low)),
    })
}
