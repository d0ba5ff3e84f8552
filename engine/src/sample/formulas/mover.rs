//! Choosing every game's move by one lowered policy.

use super::changes::Changes;
use super::dice::RoundDice;
use super::draw::{self, Drawn, Weights};
use super::points::{Points, Setting, Whole};
use super::positions::Positions;
use super::row::{Mask, Row, mask};
use super::softmax::{FULL_WEIGHT, Others, Softmax, WeightError};

/// A lowered policy with the room that it works in.
pub struct Mover<'a> {
    /// One for each ranking.
    judges: Vec<Judge<'a>>,
    changes: Changes,
    verdict: Verdict<'a>,
}

/// The points of one ranking, in as few bits as hold them.
enum Judge<'a> {
    Narrow(Box<Points<'a, i16>>),
    Wide(Box<Points<'a, i32>>),
}

/// What the rankings so far have made of the moves.
struct Verdict<'a> {
    setting: Setting<'a>,
    softmax: Option<&'a Softmax>,
    /// By line, whether it is among the best.
    candidates: Vec<Row<Mask>>,
    /// The number of those.
    best: Row<u8>,
    /// Whether any lookahead was cut short.
    is_cut_short: Row<Mask>,
    /// By line. These and the rest are set only if some moves are likelier than others.
    weights: Vec<Row<u16>>,
    total_weight: Row<u32>,
    others: Option<Others>,
}

impl<'a> Mover<'a> {
    /// `softmax` is that of the policy, if it has one.
    pub fn new(setting: Setting<'a>, softmax: Option<&'a Softmax>) -> Self {
        let lowered = setting.lowered;
        let mut judges = Vec::new();
        for ranking in &lowered.rankings {
            judges.push(
                if ranking.highest_of_line(lowered.depth) <= i16::MAX.into() {
                    Judge::Narrow(Box::new(Points::new(setting, ranking, lowered.depth)))
                } else {
                    Judge::Wide(Box::new(Points::new(setting, ranking, lowered.depth)))
                },
            );
        }
        let lines = setting.geometry.lines.len();
        let verdict = Verdict {
            setting,
            softmax,
            candidates: Row::table(lines),
            best: Row::splat(0),
            is_cut_short: Row::splat(0),
            weights: Row::table(lines),
            total_weight: Row::splat(0),
            others: None,
        };
        Self {
            judges,
            changes: Changes::new(setting.geometry),
            verdict,
        }
    }

    pub fn draw(&mut self, positions: &Positions, dice: &mut RoundDice) -> Drawn {
        let Self {
            judges,
            changes,
            verdict,
        } = self;
        let Setting {
            cpu,
            geometry,
            lowered,
        } = verdict.setting;
        changes.find(cpu, geometry, lowered, positions);
        verdict.is_cut_short = Row::splat(0);
        for (index, judge) in judges.iter_mut().enumerate() {
            match judge {
                Judge::Narrow(points) => verdict.hear(points, positions, changes, index == 0),
                Judge::Wide(points) => verdict.hear(points, positions, changes, index == 0),
            }
        }
        cpu.run(
            #[inline(always)]
            || {
                let mut drawn = if judges.is_empty() {
                    draw::among_equals(&positions.legal, &positions.moves, dice)
                } else if lowered.is_uniform() {
                    draw::among_equals(&verdict.candidates, &verdict.best, dice)
                } else {
                    verdict.draw_by_weights(positions, dice)
                };
                drawn.is_in_doubt.mark(&positions.is_crowded());
                drawn.is_in_doubt.mark(&verdict.is_cut_short);
                drawn
            },
        )
    }
}

impl<'a> Verdict<'a> {
    /// Narrows the candidates by one ranking, and for a softmax sets the weights.
    fn hear<P: Whole>(
        &mut self,
        points: &mut Points<'a, P>,
        positions: &Positions,
        changes: &Changes,
        is_first: bool,
    ) {
        let cpu = self.setting.cpu;
        let candidates = if is_first {
            &positions.legal
        } else {
            &self.candidates
        };
        points.find(positions, changes, candidates);
        cpu.run(
            #[inline(always)]
            || {
                self.is_cut_short.mark(&points.is_cut_short);
                if let Some(softmax) = self.softmax {
                    let totals = softmax.weigh(cpu, points, &positions.legal, &mut self.weights);
                    self.best = totals.best;
                    self.total_weight = totals.weight;
                    self.others = softmax.others(points);
                } else {
                    self.best = points.keep_best(&mut self.candidates);
                }
            },
        );
    }

    #[inline(always)]
    fn draw_by_weights(&mut self, positions: &Positions, dice: &mut RoundDice) -> Drawn {
        if self.softmax.is_none() {
            self.weigh_best_alone();
        }
        let (weighted, error) = match &self.softmax {
            Some(softmax) => (&positions.moves, softmax.error),
            None => (&self.best, WeightError::default()),
        };
        // With noise every move has some chance, whatever its weight.
        let noise = self.setting.lowered.noise;
        let others = self.others.as_ref().filter(|_| noise == 0.0);
        let is_uniform = match others {
            Some(others) => Row::of(|game| !others.surely[game]),
            None => Row::of(|game| mask(self.best[game] == positions.moves[game])),
        };
        let weights = Weights {
            by_line: &self.weights,
            total: &self.total_weight,
            error,
            weighted,
            best: &self.best,
            is_uniform: &is_uniform,
            noise: noise as f32,
        };
        let mut drawn = draw::by_weights(&weights, &positions.legal, &positions.moves, dice);
        if let Some(Others { surely, perhaps }) = others {
            drawn
                .is_in_doubt
                .mark(&Row::of(|game| surely[game] ^ perhaps[game]));
        }
        drawn
    }

    /// The weights of a softmax at temperature 0.
    #[inline(always)]
    fn weigh_best_alone(&mut self) {
        for (row, is_best) in self.weights.iter_mut().zip(&self.candidates) {
            *row = Row::of(|game| FULL_WEIGHT & (is_best[game] as i8 as u16));
        }
        let best = &self.best;
        self.total_weight = Row::of(|game| u32::from(best[game]).wrapping_mul(FULL_WEIGHT.into()));
    }
}
