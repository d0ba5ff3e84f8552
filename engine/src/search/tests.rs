//! The solver against naive search, on random boards of up to 22 holes and on few pegs of large ones.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::chains::{Bounds, close_in};
use super::{Aim, Proof, verdicts};
use crate::exact::{Meeting, count_wins};
use crate::game::sparse::any_sparse_problem;
use crate::game::testing::{any_listed_problem, any_problem, naive_moves, seeded};
use crate::game::{Board, Colouring, Hole, Jump, Position, Problem, Puzzle};
use crate::limits::Limits;
use crate::pagoda::{Pagoda, Pool};

/// All that can be said of one position, by trying every move.
#[derive(Clone)]
struct Truth {
    fewest_pegs: usize,
    wins: u128,
    /// For each peg that can begin a win, the fewest chains if it does.
    chains: BTreeMap<Hole, usize>,
}

struct Naive<'a> {
    puzzle: &'a Puzzle,
    known: BTreeMap<Position, Truth>,
}

impl<'a> Naive<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let mut naive = Self {
            puzzle,
            known: BTreeMap::new(),
        };
        naive.visit(puzzle.start());
        naive
    }

    fn visit(&mut self, position: Position) -> &Truth {
        if !self.known.contains_key(&position) {
            let mut truth = Truth {
                fewest_pegs: position.pegs(),
                wins: self.puzzle.is_won(position).into(),
                chains: BTreeMap::new(),
            };
            for jump in naive_moves(self.puzzle.board(), position) {
                let is_won = self.puzzle.is_won(position.after(jump));
                let child = self.visit(position.after(jump));
                truth.fewest_pegs = truth.fewest_pegs.min(child.fewest_pegs);
                truth.wins += child.wins;
                let onward = child
                    .chains
                    .iter()
                    .map(|(&peg, chains)| chains + usize::from(peg != jump.to));
                if let Some(chains) = onward.chain(is_won.then_some(1)).min() {
                    let best = truth.chains.entry(jump.from).or_insert(chains);
                    *best = chains.min(*best);
                }
            }
            self.known.insert(position, truth);
        }
        &self.known[&position]
    }

    fn of_start(&self) -> &Truth {
        &self.known[&self.puzzle.start()]
    }
}

/// Problems with every kind of goal. A pattern is one that some moves lead to, or else a mirror
/// image of that, so that many can be reached and many cannot.
fn any_puzzle() -> impl Strategy<Value = Puzzle> {
    let on_lattice = prop_oneof![8 => any_problem(3, 4), 6 => any_problem(4, 4), 2 => any_problem(2, 11), 1 => any_problem(3, 7)];
    let is_quick = |problem: &Problem| problem.start().pegs() * problem.board().jumps().len() < 900;
    let on_lattice = on_lattice.prop_filter("too slow", is_quick);
    let problems =
        prop_oneof![12 => on_lattice, 4 => any_listed_problem(9), 1 => any_sparse_problem()];
    let choices = proptest::collection::vec(any::<usize>(), 0..12);
    (problems, 0..6, choices).prop_map(|(problem, kind, choices)| {
        let board = problem.board().clone();
        let mut position = problem.start();
        for choice in &choices {
            let moves: Vec<Jump> = board.moves(position).collect();
            if !moves.is_empty() {
                position = position.after(moves[choice % moves.len()]);
            }
        }
        let image = board.symmetries().last().unwrap().of(position);
        let goal = match kind {
            0 => position.joined("+"),
            1 => image.joined("+"),
            2 => format!("{} pegs", position.pegs()),
            _ => return problem.into(),
        };
        Puzzle::new(problem, &goal).unwrap()
    })
}

/// Where `moves` lead, which must be legal.
fn end_of(puzzle: &Puzzle, moves: &[Jump]) -> Position {
    puzzle.after(moves).unwrap().start()
}

fn check_pagoda(board: &Board, pagoda: &Pagoda, position: Position, ends: &[Position]) {
    let weight = |hole: Hole| pagoda.weights()[hole.number() - 1];
    let total = |position: Position| position.holes().map(weight).sum::<i32>();
    assert_eq!(pagoda.weights().len(), board.size());
    for jump in board.jumps() {
        assert!(weight(jump.from) + weight(jump.over) >= weight(jump.to));
    }
    assert!(ends.iter().all(|&end| total(position) < total(end)));
}

