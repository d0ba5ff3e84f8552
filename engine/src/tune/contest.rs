//! What a rule is scored on, and how a poor one is dropped early.
//!
//! A rule is judged in [`Round`]s of growing effort, and dropped as soon as it cannot reach the bar
//! that the leaders have set. Say that the bar is a mean of 80 % over four starts. A rule that
//! exactly wins 10 % from the first can reach 77.5 % at most, so the other three are not tried. Where
//! games stand in for exact odds, "at most" is the top of a wide interval: 2 lost games are
//! enough to drop a rule when the bar is 80 %, and 37 when it is 10 %.

use std::ops::Range;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::contender::Contender;
use super::{Figures, Objective, Over, Settings, Start, Task};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Dice, Rule, Seed};
use crate::stats::weighted_mean;

/// If random play meets no more positions than this, every rule gets exact odds.
const SMALL_GAME_POSITIONS: u64 = 10_000;
/// Games drop a rule only if it is so many standard errors below the bar.
const DOUBT: f64 = 2.0;
/// Or if its mean pegs are above the bar by this over the root of the games: two standard errors of a
/// typical rule.
const DOUBT_IN_PEGS: f64 = 4.0;
/// Merits are rounded by this many bits, to 11 digits, so that those equal on paper tie.
const NOISE_BITS: u32 = 16;

/// Something that can play from the starts of a [`Contest`], which are given by index.
pub trait Entrant {
    /// `None` if that would take more than so many positions.
    fn exact(&mut self, start: usize, most_positions: u64) -> Result<Option<Figures>>;

    /// The figures of the games with these indices.
    fn play(&mut self, start: usize, games: Range<u64>) -> Result<Figures>;
}

/// One try at each start that has no exact figures yet.
#[derive(Clone, Copy)]
pub enum Round {
    /// Exact odds, within so many positions.
    Exact(u64),
    /// More games, up to so many in all.
    Games(u64),
}

/// How good a rule is.
#[derive(Clone, Copy)]
pub struct Verdict {
    /// Its score, on a scale from 0 to 1 on which more is better.
    pub merit: f64,
    /// Over the starts. It guides a search among rules of equal merit.
    pub mean_pegs: f64,
}

/// What a rule must reach to be of any use.
#[derive(Clone, Copy)]
pub struct Bar {
    pub merit: f64,
    /// Rare wins take many games to rule out, so a rule may also be dropped for leaving more pegs.
    pub mean_pegs: Option<f64>,
}

pub struct Contest<'a> {
    pub starts: &'a [Start],
    pub settings: &'a Settings,
    /// Whether exact odds are cheap for any rule.
    pub is_small: bool,
    /// Of the games of the search, which are not those that confirm the finalists.
    seed: u64,
    pub cpu: Cpu,
    total_weight: f64,
    most_pegs: f64,
}

impl Bar {
    /// Every rule passes it.
    pub const NONE: Self = Self {
        merit: 0.0,
        mean_pegs: None,
    };
}

impl Figures {
    pub fn is_exact(self) -> bool {
        self.games == 0
    }

    /// The figures of both sets of games together.
    fn pooled(self, other: Self) -> Self {
        let games = self.games + other.games;
        let mean = |own: f64, others: f64| {
            (own * self.games as f64 + others * other.games as f64) / games as f64
        };
        Self {
            win_rate: mean(self.win_rate, other.win_rate),
            mean_pegs: mean(self.mean_pegs, other.mean_pegs),
            games,
        }
    }
}

impl Round {
    /// Games that double each time, from `first` to `last`.
    pub fn doubling(first: u64, last: u64) -> impl Iterator<Item = Self> {
        let doubled = move |&games: &u64| (games < last).then(|| last.min(2 * games));
        std::iter::successors(Some(first.min(last)), doubled).map(Self::Games)
    }
}

impl Settings {
    /// The objective over `starts`, which have these `figures`.
    pub fn score(&self, starts: &[Start], figures: &[Figures]) -> f64 {
        let values = figures.iter().map(|&figures| self.objective.of(figures));
        match (self.over, self.objective) {
            (Over::Mean, _) => mean(starts, values),
            (Over::Worst, Objective::Wins) => values.fold(1.0, f64::min),
            (Over::Worst, Objective::Pegs) => values.fold(1.0, f64::max),
        }
    }
}

impl Objective {
    /// The figure that it goes by.
    pub fn of(self, figures: Figures) -> f64 {
        match self {
            Self::Wins => figures.win_rate,
            Self::Pegs => figures.mean_pegs,
        }
    }
}

/// The mean of a value for each start.
pub fn mean(starts: &[Start], values: impl Iterator<Item = f64>) -> f64 {
    weighted_mean(values, starts.iter().map(|start| start.weight))
}

impl<'a> Contest<'a> {
    pub fn new(task: &'a Task<'_>, limits: &Limits) -> Result<Self> {
        let limits = limits.without_progress();
        let mut is_small = true;
        let mut most_pegs = 0;
        for Start { problem, .. } in &task.starts {
            let random = Contender::new(problem, Arc::new(Rule::Any), 0, 0.0, &limits)?;
            is_small = is_small && random.exact(SMALL_GAME_POSITIONS)?.is_some();
            most_pegs = most_pegs.max(problem.start().pegs());
        }
        Ok(Self {
            starts: &task.starts,
            settings: task.settings,
            is_small,
            seed: Seed::mix(!task.seed),
            cpu: Cpu::chosen()?,
            total_weight: task.starts.iter().map(|start| start.weight).sum(),
            most_pegs: most_pegs as f64,
        })
    }

