//! Scoring the leaders again, and on what they were not tuned on.
//!
//! A leader that was judged by games owes some of its place to luck, so each is scored afresh, from its
//! `spec`, by the engines and the seed that `run` would use.

use std::time::Duration;

use rayon::prelude::*;

use super::contender::{Contender, Effort};
use super::contest::Contest;
use super::results::{Finalist, Test, Tuning, are_among};
use super::search::{Found, Qualifier};
use super::unless::unless;
use super::{Figures, Settings, Start, Task, sentence};
use crate::error::{ErrorKind, Result};
use crate::game::{Problem, Symmetry};
use crate::limits::Limits;
use crate::policy::Shared;
use crate::search::is_hopeless;
use crate::sorting::SharedSort;
use crate::spec::{Compiler, Template};
use crate::system::Instant;

/// The openings that test a finalist are these parts of the pegs.
const OPENING_PARTS: [usize; 2] = [8, 4];
/// A test gets this part of the effort of confirming a finalist, shared among its starts.
const TEST_PART: u64 = 2;
/// Under slips, all the starts of a large game share the games of so many.
const STARTS_UNDER_SLIPS: u64 = 2;
/// No start gets fewer games, unless the user asks for fewer.
const FEWEST_GAMES: u64 = 100;
/// Once the work is asked to stop, the finals get this part of their effort, and this long.
const HURRY: u64 = 8;
const GRACE: Duration = Duration::from_secs(3);

struct Finals<'a> {
    task: &'a Task<'a>,
    contest: &'a Contest<'a>,
    other_starts: Vec<Start>,
    other_openings: Vec<usize>,
}

pub fn hold(
    task: &Task<'_>,
    contest: &Contest<'_>,
    found: Found,
    hopeless: Vec<Problem>,
    limits: &Limits,
) -> Result<Tuning> {
    let leaders = found.leaders.iter();
    let specs: Vec<String> = leaders.map(|one| one.description.spec.clone()).collect();
    let mut other_starts = other_starts(task, &hopeless, &specs)?;
    if !are_among(&task.starts, &hopeless) {
        for start in &mut other_starts {
            if unless(ErrorKind::Interrupted, is_hopeless(&start.problem, limits))? == Some(true) {
                start.weight = 0.0;
            }
        }
    }
    let finals = Finals {
        task,
        contest,
        other_starts,
        other_openings: other_openings(task),
    };
    let mut places: Vec<Option<Finalist>> = specs.iter().map(|_| None).collect();
    if !found.was_stopped {
        finals.fill(&mut places, &specs, 1, limits)?;
    }
    let was_stopped = places.iter().any(Option::is_none);
    if was_stopped {
        let notice = "stopping, after a moment to score the best rules so far";
        limits.progress.notice(notice);
        let limits = limits.only_until(Instant::now() + GRACE);
        finals.fill(&mut places, &specs, HURRY, &limits)?;
    }

    let finalists = ranked(contest, places, &found.leaders);
    if finalists.is_empty() {
        return Err(found.stopped_early());
    }
    Ok(Tuning {
        settings: task.settings.clone(),
        starts: task.starts.clone(),
        hopeless,
        other_starts: finals.other_starts,
        other_openings: finals.other_openings,
        finalists,
        trials: found.trials,
        coverage: found.coverage,
        has_sampled: found.has_sampled,
        was_stopped,
    })
}

/// About how long it takes to [`hold`] the finals, by the best rule in a hurry.
pub fn seconds(
    task: &Task<'_>,
    contest: &Contest<'_>,
    found: &Found,
    hopeless: &[Problem],
    limits: &Limits,
) -> Result<Option<f64>> {
    let Some(best) = found.leaders.first() else {
        return Ok(None);
    };
    let spec = &best.description.spec;
    let finals = Finals {
        task,
        contest,
        other_starts: other_starts(task, hopeless, std::slice::from_ref(spec))?,
        other_openings: other_openings(task),
    };
    let began = Instant::now();
    let scored = finals.score(spec, HURRY, &limits.only_until(began + GRACE));
    let scored = unless(ErrorKind::Interrupted, scored)?;
    // A hurry saves nothing where all is exact.
    let haste = if contest.is_small { 1 } else { HURRY };
    let turns = found.leaders.len().div_ceil(rayon::current_num_threads());
    Ok(scored.map(|_| began.elapsed().as_secs_f64() * haste as f64 * turns as f64))
}

