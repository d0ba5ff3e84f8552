//! `solve`, `hint` and `replay`: help for someone at the table.

use std::process::ExitCode;

use super::args::{self, Game};
use super::console::{catch_interrupts, print};
use crate::bounds;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::odds;
use crate::game::{Jump, Position, Problem, read_moves};
use crate::input::{self, Given};
use crate::limits::Limits;
use crate::policy::{has_no_weights, states_weights};
use crate::report::{Document, chance, grouped, pegs_left, plural};
use crate::sample::{Sampler, moves_of_game};
use crate::search::{self, Aim, Solution};
use crate::spec::{Compiled, compile_one};

impl Game {
    fn one_problem(&self) -> Result<Problem> {
        match &self.problem.place()?.problems()?[..] {
            [problem] => Ok(problem.clone()),
            several => {
                Err(Error::input(format!("one board and one start are wanted here, not {}", several.len()))
                    .help("give --board and --start once, with one hole, or several joined as 5+8"))
            }
        }
    }

    fn moves(&self, problem: &Problem) -> Result<Vec<Jump>> {
        let given = match &self.moves[..] {
            [only] if only == "-" => Given::flag(
                "standard input",
                &input::read_stream(std::io::stdin(), "standard input", bounds::TEXT_BYTES)?,
            ),
            words => Given::flag("MOVES", &words.join(" ")),
        };
        given.parse(|text| read_moves(problem, text)).map_err(|error| {
            // Unquoted, `6->1` sends the output to a file named 1 and leaves only `6-`.
            if self.moves.iter().any(|word| word.len() > 1 && word.ends_with('-')) {
                error.help("put moves with `->` in quotes, or the shell takes the `>`")
            } else {
                error
            }
        })
    }

    /// The problem after the moves.
    fn now(&self) -> Result<Problem> {
        let problem = self.one_problem()?;
        Ok(problem.continued_from(self.moves(&problem)?.into_iter().fold(problem.start(), Position::after)))
    }
}

fn listed(moves: &[Jump]) -> String {
    moves.iter().map(Jump::to_string).collect::<Vec<_>>().join(", ")
}

fn policy(text: &str, problem: &Problem) -> Result<Compiled> {
    Given::flag("--policy", text).parse(|text| compile_one(text, problem))
}

pub fn solve(args: &args::Solve) -> Result<ExitCode> {
    let limits = args.played.machine.start()?;
    let problems = if args.played.moves.is_empty() {
        args.played.problem.place()?.problems()?
    } else {
        vec![args.played.now()?]
    };
    let aim = match (args.fewest_chains, args.shortest_game) {
        (true, _) => Aim::FewestChains,
        (_, true) => Aim::ShortestGame,
        _ => Aim::Win,
    };
    let mut status = ExitCode::SUCCESS;
    for problem in &problems {
        let solution = search::solve(problem, aim, &limits)
            .map_err(|error| error.context(format!("gave up on {problem} without an answer")))?;
        let text = match &solution {
            Solution::Game(moves) => tell(problem, moves, aim),
            Solution::WrongClass => {
                format!("{problem}: no solution. Its position class is not that of any winning position.")
            }
            Solution::Exhausted => format!(
                "{problem}: no solution. The search is exhausted: no position that it can reach is a win."
            ),
        };
        if !matches!(solution, Solution::Game(_)) {
            status = ExitCode::FAILURE;
        }
        limits.observer.pause();
        print(&text)?;
    }
    Ok(status)
}

fn tell(problem: &Problem, moves: &[Jump], aim: Aim) -> String {
    let end = moves.iter().copied().fold(problem.start(), Position::after);
    let name = |hole| problem.board().hole_name(hole);
    let chain =
        |chain: &[Jump]| chain.iter().fold(name(chain[0].from), |text, jump| text + "-" + &name(jump.to));
    let chains: Vec<String> = moves.chunk_by(|a, b| a.to == b.from).map(chain).collect();
    let (length, all) = (plural(moves.len(), "move"), listed(moves));
    match aim {
        Aim::ShortestGame => format!(
            "{problem}: the shortest game has {length}, and ends with {}.\n{all}",
            pegs_left(end.pegs())
        ),
        Aim::Win => format!("{problem}: a win in {length}, with the last peg in hole {end}.\n{all}"),
        Aim::FewestChains => {
            format!(
                "{problem}: a win in {}, and none has fewer.\n{all}\nAs chains: {}",
                plural(chains.len(), "chain"),
                chains.join(", ")
            )
        }
    }
}

