//! What a plan asks of a run, which decides the tables that it has.

use crate::plan::Plan;
use crate::tasks::Task;

pub fn has_rows(plan: &Plan) -> bool {
    matches!(&plan.task, Task::Run(run) if run.has_rows())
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