/// The finalists that have figures, by their fresh merit and then the simplest first. Of those that
/// play alike the simplest stays, unless exact odds show that another is better.
fn ranked(
    contest: &Contest<'_>,
    places: Vec<Option<Finalist>>,
    qualifiers: &[Qualifier],
) -> Vec<Finalist> {
    let mut pairs = Vec::new();
    for (place, qualifier) in places.into_iter().zip(qualifiers) {
        pairs.extend(place.map(|finalist| (finalist, qualifier)));
    }
    pairs.order_by(|(first, first_qualifier), (second, second_qualifier)| {
        let by_weights = first_qualifier
            .complexity
            .order(&second_qualifier.complexity);
        first.terms.cmp(&second.terms).then(by_weights)
    });
    let merit = |finalist: &Finalist| contest.merit(&finalist.figures);
    let mut kept: Vec<(Finalist, u64)> = Vec::new();
    for (finalist, qualifier) in pairs {
        let sameness = qualifier.description.sameness;
        let is_exact = finalist.figures.iter().all(|own| own.is_exact());
        let mut twins = kept.iter().filter(|(_, own)| *own == sameness);
        if twins.all(|(twin, _)| is_exact && merit(&finalist) > merit(twin)) {
            kept.push((finalist, sameness));
        }
    }
    kept.order_by(|(first, _), (second, _)| merit(second).total_cmp(&merit(first)));
    kept.into_iter().map(|(finalist, _)| finalist).collect()
}

/// The objective over those of `starts` that can be won, which have these `figures`.
fn score_of_test(settings: &Settings, starts: &[Start], figures: &[Figures]) -> Option<f64> {
    let pairs = starts.iter().cloned().zip(figures.iter().copied());
    let (starts, figures): (Vec<Start>, Vec<Figures>) =
        pairs.filter(|(start, _)| start.weight > 0.0).unzip();
    (!starts.is_empty()).then(|| settings.score(&starts, &figures))
}

fn compile(task: &Task<'_>, spec: &str, problem: &Problem) -> Result<Shared> {
    let template = Template::parse(spec)?;
    let mut sources = task.sources.clone();
    let compiled = Compiler::new(problem, &mut sources).compile(&template, &[])?;
    Ok(compiled.policy)
}

/// The `hopeless` starts and the usual ones, if they were not tuned on. Of those that all the `specs`
/// play alike, the first stands for the rest.
fn other_starts(task: &Task<'_>, hopeless: &[Problem], specs: &[String]) -> Result<Vec<Start>> {
    let problem = &task.starts[0].problem;
    let mut symmetries: Vec<&Symmetry> = problem.board().symmetries().iter().collect();
    let identity = symmetries[0];
    for spec in specs {
        let mut sources = task.sources.clone();
        let mut compiler = Compiler::for_symmetries(problem, &mut sources);
        let policy = compiler.compile(&Template::parse(spec)?, &[])?.policy;
        symmetries.retain(|symmetry| policy.has_symmetry(symmetry));
    }
    symmetries.push(identity);
    let are_alike = |one: &Problem, other: &Problem| {
        symmetries
            .iter()
            .any(|symmetry| one.has_image(symmetry, other))
    };

    let mut others: Vec<Start> = Vec::new();
    for usual in hopeless.iter().chain(&task.usual_starts) {
        let is_like = |start: &Start| are_alike(usual, &start.problem);
        if task.starts.iter().any(is_like) {
            continue;
        }
        match others.iter().position(is_like) {
            Some(index) => others[index].weight += 1.0,
            None => others.push(Start {
                problem: usual.clone(),
                weight: 1.0,
            }),
        }
    }
    Ok(others)
}

