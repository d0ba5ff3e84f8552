//! What `solve` prints of a puzzle, and reading that back from a pipe.
//!
//! Its first line names the puzzle. Where that is not enough to set the board up again, some last
//! lines give the position and the goal in full:
//!
//! ```text
//! After 1 move: a win in 1 move, with the last peg in hole 2.
//! 4->2
//! Played on line4, on the square lattice, to the goal any, from:
//! . . o o
//! ```

use peglab_engine::error::{Error, Result};
use peglab_engine::game::{Board, Problem, Puzzle};
use serde_json::Value;

const PLAYED_ON: &str = "Played on ";

/// A game that `solve` has found.
pub struct Solved {
    pub puzzle: Puzzle,
    pub moves: String,
}

/// The last lines for `puzzle`, unless its `heading` says all.
pub fn in_full(puzzle: &Puzzle, heading: &str) -> Option<String> {
    let board = puzzle.board();
    let is_same = |read: Puzzle| read.board().has_shape_of(board) && read.key() == puzzle.key();
    if from_heading(heading).is_some_and(is_same) {
        return None;
    }
    Some(format!(
        "{PLAYED_ON}{}, on the {} lattice, to the goal {}, from:\n{}",
        board.name(),
        board.lattice_name(),
        puzzle.key().goal,
        board.draw(puzzle.start())
    ))
}

/// The games in `text`, or `None` if that is not from `solve`.
pub fn read(text: &str) -> Option<Result<Vec<Solved>>> {
    let games: Vec<Solved> = if let Some(objects) = objects_in(text) {
        objects.iter().filter_map(from_object).collect()
    } else if text.lines().next().is_some_and(is_heading) {
        from_text(text)
    } else if text.contains(" can be solved. Position class") {
        let error = Error::input("a table of pairs has no moves to read");
        return Some(Err(error.help("give `solve` one goal, or --json")));
    } else {
        return None;
    };
    if games.is_empty() && text.contains("->") {
        let error = Error::input("this answer does not say all of its puzzle");
        return Some(Err(
            error.help("give its moves alone, with --board and --start")
        ));
    }
    if games.is_empty() {
        let message = "`solve` has found no game, so there is none to read";
        return Some(Err(Error::failed(message)));
    }
    Some(Ok(games))
}

/// The object on each line, if `text` is what `--json` prints.
fn objects_in(text: &str) -> Option<Vec<Value>> {
    let mut objects: Vec<Value> = Vec::new();
    for line in text.lines() {
        objects.push(serde_json::from_str(line).ok()?);
    }
    let names_board = objects.first()?["board"].is_string();
    names_board.then_some(objects)
}

fn from_object(object: &Value) -> Option<Solved> {
    if object["pegs_left"].is_null() && object["won"].is_null() {
        return None;
    }
    let text = |key: &str| object[key].as_str();
    let puzzle = match text("drawing") {
        Some(drawing) => drawn(text("board")?, text("lattice")?, drawing, text("goal")?)?,
        None => named(text("board")?, text("start")?, text("goal")?)?,
    };
    Some(Solved {
        puzzle,
        moves: object["moves"].to_string(),
    })
}

fn is_heading(line: &str) -> bool {
    split_heading(line).is_some()
}

/// The name of the puzzle, and what is said of it.
fn split_heading(line: &str) -> Option<(&str, &str)> {
    let beginnings = [
        ": a win in ",
        ": the shortest game ",
        ": no solution. ",
        ": The best game ",
    ];
    let place = beginnings.iter().find_map(|words| line.find(words))?;
    Some((&line[..place], &line[place + ": ".len()..]))
}

fn from_text(text: &str) -> Vec<Solved> {
    let lines: Vec<&str> = text.lines().collect();
    let answers = lines.chunk_by(|_, next| !is_heading(next));
    answers.filter_map(from_answer).collect()
}

fn from_answer(lines: &[&str]) -> Option<Solved> {
    let (heading, said) = split_heading(lines[0])?;
    if said.starts_with("no solution") && !said.contains("best game") {
        return None;
    }
    let puzzle = match lines.iter().position(|line| line.starts_with(PLAYED_ON)) {
        Some(place) => {
            let rest = lines[place]
                .strip_prefix(PLAYED_ON)?
                .strip_suffix(", from:")?;
            let (rest, goal) = rest.rsplit_once(" lattice, to the goal ")?;
            let (name, lattice) = rest.rsplit_once(", on the ")?;
            drawn(name, lattice, &lines[place + 1..].join("\n"), goal)?
        }
        None => from_heading(heading)?,
    };
    let moves = lines.get(1).filter(|line| line.contains("->"));
    Some(Solved {
        puzzle,
        moves: moves.unwrap_or(&"").to_string(),
    })
}

/// As in `english from hole 17 to holes 14+20`.
fn from_heading(heading: &str) -> Option<Puzzle> {
    fn holes(words: &str) -> &str {
        words
            .trim_start_matches("holes ")
            .trim_start_matches("hole ")
    }
    let (board, rest) = heading.split_once(" from ")?;
    let (start, goal) = rest.split_once(" to ").unwrap_or((rest, "any"));
    named(board, holes(start), holes(goal))
}

fn named(board: &str, start: &str, goal: &str) -> Option<Puzzle> {
    Puzzle::new(Problem::parse(board, start, "any").ok()?, goal).ok()
}

fn drawn(name: &str, lattice: &str, drawing: &str, goal: &str) -> Option<Puzzle> {
    let (board, start) = Board::from_drawing(name, lattice, drawing).ok()?;
    Puzzle::new(Problem::new(board, start, None).ok()?, goal).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::seeded;
    use crate::damage::{check, damaged};

    const ANSWERS: &[&str] = &[
        "line4 from hole 3 to holes 3+4: a win in 1 move, with pegs in holes 3, 4.\n1->3",
        "After 1 move: a win in 1 move, with the last peg in hole 2.\n4->2\n\
         Played on line4, on the square lattice, to the goal any, from:\n. . o o",
        r#"{"board":"line4","start":"3","goal":"2 pegs","moves":[[1,2,3]],"pegs_left":2}"#,
        r#"{"board":"b","lattice":"square","drawing":"oo.","goal":"any","moves":[],"won":false}"#,
    ];

    #[test]
    fn each_form_gives_one_game() {
        for text in ANSWERS {
            assert_eq!(read(text).unwrap().unwrap().len(), 1, "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn no_text_causes_a_panic(text in damaged(ANSWERS)) {
            if let Some(Ok(games)) = read(&text) {
                for Solved { puzzle, moves } in games {
                    check(&moves, |moves| puzzle.replay(moves));
                }
            }
        }
    }
}
