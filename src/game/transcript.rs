//! Reading moves as people write them: `6->1`, `4-2-1`, `2,5,9`, `4 over 2 to 1`, `d2-d4-f4`.

use std::ops::Range;

use super::{Board, Hole, Jump, Position, Problem};
use crate::error::{Error, Result};

const LINK_WORDS: [&str; 7] = ["to", "into", "over", "jump", "jumps", "x", "takes"];
const FILLER_WORDS: [&str; 7] = ["from", "move", "moves", "then", "and", "peg", "hole"];
const LINK_MARKS: [char; 9] = ['-', '>', '=', '→', '⇒', '–', '—', '−', '×'];

/// A hole, or the number of a move.
struct Word<'a> {
    text: &'a str,
    span: Range<usize>,
    /// An arrow, a dash or `to` ties it to the word before.
    is_linked: bool,
    /// It begins a line, or `.`, `)` or `:` follows it.
    is_set_off: bool,
}

/// The moves of one way to read the text, up to the first that makes no sense on the board.
#[derive(Default)]
struct Reading {
    moves: Vec<(Jump, Range<usize>)>,
    fault: Option<Error>,
}

/// The moves in `text`, checked to be legal from the start of `problem`.
pub fn read_moves(problem: &Problem, text: &str) -> Result<Vec<Jump>> {
    let words = words(text);
    let [plain, numbered] =
        [false, true].map(|is_numbered| Reading::of(problem.board(), &words, is_numbered));
    let start = problem.start();
    match (plain.check(start), numbered.check(start)) {
        (Ok(one), Ok(other)) if one != other => Err(Error::input(
            "these moves can be read in two ways",
        )
        .help("some numbers could be holes or could count the moves; write each move as FROM->TO")),
        (Ok(moves), _) | (_, Ok(moves)) => Ok(moves),
        (Err(one), Err(other)) => {
            let sense = |reading: &Reading| (reading.fault.is_none(), reading.moves.len());
            let begins_with_count = words.first().is_some_and(|word| word.text == "1");
            let prefer_numbered = (sense(&numbered), begins_with_count) > (sense(&plain), false);
            Err(if prefer_numbered { other } else { one })
        }
    }
}

fn words(text: &str) -> Vec<Word<'_>> {
    let in_word = |c: char| c.is_alphanumeric();
    let (mut words, mut gap_start, mut at) = (Vec::new(), 0, 0);
    let mut has_link_word = false;
    while let Some(start) = text[at..].find(in_word).map(|offset| at + offset) {
        at = text[start..]
            .find(|c| !in_word(c))
            .map_or(text.len(), |length| start + length);
        let word = &text[start..at];
        let is_among = |list: &[&str]| list.iter().any(|known| known.eq_ignore_ascii_case(word));
        if is_among(&LINK_WORDS) {
            has_link_word = true;
        } else if !is_among(&FILLER_WORDS) {
            let gap = &text[gap_start..start];
            // A dash that begins a line is a bullet.
            let has_link_mark = gap
                .lines()
                .next()
                .is_some_and(|line| line.contains(LINK_MARKS))
                || gap.contains('>');
            words.push(Word {
                text: word,
                span: start..at,
                is_linked: !words.is_empty() && (has_link_word || has_link_mark),
                is_set_off: words.is_empty()
                    || gap.contains('\n')
                    || text[at..].starts_with(['.', ')', ':']),
            });
            (gap_start, has_link_word) = (at, false);
        }
    }
    words
}

impl Reading {
    fn of(board: &Board, mut words: &[Word<'_>], is_numbered: bool) -> Self {
        let (mut reading, mut last_count) = (Self::default(), None);
        while let [first, rest @ ..] = words {
            let number = reading.moves.len() + 1;
            let is_linked = |index: usize| words.get(index).is_some_and(|word| word.is_linked);
            let count = first.text.parse::<usize>().ok().filter(|&count| {
                let is_next = count == number
                    || last_count.map_or(number == 1, |last: usize| {
                        count.checked_sub(1) == Some(last)
                    });
                is_numbered
                    && is_next
                    && !rest.is_empty()
                    && !is_linked(1)
                    && (first.is_set_off || is_linked(2))
            });
            if count.is_some() {
                (words, last_count) = (rest, count);
                continue;
            }
            match leading_jump(board, words) {
                Ok((jump, length)) => {
                    reading
                        .moves
                        .push((jump, first.span.start..words[length - 1].span.end));
                    // In a chain, the hole where one jump ends begins the next.
                    words = &words[length - usize::from(is_linked(length))..];
                }
                Err(fault) => {
                    reading.fault = Some(fault.context(format!("move {number}")));
                    break;
                }
            }
        }
        reading
    }

    fn check(&self, mut position: Position) -> Result<Vec<Jump>> {
        for (index, (jump, span)) in self.moves.iter().enumerate() {
            let reason = if !position.has_peg(jump.from) {
                format!("hole {} has no peg to move", jump.from)
            } else if !position.has_peg(jump.over) {
                format!("hole {} has no peg to jump over", jump.over)
            } else if position.has_peg(jump.to) {
                format!("hole {} is not empty", jump.to)
            } else {
                position = position.after(*jump);
                continue;
            };
            return Err(
                Error::input(format!("move {} ({jump}) is illegal: {reason}", index + 1))
                    .help(format!(
                        "before it the pegs are in {position}; check the move, and the start"
                    ))
                    .at(span.clone()),
            );
        }
        self.fault
            .clone()
            .map_or(Ok(self.moves.iter().map(|(jump, _)| *jump).collect()), Err)
    }
}

/// The jump that `words` begin with, and whether it takes two words or three.
fn leading_jump(board: &Board, words: &[Word<'_>]) -> Result<(Jump, usize)> {
    let span = words[0].span.start..words[words.len().min(2) - 1].span.end;
    let hole = |word: &Word<'_>| {
        board
            .hole(word.text)
            .map_err(|error| error.at(word.span.clone()))
    };
    let refuse = |why: String| {
        Error::input(why)
            .help("write FROM->TO or FROM-OVER-TO, for three holes in a straight line")
            .at(span.clone())
    };
    let from = hole(&words[0])?;
    let is_linked = |index: usize| words.get(index).is_some_and(|word| word.is_linked);
    let Some(second) = words.get(1).filter(|_| is_linked(1) || !is_linked(2)) else {
        return Err(refuse(format!("hole {from} stands alone")));
    };
    let second: Hole = hole(second)?;
    let jumps = || board.lines().jumps.iter().filter(|jump| jump.from == from);
    if let Some(&jump) = jumps().find(|jump| jump.to == second) {
        return Ok((jump, 2));
    }
    let third = words
        .get(2)
        .filter(|_| is_linked(1) == is_linked(2) && board.neighbours(from).has_peg(second));
    let Some(third) = third.map(hole).transpose()? else {
        return Err(refuse(format!(
            "holes {from} and {second} are not two steps apart in a line"
        )));
    };
    let jump = jumps().find(|jump| (jump.over, jump.to) == (second, third));
    jump.map(|&jump| (jump, 3)).ok_or_else(|| {
        refuse(format!(
            "holes {from}, {second} and {third} are not in a line"
        ))
    })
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
