//! Reading the notation into a tree, before any board is known.

use std::ops::Range;

use super::catalog::{POLICIES, Parameter, PolicyKind, Type};
use super::cursor::{Cursor, Token};
use super::sweep::{Values, too_many_rows};
use crate::bounds;
use crate::error::{Error, Result};
use crate::input::{fold, unknown};
use crate::policy::{FEATURES, FeatureKind, Formula, Operator};

/// A policy whose sweeps have no values yet.
pub struct Template {
    pub(super) root: Call,
    sweeps: Vec<Sweep>,
}

struct Sweep {
    column: String,
    values: Values,
}

/// A policy with an argument for each of its parameters.
pub(super) struct Call {
    pub kind: &'static PolicyKind,
    pub arguments: Vec<Argument>,
    pub span: Range<usize>,
}

pub(super) enum Argument {
    Policy(Call),
    Formula(Expression),
    Number(Number),
    Text(String),
}

#[derive(Clone, Copy)]
pub(super) enum Number {
    Fixed(f64),
    /// The index of a sweep.
    Swept(usize),
}

pub(super) enum Expression {
    Number(Number),
    Feature(&'static FeatureKind, Vec<Token>),
    Negated(Box<Expression>),
    Run(Box<Expression>, Vec<(Operator, Expression)>),
}

impl Template {
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > bounds::POLICY_BYTES {
            return Err(Error::input("this policy is too long")
                .help(format!("the limit is {} characters", bounds::POLICY_BYTES)));
        }
        let mut parser = Parser {
            cursor: Cursor::new(text),
            sweeps: Vec::new(),
            depth: 0,
        };
        let root = parser.call()?;
        if !parser.cursor.rest().is_empty() {
            return Err(parser.cursor.expected("the end of the policy"));
        }
        Ok(Self {
            root,
            sweeps: parser.sweeps,
        })
    }

    /// The CSV column of each sweep.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.sweeps.iter().map(|sweep| sweep.column.as_str())
    }

    /// Every choice of a value for each sweep. The last sweep changes fastest.
    pub fn choices(&self) -> Vec<Vec<f64>> {
        self.sweeps.iter().fold(vec![Vec::new()], |choices, sweep| {
            choices
                .iter()
                .flat_map(|choice| {
                    sweep
                        .values
                        .values
                        .iter()
                        .map(move |&value| [&choice[..], &[value]].concat())
                })
                .collect()
        })
    }

    pub fn runs_program(&self) -> bool {
        self.root.runs_program()
    }

    pub(super) fn refuse_sweeps(&self) -> Result<()> {
        self.sweeps.first().map_or(Ok(()), |sweep| {
            Err(Error::input("one policy is wanted here, not a sweep")
                .help("give a single number")
                .at(sweep.values.span.clone()))
        })
    }
}

