use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::sameness::Description;
use super::*;
use crate::limits::Observer;
use crate::spec::{Sources, parse_policy};

/// A task on `problems`, which are of equal weight.
pub fn task<'a>(settings: &'a Settings, problems: &[Problem]) -> Task<'a> {
    let start = |problem: &Problem| Start {
        problem: problem.clone(),
        weight: 1.0,
    };
    Task {
        settings,
        starts: problems.iter().map(start).collect(),
        usual_starts: Vec::new(),
        games: Some(50),
        seed: 0,
        sources: Sources::default(),
        logbook: None,
    }
}

fn triangle() -> Problem {
    Problem::parse("triangle", "1", "any").unwrap()
}

fn describe(text: &str, slip: f64) -> Description {
    let settings = Settings {
        slip,
        ..Settings::default()
    };
    Description::of(text, &task(&settings, &[triangle()]), Limits::none()).unwrap()
}

fn are_same(first: &str, second: &str) -> bool {
    describe(first, 0.2).sameness == describe(second, 0.2).sameness
}

#[test]
fn rules_are_compared_where_their_games_go() {
    // The two differ only after a first move from 6, which takes a slip.
    let first = "switch(2, maximize(out_of(4)), random)";
    let second = "switch(2, maximize(out_of(4)), switch(3, maximize(out_of(4)), random))";
    assert_eq!(
        describe(first, 0.0).sameness,
        describe(second, 0.0).sameness
    );
    assert!(!are_same(first, second));
}

#[test]
fn rules_are_written_as_a_person_would() {
    for (text, expected) in [
        (
            "maximize(1 * moves + -2 * corners + 0 * pairs - -1 * chain)",
            "maximize(score = moves - 2 * corners + chain)",
        ),
        (
            "minimize(0 * moves + -3 * pairs / 2 + -1 * (edges + 1 * chain))",
            "minimize(score = -3 * pairs / 2 - (edges + chain))",
        ),
        (
            "prefer(0 * moves, -1 * into(corners), 1 * (isolated == 0), into(corners))",
            "prefer(-into(corners), isolated == 0)",
        ),
        (
            "softmax(if(pegs > 1 * 6, moves * -1, 1 / pairs), 1)",
            "softmax(score = if(pegs > 6, -moves, 1 / pairs), temperature = 1)",
        ),
        ("prefer(0 * moves, 0 * pairs)", "random"),
    ] {
        let spec = describe(text, 0.0).spec;
        assert_eq!(spec, expected);
        let odds = |text| {
            let policy = parse_policy(text, &triangle()).unwrap();
            let odds = crate::exact::odds(&triangle(), &*policy, Limits::none());
            odds.unwrap().mean_pegs()
        };
        assert!((odds(text) - odds(&spec)).abs() < 1e-12, "{text}");
    }
}

#[test]
fn rules_that_differ_only_in_writing_are_the_same() {
    for other in [
        "maximize(3 * moves - corners * 3)",
        "maximize((moves - corners) / 10 + 7)",
        "minimize(corners - moves + 0 * chain)",
        "maximize(moves + edges + interior)",
        "maximize(moves - corners + 0.1 * pegs)",
        "maximize(moves - into(1, 11, 15) + out_of(1, 11, 15))",
        "prefer(0 * pairs, moves - corners)",
    ] {
        assert!(are_same("maximize(moves - corners)", other), "{other}");
    }
    assert!(are_same("softmax(moves, 1)", "softmax(2 * moves, 2)"));
    assert!(are_same("random", "maximize(corners + edges + interior)"));
    assert!(are_same(
        "prefer(moves, pairs)",
        "maximize(99 * moves + pairs)"
    ));
    assert!(are_same(
        "lookahead(2, moves)",
        "lookahead(2, moves - pegs)"
    ));
    assert!(are_same("switch(at = 1)", "maximize(moves)"));
}

#[test]
fn rules_that_play_differently_are_not() {
    for (first, second) in [
        ("maximize(moves - corners)", "maximize(corners - moves)"),
        ("maximize(moves - corners)", "maximize(moves - 2 * corners)"),
        ("softmax(moves)", "softmax(2 * moves)"),
        ("prefer(moves, pairs)", "prefer(pairs, moves)"),
        ("switch(at = 3)", "switch(at = 4)"),
        ("lookahead(2, moves)", "lookahead(3, moves)"),
        ("epsilon(0.1, maximize(moves))", "maximize(moves)"),
        ("mcts(2)", "mcts(3)"),
    ] {
        assert!(!are_same(first, second), "{first}");
    }
}

