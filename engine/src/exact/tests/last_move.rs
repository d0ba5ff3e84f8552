//! Policies that look at the last move, against recursion over whole games.

use std::collections::HashMap;

use proptest::prelude::*;

use super::naive::Survey;
use super::odds::{on_threads, sweep};
use super::sprawling;
use crate::error::{ErrorKind, Result};
use crate::exact::{LastMove, WIN};
use crate::formula::testing::{any_formula, parse_if_allowed};
use crate::game::testing::{any_problem, naive_moves, seeded};
use crate::game::{Board, Jump, Position, Problem, Symmetry};
use crate::limits::Limits;
use crate::policy::testing::{LAST_MOVE_POLICIES, Undeclared, with_last_move};
use crate::policy::{Policy, Schedule, Turn};
use crate::stats::are_equal;
use crate::{explain, hint, odds, parse_policy, play, replay, sample_game};

/// Problems with more pegs have too many games to play them all.
const MOST_PEGS: usize = 8;

/// A position in one game, and the chance of that game so far.
#[derive(Clone, Copy)]
struct Visit {
    position: Position,
    last_move: Option<Jump>,
    chance: f64,
}

impl Visit {
    fn first(problem: &Problem) -> Self {
        Self {
            position: problem.start(),
            last_move: problem.last_move(),
            chance: 1.0,
        }
    }

    fn children(self, problem: &Problem, policy: &dyn Policy) -> Vec<Self> {
        let moves = naive_moves(problem.board(), self.position);
        if moves.is_empty() {
            return Vec::new();
        }
        let mut turn = Turn::new(problem, self.position, &moves);
        turn.last_move = self.last_move;
        let mut weights = vec![0.0; moves.len()];
        policy.weigh(&turn, &mut weights).unwrap();
        let total: f64 = weights.iter().sum();
        let child = |(&jump, weight): (&Jump, f64)| Self {
            position: self.position.after(jump),
            last_move: Some(jump),
            chance: self.chance * weight / total,
        };
        moves.iter().zip(weights).map(child).collect()
    }

    /// Tells `on_visit` of this and of every later step of every game, with the steps after it.
    fn explore(
        self,
        problem: &Problem,
        policy: &dyn Policy,
        on_visit: &mut impl FnMut(Self, &[Self]),
    ) {
        let children = self.children(problem, policy);
        on_visit(self, &children);
        for child in children {
            child.explore(problem, policy, on_visit);
        }
    }

    /// The chance of each outcome of the games that go on from here.
    fn outcomes(self, problem: &Problem, policy: &dyn Policy) -> Vec<f64> {
        let mut chances = vec![0.0; problem.outcomes()];
        self.explore(problem, policy, &mut |visit, children| {
            if children.is_empty() {
                chances[problem.outcome(visit.position)] += visit.chance;
            }
        });
        chances
    }

    fn fits(self, problem: &Problem, known: LastMove) -> bool {
        let landing = self.last_move.map(|last| last.to);
        let moves = naive_moves(problem.board(), self.position);
        let can_go_on = moves.iter().any(|jump| Some(jump.from) == landing);
        match known {
            LastMove::Any => true,
            LastMove::CannotGoOn => landing.is_some() && !can_go_on,
            LastMove::LandedIn(hole) => landing == Some(hole),
            LastMove::Was(jump) => self.last_move == Some(jump),
        }
    }

    fn image(self, symmetry: &Symmetry) -> Self {
        Self {
            position: symmetry.of(self.position),
            last_move: self.last_move.map(|jump| symmetry.of_jump(jump)),
            ..self
        }
    }
}

#[track_caller]
fn assert_all_equal(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    let mut pairs = found.iter().zip(expected);
    assert!(
        pairs.all(|(&a, &b)| are_equal(a, b)),
        "{found:?} is not {expected:?}"
    );
}

fn check_odds(problem: &Problem, policy: &dyn Policy) {
    let found = odds(problem, policy, &Limits::default()).unwrap();
    let expected = Visit::first(problem).outcomes(problem, policy);
    assert_all_equal(found.by_outcome(), &expected);
}

fn check_hint(problem: &Problem, policy: &dyn Policy) {
    let advice = hint(problem, Some(policy), &Limits::default()).unwrap();
    let children = Visit::first(problem).children(problem, policy);
    assert_eq!(advice.len(), children.len());
    for advice in advice {
        let is_advised = |child: &&Visit| child.last_move == Some(advice.jump);
        let child = *children.iter().find(is_advised).unwrap();
        let given = Visit {
            chance: 1.0,
            ..child
        };
        assert_all_equal(
            &[advice.chance.unwrap(), advice.win_after.unwrap()],
            &[child.chance, given.outcomes(problem, policy)[WIN]],
        );
    }
}

