//! The work of a run on one problem.

use std::sync::Arc;

use peglab_engine::error::{Error, ErrorKind, Result, Setting};
use peglab_engine::exact::{
    AUTO_POSITIONS, Census, Explanation, REACH_WITHOUT_GAMES, WinCounts, count_wins, enumerate,
    explain, odds_of_each,
};
use peglab_engine::input::some_of;
use peglab_engine::limits::Limits;
use peglab_engine::policy::Policy;

use super::checkpoint::{ExactOdds, PolicyWork};
use super::games::Games;
use super::results::{PolicyResult, ProblemResult};
use super::settings::Settings;
use super::tables::asked::has_ceilings;
use crate::plan::{Case, Plan};
use crate::settings::Exactness;
use crate::store::identity::Key;
use crate::tasks::Journal;
use crate::tasks::ceilings::{self, Ceiling};
use crate::tasks::vetting::Vetter;

/// In place of `AUTO_POSITIONS`, for a policy that asks another program.
pub const AUTO_POSITIONS_EXTERNAL: u64 = 200_000;

pub struct CaseRun<'a> {
    plan: &'a Plan,
    settings: &'a Settings,
    case: &'a Case,
    /// Of the case, in the plan and in the checkpoint.
    index: usize,
    policies: Vec<Arc<dyn Policy>>,
    pub journal: &'a mut Journal,
    limits: &'a Limits,
}

impl<'a> CaseRun<'a> {
    pub fn new(
        vetter: Vetter<'a>,
        settings: &'a Settings,
        index: usize,
        journal: &'a mut Journal,
    ) -> Result<Self> {
        let Vetter { plan, limits, .. } = vetter;
        let case = &plan.cases[index];
        Ok(Self {
            plan,
            settings,
            case,
            index,
            policies: journal.make_policies(vetter, index)?,
            journal,
            limits,
        })
    }

    pub fn finish(mut self) -> Result<ProblemResult> {
        let problem = &self.case.problem;
        // A shard only plays; its merge does the rest.
        let is_whole = self.journal.checkpoint.header.shard.is_none();
        if is_whole && self.plan.exact != Exactness::Never {
            self.find_all_odds()?;
            self.tell_of_missing_odds();
        }
        self.play_all()?;
        let mut result = ProblemResult {
            problem: problem.clone(),
            is_hopeless: false,
            policies: self.policy_results(),
            ceilings: Vec::new(),
            census: None,
            win_counts: None,
            explanations: Vec::new(),
        };
        if is_whole && self.settings.explain {
            for (index, planned) in self.case.policies.iter().enumerate() {
                let spec = planned.variant.spec.clone();
                result.explanations.push((spec, self.explanation(index)?));
            }
        }
        // The census and the ceilings may need the memory that the policies hold.
        self.policies.clear();
        if is_whole && has_ceilings(self.plan) {
            result.ceilings = self.ceilings()?;
        }
        if is_whole
            && self.settings.has_rows()
            && !result.policies.iter().any(PolicyResult::shows_a_win)
        {
            result.is_hopeless = self.case.is_hopeless(self.limits)?;
        }
        if is_whole && self.settings.enumerate {
            result.census = Some(self.census()?);
        }
        if is_whole && self.settings.wins_only {
            result.win_counts = Some(self.win_counts()?);
        }
        Ok(result)
    }

    /// Plays the games that each policy has left.
    pub fn play_all(&mut self) -> Result<()> {
        let mut games = Games {
            plan: self.plan,
            case: self.index,
            journal: self.journal,
            limits: self.limits,
        };
        let mut policies = self.policies.iter().enumerate();
        policies.try_for_each(|(index, policy)| games.play(index, &**policy))
    }

    fn key(&self) -> Key {
        self.journal.checkpoint.key_of_problem(self.index)
    }

    fn explanation(&mut self, index: usize) -> Result<Explanation> {
        let work = &mut self.journal.checkpoint.run.cases[self.index][index];
        if let Some(known) = &work.explanation {
            return Ok(known.clone());
        }
        let explanation = explain(&self.case.problem, &*self.policies[index], self.limits)
            .map_err(|error| error.skipped_with(Setting::off("explain")))?;
        work.explanation = Some(explanation.clone());
        self.journal.note_progress()?;
        Ok(explanation)
    }

