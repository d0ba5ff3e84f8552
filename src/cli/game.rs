//! What `solve`, `hint` and `replay` share: one problem, and the moves made in it.

use super::args::Game;
use crate::bounds;
use crate::error::{Error, Result};
use crate::game::{Jump, Position, Problem, read_moves};
use crate::input::{self, Given};
use crate::report::{pegs_left, plural};
use crate::spec::{Compiled, compile_one};

impl Game {
    pub fn one_problem(&self) -> Result<Problem> {
        match &self.problem.place()?.problems()?[..] {
            [problem] => Ok(problem.clone()),
            several => Err(Error::input(format!(
                "one board and one start are wanted here, not {}",
                several.len()
            ))
            .help("give --board and --start once, with one hole, or several joined as 5+8")),
        }
    }

    pub fn moves(&self, problem: &Problem) -> Result<Vec<Jump>> {
        let given = match &self.moves[..] {
            [only] if only == "-" => {
                let text =
                    input::read_stream(std::io::stdin(), "standard input", bounds::TEXT_BYTES)?;
                // What `solve` prints has the moves on its second line.
                let is_solution = text.starts_with(&format!("{} from ", problem.board().name()));
                Given::named(
                    "standard input",
                    text.lines().nth(1).filter(|_| is_solution).unwrap_or(&text),
                )
            }
            words => Given::named("MOVES", &words.join(" ")),
        };
        given
            .parse(|text| read_moves(problem, text))
            .map_err(|error| {
                // Unquoted, `6->1` sends the output to a file named 1 and leaves only `6-`.
                if self
                    .moves
                    .iter()
                    .any(|word| word.len() > 1 && word.ends_with('-'))
                {
                    error.help("put moves with `->` in quotes, or the shell takes the `>`")
                } else {
                    error
                }
            })
    }

    /// The problem after the moves.
    pub fn now(&self) -> Result<Problem> {
        let problem = self.one_problem()?;
        Ok(problem.continued_from(
            self.moves(&problem)?
                .into_iter()
                .fold(problem.start(), Position::after),
        ))
    }
}

pub fn listed(moves: &[Jump]) -> String {
    moves
        .iter()
        .map(Jump::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn policy(text: &str, problem: &Problem) -> Result<Compiled> {
    Given::named("--policy", text).parse(|text| compile_one(text, problem))
}

pub fn ending(problem: &Problem, position: Position) -> String {
    let (left, moves) = (
        pegs_left(position.pegs()),
        problem.board().count_moves(position),
    );
    match position.pegs() {
        1 if problem.is_won(position) => format!("{left}, in hole {position}: a win."),
        1 => format!("{left}, in hole {position}, which is not the goal."),
        _ if moves == 0 => format!("{left}, and no legal move."),
        _ => format!("{left}, and {}.", plural(moves, "legal move")),
    }
}
