//! Making the passes of one width, each for all the slots at once.

use super::machine::Facts;
use super::pass::{Pass, Reach, Room, Source, Work};
use super::plan::Plan;
use super::row::{GAMES, Row, mask};
use super::word::Word;
use crate::cpu::Cpu;
use crate::formula::program::{Binary, Unary, Width};

/// By room, a row for each slot, or one for all. Those of other stages have none.
pub type Rooms<W> = [Vec<Row<W>>];

/// The rooms of the stages before one.
#[derive(Clone, Copy, Default)]
pub struct Narrower<'a> {
    pub bytes: &'a Rooms<i8>,
    pub shorts: &'a Rooms<i16>,
}

#[derive(Default)]
pub struct Stage<W> {
    /// Those that reach only the position.
    shared: Vec<(Room, Pass)>,
    others: Vec<(Room, Pass)>,
    pub rooms: Vec<Vec<Row<W>>>,
    /// Those that the rooms have rows for.
    slots: usize,
}

/// All that one pass can read.
struct Operands<'a, W> {
    facts: &'a Facts<'a>,
    narrower: Narrower<'a>,
    own: &'a Rooms<W>,
}

impl<W: Word> Stage<W> {
    /// For the passes of `plan` that have this `width`.
    pub fn new(plan: &Plan, width: Width) -> Self {
        let mut stage = Self::default();
        stage.rooms.resize(plan.passes.len(), Vec::new());
        for (room, pass) in plan.passes.iter().filter(|own| own.1.width == width) {
            let is_shared = pass.reach == Reach::Position;
            stage.rooms[*room].resize(1, Row::splat(W::default()));
            match pass.work {
                Work::Constant(value) => stage.rooms[*room][0] = Row::splat(W::of_long(value)),
                _ if is_shared => stage.shared.push((*room, pass.clone())),
                _ => stage.others.push((*room, pass.clone())),
            }
        }
        stage
    }

    /// Makes the passes that must follow a change of this `reach`, which narrower stages must have made.
    /// A change of the position is followed by one of the move.
    #[inline(never)]
    pub fn run(&mut self, cpu: Cpu, reach: Reach, facts: &Facts<'_>, narrower: Narrower<'_>) {
        let slots = facts.positions.slots.count();
        if slots > self.slots {
            self.slots = slots;
            for (room, _) in &self.others {
                self.rooms[*room].resize(slots, Row::splat(W::default()));
            }
        }
        let (passes, count) = match reach {
            Reach::Position => (&self.shared, 1),
            Reach::Move | Reach::LastMove => (&self.others, slots),
        };
        if passes.is_empty() {
            return;
        }
        cpu.run(
            #[inline(always)]
            || {
                let mut rows = Vec::new();
                for (room, pass) in passes.iter().filter(|own| own.1.reach >= reach) {
                    std::mem::swap(&mut rows, &mut self.rooms[*room]);
                    let operands = Operands {
                        facts,
                        narrower,
                        own: &self.rooms,
                    };
                    operands.run(&pass.work, &mut rows[..count]);
                    std::mem::swap(&mut rows, &mut self.rooms[*room]);
                }
            },
        );
    }
}

