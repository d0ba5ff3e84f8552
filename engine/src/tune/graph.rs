//! All the positions of a small game in one list, on which a rule is scored exactly, backwards.
//!
//! A position is *worth* the objective's mean over the games from it: the chance of a win, or the pegs
//! left. Each worth has a *slot*. The first slots hold the whole numbers, and stand for every position
//! that is worth the same whatever is played, as a lost one is. The nodes follow, each after its
//! children. With 10 % slips, and a rule that chooses the first move:
//!
//! | slot | children | worth |
//! | --- | --- | --- |
//! | 0 and 1 | | 0 and 1 |
//! | a | 1, 0 | 0.9 × 1 + 0.1 × 0.5 = 0.95 |
//! | b | a, 0, 0 | 0.9 × 0.95 + 0.1 × 0.95 / 3 |

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::course::{Course, Rubrics};
use super::{Figures, Objective};
use crate::error::Result;
use crate::formula::rows::Positions;
use crate::game::{Group, Hole, Jump, Position, Symmetry};
use crate::limits::{Charged, Limits, Reserved};
use crate::policy::{Judge, State};

/// The index is charged for so many positions at a time. It has spare slots, and is held twice as it
/// grows.
const KEYS_PER_CHARGE: usize = 1024;
const BYTES_PER_KEY: usize = 4 * size_of::<(Key, u32)>();

/// A position, and where the last move landed.
type Key = (Position, Option<Hole>);

pub struct Node {
    pub state: State,
    /// Places in [`Graph::children`], one for each legal move in order.
    pub moves: Range<usize>,
    /// The chance that the move is random.
    pub noise: f64,
}

pub struct Graph {
    /// The slot of the first node.
    pub first_slot: usize,
    pub nodes: Charged<Vec<Node>>,
    /// The slot that each move leads to.
    pub children: Charged<Vec<u32>>,
    /// The slot of each start of its course.
    pub roots: Vec<usize>,
}

struct Builder<'a> {
    graph: Graph,
    course: &'a Course<'a>,
    group: &'a Group,
    recalls: bool,
    slots: FxHashMap<Key, u32>,
    reserved: Vec<Reserved>,
    limits: &'a Limits,
}

impl Graph {
    /// For rules that have the symmetries of `group`. If it `recalls`, they may use the last move.
    pub fn new(course: &Course<'_>, group: &Group, recalls: bool, limits: &Limits) -> Result<Self> {
        let mut builder = Builder {
            graph: Self {
                first_slot: course.pegs().max(1) + 1,
                nodes: Charged::default(),
                children: Charged::default(),
                roots: Vec::new(),
            },
            course,
            group,
            recalls,
            slots: FxHashMap::default(),
            reserved: Vec::new(),
            limits,
        };
        for &start in &course.starts {
            let problem = &course.contest.starts[start].problem;
            let root = builder.slot_of(problem.start(), problem.last_move())?;
            builder.graph.roots.push(root as usize);
        }
        Ok(builder.graph)
    }

    /// Sets the `figures` of the starts of its `course` to those of a rule.
    pub fn score(
        &self,
        course: &Course<'_>,
        rubrics: &Rubrics,
        figures: &mut [Figures],
        limits: &Limits,
    ) -> Result<()> {
        let chances = self.chances(course, rubrics, limits)?;
        let mut worths: Vec<f64> = (0..self.first_slot).map(|slot| slot as f64).collect();
        for node in self.nodes.iter() {
            let (mut total, mut intended) = (0.0, 0.0);
            for place in node.moves.clone() {
                let worth = worths[self.children[place] as usize];
                total += worth;
                intended += chances[place] * worth;
            }
            let at_random = total / node.moves.len() as f64;
            worths.push(intended + node.noise * (at_random - intended));
        }
        for (&start, &root) in course.starts.iter().zip(&self.roots) {
            figures[start] = figures_of(course.contest.settings.objective, worths[root]);
        }
        Ok(())
    }

    /// The chance that a rule gives each move.
    fn chances(&self, course: &Course<'_>, rubrics: &Rubrics, limits: &Limits) -> Result<Vec<f64>> {
        let mut chances = vec![0.0; self.children.len()];
        for (index, part) in rubrics.parts.iter().enumerate() {
            let is_own = |node: &&Node| {
                let moves_made = course.pegs() - node.state.position.pegs();
                node.noise < 1.0 && rubrics.by_move[moves_made] == index
            };
            let nodes: Vec<&Node> = self.nodes.iter().filter(is_own).collect();
            let states: Vec<State> = nodes.iter().map(|node| node.state).collect();
            let keep = |node: usize, _: &[u16], own: &[f64]| {
                chances[nodes[node].moves.clone()].copy_from_slice(own);
                Ok(())
            };
            let mut positions = Positions::new(part.rubric.geometry());
            let mut judge = Judge::new(&part.rubric, course.contest.cpu);
            judge.weigh_each(&states, &mut positions, Some(part.noise), limits, keep)?;
        }
        Ok(chances)
    }
}

/// The figures of a start of this `worth`. Only the objective's is true. For wins, a lost game counts as
/// two pegs, so that the mean of the wins guides a search among rules whose worst starts tie.
pub fn figures_of(objective: Objective, worth: f64) -> Figures {
    let (win_rate, mean_pegs) = match objective {
        Objective::Wins => (worth, 2.0 - worth),
        Objective::Pegs => (0.0, worth),
    };
    Figures {
        win_rate,
        mean_pegs,
        games: 0,
    }
}

impl Builder<'_> {
    fn slot_of(&mut self, position: Position, last_move: Option<Jump>) -> Result<u32> {
        let landing = last_move.filter(|_| self.recalls).map(|jump| jump.to);
        let image = |_, symmetry: &Symmetry| {
            let landing = landing.map(|hole| symmetry.of_hole(hole));
            (symmetry.of(position), landing)
        };
        let key = self.group.least((position, landing), image);
        if let Some(&slot) = self.slots.get(&key) {
            return Ok(slot);
        }
        let slot = self.add(key)?;
        if self.slots.len().is_multiple_of(KEYS_PER_CHARGE) {
            self.limits.progress.check_running()?;
            let bytes = KEYS_PER_CHARGE * BYTES_PER_KEY;
            self.reserved.push(self.limits.reserve(bytes)?);
        }
        self.slots.insert(key, slot);
        Ok(slot)
    }

    /// Gives a new position its slot.
    fn add(&mut self, (position, landing): Key) -> Result<u32> {
        let problem = self.course.problem;
        let mut children = SmallVec::<[u32; 16]>::new();
        for jump in problem.board().moves(position) {
            children.push(self.slot_of(position.after(jump), Some(jump))?);
        }
        let Some(&first) = children.first() else {
            return Ok(match self.course.contest.settings.objective {
                Objective::Wins => problem.is_won(position).into(),
                Objective::Pegs => position.pegs() as u32,
            });
        };
        if children.iter().all(|&child| child == first) {
            return Ok(first);
        }
        let graph = &mut self.graph;
        graph.nodes.make_room(1, self.limits)?;
        graph.children.make_room(children.len(), self.limits)?;
        let first_move = graph.children.len();
        graph.children.extend(children);
        graph.nodes.push(Node {
            state: State {
                position,
                last_move: landing.map(|hole| Jump::new(hole, hole, hole)),
            },
            moves: first_move..graph.children.len(),
            noise: self.course.noise(position.pegs()),
        });
        Ok((graph.first_slot + graph.nodes.len() - 1) as u32)
    }
}
