//! The mass that leaves each of 128 positions by each move, for the exact walk.
//!
//! Games may have come to a position by several last moves that the policy tells apart. Each is a
//! *visit*. One pass judges the first visit of every position, the next the second, and so on. Noise, and
//! the visits that agree with the first, make up the [`FirstFlows`]. The other games of a pass that play the move
//! of one slot are a [`Stream`]. With a noise of 0.25 and four moves:
//!
//! ```text
//!   visit              best slots    to any    more to best    stream
//!   no last move, 0.4  1, 3          0.025     0.15
//!   landed in 5, 0.2   1, 3          0.0125    0.075
//!   landed in 6, 0.2   2             0.0125                    0.15 by slot 2
//! ```
//!
//! A softmax has a chance for each move. So there all is added up in one stream for each slot.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::judge::{Judge, Mixture};
use crate::error::Result;
use crate::formula::rows::{GAMES, GameSet, Jumps, Mask, Positions, Row, Word, mask};
use crate::game::{Jump, Position};
use crate::limits::Limits;

/// The games that have come to a position by one last move, as far as the policy recalls it.
#[derive(Clone, Copy, Default)]
// A large block has more of them than the cache holds.
#[repr(C, packed(4))]
pub struct Visit {
    pub last_move: Option<Jump>,
    pub mass: f64,
}

/// Some positions with their visits.
#[derive(Clone, Copy)]
pub struct Visited<'a> {
    pub positions: &'a [Position],
    /// Where the visits of each position begin, and then where those of the last one end.
    pub starts: &'a [u32],
    pub visits: &'a [Visit],
}

impl<'a> Visited<'a> {
    /// Those of the position in this `place`.
    #[inline(always)]
    pub fn visits_of(self, place: usize) -> &'a [Visit] {
        &self.visits[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}

/// The games that send some mass along the move in one slot.
pub struct Stream {
    pub slot: usize,
    pub players: GameSet,
    /// The place of their masses.
    row: usize,
}

/// What each game sends along any of its moves, and along the best ones of its first visit.
pub struct FirstFlows {
    pub to_any: Row<f64>,
    pub more_to_best: Row<f64>,
    /// By line.
    pub best: Vec<GameSet>,
}

pub struct Flows<'r, 'a> {
    judge: &'r mut Judge<'a>,
    positions: &'r mut Positions,
    pub noise: f64,
    /// A softmax has none.
    pub first: Option<FirstFlows>,
    pub streams: Vec<Stream>,
    pub jumps: Jumps,
    /// The games that have no move, and those past the last position.
    pub ended: GameSet,
    /// For each pass that has streams, or for a softmax by slot.
    masses: Vec<Row<f64>>,
    /// By slot, for a softmax.
    weights: Vec<Row<f64>>,
    /// By slot, whether its move is among the best in the first pass.
    first_best: Vec<Row<Mask>>,
}

impl<'r, 'a> Flows<'r, 'a> {
    pub(super) fn new(judge: &'r mut Judge<'a>, positions: &'r mut Positions, noise: f64) -> Self {
        let lines = judge.rubric.geometry().lines.len();
        Self {
            streams: Vec::new(),
            jumps: Jumps::new(judge.rubric.geometry()),
            ended: GameSet::default(),
            masses: Vec::new(),
            weights: Vec::new(),
            first: (!judge.rubric.is_softmax).then(|| FirstFlows {
                to_any: Row::splat(0.0),
                more_to_best: Row::splat(0.0),
                best: vec![GameSet::default(); lines],
            }),
            first_best: Vec::new(),
            judge,
            positions,
            noise,
        }
    }

    /// Finds the flows out of one row of positions. It is quickest if they have equally many visits.
    pub fn find(&mut self, visited: Visited<'_>, limits: &Limits) -> Result<()> {
        let (cpu, geometry) = (self.judge.cpu, self.judge.rubric.geometry());
        let games = visited.positions.iter().map(|&position| (position, None));
        cpu.run(
            #[inline(always)]
            || self.positions.set(games),
        );
        self.positions.find_moves(cpu, geometry);
        self.jumps.find(cpu, geometry, self.positions);
        self.streams.clear();
        self.masses.clear();
        if self.judge.rubric.is_softmax {
            self.masses
                .resize(self.positions.slots.count(), Row::splat(0.0));
            self.weights
                .resize(self.positions.slots.count(), Row::splat(0.0));
        }
        let passes = visited.starts.windows(2).map(|ends| ends[1] - ends[0]);
        for pass in 0..passes.max().unwrap_or(0) {
            limits.progress.check_running()?;
            let masses = self.begin_pass(visited, pass);
            match pass {
                0 => self.judge.hear(self.positions, limits)?,
                _ => self.judge.hear_again(self.positions, limits)?,
            }
            match self.judge.soften(self.positions, &mut self.weights) {
                Some(totals) => cpu.run(
                    #[inline(always)]
                    || self.share_by_weights(&masses, &totals),
                ),
                None => dispatch!(cpu.level(), simd => {
                    self.share_among_best(simd, pass, &masses)
                }),
            }
        }
        dispatch!(cpu.level(), simd => self.finish(simd));
        Ok(())
    }