fn check_proof(puzzle: &Puzzle, proof: &Proof) {
    let board = puzzle.board();
    match proof {
        Proof::Pagoda(pagoda) => {
            check_pagoda(board, pagoda, puzzle.start(), &puzzle.ends().unwrap())
        }
        Proof::Class => {
            let wins = puzzle.wins().unwrap();
            let colourings = Colouring::against(board, puzzle.start(), &wins);
            for colouring in &colourings {
                for &jump in board.jumps() {
                    let before = Position::from_iter([jump.from, jump.over]);
                    assert!(colouring.allows(before, before.after(jump)));
                }
            }
            let is_ruled_out = |&win| {
                colourings
                    .iter()
                    .any(|own| !own.allows(puzzle.start(), win))
            };
            assert!(wins.iter().all(is_ruled_out));
        }
        Proof::Search => {}
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    #[ignore = "takes seconds"]
    fn every_aim_agrees_with_naive_search(puzzle in any_puzzle()) {
        let naive = Naive::new(&puzzle);
        let truth = naive.of_start();
        for aim in [Aim::Win, Aim::FewestChains, Aim::FewestPegs] {
            let answer = puzzle.solve(aim, Limits::none());
            prop_assert!(answer.gave_up.is_none());
            prop_assert_eq!(answer.proof.is_none(), truth.wins > 0);
            answer.proof.iter().for_each(|proof| check_proof(&puzzle, proof));
            let Some(game) = answer.game else {
                prop_assert!(truth.wins == 0 && aim != Aim::FewestPegs);
                continue;
            };
            let end = end_of(&puzzle, &game.moves);
            prop_assert_eq!(puzzle.is_won(end), truth.wins > 0);
            if truth.wins == 0 {
                prop_assert_eq!(end.pegs(), truth.fewest_pegs);
            } else if aim == Aim::FewestChains {
                let fewest = truth.chains.values().copied().min().unwrap_or(0);
                prop_assert_eq!((game.chains().count(), answer.lower_bound), (fewest, Some(fewest)));
            }
        }
    }

    /// Beams settle boards as small as these, so here the walks are made to.
    #[test]
    #[ignore = "takes seconds"]
    fn walks_from_both_ends_agree_with_naive_search(puzzle in any_puzzle()) {
        let naive = Naive::new(&puzzle);
        let limits = Limits::none();
        if let Some(ends) = puzzle.ends().filter(|ends| !ends.is_empty()) {
            let line = Meeting::new(puzzle.problem(), &[puzzle.start()], &ends, limits).unwrap().line().unwrap();
            prop_assert_eq!(line.is_some(), naive.of_start().wins > 0);
            prop_assert!(line.is_none_or(|moves| puzzle.is_won(end_of(&puzzle, &moves))));
        }
        let moves = naive_moves(puzzle.board(), puzzle.start());
        let children: Vec<Position> = moves.iter().map(|&jump| puzzle.start().after(jump)).collect();
        for rounds in [0, verdicts::rounds(&puzzle)] {
            let wins = verdicts::can_win(&puzzle, &children, rounds, limits).unwrap();
            let fewest = verdicts::fewest_pegs(&puzzle, &children, &wins, rounds, limits).unwrap();
            for (place, child) in children.iter().enumerate() {
                let truth = &naive.known[child];
                prop_assert_eq!((wins[place], fewest[place]), (truth.wins > 0, truth.fewest_pegs));
            }
        }
    }

    #[test]
    fn wins_are_counted_as_by_naive_search(
        problem in prop_oneof![12 => any_problem(3, 5), 4 => any_listed_problem(9), 1 => any_sparse_problem()],
    ) {
        let puzzle = Puzzle::from(problem.clone());
        let naive = Naive::new(&puzzle);
        let counts = count_wins(&problem, Limits::none()).unwrap();
        let mut winnable = vec![0; problem.start().pegs()];
        for (position, truth) in &naive.known {
            winnable[problem.start().pegs() - position.pegs()] += u64::from(truth.wins > 0);
        }
        prop_assert_eq!((counts.wins, counts.winnable), (naive.of_start().wins, winnable));
        let odds = crate::odds(&problem, &crate::policy::Rule::Any, Limits::none()).unwrap();
        prop_assert!((counts.random_probability - odds.win()).abs() < 1e-12);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn hints_agree_with_naive_search_without_a_lattice_and_on_the_highest_holes(
        problem in prop_oneof![any_listed_problem(9), any_sparse_problem()],
    ) {
        let puzzle = Puzzle::from(problem);
        let naive = Naive::new(&puzzle);
        let advice = puzzle.hint(None, Limits::none()).unwrap();
        let mut moves: Vec<Jump> = advice.iter().map(|own| own.jump).collect();
        moves.sort();
        prop_assert_eq!(moves, naive_moves(puzzle.board(), puzzle.start()));
        for own in advice {
            let truth = &naive.known[&puzzle.start().after(own.jump)];
            prop_assert_eq!((own.wins, own.fewest_pegs), (truth.wins > 0, truth.fewest_pegs));
        }
    }
}

/// Half the holes can be chosen in more ways than fit 128 bits once they are multiplied out.
#[test]
fn a_goal_of_very_many_positions_is_not_listed() {
    let problem = Problem::parse("8x16", "1", "any").unwrap();
    assert!(Puzzle::new(problem, "64 pegs").unwrap().ends().is_none());
}

/// Boards that are full but for a hole have the regions that random ones lack.
#[test]
fn fewest_chains_agree_with_naive_search_from_every_start() {
    let mut solved = 0;
    for name in ["triangle5", "3x4", "4x4", "rhombus4"] {
        let board = Board::named(name).unwrap();
        for empty in board.starts("distinct").unwrap() {
            let puzzle =
                Puzzle::from(Problem::new(board.clone(), board.complement(empty), None).unwrap());
            let Some(best) = puzzle.solve(Aim::Win, Limits::none()).game else {
                continue;
            };
            let mut bounds = Bounds { best, lower: 1 };
            close_in(&puzzle, &mut bounds, Limits::none()).unwrap();
            let fewest = Naive::new(&puzzle)
                .of_start()
                .chains
                .values()
                .copied()
                .min();
            assert_eq!(Some(bounds.lower), fewest, "{puzzle}");
            assert!(puzzle.is_won(end_of(&puzzle, &bounds.best.moves)));
            solved += 1;
        }
    }
    assert!(solved >= 8);
}

#[test]
fn a_pool_rules_out_most_of_what_pagodas_can_and_nothing_that_can_be_won() {
    let puzzle = Puzzle::from(Problem::parse("4x4", "2", "15").unwrap());
    let ends = puzzle.ends().unwrap();
    let naive = Naive::new(&puzzle);
    let positions: Vec<Position> = naive.known.keys().copied().collect();
    let mut pool = Pool::new(puzzle.board(), puzzle.start(), ends.clone());
    let nth = |place| positions[place as usize % positions.len()];
    // As if the level were wide enough to repay a few dozen programmes.
    pool.learn(4_000_000, nth, Limits::none()).unwrap();

    assert!(naive.of_start().wins > 0);
    assert!(
        naive
            .known
            .iter()
            .all(|(&at, truth)| truth.wins == 0 || pool.allows(at))
    );
    let mut separable: Vec<Position> = positions.into_iter().step_by(16).collect();
    separable.retain(|&at| Pagoda::separating(puzzle.board(), at, &ends).is_some());
    let ruled_out = separable.iter().filter(|&&at| !pool.allows(at)).count();
    assert!(
        2 * ruled_out > separable.len(),
        "{ruled_out} of {}",
        separable.len()
    );
}

/// A start from which one peg can be left: `undone` jumps back from one of the board's last holes.
fn won_backwards(board: Board, last: usize, undone: &[usize]) -> Option<Puzzle> {
    let goal = board.holes().nth(board.size() - 1 - last % board.size())?;
    let mut start = Position::only(goal);
    for choice in undone {
        let moves: Vec<Jump> = board.moves(board.complement(start)).collect();
        if !moves.is_empty() {
            start = start.after(moves[choice % moves.len()]);
        }
    }
    let goal = last.is_multiple_of(2).then_some(goal);
    let problem = Problem::new(board, start, goal).ok()?;
    (start.pegs() > 1).then(|| problem.into())
}

/// Graphs, lists of lines, and the highest holes of the largest boards.
fn any_winnable_puzzle() -> impl Strategy<Value = Puzzle> {
    let (diagonal, _) = Board::from_drawing("d", "diagonal", &"ooooooooooo\n".repeat(11)).unwrap();
    let large = proptest::sample::select(vec![Board::named("triangle15").unwrap(), diagonal]);
    let listed = any_listed_problem(12).prop_map(|problem| problem.board().clone());
    let undone = |most| proptest::collection::vec(any::<usize>(), 3..most);
    let parts =
        prop_oneof![3 => (listed, 0..12_usize, undone(11)), 1 => (large, 0..60_usize, undone(8))];
    parts.prop_filter_map("no jump to undo", |(board, last, undone)| {
        won_backwards(board, last, &undone)
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    #[ignore = "takes seconds"]
    fn fewest_chains_agree_with_naive_search_on_any_board(puzzle in any_winnable_puzzle()) {
        let fewest = Naive::new(&puzzle).of_start().chains.values().copied().min();
        let answer = puzzle.solve(Aim::FewestChains, Limits::none());
        let game = answer.game.unwrap();
        prop_assert!(puzzle.is_won(end_of(&puzzle, &game.moves)));
        prop_assert_eq!((Some(game.chains().count()), answer.lower_bound), (fewest, fewest));
    }
}

/// The line of docs/findings.md.
#[test]
fn the_central_game_of_9x9_is_won_in_30_chains() {
    let line = "e7-e5, e4-e6, e2-e4, e9-e7-e5-e3, c4-e4-e2, c5-e5, g6-e6-e4, g3-e3-e5, g4-g6, c7-c5, \
        g7-g5, c2-c4-c6-e6-e4-g4-g6, a2-c2, a4-a2, c1-c3-a3, e1-e3-c3, a7-c7-e7-g7-g5, g1-g3, \
        a9-a7, a6-a8, i4-g4-g2-e2-c2-c4-a4-a6-c6, i3-g3, i6-i4, c9-c7-c5-a5, i1-i3-i5, \
        i8-i6-g6-g4-g2-i2, g9-g7-i7, i9-g9-e9-c9-a9-a7, a2-a4-a6-a8-c8-e8-g8-i8-i6-i4, \
        a1-c1-e1-g1-i1-i3-i5-g5-e5";
    let puzzle = Puzzle::from(Problem::parse("9x9", "centre", "centre").unwrap());
    let game = puzzle.replay(line).unwrap();
    assert!(game.is_won);
    assert_eq!(game.chains().count(), 30);
}
