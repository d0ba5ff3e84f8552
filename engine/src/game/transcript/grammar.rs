//! From holes and directions to jumps.
//!
//! ```text
//! moves = { [ NUMBER ] HOLE jump { tie jump } } [ COUNT ]
//! jump  = TO [ capture OVER ] | OVER TO | capture OVER | DIRECTION
//! ```

use std::ops::Range;

use super::terms::{Meaning, Term};
use super::words::Tie;
use crate::error::{Error, Result};
use crate::game::{Board, Hole, Jump, Position};

/// No game is so long, so a text that goes on is illegal by then.
const MOST_MOVES: usize = 100;

/// A jump, and where the text gives it.
pub struct WrittenJump {
    pub jump: Jump,
    span: Range<usize>,
}

/// The moves of a text, up to the first that makes no sense on the board.
#[derive(Default)]
pub struct Parsed {
    pub moves: Vec<WrittenJump>,
    pub fault: Option<Error>,
    /// Whether the text begins with a 1 that was taken for the number of a move.
    pub has_label_one: bool,
}

impl Parsed {
    /// With `is_numbered`, a move may have its number before it.
    pub fn new(board: &Board, mut terms: &[Term], is_numbered: bool) -> Self {
        let mut parsed = Self::default();
        let mut last_label = None;
        let mut written_chains = 0;
        while !terms.is_empty() && parsed.moves.len() < MOST_MOVES {
            let move_number = parsed.moves.len() + 1;
            if let [last] = terms
                && let Some(count) = last.number.filter(|_| last.may_be_count)
                && written_chains > 0
            {
                let fault = parsed.check_count(count, written_chains).err();
                parsed.fault = fault.map(|fault| fault.at(last.span.clone()));
                break;
            } else if is_numbered
                && let Some(label) = leading_label(terms)
                && is_next_label(label, last_label, move_number)
            {
                parsed.has_label_one |= label == 1 && last_label.is_none();
                last_label = Some(label);
                terms = &terms[1..];
            } else if let Err(fault) = parsed.add_chain(board, &mut terms) {
                parsed.fault = Some(fault.context(format!("move {}", parsed.moves.len() + 1)));
                break;
            } else {
                written_chains += 1;
            }
        }
        parsed
    }

    /// A count at the end is that of the jumps or of the chains, as they are written or as they run.
    fn check_count(&self, count: usize, written_chains: usize) -> Result<()> {
        let jumps = self.moves.len();
        let chains = self
            .moves
            .chunk_by(|one, next| one.jump.to == next.jump.from);
        let chains = chains.count();
        if [jumps, chains, written_chains].contains(&count) {
            return Ok(());
        }
        let message = format!(
            "the last number, {count}, stands alone, and counts neither the jumps ({jumps}) nor \
             the chains ({chains})"
        );
        Err(Error::input(message).help("look for a move that is missing, or take the number out"))
    }

    /// Takes the jumps of one peg off the front of `terms`.
    fn add_chain(&mut self, board: &Board, terms: &mut &[Term]) -> Result<()> {
        let mut from = terms[0].hole()?;
        let mut begins = terms[0].span.start;
        let mut rest = &terms[1..];
        let second_belongs_to_next_move = tie(rest, 0) == Tie::None && tie(rest, 1) >= Tie::Link;
        if rest.is_empty() || (second_belongs_to_next_move && !is_direction(rest)) {
            let span = begins..rest.first().unwrap_or(&terms[0]).span.end;
            return Err(not_a_jump(format!("hole {from} stands alone")).at(span));
        }
        loop {
            let (jump, used) = jump_from(board, from, rest, begins)?;
            let last = &rest[used - 1].span;
            self.moves.push(WrittenJump {
                jump,
                span: begins..last.end,
            });
            from = jump.to;
            begins = last.start;
            rest = &rest[used..];
            if self.moves.len() == MOST_MOVES || (tie(rest, 0) < Tie::Link && !is_direction(rest)) {
                *terms = rest;
                return Ok(());
            }
        }
    }

    /// How many of its moves are legal from `position`, one after another.
    pub fn legal_moves(&self, mut position: Position) -> usize {
        for (index, written) in self.moves.iter().enumerate() {
            if !position.allows(written.jump) {
                return index;
            }
            position = position.after(written.jump);
        }
        self.moves.len()
    }

