//! Findings as results: in a folder, or in memory.

use peglab_engine::error::Result;
use peglab_engine::limits::Limits;

use super::catalog::{outputs_of, suited_to};
use super::findings::{Findings, Outcome, interrupted_name};
use super::journal::Journal;
use crate::plan::policies::sweep_roles;
use crate::plan::record::{Files, RECORD, Record};
use crate::plan::{Plan, joinable_problems};
use crate::render::{Context, REPORT, Results, complete};
use crate::store::output::Output;

const DEFAULT_TITLE: &str = "peglab results";

impl Findings {
    /// Writes them, with their `record`, in the journal's folder, and gives the name of their report.
    pub(super) fn publish(
        &mut self,
        plan: &Plan,
        record: &Files,
        output: &Output,
        journal: &mut Journal,
    ) -> Result<String> {
        let all_files = |has_charts: bool| -> Result<Files> {
            let mut files = self.files(plan, has_charts)?;
            files.extend(record.clone());
            Ok(files)
        };
        if matches!(self.outcome, Outcome::Partial(_)) && output.folder.join(RECORD).exists() {
            let renamed = |(name, bytes): (String, _)| (interrupted_name(&name), bytes);
            journal.save_beside(&all_files(false)?.into_iter().map(renamed).collect())?;
            let report = interrupted_name(REPORT);
            let warning = format!(
                "the earlier results stay as they were, and these are beside them in {}",
                output.folder.join(&report).display()
            );
            self.warnings.push(warning);
            return Ok(report);
        }
        let committed = all_files(output.has_charts).and_then(|files| journal.commit(files));
        match committed {
            // Work that is in no checkpoint must not be lost for the sake of a chart.
            Err(error) if output.has_charts && !journal.holds_results() => {
                journal.commit(all_files(false)?)?;
                let why = error.message();
                let warning = format!("the results have no charts, which `plot` can draw: {why}");
                self.warnings.push(warning);
                if matches!(self.outcome, Outcome::Done) {
                    self.outcome = Outcome::FellShort;
                }
            }
            outcome => outcome?,
        }
        Ok(REPORT.to_string())
    }

    /// The tables, the report, the charts if they are wanted, and any models.
    fn files(&self, plan: &Plan, has_charts: bool) -> Result<Files> {
        let title = plan.title.as_deref().unwrap_or(DEFAULT_TITLE);
        let context = context_of(plan)?;
        let charts = if has_charts { Some(&context) } else { None };
        let designs = suited_to(&self.tables, outputs_of(plan.task.kind()).designs());
        let mut files = complete(
            &self.tables,
            &designs,
            title,
            &self.document,
            &self.sheets,
            charts,
        )?;
        for model in &self.models {
            files.insert(model.name().to_string(), model.bytes().to_vec());
        }
        Ok(files)
    }

    pub fn into_results(self, plan: &Plan, limits: &Limits) -> Result<Results> {
        if let Outcome::Contradicted(contradiction) = self.outcome {
            return Err(contradiction);
        }
        for failure in self.outcome.failures() {
            limits.progress.notice(failure.message());
        }
        for warning in &self.warnings {
            limits.progress.notice(warning);
        }
        let title = plan.title.as_deref().unwrap_or(DEFAULT_TITLE);
        let designs = suited_to(&self.tables, outputs_of(plan.task.kind()).designs());
        let results = Results::new(self.tables, designs, context_of(plan)?);
        let results = results.with_models(self.models).with_sheets(self.sheets);
        let record = Record::of(plan).files_for_any_folder();
        Ok(results.with_report(title, self.document, record))
    }
}

fn context_of(plan: &Plan) -> Result<Context> {
    let boards = plan.cases.iter().map(|case| case.problem.board().clone());
    Ok(Context {
        title: plan.title.clone(),
        boards: boards.collect(),
        roles: sweep_roles(&plan.design),
        top: plan.top,
        joinable: Some(joinable_problems(&plan.design)?),
        ..Context::default()
    })
}
