//! Reading moves as people write them: `6->1`, `4-2-1`, `2,5,9`, `4 over 2 to 1`, `d2-d4-f4`.
//!
//! The text is first cut into words, of which only holes and numbers are kept. A number may be a
//! hole or may count the moves, so the words are read both ways, and the rules decide. On the
//! triangle from hole 1:
//!
//! ```text
//! text       1. 6-1   2. 13 to 6
//! words      1  6 -1  2  13 -6       `-` marks a word that is linked to the one before
//! plain      1 has no partner, since 6 belongs with the next 1: a fault
//! numbered   1 and 2 count the moves 6->1 and 13->6, which are legal
//! ```
//!
//! If both readings are legal and differ, the text is refused. If neither is, the error comes from
//! the one that made more sense.

use std::ops::Range;

use super::{Board, Hole, Jump, Position, Problem};
use crate::error::{Error, Result};

const LINK_WORDS: [&str; 7] = ["to", "into", "over", "jump", "jumps", "x", "takes"];
const FILLER_WORDS: [&str; 7] = ["from", "move", "moves", "then", "and", "peg", "hole"];
const LINK_MARKS: [char; 9] = ['-', '>', '=', '→', '⇒', '–', '—', '−', '×'];

/// The moves in `text`, checked to be legal from the start of `problem`.
pub fn read_moves(problem: &Problem, text: &str) -> Result<Vec<Jump>> {
    let words = split_words(text);
    let plain = Reading::of(problem.board(), &words, Style::Plain);
    let numbered = Reading::of(problem.board(), &words, Style::Numbered);
    match (
        plain.check(problem.start()),
        numbered.check(problem.start()),
    ) {
        (Ok(one), Ok(other)) if one != other => {
            let fix = "some numbers could be holes or could count the moves; \
                       write each move as FROM->TO";
            Err(Error::input("these moves can be read in two ways").help(fix))
        }
        (Ok(moves), _) | (_, Ok(moves)) => Ok(moves),
        (Err(plain_error), Err(numbered_error)) => {
            let begins_with_one = words.first().is_some_and(|word| word.text == "1");
            let is_tie = numbered.progress() == plain.progress();
            if numbered.progress() > plain.progress() || (is_tie && begins_with_one) {
                Err(numbered_error)
            } else {
                Err(plain_error)
            }
        }
    }
}

/// A hole, or the number of a move.
struct Word<'a> {
    text: &'a str,
    span: Range<usize>,
    /// An arrow, a dash or `to` ties it to the word before.
    is_linked: bool,
    /// It begins a line, or `.`, `)` or `:` follows it.
    is_set_off: bool,
}

fn split_words(text: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word<'_>> = Vec::new();
    let mut follows_link_word = false;
    let mut read_up_to = 0;
    while let Some(span) = next_alphanumeric_run(text, read_up_to) {
        read_up_to = span.end;
        let word = &text[span.clone()];
        if is_among(word, &LINK_WORDS) {
            follows_link_word = true;
            continue;
        }
        if is_among(word, &FILLER_WORDS) {
            continue;
        }
        let gap_start = words.last().map_or(0, |previous| previous.span.end);
        let gap = &text[gap_start..span.start];
        let begins_line = words.is_empty() || gap.contains('\n');
        words.push(Word {
            text: word,
            is_linked: !words.is_empty() && (follows_link_word || has_link_mark(gap)),
            is_set_off: begins_line || text[span.end..].starts_with(['.', ')', ':']),
            span,
        });
        follows_link_word = false;
    }
    words
}

fn next_alphanumeric_run(text: &str, from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].find(char::is_alphanumeric)?;
    let rest = &text[start..];
    let length = rest
        .find(|c: char| !c.is_alphanumeric())
        .unwrap_or(rest.len());
    Some(start..start + length)
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether the `gap` between two words links them. A dash on a new line is only a bullet.
fn has_link_mark(gap: &str) -> bool {
    let first_line = gap.lines().next().unwrap_or_default();
    first_line.contains(LINK_MARKS) || gap.contains('>')
}

