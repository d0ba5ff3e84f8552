//! Choosing every game's move by one lowered policy.

use super::changes::Changes;
use super::dice::RoundDice;
use super::draw::{self, Drawn, Weights};
use super::points::{Points, Setting, Whole};
use super::positions::Positions;
use super::row::{Mask, Row, mask};
use super::softmax::{FULL_WEIGHT, Softened, soften};

/// A lowered policy with the room that it works in.
pub struct Mover<'a> {
    setting: Setting<'a>,
    changes: Changes,
    /// One for each ranking.
    judges: Vec<Judge<'a>>,
    /// By line, whether it is among the best so far.
    candidates: Vec<Row<Mask>>,
    /// By line.
    weights: Vec<Row<u16>>,
}

/// The points of one ranking, in as few bits as hold them.
enum Judge<'a> {
    Narrow(Box<Points<'a, i16>>),
    Wide(Box<Points<'a, i32>>),
}

/// What the rankings so far have made of the moves.
struct Verdict {
    /// The number of candidates.
    best: Row<u8>,
    softened: Option<Softened>,
}

impl<'a> Mover<'a> {
    pub fn new(setting: Setting<'a>) -> Self {
        let depth = setting.lowered.depth;
        let mut judges = Vec::new();
        for ranking in &setting.lowered.rankings {
            judges.push(if ranking.highest_of_line(depth) <= i16::MAX.into() {
                Judge::Narrow(Box::new(Points::new(setting, ranking, depth)))
            } else {
                Judge::Wide(Box::new(Points::new(setting, ranking, depth)))
            });
        }
        let lines = setting.geometry.lines.len();
        Self {
            setting,
            changes: Changes::new(setting.geometry),
            judges,
            candidates: Row::table(lines),
            weights: Row::table(lines),
        }
    }

    pub fn draw(&mut self, positions: &Positions, dice: &mut RoundDice) -> Drawn {
        let verdict = self.judge(positions);
        self.setting.cpu.run(
            #[inline(always)]
            || {
                if self.judges.is_empty() {
                    draw::among_equals(&positions.legal, &positions.moves, dice)
                } else if self.setting.lowered.is_uniform() {
                    draw::among_equals(&self.candidates, &verdict.best, dice)
                } else {
                    self.draw_by_weights(positions, verdict, dice)
                }
            },
        )
    }

    fn judge(&mut self, positions: &Positions) -> Verdict {
        let setting = self.setting;
        self.changes
            .find(setting.cpu, setting.geometry, setting.lowered, positions);
        let mut verdict = Verdict {
            best: positions.moves,
            softened: None,
        };
        let mut judges = std::mem::take(&mut self.judges);
        for (index, judge) in judges.iter_mut().enumerate() {
            verdict = match judge {
                Judge::Narrow(points) => self.apply(points, positions, index == 0),
                Judge::Wide(points) => self.apply(points, positions, index == 0),
            };
        }
        self.judges = judges;
        verdict
    }

    /// Narrows the candidates by one ranking, and for a softmax sets the weights.
    fn apply<P: Whole>(
        &mut self,
        points: &mut Points<'a, P>,
        positions: &Positions,
        is_first: bool,
    ) -> Verdict {
        let candidates = if is_first {
            &positions.legal
        } else {
            &self.candidates
        };
        points.find(positions, &self.changes, candidates);
        self.setting.cpu.run(
            #[inline(always)]
            || {
                let best = points.keep_best(&mut self.candidates);
                let mut softened = None;
                if let Some(decay) = self.setting.lowered.decay {
                    softened = Some(soften(points, decay, &mut self.weights));
                }
                Verdict { best, softened }
            },
        )
    }

    #[inline(always)]
    fn draw_by_weights(
        &mut self,
        positions: &Positions,
        verdict: Verdict,
        dice: &mut RoundDice,
    ) -> Drawn {
        let noise = self.setting.lowered.noise;
        let Verdict { best, softened } = verdict;
        let weighted = if softened.is_some() {
            &positions.moves
        } else {
            &best
        };
        let softened = match softened {
            Some(softened) => softened,
            None => self.weigh_best_alone(&best),
        };
        let is_uniform = if noise > 0.0 {
            Row::of(|game| mask(best[game] == positions.moves[game]))
        } else {
            Row::of(|game| !softened.has_others[game])
        };
        let weights = Weights {
            by_line: &self.weights,
            total: &softened.total,
            error: softened.error,
            weighted,
            best: &best,
            is_uniform: &is_uniform,
            noise: noise as f32,
        };
        let mut drawn = draw::by_weights(&weights, &positions.legal, &positions.moves, dice);
        drawn
            .is_in_doubt
            .update(|doubt, game| doubt | softened.is_in_doubt[game]);
        drawn
    }

    /// The weights of a softmax at temperature 0.
    #[inline(always)]
    fn weigh_best_alone(&mut self, best: &Row<u8>) -> Softened {
        for (row, is_best) in self.weights.iter_mut().zip(&self.candidates) {
            *row = Row::of(|game| FULL_WEIGHT & (is_best[game] as i8 as u16));
        }
        Softened {
            total: Row::of(|game| u32::from(best[game]).wrapping_mul(FULL_WEIGHT.into())),
            has_others: Row::splat(0),
            is_in_doubt: Row::splat(0),
            error: 0.0,
        }
    }
}
