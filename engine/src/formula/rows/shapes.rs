//! A small shape after the jump along each line: its count before, and what the jump makes and breaks.
//!
//! Only a fit that touches a line can change. What it asks of the line's own holes is known before and
//! after either jump, so it is enough to look at the rest. For `o.o` and the line of holes 1, 2 and 3:
//!
//! ```text
//! hole    1 2 3 4 5    the rest     1->3    3->1
//! fit     o . o                     0       0        left out
//! fit       o . o      4            −1      0
//! fit         o . o    4 and 5      +1      −1
//! ```

use super::digits::Digits;
use super::geometry::Geometry;
use super::positions::Positions;
use super::row::{Mask, Row, YES, either};
use crate::formula::places::{Arrangement, Condition};
use crate::game::{Board, Jump, Position};
use crate::sorting::SharedSort;

/// With more conditions than these to look at for each line, planes are quicker.
const CONDITIONS_FOR_A_LINE: usize = 64;

pub struct ShapeChanges {
    /// By condition, the games that meet it.
    meeting: Vec<Row<Mask>>,
    /// The conditions of each fit in turn, of which each has `size`.
    fits: Vec<Condition>,
    size: usize,
    by_line: Vec<Touching>,
}

/// The fits that the jumps along one line can change.
#[derive(Default)]
struct Touching {
    terms: Vec<Term>,
    /// What each in turn asks of other holes.
    conditions: Vec<Condition>,
}

struct Term {
    conditions: u8,
    /// What the forward jump and the backward one add if those are met, in bytes that wrap.
    gains: [u8; 2],
}

impl ShapeChanges {
    /// `None` if they would be slow, or if a byte might not hold the count.
    pub fn new(board: &Board, fits: &[Arrangement], highest: i64) -> Option<Self> {
        u8::try_from(highest).ok()?;
        let mut room = CONDITIONS_FOR_A_LINE * board.lines().count();
        let mut by_line = Vec::new();
        for &jumps in board.jumps().as_chunks().0 {
            let touching = Touching::new(jumps, fits);
            room = room.checked_sub(touching.conditions.len())?;
            by_line.push(touching);
        }
        Some(Self {
            meeting: Row::table(Condition::COUNT),
            fits: fits.iter().flat_map(|fit| fit.conditions()).collect(),
            size: fits.first().map_or(1, |fit| fit.holes().pegs()),
            by_line,
        })
    }

    #[inline(always)]
    pub fn find(&mut self, geometry: &Geometry, positions: &Positions, values: &mut Digits) {
        let meeting = &mut self.meeting[..Condition::COUNT];
        for (hole, &pegs) in positions.pegs.iter().enumerate() {
            meeting[Condition::peg(hole).index()] = pegs;
            meeting[Condition::empty(hole).index()] = Row::of(|game| !pegs[game]);
        }
        let mut before = Row::<u8>::splat(0);
        for fit in self.fits.chunks_exact(self.size) {
            let is_found = meeting_all(meeting, fit);
            before.count(|game| is_found[game]);
        }
        for index in positions.live() {
            let touching = &self.by_line[index];
            let is_backward = positions.pegs[geometry.lines[index].last];
            let mut after = before;
            let mut conditions = &touching.conditions[..];
            for term in &touching.terms {
                let own;
                (own, conditions) = conditions.split_at(term.conditions.into());
                let is_met = meeting_all(meeting, own);
                let [forward, backward] = term.gains;
                after.add(|game| is_met[game] & either(is_backward[game], backward, forward));
            }
            values.set_line(index, &after);
        }
    }
}

impl Touching {
    fn new(jumps: [Jump; 2], fits: &[Arrangement]) -> Self {
        let line = Position::from_iter([jumps[0].from, jumps[0].over, jumps[0].to]);
        let mut changed = Vec::new();
        for fit in fits {
            let rest = fit.outside(line);
            let on_line = fit.outside(rest.holes());
            let gains = jumps.map(|jump| {
                let was_met = on_line.is_in(line.without(Position::only(jump.to)));
                let is_met = on_line.is_in(Position::only(jump.to));
                u8::from(is_met).wrapping_sub(was_met.into())
            });
            if gains != [0, 0] {
                changed.push((rest.holes().pegs() as u8, rest, gains));
            }
        }
        // A processor foresees loops best if those of one length come together.
        changed.order_by_key(|&(conditions, ..)| conditions);
        let mut touching = Self::default();
        for (conditions, rest, gains) in changed {
            touching.terms.push(Term { conditions, gains });
            touching.conditions.extend(rest.conditions());
        }
        touching
    }
}

#[inline(always)]
fn meeting_all(meeting: &[Row<Mask>], conditions: &[Condition]) -> Row<Mask> {
    let mut games = Row::splat(YES);
    for condition in conditions {
        let own = &meeting[condition.index()];
        games.update(|so_far, game| so_far & own[game]);
    }
    games
}
