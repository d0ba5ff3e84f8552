//! Shapes, groups, asymmetry and distances, against plain definitions that share no code with theirs.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::testing::parse_if_allowed;
use super::{Candidate, Formula};
use crate::error::Result;
use crate::game::testing::{any_listed_problem, any_problem, naive_moves, seeded};
use crate::game::{Board, Hole, Jump, Lattice, Position, Problem};
use crate::policy::{Mover, Policy, Turn};
use crate::stats::are_equal;
use crate::{Limits, odds, parse_policy, play};

/// A row and a column.
type Place = (i32, i32);

fn any_board_and_start() -> impl Strategy<Value = Problem> {
    prop_oneof![any_problem(4, 5), any_problem(3, 3), any_listed_problem(10)]
}

fn formula(text: &str, problem: &Problem) -> Formula {
    let policy = parse_policy(&format!("maximize({text})"), problem).unwrap();
    Mover::of(&*policy, 1).recipe.unwrap().criteria[0].clone()
}

/// Checks `text` on every first move, after each of these `landings`.
fn check(
    text: &str,
    problem: &Problem,
    landings: &[Option<Hole>],
    plain: impl Fn(Candidate) -> i64,
) {
    let (board, formula) = (problem.board(), formula(text, problem));
    for jump in naive_moves(board, problem.start()) {
        for &landing in landings {
            let candidate = Candidate::new(problem.start(), landing, jump);
            let found = formula.value(board, candidate).rounded();
            assert_eq!(found, plain(candidate) as f64, "{text} after {jump}");
        }
    }
}

/// The steps to the nearest of `targets` through the `open` holes, if any lead there.
fn plain_steps(board: &Board, from: Hole, targets: Position, open: Position) -> Option<i64> {
    let mut reached = BTreeSet::from([from]);
    for steps in 0..board.size() as i64 {
        if reached.iter().any(|&hole| targets.has_peg(hole)) {
            return Some(steps);
        }
        let beside = reached
            .iter()
            .flat_map(|&hole| board.neighbours(hole).holes());
        let beside: Vec<Hole> = beside.filter(|&hole| open.has_peg(hole)).collect();
        reached.extend(beside);
    }
    None
}

/// Every turn and mirror image of the marks of a drawing.
fn plain_images(drawing: &str, lattice: Lattice) -> Vec<Vec<(Place, char)>> {
    let mut marks = Vec::new();
    for (row, text) in (0..).zip(drawing.split('/')) {
        let asked = (0..).zip(text.chars()).filter(|&(_, mark)| mark != '?');
        marks.extend(asked.map(|(column, mark)| ((row, column), mark)));
    }
    let ((top, left), _) = marks[0];
    for ((row, column), _) in &mut marks {
        (*row, *column) = (*row - top, *column - left);
    }
    let is_straight = [(0, 1), (1, 0), (1, 1), (1, -1)]
        .iter()
        .any(|(down, right)| {
            marks
                .iter()
                .all(|((row, column), _)| row * right == column * down)
        });
    let turn = |(row, column): Place| match lattice {
        Lattice::Triangular => (column, column - row),
        Lattice::Diagonal if is_straight && row * column == 0 => (row + column, column - row),
        Lattice::Diagonal if is_straight => ((row + column) / 2, (column - row) / 2),
        Lattice::Square | Lattice::Diagonal => (column, -row),
    };
    let mut images = Vec::new();
    for _ in 0..8 {
        images.push(Vec::from_iter(
            marks
                .iter()
                .map(|&((row, column), mark)| ((column, row), mark)),
        ));
        images.push(marks.clone());
        marks
            .iter_mut()
            .for_each(|(place, _)| *place = turn(*place));
    }
    images
}

fn plain_shape(board: &Board, drawing: &str, position: Position) -> i64 {
    let place_of = |hole| (board.row(hole), board.column(hole));
    let holes = BTreeMap::from_iter(board.holes().map(|hole| (place_of(hole), hole)));
    let mark_at = |place: &Place| match holes.get(place) {
        Some(&hole) if position.has_peg(hole) => 'o',
        Some(_) => '.',
        None => '#',
    };
    let mut found = BTreeSet::new();
    for image in plain_images(drawing, board.lattice().unwrap()) {
        for (down, right) in (-5..10).flat_map(|down| (-5..10).map(move |right| (down, right))) {
            let mut laid = image
                .iter()
                .map(|&((row, column), mark)| ((row + down, column + right), mark));
            let covered = laid.clone().filter_map(|(place, _)| holes.get(&place));
            if laid.all(|(place, mark)| mark_at(&place) == mark) {
                found.insert(BTreeSet::from_iter(covered));
            }
        }
    }
    found.len() as i64
}

