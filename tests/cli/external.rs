//! Policies in other programs. All but the shipped example are shell scripts, so as to need no Python.

use crate::lab::{Lab, assert_has, is_close, number, repository, wait_for};

/// Answers each position with `$1` for each of its moves.
pub const EVEN: &str = r#"read -r board
while read -r batch; do
  printf '%s\n' "$batch" | tr '}' '\n' | sed -n 's/.*"moves":\[\(\[.*\]\)\],"pegs".*/\1/p' | sed "s/\[[0-9,]*\]/$1/g; s/.*/[&]/"
done"#;

#[test]
#[ignore = "takes seconds"]
fn a_script_gets_exact_odds_and_needs_leave_only_in_a_file() {
    let lab = Lab::new();
    lab.write("in/even.sh", EVEN);
    lab.write(
        "in/e.toml",
        "start = 5\ngames = 5000\npolicies = ['random', 'external(\"sh even.sh 2.5\")']",
    );
    lab.refuses("run in/e.toml", &["--allow-external"]);
    lab.ok("run in/e.toml --allow-external --no-charts --out o");
    let rows = lab.csv("o/summary.csv");
    assert!(is_close(
        number(&rows[0], "exact_win_rate"),
        number(&rows[1], "exact_win_rate")
    ));
    assert_eq!(rows[0]["mean_pegs"], rows[1]["mean_pegs"]);

    lab.ok("run o/experiment.toml --allow-external --no-charts --out again");
    assert_eq!(lab.tables("o"), lab.tables("again"));
    lab.write("in/even.sh", format!("# changed\n{EVEN}"));
    lab.refuses(
        "run in/e.toml --allow-external --out o --resume",
        &["content of `even.sh`"],
    );
    lab.refuses(
        "run --policy 'external(\"no-such-program; true\")'",
        &["no program", "no shell"],
    );
}

#[test]
fn a_faulty_script_ends_the_run_with_the_position_and_its_errors() {
    let lab = Lab::new();
    let faults = [
        ("exit 3", "ended without an answer"),
        ("echo '[1, -1]'", "negative"),
        ("echo '[1]'", "1 weights for 2 moves"),
        ("echo '[1, NaN]'", "not a list of finite numbers"),
        ("echo '[0, 0]'", "no weight above zero"),
    ];
    for (answer, message) in faults {
        lab.write(
            "p.sh",
            format!("read -r board; read -r batch; echo 'my own words' >&2; {answer}"),
        );
        let ran = lab.exits(1, "run --start 5 --policy 'external(\"sh p.sh\")' --out o");
        assert_has(
            &ran.err,
            &[message, "pegs in 1, 2, 3, 4, 6,", "my own words"],
        );
        assert!(!lab.path("o").exists());
    }
}

/// Gives each move a weight of 1, but the first a weight of `$1` in every other answer.
const WAVERING: &str = r#"read -r board
while read -r batch; do
  printf '%s\n' "$batch" | tr '}' '\n' | sed -n 's/.*"moves":\[\(\[.*\]\)\],"pegs".*/\1/p' | sed "s/\[[0-9,]*\]/1/g; s/.*/[&]/" | sed "n; s/1/$1/"
done"#;

