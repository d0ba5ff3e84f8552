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
//!
//! A board without a lattice has its keys there, as in a board file:
//!
//! ```text
//! Played on ring, to the goal any, with pegs in 2+3+4, along:
//! lines = [[1, 2, 3, 4, 1, 2]]
//! ```

use peglab_engine::error::{Error, Result, Source};
use peglab_engine::game::{Board, Position, Problem, Puzzle};
use serde_json::Value;

use crate::plan::boards::read_board_text;
use crate::plan::listed::keys_of;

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
    if board.lattice().is_none() {
        return Some(format!(
            "{PLAYED_ON}{}, to the goal {}, with pegs in {}, along:\n{}",
            board.name(),
            puzzle.key().goal,
            puzzle.start().joined("+"),
            keys_of(board)
        ));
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
    // A list of lists of numbers is written alike in JSON and in TOML.
    let as_toml = |key: &str| Some(format!("{key} = {}\n", object.get(key)?));
    let keys: String = ["lines", "edges", "places"]
        .into_iter()
        .filter_map(as_toml)
        .collect();
    let puzzle = if !keys.is_empty() {
        let board = listed(text("board")?, keys)?;
        let vacancies = match text("start")? {
            "" => Position::EMPTY,
            holes => board.hole_set(holes).ok()?,
        };
        puzzle_on(&board, board.complement(vacancies), text("goal")?)?
    } else if let Some(drawing) = text("drawing") {
        drawn(text("board")?, text("lattice")?, drawing, text("goal")?)?
    } else {
        named(text("board")?, text("start")?, text("goal")?)?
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
        Some(place) => from_last_lines(lines[place], lines[place + 1..].join("\n"))?,
        None => from_heading(heading)?,
    };
    let moves = lines.get(1).filter(|line| line.contains("->"));
    Some(Solved {
        puzzle,
        moves: moves.unwrap_or(&"").to_string(),
    })
}

/// What [`in_full`] wrote: its `first` line, and the `rest`.
fn from_last_lines(first: &str, rest: String) -> Option<Puzzle> {
    let said = first.strip_prefix(PLAYED_ON)?;
    if let Some(said) = said.strip_suffix(", along:") {
        let (said, pegs) = said.rsplit_once(", with pegs in ")?;
        let (name, goal) = said.rsplit_once(", to the goal ")?;
        let board = listed(name, rest)?;
        return puzzle_on(&board, board.hole_set(pegs).ok()?, goal);
    }
    let said = said.strip_suffix(", from:")?;
    let (said, goal) = said.rsplit_once(" lattice, to the goal ")?;
    let (name, lattice) = said.rsplit_once(", on the ")?;
    drawn(name, lattice, &rest, goal)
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
    let Some(pegs) = start.strip_prefix("pegs ") else {
        return named(board, holes(start), holes(goal));
    };
    let board = Board::named(board).ok()?;
    puzzle_on(&board, board.hole_set(pegs).ok()?, holes(goal))
}

fn named(board: &str, start: &str, goal: &str) -> Option<Puzzle> {
    Puzzle::new(Problem::parse(board, start, "any").ok()?, goal).ok()
}

fn drawn(name: &str, lattice: &str, drawing: &str, goal: &str) -> Option<Puzzle> {
    let (board, start) = Board::from_drawing(name, lattice, drawing).ok()?;
    puzzle_on(&board, start, goal)
}

fn listed(name: &str, keys: String) -> Option<Board> {
    let source = Source {
        name: name.to_string(),
        text: keys,
    };
    Some(read_board_text(source, name).ok()?.board)
}

fn puzzle_on(board: &Board, start: Position, goal: &str) -> Option<Puzzle> {
    Puzzle::new(Problem::new(board.clone(), start, None).ok()?, goal).ok()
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
        "ring from hole 1: a win in 1 move, with the last peg in hole 1.\n2->1\n\
         Played on ring, to the goal any, with pegs in 2+3, along:\nlines = [[1, 2, 3, 1, 2]]",
        r#"{"board":"b","start":"3","goal":"any","moves":[],"won":false,"edges":[[1,2],[2,3]]}"#,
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
