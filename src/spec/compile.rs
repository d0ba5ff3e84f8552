//! From a template to a policy for one problem, with its `spec`.

use std::collections::HashMap;

use super::arguments::{Arguments, Compiled, Value};
use super::supplies::{Sources, Supplies};
use super::syntax::{Argument, Call, Expression, Number, Template};
use crate::error::{Error, Result};
use crate::game::{Position, Problem};
use crate::policy::{Feature, Formula};

/// Compiles policies for one problem. Equal parts are built once and shared, which is also how the
/// exact engine knows that two rows play alike.
pub struct Compiler<'a> {
    supplies: Supplies<'a>,
    policies: HashMap<String, Compiled>,
    features: HashMap<(&'static str, Position), Feature>,
}

impl<'a> Compiler<'a> {
    pub fn new(problem: &'a Problem, sources: &'a mut Sources) -> Self {
        Self {
            supplies: Supplies::new(problem, sources),
            policies: HashMap::new(),
            features: HashMap::new(),
        }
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
        let policy = (call.kind.build)(&Arguments(values), &mut self.supplies)
            .map_err(|error| error.at(call.span.clone()))?;
        Ok(self
            .policies
            .entry(spec.clone())
            .or_insert(Compiled {
                policy,
                spec,
                runs_program,
            })
            .clone())
    }

    fn formula(&mut self, expression: &Expression, choice: &[f64]) -> Result<Formula> {
        let board = self.supplies.problem.board();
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
                let holes = words
                    .iter()
                    .map(|(word, span)| board.hole(word).map_err(|error| error.at(span.clone())));
                let holes: Position = holes.collect::<Result<_>>()?;
                let feature = self
                    .features
                    .entry((kind.name, holes))
                    .or_insert_with(|| (kind.build)(board, holes));
                Formula::Feature {
                    kind,
                    holes,
                    feature: feature.clone(),
                }
            }
        })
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
