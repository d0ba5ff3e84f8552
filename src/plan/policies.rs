//! The policies of an experiment: reading each, and naming the variants that its sweeps give.

use std::collections::HashSet;
use std::sync::Arc;

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::exact::Handicap;
use peglab_engine::input::{self, Given, quote};
use peglab_engine::policy::Policy;
use peglab_engine::spec::{Compiled, Compiler, Sets, Template};

use super::design::{Design, ListedPolicy};
use crate::render::charts::naming::{Roles, short_names};
use crate::settings::{Handicaps, check_rows};
use crate::table::Variant;

/// A listed policy whose text has been read.
pub struct ParsedPolicy {
    pub label: String,
    pub text: Given,
    form: Form,
}

enum Form {
    Notation(Template),
    Own(Arc<dyn Policy>),
}

/// A policy with a value for each sweep, made for one problem and under one handicap.
pub struct Entrant {
    pub compiled: Compiled,
    pub variant: Variant,
    /// The policy without the handicap: as it was written, or if it has sweeps with their values.
    pub rule: String,
}

/// Parses the policies, each of whose rows comes so many times.
pub fn parse_policies(design: &Design, sets: &Sets, repeats: usize) -> Result<Vec<ParsedPolicy>> {
    let mut all = Vec::new();
    let mut labels = HashSet::new();
    let mut rows = 0usize;
    for listed in &design.policies {
        let parsed = ParsedPolicy::new(listed, sets)?;
        rows = rows.saturating_add(parsed.choices().len().saturating_mul(repeats));
        check_rows(rows).map_err(|error| listed.text.blame(error))?;
        if !labels.insert(parsed.label.clone()) {
            let twice = Error::input(format!("{} is given twice", quote(&parsed.label)))
                .help("give each policy once, or under labels that differ");
            return Err(listed.label.as_ref().unwrap_or(&listed.text).blame(twice));
        }
        if parsed.runs_program() && !design.allows_external {
            return Err(listed.text.blame(external_refusal()));
        }
        all.push(parsed);
    }
    Ok(all)
}

pub fn external_refusal() -> Error {
    Error::input("this policy runs another program").help_with(
        "if you trust the file, allow that",
        Setting::on("allow_external"),
    )
}

/// The column of every sweep, once, in the order in which they first come. Those of `handicaps` are
/// last.
pub fn parameter_columns(policies: &[ParsedPolicy], handicaps: &Handicaps) -> Vec<String> {
    let mut columns = Vec::new();
    for column in policies.iter().flat_map(|parsed| parsed.columns(handicaps)) {
        if !columns.contains(&column) {
            columns.push(column);
        }
    }
    columns.extend(handicaps.columns());
    columns
}

/// What the sweeps of the policies do. One that is not in the notation has none.
pub fn sweep_roles(design: &Design) -> Roles {
    let mut roles = Roles::default();
    for listed in &design.policies {
        if let Ok(ParsedPolicy {
            label,
            form: Form::Notation(template),
            ..
        }) = ParsedPolicy::new(listed, &Sets::default())
        {
            roles.add(&label, &template);
        }
    }
    roles
}

impl ParsedPolicy {
    fn new(listed: &ListedPolicy, sets: &Sets) -> Result<Self> {
        let form = match &listed.own {
            Some(policy) => Form::Own(Arc::clone(policy)),
            None => Form::Notation(parse_template(listed, sets)?),
        };
        let label = match &listed.label {
            Some(label) => label.parse(input::label)?,
            None => {
                let words: Vec<&str> = listed.text.text().split_whitespace().collect();
                words.join(" ")
            }
        };
        Ok(Self {
            label,
            text: listed.text.clone(),
            form,
        })
    }

    /// Every choice of a value for each sweep.
    fn choices(&self) -> Vec<Vec<f64>> {
        match &self.form {
            Form::Notation(template) => template.choices(),
            Form::Own(_) => vec![Vec::new()],
        }
    }

    /// A sweep whose name the `handicaps` have taken goes by its place, as in `safest([0, 0.1])`.
    fn columns(&self, handicaps: &Handicaps) -> Vec<String> {
        let Form::Notation(template) = &self.form else {
            return Vec::new();
        };
        let taken = handicaps.columns();
        let name = |(column, place): (&str, usize)| {
            if taken.iter().any(|taken| taken == column) {
                format!("param_{place}")
            } else {
                column.to_string()
            }
        };
        template.columns().zip(1..).map(name).collect()
    }

    /// Its rows on one problem: every choice, under every one of `handicaps` in their order.
    pub fn entrants(
        &self,
        compiler: &mut Compiler<'_>,
        handicaps: &Handicaps,
    ) -> Result<Vec<Entrant>> {
        let columns = self.columns(handicaps);
        let mut roles = Roles::default();
        if let Form::Notation(template) = &self.form {
            roles.add(&self.label, template);
        }
        let mut entrants = Vec::new();
        for choice in self.choices() {
            let plain = self.compile(compiler, &choice)?;
            let rule = if choice.is_empty() {
                self.text.text()
            } else {
                &plain.spec
            };
            for (handicap, compiled) in handicapped(&plain, handicaps) {
                let mut parameters: Vec<_> = columns.iter().cloned().zip(choice.clone()).collect();
                parameters.extend(handicaps.parameters(handicap));
                let mut variant = Variant {
                    label: self.label.clone(),
                    spec: compiled.spec.clone(),
                    parameters,
                    sweep_names: Vec::new(),
                };
                variant.sweep_names = short_names(&roles.names(&variant));
                entrants.push(Entrant {
                    compiled,
                    variant,
                    rule: rule.to_string(),
                });
            }
        }
        Ok(entrants)
    }

    pub fn runs_program(&self) -> bool {
        matches!(&self.form, Form::Notation(template) if template.runs_program())
    }

    fn compile(&self, compiler: &mut Compiler<'_>, choice: &[f64]) -> Result<Compiled> {
        match &self.form {
            Form::Notation(template) => self.text.parse(|_| compiler.compile(template, choice)),
            Form::Own(policy) => Ok(Compiled {
                policy: Arc::clone(policy),
                spec: self.text.text().to_string(),
                runs_program: false,
            }),
        }
    }
}

/// The policy under each of `handicaps`. What is absent is left out.
fn handicapped(plain: &Compiled, handicaps: &Handicaps) -> Vec<(Handicap, Compiled)> {
    let mut all = Vec::new();
    for slip in handicaps.slips() {
        let slipping = slip.map_or_else(|| plain.clone(), |slip| plain.with_slip(slip));
        for opening in handicaps.openings() {
            all.push(
                opening.map_or_else(|| slipping.clone(), |moves| slipping.with_opening(moves)),
            );
        }
    }
    handicaps.each().into_iter().zip(all).collect()
}

/// Reads a policy's notation. Two causes of a fault are known only here.
fn parse_template(listed: &ListedPolicy, sets: &Sets) -> Result<Template> {
    let is_stand_in = listed.text.text().split('(').next() == Some(ListedPolicy::OWN);
    let label = listed.label.as_ref().map(Given::text);
    listed
        .text
        .parse(|text| Template::parse_beside(text, sets))
        .map_err(|error| match label {
            Some(label) if listed.may_be_setting => error.help(format!(
                "if `{label}` is a setting, move it above `[policies]`"
            )),
            _ if is_stand_in => {
                error.help("it stands for a policy in a program's own code; run that program")
            }
            _ => error,
        })
}
