//! From a template to a policy for one problem, with its `spec`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::syntax::{Argument, Call, Expression, Number, Template};
use crate::bounds;
use crate::error::{Error, Result};
use crate::external::External;
use crate::game::{Position, Problem};
use crate::input::{self, quote};
use crate::learn::Model;
use crate::policy::{Feature, Formula, Purges, Shared};

/// A policy that is ready to be prepared and played.
#[derive(Clone)]
pub struct Compiled {
    pub policy: Shared,
    /// The policy with every argument named.
    pub spec: String,
    pub runs_program: bool,
}

/// Where policies find their files, and which they have used.
#[derive(Default)]
pub struct Sources {
    /// The folder that paths are relative to.
    pub base: PathBuf,
    /// Models that are to be read from another path than a policy gives.
    pub moved: HashMap<String, PathBuf>,
    /// The folder that programs run in, if it is not `base`.
    pub workdir: Option<PathBuf>,
    /// The bytes of each model, under the path that a policy gives.
    pub models: BTreeMap<String, Vec<u8>>,
    /// A digest of each file that a program's command names.
    pub scripts: BTreeMap<String, String>,
}

impl Sources {
    pub fn workdir(&self) -> &Path {
        self.workdir.as_deref().unwrap_or(&self.base)
    }
}

/// Compiles policies for one problem. Equal parts are built once and shared, which is also how the
/// exact engine knows that two rows play alike.
pub struct Compiler<'a> {
    pub(super) problem: &'a Problem,
    sources: &'a mut Sources,
    policies: HashMap<String, Compiled>,
    features: HashMap<(&'static str, Position), Feature>,
    purges: HashMap<usize, Arc<Purges>>,
}

enum Value {
    Policy(Compiled),
    Formula(Formula),
    Number(f64),
    Text(String),
}

/// A policy's arguments, of the types that its row of the catalog states.
pub struct Arguments(Vec<Value>);

impl<'a> Compiler<'a> {
    pub fn new(problem: &'a Problem, sources: &'a mut Sources) -> Self {
        Self { problem, sources, policies: HashMap::new(), features: HashMap::new(), purges: HashMap::new() }
    }

    /// `choice` has a value for each of the template's sweeps.
    pub fn compile(&mut self, template: &Template, choice: &[f64]) -> Result<Compiled> {
        self.call(&template.root, choice)
    }

    fn call(&mut self, call: &Call, choice: &[f64]) -> Result<Compiled> {
        let value = |argument: &Argument| match argument {
            Argument::Policy(inner) => self.call(inner, choice).map(Value::Policy),
            Argument::Formula(expression) => self.formula(expression, choice).map(Value::Formula),
            Argument::Number(number) => Ok(Value::Number(number.under(choice))),
            Argument::Text(text) => Ok(Value::Text(text.clone())),
        };
        let values: Vec<Value> = call.arguments.iter().map(value).collect::<Result<_>>()?;
        let named = call
            .kind
            .parameters
            .iter()
            .zip(&values)
            .map(|(parameter, value)| format!("{} = {}", parameter.name, value.spec()));
        let spec = call.kind.call(named.collect());
        if let Some(known) = self.policies.get(&spec) {
            return Ok(known.clone());
        }
        let runs_program = call.runs_program();
        let policy =
            (call.kind.build)(&Arguments(values), self).map_err(|error| error.at(call.span.clone()))?;
        Ok(self.policies.entry(spec.clone()).or_insert(Compiled { policy, spec, runs_program }).clone())
    }

    fn formula(&mut self, expression: &Expression, choice: &[f64]) -> Result<Formula> {
        let board = self.problem.board();
        Ok(match expression {
            Expression::Number(number) => Formula::Number(number.under(choice)),
            Expression::Negated(inner) => self.formula(inner, choice)?.negated(),
            Expression::Run(first, rest) => {
                let first = self.formula(first, choice)?;
                rest.iter().try_fold(first, |left, (operator, term)| {
                    Ok::<_, Error>(left.then(*operator, self.formula(term, choice)?))
                })?
            }
            Expression::Feature(kind, words) => {
                let holes =
                    words.iter().map(|(word, span)| board.hole(word).map_err(|error| error.at(span.clone())));
                let holes: Position = holes.collect::<Result<_>>()?;
                let feature =
                    self.features.entry((kind.name, holes)).or_insert_with(|| (kind.build)(board, holes));
                Formula::Feature { kind, holes, feature: feature.clone() }
            }
        })
    }

    pub(super) fn purges(&mut self, longest: usize) -> Arc<Purges> {
        Arc::clone(
            self.purges
                .entry(longest)
                .or_insert_with(|| Arc::new(Purges::new(self.problem.board(), longest))),
        )
    }

    pub(super) fn model(&mut self, name: &str) -> Result<Shared> {
        let Sources { base, moved, models, .. } = &mut *self.sources;
        if !models.contains_key(name) {
            let path = moved.get(name).cloned().unwrap_or_else(|| base.join(name));
            models.insert(name.to_string(), input::read_bytes(&path, bounds::DATA_BYTES)?);
        }
        let model = Model::from_bytes(&models[name], self.problem.board());
        Ok(Arc::new(model.map_err(|error| error.context(format!("cannot play the model {}", quote(name))))?))
    }

    pub(super) fn program(&mut self, command: &str, timeout: Duration) -> Result<Shared> {
        let program = External::new(command, self.sources.workdir(), timeout)?;
        for (name, path) in program.files() {
            // A file too large to read is data, not the script.
            let bytes = input::read_bytes(&path, 64 * bounds::TEXT_BYTES).unwrap_or_default();
            self.sources.scripts.insert(name.to_string(), input::digest([&bytes[..]]));
        }
        Ok(Arc::new(program))
    }
}

impl Number {
    fn under(self, choice: &[f64]) -> f64 {
        match self {
            Self::Fixed(value) => value,
            Self::Swept(index) => choice[index],
        }
    }
}

impl Value {
    fn spec(&self) -> String {
        match self {
            Self::Policy(inner) => inner.spec.clone(),
            Self::Formula(formula) => formula.to_string(),
            Self::Number(number) => Formula::write_number(*number),
            Self::Text(text) if text.contains('"') => format!("'{text}'"),
            Self::Text(text) => format!("\"{text}\""),
        }
    }
}

impl Arguments {
    pub(super) fn policy(&self, index: usize) -> Shared {
        let Value::Policy(inner) = &self.0[index] else { unreachable!("the catalog states a policy") };
        Arc::clone(&inner.policy)
    }

    pub(super) fn formula(&self, index: usize) -> Formula {
        let Value::Formula(formula) = &self.0[index] else { unreachable!("the catalog states a formula") };
        formula.clone()
    }

    pub(super) fn text(&self, index: usize) -> &str {
        let Value::Text(text) = &self.0[index] else { unreachable!("the catalog states a text") };
        text
    }

    pub(super) fn real(&self, index: usize) -> f64 {
        let Value::Number(number) = self.0[index] else { unreachable!("the catalog states a number") };
        number
    }

    pub(super) fn whole(&self, index: usize) -> usize {
        self.real(index) as usize
    }
}
