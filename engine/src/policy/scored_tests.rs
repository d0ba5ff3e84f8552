//! The policies that go by formulas, against the plain tree in exact fractions.

use proptest::prelude::*;

use super::{Dice, Mover, Policy, Recipe, Rule, Turn};
use crate::formula::testing::{any_formula, any_long_formula, any_scorer, parse_if_allowed};
use crate::formula::{Candidate, EXPONENT_ERROR, Exact, decimal};
use crate::game::testing::{any_listed_problem, any_problem, seeded};
use crate::game::{Board, Jump};
use crate::{ErrorKind, Limits, Problem, odds, parse_policy, play};

/// The length of the best line of up to `depth` moves that begins with `first`, and its scores.
fn plain_line(
    board: &Board,
    recipe: Recipe<'_>,
    first: Candidate,
    depth: usize,
) -> (usize, Vec<Exact>) {
    let onward = board.moves(first.after).filter(|_| depth > 1);
    match onward
        .map(|next| plain_line(board, recipe, first.then(next), depth - 1))
        .max()
    {
        Some((length, scores)) => (length + 1, scores),
        None => (
            1,
            Vec::from_iter(recipe.criteria.iter().map(|one| one.value(board, first))),
        ),
    }
}

fn plain_weights(recipe: Recipe<'_>, turn: &Turn<'_>) -> Vec<f64> {
    let line = |&jump: &Jump| plain_line(turn.board(), recipe, turn.candidate(jump), recipe.depth);
    let lines: Vec<_> = turn.moves.iter().map(line).collect();
    let best = lines.iter().max().unwrap();
    let weight = |own: &(usize, Vec<Exact>)| {
        if own == best || recipe.temperature == 0.0 {
            return f64::from(own == best);
        }
        let gap = own.1[0].clone() - best.1[0].clone();
        (gap / Exact::Finite(decimal(recipe.temperature)))
            .rounded()
            .exp()
    };
    lines.iter().map(weight).collect()
}

/// Checks the turns of some random games, both one by one and all at once.
fn check(problem: &Problem, policy: &dyn Policy, text: &str, seed: u64) {
    let board = problem.board();
    let mut met = Vec::new();
    for game in 0..10 {
        let (mut position, mut last_move) = (problem.start(), None);
        let mut dice = Dice::new(seed, game);
        while board.count_moves(position) > 0 && met.len() < 20 {
            let moves: Vec<Jump> = board.moves(position).collect();
            let jump = moves[dice.below(moves.len())];
            met.push((position, last_move, moves));
            (position, last_move) = (position.after(jump), Some(jump));
        }
    }
    let turns = Vec::from_iter(met.iter().map(|(position, last_move, moves)| Turn {
        last_move: *last_move,
        ..Turn::new(problem, *position, moves)
    }));
    let recipe = Mover::of(policy, 1).recipe.unwrap();
    let mut one_by_one = Vec::new();
    for turn in &turns {
        let mut weights = vec![0.0; turn.moves.len()];
        let rubric = recipe.rubric(board).unwrap();
        rubric.weigh(turn, &mut weights).unwrap();
        let expected = plain_weights(recipe, turn);
        let is_near = |(own, plain): (&f64, &f64)| {
            let share = match rubric.program.is_long() {
                true => EXPONENT_ERROR * (-plain.ln()).clamp(1.0, 1000.0),
                false => 1e-12,
            };
            (own - plain).abs() <= share * plain + 1e-300
        };
        let are_near = weights.iter().zip(&expected).all(is_near);
        assert!(
            are_near,
            "{text}, {turn:?}: {weights:?} is not {expected:?}"
        );
        one_by_one.extend(weights);
    }
    let mut at_once = vec![0.0; one_by_one.len()];
    policy.weigh_all(&turns, &mut at_once).unwrap();
    assert_eq!(at_once, one_by_one, "{text}, {problem}");
}

fn any_small_problem() -> impl Strategy<Value = Problem> {
    prop_oneof![2 => any_problem(4, 4), 1 => any_listed_problem(8)]
}

proptest! {
    #![proptest_config(seeded(if cfg!(debug_assertions) { 300 } else { 5000 }))]

    #[test]
    fn random_formulas_weigh_as_their_trees(problem in any_small_problem(), text in any_scorer(), seed: u64) {
        let policy = parse_if_allowed(&text, &problem);
        if let Some(policy) = policy {
            check(&problem, &*policy, &text, seed);
        }
    }
}

