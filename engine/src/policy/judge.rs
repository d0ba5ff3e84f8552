//! Playing a rubric in 128 positions at once. Every engine that meets many positions goes by this.

use super::lookahead::Lookahead;
use super::recall::{Recall, State};
use super::replies::Replies;
use super::rubric::Rubric;
use super::softmax::Softmax;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::rows::{GAMES, Jumps, Machine, Mask, Positions, Row, Scorer, YES};
use crate::game::Position;
use crate::limits::Limits;

pub struct Judge<'a> {
    pub rubric: &'a Rubric,
    pub(super) cpu: Cpu,
    means: Means<'a>,
    /// By slot, whether its move is among the best in the positions that were last heard.
    pub best: Vec<Row<Mask>>,
}

enum Means<'a> {
    Moves(Box<Scorer<'a>>),
    Softmax(Box<Softmax<'a>>),
    Replies(Box<Replies<'a>>),
    Lines(Lookahead<'a>),
}

impl<'a> Judge<'a> {
    /// The program of `rubric` must fit rows.
    pub fn new(rubric: &'a Rubric, cpu: Cpu) -> Self {
        let (program, geometry) = (&rubric.program, rubric.geometry());
        let means = match rubric.depth {
            _ if rubric.is_softmax => Means::Softmax(Box::new(Softmax::new(rubric, cpu))),
            1 => Means::Moves(Box::new(Scorer::new(program, geometry, cpu))),
            2 => Means::Replies(Box::new(Replies::new(program, geometry, cpu))),
            _ => Means::Lines(Lookahead::new(program, Some((geometry, cpu)))),
        };
        Self {
            rubric,
            cpu,
            means,
            best: Vec::new(),
        }
    }

    /// Finds the best moves of `positions`, whose legal ones must have been found.
    pub fn hear(&mut self, positions: &Positions, limits: &Limits) -> Result<()> {
        let best = &mut self.best;
        match &mut self.means {
            Means::Moves(scorer) => scorer.rank(positions, best, limits),
            Means::Softmax(softmax) => softmax.scorer.rank(positions, best, limits),
            Means::Replies(replies) => {
                replies.rank(positions, &by_game(positions, self.cpu), best, limits)
            }
            Means::Lines(lookahead) => {
                let by_game = by_game(positions, self.cpu);
                let roots: [State; GAMES] = std::array::from_fn(|game| State {
                    position: by_game[game],
                    last_move: positions.landing(game).map(Recall::landing_in),
                });
                best.clear();
                best.resize(positions.slots.count(), Row::splat(0));
                let on_best = &mut |game: usize, jump: usize| {
                    let earlier = positions.legal[..jump / 2].iter();
                    best[earlier.filter(|is_legal| is_legal[game] != 0).count()][game] = YES;
                };
                lookahead.rank(&roots, self.rubric.depth, limits, on_best)
            }
        }
    }

    /// The same, for the positions that it last heard with other landings.
    pub fn hear_again(&mut self, positions: &Positions, limits: &Limits) -> Result<()> {
        match &mut self.means {
            _ if !self.rubric.program.uses_last_move() => {}
            Means::Moves(scorer) => scorer.rank_again(positions, &mut self.best),
            Means::Softmax(softmax) => softmax.scorer.rank_again(positions, &mut self.best),
            Means::Replies(_) | Means::Lines(_) => self.hear(positions, limits)?,
        }
        Ok(())
    }

    /// What has the gaps that it has heard, if its rubric is a softmax.
    pub fn gaps(&self) -> Option<&dyn Machine> {
        match &self.means {
            Means::Softmax(softmax) => Some(&*softmax.scorer.machine),
            _ => None,
        }
    }

    /// As [`Softmax::weigh_all`]. `None` if its rubric is no softmax, so that only the best count.
    pub(super) fn soften(
        &self,
        positions: &Positions,
        weights: &mut Vec<Row<f64>>,
    ) -> Option<Row<f64>> {
        let is_filled = &positions.slots.is_filled;
        match &self.means {
            Means::Softmax(softmax) => Some(softmax.weigh_all(is_filled, &self.best, weights)),
            _ => None,
        }
    }

    /// Sets the exact `weights` of all the moves of one game that it has heard.
    #[inline]
    pub fn weigh(&mut self, game: usize, weights: &mut [f64]) {
        let mut best = 0;
        for (slot, (weight, is_best)) in weights.iter_mut().zip(&self.best).enumerate() {
            *weight = (is_best[game] & 1).into();
            best = std::hint::select_unpredictable(is_best[game] != 0, slot, best);
        }
        if let Means::Softmax(softmax) = &mut self.means
            && !weights.is_empty()
        {
            softmax.weigh(game, best, weights);
        }
    }

    /// Tells `on_position` the index of each of `states`, its legal jumps, and their weights. With
    /// some `noise`, even 0, it tells their chances.
    pub fn weigh_each(
        &mut self,
        states: &[State],
        positions: &mut Positions,
        noise: Option<f64>,
        limits: &Limits,
        mut on_position: impl FnMut(usize, &[u16], &[f64]) -> Result<()>,
    ) -> Result<()> {
        let geometry = self.rubric.geometry();
        let (lines, mut by_slot) = (geometry.lines.len(), Jumps::new(geometry));
        let (mut jumps, mut weights) = (vec![0; lines], vec![0.0; lines]);
        for (first, states) in (0..).step_by(GAMES).zip(states.chunks(GAMES)) {
            limits.progress.check_running()?;
            State::set_rows(states, positions, geometry, self.cpu);
            by_slot.find(self.cpu, geometry, positions);
            self.hear(positions, limits)?;
            let slots = &positions.slots;
            for (game, &moves) in slots.moves.0[..states.len()].iter().enumerate() {
                let (jumps, weights) = (&mut jumps[..moves.into()], &mut weights[..moves.into()]);
                for (slot, jump) in jumps.iter_mut().enumerate() {
                    *jump = by_slot.get(slot, game) as u16;
                }
                self.weigh(game, weights);
                if let Some(noise) = noise {
                    let mixture = Mixture::new(noise, moves.into(), weights.iter().sum());
                    weights.iter_mut().for_each(|own| *own = mixture.of(*own));
                }
                on_position(first + game, jumps, weights)?;
            }
        }
        Ok(())
    }
}

fn by_game(positions: &Positions, cpu: Cpu) -> [Position; GAMES] {
    cpu.run(
        #[inline(always)]
        || positions.by_game(),
    )
}

/// What turns a move's weight into its chance.
#[derive(Clone, Copy)]
pub struct Mixture {
    pub by_chance: f64,
    pub by_weight: f64,
}

impl Mixture {
    #[inline(always)]
    pub fn new(noise: f64, moves: u32, total_weight: f64) -> Self {
        Self {
            by_chance: noise / f64::from(moves),
            by_weight: (1.0 - noise) / total_weight,
        }
    }

    #[inline(always)]
    pub fn of(self, weight: f64) -> f64 {
        self.by_chance + self.by_weight * weight
    }
}