#[test]
fn a_script_that_wavers_is_refused_in_every_use() {
    let lab = Lab::new();
    lab.write("p.sh", WAVERING);
    let policy = "external(\"sh p.sh 1.01\")";
    for line in [
        format!("run --policy '{policy}' --out o"),
        format!("run --policy 'epsilon(0.1, {policy})' --games 1 --exact never --out o"),
        format!("explain --policy '{policy}'"),
        format!("estimate --policy '{policy}' --out o"),
        format!("tune --policy 'switch(2..3, after = {policy})' --out o"),
        format!("hint --policy '{policy}'"),
    ] {
        lab.refuses(&line, &["asked twice", "random = 1"]);
    }
    let shard = lab.exits(2, &format!("run --policy '{policy}' --shard 1/2 --out o"));
    assert_has(&shard.err, &["asked twice"]);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn rounding_is_not_randomness() {
    let lab = Lab::new();
    lab.write("p.sh", WAVERING);
    lab.ok("run --games 50 --no-charts --policy 'external(\"sh p.sh 1.00005\")' --out o");
    let win = number(&lab.csv("o/summary.csv")[0], "exact_win_rate");
    assert!((win - 0.006861756).abs() < 1e-6, "{win}");
}

#[test]
fn a_script_with_its_own_dice_is_only_sampled() {
    let lab = Lab::new();
    lab.write("p.sh", WAVERING);
    let policy = "--policy 'external(\"sh p.sh 5\", random = 1)'";
    lab.ok(&format!("run {policy} --games 20 --no-charts --out o"));
    let row = &lab.csv("o/summary.csv")[0];
    assert_eq!(row["games"], "20");
    assert_eq!(row["exact_win_rate"], "");
    assert_eq!(
        row["spec"],
        "external(command = \"sh p.sh 5\", timeout = 20, random = 1)"
    );
    for command in ["explain", "estimate", "hint"] {
        lab.refuses(&format!("{command} {policy}"), &["no exact odds"]);
    }
    lab.refuses(&format!("run {policy} --save-games 5"), &["own dice"]);
    lab.refuses(&format!("replay {policy} --game first-win"), &["own dice"]);
}

#[test]
fn games_that_do_not_fit_their_odds_are_a_failure() {
    let lab = Lab::new();
    let run = "run --policy random --no-charts --quiet --out o";
    lab.ok(&format!("{run} --games 10"));
    lab.edit_checkpoint("o", |state| {
        let chances = &mut state["cases"][0][0]["exact"]["odds"];
        chances.as_array_mut().unwrap().swap(2, 3);
    });
    let ran = lab.exits(1, &format!("{run} --resume"));
    assert_has(&ran.err, &["contradict their exact odds"]);
    assert_has(&lab.read("o/report.md"), &["FAILED"]);
}

#[test]
#[cfg(target_os = "linux")]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn a_script_that_hangs_is_ended_with_all_that_it_started() {
    let lab = Lab::new();
    lab.write("p.sh", "sleep 1000 & echo $$ $! > pids; wait");
    assert_has(
        &lab.exits(1, "run --policy 'external(\"sh p.sh\", timeout = 2)'")
            .err,
        &["no answer within", "pegs in 2, 3"],
    );
    for pid in lab.read("pids").split_whitespace() {
        wait_for(|| {
            std::fs::read(format!("/proc/{pid}/cmdline"))
                .unwrap_or_default()
                .is_empty()
        });
    }
}

#[test]
#[ignore = "needs Python, and takes seconds"]
fn a_slow_program_may_hold_back_its_answers_until_the_batch_ends() {
    let lab = Lab::new();
    let example = std::fs::read_to_string(repository("examples/my_policy.py")).unwrap();
    let last_line = "    return 3.0";
    assert!(example.contains(last_line));
    let pause = format!("    __import__('time').sleep(0.01)\n{last_line}");
    lab.write("slow.py", example.replace(last_line, &pause));
    // The first moves of the games are asked for together, and half of them outlast the timeout.
    let mut command = lab.command(
        "run --board english --games 256 --exact never --threads 1 --no-charts --out o \
         --policy 'switch(2, external(\"python3 slow.py\", timeout = 4, random = 1), random)'",
    );
    command.env_remove("PYTHONUNBUFFERED");
    crate::lab::finish(command, 0, "");
}

