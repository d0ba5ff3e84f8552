use std::collections::HashSet;

use super::breeding::tidied;
use super::*;
use crate::game::Problem;
use crate::spec::{compile_one, parse_policy};
use crate::tune::Objective;
use crate::tune::contest::{Bar, Round, Verdict};
use crate::tune::engines::ByEngines;
use crate::tune::sameness::Description;
use crate::tune::shortcut::Shortcut;
use crate::tune::space::{Entry, Outcome, Space};
use crate::tune::tests::task;
use crate::tune::{Over, Settings};

fn problems(board: &str, starts: &[&str], goal: &str) -> Vec<Problem> {
    let problem = |start| Problem::parse(board, start, goal).unwrap();
    starts.iter().copied().map(problem).collect()
}

fn by_exact_engine(contest: &Contest<'_>, text: &str) -> Verdict {
    let make = |problem: &Problem| parse_policy(text, problem);
    let mut entrant = ByEngines::new(contest, make, Limits::none());
    let verdict = contest.judge(&mut entrant, &[Round::Exact(u64::MAX)], Bar::NONE);
    verdict.unwrap().unwrap()
}

#[test]
fn the_graph_agrees_with_the_exact_engine_on_random_sums() {
    compare_with_the_exact_engine(0);
}

#[test]
#[ignore = "takes seconds"]
fn the_race_agrees_with_the_exact_engine_on_random_sums() {
    compare_with_the_exact_engine(5);
}

