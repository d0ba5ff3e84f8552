//! How much each position of a level deserves to be kept.
//!
//! For random play and for a count, that is its weight times the guide. Another policy may win only
//! by moves that it seldom makes. Positions after such moves are too light to be kept, so no pilot
//! would learn what they are worth, and all would agree on a figure that is far too low. For such a
//! policy the merit is therefore a sum of three parts, each of which adds up to about 1:
//!
//! 1. The weight times the guide, as a share of the level's.
//! 2. The weight times the guide of *random play*, as a share of its *stratum*: the positions of
//!    about the same weight. The strata count nearly alike, so light positions that look
//!    winnable are kept.
//! 3. The weight times the worth of the ways to win that a pilot has seen from there, as a share of
//!    the pilots' figure. So a narrow walk follows the few games that a wide pilot had to look for.

use serde::{Deserialize, Serialize};

use super::guide::{Guide, LevelGuide};
use super::level::{BETWEEN_CHECKS, Level, Node};
use super::step::Walker;
use super::tracks::Tracks;
use crate::error::Result;
use crate::limits::{Charged, Limits};

/// A guide is trusted only to this power. Keeping too few of the positions that it underrates costs
/// far more than keeping too many of the others.
const TRUST: f32 = 0.7;
/// A scout's is trusted less still, since a policy's best wins may look hopeless to random play.
const SCOUT_TRUST: f32 = 0.35;
/// A stratum counts by this power of its merit: all nearly alike, but the heavy ones a little more.
const STRATUM_POWER: f64 = 0.15;
/// A stratum counts half if it weighs so many times the wins that were found.
const LIGHT_STRATUM: f64 = 30.0;
/// The weights of a stratum lie within so many doublings of each other.
const STRATUM_DOUBLINGS: usize = 4;

/// What a walk goes by, beside its guide, to reach the moves that a policy seldom makes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scout {
    /// That of random play, which knows every way to win.
    pub guide: Guide,
    /// What the latest pilots found on average.
    pub win_rate: f64,
    pub tracks: Tracks,
}

/// The sums over the positions of one stratum.
#[derive(Clone, Copy, Default)]
struct Stratum {
    weight: f64,
    merit: f64,
}

/// The merit of each node of `level`. None is 0, so every node has a chance to be kept.
pub fn merits(
    walker: &Walker<'_>,
    level: &Level,
    guide: &Guide,
    scout: Option<&Scout>,
) -> Result<Charged<Vec<f64>>> {
    let mut merits = guided(level, &guide.at(walker, level.pegs), TRUST, walker.limits)?;
    let Some(scout) = scout else {
        return Ok(merits);
    };
    let total: f64 = merits.iter().sum();
    let scouted = scout.shares(walker, level)?;
    for ((merit, share), node) in merits
        .iter_mut()
        .zip(scouted.iter())
        .zip(level.nodes.iter())
    {
        let tracked = scout.tracked_share(node);
        *merit = (*merit / total + share + tracked).max(f64::MIN_POSITIVE);
    }
    Ok(merits)
}

/// The weight of each node times its guide, to the power of `trust`.
fn guided(
    level: &Level,
    guide: &LevelGuide<'_>,
    trust: f32,
    limits: &Limits,
) -> Result<Charged<Vec<f64>>> {
    let mut merits = Charged::<Vec<f64>>::default();
    merits.make_room(level.len(), limits)?;
    for nodes in level.nodes.chunks(BETWEEN_CHECKS) {
        limits.progress.check_running()?;
        let first = merits.len();
        guide.extend(&mut merits, nodes, |node| node.position, trust);
        for (merit, node) in merits[first..].iter_mut().zip(nodes) {
            *merit = (*merit * node.weight).max(f64::MIN_POSITIVE);
        }
    }
    Ok(merits)
}

impl Scout {
    /// Each node's share of its stratum, times the stratum's share of the level.
    fn shares(&self, walker: &Walker<'_>, level: &Level) -> Result<Charged<Vec<f64>>> {
        let mut shares = guided(
            level,
            &self.guide.at(walker, level.pegs),
            SCOUT_TRUST,
            walker.limits,
        )?;
        let last = level.nodes.iter().map(stratum_of).max().unwrap_or(0);
        let mut strata = vec![Stratum::default(); last + 1];
        for (node, merit) in level.nodes.iter().zip(shares.iter()) {
            let stratum = &mut strata[stratum_of(node)];
            stratum.weight += node.weight;
            stratum.merit += merit;
        }
        let parts: Vec<f64> = strata.iter().map(|stratum| self.part_of(stratum)).collect();
        let total = parts.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for (node, share) in level.nodes.iter().zip(shares.iter_mut()) {
            let index = stratum_of(node);
            *share = *share / strata[index].merit * (parts[index] / total);
        }
        Ok(shares)
    }

    /// How much a stratum counts. No position wins more than always, so one that weighs much less
    /// than the wins that were found cannot add to them.
    fn part_of(&self, stratum: &Stratum) -> f64 {
        let light = (LIGHT_STRATUM * self.win_rate).max(f64::MIN_POSITIVE);
        libm::pow(stratum.merit, STRATUM_POWER) * (stratum.weight / (stratum.weight + light))
    }

    fn tracked_share(&self, node: &Node) -> f64 {
        let wins = node.weight * self.tracks.worth(node.position);
        wins / self.win_rate.max(wins).max(f64::MIN_POSITIVE)
    }
}

/// Strata are numbered from the heaviest.
fn stratum_of(node: &Node) -> usize {
    let exponent = libm::ilogb(node.weight.clamp(f64::MIN_POSITIVE, 1.0));
    exponent.unsigned_abs() as usize / STRATUM_DOUBLINGS
}
