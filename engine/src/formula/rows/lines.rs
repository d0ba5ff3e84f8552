//! Slots that are lines: each has a value for every game, whether it allows a jump there or not.

use super::machine::Facts;
use super::pass::Input;
use super::row::{GAMES, Row};
use super::stage::{Rooms, Slots, by_slot};
use super::word::Word;
use crate::bounds;

/// The lines that a pass is made for at once, unless the machine ranks again.
pub const LINES: usize = 20;

/// The place of each slot in a room of one row, and in one that has a row for each.
static FIRST: [usize; bounds::LINES] = [0; bounds::LINES];
static IN_ORDER: [usize; bounds::LINES] = {
    let (mut places, mut slot) = ([0; bounds::LINES], 0);
    while slot < bounds::LINES {
        places[slot] = slot;
        slot += 1;
    }
    places
};

pub struct Lines<'a> {
    facts: &'a Facts<'a>,
    lines: &'a [usize],
    /// Those of the stage of bytes, once that has run.
    bytes: &'a Rooms<i8>,
}

impl<'a> Lines<'a> {
    pub fn new(facts: &'a Facts<'a>, lines: &'a [usize], bytes: &'a Rooms<i8>) -> Self {
        Self {
            facts,
            lines,
            bytes,
        }
    }
}

impl Slots for Lines<'_> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.lines.len()
    }

    #[inline(always)]
    fn input<'a>(&'a self, input: Input) -> impl Fn(usize) -> &'a [i8; GAMES] {
        let (rows, places): (&[Row<i8>], &[usize]) = match input {
            Input::Change(count) => (&self.facts.changes.by_count[count as usize], self.lines),
            Input::Digit { feature, place } => {
                (&self.facts.measures.digits(feature).0[place], self.lines)
            }
            Input::Room(room) if self.bytes[room].len() == 1 => (&self.bytes[room], &FIRST),
            Input::Room(room) => (&self.bytes[room], &IN_ORDER),
        };
        #[inline(always)]
        move |slot| &rows[places[slot]].0
    }

    fn spread<W: Word>(&self, _: usize, _: &Row<W>, _: &mut Row<W>) {
        unreachable!("each row of lines has every game in its place");
    }

    #[inline(always)]
    fn add_by_jump<W: Word>(&self, to: &[Row<W>], values: &[i64], rows: &mut [Row<W>]) {
        let (to, pegs) = (by_slot(to), &self.facts.positions.pegs[..]);
        let holes = &self.facts.geometry.lines[..];
        let values = &values.as_chunks().0[..holes.len()];
        for (slot, (row, &line)) in rows.iter_mut().zip(self.lines).enumerate() {
            let (to, is_backward) = (to(slot), &pegs[holes[line].last]);
            let [forward, backward] = values[line];
            let (forward, backward) = (W::of_long(forward), W::of_long(backward));
            row.fill(|game| to[game].plus(W::either(is_backward[game], backward, forward)));
        }
    }
}
