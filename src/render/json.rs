//! Answers as JSON objects on one line, with the keys that the manual gives for `--json`.
//!
//! ```
//! # use peglab::{Aim, Limits, Problem, Puzzle, json};
//! let puzzle = Puzzle::from(Problem::parse("line3", "3", "any")?);
//! let limits = Limits::default();
//! assert!(json::puzzle(&puzzle).contains(r#""drawing":"o o .\n""#));
//! assert!(json::answer(&puzzle, Aim::Win, &puzzle.solve(Aim::Win, &limits)).contains(r#""result":"win""#));
//! assert!(json::advice(&puzzle, &puzzle.hint(None, &limits)?).contains(r#""wins":true"#));
//! assert!(json::game(&puzzle, &puzzle.replay("1->3")?).ends_with(r#""pegs":[3],"won":true}"#));
//! # Ok::<(), peglab::Error>(())
//! ```

use peglab_engine::game::{Game, Jump, Position, ProblemKey, Puzzle};
use peglab_engine::policy::FEATURES;
use peglab_engine::search::{Advice, Aim, Answer, Proof};
use peglab_engine::spec::POLICIES;
use serde_json::{Value, json};

/// The board, the start and the goal alone, with the lattice and a drawing.
pub fn puzzle(puzzle: &Puzzle) -> String {
    let is_drawn_anyway = !puzzle.board().is_built_in();
    object(
        puzzle,
        if is_drawn_anyway {
            Vec::new()
        } else {
            drawn(puzzle)
        },
    )
}

fn drawn(puzzle: &Puzzle) -> Vec<(&'static str, Value)> {
    let board = puzzle.board();
    vec![
        ("lattice", json!(board.lattice().name())),
        ("drawing", json!(board.draw(puzzle.start()))),
    ]
}

/// As `solve` gives it.
pub fn answer(puzzle: &Puzzle, aim: Aim, answer: &Answer) -> String {
    let game = answer.game.as_ref();
    let mut keys = vec![
        ("result", json!(answer.result())),
        ("moves", moves(game.map_or(&[], |game| &game.moves))),
        ("pegs_left", json!(game.map(|game| game.end.pegs()))),
        ("chains", json!(game.map(|game| game.chains().count()))),
    ];
    if aim == Aim::FewestChains {
        keys.push(("lower_bound", json!(answer.lower_bound)));
    }
    if let Some(found) = &answer.proof {
        keys.push(("proof", proof(puzzle, found)));
    }
    keys.push(("is_final", json!(answer.gave_up.is_none())));
    object(puzzle, keys)
}

fn proof(puzzle: &Puzzle, proof: &Proof) -> Value {
    match proof {
        Proof::Class => json!({"kind": "class"}),
        Proof::Search => json!({"kind": "search"}),
        Proof::Pagoda(pagoda) => json!({
            "kind": "pagoda",
            "weights": pagoda.weights(),
            "start_total": pagoda.total(puzzle.start()),
            "goal_total": pagoda.least_total(&puzzle.ends().unwrap_or_default()),
        }),
    }
}

/// As `hint` gives it.
pub fn advice(puzzle: &Puzzle, advice: &[Advice]) -> String {
    let of_move = |advice: &Advice| {
        let score = match advice.scores[..] {
            [] => Value::Null,
            [only] => json!(only),
            ref several => json!(several),
        };
        json!({
            "move": holes_of(advice.jump),
            "wins": advice.wins,
            "fewest_pegs": advice.fewest_pegs,
            "chance": advice.chance,
            "win_after": advice.win_after,
            "score": score,
        })
    };
    object(
        puzzle,
        vec![("moves", advice.iter().map(of_move).collect())],
    )
}

/// As `replay` gives it.
pub fn game(puzzle: &Puzzle, game: &Game) -> String {
    let keys = vec![
        ("moves", moves(&game.moves)),
        ("pegs", pegs(game.end)),
        ("won", json!(game.is_won)),
    ];
    object(puzzle, keys)
}

/// What `list` gives: the `policies` and the `features` of the notation, each as its usage and a
/// description.
///
/// ```
/// assert!(peglab::json::notation().contains(r#"["random","#));
/// ```
pub fn notation() -> String {
    let policies = POLICIES
        .iter()
        .map(|kind| json!([kind.usage(), kind.about]));
    let features = FEATURES
        .iter()
        .map(|kind| json!([kind.usage(), kind.about]));
    json!({"policies": Value::from_iter(policies), "features": Value::from_iter(features)})
        .to_string()
}

/// The keys stay in order, with those of the puzzle first.
fn object(puzzle: &Puzzle, mut keys: Vec<(&str, Value)>) -> String {
    if !puzzle.board().is_built_in() {
        keys.extend(drawn(puzzle));
    }
    let ProblemKey { board, start, goal } = puzzle.key();
    let first = [
        ("board", json!(board)),
        ("start", json!(start)),
        ("goal", json!(goal)),
    ];
    let pairs: Vec<String> = first
        .into_iter()
        .chain(keys)
        .map(|(key, value)| format!("\"{key}\":{value}"))
        .collect();
    format!("{{{}}}", pairs.join(","))
}

fn moves(moves: &[Jump]) -> Value {
    moves.iter().map(|&jump| json!(holes_of(jump))).collect()
}

fn holes_of(jump: Jump) -> [usize; 3] {
    [jump.from, jump.over, jump.to].map(|hole| hole.number())
}

fn pegs(position: Position) -> Value {
    position.holes().map(|hole| hole.number()).collect()
}