    /// The seed of the games from a start, which all rules share.
    pub fn seed_of(&self, start: usize) -> u64 {
        self.seed.wrapping_add(start as u64)
    }

    /// Dice for the search's own use. No game has this index, so none shares them.
    pub fn private_dice(&self) -> Dice {
        Dice::new(self.seed, u64::MAX)
    }

    /// The start with the most pegs, and so the most moves.
    pub fn longest_problem(&self) -> &'a Problem {
        let mut longest = &self.starts[0].problem;
        for Start { problem, .. } in self.starts {
            if problem.start().pegs() > longest.start().pegs() {
                longest = problem;
            }
        }
        longest
    }

    /// `None` if the entrant proves to be below the `bar`. The `rounds` must leave no start
    /// without figures.
    pub fn judge(
        &self,
        entrant: &mut impl Entrant,
        rounds: &[Round],
        bar: Bar,
    ) -> Result<Option<Verdict>> {
        if bar.merit > 1.0 {
            return Ok(None);
        }
        let mut known: SmallVec<[Option<Figures>; 8]> = smallvec![None; self.starts.len()];
        for &round in rounds {
            for start in 0..known.len() {
                if known[start].is_some_and(Figures::is_exact) {
                    continue;
                }
                let so_far = known[start].unwrap_or_default();
                let figures = match round {
                    Round::Exact(positions) => entrant.exact(start, positions)?,
                    Round::Games(games) => {
                        Some(so_far.pooled(entrant.play(start, so_far.games..games)?))
                    }
                };
                if figures.is_some() {
                    known[start] = figures;
                    if self.falls_short(&known, bar) {
                        return Ok(None);
                    }
                }
            }
        }
        let figures: Vec<Figures> = known.into_iter().flatten().collect();
        Ok(Some(self.verdict(&figures)))
    }

    /// Whether what is `known` from each start shows a rule to be below the `bar`.
    pub fn falls_short(&self, known: &[Option<Figures>], bar: Bar) -> bool {
        let wins_more = || {
            let wins = known.iter().map(|own| own.map_or(0.0, |own| own.win_rate));
            self.settings.objective == Objective::Wins && mean(self.starts, wins) > bar.merit
        };
        let leaves_more = |most| self.fewest_pegs(known) > most && !wins_more();
        rounded(self.most_merit(known)) < bar.merit || bar.mean_pegs.is_some_and(leaves_more)
    }

    /// On a rule with these `figures`, by start.
    pub fn verdict(&self, figures: &[Figures]) -> Verdict {
        debug_assert_eq!(figures.len(), self.starts.len());
        let mean_pegs = mean(self.starts, figures.iter().map(|own| own.mean_pegs));
        Verdict {
            merit: self.merit(figures),
            mean_pegs: rounded(mean_pegs),
        }
    }

    /// The merit of a rule with these `figures`, by start.
    pub fn merit(&self, figures: &[Figures]) -> f64 {
        rounded(self.merit_of(self.settings.score(self.starts, figures)))
    }

    fn merit_of(&self, score: f64) -> f64 {
        match self.settings.objective {
            Objective::Wins => score,
            Objective::Pegs => 1.0 - (score - 1.0) / self.most_pegs,
        }
    }

    /// The fewest mean pegs that a rule is likely to leave, or 0 if all that is `known` is exact.
    fn fewest_pegs(&self, known: &[Option<Figures>]) -> f64 {
        let games: u64 = known.iter().flatten().map(|own| own.games).sum();
        if games == 0 {
            return 0.0;
        }
        let pegs = known.iter().map(|own| own.map_or(1.0, |own| own.mean_pegs));
        mean(self.starts, pegs) - DOUBT_IN_PEGS / (games as f64).sqrt()
    }

    /// The most merit that a rule can have, given what is `known` from each start.
    fn most_merit(&self, known: &[Option<Figures>]) -> f64 {
        let merit_from = |figures| self.merit_of(self.settings.objective.of(figures));
        if self.settings.over == Over::Worst {
            let bounds = known.iter().flatten();
            let bounds = bounds.map(|&own| upper_bound(merit_from(own), own.games as f64));
            return bounds.fold(1.0, f64::min);
        }
        // The sampled starts are pooled, since one interval is narrower than a sum of several.
        let mut certain = 0.0;
        let mut sampled = 0.0;
        let mut sampled_weight = 0.0;
        let mut variance = 0.0;
        for (Start { weight, .. }, figures) in self.starts.iter().zip(known) {
            match *figures {
                None => certain += weight,
                Some(own) if own.is_exact() => certain += weight * merit_from(own),
                Some(own) => {
                    sampled += weight * merit_from(own);
                    sampled_weight += weight;
                    variance += weight * weight / own.games as f64;
                }
            }
        }
        if sampled_weight > 0.0 {
            let effective_games = sampled_weight * sampled_weight / variance;
            sampled = sampled_weight * upper_bound(sampled / sampled_weight, effective_games);
        }
        (certain + sampled) / self.total_weight
    }
}

/// The top of Wilson's interval for a mean of so many `games`, each of a merit from 0 to 1. With no
/// games the mean is exact.
fn upper_bound(mean: f64, games: f64) -> f64 {
    if games == 0.0 {
        return mean;
    }
    let pull = DOUBT * DOUBT / games;
    let spread = (pull * (mean * (1.0 - mean)).max(0.0) + pull * pull / 4.0).sqrt();
    (mean + pull / 2.0 + spread) / (1.0 + pull)
}

/// `value` without the last bits, which depend on the order of its sums.
pub fn rounded(value: f64) -> f64 {
    let half = 1 << (NOISE_BITS - 1);
    f64::from_bits((value.to_bits() + half) >> NOISE_BITS << NOISE_BITS)
}
