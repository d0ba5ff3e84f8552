//! How far one move's score is ahead of another's, worked out term by term.
//!
//! Under `moves + 1e10`, moves that leave 5 and 3 replies score 10000000005 and 10000000003, which
//! tie. Term by term the first leads by (5 − 3) + (1e10 − 1e10) = 2: what two moves have in common
//! cancels before it can drown the rest, however large it is.

use super::score::Score;
use super::{Candidate, Formula, Function, Operator};
use crate::game::Board;

/// Scores tie if they agree to nine digits, and the values of features span less than five. So
/// a formula whose numbers span less than this makes no false ties.
const SAFE_SPAN: f64 = 1e4;

/// Two moves on one board.
#[derive(Clone, Copy)]
pub struct Rivals<'a> {
    pub board: &'a Board,
    pub first: Candidate,
    pub second: Candidate,
}

impl Rivals<'_> {
    /// The first move's score less the second's. It is 0 if only rounding sets them apart.
    pub fn lead(self, formula: &Formula) -> f64 {
        self.contrast(formula).lead.snapped_to_zero()
    }

    /// Whether the first move is better: by its score, or if the two tie, by its lead.
    fn is_first_better(self, formula: &Formula) -> bool {
        let Contrast {
            first,
            second,
            lead,
        } = self.contrast(formula);
        if first.ties(second) {
            lead.snapped_to_zero() > 0.0
        } else {
            first.value > second.value
        }
    }

    /// Whether every term is the same for both, so that one can stand for the other.
    pub fn are_alike(self, formula: &Formula) -> bool {
        self.contrast(formula).lead.size() == 0.0
    }

    fn contrast(self, formula: &Formula) -> Contrast {
        match formula {
            Formula::Number(_) | Formula::Feature { .. } => {
                let score = |candidate| formula.score(self.board, candidate);
                Contrast::between(score(self.first), score(self.second))
            }
            Formula::Negated(inner) => self.contrast(inner).negated(),
            Formula::Terms { first, rest } => {
                let mut contrast = self.contrast(first);
                for (operator, term) in rest {
                    contrast = contrast.then(*operator, self.contrast(term));
                }
                contrast
            }
            Formula::Call {
                function,
                arguments,
            } => {
                let arguments: Vec<Contrast> =
                    arguments.iter().map(|part| self.contrast(part)).collect();
                Contrast::of_call(*function, &arguments)
            }
        }
    }
}

/// What a part of a formula comes to for each of two moves.
#[derive(Clone, Copy)]
struct Contrast {
    first: Score,
    second: Score,
    /// `first - second`, but with less rounding.
    lead: Score,
}

impl Contrast {
    /// For scores that cannot be taken apart.
    fn between(first: Score, second: Score) -> Self {
        let lead = if first.ties(second) {
            Score::from(0.0)
        } else {
            first.as_long_sum() - second.as_long_sum()
        };
        Self {
            first,
            second,
            lead,
        }
    }

    /// A function that passes on the same argument for both moves passes on its lead too.
    fn of_call(function: Function, arguments: &[Self]) -> Self {
        let first = function.apply(arguments.len(), |index| arguments[index].first);
        let second = function.apply(arguments.len(), |index| arguments[index].second);
        let head = arguments[0];
        let candidates = match function {
            Function::Not => Vec::new(),
            Function::If if head.first.is_true() => vec![arguments[1]],
            Function::If => vec![arguments[2]],
            Function::Min | Function::Max => arguments.to_vec(),
            Function::Abs => vec![head, head.negated()],
        };
        let is_result =
            |part: &Self| part.first.value == first.value && part.second.value == second.value;
        let passed_on = candidates.into_iter().find(is_result);
        passed_on.unwrap_or_else(|| Self::between(first, second))
    }

    fn negated(self) -> Self {
        Self {
            first: -self.first,
            second: -self.second,
            lead: -self.lead,
        }
    }