#[test]
#[ignore = "needs Python"]
fn the_python_example_plays_as_its_formula_does() {
    let lab = Lab::new();
    lab.write(
        "my policy.py",
        std::fs::read(repository("examples/my_policy.py")).unwrap(),
    );
    lab.write(
        "e.toml",
        "start = 'distinct'\n[policies]\npython = '''external(\"python3 'my policy.py'\")'''",
    );
    lab.ok("run e.toml --allow-external --no-charts --out o");

    struct Sociable;
    impl peglab::Policy for Sociable {
        fn weigh(&self, turn: &peglab::Turn<'_>, weights: &mut [f64]) -> Result<(), peglab::Error> {
            for (&jump, weight) in turn.moves.iter().zip(weights) {
                let company = turn
                    .board()
                    .neighbours(jump.to)
                    .holes()
                    .filter(|&hole| turn.position.after(jump).has_peg(hole));
                *weight = 3f64.powi(company.count() as i32);
            }
            Ok(())
        }
    }
    let rows = lab.csv("o/summary.csv");
    // A program declares no symmetry, so every start is distinct.
    assert_eq!(rows.len(), 15);
    for row in rows {
        let problem = peglab::Problem::parse("triangle", &row["start"], "any").unwrap();
        assert!(is_close(
            number(&row, "exact_mean_pegs"),
            peglab::odds(&problem, &Sociable, &Default::default())
                .unwrap()
                .mean_pegs()
        ));
        assert_eq!(
            number(&row, "wins") as u64,
            peglab::play(&problem, &Sociable, 100_000, 0)
                .unwrap()
                .wins()
        );
    }
}

#[test]
fn a_program_from_the_path_is_no_part_of_the_experiment_even_in_its_folder() {
    let lab = Lab::new();
    lab.write(
        "bin/tool",
        "#!/bin/sh\nread greeting\nwhile read line; do echo [1]; echo [1]; done",
    );
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(lab.path("bin/tool"), mode).unwrap();
    let run =
        "run --board line3 --start 1 --games 1 --policy 'external(\"tool\")' --shard 1/1 --out o";
    for line in [run, "merge o --allow-external --no-charts --out o"] {
        let mut command = lab.command(line);
        command.env("PATH", lab.path("bin"));
        crate::lab::finish(command, 0, "");
    }
    assert_has(&lab.read("o/report.md"), &["100"]);
}

/// Gives 3 to a move by the peg that moved last, and 1 to any other. Each position becomes a line
/// such as `4:[4,2,1],[6,3,1]`, with the last landing first.
const ONWARD: &str = r#"read -r board
while read -r batch; do
  printf '%s\n' "$batch" | tr '}' '\n' | sed 's/"last_move":null/"last_move":[0,0,0]/' |
    sed -n 's/.*"last_move":\[[0-9]*,[0-9]*,\([0-9]*\)\].*"moves":\[\(\[.*\]\)\],"pegs".*/\1:\2/p' |
    sed -e ':a' -e 's/^\([0-9]*\):\(.*\)\[\1,[0-9,]*\]/\1:\23/' -e 'ta' |
    sed 's/.*://; s/\[[0-9,]*\]/1/g; s/.*/[&]/'
done"#;

#[test]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn a_script_that_asks_for_the_last_move_plays_as_same_peg_does() {
    let lab = Lab::new();
    lab.write("onward.sh", ONWARD);
    lab.write("even.sh", EVEN);
    let formula = format!("softmax({} * same_peg)", 3_f64.ln());
    lab.ok(&format!(
        "run --start 5 --games 300 --no-charts --out o --policy '{formula}' \
         --policy 'external(\"sh onward.sh\", last_move = 1)' \
         --policy 'external(\"sh even.sh 1\", last_move = 0)'"
    ));
    let rows = lab.csv("o/summary.csv");
    let exact = |row: usize| number(&rows[row], "exact_win_rate");
    assert!(is_close(exact(0), exact(1)));
    assert!(!is_close(exact(0), exact(2)));
    assert_eq!(rows[0]["mean_pegs"], rows[1]["mean_pegs"]);
    assert_eq!(
        rows[1]["spec"],
        "external(command = \"sh onward.sh\", timeout = 20, last_move = 1)"
    );
    assert_eq!(
        rows[2]["spec"],
        "external(command = \"sh even.sh 1\", timeout = 20)"
    );
}
