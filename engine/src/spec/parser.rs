//! Parsing a policy and its arguments, by recursive descent.
//!
//! ```text
//! call     = NAME [ "(" [ argument { "," argument } [ "," ] ] ")" ]
//! argument = [ NAME "=" ] ( call | formula | formulas | ranking | numbers | QUOTED )
//! ```
//!
//! The catalog says which of these each argument is. The module `formula` parses formulas, and
//! `sweep` parses `numbers`.

use std::ops::{Range, RangeInclusive};

use super::catalog::{POLICIES, Parameter, PolicyKind, Type};
use super::cursor::{Cursor, Token};
use super::mistakes::USE_PREFER;
use super::sets::Sets;
use super::sweep::{Numbers, Purpose};
use super::tree::{Argument, Call, Expression, Number, Role, Sweep, Template};
use super::vocabulary::begins_formula;
use crate::bounds;
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::input::{fold, quote, unknown};

impl Template {
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_beside(text, &Sets::default())
    }

    /// The `sets` only make for better errors. It is the compiler that looks their holes up.
    pub fn parse_beside(text: &str, sets: &Sets) -> Result<Self> {
        Self::parse_for(text, sets, Purpose::Rows)
    }

    /// A template whose choices will be searched, and so may be too many to list.
    pub fn parse_to_tune(text: &str, sets: &Sets) -> Result<Self> {
        Self::parse_for(text, sets, Purpose::Search)
    }

    fn parse_for(text: &str, sets: &Sets, purpose: Purpose) -> Result<Self> {
        if text.len() > bounds::POLICY_BYTES {
            let fix = format!("the limit is {} characters", bounds::POLICY_BYTES);
            return Err(Error::input("this policy is too long").help(fix));
        }
        let mut parser = Parser::new(text, sets);
        parser.purpose = purpose;
        let root = parser.call()?;
        if !parser.cursor.is_at_end() {
            let error = parser.cursor.expected("the end of the policy");
            let is_second_thought = chooses_the_best(root.kind) && !parser.cursor.eat(")");
            return Err(if is_second_thought {
                error.help(USE_PREFER)
            } else {
                error
            });
        }
        Ok(Self {
            root,
            sweeps: parser.sweeps,
        })
    }
}

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub sets: &'a Sets,
    pub purpose: Purpose,
    /// Those met so far.
    pub sweeps: Vec<Sweep>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, sets: &'a Sets) -> Self {
        Self {
            cursor: Cursor::new(text),
            sets,
            purpose: Purpose::Rows,
            sweeps: Vec::new(),
            depth: 0,
        }
    }

    /// Runs `parse` one level down. All recursion goes through here, so no text overflows the stack.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= bounds::NESTING {
            return Err(Error::input("this is nested too deeply")
                .help(format!("the limit is {} levels", bounds::NESTING))
                .at(self.cursor.next_span()));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn call(&mut self) -> Result<Call> {
        let start = self.cursor.place();
        let kind = self.policy_name()?;
        let given = self.given_arguments(kind)?;
        let span = self.cursor.since(start);

        let mut arguments = Vec::new();
        for (parameter, argument) in kind.parameters.iter().zip(given) {
            if let Some(argument) = argument {
                arguments.push(argument);
            } else if let Some(default) = parameter.default {
                arguments.push(Parser::new(default, self.sets).argument(parameter)?);
            } else {
                let message = match parameter.kind {
                    Type::Formulas => format!("`{}` needs a formula", kind.name),
                    _ => format!("`{}` needs its `{}`", kind.name, parameter.name),
                };
                return Err(wrong_usage(kind, message, span));
            }
        }
        Ok(Call {
            kind,
            arguments,
            span,
        })
    }

    fn policy_name(&mut self) -> Result<&'static PolicyKind> {
        let before = self.cursor;
        let found = match self.cursor.name(&['-', '_', '–']) {
            Some(name) => find_policy(&name),
            None => Err(self.cursor.expected("the name of a policy")),
        };
        found.map_err(|error| self.refuse_bare_formula(before).unwrap_or(error))
    }

    /// The error for a formula that stands at `cursor` in place of a policy, if one does.
    fn refuse_bare_formula(&mut self, cursor: Cursor<'a>) -> Option<Error> {
        self.cursor = cursor;
        if matches!(self.formula().ok()?, Expression::Number(_)) {
            return None;
        }
        let span = self.cursor.since(cursor.place());
        let formula = quote(&cursor.rest()[..span.len()]);
        let error = Error::input(format!("{formula} is a formula, but a policy belongs here"))
            .help("put it inside `maximize(…)`, `minimize(…)` or `prefer(…)`");
        Some(error.at(span))
    }

    /// What the brackets, if there are any, give for each parameter.
    fn given_arguments(&mut self, kind: &PolicyKind) -> Result<Vec<Option<Argument>>> {
        let mut given: Vec<Option<Argument>> = kind.parameters.iter().map(|_| None).collect();
        if !self.cursor.eat("(") {
            return Ok(given);
        }
        while !self.cursor.eat(")") {
            let span = self.cursor.next_span();
            let first_missing = given.iter().position(Option::is_none);
            let index = self.named_parameter(kind)?.or(first_missing);
            if self.cursor.is_at_end() {
                return Err(self.cursor.expected("`)`"));
            }
            let Some(index) = index else {
                let message = format!("too many arguments for `{}`", kind.name);
                if chooses_the_best(kind) {
                    return Err(Error::input(message).help(USE_PREFER).at(span));
                }
                return Err(wrong_usage(kind, message, span));
            };
            let parameter = &kind.parameters[index];
            if given[index].is_some() {
                let message = format!("`{}` is given twice", parameter.name);
                return Err(wrong_usage(kind, message, span));
            }
            given[index] = Some(self.nested(|parser| parser.argument(parameter))?);
            if !self.cursor.rest().starts_with(')') {
                self.cursor.expect(",", "`,` or `)`")?;
            }
        }
        Ok(given)
    }

    /// The index of the parameter that a `name =` picks, if one comes next.
    fn named_parameter(&mut self, kind: &PolicyKind) -> Result<Option<usize>> {
        let mut ahead = self.cursor;
        let Some(name) = ahead.name(&['_']) else {
            return Ok(None);
        };
        // What begins as a formula is a comparison, even if it has one `=` too few.
        if ahead.eat("==") || !ahead.eat("=") || begins_formula(self.cursor) {
            return Ok(None);
        }
        if let [only] = kind.parameters
            && matches!(only.kind, Type::Formulas)
        {
            let message = format!("the formulas of `{}` have no names", kind.name);
            return Err(wrong_usage(kind, message, name.span));
        }
        self.cursor = ahead;
        let names = kind.parameters.iter().map(|parameter| parameter.name);
        match names
            .clone()
            .position(|known| fold(known) == fold(&name.text))
        {
            Some(index) => Ok(Some(index)),
            None => {
                let what = format!("`{}` argument", kind.name);
                Err(unknown(&what, &name.text, names).at(name.span))
            }
        }
    }

    fn argument(&mut self, parameter: &Parameter) -> Result<Argument> {
        match parameter.kind {
            Type::Policy => self.call().map(Argument::Policy),
            Type::Formula => self.formula().map(Argument::Formula),
            Type::Formulas => self.criteria().map(Argument::Formulas),
            Type::Ranking => self.ranking().map(Argument::Formulas),
            Type::Text => self.cursor.quoted().map(Argument::Text),
            Type::Whole(low, high) => self.number_argument(parameter, low as f64..=high as f64),
            Type::Real(low, high) => self.number_argument(parameter, low..=high),
        }
    }

    fn number_argument(
        &mut self,
        parameter: &Parameter,
        allowed: RangeInclusive<f64>,
    ) -> Result<Argument> {
        let name = parameter.name;
        let Some(numbers) = Numbers::parse(&mut self.cursor, self.purpose)? else {
            return Err(self.cursor.expected(&format!("a number for `{name}`")));
        };
        let must_be_whole = matches!(parameter.kind, Type::Whole(..));
        for &value in &numbers.values {
            if !allowed.contains(&value) || (must_be_whole && value.fract() != 0.0) {
                let message = format!("`{name}` cannot be {}", Formula::write_number(value));
                let fix = ask_for_number(&allowed, must_be_whole);
                return Err(Error::input(message).help(fix).at(numbers.span));
            }
        }
        self.fixed_or_swept(numbers, Some(name))
            .map(Argument::Number)
    }

    /// One number as it is, or else a new sweep. `name` is its parameter's, outside a formula.
    pub fn fixed_or_swept(&mut self, numbers: Numbers, name: Option<&str>) -> Result<Number> {
        if !numbers.is_sweep {
            return Ok(Number::Fixed(numbers.values[0]));
        }
        let counts = self.sweeps.iter().map(|sweep| sweep.values.len());
        let values = counts.clone().sum::<usize>() + numbers.values.len();
        if values > bounds::ALL_TUNED_VALUES {
            let fix = format!(
                "all the sweeps together have at most {} values",
                bounds::ALL_TUNED_VALUES
            );
            return Err(Error::input("there are too many values to search")
                .help(fix)
                .at(numbers.span));
        }
        let rows = counts.fold(numbers.values.len(), usize::saturating_mul);
        if self.purpose == Purpose::Rows && rows > bounds::ROWS {
            return Err(self.purpose.too_many_values().at(numbers.span));
        }
        self.sweeps.push(Sweep {
            column: self.next_column(name),
            values: numbers.values,
            span: numbers.span,
            role: name.map(|name| Role::Argument(name.to_string())),
        });
        Ok(Number::Swept(self.sweeps.len() - 1))
    }

    /// A column by the parameter's name, or by number if there is no name or it is taken.
    fn next_column(&self, name: Option<&str>) -> String {
        if let Some(name) = name {
            let column = format!("param_{name}");
            if self.sweeps.iter().all(|sweep| sweep.column != column) {
                return column;
            }
        }
        format!("param_{}", self.sweeps.len() + 1)
    }
}

