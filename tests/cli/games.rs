//! `solve`, `hint` and `replay`.

use crate::lab::{Lab, assert_has, finish, number};

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap()
}

#[test]
fn butlers_games_replay() {
    let games = [
        (
            1,
            "6->1, 13->6, 15->13, 12->14, 10->3, 4->13, 14->12, 11->13, 3->8, 1->4, 7->2, 13->4, 4->1",
            "1 peg left, in hole 1:",
        ),
        (
            2,
            "7->2, 6->4, 14->5, 2->9, 13->6, 11->13",
            "8 pegs left, and no legal move",
        ),
        (
            4,
            "13->4 15->13, 12->14, 10->8, 7->9, 6->13, 14->12, 11->13, 3->8 2->7, 13->4, 7->2, 1->4",
            "1 peg left, in hole 4:",
        ),
        (
            5,
            "14->5, 2->9, 12->5, 9->2",
            "10 pegs left, and no legal move",
        ),
    ];
    let lab = Lab::new();
    for (start, moves, end) in games {
        assert_has(
            last_line(&lab.ok(&format!("replay --start {start} {moves}")).out),
            &[end],
        );
    }
    lab.refuses("replay --start 5 14-5 14-5", &["move 2", "no peg"]);
}

#[test]
fn a_solution_piped_to_replay_is_a_win() {
    let lab = Lab::new();
    for problem in [
        "--start 5",
        "--board english --goal start",
        "--board french --start d2",
        "--board triangle8",
        "--board wiegleb",
    ] {
        let solved = lab.ok(&format!("solve {problem}")).out;
        let [moves] = solved
            .lines()
            .filter(|line| line.contains("->"))
            .collect::<Vec<_>>()[..]
        else {
            panic!("{solved}")
        };
        assert_has(
            last_line(&finish(lab.command(&format!("replay {problem} -")), 0, moves).out),
            &["1 peg left", "a win"],
        );
    }
}

#[test]
#[ignore = "takes seconds"]
fn no_solution_comes_with_its_reason_and_giving_up_is_not_one() {
    let lab = Lab::new();
    assert_has(
        &lab.exits(1, "solve --board french").out,
        &["no solution", "position class"],
    );
    assert_has(
        &lab.exits(1, "solve --start 5 --goal 5").out,
        &["no solution", "exhausted"],
    );
    let ran = lab.exits(1, "solve --board english --fewest-chains --memory 2M");
    assert!(ran.err.contains("gave up") && !(ran.out + &ran.err).contains("no solution"));
    assert_has(
        &lab.ok("solve --start 5 --shortest-game").out,
        &["4 moves", "10 pegs left"],
    );
}

#[test]
fn with_pegs_in_2_4_and_8_only_one_move_wins() {
    let out = Lab::new().ok("hint --pegs 2,4,8").out;
    let moves: Vec<Vec<&str>> = out
        .lines()
        .filter(|line| line.contains("->"))
        .map(|line| line.split_whitespace().take(3).collect())
        .collect();
    assert_eq!(
        moves,
        [
            ["2->7", "1", "wins"],
            ["4->1", "2", "loses"],
            ["4->13", "2", "loses"]
        ]
    );
}

#[test]
fn a_hint_counts_the_moves_already_played() {
    let lab = Lab::new();
    let chances = |policy: &str| {
        lab.ok(&format!("hint --start 1 6-1 13-6 --policy '{policy}'"))
            .out
            .split_once("fewest pegs")
            .unwrap()
            .1
            .to_string()
    };
    assert_eq!(chances("switch(3)"), chances("max-next-moves"));
    assert_ne!(chances("switch(4)"), chances("max-next-moves"));
}

#[test]
fn hint_and_explain_know_which_peg_moved_last() {
    let lab = Lab::new();
    let ran = lab.ok("hint --start 1 6-1 4-6 14-5 1-4 7-9 --policy 'prefer(same_peg)'");
    let certain: Vec<&str> = ran
        .out
        .lines()
        .filter(|line| line.contains("100"))
        .collect();
    assert_eq!(certain.len(), 1, "{}", ran.out);
    assert!(certain[0].contains("9->2"), "{}", ran.out);

    lab.ok("explain --policy 'prefer(not same_peg)' --no-charts --out o");
    let report = lab.read("o/report.md");
    assert!(report.contains("by a move of the peg now in"), "{report}");
}

#[test]
#[ignore = "takes seconds"]
fn replay_shows_the_very_games_that_run_played() {
    let lab = Lab::new();
    for policy in [
        "switch(3)",
        "softmax(moves)",
        "packages",
        "prefer(same_peg)",
    ] {
        let mut total = 0.0;
        for game in 1..=4 {
            lab.ok(&format!(
                "run --policy '{policy}' --seed 9 --games {game} --no-charts --out o"
            ));
            let replayed = lab
                .ok(&format!(
                    "replay --policy '{policy}' --seed 9 --game {game}"
                ))
                .out;
            total += last_line(&replayed)
                .split(' ')
                .next()
                .unwrap()
                .parse::<f64>()
                .unwrap();
            assert_eq!(
                (number(&lab.csv("o/summary.csv")[0], "mean_pegs") * f64::from(game)).round(),
                total
            );
        }
    }
    let replayed = lab
        .ok("replay --start 5 --policy random --game first-win")
        .out;
    let first: u64 = replayed
        .split_once("Game ")
        .unwrap()
        .1
        .split(':')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    for (games, wins) in [(first - 1, "0"), (first, "1")] {
        lab.ok(&format!(
            "run --start 5 --policy random --games {games} --no-charts --out o"
        ));
        assert_eq!(lab.csv("o/summary.csv")[0]["wins"], wins);
    }
    assert_has(
        &lab.exits(
            1,
            "replay --start 5 --policy max-next-moves --game first-win",
        )
        .err,
        &["never wins"],
    );
}

#[test]
fn replay_reads_what_solve_prints() {
    let lab = Lab::new();
    let solved = lab.ok("solve --start 5 --fewest-chains").out;
    assert_has(
        &crate::lab::finish(lab.command("replay --start 5 -"), 0, &solved).out,
        &["1 peg left"],
    );
    assert_has(
        &lab.ok("solve 6-1 13-6").out,
        &["After 2 moves: a win in 11 moves"],
    );
}

#[test]
fn a_hint_shows_each_score_of_each_move() {
    let policy = "prefer(not into(corners), spread, 1e10 + moves, same_peg)";
    let hint = Lab::new().ok(&format!("hint --pegs 2,4,8 --policy '{policy}'"));
    assert_has(
        &hint.out,
        &[
            "score",
            "0, 5.66667, 10000000000, 0",
            "1, 2.66667, 10000000001, 0",
        ],
    );
}
