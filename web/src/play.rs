//! Questions about a game in progress.

use std::ops::RangeInclusive;

use peglab::{Aim, Board, Game, Hole, Jump, Picture, Proof, Puzzle};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fault::{Fault, MOST_PEGS_FOR_EXACT_WORK};
use crate::form::{Form, Setup};
use crate::holes::{jump, jumps, numbers};
use crate::marks;
use crate::rule::Rule;
use crate::watcher::{PATIENCE, limits};

/// So many games stand in for the odds of random play, where those would take too long.
const RANDOM_GAMES: u64 = 500_000;

/// A setup, and the moves made so far.
#[derive(Deserialize)]
pub struct Table {
    setup: Setup,
    moves: String,
}

/// A policy that is to play on.
#[derive(Deserialize)]
pub struct Watch {
    #[serde(flatten)]
    table: Table,
    rule: Rule,
    seed: u64,
}

/// A puzzle that is wanted.
#[derive(Deserialize)]
pub struct Deal {
    setup: Setup,
    grade: usize,
    seed: u64,
}

/// A [`Table`] that has been read.
struct Played {
    form: Form,
    puzzle: Puzzle,
    name: String,
    game: Game,
    /// The puzzle that is left.
    now: Puzzle,
}

impl Table {
    fn read(&self) -> Result<Played, Box<Fault>> {
        let form = Form::of(&self.setup);
        let (puzzle, name) = form.puzzle()?;
        let game = puzzle.replay(&self.moves).map_err(Fault::of)?;
        let now = puzzle.after(&game.moves).map_err(Fault::of)?;
        Ok(Played {
            form,
            puzzle,
            name,
            game,
            now,
        })
    }

    /// For the `error` of work that the command of this `name` would do.
    fn refusal(&self, error: peglab::Error, name: &str) -> Box<Fault> {
        Fault::of_work(error, &Form::of(&self.setup).command(name, &[&self.moves]))
    }

    pub fn position(&self) -> Result<Value, Box<Fault>> {
        let Played {
            puzzle, name, game, ..
        } = self.read()?;
        let problem = puzzle.problem();
        let board = problem.board();
        let legal: Vec<Jump> = board.moves(game.end).collect();
        let vacant = board.holes().filter(|&hole| !game.start.has_peg(hole));
        Ok(json!({
            "svg": Picture::bare(board, game.end, &[], &[]).svg(),
            "puzzle": name,
            "holes": board.holes().len(),
            "vacant": numbers(vacant),
            "goal": problem.goal().map(Hole::number),
            "pegs": numbers(game.end.holes()),
            "moves": jumps(&game.moves),
            "legal": jumps(&legal),
            "goalHoles": numbers(puzzle.goal_holes().holes()),
            "pegsAtEnd": puzzle.pegs_at_end(),
            "chains": game.chains().count(),
            "isWon": game.is_won,
        }))
    }

    pub fn marks(&self) -> Result<Value, Box<Fault>> {
        Ok(marks::prove(&self.read()?.now))
    }

    pub fn mistake(&self) -> Result<Value, Box<Fault>> {
        let Played { puzzle, game, .. } = self.read()?;
        let mistake = puzzle.mistake(&game.moves, &limits(PATIENCE));
        // `peglab play` cannot read a board from a pipe.
        let refusal = |error| {
            if self.setup.is_pasted() {
                Fault::saying("the first mistake is too hard to find; try marks and Undo")
            } else {
                self.refusal(error, "play")
            }
        };
        match mistake.map_err(refusal)? {
            Some(mistake) => Ok(json!({"index": mistake.index, "better": jump(mistake.better)})),
            None => Ok(Value::Null),
        }
    }

    pub fn solution(&self) -> Result<Value, Box<Fault>> {
        let answer = self.read()?.now.solve(Aim::Win, &limits(PATIENCE));
        if let Some(error) = answer.gave_up {
            return Err(self.refusal(error, "solve"));
        }
        let proof = answer.proof.map(|proof| match proof {
            Proof::Class => "position class",
            Proof::Pagoda(_) => "a pagoda function",
            _ => "a full search",
        });
        let moves = answer.game.map(|game| game.moves).unwrap_or_default();
        Ok(json!({"moves": jumps(&moves), "proof": proof}))
    }

    /// How random play ends from the same start: the chance of a win, and of each number of pegs.
    pub fn rank(&self) -> Result<Value, Box<Fault>> {
        let Played { form, puzzle, .. } = self.read()?;
        let Ok(problem) = puzzle.as_problem() else {
            return Ok(Value::Null);
        };
        let command = form.command("run", &["--policy", "random"]);
        let refusal = |error| Fault::of_work(error, &command);
        let random = peglab::parse_policy("random", problem).map_err(refusal)?;
        let pegs = problem.start().pegs();
        if pegs <= MOST_PEGS_FOR_EXACT_WORK
            && let Ok(odds) = peglab::odds(problem, &*random, &limits(PATIENCE / 2))
        {
            let chances = Value::from_iter((0..=pegs).map(|left| odds.pegs_left(left)));
            return Ok(json!({"win": odds.win(), "pegsLeft": chances, "games": null}));
        }
        let tally = peglab::play_within(problem, &*random, RANDOM_GAMES, 0, &limits(PATIENCE));
        let tally = tally.map_err(refusal)?;
        let share = |games: u64| games as f64 / RANDOM_GAMES as f64;
        let shares = Value::from_iter((0..=pegs).map(|left| share(tally.pegs_left(left))));
        Ok(json!({"win": share(tally.wins()), "pegsLeft": shares, "games": RANDOM_GAMES}))
    }
}

impl Watch {
    pub fn game(&self) -> Result<Value, Box<Fault>> {
        let Played { mut form, now, .. } = self.table.read()?;
        let policy = self.rule.policy(now.problem())?;
        self.rule.write(&mut form);
        let command = form.command(
            "run",
            &["--games", "1", "--exact", "never", "--save-games", "1"],
        );
        let game = peglab::sample_game(now.problem(), &*policy, self.seed, 0, &limits(PATIENCE))
            .map_err(|error| Fault::of_exact_work(error, &command, now.problem().start().pegs()))?;
        Ok(json!({"moves": jumps(&game.moves), "proof": null}))
    }
}

impl Deal {
    /// A position with the board and the last hole of the setup.
    pub fn puzzle(&self) -> Result<Value, Box<Fault>> {
        let form = Form::of(&self.setup);
        let (puzzle, _) = form.puzzle()?;
        let problem = puzzle.problem();
        let sizes = pegs_to_deal(problem.board());
        let dealt = peglab::deal(problem, sizes, self.grade, self.seed, &limits(PATIENCE))
            .map_err(|error| Fault::of_work(error, &form.command("puzzles", &[])))?;
        Ok(json!({
            "pegs": numbers(dealt.problem.start().holes()),
            "goal": dealt.problem.goal().map(Hole::number),
            "grade": dealt.grade,
            "par": dealt.fewest_chains,
        }))
    }
}

/// As `peglab puzzles` does, but fewer on a large board, where each peg more takes much longer.
fn pegs_to_deal(board: &Board) -> RangeInclusive<usize> {
    match board.holes().len() {
        ..=8 => 2..=7,
        9..=50 => 8..=14,
        _ => 8..=10,
    }
}
