//! Cutting a formula into the pieces of a [`LongFormula`], each as large as 32 bits allow.

use std::cmp::Ordering;

use num_rational::BigRational;

use super::fraction::Fraction;
use super::graph::Graph;
use super::sum::Sum;
use crate::formula::features::Feature;
use crate::formula::long::{Constant, DIVISOR_BITS, LongFormula, LongStep, Piece, Signs};
use crate::formula::operators::{Function, Operator};
use crate::formula::program::Width;
use crate::formula::tree::Formula;

/// A piece holds the sum of a number below this for every hole.
const BASE: i64 = 1 << 16;

pub struct Cutter<'g, 'a> {
    graph: &'g mut Graph<'a>,
    /// The numerators and denominators of the pieces.
    pub outputs: Vec<Sum>,
}

/// A part of a formula.
enum Part {
    Short(Fraction),
    Long(Vec<LongStep>),
}

impl<'g, 'a> Cutter<'g, 'a> {
    pub fn new(graph: &'g mut Graph<'a>) -> Self {
        let outputs = Vec::new();
        Self { graph, outputs }
    }

    pub fn cut(&mut self, formula: &Formula) -> LongFormula {
        let part = self.part(formula);
        LongFormula::new(self.steps(part))
    }

    fn part(&mut self, formula: &Formula) -> Part {
        match formula {
            Formula::Number(number) => Part::Short(Fraction::number(*number)),
            Formula::Feature { feature, .. } => self.feature(feature),
            Formula::Negated(inner) => self.part(inner).negated(),
            Formula::Terms { first, rest } => {
                let mut so_far = self.part(first);
                for (operator, term) in rest {
                    let term = self.part(term);
                    so_far = self.join(so_far, *operator, term);
                }
                so_far
            }
            Formula::Call {
                function,
                arguments,
            } => {
                let arguments = arguments.iter().map(|one| self.part(one)).collect();
                self.call(*function, arguments)
            }
        }
    }

    /// Only `spread` can be too long for a piece, on a wide and lopsided board. It is then cut into digits.
    fn feature(&mut self, feature: &Feature) -> Part {
        let whole = self.graph.fraction_of_feature(feature);
        match *feature {
            Feature::Sum {
                ref by_hole,
                divisor,
            } if !self.is_short(&whole) => {
                let [high, low] = [i64::div_euclid, i64::rem_euclid].map(|digit| {
                    let by_hole = by_hole.iter().map(|&own| digit(own, BASE)).collect();
                    self.feature(&Feature::Sum { by_hole, divisor })
                });
                let base = Part::Short(Fraction::number(BASE as f64));
                let high = self.join(high, Operator::Multiply, base);
                self.join(high, Operator::Add, low)
            }
            _ => Part::Short(whole),
        }
    }

    fn is_short(&self, fraction: &Fraction) -> bool {
        let bits = |sum: &Sum| self.graph.peak(&sum.factored().1).bits();
        bits(&fraction.above) <= Width::I32.bits() && bits(&fraction.below) <= DIVISOR_BITS
    }

    fn if_short(&self, fraction: Option<Fraction>) -> Option<Part> {
        fraction.filter(|own| self.is_short(own)).map(Part::Short)
    }

    fn join(&mut self, left: Part, operator: Operator, right: Part) -> Part {
        use LongStep::{Add, HasSign, Invert, Max, Multiply};
        if let (Part::Short(left), Part::Short(right)) = (&left, &right) {
            let joined = self.graph.join(left.clone(), operator, right.clone());
            if let Some(part) = self.if_short(joined) {
                return part;
            }
        }
        if matches!(operator, Operator::Add | Operator::Subtract) && right.is_zero() {
            return left;
        }
        let by_lead = |holds| vec![Add, HasSign(Signs::of(holds))];
        let (operands, last) = match operator {
            Operator::Add => ([left, right], vec![Add]),
            Operator::Subtract => ([left, right.negated()], vec![Add]),
            Operator::Multiply => ([left, right], vec![Multiply]),
            Operator::Divide => ([left, right], vec![Invert, Multiply]),
            Operator::Less => ([left, right.negated()], by_lead(Ordering::is_lt)),
            Operator::AtMost => ([left, right.negated()], by_lead(Ordering::is_le)),
            Operator::Equal => ([left, right.negated()], by_lead(Ordering::is_eq)),
            Operator::Unequal => ([left, right.negated()], by_lead(Ordering::is_ne)),
            Operator::AtLeast => ([left, right.negated()], by_lead(Ordering::is_ge)),
            Operator::Greater => ([left, right.negated()], by_lead(Ordering::is_gt)),
            Operator::And => ([left, right].map(|own| self.truth(own)), vec![Multiply]),
            Operator::Or => ([left, right].map(|own| self.truth(own)), vec![Max]),
        };
        self.then(operands.into(), last)
    }

    fn truth(&mut self, part: Part) -> Part {
        let test = LongStep::HasSign(Signs::of(Ordering::is_ne));
        self.then(vec![part], vec![test])
    }

    fn call(&mut self, function: Function, arguments: Vec<Part>) -> Part {
        use LongStep::{Abs, Choose, HasSign, Max, Min};
        let fraction = |part: &Part| match part {
            Part::Short(fraction) => Some(fraction.clone()),
            Part::Long(_) => None,
        };
        let fractions: Option<_> = arguments.iter().map(fraction).collect();
        let result = fractions.and_then(|all| self.graph.call(function, all));
        if let Some(part) = self.if_short(result) {
            return part;
        }
        match function {
            Function::Not => self.then(arguments, vec![HasSign(Signs::of(Ordering::is_eq))]),
            Function::If => self.then(arguments, vec![Choose]),
            Function::Abs => self.then(arguments, vec![Abs]),
            Function::Min | Function::Max => {
                let step = || if function == Function::Min { Min } else { Max };
                let join = |one, other| self.then(vec![one, other], vec![step()]);
                let joined = arguments.into_iter().reduce(join);
                joined.expect("the parser has counted the arguments")
            }
        }
    }

    /// The steps of the `operands`, and then the `last`.
    fn then(&mut self, operands: Vec<Part>, last: Vec<LongStep>) -> Part {
        let mut steps = Vec::new();
        for operand in operands {
            steps.append(&mut self.steps(operand));
        }
        steps.extend(last);
        Part::Long(steps)
    }

    fn steps(&mut self, part: Part) -> Vec<LongStep> {
        let fraction = match part {
            Part::Short(fraction) => fraction,
            Part::Long(steps) => return steps,
        };
        let (factor, above) = fraction.above.normalised();
        let (divisor, below) = fraction.below.factored();
        let constant = BigRational::new(factor, divisor);
        vec![LongStep::Piece(Box::new(Piece {
            rough: Constant::new(&constant),
            constant,
            above: self.place_of(above),
            below: (below != Sum::number(1)).then(|| self.place_of(below)),
        }))]
    }

    fn place_of(&mut self, sum: Sum) -> usize {
        let known = self.outputs.iter().position(|own| *own == sum);
        known.unwrap_or_else(|| {
            self.outputs.push(sum);
            self.outputs.len() - 1
        })
    }
}

impl Part {
    fn is_zero(&self) -> bool {
        matches!(self, Self::Short(fraction) if fraction.above == Sum::default())
    }

    fn negated(self) -> Self {
        match self {
            Self::Short(fraction) => Self::Short(fraction.negated()),
            Self::Long(mut steps) => {
                steps.push(LongStep::Negate);
                Self::Long(steps)
            }
        }
    }
}