    /// What each game of a `stream` sends along it.
    #[inline(always)]
    pub fn masses(&self, stream: &Stream) -> &Row<f64> {
        &self.masses[stream.row]
    }

    /// Sets the landings of the visits of this `pass`, and returns their masses.
    fn begin_pass(&mut self, visited: Visited<'_>, pass: u32) -> Row<f64> {
        let mut masses = Row::splat(0.0);
        for (game, ends) in (0..GAMES).zip(visited.starts.windows(2)) {
            if pass < ends[1] - ends[0] {
                // One with no last move is listed last. Most others are likely to agree with it.
                let visit = &visited.visits[(ends[1] - 1 - pass) as usize];
                let landing = visit.last_move.map(|last| last.to);
                self.positions.set_landing(game, landing);
                masses[game] = visit.mass;
            }
        }
        masses
    }

    #[inline(always)]
    fn share_among_best(&mut self, simd: impl Simd, pass: u32, masses: &Row<f64>) {
        let first = self.first.as_mut().expect("it is no softmax");
        let (slots, best) = (&self.positions.slots, &self.judge.best);
        let (noise, counts) = (self.noise, count(best));
        let to_any = Row::of(|game| masses[game] * (noise / f64::from(slots.moves[game])));
        let to_best = Row::of(|game| masses[game] * ((1.0 - noise) / f64::from(counts[game])));
        if pass == 0 {
            (first.to_any, first.more_to_best) = (to_any, to_best);
            self.first_best.clone_from(best);
            return self.jumps.unpack(simd, best, &mut first.best);
        }
        let mut differs = Row::<Mask>::splat(0);
        for (own, first) in best.iter().zip(&self.first_best) {
            differs.update(|so_far, game| so_far | (own[game] ^ first[game]));
        }
        let if_agreeing = |game: usize| f64::either(differs[game], 0.0, to_best[game]);
        first.to_any.update(|sum, game| sum + to_any[game]);
        first.more_to_best.update(|sum, own| sum + if_agreeing(own));

        let has_mass = Row::of(|game| mask(to_best[game] > 0.0));
        let senders = GameSet::of(simd, &Row::of(|game| differs[game] & has_mass[game]));
        if !senders.is_empty() {
            let row = self.masses.len();
            for (slot, is_best) in best.iter().enumerate() {
                let players = GameSet::of(simd, is_best).intersection(senders);
                self.streams.push(Stream { slot, players, row });
            }
            self.masses.push(to_best);
        }
    }

    #[inline(always)]
    fn share_by_weights(&mut self, masses: &Row<f64>, totals: &Row<f64>) {
        let moves = &self.positions.slots.moves;
        let mixtures = Row::of(|game| Mixture::new(self.noise, moves[game].into(), totals[game]));
        for (sums, weights) in self.masses.iter_mut().zip(&self.weights) {
            sums.update(|sum, game| sum + masses[game] * mixtures[game].of(weights[game]));
        }
    }

    #[inline(always)]
    fn finish(&mut self, simd: impl Simd) {
        let Positions { moves, slots, .. } = &*self.positions;
        self.ended = GameSet::of(simd, &Row::of(|game| mask(moves[game] == 0)));
        if self.judge.rubric.is_softmax {
            for (slot, (is_filled, masses)) in slots.is_filled.iter().zip(&self.masses).enumerate()
            {
                let is_played = Row::of(|game| is_filled[game] & mask(masses[game] > 0.0));
                let (players, row) = (GameSet::of(simd, &is_played), slot);
                self.streams.push(Stream { slot, players, row });
            }
        }
    }
}

/// How many of these `slots` each game has. A byte may be too small for that.
#[inline(always)]
fn count(slots: &[Row<Mask>]) -> Row<u16> {
    let mut counts = Row::<u16>::splat(0);
    for some in slots.chunks(u8::MAX.into()) {
        let mut part = Row::<u8>::splat(0);
        for slot in some {
            part.count(|game| slot[game]);
        }
        counts.update(|count, game| count.wrapping_add(part[game].into()));
    }
    counts
}