/// So many of the sums of each game also run `races`.
fn compare_with_the_exact_engine(races: usize) {
    let (lopsided, start) =
        crate::game::Board::from_drawing("l", "square", "ooo\noo.o\noooo\noo").unwrap();
    let edges = [
        [1, 2],
        [2, 3],
        [3, 1],
        [3, 4],
        [4, 5],
        [5, 6],
        [6, 3],
        [6, 7],
        [7, 8],
    ];
    let graph = crate::game::Board::from_edges("g", &edges, None).unwrap();
    let graph_start = graph.complement(graph.hole_set("1").unwrap());
    let highest = crate::game::Board::named("triangle15").unwrap();
    let highest_start = highest.hole_set("90+91+103+104+105+118+119").unwrap();
    let one = |board, start| vec![Problem::new(board, start, None).unwrap()];
    for (problems, opening, slip, objective) in [
        (one(graph, graph_start), 0, 0.2, Objective::Pegs),
        (one(highest, highest_start), 1, 0.0, Objective::Pegs),
        (one(lopsided, start), 1, 0.1, Objective::Pegs),
        (
            problems("triangle", &["1", "5"], "any"),
            0,
            0.05,
            Objective::Wins,
        ),
        (
            problems("triangle", &["1", "4"], "start"),
            0,
            0.0,
            Objective::Wins,
        ),
        (
            problems("triangle", &["5", "1+2"], "13"),
            3,
            0.1,
            Objective::Wins,
        ),
    ] {
        let settings = Settings {
            opening,
            slip,
            objective,
            ..Settings::default()
        };
        let task = task(&settings, &problems);
        let contest = Contest::new(&task, Limits::none()).unwrap();
        let space = Sums::new(&contest, 4, Limits::none()).unwrap();
        let mut dice = Dice::new(0, 0);
        let sums: Vec<Sum> = (0..20).map(|_| space.draw(&mut dice)).collect();
        let bar = Bar::NONE;
        let entries: Vec<_> = sums.iter().map(|rule| Entry { rule, bar }).collect();
        let mut verdicts = Vec::new();
        let mut keep = |outcome: Outcome| verdicts.push(outcome.verdict.unwrap());
        space.judge_each(&entries, &mut keep).unwrap();
        for (index, (entry, exact)) in entries.iter().zip(verdicts).enumerate() {
            let text = space.ingredients.policy(entry.rule);
            let expected = by_exact_engine(&contest, &text);
            assert!((exact.merit - expected.merit).abs() < 1e-10, "{text}");
            if index < races {
                // A merit spreads by at most 0.5 and the pegs by less than 2: five standard errors.
                let raced = space.judge_by_race(entry).unwrap().verdict.unwrap();
                assert!((raced.merit - expected.merit).abs() < 0.028, "{text}");
                assert!(
                    (raced.mean_pegs - expected.mean_pegs).abs() < 0.11,
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn the_shortcut_of_templates_agrees_with_the_exact_engine() {
    let settings = Settings {
        opening: 1,
        slip: 0.1,
        ..Settings::default()
    };
    let task = task(&settings, &problems("triangle", &["1", "4"], "any"));
    let mut contest = Contest::new(&task, Limits::none()).unwrap();
    for text in [
        "prefer(isolated == 0, -into(corners), from_last < 2)",
        "switch(5, epsilon(0.3, maximize(sax)), lookahead(2, pairs))",
        "maximize(pairs - distance(start))",
        "softmax(moves - corners, temperature = 0.5)",
    ] {
        let expected = by_exact_engine(&contest, text).merit;
        // Five standard errors of a race.
        for (is_small, tolerance) in [(true, 1e-10), (false, 0.028)] {
            contest.is_small = is_small;
            let sample = |problem: &Problem| compile_one(text, problem);
            let shortcut = Shortcut::new(&contest, &sample, 8192, Limits::none());
            let shortcut = shortcut.unwrap().unwrap();
            let make = |problem: &Problem| parse_policy(text, problem);
            let outcome = shortcut.judge(&make, Bar::NONE, Limits::none()).unwrap();
            assert_eq!(outcome.is_none(), !is_small && text.starts_with("softmax"));
            if let Some(outcome) = outcome {
                let merit = outcome.verdict.unwrap().merit;
                assert!((merit - expected).abs() < tolerance, "{text}");
            }
        }
    }
}

#[test]
fn the_shells_hold_each_sum_once_and_no_multiple() {
    let settings = Settings::default();
    let task = task(&settings, &problems("4x4", &["1+2+3+4+5+6+7+8"], "any"));
    let contest = Contest::new(&task, Limits::none()).unwrap();
    let ingredients = Sums::new(&contest, 2, Limits::none()).unwrap().ingredients;
    let shells = Shell::all(2, &ingredients).into_iter();
    let light_shells = shells.filter(|shell| shell.weight <= 4);
    let sums: Vec<Sum> = light_shells
        .flat_map(|shell| shell.sums(&ingredients))
        .collect();
    // Of the 16 pairs of sizes up to 4, 11 have no common factor, and each has 4 pairs of signs.
    let count = ingredients.len();
    assert_eq!(sums.len(), 2 * count + 44 * count * (count - 1) / 2);
    assert_eq!(sums.iter().collect::<HashSet<_>>().len(), sums.len());
    assert!(
        sums.iter()
            .all(|sum| tidied(sum.clone()).as_ref() == Some(sum))
    );
}

#[test]
fn dropping_rules_early_loses_no_leader() {
    for over in [Over::Mean, Over::Worst] {
        let settings = Settings {
            over,
            trials: Some(1000),
            ..Settings::default()
        };
        let task = task(&settings, &problems("triangle", &["1", "4", "5"], "any"));
        let contest = Contest::new(&task, Limits::none()).unwrap();
        let space = Sums::new(&contest, 2, Limits::none()).unwrap();
        let shells = Shell::all(2, &space.ingredients).into_iter();
        let sums = shells.flat_map(|shell| shell.sums(&space.ingredients));
        let sums: Vec<Sum> = sums.take(600).collect();

        let bar = Bar {
            merit: 0.0,
            mean_pegs: None,
        };
        let entries: Vec<_> = sums.iter().map(|rule| Entry { rule, bar }).collect();
        let mut merits = Vec::new();
        let mut keep = |outcome: Outcome| merits.push(outcome.verdict.unwrap().merit);
        space.judge_each(&entries, &mut keep).unwrap();
        let mut ranked: Vec<(f64, &Sum)> = merits.into_iter().zip(&sums).collect();
        ranked.sort_by(|(a_merit, a), (b_merit, b)| {
            let by_complexity = space.complexity(a).order(&space.complexity(b));
            b_merit
                .total_cmp(a_merit)
                .then(by_complexity)
                .then(a.cmp(b))
        });
        let mut search = Search::begin(&space, &task, USUAL_BUDGET, Limits::none());
        assert!(search.try_each(sums.iter().cloned(), USUAL_BUDGET).unwrap());
        let leaders = search.finish(Coverage::Sums(Vec::new())).leaders;
        let describe = |sum| Description::of(&space.spec(sum).unwrap(), &task, Limits::none());
        assert_eq!(
            leaders[0].description.spec,
            describe(ranked[0].1).unwrap().spec
        );
        let best_of_one_term = ranked.iter().find(|(_, sum)| sum.len() == 1);
        for (_, sum) in ranked[..10].iter().chain(best_of_one_term) {
            let sameness = describe(sum).unwrap().sameness;
            assert!(
                leaders
                    .iter()
                    .any(|one| one.description.sameness == sameness)
            );
        }
    }
}

#[test]
fn a_race_drops_a_poor_sum_after_one_round() {
    let settings = Settings {
        slip: 0.05,
        ..Settings::default()
    };
    let task = task(&settings, &problems("english", &["17", "1"], "any"));
    let contest = Contest::new(&task, Limits::none()).unwrap();
    let space = Sums::new(&contest, 1, Limits::none()).unwrap();
    let rule = &Sum::from_slice(&[Term {
        ingredient: 0,
        weight: 1,
    }]);
    let outcome = |merit| {
        let bar = Bar { merit, ..Bar::NONE };
        space.judge_by_race(&Entry { rule, bar }).unwrap()
    };
    let [dropped, kept] = [0.2, 0.0].map(outcome);
    assert!(dropped.verdict.is_none() && kept.verdict.is_some());
    assert!(10 * dropped.work < kept.work);
}
