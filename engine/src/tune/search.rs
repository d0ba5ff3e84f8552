//! Trying rules in batches.
//!
//! All the rules of a batch are judged against the bar that stood when it began, and their verdicts
//! are taken in order. So the threads may share a batch in any way, and the result is the same.

use std::cmp::Ordering;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::batch::recall_or_judge;
use super::contest::{Bar, Verdict};
use super::leaders::{Leaders, Scored};
use super::sameness::Description;
use super::space::{Complexity, Entry, Outcome, Space};
use super::task::Task;
use super::unless::unless;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{Charged, Limits};
use crate::policy::Dice;
use crate::sorting::SharedSort;
use crate::system::Instant;

/// The rules that new ones are bred from.
const PARENTS: usize = 32;
/// A batch is this part of the trials so far, so that the bar keeps up with the search.
const BATCHES_PER_DOUBLING: u64 = 8;
const SMALLEST_BATCH: u64 = 32;
const LARGEST_BATCH: u64 = 16_384;
/// Each generation has so many rules.
const GENERATION: u64 = 128;
/// One parent in so many is the best rule for some number of terms.
const CHAMPION_PART: usize = 4;
/// Breeding ends when so many rules in a row have been tried before.
const MOST_REPEATS: usize = 10_000;
/// The first generations are all drawn afresh, up to this part of the trials. Later, one rule in so
/// many is.
const FRESH_PART: u64 = 5;
/// The time in which the last rules of a stopped search may become leaders.
const GRACE: Duration = Duration::from_millis(500);

/// The bar of a rule that is of use only as a leader.
const OUT_OF_REACH: Bar = Bar {
    merit: f64::INFINITY,
    mean_pegs: Some(0.0),
};

/// A search ends when it has spent either.
#[derive(Clone, Copy)]
pub struct Budget {
    pub trials: u64,
    pub work: u64,
}

/// What a search leaves to the finals.
pub struct Found {
    /// The best first.
    pub leaders: Vec<Qualifier>,
    pub trials: u64,
    pub coverage: Coverage,
    pub has_sampled: bool,
    pub was_stopped: bool,
}

/// A rule that goes on to the finals.
pub struct Qualifier {
    pub description: Description,
    pub complexity: Complexity,
}

