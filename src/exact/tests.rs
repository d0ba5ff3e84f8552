//! The engine against naive recursion, on random small boards.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::*;
use crate::game::testing::{any_problem, naive_moves, seeded};
use crate::game::{Hole, Jump, Position, Problem};
use crate::limits::Limits;
use crate::policy::{Policy, Turn};
use crate::stats::are_equal;
use crate::{ErrorKind, parse_policy};

const POLICIES: [&str; 7] = [
    "random",
    "max-next-moves",
    "switch(3, after = min-next-moves)",
    "softmax(pairs - count(1), 0.7)",
    "minimize(spread + into(2))",
    "epsilon(0.2, lookahead(2, chain - isolated))",
    "switch(2, after = optimal)",
];

/// A policy that owns to no symmetry and no rule, and so takes the plainest paths.
struct Asymmetric<'a>(&'a dyn Policy);

impl Policy for Asymmetric<'_> {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<(), crate::Error> {
        self.0.weigh(turn, weights)
    }
}

/// The chance of each position that play reaches, by plain maps and no symmetry.
fn naive_chances(problem: &Problem, policy: &dyn Policy) -> BTreeMap<Position, f64> {
    let mut chances = BTreeMap::from([(problem.start(), 1.0)]);
    for pegs in (2..=problem.start().pegs()).rev() {
        for (position, chance) in chances
            .clone()
            .into_iter()
            .filter(|(position, _)| position.pegs() == pegs)
        {
            let moves = naive_moves(problem.board(), position);
            let mut weights = vec![0.0; moves.len()];
            if !moves.is_empty() {
                policy
                    .weigh(
                        &Turn {
                            problem,
                            position,
                            moves: &moves,
                        },
                        &mut weights,
                    )
                    .unwrap();
            }
            for (jump, weight) in moves.into_iter().zip(&weights) {
                *chances.entry(position.after(jump)).or_default() +=
                    chance * weight / weights.iter().sum::<f64>();
            }
        }
    }
    chances
}

/// Calls `visit` with every sequence of moves and the position after it.
fn every_sequence(
    problem: &Problem,
    position: Position,
    moves: &mut Vec<Jump>,
    visit: &mut dyn FnMut(&[Jump], Position),
) {
    visit(moves, position);
    for jump in naive_moves(problem.board(), position) {
        moves.push(jump);
        every_sequence(problem, position.after(jump), moves, visit);
        moves.pop();
    }
}

fn chains(moves: &[Jump]) -> usize {
    moves.chunk_by(|a, b| a.to == b.from).count()
}