pub fn hint(args: &args::Hint) -> Result<()> {
    let (limits, problem) = (args.played.machine.start()?, args.played.now()?);
    let Compiled { policy, spec, .. } = policy(&args.policy, &problem)?;
    if !states_weights(&*policy) {
        return Err(Given::flag("--policy", &args.policy).blame(has_no_weights()));
    }
    catch_interrupts();
    let advice = search::advise(&problem, &*policy, &limits).map_err(|error| match error.kind() {
        ErrorKind::OutOfMemory => {
            error.help("ask again later in the game, or raise --memory; `peglab solve` needs far less")
        }
        _ => error,
    })?;
    let mut document = Document::default();
    document.drawing(problem.board().draw_numbered(problem.start()));
    match advice.first().map(|advice| advice.best) {
        None => document.text(ending(&problem, problem.start())),
        Some(best) => {
            let wins = advice.iter().filter(|advice| advice.best == 0).count();
            let verdict = if best == 0 {
                format!("A win is still possible, after {wins} of {}.", plural(advice.len(), "legal move"))
            } else {
                "No move leads to a win.".to_string()
            };
            document.text(format!("{verdict} The chances are those of {spec}."));
            let line = |advice: &search::Advice| {
                let result = match advice.best {
                    0 => "wins",
                    1 => "misses the goal",
                    _ => "loses",
                };
                [
                    advice.jump.to_string(),
                    advice.best.max(1).to_string(),
                    result.to_string(),
                    chance(advice.played),
                    chance(advice.won),
                ]
            };
            document.table(
                ["move", "fewest pegs", "with best play", "chance to play it", "chance to win after it"],
                advice.iter().map(line),
            );
        }
    }
    limits.observer.pause();
    print(&document.terminal())
}

fn ending(problem: &Problem, position: Position) -> String {
    let (left, moves) = (pegs_left(position.pegs()), problem.board().count_moves(position));
    match position.pegs() {
        1 if problem.is_won(position) => format!("{left}, in hole {position}: a win."),
        1 => format!("{left}, in hole {position}, which is not the goal."),
        _ if moves == 0 => format!("{left}, and no legal move."),
        _ => format!("{left}, and {}.", plural(moves, "legal move")),
    }
}

pub fn replay(args: &args::Replay) -> Result<()> {
    let (limits, problem) = (args.played.machine.start()?, args.played.one_problem()?);
    let mut document = Document::default();
    document.heading(&problem);
    let moves = match args.policy.as_ref().zip(args.game.as_ref()) {
        Some((text, game)) => {
            let (number, moves) = sampled_game(args, &problem, &policy(text, &problem)?, game, &limits)?;
            document.text(format!("Game {number}: {}", listed(&moves)));
            moves
        }
        None if args.played.moves.is_empty() => {
            return Err(Error::input("there is no game to replay")
                .help("give MOVES, or `-` to read them, or --policy P --game K"));
        }
        None => args.played.moves(&problem)?,
    };
    let (board, mut position) = (problem.board(), problem.start());
    document.drawing(board.draw_numbered(position));
    for (number, jump) in (1..).zip(moves) {
        position = position.after(jump);
        document.text(format!("Move {number}: {} over {} to {}", jump.from, jump.over, jump.to));
        document.drawing(board.draw_numbered(position));
    }
    document.text(ending(&problem, position));
    limits.observer.pause();
    print(&document.terminal())
}

/// The number and the moves of the game of a run that `game` names.
fn sampled_game(
    args: &args::Replay,
    problem: &Problem,
    compiled: &Compiled,
    game: &str,
    limits: &Limits,
) -> Result<(u64, Vec<Jump>)> {
    let count = |flag: &str, text: &str, allowed| {
        Given::flag(flag, text).parse(|text| input::count(&flag[2..], text, allowed))
    };
    let policy = &*compiled.policy;
    let seed = count("--seed", args.seed.as_deref().unwrap_or("0"), 0..=u64::MAX)?;
    let most = count(
        "--games",
        args.games.as_deref().unwrap_or(if states_weights(policy) { "1e9" } else { "1e5" }),
        1..=bounds::GAMES,
    )?;
    let number = (input::fold(game) != "firstwin").then(|| count("--game", game, 1..=bounds::GAMES));
    let number = number
        .transpose()
        .map_err(|error| error.help("give a game's number, counted from 1, or `first-win`"))?;
    catch_interrupts();
    policy.prepare(problem, limits)?;
    let index = match number {
        Some(number) => number - 1,
        None => {
            let cheaply = limits.clone().with_positions(200_000);
            if problem.possible_finishes().pegs() == 0
                || odds(problem, policy, &cheaply).is_ok_and(|odds| odds.win() == 0.0)
            {
                return Err(Error::failed(format!("{} never wins {problem}", compiled.spec))
                    .help("`peglab explain` shows where it loses"));
            }
            (Sampler::new(problem, policy, most.min(100_000), limits)?.first_win(seed, most)?).ok_or_else(
                || {
                    Error::failed(format!("none of the first {} games is a win", grouped(most)))
                        .help("search further with --games")
                },
            )?
        }
    };
    Ok((index + 1, moves_of_game(problem, policy, seed, index)?))
}
