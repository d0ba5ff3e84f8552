//! `solve`.

use std::process::ExitCode;
use std::time::Duration;

use peglab_engine::bounds;
use peglab_engine::error::{ErrorKind, Result, Setting};
use peglab_engine::game::{Game, Goal, Position, Puzzle};
use peglab_engine::input;
use peglab_engine::search::{Aim, Answer, Proof};

use super::console::{complain, print};
use super::experiment::parse_flag;
use super::game::listed;
use super::picture::PictureFile;
use super::signals::{catch_interrupts, is_interrupted};
use super::{args, piped};
use crate::render::{Document, grouped, json, pegs_left, plural, reason, show_proof};

pub fn solve(args: &args::Solve) -> Result<ExitCode> {
    let limits = args.situation.machine.start()?;
    let puzzles = if args.situation.moves.is_empty() {
        args.situation.puzzles(&limits)?
    } else {
        vec![args.situation.now(&limits)?]
    };
    let seconds = parse_flag("--time", &args.time, |text| {
        input::real("time", text, bounds::SECONDS)
    })?;
    let aim = args.aim();
    let goal = args.situation.problem.goal.as_deref();
    let is_table = goal.is_some_and(|goal| input::fold(goal) == "all");
    let picture = PictureFile::of_flag(&args.formats.picture, puzzles.len())?;
    catch_interrupts();

    let mut answers = Vec::new();
    for puzzle in &puzzles {
        let mut limits = limits.clone();
        if let Some(seconds) = seconds {
            limits = limits.with_time(Duration::from_secs_f64(seconds));
        }
        let answer = puzzle.solve(aim, &limits);
        if args.formats.json {
            print(&json::answer(puzzle, aim, &answer))?;
        } else if !is_table
            && let Some(document) = describe(puzzle, aim, &answer, puzzles.len() == 1)
        {
            print(&document.terminal())?;
        }
        complain_of_giving_up(puzzle, &answer);
        if let (Some(picture), Some(game)) = (&picture, &answer.game) {
            picture.write(puzzle.board(), game, &limits)?;
        }
        answers.push(answer);
        if is_interrupted() {
            break;
        }
    }
    if is_table && !args.formats.json {
        print(&table(&puzzles, aim, &answers).terminal())?;
    }
    if !is_table && args.situation.problem.puzzles.is_some() {
        let games = answers.iter().filter_map(|answer| answer.game.as_ref());
        let won = grouped(games.filter(|game| game.is_won).count());
        let all = plural(puzzles.len(), "puzzle");
        limits
            .progress
            .notice(format!("found a win for {won} of {all}"));
    }
    Ok(status(&answers, is_table))
}

impl args::Solve {
    fn aim(&self) -> Aim {
        if self.fewest_chains {
            Aim::FewestChains
        } else if self.shortest_game {
            Aim::ShortestGame
        } else if self.fewest_pegs {
            Aim::FewestPegs
        } else {
            Aim::Win
        }
    }
}

fn complain_of_giving_up(puzzle: &Puzzle, answer: &Answer) {
    let Some(error) = answer.gave_up.clone() else {
        return;
    };
    let lacking = match answer.game {
        Some(_) => "before it was sure",
        None => "without an answer",
    };
    let error = error.context(format!("gave up on {puzzle} {lacking}"));
    complain(&error.render(Setting::on_command_line));
}