fn find_policy(name: &Token) -> Result<&'static PolicyKind> {
    // Word processors turn hyphens into dashes, and British writers maximise.
    let spelling = fold(&name.text).replace('–', "").replace("imise", "imize");
    let found = POLICIES.iter().find(|kind| fold(kind.name) == spelling);
    found.ok_or_else(|| {
        let names = POLICIES.iter().map(|kind| kind.name);
        let error = unknown("policy", &name.text, names).at(name.span.clone());
        match spelling.as_str() {
            "max" | "most" | "highest" => error.help("write `maximize(…)`"),
            "min" | "least" | "fewest" | "lowest" => error.help("write `minimize(…)`"),
            "avoid" | "never" => {
                error.help("write `prefer(not …)`, as in `prefer(not into(corners))`")
            }
            "greedy" => error.help("the rule that keeps the most moves is `max-next-moves`"),
            "if" => error.help(
                "`if` chooses between formulas, as in `maximize(if(pegs > 8, moves, pairs))`, \
                 and `switch` between policies",
            ),
            _ => error,
        }
    })
}

/// Whether it takes formulas and nothing else, as `maximize` does.
fn chooses_the_best(kind: &PolicyKind) -> bool {
    matches!(kind.parameters, [only] if matches!(only.kind, Type::Formula | Type::Formulas))
}

fn wrong_usage(kind: &PolicyKind, message: String, span: Range<usize>) -> Error {
    Error::input(message)
        .help(format!("write it as {}", kind.usage()))
        .at(span)
}

fn ask_for_number(allowed: &RangeInclusive<f64>, must_be_whole: bool) -> String {
    let noun = if must_be_whole {
        "whole number"
    } else {
        "number"
    };
    let low = Formula::write_number(*allowed.start());
    let high = Formula::write_number(*allowed.end());
    let mut request = format!("give a {noun} from {low} to {high}");
    if *allowed.end() == 1.0 {
        request.push_str(", such as 0.1 for 10 %");
    }
    request
}
