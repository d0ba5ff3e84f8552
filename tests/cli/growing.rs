//! Resuming an experiment that has gained rows.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use peglab::{Experiment, Limits, Observer, Output};

use crate::lab::{Lab, assert_has};

/// Counts the games or walks that are made.
#[derive(Default)]
struct Steps(AtomicU64);

impl Observer for Steps {
    fn advance(&self, steps: u64) {
        self.0.fetch_add(steps, Ordering::Relaxed);
    }
}

/// Resumes the experiment with this `text` in `folder`, and gives the steps that it took.
fn steps(lab: &Lab, text: &str, folder: &str) -> u64 {
    lab.write("e.toml", text);
    let steps = Arc::new(Steps::default());
    let limits = Limits::default().with_observer(steps.clone());
    let output = Output::new(lab.path(folder)).charts(false).resume(true);
    let experiment = Experiment::load(lab.path("e.toml")).unwrap();
    experiment.run_into(&output, &limits).unwrap();
    steps.0.load(Ordering::Relaxed)
}

#[test]
fn only_what_is_added_is_played() {
    for kind in ["games = 30", "[estimate]\nwalks = 3\nwidth = 2"] {
        let lab = Lab::new();
        lab.copy("tests/fixtures/format-2/models", ".");
        let mut text = format!(
            "pegs = ['3,5,6,10,13,14']\nseed = [3]\nslip = [0.1]\nexact = 'never'\n\
             policies = ['learned(\"learned-4.safetensors\")']\n{kind}"
        );
        let mut done = steps(&lab, &text, "o");
        for (stage, (old, new)) in [
            (
                "policies = [",
                "policies = ['learned(\"learned-1.safetensors\")', ",
            ),
            ("seed = [3]", "seed = [4, 3]"),
            ("pegs = [", "pegs = ['2,3,5,10,15', "),
            ("[0.1]", "[0.2, 0.1]"),
        ]
        .into_iter()
        .enumerate()
        {
            text = text.replace(old, new);
            let plain = format!("plain-{stage}");
            let more = steps(&lab, &text, "o");
            assert!(more > 0);
            done += more;
            assert_eq!(done, steps(&lab, &text, &plain), "{kind}: {new}");
            assert_eq!(lab.tables("o"), lab.tables(&plain), "{kind}: {new}");
            let report = |folder: &str| lab.read(&format!("{folder}/report.md"));
            assert_eq!(report("o"), report(&plain));
        }
    }
}

#[test]
fn boards_puzzles_and_swept_values_are_added_but_never_dropped() {
    let lab = Lab::new();
    lab.write("few.csv", "pegs\n1+2+4+7\n");
    lab.write("more.csv", "pegs\n2+3+5+8\n1+2+4+7\n");
    for (less, more, kept) in [
        ("--board line4", "--board line6 --board line4", 40),
        ("--puzzles few.csv", "--puzzles more.csv", 40),
        ("--policy 'switch(3)'", "--policy 'switch(2..4)'", 20),
        ("--slip 5%", "--slip 0,5%,10%", 40),
    ] {
        let run = "run --games 20 --no-charts";
        let start = if less.contains("--board") || less.contains("--puzzles") {
            ""
        } else {
            "--board triangle4 --start 2"
        };
        let [less, more] = [less, more].map(|flags| format!("{run} {start} {flags}"));
        lab.ok(&format!("{less} --out o"));
        let ran = lab.ok(&format!("{more} --resume --out o"));
        assert_has(&ran.err, &[&format!("resuming after {kept} games")]);
        lab.ok(&format!("{more} --out plain"));
        assert_eq!(lab.tables("o"), lab.tables("plain"), "{more}");
        let words = ["stored rows would be dropped", "--force"];
        lab.refuses(&format!("{less} --resume --out o"), &words);
    }
}

#[test]
fn a_refusal_names_what_is_dropped_and_not_what_is_added() {
    let lab = Lab::new();
    let run = "run --games 5 --exact never --no-charts --resume --out o --policy random";
    lab.ok(&format!("{run} --start 1,2"));
    let refused = lab.exits(2, &format!("{run} --start 1 --policy sax --seed 0..1"));
    assert_has(
        &refused.err,
        &["since the start was `1, 2` and is now `1`\n"],
    );
}

#[test]
fn dropping_one_model_keeps_the_rows_of_another() {
    let lab = Lab::new();
    lab.copy("tests/fixtures/format-2/models", ".");
    let run = "run --games 5 --exact never --no-charts --resume --out o \
               --policy 'learned(\"learned-1.safetensors\")'";
    lab.ok(&format!(
        "{run} --policy 'learned(\"learned-4.safetensors\")'"
    ));
    assert!(!lab.exits(2, run).err.contains("content"));
    let forced = lab.ok(&format!("{run} --force"));
    assert_has(&forced.err, &["resuming after 5 games"]);
}

#[test]
fn shards_gain_rows_too() {
    let lab = Lab::new();
    let less = "run --games 40 --exact never --no-charts --policy random";
    let more = format!("{less} --policy sax --seed 0..1");
    for shard in ["1/2", "2/2"] {
        lab.ok(&format!("{less} --shard {shard} --out o"));
        let ran = lab.ok(&format!("{more} --shard {shard} --resume --out o"));
        assert_has(&ran.err, &["resuming after 20 games"]);
    }
    lab.ok("merge o --no-charts --out o");
    lab.ok(&format!("{more} --out plain"));
    assert_eq!(lab.tables("o"), lab.tables("plain"));
}

/// Texts, each with what takes its place.
type Edits<'a> = &'a [(&'a str, &'a str)];

#[test]
fn the_work_of_earlier_releases_gains_rows() {
    let model = "policies = ['learned(\"m/model.safetensors\", activation = \"relu\")', ";
    let cases: [(&str, Edits<'_>, &str); 5] = [
        (
            "format-1/run",
            &[
                ("board = [", "board = ['line6', "),
                ("start = 3", "start = [2, 3]"),
                ("[1, 2]", "[2, 0, 1]"),
                ("[2, 4]", "[4, 3, 2]"),
                ("[policies]", "[policies]\nfirst = 'max-next-moves'"),
            ],
            "2,400 games",
        ),
        ("format-1/models", &[("policies = [", model)], "800 games"),
        (
            "format-2/run",
            &[
                ("[1, 0]", "[0, 2, 1]"),
                ("seed = 7", "seed = [6, 7]"),
                ("[policies]", "[policies]\nfirst = 'max-next-moves'"),
            ],
            "80 games",
        ),
        (
            "format-2/precision",
            &[("seed = 0", "seed = [6, 0]")],
            "200 games",
        ),
        (
            "format-2/estimate",
            &[
                ("seed = 7", "seed = [6, 7]"),
                ("start = 2", "start = [3, 2]"),
            ],
            "12 walks",
        ),
    ];
    for (fixture, additions, kept) in cases {
        let lab = Lab::new();
        lab.copy(&format!("tests/fixtures/{fixture}"), "o");
        let mut text = lab.read("o/experiment.toml");
        for (old, new) in additions {
            assert_has(&text, &[old]);
            text = text.replace(old, new);
        }
        lab.write("o/larger.toml", text);
        let command = if kept.ends_with("walks") {
            "estimate"
        } else {
            "run"
        };
        let line = format!("{command} o/larger.toml --no-charts");
        lab.ok(&format!("{line} --out plain"));
        let ran = lab.ok(&format!("{line} --resume --out o"));
        assert_has(&ran.err, &[&format!("resuming after {kept}")]);
        assert_eq!(lab.tables("o"), lab.tables("plain"), "{fixture}");
    }
}
