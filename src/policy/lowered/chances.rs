//! The chance of each move of one position after another, under a lowered policy.

use super::counts::{Company, change_of_pairs};
use super::{Count, Lowered, Ranking};
use crate::game::{Board, Position, bits};

/// A softmax with more points than this has its weights worked out, and not looked up.
const MOST_TABLED_POINTS: i32 = 1 << 12;
const LINES_PER_WORD: usize = u64::BITS as usize;

pub struct Chances<'a> {
    board: &'a Board,
    lowered: &'a Lowered,
    /// By `Count`.
    uses: [bool; 3],
    /// The weight of a move that is so many points behind the best.
    weights: Vec<f64>,
    moves: Vec<Candidate>,
}

#[derive(Clone, Copy)]
struct Candidate {
    /// The index of its jump.
    jump: usize,
    /// By `Count`.
    changes: [i32; 3],
    /// By the latest ranking; 0 once an earlier one has dropped it.
    points: i32,
    weight: f64,
}

impl<'a> Chances<'a> {
    /// `None` for a lookahead, and for a softmax whose weights were rounded.
    pub fn new(board: &'a Board, lowered: &'a Lowered) -> Option<Self> {
        let mut weights = Vec::new();
        if let (Some(decay), [ranking]) = (lowered.decay, &lowered.rankings[..]) {
            if ranking.slack > 0 {
                return None;
            }
            let gaps = 0..ranking.highest.min(MOST_TABLED_POINTS);
            weights.extend(gaps.map(|gap| weight_at(gap, decay)));
        }
        if lowered.depth > 1 {
            return None;
        }
        Some(Self {
            board,
            lowered,
            uses: Count::ALL.map(|count| lowered.uses(count)),
            weights,
            moves: Vec::new(),
        })
    }

    /// Tells `on_move` the index and the chance of each jump that may be played in `position`, and
    /// returns whether there is any. The board's lines must fit `W` words.
    #[inline(always)]
    pub fn each<const W: usize>(
        &mut self,
        position: Position,
        mut on_move: impl FnMut(usize, f64),
    ) -> bool {
        self.list_moves::<W>(position);
        if self.moves.is_empty() {
            return false;
        }
        let mut best = 1;
        let mut enough = 1;
        for ranking in &self.lowered.rankings {
            best = self.rank(ranking, enough);
            enough = (best - ranking.slack).max(1);
        }
        let total = self.weigh(best, enough);
        let noise = self.lowered.noise;
        let by_chance = noise / self.moves.len() as f64;
        let by_weight = (1.0 - noise) / total;
        for candidate in &self.moves {
            let chance = by_chance + by_weight * candidate.weight;
            if chance > 0.0 {
                on_move(candidate.jump, chance);
            }
        }
        true
    }

    #[inline(always)]
    fn list_moves<const W: usize>(&mut self, position: Position) {
        let lines = self.board.lines();
        let contacts = lines.contacts::<W>(position);
        let [_, uses_isolated, uses_pairs] = self.uses;
        let mut company = Company::UNKNOWN;
        if uses_isolated {
            company = Company::of(self.board, position);
        }
        let mut moves_now = 0;
        for contact in contacts {
            moves_now += contact.legal().count_ones() as i32;
        }
        self.moves.clear();
        for word in 0..W {
            for bit in bits(contacts[word].legal()) {
                let line = LINES_PER_WORD * word + bit;
                let index = lines.jump_along(line, position);
                let mut moves = -moves_now;
                for (&contact, &effect) in contacts.iter().zip(&lines.effects[line]) {
                    moves += (contact ^ effect).legal().count_ones() as i32;
                }
                let mut isolated = 0;
                if uses_isolated {
                    let surroundings = &self.lowered.surroundings[index];
                    isolated = company.change_of_isolated(lines.jumps[index], surroundings);
                }
                let mut pairs = 0;
                if uses_pairs {
                    pairs = change_of_pairs(self.board, position, lines.jumps[index]);
                }
                self.moves.push(Candidate {
                    jump: index,
                    changes: [moves, isolated, pairs],
                    points: 1,
                    weight: 0.0,
                });
            }
        }
    }

    /// Gives new points to the moves that had `enough`, and returns the highest.
    #[inline(always)]
    fn rank(&mut self, ranking: &Ranking, enough: i32) -> i32 {
        let mut best = 0;
        for candidate in &mut self.moves {
            let mut points = ranking.constants[candidate.jump];
            for (weight, change) in ranking.weights.iter().zip(candidate.changes) {
                points += weight * change;
            }
            candidate.points = points * i32::from(candidate.points >= enough);
            best = best.max(candidate.points);
        }
        best
    }

    /// Turns points into weights, and returns their sum.
    #[inline(always)]
    fn weigh(&mut self, best: i32, enough: i32) -> f64 {
        let mut total = 0.0;
        for candidate in &mut self.moves {
            let gap = best - candidate.points;
            candidate.weight = match (self.lowered.decay, self.weights.get(gap as usize)) {
                (None, _) => f64::from(candidate.points >= enough),
                (Some(_), Some(&weight)) => weight,
                (Some(decay), None) => weight_at(gap, decay),
            };
            total += candidate.weight;
        }
        total
    }
}

fn weight_at(gap: i32, decay: f64) -> f64 {
    libm::exp(-decay * f64::from(gap))
}