impl Call {
    pub fn runs_program(&self) -> bool {
        self.kind.name == "external"
            || self
                .arguments
                .iter()
                .any(|argument| matches!(argument, Argument::Policy(inner) if inner.runs_program()))
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    sweeps: Vec<Sweep>,
    depth: usize,
}

impl Parser<'_> {
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= bounds::NESTING {
            let place = self.cursor.place();
            return Err(Error::input("this is nested too deeply")
                .help(format!("the limit is {} levels", bounds::NESTING))
                .at(place..place + 1));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn call(&mut self) -> Result<Call> {
        let (name, span) = self
            .cursor
            .name(&['-', '_', '–'])
            .ok_or_else(|| self.cursor.expected("the name of a policy"))?;
        let spelled = fold(&name).replace('–', "").replace("imise", "imize");
        let kind = (POLICIES.iter().find(|kind| fold(kind.name) == spelled)).ok_or_else(|| {
            unknown("policy", &name, POLICIES.iter().map(|kind| kind.name)).at(span.clone())
        })?;
        let misused = |why: String, span| {
            Error::input(why)
                .help(format!("write it as {}", kind.usage()))
                .at(span)
        };
        let mut given: Vec<Option<Argument>> = kind.parameters.iter().map(|_| None).collect();
        if self.cursor.eat("(") {
            let mut next = 0;
            while !self.cursor.eat(")") {
                let start = self.cursor.place();
                let index = self.named_parameter(kind)?.unwrap_or(next);
                match given.get(index) {
                    _ if self.cursor.rest().is_empty() => return Err(self.cursor.expected("`)`")),
                    None => {
                        return Err(misused(
                            format!("too many arguments for `{}`", kind.name),
                            start..start + 1,
                        ));
                    }
                    Some(Some(_)) => {
                        return Err(misused(
                            format!("`{}` is given twice", kind.parameters[index].name),
                            start..start + 1,
                        ));
                    }
                    Some(None) => {
                        given[index] =
                            Some(self.nested(|parser| parser.argument(&kind.parameters[index]))?)
                    }
                }
                next = given
                    .iter()
                    .position(Option::is_none)
                    .unwrap_or(given.len());
                if !self.cursor.rest().starts_with(')') {
                    self.cursor.expect(",", "`,` or `)`")?;
                }
            }
        }
        let span = self.cursor.since(span.start);
        let complete =
            |(parameter, given): (&Parameter, Option<Argument>)| match (given, parameter.default) {
                (Some(argument), _) => Ok(argument),
                (None, Some(default)) => Parser {
                    cursor: Cursor::new(default),
                    sweeps: Vec::new(),
                    depth: 0,
                }
                .argument(parameter),
                (None, None) => Err(misused(
                    format!("`{}` needs its `{}`", kind.name, parameter.name),
                    span.clone(),
                )),
            };
        Ok(Call {
            kind,
            arguments: kind
                .parameters
                .iter()
                .zip(given)
                .map(complete)
                .collect::<Result<_>>()?,
            span,
        })
    }

    /// The parameter that a `name =` picks, if one comes next.
    fn named_parameter(&mut self, kind: &PolicyKind) -> Result<Option<usize>> {
        let mut ahead = self.cursor;
        let Some((name, span)) = ahead.name(&['_']).filter(|_| ahead.eat("=")) else {
            return Ok(None);
        };
        self.cursor = ahead;
        let names = kind.parameters.iter().map(|parameter| parameter.name);
        let index = names.clone().position(|known| known == fold(&name));
        index
            .map(Some)
            .ok_or_else(|| unknown(&format!("`{}` argument", kind.name), &name, names).at(span))
    }

    fn argument(&mut self, parameter: &Parameter) -> Result<Argument> {
        let (low, high, is_whole) = match parameter.kind {
            Type::Policy => return self.call().map(Argument::Policy),
            Type::Formula => return self.sum().map(Argument::Formula),
            Type::Text => return self.cursor.quoted().map(Argument::Text),
            Type::Whole(low, high) => (low as f64, high as f64, true),
            Type::Real(low, high) => (low, high, false),
        };
        let name = parameter.name;
        let values = Values::parse(&mut self.cursor)?
            .ok_or_else(|| self.cursor.expected(&format!("a number for `{name}`")))?;
        if let Some(&wrong) = values
            .values
            .iter()
            .find(|&&value| !(low..=high).contains(&value) || is_whole && value.fract() != 0.0)
        {
            let [wrong, low, high] = [wrong, low, high].map(Formula::write_number);
            let percent = if high == "1" {
                ", such as 0.1 for 10 %"
            } else {
                ""
            };
            let whole = if is_whole { "whole " } else { "" };
            return Err(Error::input(format!("`{name}` cannot be {wrong}"))
                .help(format!(
                    "give a {whole}number from {low} to {high}{percent}"
                ))
                .at(values.span));
        }
        self.number(values, Some(name)).map(Argument::Number)
    }

    fn number(&mut self, values: Values, name: Option<&str>) -> Result<Number> {
        if !values.is_sweep {
            return Ok(Number::Fixed(values.values[0]));
        }
        if self
            .sweeps
            .iter()
            .map(|sweep| sweep.values.values.len())
            .product::<usize>()
            * values.values.len()
            > bounds::ROWS
        {
            return Err(too_many_rows().at(values.span));
        }
        let named = name
            .map(|name| format!("param_{name}"))
            .filter(|column| self.sweeps.iter().all(|sweep| sweep.column != *column));
        self.sweeps.push(Sweep {
            column: named.unwrap_or(format!("param_{}", self.sweeps.len() + 1)),
            values,
        });
        Ok(Number::Swept(self.sweeps.len() - 1))
    }

    fn sum(&mut self) -> Result<Expression> {
        self.run(Self::product, |cursor| {
            if cursor.eat("+") {
                Some(Operator::Add)
            } else {
                cursor.eat_minus().then_some(Operator::Subtract)
            }
        })
    }

    fn product(&mut self) -> Result<Expression> {
        self.run(Self::factor, |cursor| {
            if cursor.eat("*") || cursor.eat("×") {
                Some(Operator::Multiply)
            } else {
                cursor.eat("/").then_some(Operator::Divide)
            }
        })
    }

    fn run(
        &mut self,
        term: fn(&mut Self) -> Result<Expression>,
        operator: fn(&mut Cursor<'_>) -> Option<Operator>,
    ) -> Result<Expression> {
        let (first, mut rest) = (term(self)?, Vec::new());
        while let Some(operator) = operator(&mut self.cursor) {
            rest.push((operator, term(self)?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Expression::Run(Box::new(first), rest)
        })
    }

    fn factor(&mut self) -> Result<Expression> {
        self.cursor.eat("+");
        if let Some(values) = Values::parse(&mut self.cursor)? {
            self.number(values, None).map(Expression::Number)
        } else if self.cursor.eat_minus() {
            Ok(Expression::Negated(Box::new(self.nested(Self::factor)?)))
        } else if self.cursor.eat("(") {
            let inner = self.nested(Self::sum)?;
            self.cursor.expect(")", "an operator or `)`")?;
            Ok(inner)
        } else {
            self.feature()
        }
    }

    fn feature(&mut self) -> Result<Expression> {
        let (name, span) = self
            .cursor
            .name(&['_'])
            .ok_or_else(|| self.cursor.expected("a number or a feature"))?;
        let kind =
            (FEATURES.iter().find(|kind| fold(kind.name) == fold(&name))).ok_or_else(|| {
                unknown("feature", &name, FEATURES.iter().map(|kind| kind.name)).at(span.clone())
            })?;
        let mut holes = Vec::new();
        if self.cursor.eat("(") {
            while !self.cursor.eat(")") {
                holes.push(self.cursor.word().ok_or_else(|| {
                    self.cursor
                        .expected("a hole, which cannot be swept, or `)`")
                })?);
                self.cursor.eat(",");
            }
        }
        if holes.is_empty() == kind.takes_holes {
            let (why, holes) = if kind.takes_holes {
                ("needs", "(1, 2, 3)")
            } else {
                ("takes no", "")
            };
            return Err(Error::input(format!("`{}` {why} holes", kind.name))
                .help(format!("write it as {}{holes}", kind.name))
                .at(self.cursor.since(span.start)));
        }
        Ok(Expression::Feature(kind, holes))
    }
}
