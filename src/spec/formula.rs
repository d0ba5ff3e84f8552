//! Parsing a formula, with one function for each level of precedence.
//!
//! ```text
//! sum     = product { ( "+" | "-" ) product }
//! product = factor { ( "*" | "/" ) factor }
//! factor  = [ "+" ] ( numbers | "-" factor | "(" sum ")" | feature )
//! feature = NAME [ "(" { HOLE [ "," ] } ")" ]
//! ```

use super::cursor::{Cursor, Token};
use super::parser::Parser;
use super::sweep::Numbers;
use super::tree::{Expression, Operation};
use crate::error::{Error, Result};
use crate::input::{fold, unknown};
use crate::policy::{FEATURES, FeatureKind, Operator};

impl Parser<'_> {
    pub fn sum(&mut self) -> Result<Expression> {
        self.operations(Self::product, eat_sum_operator)
    }

    fn product(&mut self) -> Result<Expression> {
        self.operations(Self::factor, eat_product_operator)
    }

    /// One or more operands, with operators of one precedence between them.
    fn operations(
        &mut self,
        parse_operand: fn(&mut Self) -> Result<Expression>,
        eat_operator: fn(&mut Cursor<'_>) -> Option<Operator>,
    ) -> Result<Expression> {
        let first = parse_operand(self)?;
        let mut rest = Vec::new();
        while let Some(operator) = eat_operator(&mut self.cursor) {
            let operand = parse_operand(self)?;
            rest.push(Operation { operator, operand });
        }
        if rest.is_empty() {
            return Ok(first);
        }
        let first = Box::new(first);
        Ok(Expression::Operations { first, rest })
    }

    fn factor(&mut self) -> Result<Expression> {
        self.cursor.eat("+");
        if let Some(numbers) = Numbers::parse(&mut self.cursor)? {
            self.fixed_or_swept(numbers, None).map(Expression::Number)
        } else if self.cursor.eat_minus() {
            let inner = self.nested(Self::factor)?;
            Ok(Expression::Negated(Box::new(inner)))
        } else if self.cursor.eat("(") {
            let inner = self.nested(Self::sum)?;
            self.cursor.expect(")", "an operator or `)`")?;
            Ok(inner)
        } else {
            self.feature()
        }
    }

    fn feature(&mut self) -> Result<Expression> {
        let Some(name) = self.cursor.name(&['_']) else {
            return Err(self.cursor.expected("a number or a feature"));
        };
        let kind = find_feature(&name)?;
        let holes = self.holes()?;
        let span = self.cursor.since(name.span.start);
        if kind.takes_holes && holes.is_empty() {
            return Err(Error::input(format!("`{}` needs holes", kind.name))
                .help(format!("write it as {}(1, 2, 3)", kind.name))
                .at(span));
        }
        if !kind.takes_holes && !holes.is_empty() {
            return Err(Error::input(format!("`{}` takes no holes", kind.name))
                .help(format!("write it as {}", kind.name))
                .at(span));
        }
        Ok(Expression::Feature { kind, holes })
    }

    /// The holes in the brackets after a feature, if there are any.
    fn holes(&mut self) -> Result<Vec<Token>> {
        let mut holes = Vec::new();
        if !self.cursor.eat("(") {
            return Ok(holes);
        }
        while !self.cursor.eat(")") {
            let Some(hole) = self.cursor.word() else {
                return Err(self
                    .cursor
                    .expected("a hole, which cannot be swept, or `)`"));
            };
            holes.push(hole);
            self.cursor.eat(",");
        }
        Ok(holes)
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

fn find_feature(name: &Token) -> Result<&'static FeatureKind> {
    let found = FEATURES
        .iter()
        .find(|kind| fold(kind.name) == fold(&name.text));
    found.ok_or_else(|| {
        let names = FEATURES.iter().map(|kind| kind.name);
        unknown("feature", &name.text, names).at(name.span.clone())
    })
}
