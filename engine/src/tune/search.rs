//! Trying rules in batches, and keeping the best.
//!
//! All the rules of a batch are judged against the bar that stood when it began, and their verdicts
//! are taken in order. So the threads may share a batch in any way, and the result is the same.

use std::cmp::Ordering;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::contest::{Bar, Verdict};
use super::space::{Complexity, Description, Entry, Outcome, Space};
use super::unless::unless;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{Charged, Limits};
use crate::policy::Dice;

/// The rules that go on to the finals.
pub const FINALISTS: usize = 20;
/// The rules that new ones are bred from.
const PARENTS: usize = 32;
/// A batch is this part of the trials so far, so that the bar keeps up with the search.
const BATCHES_PER_DOUBLING: u64 = 8;
const SMALLEST_BATCH: u64 = 32;
const LARGEST_BATCH: u64 = 16_384;
/// Each generation has so many rules.
const GENERATION: u64 = 128;
/// A thread takes this part of a batch at a time.
const SHARES_PER_THREAD: usize = 16;
/// Breeding ends when so many rules in a row have been tried before.
const MOST_REPEATS: usize = 10_000;
/// The first generations are all drawn afresh, up to this part of the trials. Later, one rule in so
/// many is.
const FRESH_PART: u64 = 5;

/// A search ends when it has spent either.
#[derive(Clone, Copy)]
pub struct Budget {
    pub trials: u64,
    pub work: u64,
}

/// What a search leaves to the finals.
pub struct Found {
    /// Of the leaders, the best first.
    pub specs: Vec<String>,
    /// Of the same.
    pub complexities: Vec<Complexity>,
    pub trials: u64,
    pub coverage: Coverage,
    pub has_sampled: bool,
    pub was_stopped: bool,
}

impl Found {
    /// The error for a search that was stopped before any finalist had its figures.
    pub fn stopped_early(&self) -> Error {
        let error = Error::new(ErrorKind::Interrupted, "interrupted");
        match self.specs.first() {
            Some(spec) => error.with_note(format!("the best so far was {spec}")),
            None => error,
        }
    }
}

/// How much of its space a search has tried.
pub enum Coverage {
    /// By the number of terms, from 1.
    Sums(Vec<Covered>),
    /// A template, which has so many combinations of values. The count may be past any integer.
    Template { combinations: f64 },
}

/// The largest weight up to which all the sums of some number of terms were tried, or need not be.
#[derive(Clone, Copy, Default)]
pub struct Covered {
    pub board_wide: i8,
    pub local: i8,
}

#[derive(Clone)]
struct Scored<R> {
    rule: R,
    verdict: Verdict,
    complexity: Complexity,
}

pub struct Search<'a, S: Space> {
    space: &'a S,
    limits: &'a Limits,
    budget: Budget,
    spent: Budget,
    /// The best first, and no two the same.
    leaders: Vec<(Scored<S::Rule>, Description)>,
    /// The most promising first.
    parents: Vec<Scored<S::Rule>>,
    /// The hashes of those that breeding has tried.
    bred: Charged<FxHashSet<u64>>,
    has_sampled: bool,
    was_stopped: bool,
}

impl<R: Ord> Scored<R> {
    fn best_first(&self, other: &Self) -> Ordering {
        let by_merit = other.verdict.merit.total_cmp(&self.verdict.merit);
        by_merit
            .then(self.complexity.order(&other.complexity))
            .then_with(|| self.rule.cmp(&other.rule))
    }

    fn most_promising_first(&self, other: &Self) -> Ordering {
        let by_merit = other.verdict.merit.total_cmp(&self.verdict.merit);
        by_merit
            .then(self.verdict.mean_pegs.total_cmp(&other.verdict.mean_pegs))
            .then_with(|| self.best_first(other))
    }
}

impl<'a, S: Space> Search<'a, S> {
    pub fn begin(space: &'a S, task: &str, budget: Budget, limits: &'a Limits) -> Self {
        limits.progress.begin(task, budget.trials);
        Self {
            space,
            limits,
            budget,
            spent: Budget { trials: 0, work: 0 },
            leaders: Vec::new(),
            parents: Vec::new(),
            bred: Charged::default(),
            has_sampled: false,
            was_stopped: false,
        }
    }

