//! Policies, numbers and experiment files.

use std::time::Duration;

use peglab_engine::bounds;
use peglab_engine::error::Result;
use peglab_engine::input;
use peglab_engine::stats::Precision;
use proptest::prelude::*;

use crate::damage::{check, damaged, seeded};
use crate::experiment::{Experiment, SHIPPED, TEMPLATE};
use crate::plan::Plan;
use crate::plan::record::{RECORD, Record};
use crate::plan::shard::Shard;
use crate::render::Size;
use crate::tasks::no_work;

const POLICIES: &[&str] = &[
    "switch(at = 1..13, after = epsilon(0..1 by 0.25, sax))",
    "softmax(-(moves - [1, 2.5] * count(1, b3)) / 3e0, temperature = 2)",
    "learned(\"none\")",
    "lookahead(2, out_of(4))",
    "prefer(not into(corners, 2..4) and moves >= [1, 2] or same_peg, -count(row(1..2), like(b3)))",
    "minimize(if(pairs != 2, max(1, abs(spread), 3), min(over(column(a..b)), 0)))",
    "maximize(shape(\"o.o/#?o\") - groups * asymmetry + distance(goal, 2..4) / sax)",
    "lookahead(2, prefer(towards(start), -from_last))",
    "epsilon(0.1, learned(\"none\", activation = \"tanh\"))",
];

const NUMBERS: &[&str] = &[
    "100,000",
    "1.5e5k",
    "4G",
    "2/8",
    "1..=9",
    "2.5 %",
    "0.05",
    "1920x1080",
];

const DRAWN: &str = "seed = '1..3'
goal = 2
policies = ['random']
[board]
lattice = 'triangular'
peg = 'x'
drawing = '''
  .
 x x
x x x
'''";

const LISTED: &str = "start = 2
[board]
lines = [[1, 2, 3], [3, 4]]
places = [[0, 0], [1, 0.5], [2, 0], [-1e-1, 3]]";

const SETS: &str = "policies = ['prefer(into(top), count(low-end))']
[sets]
top = [1, 'row(2), 4..6']
low-end = 'top, like(13), edges'";

const EXPERIMENTS: &[&str] = &[
    TEMPLATE,
    DRAWN,
    LISTED,
    SETS,
    SHIPPED[0].1,
    SHIPPED[SHIPPED.len() - 1].1,
];

/// Each flag of a job has the parser of its key.
const JOBS: &[&str] = &[
    "[tune]\nterms = 3\nobjective = 'pegs'\nover = 'worst'\nopening = 4\ntrials = '2k'\ngames = 500",
    "[tune]\npolicy = 'prefer(-1..1 * into(top), 0..9 by 0.5 * moves)'\n[sets]\ntop = '1..3'",
    "policies = ['softmax(moves)']\n[estimate]\ncount = true\nprecision = '2%'\nwidth = 200",
    "slip = ['0%..20% by 5%', 0.5]\nopening = '[0, 4]'\n[estimate]\nwalks = 40",
    "goal = 13\n[puzzles]\nsize = '4..9'\ncount = '1k'\nunique = true",
    "start = [1, 5]\n[train]\nlearner = ['patterns', 'table']\nopening = '2..4'\none_model = true",
    "pegs = ['2,4,8', '1+2']\nslip = '5%'\npolicies = ['safest(0.05)']",
    "seed = '1..3'\ngoal = 'all'\n[estimate]\nwalks = 40",
    "precision = 0.1\nsave_games = 3\ntop = 5\nwins_only = true",
    "notation = 'row-column'\npegs = [[2, 1], [3, 1], [4, 2]]\ngoal = [4, 3]",
];

fn plan(text: &str) -> Result<Plan> {
    Experiment::parse(text)?.plan()
}

fn plan_of_policy(text: &str) -> Result<Plan> {
    let mut experiment = Experiment::default();
    experiment.design.replace_policies(vec![text.into()]);
    experiment.plan()
}

/// Whatever is taken must also be written as a record that is taken as the same.
fn check_experiment(text: &str) {
    check("", |_| {
        let first = plan(text)?;
        let files = Record::of(&first).files("out".as_ref());
        let again = plan(str::from_utf8(&files[RECORD]).unwrap()).unwrap();
        let [first, again] = [first, again].map(|plan| no_work(&plan).header);
        assert_eq!(again.identity, first.identity);
        Ok(())
    });
}

#[test]
fn the_samples_are_sound() {
    for text in [EXPERIMENTS, JOBS].concat() {
        assert!(plan(text).is_ok(), "{text}");
    }
    for text in POLICIES.iter().filter(|text| !text.contains("learned")) {
        assert!(plan_of_policy(text).is_ok(), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn policies(text in damaged(POLICIES)) {
        check("", |_| plan_of_policy(&text));
    }

    #[test]
    fn numbers(text in damaged(NUMBERS)) {
        check(&text, |text| input::count("games", text, 0..=u64::MAX));
        check(&text, |text| input::whole_range("seed", text, 0..=u64::MAX));
        check(&text, input::size);
        check(&text, input::label);
        check(&text, Shard::parse);
        check(&text, Size::parse);
        check(&text, |text| input::real("time", text, bounds::SECONDS).map(Duration::from_secs_f64));
        if let Ok(precision) = Precision::parse(&text) {
            prop_assert_eq!(Precision::parse(&precision.to_string()).ok(), Some(precision));
        }
    }

    #[test]
    fn experiments(text in damaged(EXPERIMENTS)) {
        check_experiment(&text);
    }

    #[test]
    fn jobs(text in damaged(JOBS)) {
        check_experiment(&text);
    }
}
