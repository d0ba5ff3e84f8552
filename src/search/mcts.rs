//! Monte Carlo tree search.

use std::ops::Range;

use crate::error::Result;
use crate::game::{Position, Problem};
use crate::limits::Limits;
use crate::policy::{Dice, Player, Policy, Turn, weigh_highest};

/// The weight of doubt against results, in pegs.
const EXPLORATION: f64 = 1.5;

/// Grows a UCT tree with so many random rollouts for each move, and plays its best-tried move.
#[derive(Clone, Copy)]
pub struct Mcts {
    pub rollouts: usize,
}

struct Node {
    position: Position,
    /// Empty until the second visit.
    children: Range<usize>,
    visits: f64,
    /// The sum of its rollouts' outcomes, of which lower is better.
    outcomes: f64,
}

impl Node {
    fn new(position: Position) -> Self {
        Self {
            position,
            children: 0..0,
            visits: 0.0,
            outcomes: 0.0,
        }
    }
}

impl Policy for Mcts {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        // A rollout adds a node for each move of one position, which is seldom more than the holes.
        let tree = self.rollouts * problem.board().size() * size_of::<Node>();
        limits
            .reserve(tree * rayon::current_num_threads())
            .map(drop)
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Box::new(*self))
    }
}

impl Player for Mcts {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
        if turn.moves.len() == 1 {
            return Ok(0);
        }
        let (mut tree, mut path, mut weights) =
            (vec![Node::new(turn.position)], Vec::new(), Vec::new());
        let mut pick = |nodes: &[Node], score: &dyn Fn(&Node) -> f64, dice: &mut Dice| {
            weights.resize(nodes.len(), 0.0);
            weigh_highest(nodes.iter().map(score), &mut weights);
            dice.pick(&weights)
        };
        for _ in 0..self.rollouts {
            let mut at = 0;
            loop {
                path.push(at);
                if tree[at].children.is_empty() && (at == 0 || tree[at].visits > 0.0) {
                    let (position, first) = (tree[at].position, tree.len());
                    tree.extend(
                        turn.board()
                            .moves(position)
                            .map(|jump| Node::new(position.after(jump))),
                    );
                    tree[at].children = first..tree.len();
                }
                let children = tree[at].children.clone();
                if children.is_empty() {
                    break;
                }
                let doubt = libm::log(tree[at].visits + 1.0);
                let promise = |node: &Node| match node.visits {
                    0.0 => f64::INFINITY,
                    visits => EXPLORATION * (doubt / visits).sqrt() - node.outcomes / visits,
                };
                at = children.start + pick(&tree[children], &promise, dice);
            }
            let outcome = rollout(turn.problem, tree[at].position, dice) as f64;
            for at in path.drain(..) {
                tree[at].visits += 1.0;
                tree[at].outcomes += outcome;
            }
        }
        // Most visits first, then the better mean: a mean is below 64.
        let merit = |node: &Node| 64.0 * node.visits - node.outcomes / node.visits.max(1.0);
        Ok(pick(&tree[tree[0].children.clone()], &merit, dice))
    }
}

fn rollout(problem: &Problem, mut position: Position, dice: &mut Dice) -> usize {
    let board = problem.board();
    while let Some(jump) = board
        .moves(position)
        .nth(dice.below(board.count_moves(position)))
    {
        position = position.after(jump);
    }
    problem.outcome(position)
}