    fn then(self, operator: Operator, term: Self) -> Self {
        let first = operator.apply(self.first, term.first);
        let second = operator.apply(self.second, term.second);
        let lead = match operator {
            Operator::Add | Operator::Subtract => operator.apply(self.lead, term.lead),
            Operator::Multiply => self.lead * term.first + self.second * term.lead,
            Operator::Divide => (self.lead - second * term.lead) / term.first,
            _ => return Self::between(first, second),
        };
        let result = Self {
            first,
            second,
            lead,
        };
        // The rules above hold for ordinary numbers only.
        let divides_by_zero = operator == Operator::Divide && term.has_zero();
        if divides_by_zero || !(self.is_finite() && term.is_finite() && result.is_finite()) {
            return Self::between(first, second);
        }
        result
    }

    fn has_zero(self) -> bool {
        self.first.snapped_to_zero() == 0.0 || self.second.snapped_to_zero() == 0.0
    }

    fn is_finite(self) -> bool {
        self.first.value.is_finite() && self.second.value.is_finite()
    }
}

/// Whether a large term of `formula` could drown a small one, so that its ties need a second look.
pub fn may_drown(formula: &Formula) -> bool {
    let Span { largest, finest } = Span::of(formula);
    largest >= SAFE_SPAN * finest
}

/// Of the choices whose weight is not 0, leaves those that no other beats. Each of `ends` is the
/// index of a choice, and a move that it can be scored by.
///
/// Rounding may hide a lead between two moves and show it for a third. So each is set against all
/// the others, and the order of the moves, which a symmetry changes, plays no part.
pub fn break_false_ties(
    formula: &Formula,
    board: &Board,
    ends: impl IntoIterator<Item = (usize, Candidate)>,
    weights: &mut [f64],
) {
    let tied: Vec<_> = ends
        .into_iter()
        .filter(|&(choice, _)| weights[choice] > 0.0)
        .collect();
    let is_beaten = |second| {
        tied.iter().any(|&(_, first)| {
            Rivals {
                board,
                first,
                second,
            }
            .is_first_better(formula)
        })
    };
    let unbeaten: Vec<_> = tied.iter().filter(|&&(_, end)| !is_beaten(end)).collect();
    if !unbeaten.is_empty() {
        weights.fill(0.0);
    }
    for &(choice, _) in unbeaten {
        weights[choice] = 1.0;
    }
}

/// The largest number in a formula's value and its finest digit, if each feature counts as 1.
#[derive(Clone, Copy)]
struct Span {
    largest: f64,
    finest: f64,
}

impl Span {
    const UNIT: Self = Self {
        largest: 1.0,
        finest: 1.0,
    };

    fn of(formula: &Formula) -> Self {
        match formula {
            Formula::Number(number) => Self::of_number(number.abs()),
            Formula::Feature { .. } => Self::UNIT,
            Formula::Negated(inner) => Self::of(inner),
            Formula::Terms { first, rest } => {
                let then = |span: Self, (operator, term): &(Operator, Formula)| {
                    span.then(*operator, Self::of(term))
                };
                rest.iter().fold(Self::of(first), then)
            }
            Formula::Call { arguments, .. } => arguments
                .iter()
                .map(Self::of)
                .fold(Self::UNIT, Self::beside),
        }
    }

    fn of_number(size: f64) -> Self {
        if size == 0.0 || size.is_infinite() {
            return Self::UNIT;
        }
        let written = format!("{size:e}");
        let digits = written
            .chars()
            .take_while(|&mark| mark != 'e')
            .filter(char::is_ascii_digit);
        Self {
            largest: size,
            finest: size / 10f64.powi(digits.count() as i32 - 1),
        }
    }

    fn beside(self, other: Self) -> Self {
        Self {
            largest: self.largest.max(other.largest),
            finest: self.finest.min(other.finest),
        }
    }

