//! The mass that leaves each of 128 positions by each move, for the exact walk.
//!
//! Games may have come to a position by several last moves that the policy tells apart. Each is a
//! *visit*. One pass judges the first visit of every position, the next the second, and so on, and what
//! they send by each move is added up. With a noise of 0.25 and four moves:
//!
//! ```text
//!   visit              best moves    move 1    move 2    move 3    move 4
//!   no last move, 0.4  1, 3          0.175     0.025     0.175     0.025
//!   landed in 5, 0.2   2             0.0125    0.1625    0.0125    0.0125
//! ```
//!
//! A policy that neither looks at the last move nor is a softmax sends only *two shares*, as in the first
//! row. Those are quicker to hand on.

use fearless_simd::dispatch;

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

pub struct Flows<'r, 'a> {
    judge: &'r mut Judge<'a>,
    positions: &'r mut Positions,
    jumps: Jumps,
    pub noise: f64,
    pub has_two_shares: bool,
    /// By line, the games that would play it without noise. It is set only if there is no noise, or
    /// if there are two shares.
    pub favoured: Vec<GameSet>,
    /// The games that have no move, and those past the last position.
    pub ended: GameSet,
    /// By slot: room for the weights of a softmax, and for whether a mass is above 0.
    weights: Vec<Row<f64>>,
    has_mass: Vec<Row<Mask>>,
}

impl<'r, 'a> Flows<'r, 'a> {
    pub(super) fn new(judge: &'r mut Judge<'a>, positions: &'r mut Positions, noise: f64) -> Self {
        let rubric = judge.rubric;
        Self {
            jumps: Jumps::new(rubric.geometry()),
            has_two_shares: !(rubric.is_softmax || rubric.program.uses_last_move()),
            favoured: vec![GameSet::default(); rubric.geometry().lines.len()],
            ended: GameSet::default(),
            weights: Vec::new(),
            has_mass: Vec::new(),
            judge,
            positions,
            noise,
        }
    }

    /// Finds the flows out of one row of positions. It is quickest if they have equally many visits.
    ///
    /// It appends to `flows` the mass of each slot. If there are two shares, it appends that of any move
    /// and that of a favoured one instead.
    pub fn find(
        &mut self,
        visited: Visited<'_>,
        flows: &mut Vec<Row<f64>>,
        limits: &Limits,
    ) -> Result<()> {
        let (cpu, geometry) = (self.judge.cpu, self.judge.rubric.geometry());
        let games = visited.positions.iter().map(|&position| (position, None));
        cpu.run(
            #[inline(always)]
            || self.positions.set(games),
        );
        self.positions.find_moves(cpu, geometry);
        let rows = if self.has_two_shares {
            2
        } else {
            self.positions.slots.count()
        };
        let first = flows.len();
        flows.resize(first + rows, Row::splat(0.0));
        let flows = &mut flows[first..];
        let passes = visited.starts.windows(2).map(|ends| ends[1] - ends[0]);
        for pass in 0..passes.max().unwrap_or(0) {
            limits.progress.check_running()?;
            let masses = self.begin_pass(visited, pass);
            match pass {
                0 => self.judge.hear(self.positions, limits)?,
                _ => self.judge.hear_again(self.positions, limits)?,
            }
            let totals = self.judge.soften(self.positions, &mut self.weights);
            cpu.run(
                #[inline(always)]
                || self.share(&masses, totals.as_ref(), flows),
            );
        }
        self.find_sets(flows);
        Ok(())
    }

    /// Sets the landings of the visits of this `pass`, and returns their masses.
    fn begin_pass(&mut self, visited: Visited<'_>, pass: u32) -> Row<f64> {
        let mut masses = Row::splat(0.0);
        for (game, ends) in (0..GAMES).zip(visited.starts.windows(2)) {
            if pass < ends[1] - ends[0] {
                let visit = &visited.visits[(ends[0] + pass) as usize];
                let landing = visit.last_move.map(|last| last.to);
                self.positions.set_landing(game, landing);
                masses[game] = visit.mass;
            }
        }
        masses
    }

    /// Adds to `flows` those of the visits that have just been heard. `totals` are those of a softmax.
    #[inline(always)]
    fn share(&self, masses: &Row<f64>, totals: Option<&Row<f64>>, flows: &mut [Row<f64>]) {
        let (moves, best) = (&self.positions.slots.moves, &self.judge.best);
        let counts = count(best);
        let counts = &Row::of(|game| f64::from(counts[game]));
        let total = totals.unwrap_or(counts);
        let mixture = |game: usize| Mixture::new(self.noise, moves[game].into(), total[game]);
        let to_any = Row::of(|game| masses[game] * mixture(game).by_chance);
        let by_weight = Row::of(|game| masses[game] * mixture(game).by_weight);
        if self.has_two_shares {
            flows[0].update(|sum, game| sum + to_any[game]);
            flows[1].update(|sum, game| sum + (to_any[game] + by_weight[game]));
        } else if totals.is_some() {
            for (sums, weights) in flows.iter_mut().zip(&self.weights) {
                sums.update(|sum, game| sum + (to_any[game] + by_weight[game] * weights[game]));
            }
        } else {
            for (sums, is_best) in flows.iter_mut().zip(best) {
                let more = |game: usize| f64::either(is_best[game], by_weight[game], 0.0);
                sums.update(|sum, game| sum + (to_any[game] + more(game)));
            }
        }
    }

    fn find_sets(&mut self, flows: &[Row<f64>]) {
        let (cpu, positions) = (self.judge.cpu, &*self.positions);
        let has_ended = Row::of(|game| mask(positions.moves[game] == 0));
        self.ended = dispatch!(cpu.level(), simd => GameSet::of(simd, &has_ended));
        let favoured = if self.has_two_shares {
            &self.judge.best
        } else if self.noise == 0.0 {
            self.has_mass.clone_from(&positions.slots.is_filled);
            cpu.run(
                #[inline(always)]
                || {
                    for (has_mass, masses) in self.has_mass.iter_mut().zip(flows) {
                        has_mass.update(|is_filled, game| is_filled & mask(masses[game] > 0.0));
                    }
                },
            );
            &self.has_mass
        } else {
            return;
        };
        self.jumps
            .find(cpu, self.judge.rubric.geometry(), positions);
        dispatch!(cpu.level(), simd => self.jumps.unpack(simd, favoured, &mut self.favoured));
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
