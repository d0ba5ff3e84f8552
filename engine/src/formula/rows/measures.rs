//! The features that must be measured for each move.
//!
//! Some follow from the rows of the position before it. The others need the whole position after it:
//! each batch of moves is sliced into [`Planes`] once for all of those. Each is then counted in a [`Tally`], and unsliced into a row for each slot.

use super::asymmetry::Asymmetry;
use super::chains::Chains;
use super::digits::Digits;
use super::geometry::Geometry;
use super::groups::Groups;
use super::landings::{Landings, SamePeg};
use super::planes::Planes;
use super::positions::Positions;
use super::shapes::ShapeChanges;
use super::tally::Tally;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::features::{Candidate, Feature};
use crate::formula::places::Condition;
use crate::formula::purges::Purges;
use crate::formula::sax;
use crate::game::Board;
use crate::limits::Limits;

/// Some features of every legal move.
pub struct Measures<'a> {
    board: &'a Board,
    geometry: &'a Geometry,
    /// By feature, for those that are measured.
    all: Vec<Option<Measure<'a>>>,
    /// If any is measured on planes.
    planes: Option<(Planes, Tally)>,
}

struct Measure<'a> {
    feature: &'a Feature,
    method: Method<'a>,
    /// Whether the method has failed in this round.
    has_given_up: bool,
    values: Digits,
}

enum Method<'a> {
    Chains(Chains),
    Purges(&'a Purges),
    /// The `conditions` of each fit in turn, of which each has `size`.
    Fits {
        conditions: Vec<Condition>,
        size: usize,
    },
    Groups(Groups),
    Sax,
    SamePeg(SamePeg),
    ByLine(ByLine),
}

/// The methods that go by the rows of the position before the move.
enum ByLine {
    Shape(ShapeChanges),
    Asymmetry(Asymmetry),
    Landings(Landings),
}

impl<'a> Measures<'a> {
    /// For those of the `features` that are given.
    pub fn new(board: &'a Board, geometry: &'a Geometry, features: &[Option<&'a Feature>]) -> Self {
        let measure = |feature: &'a Feature| Measure {
            feature,
            method: Method::new(board, geometry, feature),
            has_given_up: false,
            values: Digits::new(feature, board, geometry),
        };
        let all = Vec::from_iter(features.iter().map(|own| own.map(measure)));
        let mut methods = all.iter().flatten().map(|own| &own.method);
        let needs_planes =
            methods.any(|method| !matches!(method, Method::SamePeg(_) | Method::ByLine(_)));
        Self {
            board,
            geometry,
            all,
            planes: needs_planes.then(|| (Planes::new(), Tally::new())),
        }
    }

    /// The values of the feature with this `index`.
    #[inline(always)]
    pub fn digits(&self, index: usize) -> &Digits {
        &self.all[index].as_ref().expect("it is measured").values
    }

    pub fn find(&mut self, cpu: Cpu, positions: &Positions, limits: &Limits) -> Result<()> {
        for measure in self.all.iter_mut().flatten() {
            measure.has_given_up = false;
            if let Method::SamePeg(own) = &mut measure.method {
                own.find_origins(cpu, self.geometry, positions);
            }
            measure.find_directly(cpu, self.geometry, positions);
        }
        self.find_on_planes(cpu, positions, limits)?;
        for measure in self.all.iter_mut().flatten() {
            if measure.has_given_up {
                measure.find_one_by_one(self.board, positions, limits)?;
            }
        }
        Ok(())
    }

    /// Measures again what depends on the landings.
    pub fn find_landings(&mut self, cpu: Cpu, positions: &Positions) {
        for measure in self.all.iter_mut().flatten() {
            if measure.feature.uses_last_move() {
                measure.find_directly(cpu, self.geometry, positions);
            }
        }
    }

    fn find_on_planes(&mut self, cpu: Cpu, positions: &Positions, limits: &Limits) -> Result<()> {
        let Some((planes, tally)) = &mut self.planes else {
            return Ok(());
        };
        for batch in 0.. {
            cpu.run(
                #[inline(always)]
                || planes.slice(self.geometry, positions, batch),
            );
            for measure in self.all.iter_mut().flatten() {
                limits.progress.check_running()?;
                cpu.run(
                    #[inline(always)]
                    || {
                        measure.find_batch(
                            self.geometry,
                            planes,
                            tally,
                            positions.slots.count(),
                            limits,
                        )
                    },
                )?;
            }
            if planes.is_last {
                break;
            }
        }
        Ok(())
    }
}

