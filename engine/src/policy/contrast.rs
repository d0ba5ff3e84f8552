//! How far one move's score is ahead of another's, worked out term by term.
//!
//! Under `moves + 1e10`, moves that leave 5 and 3 replies score 10000000005 and 10000000003, which
//! tie. Term by term the first leads by (5 − 3) + (1e10 − 1e10) = 2: what two moves have in common
//! cancels before it can drown the rest, however large it is.

use super::score::Score;
use super::turn::PerMove;
use super::{Candidate, Formula, Function, Operator, Seed};
use crate::error::Result;
use crate::game::{Board, Problem};
use crate::limits::Progress;

/// How many random games are searched for a term that drowns.
const TRIAL_GAMES: u64 = 32;

/// Two moves from one position.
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

/// Gives a notice if `formula` makes moves tie that one of its terms tells apart. That depends on
/// how large the features grow on this board, so some games are played to see.
pub fn tell_of_drowned_terms(
    formula: &Formula,
    problem: &Problem,
    progress: &Progress,
) -> Result<()> {
    let has_terms = !matches!(formula, Formula::Number(_) | Formula::Feature { .. });
    if !has_terms || !progress.is_heard() {
        return Ok(());
    }
    let board = problem.board();
    for game in 0..TRIAL_GAMES {
        let mut dice = Seed::new(0).dice(game);
        let mut position = problem.start();
        let mut last_move = None;
        loop {
            progress.check_running()?;
            let candidate = |jump| Candidate::new(position, last_move, jump);
            let moves: PerMove<Candidate> = board.moves(position).map(candidate).collect();
            if moves.is_empty() {
                break;
            }
            if has_false_tie(formula, board, &moves) {
                // The rows of a sweep differ only in their numbers, and get one notice together.
                let topic = formula.outline();
                progress.notice_once(topic, drowned_term_notice(formula));
                return Ok(());
            }
            let played = moves[dice.below(moves.len())];
            position = played.after;
            last_move = Some(played.jump);
        }
    }
    Ok(())
}

fn has_false_tie(formula: &Formula, board: &Board, moves: &[Candidate]) -> bool {
    let score = |&candidate| (candidate, formula.score(board, candidate));
    let mut ranked: PerMove<(Candidate, Score)> = moves.iter().map(score).collect();
    ranked.sort_by(|(_, one), (_, other)| one.value.total_cmp(&other.value));
    ranked.windows(2).any(|pair| {
        let (first, first_score) = pair[0];
        let (second, second_score) = pair[1];
        let rivals = Rivals {
            board,
            first,
            second,
        };
        first_score.ties(second_score) && rivals.lead(formula) != 0.0
    })
}

fn drowned_term_notice(formula: &Formula) -> String {
    format!(
        "a smaller term of `{formula}` is drowned: scores that agree to 9 digits tie, so moves \
         that differ only in that term count as equal; rank the terms with `prefer(A, B)`, or \
         use weights that are closer in size and leave out large constants"
    )
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use crate::{Limits, Notice, Observer, Problem, odds, parse_policy, play};

    #[derive(Default)]
    struct Notices(Mutex<Vec<String>>);

    impl Observer for Notices {
        fn notice(&self, notice: &Notice) {
            self.0.lock().unwrap().push(notice.to_string());
        }
    }

    fn triangle() -> Problem {
        Problem::parse("triangle", "1", "any").unwrap()
    }

    fn win(text: &str) -> f64 {
        let policy = parse_policy(text, &triangle()).unwrap();
        let odds = odds(&triangle(), &*policy, &Limits::default()).unwrap();
        odds.win()
    }

    /// The notices from preparing each policy twice, under one observer.
    fn notices(board: &str, texts: &[&str]) -> Vec<String> {
        let problem = Problem::parse(board, "5", "any").unwrap();
        let heard = Arc::new(Notices::default());
        let limits = Limits::default().with_observer(heard.clone());
        for text in texts.iter().chain(texts) {
            let policy = parse_policy(text, &problem).unwrap();
            policy.prepare(&problem, &limits).unwrap();
        }
        heard.0.lock().unwrap().clone()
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

    #[test]
    fn a_drowned_term_gets_one_notice_and_stays_drowned() {
        for text in [
            "maximize(1e10 * moves - corners)",
            "maximize(moves + 1e10)",
            "minimize(2 * (moves + 1e30))",
            "maximize(moves + 1e-12 * spread)",
            "epsilon(0.1, lookahead(2, moves + 1e10))",
            "packages(moves + 1e10)",
            "prefer(pegs, max(0, moves + 1e10))",
        ] {
            assert_eq!(notices("triangle", &[text]).len(), 1, "{text}");
        }
        let sweep = ["maximize(moves + 1e10)", "maximize(moves + 2e10)"];
        let told = notices("triangle", &sweep);
        assert_eq!(told.len(), 1);
        assert!(told[0].contains("`moves + 10000000000`"), "{told:?}");
        assert!((win("maximize(moves + 1e10)") - win("random")).abs() < 1e-12);
    }

    #[test]
    fn true_ties_get_no_notice() {
        let texts = [
            "maximize(1e6 * moves - corners)",
            "maximize(0.1 * moves - 0.3 * corners + 0.2 * pairs)",
            "minimize(spread - 3 * pairs)",
            "maximize(moves / isolated + pairs / spread)",
            "maximize(1e300 * 1e300 + moves)",
            "softmax(moves + 1e10)",
        ];
        for board in ["triangle", "english"] {
            assert_eq!(notices(board, &texts), [""; 0], "{board}");
        }
    }
}
