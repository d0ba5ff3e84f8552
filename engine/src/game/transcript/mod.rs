//! Reading moves as people write them: `6->1`, `4 over 2 to 1`, `d2-d4-f4`, `(2,4) down`, `ox`.
//!
//! Without its comments, a text goes through three steps, each of which can be taken in a few ways:
//!
//! | step | module | the choice |
//! | --- | --- | --- |
//! | text to words | `words` | which signs link two holes |
//! | words to holes | `terms` | the notation; whether coordinates are `4,2` or `42`; whether `[1, 6, 13]` is a chain |
//! | holes to jumps | `grammar` | whether a number may count the moves |
//!
//! Each combination is a *reading*, and the rules decide among them. On the triangle from hole 1:
//!
//! ```text
//! text       1. 6-1   2. 13 to 6
//! words      1  6 -1  2  13 -6       `-` marks a word that is linked to the one before
//! plain      1 has no partner, since 6 belongs with the next 1: a fault
//! numbered   1 and 2 count the moves 6->1 and 13->6, which are legal
//! ```
//!
//! If two readings are legal and differ by more than a symmetry, the text is refused. If none is, the
//! error comes from the one that made most sense.

mod comments;
mod grammar;
mod terms;
#[cfg(test)]
mod tests;
mod words;

use super::names::means_centre;
use super::notation::NOTATIONS;
use super::{Board, Hole, Jump, Notation, Position, Problem};
use crate::error::{Error, Result, Setting};
use crate::input::quote;
use grammar::Parsed;
use terms::Term;
use words::{Signs, Word};

/// A legal game, as it was read.
pub struct Transcript {
    pub moves: Vec<Jump>,
    pub notation: Notation,
    /// What the writer should know of how it was read.
    pub notices: Vec<String>,
}

/// One way to take a text.
struct Reading {
    notation: Notation,
    signs: Signs,
    parsed: Parsed,
}

/// The moves in `text`, checked to be legal from the start of `problem`. Without a `notation` they are
/// in the standard one if that is legal, and else in coordinates or letters.
pub fn read_moves(problem: &Problem, text: &str, notation: Option<Notation>) -> Result<Transcript> {
    let board = problem.board();
    let text = &comments::blanked(text);
    let mut groups = vec![vec![notation.unwrap_or_default()]];
    notation.unwrap_or_default().check(board)?;
    if notation.is_none() && board.lattice().is_some() {
        let others = NOTATIONS.iter().map(|&(_, notation)| notation);
        groups.push(
            others
                .filter(|&other| other.has_coordinates() || other == Notation::Letters)
                .collect(),
        );
    }
    check_words(board, text, &groups.concat())?;
    let mut failed = Vec::new();
    for notations in &groups {
        for signs in [Signs::Few, Signs::Many] {
            let mut readings = Vec::new();
            for &notation in notations {
                readings.extend(Reading::all(problem, text, notation, signs)?);
            }
            if let Some((reading, moves)) = the_legal_one(problem, &readings)? {
                let mut notices = Vec::new();
                if notation.is_none() {
                    notices.extend(reading.notice(board, &moves));
                    notices.extend(reading.notation.doubt_about_names(board, text));
                }
                return Ok(Transcript {
                    moves,
                    notation: reading.notation,
                    notices,
                });
            }
            failed.extend(readings);
        }
    }
    let error = likeliest_error(problem, &failed, notation);
    match notation {
        None => Err(with_hint(error, problem, text)),
        Some(_) => Err(error),
    }
}

/// Refuses the first word that means nothing in any of the `notations`. It might be "not" or "undo".
fn check_words(board: &Board, text: &str, notations: &[Notation]) -> Result<()> {
    let is_hole = |word: &str| {
        let is_spelt = |&notation: &Notation| terms::spelt(board, notation, word).is_some();
        means_centre(&word.to_lowercase()) || notations.iter().any(is_spelt)
    };
    for word in words::split(text, Signs::Few, false, |_| false)? {
        let is_plain_word = word.text.chars().all(char::is_alphabetic);
        if is_plain_word && word.direction().is_none() && !is_hole(word.text) {
            let message = format!("unknown word {} among the moves", quote(word.text));
            let fix = "give only the moves that are to be played, such as 6->1 or 6 over 3 to 1, \
                       and put any remark after `# `";
            return Err(Error::input(message).help(fix).at(word.span));
        }
    }
    Ok(())
}

impl Reading {
    fn all(problem: &Problem, text: &str, notation: Notation, signs: Signs) -> Result<Vec<Self>> {
        let board = problem.board();
        let is_spelt = |word: &str| terms::spelt(board, notation, word).is_some();
        let mut words = words::split(text, signs, notation.has_coordinates(), is_spelt)?;
        if notation == Notation::Letters {
            drop_heading(&mut words, text);
        }
        let pairings: &[bool] = if notation.is_from_centre() {
            &[true]
        } else if notation.has_coordinates() {
            &[true, false]
        } else {
            &[false]
        };
        let readings_of = |terms: &[Term]| {
            [false, true].map(|is_numbered| Self {
                notation,
                signs,
                parsed: Parsed::new(problem, terms, is_numbered),
            })
        };
        let mut readings = Vec::new();
        for &is_paired in pairings {
            let mut terms = terms::terms(board, notation, is_paired, &words);
            readings.extend(readings_of(&terms));
            if terms::link_lists(&mut terms) {
                readings.extend(readings_of(&terms));
            }
        }
        Ok(readings)
    }