    fn ceilings(&mut self) -> Result<Vec<Ceiling>> {
        let handicaps = self.plan.handicaps.each();
        if let Some(known) = self.journal.checkpoint.run.ceilings.get(&self.key())
            && known.iter().map(|known| &known.handicap).eq(&handicaps)
        {
            return Ok(known.clone());
        }
        let mut limits = self.exact_limits(u64::MAX);
        if self.plan.reach.is_some() {
            limits.progress = limits.progress.muted();
        }
        let found = ceilings::find(&self.case.problem, &handicaps, self.plan.exact, &limits)?;
        if !found.is_empty() {
            let key = self.key();
            self.journal
                .checkpoint
                .run
                .ceilings
                .insert(key, found.clone());
            self.journal.note_progress()?;
        }
        Ok(found)
    }

    fn census(&mut self) -> Result<Census> {
        if let Some(known) = self.journal.checkpoint.run.censuses.get(&self.key()) {
            return Ok(known.clone());
        }
        let census = enumerate(&self.case.problem, self.limits)
            .map_err(|error| match error.kind() {
                ErrorKind::OutOfMemory => error.or_with(
                    "count the wins alone,",
                    Setting::on("wins_only").command("enumerate"),
                ),
                _ => error,
            })
            .map_err(|error| error.skipped_with(Setting::off("enumerate")))?;
        let key = self.key();
        self.journal
            .checkpoint
            .run
            .censuses
            .insert(key, census.clone());
        self.journal.note_progress()?;
        Ok(census)
    }

    fn win_counts(&mut self) -> Result<WinCounts> {
        if let Some(known) = self.journal.checkpoint.run.win_counts(&self.key()) {
            return Ok(known.clone());
        }
        let counts = count_wins(&self.case.problem, self.limits)
            .map_err(|error| error.skipped_with(Setting::off("enumerate")))?;
        let key = self.key();
        let work = &mut self.journal.checkpoint.run;
        work.keep_win_counts(&key, counts.clone());
        self.journal.note_progress()?;
        Ok(counts)
    }

    pub fn find_all_odds(&mut self) -> Result<()> {
        let skippable = |error: Error| error.skipped_with(Setting::word("exact", "never"));
        self.find_odds(false).map_err(skippable)?;
        self.find_odds(true).map_err(skippable)
    }

