//! Gathering a level for a policy that looks at the last move.
//!
//! Such a level has several blocks with the same outer pegs: one for each last move that the policy
//! can tell apart. All the moves of a route are the same jump, so a route still leads into one block.
//!
//! Suppose that three routes lead to the same outer pegs, and that the policy asks only for
//! `same_peg`. Only the landing matters then, so the first two routes share a block:
//!
//! ```text
//!   route    children         block          positions
//!   3->5     A 0.1, B 0.2     landed in 5    A 0.4
//!   7->5     A 0.3            landed in 6    A 0.1
//!   4->6     A 0.1, B 0.3     no last move   B 0.5
//! ```
//!
//! In B neither the peg in 5 nor that in 6 can jump again, so the policy cannot tell how B was reached.
//! Such moves are [set apart](super::onward) on routes of their own, which share one block.

use super::chosen::Chosen;
use super::gather::DraftPage;
use super::layout::{InnerMap, Layout};
use super::route::Route;
use super::sums::Sums;
use crate::game::{IDENTITY, Jump, Position};
use crate::policy::Recall;

/// Builds the blocks that have some outer pegs.
pub struct Arrivals<'a> {
    pub layout: &'a Layout,
    /// What the policy of the next move needs to know.
    pub recall: Recall,
    /// By page, the moves that the routes name.
    pub chosen: &'a [Chosen],
}

/// A route, with the block that it leads into.
struct Arrival<'a> {
    route: &'a Route,
    last_move: Option<Jump>,
    /// A symmetry to apply after the route's own. It keeps the outer pegs, and makes the last move
    /// the least of its images.
    symmetry: usize,
}

impl Arrivals<'_> {
    /// Adds to `draft` the blocks that `routes` lead into, which all have these `outer` pegs.
    pub fn add_blocks(
        &self,
        outer: Position,
        routes: &[Route],
        sums: &mut Sums<f64>,
        draft: &mut DraftPage<f64>,
    ) {
        let symmetries = self.layout.symmetries_keeping(outer);
        let arrival = |route| self.arrival(route, &symmetries);
        let mut arrivals: Vec<Arrival<'_>> = routes.iter().map(arrival).collect();
        arrivals.sort_by_key(|arrival| (arrival.last_move.is_none(), arrival.last_move));
        let mut later = arrivals.iter().skip(1).map(|own| own.route);
        for into_block in arrivals.chunk_by(|a, b| a.last_move == b.last_move) {
            for arrival in into_block {
                if let Some(next) = later.next() {
                    self.chosen[next.page()].prefetch(next);
                }
                let (route, then) = (arrival.route, self.layout.inner_map(arrival.symmetry));
                self.chosen[route.page()].add_children(self.layout, route, then, sums);
            }
            let last_move = into_block[0].last_move;
            draft.append(&self.maps_keeping(last_move, &symmetries), sums);
            draft.end_block(outer, last_move);
        }
    }

    /// `symmetries` are those, but for the identity, that keep the route's target.
    fn arrival<'r>(&self, route: &'r Route, symmetries: &[usize]) -> Arrival<'r> {
        let jump = route.last_move(self.layout);
        let image = |symmetry| {
            let image = jump.map(|jump| self.layout.symmetry(symmetry).of_jump(jump));
            (image.and_then(|jump| self.recall.stand_in(jump)), symmetry)
        };
        let images = symmetries.iter().copied().map(image);
        let (last_move, symmetry) = images.fold(image(IDENTITY), Ord::min);
        Arrival {
            route,
            last_move,
            symmetry,
        }
    }

    /// What those of `symmetries` that keep `last_move` do to inner pegs.
    fn maps_keeping(&self, last_move: Option<Jump>, symmetries: &[usize]) -> Vec<&InnerMap> {
        let mut maps = Vec::new();
        for &symmetry in symmetries {
            if last_move.is_none_or(|jump| self.layout.symmetry(symmetry).of_jump(jump) == jump) {
                maps.extend(self.layout.inner_map(symmetry));
            }
        }
        maps
    }
}
