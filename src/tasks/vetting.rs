//! Making sure that stored work is that of the policies as they play today.
//!
//! | its [`Conduct`] | is checked by | if it fails |
//! | --- | --- | --- |
//! | `AsWritten` | nothing but its key | |
//! | `Seen` | asking the policy the same again | the user has changed the policy, and is told |
//! | `Unchecked` | an [`Audit`] | the same; but a built-in policy was mended, and plays again |

use std::sync::Arc;

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::game::Problem;
use peglab_engine::limits::Limits;
use peglab_engine::policy::Policy;

use super::checkpoint::Checkpoint;
use super::estimate::checkpoint::keys_of_policy;
use crate::plan::{Plan, PlannedPolicy};
use crate::store::identity::{Conduct, Key, Probe, Sketch};
use crate::store::migrate::Audit;

/// Checks the policies of a plan against stored work.
#[derive(Clone, Copy)]
pub struct Vetter<'a> {
    pub plan: &'a Plan,
    /// Whether its job asks nothing of them but a fixed number of games or walks.
    pub only_samples: bool,
    pub limits: &'a Limits,
}

/// A policy that is not the one that did some stored work.
pub struct Changed {
    /// The place of the first checkpoint that has such work.
    pub part: usize,
    pub difference: String,
}

/// One policy on one problem, which have these indices in the plan.
struct Subject<'a> {
    vetter: Vetter<'a>,
    case: usize,
    index: usize,
    policy: &'a dyn Policy,
    /// What it has answered, since every shard would ask the same.
    last_answer: Option<Sketch>,
}

impl Vetter<'_> {
    /// Drops from `parts` the work that the policies would not do. They have the plan's rows, and
    /// follow each other, so that a row which is dropped from one is dropped from the later ones too.
    pub fn vet(self, parts: &mut [Checkpoint]) -> Result<Option<Changed>> {
        let mut first_change = None;
        for (case, planned) in self.plan.cases.iter().enumerate() {
            let mut works = parts.iter().flat_map(|part| &part.run.cases[case]);
            if works.all(|work| matches!(work.conduct, Conduct::AsWritten)) {
                continue;
            }
            for (index, policy) in self.plan.make_policies(planned)?.iter().enumerate() {
                let mut subject = Subject::new(self, case, index, &**policy);
                let Some(part) = subject.first_to_disown(parts)? else {
                    continue;
                };
                for later in &mut parts[part..] {
                    subject.forget_in(later);
                }
                if subject.planned().is_foreign() {
                    let difference = format!("{} does not play as it did", subject.name());
                    first_change.get_or_insert(Changed { part, difference });
                } else {
                    self.limits.progress.notice(format!(
                        "an earlier release played {} differently, so that work is done again",
                        subject.name()
                    ));
                }
            }
        }
        Ok(first_change)
    }

    /// Notes in `checkpoint` what the foreign `policies` of a case do, before they add to its work. A
    /// program is started anew for each problem, and may have changed since the job began.
    pub fn observe(
        self,
        checkpoint: &mut Checkpoint,
        case: usize,
        policies: &[Arc<dyn Policy>],
    ) -> Result<()> {
        for (index, planned) in self.plan.cases[case].policies.iter().enumerate() {
            if !planned.is_foreign() || self.only_samples && checkpoint.has_all_games() {
                continue;
            }
            let mut subject = Subject::new(self, case, index, &*policies[index]);
            let conduct = &mut checkpoint.run.cases[case][index].conduct;
            match conduct {
                Conduct::Unchecked => {}
                Conduct::Seen(sketch) if !subject.has(sketch)? => {
                    let message = format!("{} has changed during this run", subject.name());
                    return Err(Error::failed(message)
                        .help("undo the change")
                        .or_with("keep only the work that still fits,", Setting::FORCE));
                }
                Conduct::Seen(sketch) if sketch.probe.games >= subject.probe().games => {}
                Conduct::Seen(_) | Conduct::AsWritten => *conduct = subject.conduct()?,
            }
        }
        Ok(())
    }
}

impl<'a> Subject<'a> {
    fn new(vetter: Vetter<'a>, case: usize, index: usize, policy: &'a dyn Policy) -> Self {
        Self {
            vetter,
            case,
            index,
            policy,
            last_answer: None,
        }
    }

    fn problem(&self) -> &'a Problem {
        &self.vetter.plan.cases[self.case].problem
    }

    fn planned(&self) -> &'a PlannedPolicy {
        &self.vetter.plan.cases[self.case].policies[self.index]
    }

    fn name(&self) -> String {
        format!("`{}` on {}", self.planned().variant.name(), self.problem())
    }

    fn keys_of_walks(&self, stored: &Checkpoint) -> Vec<Key> {
        keys_of_policy(&stored.header.identity, self.case, self.index)
    }

    fn has_work_in(&self, stored: &Checkpoint) -> bool {
        let keys = self.keys_of_walks(stored);
        stored.run.cases[self.case][self.index].is_begun()
            || keys.iter().any(|key| stored.walks.is_begun(key))
    }

    fn forget_in(&self, stored: &mut Checkpoint) {
        stored.run.cases[self.case][self.index].forget(self.problem());
        for key in self.keys_of_walks(stored) {
            stored.walks.forget(&key);
        }
    }

    /// The place of the first of `parts` whose work it would not do.
    fn first_to_disown(&mut self, parts: &mut [Checkpoint]) -> Result<Option<usize>> {
        for (place, part) in parts.iter_mut().enumerate() {
            let conduct = match &part.run.cases[self.case][self.index].conduct {
                _ if !self.has_work_in(part) => Some(Conduct::AsWritten),
                Conduct::AsWritten => continue,
                Conduct::Seen(sketch) if self.has(sketch)? => continue,
                Conduct::Seen(_) => None,
                Conduct::Unchecked => self.audit(part)?,
            };
            match conduct {
                Some(conduct) => part.run.cases[self.case][self.index].conduct = conduct,
                None => return Ok(Some(place)),
            }
        }
        Ok(None)
    }

    /// How the policy behind `stored` is known from now on; `None` if it is another.
    fn audit(&mut self, stored: &Checkpoint) -> Result<Option<Conduct>> {
        let audit = Audit {
            problem: self.problem(),
            policy: self.policy,
            is_foreign: self.planned().is_foreign(),
            limits: self.vetter.limits,
        };
        let header = &stored.header;
        let work = &stored.run.cases[self.case][self.index];
        let keys = self.keys_of_walks(stored);
        audit.conduct(|| {
            if stored.walks.pass(&audit, header, &keys)? && work.passes(&audit, header)? {
                self.conduct().map(Some)
            } else {
                Ok(None)
            }
        })
    }

    fn probe(&self) -> Probe {
        Probe::of(self.vetter.plan, self.planned())
    }

    fn conduct(&mut self) -> Result<Conduct> {
        if !self.planned().is_foreign() || self.policy.rolls_own_dice() {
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
        let sketch = probe.sketch(self.problem(), self.policy, self.vetter.limits)?;
        self.last_answer = Some(sketch.clone());
        Ok(sketch)
    }
}