    fn then(self, operator: Operator, term: Self) -> Self {
        match operator {
            Operator::Add | Operator::Subtract => self.beside(term),
            Operator::Multiply => Self {
                largest: self.largest * term.largest,
                finest: self.finest * term.finest,
            },
            Operator::Divide => Self {
                largest: self.largest / term.finest,
                finest: self.finest / term.largest,
            },
            _ => Self::UNIT,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Limits, Problem, odds, parse_policy, play};

    fn triangle() -> Problem {
        Problem::parse("triangle", "1", "any").unwrap()
    }

    fn win(text: &str) -> f64 {
        let policy = parse_policy(text, &triangle()).unwrap();
        let odds = odds(&triangle(), &*policy, &Limits::default()).unwrap();
        odds.win()
    }

    #[test]
    fn a_softmax_ignores_what_all_moves_have_in_common() {
        let plain = win("softmax(moves)");
        assert!((plain - 0.02559).abs() < 5e-6, "{plain}");
        for text in [
            "softmax(moves + 1e10)",
            "softmax(moves - 1e17)",
            "softmax(1e300 + moves)",
            "softmax(moves + 1e20 * pegs)",
            "softmax(moves + 1e20 - 1e20)",
            "softmax(-(1e18 - moves) * 4, 4)",
            "softmax((moves + 1e18) / 8, 0.125)",
            "softmax(1 + 1e-12 * moves, 1e-12)",
            "softmax(if(pegs > 0, moves + 1e20, pairs))",
            "softmax(max(moves + 1e20, pairs) + 1e20 * (pegs < 20))",
            "softmax(abs(min(-1e20 - moves, 0)))",
        ] {
            assert!((win(text) - plain).abs() < 1e-12, "{text}");
        }
    }

    #[test]
    fn a_softmax_heeds_a_small_term_where_the_large_one_is_level() {
        let expected = win("softmax(1000 * moves - corners)");
        assert!((expected - win("max-next-moves")).abs() > 1e-4);
        for weight in ["1e10", "1e30"] {
            let found = win(&format!("softmax({weight} * moves - corners)"));
            assert!((found - expected).abs() < 1e-12, "{weight}");
        }
    }

    #[test]
    fn rounding_breaks_no_tie_in_the_coldest_softmax() {
        let games = |text: String| {
            let policy = parse_policy(&text, &triangle()).unwrap();
            play(&triangle(), &*policy, 500, 0).unwrap()
        };
        for score in [
            "-spread",
            "0.1 * moves - 0.3 * corners",
            "spread / 3 - pairs",
            "moves / isolated",
            "corners / isolated * moves",
        ] {
            let cold = games(format!("softmax({score}, 1e-300)"));
            assert_eq!(cold, games(format!("maximize({score})")), "{score}");
        }
    }

    fn assert_same_games(text: &str, plain: &str) {
        let games = |text| {
            let policy = parse_policy(text, &triangle()).unwrap();
            play(&triangle(), &*policy, 2000, 0).unwrap()
        };
        assert_eq!(games(text), games(plain), "{text}");
    }

    #[test]
    fn no_term_drowns_beside_a_large_one() {
        let late = win("maximize(if(pegs <= 3, 1e10, 0) + into(13))");
        assert!((late - 0.006725).abs() < 5e-7, "{late}");
        for (text, plain) in [
            (
                "maximize(1e10 * moves - corners)",
                "prefer(moves, -corners)",
            ),
            ("maximize(moves + 1e10)", "max-next-moves"),
            (
                "maximize(moves + 1000 * 1000 * 1000 * 1000)",
                "max-next-moves",
            ),
            ("minimize(2 * (moves + 1e30))", "min-next-moves"),
            ("maximize(moves + 1e-20 * pairs)", "prefer(moves, pairs)"),
            (
                "maximize(moves + 1.00000000001 * pairs)",
                "prefer(moves + pairs, pairs)",
            ),
            ("lookahead(3, moves + 1e30)", "lookahead(3, moves)"),
            ("packages(moves + 1e10)", "packages(moves)"),
            (
                "prefer(corners, max(0, moves + 1e10), pairs)",
                "prefer(corners, moves, pairs)",
            ),
        ] {
            assert_same_games(text, plain);
        }
    }

    #[test]
    fn a_second_look_breaks_no_true_tie() {
        for score in [
            "0.1 * moves - 0.3 * corners + 0.2 * pairs",
            "3 * pairs - spread",
            "moves / isolated + pairs / spread",
        ] {
            for policy in ["maximize(", "lookahead(2, ", "packages("] {
                // This term is always 0, and only makes the numbers span far.
                let text = format!("{policy}{score} + 1e9 * (pegs > 20))");
                assert_same_games(&text, &format!("{policy}{score})"));
            }
        }
    }
}
