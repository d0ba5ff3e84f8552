//! From a template to a policy for one problem, with its `spec`.

use std::collections::HashMap;
use std::sync::Arc;

use super::arguments::{Arguments, Compiled, Value};
use super::context::{Context, Sources};
use super::for_board::ForBoard;
use super::holes::HoleSet;
use super::items::Item;
use super::tree::{Argument, Call, Expression, Template};
use crate::error::Result;
use crate::formula::{Feature, FeatureKind, Formula};
use crate::game::{Position, Problem};
use crate::policy::Shared;

/// Compiles policies for one problem. Equal parts are built once and shared, which is also how the
/// exact engine knows that two rows play alike.
pub struct Compiler<'a> {
    context: Context<'a>,
    /// By `spec`.
    policies: HashMap<String, Compiled>,
    features: HashMap<FeatureKey, Feature>,
    /// Every row of a sweep asks for the same ones.
    hole_sets: HashMap<Vec<Item>, HoleSet>,
}

#[derive(PartialEq, Eq, Hash)]
struct FeatureKey {
    name: &'static str,
    holes: Position,
}

impl<'a> Compiler<'a> {
    pub fn new(problem: &'a Problem, sources: &'a mut Sources) -> Self {
        Self {
            context: Context::new(problem, sources),
            policies: HashMap::new(),
            features: HashMap::new(),
            hole_sets: HashMap::new(),
        }
    }

    /// `choice` has a value for each of the template's sweeps.
    pub fn compile(&mut self, template: &Template, choice: &[f64]) -> Result<Compiled> {
        self.call(&template.root, choice)
    }

    fn call(&mut self, call: &Call, choice: &[f64]) -> Result<Compiled> {
        let mut values = Vec::new();
        for argument in &call.arguments {
            values.push(self.argument(argument, choice)?);
        }
        let spec = call.kind.spec(&values);
        if let Some(known) = self.policies.get(&spec) {
            return Ok(known.clone());
        }
        let compiled = Compiled {
            policy: self.build(call, &Arguments::new(values), &spec)?,
            spec: spec.clone(),
            runs_program: call.runs_program(),
        };
        self.policies.insert(spec, compiled.clone());
        Ok(compiled)
    }

    fn build(&mut self, call: &Call, arguments: &Arguments, spec: &str) -> Result<Shared> {
        let built = (call.kind.build)(arguments, &mut self.context);
        let policy = built.map_err(|error| error.at(call.span.clone()))?;
        if !call.depends_on_board() {
            return Ok(policy);
        }
        Ok(Arc::new(ForBoard {
            policy,
            board: self.context.problem.board().clone(),
            spec: spec.to_string(),
        }))
    }

    fn argument(&mut self, argument: &Argument, choice: &[f64]) -> Result<Value> {
        match argument {
            Argument::Policy(inner) => self.call(inner, choice).map(Value::Policy),
            Argument::Formula(expression) => self.formula(expression, choice).map(Value::Formula),
            Argument::Formulas(all) => self.formulas(all, choice).map(Value::Formulas),
            Argument::Number(number) => Ok(Value::Number(number.value(choice))),
            Argument::Text(text) => Ok(Value::Text(text.clone())),
        }
    }

    fn formula(&mut self, expression: &Expression, choice: &[f64]) -> Result<Formula> {
        match expression {
            Expression::Number(number) => Ok(Formula::Number(number.value(choice))),
            Expression::Feature { kind, holes } => self.feature(kind, holes),
            Expression::Negated(inner) => Ok(self.formula(inner, choice)?.negated()),
            Expression::Operations { first, rest } => {
                let mut formula = self.formula(first, choice)?;
                for operation in rest {
                    let operand = self.formula(&operation.operand, choice)?;
                    formula = formula.then(operation.operator, operand);
                }
                Ok(formula)
            }
            Expression::Call {
                function,
                arguments,
            } => Ok(Formula::Call {
                function: *function,
                arguments: self.formulas(arguments, choice)?,
            }),
        }
    }

    fn formulas(&mut self, all: &[Expression], choice: &[f64]) -> Result<Vec<Formula>> {
        all.iter().map(|one| self.formula(one, choice)).collect()
    }

    fn feature(&mut self, kind: &'static FeatureKind, items: &[Item]) -> Result<Formula> {
        let board = self.context.problem.board();
        kind.check(board)?;
        if !self.hole_sets.contains_key(items) {
            let set = HoleSet::new(board, self.context.sets(), items)?;
            self.hole_sets.insert(items.to_vec(), set);
        }
        let set = &self.hole_sets[items];
        let holes = set.holes(board);
        let key = FeatureKey {
            name: kind.name,
            holes,
        };
        let entry = self.features.entry(key);
        let feature = entry.or_insert_with(|| (kind.build)(board, holes)).clone();
        Ok(Formula::Feature {
            kind,
            holes: set.to_string(),
            feature,
        })
    }
}
