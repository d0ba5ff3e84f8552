//! Parsing a formula, with one function for each level of precedence.
//!
//! ```text
//! formula    = both { "or" both }
//! both       = negation { "and" negation }
//! negation   = "not" negation | comparison
//! comparison = sum [ ( "<" | "<=" | "==" | "!=" | ">=" | ">" ) sum ]
//! sum        = product { ( "+" | "-" ) product }
//! product    = factor { ( "*" | "/" ) factor }
//! factor     = [ "+" ] ( numbers | "-" factor | "(" formula ")" | function | feature )
//! function   = NAME "(" formulas ")"
//! formulas   = formula { "," formula } [ "," ]
//! feature    = NAME [ "(" ( items | QUOTED ) ")" ]
//! ranking    = "prefer" "(" formulas ")" | formula
//! ```

use super::cursor::Cursor;
use super::items::{Item, is_built_in, parse_items};
use super::mistakes::{check_after_operand, check_operand};
use super::parser::Parser;
use super::sweep::Numbers;
use super::tree::{Expression, Operation, Role};
use super::vocabulary::{FUNCTIONS, FunctionKind, names};
use crate::bounds;
use crate::error::{Error, Result};
use crate::formula::{FEATURES, FeatureKind, Function, Operator, Shape, Takes};
use crate::input::{quote, unknown};

/// A symbol comes before any that it begins with.
const COMPARISONS: [(&str, Operator); 9] = [
    ("<=", Operator::AtMost),
    ("≤", Operator::AtMost),
    ("<", Operator::Less),
    (">=", Operator::AtLeast),
    ("≥", Operator::AtLeast),
    (">", Operator::Greater),
    ("==", Operator::Equal),
    ("!=", Operator::Unequal),
    ("≠", Operator::Unequal),
];

/// What is kept of an operand, to tell the role of a sweep beside it.
#[derive(Clone, Copy)]
struct Operand<'a> {
    text: &'a str,
    sweep: Option<usize>,
}

impl<'a> Parser<'a> {
    pub fn formula(&mut self) -> Result<Expression> {
        self.operations(Self::both, |cursor| {
            cursor.eat_keyword("or").then_some(Operator::Or)
        })
    }

    /// The formulas of a `prefer`.
    pub fn criteria(&mut self) -> Result<Vec<Expression>> {
        let start = self.cursor.place();
        let criteria = self.formulas()?;
        if criteria.len() > bounds::CRITERIA {
            let fix = format!(
                "the limit is {}; join some with `and` or `+`",
                bounds::CRITERIA
            );
            return Err(Error::input("there are too many formulas here")
                .help(fix)
                .at(self.cursor.since(start)));
        }
        Ok(criteria)
    }

    /// One formula, or those of a `prefer(…)` that stands in its place.
    pub fn ranking(&mut self) -> Result<Vec<Expression>> {
        if !self.cursor.eat_keyword("prefer") {
            return Ok(vec![self.formula()?]);
        }
        self.cursor.expect("(", "`(`")?;
        let criteria = self.criteria()?;
        self.cursor.expect(")", "an operator, `,` or `)`")?;
        Ok(criteria)
    }

    fn formulas(&mut self) -> Result<Vec<Expression>> {
        let mut formulas = vec![self.formula()?];
        while self.cursor.eat(",") && !self.cursor.rest().starts_with(')') {
            formulas.push(self.formula()?);
        }
        Ok(formulas)
    }

    fn both(&mut self) -> Result<Expression> {
        self.operations(Self::negation, |cursor| {
            cursor.eat_keyword("and").then_some(Operator::And)
        })
    }

    fn negation(&mut self) -> Result<Expression> {
        if !self.cursor.eat_keyword("not") {
            return self.comparison();
        }
        Ok(Expression::Call {
            function: Function::Not,
            arguments: vec![self.nested(Self::negation)?],
        })
    }

    fn comparison(&mut self) -> Result<Expression> {
        let start = self.cursor.place();
        let (first, left) = self.operand(Self::sum)?;
        let Some(operator) = eat_comparison(&mut self.cursor) else {
            return Ok(first);
        };
        let (operand, right) = self.operand(Self::sum)?;
        self.note_role(left, Role::Threshold, right);
        self.note_role(right, Role::Threshold, left);
        // Languages disagree on what `1 < moves < 5` means, so either reading would surprise someone.
        if eat_comparison(&mut self.cursor).is_some() {
            return Err(Error::input("comparisons cannot be chained")
                .help("join them with `and`, as in `1 < moves and moves < 5`")
                .at(self.cursor.since(start)));
        }
        Ok(Expression::Operations {
            first: Box::new(first),
            rest: vec![Operation { operator, operand }],
        })
    }

