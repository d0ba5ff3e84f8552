//! Monte Carlo tree search, with the UCT rule.
//!
//! Each rollout goes down the tree by the most promising children, plays on at random from the
//! leaf, and adds the outcome to every node on its way. A win is the outcome 0 and any other is the
//! pegs left, so a lower mean is better.

use std::ops::Range;

use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Contact, LINES_PER_WORD, Lines, Position, Problem, Symmetry, WORDS, bits};
use crate::limits::{Charged, Limits};
use crate::policy::{Dice, Player, Policy, Turn, weigh_highest};

/// UCT's exploration constant: how much a seldom tried move is favoured, in pegs.
const EXPLORATION: f64 = 1.5;
/// The place of the root among a tree's nodes.
const ROOT: usize = 0;
/// A tree begins with room for so many nodes, so that a small one never has to grow.
const FIRST_NODES: usize = 512;

/// Grows a new tree with so many rollouts for each move, and plays its most visited move.
#[derive(Clone, Copy)]
pub struct Mcts {
    pub rollouts: usize,
}

impl Policy for Mcts {
    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Box::new(*self))
    }

    /// Dice make every choice that the order of the moves could sway.
    fn has_symmetry(&self, _: &Symmetry) -> bool {
        true
    }
}

impl Player for Mcts {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
        if turn.moves.len() == 1 {
            return Ok(0);
        }
        let cpu = Cpu::chosen()?;
        let lines = turn.problem.board().lines();
        let mut tree = Tree::new(turn)?;
        for _ in 0..self.rollouts {
            turn.check_running()?;
            let leaf = tree.descend(dice)?;
            let end = cpu.run(
                #[inline(always)]
                || match lines.count() {
                    ..=LINES_PER_WORD => play_at_random::<1>(lines, leaf, dice),
                    _ => play_at_random::<WORDS>(lines, leaf, dice),
                },
            );
            tree.back_up(turn.problem.outcome(end));
        }
        // More than any mean outcome. Seeded games depend on its rounding.
        let visit_worth = turn.position.pegs().next_multiple_of(64) as f64;
        Ok(tree.best_child(ROOT, |child| child.final_score(visit_worth), dice))
    }
}

struct Node {
    position: Position,
    /// Their places in the tree, in the order of the legal moves. Empty until it is expanded.
    children: Range<u32>,
    visits: f64,
    /// Over all of its visits.
    outcome_sum: f64,
}

impl Node {
    fn new(position: Position) -> Self {
        Self {
            position,
            children: 0..0,
            visits: 0.0,
            outcome_sum: 0.0,
        }
    }

    /// How much the node deserves the next rollout. Every child is tried once before any twice.
    fn upper_confidence_bound(&self, log_parent_visits: f64) -> f64 {
        if self.visits == 0.0 {
            return f64::INFINITY;
        }
        EXPLORATION * (log_parent_visits / self.visits).sqrt() - self.outcome_sum / self.visits
    }

    /// How much its move deserves to be played: by visits, and then by the better mean.
    fn final_score(&self, visit_worth: f64) -> f64 {
        visit_worth * self.visits - self.outcome_sum / self.visits.max(1.0)
    }
}

struct Tree<'a> {
    problem: &'a Problem,
    limits: &'a Limits,
    nodes: Charged<Vec<Node>>,
    /// The nodes that the current rollout has passed.
    path: Vec<usize>,
    /// A buffer for breaking ties.
    weights: Vec<f64>,
}

impl<'a> Tree<'a> {
    fn new(turn: &Turn<'a>) -> Result<Self> {
        let mut nodes = Charged::<Vec<Node>>::default();
        nodes.make_room(FIRST_NODES, turn.limits)?;
        nodes.push(Node::new(turn.position));
        Ok(Self {
            problem: turn.problem,
            limits: turn.limits,
            nodes,
            path: Vec::new(),
            weights: Vec::new(),
        })
    }

