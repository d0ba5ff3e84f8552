//! A program's steps as passes, each with a room for its values.
//!
//! A sum takes a pass for each term, and begins with what all the moves share. A room is used again
//! once its values have been read, so that all of them stay in the first cache. `pairs - 5 > corners` is:
//!
//! ```text
//! room 0, one row   the pairs less the corners before the move, and a constant
//! room 1            room 0, plus the change of the pairs
//! room 2            room 1, plus a number for the jump
//! room 1            whether room 2 is above 0
//! ```

use num_integer::Integer;

use super::digits::{DIGIT_BITS, Digits};
use super::pass::{Input, Pass, Reach, Room, Source, Work};
use crate::formula::features::Feature;
use crate::formula::program::{Binary, Program, Register, Step, Unary, Width};
use crate::sorting::SharedSort;

pub struct Plan {
    /// The narrowest first.
    pub passes: Vec<(Room, Pass)>,
    pub outputs: Vec<Room>,
    /// Each has a byte for every jump.
    pub tables: Vec<Vec<i8>>,
}

/// Until it is done, each pass has a room of its own, which is its index.
struct Planner<'a> {
    program: &'a Program,
    tables: Vec<Vec<i8>>,
    passes: Vec<Pass>,
    /// By register.
    rooms: Vec<Room>,
}

impl Plan {
    /// For a `program` that fits rows.
    pub fn new(program: &Program) -> Self {
        let mut planner = Planner {
            program,
            tables: Vec::new(),
            passes: Vec::new(),
            rooms: Vec::new(),
        };
        for register in 0..program.steps.len() {
            let room = planner.write(register);
            planner.rooms.push(room);
        }
        let outputs = program.outputs.iter().map(|&own| planner.rooms[own]);
        let mut plan = Self {
            outputs: outputs.collect(),
            tables: planner.tables,
            passes: planner.passes.into_iter().enumerate().collect(),
        };
        plan.passes.order_by_key(|(_, pass)| pass.width);
        plan.share_rooms();
        plan
    }

    /// Drops the passes that nothing reads, and gives the others as few rooms as it can.
    fn share_rooms(&mut self) {
        let mut readers = vec![0; self.passes.len()];
        // By room, the furthest reach of a pass that reads it. It lasts while that one is made again.
        let mut read_by = vec![Reach::Position; self.passes.len()];
        for &output in &self.outputs {
            (readers[output], read_by[output]) = (1, Reach::LastMove);
        }
        for (room, pass) in self.passes.iter_mut().rev() {
            if readers[*room] > 0 {
                for &mut operand in pass.work.operands() {
                    readers[operand] += 1;
                    read_by[operand] = read_by[operand].max(pass.reach);
                }
            }
        }
        self.passes.retain(|(room, _)| readers[*room] > 0);

        let mut new_rooms = vec![0; readers.len()];
        // By new room, its width if it may be used again.
        let mut widths: Vec<Option<Width>> = Vec::new();
        let mut free: Vec<Room> = Vec::new();
        for (room, pass) in &mut self.passes {
            let must_last = pass.reach == Reach::Position || pass.reach < read_by[*room];
            let width = (!must_last).then_some(pass.width);
            let fits = |&own: &Room| width.is_some() && widths[own] == width;
            new_rooms[*room] = match free.iter().rposition(fits) {
                Some(place) => free.remove(place),
                None => {
                    widths.push(width);
                    widths.len() - 1
                }
            };
            *room = new_rooms[*room];
            for operand in pass.work.operands() {
                readers[*operand] -= 1;
                if readers[*operand] == 0 {
                    free.push(new_rooms[*operand]);
                }
                *operand = new_rooms[*operand];
            }
        }
        self.outputs
            .iter_mut()
            .for_each(|own| *own = new_rooms[*own]);
    }
}

