//! What a plan asks of a run, which decides the tables that it has.

use crate::plan::Plan;
use crate::settings::Exactness;
use crate::tasks::Task;

pub fn has_rows(plan: &Plan) -> bool {
    matches!(&plan.task, Task::Run(run) if run.has_rows())
}

pub fn has_ceilings(plan: &Plan) -> bool {
    has_rows(plan) && !plan.handicaps.is_empty() && plan.exact != Exactness::Never
}

pub fn enumerates(plan: &Plan) -> bool {
    matches!(&plan.task, Task::Run(run) if run.enumerate)
}

pub fn counts_wins(plan: &Plan) -> bool {
    matches!(&plan.task, Task::Run(run) if run.wins_only)
}

pub fn explains(plan: &Plan) -> bool {
    matches!(&plan.task, Task::Run(run) if run.explain)
}
