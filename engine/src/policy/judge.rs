//! Playing a rubric in 128 positions at once. Every engine that meets many positions goes by this.

use super::lookahead::Lookahead;
use super::recall::{Recall, State};
use super::replies::Replies;
use super::rubric::Rubric;
use super::softmax::Softmax;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::rows::{
    AllGaps, Demands, GAMES, Mask, Positions, Row, Scorer, YES, transposed,
};
use crate::game::{LINES_PER_WORD, Position, bits};
use crate::limits::Limits;

pub struct Judge<'a> {
    pub rubric: &'a Rubric,
    pub(super) cpu: Cpu,
    means: Means<'a>,
    /// By line, whether it is among the best in the positions that were last heard.
    pub best: Vec<Row<Mask>>,
}

enum Means<'a> {
    Moves(Box<Scorer<'a>>),
    Softmax(Box<Softmax<'a>>),
    Replies(Box<Replies<'a>>),
    Lines(Lookahead<'a>),
}

/// One word of lines, with a bit for each, in every game.
struct Word {
    legal: Row<u64>,
    best: Row<u64>,
}

/// The legal moves of one game.
struct Listing {
    count: usize,
    /// Both have room for every line.
    jumps: Vec<u16>,
    weights: Vec<f64>,
}

impl<'a> Judge<'a> {
    /// The program of `rubric` must fit rows.
    pub fn new(rubric: &'a Rubric, cpu: Cpu) -> Self {
        Self::with_demands(rubric, Demands::default(), cpu)
    }

    pub fn with_demands(rubric: &'a Rubric, demands: Demands, cpu: Cpu) -> Self {
        let (program, geometry) = (&rubric.program, rubric.geometry());
        let means = match rubric.depth {
            _ if rubric.is_softmax => Means::Softmax(Box::new(Softmax::new(rubric, demands, cpu))),
            1 => Means::Moves(Box::new(Scorer::new(program, geometry, demands, cpu))),
            2 => Means::Replies(Box::new(Replies::new(program, geometry, cpu))),
            _ => Means::Lines(Lookahead::new(program, Some((geometry, cpu)))),
        };
        Self {
            rubric,
            cpu,
            means,
            best: Row::table(geometry.lines.len()),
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
                best.fill(Row::splat(0));
                let on_best = &mut |game: usize, jump: usize| best[jump / 2][game] = YES;
                lookahead.rank(&roots, self.rubric.depth, limits, on_best)
            }
        }
    }

    /// The same, for the positions that it last heard with other landings. If its rubric looks at
    /// those, it must be one that [ranks again](Demands::ranks_again).
    pub fn hear_again(&mut self, positions: &Positions, limits: &Limits) -> Result<()> {
        match &mut self.means {
            _ if !self.rubric.program.uses_last_move() => {}
            Means::Moves(scorer) => scorer.rank_again(positions, &mut self.best),
            Means::Softmax(softmax) => softmax.scorer.rank_again(positions, &mut self.best),
            Means::Replies(_) | Means::Lines(_) => self.hear(positions, limits)?,
        }
        Ok(())
    }

    /// The gaps that it has heard, if its rubric is a softmax. The `room` has a row for each line,
    /// and whole gaps are without their lowest so many `bits`.
    pub fn all_gaps<'g>(&'g mut self, bits: u32, room: &'g mut [Row<u16>]) -> Option<AllGaps<'g>> {
        match &mut self.means {
            Means::Softmax(softmax) => Some(softmax.scorer.machine.all_gaps(bits, room)),
            _ => None,
        }
    }

    /// As [`Softmax::weigh_lines`]. `None` if its rubric is no softmax, so that only the best count.
    pub(super) fn soften(
        &mut self,
        positions: &Positions,
        weights: &mut [Row<f64>],
    ) -> Option<Row<f64>> {
        match &mut self.means {
            Means::Softmax(softmax) => Some(softmax.weigh_lines(positions, weights)),
            _ => None,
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
        if let Means::Softmax(softmax) = &mut self.means {
            softmax.weigh(game, best_line, jumps, weights);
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
        let mut moves = Listing {
            count: 0,
            jumps: vec![0; self.best.len()],
            weights: vec![0.0; self.best.len()],
        };
        for (first, states) in (0..).step_by(GAMES).zip(states.chunks(GAMES)) {
            limits.progress.check_running()?;
            State::set_rows(states, positions, self.rubric.geometry(), self.cpu);
            self.hear(positions, limits)?;
            let words = self.words(positions);
            for (game, state) in states.iter().enumerate() {
                self.list(&words, game, state.position, noise, &mut moves);
                let count = moves.count;
                on_position(first + game, &moves.jumps[..count], &moves.weights[..count])?;
            }
        }
        Ok(())
    }

    /// All the lines of the `positions` that it has heard.
    fn words(&self, positions: &Positions) -> Vec<Word> {
        let word = |(legal, best)| {
            self.cpu.run(
                #[inline(always)]
                || Word {
                    legal: transposed(legal),
                    best: transposed(best),
                },
            )
        };
        let legal = positions.legal.chunks(LINES_PER_WORD);
        let best = self.best.chunks(LINES_PER_WORD);
        legal.zip(best).map(word).collect()
    }

    /// Lists the `moves` of one game, which is in this `position`.
    fn list(
        &mut self,
        words: &[Word],
        game: usize,
        position: Position,
        noise: Option<f64>,
        moves: &mut Listing,
    ) {
        let lines = self.rubric.board().lines();
        let count: u32 = words.iter().map(|own| own.legal[game].count_ones()).sum();
        let best: u32 = words.iter().map(|own| own.best[game].count_ones()).sum();
        let mixture_for =
            |total| noise.map_or(Mixture::NONE, |own| Mixture::new(own, count, total));
        moves.count = count as usize;
        let jumps = &mut moves.jumps[..moves.count];
        let weights = &mut moves.weights[..moves.count];

        let mixture = mixture_for(best.into());
        let (mut place, mut best_line) = (0, 0);
        for (first, word) in (0..).step_by(LINES_PER_WORD).zip(words) {
            let is_best = word.best[game];
            if is_best != 0 {
                best_line = first + is_best.trailing_zeros() as usize;
            }
            for bit in bits(word.legal[game]) {
                jumps[place] = lines.jump_along(first + bit, position) as u16;
                weights[place] = mixture.of(f64::from((is_best >> bit) as u8 & 1));
                place += 1;
            }
        }
        if let Means::Softmax(softmax) = &mut self.means
            && count > 0
        {
            softmax.weigh(game, best_line, jumps, weights);
            let mixture = mixture_for(weights.iter().sum());
            weights.iter_mut().for_each(|own| *own = mixture.of(*own));
        }
    }
}

fn by_game(positions: &Positions, cpu: Cpu) -> [Position; GAMES] {
    cpu.run(
        #[inline(always)]
        || positions.by_game(),
    )
}

/// What turns a move's weight into its chance.
#[derive(Clone, Copy, Default)]
pub struct Mixture {
    by_chance: f64,
    by_weight: f64,
}

impl Mixture {
    /// Leaves a weight as it is.
    const NONE: Self = Self {
        by_chance: 0.0,
        by_weight: 1.0,
    };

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
