//! Keeping the legal lines that leave the most *replies* (legal moves after the jump), or the fewest.
//!
//! A jump can *touch* another line in three ways: it flips the line's bit of `middles`, that of
//! `ends`, or both. Each way makes that line legal (+1), blocks it (−1), or does neither:
//!
//! ```text
//! the line    middle   ends   both
//! o o .         −1      −1     −1
//! o . .         +1       0      0
//! o o o          0      +1      0
//! o . o          0       0     +1
//! ```
//!
//! Those *changes* are found once for each line. A jump's score is then the sum of the changes of the
//! lines that it touches, which on the English board are a dozen or so.

use num_traits::{PrimInt, WrappingAdd};

use super::line_bits::{BYTE, LineSets, Positions};
use crate::formula::rows::{GAMES, Row, mask};

/// The ways to touch a line.
const WAYS: usize = 3;

/// For each line, the changes that a jump along it makes, as indices among those of all lines.
pub struct Touches(Vec<Vec<usize>>);

impl Touches {
    pub fn new(effects: &[LineSets<u8>]) -> Self {
        let mut by_line = Vec::new();
        for (own, effect) in effects.iter().enumerate() {
            let mut touches = Vec::new();
            // Every jump blocks its own line, so that tells no two apart.
            for line in (0..effects.len()).filter(|&line| line != own) {
                let [middle, ends] = effect[line / BYTE].map(|set| set >> (line % BYTE) & 1);
                if let Some(way) = usize::from(middle + 2 * ends).checked_sub(1) {
                    touches.push(WAYS * line + way);
                }
            }
            by_line.push(touches);
        }
        Self(by_line)
    }

    /// Whether every score fits in a byte, and leaves the lowest free for lines that are not legal.
    fn are_few(&self) -> bool {
        self.0.iter().all(|own| own.len() < i8::MAX as usize)
    }
}

/// The room to score a round's lines in.
pub struct Replies<'a> {
    touches: &'a Touches,
    changes: Vec<[Row<i8>; WAYS]>,
    scores: Scores,
}

/// By line.
enum Scores {
    Narrow(Vec<Row<i8>>),
    Wide(Vec<Row<i16>>),
}

impl<'a> Replies<'a> {
    pub fn new(touches: &'a Touches) -> Self {
        let lines = touches.0.len();
        Self {
            touches,
            changes: vec![[Row::splat(0); WAYS]; lines],
            scores: if touches.are_few() {
                Scores::Narrow(Row::table(lines))
            } else {
                Scores::Wide(Row::table(lines))
            },
        }
    }

    /// Narrows the `candidates`, which are still all the legal lines, to the best.
    #[inline(always)]
    pub fn keep_best(
        &mut self,
        positions: &Positions<'_>,
        wants_fewest: bool,
        candidates: &mut [Row<u8>],
    ) {
        self.find_changes(positions);
        let scorer = Scorer {
            touches: self.touches,
            changes: self.changes.as_flattened(),
            wants_fewest,
        };
        match &mut self.scores {
            Scores::Narrow(scores) => scorer.keep_best(scores, candidates),
            Scores::Wide(scores) => scorer.keep_best(scores, candidates),
        }
    }

    #[inline(always)]
    fn find_changes(&mut self, positions: &Positions<'_>) {
        for (lines, [middles, ends]) in self.changes.chunks_mut(BYTE).zip(&positions.sets) {
            for (place, changes) in lines.iter_mut().enumerate() {
                let bit = bit_at(place);
                // A mask is −1, so with its lowest bit set it is −1 for yes and +1 for no.
                let middle = Row::of(|game| mask(middles[game] & bit == bit) as i8);
                let ends = Row::of(|game| mask(ends[game] & bit == bit) as i8);
                changes[0] = Row::of(|game| ends[game] & (middle[game] | 1));
                changes[1] = Row::of(|game| middle[game] & (ends[game] | 1));
                changes[2] = Row::of(|game| middle[game].wrapping_add(ends[game]).wrapping_add(1));
            }
        }
    }
}

/// `1 << place`. If the compiler saw that, it would shift bytes, which x86 vectors do slowly.
#[inline(always)]
fn bit_at(place: usize) -> u8 {
    std::hint::black_box(1 << place)
}

/// What the scores of one move are made from.
struct Scorer<'a> {
    touches: &'a Touches,
    changes: &'a [Row<i8>],
    wants_fewest: bool,
}

impl Scorer<'_> {
    #[inline(always)]
    fn keep_best<S>(&self, scores: &mut [Row<S>], candidates: &mut [Row<u8>])
    where
        S: PrimInt + WrappingAdd + Default + From<i8>,
    {
        // Flipping every bit reverses the order, so that both rules seek the highest.
        let flip: S = (mask(self.wants_fewest) as i8).into();
        let mut best = Row::splat(S::min_value());
        for (byte, legal) in candidates.iter().enumerate() {
            for place in LivePlaces::of(legal) {
                let line = byte * BYTE + place;
                let mut score = Row::splat(S::zero());
                for &touch in &self.touches.0[line] {
                    let change = &self.changes[touch];
                    score.update(|sum, game| sum.wrapping_add(&change[game].into()));
                }
                let bit = bit_at(place);
                score.update(|sum, game| {
                    let is_legal = legal[game] & bit == bit;
                    if is_legal { sum ^ flip } else { S::min_value() }
                });
                best.update(|best, game| best.max(score[game]));
                scores[line] = score;
            }
        }
        for (byte, legal) in candidates.iter_mut().enumerate() {
            let mut kept = Row::splat(0);
            for place in LivePlaces::of(legal) {
                let score = &scores[byte * BYTE + place];
                let bit = bit_at(place);
                kept.update(|kept, game| kept | (mask(score[game] == best[game]) & bit));
            }
            *legal = Row::of(|game| legal[game] & kept[game]);
        }
    }
}

/// The places in a byte of the lines that are legal in any game.
struct LivePlaces(u8);

impl LivePlaces {
    #[inline(always)]
    fn of(legal: &Row<u8>) -> Self {
        let mut union = 0;
        for game in 0..GAMES {
            union |= legal[game];
        }
        Self(union)
    }
}

impl Iterator for LivePlaces {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let place = self.0.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(place as usize)
    }
}
