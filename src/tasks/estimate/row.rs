//! The walks of one row.

use std::sync::Arc;
use std::time::Duration;

use peglab_engine::error::Result;
use peglab_engine::estimate::{self, Design, Next, Summary, Target, Walk, summarize};
use peglab_engine::game::Problem;
use peglab_engine::limits::{Limits, Reserved};
use peglab_engine::policy::Policy;
use peglab_engine::stats::Precision;
use peglab_engine::system::Instant;

use super::checkpoint::Walked;
use super::results::{Estimand, Estimated, Standing};
use crate::plan::Plan;
use crate::tasks::Journal;

/// Walks are made in slices, between which they can be saved. These grow until they take so long.
const SLICE: Duration = Duration::from_millis(500);
/// A history has every number of walks up to this one, and then grows by this part at a time.
const HISTORY_DETAIL: usize = 12;

const PROVEN_ZERO: Summary = Summary {
    estimate: Some(0.0),
    interval: Some((0.0, 0.0)),
    is_exact: true,
    doubt: None,
};

pub struct RowWork<'a> {
    pub plan: &'a Plan,
    pub estimand: Estimand,
    pub problem: &'a Problem,
    pub target: Target<'a>,
    pub journal: &'a mut Journal,
    pub limits: &'a Limits,
    /// For the design that it has added to the checkpoint, which outlasts the row.
    pub design_memory: Option<Reserved>,
}

/// The walks that make an estimate: the first so many of one design.
pub struct Counted {
    pub design: Design,
    pub walks: Vec<Walk>,
}

impl<'a> RowWork<'a> {
    /// `policies` are those of the row's problem.
    pub fn new(
        plan: &'a Plan,
        estimand: Estimand,
        policies: &'a [Arc<dyn Policy>],
        journal: &'a mut Journal,
        limits: &'a Limits,
    ) -> Self {
        let target = match estimand.policy {
            Some(index) => Target::WinRate(&*policies[index]),
            None => Target::Wins,
        };
        Self {
            plan,
            estimand,
            problem: &plan.cases[estimand.case].problem,
            target,
            journal,
            limits,
            design_memory: None,
        }
    }

    /// Does all that is left of the row.
    pub fn finish(&mut self) -> Result<Estimated> {
        if self.estimand.is_ruled_out(self.plan) {
            return Ok(Estimated {
                estimand: self.estimand,
                width: None,
                last: Standing {
                    walks: 0,
                    summary: PROVEN_ZERO,
                },
                history: Vec::new(),
                exact: Some(0.0),
            });
        }
        let design = self.design()?;
        let counted = self.walk_all(design)?;
        let summary = summarize(&counted.design, &counted.walks);
        let exact = if summary.is_exact {
            summary.estimate
        } else {
            self.exact_value()?
        };
        Ok(Estimated {
            estimand: self.estimand,
            width: Some(counted.design.width),
            last: counted.standing_after(counted.walks.len(), exact),
            history: counted.history(exact),
            exact,
        })
    }

    /// Makes the walks that fall to this shard.
    pub fn walk_shard(&mut self) -> Result<()> {
        if self.estimand.is_ruled_out(self.plan) {
            return Ok(());
        }
        let design = self.design()?;
        if !design.is_exact {
            self.walk_all(design)?;
        }
        Ok(())
    }

    pub fn walked(&mut self) -> &mut Walked {
        let checkpoint = &mut self.journal.checkpoint;
        checkpoint
            .walks
            .of(&checkpoint.header.identity, self.estimand)
    }

    /// The stored design, or else a new one.
    pub fn design(&mut self) -> Result<Design> {
        if let Target::WinRate(policy) = self.target {
            policy.prepare(self.problem, self.limits)?;
        }
        let target = self.target;
        if let Some(design) = &self.walked().design {
            return Ok(design.stored_for(target));
        }
        let method = self.journal.checkpoint.header.identity.method;
        let width = method.and_then(|method| method.width);
        let seed = self.estimand.seed;
        let design = estimate::fit(self.problem, self.target, seed, width, self.limits)?;
        self.design_memory = Some(self.limits.reserve(design.stored_bytes())?);
        self.walked().design = Some(design.clone());
        self.journal.note_progress()?;
        Ok(design)
    }

    /// Walks as far as the plan asks.
    pub fn walk_all(&mut self, design: Design) -> Result<Counted> {
        if let Some(precision) = self.plan.precision {
            return self.walk_until(precision, design);
        }
        let range = self.journal.checkpoint.header.range();
        let count = if design.is_exact {
            1
        } else {
            range.end - range.start
        };
        let walks = self.first_walks(&design, count)?;
        Ok(Counted { design, walks })
    }

    /// Each decision goes by the walks before it, and never by later ones that are in store.
    fn walk_until(&mut self, precision: Precision, mut design: Design) -> Result<Counted> {
        let most = self.plan.games;
        let mut walks = Vec::new();
        loop {
            let done = walks.len() as u64;
            match estimate::next(&design, &walks, precision.share()) {
                Next::Walk(more) if done < most => {
                    walks = self.first_walks(&design, most.min(done + more))?;
                }
                Next::Widen if let Some(wider) = design.widened() => {
                    design = wider;
                    walks.clear();
                }
                _ => return Ok(Counted { design, walks }),
            }
        }
    }

    /// The first `count` walks of the checkpoint's range. Those that are not in store are made.
    fn first_walks(&mut self, design: &Design, count: u64) -> Result<Vec<Walk>> {
        let width = design.width;
        let start = self.journal.checkpoint.header.range().start;
        let mut done = self.walked().at(width).len() as u64;
        let progress = &self.limits.progress;
        if done < count {
            let name = self.estimand.name(self.plan);
            let task = format!(
                "{count} walks of width {width} for {name}, {}",
                self.problem
            );
            progress.begin(&task, count - done);
        }
        let mut slice = rayon::current_num_threads() as u64;
        while done < count {
            let began = Instant::now();
            let indices = start + done..start + count.min(done + slice);
            let seed = self.estimand.seed;
            let walks = estimate::walks(
                self.problem,
                self.target,
                design,
                seed,
                indices,
                self.limits,
            )?;
            if began.elapsed() < SLICE / 2 {
                slice *= 2;
            }
            done += walks.len() as u64;
            progress.advance(walks.len() as u64);
            self.walked().append(width, &walks);
            self.journal.note_progress()?;
        }
        Ok(self.walked().at(width)[..count as usize].to_vec())
    }
}

impl Counted {
    fn standing_after(&self, walks: usize, exact: Option<f64>) -> Standing {
        Standing {
            walks: walks as u64,
            summary: summarize(&self.design, &self.walks[..walks]).beside(exact),
        }
    }

    fn history(&self, exact: Option<f64>) -> Vec<Standing> {
        let mut history = Vec::new();
        let mut walks = 0;
        while walks < self.walks.len() {
            walks += (walks / HISTORY_DETAIL).max(1);
            history.push(self.standing_after(walks.min(self.walks.len()), exact));
        }
        history
    }
}
