//! From holes and directions to jumps.
//!
//! ```text
//! moves = { [ NUMBER ] HOLE jump { tie jump } } [ COUNT ]
//! jump  = TO [ capture OVER ] | OVER TO | capture OVER | DIRECTION
//! ```

use std::ops::Range;

use super::terms::{Meaning, Term};
use super::words::Tie;
use crate::bounds;
use crate::error::{Error, Result};
use crate::game::{Board, Hole, Jump, Position, Problem};

/// No game is so long, so a text that goes on is illegal by then.
const MOST_MOVES: usize = bounds::HOLES;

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
    pub fn new(problem: &Problem, mut terms: &[Term], is_numbered: bool) -> Self {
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
            } else if let Err(fault) = parsed.add_chain(problem, &mut terms) {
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
    fn add_chain(&mut self, problem: &Problem, terms: &mut &[Term]) -> Result<()> {
        let mut from = terms[0].hole()?;
        let mut begins = terms[0].span.start;
        let mut rest = &terms[1..];
        let second_belongs_to_next_move = tie(rest, 0) == Tie::None && tie(rest, 1) >= Tie::Link;
        if rest.is_empty() || (second_belongs_to_next_move && !is_direction(rest)) {
            let span = begins..rest.first().unwrap_or(&terms[0]).span.end;
            return Err(not_a_jump(format!("hole {from} stands alone")).at(span));
        }
        loop {
            let so_far = self.moves.iter().map(|written| written.jump);
            let position = so_far.fold(problem.start(), Position::after);
            let (jump, used) = jump_from(problem.board(), position, from, rest, begins)?;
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

/// A jump that some terms could mean, and how many of them it takes.
type Meant = (Jump, usize);

/// The jump out of `from` that `terms` begin with. Its text `begins` there.
///
/// Without a lattice they may fit several, and the `position` decides: `1-2-3` jumps over hole 2 if
/// that has a peg, and is a chain through it if not.
fn jump_from(
    board: &Board,
    position: Position,
    from: Hole,
    terms: &[Term],
    begins: usize,
) -> Result<Meant> {
    let span = begins..terms[0].span.end;
    let fitting = fitting_jumps(board, from, terms).map_err(|error| error.at(span.clone()))?;
    let mut legal = fitting.iter().filter(|(jump, _)| position.allows(*jump));
    match (legal.next(), legal.next()) {
        (Some((one, _)), Some((other, _))) => {
            let [one, other] =
                [one, other].map(|jump| format!("{from}->{}->{}", jump.over, jump.to));
            let message = format!("this could be more than one jump, such as {one} or {other}");
            let fix = "give all three holes, as FROM->OVER->TO";
            Err(Error::input(message).help(fix).at(span))
        }
        (Some(only), None) => Ok(*only),
        (None, _) => {
            // The error that follows should be about the jump that comes nearest to being legal.
            let has_prey = fitting
                .iter()
                .rfind(|(jump, _)| position.has_peg(jump.over));
            Ok(*has_prey.unwrap_or(&fitting[0]))
        }
    }
}

/// The jumps out of `from` that `terms` could begin with: one at least, the likeliest first.
fn fitting_jumps(board: &Board, from: Hole, terms: &[Term]) -> Result<Vec<Meant>> {
    let jumps = || board.lines().jumps_from(from).iter().copied();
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
        board.lattice_for("a direction", "write each move as FROM->TO")?;
        let on_paper = |jump: &Jump| step(board, jump, Board::across) == (down, right);
        let in_grid = |jump: &Jump| step(board, jump, Board::column) == (down, right);
        let jump = jumps().find(on_paper).or_else(|| jumps().find(in_grid));
        let jump =
            jump.ok_or_else(|| not_a_jump(format!("hole {from} has no jump in that direction")))?;
        return Ok(vec![with_rest(jump, jump.to, Tie::Link)]);
    }
    let second = terms[0].hole()?;
    let is_capture = matches!(terms[0].tie, Tie::Verb | Tie::Capture);
    let has_third = terms.len() > 1 && (terms[0].tie > Tie::None) == (tie(terms, 1) >= Tie::Link);

    let landing = jumps().filter(|jump| jump.to == second);
    let landing = landing.map(|jump| with_rest(jump, jump.over, Tie::Capture));
    let passing = jumps().filter(|jump| jump.over == second);
    let passing = passing.filter_map(|jump| {
        if has_third && is_at(1, jump.to) {
            Some((jump, 2))
        } else {
            (is_capture && tie(terms, 1) != Tie::Link).then_some((jump, 1))
        }
    });
    let mut fitting = fullest(landing.collect());
    fitting.extend(fullest(passing.collect()));
    if terms[0].tie == Tie::Capture && fitting.iter().any(|(jump, _)| jump.over == second) {
        fitting.retain(|(jump, _)| jump.over == second);
    }
    if !fitting.is_empty() {
        Ok(fitting)
    } else if has_third && board.neighbours(from).has_peg(second) {
        let third = terms[1].hole()?;
        Err(not_a_jump(format!(
            "holes {from}, {second} and {third} are not in a line"
        )))
    } else {
        Err(not_a_jump(format!(
            "holes {from} and {second} are not two steps apart in a line"
        )))
    }
}

/// Those of `all` that take the most terms.
fn fullest(mut all: Vec<Meant>) -> Vec<Meant> {
    let most = all.iter().map(|&(_, terms)| terms).max();
    all.retain(|&(_, terms)| Some(terms) == most);
    all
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
