//! The moves of a formula out of a page, where each has one of only two chances.
//!
//! A position sends one *share* along each of its best moves, and another, which noise makes, along the
//! rest. So its moves need not be listed one by one. [`Columns`] find them as in random play, 64 positions
//! at a time, and one more column for each line tells the best.

use std::ops::Range;

use smallvec::SmallVec;

use super::columns::{Allowing, Columns, Test, WORD, WORDS_AHEAD};
use super::layout::{InnerPegs, Layout};
use super::onward::Onward;
use super::route::{PageRoutes, RouteKind};
use super::sums::Sums;
use super::visits::Visits;
use super::walk::Walk;
use crate::cpu::prefetch;
use crate::error::Result;
use crate::formula::rows::GAMES;
use crate::game::bits;
use crate::limits::Reserved;
use crate::policy::FirstFlows;

pub struct Shares {
    /// Each position once.
    parents: Vec<InnerPegs>,
    /// Beside each: the share of any move, and that of a best one.
    shares: Vec<[f64; 2]>,
    /// One route's after another's.
    words: Vec<Word>,
    _memory: Reserved,
}

/// Which of 64 positions in a row play one jump. It is packed, since a wide level has millions.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Word {
    first: u32,
    played: u64,
    best: u64,
}

/// [`Shares`] in the making. Its buffers are used again for one page after another.
#[derive(Default)]
pub struct DraftShares {
    shares: Vec<[f64; 2]>,
    /// One line's column after another's, each of `height` words.
    best: Vec<u64>,
    height: usize,
    words: Vec<Word>,
    forgotten: Vec<Word>,
}

impl DraftShares {
    /// For a page of so many `positions`.
    pub fn begin(&mut self, layout: &Layout, positions: usize) {
        self.height = positions.next_multiple_of(GAMES) / WORD;
        self.best
            .resize(self.height * layout.board.lines().count(), 0);
        self.shares = Vec::with_capacity(positions);
        self.words.clear();
    }

    /// Adds the next row, which has so many `positions`.
    pub fn add_row(&mut self, flows: &FirstFlows, positions: usize) {
        let first = self.shares.len() / WORD;
        for (column, players) in self.best.chunks_mut(self.height).zip(&flows.best) {
            column[first..][..GAMES / WORD].copy_from_slice(&players.words());
        }
        let shares = flows
            .to_any
            .0
            .iter()
            .zip(&flows.more_to_best.0[..positions]);
        self.shares
            .extend(shares.map(|(&any, more)| [any, any + more]));
    }

    /// Adds a route for each group of `visits` and each jump that it plays. If only `onward` moves
    /// will be recalled, the others have a second. Without noise, only the best moves are played.
    pub fn finish(
        &mut self,
        walk: &Walk<'_, f64>,
        visits: &Visits,
        has_noise: bool,
        onward: Option<&Onward>,
        routes: &mut PageRoutes,
    ) -> Result<Shares> {
        let layout = &walk.layout;
        let columns = Columns::new(&visits.inners, walk.cpu, walk.limits)?;
        let mut start = 0;
        for group in &visits.groups {
            routes.begin_block(layout, group.outer);
            for (index, jump) in layout.jumps.iter().enumerate() {
                if !jump.suits_outer(group.outer) {
                    continue;
                }
                let sequels = onward.map(|own| {
                    let all = own.sequels(layout, index, group.outer).into_iter();
                    SmallVec::<[_; 6]>::from_iter(all.map(|own| columns.test(own.holes, own.pegs)))
                });
                let first = self.words.len();
                let legal = columns.allowing(jump, start..group.end);
                self.add_words(index / 2, legal, has_noise, sequels.as_deref());
                let recalled = self.words.len();
                self.words.append(&mut self.forgotten);
                let spans = [first..recalled, recalled..self.words.len()];
                routes.add_by_recall(layout, index, spans, RouteKind::OfWords);
            }
            start = group.end;
        }
        let (parents, shares) = (&visits.inners[..], std::mem::take(&mut self.shares));
        let bytes = size_of_val(parents) + size_of_val(&shares[..]) + size_of_val(&self.words[..]);
        Ok(Shares {
            _memory: walk.limits.reserve(bytes)?,
            parents: parents.to_vec(),
            shares,
            words: self.words.clone(),
        })
    }

    /// Adds those of one jump along a `line`. With `sequels`, the moves that have none are forgotten.
    fn add_words(
        &mut self,
        line: usize,
        legal: impl Iterator<Item = Allowing>,
        has_noise: bool,
        sequels: Option<&[Test<'_>]>,
    ) {
        let column = &self.best[line * self.height..][..self.height];
        for Allowing { first, mask } in legal {
            let (row, first) = (first / WORD, first as u32);
            let best = column[row];
            let played = if has_noise { mask } else { mask & best };
            let recalled = sequels.map_or(u64::MAX, |tests| {
                tests.iter().fold(0, |any, own| any | own.word(row))
            });
            for (words, kept) in [
                (&mut self.words, recalled),
                (&mut self.forgotten, !recalled),
            ] {
                let played = played & kept;
                // No branch depends on the pegs, since the processor could not predict it.
                words.push(Word {
                    first,
                    played,
                    best,
                });
                words.truncate(words.len() - usize::from(played == 0));
            }
        }
    }
}

impl Shares {
    /// Begins to fetch its words from the `first` on.
    pub fn prefetch(&self, first: usize) {
        prefetch(&self.words, first, 4 * WORDS_AHEAD);
    }

    #[inline(always)]
    fn prefetch_parents(&self, word: &Word) {
        prefetch(&self.parents, word.first as usize, WORD);
        prefetch(&self.shares, word.first as usize, WORD);
    }

    /// Adds the `child` of each parent in a `span` of its words.
    #[inline(always)]
    pub fn add_children(
        &self,
        span: Range<usize>,
        child: impl Fn(InnerPegs) -> InnerPegs,
        sums: &mut Sums<f64>,
    ) {
        let words = &self.words[span];
        words
            .iter()
            .take(WORDS_AHEAD)
            .for_each(|own| self.prefetch_parents(own));
        for (
            place,
            &Word {
                first,
                played,
                best,
            },
        ) in words.iter().enumerate()
        {
            prefetch(words, place + 4 * WORDS_AHEAD, 1);
            if let Some(later) = words.get(place + WORDS_AHEAD) {
                self.prefetch_parents(later);
            }
            // With one length for both, one bounds check serves both.
            let parents = &self.parents[first as usize..];
            let shares = &self.shares[first as usize..self.parents.len()];
            let share = |at: usize| shares[at][(best >> at & 1) as usize];
            sums.add_all(bits(played).map(|at| (child(parents[at]), share(at))));
        }
    }
}
