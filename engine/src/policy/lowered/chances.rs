//! The chance of each move of one position after another, under a lowered policy.

use super::counts::{Company, change_of_pairs};
use super::{Count, Lowered, Ranking, Surroundings};
use crate::game::{Board, Contact, LINES_PER_WORD, Position, WORDS, bits};
use crate::policy::Dice;

/// A softmax with more points than this has its weights worked out, and not looked up.
const MOST_TABLED_POINTS: i32 = 1 << 12;
/// Far more than rounding can set these chances apart from those of plain play.
const ROUNDING: f64 = 1e-8;
/// A smaller chance might be 0 in plain play.
const LEAST_SURE_CHANCE: f64 = 1e-290;

pub struct Chances<'a> {
    board: &'a Board,
    lowered: &'a Lowered,
    uses_isolated: bool,
    /// The weight of a move that is so many points behind the best.
    weights: Vec<f64>,
    /// Room for the moves of any position.
    candidates: Vec<Candidate>,
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    /// The index of its jump.
    jump: u16,
    /// By the latest ranking; 0 once an earlier one has dropped it.
    points: i32,
    weight: f64,
}

/// What the points of all the moves of one position are found from.
struct View<'a, const W: usize> {
    board: &'a Board,
    surroundings: &'a [Surroundings],
    position: Position,
    contacts: [Contact; W],
    moves: usize,
    company: Company,
}

impl<'a> Chances<'a> {
    /// `None` for a lookahead.
    pub fn new(board: &'a Board, lowered: &'a Lowered) -> Option<Self> {
        let mut weights = Vec::new();
        if let (Some(decay), [ranking]) = (lowered.decay, &lowered.rankings[..]) {
            let gaps = 0..ranking.highest.min(MOST_TABLED_POINTS);
            weights.extend(gaps.map(|gap| weight_at(gap, decay)));
        }
        if lowered.depth > 1 {
            return None;
        }
        Some(Self {
            board,
            lowered,
            uses_isolated: lowered.uses(Count::Isolated),
            weights,
            candidates: vec![Candidate::default(); board.lines().count()],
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
        let view = self.view::<W>(position);
        if view.moves == 0 {
            return false;
        }
        let candidates = &mut self.candidates[..view.moves];
        let mut rankings = self.lowered.rankings.iter();
        let first = rankings.next();
        let mut best = view.list(first, candidates);
        let mut enough = best - first.map_or(0, |ranking| ranking.slack);
        for ranking in rankings {
            best = view.rank_again(ranking, enough, candidates);
            enough = (best - ranking.slack).max(1);
        }

        let mut total = 0.0;
        for candidate in candidates.iter_mut() {
            let gap = best - candidate.points;
            candidate.weight = match (self.weights.get(gap as usize), self.lowered.decay) {
                (Some(&weight), _) => weight,
                (None, Some(decay)) => weight_at(gap, decay),
                (None, None) => f64::from(candidate.points >= enough),
            };
            total += candidate.weight;
        }
        let noise = self.lowered.noise;
        let by_chance = noise / view.moves as f64;
        let by_weight = (1.0 - noise) / total;
        for candidate in candidates {
            let chance = by_chance + by_weight * candidate.weight;
            if chance > 0.0 {
                on_move(candidate.jump.into(), chance);
            }
        }
        true
    }

    /// The index of the jump that [`Dice::pick`] would draw from the policy's own weights. `None`,
    /// with the `dice` untouched, if those weights may be all equal or the draw is too close to call.
    #[inline(always)]
    pub fn pick(&mut self, position: Position, dice: &mut Dice) -> Option<usize> {
        let margin = ROUNDING + 4.0 * self.lowered.drift();
        let mut rolled = dice.clone();
        let fraction = rolled.fraction();
        let mut end = 0.0_f64;
        let mut picked = None;
        let mut is_close = fraction < margin;
        let mut lowest = 1.0_f64;
        let mut highest = 0.0_f64;
        let on_move = |jump, chance: f64| {
            end += chance;
            is_close |= (end - fraction).abs() < margin;
            if end > fraction {
                picked.get_or_insert(jump);
            }
            if chance > LEAST_SURE_CHANCE {
                lowest = lowest.min(chance);
                highest = highest.max(chance);
            }
        };
        if self.board.lines().count() <= LINES_PER_WORD {
            self.each::<1>(position, on_move);
        } else {
            self.each::<WORDS>(position, on_move);
        }
        if is_close || lowest > highest * (1.0 - margin) {
            return None;
        }
        *dice = rolled;
        picked
    }

    #[inline(always)]
    fn view<const W: usize>(&self, position: Position) -> View<'a, W> {
        let contacts = self.board.lines().contacts::<W>(position);
        let mut company = Company::UNKNOWN;
        if self.uses_isolated {
            company = Company::of(self.board, position);
        }
        let mut moves = 0;
        for contact in &contacts[..self.board.lines().words::<W>()] {
            moves += contact.legal().count_ones() as usize;
        }
        View {
            board: self.board,
            surroundings: &self.lowered.surroundings,
            position,
            contacts,
            moves,
            company,
        }
    }
}

impl<const W: usize> View<'_, W> {
    /// Fills `candidates` with the legal moves and their points, and returns the highest.
    #[inline(always)]
    fn list(&self, ranking: Option<&Ranking>, candidates: &mut [Candidate]) -> i32 {
        let lines = self.board.lines();
        let mut candidates = candidates.iter_mut();
        let mut best = 0;
        for (word, contact) in self.contacts[..lines.words::<W>()].iter().enumerate() {
            for (bit, candidate) in bits(contact.legal()).zip(&mut candidates) {
                let jump = lines.jump_along(LINES_PER_WORD * word + bit, self.position);
                candidate.jump = jump as u16;
                candidate.points = match ranking {
                    Some(ranking) => self.points(ranking, jump),
                    None => 1,
                };
                best = best.max(candidate.points);
            }
        }
        best
    }

    /// Gives new points to the candidates that had `enough`, and returns the highest.
    #[inline(always)]
    fn rank_again(&self, ranking: &Ranking, enough: i32, candidates: &mut [Candidate]) -> i32 {
        let mut best = 0;
        for candidate in candidates {
            let is_kept = candidate.points >= enough;
            candidate.points = self.points(ranking, candidate.jump.into()) * i32::from(is_kept);
            best = best.max(candidate.points);
        }
        best
    }

    /// The points of the jump with this `index`.
    #[inline(always)]
    fn points(&self, ranking: &Ranking, index: usize) -> i32 {
        let lines = self.board.lines();
        let [per_move, per_isolated, per_pair] = ranking.weights;
        let replies = lines.count_replies(&self.contacts, index / 2) as i32;
        let mut points = ranking.constants[index] + per_move * (replies - self.moves as i32);
        if per_isolated != 0 {
            let around = &self.surroundings[index];
            points += per_isolated * self.company.change_of_isolated(lines.jumps[index], around);
        }
        if per_pair != 0 {
            points += per_pair * change_of_pairs(self.board, self.position, lines.jumps[index]);
        }
        points
    }
}

fn weight_at(gap: i32, decay: f64) -> f64 {
    libm::exp(-decay * f64::from(gap))
}
