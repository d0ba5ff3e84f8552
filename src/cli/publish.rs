//! Writing and printing a command's results.

use super::args::Work;
use super::console::print;
use crate::error::Result;
use crate::experiment::{Files, Folder, Plan};
use crate::limits::Limits;
use crate::report::{self, Context, Document};

pub fn context(plan: &Plan) -> Context {
    Context {
        title: plan.title.clone(),
        boards: plan
            .cases
            .iter()
            .map(|case| case.problem.board().clone())
            .collect(),
    }
}

/// All that a command has to write and to print.
pub struct Results {
    pub tables: Files,
    pub document: Document,
    /// The record, the checkpoint and models.
    pub files: Files,
    pub seconds: u64,
}

impl Results {
    pub fn publish(
        mut self,
        folder: &mut Folder,
        context: &Context,
        work: &Work,
        limits: &Limits,
    ) -> Result<()> {
        let title = context.title.as_deref().unwrap_or("peglab results");
        self.files.extend(report::complete(
            self.tables,
            title,
            &self.document,
            (!work.no_charts).then_some(context),
        )?);
        folder.replace(&self.files, self.seconds)?;
        let heading = context
            .title
            .as_ref()
            .map_or(String::new(), |title| format!("{title}\n\n"));
        print(&(heading + &self.document.terminal()))?;
        limits.progress.notice(format!(
            "the results are in {}; begin with report.md",
            folder.path().display()
        ));
        Ok(())
    }
}
