//! Rules in the notation against the same rules as plain Rust, in whole numbers, on the triangle.

use std::collections::HashMap;

use super::{Compiler, Sources, Template, parse_policy};
use crate::error::Result;
use crate::exact::explain;
use crate::{Board, Jump, Limits, Policy, Position, Problem, Turn, hint, odds, play};

const CORNERS: [usize; 3] = [1, 11, 15];
const INTERIOR: [usize; 3] = [5, 8, 9];

/// What a rule can see of a move.
struct Seen {
    from: usize,
    over: usize,
    to: usize,
    pegs: Vec<usize>,
    moves: i32,
    isolated: i32,
}

impl Seen {
    fn new(board: &Board, position: Position, jump: Jump) -> Self {
        let after = position.after(jump);
        let is_alone = |&hole: &_| {
            board
                .neighbours(hole)
                .holes()
                .all(|next| !after.has_peg(next))
        };
        Self {
            from: jump.from.number(),
            over: jump.over.number(),
            to: jump.to.number(),
            pegs: after.holes().map(|hole| hole.number()).collect(),
            moves: board.moves(after).count() as i32,
            isolated: after.holes().filter(is_alone).count() as i32,
        }
    }

    fn count(&self, holes: &[usize]) -> i32 {
        holes.iter().filter(|hole| self.pegs.contains(hole)).count() as i32
    }
}

type Criteria = fn(&Seen) -> Vec<i32>;

const RULES: [(&str, Criteria); 7] = [
    ("not into(corners), moves", |seen| {
        vec![i32::from(!CORNERS.contains(&seen.to)), seen.moves]
    }),
    (
        "moves > 2 and moves <= 5 or over(interior), -isolated",
        |seen| {
            let is_middling = (3..=5).contains(&seen.moves);
            vec![
                i32::from(is_middling || INTERIOR.contains(&seen.over)),
                -seen.isolated,
            ]
        },
    ),
    (
        "if(pegs >= 8, -count(row(4..5)), moves * isolated), moves != 2",
        |seen| {
            let low = seen.count(&[7, 8, 9, 10, 11, 12, 13, 14, 15]);
            let first = if seen.pegs.len() >= 8 {
                -low
            } else {
                seen.moves * seen.isolated
            };
            vec![first, i32::from(seen.moves != 2)]
        },
    ),
    (
        "min(moves, 4, 2 * count(edges)) - abs(count(column(b)) - 2)",
        |seen| {
            let edges = seen.count(&[2, 3, 4, 6, 7, 10, 12, 13, 14]);
            vec![seen.moves.min(4).min(2 * edges) - (seen.count(&[3, 5, 8, 12]) - 2).abs()]
        },
    ),
    (
        "max(isolated, count(like(4))) < 2, out_of(like(2), 4..5), moves",
        |seen| {
            let is_low = seen.isolated.max(seen.count(&[4, 6, 13])) < 2;
            let is_listed = [2, 3, 7, 10, 12, 14, 4, 5].contains(&seen.from);
            vec![i32::from(is_low), i32::from(is_listed), seen.moves]
        },
    ),
    (
        "0.1 * moves == 0.3, not (0.1 * moves - 0.6), 0.1 * moves > 0.7",
        |seen| {
            [seen.moves == 3, seen.moves == 6, seen.moves > 7]
                .map(i32::from)
                .into()
        },
    ),
    // Three times a hole's squared distance from the centre is 1, 4, 7 or 16.
    (
        "spread >= 31 / 3, 3 * spread == 40, not moves + 1 == 3",
        |seen| {
            let thirds = seen.count(&INTERIOR)
                + 4 * seen.count(&[4, 6, 13])
                + 7 * seen.count(&[2, 3, 7, 10, 12, 14])
                + 16 * seen.count(&CORNERS);
            [thirds >= 31, thirds == 40, seen.moves != 2]
                .map(i32::from)
                .into()
        },
    ),
];

/// Plays the moves with the highest criteria, from move `from` on, but at random with chance `noise`.
struct Plain {
    criteria: Criteria,
    from: usize,
    noise: f64,
}

impl Plain {
    fn new(criteria: Criteria) -> Self {
        Self {
            criteria,
            from: 1,
            noise: 0.0,
        }
    }

    /// The chance to win from `position`, by plain recursion.
    fn win(
        &self,
        problem: &Problem,
        position: Position,
        known: &mut HashMap<Position, f64>,
    ) -> f64 {
        let moves: Vec<Jump> = problem.board().moves(position).collect();
        if moves.is_empty() {
            return f64::from(position.pegs() == 1);
        }
        if let Some(&win) = known.get(&position) {
            return win;
        }
        let mut chances = vec![0.0; moves.len()];
        self.weigh(&Turn::new(problem, position, &moves), &mut chances)
            .unwrap();
        let mut win = 0.0;
        for (&jump, chance) in moves.iter().zip(chances) {
            if chance > 0.0 {
                win += chance * self.win(problem, position.after(jump), known);
            }
        }
        known.insert(position, win);
        win
    }
}

impl Policy for Plain {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let score = |&jump| (self.criteria)(&Seen::new(turn.board(), turn.position, jump));
        let scores: Vec<Vec<i32>> = turn.moves.iter().map(score).collect();
        let best = scores.iter().max().unwrap();
        let ties = scores.iter().filter(|&score| score == best).count() as f64;
        let noise = if turn.number() < self.from {
            1.0
        } else {
            self.noise
        };
        for (weight, score) in weights.iter_mut().zip(&scores) {
            *weight = noise / scores.len() as f64 + (1.0 - noise) * f64::from(score == best) / ties;
        }
        Ok(())
    }
}

