//! Scoring a rule by games, for only as long as it may reach its bar.
//!
//! The games are played in *rounds* of 128, in the rows that the sampler's kernel uses. All the starts
//! of a course share a round, so a poor rule costs one round and not one for each start. Whether a move
//! of a game slips depends only on the seed, so every rule meets the same slips.

use super::Figures;
use super::contest::{Bar, Contest, Verdict};
use super::course::{Course, Rubrics};
use crate::error::Result;
use crate::formula::rows::{GAMES, Geometry, Mask, Positions, Row, high_half, mask, nth_of};
use crate::limits::Limits;
use crate::policy::{Judge, Seed};

/// How a rule has done.
pub struct Raced {
    /// `None` if it fell below its bar.
    pub verdict: Option<Verdict>,
    /// The moves that were made in all its rounds, each of which counts once for all its games.
    pub moves: u64,
}

/// The totals of the games from one start.
#[derive(Clone, Copy, Default)]
struct Totals {
    games: u64,
    wins: u64,
    pegs: u64,
}

/// A rule on one course, with the room to play it.
struct Track<'a> {
    course: &'a Course<'a>,
    rubrics: &'a Rubrics,
    geometry: &'a Geometry,
    /// One for each part of the rule.
    judges: Vec<Judge<'a>>,
    positions: Positions,
    /// By slot, whether a game draws its move among it.
    candidates: Vec<Row<Mask>>,
    moves: u64,
}

/// Plays about so many `games` in all, of a rule that has `rubrics` for each of the `courses`. None of
/// them may be a softmax.
pub fn race(
    contest: &Contest<'_>,
    courses: &[Course<'_>],
    rubrics: &[Rubrics],
    games: u64,
    bar: Bar,
    limits: &Limits,
) -> Result<Raced> {
    let pairs = courses.iter().zip(rubrics);
    let mut tracks: Vec<Track<'_>> = pairs.map(|(course, own)| Track::new(course, own)).collect();
    let most_starts = courses.iter().map(|course| course.starts.len()).max();
    let games_of_course = (games / courses.len() as u64).max(most_starts.unwrap_or(1) as u64);
    let mut totals = vec![Totals::default(); contest.starts.len()];
    let mut known = vec![None; totals.len()];
    let mut has_fallen = false;
    'rounds: for first in (0..games_of_course).step_by(GAMES) {
        for track in &mut tracks {
            limits.progress.check_running()?;
            track.play(first, &mut totals, limits)?;
            for &start in &track.course.starts {
                known[start] = totals[start].figures();
            }
            if contest.falls_short(&known, bar) {
                has_fallen = true;
                break 'rounds;
            }
        }
    }
    let figures: Vec<Figures> = known.into_iter().flatten().collect();
    Ok(Raced {
        verdict: (!has_fallen).then(|| contest.verdict(&figures)),
        moves: tracks.iter().map(|track| track.moves).sum(),
    })
}

impl Totals {
    fn figures(self) -> Option<Figures> {
        (self.games > 0).then(|| Figures {
            win_rate: self.wins as f64 / self.games as f64,
            mean_pegs: self.pegs as f64 / self.games as f64,
            games: self.games,
        })
    }
}

impl<'a> Track<'a> {
    fn new(course: &'a Course<'a>, rubrics: &'a Rubrics) -> Self {
        let geometry = rubrics.parts[0].rubric.geometry();
        let parts = rubrics.parts.iter();
        let judges = parts.map(|part| Judge::new(&part.rubric, course.contest.cpu));
        Self {
            course,
            rubrics,
            geometry,
            judges: judges.collect(),
            positions: Positions::new(geometry),
            candidates: Vec::new(),
            moves: 0,
        }
    }

    /// Plays the round that begins with the game of index `first`. The starts take turns.
    fn play(&mut self, first: u64, totals: &mut [Totals], limits: &Limits) -> Result<()> {
        let course = self.course;
        let contest = course.contest;
        let skipped = (first % course.starts.len() as u64) as usize;
        let starts = course.starts.iter().cycle().skip(skipped).take(GAMES);
        let problems = starts.clone().map(|&start| &contest.starts[start].problem);
        let states = problems.map(|own| (own.start(), own.last_move().map(|jump| jump.to)));
        contest.cpu.run(
            #[inline(always)]
            || self.positions.set(states),
        );
        let seed = Seed::new(contest.seed_of(course.starts[0]));
        let mut pegs = Row::splat(course.pegs() as u8);
        for (made, &part) in self.rubrics.by_move.iter().enumerate() {
            self.positions.find_moves(contest.cpu, self.geometry);
            pegs.add(|game| mask(self.positions.moves[game] > 0));
            if self.positions.slots.count() == 0 {
                break;
            }
            self.moves += 1;
            let slip = course.noise(course.pegs() - made);
            let noise = slip + (1.0 - slip) * self.rubrics.parts[part].noise;
            if noise < 1.0 {
                self.judges[part].hear(&self.positions, limits)?;
            }
            let first_draw = first * course.pegs() as u64 + (made * GAMES) as u64;
            contest.cpu.run(
                #[inline(always)]
                || self.jump(part, noise, seed, first_draw),
            );
        }
        for (game, &start) in starts.enumerate() {
            // A last peg is where the last move landed.
            let is_at_goal = |goal| self.positions.landing(game) == Some(goal);
            let is_won = pegs[game] == 1 && course.problem.goal().is_none_or(is_at_goal);
            totals[start].games += 1;
            totals[start].wins += u64::from(is_won);
            totals[start].pegs += u64::from(pegs[game]);
        }
        Ok(())
    }

    /// Makes each game's move: with the chance `noise` any, and else one that `part` finds best. Of more
    /// than 255 only the first are drawn, which no lattice has, and the finals do not rely on.
    #[inline(always)]
    fn jump(&mut self, part: usize, noise: f64, seed: Seed, first_draw: u64) {
        let threshold = (noise * f64::from(1u32 << 31)) as u32;
        let mut slips = Row::splat(0);
        let mut fractions = Row::splat(0);
        for game in 0..GAMES {
            let bits = Seed::mix(seed.counter(first_draw.wrapping_add(game as u64)));
            slips[game] = mask(((bits >> 33) as u32) < threshold);
            fractions[game] = bits as u16;
        }
        let mut counts = Row::<u8>::splat(0);
        self.candidates.clone_from(&self.positions.slots.is_filled);
        // A judge that has not heard these positions is not asked, since all their games slip.
        let mut best = self.judges[part].best.iter();
        for candidates in &mut self.candidates {
            let best = best.next().unwrap_or(&slips);
            let is_candidate = Row::of(|game| candidates[game] & (best[game] | slips[game]));
            counts.update(|count, game| count.saturating_add(is_candidate[game] & 1));
            *candidates = is_candidate;
        }
        let nth = Row::of(|game| high_half(fractions[game], counts[game].into()));
        let slots = nth_of(&self.candidates, &nth);
        self.positions.jump(self.geometry, &slots);
    }
}