fn other_openings(task: &Task<'_>) -> Vec<usize> {
    let pegs = task.starts.iter().map(|start| start.problem.start().pegs());
    let pegs = pegs.min().unwrap_or_default();
    let mut openings = vec![0];
    openings.extend(OPENING_PARTS.map(|part| pegs.div_ceil(part)));
    openings.dedup();
    openings.retain(|&opening| opening != task.settings.opening);
    openings
}

impl Finals<'_> {
    /// Scores the `specs` whose `places` are empty, with 1 / `hurry` of the usual effort. A place stays
    /// empty if the work is stopped.
    fn fill(
        &self,
        places: &mut [Option<Finalist>],
        specs: &[String],
        hurry: u64,
        limits: &Limits,
    ) -> Result<()> {
        let board = self.task.starts[0].problem.board().name();
        let progress = &limits.progress;
        progress.begin(&format!("finalists, {board}"), specs.len() as u64);
        let limits = limits.without_progress();
        let filled: Vec<Result<()>> = places
            .par_iter_mut()
            .zip(specs)
            .with_max_len(1)
            .map(|(place, spec)| {
                if place.is_none() {
                    *place = unless(ErrorKind::Interrupted, self.score(spec, hurry, &limits))?;
                }
                progress.advance(1);
                Ok(())
            })
            .collect();
        // What had no memory beside the others is scored alone.
        for ((place, spec), outcome) in places.iter_mut().zip(specs).zip(filled) {
            if unless(ErrorKind::OutOfMemory, outcome)?.is_none() {
                *place = unless(ErrorKind::Interrupted, self.score(spec, hurry, &limits))?;
                progress.advance(1);
            }
        }
        Ok(())
    }

    fn score(&self, spec: &str, hurry: u64, limits: &Limits) -> Result<Finalist> {
        let Task {
            starts, settings, ..
        } = self.task;
        let test = |starts: &[Start], opening: usize| -> Result<Test> {
            let part = hurry * TEST_PART * starts.len() as u64;
            let figures = self.figures(spec, starts, opening, part, limits)?;
            let score = score_of_test(settings, starts, &figures);
            Ok(Test { figures, score })
        };
        let mut part = hurry;
        if self.is_scattered() && self.task.games.is_none() {
            part *= (starts.len() as u64).div_ceil(STARTS_UNDER_SLIPS);
        }
        let figures = self.figures(spec, starts, settings.opening, part, limits)?;
        let mut after_other_openings = Vec::new();
        for &opening in &self.other_openings {
            after_other_openings.push(test(starts, opening)?);
        }
        let problem = self.contest.longest_problem();
        let policy = compile(self.task, spec, problem)?;
        Ok(Finalist {
            spec: spec.to_string(),
            sentence: sentence::of(problem, &*policy, spec),
            terms: sentence::count_terms(problem, &*policy),
            score: settings.score(starts, &figures),
            figures,
            from_other_starts: test(&self.other_starts, settings.opening)?,
            after_other_openings,
        })
    }

    /// Whether slips lead every rule to all the positions of a large game.
    fn is_scattered(&self) -> bool {
        self.task.settings.slip > 0.0 && !self.contest.is_small
    }

    /// The figures from each of `starts`, with 1 / `part` of the effort that suits the policy.
    fn figures(
        &self,
        spec: &str,
        starts: &[Start],
        opening: usize,
        part: u64,
        limits: &Limits,
    ) -> Result<Vec<Figures>> {
        let mut all = Vec::new();
        for Start { problem, .. } in starts {
            limits.progress.check_running()?;
            let policy = compile(self.task, spec, problem)?;
            let effort = Effort::of(problem, &policy);
            let positions = if self.contest.is_small {
                effort.positions
            } else {
                effort.positions / part
            };
            let games = self.task.games.unwrap_or(effort.games);
            let games = (games / part).max(FEWEST_GAMES.min(games));

            let slip = self.task.settings.slip;
            let contender = Contender::new(problem, policy, opening, slip, limits)?;
            let exact = if self.is_scattered() {
                None
            } else {
                contender.exact(positions)?
            };
            all.push(match exact {
                Some(figures) => figures,
                None => contender.play(self.task.seed, 0..games)?,
            });
        }
        Ok(all)
    }
}