impl Planner<'_> {
    /// The room of a pass that does this `work`, which is added unless there is one.
    fn push(&mut self, mut work: Work, width: Width) -> Room {
        let of_input = work.input().map(|input| self.reach(Source::Bytes(input)));
        let operands = work.operands().into_iter();
        let others = operands
            .map(|room| self.passes[*room].reach)
            .chain(of_input);
        let reach = others.fold(Reach::Position, Reach::max);
        let pass = Pass { work, width, reach };
        let known = self.passes.iter().position(|own| *own == pass);
        known.unwrap_or_else(|| {
            self.passes.push(pass);
            self.passes.len() - 1
        })
    }

    /// The room of a `register`, all of whose operands have theirs.
    fn write(&mut self, register: Register) -> Room {
        let width = self.program.widths[register];
        let work = match self.program.steps[register] {
            Step::Base {
                ref by_hole,
                by_count,
            } => Work::Base {
                holes: by_hole
                    .iter()
                    .map(|&own| own as i64)
                    .enumerate()
                    .filter(|own| own.1 != 0)
                    .collect(),
                by_count: by_count.map(|own| own as i64),
            },
            Step::Count(_) | Step::Measure(_) | Step::Widen(_) => {
                return self.sum(&[], &[(1, register)], width);
            }
            Step::Sum {
                ref by_jump,
                ref terms,
            } => return self.sum(by_jump, terms, width),
            Step::Unary(operation, operand) => Work::Unary(operation, self.rooms[operand]),
            Step::Binary(operation, operands) => self.binary(operation, operands, width),
            Step::Select(operands) => self.select(operands.map(|own| self.rooms[own]), width),
        };
        self.push(work, width)
    }

    fn binary(&mut self, operation: Binary, operands: [Register; 2], width: Width) -> Work {
        let program = self.program;
        let narrowest = operands.map(|own| self.narrowest(own));
        let are_short = narrowest
            .iter()
            .all(|&own| program.widths[own] <= Width::I16);
        if are_short && width > Width::I16 && !matches!(operation, Binary::Min | Binary::Max) {
            let shorts = narrowest.map(|own| self.sum(&[], &[(1, own)], Width::I16));
            return Work::OfShorts(operation, shorts);
        }
        let is_truth = |factor: Register| match program.steps[factor] {
            Step::Measure(feature) => program.features[feature] == Feature::SamePeg,
            ref other => matches!(other, Step::Unary(Unary::IsPositive | Unary::IsZero, _)),
        };
        let [one, other] = operands.map(|own| self.rooms[own]);
        // Vectors multiply bytes slowly.
        if operation == Binary::Multiply && width == Width::I8 {
            let zero = self.push(Work::Constant(0), width);
            match operands.map(is_truth) {
                [true, _] => return self.select([one, other, zero], width),
                [_, true] => return self.select([other, one, zero], width),
                _ => {}
            }
        }
        Work::Binary(operation, [one, other])
    }

    /// A choice makes the comparison of its test itself, and so needs no passes for that.
    fn select(&mut self, [mut lead, yes, no]: [Room; 3], width: Width) -> Work {
        if let Work::Unary(Unary::IsPositive, operand) = self.passes[lead].work {
            lead = operand;
        }
        match self.passes[lead].work {
            Work::Add {
                to,
                weight: -1,
                term: Source::Own(term),
            } => Work::Select([to, term, yes, no]),
            _ => Work::Select([lead, self.push(Work::Constant(0), width), yes, no]),
        }
    }

    fn sum(&mut self, by_jump: &[i128], terms: &[(i128, Register)], width: Width) -> Room {
        let (constant, mut sources) = self.tables_for(by_jump);
        for &(weight, term) in terms {
            let parts = self.sources(term, width).into_iter();
            sources.extend(parts.map(|(own, source)| (weight as i64 * own, source)));
        }
        sources.order_by_key(|&(weight, source)| {
            let is_own = matches!(source, Source::Own(_));
            (self.reach(source), weight != 1, !is_own)
        });
        let (mut to, rest) = match sources[..] {
            [(1, Source::Own(room)), ref rest @ ..] if constant == 0 => (room, rest),
            [(1, source), ref rest @ ..] if constant == 0 => {
                (self.push(Work::Widen(source), width), rest)
            }
            _ => (self.push(Work::Constant(constant), width), &sources[..]),
        };
        for &(weight, term) in rest {
            to = self.push(Work::Add { to, weight, term }, width);
        }
        to
    }

    /// A number for each jump, as a constant and some weights on tables of bytes. Multiples of one
    /// feature thus share a table.
    fn tables_for(&mut self, by_jump: &[i128]) -> (i64, Vec<(i64, Source)>) {
        let by_jump = Vec::from_iter(by_jump.iter().map(|&own| own as i64));
        let first = by_jump.first().map_or(0, |&own| own);
        let Some(other) = by_jump.iter().find(|&&own| own != first) else {
            return (first, Vec::new());
        };
        let factor = by_jump.iter().fold(0, |all, own| (own - first).gcd(&all));
        let mut weight = factor * (other - first).signum();
        let mut rest = Vec::from_iter(by_jump.iter().map(|own| (own - first) / weight));
        let mut sources = Vec::new();
        while rest.iter().any(|&own| own != 0) {
            let table = Vec::from_iter(rest.iter().map(|&own| own as i8));
            for own in &mut rest {
                *own = (*own - i64::from(*own as i8)) >> i8::BITS;
            }
            let known = self.tables.iter().position(|own| *own == table);
            let index = known.unwrap_or_else(|| {
                self.tables.push(table);
                self.tables.len() - 1
            });
            sources.push((weight, Source::Bytes(Input::Table(index))));
            weight = weight.wrapping_shl(i8::BITS);
        }
        (first, sources)
    }

    fn reach(&self, source: Source) -> Reach {
        match source {
            Source::Own(room) | Source::Shorts(room) | Source::Bytes(Input::Room(room)) => {
                self.passes[room].reach
            }
            Source::Bytes(Input::Digit { feature, .. })
                if self.program.features[feature].uses_last_move() =>
            {
                Reach::LastMove
            }
            Source::Bytes(_) => Reach::Move,
        }
    }

    /// The register that this one is a wider copy of, or else itself.
    fn narrowest(&self, register: Register) -> Register {
        match self.program.steps[register] {
            Step::Widen(operand) => operand,
            _ => register,
        }
    }

    /// What a pass of this `width` must add up to have a register, with the weight of each part.
    fn sources(&self, register: Register, width: Width) -> Vec<(i64, Source)> {
        let (program, register) = (self.program, self.narrowest(register));
        let source = match program.steps[register] {
            Step::Count(count) => Source::Bytes(Input::Change(count)),
            Step::Measure(feature) => {
                let places = Digits::places(&program.features[feature], &program.board);
                let digit = |place| Source::Bytes(Input::Digit { feature, place });
                let weighted = |place| (1_i64 << (DIGIT_BITS * place), digit(place));
                return (0..places).map(weighted).collect();
            }
            _ => match self.program.widths[register] {
                own if own == width => Source::Own(self.rooms[register]),
                Width::I8 => Source::Bytes(Input::Room(self.rooms[register])),
                _ => Source::Shorts(self.rooms[register]),
            },
        };
        vec![(1, source)]
    }
}