    fn sum(&mut self) -> Result<Expression> {
        self.operations(Self::product, eat_sum_operator)
    }

    fn product(&mut self) -> Result<Expression> {
        self.operations(Self::checked_factor, eat_product_operator)
    }

    fn checked_factor(&mut self) -> Result<Expression> {
        let factor = self.factor()?;
        check_after_operand(self.cursor)?;
        Ok(factor)
    }

    /// One or more operands, with operators of one precedence between them.
    fn operations(
        &mut self,
        parse_operand: fn(&mut Self) -> Result<Expression>,
        eat_operator: fn(&mut Cursor<'_>) -> Option<Operator>,
    ) -> Result<Expression> {
        let (first, mut left) = self.operand(parse_operand)?;
        let mut rest = Vec::new();
        while let Some(operator) = eat_operator(&mut self.cursor) {
            let (operand, right) = self.operand(parse_operand)?;
            match operator {
                Operator::Multiply => {
                    self.note_role(left, Role::Weight, right);
                    self.note_role(right, Role::Weight, left);
                }
                Operator::Divide => self.note_role(right, Role::Divisor, left),
                _ => {}
            }
            left = right;
            rest.push(Operation { operator, operand });
        }
        if rest.is_empty() {
            return Ok(first);
        }
        let first = Box::new(first);
        Ok(Expression::Operations { first, rest })
    }

    fn operand(
        &mut self,
        parse: fn(&mut Self) -> Result<Expression>,
    ) -> Result<(Expression, Operand<'a>)> {
        let before = self.cursor;
        let expression = parse(self)?;
        let operand = Operand {
            text: &before.rest()[..self.cursor.since(before.place()).len()],
            sweep: expression.sweep(),
        };
        Ok((expression, operand))
    }

    /// If `number` is a sweep and `term` is more than a number, the one has this `role` for the other.
    fn note_role(&mut self, number: Operand<'_>, role: fn(String) -> Role, term: Operand<'_>) {
        if let Some(index) = number.sweep
            && term.sweep.is_none()
            && term.text.contains(char::is_alphabetic)
        {
            let words: Vec<&str> = term.text.split_whitespace().collect();
            self.sweeps[index].role = Some(role(words.join(" ")));
        }
    }

    fn factor(&mut self) -> Result<Expression> {
        self.cursor.eat("+");
        if let Some(numbers) = Numbers::parse(&mut self.cursor, self.purpose)? {
            self.fixed_or_swept(numbers, None).map(Expression::Number)
        } else if self.cursor.eat_minus() {
            let inner = self.nested(Self::factor)?;
            Ok(Expression::Negated(Box::new(inner)))
        } else if self.cursor.eat("(") {
            let inner = self.nested(Self::formula)?;
            self.cursor.expect(")", "an operator or `)`")?;
            Ok(inner)
        } else {
            self.function_or_feature()
        }
    }

    fn function_or_feature(&mut self) -> Result<Expression> {
        let before = self.cursor;
        let start = before.place();
        let name = self.cursor.known_name(&names());
        if let Some(kind) = FEATURES.iter().find(|kind| Some(kind.name) == name) {
            return self.feature(kind, start);
        }
        check_operand(before)?;
        if let Some(kind) = FUNCTIONS
            .iter()
            .find(|kind| Some(kind.function.name()) == name)
        {
            return self.function(kind, start);
        }
        Err(self.unknown_feature())
    }

    fn unknown_feature(&mut self) -> Error {
        let mut ahead = self.cursor;
        let Some(word) = ahead
            .word()
            .filter(|word| word.text.starts_with(char::is_alphabetic))
        else {
            return self.cursor.expected("a number or a feature");
        };
        if is_built_in(&word.text) || self.sets.get(&word.text).is_some() {
            return Error::input(format!(
                "{} is a set of holes, not a feature",
                quote(&word.text)
            ))
            .help("put it inside count(…), into(…), out_of(…), over(…), distance(…) or towards(…)")
            .at(word.span);
        }
        // Within a formula a hyphen is minus, and no part of a name.
        let name = word.text.split('-').next().unwrap_or_default();
        let start = word.span.start;
        unknown("feature", name, names()).at(start..start + name.len())
    }

    /// Reads on from just after a function's name, which begins at `start`.
    fn function(&mut self, kind: &FunctionKind, start: usize) -> Result<Expression> {
        let function = kind.function;
        let mut arguments = Vec::new();
        if self.cursor.eat("(") && !self.cursor.eat(")") {
            arguments = self.nested(Self::formulas)?;
            self.cursor.expect(")", "an operator, `,` or `)`")?;
        }
        if !kind.arguments.contains(&arguments.len()) {
            let fault = match arguments.len() {
                0 => "needs its arguments, in brackets",
                count if count < *kind.arguments.start() => "has too few arguments",
                _ => "has too many arguments",
            };
            let mut error = Error::input(format!("`{}` {fault}", function.name())).help(format!(
                "write it as {}, which is {}",
                kind.usage, kind.about
            ));
            if matches!(function, Function::Min | Function::Max) {
                error =
                    error.or("to prefer the most moves write `moves`, and for the fewest `-moves`");
            }
            return Err(error.at(self.cursor.since(start)));
        }
        Ok(Expression::Call {
            function,
            arguments,
        })
    }

    /// Reads on from just after a feature's name, which begins at `start`.
    fn feature(&mut self, kind: &'static FeatureKind, start: usize) -> Result<Expression> {
        if kind.takes == Takes::Drawing {
            let (holes, shape) = (Vec::new(), self.shape(start)?);
            return Ok(Expression::Feature { kind, holes, shape });
        }
        let holes = self.holes()?;
        let span = self.cursor.since(start);
        if kind.takes == Takes::Holes && holes.is_empty() {
            return Err(Error::input(format!("`{}` needs holes", kind.name))
                .help(format!(
                    "write it as {0}(1, 2, 3) or {0}(corners)",
                    kind.name
                ))
                .at(span));
        }
        if kind.takes == Takes::Nothing && !holes.is_empty() {
            return Err(Error::input(format!("`{}` takes no holes", kind.name))
                .help(format!(
                    "write it as {}, or use count(…) for the pegs in some holes",
                    kind.name
                ))
                .at(span));
        }
        let shape = Shape::default();
        Ok(Expression::Feature { kind, holes, shape })
    }

    /// The drawing in the brackets after `shape`, which begins at `start`.
    fn shape(&mut self, start: usize) -> Result<Shape> {
        if !(self.cursor.eat("(") && self.cursor.rest().starts_with(['"', '\''])) {
            return Err(Error::input("`shape` needs a drawing, in straight quotes")
                .help("write it as shape(\"o.o\")")
                .at(self.cursor.since(start)));
        }
        let drawing_start = self.cursor.place();
        let drawing = self.cursor.quoted()?;
        let span = self.cursor.since(drawing_start);
        let shape = Shape::parse(&drawing).map_err(|error| error.at(span))?;
        self.cursor.expect(")", "`)`")?;
        Ok(shape)
    }

    /// The holes in the brackets after a feature, if there are any.
    fn holes(&mut self) -> Result<Vec<Item>> {
        if !self.cursor.eat("(") {
            return Ok(Vec::new());
        }
        let items = parse_items(&mut self.cursor)?;
        self.cursor.expect(")", "a hole, a set or `)`")?;
        Ok(items)
    }
}

fn eat_sum_operator(cursor: &mut Cursor<'_>) -> Option<Operator> {
    if cursor.eat("+") {
        Some(Operator::Add)
    } else if cursor.eat_minus() {
        Some(Operator::Subtract)
    } else {
        None
    }
}

fn eat_product_operator(cursor: &mut Cursor<'_>) -> Option<Operator> {
    if cursor.eat("*") || cursor.eat("×") {
        Some(Operator::Multiply)
    } else if cursor.eat("/") {
        Some(Operator::Divide)
    } else {
        None
    }
}

fn eat_comparison(cursor: &mut Cursor<'_>) -> Option<Operator> {
    let found = COMPARISONS.iter().find(|(symbol, _)| cursor.eat(symbol));
    found.map(|&(_, operator)| operator)
}
