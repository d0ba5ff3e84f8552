//! Doing the work of a plan, and keeping a checkpoint of it.

use std::time::{Duration, Instant};

use super::checkpoint::{Exact, Played};
use super::plan::Case;
use super::request::Exactness;
use super::{Checkpoint, Folder, Plan, PolicyResult, ProblemResult};
use crate::error::{ErrorKind, Result};
use crate::exact::{AUTO_POSITIONS, enumerate, explain, odds_of_each};
use crate::input::some_of;
use crate::limits::Limits;
use crate::policy::{Policy, states_weights};
use crate::sample::Sampler;
use crate::stats::milestones;

/// In place of `AUTO_POSITIONS`, for a policy that asks another program.
const AUTO_POSITIONS_EXTERNAL: u64 = 200_000;
/// Games are played in slices of about this long, and saved after the first to end an interval.
const SLICE: Duration = Duration::from_millis(500);
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// A run under way.
pub struct Run<'a> {
    folder: &'a Folder,
    limits: &'a Limits,
    checkpoint: Checkpoint,
    earlier_seconds: u64,
    began: Instant,
    saved: Instant,
}

impl<'a> Run<'a> {
    pub fn new(mut checkpoint: Checkpoint, folder: &'a Folder, limits: &'a Limits) -> Self {
        let now = Instant::now();
        checkpoint.is_finished = false;
        Self {
            folder,
            limits,
            earlier_seconds: checkpoint.seconds,
            checkpoint,
            began: now,
            saved: now,
        }
    }

    /// Does what is left to do. It takes the plan's cases, so as to free each one's policies, and
    /// returns the results with the last checkpoint.
    pub fn finish(mut self, plan: &mut Plan) -> Result<(Vec<ProblemResult>, Checkpoint)> {
        let cases = std::mem::take(&mut plan.cases).into_iter().enumerate();
        let groups: Result<Vec<ProblemResult>> = cases
            .map(|(index, case)| self.case(plan, index, case))
            .collect();
        self.checkpoint.seconds = self.seconds();
        match groups {
            Ok(groups) => Ok((
                groups,
                Checkpoint {
                    is_finished: true,
                    ..self.checkpoint
                },
            )),
            Err(error) if error.kind() == ErrorKind::Interrupted && plan.has_rows() => {
                self.save()?;
                Err(error.help(
                    "the work so far is saved; run the same command with --resume to carry on",
                ))
            }
            Err(error) => Err(error),
        }
    }

    fn case(&mut self, plan: &Plan, index: usize, case: Case) -> Result<ProblemResult> {
        let (problem, limits) = (&case.problem, self.limits);
        let is_whole = self.checkpoint.shard.is_none();
        if problem.possible_finishes().pegs() == 0 {
            limits.progress.notice(format!(
                "position class proves that {problem} cannot be won"
            ));
        }
        if is_whole && plan.exact != Exactness::Never {
            self.find_odds(plan.exact, index, &case)?;
        }
        self.play(plan, index, &case)?;
        let mut explanations = Vec::new();
        for crate::experiment::PlannedPolicy { variant, compiled } in
            case.policies.iter().filter(|_| is_whole && plan.explain)
        {
            explanations.push((
                variant.spec.clone(),
                explain(problem, &*compiled.policy, limits)?,
            ));
        }
        let policies = case
            .policies
            .into_iter()
            .zip(&self.checkpoint.cases[index])
            .map(
                |(crate::experiment::PlannedPolicy { variant, .. }, progress)| PolicyResult {
                    variant,
                    exact: if let Exact::Odds(odds) = &progress.exact {
                        Some(odds.clone())
                    } else {
                        None
                    },
                    played: progress.played.clone(),
                },
            );
        let policies = policies.filter(|_| plan.has_rows()).collect();
        let census = (is_whole && plan.enumerate)
            .then(|| enumerate(problem, limits))
            .transpose()?;
        Ok(ProblemResult {
            problem: case.problem,
            policies,
            census,
            explanations,
        })
    }

