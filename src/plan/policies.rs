//! The policies of an experiment: reading each, and naming the variants that its sweeps give.

use std::collections::HashSet;
use std::sync::Arc;

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::input::{self, Given, quote};
use peglab_engine::policy::Policy;
use peglab_engine::spec::{Compiled, Compiler, Sets, Template};

use super::design::{Design, ListedPolicy};
use crate::render::charts::naming::Roles;
use crate::settings::check_rows;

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

/// The column of every sweep, once, in the order in which they first come.
pub fn parameter_columns(policies: &[ParsedPolicy]) -> Vec<String> {
    let mut columns = Vec::new();
    for column in policies.iter().flat_map(ParsedPolicy::columns) {
        if !columns.contains(&column) {
            columns.push(column);
        }
    }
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
    pub fn choices(&self) -> Vec<Vec<f64>> {
        match &self.form {
            Form::Notation(template) => template.choices(),
            Form::Own(_) => vec![Vec::new()],
        }
    }

    pub fn columns(&self) -> Vec<String> {
        match &self.form {
            Form::Notation(template) => template.columns().map(str::to_string).collect(),
            Form::Own(_) => Vec::new(),
        }
    }

    pub fn runs_program(&self) -> bool {
        matches!(&self.form, Form::Notation(template) if template.runs_program())
    }

    pub fn compile(&self, compiler: &mut Compiler<'_>, choice: &[f64]) -> Result<Compiled> {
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