    /// Finds the odds that are still unknown, of the policies that run a program or of the others.
    fn find_odds(&mut self, of_programs: bool) -> Result<()> {
        if self.plan.exact == Exactness::Always {
            return self.find_odds_within(of_programs, u64::MAX);
        }
        let usual = if of_programs {
            AUTO_POSITIONS_EXTERNAL
        } else {
            AUTO_POSITIONS
        };
        if self.plan.games == 0 {
            return match self.find_odds_within(of_programs, usual * REACH_WITHOUT_GAMES) {
                // Going further is a bonus, which must not cost the rows that need less.
                Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                    self.find_odds_within(of_programs, usual)
                }
                outcome => outcome,
            };
        }
        self.find_odds_that_fit(of_programs, usual)
    }

    /// A row whose odds need too much memory does without them, and costs no other row its own.
    fn find_odds_that_fit(&mut self, of_programs: bool, positions: u64) -> Result<()> {
        let lacks_memory = |outcome: Result<()>| match outcome {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(true),
            outcome => outcome.map(|()| false),
        };
        let due = self.due(of_programs, positions);
        if !lacks_memory(self.walk(&due, positions))? {
            return Ok(());
        }
        for index in self.due(of_programs, positions) {
            if due.len() == 1 || lacks_memory(self.walk(&[index], positions))? {
                let work = &mut self.journal.checkpoint.run.cases[self.index][index];
                work.give_up_odds_for_memory();
            }
        }
        Ok(())
    }

    fn find_odds_within(&mut self, of_programs: bool, positions: u64) -> Result<()> {
        self.walk(&self.due(of_programs, positions), positions)
    }

    /// The limits of exact work that may meet so many `positions`, if the plan's reach allows.
    fn exact_limits(&self, positions: u64) -> Limits {
        let positions = positions.min(self.plan.reach.unwrap_or(u64::MAX));
        self.limits.clone().with_fewer_positions(positions)
    }

    /// The indices of the policies whose odds might be found within so many `positions`.
    fn due(&self, of_programs: bool, positions: u64) -> Vec<usize> {
        let positions = self.exact_limits(positions).positions();
        let works = &self.journal.checkpoint.run.cases[self.index];
        let is_due = |&index: &usize| {
            let planned = &self.case.policies[index];
            let is_wanted = planned.states_weights && planned.runs_program == of_programs;
            is_wanted && works[index].may_find_odds(positions)
        };
        (0..works.len()).filter(is_due).collect()
    }

    fn walk(&mut self, due: &[usize], positions: u64) -> Result<()> {
        let problem = &self.case.problem;
        let policies: Vec<&dyn Policy> = due.iter().map(|&index| &*self.policies[index]).collect();
        for policy in &policies {
            policy.prepare(problem, self.limits)?;
        }
        let limits = self.exact_limits(positions);
        odds_of_each(problem, &policies, &limits, &mut |place, odds| {
            let work = &mut self.journal.checkpoint.run.cases[self.index][due[place]];
            match odds {
                Ok(odds) => work.exact = ExactOdds::Odds(odds),
                Err(_) => {
                    work.exact = ExactOdds::TooManyPositions;
                    work.positions_allowed = limits.positions();
                }
            }
            self.journal.note_progress()
        })
    }

    fn tell_of_missing_odds(&self) {
        // The report of a set marks what is sampled.
        if self.plan.is_of_set() || self.plan.reach.is_some() {
            return;
        }
        let progress = &self.limits.progress;
        if let Some(lack) = self.lack_of_odds(PolicyWork::lacked_memory) {
            progress.notice(format!("{lack}: they need more memory"));
        }
        let met_too_many =
            |work: &PolicyWork| work.exact == ExactOdds::TooManyPositions && !work.lacked_memory();
        if let Some(lack) = self.lack_of_odds(met_too_many) {
            let notice = format!("{lack}: too many positions for `exact = \"auto\"`");
            progress.notice_with(notice, "go on", Setting::word("exact", "always"));
        }
        if let Some(lack) = self.lack_of_odds(|work| work.exact == ExactOdds::Unknown) {
            progress.notice(format!(
                "{lack}: a policy that searches at random or remembers can only be sampled"
            ));
        }
    }

    /// Names the policies whose work `is_meant`, for the first problem that has any.
    fn lack_of_odds(&self, is_meant: impl Fn(&PolicyWork) -> bool) -> Option<String> {
        let works = &self.journal.checkpoint.run.cases[self.index];
        let mut names = Vec::new();
        for (planned, work) in self.case.policies.iter().zip(works) {
            if is_meant(work) {
                names.push(format!("`{}`", planned.variant.name()));
            }
        }
        let earlier = &self.journal.checkpoint.run.cases[..self.index];
        if names.is_empty() || earlier.iter().flatten().any(is_meant) {
            return None;
        }
        let place = if self.plan.cases.len() > 1 {
            ", first on"
        } else {
            " on"
        };
        Some(format!(
            "no exact odds for {}{place} {}",
            some_of(&names),
            self.case.problem
        ))
    }

    pub fn policy_results(&self) -> Vec<PolicyResult> {
        let mut results = Vec::new();
        if self.settings.has_rows() {
            let works = &self.journal.checkpoint.run.cases[self.index];
            for (planned, work) in self.case.policies.iter().zip(works) {
                let is_wanted = self.plan.exact != Exactness::Never;
                results.push(PolicyResult {
                    variant: planned.variant.clone(),
                    exact: work.exact.known().filter(|_| is_wanted).cloned(),
                    is_ruled_out: self.case.problem.possible_finishes().is_empty(),
                    played: work.played.clone(),
                });
            }
        }
        results
    }
}