impl Found {
    /// The error for a search that was stopped before any finalist had its figures.
    pub fn stopped_early(&self) -> Error {
        let error = Error::new(ErrorKind::Interrupted, "interrupted");
        match self.leaders.first().map(|best| &best.description.spec) {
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

pub struct Search<'a, S: Space> {
    space: &'a S,
    task: &'a Task<'a>,
    limits: &'a Limits,
    budget: Budget,
    spent: Budget,
    batches: u64,
    leaders: Leaders<S::Rule>,
    /// The most promising first.
    parents: Vec<Scored<S::Rule>>,
    /// The hashes of those that breeding has tried.
    bred: Charged<FxHashSet<u64>>,
    has_sampled: bool,
    pub was_stopped: bool,
}

fn most_promising_first<R: Ord>(one: &Scored<R>, other: &Scored<R>) -> Ordering {
    let by_merit = other.verdict.merit.total_cmp(&one.verdict.merit);
    by_merit
        .then(one.verdict.mean_pegs.total_cmp(&other.verdict.mean_pegs))
        .then_with(|| one.best_first(other))
}

/// The bar that a rule passes by passing either.
fn lower(one: Bar, other: Bar) -> Bar {
    let both_pegs = one.mean_pegs.zip(other.mean_pegs);
    Bar {
        merit: one.merit.min(other.merit),
        mean_pegs: both_pegs.map(|(one, other)| one.max(other)),
    }
}

impl<'a, S: Space> Search<'a, S> {
    pub fn begin(space: &'a S, task: &'a Task<'a>, budget: Budget, limits: &'a Limits) -> Self {
        let title = format!("rules, {}", task.starts[0].problem.board().name());
        limits.progress.begin(&title, budget.trials);
        Self {
            space,
            task,
            limits,
            budget,
            spent: Budget { trials: 0, work: 0 },
            batches: 0,
            leaders: Leaders::none(),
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
            self.try_batch(&batch, |_| OUT_OF_REACH)?;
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
            let bar = self.bar_to_breed();
            self.try_batch(&batch, |_| bar)?;
        }
        Ok(())
    }

    /// Whether a rule of this complexity could still become a leader.
    pub fn has_use_for(&self, complexity: Complexity) -> bool {
        self.leaders.bar(complexity).merit <= 1.0
    }

    pub fn finish(self, coverage: Coverage) -> Found {
        let leaders = self.leaders.into_best_first().into_iter();
        let qualifiers = leaders.map(|leader| Qualifier {
            description: leader.description,
            complexity: leader.scored.complexity,
        });
        Found {
            leaders: qualifiers.collect(),
            trials: self.spent.trials,
            coverage,
            has_sampled: self.has_sampled,
            was_stopped: self.was_stopped,
        }
    }

    pub fn trials_left(&self, budget: Budget) -> u64 {
        if self.was_stopped || self.spent.work >= budget.work {
            return 0;
        }
        budget.trials.saturating_sub(self.spent.trials)
    }

    pub fn batch_size(&self, most: u64, budget: Budget) -> usize {
        let size = (self.spent.trials / BATCHES_PER_DOUBLING).clamp(SMALLEST_BATCH, most);
        size.min(self.trials_left(budget)) as usize
    }

    /// What a rule must reach to become a parent.
    fn bar_to_breed(&self) -> Bar {
        let last = self.parents.get(PARENTS - 1);
        let pegs = self.parents.iter().map(|parent| parent.verdict.mean_pegs);
        Bar {
            merit: last.map_or(0.0, |last| last.verdict.merit),
            mean_pegs: pegs.reduce(f64::max),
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
        let mut parent = &self.parents[dice.below(count).min(dice.below(count))];
        let champions = self.leaders.champions();
        if champions.len() > 1 && dice.below(CHAMPION_PART) == 0 {
            parent = &champions[dice.below(champions.len())];
        }
        let other = &self.parents[dice.below(count)];
        self.space.breed(&parent.rule, &other.rule, dice)
    }

    /// Judges each rule against the lower of `bar_for` it and its bar to lead. Gives those that pass, in
    /// order.
    pub fn try_batch(
        &mut self,
        rules: &[S::Rule],
        bar_for: impl Fn(&S::Rule) -> Bar,
    ) -> Result<Vec<(S::Rule, Verdict)>> {
        let bytes_per_rule = size_of::<Entry<'_, S::Rule>>() + size_of::<Outcome>();
        let bytes = size_of_val(rules) + rules.len() * bytes_per_rule;
        let Some(_memory) = unless(ErrorKind::Interrupted, self.limits.reserve(bytes))? else {
            self.was_stopped = true;
            return Ok(Vec::new());
        };
        let entry = |rule| Entry {
            rule,
            bar: lower(bar_for(rule), self.leaders.bar(self.space.complexity(rule))),
        };
        let entries: Vec<Entry<'_, S::Rule>> = rules.iter().map(entry).collect();
        let scores = recall_or_judge(
            self.space,
            &entries,
            self.batches,
            self.task.logbook,
            self.limits,
        )?;

        let progress_before = self.progress();
        self.batches += 1;
        self.spent.trials += scores.trials;
        self.spent.work += scores.work;
        self.has_sampled |= scores.has_sampled;
        self.was_stopped |= scores.trials < rules.len() as u64;
        // The trials were told of as they were judged.
        let beyond_trials = (self.progress() - progress_before).saturating_sub(scores.trials);
        self.limits.progress.advance(beyond_trials);

        let mut passed = Vec::new();
        for (place, merit, mean_pegs) in scores.passed {
            let verdict = Verdict { merit, mean_pegs };
            passed.extend(rules.get(place).map(|rule| (rule.clone(), verdict)));
        }
        self.admit(&passed)?;
        Ok(passed)
    }

    /// The part of the budget that is spent, in trials.
    fn progress(&self) -> u64 {
        let by_work = self.spent.work as f64 / self.budget.work as f64 * self.budget.trials as f64;
        self.spent.trials.max(by_work as u64)
    }

    /// Gives the rules that have `passed` their bars their places among the leaders and the parents.
    fn admit(&mut self, passed: &[(S::Rule, Verdict)]) -> Result<()> {
        let scored = |(rule, verdict): &(S::Rule, Verdict)| Scored {
            rule: rule.clone(),
            verdict: *verdict,
            complexity: self.space.complexity(rule),
        };
        let mut passed: Vec<Scored<S::Rule>> = passed.iter().map(scored).collect();
        passed.order_by(Scored::best_first);
        self.was_stopped |= self.limits.progress.check_running().is_err();
        let limits = if self.was_stopped {
            self.limits.only_until(Instant::now() + GRACE)
        } else {
            self.limits.without_progress()
        };
        for scored in &passed {
            let describe = || Description::of(&self.space.spec(&scored.rule)?, self.task, &limits);
            if unless(ErrorKind::Interrupted, self.leaders.admit(scored, describe))?.is_none() {
                self.was_stopped = true;
                break;
            }
        }
        self.parents.extend(passed);
        self.parents.order_by(most_promising_first);
        self.parents.dedup_by(|a, b| a.rule == b.rule);
        self.parents.truncate(PARENTS);
        Ok(())
    }
}
