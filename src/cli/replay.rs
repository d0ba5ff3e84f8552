//! `replay`.

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::game::{Game, Goal, Puzzle};
use peglab_engine::input;
use peglab_engine::limits::Limits;
use peglab_engine::policy::states_weights;
use peglab_engine::sample::{FirstWin, first_win, sample_game};
use peglab_engine::spec::Compiled;

use super::args;
use super::console::print;
use super::experiment::parse_flag;
use super::game::{ending, listed};
use super::picture::PictureFile;
use super::signals::catch_interrupts;
use crate::render::{Document, grouped, json};

/// The games that are searched for a first win, unless the user says how many.
const SEARCHED_GAMES: u64 = 1_000_000_000;
/// The same for a policy that states no weights, and so plays far more slowly.
const SEARCHED_SLOW_GAMES: u64 = 100_000;

/// Which game of a run is wanted.
enum Wanted {
    Index(u64),
    FirstWin,
}

pub fn replay(args: &args::Replay) -> Result<()> {
    let limits = args.situation.machine.start()?;
    if let Some(text) = &args.policy {
        let puzzle = args.situation.one_puzzle(&limits)?;
        let picture = PictureFile::of_flag(&args.formats.picture, 1)?;
        let compiled = args.situation.policy(text, &puzzle)?;
        let seed = parse_flag("--seed", &args.seed, |text| {
            input::count("seed", text, 0..=u64::MAX)
        })?;
        let seed = seed.unwrap_or(0);
        let index = index_of_game(args, &puzzle, &compiled, seed, &limits)?;
        let game = sample_game(puzzle.problem(), &*compiled.policy, seed, index, &limits)?;
        let caption = format!("Game {}: {}", index + 1, listed(&game.moves));
        let game = puzzle.game(game.moves);
        if let Some(picture) = picture {
            picture.write(puzzle.board(), &game, &limits)?;
        }
        return show(args, &puzzle, &game, Some(caption));
    }
    if args.situation.moves.is_empty() {
        args.situation.one_puzzle(&limits)?;
        return Err(Error::input("there is no game to replay")
            .help("give MOVES, or `-` to read them, or --policy P --game K"));
    }
    let games = args.situation.games(&limits)?;
    let picture = PictureFile::of_flag(&args.formats.picture, games.len())?;
    for (puzzle, game) in games {
        if let Some(picture) = &picture {
            picture.write(puzzle.board(), &game, &limits)?;
        }
        show(args, &puzzle, &game, None)?;
    }
    Ok(())
}

fn show(args: &args::Replay, puzzle: &Puzzle, game: &Game, caption: Option<String>) -> Result<()> {
    if args.formats.json {
        return print(&json::game(puzzle, game));
    }
    let mut document = Document::default();
    document.heading(puzzle);
    if let Some(caption) = caption {
        document.text(caption);
    }
    draw(&mut document, puzzle, game);
    print(&document.terminal())
}

fn draw(document: &mut Document, puzzle: &Puzzle, game: &Game) {
    let board = puzzle.board();
    let mut position = game.start;
    document.drawing(board.draw_numbered(position, None));
    for (number, &jump) in (1..).zip(&game.moves) {
        position = position.after(jump);
        document.text(format!(
            "Move {number}: {} over {} to {}",
            jump.from, jump.over, jump.to
        ));
        document.drawing(board.draw_numbered(position, Some(jump)));
    }
    document.text(ending(puzzle, position));
}

fn index_of_game(
    args: &args::Replay,
    puzzle: &Puzzle,
    compiled: &Compiled,
    seed: u64,
    limits: &Limits,
) -> Result<u64> {
    let policy = &*compiled.policy;
    let most = parse_flag("--games", &args.games, |text| {
        input::count("games", text, 1..=bounds::GAMES)
    })?;
    let most = match most {
        Some(most) => most,
        None if states_weights(policy) => SEARCHED_GAMES,
        None => SEARCHED_SLOW_GAMES,
    };
    let wanted = parse_flag("--game", &args.game, Wanted::parse)?;
    catch_interrupts();
    if let Some(Wanted::Index(index)) = wanted {
        return Ok(index);
    }
    if puzzle.goal() != Goal::OnePeg {
        return Err(
            Error::input("a first win can be searched for only if the goal is one peg")
                .help("give the number of a game, or find a win with `peglab solve`"),
        );
    }
    let problem = puzzle.problem();
    match first_win(problem, policy, seed, most, limits)? {
        FirstWin::Found(index) => Ok(index),
        FirstWin::Impossible => Err(Error::failed(format!(
            "{} never wins {problem}",
            compiled.spec
        ))
        .help("`peglab explain` shows where it loses")),
        FirstWin::NotAmongThem => {
            let message = format!("none of the first {} games is a win", grouped(most));
            Err(Error::failed(message).help("search further with --games"))
        }
    }
}

impl Wanted {
    fn parse(text: &str) -> Result<Self> {
        if input::fold(text) == "firstwin" {
            return Ok(Self::FirstWin);
        }
        let number = input::count("game", text, 1..=bounds::GAMES)
            .map_err(|error| error.help("give a game's number, counted from 1, or `first-win`"))?;
        Ok(Self::Index(number - 1))
    }
}
