//! The public API, used as another crate would use it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use peglab::{Board, Error, ErrorKind, Exactness, Experiment, Limits, Observer, Output};
use peglab::{Policy, Problem, Results, Symmetry, Turn, odds};

/// Plays the last legal move twice as often as any other.
struct Lopsided;

impl Policy for Lopsided {
    fn weigh(&self, _: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
        weights.fill(1.0);
        weights[weights.len() - 1] = 2.0;
        Ok(())
    }
}

/// Favours the first legal move, and says that it does the same in a mirror.
struct Boastful;

impl Policy for Boastful {
    fn weigh(&self, _: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
        weights.fill(1.0);
        weights[0] = 9.0;
        Ok(())
    }

    fn has_symmetry(&self, _: &Symmetry) -> bool {
        true
    }
}

/// Asks to stop once so many steps are done.
struct StopsAfter {
    steps: u64,
    done: AtomicU64,
}

impl Observer for StopsAfter {
    fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
    }

    fn wants_to_stop(&self) -> bool {
        self.done.load(Relaxed) >= self.steps
    }
}

fn column(results: &Results, table: &str, column: &str) -> Vec<String> {
    let rows = results.table(table).unwrap().rows();
    rows.map(|row| row.text(column).unwrap().to_string())
        .collect()
}

#[test]
fn code_and_a_file_fill_the_same_experiment() {
    let text =
        "board = 'triangle4'\nstart = 2\ngames = 500\nseed = '3..4'\n[policies]\na = 'switch(2)'";
    let from_code = Experiment::default()
        .board(Board::named("triangle4").unwrap())
        .start("2")
        .games(500)
        .seeds(3..=4)
        .policy("a", "switch(2)");
    let records = [Experiment::parse(text).unwrap(), from_code].map(|experiment| {
        let folder = tempfile::tempdir().unwrap();
        let output = Output::new(folder.path()).charts(false);
        experiment.run_into(&output, &Limits::default()).unwrap();
        ["experiment.toml", "summary.csv"]
            .map(|name| std::fs::read(folder.path().join(name)).unwrap())
    });
    assert_eq!(records[0], records[1]);
}

#[test]
fn a_policy_of_ones_own_is_a_row_with_its_exact_odds() {
    let limits = Limits::default();
    let experiment = Experiment::default()
        .start("5")
        .policy("random", "random")
        .own_policy("mine", Arc::new(Lopsided));
    let results = experiment.run(&limits).unwrap();
    assert_eq!(
        column(&results, "summary", "spec"),
        ["random", "own(\"mine\")"]
    );

    let problem = Problem::parse("triangle", "5", "any").unwrap();
    let expected = odds(&problem, &Lopsided, &limits).unwrap().win();
    let found: f64 = column(&results, "summary", "exact_win_rate")[1]
        .parse()
        .unwrap();
    assert!((found / expected - 1.0).abs() < 1e-9);
}

#[test]
fn games_that_contradict_their_exact_odds_fail_the_run() {
    let experiment = Experiment::default().own_policy("mine", Arc::new(Boastful));
    let error = experiment.run(&Limits::default()).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Failed);
    assert!(error.message().contains("contradict"), "{error}");
}

#[test]
fn a_drawn_board_is_recorded_by_its_shape_even_under_a_built_in_name() {
    let (board, _) = Board::from_drawing("english", "square", "oo.o").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let output = Output::new(folder.path()).charts(false);
    let limits = Limits::default();
    let experiment = Experiment::default().board(board).start("3").games(10);
    experiment.run_into(&output, &limits).unwrap();
    let again = Experiment::load(folder.path().join("experiment.toml")).unwrap();
    assert_eq!(
        column(&again.run(&limits).unwrap(), "summary", "wins"),
        ["10", "10"]
    );
}

#[test]
fn a_run_that_its_observer_stopped_resumes_to_the_results_of_a_plain_one() {
    let experiment = Experiment::default().games(50_000).exact(Exactness::Never);
    let folder = tempfile::tempdir().unwrap();
    let output = Output::new(folder.path()).resume(true).charts(false);
    let observer = StopsAfter {
        steps: 1000,
        done: AtomicU64::new(0),
    };
    let impatient = Limits::default().with_observer(Arc::new(observer));
    let error = experiment.run_into(&output, &impatient).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
    assert!(error.to_string().contains("`Output::resume`"), "{error}");
    assert!(folder.path().join("checkpoint.json").exists());

    experiment.run_into(&output, &Limits::default()).unwrap();
    let resumed = Results::load(folder.path()).unwrap();
    let plain = experiment.run(&Limits::default()).unwrap();
    assert_eq!(
        column(&resumed, "distribution", "count"),
        column(&plain, "distribution", "count")
    );
}

#[test]
fn values_from_code_are_checked_as_those_from_a_file_are() {
    let unsound = [
        Experiment::default().games(u64::MAX),
        Experiment::default().seeds(0..),
        Experiment::default().seeds([1, 1]),
        Experiment::default().title("two\nlines"),
        Experiment::default().start("99"),
        Experiment::default().policy("=1+1", "random"),
    ];
    for experiment in unsound {
        let error = experiment.run(&Limits::default()).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Input, "{error}");
    }
}