fn check_odds(problem: &Problem, text: &str) -> Result<(), TestCaseError> {
    let Ok(policy) = parse_policy(text, problem) else {
        return Ok(());
    };
    let limits = Limits::default();
    let found = [
        odds(problem, &*policy, &limits).unwrap(),
        odds(problem, &Asymmetric(&*policy), &limits).unwrap(),
    ];
    let mut expected = vec![0.0; problem.outcomes()];
    for (position, chance) in naive_chances(problem, &*policy) {
        if naive_moves(problem.board(), position).is_empty() {
            expected[problem.outcome(position)] += chance;
        }
    }
    for odds in found {
        prop_assert!(
            odds.0.iter().zip(&expected).all(|(a, b)| are_equal(*a, *b)),
            "{text}: {odds:?} {expected:?}"
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn odds_are_those_of_naive_recursion(problem in any_problem(4, 4), text in proptest::sample::select(&POLICIES[..])) {
        check_odds(&problem, text)?;
    }

    /// Few pegs on a board with outer holes, so that levels have many blocks.
    #[test]
    fn odds_are_right_on_boards_of_many_blocks(problem in any_problem(8, 8), text in proptest::sample::select(&POLICIES[..])) {
        let last = problem.board().size() - 1;
        let start = problem.start().holes().filter(|hole| hole.index().min(last - hole.index()) < 7).collect();
        if let Ok(problem) = Problem::new(problem.board().clone(), start, problem.goal()) {
            check_odds(&problem, text)?;
        }
    }

    #[test]
    fn counts_and_extremes_are_those_of_naive_recursion(problem in any_problem(3, 4)) {
        let (limits, board) = (Limits::default(), problem.board());
        let mut levels: BTreeMap<usize, (BTreeSet<Position>, u128, u128)> = BTreeMap::new();
        let (mut finishes, mut winnable, mut fewest) = (BTreeMap::<Hole, u128>::new(), BTreeSet::new(), None);
        every_sequence(&problem, problem.start(), &mut Vec::new(), &mut |moves, position| {
            let level = levels.entry(moves.len()).or_default();
            level.0.insert(position);
            level.1 += 1;
            level.2 += u128::from(naive_moves(board, position).is_empty());
            if problem.is_won(position) {
                *finishes.entry(position.holes().next().unwrap()).or_default() += 1;
                winnable.extend((0..=moves.len()).map(|made| moves[..made].iter().copied().fold(problem.start(), Position::after)));
                fewest = Some(fewest.unwrap_or(usize::MAX).min(chains(moves)));
            }
        });
        let found = enumerate(&problem, &limits).unwrap();
        prop_assert_eq!(found.levels.len(), levels.len());
        for (level, (positions, sequences, ending)) in found.levels.iter().zip(levels.values()) {
            let group = || board.symmetries().iter().filter(|symmetry| symmetry.keeps(problem.start()));
            let orbits: BTreeSet<_> = positions.iter().map(|&position| group().map(|symmetry| symmetry.of(position)).min()).collect();
            prop_assert_eq!((level.positions, level.up_to_symmetry), (positions.len() as u64, orbits.len() as u64));
            prop_assert_eq!((level.sequences, level.ending), (*sequences, *ending));
            prop_assert_eq!(level.winnable, positions.intersection(&winnable).count() as u64);
        }
        prop_assert_eq!(&found.finishes, &finishes.into_iter().map(|(hole, wins)| Finish { hole, wins }).collect::<Vec<_>>());
        let fraction = found.random_fraction.unwrap();
        prop_assert!(are_equal(*fraction.numer() as f64 / *fraction.denom() as f64, found.random.win()));
        prop_assert_eq!(fewest_chains(&problem, &limits).unwrap().map(|moves| chains(&moves)), fewest);
        prop_assert_eq!(any_win(&problem, &limits).unwrap().is_some(), fewest.is_some());

        let shortest = shortest_game(&problem, &limits).unwrap();
        prop_assert_eq!(shortest.len(), found.shortest_game);
        prop_assert_eq!(board.count_moves(shortest.into_iter().fold(problem.start(), Position::after)), 0);

        let policy = parse_policy("softmax(moves)", &problem).unwrap();
        let chances = naive_chances(&problem, &*policy);
        let by_move = explain(&problem, &*policy, &limits).unwrap().by_move;
        for (made, &Survival { still_winnable: still, thrown_away: lost }) in by_move.iter().enumerate() {
            let alive = winnable.iter().filter(|position| position.pegs() + made == problem.start().pegs());
            prop_assert!(are_equal(still, alive.map(|position| chances[position]).sum()));
            prop_assert!(made == 0 || are_equal(still + lost, by_move[made - 1].still_winnable));
        }
    }
}

#[test]
fn asymmetric_formulas_and_goals_agree_with_symmetry_turned_off() {
    for (start, goal) in [("1", "any"), ("1", "7"), ("5", "13"), ("4", "9")] {
        for text in [
            "maximize(count(7))",
            "random",
            "optimal",
            "switch(5, after = optimal)",
            "maximize(purges - edges)",
        ] {
            check_odds(&Problem::parse("triangle", start, goal).unwrap(), text).unwrap();
        }
    }
}

#[test]
fn a_row_of_a_sweep_gets_the_same_bits_as_alone_on_any_threads() {
    let (problem, limits) = (
        Problem::parse("5x5", "centre", "any").unwrap(),
        Limits::default(),
    );
    let policies = ["switch(6)", "random", "switch(12)", "softmax(moves)"]
        .map(|text| parse_policy(text, &problem).unwrap());
    let pool = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    };
    let alone = pool(1).install(|| {
        policies
            .each_ref()
            .map(|policy| Some(odds(&problem, &**policy, &limits).unwrap()))
    });
    let mut together = [None, None, None, None];
    pool(5).install(|| {
        odds_of_each(
            &problem,
            &policies.each_ref().map(|policy| &**policy),
            &limits,
            &mut |row, odds| {
                together[row] = Some(odds?);
                Ok(())
            },
        )
        .unwrap();
    });
    assert_eq!(alone, together);
}

#[test]
fn limits_stop_the_walk() {
    let problem = Problem::parse("english", "centre", "any").unwrap();
    let random = parse_policy("random", &problem).unwrap();
    let stopped = |limits| odds(&problem, &*random, &limits).unwrap_err().kind();
    assert_eq!(
        stopped(Limits::default().with_positions(10_000)),
        ErrorKind::TooManyPositions
    );
    assert_eq!(
        stopped(Limits::default().with_memory(8 << 20)),
        ErrorKind::OutOfMemory
    );
}

#[test]
fn the_english_centre_has_its_published_winnable_positions_up_to_symmetry() {
    let tablebase = Tablebase::new(
        &Problem::parse("english", "centre", "centre").unwrap(),
        &Limits::default(),
    )
    .unwrap();
    let values = tablebase
        .levels
        .iter()
        .flat_map(|level| &level.pages)
        .flat_map(|page| &page.values);
    // OEIS A112738.
    assert_eq!(values.filter(|&&best| best == 0).count(), 1_679_072);
}
