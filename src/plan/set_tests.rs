//! `[sets]`, from the file to the `spec`, the record and the checkpoint.

use peglab_engine::error::{Result, Setting};

use super::Plan;
use super::record::{RECORD, Record};
use crate::experiment::Experiment;
use crate::store::identity::Identity;
use crate::tasks::estimate::settings::Method;

fn plan(settings: &str, sets: &str, policy: &str) -> Result<Plan> {
    let text = format!("{settings}\npolicies = ['{policy}']\n[sets]\n{sets}");
    Experiment::parse(&text)?.plan()
}

fn identity_of(plan: &Plan) -> Identity<Method> {
    Identity::of(plan)
}

fn specs(plan: &Plan) -> Vec<&str> {
    let policies = plan.cases.iter().flat_map(|case| &case.policies);
    policies.map(|planned| &*planned.variant.spec).collect()
}

#[test]
fn a_spec_spells_a_set_out_on_each_board() {
    let sets = "top-end = [1, '2..3']\nMine = 'TOP_END, corners, c3'\nunused = 64";
    let boards = "board = ['triangle', 'english']";
    let plan = plan(boards, sets, "prefer(into(mine, 2), count(top-end))").unwrap();
    let expected = [
        "prefer(into(corners, 1, 2, 3, 6), count(1, 2, 3))",
        "prefer(into(corners, 1, 2, 3, 9), count(1, 2, 3))",
    ];
    assert_eq!(specs(&plan), expected);
}

#[test]
fn policies_from_the_command_line_and_the_record_keep_the_sets() {
    let mut experiment = Experiment::parse("[sets]\ntop = ['1,', 'row(2)']").unwrap();
    experiment
        .design
        .replace_policies(vec!["minimize(over(top))".into()]);
    let first = experiment.plan().unwrap();
    assert_eq!(specs(&first), ["minimize(score = over(row(2), 1))"]);

    let files = Record::of(&first).files("out".as_ref());
    let record = Experiment::parse(str::from_utf8(&files[RECORD]).unwrap()).unwrap();
    assert_eq!(identity_of(&record.plan().unwrap()), identity_of(&first));
}

#[test]
fn only_a_change_of_holes_makes_another_experiment() {
    let identity = |sets| identity_of(&plan("", sets, "maximize(count(top))").unwrap());
    let first = identity("top = '1..3'");
    assert_eq!(
        identity("top = '3 2 a1'\nmore = 4").difference(&first),
        None
    );
    assert_eq!(
        identity("top = '1..4'").difference(&first).unwrap(),
        "the set `top` was `1..3` and is now `1..4`"
    );
}

#[test]
fn a_faulty_set_is_refused_where_it_is_written() {
    let long = format!("top = '{}'", "1, ".repeat(3000));
    let cases = [
        (long.as_str(), "8192 characters"),
        ("top = ''", "this set is empty"),
        ("top = []", "at least one value"),
        ("top = '1..16'", "top = '1..16'"),
        ("top = '1-3'", "as 1..3"),
        ("top = '1)'", "expected a hole or a set"),
        ("tops = 1", "did you mean `tops`"),
        ("top = 'low'\nlow = '1, top'", "top names low names top"),
        ("top = 'b2'\nb2 = 1", "already the name of hole 3"),
        ("corners = 1", "such as my_corners"),
        ("row = 1", "such as my_row"),
        ("'my top' = 1", "one word"),
        ("7 = 1", "begins with a letter"),
        ("games = 1", "move it above `[sets]`"),
    ];
    for (sets, expected) in cases {
        let error = plan("", sets, "maximize(count(top))").err().unwrap();
        let error = error.render(Setting::in_rust);
        assert!(error.contains(expected), "{sets}: {error}");
    }
}

#[test]
fn a_set_in_place_of_a_feature_is_told_where_it_belongs() {
    let error = plan("", "top = 1", "maximize(moves - top)").err().unwrap();
    assert!(error.to_string().contains("inside count(…)"), "{error}");
}
