//! Making sure that stored work is that of the policies as they play today.
//!
//! | its [`Conduct`] | is checked by | if it fails |
//! | --- | --- | --- |
//! | `AsWritten` | nothing but its key | |
//! | `Seen` | asking the policy the same again | the user has changed the policy, and is told |
//! | `Unchecked` | an [`Audit`] | the same; but a built-in policy was mended, and plays again |

use std::sync::Arc;

use peglab_engine::error::{Error, ErrorKind, Result, Setting};
use peglab_engine::limits::Limits;
use peglab_engine::policy::Policy;

use super::audit::Audit;
use super::{Checkpoint, ExactOdds, PolicyWork};
use crate::plan::Plan;
use crate::settings::Exactness;
use crate::store::identity::{Conduct, Probe, Sketch};
use crate::tasks::Task;
use crate::tasks::estimate::checkpoint::Walked;

const AUDITING: &str = "checking the work of an earlier release against a replay of some of it";
const UNCHECKED: &str = "there is too little memory to check all the work of an earlier release";

/// A policy that is not the one that did some stored work.
pub struct Changed {
    /// The place of the first checkpoint that has such work.
    pub part: usize,
    pub difference: String,
}

/// One policy on one problem, which have these indices in the plan.
struct Subject<'a> {
    plan: &'a Plan,
    case: usize,
    index: usize,
    policy: &'a dyn Policy,
    limits: &'a Limits,
    /// What it has answered, since every shard would ask the same.
    last_answer: Option<Sketch>,
}

impl Plan {
    /// Drops from `parts` the work that its policies would not do. They have its rows, and follow
    /// each other, so that a row which is dropped from one is dropped from the later ones too.
    pub fn vet(&self, parts: &mut [Checkpoint], limits: &Limits) -> Result<Option<Changed>> {
        let mut first_change = None;
        for (case, planned) in self.cases.iter().enumerate() {
            let mut works = parts.iter().flat_map(|part| &part.cases[case]);
            if works.all(|work| matches!(work.conduct, Conduct::AsWritten)) {
                continue;
            }
            for (index, policy) in self.make_policies(planned)?.iter().enumerate() {
                let mut subject = Subject::new(self, case, index, &**policy, limits);
                let Some(part) = subject.first_to_disown(parts)? else {
                    continue;
                };
                for later in &mut parts[part..] {
                    later.forget(self, case, index);
                }
                if planned.policies[index].is_foreign() {
                    let difference = format!("{} does not play as it did", subject.name());
                    first_change.get_or_insert(Changed { part, difference });
                } else {
                    limits.progress.notice(format!(
                        "an earlier release played {} differently, so that work is done again",
                        subject.name()
                    ));
                }
            }
        }
        Ok(first_change)
    }

    /// Whether it asks nothing of its policies but a fixed number of games or walks.
    pub fn only_samples(&self) -> bool {
        let wants_more = matches!(&self.task, Task::Run(run) if run.explain || run.saved_games() > 0)
            || self.precision.is_some();
        self.exact == Exactness::Never && !wants_more
    }
}

impl Checkpoint {
    /// Notes what the foreign `policies` of a case do, before they add to its work. A program is
    /// started anew for each problem, and may have changed since the job began.
    pub fn observe(
        &mut self,
        plan: &Plan,
        case: usize,
        policies: &[Arc<dyn Policy>],
        limits: &Limits,
    ) -> Result<()> {
        for (index, planned) in plan.cases[case].policies.iter().enumerate() {
            if !planned.is_foreign() || plan.only_samples() && self.has_all_games() {
                continue;
            }
            let mut subject = Subject::new(plan, case, index, &*policies[index], limits);
            let conduct = &mut self.cases[case][index].conduct;
            match conduct {
                Conduct::Unchecked => {}
                Conduct::Seen(sketch) if !subject.has(sketch)? => {
                    let message = format!("{} has changed during this run", subject.name());
                    return Err(Error::failed(message)
                        .help("undo the change")
                        .or_with("keep only the work that still fits,", Setting::Force));
                }
                Conduct::Seen(sketch) if sketch.probe.games >= subject.probe().games => {}
                Conduct::Seen(_) | Conduct::AsWritten => *conduct = subject.conduct()?,
            }
        }
        Ok(())
    }

