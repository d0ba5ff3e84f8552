//! The JSON that goes to a program and comes back. `docs/policies.md` describes it.

use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::game::{Board, Hole, Jump, Lattice, Position, Problem};
use crate::input::quote;
use crate::policy::Turn;

const VERSION: u32 = 1;

/// The first line that a program gets. It needs no answer.
pub fn greeting(problem: &Problem) -> String {
    let board = problem.board();
    let holes: Vec<Value> = board
        .holes()
        .map(|hole| describe_hole(board, hole))
        .collect();
    let greeting = json!({
        "protocol": VERSION,
        "board": board.name(),
        "lattice": board.lattice().map(Lattice::name),
        "holes": holes,
        "jumps": triples(board.jumps()),
        "start": numbers(problem.start()),
        "goal": problem.goal().map(Hole::number),
    });
    greeting.to_string()
}

/// A line that asks for one line of weights for each of `turns`.
pub fn request<'t, 'a: 't>(
    turns: impl Iterator<Item = &'t Turn<'a>>,
    with_last_move: bool,
) -> String {
    let positions: Vec<Value> = turns
        .map(|turn| describe_turn(turn, with_last_move))
        .collect();
    json!({ "positions": positions }).to_string()
}

/// The weights in an answer, scaled so that the highest is 1.
pub fn read_weights(line: &str, moves: usize) -> Result<Vec<f64>> {
    let refuse = |why: &str| Error::failed(format!("its answer {} {why}", quote(line.trim())));
    let Ok(weights) = serde_json::from_str::<Vec<f64>>(line) else {
        return Err(refuse("is not a list of finite numbers"));
    };
    if weights.len() != moves {
        let count = weights.len();
        return Err(refuse(&format!("has {count} weights for {moves} moves")));
    }
    if weights.iter().any(|&weight| weight < 0.0) {
        return Err(refuse("has a negative weight"));
    }
    let highest = weights.iter().copied().fold(0.0, f64::max);
    if highest == 0.0 {
        return Err(refuse("has no weight above zero"));
    }
    Ok(weights.iter().map(|weight| weight / highest).collect())
}

fn describe_hole(board: &Board, hole: Hole) -> Value {
    let from_1 = |place: i32| board.lattice().map(|_| place + 1);
    json!({
        "hole": hole.number(),
        "name": board.hole_name(hole),
        "row": from_1(board.row(hole)),
        "column": from_1(board.column(hole)),
        "neighbours": numbers(board.neighbours(hole)),
    })
}

fn describe_turn(turn: &Turn<'_>, with_last_move: bool) -> Value {
    let mut description = json!({
        "move": turn.number(),
        "pegs": numbers(turn.position),
        "moves": triples(turn.moves),
    });
    if with_last_move {
        description["last_move"] = json!(turn.last_move.map(triple));
    }
    description
}

fn numbers(position: Position) -> Vec<usize> {
    position.holes().map(Hole::number).collect()
}

fn triples(jumps: &[Jump]) -> Vec<[usize; 3]> {
    jumps.iter().copied().map(triple).collect()
}

fn triple(jump: Jump) -> [usize; 3] {
    [jump.from, jump.over, jump.to].map(Hole::number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_program_that_asks_is_told_the_last_move() {
        let problem = Problem::parse("line4", "3", "any").unwrap();
        let first: Vec<Jump> = problem.board().moves(problem.start()).collect();
        let position = problem.start().after(first[0]);
        let second: Vec<Jump> = problem.board().moves(position).collect();
        let turns = [
            Turn::new(&problem, problem.start(), &first),
            Turn::new(&problem, position, &second).with_last_move(first[0]),
        ];
        let asked = |with_last_move| -> Value {
            serde_json::from_str(&request(turns.iter(), with_last_move)).unwrap()
        };
        let mut expected = json!({"positions": [
            {"move": 1, "pegs": [1, 2, 4], "moves": [[1, 2, 3]]},
            {"move": 2, "pegs": [3, 4], "moves": [[4, 3, 2]]},
        ]});
        assert_eq!(asked(false), expected);
        expected["positions"][0]["last_move"] = Value::Null;
        expected["positions"][1]["last_move"] = json!([1, 2, 3]);
        assert_eq!(asked(true), expected);
    }

    #[test]
    fn the_greeting_lists_the_jumps_by_their_index() {
        let problem = Problem::parse("line4", "3", "any").unwrap();
        let greeting: Value = serde_json::from_str(&greeting(&problem)).unwrap();
        let expected = json!([[1, 2, 3], [3, 2, 1], [2, 3, 4], [4, 3, 2]]);
        assert_eq!(greeting["jumps"], expected);
        assert_eq!(json!(triples(problem.board().jumps())), expected);
    }
}