    /// Names the notation, unless it is the standard one.
    fn notice(&self, board: &Board, moves: &[Jump]) -> Option<String> {
        let first = moves
            .first()
            .filter(|_| self.notation != Notation::Standard)?;
        let written = |hole: Hole| self.notation.write(board, hole);
        Some(format!(
            "the moves are read in the notation {}, so the first, {} to {}, is {}-{} or {first}",
            self.notation,
            written(first.from),
            written(first.to),
            board.hole_name(first.from),
            board.hole_name(first.to),
        ))
    }
}

/// Wikipedia's solutions begin with their start and their end, as in `x:x=ex,lj,…`.
fn drop_heading(words: &mut Vec<Word<'_>>, text: &str) {
    if let [_, end, first, ..] = &mut words[..]
        && end.gap.trim() == ":"
        && text[end.span.end..first.span.start].trim() == "="
    {
        first.tie = words::Tie::None;
        words.drain(..2);
    }
}

/// The first of `readings` that is legal, if all the legal ones agree.
fn the_legal_one<'a>(
    problem: &Problem,
    readings: &'a [Reading],
) -> Result<Option<(&'a Reading, Vec<Jump>)>> {
    let mut legal = Vec::new();
    for reading in readings {
        if let Ok(moves) = reading.parsed.check(problem.start()) {
            legal.push((reading, moves));
        }
    }
    let mut legal = legal.into_iter();
    let Some((first, moves)) = legal.next() else {
        return Ok(None);
    };
    for (other, other_moves) in legal {
        if other.notation == first.notation && other_moves != moves {
            let fix =
                "some numbers could be holes or could count the moves; write each move as FROM->TO";
            return Err(Error::input("these moves can be read in two ways").help(fix));
        }
        if !are_images(problem.board(), &moves, &other_moves) {
            let message = format!(
                "these moves are legal in both the notations {} and {}, as different games",
                first.notation, other.notation
            );
            return Err(Error::input(message).help_with(
                "say which is meant",
                Setting::key("notation").rust_item("Puzzle::replay_in"),
            ));
        }
    }
    Ok(Some((first, moves)))
}

/// Whether a symmetry of `board` takes the `one` game to the `other`.
fn are_images(board: &Board, one: &[Jump], other: &[Jump]) -> bool {
    board.symmetries().iter().any(|symmetry| {
        let images = one.iter().map(|&jump| symmetry.of_jump(jump));
        images.eq(other.iter().copied())
    })
}

/// The fault of the reading that got furthest. Another notation must do better than the first.
fn likeliest_error(problem: &Problem, readings: &[Reading], asked_for: Option<Notation>) -> Error {
    let own = asked_for.unwrap_or_default();
    let sense = |reading: &&Reading| {
        let parsed = &reading.parsed;
        // A list that is numbered and wrong from its first move makes no sense either way.
        (
            parsed.legal_moves(problem.start()),
            parsed.fault.is_none(),
            // The other way makes moves out of the gaps between sentences.
            reading.signs == Signs::Many,
            parsed.moves.len(),
            reading.notation == own,
            parsed.has_label_one,
        )
    };
    // Of equals, the last is taken.
    let best = readings
        .iter()
        .rev()
        .max_by_key(sense)
        .expect("there is a reading");
    let error = best
        .parsed
        .check(problem.start())
        .expect_err("no reading is legal");
    if best.notation == own {
        error
    } else {
        error.context(format!("in the notation {}", best.notation))
    }
}

/// Points to a notation that is too like the standard one to be taken unasked, if it would do.
fn with_hint(error: Error, problem: &Problem, text: &str) -> Error {
    let board = problem.board();
    let look_alikes = [
        (
            Notation::From0,
            Setting::word("notation", "from-0").rust_item("Puzzle::replay_in"),
        ),
        (
            Notation::Slanted,
            Setting::word("notation", "slanted").rust_item("Puzzle::replay_in"),
        ),
    ];
    for (notation, setting) in look_alikes {
        let mut starts = vec![problem.vacancies()];
        starts.extend(as_meant_in(notation, board, problem.vacancies()));
        for vacancies in starts {
            let from_there = problem.continued_from(board.complement(vacancies));
            if let Ok(Transcript { moves, .. }) = read_moves(&from_there, text, Some(notation))
                && let Some(first) = moves.first()
            {
                let written = |hole| notation.write(board, hole);
                let empty: Vec<String> = vacancies.holes().map(written).collect();
                let fix = format!(
                    "they are legal, and begin with {first}, if the start is written {} and they are read",
                    empty.join("+")
                );
                return error.help_with(fix, setting);
            }
        }
    }
    error
}

/// What was meant by `holes`, if they were read in the standard notation but written in this one.
fn as_meant_in(notation: Notation, board: &Board, holes: Position) -> Option<Position> {
    let meant = |hole: Hole| {
        let written = match notation {
            Notation::From0 => hole.to_string(),
            _ => board.hole_name(hole),
        };
        notation.hole(board, &written).ok()
    };
    holes.holes().map(meant).collect()
}
