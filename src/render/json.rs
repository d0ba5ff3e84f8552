//! Answers as JSON objects on one line, with the keys that the manual gives for `--json`.
//!
//! ```
//! # use peglab::{Aim, Limits, Problem, Puzzle, front::json};
//! let puzzle = Puzzle::from(Problem::parse("line3", "3", "any")?);
//! let limits = Limits::default();
//! assert!(json::puzzle(&puzzle).contains(r#""drawing":"o o .\n""#));
//! assert!(json::answer(&puzzle, Aim::Win, &puzzle.solve(Aim::Win, &limits)).contains(r#""result":"win""#));
//! assert!(json::advice(&puzzle, &puzzle.hint(None, &limits)?).contains(r#""wins":true"#));
//! assert!(json::game(&puzzle, &puzzle.replay("1->3")?).ends_with(r#""pegs":[3],"won":true}"#));
//! # Ok::<(), peglab::Error>(())
//! ```

use peglab_engine::formula::FEATURES;
use peglab_engine::game::{Game, Jump, Lattice, ProblemKey, Puzzle};
use peglab_engine::search::{Advice, Aim, Answer, Proof};
use peglab_engine::spec::{BUILT_IN_SETS, FUNCTIONS, POLICIES};
use serde::Serialize;
use serde_json::{Value, json};

use crate::plan::listed::keys_of;

/// What is said of a puzzle, between the keys that name it and those that draw it.
#[derive(Serialize)]
struct Object<Said> {
    board: String,
    start: String,
    goal: String,
    #[serde(flatten)]
    said: Said,
    #[serde(flatten)]
    drawn: Option<Drawn>,
}

#[derive(Serialize)]
struct Drawn {
    #[serde(skip_serializing_if = "Option::is_none")]
    lattice: Option<&'static str>,
    /// The `lines` or `edges`, and any `places`, of a board without a lattice.
    #[serde(flatten)]
    listed: toml::Table,
    drawing: String,
}

#[derive(Serialize)]
struct Solved {
    result: &'static str,
    moves: Vec<[usize; 3]>,
    pegs_left: Option<usize>,
    chains: Option<usize>,
    /// Only a search for the fewest chains has this key, and then it may be null.
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<Option<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<Value>,
    is_final: bool,
}

#[derive(Serialize)]
struct Replayed {
    moves: Vec<[usize; 3]>,
    pegs: Vec<usize>,
    won: bool,
}

impl<Said: Serialize> Object<Said> {
    /// Only a board that is not built in is drawn.
    fn new(puzzle: &Puzzle, said: Said) -> Self {
        let ProblemKey { board, start, goal } = puzzle.key();
        Self {
            board,
            start,
            goal,
            said,
            drawn: (!puzzle.board().is_built_in()).then(|| drawn(puzzle)),
        }
    }

    fn text(&self) -> String {
        serde_json::to_string(self).expect("all keys are text")
    }
}

/// The board, the start and the goal alone, with the lattice or the lines, and a drawing.
pub fn puzzle(puzzle: &Puzzle) -> String {
    let mut object = Object::new(puzzle, ());
    object.drawn = Some(drawn(puzzle));
    object.text()
}

fn drawn(puzzle: &Puzzle) -> Drawn {
    let board = puzzle.board();
    Drawn {
        lattice: board.lattice().map(Lattice::name),
        listed: keys_of(board),
        drawing: board.draw(puzzle.start()),
    }
}

/// As `solve` gives it.
pub fn answer(puzzle: &Puzzle, aim: Aim, answer: &Answer) -> String {
    let game = answer.game.as_ref();
    let solved = Solved {
        result: answer.result(),
        moves: moves(game.map_or(&[], |game| &game.moves)),
        pegs_left: game.map(|game| game.end.pegs()),
        chains: game.map(|game| game.chains().count()),
        lower_bound: (aim == Aim::FewestChains).then_some(answer.lower_bound),
        proof: answer.proof.as_ref().map(|found| proof(puzzle, found)),
        is_final: answer.gave_up.is_none(),
    };
    Object::new(puzzle, solved).text()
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
    let moves: Value = advice.iter().map(of_move).collect();
    Object::new(puzzle, json!({"moves": moves})).text()
}

/// As `replay` gives it.
pub fn game(puzzle: &Puzzle, game: &Game) -> String {
    let replayed = Replayed {
        moves: moves(&game.moves),
        pegs: game.end.holes().map(|hole| hole.number()).collect(),
        won: game.is_won,
    };
    Object::new(puzzle, replayed).text()
}

/// What `list` gives: the `policies` and the `features` of the notation, each as its usage and a
/// description.
///
/// ```
/// assert!(peglab::front::json::notation().contains(r#"["random","#));
/// ```
pub fn notation() -> String {
    let policies = POLICIES
        .iter()
        .map(|kind| json!([kind.usage(), kind.about]));
    let features = FEATURES
        .iter()
        .map(|kind| json!([kind.usage(), kind.about]));
    let functions = FUNCTIONS.iter().map(|kind| json!([kind.usage, kind.about]));
    json!({
        "policies": Value::from_iter(policies),
        "features": Value::from_iter(features),
        "functions": Value::from_iter(functions),
        "sets": BUILT_IN_SETS,
    })
    .to_string()
}

fn moves(moves: &[Jump]) -> Vec<[usize; 3]> {
    moves.iter().copied().map(holes_of).collect()
}

fn holes_of(jump: Jump) -> [usize; 3] {
    [jump.from, jump.over, jump.to].map(|hole| hole.number())
}