#[test]
fn rules_read_as_sentences() {
    let problem = triangle();
    for (text, expected) in [
        (
            "maximize(moves - 2 * corners + 0 * pairs - into(4, 6))",
            "At each turn, give each move 1 point for each legal move that it leaves, minus 2 \
             points for each peg that it leaves in a corner and minus 1 point if it lands in hole \
             4 or 6; then play any move with the most points.",
        ),
        (
            "prefer(not (into(1, 11, 15) or out_of(5, 8, 9)), -1 * (isolated > 0))",
            "At each turn, prefer a move that does not land in a corner and does not start from \
             the interior; among those, one that leaves no pegs without a neighbour; then play \
             any that is left.",
        ),
        (
            "prefer(groups <= 1, not corners, -pairs)",
            "At each turn, prefer a move that leaves at most 1 separate group of pegs; among those, \
             one that leaves no pegs in the corners; among those, one that leaves the fewest pairs \
             of neighbouring pegs; then play any that is left.",
        ),
        (
            "switch(at = 4, after = epsilon(0.1, maximize(same_peg)))",
            "At first, play any move, at random. From move 4 on, with a chance of 0.1 play any \
             move; otherwise prefer a move that is made by the peg that moved last; then play any \
             that is left.",
        ),
    ] {
        let policy = parse_policy(text, &problem).unwrap();
        assert_eq!(sentence::of(&problem, &*policy, text), expected);
    }
}

#[test]
fn shapes_and_holes_are_told_in_words() {
    let problem = Problem::parse("triangle", "1", "13").unwrap();
    for (formula, expected) in [
        ("shape('o.o')", "leaves a peg, a gap and a peg in a line"),
        (
            "shape('o/oo')",
            "`o/oo` any way round (`o` a peg, `/` a new row)",
        ),
        (
            "distance(start)",
            "each step from the hole that began empty to each peg",
        ),
        ("towards(corners)", "nearer to the nearest corner"),
        ("towards(2, 3)", "nearer to the nearest of hole 2 or 3"),
        (
            "prefer(moves, into(goal))",
            "among equals, counting 1 point if it lands in the goal",
        ),
    ] {
        let text = format!("lookahead(2, {formula})");
        let sentence = sentence::of(&problem, &*parse_policy(&text, &problem).unwrap(), &text);
        assert!(sentence.contains(expected), "{sentence}");
    }
}

#[test]
fn the_threads_change_nothing_where_games_decide() {
    let settings = Settings {
        opening: 3,
        trials: Some(64),
        objective: Objective::Pegs,
        ..Settings::default()
    };
    let task = task(
        &settings,
        &[Problem::parse("triangle6", "1", "any").unwrap()],
    );
    let contest = Contest::new(&task, Limits::none()).unwrap();
    let specs_with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let search = || sums::search(&task, &contest, 3, Limits::none());
        let found = pool.unwrap().install(search).unwrap();
        assert!(found.has_sampled);
        let leaders = found.leaders.into_iter();
        leaders.map(|one| one.description.spec).collect::<Vec<_>>()
    };
    assert_eq!(specs_with(1), specs_with(5));
}

#[test]
fn a_resumed_search_scores_only_what_its_logbook_lacks() {
    #[derive(Default)]
    struct Notes(Mutex<Vec<Scores>>);

    impl Logbook for Notes {
        fn recall(&self, number: u64) -> Option<Scores> {
            self.0.lock().unwrap().get(number as usize).cloned()
        }

        fn keep(&self, number: u64, scores: Scores) -> Result<()> {
            let mut batches = self.0.lock().unwrap();
            assert_eq!(batches.len() as u64, number, "it was scored again");
            batches.push(scores);
            Ok(())
        }
    }

    let settings = Settings {
        trials: Some(300),
        ..Settings::default()
    };
    let notes = Notes::default();
    let task = Task {
        logbook: Some(&notes),
        ..task(&settings, &[triangle()])
    };
    let specs = || -> Vec<String> {
        let finalists = tune(&task, Limits::none()).unwrap().finalists;
        finalists.into_iter().map(|one| one.spec).collect()
    };
    let whole = specs();
    assert!(notes.0.lock().unwrap().len() > 3);
    notes.0.lock().unwrap().truncate(3);
    assert_eq!(specs(), whole);
}

#[test]
fn a_search_that_is_stopped_gives_its_best_so_far() {
    struct Impatient(AtomicU64);

    impl Observer for Impatient {
        fn advance(&self, steps: u64) {
            self.0.fetch_add(steps, Relaxed);
        }

        fn wants_to_stop(&self) -> bool {
            self.0.load(Relaxed) >= 200
        }
    }

    let settings = Settings {
        trials: Some(1_000_000),
        ..Settings::default()
    };
    let limits = Limits::default().with_observer(Arc::new(Impatient(AtomicU64::new(0))));
    let tuning = tune(&task(&settings, &[triangle()]), &limits).unwrap();
    assert!(tuning.was_stopped);
    assert!((200..1000).contains(&tuning.trials));
    assert!(tuning.finalists[0].score > 0.1);
}