    /// The moves, if all the text was read and they are legal from `position`.
    pub fn check(&self, mut position: Position) -> Result<Vec<Jump>> {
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

fn tie(terms: &[Term], index: usize) -> Tie {
    terms.get(index).map_or(Tie::None, |term| term.tie)
}

fn is_direction(terms: &[Term]) -> bool {
    terms
        .first()
        .is_some_and(|term| matches!(term.meaning, Meaning::Direction(..)))
}

/// The number that `terms` begin with, if it stands apart as the label of a move does.
fn leading_label(terms: &[Term]) -> Option<usize> {
    let [first, second, ..] = terms else {
        return None;
    };
    let begins_move = tie(terms, 2) > Tie::None || is_direction(&terms[2..]);
    let stands_apart = second.tie < Tie::Link && (first.is_set_off || begins_move);
    first.number.filter(|_| stands_apart)
}

/// Labels may count the jumps, or may count whole chains, and the first can be any number.
fn is_next_label(label: usize, last_label: Option<usize>, move_number: usize) -> bool {
    let follows_last = match last_label {
        Some(last) => last.checked_add(1) == Some(label),
        None => move_number == 1,
    };
    label == move_number || follows_last
}

/// The jump out of `from` that `terms` begin with, and how many of them it takes. Its text `begins` there.
fn jump_from(board: &Board, from: Hole, terms: &[Term], begins: usize) -> Result<(Jump, usize)> {
    let refuse = |message: String| not_a_jump(message).at(begins..terms[0].span.end);
    let find = |is_meant: &dyn Fn(&Jump) -> bool| {
        let mut jumps = board.jumps().iter().copied();
        jumps.find(|jump| jump.from == from && is_meant(jump))
    };
    let is_at = |index: usize, hole: Hole| {
        terms
            .get(index)
            .is_some_and(|term| term.hole().ok() == Some(hole))
    };
    // A jump may go on to name the hole that it has left out.
    let with_rest = |jump: Jump, hole: Hole, least: Tie| {
        let names_it = tie(terms, 1) >= least && is_at(1, hole);
        (jump, if names_it { 2 } else { 1 })
    };

    if let Meaning::Direction(down, right) = terms[0].meaning {
        let on_paper = |jump: &Jump| step(board, jump, Board::across) == (down, right);
        let in_grid = |jump: &Jump| step(board, jump, Board::column) == (down, right);
        let jump = find(&on_paper).or_else(|| find(&in_grid));
        let jump =
            jump.ok_or_else(|| refuse(format!("hole {from} has no jump in that direction")))?;
        return Ok(with_rest(jump, jump.to, Tie::Link));
    }
    let second = terms[0].hole()?;
    if let Some(jump) = find(&|jump| jump.to == second) {
        return Ok(with_rest(jump, jump.over, Tie::Capture));
    }
    let is_capture = matches!(terms[0].tie, Tie::Verb | Tie::Capture);
    let has_third = terms.len() > 1 && (terms[0].tie > Tie::None) == (tie(terms, 1) >= Tie::Link);
    match find(&|jump| jump.over == second) {
        Some(jump) if has_third && is_at(1, jump.to) => Ok((jump, 2)),
        Some(jump) if is_capture && tie(terms, 1) != Tie::Link => Ok((jump, 1)),
        _ if has_third && board.neighbours(from).has_peg(second) => Err(refuse(format!(
            "holes {from}, {second} and {} are not in a line",
            terms[1].hole()?
        ))),
        _ => Err(refuse(format!(
            "holes {from} and {second} are not two steps apart in a line"
        ))),
    }
}

/// Which way `jump` goes: down, and to the right by the `measure` of a hole.
fn step(board: &Board, jump: &Jump, measure: fn(&Board, Hole) -> i32) -> (i32, i32) {
    let sign = |measure: fn(&Board, Hole) -> i32| {
        (measure(board, jump.to) - measure(board, jump.from)).signum()
    };
    (sign(Board::row), sign(measure))
}

fn not_a_jump(message: String) -> Error {
    Error::input(message).help("write FROM->TO or FROM-OVER-TO, for three holes in a straight line")
}
