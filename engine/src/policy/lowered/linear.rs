//! A weighted sum of features as tables, for one board.

use super::Count;
use crate::game::{Board, Jump, Position};
use crate::policy::score::Score;
use crate::policy::terms::{Scaling, Summand};
use crate::policy::{Candidate, Feature, Formula};

/// Sizes within these neither overflow nor underflow in what is done with them.
const SAFE_SIZES: std::ops::Range<f64> = 1e-100..1e100;

/// The numbers are [`Score`]s, which know how far rounding may have moved them.
pub struct Linear {
    /// The weight of each [`Count`].
    pub counts: [Score; 3],
    /// By hole, what a peg there adds.
    pegs: Vec<Score>,
    /// By jump, the terms that look at no peg: numbers, `into`, `out_of` and `over`.
    jumps: Vec<Score>,
    /// A bound on the formula's value, and on that of every part as it is worked out.
    pub size: f64,
    /// The least that one of its terms, taken alone, can set two moves apart.
    pub finest: f64,
}

impl Linear {
    /// `None` unless `formula` is a sum of features with constant weights. `same_peg` is allowed
    /// only if the `landing` of the last move is known.
    pub fn of(board: &Board, formula: &Formula, landing: Option<Position>) -> Option<Self> {
        let is_of_the_jump = |feature: &Feature| match feature {
            Feature::SamePeg => landing.is_some(),
            _ => feature.looks_only_at_the_jump(),
        };
        if formula.all_features(&is_of_the_jump) {
            let landing = landing.unwrap_or(Position::EMPTY);
            let score = |candidate| formula.score(board, candidate);
            return Self::of_jumps(board, landing, score).if_safe();
        }
        if let Formula::Feature { feature, .. } = formula {
            return Self::of_feature(board, feature)?.if_safe();
        }
        let of_summand = |summand: Summand<'_>| {
            let linear = Self::of(board, summand.formula, landing)?;
            summand.scalings.into_iter().try_fold(linear, Self::scaled)
        };
        let mut parts = formula.summands()?.into_iter().map(of_summand);
        let first = parts.next()??;
        parts.try_fold(first, |sum, part| sum.plus(&part?))
    }

    fn if_safe(self) -> Option<Self> {
        if self.size == 0.0 || SAFE_SIZES.contains(&self.size) {
            Some(self)
        } else {
            None
        }
    }

    fn zero(board: &Board) -> Self {
        Self {
            counts: [Score::from(0.0); 3],
            pegs: vec![Score::from(0.0); board.size()],
            jumps: vec![Score::from(0.0); board.jumps().len()],
            size: 0.0,
            finest: f64::INFINITY,
        }
    }

    /// Any formula that looks at no peg is a constant of the jump.
    fn of_jumps(board: &Board, landing: Position, score_of: impl Fn(Candidate) -> Score) -> Self {
        let mut linear = Self::zero(board);
        for (score, &jump) in linear.jumps.iter_mut().zip(board.jumps()) {
            let candidate = Candidate {
                jump,
                after: Position::EMPTY,
                is_same_peg: landing.has_peg(jump.from),
            };
            *score = score_of(candidate);
            linear.size = linear.size.max(score.size());
        }
        let mut values: Vec<f64> = linear.jumps.iter().map(|score| score.value).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        for pair in values.windows(2) {
            linear.finest = linear.finest.min(pair[1] - pair[0]);
        }
        linear
    }

    fn of_feature(board: &Board, feature: &Feature) -> Option<Self> {
        if feature.looks_only_at_the_jump() {
            let score = |candidate| feature.score(board, candidate);
            return Some(Self::of_jumps(board, Position::EMPTY, score));
        }
        let mut linear = Self::zero(board);
        linear.finest = 1.0;
        let mut set_count = |count: Count, most: usize| {
            linear.counts[count as usize] = Score::from(1.0);
            linear.size = most as f64;
        };
        match feature {
            Feature::Moves => set_count(Count::Moves, board.lines().count()),
            Feature::Isolated => set_count(Count::Isolated, board.size()),
            Feature::Pairs => {
                let ends = board.holes().map(|hole| board.neighbours(hole).pegs());
                set_count(Count::Pairs, ends.sum::<usize>() / 2);
            }
            Feature::PegsIn(holes) => {
                for hole in holes.holes() {
                    linear.pegs[hole.index()] = Score::from(1.0);
                }
                linear.size = holes.pegs() as f64;
            }
            Feature::Sum(values) => {
                linear.pegs = values.iter().map(|&value| value.into()).collect();
                linear.size = values.iter().map(|value| value.abs()).sum();
                // A squared distance from the centre is a multiple of this.
                linear.finest = (board.size() as f64).powi(-2);
            }
            _ => return None,
        }
        Some(linear)
    }

    fn plus(mut self, other: &Self) -> Option<Self> {
        for (own, other) in self.numbers_mut().zip(other.numbers()) {
            *own = *own + other;
        }
        self.finest = self.finest.min(other.finest);
        self.size += other.size;
        self.if_safe()
    }

    fn scaled(mut self, scaling: Scaling) -> Option<Self> {
        for number in self.numbers_mut() {
            *number = scaling.of(*number);
        }
        match scaling {
            Scaling::Minus => {}
            Scaling::Times(factor) => {
                self.size *= factor.size();
                self.finest = match factor.snapped_to_zero() {
                    0.0 => f64::INFINITY,
                    factor => self.finest * factor.abs(),
                };
            }
            Scaling::Over(divisor) => {
                self.size = self.size * divisor.size() / divisor.value.powi(2);
                self.finest /= divisor.value.abs();
            }
        }
        self.if_safe()
    }

    /// Whether two jumps to the same position could differ in it.
    pub fn looks_at_the_jump(&self) -> bool {
        let mut pairs = self.jumps.windows(2);
        pairs.any(|pair| pair[0].value != pair[1].value)
    }

    /// What the jump with this `index` adds to it, apart from the counts.
    pub fn constant_of(&self, index: usize, jump: Jump) -> Score {
        let peg_in = |hole: crate::game::Hole| self.pegs[hole.index()];
        self.jumps[index] + (peg_in(jump.to) - peg_in(jump.from) - peg_in(jump.over))
    }

    fn numbers(&self) -> impl Iterator<Item = Score> {
        let counts = self.counts.iter();
        counts.chain(&self.pegs).chain(&self.jumps).copied()
    }

    fn numbers_mut(&mut self) -> impl Iterator<Item = &mut Score> {
        let counts = self.counts.iter_mut();
        counts.chain(&mut self.pegs).chain(&mut self.jumps)
    }
}

/// For each jump, how much more it adds to `feature` than the first jump does. `None` if that depends
/// on the other pegs.
pub fn jump_constants(board: &Board, feature: &Feature) -> Option<Vec<f64>> {
    let linear = Linear::of_feature(board, feature)?;
    if linear.counts.iter().any(|weight| weight.is_true()) {
        return None;
    }
    let constant = |(index, &jump)| linear.constant_of(index, jump).value;
    let constants: Vec<f64> = board.jumps().iter().enumerate().map(constant).collect();
    Some(constants.iter().map(|own| own - constants[0]).collect())
}
