//! From a template to a policy for one problem, with its `spec`.

use std::collections::HashMap;
use std::sync::Arc;

use super::arguments::{Arguments, Compiled, Value};
use super::context::{Context, Sources};
use super::guard::Guard;
use super::holes::HoleSet;
use super::items::{BuiltIn, Item};
use super::sets::Sets;
use super::stand_in::StandIn;
use super::tree::{Argument, Call, Expression, Template};
use crate::error::Result;
use crate::formula::{Feature, FeatureKind, Formula, Shape, Subject, Takes};
use crate::game::Problem;
use crate::policy::{Shared, states_weights};

/// The policies that play at random if their first argument is the same for every move.
const WEIGHING: [&str; 4] = ["maximize", "minimize", "prefer", "softmax"];

/// Compiles policies for one problem. Equal parts are built once and shared, which is also how the
/// exact engine knows that two rows play alike.
pub struct Compiler<'a> {
    context: Context<'a>,
    /// By `spec`.
    policies: HashMap<String, Compiled>,
    features: HashMap<FeatureKey, Feature>,
    /// Every row of a sweep asks for the same ones.
    hole_sets: HashMap<Vec<Item>, HoleSet>,
    is_for_symmetries: bool,
    is_tidying: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct FeatureKey {
    name: &'static str,
    subject: Subject,
}

impl<'a> Compiler<'a> {
    pub fn new(problem: &'a Problem, sources: &'a mut Sources) -> Self {
        Self {
            context: Context::new(problem, sources),
            policies: HashMap::new(),
            features: HashMap::new(),
            hole_sets: HashMap::new(),
            is_for_symmetries: false,
            is_tidying: false,
        }
    }

    /// The same, but it leaves out of each policy what changes no move, such as `0 * pairs`.
    pub(crate) fn tidying(self) -> Self {
        Self {
            is_tidying: true,
            ..self
        }
    }

    /// Its policies are not to be played. One has a symmetry if, made afresh for the image of any
    /// problem on this board, it would play the images of its games.
    pub fn for_symmetries(problem: &'a Problem, sources: &'a mut Sources) -> Self {
        Self {
            is_for_symmetries: true,
            ..Self::new(problem, sources)
        }
    }

    pub fn sets(&self) -> &Sets {
        self.context.sets()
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
        if self.is_tidying {
            values.iter_mut().for_each(Value::tidy);
            if WEIGHING.contains(&call.kind.name) && values[0].is_constant() {
                return self.compile(&Template::parse("random")?, &[]);
            }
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
        let problem = self.context.problem;
        let features = call.features().into_iter();
        let sets = Vec::from_iter(features.map(|(_, items)| &self.hole_sets[items]));
        let names = |built_in| sets.iter().any(|set| set.names(&built_in));
        let (names_start, names_goal) = (names(BuiltIn::Start), names(BuiltIn::Goal));
        if self.is_for_symmetries && (names_start || names_goal) {
            return Ok(Arc::new(StandIn {
                fixed_sets: sets.iter().map(|set| set.fixed_holes(problem)).collect(),
                states_weights: states_weights(&*policy),
            }));
        }
        Ok(Arc::new(Guard {
            policy,
            made_for: problem.clone(),
            names_start,
            names_goal,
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
            Expression::Feature { kind, holes, shape } => self.feature(kind, holes, shape),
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

    fn feature(
        &mut self,
        kind: &'static FeatureKind,
        items: &[Item],
        shape: &Shape,
    ) -> Result<Formula> {
        let board = self.context.problem.board();
        kind.check(board)?;
        if !self.hole_sets.contains_key(items) {
            let set = HoleSet::new(board, self.context.sets(), items)?;
            self.hole_sets.insert(items.to_vec(), set);
        }
        let set = &self.hole_sets[items];
        let (subject, written) = match kind.takes {
            Takes::Drawing => (
                Subject::of_shape(shape.clone()),
                format!("\"{}\"", shape.text()),
            ),
            Takes::Holes | Takes::Nothing => (
                Subject::of_holes(set.holes(self.context.problem)),
                set.to_string(),
            ),
        };
        let name = kind.name;
        let entry = self.features.entry(FeatureKey { name, subject });
        let feature = entry.or_insert_with_key(|key| (kind.build)(board, &key.subject));
        Ok(Formula::Feature {
            kind,
            subject: written,
            feature: feature.clone(),
        })
    }
}
