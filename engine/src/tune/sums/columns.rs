//! Scoring sums exactly on a [`Graph`], 16 at once.
//!
//! Every ingredient is measured once for every move. A sum is then a *lane* of each vector, and one pass
//! over the graph multiplies, compares and adds for all lanes without a branch.

use super::ingredients::{Ingredients, Sum};
use crate::error::Result;
use crate::limits::{Charged, Limits};
use crate::tune::Figures;
use crate::tune::course::Course;
use crate::tune::graph::{Graph, figures_of};

/// The sums that are scored at once.
pub const LANES: usize = 16;

/// A value for each sum.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Lanes<T>([T; LANES]);

/// An ingredient, and its weight in each sum.
struct Weighted {
    ingredient: usize,
    weights: Lanes<i32>,
}

pub struct Columns {
    pub graph: Graph,
    /// For each move of the graph, the points of each ingredient.
    points: Charged<Vec<i32>>,
    ingredients: usize,
}

impl Columns {
    /// For the `course` with this `index`. If it `recalls`, its sums may use the last move.
    pub fn new(
        course: &Course<'_>,
        index: usize,
        ingredients: &Ingredients,
        recalls: bool,
        limits: &Limits,
    ) -> Result<Self> {
        let graph = Graph::new(course, &course.group(), recalls, limits)?;
        let board = course.problem.board();
        let count = ingredients.len();
        let mut points = Charged::<Vec<i32>>::default();
        points.make_room(graph.children.len() * count, limits)?;
        points.resize(graph.children.len() * count, 0);
        for node in graph.nodes.iter() {
            limits.progress.check_running()?;
            for (column, ingredient) in ingredients.iter().enumerate() {
                let by_move = ingredient.points(index, board, node.state);
                for (place, own) in node.moves.clone().zip(by_move) {
                    points[place * count + column] = own;
                }
            }
        }
        Ok(Self {
            graph,
            points,
            ingredients: count,
        })
    }

    /// Sets the figures of the starts of its `course` for each of at most [`LANES`] `sums`. `worths` is
    /// room to work in.
    pub fn score(
        &self,
        course: &Course<'_>,
        sums: &[&Sum],
        worths: &mut Vec<Lanes<f64>>,
        figures: &mut [Vec<Figures>],
    ) {
        let used = used_by(sums);
        worths.clear();
        worths.reserve(self.graph.first_slot + self.graph.nodes.len());
        worths.extend((0..self.graph.first_slot).map(|slot| Lanes([slot as f64; LANES])));
        course.contest.cpu.run(
            #[inline(always)]
            || self.add_worths(&used, worths),
        );
        let objective = course.contest.settings.objective;
        for (&start, &root) in course.starts.iter().zip(&self.graph.roots) {
            for (own, &worth) in figures.iter_mut().zip(&worths[root].0) {
                own[start] = figures_of(objective, worth);
            }
        }
    }

    /// Adds the worth of each node.
    #[inline(always)]
    fn add_worths(&self, used: &[Weighted], worths: &mut Vec<Lanes<f64>>) {
        let most_moves = self.graph.nodes.iter().map(|node| node.moves.len()).max();
        let mut scores = vec![Lanes([0; LANES]); most_moves.unwrap_or(0)];
        for node in self.graph.nodes.iter() {
            let mut best = [i32::MIN; LANES];
            for (score, place) in scores.iter_mut().zip(node.moves.clone()) {
                let own = self.score_of(place, used);
                for lane in 0..LANES {
                    best[lane] = best[lane].max(own[lane]);
                }
                *score = Lanes(own);
            }
            let mut total = [0.0; LANES];
            let mut chosen_total = [0.0; LANES];
            let mut chosen = [0i32; LANES];
            for (score, &child) in scores.iter().zip(&self.graph.children[node.moves.clone()]) {
                let worth = worths[child as usize].0;
                for lane in 0..LANES {
                    let is_chosen = i32::from(score.0[lane] == best[lane]);
                    total[lane] += worth[lane];
                    chosen_total[lane] += f64::from(is_chosen) * worth[lane];
                    chosen[lane] = chosen[lane].wrapping_add(is_chosen);
                }
            }
            let by_slip = node.noise / node.moves.len() as f64;
            let mut worth = [0.0; LANES];
            for lane in 0..LANES {
                let intended = chosen_total[lane] / f64::from(chosen[lane]);
                worth[lane] = (1.0 - node.noise) * intended + by_slip * total[lane];
            }
            worths.push(Lanes(worth));
        }
    }

    /// What each sum gives the move at this `place`.
    #[inline(always)]
    fn score_of(&self, place: usize, used: &[Weighted]) -> [i32; LANES] {
        let points = &self.points[place * self.ingredients..][..self.ingredients];
        let mut scores = [0i32; LANES];
        for own in used {
            let points = points[own.ingredient];
            for (score, weight) in scores.iter_mut().zip(own.weights.0) {
                *score = score.wrapping_add(weight.wrapping_mul(points));
            }
        }
        scores
    }
}

/// The ingredients that any of `sums` has.
fn used_by(sums: &[&Sum]) -> Vec<Weighted> {
    let mut used: Vec<Weighted> = Vec::new();
    for (lane, sum) in sums.iter().enumerate() {
        for term in sum.iter() {
            let ingredient = usize::from(term.ingredient);
            let known = used.iter().position(|own| own.ingredient == ingredient);
            let place = known.unwrap_or(used.len());
            if known.is_none() {
                used.push(Weighted {
                    ingredient,
                    weights: Lanes::default(),
                });
            }
            used[place].weights.0[lane] = term.weight.into();
        }
    }
    used
}
