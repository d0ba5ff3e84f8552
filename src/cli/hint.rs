//! `hint`.

use peglab_engine::error::{Error, ErrorKind, Result};
use peglab_engine::formula::Formula;
use peglab_engine::game::Puzzle;
use peglab_engine::input::Given;
use peglab_engine::limits::Limits;
use peglab_engine::policy::{has_no_weights, states_weights};
use peglab_engine::search::Advice;
use peglab_engine::spec::Compiled;

use super::args;
use super::console::print;
use super::game::{ending, is_over};
use super::signals::catch_interrupts;
use crate::render::{Document, chance, json, plural};

const HEADER: [&str; 6] = [
    "move",
    "fewest pegs",
    "with best play",
    "score",
    "chance to play it",
    "chance to win after it",
];

/// A score is shown to so many significant digits, unless its whole part has more.
const SCORE_DIGITS: usize = 6;

pub fn hint(args: &args::Hint) -> Result<()> {
    let limits = args.situation.machine.start()?;
    let puzzle = args.situation.now(&limits)?;
    let compiled = args
        .policy
        .as_ref()
        .map(|text| weighing_policy(&args.situation, text, &puzzle))
        .transpose()?;
    catch_interrupts();
    let advice = advice(&puzzle, compiled.as_ref(), &limits)?;
    if args.json {
        return print(&json::advice(&puzzle, &advice));
    }
    let last_move = puzzle.problem().last_move();
    let mut document = Document::default();
    document.drawing(puzzle.board().draw_numbered(puzzle.start(), last_move));
    describe(&mut document, &puzzle, compiled.as_ref(), &advice);
    if compiled.is_none() && !is_over(&puzzle) {
        document.text("--policy adds a policy's chances.");
    }
    print(&document.terminal())
}

pub fn advice(
    puzzle: &Puzzle,
    compiled: Option<&Compiled>,
    limits: &Limits,
) -> Result<Vec<Advice>> {
    let policy = compiled.map(|compiled| &*compiled.policy);
    puzzle.hint(policy, limits).map_err(point_to_solve)
}

pub fn describe(
    document: &mut Document,
    puzzle: &Puzzle,
    compiled: Option<&Compiled>,
    advice: &[Advice],
) {
    if is_over(puzzle) {
        return document.text(ending(puzzle, puzzle.start()));
    }
    let mut text = verdict(advice);
    if let Some(Compiled { spec, .. }) = compiled {
        let figures = if advice[0].scores.is_empty() {
            "chances"
        } else {
            "scores and chances"
        };
        text += &format!("\nThe {figures} are those of {spec}.");
    }
    document.text(text);
    document.table(HEADER, advice.iter().map(|advice| row(puzzle, advice)));
}

pub fn weighing_policy(
    situation: &args::Situation,
    text: &str,
    puzzle: &Puzzle,
) -> Result<Compiled> {
    let compiled = situation.policy(text, puzzle)?;
    if !states_weights(&*compiled.policy) {
        return Err(Given::named("--policy", text).blame(has_no_weights()));
    }
    Ok(compiled)
}

fn point_to_solve(error: Error) -> Error {
    if error.kind() != ErrorKind::OutOfMemory {
        return error;
    }
    error.help("ask again later in the game, or raise --memory; `peglab solve` needs far less")
}

fn verdict(advice: &[Advice]) -> String {
    match advice.iter().filter(|advice| advice.wins).count() {
        0 => "No move leads to a win.".to_string(),
        wins => {
            let moves = plural(advice.len(), "legal move");
            format!("A win is still possible, with {wins} of the {moves}.")
        }
    }
}

fn row(puzzle: &Puzzle, advice: &Advice) -> [String; 6] {
    let result = if advice.wins {
        "wins"
    } else if advice.fewest_pegs <= puzzle.pegs_at_end() {
        "misses the goal"
    } else {
        "loses"
    };
    let scores: Vec<String> = advice.scores.iter().copied().map(score).collect();
    [
        advice.jump.to_string(),
        advice.fewest_pegs.to_string(),
        result.to_string(),
        scores.join(", "),
        advice.chance.map(chance).unwrap_or_default(),
        advice.win_after.map(chance).unwrap_or_default(),
    ]
}

fn score(value: f64) -> String {
    let whole_digits = format!("{:.0}", value.abs()).len();
    let decimals = SCORE_DIGITS.max(whole_digits) - 1;
    let rounded = format!("{value:.decimals$e}").parse();
    Formula::write_number(rounded.unwrap_or(value))
}