fn check_explanation(problem: &Problem, policy: &dyn Policy) {
    let explanation = explain(problem, policy, &Limits::default()).unwrap();
    let best_outcomes = Survey::new(problem).best_outcomes;
    let is_winnable = |visit: &Visit| best_outcomes[&visit.position] == WIN;
    let pegs = problem.start().pegs();
    let mut still_winnable = vec![0.0; pegs];
    let mut thrown_away = vec![0.0; pegs];
    let mut losses = Vec::new();
    Visit::first(problem).explore(problem, policy, &mut |visit, children| {
        if !is_winnable(&visit) {
            return;
        }
        let moves_made = pegs - visit.position.pegs();
        still_winnable[moves_made] += visit.chance;
        for child in children.iter().filter(|child| !is_winnable(child)) {
            thrown_away[moves_made + 1] += child.chance;
            losses.push((visit, child.chance));
        }
    });
    for (moves_made, survival) in explanation.by_move.iter().enumerate() {
        assert_all_equal(
            &[survival.still_winnable, survival.thrown_away],
            &[still_winnable[moves_made], thrown_away[moves_made]],
        );
    }

    let mut symmetries: Vec<_> = problem.board().symmetries().iter().collect();
    let start = Schedule::new(problem, policy).start();
    let others = symmetries.split_off(1).into_iter();
    symmetries.extend(others.filter(|symmetry| {
        start.has_symmetry(symmetry) && problem.goal_has(symmetry) && policy.has_symmetry(symmetry)
    }));
    for blunder in &explanation.blunders {
        let is_meant = |visit: Visit| {
            visit.position == blunder.position && visit.fits(problem, blunder.last_move)
        };
        let mut lost = 0.0;
        for &(visit, chance) in &losses {
            let mut images = symmetries.iter().map(|symmetry| visit.image(symmetry));
            if images.any(is_meant) {
                lost += chance;
            }
        }
        assert_all_equal(&[blunder.lost], &[lost]);
    }
}

/// Checks everything from the start, and again after the first legal move.
fn check(problem: &Problem, index: usize) {
    let policy = &*with_last_move(index, problem);
    let first_move: Vec<Jump> = problem.board().moves(problem.start()).take(1).collect();
    for problem in [problem, &problem.after(&first_move).unwrap()] {
        check_odds(problem, policy);
        check_hint(problem, policy);
        check_explanation(problem, policy);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn results_are_those_of_whole_games_on_small_boards(
        problem in any_problem(3, 4).prop_filter("too many", |it| it.start().pegs() <= MOST_PEGS),
        index in 0..LAST_MOVE_POLICIES,
    ) {
        check(&problem, index);
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn results_are_those_of_whole_games_across_blocks() {
    let mut cases = 0;
    sprawling::for_each_problem(|problem| {
        // Problems that can be won alternate with symmetric ones, and each policy gets both.
        check(problem, cases / 2 % LAST_MOVE_POLICIES);
        cases += 1;
    });
}

#[test]
fn a_last_move_can_take_a_symmetry_from_the_start() {
    // After 1->3 the pegs in 3 and 4 are their own mirror image, but it is 3 that jumps on.
    let problem = Problem::parse("line6", "3+5+6", "5").unwrap();
    let game = replay(&problem, "1->3").unwrap();
    let later = problem.after(&game.moves).unwrap();
    let policy = parse_policy("maximize(same_peg)", &problem).unwrap();
    let limits = Limits::default();
    assert_eq!(odds(&later, &*policy, &limits).unwrap().win(), 1.0);
}

/// The odds by a map from each position and last move to its chance, for boards of middling size.
fn odds_by_map(problem: &Problem, policy: &dyn Policy) -> Vec<f64> {
    let mut chances = vec![0.0; problem.outcomes()];
    let mut level = vec![Visit::first(problem)];
    while !level.is_empty() {
        let mut next = HashMap::new();
        for visit in level {
            let children = visit.children(problem, policy);
            if children.is_empty() {
                chances[problem.outcome(visit.position)] += visit.chance;
            }
            for child in children {
                next.entry((child.position, child.last_move))
                    .and_modify(|known: &mut Visit| known.chance += child.chance)
                    .or_insert(child);
            }
        }
        level = next.into_values().collect();
    }
    chances
}

#[test]
fn the_triangle_has_the_odds_of_a_plain_map() {
    for (index, start) in (0..LAST_MOVE_POLICIES).zip(["1", "5"].iter().cycle()) {
        let problem = Problem::parse("triangle", start, "13").unwrap();
        let policy = &*with_last_move(index, &problem);
        let found = odds(&problem, policy, &Limits::default()).unwrap();
        assert_all_equal(found.by_outcome(), &odds_by_map(&problem, policy));
    }
}

/// Hides all that it knows of a policy but its weights and its symmetries.
struct Opaque<'a>(&'a dyn Policy);

impl Policy for Opaque<'_> {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.0.weigh(turn, weights)
    }

    fn uses_last_move(&self) -> bool {
        true
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.0.has_symmetry(symmetry)
    }
}

