//! The mass that leaves each of 128 positions by each move, for the exact walk.
//!
//! Games may have come to a position by several last moves that the policy tells apart. Each is a
//! *visit*. One pass judges the first visit of every position, the next the second, and so on, and
//! what they send along each line is added up in rows:
//!
//! ```text
//!   visit              best lines    line 1    line 2    line 3
//!   landed in 5, 0.2   1             0.2
//!   no last move, 0.6  1, 3          0.3                 0.3
//!   flow                             0.5                 0.3
//! ```

use super::game_set::GameSet;
use super::judge::{Judge, Mixture};
use crate::error::Result;
use crate::formula::rows::{Mask, Positions, Row, mask};
use crate::game::{Jump, Position};
use crate::limits::Limits;

/// The games that have come to a position by one last move, as far as the policy recalls it.
#[derive(Clone, Copy, Default)]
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
    noise: f64,
    /// By line. Both hold nonsense where it is not legal.
    masses: Vec<Row<f64>>,
    weights: Vec<Row<f64>>,
    /// By jump, the games that send some mass along it.
    players: Vec<GameSet>,
}

impl<'r, 'a> Flows<'r, 'a> {
    pub(super) fn new(judge: &'r mut Judge<'a>, positions: &'r mut Positions, noise: f64) -> Self {
        let lines = positions.legal.len();
        Self {
            masses: Row::table(lines),
            weights: Row::table(if judge.rubric.is_softmax { lines } else { 0 }),
            players: vec![GameSet::default(); 2 * lines],
            judge,
            positions,
            noise,
        }
    }

    /// Finds the flows out of one row of positions. It is quickest if they have equally many visits.
    pub fn find(&mut self, visited: Visited<'_>, limits: &Limits) -> Result<()> {
        let (cpu, geometry) = (self.judge.cpu, self.judge.rubric.geometry());
        let moves = cpu.run(
            #[inline(always)]
            || {
                let games = visited.positions.iter().map(|&position| (position, None));
                self.positions.set(games);
                self.positions.find_moves(geometry);
                self.masses.fill(Row::splat(0.0));
                count(&self.positions.legal)
            },
        );
        let games = 0..visited.positions.len();
        let passes = games.clone().map(|game| visited.visits_of(game).len());
        for pass in 0..passes.max().unwrap_or(0) {
            limits.progress.check_running()?;
            let mut masses = Row::splat(0.0);
            for game in games.clone() {
                if let Some(visit) = visited.visits_of(game).get(pass) {
                    let landing = visit.last_move.map(|last| last.to);
                    self.positions.set_landing(game, landing);
                    masses[game] = visit.mass;
                }
            }
            self.judge.hear(self.positions, limits)?;
            let totals = self.judge.soften(self.positions, &mut self.weights);
            cpu.run(
                #[inline(always)]
                || match &totals {
                    Some(totals) => self.share_by_weights(&masses, &moves, totals),
                    None => self.share_among_best(&masses, &moves),
                },
            );
        }
        cpu.run(
            #[inline(always)]
            || self.find_players(),
        );
        Ok(())
    }

    /// The games that have no move, and those past the last position.
    pub fn ended(&self) -> GameSet {
        GameSet::of(&Row::of(|game| mask(self.positions.moves[game] == 0)))
    }

    /// The games that send some mass along the `jump` with this index, and how much each sends.
    #[inline]
    pub fn along(&self, jump: usize) -> (GameSet, &Row<f64>) {
        (self.players[jump], &self.masses[jump / 2])
    }

    #[inline(always)]
    fn share_among_best(&mut self, masses: &Row<f64>, moves: &Row<u16>) {
        let best = count(&self.judge.best);
        let (mut to_best, mut to_other) = (Row::splat(0), Row::splat(0));
        for game in 0..masses.0.len() {
            let mixture = Mixture::new(self.noise, moves[game].into(), best[game].into());
            to_best[game] = (masses[game] * mixture.of(1.0)).to_bits();
            to_other[game] = (masses[game] * mixture.of(0.0)).to_bits();
        }
        for &line in &self.positions.live {
            let is_best = self.judge.best[line];
            self.masses[line].update(|sum, game| {
                // As arithmetic, since the compiler would make a choice into a gather.
                let is_best = is_best[game] as i8 as u64;
                sum + f64::from_bits((to_best[game] & is_best) | (to_other[game] & !is_best))
            });
        }
    }

    #[inline(always)]
    fn share_by_weights(&mut self, masses: &Row<f64>, moves: &Row<u16>, totals: &Row<f64>) {
        let mixtures = Row::of(|game| Mixture::new(self.noise, moves[game].into(), totals[game]));
        for &line in &self.positions.live {
            let weights = &self.weights[line];
            let flow = Row::of(|game| masses[game] * mixtures[game].of(weights[game]));
            self.masses[line].update(|sum, game| sum + flow[game]);
        }
    }

    #[inline(always)]
    fn find_players(&mut self) {
        let lines = &self.judge.rubric.geometry().lines;
        self.players.fill(GameSet::default());
        for &line in &self.positions.live {
            let (is_legal, masses) = (&self.positions.legal[line], &self.masses[line]);
            let players = GameSet::of(&Row::of(|game| is_legal[game] & mask(masses[game] > 0.0)));
            let backward = GameSet::of(&self.positions.pegs[lines[line].last]);
            self.players[2 * line] = players.without(backward);
            self.players[2 * line + 1] = players.intersection(backward);
        }
    }
}

/// How many of these `lines` each game has. A byte may be too small for that.
#[inline(always)]
fn count(lines: &[Row<Mask>]) -> Row<u16> {
    let mut counts = Row::<u16>::splat(0);
    for line in lines {
        counts.update(|count, game| count.wrapping_add((line[game] & 1).into()));
    }
    counts
}
