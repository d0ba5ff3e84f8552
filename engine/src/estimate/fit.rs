//! Pilot walks grow wider until they agree, which settles the guide and the width.

use super::guide::Guide;
use super::learner::{Learner, PILOTS_PER_ROUND};
use super::level::Level;
use super::merit::Scout;
use super::step::Walker;
use super::summary::spread;
use super::tracks::Tracks;
use super::{Design, Target};
use crate::error::Result;
use crate::game::Problem;
use crate::limits::Limits;

/// The first guide learns from so many games at a time, unless the pilots are to be narrower.
const BACKWARD_GAMES: u64 = 1000;
/// Rounds before the pilots are judged, and widened if they disagree.
const ROUNDS_PER_WIDTH: u64 = 8;
const NARROWEST_PILOT: u64 = 1 << 8;
const WIDEST_PILOT: u64 = 1 << 16;
/// Pilots can agree long before the guide has learned all it can. Going on to this width cuts the
/// walks that the French board needs tenfold.
const NARROWEST_LAST_PILOT: u64 = 1 << 13;
/// The guide has settled once the pilots' standard deviation is this share of their mean.
const SETTLED_SPREAD: f64 = 0.5;
/// Pilots that agree this well need no second opinion, and are as wide as the walks need to be.
const STEADY_SPREAD: f64 = 0.25;
/// Else the counted walks are so many times as wide as the last pilots.
const WIDER_THAN_PILOTS: u64 = 2;
/// Pilots for walks of a given width are at most so many times as wide.
const PILOTS_OVER_GIVEN_WIDTH: u64 = 16;
/// With a scout they may be wider still, since each rare win must be met by some pilot.
const SCOUTED_PILOTS_OVER_GIVEN_WIDTH: u64 = 32;
/// A position is no track unless it holds this share of the wins.
const FAINTEST_TRACK: f64 = 1e-5;
/// A problem whose levels are no wider is walked exactly.
const EXACT_WIDTH: u64 = 1 << 16;
/// No walk is wider unless it is asked to be.
const WIDEST: u64 = 1 << 20;
/// The bytes that a walk needs for each move out of a level, with room for its lists to grow.
const BYTES_PER_MOVE: u64 = 128;
/// The bytes that a pilot keeps of each move.
const BYTES_PER_TRACED_MOVE: u64 = 24;

/// Fits a guide and chooses a width, unless one is given. The design depends on the seed and, if
/// memory is short, on its budget; never on the threads, the clock or the machine.
pub fn fit(
    problem: &Problem,
    target: Target<'_>,
    seed: u64,
    width: Option<u64>,
    limits: &Limits,
) -> Result<Design> {
    let walker = Walker::new(problem, target, limits)?;
    let given = width.map(|width| width.max(1));
    let widest = given.unwrap_or(room_for_width(problem, limits).min(WIDEST));
    let exact_width = given.unwrap_or(widest.min(EXACT_WIDTH));
    if fits_unthinned(&walker, exact_width)? {
        return Ok(Design {
            width: exact_width,
            widest: exact_width,
            is_settled: true,
            is_exact: true,
            pilots: Vec::new(),
            guide: Guide::default(),
            scout: None,
            lacks_scout: false,
        });
    }

    let over_given_width = if target.needs_scout() {
        SCOUTED_PILOTS_OVER_GIVEN_WIDTH
    } else {
        PILOTS_OVER_GIVEN_WIDTH
    };
    let widest_pilot = room_for_pilots(problem, limits)
        .min(WIDEST_PILOT)
        .min(widest.saturating_mul(over_given_width));
    let mut widths = PilotWidths {
        narrowest_last: NARROWEST_LAST_PILOT.min(widest),
        widest: widest_pilot,
    };
    let mut scout = None;
    if target.needs_scout() {
        // It keeps the policy's symmetries, so that the two guides have the same windows.
        let random = Walker::new(problem, target, limits)?.playing_at_random();
        scout = Some(Scout {
            guide: fly_pilots(&random, None, seed, widths)?.guide,
            win_rate: 0.0,
            tracks: Tracks::default(),
        });
        // Narrow pilots can agree on missing the same rare wins.
        widths.narrowest_last = NARROWEST_LAST_PILOT;
    }
    let last = fly_pilots(&walker, scout, seed, widths)?;
    let is_steady = last.spread <= STEADY_SPREAD;
    let widening = if is_steady { 1 } else { WIDER_THAN_PILOTS };
    Ok(Design {
        width: given.unwrap_or((last.width * widening).min(widest)),
        widest,
        is_settled: last.spread <= SETTLED_SPREAD,
        is_exact: false,
        pilots: last.values,
        guide: last.guide,
        scout: last.scout,
        lacks_scout: false,
    })
}