impl<W: Word> Operands<'_, W> {
    const IS_WIDE: bool = size_of::<W>() > size_of::<i16>();

    #[inline(always)]
    fn run(&self, work: &Work, rows: &mut [Row<W>]) {
        let own = |room: Room| values(&self.own[room]);
        let shorts = |room: Room| values(&self.narrower.shorts[room]);
        let bytes = |input| values(self.facts.input(input, self.narrower.bytes));
        let widened = |short: i16| W::of(short.into());
        match *work {
            Work::Constant(_) => {}
            Work::Base {
                ref holes,
                by_count,
            } => rows[0] = self.base(holes, by_count),
            Work::Widen(Source::Bytes(input)) => map(rows, bytes(input), W::from),
            Work::Widen(Source::Shorts(room)) if Self::IS_WIDE => map(rows, shorts(room), widened),
            Work::Add { to, weight, term } => match term {
                Source::Bytes(input) => add(rows, own(to), weight, bytes(input), W::from),
                Source::Shorts(room) if Self::IS_WIDE => {
                    add(rows, own(to), weight, shorts(room), widened);
                }
                Source::Shorts(room) | Source::Own(room) => {
                    add(rows, own(to), weight, own(room), |term| term);
                }
            },
            Work::Unary(operation, room) => unary(rows, operation, own(room)),
            Work::Binary(Binary::Multiply, [one, other]) => {
                zip(rows, own(one), own(other), W::times)
            }
            Work::Binary(Binary::Min, [one, other]) => zip(rows, own(one), own(other), W::lesser),
            Work::Binary(Binary::Max, [one, other]) => zip(rows, own(one), own(other), W::greater),
            Work::Binary(Binary::Quotient(_), [above, below]) if Self::IS_WIDE => {
                zip(rows, own(above), own(below), W::quotient);
            }
            Work::OfShorts(Binary::Multiply, [one, other]) if Self::IS_WIDE => {
                let product = |one: i16, other: i16| W::of(i32::from(one) * i32::from(other));
                zip(rows, shorts(one), shorts(other), product);
            }
            Work::OfShorts(Binary::Quotient(_), [above, below]) if Self::IS_WIDE => {
                let quotient = |above, below| widened(above).quotient(widened(below));
                zip(rows, shorts(above), shorts(below), quotient);
            }
            Work::Select([left, right, yes, no]) => {
                let (left, right, yes, no) = (own(left), own(right), own(yes), own(no));
                for (slot, row) in rows.iter_mut().enumerate() {
                    let (left, right, yes, no) = (left(slot), right(slot), yes(slot), no(slot));
                    // As arithmetic, since the compiler would make a choice into a gather.
                    row.fill(|at| {
                        let is_ahead = mask(left[at] > right[at]);
                        no[at].plus(W::either(is_ahead, yes[at].minus(no[at]), W::default()))
                    });
                }
            }
            _ => unreachable!("no plan has this work in this word"),
        }
    }

    #[inline(always)]
    fn base(&self, holes: &[(usize, i64)], by_count: [i64; 3]) -> Row<W> {
        let zero = W::default();
        let mut sum = Row::splat(zero);
        for &(hole, value) in holes {
            let (pegs, value) = (&self.facts.positions.pegs[hole], W::of_long(value));
            sum.update(|sum, game| sum.plus(W::either(pegs[game], value, zero)));
        }
        for (&weight, offsets) in by_count.iter().zip(&self.facts.changes.before) {
            if weight != 0 {
                let weight = W::of_long(weight);
                sum.update(|sum, game| sum.plus(weight.times(W::of(offsets[game].into()))));
            }
        }
        sum
    }
}

/// The row of each slot in a room.
#[inline(always)]
pub fn by_slot<'a, T>(rows: &'a [Row<T>]) -> impl Fn(usize) -> &'a Row<T> {
    let last = rows
        .len()
        .checked_sub(1)
        .expect("the room is of this stage");
    #[inline(always)]
    move |slot| &rows[slot.min(last)]
}

#[inline(always)]
fn values<'a, T>(rows: &'a [Row<T>]) -> impl Fn(usize) -> &'a [T; GAMES] {
    let rows = by_slot(rows);
    #[inline(always)]
    move |slot| &rows(slot).0
}

/// Vectors multiply bytes slowly, so there the commonest weights are told apart.
#[inline(always)]
fn add<'a, W: Word, V: Word>(
    rows: &mut [Row<W>],
    to: impl Fn(usize) -> &'a [W; GAMES],
    weight: i64,
    terms: impl Fn(usize) -> &'a [V; GAMES],
    widened: impl Fn(V) -> W,
) {
    let is_byte = const { size_of::<W>() == 1 };
    if is_byte && weight == 1 {
        zip(rows, to, terms, |to, term| to.plus(widened(term)));
    } else if is_byte && weight == -1 {
        zip(rows, to, terms, |to, term| to.minus(widened(term)));
    } else {
        let weight = W::of_long(weight);
        zip(rows, to, terms, |to, term| {
            to.plus(weight.times(widened(term)))
        });
    }
}

#[inline(always)]
fn unary<'a, W: Word>(
    rows: &mut [Row<W>],
    operation: Unary,
    values: impl Fn(usize) -> &'a [W; GAMES],
) {
    let zero = W::default();
    let truth = |is_true| W::either(mask(is_true), W::of(1), zero);
    match operation {
        Unary::IsPositive => map(rows, values, |own| truth(own > zero)),
        Unary::IsZero => map(rows, values, |own| truth(own == zero)),
        Unary::Abs => map(rows, values, |own| own.greater(zero.minus(own))),
        Unary::High(bits) if const { size_of::<W>() == size_of::<f64>() } => {
            map(rows, values, |own| own.high(bits));
        }
        Unary::High(_) => unreachable!("only the widest word is cut into digits"),
    }
}

#[inline(always)]
fn map<'a, W: Word, V: Word>(
    rows: &mut [Row<W>],
    values: impl Fn(usize) -> &'a [V; GAMES],
    operation: impl Fn(V) -> W,
) {
    for (slot, row) in rows.iter_mut().enumerate() {
        let values = values(slot);
        row.fill(|at| operation(values[at]));
    }
}

#[inline(always)]
fn zip<'a, W: Word, U: Word, V: Word>(
    rows: &mut [Row<W>],
    ones: impl Fn(usize) -> &'a [U; GAMES],
    others: impl Fn(usize) -> &'a [V; GAMES],
    operation: impl Fn(U, V) -> W,
) {
    for (slot, row) in rows.iter_mut().enumerate() {
        let (ones, others) = (ones(slot), others(slot));
        row.fill(|at| operation(ones[at], others[at]));
    }
}