    /// Goes down from the root to a node that is new or has no move, and returns its position.
    fn descend(&mut self, dice: &mut Dice) -> Result<Position> {
        let mut place = ROOT;
        loop {
            self.path.push(place);
            let node = &self.nodes[place];
            if node.children.is_empty() && (place == ROOT || node.visits > 0.0) {
                self.expand(place)?;
            }
            let node = &self.nodes[place];
            if node.children.is_empty() {
                return Ok(node.position);
            }
            let first_child = node.children.start as usize;
            let log_visits = libm::log(node.visits + 1.0);
            let bound = |child: &Node| child.upper_confidence_bound(log_visits);
            place = first_child + self.best_child(place, bound, dice);
        }
    }

    fn expand(&mut self, place: usize) -> Result<()> {
        let position = self.nodes[place].position;
        let first_child = self.nodes.len();
        let lines = self.problem.board().lines();
        self.nodes.make_room(lines.count(), self.limits)?;
        for index in lines.legal(position) {
            let child = lines.after_jump(index, position);
            self.nodes.push(Node::new(child));
        }
        self.nodes[place].children = first_child as u32..self.nodes.len() as u32;
        Ok(())
    }

    /// The index, among its moves, of the child of `parent` that scores highest. Dice break ties.
    fn best_child(
        &mut self,
        parent: usize,
        score: impl Fn(&Node) -> f64,
        dice: &mut Dice,
    ) -> usize {
        let Range { start, end } = self.nodes[parent].children;
        let children = &self.nodes[start as usize..end as usize];
        self.weights.resize(children.len(), 0.0);
        weigh_highest(children.iter().map(score), &mut self.weights);
        dice.pick(&self.weights)
    }

    /// Adds the outcome of the current rollout to every node that it passed.
    fn back_up(&mut self, outcome: usize) {
        for place in self.path.drain(..) {
            self.nodes[place].visits += 1.0;
            self.nodes[place].outcome_sum += outcome as f64;
        }
    }
}

/// The end of one random game from `position`. The `lines` must fit `W` words.
#[inline(always)]
fn play_at_random<const W: usize>(
    lines: &Lines,
    mut position: Position,
    dice: &mut Dice,
) -> Position {
    let mut contacts = lines.contacts::<W>(position);
    let contacts = &mut contacts[..lines.words::<W>()];
    loop {
        let mut count = 0;
        for contact in contacts.iter() {
            count += contact.legal().count_ones() as usize;
        }
        // The dice are thrown even when no move is left. Seeded games depend on that.
        let Some(line) = nth_legal_line(contacts, dice.below(count)) else {
            return position;
        };
        position = lines.after(line, position);
        for (contact, &effect) in contacts.iter_mut().zip(lines.effect::<W>(line)) {
            *contact = *contact ^ effect;
        }
    }
}

#[inline(always)]
fn nth_legal_line(contacts: &[Contact], mut place: usize) -> Option<usize> {
    for (word, contact) in contacts.iter().enumerate() {
        let count = contact.legal().count_ones() as usize;
        if place < count {
            return Some(LINES_PER_WORD * word + bits(contact.legal()).nth(place)?);
        }
        place -= count;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ErrorKind, odds, parse_policy, play, play_within};

    #[test]
    fn it_is_charged_for_the_tree_that_it_grows() {
        let limits = Limits::default().with_memory(100_000);
        let one_game = |board| {
            let problem = Problem::parse(board, "1", "any").unwrap();
            play_within(&problem, &Mcts { rollouts: 10_000 }, 1, 0, &limits)
        };
        // The whole game tree of this board is small, however many rollouts there are.
        assert!(one_game("triangle4").is_ok());
        let error = one_game("english").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    }

    #[test]
    fn it_beats_random_play_and_gains_from_more_rollouts() {
        const GAMES: u64 = 400;
        let problem = Problem::parse("triangle", "1", "any").unwrap();
        let wins = |rollouts| play(&problem, &Mcts { rollouts }, GAMES, 0).unwrap().wins() as f64;
        let random = parse_policy("random", &problem).unwrap();
        let random_chance = odds(&problem, &*random, &Limits::default()).unwrap().win();

        let by_random = GAMES as f64 * random_chance;
        let by_few = wins(20);
        let by_many = wins(200);
        // The variance of a count of wins is below its mean, so these are five standard errors.
        assert!(by_few > by_random + 5.0 * by_random.sqrt(), "{by_few}");
        assert!(
            by_many > by_few + 5.0 * (by_few + by_many).sqrt(),
            "{by_many} against {by_few}"
        );
    }
}
