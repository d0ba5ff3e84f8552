//! The linear programme that finds a pagoda function, and the way from its answer to whole numbers.
//!
//! Nothing rests on the programme's arithmetic: whole weights are checked before they are used.

use microlp::{ComparisonOp, OptimizationDirection, Variable};

use super::Pagoda;
use crate::game::{Board, Position};

/// The programme begins with so many of the ends, and is given those that its answer fails on, in
/// so many rounds at most.
const FIRST_ENDS: usize = 16;
const MOST_ROUNDS: usize = 40;
const TOLERANCE: f64 = 1e-6;
/// What a unit of weight costs where the slack is what matters.
const COST_OF_SIZE: f64 = 0.001;
/// The fractions of an answer are expected to have no larger denominator.
const MOST_DENOMINATOR: i32 = 60;
/// Scaled by this, a gap of 1 outweighs the rounding and the padding of 64 weights. More holes
/// need more: see [`size_factor`].
const FINE_SCALE: f64 = 200.0;
/// Added to every weight, it makes up for the rounding of the three in a jump.
const PADDING: i32 = 2;
/// No weight among 64 is larger, so that no total overflows.
const LARGEST_WEIGHT: f64 = 100_000.0;

impl Pagoda {
    /// One with small weights by which `position` has a lower total than each of `ends`, if any has.
    pub(crate) fn separating(board: &Board, position: Position, ends: &[Position]) -> Option<Self> {
        let weights = Programme::new(board, ends).smallest(position)?;
        let mut roundings = roundings(board, &weights);
        roundings.find(|pagoda| pagoda.total(position) < pagoda.least_total(ends))
    }
}

/// Weights by which some position has a total at least 1 below that of every end.
pub struct Programme<'a> {
    board: &'a Board,
    ends: &'a [Position],
}

impl<'a> Programme<'a> {
    pub fn new(board: &'a Board, ends: &'a [Position]) -> Self {
        Self { board, ends }
    }

    /// The smallest weights that tell `position` from the ends.
    pub fn smallest(&self, position: Position) -> Option<Vec<f64>> {
        self.solve(position, None)
    }

    /// Those that leave `origin` the least to spare, and so rule out the most on the way from it.
    pub fn tightest(&self, position: Position, origin: Position) -> Option<Vec<f64>> {
        self.solve(position, Some(origin))
    }

    fn solve(&self, position: Position, origin: Option<Position>) -> Option<Vec<f64>> {
        let stride = self.ends.len().div_ceil(FIRST_ENDS).max(1);
        let mut ends: Vec<Position> = self.ends.iter().copied().step_by(stride).collect();
        for _ in 0..MOST_ROUNDS {
            let weights = self.solve_for(&ends, position, origin)?;
            let total = |position: Position| -> f64 {
                position.holes().map(|hole| weights[hole.index()]).sum()
            };
            let needed = total(position) + 1.0 - TOLERANCE;
            let before = ends.len();
            for some in self.ends.chunks(stride) {
                let totals = some.iter().map(|&end| (total(end), end));
                if let Some((least, end)) = totals.min_by(|a, b| a.0.total_cmp(&b.0))
                    && least < needed
                {
                    ends.push(end);
                }
            }
            if ends.len() == before {
                return Some(weights);
            }
        }
        None
    }

    fn solve_for(
        &self,
        ends: &[Position],
        position: Position,
        origin: Option<Position>,
    ) -> Option<Vec<f64>> {
        let mut programme = microlp::Problem::new(OptimizationDirection::Minimize);
        // Only a hole that is never jumped over can have a negative weight.
        let corners = self.board.corners();
        let largest = LARGEST_WEIGHT / size_factor(self.board).powi(2);
        let mut parts: Vec<Vec<(Variable, f64)>> = Vec::new();
        for hole in self.board.holes() {
            let signs: &[f64] = if corners.has_peg(hole) {
                &[1.0, -1.0]
            } else {
                &[1.0]
            };
            let in_origin = f64::from(origin.is_some_and(|origin| origin.has_peg(hole)));
            let mut part = |sign: f64| {
                let cost = sign * in_origin + COST_OF_SIZE;
                (programme.add_var(cost, (0.0, largest)), sign)
            };
            parts.push(signs.iter().map(|&sign| part(sign)).collect());
        }
        let cost_of_least = -f64::from(origin.is_some());
        let least = programme.add_var(cost_of_least, (f64::NEG_INFINITY, f64::INFINITY));
        let terms = |holes: Position, factor: f64| {
            let own = holes.holes().flat_map(|hole| &parts[hole.index()]);
            own.map(move |&(variable, sign)| (variable, sign * factor))
        };
        let above_least = |holes| terms(holes, 1.0).chain([(least, -1.0)]).collect::<Vec<_>>();

        for jump in self.board.jumps() {
            let taken = terms(Position::from_iter([jump.from, jump.over]), 1.0);
            let loss: Vec<_> = taken.chain(terms(Position::only(jump.to), -1.0)).collect();
            programme.add_constraint(loss, ComparisonOp::Ge, 0.0);
        }
        for &reached in ends.iter().chain(&origin) {
            programme.add_constraint(above_least(reached), ComparisonOp::Ge, 0.0);
        }
        programme.add_constraint(above_least(position), ComparisonOp::Le, -1.0);

        let solution = programme.solve().ok()?.into_solution().ok()?;
        let value = |&(variable, sign): &(Variable, f64)| sign * solution.var_value(variable);
        Some(
            parts
                .iter()
                .map(|own| own.iter().map(value).sum())
                .collect(),
        )
    }
}

/// Pagoda functions in proportion to `weights`, the smallest first. The last is only near them.
pub fn roundings(board: &Board, weights: &[f64]) -> impl Iterator<Item = Pagoda> {
    let is_whole = |number: f64| (number - number.round()).abs() < 1e-4;
    let scales = (1..=MOST_DENOMINATOR).map(f64::from);
    let exact = scales.filter(move |scale| weights.iter().all(|weight| is_whole(weight * scale)));
    let fine_scale = FINE_SCALE * size_factor(board);
    let tries = exact.map(|scale| (scale, 0)).chain([(fine_scale, PADDING)]);
    tries.filter_map(move |(scale, padding)| {
        let whole = weights
            .iter()
            .map(|weight| (weight * scale).round() as i32 + padding);
        Pagoda::new(board, whole.collect())
    })
}

/// How many times 64 weights a total on `board` may hold.
fn size_factor(board: &Board) -> f64 {
    board.size().div_ceil(64) as f64
}
