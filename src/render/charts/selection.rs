//! The rows that the user has asked to see.

use std::collections::HashSet;

use peglab_engine::error::Result;
use peglab_engine::input::unknown;

use super::naming::{Roles, short_names};
use super::series::all_series;
use crate::table::Table;

/// What the user chooses the rows of a chart by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// The label, the name or the `spec` of a policy.
    Policy,
    /// The text in this column.
    Column(&'static str),
    Nothing,
}

pub enum Selection {
    Everything,
    Only {
        /// Of rows that have labels. Two of those can have one `spec`.
        names: HashSet<String>,
        /// Also the names of learners.
        specs: HashSet<String>,
    },
}

impl Selection {
    /// The rows for which any of `wanted` is the label, the name, the swept values or the `spec`.
    /// Each must fit a row.
    pub fn of(wanted: &[String], tables: &[(&Table, Naming)], roles: &Roles) -> Result<Self> {
        if wanted.is_empty() {
            return Ok(Self::Everything);
        }
        let wanted_keys: Vec<String> = wanted.iter().map(|text| without_spaces(text)).collect();
        let mut found = HashSet::new();
        let mut is_wanted = |text: &str| {
            let key = without_spaces(text);
            let is_wanted = wanted_keys.contains(&key);
            if is_wanted {
                found.insert(key);
            }
            is_wanted
        };

        let mut names = HashSet::new();
        let mut specs = HashSet::new();
        let mut choices = Vec::new();
        if let Some((table, _)) = tables.iter().find(|(_, naming)| *naming == Naming::Policy) {
            for series in all_series(table.rows(), roles)? {
                let variant = series.variant;
                let name = variant.name();
                let in_report = variant.name_with(&short_names(&series.sweeps));
                let values = in_report.strip_prefix(&format!("{}: ", variant.label));
                let aliases = [
                    values.unwrap_or(&name),
                    &variant.label,
                    &name,
                    &in_report,
                    &series.caption,
                    &variant.spec,
                ];
                // Every alias is tried, since the user may have given more than one.
                if aliases.map(&mut is_wanted).contains(&true) {
                    names.insert(name);
                    specs.insert(variant.spec);
                }
                choices.push(variant.label);
            }
        }
        let has_labels = !choices.is_empty();
        for (table, naming) in tables {
            let Naming::Column(column) = naming else {
                continue;
            };
            for row in table.rows() {
                let spec = row.text(column)?;
                if is_wanted(spec) {
                    specs.insert(spec.to_string());
                }
                if !has_labels {
                    choices.push(spec.to_string());
                }
            }
        }

        for (text, key) in wanted.iter().zip(&wanted_keys) {
            if !found.contains(key) {
                let mut listed = HashSet::new();
                let choices = choices.iter().filter(|&choice| listed.insert(choice));
                return Err(unknown("label", text, choices.map(String::as_str)));
            }
        }
        Ok(Self::Only { names, specs })
    }

    pub fn has_name(&self, name: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Only { names, .. } => names.contains(name),
        }
    }

    pub fn has_spec(&self, spec: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Only { specs, .. } => specs.contains(spec),
        }
    }
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}
