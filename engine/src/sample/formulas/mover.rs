//! Choosing every game's move by one rubric.

use super::dice::RoundDice;
use super::draw::{self, Drawn, Weights};
use super::softmax::{self, FULL_WEIGHT, LEAST_EXPONENT, Powers, Totals, UNDERFLOW, WeightError};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::rows::{Mask, Positions, Row, YES, mask};
use crate::limits::Limits;
use crate::policy::{Dice, Judge, Rubric, add_noise, scale_to_one};

/// Noise that is nearer to 0 or to 1 might be lost in the rounding of chances.
const LEAST_NOISE: f64 = 1e-9;

/// A rubric and its noise, with the room that they work in.
pub struct Mover<'a> {
    cpu: Cpu,
    judge: Judge<'a>,
    powers: Option<Powers>,
    noises: &'a [f64],
    /// All of those together.
    noise: f64,
    /// By line. They are set only if some moves are likelier than others.
    weights: Vec<Row<u16>>,
    /// Room for the moves of one game, and for their exact weights.
    jumps: Vec<u16>,
    exact_weights: Vec<f64>,
}

impl<'a> Mover<'a> {
    pub fn new(rubric: &'a Rubric, noises: &'a [f64], cpu: Cpu) -> Self {
        let then = |noise, rate| rate + (1.0 - rate) * noise;
        Self {
            cpu,
            judge: Judge::new(rubric, cpu),
            powers: Powers::of(&rubric.program),
            noises,
            noise: noises.iter().fold(0.0, then),
            weights: Row::table(rubric.geometry().lines.len()),
            jumps: Vec::new(),
            exact_weights: Vec::new(),
        }
    }

    /// Each game's line; past the last for a game that is over.
    pub fn draw(
        &mut self,
        positions: &Positions,
        dice: &mut RoundDice,
        limits: &Limits,
    ) -> Result<Row<u16>> {
        self.judge.hear(positions, limits)?;
        let dice_before = dice.clone();
        let mut totals = None;
        if let Some(powers) = &self.powers {
            totals = Some(powers.weigh(self.cpu, &self.judge, positions, &mut self.weights));
        } else if self.judge.rubric.is_softmax {
            totals = Some(softmax::weigh(
                self.cpu,
                &self.judge,
                positions,
                &mut self.weights,
            ));
        }
        let Drawn {
            mut lines,
            is_in_doubt,
        } = self.cpu.run(
            #[inline(always)]
            || self.draw_roughly(positions, totals.as_ref(), dice),
        );
        for game in is_in_doubt.games() {
            let mut own_dice = dice_before.of_game(game);
            lines[game] = self.draw_exactly(positions, game, &mut own_dice);
            dice.set_game(game, &own_dice);
        }
        Ok(lines)
    }

    /// `totals` are those of a softmax.
    #[inline(always)]
    fn draw_roughly(
        &mut self,
        positions: &Positions,
        totals: Option<&Totals>,
        dice: &mut RoundDice,
    ) -> Drawn {
        let mut best = Row::splat(0);
        for is_best in &self.judge.best {
            best.count(|game| is_best[game]);
        }
        let is_clear = self.noise == 0.0 || (LEAST_NOISE..1.0 - LEAST_NOISE).contains(&self.noise);
        let mut drawn;
        if self.noises.contains(&1.0) {
            drawn = draw::among_equals(&positions.legal, &positions.moves, dice);
        } else {
            drawn = match totals {
                None if self.noise == 0.0 => draw::among_equals(&self.judge.best, &best, dice),
                _ => self.draw_by_weights(positions, &best, totals, dice),
            };
            if !(is_clear && self.judge.rubric.program.has_close_exponents()) {
                drawn.is_in_doubt = Row::splat(YES);
            }
        }
        let is_crowded = positions.is_crowded();
        drawn
            .is_in_doubt
            .update(|doubt, game| (doubt | is_crowded[game]) & mask(positions.moves[game] > 0));
        drawn
    }

    /// `best` is the number of each game's best moves.
    #[inline(always)]
    fn draw_by_weights(
        &mut self,
        positions: &Positions,
        best: &Row<u8>,
        totals: Option<&Totals>,
        dice: &mut RoundDice,
    ) -> Drawn {
        let mut is_uniform = Row::of(|game| mask(best[game] == positions.moves[game]));
        let mut is_unsure: Row<Mask> = Row::splat(0);
        let (total, weighted, error) = if let Some(Totals {
            weight,
            error,
            nearest,
        }) = totals
        {
            is_unsure.set(|game| mask(nearest[game] < LEAST_EXPONENT));
            // With noise every move has some chance, whatever its weight.
            if self.noise == 0.0 {
                is_uniform.update(|is, game| is | mask(nearest[game] > UNDERFLOW[1]));
                let may_vanish = |game: usize| mask(nearest[game] > UNDERFLOW[0]);
                is_unsure.update(|is, game| is | (may_vanish(game) & !is_uniform[game]));
            }
            (*weight, &positions.moves, *error)
        } else {
            for (row, is_best) in self.weights.iter_mut().zip(&self.judge.best) {
                row.set(|game| FULL_WEIGHT & (is_best[game] as i8 as u16));
            }
            let total = Row::of(|game| u32::from(best[game]).wrapping_mul(FULL_WEIGHT.into()));
            (total, best, WeightError::default())
        };
        let weights = Weights {
            by_line: &self.weights,
            total: &total,
            error,
            weighted,
            best,
            is_uniform: &is_uniform,
            noise: self.noise as f32,
        };
        let mut drawn = draw::by_weights(&weights, &positions.legal, &positions.moves, dice);
        drawn.is_in_doubt.mark(&is_unsure);
        drawn
    }

    /// The line that plain play draws in one `game`, from the very same weights.
    fn draw_exactly(&mut self, positions: &Positions, game: usize, dice: &mut Dice) -> u16 {
        // Either of a line's two jumps stands for it.
        let legal = positions.live.iter();
        let legal = legal.filter(|&&line| positions.legal[line][game] != 0);
        self.jumps.clear();
        self.jumps.extend(legal.map(|&line| 2 * line as u16));
        let weights = &mut self.exact_weights;
        weights.resize(self.jumps.len(), 0.0);
        self.judge.weigh(game, &self.jumps, weights);
        for &rate in self.noises {
            add_noise(rate, weights);
            scale_to_one(weights);
        }
        self.jumps[dice.pick(weights)] / 2
    }
}
