use std::collections::HashSet;

use super::*;
use crate::tune::contender::Contender;
use crate::tune::contest::Entrant;
use crate::tune::sameness::Description;
use crate::tune::tests::task;
use crate::tune::{Over, Settings};

fn problems(board: &str, starts: &[&str], goal: &str) -> Vec<Problem> {
    let problem = |start| Problem::parse(board, start, goal).unwrap();
    starts.iter().copied().map(problem).collect()
}

#[test]
fn the_graph_agrees_with_the_exact_engine_on_random_sums() {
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
    for (problems, opening) in [
        (vec![Problem::new(graph, graph_start, None).unwrap()], 0),
        (vec![Problem::new(highest, highest_start, None).unwrap()], 1),
        (problems("triangle", &["1", "5", "2+9"], "any"), 0),
        (problems("triangle", &["1", "4"], "start"), 0),
        (problems("triangle", &["5", "1+2"], "13"), 3),
        (vec![Problem::new(lopsided, start, None).unwrap()], 1),
    ] {
        let settings = Settings {
            opening,
            ..Settings::default()
        };
        let task = task(&settings, &problems);
        let contest = Contest::new(&task, Limits::none()).unwrap();
        let space = Sums::new(&contest, 4, Limits::none());
        let mut graph = Graph::new(&contest, usize::MAX, Limits::none());
        let mut dice = Dice::new(0, 0);
        for _ in 0..25 {
            let sum = space.draw(&mut dice);
            let text = space.ingredients.policy(&sum);
            let jumps = problems[0].board().jumps().len();
            graph.begin_sum();
            space.ingredients.set_points(&sum, jumps, &mut graph.points);
            for (start, problem) in problems.iter().enumerate() {
                let policy = parse_policy(&text, problem).unwrap();
                let contender =
                    Contender::new(problem, policy, opening, 0.0, Limits::none()).unwrap();
                let expected = contender.exact(u64::MAX).unwrap().unwrap();
                let exact = graph.exact(start, u64::MAX).unwrap().unwrap();
                assert!((exact.win_rate - expected.win_rate).abs() < 1e-12, "{text}");
                assert!(
                    (exact.mean_pegs - expected.mean_pegs).abs() < 1e-12,
                    "{text}"
                );

                // The pegs left spread by less than 4, so this is five standard errors.
                let sampled = graph.play(start, 0..10_000).unwrap();
                assert!(
                    (sampled.mean_pegs - expected.mean_pegs).abs() < 0.2,
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn the_shells_hold_each_sum_once_and_no_multiple() {
    let ingredients = Ingredients::of(problems("triangle", &["1"], "any")[0].board(), true);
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
        let space = Sums::new(&contest, 2, Limits::none());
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
fn after_a_long_opening_the_kernel_drops_a_sum_in_its_first_games() {
    let settings = Settings {
        opening: 8,
        ..Settings::default()
    };
    let task = task(&settings, &problems("english", &["centre"], "any"));
    let contest = Contest::new(&task, Limits::none()).unwrap();
    let space = Sums::new(&contest, 1, Limits::none());
    let shell = Shell::all(1, &space.ingredients)
        .into_iter()
        .find(|shell| shell.weight == 1);
    let sums: Vec<Sum> = shell.unwrap().sums(&space.ingredients).collect();
    assert!(
        sums.iter()
            .all(|sum| !space.ingredients.policy(sum).contains("chain"))
    );

    let bar = Bar {
        merit: 0.1,
        mean_pegs: None,
    };
    let mut outcomes = Vec::new();
    let entry = Entry {
        rule: &sums[0],
        bar,
    };
    space
        .judge_each(&[entry], &mut |outcome| outcomes.push(outcome))
        .unwrap();
    assert!(outcomes[0].verdict.is_none());
    assert_eq!(
        outcomes[0].work,
        FIRST_KERNEL_GAMES / KERNEL_GAMES_PER_WORK + WORK_PER_SAMPLER
    );
}

#[test]
fn a_full_graph_gives_the_figures_and_the_work_of_a_roomy_one() {
    let settings = Settings::default();
    let problems = problems("english", &["17"], "any");
    let task = task(&settings, &problems);
    let contest = Contest::new(&task, Limits::none()).unwrap();
    let space = Sums::new(&contest, 2, Limits::none());
    let tight = Limits::default().with_memory(1 << 20);
    let mut graphs = [
        Graph::new(&contest, usize::MAX, Limits::none()),
        Graph::new(&contest, 10_000, &tight),
    ];
    let jumps = problems[0].board().jumps().len();
    let mut dice = Dice::new(0, 0);
    for _ in 0..10 {
        let sum = space.draw(&mut dice);
        let [roomy, full] = graphs.each_mut().map(|graph| {
            graph.begin_sum();
            space.ingredients.set_points(&sum, jumps, &mut graph.points);
            let few = graph.play(0, 0..30).unwrap();
            let exact = graph.exact(0, CHEAP_POSITIONS).unwrap();
            (few, exact, graph.play(0, 30..500).unwrap(), graph.work)
        });
        assert_eq!(roomy, full);
    }
}