/// Whether there is a word at `index`, tied to the one before it.
fn is_linked(words: &[Word<'_>], index: usize) -> bool {
    words.get(index).is_some_and(|word| word.is_linked)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Every word is a hole.
    Plain,
    /// A move may have its number before it.
    Numbered,
}

/// A jump, and where the text gives it.
struct WrittenJump {
    jump: Jump,
    /// Two for FROM and TO, or three with OVER.
    word_count: usize,
    span: Range<usize>,
}

/// The moves of one way to read the text, up to the first that makes no sense on the board.
#[derive(Default)]
struct Reading {
    moves: Vec<WrittenJump>,
    fault: Option<Error>,
}

/// How much sense a reading made. Getting to the end counts first.
#[derive(PartialEq, PartialOrd)]
struct Progress {
    is_complete: bool,
    moves: usize,
}

impl Reading {
    fn of(board: &Board, mut words: &[Word<'_>], style: Style) -> Self {
        let mut reading = Self::default();
        let mut last_label = None;
        while !words.is_empty() {
            let move_number = reading.moves.len() + 1;
            if style == Style::Numbered
                && let Some(label) = leading_label(words)
                && is_next_label(label, last_label, move_number)
            {
                last_label = Some(label);
                words = &words[1..];
                continue;
            }
            match leading_jump(board, words) {
                Ok(written) => {
                    let mut used = written.word_count;
                    // In a chain, the hole where one jump ends begins the next.
                    if is_linked(words, used) {
                        used -= 1;
                    }
                    words = &words[used..];
                    reading.moves.push(written);
                }
                Err(fault) => {
                    reading.fault = Some(fault.context(format!("move {move_number}")));
                    break;
                }
            }
        }
        reading
    }

    fn progress(&self) -> Progress {
        Progress {
            is_complete: self.fault.is_none(),
            moves: self.moves.len(),
        }
    }

    /// The moves, if all the text was read and they are legal from `position`.
    fn check(&self, mut position: Position) -> Result<Vec<Jump>> {
        let mut moves = Vec::new();
        for written in &self.moves {
            let jump = written.jump;
            if let Some(reason) = position.why_illegal(jump) {
                let message = format!("move {} ({jump}) is illegal: {reason}", moves.len() + 1);
                let fix =
                    format!("before it the pegs are in {position}; check the move, and the start");
                return Err(Error::input(message).help(fix).at(written.span.clone()));
            }
            position = position.after(jump);
            moves.push(jump);
        }
        match &self.fault {
            Some(fault) => Err(fault.clone()),
            None => Ok(moves),
        }
    }
}

/// The number that `words` begin with, if it stands apart as the label of a move does.
fn leading_label(words: &[Word<'_>]) -> Option<usize> {
    let [first, second, ..] = words else {
        return None;
    };
    let stands_apart = !second.is_linked && (first.is_set_off || is_linked(words, 2));
    if stands_apart {
        first.text.parse().ok()
    } else {
        None
    }
}

/// Labels may count the jumps, or may count whole chains, and the first can be any number.
fn is_next_label(label: usize, last_label: Option<usize>, move_number: usize) -> bool {
    let follows_last = match last_label {
        Some(last) => last.checked_add(1) == Some(label),
        None => move_number == 1,
    };
    label == move_number || follows_last
}

/// The jump that `words` begin with.
fn leading_jump(board: &Board, words: &[Word<'_>]) -> Result<WrittenJump> {
    let from = read_hole(board, &words[0])?;
    let second_belongs_to_next_move = !is_linked(words, 1) && is_linked(words, 2);
    if words.len() < 2 || second_belongs_to_next_move {
        return Err(not_a_jump(words, format!("hole {from} stands alone")));
    }
    let written = |jump: Jump, word_count: usize| WrittenJump {
        jump,
        word_count,
        span: span_of(&words[..word_count]),
    };

    let second = read_hole(board, &words[1])?;
    let mut jumps = board.jumps().iter();
    if let Some(&jump) = jumps.find(|jump| jump.from == from && jump.to == second) {
        return Ok(written(jump, 2));
    }

    let has_third = words.len() > 2 && is_linked(words, 1) == is_linked(words, 2);
    if !has_third || !board.neighbours(from).has_peg(second) {
        let message = format!("holes {from} and {second} are not two steps apart in a line");
        return Err(not_a_jump(words, message));
    }
    let to = read_hole(board, &words[2])?;
    let jump = Jump {
        from,
        over: second,
        to,
    };
    if board.jump_index(jump).is_none() {
        let message = format!("holes {from}, {second} and {to} are not in a line");
        return Err(not_a_jump(words, message));
    }
    Ok(written(jump, 3))
}

fn read_hole(board: &Board, word: &Word<'_>) -> Result<Hole> {
    board
        .hole(word.text)
        .map_err(|error| error.at(word.span.clone()))
}

/// An error that points at the first two of `words`.
fn not_a_jump(words: &[Word<'_>], message: String) -> Error {
    Error::input(message)
        .help("write FROM->TO or FROM-OVER-TO, for three holes in a straight line")
        .at(span_of(&words[..words.len().min(2)]))
}

fn span_of(words: &[Word<'_>]) -> Range<usize> {
    words[0].span.start..words[words.len() - 1].span.end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(board: &str, start: &str, text: &str) -> Result<String> {
        let moves = read_moves(&Problem::parse(board, start, "any").unwrap(), text)?;
        Ok(moves
            .iter()
            .map(Jump::to_string)
            .collect::<Vec<_>>()
            .join(" "))
    }

    #[test]
    fn every_notation_gives_the_same_moves() {
        let texts = [
            "6->1, 13->6, 15->13",
            "6-1 13-6 15-13",
            "6 - 1; 13 → 6; 15 > 13.",
            "6-3-1. 13-9-6. 15-14-13.",
            "6,3,1 13,9,6 15,14,13",
            "6,3,1,13,9,6,15,14,13",
            "6 1 13 6 15 13",
            "6 over 3 to 1, then 13 over 9 to 6 and from 15 to 13",
            "1. 6->1 2. 13->6 3. 15->13",
            "1) 6,3,1\n2) 13,9,6\n3) 15,14,13\n",
            "1 6 1\n2 13 6\n3 15 13",
            "Move 1: c3-a1\nMove 2: C5-C3\nMove 3: e5-c5",
            "- 6-1\n- 13-6\n- 15-13",
            "(6, 1), (13, 6), (15, 13)",
        ];
        for text in texts {
            assert_eq!(
                read("triangle", "1", text).unwrap(),
                "6->1 13->6 15->13",
                "{text}"
            );
        }
    }

    #[test]
    fn a_chain_is_several_moves() {
        let moves = read("english", "d4", "d2-d4, f3-d3, e1-e3, e4-e2, c1-e1-e3").unwrap();
        assert_eq!(moves, "5->17 12->10 3->11 18->6 1->3 3->11");
    }

    #[test]
    fn faults_name_the_move_and_the_reason() {
        let faults = [
            ("6-1 6-1", "move 2 (6->1) is illegal: hole 6 has no peg"),
            (
                "6-1 10-3",
                "move 2 (10->3) is illegal: hole 6 has no peg to jump",
            ),
            (
                "1. 6-1 2. 4-1",
                "move 2 (4->1) is illegal: hole 1 is not empty",
            ),
            ("6-1 7-3", "move 2: holes 7 and 3 are not two steps apart"),
            ("5-0", "count from 1"),
            ("6-1 13", "move 2: hole 13 stands alone"),
        ];
        for (text, expected) in faults {
            let error = read("triangle", "1", text).unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
