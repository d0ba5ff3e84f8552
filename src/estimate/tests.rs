use super::*;
use crate::exact::odds;
use crate::spec::parse_policy;

#[test]
fn a_walk_that_thins_nothing_has_the_exact_odds() {
    let limits = Limits::default();
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    let policy = parse_policy("softmax(moves + same_peg)", &problem).unwrap();
    let target = Target::WinRate(&*policy);
    let design = fit(&problem, target, 0, None, &limits).unwrap();
    assert_eq!(next(&design, &[], 0.05), Next::Walk(1));
    let summary = summarize(
        &design,
        &walks(&problem, target, &design, 0, 0..1, &limits).unwrap(),
    );
    let truth = odds(&problem, &*policy, &limits).unwrap().win();
    assert!(summary.is_exact);
    assert!(crate::stats::are_equal(summary.estimate.unwrap(), truth));
}
