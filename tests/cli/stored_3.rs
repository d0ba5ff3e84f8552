//! Files that release 3 added or changed, which every later release must open.
//! The fixtures are never regenerated.

use crate::lab::{Lab, assert_has};

#[test]
#[cfg(unix)]
#[ignore = "takes seconds"]
fn a_stored_sketch_tells_its_program_from_another() {
    let lab = Lab::new();
    lab.copy("tests/fixtures/format-3/sketched", ".");
    let line = "run --board triangle4 --start 2 --policy random --policy 'external(\"sh p.sh\")' \
                --games 50 --no-charts";
    let resume = format!("{line} --resume --out o");
    lab.write("lead", "8");
    lab.refuses(&resume, &["does not play as it did"]);
    lab.write("lead", "9");
    assert_has(&lab.ok(&resume).err, &["resuming after 40 games"]);
    lab.ok(&format!("{line} --out plain"));
    assert_eq!(lab.tables("o"), lab.tables("plain"));
}

#[test]
fn a_stored_search_is_resumed() {
    let lab = Lab::new();
    lab.copy("tests/fixtures/format-3/tuning", "o");
    let line = "tune o/experiment.toml --no-charts";
    lab.ok(&format!("{line} --out plain"));
    let resumed = lab.ok(&format!("{line} --resume --out o"));
    assert_has(&resumed.err, &["resuming after 3 rules"]);
    assert_eq!(lab.tables("o"), lab.tables("plain"));
}