/// A game is an answer even if the time ran out on improving it. In a table, one game is enough.
fn status(answers: &[Answer], is_table: bool) -> ExitCode {
    let has_failed = |answer: &Answer| {
        let is_excused = |kind| kind == ErrorKind::Interrupted && answer.game.is_some();
        answer
            .gave_up
            .as_ref()
            .is_some_and(|error| !is_excused(error.kind()))
    };
    let games = answers
        .iter()
        .filter(|answer| answer.game.is_some())
        .count();
    let games_wanted = if is_table { 1 } else { answers.len() };
    if is_interrupted() || answers.iter().any(has_failed) || games < games_wanted {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}

/// `None` if nothing was found. A proof is shown in full only for a puzzle that `is_alone`.
fn describe(puzzle: &Puzzle, aim: Aim, answer: &Answer, is_alone: bool) -> Option<Document> {
    let mut sentences = Vec::new();
    if let Some(proof) = &answer.proof {
        sentences.push(format!("no solution. {}", reason(proof)));
    }
    if let Some(game) = &answer.game {
        sentences.push(format!(
            "{}\n{}",
            summary(puzzle, aim, answer, game),
            listed(&game.moves)
        ));
    }
    if sentences.is_empty() {
        return None;
    }
    let mut text = format!("{}: {}", name(puzzle), sentences.join(" "));
    if let (Aim::FewestChains, Some(game)) = (aim, &answer.game) {
        text += &format!("\nAs chains: {}", puzzle.board().chains_by_name(game));
    }
    if answer.game.is_some()
        && let Some(lines) = piped::in_full(puzzle, &name(puzzle))
    {
        text += &format!("\n{lines}");
    }
    let mut document = Document::default();
    document.text(text);
    if let (Some(proof), None, true) = (&answer.proof, &answer.game, is_alone) {
        show_proof(&mut document, puzzle, proof);
        let mut tips = "--fewest-pegs finds the best that can be done.".to_string();
        if puzzle.problem().vacancies().pegs() == 1 {
            tips += " --start distinct tries the other starts.";
        }
        document.text(tips);
    }
    Some(document)
}

fn name(puzzle: &Puzzle) -> String {
    match puzzle.problem().move_number(puzzle.start().pegs()) - 1 {
        0 => puzzle.to_string(),
        made => format!("After {}", plural(made, "move")),
    }
}

fn summary(puzzle: &Puzzle, aim: Aim, answer: &Answer, game: &Game) -> String {
    let length = plural(game.moves.len(), "move");
    let left = pegs_left(game.end.pegs());
    let chains = game.chains().count();
    match (aim, answer.lower_bound) {
        (Aim::ShortestGame, _) => format!("the shortest game has {length}, and ends with {left}."),
        (_, Some(lower)) if lower < chains => {
            format!(
                "a win in {}, and none has fewer than {lower}.",
                plural(chains, "chain")
            )
        }
        (_, Some(_)) => format!("a win in {}, and none has fewer.", plural(chains, "chain")),
        _ if !game.is_won && answer.gave_up.is_some() => {
            format!("The best game found ends with {left}.")
        }
        _ if !game.is_won => format!("The best game ends with {left}."),
        _ if puzzle.goal() == Goal::OnePeg => {
            format!("a win in {length}, with the last peg in hole {}.", game.end)
        }
        _ => format!("a win in {length}, with pegs in holes {}.", game.end),
    }
}

/// The pairs of a start and a goal that can be solved, and how the others were ruled out.
fn table(puzzles: &[Puzzle], aim: Aim, answers: &[Answer]) -> Document {
    let mut rows = Vec::new();
    for (puzzle, answer) in puzzles.iter().zip(answers) {
        let Some(game) = answer.game.as_ref().filter(|game| game.is_won) else {
            continue;
        };
        let board = puzzle.board();
        let named = |holes: Position| {
            let names: Vec<String> = holes.holes().map(|hole| board.hole_name(hole)).collect();
            format!("{} ({})", holes.joined("+"), names.join("+"))
        };
        let chains = game.chains().count();
        let chains = match answer.lower_bound {
            Some(lower) if lower < chains => format!("{lower} to {chains}"),
            _ if aim == Aim::FewestChains => chains.to_string(),
            _ => String::new(),
        };
        rows.push([
            board.name().to_string(),
            named(puzzle.problem().vacancies()),
            named(game.end),
            chains,
        ]);
    }
    let mut text = format!(
        "{} of {} can be solved.",
        rows.len(),
        plural(puzzles.len(), "pair")
    );
    let proofs = || answers.iter().filter_map(|answer| answer.proof.as_ref());
    let by_class = proofs().filter(|proof| **proof == Proof::Class).count();
    let by_search = proofs().filter(|proof| **proof == Proof::Search).count();
    let by_pagoda = proofs().count() - by_class - by_search;
    text += &format!(
        " Position class rules out {by_class}, a pagoda function {by_pagoda}, and search {by_search}."
    );
    let open = puzzles.len() - rows.len() - proofs().count();
    if open > 0 {
        text += &format!(" That leaves {open} open.");
    }
    let mut document = Document::default();
    if !rows.is_empty() {
        document.table(["board", "start", "goal", "fewest chains"], rows);
    }
    document.text(text);
    document
}
