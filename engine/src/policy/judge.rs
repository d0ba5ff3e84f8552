//! Playing a rubric in 128 positions at once. Every engine that meets many positions goes by this.

use super::lookahead::Lookahead;
use super::recall::State;
use super::rubric::Rubric;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::rows::{GAMES, Mask, Positions, Replies, Row, Scorer, YES, transposed};
use crate::game::{Jump, LINES_PER_WORD, bits};
use crate::limits::Limits;

/// The weights of so many whole gaps are kept once they have been worked out.
const KEPT_WEIGHTS: usize = 1024;

pub struct Judge<'a> {
    pub rubric: &'a Rubric,
    cpu: Cpu,
    means: Means<'a>,
    /// By line, whether it is among the best in the positions that were last heard.
    pub best: Vec<Row<Mask>>,
    /// For a softmax, by gap; negative until it is known.
    weights: Vec<f64>,
}

enum Means<'a> {
    Moves(Box<Scorer<'a>>),
    Replies(Box<Replies<'a>>),
    Lines(Lookahead<'a>),
}

impl<'a> Judge<'a> {
    /// The program of `rubric` must fit rows.
    pub fn new(rubric: &'a Rubric, cpu: Cpu) -> Self {
        let (program, geometry) = (&rubric.program, rubric.geometry());
        let means = match rubric.depth {
            1 => Means::Moves(Box::new(Scorer::new(program, geometry, cpu))),
            2 => Means::Replies(Box::new(Replies::new(program, geometry, cpu))),
            _ => Means::Lines(Lookahead::new(program, Some((geometry, cpu)))),
        };
        Self {
            rubric,
            cpu,
            means,
            best: Row::table(geometry.lines.len()),
            weights: vec![-1.0; if rubric.is_softmax { KEPT_WEIGHTS } else { 0 }],
        }
    }

    /// Finds the best moves of `positions`, whose legal ones must have been found.
    pub fn hear(&mut self, positions: &Positions, limits: &Limits) -> Result<()> {
        match &mut self.means {
            Means::Moves(scorer) => scorer.rank(positions, &mut self.best, limits),
            Means::Replies(replies) => replies.rank(positions, &mut self.best, limits),
            Means::Lines(lookahead) => {
                let by_game = self.cpu.run(
                    #[inline(always)]
                    || positions.by_game(),
                );
                let roots: [State; GAMES] = std::array::from_fn(|game| State {
                    position: by_game[game],
                    last_move: positions.landing(game).map(|to| Jump::new(to, to, to)),
                });
                self.best.fill(Row::splat(0));
                let on_best = &mut |game: usize, jump: usize| self.best[jump / 2][game] = YES;
                lookahead.rank(&roots, self.rubric.depth, limits, on_best)
            }
        }
    }

    /// For a softmax: roughly, how far the exponent of a line's weight is below 0 in each game.
    pub fn exponents(&self, line: usize, exponents: &mut Row<f32>) {
        if let Means::Moves(scorer) = &self.means {
            scorer.machine.exponents(line, exponents);
        }
    }

    /// For a softmax whose program has a widest gap: by line, how far it is behind the best.
    pub fn whole_gaps(&self, gaps: &mut [Row<u16>]) {
        if let Means::Moves(scorer) = &self.means {
            scorer.machine.whole_gaps(gaps);
        }
    }

    /// Sets the exact `weights` of the legal `jumps` of one game that it has heard.
    #[inline]
    pub fn weigh(&mut self, game: usize, jumps: &[u16], weights: &mut [f64]) {
        let mut best_line = 0;
        for (weight, &jump) in weights.iter_mut().zip(jumps) {
            let line = usize::from(jump / 2);
            let is_best = self.best[line][game] != 0;
            *weight = is_best.into();
            best_line = std::hint::select_unpredictable(is_best, line, best_line);
        }
        if self.rubric.is_softmax {
            self.soften(game, best_line, jumps, weights);
        }
    }

    /// The same for a softmax, given one of the best lines.
    #[inline]
    fn soften(&mut self, game: usize, best_line: usize, jumps: &[u16], weights: &mut [f64]) {
        let Means::Moves(scorer) = &self.means else {
            return;
        };
        scorer.machine.gaps(game, best_line, jumps, weights);
        for weight in weights {
            let (gap, whole) = (*weight, *weight as u32);
            *weight = match self.weights.get_mut(whole as usize) {
                Some(kept) if f64::from(whole) == gap => {
                    if *kept < 0.0 {
                        *kept = self.rubric.weight_at(gap);
                    }
                    *kept
                }
                _ => self.rubric.weight_at(gap),
            };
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
        let (geometry, lines) = (self.rubric.geometry(), self.rubric.board().lines());
        let mut jumps = vec![0; lines.count()];
        let mut weights = vec![0.0; lines.count()];
        // For each word of lines, those that are legal and those that are best.
        let mut words: Vec<[Row<u64>; 2]> = Vec::new();
        for (first, states) in (0..).step_by(GAMES).zip(states.chunks(GAMES)) {
            limits.progress.check_running()?;
            self.cpu.run(
                #[inline(always)]
                || {
                    positions.set(states.iter().map(|own| (own.position, own.landing())));
                    positions.find_moves(geometry);
                },
            );
            self.hear(positions, limits)?;
            words.clear();
            let [legal, best] =
                [&positions.legal, &self.best].map(|own| own.chunks(LINES_PER_WORD));
            for (legal, best) in legal.zip(best) {
                words.push(self.cpu.run(
                    #[inline(always)]
                    || [transposed(legal), transposed(best)],
                ));
            }
            for (game, state) in states.iter().enumerate() {
                let count = |set: usize| {
                    words
                        .iter()
                        .map(|own| own[set][game].count_ones())
                        .sum::<u32>()
                };
                let (moves, best) = (count(0) as usize, count(1));
                let mut mixture = Mixture::NONE;
                if !self.rubric.is_softmax {
                    mixture = Mixture::new(noise, moves, best.into());
                }
                let (mut place, mut best_line) = (0, 0);
                for (first, [legal, best]) in (0..).step_by(LINES_PER_WORD).zip(&words) {
                    let is_best = best[game];
                    if is_best != 0 {
                        best_line = first + is_best.trailing_zeros() as usize;
                    }
                    for bit in bits(legal[game]) {
                        jumps[place] = lines.jump_along(first + bit, state.position) as u16;
                        weights[place] = mixture.of(f64::from((is_best >> bit) as u8 & 1));
                        place += 1;
                    }
                }
                let (jumps, weights) = (&jumps[..moves], &mut weights[..moves]);
                if self.rubric.is_softmax && moves > 0 {
                    self.soften(game, best_line, jumps, weights);
                    mixture = Mixture::new(noise, moves, weights.iter().sum());
                    weights.iter_mut().for_each(|own| *own = mixture.of(*own));
                }
                on_position(first + game, jumps, weights)?;
            }
        }
        Ok(())
    }
}

/// What turns a move's weight into its chance.
#[derive(Clone, Copy)]
struct Mixture {
    by_chance: f64,
    by_weight: f64,
}

impl Mixture {
    /// Leaves a weight as it is.
    const NONE: Self = Self {
        by_chance: 0.0,
        by_weight: 1.0,
    };

    #[inline]
    fn new(noise: Option<f64>, moves: usize, total_weight: f64) -> Self {
        noise.map_or(Self::NONE, |noise| Self {
            by_chance: noise / f64::from(moves as u32),
            by_weight: (1.0 - noise) / total_weight,
        })
    }

    #[inline]
    fn of(self, weight: f64) -> f64 {
        self.by_chance + self.by_weight * weight
    }
}