/// It has levels that are wide enough for rows, and to fill several pages.
fn wide_problem() -> Problem {
    let drawing = "  ...\n  ooo\n.oo.oo.\n.ooooo.\n.oo.oo.\n  ooo\n  ...";
    let (board, start) = Board::from_drawing("wide", "square", drawing).unwrap();
    let pegs = start.without(board.hole_set("4, 6, 28, 30, 17").unwrap());
    Problem::new(board, pegs, None).unwrap()
}

#[test]
fn formulas_in_rows_have_the_odds_of_their_weights() {
    let problem = wide_problem();
    for text in [
        "softmax(2 * same_peg + moves)",
        "epsilon(0.2, softmax(from_last / (1 + isolated)))",
        "epsilon(0.1, prefer(moves, -same_peg))",
        "lookahead(2, same_peg)",
        "maximize(same_peg * pairs - abs(spread - 9))",
        "softmax(0.7123 * moves - 1.3109 * same_peg * isolated)",
        "epsilon(1, maximize(same_peg))",
        "epsilon(0.1, maximize(if(pegs > 9, same_peg, moves * pairs) / (1 + isolated)))",
        "epsilon(0.1, maximize(moves / (pairs + 1) + same_peg * spread / (edges + 1)))",
    ] {
        check_rows(&problem, &*parse_policy(text, &problem).unwrap());
    }
}

fn check_rows(problem: &Problem, policy: &dyn Policy) {
    let limits = Limits::default();
    let in_rows = odds(problem, policy, &limits).unwrap();
    let weighed = odds(problem, &Opaque(policy), &limits).unwrap();
    assert_all_equal(in_rows.by_outcome(), weighed.by_outcome());
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn random_formulas_of_the_last_move_have_the_odds_of_their_weights(
        formulas in [any_formula(), any_formula()],
        manner in "maximize|softmax",
        noise in "0|0\\.2",
    ) {
        let problem = Problem::parse("triangle", "4", "any").unwrap();
        let [steady, late] = formulas;
        let text = format!("epsilon({noise}, {manner}(({steady}) + same_peg * ({late})))");
        if let Some(policy) = parse_if_allowed(&text, &problem) {
            check_rows(&problem, &*policy);
        }
    }
}

#[test]
fn a_row_of_a_sweep_gets_the_same_bits_as_alone_on_any_threads() {
    let problem = wide_problem();
    let limits = Limits::default();
    let parsed = [
        "switch(4, after = maximize(same_peg))",
        "switch(4)",
        "switch(5, after = softmax(same_peg))",
        "random",
    ]
    .map(|text| parse_policy(text, &problem).unwrap());
    let policies = parsed.each_ref().map(|policy| &**policy);

    let alone = on_threads(1, || {
        policies.map(|policy| odds(&problem, policy, &limits).unwrap())
    });
    assert_eq!(on_threads(5, || sweep(&problem, &policies)), alone);
}

#[test]
fn limits_stop_the_walk() {
    let problem = Problem::parse("english", "centre", "any").unwrap();
    let policy = parse_policy("softmax(same_peg)", &problem).unwrap();
    let stopped_by = |limits| odds(&problem, &*policy, &limits).unwrap_err().kind();
    assert_eq!(
        stopped_by(Limits::default().with_positions(10_000)),
        ErrorKind::TooManyPositions
    );
    assert_eq!(
        stopped_by(Limits::default().with_memory(4 << 20)),
        ErrorKind::OutOfMemory
    );
}

#[test]
fn a_policy_that_does_not_declare_the_last_move_never_sees_it() {
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    let game = replay(&problem, "4->1").unwrap();
    let later = problem.after(&game.moves).unwrap();
    let limits = Limits::default();
    // The policy itself asserts what it sees.
    odds(&later, &Undeclared, &limits).unwrap();
    explain(&later, &Undeclared, &limits).unwrap();
    hint(&later, Some(&Undeclared), &limits).unwrap();
    play(&later, &Undeclared, 10, 0).unwrap();
    sample_game(&later, &Undeclared, 0, 0, &limits).unwrap();
}