impl<'a> Method<'a> {
    fn new(board: &Board, geometry: &Geometry, feature: &'a Feature) -> Self {
        match feature {
            Feature::Chain => Self::Chains(Chains::new()),
            Feature::Purges(purges) => Self::Purges(purges),
            Feature::Shape(fits) => {
                match ShapeChanges::new(board, fits, *feature.range(board).end()) {
                    Some(changes) => Self::ByLine(ByLine::Shape(changes)),
                    None => Self::Fits {
                        conditions: fits.iter().flat_map(|fit| fit.conditions()).collect(),
                        size: fits.first().map_or(1, |fit| fit.holes().pegs()),
                    },
                }
            }
            Feature::Groups => Self::Groups(Groups::new(board)),
            Feature::Asymmetry => Self::ByLine(ByLine::Asymmetry(Asymmetry::new(board))),
            Feature::Sax => Self::Sax,
            Feature::FromLast => Self::ByLine(ByLine::Landings(Landings::new(board))),
            Feature::SamePeg => Self::SamePeg(SamePeg::new(board, geometry)),
            _ => unreachable!("{feature:?} has a step of its own"),
        }
    }
}

impl Measure<'_> {
    /// Measures all the moves, if that needs no planes.
    fn find_directly(&mut self, cpu: Cpu, geometry: &Geometry, positions: &Positions) {
        let values = &mut self.values;
        match &mut self.method {
            Method::SamePeg(own) => own.find(cpu, positions, values),
            Method::ByLine(method) => {
                cpu.run(
                    #[inline(always)]
                    || match method {
                        ByLine::Shape(own) => own.find(geometry, positions, values),
                        ByLine::Asymmetry(own) => own.find(geometry, positions, values),
                        ByLine::Landings(own) => own.find(geometry, positions, values),
                    },
                );
                for rows in &mut values.0 {
                    positions.slots.pack(cpu, rows);
                }
            }
            _ => {}
        }
    }

    /// Measures the moves in `planes`. No game has more than so many `slots`.
    #[inline(always)]
    fn find_batch(
        &mut self,
        geometry: &Geometry,
        planes: &Planes,
        tally: &mut Tally,
        slots: usize,
        limits: &Limits,
    ) -> Result<()> {
        if self.has_given_up {
            return Ok(());
        }
        tally.clear();
        // What a count of 0 stands for.
        let mut lowest = 0;
        match &mut self.method {
            Method::Chains(chains) => self.has_given_up = !chains.count(geometry, planes, tally),
            Method::Purges(purges) => tally.add_places(purges.places(limits)?, planes, limits)?,
            Method::Fits { conditions, size } => {
                for fit in conditions.chunks_exact(*size) {
                    tally.add(planes.meeting_all(fit));
                }
            }
            Method::Groups(groups) => groups.count(planes, tally),
            Method::Sax => {
                count_sax(planes, tally);
                lowest = *sax::RANGE.start() as i8;
            }
            Method::SamePeg(_) | Method::ByLine(_) => return Ok(()),
        }
        planes.unslice(tally.finish(), lowest, slots, &mut self.values);
        Ok(())
    }

    fn find_one_by_one(
        &mut self,
        board: &Board,
        positions: &Positions,
        limits: &Limits,
    ) -> Result<()> {
        let lines = board.lines();
        for (game, position) in positions.by_game().into_iter().enumerate() {
            for (slot, index) in lines.legal(position).enumerate() {
                limits.progress.check_running()?;
                let candidate =
                    Candidate::new(position, positions.landing(game), lines.jumps[index]);
                let value = self.feature.measure(board, candidate);
                self.values.set(slot, game, value);
            }
        }
        Ok(())
    }
}

/// Adds how far the SAX count is above its lowest: S + A, and the holes of X that are empty.
#[inline(always)]
fn count_sax(planes: &Planes, tally: &mut Tally) {
    for side in sax::SIDES {
        let [one, two, three] = side.map(|hole| planes.meeting(Condition::peg(hole)));
        tally.add(one.and(two).or(&one.or(two).and(three)));
    }
    let pegs = sax::INTERIOR.map(Condition::peg);
    let empty = sax::CORNERS_AND_MIDPOINTS.map(Condition::empty);
    for &condition in pegs.iter().chain(&empty) {
        tally.add(*planes.meeting(condition));
    }
}