#[derive(Clone, Copy)]
struct PilotWidths {
    /// Pilots that are narrower go on even if they agree.
    narrowest_last: u64,
    widest: u64,
}

/// The pilots of the last width, and what all have taught.
struct LastPilots {
    width: u64,
    values: Vec<f64>,
    spread: f64,
    guide: Guide,
    scout: Option<Scout>,
}

fn fly_pilots(
    walker: &Walker<'_>,
    scout: Option<Scout>,
    seed: u64,
    widths: PilotWidths,
) -> Result<LastPilots> {
    let mut learner = Learner::new(walker, scout, seed, BACKWARD_GAMES.min(widths.widest))?;
    let mut width = NARROWEST_PILOT.min(widths.widest);
    let mut was_settled = false;
    loop {
        let mut values = Vec::new();
        for _ in 0..ROUNDS_PER_WIDTH {
            values.extend(learner.round(width)?);
            if let Some(scout) = &mut learner.scout {
                scout.win_rate = values.iter().sum::<f64>() / values.len() as f64;
            }
        }
        let spread = spread(&values).unwrap_or(f64::INFINITY);
        let is_settled = spread <= SETTLED_SPREAD;
        // Pilots that all miss the tail agree by luck, but seldom at two widths in a row.
        let do_agree = spread <= STEADY_SPREAD || is_settled && was_settled;
        if do_agree && width >= widths.narrowest_last || 2 * width > widths.widest {
            if let Some(scout) = &mut learner.scout {
                scout.tracks = Tracks::new(&learner.sightings, FAINTEST_TRACK * scout.win_rate);
            }
            return Ok(LastPilots {
                width,
                values,
                spread,
                guide: learner.guide.rounded(),
                scout: learner.scout,
            });
        }
        was_settled = is_settled;
        width *= 2;
    }
}

/// About the most moves that the positions of a level have on average.
fn moves_per_position(problem: &Problem) -> u64 {
    (problem.board().lines().count() as u64 / 3).max(1)
}

/// The width of the widest walk that the memory has room for.
pub fn room_for_width(problem: &Problem, limits: &Limits) -> u64 {
    power_of_two_within(limits.memory() / (moves_per_position(problem) * BYTES_PER_MOVE))
}

/// The same for a round of pilots, which keep all their levels.
fn room_for_pilots(problem: &Problem, limits: &Limits) -> u64 {
    let levels = problem.start().pegs() as u64;
    let per_move = BYTES_PER_MOVE + levels * BYTES_PER_TRACED_MOVE;
    let per_position = PILOTS_PER_ROUND * moves_per_position(problem) * per_move;
    power_of_two_within(limits.memory() / per_position)
}

/// Rounding down keeps a small change in the free memory from changing a design.
fn power_of_two_within(number: u64) -> u64 {
    1 << number.max(1).ilog2()
}

/// Whether a walk of this width has nothing to thin.
fn fits_unthinned(walker: &Walker<'_>, width: u64) -> Result<bool> {
    let mut level = walker.first_level()?;
    let mut next = Level::default();
    while level.goes_on() {
        if level.len() as u64 > width {
            return Ok(false);
        }
        walker.step(&level, &mut next, None)?;
        std::mem::swap(&mut level, &mut next);
    }
    Ok(true)
}