proptest! {
    #![proptest_config(seeded(if cfg!(debug_assertions) { 40 } else { 3000 }))]

    #[test]
    fn long_formulas_weigh_as_their_trees(
        formula in any_long_formula(),
        head in "maximize\\(|softmax\\(|prefer\\(edges, |lookahead\\(2, ",
        seed: u64,
    ) {
        let text = format!("{head}{formula})");
        check(&triangle(), &*parse_policy(&text, &triangle()).unwrap(), &text, seed);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_deep_lookahead_finds_the_lines_of_plain_search(formula in any_formula(), depth in 3..=4, seed: u64) {
        let text = format!("lookahead({depth}, {formula})");
        let policy = parse_if_allowed(&text, &triangle());
        prop_assume!(policy.is_some());
        check(&triangle(), &*policy.unwrap(), &text, seed);
    }
}

#[test]
fn infinities_and_long_numbers_weigh_as_their_trees() {
    for formula in [
        "moves / isolated - pairs / corners",
        "(moves - 3) / isolated + (2 - pairs) / into(5)",
        "corners / isolated * same_peg",
        "max(1 / isolated, 1 / (corners - 1)) / (1 / into(13))",
        "(1 / isolated == 2 / corners) + moves / (1 - 1) * into(4)",
        // Each has a 0 / 0 that another step must read as 0.
        "isolated / corners * (1 / into(5)) + moves",
        "(isolated - 1) / (into(5) / corners)",
        "abs(isolated / corners) * 2 - (same_peg / into(5) < 1)",
        "if(over(5), isolated / corners, into(4) / same_peg) - edges",
        "min(isolated / corners, into(5) / same_peg, 1)",
        "(1 / isolated - 1 / corners) * moves + 1",
        "0.3141592653589793 * moves - 0.2718281828459045 * spread + 1.4142135623730951e-9 * pairs",
        "1e30 * moves - corners",
        "1e11 * corners + moves / spread",
        "if(pegs > 8, 0.3141592653589793 * moves + pairs, 1e9 * isolated) / pegs",
        "0.13712345 * moves / pairs + 0.29154321 * isolated / spread + 0.73398765 * corners / edges",
        "moves / (isolated + 1e-9) + pairs / (spread + 1e-9) - edges / (moves + 1e-9)",
        "(moves + 1e-9) * (edges + 1e-9) / (pairs + 1e-9) - 0 * pairs / (spread + 0.1)",
        // Floats take the first for a tie where it is none, and the second for none where it is one.
        "0.3333333333333333 * 3 * moves / pegs - pairs / (pegs + 1e-9 * over(5))",
        "0.1234567890123456 * moves / pegs + 0.1234567890123456 * pairs / pegs + 0.7 * corners / edges",
        // The residues are of no use to a multiple of their prime.
        "0.1234567890123456 * moves / pairs + isolated / 134217689 + 134217689e-8 * corners",
    ] {
        for head in ["maximize(", "softmax(", "lookahead(2, ", "prefer(edges, "] {
            let text = format!("{head}{formula})");
            let policy = parse_policy(&text, &triangle()).unwrap();
            check(&triangle(), &*policy, &text, 0);
        }
    }
}

#[test]
fn a_spread_of_many_digits_weighs_as_its_tree() {
    // On a lopsided board `spread` is a fraction that does not cancel. On the first it is too long
    // for the denominator of a piece, and on the second for its numerator too.
    for (rows, columns, last_row) in [(6, 21, "o"), (1, 124, "ooo")] {
        let row = String::from_iter(".ooo.oo".chars().cycle().take(columns)) + "\n";
        let drawing = row.repeat(rows) + last_row;
        let (board, start) = Board::from_drawing("wide", "square", &drawing).unwrap();
        let problem = Problem::from_position(board, start, None).unwrap();
        for text in [
            "maximize(0.137 * moves / pairs + 0.291 * isolated / spread)",
            "softmax(0.3141592653589793 * moves / pairs - spread / (edges + 1), 100)",
            "prefer(0.3141592653589793 * moves / pairs, -spread)",
        ] {
            check(&problem, &*parse_policy(text, &problem).unwrap(), text, 0);
        }
    }
}

#[test]
fn terms_that_are_too_far_apart_are_refused() {
    let endless = format!("maximize(moves{})", " * (1e300 + pairs)".repeat(200));
    for text in [
        "maximize(1e300 * moves - corners)",
        "packages(moves + 1e-40 * pairs)",
        "maximize(0.1234567890123456 * moves / pairs + 1e-20 * isolated / spread)",
        &endless,
    ] {
        let error = parse_policy(text, &triangle()).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.message().contains("too far apart"), "{error}");
    }
}

#[test]
fn a_term_of_no_weight_is_not_there() {
    let text = "maximize(2 * moves + 0 * chain + (1 - 1) * (same_peg > into(2)) + pegs)";
    let policy = parse_policy(text, &triangle()).unwrap();
    assert_eq!(Mover::of(&*policy, 1).rule(), Some(Rule::MostReplies));
    assert!(!policy.uses_last_move());
}

#[test]
fn a_formula_that_names_no_hole_plays_on_another_board() {
    let other = Problem::parse("4x4", "2", "any").unwrap();
    let text = "softmax(moves * isolated)";
    let [near, far] = [&other, &triangle()].map(|own| parse_policy(text, own).unwrap());
    assert_eq!(
        play(&other, &*far, 10, 0).unwrap(),
        play(&other, &*near, 10, 0).unwrap()
    );
}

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