    fn find_odds(&mut self, exactness: Exactness, index: usize, case: &Case) -> Result<()> {
        let Case {
            problem,
            policies: entrants,
        } = case;
        for (runs_program, most) in [(false, AUTO_POSITIONS), (true, AUTO_POSITIONS_EXTERNAL)] {
            let is_due = |&row: &usize| {
                let compiled = &entrants[row].compiled;
                compiled.runs_program == runs_program
                    && states_weights(&*compiled.policy)
                    && self.checkpoint.cases[index][row].exact == Exact::Unknown
            };
            let rows: Vec<usize> = (0..entrants.len()).filter(is_due).collect();
            let policies: Vec<&dyn Policy> = rows
                .iter()
                .map(|&row| &*entrants[row].compiled.policy)
                .collect();
            policies
                .iter()
                .try_for_each(|policy| policy.prepare(problem, self.limits))?;
            let limits = self
                .limits
                .clone()
                .with_positions(if exactness == Exactness::Auto {
                    most
                } else {
                    u64::MAX
                });
            odds_of_each(problem, &policies, &limits, &mut |row, odds| {
                self.checkpoint.cases[index][rows[row]].exact =
                    odds.map_or(Exact::TooManyPositions, Exact::Odds);
                self.save_if_due()
            })?;
        }
        let why_none = [
            (
                Exact::TooManyPositions,
                "too many positions for `exact = \"auto\"`; `--exact always` goes on",
            ),
            (
                Exact::Unknown,
                "a policy that searches at random or remembers can only be sampled",
            ),
        ];
        for (state, why) in why_none {
            let rows = entrants
                .iter()
                .zip(&self.checkpoint.cases[index])
                .filter(|(_, progress)| progress.exact == state);
            let names: Vec<String> = rows
                .map(|(crate::experiment::PlannedPolicy { variant, .. }, _)| {
                    format!("`{}`", variant.name())
                })
                .collect();
            if !names.is_empty() {
                self.limits.progress.notice(format!(
                    "no exact odds for {} on {problem}: {why}",
                    some_of(&names)
                ));
            }
        }
        Ok(())
    }

    fn play(&mut self, plan: &Plan, index: usize, case: &Case) -> Result<()> {
        let (range, limits) = (self.checkpoint.range(), self.limits);
        for (row, crate::experiment::PlannedPolicy { variant, compiled }) in
            case.policies.iter().enumerate()
        {
            let left = |played: &Played| range.end - range.start - played.tally.games();
            let to_play: u64 = self.checkpoint.cases[index][row]
                .played
                .iter()
                .map(left)
                .sum();
            if to_play == 0 {
                continue;
            }
            compiled.policy.prepare(&case.problem, limits)?;
            limits.progress.begin(
                &format!("playing {}, {}", variant.name(), case.problem),
                to_play,
            );
            let sampler = Sampler::new(&case.problem, &*compiled.policy, to_play, limits)?;
            let mut slice = rayon::current_num_threads() as u64;
            for (seed_index, &seed) in plan.seeds.iter().enumerate() {
                loop {
                    let played = &mut self.checkpoint.cases[index][row].played[seed_index];
                    let first = range.start + played.tally.games();
                    if first == range.end {
                        break;
                    }
                    let milestone = milestones(u64::MAX)
                        .find(|&games| games > first)
                        .unwrap_or(u64::MAX);
                    let (end, began) =
                        (range.end.min(milestone).min(first + slice), Instant::now());
                    let tally = sampler.play(seed, first..end)?;
                    played.append(&Played {
                        wins_after: (end == milestone)
                            .then_some((end, tally.wins()))
                            .into_iter()
                            .collect(),
                        tally,
                    });
                    slice = next_slice(end - first, began.elapsed());
                    limits.progress.advance(end - first);
                    self.save_if_due()?;
                }
            }
        }
        Ok(())
    }

    fn seconds(&self) -> u64 {
        self.earlier_seconds + self.began.elapsed().as_secs_f64().round() as u64
    }

    fn save_if_due(&mut self) -> Result<()> {
        if self.saved.elapsed() >= SAVE_INTERVAL {
            self.save()
        } else {
            Ok(())
        }
    }

    fn save(&mut self) -> Result<()> {
        self.checkpoint.seconds = self.seconds();
        let saved = self
            .folder
            .save(Checkpoint::FILE, &self.checkpoint.to_bytes()?);
        self.saved = Instant::now();
        saved.map_err(|error| {
            error.help("make room, then run the same command with --resume to carry on")
        })
    }
}

/// The games for the next slice, after so many took so long. Every thread gets at least one.
fn next_slice(games: u64, took: Duration) -> u64 {
    let growth = SLICE.div_duration_f64(took).min(64.0);
    ((games as f64 * growth) as u64).max(rayon::current_num_threads() as u64)
}