fn triangle(start: &str) -> Problem {
    Problem::parse("triangle", start, "any").unwrap()
}

fn assert_close(found: f64, expected: f64, what: &str) {
    assert!(
        (found - expected).abs() < 1e-12,
        "{what}: {found}, not {expected}"
    );
}

fn assert_same_odds(problem: &Problem, policy: &dyn Policy, plain: &Plain, what: &str) {
    let limits = Limits::default();
    let found = odds(problem, policy, &limits).unwrap();
    let win = plain.win(problem, problem.start(), &mut HashMap::new());
    assert_close(found.win(), win, what);
    assert_close(
        found.mean_pegs(),
        odds(problem, plain, &limits).unwrap().mean_pegs(),
        what,
    );
}

#[test]
fn bells_rule_of_thumb_has_its_known_odds() {
    for (start, percent) in [("1", 4.166), ("2", 4.166), ("4", 8.311), ("5", 0.706)] {
        let problem = triangle(start);
        let rule = "prefer(not into(corners) and not out_of(interior))";
        let policy = parse_policy(rule, &problem).unwrap();
        let win = odds(&problem, &*policy, &Limits::default()).unwrap().win();
        assert!((100.0 * win - percent).abs() < 0.0005, "{start}: {win}");
    }
}

#[test]
fn rules_have_the_games_odds_and_explanations_of_plain_code() {
    let problem = triangle("4");
    let limits = Limits::default();
    for (text, criteria) in RULES {
        let policy = parse_policy(&format!("prefer({text})"), &problem).unwrap();
        let plain = Plain::new(criteria);
        assert_same_odds(&problem, &*policy, &plain, text);
        let games = |policy| play(&problem, policy, 200, 0).unwrap();
        assert_eq!(games(&*policy), games(&plain), "{text}");

        let by_move = |policy| explain(&problem, policy, &limits).unwrap().by_move;
        for (found, expected) in by_move(&*policy).iter().zip(by_move(&plain)) {
            assert_close(found.thrown_away, expected.thrown_away, text);
        }
    }
}

#[test]
fn rules_nest_in_other_policies_and_hint_shows_their_scores() {
    let problem = triangle("1");
    let played = crate::replay(&problem, "6->1, 13->6, 7->9").unwrap();
    let problem = problem.after(&played.moves).unwrap();
    for (text, criteria) in RULES {
        let nested = format!("epsilon(0.25, switch(4, random, prefer({text})))");
        let policy = parse_policy(&nested, &problem).unwrap();
        let plain = Plain {
            criteria,
            from: 4,
            noise: 0.25,
        };
        assert_same_odds(&problem, &*policy, &plain, text);
        for advice in hint(&problem, Some(&*policy), &Limits::default()).unwrap() {
            let expected = criteria(&Seen::new(problem.board(), problem.start(), advice.jump));
            let expected: Vec<f64> = expected.into_iter().map(f64::from).collect();
            assert_eq!(*advice.scores, expected, "{text}");
            let after = problem.start().after(advice.jump);
            let win = plain.win(&problem, after, &mut HashMap::new());
            assert_close(advice.win_after.unwrap(), win, text);
        }
    }
}

#[test]
fn a_sweep_in_a_rule_gives_each_value_its_policy() {
    let problem = triangle("4");
    let template =
        Template::parse("prefer(moves >= 2..3, min(-isolated, [-1]), into(1..3))").unwrap();
    let expected: [Criteria; 2] = [
        |seen| {
            vec![
                i32::from(seen.moves >= 2),
                -seen.isolated.max(1),
                i32::from(seen.to <= 3),
            ]
        },
        |seen| {
            vec![
                i32::from(seen.moves >= 3),
                -seen.isolated.max(1),
                i32::from(seen.to <= 3),
            ]
        },
    ];
    assert_eq!(template.choices(), [[2.0, -1.0], [3.0, -1.0]]);
    let mut sources = Sources::default();
    let mut compiler = Compiler::new(&problem, &mut sources);
    for (choice, criteria) in template.choices().iter().zip(expected) {
        let compiled = compiler.compile(&template, choice).unwrap();
        assert_same_odds(
            &problem,
            &*compiled.policy,
            &Plain::new(criteria),
            &compiled.spec,
        );
    }
}

#[test]
fn hint_shows_a_score_as_it_was_written() {
    // From here the moves are 6->1 and 4->1, which mirror each other and leave 4 replies.
    let problem = triangle("1");
    let cases: [(&str, &[f64]); 9] = [
        ("random", &[]),
        ("switch(2, optimal, maximize(moves))", &[]),
        ("min-next-moves", &[4.0]),
        ("minimize(moves + corners)", &[7.0]),
        ("minimize(-moves)", &[-4.0]),
        ("softmax(moves / 8, 3)", &[0.5]),
        ("maximize(0.1 * corners - 0.3)", &[0.0]),
        ("epsilon(1, lookahead(3, pegs))", &[11.0]),
        ("lookahead(1, 1 / isolated)", &[f64::INFINITY]),
    ];
    for (text, expected) in cases {
        let policy = parse_policy(text, &problem).unwrap();
        let advice = hint(&problem, Some(&*policy), &Limits::default()).unwrap();
        assert_eq!(*advice[0].scores, *expected, "{text}");
    }
}