    /// Tries `rules` in order, until the search has spent `budget`. Returns whether it tried all.
    pub fn try_each(
        &mut self,
        rules: impl Iterator<Item = S::Rule>,
        budget: Budget,
    ) -> Result<bool> {
        let mut rules = rules.peekable();
        while rules.peek().is_some() && self.trials_left(budget) > 0 {
            let size = self.batch_size(LARGEST_BATCH, budget);
            let batch: Vec<S::Rule> = rules.by_ref().take(size).collect();
            self.try_batch(&batch, |search, rule| {
                search.bar_to_lead(search.space.complexity(rule))
            })?;
        }
        Ok(rules.peek().is_none() && !self.was_stopped)
    }

    /// Tries rules that are bred from the best so far, until the search has spent `budget`. Those for
    /// which `is_known` holds are left out.
    pub fn evolve(
        &mut self,
        dice: &mut Dice,
        budget: Budget,
        is_known: impl Fn(&S::Rule) -> bool,
    ) -> Result<()> {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        while self.trials_left(budget) > 0 {
            let size = self.batch_size(GENERATION, budget);
            let room = unless(
                ErrorKind::Interrupted,
                self.bred.make_room(size, self.limits),
            )?;
            self.was_stopped = room.is_none();
            let mut batch = Vec::new();
            let mut repeats = 0;
            while batch.len() < size && repeats < MOST_REPEATS {
                let rule = self.new_rule(dice, budget);
                if !is_known(&rule) && self.bred.insert(hasher.hash_one(&rule)) {
                    batch.push(rule);
                } else {
                    repeats += 1;
                }
            }
            if batch.is_empty() {
                break;
            }
            self.try_batch(&batch, |search, rule| {
                let bar_to_lead = search.bar_to_lead(search.space.complexity(rule));
                let last_parent = search.parents.get(PARENTS - 1);
                bar_to_lead.min(last_parent.map_or(0.0, |last| last.verdict.merit))
            })?;
        }
        Ok(())
    }

    /// Whether a rule of this complexity could still become a leader.
    pub fn has_use_for(&self, complexity: Complexity) -> bool {
        self.bar_to_lead(complexity) <= 1.0
    }

    pub fn finish(self, coverage: Coverage) -> Found {
        let leaders = self.leaders.into_iter();
        let pairs = leaders.map(|(scored, description)| (description.spec, scored.complexity));
        let (specs, complexities) = pairs.unzip();
        Found {
            specs,
            complexities,
            trials: self.spent.trials,
            coverage,
            has_sampled: self.has_sampled,
            was_stopped: self.was_stopped,
        }
    }

    fn trials_left(&self, budget: Budget) -> u64 {
        if self.was_stopped || self.spent.work >= budget.work {
            return 0;
        }
        budget.trials.saturating_sub(self.spent.trials)
    }

    fn batch_size(&self, most: u64, budget: Budget) -> usize {
        let size = (self.spent.trials / BATCHES_PER_DOUBLING).clamp(SMALLEST_BATCH, most);
        size.min(self.trials_left(budget)) as usize
    }

    /// The most mean pegs of any leader or parent, once there are enough to go by.
    fn most_pegs(&self) -> Option<f64> {
        self.leaders.get(FINALISTS - 1)?;
        let leaders = self.leaders.iter().map(|(leader, _)| leader);
        let leaders = leaders.filter(|leader| leader.verdict.merit > 0.0);
        let all = leaders.chain(&self.parents);
        all.map(|one| one.verdict.mean_pegs).reduce(f64::max)
    }

    /// A rule must pass the last leader, or equal it and be no more complex.
    fn bar_to_lead(&self, complexity: Complexity) -> f64 {
        match self.leaders.get(FINALISTS - 1) {
            None => 0.0,
            Some((last, _)) if complexity > last.complexity => last.verdict.merit.next_up(),
            Some((last, _)) => last.verdict.merit,
        }
    }

