//! Which starts one row can stand for.
//!
//! `distinct` asks for every start, with no work done twice. Two problems share a row only if a
//! symmetry takes the start and the goal of one to those of the other, and every policy has that
//! symmetry. On the triangle, whose holes 1, 11 and 15 are the corners:
//!
//! ```text
//! goal   policy              rows for the corners
//! any    random              1 for all three
//! 13     random              1, and 11 for 15 too: only the mirror through 1 and 13 keeps the goal
//! any    maximize(over(4))   1 for 11 too, and 15: only the mirror through 4 and 15 keeps hole 4
//! any    maximize(over(2))   1, 11 and 15 apart: no symmetry keeps hole 2
//! any    prefer(over(start)) 1 for all three: the set turns with the start
//! ```

use std::collections::HashMap;

use peglab_engine::game::{Position, Puzzle, Symmetry};

/// One start with one goal, as an experiment asks for it.
#[derive(Clone)]
pub struct Asked {
    pub puzzle: Puzzle,
    /// Whether `distinct` asked for it, so that it may share a row with its images.
    pub may_be_joined: bool,
    /// That of a puzzle of a set, if it has one.
    pub grade: Option<u8>,
}

/// A puzzle that is played in place of its images.
pub struct Joined {
    pub first: Asked,
    /// The start of each puzzle that it stands for, its own first.
    pub stands_for: Vec<Position>,
}

/// The puzzles of each board.
pub fn by_board(asked: &[Asked]) -> impl Iterator<Item = &[Asked]> {
    asked.chunk_by(|one, next| one.puzzle.board().name() == next.puzzle.board().name())
}

/// The puzzles of one board, without those that one of the `symmetries` takes to an earlier one.
pub fn join(asked: &[Asked], symmetries: &[Symmetry]) -> Vec<Joined> {
    let mut rows: Vec<Joined> = Vec::new();
    let mut row_of: HashMap<(Position, Position), usize> = HashMap::new();
    for one in asked {
        let start = one.puzzle.start();
        let goal = one.puzzle.goal_holes();
        if one.may_be_joined {
            let row_of_image = |symmetry: &Symmetry| {
                let image = (symmetry.of(start), symmetry.of(goal));
                row_of.get(&image).copied()
            };
            if let Some(row) = symmetries.iter().find_map(row_of_image) {
                rows[row].stands_for.push(start);
                continue;
            }
            row_of.insert((start, goal), rows.len());
        }
        rows.push(Joined {
            first: one.clone(),
            stands_for: vec![start],
        });
    }
    rows
}

/// The same for every board, where no policy plays and so all of a board's symmetries count.
pub fn join_without_policies(asked: &[Asked]) -> Vec<Joined> {
    let join_all = |own: &[Asked]| join(own, own[0].puzzle.board().symmetries());
    by_board(asked).flat_map(join_all).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use crate::Experiment;
    use crate::Limits;
    use crate::damage::seeded;
    use peglab_engine::stats::are_equal;

    const BOARDS: &[&str] = &["triangle4", "3x3", "3x4", "line6"];
    /// `A` and `B` stand for holes.
    const GOALS: &[&str] = &["any", "start", "A", "all"];
    const POLICIES: &[&str] = &[
        "random",
        "optimal",
        "prefer(over(A), not into(B), moves)",
        "softmax(moves - count(like(A)))",
        "softmax(2 * out_of(A, B) + same_peg)",
        "switch(at = 3, after = minimize(count(B)))",
        "epsilon(0.2, lookahead(2, count(row(1))))",
        "minimize(distance(start))",
        "epsilon(0.1, maximize(towards(goal)))",
        "softmax(count(start) * over(A) - from_last)",
        "softmax(into(goal, B) - groups)",
    ];

    fn overall_figures(text: &str) -> Vec<f64> {
        let experiment = Experiment::parse(text).unwrap();
        let results = experiment.run(&Limits::default()).unwrap();
        let mut figures = Vec::new();
        for row in results.table("overall").unwrap().rows() {
            for column in ["mean_win_rate", "worst_win_rate", "mean_pegs"] {
                figures.push(row.number(column).unwrap().unwrap());
            }
        }
        figures
    }

    #[test]
    fn the_start_and_the_goal_turn_with_the_problem() {
        let text = |start: &str| {
            format!(
                "start = '{start}'\ngoal = 'start'\ngames = 0\n\
                 policies = ['softmax(towards(goal) - distance(start))']"
            )
        };
        let results = Experiment::parse(&text("distinct"))
            .unwrap()
            .run(&Limits::default())
            .unwrap();
        assert_eq!(results.table("summary").unwrap().rows().count(), 4);
        let [all, distinct] = ["all", "distinct"].map(|start| overall_figures(&text(start)));
        assert!(all[0] > 0.0);
        assert!(
            all.iter()
                .zip(distinct)
                .all(|(&all, distinct)| are_equal(all, distinct))
        );
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn the_means_over_distinct_are_those_over_all(
            board in select(BOARDS),
            goal in select(GOALS),
            policies in [select(POLICIES), select(POLICIES)],
            [first_hole, second_hole] in [1..=3usize, 4..=6usize],
        ) {
            let [one, other] = policies;
            let figures_from = |start: &str| {
                let text = format!(
                    "board = '{board}'\nstart = '{start}'\ngoal = '{goal}'\ngames = 0\n\
                     policies = {{ one = '{one}', other = '{other}' }}"
                );
                let text = text.replace('A', &first_hole.to_string());
                overall_figures(&text.replace('B', &second_hole.to_string()))
            };
            let all = figures_from("all");
            let distinct = figures_from("distinct");
            prop_assert_eq!([all.len(), distinct.len()], [6, 6]);
            for (of_all, of_distinct) in all.into_iter().zip(distinct) {
                prop_assert!(are_equal(of_all, of_distinct), "{} {}", of_all, of_distinct);
            }
        }
    }
}
