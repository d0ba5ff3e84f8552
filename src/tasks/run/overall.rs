//! One score for each policy over all the starts of a board.

use peglab_engine::game::{Position, Problem, ProblemKey};
use peglab_engine::stats::weighted_mean;

use super::results::{ProblemResult, Row};
use crate::plan::Plan;
use crate::render::merit::{Merit, Metric};
use crate::table::Variant;
use crate::tasks::score::Score;

/// The results from every start of one board.
pub struct BoardResult<'a> {
    /// There is at least one, and all have the same policies.
    pub starts: &'a [ProblemResult],
    /// The number of starts that each stands for.
    pub weights: Vec<usize>,
}

/// One policy over the starts of a board. A figure is missing if any start lacks it.
pub struct Overall<'a> {
    pub variant: &'a Variant,
    pub mean_win_rate: Option<f64>,
    pub score: Score,
    pub worst_win_rate: Option<f64>,
    pub mean_pegs: Option<f64>,
    /// The mean of the starts' ceilings.
    pub ceiling: Option<f64>,
    /// Whether every figure comes from exact odds alone.
    pub is_exact: bool,
}

impl Overall<'_> {
    pub fn merit(&self) -> Merit {
        Merit {
            win_rate: self.mean_win_rate,
            mean_pegs: self.mean_pegs,
        }
    }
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

    /// For each policy, in the experiment's order. The seeds are pooled.
    pub fn overall(&self) -> Vec<Overall<'a>> {
        let mut scores = Vec::new();
        for (index, policy) in self.starts[0].policies.iter().enumerate() {
            let starts = self.starts.iter();
            let rows: Vec<Row<'_>> = starts.map(|start| start.policies[index].pooled()).collect();
            let values =
                |metric| -> Option<Vec<f64>> { rows.iter().map(|row| row.value(metric)).collect() };
            let is_exact = |metric| rows.iter().all(|row| row.exactly(metric).is_some());
            let win_rates = values(Metric::WinRate);
            let ceilings = self.starts.iter().map(|start| start.ceiling(index));
            let ceilings: Option<Vec<f64>> = ceilings.collect();
            scores.push(Overall {
                variant: &policy.variant,
                score: Score::weighted_mean(
                    &Vec::from_iter(self.starts.iter().map(|start| start.score(index))),
                    &self.weights,
                ),
                mean_win_rate: win_rates.as_ref().map(|rates| self.mean(rates)),
                worst_win_rate: win_rates.and_then(|rates| rates.into_iter().reduce(f64::min)),
                mean_pegs: values(Metric::MeanPegs).map(|pegs| self.mean(&pegs)),
                ceiling: ceilings.map(|ceilings| self.mean(&ceilings)),
                is_exact: Metric::BOTH.into_iter().all(is_exact),
            });
        }
        scores
    }

    /// The weighted mean of a value for each start.
    pub fn mean(&self, values: &[f64]) -> f64 {
        let weights = self.weights.iter().map(|&weight| weight as f64);
        weighted_mean(values.iter().copied(), weights)
    }
}