    /// Whether `other`, which has the same rows, is known to be the work of the same policies.
    pub fn has_policies_of(&self, other: &Self) -> bool {
        let own = self.cases.iter().flatten();
        let mut pairs = own.zip(other.cases.iter().flatten());
        pairs.all(|(own, its)| own.conduct.agrees_with(&its.conduct))
    }

    fn has_work_of(&self, case: usize, index: usize) -> bool {
        let work = &self.cases[case][index];
        let keys = self.keys_of_walks(case, index);
        let mut walks = keys.iter().filter_map(|key| self.walks.get(key));
        work.exact != ExactOdds::Unknown
            || work.explanation.is_some()
            || work.played.iter().any(|row| row.tally.games() > 0)
            || walks.any(|walked| walked.design.is_some())
    }

    fn forget(&mut self, plan: &Plan, case: usize, index: usize) {
        self.cases[case][index] = PolicyWork::none(plan, &plan.cases[case].problem);
        for key in self.keys_of_walks(case, index) {
            self.walks
                .entry(key)
                .and_modify(|walked| *walked = Walked::default());
        }
    }
}

impl<'a> Subject<'a> {
    fn new(
        plan: &'a Plan,
        case: usize,
        index: usize,
        policy: &'a dyn Policy,
        limits: &'a Limits,
    ) -> Self {
        Self {
            plan,
            case,
            index,
            policy,
            limits,
            last_answer: None,
        }
    }

    fn name(&self) -> String {
        let case = &self.plan.cases[self.case];
        let policy = case.policies[self.index].variant.name();
        format!("`{policy}` on {}", case.problem)
    }

    /// The place of the first of `parts` whose work it would not do.
    fn first_to_disown(&mut self, parts: &mut [Checkpoint]) -> Result<Option<usize>> {
        for (place, part) in parts.iter_mut().enumerate() {
            let conduct = match &part.cases[self.case][self.index].conduct {
                _ if !part.has_work_of(self.case, self.index) => Some(Conduct::AsWritten),
                Conduct::AsWritten => continue,
                Conduct::Seen(sketch) if self.has(sketch)? => continue,
                Conduct::Seen(_) => None,
                Conduct::Unchecked => self.audit(part)?,
            };
            match conduct {
                Some(conduct) => part.cases[self.case][self.index].conduct = conduct,
                None => return Ok(Some(place)),
            }
        }
        Ok(None)
    }

    /// How the policy behind `stored` is known from now on; `None` if it is another.
    fn audit(&mut self, stored: &Checkpoint) -> Result<Option<Conduct>> {
        if self.policy.rolls_own_dice() {
            return Ok(Some(Conduct::AsWritten));
        }
        let case = &self.plan.cases[self.case];
        let audit = Audit {
            case: self.case,
            index: self.index,
            problem: &case.problem,
            policy: self.policy,
            is_foreign: case.policies[self.index].is_foreign(),
            limits: self.limits,
        };
        let progress = &self.limits.progress;
        progress.notice_once(AUDITING.to_string(), AUDITING);
        let outcome = match audit.passes(stored) {
            Ok(true) => self.conduct().map(Some),
            failure => failure.map(|_| None),
        };
        match outcome {
            // What cannot be done again cannot be added to either, and is checked once it can.
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                progress.notice_once(UNCHECKED.to_string(), UNCHECKED);
                Ok(Some(Conduct::Unchecked))
            }
            outcome => outcome,
        }
    }

    fn probe(&self) -> Probe {
        Probe::of(self.plan, &self.plan.cases[self.case].policies[self.index])
    }

    fn conduct(&mut self) -> Result<Conduct> {
        let planned = &self.plan.cases[self.case].policies[self.index];
        if !planned.is_foreign() || self.policy.rolls_own_dice() {
            return Ok(Conduct::AsWritten);
        }
        self.answer(self.probe()).map(Conduct::Seen)
    }

    fn has(&mut self, stored: &Sketch) -> Result<bool> {
        Ok(!self.policy.rolls_own_dice() && self.answer(stored.probe)?.agrees_with(stored))
    }

    fn answer(&mut self, probe: Probe) -> Result<Sketch> {
        if let Some(sketch) = &self.last_answer
            && sketch.probe == probe
        {
            return Ok(sketch.clone());
        }
        let problem = &self.plan.cases[self.case].problem;
        let sketch = probe.sketch(problem, self.policy, self.limits)?;
        self.last_answer = Some(sketch.clone());
        Ok(sketch)
    }
}