/// A policy that is only asked for weights, and claims no symmetry.
struct Plain<'a>(&'a dyn Policy);

impl Policy for Plain<'_> {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.0.weigh(turn, weights)
    }

    fn uses_last_move(&self) -> bool {
        self.0.uses_last_move()
    }
}

const WORDS: [&str; 9] = [
    "shape('oo/#.')",
    "groups",
    "asymmetry",
    "distance(1)",
    "distance(start)",
    "towards(goal)",
    "towards(like(2))",
    "from_last",
    "from_last * count(goal, start)",
];

fn check_odds(problem: &Problem, word: &str) {
    let Some(policy) = parse_if_allowed(&format!("softmax({word})"), problem) else {
        return;
    };
    let limits = Limits::default();
    let [found, plain] =
        [&*policy, &Plain(&*policy)].map(|own| odds(problem, own, &limits).unwrap());
    for (&found, &plain) in found.by_outcome().iter().zip(plain.by_outcome()) {
        assert!(
            are_equal(found, plain),
            "{word}, {problem}: {found} is not {plain}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn shapes_are_found_wherever_they_fit(problem in any_problem(4, 5), drawing in "[o.#?]{1,3}(/[oo.#??]{0,3}){0,2}") {
        prop_assume!(drawing.contains(['o', '.']));
        let board = problem.board();
        for drawing in [&drawing, "o.o", "o/?."] {
            check(&format!("shape('{drawing}')"), &problem, &[None], |own| plain_shape(board, drawing, own.after));
        }
        check("shape('oo') - pairs", &problem, &[None], |_| 0);
        check("shape('oo.') - moves", &problem, &[None], |_| 0);
    }

    #[test]
    fn groups_and_asymmetry_are_those_of_plain_counting(problem in any_board_and_start()) {
        let board = problem.board();
        check("groups", &problem, &[None], |Candidate { after, .. }| {
            let earlier = |peg: Hole| after.holes().filter(|&other| other < peg).collect();
            let is_first = |&peg: &Hole| plain_steps(board, peg, earlier(peg), after).is_none();
            after.holes().filter(is_first).count() as i64
        });
        check("asymmetry", &problem, &[None], |Candidate { after, .. }| {
            let moving = board.symmetries().iter().filter(|own| board.holes().any(|hole| own.of_hole(hole) != hole));
            let unmatched = moving.map(|own| after.holes().filter(|&peg| !after.has_peg(own.of_hole(peg))).count());
            unmatched.min().unwrap_or(0) as i64
        });
    }

    #[test]
    fn distances_are_those_of_plain_walking(problem in any_board_and_start()) {
        let board = problem.board();
        let steps = |from, targets| plain_steps(board, from, targets, board.full()).unwrap_or(board.size() as i64);
        let goal = board.holes().filter(|&hole| problem.is_won(Position::only(hole))).collect();
        let sets = [("2", Position::only(Hole::at(1))), ("corners", board.corners()), ("start", problem.vacancies()), ("goal", goal)];
        for (set, targets) in sets {
            check(&format!("distance({set})"), &problem, &[None], |own| own.after.holes().map(|peg| steps(peg, targets)).sum());
            check(&format!("towards({set})"), &problem, &[None], |own| steps(own.jump.from, targets) - steps(own.jump.to, targets));
        }
        let landings = Vec::from_iter(problem.start().holes().map(Some).chain([None]));
        check("from_last", &problem, &landings, |own| own.landing.map_or(0, |landing| steps(landing, Position::only(own.jump.from))));
    }

    #[test]
    fn odds_are_the_same_without_symmetry(
        problem in prop_oneof![any_problem(3, 4), any_listed_problem(8)],
        word in proptest::sample::select(&WORDS[..]),
    ) {
        check_odds(&problem, word);
    }
}

#[test]
fn odds_on_the_triangle_are_the_same_without_symmetry() {
    let problem = Problem::parse("triangle", "1", "7").unwrap();
    for word in WORDS.into_iter().chain(["sax"]) {
        check_odds(&problem, word);
    }
}

#[test]
fn each_word_keeps_just_the_symmetries_of_its_holes() {
    let problem = Problem::parse("triangle", "1", "4").unwrap();
    for (text, expected) in [
        ("shape('oo/#.') + groups + asymmetry + from_last + sax", 6),
        ("distance(corners) + towards(like(2))", 6),
        ("distance(start)", 2),
        ("towards(goal)", 2),
        ("distance(start) + towards(goal)", 1),
        ("distance(2)", 1),
    ] {
        let policy = parse_policy(&format!("maximize({text})"), &problem).unwrap();
        let symmetries = problem.board().symmetries().iter();
        let kept = symmetries.filter(|symmetry| policy.has_symmetry(symmetry));
        assert_eq!(kept.count(), expected, "{text}");
    }
}

#[test]
fn the_sax_count_is_s_plus_a_less_x() {
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    let (board, sax) = (problem.board(), formula("sax", &problem));
    let sides = "(count(2, 4, 7) > 1) + (count(3, 6, 10) > 1) + (count(12..14) > 1)";
    let spelt_out = formula(
        &format!("{sides} + count(5, 8, 9) - count(1, 4, 6, 11, 13, 15)"),
        &problem,
    );
    for bits in (0..1 << 15).step_by(37) {
        let candidate = Candidate {
            after: Position::from_bits(bits),
            jump: board.jumps()[0],
            landing: None,
        };
        assert!(
            sax.value(board, candidate) == spelt_out.value(board, candidate),
            "{bits:b}"
        );
    }
}

#[test]
fn a_policy_that_names_its_start_or_goal_keeps_to_it() {
    let [own, other_start, other_goal] = [("1", "any"), ("2", "any"), ("1", "13")]
        .map(|(start, goal)| Problem::parse("triangle", start, goal).unwrap());
    let first_move: Vec<Jump> = own.board().moves(own.start()).take(1).collect();
    let later = own.after(&first_move).unwrap();
    for (set, fitting, unfitting) in [
        ("start", &other_goal, &other_start),
        ("goal", &other_start, &other_goal),
    ] {
        let policy =
            parse_policy(&format!("epsilon(0.1, maximize(towards({set})))"), &own).unwrap();
        assert!(play(fitting, &*policy, 1, 0).is_ok());
        assert!(play(&later, &*policy, 1, 0).is_ok());
        let error = play(unfitting, &*policy, 1, 0).unwrap_err();
        assert!(
            error.message().contains(&format!("names its `{set}`")),
            "{error}"
        );
    }
    // The start is that of the game, however far it has come.
    check("count(start) - count(1)", &later, &[None], |_| 0);
}

#[test]
fn words_are_written_in_a_spec_as_they_read_back() {
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    for (text, spec) in [
        (
            "minimize(SHAPE('o./?#') + From Last)",
            "minimize(score = shape(\"o./?#\") + from_last)",
        ),
        (
            "maximize(towards(3, Goal, start))",
            "maximize(score = towards(start, goal, 3))",
        ),
        (
            "lookahead(2, prefer(-groups, sax,))",
            "lookahead(depth = 2, score = prefer(-groups, sax))",
        ),
        (
            "lookahead(score = prefer(moves), 2)",
            "lookahead(depth = 2, score = moves)",
        ),
    ] {
        for text in [text, spec] {
            assert_eq!(crate::spec::compile_one(text, &problem).unwrap().spec, spec);
        }
    }
}

#[test]
fn words_that_cannot_be_measured_are_refused_by_name() {
    let english = Problem::parse("english", "centre", "any").unwrap();
    let path = Board::from_edges("path", &[[1, 2], [2, 3]], None).unwrap();
    let path = Problem::new(path.clone(), path.hole_set("1, 2").unwrap(), None).unwrap();
    let too_wide = format!("shape('{}')", "o".repeat(17));
    let too_high = format!("shape('{}o')", "o/".repeat(16));
    for (text, problem, expected) in [
        ("shape('oo')", &path, "`shape` needs a lattice"),
        ("sax", &english, "`sax` is a rule for the 15-hole triangle"),
        ("shape", &english, "needs a drawing"),
        ("shape(oo)", &english, "needs a drawing"),
        ("shape('#?')", &english, "no peg and no empty hole"),
        ("shape('o o')", &english, "cannot hold a space"),
        ("shape('oé')", &english, "cannot hold `é`"),
        (&too_wide, &english, "too large"),
        (&too_high, &english, "too large"),
        ("distance", &english, "needs holes"),
        ("groups(1)", &english, "takes no holes"),
        ("goal", &english, "is a set of holes"),
    ] {
        let error = parse_policy(&format!("maximize({text})"), problem)
            .err()
            .unwrap();
        assert!(error.message().contains(expected), "{text}: {error}");
    }
}
