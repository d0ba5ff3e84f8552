//! The job of `tune`: a search for the best rule on each board.

use super::{Findings, Job, Journal};
use crate::error::{ErrorKind, Result};
use crate::experiment::Plan;
use crate::limits::Limits;
use crate::report;
use crate::tune::{Settings, tune};

const STOPPED: &str =
    "interrupted: these are the best rules so far, and a whole search may find better";

pub struct Tune<'a> {
    pub plan: &'a Plan,
    pub settings: &'a Settings,
}

impl Job for Tune<'_> {
    fn work(&self, _journal: &mut Journal, limits: &Limits) -> Result<Findings> {
        let mut tunings = Vec::new();
        let mut was_stopped = false;
        for task in self.plan.tuning_tasks(self.settings)? {
            match tune(&task, limits) {
                Ok(tuning) => {
                    was_stopped = tuning.was_stopped;
                    tunings.push(tuning);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted && !tunings.is_empty() => {
                    was_stopped = true;
                }
                Err(error) => return Err(error),
            }
            if was_stopped {
                break;
            }
        }
        let mut findings = Findings {
            tables: report::tuning_tables(&tunings)?,
            document: report::of_tunings(&tunings),
            fell_short: was_stopped,
            ..Findings::default()
        };
        if was_stopped {
            findings.document.text(
                "The search was interrupted, so running its experiment again may find better rules.",
            );
            findings.warnings.push(STOPPED.to_string());
        }
        Ok(findings)
    }
}