    fn new_rule(&self, dice: &mut Dice, budget: Budget) -> S::Rule {
        let is_early = self.spent.trials < budget.trials / FRESH_PART;
        let is_first_stage = is_early && self.spent.work < budget.work / FRESH_PART;
        if is_first_stage || self.parents.is_empty() || dice.below(FRESH_PART as usize) == 0 {
            return self.space.draw(dice);
        }
        // The lesser of two draws favours the better parents.
        let count = self.parents.len();
        let parent = &self.parents[dice.below(count).min(dice.below(count))];
        let other = &self.parents[dice.below(count)];
        self.space.breed(&parent.rule, &other.rule, dice)
    }

    fn try_batch(
        &mut self,
        rules: &[S::Rule],
        bar_for: impl Fn(&Self, &S::Rule) -> f64 + Sync,
    ) -> Result<()> {
        let bytes = size_of_val(rules) + rules.len() * size_of::<Outcome>();
        let Some(_memory) = unless(ErrorKind::Interrupted, self.limits.reserve(bytes))? else {
            self.was_stopped = true;
            return Ok(());
        };
        let share = rules
            .len()
            .div_ceil(SHARES_PER_THREAD * rayon::current_num_threads());
        let shares: Vec<Result<Vec<Outcome>>> = rules
            .par_chunks(share)
            .with_max_len(1)
            .map(|rules| self.judge_share(rules, &bar_for))
            .collect();

        let progress_before = self.progress();
        let mut passed = Vec::new();
        for (rules, outcomes) in rules.chunks(share).zip(shares) {
            let outcomes = outcomes?;
            self.was_stopped |= outcomes.len() < rules.len();
            for (rule, outcome) in rules.iter().zip(outcomes) {
                self.spent.trials += 1;
                self.spent.work += outcome.work;
                self.has_sampled |= outcome.has_sampled;
                passed.extend(outcome.verdict.map(|verdict| Scored {
                    rule: rule.clone(),
                    verdict,
                    complexity: self.space.complexity(rule),
                }));
            }
        }
        // The trials were told of as they were judged.
        let beyond_trials = (self.progress() - progress_before).saturating_sub(rules.len() as u64);
        self.limits.progress.advance(beyond_trials);
        self.admit(passed)
    }

    /// The outcomes of `rules`, or of the first of them if the work is stopped.
    fn judge_share(
        &self,
        rules: &[S::Rule],
        bar_for: &impl Fn(&Self, &S::Rule) -> f64,
    ) -> Result<Vec<Outcome>> {
        let mean_pegs = self.most_pegs();
        let entry = |rule| Entry {
            rule,
            bar: Bar {
                merit: bar_for(self, rule),
                mean_pegs,
            },
        };
        let entries: Vec<Entry<'_, S::Rule>> = rules.iter().map(entry).collect();
        let mut outcomes = Vec::with_capacity(rules.len());
        let judged = self
            .space
            .judge_each(&entries, &mut |outcome| outcomes.push(outcome));
        unless(ErrorKind::Interrupted, judged)?;
        self.limits.progress.advance(outcomes.len() as u64);
        Ok(outcomes)
    }

    /// The part of the budget that is spent, in trials.
    fn progress(&self) -> u64 {
        let by_work = self.spent.work as f64 / self.budget.work as f64 * self.budget.trials as f64;
        self.spent.trials.max(by_work as u64)
    }

    /// Gives the rules that have `passed` their bars their places among the leaders and the parents.
    fn admit(&mut self, mut passed: Vec<Scored<S::Rule>>) -> Result<()> {
        passed.sort_by(Scored::best_first);
        for scored in &passed {
            let leaders = &self.leaders;
            let place = leaders.partition_point(|(leader, _)| leader.best_first(scored).is_lt());
            if place >= FINALISTS {
                break;
            }
            let description = self.space.describe(&scored.rule)?;
            let is_same = |(_, other): &(_, Description)| other.sameness == description.sameness;
            match self.leaders.iter().position(is_same) {
                Some(twin) if twin < place => continue,
                Some(twin) => drop(self.leaders.remove(twin)),
                None => {}
            }
            self.leaders.insert(place, (scored.clone(), description));
            self.leaders.truncate(FINALISTS);
        }
        self.parents.extend(passed);
        self.parents.sort_by(Scored::most_promising_first);
        self.parents.dedup_by(|a, b| a.rule == b.rule);
        self.parents.truncate(PARENTS);
        Ok(())
    }
}
